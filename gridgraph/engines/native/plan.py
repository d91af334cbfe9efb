"""Plan: a table in the form that the general kernel reads."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from gridgraph._core.support import HEAP, SETTLED
from gridgraph._util import limits
from gridgraph._util.arrays import AnyArray, Ints
from gridgraph.engines.native.bound import DEAREST_COST, Bound, find_bound, reach_of, zone_changes
from gridgraph.engines.native.dominance import MOST_STATES, NEVER, leads_needed
from gridgraph.tables.table import NOT_ALLOWED, Table

_PRICE = np.dtype([("amount", np.int64), ("lane", np.int32), ("rank", np.int32)])
_MOST_ZONED_PRICES = 200_000
_FEWEST_PRUNED_STATES = 4  # With fewer, the test costs more than it saves.


class Plan(NamedTuple):
    """A price is a move's cost plus the change that it makes to the bound. Reals are stored as their bits."""

    arcs: AnyArray  # [state, here, move, there] -> (next state, cost class)
    prices: Ints  # [zone, move, cost class] -> _PRICE. Rank 0 marks a move that is not allowed.
    exits: Ints  # [state] -> the credit to give back on ending there, or -1 if it is not accepted.
    last_lane: int
    reach: int  # What zones are clamped to, or 0 without a bound.
    real: bool
    bound: Bound | None
    leads: AnyArray | None  # See dominance.py. None where no state is ever needless.


@lru_cache(maxsize=64)
def plan_for(table: Table, aimed: bool = False, pruned: bool = False) -> Plan:
    """The plan for a search that may be `aimed` at one goal cell, and `pruned` of needless states."""
    # A clamped cost is past every limit, as the true one is.
    dearest = limits.MAX_NATIVE_COST + 1
    costs = (
        np.array([min(cost, dearest) for cost in table.costs], np.int64)
        if table.whole
        else np.array(table.costs)
    )
    bound = find_bound(table) if aimed else None
    credit = bound.credit if bound else np.zeros(len(table.states), costs.dtype)

    allowed = table.next_state != NOT_ALLOWED
    state, _, move, _ = allowed.nonzero()
    next_state = table.next_state[allowed]
    classes, cost_class = np.unique(
        costs[table.cost_index[allowed]] + (credit[state] - credit[next_state]), return_inverse=True
    )
    changes = (
        zone_changes(table.moves) @ bound.slopes if bound else np.zeros((1, len(table.moves)), costs.dtype)
    )
    if bound and changes.size * len(classes) > _MOST_ZONED_PRICES:
        return plan_for(table, pruned=pruned)
    used = np.zeros((len(table.moves), len(classes) + 1), np.bool_)  # The last class is "not allowed".
    used[move, cost_class] = True
    prices, last_lane = _prices(changes[:, :, None], np.append(classes, classes.dtype.type(0)), used)

    arcs = _arcs(allowed, next_state, cost_class, len(classes))
    exits = np.where(table.accepting, credit.view(np.int64), -1)
    leads = _leads(table, np.append(classes, 0)[arcs[..., :-1, 1]], credit) if pruned else None
    reach = reach_of(table.moves) if bound else 0
    return Plan(arcs, prices, exits, last_lane, reach, not table.whole, bound, leads)


def _leads(table: Table, arc_costs: AnyArray, credit: AnyArray) -> AnyArray | None:
    if not (
        table.whole
        and _FEWEST_PRUNED_STATES <= len(table.states) <= MOST_STATES
        and max(table.costs, default=0) <= DEAREST_COST
    ):
        return None
    leads = leads_needed(table, arc_costs.astype(float), credit.astype(float))
    # Every state makes itself needless, which the kernel's marks already know.
    return leads if np.count_nonzero(leads != NEVER) > len(table.states) else None


def _prices(changes: AnyArray, classes: AnyArray, used: AnyArray) -> tuple[Ints, int]:
    amounts = changes + classes
    if amounts.dtype.kind == "f":
        amounts[amounts < 1e-14 * abs(changes)] = 0  # What is left there is rounding.
    used = np.broadcast_to(used, amounts.shape)
    distinct, order = np.unique(amounts[used], return_inverse=True)
    first_lane = int(len(distinct) > 0 and distinct[0] > 0)  # Lane 0 is only for price zero.
    prices = np.zeros(amounts.shape, _PRICE)
    prices["amount"] = amounts.view(np.int64)
    prices["lane"][used] = np.minimum(order + first_lane, HEAP)
    prices["rank"][used] = np.maximum(SETTLED - 1 - 2 * order, 1)
    return prices.view(np.int64).reshape(*amounts.shape, 2), min(len(distinct) - 1 + first_lane, HEAP - 1)


def _arcs(allowed: AnyArray, next_state: AnyArray, cost_class: Ints, not_allowed: int) -> AnyArray:
    """The arcs, with a column for the board's padding. One more for each state follows them in memory."""
    states, heres, moves, theres = allowed.shape
    size = states * heres * moves * (theres + 1)
    flat = np.full((size + states, 2), (0, not_allowed), np.int32)
    flat[size:, 0] = np.arange(states)
    arcs = flat[:size].reshape(states, heres, moves, theres + 1, 2)
    arcs[:, :, :, :-1][allowed] = np.stack((next_state, cost_class), axis=1)
    return arcs

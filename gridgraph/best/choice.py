"""Choose one of the cheapest routes, on any engine.

An engine returns whichever it finds first. That will do unless moves of different lengths tie, or the cost is
so large that rounding could hide a move. For the first, a search charges a slight toll for length:
if what it finds is still a cheapest route, it is the shortest of them. For the second, or if the toll buys a
dearer route, the choice is made in the network of all best routes, which is exact but covers the whole grid.
"""

from __future__ import annotations

import math
from contextlib import suppress
from dataclasses import replace
from functools import partial

import numpy as np

from gridgraph._util import limits
from gridgraph._util.words import count
from gridgraph.best.lengths import length_of, lengths_can_tie
from gridgraph.engines import engine_for
from gridgraph.engines.query import MachineQuery, OnDemandQuery, Query, SuccessorsQuery, TourQuery
from gridgraph.engines.tours import TourEngine
from gridgraph.errors import LimitError
from gridgraph.machines.rounding import NEGLIGIBLE, adds_up_exactly, cheapest_move, margin_of
from gridgraph.machines.transforms import with_length_tolls
from gridgraph.meter import Meter
from gridgraph.prepared import Prepared
from gridgraph.route import Route
from gridgraph.rule import Rule

_TOLL_PER_ROUNDING = 2**10  # So routes are told apart whose lengths differ by a thousandth of a cell.
_SLIGHT_TOLL, _MOST_TOLLS = 2.0**-18, 0.25  # For a unit of length, and for a whole route.
_LONGEST_TOLLED, _DEAREST_TOLLED = 3, 256  # The length and the cost of a move.


def chosen_route(engine: str, query: Query) -> Route | None:
    """A cheapest route. Of those, it has the fewest moves if moves can be free, and then the least length."""
    if isinstance(query, TourQuery):
        length = length_of if lengths_can_tie(query.leg.prepared) else None
        return TourEngine(query, engine).route_by(partial(chosen_route, engine), length)
    if isinstance(query, OnDemandQuery):
        return _on_demand(engine, query)
    if isinstance(query, SuccessorsQuery):
        return _by_successors(engine, query)
    if tolled := query.prepared.derived(_with_slight_tolls):
        # One search usually does it: whole costs that differ, differ by more than all the tolls.
        limit = None if query.cutoff is None else min(query.cutoff, limits.MAX_FLOAT_COST) + _MOST_TOLLS
        found = engine_for(engine, query.on(tolled, limit)).route()
        most_moves = found.cost if found else (limit or 0)  # Each costs 1 or more.
        if most_moves * _SLIGHT_TOLL * _LONGEST_TOLLED < _MOST_TOLLS:
            return found and replace(found, cost=round(found.cost))
    route = engine_for(engine, query).route()
    if route is None:
        return None
    try:
        can_tie = lengths_can_tie(query.prepared)
        if not query.whole and _could_hide_a_move(query, route):
            # Counting moves or charging tolls allows for rounding even where there is none.
            is_exact = adds_up_exactly(route.cost, query.prepared.machine, query.prepared.weights)
            if can_tie or query.has_free_moves or query.prepared.needs_layers or not is_exact:
                return _from_network(engine, query, route)
        if can_tie:
            return _by_tolls(engine, query, route) or _from_network(engine, query, route)
    except LimitError:
        pass  # A choice among the answers is no reason to give none.
    return route


def with_budget_note(route: Route, rule: Rule, k: int | None = None) -> Route:
    """A route that says what it spends of the rule's budget, or has left of one that is refilled."""
    split = (rule._own_budget() or rule._split_budget()) if rule._parts() else None
    if split is None or split.budget.is_whole_state:
        return route
    meter = split.meter.with_numbers(route.grid.legend.numbers)
    if meter == Meter(meter.entering):  # Any route counts the walls and the masks' cells that it enters.
        return route
    spent = split.budget.own_state(route.states[-1])[0]
    left = (split.budget.k if k is None else k) - spent
    note = f"{count(left, meter.noun)} left" if meter.refilling else meter.title(spent)
    return replace(route, _budget_note=note)


def _with_slight_tolls(prepared: Prepared) -> Prepared | None:
    """The same with a toll on length, if lengths can tie and each move costs a small whole number."""
    machine = prepared.machine
    if not prepared.whole or prepared.weights or prepared.has_free_moves or not lengths_can_tie(prepared):
        return None
    if machine.costs[-1] > _DEAREST_TOLLED or max(move.length for move in machine.moves) > _LONGEST_TOLLED:
        return None
    return prepared.under(machine.derived(with_length_tolls, 0, _SLIGHT_TOLL))


def _could_hide_a_move(query: MachineQuery, route: Route) -> bool:
    machine, weights = query.prepared.machine, query.prepared.weights
    cells = np.ravel_multi_index(tuple(route.path.T), query.grid.shape) if weights else slice(0)
    least = cheapest_move(machine, weights, cells)
    return margin_of(route.cost, route.steps) > NEGLIGIBLE * least


def _by_tolls(engine: str, query: MachineQuery, route: Route) -> Route | None:
    """The shortest route of the same cost, or None if tolls cannot find it."""
    if (length := length_of(route)) == 0:
        return route
    magnitude = route.cost or min(cheapest_move(query.prepared.machine, None), 1)
    rounding = magnitude * limits.rounding(route.steps)
    if query.whole and rounding > NEGLIGIBLE:
        return None
    # The toll for length must stand out from rounding, and that for a move must outweigh any length.
    per_length = _round_up(_TOLL_PER_ROUNDING * rounding)
    per_move = per_length * _round_up(length + 1) if query.has_free_moves else 0

    limit = route.cost + per_move * route.steps + per_length * (length + 1)
    tolled = query.prepared.under(query.prepared.machine.derived(with_length_tolls, per_move, per_length))
    found = engine_for(engine, query.on(tolled, limit)).route()
    if found is None:
        return None
    untolled = found.cost - per_move * found.steps - per_length * length_of(found)
    return replace(found, cost=route.cost) if untolled <= route.cost + 2 * rounding else None


def _round_up(number: float) -> float:
    """The next power of 4. Similar queries then have equal tolls, and share what kernels derive from them."""
    return 4.0 ** math.ceil(math.log(max(number, 1e-300), 4))


def _from_network(engine: str, query: MachineQuery, route: Route) -> Route:
    from gridgraph.best.machine_ties import machine_ties
    from gridgraph.best.tight import preferred

    # Where moves are counted, the route's own cost can be higher by what was taken for rounding.
    cost = engine_for(engine, query).distance()
    assert cost is not None
    ties = machine_ties(query, cost, 0 if query.whole else margin_of(cost, route.steps))
    return next(ties._replace(network=preferred(ties.query, ties.network, ties.nodes)).routes(cost))


def _on_demand(engine: str, query: OnDemandQuery) -> Route | None:
    from gridgraph.engines.on_demand import OnDemandEngine

    if engine == "native":
        return OnDemandEngine(query).route_or(partial(chosen_route, engine))
    explicit = engine_for(engine, query)
    if isinstance(explicit.query, MachineQuery):
        return chosen_route(engine, explicit.query)
    route = explicit.route()  # Its graph does not have the lengths of the moves.
    return OnDemandEngine(query).route() if route and query.ground.has_lengths else route


def _by_successors(engine: str, query: SuccessorsQuery) -> Route | None:
    from gridgraph.engines.successors import replayed, straightened

    if (route := engine_for(engine, query).route()) is None:
        return None
    has_diagonals = (np.count_nonzero(route.offsets, axis=1) > 1).any()
    if has_diagonals and not math.isclose(length_of(route), math.hypot(*route.offsets.sum(axis=0))):
        with suppress(LimitError):
            route = min(route, straightened(query, route), key=lambda each: (each.steps, length_of(each)))
    return replayed(query, route) if query.rule._is_compiled else route

"""Plan: a machine in the form that the general kernel reads. _core/flat/general.pxd explains the fields."""

import operator
from typing import NamedTuple

import numpy as np

from gridgraph._core.flat.board import FLAG_BITS, MOST_CLEAR
from gridgraph._core.flat.general import MOST_LANES
from gridgraph._util import limits
from gridgraph._util.arrays import AnyArray, Bools, Floats, Ints
from gridgraph.engines.native.plans.bound import Bound, find_bound, reach_of, zone_changes
from gridgraph.engines.native.plans.dominance import leads_needed
from gridgraph.machines.machine import NOT_ALLOWED, Machine, Shift

_MARKS = [("closed_by", "u8"), ("closes", "u8"), ("word", "u4")]
_ARC = np.dtype([*_MARKS, ("lane", "u4"), ("arrival", "u4"), ("unused", "u4")])
_ARRIVAL = np.dtype(
    [
        *_MARKS,
        *[(name, "u4") for name in ("first_arc", "first_step", "steps")],
        *[(name, "f8") for name in ("exit", "cost")],
        *[(name, "i4") for name in ("state", "previous_state", "move", "unused")],
    ]
)
_MOST_MOVES, _MOST_KINDS, _MOST_ARCS, _MOST_ZONED_ARCS = 64, 255, 4_000_000, 400_000
_WIDEST_WITH_WAITING = 2  # In bytes. Past that, a larger board costs more than the repeated entries do.
_MOST_COMPARISONS = 1_000_000  # Past that, finding the pointless moves could take longer than the search.
_FEWEST_STEPS = 3  # The kernel always makes this many moves.


class Packing(NamedTuple):
    """How a cell's kind, flags and states fit in words."""

    kind_bits: int
    word_bytes: int
    words_per_cell: int

    @classmethod
    def of(cls, machine: Machine, more_bits: int = 0) -> "Packing":
        kind_bits = len(machine.cells).bit_length()
        bits = kind_bits + FLAG_BITS + len(machine.states) + more_bits
        return cls(kind_bits, next((size for size in (1, 2, 4) if bits <= 8 * size), 8), -(-bits // 64))


class Plan(NamedTuple):
    """A price is a move's cost plus the change that it makes to the bound."""

    arcs: Ints  # Arc, by [zone, state, here, move, there]. Kinds count from 1, and 0 is outside the grid.
    arrivals: Ints  # Arrival. The first are the starts in each state.
    prices: Floats  # [lane]. With several, the first is 0.
    zones: Ints  # [zone] -> its first arc.
    kinds: Ints  # Whether each kind is a wall, and then the state of a traveller who starts on it.
    shifts: (
        Ints  # (rows, columns) of each move's landing, then of each one's look, then of what must be clear.
    )
    step_lists: Ints  # Rows of (move, its first arc in bytes, a bit for each shift that it needs clear).
    packing: Packing
    arcs_per_here: int
    state_count: int
    move_count: int
    looks_away: bool
    reach: int  # What zones are clamped to, or 0 without a bound.
    bound: Bound | None


def can_plan(machine: Machine) -> bool:
    return (
        len(machine.moves) <= _MOST_MOVES
        and len(machine.cells) <= _MOST_KINDS
        and len(machine.costs) < MOST_LANES
        and not (machine.whole and max(machine.costs, default=0) > limits.MAX_FLOAT_COST)
        and machine.next_state.size <= _MOST_ARCS
        and len(_clear_shifts(machine)) <= MOST_CLEAR
        and all(not any(footprint.here) for footprint in machine.footprints)
    )


def plan_for(machine: Machine, aimed: bool = False, pruned: bool = False) -> Plan:
    """The plan for a search that may be `aimed` at one goal cell, and `pruned` of needless states."""
    bound = machine.derived(find_bound) if aimed else None
    credit = bound.credit.astype(float) if bound else np.zeros(len(machine.states))
    allowed = machine.next_state != NOT_ALLOWED
    costs = np.array([*machine.costs, 0], float)[machine.cost_index]
    credited = costs + (credit[:, None, None, None] - credit[machine.next_state])

    changes, zones = np.zeros((1, len(machine.moves))), np.zeros(1, np.int64)
    if bound:  # Most zones price every move as some other does, and can share its arcs.
        by_zone = zone_changes(machine.moves) @ bound.slopes.astype(float)
        changes, zones = np.unique(by_zone, axis=0, return_inverse=True)
    if bound and len(changes) * allowed.size > _MOST_ZONED_ARCS:
        return plan_for(machine, pruned=pruned)
    state, here, move, there = allowed.nonzero()
    prices, lanes = _lanes(changes[:, move], credited[allowed], may_share=bound is None)
    if len(prices) > MOST_LANES:
        return plan_for(machine, pruned=pruned)

    leads = leads_needed(machine, credited, credit) if pruned else None
    packing, next_state = Packing.of(machine), machine.next_state[allowed]
    marks = _marks(packing, len(machine.states), leads, prices if len(prices) > 1 else np.zeros(1))
    arrivals, arrival_of_arc = _arrivals(machine, marks[0], costs[allowed])
    arrivals["exit"] = np.where(machine.accepting, credit, np.inf)[arrivals["state"]]

    states, heres, moves, _ = allowed.shape
    kinds = len(machine.cells) + 1
    arcs = np.zeros((len(changes), states, kinds if heres > 1 else 1, moves, kinds), _ARC)
    arcs["closed_by"] = 2**64 - 1
    chosen = marks[lanes, next_state]
    chosen["arrival"] = arrival_of_arc
    if len(prices) > 1:
        packing = _mark_waiting(machine, chosen, next_state, there)
    arcs[:, state, here + (heres > 1), move, (there + 1) % kinds] = chosen
    # One forbidden arc comes first, so that the kernel can always find one.
    flat_arcs = np.concatenate((np.array([(2**64 - 1, 0, 0, 0, 0, 0)], _ARC), arcs.reshape(-1)))
    arrivals["first_arc"] = 1 + arrivals["state"] * arcs[0, 0].size

    is_pointless = _pointless_moves(machine, arrivals, credited, credit, leads)
    shifts, step_lists = _steps(
        machine, arrivals, allowed.any(axis=(1, 3))[arrivals["state"]] & ~is_pointless
    )
    return Plan(
        arcs=flat_arcs.view(np.int64).reshape(len(flat_arcs), -1),
        arrivals=arrivals.view(np.int64).reshape(len(arrivals), -1),
        prices=prices,
        zones=zones.reshape(-1) * arcs[0].size,
        kinds=np.array([(0, *machine.legend.walls), (0, *machine.first_states)], np.int64),
        shifts=shifts,
        step_lists=step_lists,
        packing=packing,
        arcs_per_here=moves * kinds if heres > 1 else 0,
        state_count=states,
        move_count=moves,
        looks_away=any(footprint.there != footprint.landing for footprint in machine.footprints),
        reach=reach_of(machine.moves) if bound else 0,
        bound=bound,
    )


def _lanes(changes: AnyArray, costs: Floats, may_share: bool) -> tuple[Floats, Ints]:
    """The price of each lane, and the lane of each [zone, arc]. A single price can share the first lane."""
    amounts = changes + costs
    amounts[amounts < 1e-14 * abs(changes)] = 0  # What is left there is rounding.
    prices = np.unique(amounts)
    if len(prices) != 1 or not may_share:
        prices = np.union1d(prices, [0.0] if len(prices) and prices[-1] > 0 else [0.0, 1.0])
    return prices, prices.searchsorted(amounts)


def _marks(packing: Packing, states: int, leads: Floats | None, prices: Floats) -> AnyArray:
    """[lane, state]: an Arc's bits. A node is closed by itself, or by a state that leads by the price."""
    word, place = np.divmod(np.arange(states) + packing.kind_bits + FLAG_BITS, 64)
    bit = np.uint64(1) << place.astype(np.uint64)
    marks = np.zeros((len(prices), states), _ARC)
    marks["word"], marks["lane"], marks["closes"][0] = word, np.arange(len(prices))[:, None], bit
    if leads is None:
        marks["closed_by"] = bit
    else:
        outdoes = (leads <= prices[:, None, None]) & (word[:, None] == word)
        marks["closed_by"] = (outdoes * bit[:, None]).sum(axis=1)
    return marks


def _mark_waiting(machine: Machine, arcs: AnyArray, next_state: Ints, there: Ints) -> Packing:
    """If there is room, let a node that waits in a lane close the arcs to it that are no cheaper.

    That takes a bit for each price at which a state can be entered, on the kind of cell that has the most.
    """
    states, kinds, lanes = len(machine.states), len(machine.cells) + 1, arcs["lane"]
    if any(move.looks_away for move in machine.moves):
        there = 0 * there  # It is not the kind of the cell landed on.
    is_used = np.zeros((states, kinds, lanes.max(initial=0) + 1), np.bool_)
    is_used[next_state, there, lanes] = lanes > 0
    ranks = is_used.cumsum(axis=2)  # From 1, and 0 for the lane of settled nodes.
    widths = ranks.max(axis=(1, 2))
    packing = Packing.of(machine, int(widths.sum()))
    if (
        packing.word_bytes > max(_WIDEST_WITH_WAITING, Packing.of(machine).word_bytes)
        or packing.words_per_cell > 1
    ):
        return Packing.of(machine)
    first = packing.kind_bits + FLAG_BITS + states + widths.cumsum() - widths
    rank, shift = ranks[next_state, there, lanes], first[next_state]
    arcs["closed_by"] |= ((1 << rank) - 1 << shift).astype(np.uint64)
    arcs["closes"] |= (1 << rank >> 1 << shift).astype(np.uint64)
    return packing


def _arrivals(machine: Machine, marks: AnyArray, costs: Floats) -> tuple[AnyArray, Ints]:
    """A start in each state and each distinct transition, and which of them each allowed arc makes."""
    allowed = machine.next_state != NOT_ALLOWED
    state, _, move, _ = allowed.nonzero()
    states, next_state = len(machine.states), machine.next_state[allowed]
    transitions = np.ravel_multi_index(
        (state, move, next_state, machine.cost_index[allowed]),
        (states, len(machine.moves), states, len(machine.costs) + 1),
    )
    _, first, which = np.unique(transitions, return_index=True, return_inverse=True)
    arrivals = np.zeros(states + len(first), _ARRIVAL)
    arrivals["state"] = np.append(np.arange(states), next_state[first])
    arrivals["previous_state"] = np.append(np.full(states, -1), state[first])
    arrivals["move"] = np.append(np.full(states, -1), move[first])
    arrivals["cost"][states:] = costs[first]
    for name, _ in _MARKS:
        arrivals[name] = marks[name][arrivals["state"]]
    return arrivals, states + which


def _pointless_moves(
    machine: Machine, arrivals: AnyArray, credited: Floats, credit: Floats, leads: Floats | None
) -> Bools:
    """[arrival, move]: does it lead where the node before could be as well, by staying or by one move?"""
    footprints, state, previous = machine.footprints, arrivals["state"], arrivals["previous_state"]
    spent = (arrivals["cost"] + credit[previous] - credit[state])[:, None, None]

    def outdoes(own: Ints, other: Ints, lead: Floats) -> Bools:
        is_ahead: Bools = (own == other) & (lead >= 0) if leads is None else leads[own, other] <= lead
        return np.where(other == NOT_ALLOWED, True, is_ahead & (own != NOT_ALLOWED))

    # The machine alone must tell whether a shortcut is allowed.
    reads_here = machine.reads_here
    shortcuts = {
        move.landing: index for index, move in enumerate(footprints) if not (move.clear or reads_here)
    }
    knows_kinds = not machine.backward and not any(move.looks_away for move in machine.moves)
    is_pointless = np.zeros((len(arrivals), len(footprints)), np.bool_)
    if len(arrivals) * machine.next_state[0].size > _MOST_COMPARISONS:
        return is_pointless
    for index, move in enumerate(footprints):
        totals = [tuple(map(operator.add, first.landing, move.landing)) for first in footprints]
        # These two are [arrival, here, there].
        onward, cost = machine.next_state[state, :, index], spent + credited[state, :, index]
        stays = outdoes(previous[:, None, None], onward, cost)
        if knows_kinds:
            stays |= ~machine.possible[previous, None, :]
        is_back = np.array([*(not any(total) for total in totals), False])[arrivals["move"]]
        is_pointless[:, index] = is_back & stays.all(axis=(1, 2))
        direct = np.array([*(shortcuts.get(total, -1) for total in totals), -1])[arrivals["move"]]
        if direct.max() >= 0:
            cuts = outdoes(
                machine.next_state[previous, :, direct], onward, cost - credited[previous, :, direct]
            )
            is_pointless[:, index] |= (direct >= 0) & cuts.all(axis=(1, 2))
    return is_pointless


def _steps(machine: Machine, arrivals: AnyArray, is_needed: Bools) -> tuple[Ints, Ints]:
    """The plan's shifts and step lists. Each arrival is pointed to the list of the moves that it needs."""
    moves, clear = len(machine.moves), _clear_shifts(machine)
    needed = (is_needed << np.arange(moves, dtype=np.uint64)).sum(axis=1)
    patterns, pattern_of = np.unique(needed, return_inverse=True)
    lists = [[move for move in range(moves) if pattern >> move & 1] or [0] for pattern in patterns.tolist()]
    # Repeating a move does no harm.
    lists = [listed + listed[:1] * (_FEWEST_STEPS - len(listed)) for listed in lists]
    lengths = np.array(list(map(len, lists)))
    arrivals["steps"] = lengths[pattern_of]
    arrivals["first_step"] = (moves + lengths.cumsum() - lengths)[pattern_of]

    footprints = machine.footprints
    steps = [
        (
            move,
            move * (len(machine.cells) + 1) * _ARC.itemsize,
            sum(1 << clear.index(shift) for shift in set(footprint.clear)),
        )
        for move, footprint in enumerate(footprints)
    ]
    shifts = [*(move.landing for move in footprints), *(move.there for move in footprints), *clear]
    listed = [move for listed in (range(moves), *lists) for move in listed]
    # No grid is as long as this limit, so a longer shift is no different.
    shortened = [
        [max(-limits.MAX_CELLS, min(part, limits.MAX_CELLS)) for part in shift[1:]] for shift in shifts
    ]
    return np.array(shortened, np.int64), np.array(steps, np.int64)[listed]


def _clear_shifts(machine: Machine) -> list[Shift]:
    return sorted({shift for footprint in machine.footprints for shift in footprint.clear})

"""Plan: a machine in the form that the general kernel reads. _core/flat/general.pxd explains the fields."""

import math
import operator
from itertools import chain
from typing import NamedTuple

import numpy as np

from gridgraph._core.flat.board import FLAG_BITS, MOST_CLEAR
from gridgraph._core.flat.general import MOST_QUEUES
from gridgraph._util import limits
from gridgraph._util.arrays import AnyArray, Bools, Floats, Ints
from gridgraph.engines.native.plans.dominance import dominance_margins
from gridgraph.engines.native.plans.heuristic import Heuristic, find_heuristic, reach_of, zone_changes
from gridgraph.machines.machine import NOT_ALLOWED, Machine, Shift

_MARKS = [("closed_by", "u8"), ("closes", "u8"), ("word", "u4")]
_ARC = np.dtype([*_MARKS, ("queue", "u4"), ("arrival", "u4"), ("unused", "u4")])
_ARRIVAL = np.dtype(
    [
        *_MARKS,
        *[(name, "u4") for name in ("first_arc", "first_step", "steps")],
        *[(name, "f8") for name in ("exit", "cost")],
        *[(name, "i4") for name in ("state", "previous_state", "move", "unused")],
    ]
)
_EVERY_BIT = 2**64 - 1  # An arc that is closed by these is forbidden, since no cell's word is 0.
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
        word_bytes = next((size for size in (1, 2, 4) if bits <= 8 * size), 8)
        return cls(kind_bits, word_bytes, words_per_cell=math.ceil(bits / 64))

    @property
    def first_state_bit(self) -> int:
        return self.kind_bits + FLAG_BITS


class Plan(NamedTuple):
    """An arc's reduced cost is its cost plus the change that it makes to the heuristic."""

    arcs: Ints  # Arc, by [zone, state, here, move, there]. Kinds count from 1, and 0 is outside the grid.
    arrivals: Ints  # Arrival. The first are the starts in each state.
    reduced_costs: Floats  # [queue]. With several, the first is 0.
    zones: Ints  # [zone] -> its first arc.
    kinds: Ints  # Whether each kind is a wall, and then the state of a traveller who starts on it.
    shifts: Ints  # (rows, columns): each move's landing, then each one's look, then what must be clear.
    step_lists: Ints  # Rows of (move, its first arc in bytes, a bit for each shift that it needs clear).
    packing: Packing
    arcs_per_here: int
    state_count: int
    move_count: int
    looks_away: bool
    reach: int  # What zones are clamped to, or 0 without a heuristic.
    heuristic: Heuristic | None


def can_plan(machine: Machine) -> bool:
    return (
        len(machine.moves) <= _MOST_MOVES
        and len(machine.cells) <= _MOST_KINDS
        and len(machine.costs) < MOST_QUEUES
        and not (machine.whole and max(machine.costs, default=0) > limits.MAX_FLOAT_COST)
        and machine.next_state.size <= _MOST_ARCS
        and len(_clear_shifts(machine)) <= MOST_CLEAR
        and all(not any(footprint.here) for footprint in machine.footprints)
    )


def plan_for(machine: Machine, aimed: bool = False, pruned: bool = False) -> Plan:
    """The plan for a search that may be `aimed` at one goal cell, and `pruned` of dominated states."""
    heuristic = machine.derived(find_heuristic) if aimed else None
    potential = heuristic.potential.astype(float) if heuristic else np.zeros(len(machine.states))
    allowed = machine.allowed
    costs = np.array([*machine.costs, 0], float)[machine.cost_index]
    # A reduced cost has two parts: this one depends on the states, and `changes` on the zone.
    reweighted = costs + (potential[:, None, None, None] - potential[machine.next_state])
    changes, zones = np.zeros((1, len(machine.moves))), np.zeros(1, np.int64)
    if heuristic:  # Zones with the same changes share their arcs.
        by_zone = zone_changes(machine.moves) @ heuristic.slopes.astype(float)
        changes, zones = np.unique(by_zone, axis=0, return_inverse=True)
        if len(changes) * allowed.size > _MOST_ZONED_ARCS:
            return plan_for(machine, pruned=pruned)
    state, here, move, there = allowed.nonzero()
    reduced_costs, queues = _queues(changes[:, move], reweighted[allowed], aimed=heuristic is not None)
    if len(reduced_costs) > MOST_QUEUES:
        return plan_for(machine, pruned=pruned)

    margins = dominance_margins(machine, reweighted, potential) if pruned else None
    has_one_queue, next_state = len(reduced_costs) == 1, machine.next_state[allowed]
    marks = _marks(machine, margins, np.zeros(1) if has_one_queue else reduced_costs)
    arrivals, arrival_of_arc = _arrivals(machine, marks[0], costs[allowed])
    arrivals["exit"] = np.where(machine.accepting, potential, np.inf)[arrivals["state"]]
    allowed_arcs = marks[queues, next_state]
    allowed_arcs["arrival"] = arrival_of_arc
    packing = (
        Packing.of(machine) if has_one_queue else _mark_waiting(machine, allowed_arcs, next_state, there)
    )

    # The kernel's kinds count from 1. What lies past the edge is the machine's last kind, and the kernel's 0.
    states, moves, kinds = len(machine.states), len(machine.moves), len(machine.cells) + 1
    heres, here = (kinds, here + 1) if machine.reads_here else (1, here)
    arcs = np.zeros((len(changes), states, heres, moves, kinds), _ARC)
    arcs["closed_by"] = _EVERY_BIT
    forbidden = arcs.flat[:1]  # It comes first, so that the kernel can always find one.
    arcs[:, state, here, move, (there + 1) % kinds] = allowed_arcs
    flat_arcs = np.concatenate((forbidden, arcs.reshape(-1)))
    arrivals["first_arc"] = 1 + arrivals["state"] * arcs[0, 0].size

    can_follow = allowed.any(axis=(1, 3))[arrivals["state"]]
    is_dominated = _dominated_moves(machine, arrivals, reweighted, potential, margins)
    shifts, step_lists = _steps(machine, arrivals, can_follow & ~is_dominated)
    return Plan(
        arcs=flat_arcs.view(np.int64).reshape(len(flat_arcs), -1),
        arrivals=arrivals.view(np.int64).reshape(len(arrivals), -1),
        reduced_costs=reduced_costs,
        zones=zones.reshape(-1) * arcs[0].size,
        kinds=np.array([(0, *machine.legend.walls), (0, *machine.first_states)], np.int64),
        shifts=shifts,
        step_lists=step_lists,
        packing=packing,
        arcs_per_here=moves * kinds if machine.reads_here else 0,
        state_count=states,
        move_count=moves,
        looks_away=any(footprint.there != footprint.landing for footprint in machine.footprints),
        reach=reach_of(machine.moves) if heuristic else 0,
        heuristic=heuristic,
    )


def _queues(changes: AnyArray, costs: Floats, aimed: bool) -> tuple[Floats, Ints]:
    """The reduced cost of each queue, and the queue of each [zone, arc].

    Breadth-first search needs only one. Any other has a queue at 0, for settled nodes, and at least one more.
    """
    by_arc = changes + costs
    by_arc[by_arc < 1e-14 * abs(changes)] = 0  # What is left there is rounding.
    distinct = np.unique(by_arc)
    if aimed or len(distinct) != 1:
        distinct = np.union1d(distinct, [0.0] if distinct.any() else [0.0, 1.0])
    return distinct, distinct.searchsorted(by_arc)


def _marks(machine: Machine, margins: Floats | None, reduced_costs: Floats) -> AnyArray:
    """[queue, state]: the bits of an arc into that state. Only the first queue settles a node.

    The arc is closed if its node is settled, or a state that dominates it within the queue's reduced cost.
    """
    word, place = np.divmod(Packing.of(machine).first_state_bit + np.arange(len(machine.states)), 64)
    bit = np.uint64(1) << place.astype(np.uint64)
    marks = np.zeros((len(reduced_costs), len(machine.states)), _ARC)
    marks["word"], marks["queue"] = word, np.arange(len(reduced_costs))[:, None]
    marks["closes"][0] = marks["closed_by"] = bit
    if margins is not None:  # An arc tests one word, so it sees only the states in that word.
        dominates = (margins <= reduced_costs[:, None, None]) & (word[:, None] == word)
        marks["closed_by"] = np.where(dominates, bit[:, None], 0).sum(axis=1)
    return marks


def _mark_waiting(machine: Machine, arcs: AnyArray, next_state: Ints, there: Ints) -> Packing:
    """Save queueing a node twice: while it waits in a queue, let it close the arcs to it that are no cheaper.

    A state needs a bit for each queue by which it can be entered on one kind of cell. The arcs stay as they
    are if those bits would make the board too large.
    """
    states, kinds, queues = len(machine.states), len(machine.cells) + 1, arcs["queue"]
    if any(move.looks_away for move in machine.moves):
        there = np.zeros_like(there)  # It is not the kind of the cell landed on, so all kinds count as one.
    is_used = np.zeros((states, kinds, queues.max(initial=0) + 1), np.bool_)
    is_used[next_state, there, queues] = queues > 0
    ranks = is_used.cumsum(axis=2)  # The cheapest is 1. The queue of settled nodes has 0, and needs no bit.
    widths = ranks.max(axis=(1, 2))
    plain, wider = Packing.of(machine), Packing.of(machine, int(widths.sum()))
    if wider.word_bytes > max(_WIDEST_WITH_WAITING, plain.word_bytes) or wider.words_per_cell > 1:
        return plain
    first_bit = (wider.first_state_bit + states + widths.cumsum() - widths)[next_state]
    no_dearer = (1 << ranks[next_state, there, queues]) - 1  # The bits of its own queue and of cheaper ones.
    cheaper = no_dearer >> 1
    arcs["closed_by"] |= (no_dearer << first_bit).astype(np.uint64)
    arcs["closes"] |= ((no_dearer - cheaper) << first_bit).astype(np.uint64)
    return wider


def _arrivals(machine: Machine, marks: AnyArray, costs: Floats) -> tuple[AnyArray, Ints]:
    """A start in each state and each distinct transition, and which of them each allowed arc makes."""
    allowed = machine.allowed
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


def _dominated_moves(
    machine: Machine, arrivals: AnyArray, reweighted: Floats, potential: Floats, margins: Floats | None
) -> Bools:
    """[arrival, move]: is the move not worth trying, since the node before does as well without the arrival?

    Going straight back is usually no better than staying, and east then north no better than north-east.
    """
    footprints, state, previous = machine.footprints, arrivals["state"], arrivals["previous_state"]
    is_dominated = np.zeros((len(arrivals), len(footprints)), np.bool_)
    if len(arrivals) * machine.next_state[0].size > _MOST_COMPARISONS:
        return is_dominated

    def dominates(own: Ints, other: Ints, ahead: Floats) -> Bools:
        is_enough: Bools = (own == other) & (ahead >= 0) if margins is None else margins[own, other] <= ahead
        return np.where(other == NOT_ALLOWED, True, is_enough & (own != NOT_ALLOWED))

    # A shortcut is one move in place of two. The kind of cell entered must tell whether it is allowed.
    shortcuts = {move.landing: index for index, move in enumerate(footprints) if not move.clear}
    knows_kinds = not machine.backward and not any(move.looks_away for move in machine.moves)
    arrival_cost = (arrivals["cost"] + potential[previous] - potential[state])[:, None, None]
    last_move = arrivals["move"]  # A start has -1, for which the lists below have a last entry.
    for index, move in enumerate(footprints):
        totals = [tuple(map(operator.add, last.landing, move.landing)) for last in footprints]
        # The state and the cost after both moves, by [arrival, here, there].
        onward, cost = machine.next_state[state, :, index], arrival_cost + reweighted[state, :, index]
        by_staying = dominates(previous[:, None, None], onward, cost)
        if knows_kinds:  # The cell before cannot be of a kind on which its state is impossible.
            by_staying |= ~machine.possible[previous, None, :]
        goes_back = np.array([not any(total) for total in totals] + [False])[last_move]
        is_dominated[:, index] = goes_back & by_staying.all(axis=(1, 2))
        shortcut = np.array([shortcuts.get(total, -1) for total in totals] + [-1])[last_move]
        if shortcut.max() >= 0 and not machine.reads_here:
            ahead = cost - reweighted[previous, :, shortcut]
            by_shortcut = dominates(machine.next_state[previous, :, shortcut], onward, ahead)
            is_dominated[:, index] |= (shortcut >= 0) & by_shortcut.all(axis=(1, 2))
    return is_dominated


def _steps(machine: Machine, arrivals: AnyArray, is_needed: Bools) -> tuple[Ints, Ints]:
    """The plan's shifts and step lists. Each arrival is pointed to the list of the moves that it needs."""
    footprints, moves, clear = machine.footprints, len(machine.moves), _clear_shifts(machine)
    as_bits = (is_needed << np.arange(moves, dtype=np.uint64)).sum(axis=1)
    _, examples, list_of = np.unique(as_bits, return_index=True, return_inverse=True)
    lists = [is_needed[arrival].nonzero()[0].tolist() or [0] for arrival in examples]
    lists = [listed + listed[:1] * (_FEWEST_STEPS - len(listed)) for listed in lists]  # Repeats do no harm.
    lengths = np.array(list(map(len, lists)))
    arrivals["steps"] = lengths[list_of]
    arrivals["first_step"] = (moves + lengths.cumsum() - lengths)[list_of]

    bytes_per_move = (len(machine.cells) + 1) * _ARC.itemsize
    needs_clear = [sum(1 << clear.index(shift) for shift in set(move.clear)) for move in footprints]
    rows = [(move, move * bytes_per_move, needs_clear[move]) for move in chain(range(moves), *lists)]
    shifts = [*(move.landing for move in footprints), *(move.there for move in footprints), *clear]
    longest = limits.MAX_CELLS  # No grid is as long, so a longer shift is no different.
    shortened = [[max(-longest, min(part, longest)) for part in shift[1:]] for shift in shifts]
    return np.array(shortened, np.int64), np.array(rows, np.int64)


def _clear_shifts(machine: Machine) -> list[Shift]:
    return sorted({shift for footprint in machine.footprints for shift in footprint.clear})

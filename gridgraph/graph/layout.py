"""Layout: a grid, a machine and any weights, as the flat arrays that a kernel's Space reads."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from gridgraph._core.tables.space import Space, sort_by_kind
from gridgraph._util import limits
from gridgraph._util.arrays import AnyArray, Bools, Floats, Ints
from gridgraph.grid import Grid
from gridgraph.grid.axes import shortest_shift, sides_and_wraps
from gridgraph.machines.machine import NOT_ALLOWED, Machine
from gridgraph.machines.weights import Term
from gridgraph.prepared import Prepared

_ARC = np.dtype(
    [
        ("cost", np.int64),
        ("spends", np.uint32),
        ("state", np.uint16),
        ("allowed", np.uint8),
        ("refills", np.uint8),
    ],
    align=True,
)
_MOST_LINES = 9
_NO_WEIGHTS = np.zeros(1)


class Layout(NamedTuple):
    """Every grid has three axes here. A flat one has one level."""

    sides: tuple[int, ...]
    wraps: tuple[bool, ...]
    reach: tuple[int, ...]  # The furthest that a footprint extends along each axis.
    footprints: Ints  # [move, slot, axis]. The slots are landing, here, there, and the cells to be clear.
    clear_counts: Ints  # [move]
    lines: Ints  # The flat offsets of the nearest rows that moves land in, for fetching them early.
    move_ranges: Ints  # [state]: the first move that it can ever make, and the end of them.
    plain_count: int  # The moves after these are portals.
    kinds: AnyArray
    kind_count: int
    walls: AnyArray
    has_walls: bool
    arcs: AnyArray  # [state, here, move, there] -> _ARC
    weights: AnyArray
    layer_count: int  # How many columns the weights have, or 0 if there are none.
    # [move]: its column, then for each of its two values 1 if that is on the cell entered.
    weight_places: Ints
    shares: Floats  # [move]: what it pays of the sum of those two.
    looks_back: bool
    simple_costs: Floats | None  # [move]
    # Only for portals:
    is_portal: AnyArray | None = None  # [kind]: can a portal be taken from it?
    twins: Ints | None = None  # [kind]: the first of the kinds with its symbol, and the end of them.
    members: AnyArray | None = None  # The portals' cells, in order of kind.
    first_members: Ints | None = None  # [kind]: where its cells begin in `members`.


def space_of(prepared: Prepared, machine: Machine, costs: str = "real") -> Space:
    """For one search. `costs` is how the arcs hold costs: as "real" or "whole" numbers, or by "rank"."""
    return Space(prepared.derived(_lay_out, machine, costs))


def _lay_out(prepared: Prepared, machine: Machine, costs: str) -> Layout:
    grid, weights = prepared.grid, prepared.weights
    sides, wraps = sides_and_wraps(grid)
    footprints, clear_counts, lines, reach = machine.derived(_footprints, sides, wraps)
    terms = [weights.terms[move] if weights else Term(0, 0, 0, 0) for move in machine.moves]
    places = np.array([term[:3] for term in terms], np.int64)
    if machine.backward:  # The cell left and the cell entered change places.
        places[:, 1:] = 1 - places[:, 1:]
    simple_costs = machine.derived(_simple_costs)
    reads_walls = simple_costs is not None or clear_counts.any()
    layout = Layout(
        sides,
        wraps,
        reach,
        footprints,
        clear_counts,
        lines,
        move_ranges=machine.derived(_move_ranges),
        plain_count=machine.first_portal,
        kinds=grid.kinds,
        kind_count=len(machine.cells),
        walls=grid.walls if reads_walls else grid.kinds,  # Any array will do where it is not read.
        has_walls=any(grid.legend.walls),
        arcs=machine.derived(_arcs, costs),
        weights=weights.values if weights else _NO_WEIGHTS,
        layer_count=weights.values.shape[1] if weights else 0,
        weight_places=places,
        shares=np.array([term.share for term in terms], np.float64),
        looks_back=machine.backward and any(move.looks_away for move in machine.moves),
        simple_costs=simple_costs,
    )
    if not machine.has_portals:
        return layout
    members, first_members = portal_members(grid, machine)
    symbols = np.array([grid.symbols.index(cell.symbol) for cell in machine.cells])  # They never fall.
    twins = np.stack((symbols.searchsorted(symbols), symbols.searchsorted(symbols, "right")), axis=1)
    is_portal = machine.allowed[:, :, layout.plain_count :].any(axis=(0, 2, 3))
    return layout._replace(
        is_portal=is_portal.view(np.uint8), twins=twins, members=members, first_members=first_members
    )


def portal_members(grid: Grid, machine: Machine) -> tuple[AnyArray, Ints]:
    """The cells that a portal can enter, in order of kind, and where each kind begins among them."""
    allowed = machine.allowed[:, :, machine.first_portal :]
    entered: Bools = allowed.any(axis=(0, 1, 2))[: len(machine.cells)]
    as_bytes, is_wide = grid.kinds.reshape(-1).view(np.uint8), grid.kinds.itemsize == 2
    return sort_by_kind(as_bytes, is_wide, entered.view(np.uint8))


def _move_ranges(machine: Machine) -> Ints:
    plain = machine.first_portal
    usable = machine.allowed[:, :, :plain].any(axis=(1, 3))
    moves = np.broadcast_to(np.arange(plain), usable.shape)
    ends = (moves + 1).max(axis=1, where=usable, initial=0)
    return np.stack((np.minimum(moves.min(axis=1, where=usable, initial=plain), ends), ends), axis=1)


def _simple_costs(machine: Machine) -> Floats | None:
    """Each move's cost, if there is one state, only walls block, and nothing else depends on the cells."""
    plain = machine.first_portal
    is_open = ~np.array(machine.legend.walls)
    if len(machine.states) > 1 or machine.backward or machine.budget or not is_open.any():
        return None
    if any(move.clear or move.looks_away or move.stays for move in machine.moves):
        return None
    rows = machine.cost_index[0, is_open if machine.reads_here else slice(None)]
    first = rows[0, :, is_open.argmax()]
    is_simple = (rows[:, :plain] == np.where(is_open, first[:plain, None], NOT_ALLOWED)).all()
    if not is_simple or (first[:plain] == NOT_ALLOWED).any() or machine.possible[0, ~is_open].any():
        return None
    return np.array([*machine.costs, 0], np.float64)[first]


def _footprints(
    machine: Machine, sides: tuple[int, ...], wraps: tuple[bool, ...]
) -> tuple[Ints, Ints, Ints, tuple[int, ...]]:
    footprints = machine.footprints
    clear_counts = np.array([len(footprint.clear) for footprint in footprints], np.int64)
    shifts = np.zeros((len(footprints), 3 + clear_counts.max(), 3), np.int64)
    for slots, (landing, here, there, clear) in zip(shifts, footprints, strict=True):
        slots[: 3 + len(clear)] = [
            list(map(shortest_shift, shift, sides, wraps)) for shift in (landing, here, there, *clear)
        ]
    row_offsets = shifts[:, 0, :2] @ (sides[1] * sides[2], sides[2])  # Of the landings, in flat cells.
    lines = sorted({0, *row_offsets.tolist()}, key=abs)[:_MOST_LINES]
    return shifts, clear_counts, np.array(lines), tuple(abs(shifts).max(axis=(0, 1)).tolist())


def _arcs(machine: Machine, costs: str) -> AnyArray:
    # NOT_ALLOWED indexes the last of these. A clamped whole cost is past every limit, as the true one is.
    if costs == "whole":
        values = np.array([*(min(cost, limits.MAX_NATIVE_COST + 1) for cost in machine.costs), 0], np.int64)
    else:
        reals = range(len(machine.costs)) if costs == "rank" else machine.costs
        values = np.array([*reals, np.inf], np.float64)
    arcs = np.zeros(machine.next_state.shape, _ARC)
    arcs["cost"] = values.view(np.int64)[machine.cost_index]
    arcs["state"], arcs["allowed"] = machine.next_state.clip(0), machine.allowed
    arcs["spends"], arcs["refills"] = machine.spends, machine.refills
    return arcs

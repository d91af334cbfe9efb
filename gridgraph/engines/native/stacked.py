"""Many small searches in a single call to a kernel: on a stack of grids, or between pairs on one grid.

Each function returns None if the searches must be made one at a time. That is also the answer to bad
input, so that the error can name the grid or the pair.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from gridgraph._core.flat.board import Board
from gridgraph._core.flat.general import GeneralSearch
from gridgraph._core.walls.detour import DetourSearch
from gridgraph._core.walls.flood import FloodSearch
from gridgraph._core.walls.tiles import Tiles
from gridgraph._util import limits
from gridgraph._util.arrays import AnyArray, Bytes, Floats, Ints
from gridgraph.engines.native.general import fits_table, just_above, worth_pruning
from gridgraph.engines.native.octile import JumpKernel, is_worth_packing, lengths_of
from gridgraph.engines.native.plans.general import can_plan, plan_for
from gridgraph.engines.native.plans.terrain import Ground, ground_of, whole_limit
from gridgraph.engines.query import Query, query_for
from gridgraph.errors import GridGraphError
from gridgraph.grid import Grid
from gridgraph.grid.places import as_position, as_positions, cell_at
from gridgraph.grid.symbols import GOAL, MARKERS, START, Symbols
from gridgraph.grid.windows import entire_grid
from gridgraph.rule import Cost
from gridgraph.tables.tabulate import Rules

_FEW_CELLS = 2048  # On so small a grid, aiming at each goal would save less than it takes to set up.


class Ends(NamedTuple):
    """A batch's starts, or its goals, as the user gave them."""

    common: Any
    each: Sequence[Any] = ()  # One for each grid, in place of `common`.

    def of(self, index: int) -> Any:
        return self.each[index] if self.each else self.common


class _Stack(NamedTuple):
    """Grids with one shape and one legend."""

    indices: list[int] | slice  # Where they are in their group.
    sample: Grid  # A grid with that legend.
    kinds: AnyArray  # [grid, row, col]


class _OneAtATime(GridGraphError):
    pass


def stack_distances(
    group: Sequence[Any] | AnyArray,
    rule: Rules,
    wall: Symbols | None,
    starts: Ends,
    goals: Ends,
    limit: Cost | None,
) -> Floats | None:
    """The distance across each grid or 2-D array."""
    costs = np.empty(len(group))
    try:
        for stack in _stacks(group, wall):
            query = query_for(stack.sample, rule, start=(), limit=limit)
            if not query.is_flat or query.grid is not stack.sample:
                return None
            if isinstance(starts.common, str) and isinstance(goals.common, str) and starts == goals:
                return None
            ends = _cells(stack, starts, START, 0), _cells(stack, goals, GOAL, stack.kinds[0].size - 1)
            flat = stack.kinds.reshape(len(stack.kinds), -1)
            first_kinds = (
                flat[:, ends[0].item()] if len(ends[0]) == 1 else flat[np.arange(len(flat)), ends[0]]
            )
            if np.array(stack.sample.legend.walls).take(first_kinds).any():
                return None
            ground = ground_of(query)
            if ground and ground.starts_are_open and len(ends[0]) == len(ends[1]) == 1:
                costs[stack.indices] = _by_wall_kernel(
                    query, ground, stack.kinds, ends[0].item(0), ends[1].item(0)
                )
            else:
                costs[stack.indices] = _by_general_kernel(
                    query, stack.kinds, *(np.broadcast_to(cells, len(flat)) for cells in ends)
                )
    except GridGraphError:
        return None
    return costs


def pair_distances(query: Query, starts: Ints, goals: Ints) -> Floats | None:
    """The distance between each pair of flat cells of the query's grid."""
    grid = query.grid
    if not query.is_flat or grid.walls.reshape(-1)[starts].any():
        return None
    if lengths_of(query) and is_worth_packing(grid, starts, goals):
        return JumpKernel(query).distances(starts, goals)
    try:
        return (
            _by_general_kernel(query, grid.kinds[None], starts, goals)
            if grid.codes.size <= _FEW_CELLS
            else None
        )
    except GridGraphError:
        return None


def _by_wall_kernel(query: Query, ground: Ground, kinds: AnyArray, start: int, goal: int) -> Floats:
    terrain, costs = ground.classes_of(kinds), np.empty(len(kinds), np.int64)
    tiles, budget, cols = Tiles(terrain[0]), query.tabulator.budget, kinds.shape[2]
    search = (
        DetourSearch(tiles, min(budget.k, kinds[0].size) if budget else len(query.rest_table.states) - 1)
        if ground.counts_steps
        else FloodSearch(tiles)
    )
    search.distances(terrain, divmod(start, cols), divmod(goal, cols), costs)
    return np.where((costs >= 0) & (costs <= whole_limit(query)), costs, np.inf)


def _by_general_kernel(query: Query, kinds: Bytes, starts: Ints, goals: Ints) -> Floats:
    budget = query.tabulator.budget
    if budget and not fits_table(query.rest_table, budget.k):
        raise _OneAtATime
    table, shape = query.full_table.essence, kinds.shape[1:]
    if not can_plan(table) or kinds.itemsize != 1:
        raise _OneAtATime
    plan = plan_for(table, False, worth_pruning(table, len(starts) * kinds[0].size))
    costs, limit = np.empty(len(starts)), just_above(query.cutoff)
    search = GeneralSearch(plan, Board(plan, shape, entire_grid(shape)))
    search.keys(kinds, starts[:, None], goals[:, None], limit, costs)
    if table.whole and (costs[costs < np.inf] > limits.MAX_FLOAT_COST).any():
        raise _OneAtATime
    return costs


def _stacks(group: Sequence[Any] | AnyArray, wall: Symbols | None) -> Iterator[_Stack]:
    if isinstance(group, np.ndarray):
        yield _stack_of_arrays(slice(None), group, wall)
        return
    alike: dict[Hashable, list[int]] = defaultdict(list)
    for index, item in enumerate(group):
        form = (item.legend, item.wrap, item.markers) if isinstance(item, Grid) else item.dtype.str
        alike[item.shape, form].append(index)
    for indices in alike.values():
        if isinstance(first := group[indices[0]], Grid):
            yield _Stack(indices, first, np.array([group[index].kinds for index in indices]))
        else:
            yield _stack_of_arrays(indices, np.array([group[index] for index in indices]), wall)


def _stack_of_arrays(indices: Any, arrays: AnyArray, wall: Symbols | None) -> _Stack:
    """The arrays are read as one tall grid."""
    if arrays.ndim != 3 or arrays.size == 0:
        raise _OneAtATime
    tall = Grid(arrays.reshape(-1, arrays.shape[2]), wall)
    if wall:  # A name that is clear on the whole stack can be in doubt on a grid that lacks its symbol.
        wall.require_unambiguous([symbol for symbol in tall.symbols if symbol not in wall], as_walls=True)
    return _Stack(indices, tall, tall.kinds.reshape(arrays.shape))


def _cells(stack: _Stack, ends: Ends, marker: str, corner: int) -> Ints:
    """The flat cell of each grid's start, or of its goal. If all have the same, it is given once."""
    sample, count, shape = stack.sample, len(stack.kinds), stack.kinds.shape[1:]
    if ends.each:
        given = (
            ends.each if isinstance(stack.indices, slice) else [ends.each[index] for index in stack.indices]
        )
        cells: Ints = as_positions(given, shape, "an end") @ (shape[1], 1)
        return cells
    if ends.common is None and not (sample.markers and MARKERS.intersection(sample.symbols)):
        return np.array([corner])
    if not (ends.common is None or isinstance(ends.common, str)):
        return np.array([cell_at(shape, as_position(ends.common, shape, "an end"))])
    symbol = marker if ends.common is None else ends.common
    if len(symbol) != 1 or sample.legend.symbols.count(symbol) != 1 or symbol in sample.wall_symbols:
        raise _OneAtATime
    grids, cells = np.nonzero(stack.kinds.reshape(count, -1) == sample.legend.symbols.index(symbol))
    if not np.array_equal(grids, np.arange(count)):
        raise _OneAtATime
    return cells

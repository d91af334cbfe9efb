"""Many small grids in a single call to a kernel, as stacks of grids that have one shape and one legend."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from gridgraph._util.arrays import AnyArray, Floats, Ints
from gridgraph.engines import engine_for
from gridgraph.engines.query import NOWHERE
from gridgraph.engines.tours import quickest_query
from gridgraph.errors import GridGraphError
from gridgraph.grid import Grid
from gridgraph.grid.places import as_position, as_positions, cell_at
from gridgraph.grid.symbols import GOAL, MARKERS, START, Symbols
from gridgraph.prepared import Rules
from gridgraph.rule import Cost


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
    """The distance across each grid or 2-D array, or None if they must be solved one at a time.

    That is also the answer to bad input, so that the error can name the grid.
    """
    costs = np.empty(len(group))
    try:
        for stack in _stacks(group, wall):
            costs[stack.indices] = _distances(stack, rule, starts, goals, limit)
    except GridGraphError:
        return None
    return costs


def _distances(stack: _Stack, rule: Rules, starts: Ends, goals: Ends, limit: Cost | None) -> Floats:
    query = quickest_query(stack.sample, rule, NOWHERE, NOWHERE, limit, searches=len(stack.kinds))
    flat = stack.kinds.reshape(len(stack.kinds), -1)
    start_cells, goal_cells = _cells(stack, starts, START, 0), _cells(stack, goals, GOAL, flat.shape[1] - 1)
    first_kinds = (
        flat[:, start_cells.item()] if len(start_cells) == 1 else flat[np.arange(len(flat)), start_cells]
    )
    starts_in_wall = np.array(stack.sample.legend.walls).take(first_kinds).any()
    has_same_symbols = isinstance(starts.common, str) and np.array_equal(start_cells, goal_cells)
    has_finer_kinds = query.grid.legend != stack.sample.legend
    if starts_in_wall or has_same_symbols or has_finer_kinds:
        raise _OneAtATime
    if (costs := engine_for("native", query.between(start_cells, goal_cells)).distances(stack.kinds)) is None:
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
        given = ends.each if isinstance(stack.indices, slice) else list(map(ends.of, stack.indices))
        cells: Ints = np.ravel_multi_index(tuple(as_positions(given, shape, "an end").T), shape)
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

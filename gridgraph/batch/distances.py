"""Many distances in one call: over many grids, or between many pairs of cells on one grid.

Both calls take the keywords of `distance`, and also:

- `workers`: the number of threads. The default is every core.
- `executor`: any concurrent.futures.Executor to use instead, such as a Dask client's.
- `progress`: show a bar on standard error.
"""

import math
from collections.abc import Iterable, Iterator, Sequence, Sized
from concurrent.futures import Executor
from contextlib import contextmanager
from functools import partial
from itertools import chain, islice
from typing import Any, NamedTuple

import numpy as np

from gridgraph._util import interrupts
from gridgraph._util.arrays import AnyArray, Floats, Ints, frozen
from gridgraph.batch.parallel import Answer, Piece, run_pieces
from gridgraph.batch.shared_ends import by_fields, groups_sharing_an_end
from gridgraph.batch.stacks import Ends, stack_distances
from gridgraph.engines import engine_for
from gridgraph.engines.native import thresholds
from gridgraph.engines.query import NOWHERE, Query
from gridgraph.engines.tours import quickest_query
from gridgraph.errors import GridGraphError, InputError, InputTypeError, brief
from gridgraph.grid import Grid, Walls
from gridgraph.grid.data import is_mask
from gridgraph.grid.places import Places, as_positions, start_cells
from gridgraph.grid.symbols import parse_symbols
from gridgraph.prepared import Rules, as_source, require_grid
from gridgraph.rule import Cost

GridGroup = Sequence[Any] | AnyArray  # Some of a batch's grids, which one worker solves together.

_CELLS_PER_PIECE = 2**19
_MOST_PER_PIECE = 4096


class _Shared(NamedTuple):
    """What the grids of a batch have in common."""

    rule: Rules
    wall: Any
    start: Places | None
    goal: Places | None
    limit: Cost | None
    engine: str
    max_states: int | None


def distance_many(
    grids: Iterable[Any],
    rule: Rules,
    start: Places | None = None,
    goal: Places | None = None,
    *,
    starts: Iterable[Places | None] | None = None,
    goals: Iterable[Places | None] | None = None,
    wall: Walls | None = None,
    limit: Cost | None = None,
    engine: str = "native",
    max_states: int | None = None,
    workers: int | None = None,
    executor: Executor | None = None,
    progress: bool = False,
) -> Floats:
    """The distance across each grid, as float64 (n,); inf where unreached.

    `grids` is an array of grids along its first axis, or any iterable of what `Grid` takes. They may differ
    in shape. `start` and `goal` are for every grid, and `starts` and `goals` have an item for each.

    >>> import gridgraph as gg
    >>> gg.distance_many([["010"], ["0110"], ["00", "00"]], gg.BreakWalls(1))
    array([ 2., inf,  2.])
    >>> gg.distance_many([["010"], ["0110"]], gg.BreakWalls(1), goals=[(0, 2), (0, 1)])
    array([2., 1.])
    """
    rule = as_source(rule)  # All the grids share its machines.
    if _is_one_grid(grids) or not isinstance(grids, Iterable):
        raise InputTypeError("expected a 3-D array or an iterable of grids; for one grid, use gg.distance")
    wall = wall if wall is None or is_mask(wall) else parse_symbols(wall)  # An iterator reads once.
    own_ends = {"starts": _own_ends(starts, start, "start"), "goals": _own_ends(goals, goal, "goal")}
    pieces = _grid_pieces(grids, _Shared(rule, wall, start, goal, limit, engine, max_states), own_ends)
    return frozen(
        run_pieces(pieces, len(grids) if isinstance(grids, Sized) else None, workers, executor, progress)
    )


def distance_pairs(
    grid: Grid,
    rule: Rules,
    starts: Places,
    goals: Places,
    *,
    limit: Cost | None = None,
    engine: str = "native",
    max_states: int | None = None,
    workers: int | None = None,
    executor: Executor | None = None,
    progress: bool = False,
) -> Floats:
    """The distance from starts[i] to goals[i], as float64 (n,); inf where unreached.

    >>> import gridgraph as gg
    >>> gg.distance_pairs(gg.Grid(["0110"]), gg.BreakWalls(1), [(0, 0), (0, 3)], [(0, 3), (0, 2)])
    array([inf,  1.])
    """
    require_grid(grid)
    ends = _paired_cells(grid, starts, goals)
    pairs = quickest_query(grid, rule, NOWHERE, NOWHERE, limit, max_states, len(ends[0])).between(*ends)
    groups = groups_sharing_an_end(pairs)
    is_alone = np.ones(len(pairs.starts), np.bool_)
    for group in groups:
        is_alone[group] = False
    alone, size = np.flatnonzero(is_alone), _items_per_piece(grid.codes.size // 4)
    parts = (alone[first : first + size] for first in range(0, len(alone), size))
    pieces: Iterator[Piece] = chain(
        (partial(by_fields, _some(pairs, group), engine) for group in groups),
        (partial(_solve_pairs, part, _some(pairs, part), engine) for part in parts),
    )
    costs = np.empty(len(is_alone))
    costs[np.concatenate([*groups, alone])] = run_pieces(pieces, len(costs), workers, executor, progress)
    return frozen(costs)


def _paired_cells(grid: Grid, starts: Places, goals: Places) -> tuple[Ints, Ints]:
    starts, goals = as_positions(starts, grid.shape, "start"), as_positions(goals, grid.shape, "goal")
    if len(starts) != len(goals):
        raise InputError(f"there are {len(starts)} starts and {len(goals)} goals; each start needs one goal")
    for index in np.flatnonzero(grid.walls[tuple(starts.T)])[:1]:
        with _naming("pair", index):
            start_cells(grid, tuple(starts[index].tolist()))  # This refuses it.
    return np.ravel_multi_index(tuple(starts.T), grid.shape), np.ravel_multi_index(tuple(goals.T), grid.shape)


def _some(pairs: Query, indices: Ints) -> Query:
    return pairs.between(pairs.starts[indices], pairs.goals[indices])


def _is_one_grid(grids: object) -> bool:
    """Is this a single map that could be taken for many, since iterating it gives its rows?"""
    if isinstance(grids, np.ndarray):
        return grids.ndim < 3 and grids.size > 0 and grids.dtype.kind not in "OUS"
    return isinstance(grids, str)


def _items_per_piece(cells: int) -> int:
    """How many searches of about this many cells are worth handing to a worker together."""
    return min(_CELLS_PER_PIECE // max(cells, 1) + 1, _MOST_PER_PIECE)


def _own_ends(each: object, common: object, role: str) -> Iterator[Any] | None:
    if each is not None and common is not None:
        raise InputError(f"give either {role}, for every grid, or {role}s, with one for each")
    if each is not None and (isinstance(each, str) or not isinstance(each, Iterable)):
        raise InputTypeError(f"{role}s has one {role} for each grid, not {brief(each)}; for all, use {role}=")
    return None if each is None else iter(each)


def _grid_pieces(
    grids: Iterable[Any], shared: _Shared, own_ends: dict[str, Iterator[Any] | None]
) -> Iterator[Piece]:
    given = {name: ends for name, ends in own_ends.items() if ends is not None}
    for first, group in _groups(grids, shared.wall):
        parts = {name: list(islice(ends, len(group))) for name, ends in given.items()}
        for name, part in parts.items():
            if len(part) < len(group):
                raise InputError(f"{name} has {first + len(part)} items, and there are more grids than that")
        if first == 0:
            _tabulate_ahead(group, shared)
        yield partial(_solve_grids, first, group, shared, **parts)
    for name, ends in given.items():
        if list(islice(ends, 1)):
            raise InputError(f"{name} has more items than there are grids")


def _tabulate_ahead(group: GridGroup, shared: _Shared) -> None:
    """Ask the rule about the first grid now. Otherwise every worker would begin by asking the same."""
    with _naming("grid", 0):
        grid = group[0] if isinstance(group[0], Grid) else Grid(group[0], shared.wall)
        quickest_query(grid, shared.rule, NOWHERE, NOWHERE, searches=len(group))


def _groups(grids: Iterable[Any], wall: Any) -> Iterator[tuple[int, GridGroup]]:
    """The grids in groups of about equal work, each with the index of its first."""
    if isinstance(grids, np.ndarray) and grids.ndim == 3:
        size = _items_per_piece(grids[:1].size)
        yield from ((first, grids[first : first + size]) for first in range(0, len(grids), size))
        return
    first, cells, group = 0, 0, list[Any]()
    for item in grids:
        # Each is copied as it comes, because a generator may go on to reuse its buffer.
        if type(item) is np.ndarray and item.ndim == 2:
            item = item.copy()
        elif not isinstance(item, Grid) or wall is not None:
            with _naming("grid", first + len(group)):
                item = Grid(item, wall)
        group.append(item)
        cells += math.prod(item.shape)
        if cells >= _CELLS_PER_PIECE or len(group) == _MOST_PER_PIECE:
            yield first, group
            first, cells, group = first + len(group), 0, []
    if group:
        yield first, group


def _solve_grids(
    first: int, group: GridGroup, shared: _Shared, starts: Sequence[Any] = (), goals: Sequence[Any] = ()
) -> Answer:
    rule, wall, start, goal, limit, engine, max_states = shared
    small = math.prod(group[0].shape) <= thresholds.FEW_CELLS_TO_STACK
    can_stack = small and engine == "native" and max_states is None and not is_mask(wall)
    ends = Ends(start, starts), Ends(goal, goals)
    if can_stack and (costs := stack_distances(group, rule, wall, *ends, limit)) is not None:
        return costs

    def one_by_one() -> Floats:
        costs = np.empty(len(group))
        for index, item in enumerate(group):
            with _naming("grid", first + index):
                grid = item if isinstance(item, Grid) else Grid(item, wall)
                query = quickest_query(
                    grid, rule, ends[0].of(index), ends[1].of(index), limit, max_states=max_states
                )
                costs[index] = _cost(query, engine)
        return costs

    return one_by_one if small else one_by_one()


def _solve_pairs(indices: Ints, pairs: Query, engine: str) -> Answer:
    if (costs := engine_for(engine, pairs).distances()) is not None:
        return costs

    def one_by_one() -> Floats:
        costs = np.empty(len(indices))
        for at, index in enumerate(indices.tolist()):
            with _naming("pair", index):
                costs[at] = _cost(pairs.between(pairs.starts[at : at + 1], pairs.goals[at : at + 1]), engine)
        return costs

    return one_by_one if pairs.grid.codes.size <= thresholds.FEW_CELLS_TO_STACK else one_by_one()


def _cost(query: Query, engine: str) -> Cost:
    interrupts.check()
    cost = engine_for(engine, query).distance()
    return np.inf if cost is None else cost


@contextmanager
def _naming(noun: str, index: int) -> Iterator[None]:
    try:
        yield
    except GridGraphError as error:
        raise type(error)(f"{noun} {index}: {error}") from error

"""Many distances in one call: over many grids, or between many pairs of cells on one grid.

Both calls take the keywords of `distance`, and also:

- `workers`: the number of threads. The default is every core.
- `executor`: any concurrent.futures.Executor to use instead, such as a Dask client's.
- `progress`: show a bar on standard error.
"""

import threading
from collections.abc import Iterable, Iterator, Sequence, Sized
from concurrent.futures import Executor
from contextlib import contextmanager, nullcontext
from functools import partial
from typing import Any

import numpy as np

from gridgraph._util import interrupts
from gridgraph._util.arrays import AnyArray, Floats, Ints, frozen
from gridgraph.batch.parallel import run_pieces
from gridgraph.engines.native.stacked import stack_distances
from gridgraph.errors import GridGraphError, InputError, InputTypeError
from gridgraph.grid import Grid
from gridgraph.grid.places import Places, as_positions
from gridgraph.grid.symbols import SymbolSet, parse_symbols
from gridgraph.rule import Cost, Rule
from gridgraph.solve import distance
from gridgraph.tables.tabulate import require_grid_and_rule, require_rule

_CELLS_PER_PIECE = 2**19
_MOST_PER_PIECE = 4096
_SMALL_CELLS = 2**14
# One search of a small grid is mostly Python, so threads that ran them together would only fight for the GIL.
_one_small_piece_at_a_time = threading.Lock()


def distance_many(
    grids: Iterable[Any],
    rule: Rule,
    start: Places | None = None,
    goal: Places | None = None,
    *,
    wall: SymbolSet | None = None,
    limit: Cost | None = None,
    engine: str = "native",
    workers: int | None = None,
    executor: Executor | None = None,
    progress: bool = False,
) -> Floats:
    """The distance across each grid, as float64 (n,); inf where unreached.

    `grids` is a 3-D array, or any iterable of what `Grid` takes. The grids may differ in shape.

    >>> import gridgraph as gg
    >>> gg.distance_many([["010"], ["0110"], ["00", "00"]], gg.BreakWalls(1))
    array([ 2., inf,  2.])
    """
    require_rule(rule)
    flat = (
        isinstance(grids, np.ndarray) and grids.dtype.kind not in "OUS" and grids.ndim != 3 and grids.size > 0
    )
    if flat or isinstance(grids, str) or not isinstance(grids, Iterable):
        raise InputTypeError("expected a 3-D array or an iterable of grids; for one grid, use gg.distance")
    wall = None if wall is None else parse_symbols(wall)  # An iterator reads once.
    options = {"start": start, "goal": goal, "limit": limit, "engine": engine}
    pieces = (partial(_solve_grids, first, run, rule, wall, options) for first, run in _runs(grids, wall))
    return frozen(
        run_pieces(pieces, len(grids) if isinstance(grids, Sized) else None, workers, executor, progress)
    )


def distance_pairs(
    grid: Grid,
    rule: Rule,
    starts: Places,
    goals: Places,
    *,
    limit: Cost | None = None,
    engine: str = "native",
    workers: int | None = None,
    executor: Executor | None = None,
    progress: bool = False,
) -> Floats:
    """The distance from starts[i] to goals[i], as float64 (n,); inf where unreached.

    >>> import gridgraph as gg
    >>> gg.distance_pairs(gg.Grid(["0110"]), gg.BreakWalls(1), [(0, 0), (0, 3)], [(0, 3), (0, 2)])
    array([inf,  1.])
    """
    require_grid_and_rule(grid, rule)
    starts, goals = as_positions(starts, grid.shape, "start"), as_positions(goals, grid.shape, "goal")
    if len(starts) != len(goals):
        raise InputError(f"there are {len(starts)} starts and {len(goals)} goals; each start needs one goal")
    pairs, size = np.stack((starts, goals), axis=1), _items_per_piece(grid.codes.size // 4)
    options = {"limit": limit, "engine": engine}
    pieces = (
        partial(_solve_pairs, first, pairs[first : first + size], grid, rule, options)
        for first in range(0, len(pairs), size)
    )
    return frozen(run_pieces(pieces, len(pairs), workers, executor, progress))


def _items_per_piece(cells: int) -> int:
    """How many searches of about this many cells are worth handing to a worker together."""
    return min(_CELLS_PER_PIECE // max(cells, 1) + 1, _MOST_PER_PIECE)


def _runs(grids: Iterable[Any], wall: SymbolSet | None) -> Iterator[tuple[int, Sequence[Any] | AnyArray]]:
    """The grids in runs of about equal work, each with the index of its first."""
    if isinstance(grids, np.ndarray) and grids.ndim == 3:
        size = _items_per_piece(grids[:1].size)
        yield from ((first, grids[first : first + size]) for first in range(0, len(grids), size))
        return
    first, cells, run = 0, 0, list[Any]()
    for item in grids:
        # Each is copied as it comes, because a generator may go on to reuse its buffer.
        if type(item) is np.ndarray and item.ndim == 2:
            item = item.copy()
        elif not isinstance(item, Grid) or wall is not None:
            with _naming("grid", first + len(run)):
                item = Grid(item, wall)
        run.append(item)
        cells += item.shape[0] * item.shape[1]
        if cells >= _CELLS_PER_PIECE or len(run) == _MOST_PER_PIECE:
            yield first, run
            first, cells, run = first + len(run), 0, []
    if run:
        yield first, run


def _solve_grids(
    first: int, run: Sequence[Any] | AnyArray, rule: Rule, wall: SymbolSet | None, options: dict[str, Any]
) -> Floats:
    small = np.prod(run[0].shape) <= _SMALL_CELLS
    if small and (costs := stack_distances(run, rule, wall, **options)) is not None:
        return costs
    costs = np.empty(len(run))
    with _one_small_piece_at_a_time if small else nullcontext():
        for index, item in enumerate(run):
            with _naming("grid", first + index):
                costs[index] = _cost(item if isinstance(item, Grid) else Grid(item, wall), rule, **options)
    return costs


def _solve_pairs(first: int, pairs: Ints, grid: Grid, rule: Rule, options: dict[str, Any]) -> Floats:
    costs = np.empty(len(pairs))
    with _one_small_piece_at_a_time if grid.codes.size <= _SMALL_CELLS else nullcontext():
        for index, (start, goal) in enumerate(pairs.tolist()):
            with _naming("pair", first + index):
                costs[index] = _cost(grid, rule, start=start, goal=goal, **options)
    return costs


def _cost(grid: Grid, rule: Rule, **options: Any) -> Cost:
    interrupts.check()
    cost = distance(grid, rule, **options)
    return np.inf if cost is None else cost


@contextmanager
def _naming(noun: str, index: int) -> Iterator[None]:
    try:
        yield
    except GridGraphError as error:
        raise type(error)(f"{noun} {index}: {error}") from error

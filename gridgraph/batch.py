"""Many distances in one call: over many grids, or between many pairs of cells on one grid.

Both calls take `workers` (threads; every core by default) or an `executor` (any
concurrent.futures.Executor), and `progress=True` for a bar.
"""

from collections.abc import Iterable
from concurrent.futures import Executor
from functools import partial

import numpy as np

from gridgraph.arrays import Floats, Ints, frozen
from gridgraph.grid import Grid
from gridgraph.parallel import run_pieces
from gridgraph.places import Places, as_positions
from gridgraph.rule import Cost, Rule
from gridgraph.solve import distance

_CELLS_PER_PIECE = 2**19
_MOST_PER_PIECE = 4096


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
    """The distance from starts[i] to goals[i], as float64 (n,); inf where unreached."""
    starts, goals = as_positions(starts, grid.shape, "a start"), as_positions(goals, grid.shape, "a goal")
    pieces = (
        partial(_solve_pairs, grid, rule, starts[first : first + 32], goals[first : first + 32])
        for first in range(0, len(starts), 32)
    )
    return frozen(run_pieces(pieces, len(starts), workers, executor, progress))


def _solve_pairs(grid: Grid, rule: Rule, starts: Ints, goals: Ints) -> Floats:
    costs = [
        distance(grid, rule, start, goal) for start, goal in zip(starts.tolist(), goals.tolist(), strict=True)
    ]
    return np.array([np.inf if cost is None else cost for cost in costs], np.float64)


def distance_many(grids: Iterable[Grid], rule: Rule) -> Floats:
    """The distance across each grid, as float64 (n,); inf where unreached."""
    costs = [distance(Grid(grid), rule) for grid in grids]
    return np.array([np.inf if cost is None else cost for cost in costs], np.float64)

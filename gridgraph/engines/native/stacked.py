"""The two wall rules on a stack of small grids of one shape, in a single call to a kernel."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from gridgraph._core.walls.detour import DetourSearch
from gridgraph._core.walls.flood import FloodSearch
from gridgraph._core.walls.tiles import Tiles
from gridgraph._util.arrays import AnyArray, Floats
from gridgraph.engines.native.terrain import has_kernel, terrain_of, whole_limit
from gridgraph.engines.query import Query
from gridgraph.errors import GridGraphError
from gridgraph.grid import Grid
from gridgraph.grid.symbols import MARKERS, SymbolSet
from gridgraph.rule import Rule
from gridgraph.rules.walls import BreakWalls, FewestWalls, WallRule


def stack_distances(
    run: Sequence[Any] | AnyArray, rule: Rule, wall: SymbolSet | None, engine: str, **question: Any
) -> Floats | None:
    """The distance across each grid or 2-D array, or None if they must be solved one at a time.

    That is also the answer to bad input, so that the error can name the grid.
    """
    if engine != "native" or not isinstance(rule, WallRule):
        return None
    try:
        tall = _as_one_grid(run, rule, wall)
        if tall is None or not (has_kernel(rule, BreakWalls, tall) or has_kernel(rule, FewestWalls, tall)):
            return None
        query = Query(Grid(np.zeros(run[0].shape, np.uint8)), rule, **question)
        start, goal = query.start, query.goal
    except GridGraphError:
        return None
    stack = terrain_of(tall, rule).reshape(len(run), *run[0].shape)
    if not (isinstance(start, tuple) and isinstance(goal, tuple)) or stack[:, start[0], start[1]].any():
        return None
    costs, tiles = np.empty(len(run), np.int64), Tiles(stack[0])
    if isinstance(rule, BreakWalls):
        DetourSearch(tiles, min(rule.k, stack[0].size)).distances(stack, start, goal, costs)
    else:
        FloodSearch(tiles).distances(stack, start, goal, costs)
    return np.where((costs >= 0) & (costs <= whole_limit(query)), costs, np.inf)


def _as_one_grid(run: Sequence[Any] | AnyArray, rule: WallRule, wall: SymbolSet | None) -> Grid | None:
    """The run as one tall grid, if its grids have one shape and do not mark their own ends."""
    if not isinstance(run, np.ndarray):
        if len({(item.shape, getattr(item, "dtype", None)) for item in run}) > 1:
            return None
        if isinstance(run[0], Grid):
            if rule.unbreakable or any(map(_marks_ends, run)):
                return None
            run, wall = [grid.walls for grid in run], None
        run = np.array(run)
    tall = Grid(run.reshape(-1, run.shape[2]) if run.size else run, wall)
    # With longer symbols, what a string names can differ from grid to grid.
    varies = any(len(name) > 1 for name in getattr(wall, "spellings", ())) and max(map(len, tall.symbols)) > 1
    return None if varies or _marks_ends(tall) else tall


def _marks_ends(grid: Grid) -> bool:
    return not MARKERS.isdisjoint(grid.symbols)

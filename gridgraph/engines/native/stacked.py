"""A stack of small grids of one shape, in a single call to a wall kernel."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from gridgraph._core.support import OPEN
from gridgraph._core.walls.detour import DetourSearch
from gridgraph._core.walls.flood import FloodSearch
from gridgraph._core.walls.tiles import Tiles
from gridgraph._util.arrays import AnyArray, Bytes, Floats
from gridgraph.engines.native.terrain import Ground, ground_of, whole_limit
from gridgraph.engines.query import query_for
from gridgraph.errors import GridGraphError
from gridgraph.grid import Grid
from gridgraph.grid.kinds import Legend
from gridgraph.grid.places import as_position
from gridgraph.grid.symbols import MARKERS, Symbols
from gridgraph.rule import Cost
from gridgraph.tables.tabulate import Rules


def stack_distances(
    group: Sequence[Any] | AnyArray,
    rule: Rules,
    wall: Symbols | None,
    start: Any,
    goal: Any,
    limit: Cost | None,
) -> Floats | None:
    """The distance across each grid or 2-D array, or None if they must be solved one at a time.

    That is also the answer to bad input, so that the error can name the grid.
    """
    shape = group[0].shape
    try:
        grids = _as_grids(group, wall)
        stacked = _terrain_stack(grids, rule) if grids else None
        if stacked is None:
            return None
        start = (0, 0) if start is None else as_position(start, shape, "the start")
        goal = (shape[0] - 1, shape[1] - 1) if goal is None else as_position(goal, shape, "the goal")
        query = query_for(grids[0], rule, limit=limit)
    except GridGraphError:
        return None
    terrain, counts_steps = stacked
    stack = terrain.reshape(len(group), *shape)
    if stack[:, start[0], start[1]].any():
        return None
    costs, tiles, budget = np.empty(len(group), np.int64), Tiles(stack[0]), query.tabulator.budget
    if counts_steps:
        most_walls = min(budget.k, stack[0].size) if budget else 0
        DetourSearch(tiles, most_walls).distances(stack, start, goal, costs)
    else:
        FloodSearch(tiles).distances(stack, start, goal, costs)
    return np.where((costs >= 0) & (costs <= whole_limit(query)), costs, np.inf)


def _as_grids(group: Sequence[Any] | AnyArray, wall: Symbols | None) -> Sequence[Grid]:
    """The group's own grids, or its arrays as one tall grid. It is empty unless all are flat and alike."""
    if not isinstance(group, np.ndarray):
        forms = {(item.shape, getattr(item, "dtype", None), getattr(item, "wrap", None)) for item in group}
        if len(forms) > 1:
            return []
        if isinstance(group[0], Grid):
            return group
        group = np.array(group)
    if group.ndim != 3 or group.size == 0:
        return []
    tall = Grid(group.reshape(-1, group.shape[2]), wall)
    if wall:  # A name that is clear on the whole stack can be in doubt on a grid that lacks its symbol.
        wall.require_unambiguous([symbol for symbol in tall.symbols if symbol not in wall], as_walls=True)
    return [tall]


def _terrain_stack(grids: Sequence[Grid], rule: Rules) -> tuple[Bytes, bool] | None:
    """The grids' terrain, one below another, and whether the rule counts steps."""
    grounds: dict[Legend, Ground] = {}
    terrains = []
    for grid in grids:
        if grid.legend not in grounds:
            if MARKERS.intersection(grid.symbols):
                return None
            if (ground := ground_of(query_for(grid, rule, start=()))) is None:
                return None
            # A start is checked by its terrain, so that must show every wall.
            classes = zip(grid.legend.walls, ground.classes, strict=True)
            if any(is_wall and its_class == OPEN for is_wall, its_class in classes):
                return None
            grounds[grid.legend] = ground
        terrains.append(grounds[grid.legend].terrain(grid))
    counts_steps, *others = {ground.counts_steps for ground in grounds.values()}
    if others:
        return None
    return (np.concatenate(terrains) if len(terrains) > 1 else terrains[0]), counts_steps

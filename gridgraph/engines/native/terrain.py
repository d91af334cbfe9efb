"""What the engines of the two wall rules share: when they apply, and the terrain that they read."""

import math
from typing import TypeGuard, TypeVar

import numpy as np

from gridgraph._core.support import BREAKABLE, OPEN, SOLID
from gridgraph._core.walls.flood import FloodSearch
from gridgraph._core.walls.tiles import Tiles
from gridgraph._util.arrays import Bytes
from gridgraph.engines.query import Query
from gridgraph.grid import Grid, Position
from gridgraph.grid.windows import Window
from gridgraph.rule import FOUR, Rule
from gridgraph.rules.walls import WallRule, behaves_as, has_solid

NO_LIMIT = 2**62

_Kind = TypeVar("_Kind", bound=WallRule)


def has_kernel(rule: Rule, kind: type[_Kind], grid: Grid) -> TypeGuard[_Kind]:
    """Is this a plain `kind` with four neighbours, for which whatever is unbreakable is a wall?"""
    return (
        isinstance(rule, kind)
        and rule.moves == FOUR
        and behaves_as(rule, kind)
        and (not rule.unbreakable or rule.unbreakable.intersection(grid.symbols) <= set(grid.wall_symbols))
    )


def terrain_of(grid: Grid, rule: WallRule, window: Window | None = None) -> Bytes:
    """OPEN, BREAKABLE or SOLID for each cell. A window is a copy, and the usual whole map is not."""
    cropped = window is not None and window.margin is not None
    cells = window.slices if window is not None and cropped else ...
    terrain = grid.walls[cells].view(np.uint8)
    if cropped or has_solid(grid, rule):
        terrain = terrain.copy()
        for symbol in rule.unbreakable.intersection(grid.symbols):
            terrain += (grid.codes[cells] == grid.symbols.index(symbol)) * np.uint8(SOLID - BREAKABLE)
    return terrain


def fewest_walls(terrain: Bytes, start: Position, goal: Position, limit: int) -> int | None:
    """The fewest walls between two cells, if that is within the limit."""
    walls = FloodSearch(Tiles(terrain)).distance(start, goal, limit)
    return walls if walls >= 0 else None


def fewest_walls_inside(
    grid: Grid, rule: WallRule, window: Window, start: Position, goal: Position, limit: int
) -> int | None:
    """A lower bound on the fewest walls: the answer if everything outside a window were open."""
    terrain = terrain_of(grid, rule, window)
    for edge in window.cut_edges(grid.shape, (1, 1)):
        terrain[edge] = OPEN
    return fewest_walls(terrain, window.nearest(start), window.nearest(goal), limit)


def whole_limit(query: Query) -> int:
    """The query's limit, as the kernels take it."""
    return NO_LIMIT if query.limit is None else math.floor(min(query.limit, NO_LIMIT))

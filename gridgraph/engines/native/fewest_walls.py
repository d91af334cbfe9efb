"""FewestWalls on the flood kernel."""

import numpy as np

from gridgraph._core.walls.flood import FloodSearch
from gridgraph._core.walls.tiles import Tiles
from gridgraph._util.arrays import Floats
from gridgraph.engines.native.break_walls import BreakWallsEngine
from gridgraph.engines.native.general import GeneralEngine, unreached_field
from gridgraph.engines.native.terrain import fewest_walls, fewest_walls_inside, terrain_of, whole_limit
from gridgraph.engines.query import Query
from gridgraph.grid.windows import windows_around
from gridgraph.route import Route
from gridgraph.rule import Cost
from gridgraph.rules.walls import BreakWalls, FewestWalls

# The route is that of BreakWalls(fewest), which slows with the budget. Past this, the general kernel wins.
_FEW_WALLS = 8


class FewestWallsEngine(GeneralEngine):
    """Several starts or goals go to the general kernel."""

    def __init__(self, query: Query, rule: FewestWalls) -> None:
        self.query, self.rule = query, rule

    def distance(self) -> Cost | None:
        grid, start, goal = self.query.grid, self.query.start, self.query.goal
        if not (isinstance(start, tuple) and isinstance(goal, tuple)):
            return super().distance()
        limit = whole_limit(self.query)
        for window in windows_around(grid.shape, start, goal):
            walls = fewest_walls(
                terrain_of(grid, self.rule, window), window.local(start), window.local(goal), limit
            )
            if window.margin is None or walls == 0:
                break
            if walls == fewest_walls_inside(grid, self.rule, window, start, goal, limit):
                break
        return walls

    def route(self) -> Route | None:
        query, walls = self.query, self.distance()
        if walls is None:
            return None
        if walls > _FEW_WALLS:
            return super().route()
        rule = BreakWalls(int(walls), unbreakable=self.rule.unbreakable)
        route = BreakWallsEngine(Query(query.grid, rule, query.start, query.goal), rule).route()
        assert route is not None
        return Route(query.grid, walls, route.path, (self.rule.initial,), np.zeros(len(route.path), np.uint8))

    def field(self) -> Floats:
        grid, start = self.query.grid, self.query.start
        if not isinstance(start, tuple):
            return super().field()
        field = unreached_field(grid.shape)
        FloodSearch(Tiles(terrain_of(grid, self.rule))).fill(start, field, whole_limit(self.query))
        return field

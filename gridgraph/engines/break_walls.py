"""BreakWalls on its two kernels: by detour while the map is open, and by frontier in corridors."""

from typing import Literal

from gridgraph._core.detour import DetourSearch
from gridgraph._core.flood import FloodSearch
from gridgraph._core.frontier import MOST_BUDGET, FrontierSearch
from gridgraph._core.support import GAVE_UP, NO_ROUTE, PAST_LIMIT
from gridgraph._core.tiles import Tiles
from gridgraph.arrays import Floats, Ints
from gridgraph.engines.general import GeneralEngine, unreached_field
from gridgraph.engines.terrain import NO_LIMIT, has_solid, terrain_of, whole_limit
from gridgraph.grid import Grid, Position
from gridgraph.query import Query
from gridgraph.route import Route
from gridgraph.rule import Cost
from gridgraph.rules.walls import BreakWalls, WallRule, most_useful_breaks
from gridgraph.windows import windows_around

Kernel = Literal["detour", "frontier"]
Found = tuple[int, Ints | None]  # Steps, negative if there is no route, and the path if it was traced.

_FAR = 100  # From this distance on, it pays to check first that neither end is shut in.


class BreakWallsEngine(GeneralEngine):
    """`only` forces one kernel on. A query that no kernel takes goes to the general one."""

    def __init__(self, query: Query, rule: BreakWalls, only: Kernel | None = None) -> None:
        self.query, self.rule = query, rule
        self.budget = rule.k if rule.k <= 1 else min(rule.k, most_useful_breaks(query.grid, rule))
        self.limit = whole_limit(query)
        self.by_detour = only != "frontier"
        self.by_frontier = only != "detour" and self.budget <= MOST_BUDGET
        self.chooses = only is None

    def distance(self) -> Cost | None:
        found = self._search(tracing=False)
        return super().distance() if found is None else found[0] if found[0] >= 0 else None

    def route(self) -> Route | None:
        found = self._search(tracing=True)
        if found is None:
            return super().route()
        steps, path = found
        return None if path is None else Route(self.query.grid, steps, path)

    def field(self) -> Floats:
        query, start = self.query, self.query.start
        origin = start if self.by_detour and isinstance(start, tuple) and query.limit is None else None
        if origin is None and not self.by_frontier:
            return super().field()
        terrain, field = terrain_of(query.grid, self.rule), unreached_field(query.grid.shape)
        if (
            origin is None
            or DetourSearch(Tiles(terrain), self.budget).fill(origin, field, self.by_frontier) == GAVE_UP
        ):
            FrontierSearch(terrain, self.budget).fill(query.starts, field, self.limit)
        return field

    def _search(self, tracing: bool) -> Found | None:
        start, goal = self.query.start, self.query.goal
        if self.by_detour and isinstance(start, tuple) and isinstance(goal, tuple):
            found = self._search_by_detour(start, goal, tracing)
            if found[0] != GAVE_UP:
                return found
        if not self.by_frontier:
            return None
        search = FrontierSearch(terrain_of(self.query.grid, self.rule), self.budget, tracing)
        steps = search.distance(self.query.starts, self.query.goals, self.limit)
        return steps, search.path() if tracing and steps >= 0 else None

    def _search_by_detour(self, start: Position, goal: Position, tracing: bool) -> Found:
        grid, budget = self.query.grid, self.budget
        straight = abs(start[0] - goal[0]) + abs(start[1] - goal[1])
        if budget >= straight and self.chooses and not has_solid(grid, self.rule):
            if not tracing:
                return straight if straight <= self.limit else PAST_LIMIT, None
            budget = straight
        for window in windows_around(grid.shape, start, goal):
            tiles, ends = (
                Tiles(terrain_of(grid, self.rule, window)),
                (window.local(start), window.local(goal)),
            )
            if window.margin is not None:
                limit = min(
                    self.limit, straight + 2 * window.margin
                )  # A longer route could leave the window.
            else:
                limit = self.limit
                if straight >= _FAR and self.chooses:
                    probe = FloodSearch(tiles).distance(*ends, budget, most_visits=straight // 4)
                    if probe in (NO_ROUTE, PAST_LIMIT):
                        return NO_ROUTE, None
            search = DetourSearch(tiles, budget)
            steps = search.distance(*ends, limit, self.by_frontier and window.margin is None, tracing)
            if steps != PAST_LIMIT or limit == self.limit:
                break
        return steps, search.path(steps, window.top, window.left) if tracing and steps >= 0 else None


def steps_by_walls(grid: Grid, rule: WallRule, start: Position, goal: Position) -> list[tuple[int, int]]:
    """(walls, steps) for each budget at which the route gets shorter, in rising order of walls."""
    tiles = Tiles(terrain_of(grid, rule))
    fewest = FloodSearch(tiles).distance(start, goal, NO_LIMIT, NO_LIMIT)
    if fewest < 0:
        return []
    return DetourSearch(tiles, most_useful_breaks(grid, rule)).curve(start, goal, fewest)[::-1]

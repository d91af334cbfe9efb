"""BreakWalls on its two kernels: by detour while the map is open, and by frontier in corridors."""

from typing import Literal

import numpy as np

from gridgraph._core.support import GAVE_UP, NO_ROUTE, PAST_LIMIT
from gridgraph._core.walls.detour import DetourSearch
from gridgraph._core.walls.flood import FloodSearch
from gridgraph._core.walls.frontier import MOST_BUDGET, MOST_CELLS, FrontierSearch
from gridgraph._core.walls.tiles import Tiles
from gridgraph._util.arrays import Floats, Ints
from gridgraph.engines.native.general import GeneralEngine, unreached_field
from gridgraph.engines.native.terrain import NO_LIMIT, fewest_walls_inside, terrain_of, whole_limit
from gridgraph.engines.query import Query
from gridgraph.grid import Grid, Position
from gridgraph.grid.windows import around, windows_around
from gridgraph.route import Route
from gridgraph.rule import Cost
from gridgraph.rules.walls import BreakWalls, WallRule, has_solid, most_useful_breaks

Kernel = Literal["detour", "frontier"]
Found = tuple[int, Ints | None]  # Steps, negative if there is no route, and the path if it was traced.

_FAR, _LOOK = 100, 48  # Ends this far apart are first checked for being shut in, within this many cells.
_MOST_PAIRS = 10**7


class BreakWallsEngine(GeneralEngine):
    """`only` forces one kernel on. The fields of each state come from the general kernel."""

    def __init__(self, query: Query, rule: BreakWalls, only: Kernel | None = None) -> None:
        self.query, self.rule, self.only = query, rule, only
        self.budget = rule.k if rule.k <= 1 else min(rule.k, most_useful_breaks(query.grid, rule))
        self.limit = whole_limit(query)

    @property
    def has_frontier(self) -> bool:
        """May the frontier kernel be used?"""
        rows, cols = self.query.grid.shape
        return self.only != "detour" and self.budget <= MOST_BUDGET and (rows + 2) * (cols + 1) <= MOST_CELLS

    def distance(self) -> Cost | None:
        found = self._search(tracing=False)
        if found is None:
            return super().distance()
        steps, _ = found
        return steps if steps >= 0 else None

    def route(self) -> Route | None:
        found = self._search(tracing=True)
        if found is None:
            return super().route()
        steps, path = found
        return None if path is None else Route(self.query.grid, steps, path)

    def field(self) -> Floats:
        query, starts = self.query, self.query.starts
        if len(starts) > 1 and not self.has_frontier and self._has_one_state():
            return super().field()
        terrain, field = terrain_of(query.grid, self.rule), unreached_field(query.grid.shape)
        # The detour kernel takes one start at a time, and floods a whole level however low the limit is.
        by_detour = len(starts) == 1 and query.limit is None and self.only != "frontier"
        if by_detour or not self.has_frontier:
            search = DetourSearch(Tiles(terrain), self.budget)
            if search.fill(starts[0], field, self.limit, self.has_frontier) != GAVE_UP:
                for start in starts[1:]:
                    search.fill(start, other := unreached_field(field.shape), self.limit, False)
                    np.minimum(field, other, out=field)
                return field if query.limit is None else np.where(field <= self.limit, field, np.inf)
            del search  # Its memory can serve the next.
        FrontierSearch(terrain, self.budget).fill(starts, field, self.limit)
        return field

    def _has_one_state(self) -> bool:
        return self.query.searched_rule is not self.rule

    def _search(self, tracing: bool) -> Found | None:
        """None leaves the query to the general kernel."""
        query = self.query
        start, goal = query.start, query.goal
        if self.only != "frontier" and isinstance(start, tuple) and isinstance(goal, tuple):
            found = self._by_detour(start, goal, self.limit, tracing)
            if found[0] != GAVE_UP:
                return found
        if self.has_frontier:
            search = FrontierSearch(terrain_of(query.grid, self.rule), self.budget, tracing)
            steps = search.distance(query.starts, query.goals, self.limit)
            return steps, search.path() if tracing and steps >= 0 else None
        if self._has_one_state() or len(query.starts) * len(query.goals) > _MOST_PAIRS:
            return None
        return self._by_pairs(query.starts, query.goals, tracing)

    def _by_pairs(self, starts: Ints, goals: Ints, tracing: bool) -> Found:
        """Nearest pair first, until no other could be shorter. With a large budget that is soon."""
        straight = abs(starts[:, None] - goals).sum(axis=2)
        best: Found = NO_ROUTE, None
        limit = self.limit
        for pair in straight.argsort(axis=None):
            if straight.flat[pair] > limit:
                break
            start, goal = starts[pair // len(goals)].tolist(), goals[pair % len(goals)].tolist()
            found = self._by_detour(tuple(start), tuple(goal), limit, tracing)
            if found[0] >= 0:
                best, limit = found, found[0] - 1
        return best

    def _by_detour(self, start: Position, goal: Position, limit: int, tracing: bool) -> Found:
        grid, budget = self.query.grid, self.budget
        straight = abs(start[0] - goal[0]) + abs(start[1] - goal[1])
        if straight > limit:
            return PAST_LIMIT, None
        if budget >= straight and self.only is None and not has_solid(grid, self.rule):
            if not tracing:
                return straight, None
            budget = straight
        if straight >= _FAR and self.only is None and self._is_shut_in(start, goal):
            return NO_ROUTE, None
        for window in windows_around(grid.shape, start, goal):
            tiles = Tiles(terrain_of(grid, self.rule, window))
            ends = window.local(start), window.local(goal)
            # A route that is longer than this could leave the window.
            within = limit if window.margin is None else min(limit, straight + 2 * window.margin)
            search = DetourSearch(tiles, budget)
            steps = search.distance(*ends, within, window.margin is None and self.has_frontier, tracing)
            if steps != PAST_LIMIT or within == limit:
                break
        return steps, search.path(steps, window.top, window.left) if tracing and steps >= 0 else None

    def _is_shut_in(self, start: Position, goal: Position) -> bool:
        """Is an end walled in? A look around each can save searching all that the other reaches."""
        grid, rule = self.query.grid, self.rule
        windows = (around(grid.shape, end, end, _LOOK) for end in (start, goal))
        return any(
            fewest_walls_inside(grid, rule, window, start, goal, self.budget) is None for window in windows
        )


def steps_by_walls(grid: Grid, rule: WallRule, start: Position, goal: Position) -> list[tuple[int, int]]:
    """(walls, steps) for each budget at which the route gets shorter, in rising order of walls."""
    tiles = Tiles(terrain_of(grid, rule))
    fewest = FloodSearch(tiles).distance(start, goal, NO_LIMIT)
    if fewest < 0:
        return []
    return DetourSearch(tiles, most_useful_breaks(grid, rule)).curve(start, goal, fewest)[::-1]

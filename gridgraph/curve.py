"""The curve of steps against walls broken."""

from __future__ import annotations

from typing import Any

from gridgraph.grid import Grid
from gridgraph.places import Places
from gridgraph.route import Route
from gridgraph.rules import BreakWalls, FewestWalls
from gridgraph.solve import distance, shortest_path


class TradeoffPoint(tuple[int, int]):
    """A (walls, steps) pair that can also give its route."""

    _question: tuple[Grid, Places, Places]

    def __new__(cls, walls: int, steps: int, question: tuple[Grid, Places, Places]) -> TradeoffPoint:
        point = super().__new__(cls, (walls, steps))
        point._question = question
        return point

    def __getnewargs__(self) -> tuple[Any, ...]:
        return (*self, self._question)

    @property
    def walls(self) -> int:
        return self[0]

    @property
    def steps(self) -> int:
        return self[1]

    def route(self) -> Route:
        """A route with this many steps and walls."""
        grid, start, goal = self._question
        route = shortest_path(grid, BreakWalls(self.walls), start, goal)
        assert route is not None
        return route


def tradeoff(grid: Grid, start: Places | None = None, goal: Places | None = None) -> list[TradeoffPoint]:
    """Each budget at which the route gets shorter, as (walls, steps), from the fewest walls upward."""
    points: list[TradeoffPoint] = []
    walls = int(distance(grid, FewestWalls(), start, goal) or 0)
    least = distance(grid, BreakWalls(10**12), start, goal)
    while not points or points[-1].steps != least:
        steps = int(distance(grid, BreakWalls(walls), start, goal) or 0)
        if not points or steps < points[-1].steps:
            points.append(TradeoffPoint(walls, steps, (grid, start or grid.start, goal or grid.goal)))
        walls += 1
    return points

"""The curve of steps against walls broken."""

from __future__ import annotations

from typing import Any

from gridgraph.engines.native.break_walls import steps_by_walls
from gridgraph.engines.native.terrain import has_kernel
from gridgraph.engines.query import Query
from gridgraph.errors import InputError
from gridgraph.grid import Grid, Position
from gridgraph.grid.places import Places
from gridgraph.grid.symbols import SymbolSet
from gridgraph.route import Route
from gridgraph.rules import BreakWalls, FewestWalls
from gridgraph.solve import shortest_path

_Question = tuple[Grid, Position, Position, frozenset[str]]  # With the ends and what is unbreakable.


class TradeoffPoint(tuple[int, int]):
    """A (walls, steps) pair that can also give its route."""

    _question: _Question

    def __new__(cls, walls: int, steps: int, question: _Question) -> TradeoffPoint:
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
        grid, start, goal, unbreakable = self._question
        route = shortest_path(grid, BreakWalls(self.walls, unbreakable=unbreakable), start, goal)
        assert route is not None
        return route


def tradeoff(
    grid: Grid, start: Places | None = None, goal: Places | None = None, *, unbreakable: SymbolSet = ""
) -> list[TradeoffPoint]:
    """Each budget at which the route gets shorter, as (walls, steps), from the fewest walls upward.

    One search finds them all. The list is empty only if `unbreakable` symbols shut the goal off.

    >>> import gridgraph as gg
    >>> curve = gg.tradeoff(gg.Grid(["010", "010", "000"]), goal=(0, 2))
    >>> curve
    [(0, 6), (1, 2)]
    >>> curve[1].route().broken.tolist()
    [[0, 1]]
    """
    rule = FewestWalls(unbreakable=unbreakable)
    query = Query(grid, rule, start, goal)
    start, goal = query.start, query.goal
    if not (isinstance(start, tuple) and isinstance(goal, tuple)):
        raise InputError("tradeoff takes one start and one goal")
    if not has_kernel(rule, FewestWalls, grid):
        raise InputError("every unbreakable symbol must be a wall; name it in wall= too")
    points = steps_by_walls(grid, rule, start, goal)
    return [TradeoffPoint(walls, steps, (grid, start, goal, rule.unbreakable)) for walls, steps in points]

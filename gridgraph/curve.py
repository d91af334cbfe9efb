"""The curve of cost against the cells of a mask that are entered, such as steps against walls broken."""

from __future__ import annotations

from functools import partial
from typing import Any, NamedTuple

from gridgraph._util.arrays import Ints
from gridgraph._util.memory import guarded
from gridgraph.engines import engine_for
from gridgraph.engines.query import query_for
from gridgraph.errors import InputError, brief
from gridgraph.grid import Grid
from gridgraph.grid.places import FlatCells, Places
from gridgraph.grid.symbols import SymbolSet, parse_symbols
from gridgraph.route import Route
from gridgraph.rule import Cost, Rule
from gridgraph.rules import AtMost, BreakWalls
from gridgraph.rules.budget import checked_budget
from gridgraph.solve import shortest_path
from gridgraph.tables.tabulate import Rules, as_tabulator, tabulator_for

_ANY_COUNT = 2**62
_WALK = BreakWalls(0)


class _Asked(NamedTuple):
    """What a point needs to find its route."""

    grid: Grid
    rule: Rule | None
    entering: str
    unbreakable: SymbolSet
    max_states: int | None = None
    ends: tuple[Ints, ...] = ()  # The starts and the goals, as flat cells.

    def within(self, count: int) -> Rule:
        if self.rule is not None:
            return AtMost(count, self.rule, self.entering)
        walk = partial(BreakWalls, unbreakable=self.unbreakable)
        return walk(count) if self.entering == "wall" else AtMost(count, walk(0), self.entering)


class TradeoffPoint(tuple[int, Cost]):
    """A (cells entered, cost) pair that can also give its route."""

    _asked: _Asked

    def __new__(cls, entered: int, cost: Cost, asked: _Asked) -> TradeoffPoint:
        point = super().__new__(cls, (entered, cost))
        point._asked = asked
        return point

    def __getnewargs__(self) -> tuple[Any, ...]:
        return (*self, self._asked)

    @property
    def entered(self) -> int:
        return self[0]

    @property
    def cost(self) -> Cost:
        return self[1]

    # The same two, as they are called on a curve of steps against walls.
    walls, steps = entered, cost

    @property
    def entering(self) -> str:
        """The name of the mask whose cells are counted."""
        return self._asked.entering

    @property
    def in_steps(self) -> bool:
        """Is the cost a number of steps, because no rule was given?"""
        return self._asked.rule is None

    @guarded
    def route(self) -> Route:
        """A route with this cost that enters this many cells."""
        asked = self._asked
        starts, goals = map(FlatCells, asked.ends)
        route = shortest_path(
            asked.grid, asked.within(self.entered), starts, goals, max_states=asked.max_states
        )
        assert route is not None
        return route


def tradeoff(
    grid: Grid,
    start: Places | None = None,
    goal: Places | None = None,
    *,
    rule: Rules | None = None,
    entering: str = "wall",
    most: int | None = None,
    unbreakable: SymbolSet = "",
    max_states: int | None = None,
) -> list[TradeoffPoint]:
    """Each budget of `AtMost(budget, rule, entering)` at which the route gets cheaper, as (budget, cost).

    The list runs from the lowest budget that has a route, up to `most`. One search finds it all, and shows
    its progress on a terminal if it is long. Without a rule, each side step costs 1, and `unbreakable`
    names symbols that can never be entered.

    >>> import gridgraph as gg
    >>> curve = gg.tradeoff(gg.Grid(["010", "010", "000"]), goal=(0, 2))
    >>> curve
    [(0, 6), (1, 2)]
    >>> curve[1].route().broken.tolist()
    [[0, 1]]
    """
    if isinstance(start, Rules):
        raise InputError(f"tradeoff takes its rule by name, as in tradeoff(grid, rule={brief(start)})")
    unbreakable = parse_symbols(unbreakable)
    if rule is not None and unbreakable:
        raise InputError("give either a rule or unbreakable; a rule says for itself what cannot be entered")
    inner = tabulator_for(grid, _WALK if rule is None else rule).source.rule  # This checks the grid too.
    asked = _Asked(grid, None if rule is None else inner, entering, unbreakable, max_states)
    limited = asked.within(_ANY_COUNT if most is None else checked_budget(most, "most"))
    query = query_for(grid, as_tabulator(limited, own_budget=True), start, goal, max_states=max_states)
    asked = asked._replace(ends=(query.starts, query.goals))
    return [TradeoffPoint(entered, cost, asked) for entered, cost in engine_for("native", query).curve()]

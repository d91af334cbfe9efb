"""The curve of cost against the cells of a mask that are entered, such as steps against walls broken."""

from __future__ import annotations

from typing import Any, NamedTuple

from gridgraph._util.memory import guarded
from gridgraph.best.choice import chosen_route
from gridgraph.engines import engine_for
from gridgraph.engines.native.tolls import least_spending
from gridgraph.engines.query import Query, query_for
from gridgraph.errors import InputError, brief
from gridgraph.grid import Grid
from gridgraph.grid.places import Places
from gridgraph.grid.symbols import SymbolSet, parse_symbols
from gridgraph.machines.table import Table, snapshot
from gridgraph.machines.tabulate import Tabulator
from gridgraph.prepared import Rules, as_source, prepare
from gridgraph.route import Route
from gridgraph.rule import Cost, Rule, defines
from gridgraph.rules import AtMost, BreakWalls
from gridgraph.rules.budget import checked_budget

_ANY_COUNT = 2**62


class _Asked(NamedTuple):
    """What the points of a curve share."""

    query: Query  # With the highest budget.
    entering: str
    in_steps: bool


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
        return self._asked.in_steps

    @guarded
    def route(self) -> Route:
        """A route with this cost that enters this many cells."""
        route = chosen_route("native", self._asked.query.with_k(self.entered))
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
    k = _ANY_COUNT if most is None else checked_budget(most, "most")
    if rule is None and entering == "wall":
        limited: Rule = BreakWalls(k, unbreakable=unbreakable)
    else:
        limited = AtMost(
            k, BreakWalls(0, unbreakable=unbreakable) if rule is None else _frozen(grid, rule), entering
        )
    query = query_for(grid, Tabulator.of(limited, own_budget=True), start, goal, max_states=max_states)
    asked = _Asked(query, entering, in_steps=rule is None)
    return [TradeoffPoint(entered, cost, asked) for entered, cost in engine_for("native", query).curve()]


def least_budget(
    grid: Grid, rule: Rule, entering: str, start: Places | None, goal: Places | None
) -> Cost | None:
    """Where the curve of a rule with `step` or `weight` begins, found without the rest of it."""
    query = query_for(grid, Tabulator.of(AtMost(_ANY_COUNT, rule, entering), own_budget=True), start, goal)
    return engine_for("native", least_spending(query.needing_machine("so only its curve tells"))).distance()


def _frozen(grid: Grid, rule: Rules) -> Rule:
    """A point's route is found later. A machine stays as it is till then, but `successors` need a copy."""
    if isinstance(rule, Table):
        prepare(grid, rule)  # This refuses a grid that the table is not for.
    given = as_source(rule).rule
    return snapshot(given) if defines(given, "successors") else given

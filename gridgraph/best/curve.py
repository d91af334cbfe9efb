"""The curve of cost against a budget, such as steps against walls broken."""

from __future__ import annotations

import math
from functools import cache
from typing import Any, NamedTuple

from gridgraph._util import limits
from gridgraph._util.memory import guarded
from gridgraph._util.progress import late_progress
from gridgraph.best.choice import chosen_route, with_budget_note
from gridgraph.engines import engine_for
from gridgraph.engines.base import Curve
from gridgraph.engines.native.tolls import least_spending
from gridgraph.engines.query import Query, query_for
from gridgraph.errors import InputError, brief
from gridgraph.grid import Grid
from gridgraph.grid.places import Places
from gridgraph.grid.symbols import SymbolSet, parse_symbols
from gridgraph.machines.table import Table, snapshot
from gridgraph.machines.tabulate import Tabulator
from gridgraph.meter import WALLS, Meter, OfMove
from gridgraph.prepared import Rules, as_source, prepare, require_grid
from gridgraph.route import Route
from gridgraph.rule import Cost, Rule, Split, defines
from gridgraph.rules import AtMost, BreakWalls
from gridgraph.rules.budget import checked_budget

_ANY_COUNT = 2**62


class _Asked(NamedTuple):
    """What the points of a curve share."""

    query: Query  # With the highest budget.
    meter: Meter
    in_steps: bool


class TradeoffPoint(tuple[int, Cost]):
    """A (budget, cost) pair that can also give its route."""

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
    def meter(self) -> Meter:
        """What the budget counts."""
        return self._asked.meter

    @property
    def entering(self) -> str | None:
        """The name that was given as `entering`, if that is what is counted."""
        return self.meter.entering

    @property
    def in_steps(self) -> bool:
        """Is the cost a number of steps, because no rule was given?"""
        return self._asked.in_steps

    @guarded
    def route(self) -> Route:
        """A route with this cost that needs this budget."""
        route = chosen_route("native", self._asked.query.with_k(self.entered))
        assert route is not None
        return with_budget_note(route, self._asked.query.rule, self.entered)


def tradeoff(
    grid: Grid,
    start: Places | None = None,
    goal: Places | None = None,
    *,
    rule: Rules | None = None,
    entering: str | None = None,
    crossing: str | None = None,
    spending: OfMove | None = None,
    refilling: OfMove | None = None,
    most: int | None = None,
    unbreakable: SymbolSet = "",
    max_states: int | None = None,
) -> list[TradeoffPoint]:
    """Each budget of `AtMost(budget, rule, ...)` at which the route gets cheaper, as (budget, cost).

    The list runs from the lowest budget that has a route, up to `most`. One search finds it all, unless there
    are refills, and a long one shows its progress. Without a rule, each side step costs 1, and `unbreakable`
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
    require_grid(grid)
    k = _ANY_COUNT if most is None else checked_budget(most, "most")
    meter = Meter.checked(entering, crossing, spending, refilling).with_numbers(grid.legend.numbers)
    if rule is None and meter == WALLS:
        limited: Rule = BreakWalls(k, unbreakable=unbreakable)
    else:
        inner = BreakWalls(0, unbreakable=unbreakable) if rule is None else _frozen(grid, rule)
        limited = AtMost(k, inner, **meter.arguments)
    query = query_for(grid, Tabulator.of(limited, own_budget=True), start, goal, max_states=max_states)
    points = engine_for("native", query).curve()
    asked = _Asked(query, meter, in_steps=rule is None)
    return [TradeoffPoint(*point, asked) for point in (_by_bisection(query, k) if points is None else points)]


def _by_bisection(query: Query, most: int) -> Curve:
    """If no one search gives it. Cost never rises with the budget, so equal costs have no point between."""

    @cache
    def cost_at(k: int) -> Cost:
        advance()
        cost = None if k < 0 else engine_for("native", query.with_k(k)).distance()
        return math.inf if cost is None else cost

    def falls(low: int, high: int) -> bool:
        before, after = cost_at(low), cost_at(high)
        is_real = isinstance(after, float)
        return after < before and not (is_real and math.isclose(before, after, rel_tol=limits.ROUNDING))

    def points_in(low: int, high: int) -> Curve:
        """Those above `low`, up to `high`."""
        if not falls(low, high):
            return []
        if high == low + 1:
            return [(high, cost_at(high))]
        middle = min((low + high) // 2, 2 * low + 2)  # The high end may be far past the last point.
        return points_in(low, middle) + points_in(middle, high)

    with late_progress("Budgets tried") as advance:
        return points_in(-1, most)


def least_budget(grid: Grid, own: Split, start: Places | None, goal: Places | None) -> Cost | None:
    """Where the curve of a rule with `step` or `weight` begins, found without the rest of it."""
    limited = AtMost(_ANY_COUNT, own.rest, **own.meter.arguments)
    query = query_for(grid, Tabulator.of(limited, own_budget=True), start, goal)
    if own.meter.refilling:
        return next((k for k, _ in _by_bisection(query, _ANY_COUNT)), None)
    return engine_for("native", least_spending(query.needing_machine("so only its curve tells"))).distance()


def _frozen(grid: Grid, rule: Rules) -> Rule:
    """A point's route is found later. A machine stays as it is till then, but `successors` need a copy."""
    if isinstance(rule, Table):
        prepare(grid, rule)  # This refuses a grid that the table is not for.
    given = as_source(rule).rule
    return snapshot(given) if defines(given, "successors") else given

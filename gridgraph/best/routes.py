"""best_routes: every route that ties for the least cost."""

from __future__ import annotations

import math
from collections.abc import Iterator
from decimal import Decimal

import numpy as np

from gridgraph._util.arrays import Bools, frozen
from gridgraph._util.lazy import lazy
from gridgraph._util.memory import guarded
from gridgraph._util.words import count, format_cost
from gridgraph.best.arrivals import ArrivalTies, arrival_ties
from gridgraph.best.machine_ties import MachineTies, machine_ties
from gridgraph.engines import engine_for
from gridgraph.engines.query import Query, SuccessorsQuery, query_for
from gridgraph.errors import LimitError
from gridgraph.grid import Grid
from gridgraph.grid.places import Places
from gridgraph.machines.rounding import margin_of
from gridgraph.prepared import Rules
from gridgraph.route import Route
from gridgraph.rule import Cost

_MOST_SPELLED_OUT = 10**18


def best_routes(
    grid: Grid,
    rule: Rules,
    start: Places | None = None,
    goal: Places | None = None,
    *,
    limit: Cost | None = None,
    max_states: int | None = None,
) -> BestRoutes | None:
    """All the cheapest routes, or None if there is none. The arguments are those of `distance`.

    >>> import gridgraph as gg
    >>> best = gg.best_routes(gg.Grid(["000", "001", "000"]), gg.BreakWalls(0))
    >>> best.cost, best.count, best.cells.sum().item()
    (4, 3, 7)
    >>> next(iter(best))
    <Route: cost 4, 4 steps from (0, 0) to (2, 2)>
    """
    query = query_for(grid, rule, start, goal, limit, max_states=max_states)
    cost = engine_for("native", query).distance()
    return None if cost is None else BestRoutes(query, cost)


class BestRoutes:
    """Every walk from a start to a goal at the least cost. Iterating gives each as a Route, lazily.

    Two routes are the same if they pass through the same (cell, state) nodes. Real costs tie if they
    differ only by rounding. Each attribute but `cost` is worked out when it is first used.
    """

    def __init__(self, query: Query, cost: Cost) -> None:
        self._query, self.cost = query, cost

    @lazy
    def count(self) -> int | float:
        """How many there are: an exact int, or inf if one of them can go round a free cycle."""
        return self._ties.network.count()

    @lazy
    def cells(self) -> Bools:
        """Which cells are on any of them."""
        mask = np.zeros(self._query.grid.shape, np.bool_)
        mask.reshape(-1)[self._ties.cells] = True
        return frozen(mask)

    def __iter__(self) -> Iterator[Route]:
        """If there is no end to the routes, they come in order of length."""
        return iter(guarded(self._ties.routes(self.cost).__next__), None)

    def __length_hint__(self) -> int:
        """`list` asks this first. It is the chance to refuse one that would fill the memory."""
        if self._ties.network.has_cycle:
            raise LimitError("there is no end to the best routes; take some with itertools.islice")
        return 0

    @lazy
    def _ties(self) -> MachineTies | ArrivalTies:
        if isinstance(self._query, SuccessorsQuery):
            return arrival_ties(self._query, self.cost, self._margin())
        return machine_ties(self._query, self.cost, self._margin())

    def _margin(self) -> float:
        """How much rounding can separate two equal costs. Each addition along a route may add to it."""
        if not isinstance(self._query, SuccessorsQuery) and self._query.whole:
            return 0
        route = engine_for("native", self._query).route()
        return margin_of(self.cost, route.steps if route else 0)

    def __repr__(self) -> str:
        """The count is shown once it is known. Showing it is no reason to work it out."""
        routes = f", {_describe(self.count)}" if "count" in vars(self) else ""
        return f"<BestRoutes: cost {format_cost(self.cost)}{routes}>"


def _describe(routes: int | float) -> str:
    if routes == math.inf:
        return "endless routes"
    # Python refuses to write out an int of thousands of digits, and a float cannot hold it.
    return count(int(routes), "route") if routes < _MOST_SPELLED_OUT else f"{Decimal(routes):.3e} routes"

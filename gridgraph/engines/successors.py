"""The native engine for a rule with `successors`. It searches as it goes, and builds no graph."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np

from gridgraph._util.arrays import Floats
from gridgraph.engines.base import Curve, Engine
from gridgraph.engines.query import SuccessorsQuery
from gridgraph.errors import RuleError
from gridgraph.graph.reached import least_by_cell
from gridgraph.graph.routes import route_through
from gridgraph.graph.search import SuccessorsSearch
from gridgraph.grid import Grid, Position
from gridgraph.grid.places import cell_at
from gridgraph.route import Route
from gridgraph.rule import Cost, behaves_as
from gridgraph.rules import AtMost


class SuccessorsEngine(Engine[SuccessorsQuery]):
    def distance(self) -> Cost | None:
        return _first_cost(goal_search(self.query))

    def route(self) -> Route | None:
        route = _first_route(self.query, goal_search(self.query))
        return route and shortened(self.query, route)

    def field(self) -> Floats:
        query = self.query
        return field_of(SuccessorsSearch(query.scope, query.starts[:0], _Undominated.of(query)))

    def state_fields(self) -> Floats:
        graph = self.query.graph
        return graph.fields(graph.costs)

    def curve(self) -> Curve | None:
        pruned = _Undominated.of(self.query)
        assert pruned is not None
        if pruned.rule.refilling:
            return None
        search = SuccessorsSearch(self.query.scope, self.query.goals, pruned)
        counts: dict[Cost, int] = {}
        while pruned.most >= 0 and (node := search.next_goal()) is not None:
            entered, _ = search.state(node)
            if entered <= pruned.most:
                counts[search.cost(node)] = entered
                pruned.most = entered - 1
        return [(entered, cost) for cost, entered in reversed(counts.items())]


def field_of(search: SuccessorsSearch) -> Floats:
    """Run a search that has no goals."""
    search.next_goal()
    _, cells, layers, costs = search.settled()
    if not (accepted := search.kernel.accepting(layers)).all():
        cells, costs = cells[accepted], costs[accepted]
    return least_by_cell(search.scope.grid, cells, costs.astype(np.float64))


def shortened(query: SuccessorsQuery, route: Route) -> Route:
    """The route, or one of the same cost and fewer moves if the cost is that of its worst step.

    A search reaches each node at its least cost, even by a long way round that gains nothing in the end.
    So a second one begins at the answer's cost, and takes only the moves that add nothing to it. Arriving
    earlier never hurts, so what it finds costs no more when it begins at 0. Where costs add up, it is brief.
    """
    if route.cost == 0 or route.steps < 2:
        return route
    search = goal_search(query, route.cost)
    search.stop_past(route.cost)
    search.kernel.most_moves = route.steps - 1
    try:
        shorter = _first_route(query, search)
        return shorter if shorter and _cost_of(query, shorter) == shorter.cost == route.cost else route
    except RuleError:
        return route  # A rule that keeps the time in its state need have no answer for another time.


def straightened(query: SuccessorsQuery, route: Route) -> Route:
    """The shortest of the routes that reach each node at its least cost and in the fewest moves."""
    search = goal_search(query, by_length=True)
    first = search.next_goal()
    assert first is not None
    search.stop_past(search.cost(first))
    search.kernel.most_moves = moves = search.kernel.node(first)["moves"]
    goals = [first]
    while (node := search.next_goal()) is not None and search.kernel.node(node)["moves"] == moves:
        goals.append(node)
    return route_through(query.scope, route.cost, *search.path_to(min(goals, key=search.kernel.length)))


def replayed(query: SuccessorsQuery, route: Route) -> Route:
    """A route that machine code found, once the rule's Python methods have given it the same cost."""
    if (cost := _cost_of(query, route)) != route.cost:
        in_python = "does not allow" if cost is None else f"gives the cost {cost}"
        raise RuleError(
            f"the compiled {query.scope.name} found a route of cost {route.cost}, which its Python form "
            f"{in_python}; its methods may depend only on their arguments and the rule's attributes"
        )
    return replace(route, cost=cost)  # Python can keep a whole total among real ones.


def _cost_of(query: SuccessorsQuery, route: Route) -> Cost | None:
    """What a route costs when it begins at 0."""
    nodes = zip(map(tuple, route.path.tolist()), route.states, strict=True)
    following = dict(pairwise(nodes))

    def along(grid: Grid, here: Position, state: Any, cost: Cost) -> Iterable[Any]:
        moves = query.rule.successors(grid, here, state, cost)
        return [move for move in moves if (tuple(move[0]), move[1]) == following.get((here, state))]

    first = np.array([cell_at(query.grid.shape, route.path[0])])
    return _first_cost(SuccessorsSearch(query.scope._replace(starts=first), query.goals, along))


def _first_cost(search: SuccessorsSearch) -> Cost | None:
    node = search.next_goal()
    return None if node is None else search.cost(node)


def goal_search(query: SuccessorsQuery, first_cost: Cost = 0, by_length: bool = False) -> SuccessorsSearch:
    """A search for the goals, ready to run."""
    scope = query.scope if len(query.goals) else query.scope._replace(starts=query.starts[:0])
    return SuccessorsSearch(scope, query.goals, _Undominated.of(query), first_cost, by_length=by_length)


def _first_route(query: SuccessorsQuery, search: SuccessorsSearch) -> Route | None:
    if (node := search.next_goal()) is None:
        return None
    return route_through(query.scope, search.cost(node), *search.path_to(node))


class _Undominated:
    """The successors of an AtMost. A visit has none if one that cost no more had spent no more."""

    def __init__(self, rule: AtMost) -> None:
        self.rule, self.most = rule, rule.k
        self.fewest: dict[tuple[Position, Any], int] = {}

    @classmethod
    def of(cls, query: SuccessorsQuery) -> _Undominated | None:
        rule = query.rule
        return cls(rule) if isinstance(rule, AtMost) and behaves_as(rule, AtMost) else None

    def __call__(self, grid: Grid, here: Position, state: tuple[int, Any], cost: Cost) -> Iterable[Any]:
        entered, node = state[0], (here, state[1])
        if entered > self.most or entered >= self.fewest.get(node, entered + 1):
            return ()
        self.fewest[node] = entered
        return self.rule.successors(grid, here, state, cost)

"""The adapter of the bucket kernel, which takes weights, portals and any shape of grid."""

import numpy as np

from gridgraph._core.tables.buckets import BucketSearch
from gridgraph._core.tables.space import Space
from gridgraph._util import limits
from gridgraph._util.arrays import Bytes, Floats, Ints
from gridgraph.engines.base import GaveUp, Kernel, Question
from gridgraph.engines.query import Query
from gridgraph.graph.layout import lay_out
from gridgraph.graph.product import goal_nodes, start_nodes
from gridgraph.grid import Grid
from gridgraph.route import Route
from gridgraph.rule import Cost
from gridgraph.tables.table import Table
from gridgraph.tables.weights import Weights

_SAMPLE = 512
_HIGHEST_REAL = 1e308


class BucketKernel(Kernel):
    name = "bucket"

    @classmethod
    def takes(cls, query: Query, question: Question) -> bool:
        return question != "curve" and not (question == "route" and query.has_free_moves)

    @classmethod
    def suits(cls, query: Query, question: Question) -> bool:
        return query.every_state or not query.has_layers

    def distance(self) -> Cost | None:
        search = self._reach_goal(tracing=False)
        return None if search.end < 0 else self._from_real(search.cost)

    def route(self) -> Route | None:
        return self.any_route()

    def any_route(self) -> Route | None:
        """A cheapest route, which may wander on free moves."""
        query, search = self.query, self._reach_goal(tracing=True)
        if search.end < 0:
            return None
        nodes = search.trace()
        moves = Space(lay_out(query.grid, query.table, query.weights)).moves_between(nodes[:-1], nodes[1:])
        return self._route(query.table, self._from_real(search.cost), nodes, moves)

    def state_fields(self) -> Floats:
        query = self.query
        return self._fill(query.table, start_nodes(query.grid, query.table, query.starts))

    def cost_to_go(self) -> Floats:
        table = self.query.table
        return self._without_impossible(self._fill(table.reversed, goal_nodes(table, self.query.goals)))

    def _reach_goal(self, tracing: bool) -> BucketSearch:
        query, table = self.query, self.query.table
        search = bucket_search(query.grid, table, query.weights, query.cutoff, tracing)
        search.aim_at(*goal_arguments(query.grid, query.goals), table.accepting.view(np.uint8))
        self._run(search, start_nodes(query.grid, table, query.starts[: len(query.goals) and None]))
        if query.whole and limits.MAX_FLOAT_COST < search.cost < np.inf and not self.alone:
            raise GaveUp  # The next kernel adds whole costs exactly.
        return search

    def _fill(self, table: Table, origins: Ints) -> Floats:
        search = bucket_search(self.query.grid, table, self.query.weights, self.query.cutoff, False)
        self._run(search, origins)
        return self._by_state(search.costs())

    def _run(self, search: BucketSearch, origins: Ints) -> None:
        if not search.run(origins, not self.alone):
            raise GaveUp


def bucket_search(
    grid: Grid, table: Table, weights: Weights | None, cutoff: Cost | None, tracing: bool
) -> BucketSearch:
    """A search that is ready to run."""
    require_room(grid, table, bytes_per_node=12 if tracing else 8)
    space = Space(lay_out(grid, table, weights))
    return BucketSearch(space, _first_width(table, weights), real_limit(cutoff), tracing)


def goal_arguments(grid: Grid, goals: Ints) -> tuple[int, Bytes | None]:
    """The only goal, or else -1 and a mask of them. One number is faster to test."""
    if len(goals) == 1:
        return goals.item(), None
    mask = np.zeros(grid.codes.size, np.uint8)
    mask[goals] = 1
    return -1, mask


def require_room(grid: Grid, table: Table, bytes_per_node: float) -> None:
    nodes = grid.codes.size * len(table.states)
    limits.require_room_to_search(nodes, bytes_per_node * nodes)


def real_limit(cutoff: Cost | None) -> float:
    return _HIGHEST_REAL if cutoff is None else float(min(cutoff, _HIGHEST_REAL))


def _first_width(table: Table, weights: Weights | None) -> float:
    """About the cost of a cheap move. The kernel adjusts it."""
    costs = np.array(table.costs, np.float64)
    if weights:
        values = weights.values.reshape(-1)
        costs = np.append(costs, values[:: len(values) // _SAMPLE | 1])
    costs = np.sort(costs[(costs > 1e-300) & (costs < np.inf)])
    return float(costs[len(costs) // 10]) if len(costs) else 1.0

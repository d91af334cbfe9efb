"""What the scipy and networkx engines share: turning a query into nodes, and nodes into an answer."""

from abc import abstractmethod
from typing import NamedTuple

import numpy as np

from gridgraph._util.arrays import Floats, Ints
from gridgraph.engines.base import Engine
from gridgraph.graph.product import StateGraph
from gridgraph.route import Route
from gridgraph.rule import Cost
from gridgraph.tables.table import Table


class Walk(NamedTuple):
    """The nodes of a path, and the weight of each edge between them."""

    nodes: Ints
    weights: list[Cost]


class ExplicitEngine(Engine):
    """An engine that runs a library's Dijkstra on the compiled StateGraph."""

    @abstractmethod
    def _distances(self, graph: StateGraph, sources: Ints, cutoff: Cost | None, backward: bool) -> Floats:
        """Each node's least cost from the sources, or to them if `backward`."""

    @abstractmethod
    def _cheapest(self, graph: StateGraph, sources: Ints, targets: Ints, cutoff: Cost | None) -> Walk | None:
        """A cheapest path from any source to any target."""

    def distance(self) -> Cost | None:
        route = self._find_route(self.query.table, self.query.cutoff)
        return None if route is None else route.cost

    def route(self) -> Route | None:
        return self._find_route(*self.query.for_route())

    def field(self) -> Floats:
        best: Floats = self.state_fields()[self._goal_layers()].min(axis=0, initial=np.inf)
        return best

    def state_fields(self) -> Floats:
        return self._fields(self.query.starts, np.zeros(1, np.int64), backward=False)

    def cost_to_go(self) -> Floats:
        return self._without_impossible(self._fields(self.query.goals, self._goal_layers(), backward=True))

    def _fields(self, positions: Ints, layers: Ints, backward: bool) -> Floats:
        graph = StateGraph(self.query.grid, self.query.table)
        sources = graph.nodes_at(positions, layers)
        if len(sources) == 0:
            return np.full(graph.shape, np.inf).transpose(2, 0, 1)
        return (
            self._distances(graph, sources, self.query.cutoff, backward)
            .reshape(graph.shape)
            .transpose(2, 0, 1)
        )

    def _find_route(self, table: Table, cutoff: Cost | None) -> Route | None:
        graph = StateGraph(self.query.grid, table)
        sources = graph.nodes_at(self.query.starts, np.zeros(1, np.int64))
        targets = graph.nodes_at(self.query.goals, self._goal_layers())
        walk = self._cheapest(graph, sources, targets, cutoff) if len(targets) else None
        if walk is None:
            return None
        rows, cols, layers = np.unravel_index(walk.nodes, graph.shape)
        index_of = {cost: index for index, cost in enumerate(table.costs)}
        cost_indices = np.array([index_of[weight] for weight in walk.weights], np.int64)
        return self._route(np.stack((rows, cols), axis=1), layers, cost_indices)

"""What the scipy and networkx engines share: turning a query into nodes, and nodes into an answer."""

import numpy as np

from gridgraph._util import limits
from gridgraph._util.arrays import Floats, Ints
from gridgraph.engines.base import Engine, without_impossible
from gridgraph.engines.query import MachineQuery, Query, SuccessorsQuery
from gridgraph.engines.successors import shortened
from gridgraph.route import Route
from gridgraph.rule import Cost


class ExplicitEngine(Engine[Query]):
    """An engine that runs a library's Dijkstra on the explicit graph.

    Where moves can be free, a route takes a second search. That one keeps to the tight edges, which are
    those on some cheapest route to their head, and counts moves.
    """

    def _distances(self, sources: Ints, backward: bool) -> Floats:
        """Each node's least cost from the sources, or to them if `backward`."""
        raise NotImplementedError

    def _cheapest(self, sources: Ints, targets: Ints, fewest_moves: bool) -> tuple[Cost, Ints] | None:
        """The cost and the nodes of a cheapest path from any source to any target."""
        raise NotImplementedError

    @property
    def _slack(self) -> float:
        """An edge is tight if it is within this factor of its head's cost. Whole costs must match exactly."""
        return 1 if self.query.whole else 1 + limits.ROUNDING

    def distance(self) -> Cost | None:
        found = self._between_ends(fewest_moves=False)
        return found and found[0]

    def route(self) -> Route | None:
        found = self._between_ends(fewest_moves=self.query.has_free_moves)
        if found is None:
            return None
        route = self.query.graph.route(*found)
        return shortened(self.query, route) if type(self.query) is SuccessorsQuery else route

    def node_costs(self) -> Floats:
        """The least cost from a start to each node of the query's graph."""
        return self._from_or_to(self.query.graph.start_nodes(self.query.starts), backward=False)

    def field(self) -> Floats:
        return self.query.graph.least_by_cell(self.node_costs())

    def state_fields(self) -> Floats:
        return self.query.graph.fields(self.node_costs())

    def cost_to_go(self) -> Floats:
        assert isinstance(self.query, MachineQuery)
        graph = self.query.graph
        costs = self._from_or_to(graph.goal_nodes(self.query.goals), backward=True)
        return without_impossible(self.query, graph.fields(costs))

    def _from_or_to(self, sources: Ints, backward: bool) -> Floats:
        if len(sources) == 0:
            return np.full(self.query.graph.node_count, np.inf)
        return self._distances(sources, backward)

    def _between_ends(self, fewest_moves: bool) -> tuple[Cost, Ints] | None:
        if 0 in (len(self.query.starts), len(self.query.goals)):
            return None
        graph = self.query.graph
        sources, targets = graph.start_nodes(self.query.starts), graph.goal_nodes(self.query.goals)
        return self._cheapest(sources, targets, fewest_moves) if len(targets) else None

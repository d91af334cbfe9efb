"""What the scipy and networkx engines share: turning a query into nodes, and nodes into an answer."""

import numpy as np

from gridgraph._util import limits
from gridgraph._util.arrays import Floats, Ints
from gridgraph.engines.base import Engine
from gridgraph.graph.product import goal_nodes, start_nodes
from gridgraph.route import Route
from gridgraph.rule import Cost


class ExplicitEngine(Engine):
    """An engine that runs a library's Dijkstra on the compiled StateGraph.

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
        (cost, nodes), graph = found, self.query.graph
        nodes = nodes[nodes < graph.cell_node_count]
        return self._route(graph.table, cost, nodes, graph.moves_between(nodes[:-1], nodes[1:]))

    def state_fields(self) -> Floats:
        query = self.query
        return self._fields(start_nodes(query.grid, query.table, query.starts), backward=False)

    def cost_to_go(self) -> Floats:
        return self._without_impossible(
            self._fields(goal_nodes(self.query.table, self.query.goals), backward=True)
        )

    def _fields(self, sources: Ints, backward: bool) -> Floats:
        count = self.query.graph.cell_node_count
        return self._by_state(
            self._distances(sources, backward)[:count] if len(sources) else np.full(count, np.inf)
        )

    def _between_ends(self, fewest_moves: bool) -> tuple[Cost, Ints] | None:
        query = self.query
        sources, targets = (
            start_nodes(query.grid, query.table, query.starts),
            goal_nodes(query.table, query.goals),
        )
        return self._cheapest(sources, targets, fewest_moves) if len(sources) and len(targets) else None

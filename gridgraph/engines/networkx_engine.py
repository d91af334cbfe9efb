"""The networkx engine: its Dijkstra on the DiGraph. Whole costs of any size stay exact."""

from collections.abc import Callable
from typing import Any

import networkx as nx
import numpy as np

from gridgraph._util.arrays import Floats, Ints
from gridgraph._util.collector import collector_paused
from gridgraph._util.lazy import lazy
from gridgraph.engines.explicit import ExplicitEngine
from gridgraph.graph.base import PORTAL
from gridgraph.rule import Cost

_SOURCE = ("source",)  # Joined to every start at no cost.


class NetworkxEngine(ExplicitEngine):
    @collector_paused()
    def _distances(self, sources: Ints, backward: bool) -> Floats:
        searched = self._digraph.reverse(copy=False) if backward else self._digraph
        reached = nx.multi_source_dijkstra_path_length(searched, set(self._named(sources)), self.query.cutoff)
        return np.fromiter((reached.get(node, np.inf) for node in self._nodes), np.float64, len(self._nodes))

    @collector_paused()
    def _cheapest(self, sources: Ints, targets: Ints, fewest_moves: bool) -> tuple[Cost, Ints] | None:
        predecessors, costs = self._search(sources, self.query.cutoff, "weight")
        ends = [node for node in self._named(targets) if node in costs]
        if not ends:
            return None
        path = [min(ends, key=costs.__getitem__)]
        least = costs[path[0]]
        if fewest_moves:
            slack = self._slack

            def moves_if_tight(tail: Any, head: Any, edge: dict[str, Cost]) -> int | None:
                is_tight = head in costs and costs[tail] + edge["weight"] <= costs[head] * slack
                return int(tail[0] != PORTAL) if is_tight else None

            predecessors, moves = self._search(sources, None, moves_if_tight)
            path = [min((end for end in ends if costs[end] <= least * slack), key=moves.__getitem__)]
        while (previous := predecessors[path[-1]][0]) != _SOURCE:
            path.append(previous)
        on_cells = [self.query.graph.node(*node) for node in reversed(path) if node[0] != PORTAL]
        return least if self.query.whole else float(least), np.array(on_cells, np.int64)

    def _search(self, sources: Ints, cutoff: Cost | None, weight: str | Callable[..., int | None]) -> Any:
        """Predecessors take linear memory, where the functions that return paths keep one for every node."""
        self._digraph.add_edges_from([(_SOURCE, node) for node in self._named(sources)], weight=0)
        try:
            return nx.dijkstra_predecessor_and_distance(self._digraph, _SOURCE, cutoff, weight)
        finally:
            self._digraph.remove_node(_SOURCE)

    def _named(self, numbers: Ints) -> list[Any]:
        return list(map(self._nodes.__getitem__, numbers.tolist()))

    @lazy
    def _digraph(self) -> Any:
        return self.query.graph.to_networkx()

    @lazy
    def _nodes(self) -> list[Any]:
        return list(self._digraph)

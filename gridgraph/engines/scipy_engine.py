"""The scipy engine: csgraph's Dijkstra on the CSR matrix."""

from typing import Any

import numpy as np
from scipy.sparse.csgraph import dijkstra

from gridgraph._util import limits
from gridgraph._util.arrays import Floats, Ints
from gridgraph.engines.explicit import ExplicitEngine, Walk
from gridgraph.errors import LimitError
from gridgraph.graph.product import StateGraph
from gridgraph.rule import Cost

_BYTES_PER_NODE = 64  # Distances, predecessors and the heap.


class ScipyEngine(ExplicitEngine):
    def _distances(self, graph: StateGraph, sources: Ints, cutoff: Cost | None, backward: bool) -> Floats:
        matrix = _matrix(graph, copies=1 + backward)
        distances: Floats = dijkstra(
            matrix.T if backward else matrix, indices=sources, limit=_limit(cutoff), min_only=True
        )
        return distances

    def _cheapest(self, graph: StateGraph, sources: Ints, targets: Ints, cutoff: Cost | None) -> Walk | None:
        matrix = _matrix(graph, copies=1)
        distances, predecessors, _ = dijkstra(
            matrix, indices=sources, limit=_limit(cutoff), min_only=True, return_predecessors=True
        )
        node = int(targets[distances[targets].argmin()])
        if distances[node] == np.inf:
            return None
        if graph.table.whole and distances[node] > limits.MAX_FLOAT_COST:
            raise LimitError(
                f"the cost is past {limits.MAX_FLOAT_COST:,}, where scipy's float64 is no longer exact; "
                "use the native or the networkx engine"
            )
        backward = []
        while node >= 0:
            backward.append(node)
            node = predecessors.item(node)
        nodes = np.array(backward[::-1], np.int64)
        return Walk(nodes, matrix[nodes[:-1], nodes[1:]].tolist() if len(nodes) > 1 else [])


def _matrix(graph: StateGraph, copies: int) -> Any:
    size = copies * 12 * graph.edge_bound + _BYTES_PER_NODE * graph.node_count
    limits.require_memory(size, "the scipy engine", "use the native engine, which builds no graph")
    return graph.to_scipy()


def _limit(cutoff: Cost | None) -> float:
    return np.inf if cutoff is None or cutoff > 1e308 else float(cutoff)

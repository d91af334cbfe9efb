"""The scipy engine: csgraph's Dijkstra on the CSR matrix."""

from typing import Any

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

from gridgraph._util import limits
from gridgraph._util.arrays import Floats, Ints
from gridgraph.engines.base import exact_cost
from gridgraph.engines.explicit import ExplicitEngine
from gridgraph.rule import Cost

_BYTES_PER_NODE = 64  # Distances, predecessors and the heap.


class ScipyEngine(ExplicitEngine):
    def _distances(self, sources: Ints, backward: bool) -> Floats:
        matrix = self._matrix(copies=2 if backward else 1)
        distances: Floats = dijkstra(
            matrix.T if backward else matrix, indices=sources, limit=self._limit, min_only=True
        )
        return distances

    def _cheapest(self, sources: Ints, targets: Ints, fewest_moves: bool) -> tuple[Cost, Ints] | None:
        matrix = self._matrix(copies=4 if fewest_moves else 1)
        distances, predecessors, _ = dijkstra(
            matrix, indices=sources, limit=self._limit, min_only=True, return_predecessors=True
        )
        node = int(targets[distances[targets].argmin()])
        least = float(distances[node])
        if least == np.inf:
            return None
        cost = exact_cost(self.query, least)
        if fewest_moves:
            tight = self._tight_edges(matrix, distances)
            moves, predecessors, _ = dijkstra(tight, indices=sources, min_only=True, return_predecessors=True)
            targets = targets[distances[targets] <= least * self._slack]
            node = int(targets[moves[targets].argmin()])
        backward = []
        while node >= 0:
            backward.append(node)
            node = predecessors.item(node)
        return cost, np.array(backward[::-1], np.int64)

    def _tight_edges(self, matrix: Any, distances: Floats) -> Any:
        """Each weighs 1 if it begins a move, and 0 if it goes on through a portal."""
        tails = np.arange(len(distances), dtype=np.int32).repeat(np.diff(matrix.indptr))
        offers = distances[tails] + matrix.data
        tight = (offers <= distances[matrix.indices] * self._slack) & (offers < np.inf)
        moves = (tails[tight] < self.query.graph.cell_node_count).astype(np.float64)
        return csr_array((moves, (tails[tight], matrix.indices[tight])), shape=matrix.shape)

    def _matrix(self, copies: int) -> Any:
        graph = self.query.graph
        size = copies * 12 * graph.edge_bound + _BYTES_PER_NODE * graph.node_count
        limits.require_memory(size, "the scipy engine", "use the native engine, which builds no graph")
        return graph.to_scipy()

    @property
    def _limit(self) -> float:
        cutoff = self.query.cutoff
        return np.inf if cutoff is None or cutoff > 1e308 else float(cutoff)

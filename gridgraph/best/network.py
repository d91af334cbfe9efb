"""Network: a graph with no costs, whose walks from a source to a target are exactly the best routes."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from gridgraph._core.ties.walks import (
    breadth_first,
    count_walks,
    most_marked,
    subgraph,
    topological_order,
    transpose,
)
from gridgraph._util import limits
from gridgraph._util.arrays import AnyArray, Bools, Floats, Ints
from gridgraph._util.lazy import lazy


@dataclass(frozen=True, eq=False)
class Network:
    """A graph in CSR form, in which every node leads to a target.

    The nodes from `first_hub` on are hubs, which are no part of a route. They let many nodes share one
    list of heads, as the cells of a portal do. Two nodes are joined in one way at most.
    """

    indptr: Ints
    indices: AnyArray  # The head of each edge.
    first_hub: int
    sources: Ints  # Distinct, as the targets are.
    targets: Ints

    def only(self, kept: Bools) -> Network:
        """These nodes and the edges between them, numbered anew in the same order."""
        nodes = np.flatnonzero(kept)
        sources, targets = (nodes.searchsorted(ends[kept[ends]]) for ends in (self.sources, self.targets))
        first_hub = int(nodes.searchsorted(self.first_hub))
        return Network(*subgraph(self.indptr, self.indices, nodes), first_hub, sources, targets)

    def with_edges(self, kept: Bools) -> Network:
        """The same nodes, with only these edges."""
        return replace(self, indptr=np.append(0, kept.cumsum())[self.indptr], indices=self.indices[kept])

    def tails(self) -> AnyArray:
        """The node that each edge leaves."""
        return np.arange(len(self.indptr) - 1, dtype=np.int32).repeat(np.diff(self.indptr))

    def with_fewest_moves(self) -> Network:
        """Only the walks that take the fewest moves from their first node, and the best sources."""
        left, tails = self.ways_to_target()[0], self.tails()
        is_move = tails < self.first_hub  # An edge out of a hub only finishes one.
        network = self.with_edges(left[tails] == left[self.indices] + is_move)
        own = left[self.sources]
        return replace(network, sources=self.sources[own == own.min(initial=len(left))])

    def cheapest(self, costs: Floats, tolerance: float) -> Network:
        """Only the cheapest walks, given a cost for each edge. A reduced cost within `tolerance` counts as 0.

        Where float64 is too coarse for that, this is Gabow's scaling. The leading digits of the costs add up
        exactly. Taking those sums off as potentials keeps the same walks cheapest, and leaves smaller costs.
        """
        # One more node leads to each source, so that they are compared too.
        indptr = np.append(self.indptr, len(self.indices) + len(self.sources))
        rooted = replace(self, indptr=indptr, indices=np.append(self.indices, self.sources.astype(np.int32)))
        tails, heads = rooted.tails(), rooted.indices
        reduced: Floats | float = 0.0
        rest = np.append(costs, np.zeros(len(self.sources)))
        while True:
            ahead = rooted._costs_to_target(reduced + rest)
            highest = ahead.max(initial=0, where=ahead < np.inf)
            if highest * limits.rounding(len(ahead)) <= tolerance:
                break
            last_digits = np.fmod(rest, 4 * math.ulp(highest))
            leading, rest = reduced + (rest - last_digits), last_digits
            ahead = rooted._costs_to_target(leading)
            reduced = leading + (ahead[heads] - ahead[tails])
        kept = reduced + rest + (ahead[heads] - ahead[tails]) <= tolerance
        edges, sources = np.split(kept, [len(self.indices)])
        return replace(self.with_edges(edges), sources=self.sources[sources])

    def _costs_to_target(self, costs: Floats) -> Floats:
        from scipy.sparse import csr_array
        from scipy.sparse.csgraph import dijkstra

        size = len(self.indptr) - 1
        limits.require_at_most(len(costs), limits.MAX_GRAPH_SIZE, "edges that tie", "use a smaller grid")
        matrix = csr_array((costs, self.indices, self.indptr.astype(np.int32)), shape=(size, size))
        ahead: Floats = dijkstra(matrix.T, indices=self.targets, min_only=True)
        return ahead

    def reached(self) -> Bools:
        """Which nodes a source leads to."""
        return breadth_first(self.indptr, self.indices, self.sources, self.first_hub)[0] >= 0

    def ways_to_target(self) -> tuple[AnyArray, AnyArray]:
        """For each node, the fewest moves to a target and the next node on that way. -1 stands for none."""
        return breadth_first(*transpose(self.indptr, self.indices), self.targets, self.first_hub)

    @property
    def has_cycle(self) -> bool:
        return self._order is None

    def count(self) -> int | float:
        """The number of walks, if the sources lead to every node."""
        if self._order is None:
            return math.inf
        return count_walks(
            self.indptr, self.indices, self._order, self.sources, self._is_target.view(np.uint8)
        )

    def most_entered(self, marked: Bools) -> int:
        """The most marked nodes that a walk enters, if there is no cycle."""
        assert self._order is not None
        return most_marked(self.indptr, self.indices, self._order, marked.view(np.uint8))

    def walks(self) -> Iterator[list[int]]:
        """Each walk, without its hubs. If there is no end to them, they come in order of length."""
        if not self.has_cycle:
            yield from self._walks_within(math.inf, np.zeros(len(self.indptr), np.uint8), set())
            return
        moves_left = self.ways_to_target()[0]
        lengths = {int(moves_left[self.sources].min())}
        while True:
            length, lengths = min(lengths), set()
            yield from self._walks_within(length, moves_left, lengths)

    def _walks_within(self, length: float, fewest_left: AnyArray, longer: set[int]) -> Iterator[list[int]]:
        """The walks of `length` moves, or all of them if that is inf, by depth-first search.

        A branch that cannot end in time is dropped, and the least that it needs is added to `longer`.
        """
        # A memoryview gives plain ints, several times as fast as an array gives its own.
        indptr, indices, is_target = self.indptr.data, self.indices.data, self._is_target.data
        moves_left, first_hub = fewest_left.data, self.first_hub
        walk: list[int] = []
        pending = [(source, 0) for source in self.sources[::-1].tolist()]  # With the nodes before each.
        while pending:
            node, before = pending.pop()
            if before + moves_left[node] > length:
                longer.add(before + moves_left[node])
                continue
            if node < first_hub:
                walk[before:] = [node]
                if is_target[node] and length in (before, math.inf):
                    yield walk.copy()
                before += 1
            for edge in range(indptr[node + 1] - 1, indptr[node] - 1, -1):
                pending.append((indices[edge], before))

    @lazy
    def _order(self) -> AnyArray | None:
        return topological_order(self.indptr, self.indices)

    @lazy
    def _is_target(self) -> Bools:
        is_target = np.zeros(len(self.indptr) - 1, np.bool_)
        is_target[self.targets] = True
        return is_target


def as_csr(tails: Ints, heads: Ints, nodes: int) -> tuple[Ints, AnyArray]:
    """A list of edges as the `indptr` and `indices` of a Network."""
    indptr = np.append(0, np.bincount(tails, minlength=nodes).cumsum())
    return indptr, heads[tails.argsort(kind="stable")].astype(np.int32)

"""Network: a graph with no costs, whose walks from a source to a target are exactly the best routes."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from gridgraph._core.ties.walks import (
    count_walks,
    keep_only,
    most_marked,
    order_along_edges,
    spread,
    turn_round,
)
from gridgraph._util.arrays import AnyArray, Bools, Ints
from gridgraph._util.lazy import lazy


@dataclass(frozen=True, eq=False)
class Network:
    """The edges of a node lead to heads[firsts[node] : firsts[node + 1]], and every node leads to a target.

    The nodes from `first_hub` on are hubs, which are no part of a route. They let many nodes share one
    list of heads, as the cells of a portal do. Two nodes are joined in one way at most.
    """

    firsts: Ints
    heads: AnyArray
    first_hub: int
    sources: Ints  # Distinct, as the targets are.
    targets: Ints

    def only(self, kept: Bools) -> Network:
        """These nodes and the edges between them, numbered anew in the same order."""
        nodes = np.flatnonzero(kept)
        sources, targets = (nodes.searchsorted(ends[kept[ends]]) for ends in (self.sources, self.targets))
        first_hub = int(nodes.searchsorted(self.first_hub))
        return Network(*keep_only(self.firsts, self.heads, nodes), first_hub, sources, targets)

    def reached(self) -> Bools:
        """Which nodes a source leads to."""
        return spread(self.firsts, self.heads, self.sources, self.first_hub)[0] >= 0

    def ways_to_target(self) -> tuple[AnyArray, AnyArray]:
        """For each node, the fewest moves to a target and the next node on that way. -1 stands for none."""
        return spread(*turn_round(self.firsts, self.heads), self.targets, self.first_hub)

    @property
    def has_cycle(self) -> bool:
        return self._order is None

    def count(self) -> int | float:
        """The number of walks, if the sources lead to every node."""
        if self._order is None:
            return math.inf
        return count_walks(self.firsts, self.heads, self._order, self.sources, self._is_target.view(np.uint8))

    def most_entered(self, marked: Bools) -> int:
        """The most marked nodes that a walk enters, if there is no cycle."""
        assert self._order is not None
        return most_marked(self.firsts, self.heads, self._order, marked.view(np.uint8))

    def walks(self) -> Iterator[list[int]]:
        """Each walk, without its hubs. If there is no end to them, they come in order of length."""
        if not self.has_cycle:
            yield from self._walks_within(math.inf, np.zeros(len(self.firsts), np.uint8), set())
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
        firsts, heads, is_target = self.firsts.data, self.heads.data, self._is_target.data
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
            for edge in range(firsts[node + 1] - 1, firsts[node] - 1, -1):
                pending.append((heads[edge], before))

    @lazy
    def _order(self) -> AnyArray | None:
        return order_along_edges(self.firsts, self.heads)

    @lazy
    def _is_target(self) -> Bools:
        is_target = np.zeros(len(self.firsts) - 1, np.bool_)
        is_target[self.targets] = True
        return is_target


def as_rows(tails: Ints, heads: Ints, nodes: int) -> tuple[Ints, AnyArray]:
    """A list of edges as the `firsts` and `heads` of a Network."""
    firsts = np.append(0, np.bincount(tails, minlength=nodes).cumsum())
    return firsts, heads[tails.argsort(kind="stable")].astype(np.int32)

"""The best order in which to visit some places: the dynamic programme of Held and Karp.

The least cost of visiting a set of places, ending at one of them, is the least over the place before of the
cost for the set without the last, plus one leg. That is n^2 2^n additions, made here a size of set at a time.
"""

from __future__ import annotations

import numpy as np

from gridgraph._util import interrupts, limits
from gridgraph._util.arrays import AnyArray


class HeldKarp:
    """Walks that visit `count` places. `first[j]` is the cost to j from the start, and `legs[i, j]` from i.

    Costs are of any type that NumPy can add and order, and inf where there is no way.
    """

    def __init__(self, first: AnyArray, legs: AnyArray, count: int) -> None:
        places = len(first)
        limits.require_memory(places * legs.itemsize << places, "the order of the places", "name fewer")
        sizes = np.zeros(1, np.uint8)
        for _ in range(places):
            sizes = np.concatenate((sizes, sizes + 1))
        self._legs = legs
        # For each size, the sets as bits in rising order, and the costs as [last place, set].
        self._sets = [np.flatnonzero(sizes == size).astype(np.int32) for size in range(1, count + 1)]
        self._costs = [np.full((places, places), np.inf, legs.dtype)]
        np.fill_diagonal(self._costs[0], first)
        bits = 1 << np.arange(places, dtype=np.int32)[:, None]
        lacks = self._sets[0] & bits == 0
        for sets in self._sets[1:]:
            before, has = self._costs[-1], sets & bits != 0
            costs = np.full(has.shape, np.inf, legs.dtype)
            for last in range(places):
                interrupts.check()
                # Adding a place to the sets that lack it keeps them in order.
                costs[last, has[last]] = (before + legs[:, last, None]).min(axis=0)[lacks[last]]
            self._costs.append(costs)
            lacks = ~has

    def ending_at(self) -> AnyArray:
        """For each place, the least cost of a walk that visits it last."""
        costs: AnyArray = self._costs[-1].min(axis=1)
        return costs

    def order(self, last: int) -> list[int]:
        """The places of that walk."""
        order, visited = [last], int(self._sets[-1][self._costs[-1][last].argmin()])
        for sets, costs in zip(self._sets[-2::-1], self._costs[-2::-1], strict=True):
            visited ^= 1 << order[-1]
            order.append(int((costs[:, sets.searchsorted(visited)] + self._legs[:, order[-1]]).argmin()))
        return order[::-1]

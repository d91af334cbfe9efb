"""The tolls of tolls.py, for a budget of walls."""

from __future__ import annotations

import math

import numpy as np

from gridgraph._core.support import BREAKABLE, OPEN, PAST_LIMIT
from gridgraph._core.walls.flood import FloodSearch
from gridgraph._core.walls.tiles import Tiles
from gridgraph._core.walls.tolled import TolledSearch
from gridgraph._util.arrays import AnyArray, Bytes
from gridgraph.engines.native.kernel import Ask, TooSlow
from gridgraph.engines.native.tolls import TolledRoute, Tolls
from gridgraph.engines.query import MachineQuery
from gridgraph.grid.places import positions_of

_DEAREST_WALL = 2**29
_CLOSE = 0.3  # Of the budget.


class WallTolls(Tolls):
    """For the wall kernels. Its probes are faster, and each also gives the cost ahead of every cell."""

    ahead: AnyArray  # Under `toll`.
    spent_before = -1

    def __init__(self, query: MachineQuery, ask: Ask, budget: int, terrain: Bytes) -> None:
        self.terrain = terrain
        self.ends = [positions_of(terrain.shape, end) for end in (query.starts, query.goals)]
        self.search = TolledSearch(terrain, *self.ends)
        # In a maze, the walls that a route breaks go about as the inverse root of the toll.
        area = min(terrain.size, float(np.ptp(np.vstack(self.ends), axis=0).sum()) ** 2 / 4)
        super().__init__(query, ask, budget, self._rounded(area / (4 * budget) ** 2))

    @property
    def is_close(self) -> bool:
        """Did the probes come near k walls? If not, as on a serpentine, the bound rules out little."""
        if self.within is None:
            return False
        spread = (self.over.spent - self.within.spent) / 2 if self.over else math.inf
        return min(self.budget - self.within.spent, spread) <= _CLOSE * self.budget

    def _can_keep_to_budget(self) -> bool:
        starts, goals = (ends.tolist() for ends in self.ends)
        flood = FloodSearch(Tiles(self.terrain))  # It takes goals that are all walls, or all open.
        alike = ([goal for goal in goals if self.terrain[*goal] == each] for each in (OPEN, BREAKABLE))
        return any(flood.distance(starts, some, self.budget) >= 0 for some in alike if some)

    def _next_toll(self) -> float | None:
        if self.is_close:  # A rough bound will do, since the frontier kernel is fast.
            return None
        if self.within and self.over:
            return super()._next_toll()
        last = self.within or self.over
        assert last is not None
        toll = last.toll * min(max((last.spent / (0.9 * self.budget)) ** 2, 1 / 64), 64)
        least_rise = 16 if last.spent == self.spent_before else 2  # Faster, where a rise changed nothing.
        self.spent_before = last.spent
        return math.floor(toll) if self.within else self._rounded(max(toll, least_rise * last.toll))

    def _rounded(self, toll: float) -> float:
        return min(max(round(toll), 1), _DEAREST_WALL)

    def _probe(self, toll: float) -> TolledRoute | None:
        if isinstance(ahead := self.search.run(int(toll)), int):
            if ahead == PAST_LIMIT:
                raise TooSlow
            return None
        probe = TolledRoute(toll, self.search.steps, self.search.walls)
        if (self._bound(probe, toll), toll) >= (self.bound, self.toll):
            self.ahead = ahead
        return probe

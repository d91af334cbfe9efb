"""The adapter of the jump kernel, which takes Octile and any rule that differs only in its two costs."""

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from gridgraph._core.octile.jumps import JumpSearch
from gridgraph._core.octile.lines import Lines
from gridgraph._core.walls.tiles import Tiles
from gridgraph._util.arrays import AnyArray, Floats, Ints
from gridgraph.engines.native import thresholds
from gridgraph.engines.native.buckets import real_limit
from gridgraph.engines.native.kernel import Kernel, Question
from gridgraph.engines.native.nearest import Attempt, can_rank_ends, nearest_first
from gridgraph.engines.query import MachineQuery
from gridgraph.grid import Grid
from gridgraph.machines.machine import NOT_ALLOWED, Footprint, Machine
from gridgraph.move import OCTILE
from gridgraph.route import Route
from gridgraph.rule import Cost

_LONGEST_SIDE = 2**30  # The kernel's lengths then fit in 64 bits.
_DEAREST_WHOLE = 2**22  # No sum of these is too large to be exact in float64.

_CostAndPath = tuple[Cost, Ints | None]


class _Lengths(NamedTuple):
    """What a side step and a diagonal cost, and two whole numbers in the same ratio."""

    side: Cost
    diagonal: Cost
    whole_side: int
    whole_diagonal: int

    def least_cost(self, rows: Ints, cols: Ints) -> AnyArray:
        """The octile distance."""
        costs: AnyArray = abs(rows - cols) * float(self.side) + np.minimum(rows, cols) * float(self.diagonal)
        return costs


class JumpKernel(Kernel):
    name = "jump"

    @classmethod
    def takes(cls, query: MachineQuery, question: Question) -> bool:
        if not query.prepared.is_flat or query.prepared.machine.derived(_lengths) is None:
            return False
        return question == "pairs" or (question in ("distance", "route") and can_rank_ends(query))

    def distance(self) -> Cost | None:
        found = self._reach_goal(tracing=False)
        return found and found[0]

    def route(self) -> Route | None:
        found = self._reach_goal(tracing=True)
        return None if found is None or found[1] is None else self.prepared.route(found[0], found[1])

    def pairs(self) -> Floats:
        query = self.query
        return self._new_search()[0].distances(query.starts, query.goals, real_limit(query.cutoff))

    def _reach_goal(self, tracing: bool) -> _CostAndPath | None:
        query, (search, lengths) = self.query, self._new_search()

        def attempt(start: int, goal: int, most: Cost) -> Attempt[_CostAndPath | None]:
            before = search.work
            cost = search.distance(start, goal, most)
            share = (search.work - before + thresholds.JUMP_SETUP) / query.grid.codes.size
            if cost == math.inf:
                return Attempt(None, share, None)
            path = search.path() if tracing else None
            return Attempt(cost, share, (int(cost) if query.whole else cost, path))

        return nearest_first(query, lengths.least_cost, attempt, real_limit(query.cutoff), not self.forced)

    def _new_search(self) -> tuple[JumpSearch, _Lengths]:
        lengths = self.prepared.machine.derived(_lengths)
        assert lengths is not None
        return JumpSearch(self.query.grid.derived(_lines), lengths), lengths


def _lengths(machine: Machine) -> _Lengths | None:
    """The machine's two costs, if the jump kernel can answer for it."""
    is_plain = machine.next_state.shape[:3] == (1, 1, 8) and machine.budget is None and machine.accepting[0]
    if not is_plain or len(machine.costs) != 2:
        return None
    if _as_set(machine.footprints) != _as_set(map(Footprint.of, OCTILE)):
        return None
    walls = machine.legend.walls
    expected = [[NOT_ALLOWED if wall else int(move.length > 1) for wall in walls] for move in machine.moves]
    side, diagonal = machine.costs
    if machine.cost_index[0, 0].tolist() != expected or not side < diagonal < 2 * side:
        return None
    if machine.whole and diagonal > _DEAREST_WHOLE:
        return None
    from fractions import Fraction  # It takes a few milliseconds to import.

    ratio = (Fraction(diagonal) / Fraction(side)).limit_denominator(_LONGEST_SIDE)
    # A ratio that is very near to a simple one can be rounded to it, which would order routes wrongly.
    if not 1 < ratio < 2 or not math.isclose(ratio, diagonal / side, rel_tol=1e-14):
        return None
    return _Lengths(side, diagonal, ratio.denominator, ratio.numerator)


def _as_set(footprints: Iterable[Footprint]) -> set[Footprint]:
    return {footprint._replace(clear=tuple(sorted(footprint.clear))) for footprint in footprints}


def _lines(grid: Grid) -> Lines:
    return Lines(Tiles(grid.walls.view(np.uint8)))

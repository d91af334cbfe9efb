"""Drafter: seeded choices of shapes and budgets, and the first draft of a case from a pattern of walls."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from gridgraph._util.arrays import AnyArray, Bools, Ints
from gridgraph.checker.inputs.fillings import framed, numbers_for, scatter_extras, stacked
from gridgraph.checker.inputs.keys import lay_relay, scatter_keys
from gridgraph.checker.inputs.mend import mend_cells, with_own_repair
from gridgraph.checker.trial import SMALL_CELLS
from gridgraph.families import Shape
from gridgraph.grid import Position
from gridgraph.grid.places import position_of
from gridgraph.mapmaking.patterns import Patterns
from gridgraph.problems import Case, Problem
from gridgraph.rule import Rule
from gridgraph.rules import BreakWalls, KeysAndDoors

_ENDS = ("start", "goal")


class Drafter(Patterns):
    """Drafts the cases of one problem. They obey its fields if there is room, but maybe not its `fault`."""

    def __init__(self, problem: Problem, seed: int | Sequence[int]) -> None:
        self.problem = problem
        self.floor = problem.floor_code
        self.wall = self._hardest_cell() if problem.wall_code is None else problem.wall_code
        self.rule = self._sample_rule()
        super().__init__(np.random.default_rng(seed), self.rule.moves)
        # Can the start, and can the goal, lie anywhere?
        self.movable = tuple(bool(getattr(problem, end)) or problem.layout.gives(end) for end in _ENDS)
        # With someone on the map and no goal, the way out is likely to be the border.
        has_someone = bool(problem.wall and (problem.start or problem.counts))
        self.may_escape = problem.rule is None and has_someone and not self.movable[1]

    def either_way(self, rows: int, cols: int) -> Shape:
        """This shape or its transpose."""
        return self.pick(((rows, cols), (cols, rows)))

    def fit(self, rows: int, cols: int) -> Shape:
        """The nearest shape of one floor that the problem allows."""
        low, high = self.problem.sides
        short, long = sorted(min(max(side, low), high) for side in (rows, cols))
        if self.problem.square:
            short = long
        if self.problem.cells:
            lowest, highest = self.problem.floors or (1, 1)
            fewest, most = self.problem.cells[0] / highest, self.problem.cells[1] // lowest
            short = min(max(short, math.ceil(fewest / high)), math.isqrt(most))
            if self.problem.square:
                short = max(short, math.ceil(fewest**0.5))
            long = min(max(long, short, math.ceil(fewest / short)), most // short)
            if self.problem.square:
                long = short
        return (short, long) if rows <= cols else (long, short)

    def shape(self, low: int, high: int) -> Shape:
        """Sides from about `low` to `high`, or now and then a strip of a like area."""
        top = self.problem.sides[1]
        low, high = min(low, (top + 1) // 2), min(high, top)
        rows, cols = self.between(low, high), self.between(low, high)
        if not self.problem.square and self.chance(0.2):
            rows, cols = self.either_way(self.between(1, 4), rows + cols)
        return self.fit(rows, cols)

    def budget(self, shape: Sequence[int], wanted: int | None = None) -> int | None:
        """The allowed K nearest to `wanted`. Without that, a random one, which is usually small."""
        allowed = self.problem.k_range(tuple(shape))
        if not allowed:
            return None
        if wanted is None:
            lowest = allowed[0] or int(self.chance(0.9))  # A K of 0 tests little.
            wanted = self.between(lowest, self.pick([1, 2, 2, 3, 4, 6, sum(shape), allowed[-1]]))
        return min(max(wanted, allowed[0]), allowed[-1])

    def open_values(self, shape: tuple[int, ...]) -> tuple[int, int]:
        """The lowest and the highest number that an open cell may hold."""
        highest = self.problem.value_range(shape)[-1]
        return self.floor, highest - (self.problem.wall_code == highest)

    def draft(
        self, walls: Bools, k: int | None, scatter: bool, share: float | None, floors: int | None
    ) -> Case:
        """See `Maker.furnish`."""
        problem = self.problem
        if self.may_escape and min(walls.shape) >= 4 and self.chance(0.7):
            walls = framed(walls, self.pick((0, 0, 1, 3)), self.random)
        if problem.floors:
            walls = stacked(walls, self.floors(walls.shape, floors), self.random)
        walls = walls.copy()
        ends, spots = self._place_ends(walls, scatter)
        if problem.values:
            cells: AnyArray = numbers_for(walls, *self.open_values(walls.shape), share, self.random)
            if problem.wall:
                cells[walls] = self.wall
        else:
            cells = self._symbols(walls, ends, spots, share)
        places = np.arange(cells.size).reshape(cells.shape)
        if all(self.movable) or self.may_escape:
            for axis in range(cells.ndim):  # Ends that can move may lie in any corner.
                if self.pick((False, True)):
                    cells, places = np.flip(cells, axis), np.flip(places, axis)
        moved = [
            places.item(end) if movable else corner
            for end, movable, corner in zip(ends, self.movable, (0, cells.size - 1), strict=True)
        ]
        return self.finished(cells, moved, k)

    def finished(self, cells: AnyArray, ends: list[int], k: int | None) -> Case:
        """The case of these cells, mended to obey the problem's fields. `ends` are indices of cells."""
        problem = self.problem
        start, goal = (position_of(cells.shape, end) for end in ends)
        unmarked = [at for at, symbol in ((start, problem.start), (goal, problem.goal)) if not symbol]
        mend_cells(problem, cells, unmarked, self.random)
        given: list[Position | None] = [
            at if problem.layout.gives(end) else None for end, at in zip(_ENDS, (start, goal), strict=True)
        ]
        case = problem.case(
            cells if problem.values else cells.view("S1"), self.budget(cells.shape, k), *given
        )
        return with_own_repair(problem, case)

    def small_draft(self) -> Case:
        """Any small case, for the repairer to learn from."""
        shape = self.shape(1, self.pick((3, 5, 8)))
        walls = self.random.random(shape) < self.pick((0, 0.1, 0.3, 0.6))
        if self.chance(0.3):  # Many problems promise a wall all round, or none on the border.
            walls[[0, -1]] = walls[:, [0, -1]] = self.chance(0.7)
        return self.draft(walls, None, scatter=True, share=None, floors=0)

    def floors(self, shape: tuple[int, ...], wanted: int | None) -> int:
        """The allowed number nearest to `wanted`. Without that, a random one: few for a small map."""
        (low, high), area = self.problem.floors or (1, 1), math.prod(shape)
        if wanted is None:
            wanted = self.between(low, max(shape) if area > SMALL_CELLS else min(max(shape), 4))
        fewest, most = self.problem.cells or (1, high * area)
        return min(max(wanted, low, math.ceil(fewest / area)), high, max(most // area, low))

    def _place_ends(self, walls: Bools, scatter: bool) -> tuple[list[int], Ints]:
        """The cells of the start and the goal, and in a random order those left for other symbols."""
        problem, ends = self.problem, [0, walls.size - 1]
        stays_open = problem.gets_open_corners and bool(problem.wall)
        if stays_open and not (self.may_escape or (scatter and all(self.movable))):
            walls.flat[ends] = False
        if not (problem.extras or any(self.movable)):
            return ends, np.empty(0, np.int64)
        free = np.flatnonzero(~walls)
        spots = self.random.permutation(free if len(free) >= 4 else walls.size)
        if self.may_escape and len(free):
            ends[0] = int(free[0])
        if scatter:
            corners = [end for end, movable in zip(ends, self.movable, strict=True) if not movable]
            anywhere = iter([spot for spot in spots[:3].tolist() if spot not in corners])
            ends = [
                next(anywhere, end) if movable else end
                for end, movable in zip(ends, self.movable, strict=True)
            ]
        taken = [end for end, movable in zip(ends, self.movable, strict=True) if movable or stays_open]
        return ends, spots[~np.isin(spots, taken)]

    def _symbols(self, walls: Bools, ends: list[int], spots: Ints, share: float | None) -> AnyArray:
        problem = self.problem
        cells = np.where(walls, np.uint8(self.wall), np.uint8(self.floor))
        goal = problem.goal[:1]
        if isinstance(self.rule, KeysAndDoors) and goal in problem.extras:
            goal = ""  # A goal that is a key needs no mark.
        for end, mark in zip(ends, (problem.start, goal), strict=True):
            if mark:
                cells.flat[end] = ord(mark)
        if problem.several_goals and goal and self.chance(0.3):
            others = len(spots) - min(len(spots), self.between(1, 3))
            cells.flat[spots[others:]], spots = ord(goal), spots[:others]
        if not isinstance(self.rule, KeysAndDoors) or problem.floors:
            scatter_extras(problem, cells, spots, share, self.random)
        elif not ((share == 1 or self.chance(0.3)) and lay_relay(problem, self.rule, cells, self.random)):
            scatter_keys(problem, self.rule, cells, spots, self.random)
        return cells

    def _hardest_cell(self) -> int:
        """What stands in for a wall, in a problem that has none."""
        problem = self.problem
        if problem.values:
            return problem.value_range(self.fit(problem.sides[1], problem.sides[1]))[-1]
        return ord((problem.floor + problem.extras)[-1])

    def _sample_rule(self) -> Rule:
        """One rule of the problem, to tell which kind it has. With none, the maps are those for a walk."""
        problem = self.problem
        if problem.rule is None:
            return BreakWalls(0)
        row: list[Any] = list(problem.alphabet) or [self.floor]
        corner = (0,) * problem.layout.dimensions
        ends = [corner if problem.layout.gives(end) else None for end in _ENDS]
        return problem.rule_for(
            problem.case(np.array(row, ndmin=len(corner)), problem.k and problem.k[0], *ends)
        )

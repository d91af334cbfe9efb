"""Maker: turns patterns of walls into cases of one problem, and tunes them with the fast solver."""

import math
from bisect import bisect_left
from collections.abc import Sequence
from typing import TypeVar

import numpy as np

from gridgraph._util.arrays import AnyArray, Bools, Bytes
from gridgraph.checker.inputs.keys import lay_relay, scatter_keys
from gridgraph.families import Shape, make_map
from gridgraph.problems import Case, Problem
from gridgraph.rule import Cost, Rule
from gridgraph.rules import BreakWalls, FewestWalls, KeysAndDoors

_Item = TypeVar("_Item")

HIGHEST_K = 2**31  # Asking for this K gives the highest that the problem allows.


class Maker:
    """Makes and changes the cases of one problem. All of its choices follow from the seed.

    What it makes may still be invalid, which `make_trial` finds out.
    """

    def __init__(self, problem: Problem, seed: int | Sequence[int]) -> None:
        self.problem = problem
        self.random = np.random.default_rng(seed)
        self.floor = ord(problem.floor)
        self.wall = ord(problem.wall or problem.alphabet[-1])
        # One rule of the problem, to tell which kind it has.
        sample = problem.case([problem.alphabet], problem.k and problem.k[0])
        self.rule = problem.rule_for(sample)

    def between(self, low: int, high: int) -> int:
        """A whole number, with both bounds included."""
        return int(self.random.integers(low, max(low, high) + 1))

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def pick(self, items: Sequence[_Item]) -> _Item:
        return items[self.between(0, len(items) - 1)]

    def either_way(self, rows: int, cols: int) -> Shape:
        """This shape or its transpose."""
        return self.pick(((rows, cols), (cols, rows)))

    def fit(self, rows: int, cols: int) -> Shape:
        """The nearest shape that the problem allows."""
        low, high = self.problem.sides
        short, long = sorted(min(max(side, low), high) for side in (rows, cols))
        if self.problem.square:
            short = long
        if self.problem.cells:
            fewest, most = self.problem.cells
            short = min(short, math.isqrt(most))
            long = min(max(long, math.ceil(fewest / short)), most // short)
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

    def walls(self, family: str, shape: Shape, density: float | None = None) -> Bools:
        return make_map(family, shape, self.between(0, 2**31), density).view(np.bool_)

    def budget(self, shape: Sequence[int], wanted: int | None = None) -> int | None:
        """The allowed K nearest to `wanted`. Without that, a random one, which is usually small."""
        allowed = self.problem.k_range(tuple(shape))
        if not allowed:
            return None
        if wanted is None:
            wanted = self.between(allowed[0], self.pick([1, 2, 2, 3, 4, 6, sum(shape), allowed[-1]]))
        return min(max(wanted, allowed[0]), allowed[-1])

    def furnish(self, walls: Bools, k: int | None = None, *, scatter: bool = False) -> Case:
        """Turn walls into a case, by adding the problem's ends, its other symbols and a K near `k`.

        Marked ends go in opposite corners, or with `scatter` anywhere.
        """
        problem, rule = self.problem, self.rule
        cells: Bytes = np.where(walls, np.uint8(self.wall), np.uint8(self.floor))
        spots = self._place_ends(cells, scatter)
        _, goal_mark = self._marks
        if problem.several_goals and goal_mark and self.chance(0.3):
            more_goals = min(len(spots), self.between(1, 3))
            cells.flat[[spots.pop() for _ in range(more_goals)]] = goal_mark
        if isinstance(rule, KeysAndDoors):
            if not (self.chance(0.3) and lay_relay(problem, rule, cells, self.random)):
                scatter_keys(problem, rule, cells, spots, self.random)
        elif problem.extras:
            terrain = np.frombuffer((problem.floor + problem.extras).encode(), np.uint8)
            cells.flat[spots] = self.random.choice(terrain, len(spots))
        if problem.start and problem.goal:
            for axis in (0, 1):  # Marked ends may lie in any corner.
                if self.pick((False, True)):
                    cells = np.flip(cells, axis)
        return self.case(cells, self.budget(cells.shape, k))

    def case(self, cells: AnyArray, k: int | None) -> Case:
        return self.problem.case(cells.view("S1"), k)

    def cost(self, case: Case) -> Cost | None:
        """As `Problem.cost`, and None for a map that lacks its ends."""
        return None if self.problem.map_fault(case) else self.problem.cost(case)

    def around_last_route(self, case: Case) -> list[Case]:
        """Two cases that differ by one wall: the first has a route, and the second has none.

        Walls are added or removed in a random order until that point. The first case tends to need its whole
        budget, and the second one more. Where there is no such point, the case comes back alone.
        """
        if self.problem.map_fault(case):
            return [case]
        cells, rule = case.cells, self._blockable_rule()
        changeable = (cells == self.floor) | (cells == self.wall)
        changeable[0, 0] &= bool(self.problem.start)
        changeable[-1, -1] &= bool(self.problem.goal)
        order = self.random.permutation(np.flatnonzero(changeable))
        order = order[np.argsort(cells.flat[order] == self.floor, kind="stable")]  # Present walls first.

        def with_walls(count: int) -> Case:
            cells.flat[order[:count]], cells.flat[order[count:]] = self.wall, self.floor
            return self.case(cells, case.k)

        def is_blocked(count: int) -> bool:
            return self.problem.cost(with_walls(count), rule) is None

        blocked = bisect_left(range(len(order) + 1), True, key=is_blocked)  # The fewest walls that block it.
        return [with_walls(blocked - 1), with_walls(blocked)] if 0 < blocked <= len(order) else [case]

    def passable(self, case: Case) -> Case:
        """The case, with walls removed if it has no route."""
        return case if self.cost(case) is not None else self.around_last_route(case)[0]

    def with_least_k(self, case: Case) -> list[Case]:
        """The map with the least K that is enough, and with one less if the problem allows that.

        Half the time "enough" means for any route, and otherwise for the best route that any K gives.
        """
        budgets = self.problem.k_range(case.grid.shape)[: sum(case.grid.shape)]
        if not budgets or (best := self.cost(case._replace(k=budgets[-1]))) is None:
            return [case]
        enough = best if self.chance(0.5) else math.inf

        def suffices(k: int) -> bool:
            cost = self.problem.cost(case._replace(k=k))
            return cost is not None and cost <= enough

        least = bisect_left(budgets, True, key=suffices)
        return [case._replace(k=budgets[index]) for index in (least, least - 1) if index >= 0]

    def mutate(self, case: Case) -> Case:
        """The case with one small random change."""
        cells, k = case.cells, case.k
        change = self.random.random()
        if change < 0.1:
            cells = cells.T
        elif change < 0.3:  # Drop or double a row or a column, or on a square map one of each.
            axes = (0, 1) if self.problem.square else (self.between(0, 1),)
            for axis in axes:
                line = self.between(0, cells.shape[axis] - 1)
                if change < 0.2 and cells.shape[axis] > 1:
                    cells = np.delete(cells, line, axis)
                else:
                    cells = np.insert(cells, line, cells.take(line, axis), axis)
        elif change < 0.35 and k is not None:
            k += self.pick((-1, 1))
        elif change < 0.5:  # Swap two cells.
            one, other = self.random.integers(cells.size, size=2)
            cells.flat[[one, other]] = cells.flat[[other, one]]
        else:  # Turn one or two cells from floor to wall, or back.
            for spot in self.random.integers(cells.size, size=self.between(1, 2)):
                if cells.flat[spot] in (self.floor, self.wall):
                    cells.flat[spot] = self.wall if cells.flat[spot] == self.floor else self.floor
        return self.case(cells, self.budget(cells.shape, k))

    @property
    def _marks(self) -> tuple[int, int]:
        """The codes that mark the start and the goal, or 0 for none. A goal that is a key needs no mark."""
        start, goal = self.problem.start, self.problem.goal[:1]
        return ord(start) if start else 0, ord(goal) if goal and goal not in self.problem.extras else 0

    def _place_ends(self, cells: Bytes, scatter: bool) -> list[int]:
        """Mark the start and the goal. It returns the cells left for other symbols, in a random order."""
        problem, ends = self.problem, [0, cells.size - 1]
        if problem.open_corners and not (scatter and problem.start and problem.goal):
            cells.flat[ends] = self.floor
        spots: list[int] = []
        if problem.extras or problem.start or problem.goal:
            free = np.flatnonzero(cells == self.floor)
            spots = self.random.permutation(free if len(free) >= 4 else cells.size).tolist()
        if scatter and problem.start and problem.goal:
            ends = spots[:2]
        for end, mark in zip(ends, self._marks, strict=False):
            if mark:
                cells.flat[end] = mark
        return [spot for spot in spots if spot not in ends]

    def _blockable_rule(self) -> Rule | None:
        """The rule that walls should block, or None for the problem's own.

        No map blocks FewestWalls. But on one that nearly blocks BreakWalls, its best route winds.
        """
        return BreakWalls(self.between(0, 3)) if isinstance(self.rule, FewestWalls) else None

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


class Maker:
    """All of its choices follow from the seed. What it makes may still be invalid: see `make_trial`."""

    def __init__(self, problem: Problem, seed: int | Sequence[int]) -> None:
        self.problem = problem
        self.random = np.random.default_rng(seed)
        self.floor = ord(problem.floor)
        self.wall = ord(problem.wall or problem.alphabet[-1])
        # One rule of the problem, to tell which kind it has.
        sample = problem.case([problem.alphabet], problem.k and problem.k[0])
        self.rule = problem.rule_for(sample)

    def between(self, low: int, high: int) -> int:
        return int(self.random.integers(low, max(low, high) + 1))

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def pick(self, items: Sequence[_Item]) -> _Item:
        return items[self.between(0, len(items) - 1)]

    def fit(self, rows: int, cols: int) -> Shape:
        """The nearest shape that the problem allows."""
        low, high = self.problem.sides
        short, long = sorted(min(max(side, low), high) for side in (rows, cols))
        if self.problem.square:
            short = long
        if self.problem.cells:
            fewest, most = self.problem.cells
            short = min(short, math.isqrt(most))
            long = short if self.problem.square else min(max(long, -(-fewest // short)), most // short)
        return (short, long) if rows <= cols else (long, short)

    def shape(self, low: int, high: int) -> Shape:
        """Sides from about `low` to `high`, or now and then a strip of a like area."""
        top = self.problem.sides[1]
        low, high = min(low, (top + 1) // 2), min(high, top)
        rows, cols = self.between(low, high), self.between(low, high)
        if not self.problem.square and self.chance(0.2):
            rows, cols = (self.between(1, 4), rows + cols)[:: self.pick((1, -1))]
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
        """Add the problem's ends and other symbols. Marked ends go in opposite corners, unless scattered."""
        problem, rule = self.problem, self.rule
        cells: Bytes = np.where(walls, np.uint8(self.wall), np.uint8(self.floor))
        spots = self._place_ends(cells, scatter)
        if problem.several_goals and self._marks[1] and self.chance(0.3):
            cells.flat[[spots.pop() for _ in range(min(len(spots), self.between(1, 3)))]] = self._marks[1]
        if isinstance(rule, KeysAndDoors):
            if not (self.chance(0.3) and lay_relay(problem, rule, cells, self.random)):
                scatter_keys(problem, rule, cells, spots, self.random)
        elif problem.extras:
            terrain = np.frombuffer((problem.floor + problem.extras).encode(), np.uint8)
            cells.flat[spots] = self.random.choice(terrain, len(spots))
        if problem.start and problem.goal:
            cells = cells[:: self.pick((1, -1)), :: self.pick((1, -1))]
        return self.case(cells, self.budget(cells.shape, k))

    def case(self, cells: AnyArray, k: int | None) -> Case:
        return self.problem.case(cells.view("S1"), k)

    def cost(self, case: Case) -> Cost | None:
        """As `Problem.cost`, and None for a map that lacks its ends."""
        return None if self.problem.map_fault(case) else self.problem.cost(case)

    def brink(self, case: Case) -> list[Case]:
        """Add or remove walls in a random order, up to the one wall that ends the last route.

        The two cases on either side of it need the whole budget, and one more than that.
        """
        if self.problem.map_fault(case):
            return [case]
        cells, rule = case.cells, self._blockable_rule()
        changeable = (cells == self.floor) | (cells == self.wall)
        changeable[0, 0] &= bool(self.problem.start)
        changeable[-1, -1] &= bool(self.problem.goal)
        order = self.random.permutation(np.flatnonzero(changeable))
        order = order[np.argsort(cells.flat[order] == self.floor, kind="stable")]

        def with_walls(count: int) -> Case:
            cells.flat[order[:count]], cells.flat[order[count:]] = self.wall, self.floor
            return self.case(cells, case.k)

        counts = range(len(order) + 1)
        blocked = bisect_left(counts, True, key=lambda n: self.problem.cost(with_walls(n), rule) is None)
        return [with_walls(blocked - 1), with_walls(blocked)] if 0 < blocked <= len(order) else [case]

    def passable(self, case: Case) -> Case:
        """The case, with walls removed if it has no route."""
        return case if self.cost(case) is not None else self.brink(case)[0]

    def tight(self, case: Case) -> list[Case]:
        """The map with the least K that gives a route, or else the best route, and with one less."""
        budgets = self.problem.k_range(case.grid.shape)[: sum(case.grid.shape)]
        if not budgets or (best := self.cost(case._replace(k=budgets[-1]))) is None:
            return [case]
        enough = best if self.chance(0.5) else math.inf

        def suffices(k: int) -> bool:
            cost = self.problem.cost(case._replace(k=k))
            return cost is not None and cost <= enough

        least = bisect_left(budgets, True, key=suffices)
        return [case._replace(k=k) for k in budgets[max(least - 1, 0) : least + 1][::-1]]

    def mutate(self, case: Case) -> Case:
        """A small random change."""
        cells, k = case.cells, case.k
        change = self.random.random()
        if change < 0.1:
            cells = cells.T
        elif change < 0.3:
            for axis in (0, 1) if self.problem.square else (self.between(0, 1),):
                line = self.between(0, cells.shape[axis] - 1)
                doubled = np.insert(cells, line, cells.take(line, axis), axis)
                cells = np.delete(cells, line, axis) if change < 0.2 and cells.shape[axis] > 1 else doubled
        elif change < 0.35 and k is not None:
            k += self.pick((-1, 1))
        elif change < 0.5:
            pair = self.random.integers(cells.size, size=2)
            cells.flat[pair] = cells.flat[pair[::-1]]
        else:
            for spot in self.random.integers(cells.size, size=self.between(1, 2)):
                if cells.flat[spot] in (self.floor, self.wall):
                    cells.flat[spot] ^= self.floor ^ self.wall
        return self.case(cells, self.budget(cells.shape, k))

    @property
    def _marks(self) -> tuple[int, int]:
        """The symbols of the start and the goal, or 0. A goal among the extras is placed with those."""
        start, goal = self.problem.start, self.problem.goal[:1]
        return ord(start or "\0"), 0 if goal in self.problem.extras else ord(goal)

    def _place_ends(self, cells: Bytes, scatter: bool) -> list[int]:
        """Returns the cells that are left for other symbols, in a random order."""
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
        """No map stops FewestWalls, but a map that nearly stops BreakWalls makes it wind."""
        return BreakWalls(self.between(0, 3)) if isinstance(self.rule, FewestWalls) else None

"""Maker: turns patterns of walls into cases of one problem, and tunes them with the fast solver."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from typing import Any

import numpy as np

from gridgraph._util.arrays import AnyArray, Bools, Ints
from gridgraph.checker.inputs.drafter import Drafter
from gridgraph.checker.inputs.mend import fixed_cells, mended
from gridgraph.checker.inputs.repair import Repairer
from gridgraph.problems import Case, Problem
from gridgraph.rule import Rule
from gridgraph.rules import BreakWalls, DayAndNight, FewestWalls, KeysAndDoors, LimitedJumps, TurnCosts

HIGHEST_K = 2**31  # Asking for this K gives the highest that the problem allows.
QUICK_CELLS = 40_000  # Up to here a map can be tuned with many searches.


def magnitude(answer: Any) -> float | None:
    """A number for an answer: its size, a text's length, or a list's variety. None is no route."""
    if answer is None or isinstance(answer, int | float):
        return answer and abs(answer)
    return len(answer) if isinstance(answer, str) else len(set(re.findall(r"\w+", str(answer))))


class Maker(Drafter):
    """Makes and changes the cases of one problem. All of its choices follow from the seed.

    What it makes may still be invalid, which `make_trial` finds out.
    """

    def __init__(self, problem: Problem, seed: int | Sequence[int]) -> None:
        super().__init__(problem, seed)
        self.k_is_limit = bool(problem.k) and callable(problem.limit)
        # The patterns and the tuning are made for these rules. Other problems get more kinds of case.
        self.knows_the_rule = (
            type(self.rule) in (BreakWalls, DayAndNight, FewestWalls, KeysAndDoors, LimitedJumps, TurnCosts)
            and problem.is_answered_by_rule
            and not (problem.limit or problem.counts or problem.repair or problem.values or problem.floors)
            and (isinstance(self.rule, KeysAndDoors) or not problem.extras)
        )
        self._repairer = Repairer(problem, self.random, self.small_draft)

    def furnish(
        self,
        walls: Bools,
        k: int | None = None,
        *,
        scatter: bool = False,
        share: float | None = None,
        floors: int | None = None,
    ) -> Case:
        """Turn walls into a case, by adding the problem's ends, its other symbols and a K near `k`.

        Ends that can move go in opposite corners, or with `scatter` anywhere. `share` is the part of the open
        cells that get other symbols or high numbers, and `floors` is for a 3-D map. Both default to chance.
        """
        case = self.valid(self.draft(walls, k, scatter, share, floors))
        return self._with_telling_limit(case) if self.k_is_limit else case

    def valid(self, case: Case) -> Case:
        """The case, repaired if the problem's `fault` objects and that can be done."""
        return self._repairer.repaired(case) if self.problem.fault else case

    def random_case(self, low: int, high: int) -> Case:
        """A case with sides from about `low` to `high`. Most are tuned so that one wall or break matters."""
        walls = self.random_walls(self.shape(low, high))
        if not self.problem.gets_open_corners and self.chance(0.9):
            walls[0, 0] = walls[-1, -1] = False
        case = self.furnish(walls, scatter=self.chance(0.7))
        tuning = self.random.random()
        if tuning < 0.4:
            pair = self.around_last_route(case)
            with_route, without_route = pair[0], pair[-1]
            return without_route if self.chance(0.25) else with_route
        if tuning < 0.6:
            case = self.pick(self.with_least_k(case))
        return self.passable(case) if self.problem.no_route is None or self.chance(0.5) else case

    def cost(self, case: Case) -> Any:
        """The rule's cost, or with no rule the answer. It is None without a route, and for an invalid map."""
        problem = self.problem
        if not problem.is_quick(case):  # With no answers to go by, tuning leaves a case as it is.
            return None
        # An answer function may count on the limits, as on a map being square.
        is_valid = problem.allows(case) if problem.rule is None else not problem.map_fault(case)
        if not is_valid:
            return None
        return problem.solve(case) if problem.rule is None else problem.cost(case)

    def is_plain(self, case: Case) -> bool:
        """Does the answer stay the same without the budget, or without the problem's other symbols?"""
        problem, answers = self.problem, []
        if self.knows_the_rule and getattr(problem.rule_for(case), "k", 0) > 0:
            answers.append(problem.cost(case, BreakWalls(0)))
        elif problem.k and problem.k[0] != problem.k[1] and not self.k_is_limit:
            answers.append(self.cost(case._replace(k=problem.k[0])))
        if others := [ord(symbol) for symbol in problem.extras if symbol not in problem.start + problem.goal]:
            cells = case.cells
            cells[np.isin(cells, others)] = self.floor
            bare = problem.redrawn(case, cells)
            # A rule can answer a map that the statement rules out.
            answers.append(problem.cost(bare) if problem.is_answered_by_rule else self.cost(bare))
        return bool(answers) and self.cost(case) in answers

    def around_last_route(self, case: Case) -> list[Case]:
        """Two cases that differ by one wall: the first has a route, and the second has none.

        Walls are added or removed in a random order until that point. The first case tends to need its whole
        budget, and the second one more. Where there is no such point, the case comes back alone.
        """
        problem = self.problem
        if problem.map_fault(case) or (problem.values and not problem.wall):
            return [case]
        cells, rule = case.cells, self._blockable_rule()
        is_open = cells != self.wall if problem.values else cells == self.floor
        changeable = (is_open | (cells == self.wall)) & ~fixed_cells(problem, case)
        order = self.random.permutation(np.flatnonzero(changeable))
        order = order[np.argsort(is_open.flat[order], kind="stable")]  # Present walls first.
        opened = np.where(is_open, cells, self.floor).flat[order]

        def with_walls(count: int) -> Case:
            cells.flat[order[:count]], cells.flat[order[count:]] = self.wall, opened[count:]
            return problem.redrawn(case, cells)

        # An answer function may have its own word for no route. It is what a map full of walls gets.
        no_route = self.cost(with_walls(len(order))) if problem.rule is None else None

        def is_blocked(count: int) -> bool:
            changed = with_walls(count)
            return (problem.cost(changed, rule) if rule else self.cost(changed)) in (None, no_route)

        present, counts = int(np.count_nonzero(~is_open.flat[order])), range(len(order) + 1)
        low, high = (0, present) if is_blocked(present) else (present + 1, len(counts))
        blocked = bisect_left(counts, True, low, high, key=is_blocked)  # The fewest walls that block it.
        pair = map(with_walls, (blocked - 1, blocked)) if 0 < blocked <= len(order) else ()
        return list(filter(problem.allows, pair)) or [case]  # One wall more may break another condition.

    def passable(self, case: Case) -> Case:
        """The case, with walls removed if it has no route."""
        return case if self.cost(case) is not None else self.around_last_route(case)[0]

    def with_least_k(self, case: Case) -> list[Case]:
        """The map with the least K that is enough, and with one less if the problem allows that.

        Half the time "enough" means for any route, and otherwise for the best route that any K gives.
        """
        budgets = self.problem.k_range(case.grid.shape)
        if not self.k_is_limit:  # No route meets more obstacles than this.
            budgets = budgets[: sum(case.grid.shape)]
        if not budgets or (best := self.cost(case._replace(k=budgets[-1]))) is None:
            return [case]
        wants_best = self.chance(0.5)

        def suffices(k: int) -> bool:
            cost = self.cost(case._replace(k=k))
            return bool(cost == best) if wants_best else cost is not None

        least = bisect_left(budgets[:-1], True, key=suffices)  # The highest is known to suffice.
        return [case._replace(k=budgets[index]) for index in (least, least - 1) if index >= 0]

    def mutate(self, case: Case) -> Case:
        """The case with one small random change."""
        problem, change = self.problem, self.random.random()
        if change < 0.1:
            case = problem.rearranged(case, lambda cells: cells.swapaxes(-1, -2))
        elif change < 0.3:
            case = problem.rearranged(case, lambda cells: self._resized(cells, shrinks=change < 0.2))
        elif change < 0.35 and case.k is not None:
            case = case._replace(k=case.k + self.pick((-1, 1)))
        else:
            case = problem.redrawn(case, self._retouched(case.cells, swaps=change < 0.5))
        case = case._replace(k=self.budget(case.grid.shape, case.k))
        return case if self.knows_the_rule else mended(problem, case)

    def _resized(self, cells: Ints, shrinks: bool) -> Ints:
        """Drop or double a line, or on a square map a row and a column."""
        for axis in (-2, -1) if self.problem.square else (self.between(0, cells.ndim - 1),):
            line = self.between(0, cells.shape[axis] - 1)
            if shrinks and cells.shape[axis] > 1:
                cells = np.delete(cells, line, axis)
            else:
                cells = np.insert(cells, line, cells.take(line, axis), axis)
        return cells

    def _retouched(self, cells: AnyArray, swaps: bool) -> AnyArray:
        """Swap two cells. Or turn one or two from floor to wall or back, or give them another value."""
        if swaps:
            one, other = self.random.integers(cells.size, size=2)
            cells.flat[[one, other]] = cells.flat[[other, one]]
            return cells
        for spot in self.random.integers(cells.size, size=self.between(1, 2)):
            if self.problem.values:
                cells.flat[spot] = self.between(self.floor, max(cells.max(), self.floor + 1))
            elif self.problem.extras and not self.knows_the_rule and self.chance(0.5):
                terrain = (self.problem.floor + self.problem.extras).encode()
                if cells.flat[spot] in (*terrain, self.wall):
                    cells.flat[spot] = self.pick((self.floor, self.pick(terrain)))
            elif cells.flat[spot] in (self.floor, self.wall):
                cells.flat[spot] = self.wall if cells.flat[spot] == self.floor else self.floor
        return cells

    def _with_telling_limit(self, case: Case) -> Case:
        """A random limit would leave most maps with no route. So it is ample, just enough or just short."""
        ample = case._replace(k=self.budget(case.grid.shape, HIGHEST_K))
        style = self.random.random()
        if style < 0.5 or case.size > QUICK_CELLS:
            return case if self.problem.map_fault(ample) else ample
        return self.pick(self.with_least_k(case)) if style < 0.9 else case

    def _blockable_rule(self) -> Rule | None:
        """The rule that walls should block, or None for the problem's own.

        No map blocks FewestWalls. But on one that nearly blocks BreakWalls, its best route winds.
        """
        if isinstance(self.rule, FewestWalls) and not self.problem.floors:
            return BreakWalls(self.between(0, 3))
        return None

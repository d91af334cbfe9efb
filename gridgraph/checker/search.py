"""Search: run a solver on each kind of input in turn, until it fails."""

import itertools
import math
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from typing import NamedTuple

from gridgraph._util.progress import progress_bar
from gridgraph.checker.evidence import Evidence
from gridgraph.checker.inputs.kinds import KINDS, InputKind
from gridgraph.checker.judge import Judge, Judged
from gridgraph.checker.trial import SMALL_CELLS, Trial
from gridgraph.checker.verdicts import EXHAUSTED, Verdict
from gridgraph.problems import Problem

Inputs = Callable[[InputKind, int], Iterator[Trial]]  # The trials of a kind, for a solver's effort.


def new_inputs(problem: Problem, seed: int) -> Inputs:
    """For one search, which gets no input twice."""
    seen: set[int] = set()
    return lambda kind, effort: kind.trials(problem, seed, effort, seen)


class Scope(NamedTuple):
    """What a search leaves out."""

    skips: Callable[[Trial], bool] = lambda trial: False
    overlooks: frozenset[Verdict] = frozenset()  # A run that ends so is no failure.
    most_cells_when_late: float = math.inf  # No larger input is tried once the budget is spent.


class Search:
    """One search for a failing input, with its record of what was tried."""

    def __init__(self, judge: Judge, inputs: Inputs, budget: float, scope: Scope) -> None:
        self.judge, self.inputs, self.budget, self.scope = judge, inputs, budget, scope
        self.tried = dict.fromkeys((kind.name for kind in KINDS), 0)
        self.cut_short: list[str] = []
        self.evidence = Evidence(judge.problem)
        self.most_lines_printed = 0  # Beside a right answer, in one run.
        self._began = time.monotonic()
        self._hurries = True  # Until a small input proves to need more than a hasty judge allows.

    def first_failure(self, progress: bool) -> Judged | None:
        effort = self.judge.solver.allowance.effort
        with progress_bar("Testing", sum(kind.quota(effort) for kind in KINDS), progress) as advance:
            for kind in KINDS:
                if failure := self._failure_among(kind, self._trials(kind, effort), advance):
                    return failure
                advance(kind.quota(effort) - self.tried[kind.name])
        return None

    @property
    def _spent(self) -> float:
        """As a share of the budget."""
        return (time.monotonic() - self._began) / self.budget

    def _trials(self, kind: InputKind, effort: int) -> Iterator[Trial]:
        """The kind's share of the budget stops new inputs once it has had its least number."""
        for number, trial in enumerate(self.inputs(kind, effort), 1):
            most_cells = self.scope.most_cells_when_late if self._spent > 1 else math.inf
            if trial.size <= most_cells and not self.scope.skips(trial):
                yield trial
            has_had_share = number >= kind.least and kind.share is not None and self._spent > kind.share
            if has_had_share or not most_cells:
                self.cut_short.append(kind.name)
                return

    def _failure_among(
        self, kind: InputKind, trials: Iterator[Trial], advance: Callable[[int], None]
    ) -> Judged | None:
        """The first trial that fails. Running out counts only if a run alone, with full limits, does too."""
        # The judge reads ahead. A second iterator keeps our place, to go on from after a false alarm.
        trials, unjudged = itertools.tee(trials)
        while True:
            judge = self.judge.in_haste(up_to=SMALL_CELLS) if self._hurries else self.judge
            with closing(judge.run_all(trials)) as results:
                for result in results:
                    self._record(kind, next(unjudged), result)
                    advance(1)
                    if self._has_failed(result):
                        break
                else:
                    return None
            was_hurried = result.verdict in EXHAUSTED and judge.hurries(result.trial)
            if was_hurried or (result.verdict == Verdict.TIME_LIMIT and judge.runs_side_by_side):
                result = self.judge.run_alone(result.trial)
                self._hurries = self._hurries and not was_hurried
            if self._has_failed(result):
                return result
            trials, unjudged = itertools.tee(unjudged)

    def _has_failed(self, result: Judged) -> bool:
        return result.verdict != Verdict.PASSED and result.verdict not in self.scope.overlooks

    def _record(self, kind: InputKind, trial: Trial, result: Judged) -> None:
        self.evidence.add(trial)
        self.tried[kind.name] += 1
        if result.verdict == Verdict.PASSED:
            self.most_lines_printed = max(self.most_lines_printed, len(result.run.errors.splitlines()))

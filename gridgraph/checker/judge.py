"""Judge: gives a solver's runs their verdicts, several at a time, in a fixed order."""

import math
import time
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

from gridgraph._util import pool
from gridgraph._util.limits import available_memory, usable_cores
from gridgraph.checker.extra_output import AnswerFinder
from gridgraph.checker.run.solvers import Solver
from gridgraph.checker.trial import Trial
from gridgraph.checker.verdicts import MEGABYTE, Limits, Run, Verdict
from gridgraph.problems import Problem

_MOST_WORKERS = 4
# Shrinking a solver that never ends takes many runs, and waiting out the full limit on each would be slow.
_HASTY_LIMITS = Limits(seconds=0.25, megabytes=64)  # Still ample for a small input.
_HURRIED_CELLS = 2500


class Judged(NamedTuple):
    """A trial, and how the solver did on it."""

    trial: Trial
    run: Run

    @property
    def verdict(self) -> Verdict:
        return self.run.verdict


@dataclass(frozen=True)
class Judge:
    solver: Solver
    problem: Problem
    seconds: float | None = None  # The user's limits, which replace the defaults.
    megabytes: float | None = None
    hurried_cells: int = 0  # An input of up to so many gets less than the full limits.
    cores: int | None = None  # How many it may use, if it must leave some to others.
    finder: AnswerFinder | None = None  # With one, whatever is printed beside the answer is overlooked.

    def in_haste(self, up_to: int = _HURRIED_CELLS) -> "Judge":
        """A judge that gives up sooner on small inputs. What it finds must be confirmed."""
        return replace(self, hurried_cells=up_to)

    def hurries(self, trial: Trial) -> bool:
        return trial.size <= self.hurried_cells

    @property
    def runs_side_by_side(self) -> bool:
        """Can other runs slow one down? Other checks' runs can too."""
        return self.solver.parallel or self.cores is not None

    def limits(self, trial: Trial) -> Limits:
        allowance = self.solver.allowance
        default = allowance.limits(self.problem, *trial.cases)
        seconds, megabytes = self.seconds or default.seconds, self.megabytes or default.megabytes
        if self.hurries(trial):
            seconds = min(seconds, _HASTY_LIMITS.seconds + allowance.start_seconds / 3)
            megabytes = min(megabytes, _HASTY_LIMITS.megabytes + allowance.start_megabytes)
        return Limits(seconds, megabytes)

    def run_alone(self, trial: Trial) -> Judged:
        return self._run(trial, self.limits(trial))

    def run_all(self, trials: Iterable[Trial], deadline: float = math.inf) -> Generator[Judged, None, None]:
        """The results in order, until the deadline on `time.monotonic`. Closing it ends every run."""
        if not self.solver.parallel:
            for trial in trials:
                if time.monotonic() > deadline:
                    return
                yield self.run_alone(trial)
            return
        workers = min(self.cores or usable_cores(), _MOST_WORKERS)
        results = pool.on_threads(self._tasks(trials, workers), workers, deadline)
        with closing(results), suppress(TimeoutError):
            for result in results:
                yield result
                if time.monotonic() > deadline:
                    return

    def _tasks(self, trials: Iterable[Trial], workers: int) -> Iterator[pool.Task[Judged]]:
        """One run for each worker and one in waiting, or fewer if the memory could not hold that many."""
        free_megabytes = available_memory() / MEGABYTE
        for trial in trials:
            limits = self.limits(trial)
            most_in_flight = int(min(workers + 1, free_megabytes / limits.megabytes))
            yield pool.Task(partial(self._run, trial, limits), most_in_flight)

    def _run(self, trial: Trial, limits: Limits) -> Judged:
        run = self.solver.run(trial, limits)
        if self.finder and run.verdict == Verdict.PASSED:
            run = run._replace(output=self.finder.find(run.output, trial))
        if run.verdict == Verdict.PASSED and not trial.accepts(run.output):
            run = run._replace(verdict=Verdict.WRONG_ANSWER, detail=trial.objection(run.output))
        return Judged(trial, run)

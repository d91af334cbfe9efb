"""Judge: gives a solver's runs their verdicts, several at a time, in a fixed order."""

import math
import threading
import time
from collections import deque
from collections.abc import Generator, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, replace
from typing import NamedTuple

from gridgraph._util.limits import available_memory, usable_cores
from gridgraph.checker.run.solvers import Solver
from gridgraph.checker.trial import SMALL, Trial
from gridgraph.checker.verdicts import MEGABYTE, Limits, Run, Verdict
from gridgraph.problems import Problem

_MOST_WORKERS = 4
_HASTY = Limits(seconds=0.25, megabytes=64)  # Still ample for a small input.


class Result(NamedTuple):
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
    hasty: bool = False

    def in_haste(self) -> "Judge":
        """A judge that gives up sooner on small inputs. What it finds must be confirmed."""
        return replace(self, hasty=True)

    def hurries(self, trial: Trial) -> bool:
        return self.hasty and trial.case.size <= SMALL

    def limits(self, trial: Trial) -> Limits:
        allowance = self.solver.allowance
        default = allowance.limits(self.problem, trial.case)
        seconds, megabytes = self.seconds or default.seconds, self.megabytes or default.megabytes
        if self.hurries(trial):
            seconds = min(seconds, _HASTY.seconds + allowance.start_seconds / 3)
            megabytes = min(megabytes, _HASTY.megabytes + allowance.start_megabytes)
        return Limits(seconds, megabytes)

    def run_alone(self, trial: Trial) -> Result:
        return self._run(trial, self.limits(trial), threading.Event())

    def run_all(self, trials: Iterable[Trial], deadline: float = math.inf) -> Generator[Result, None, None]:
        """The results in order, until the deadline on `time.monotonic`. Closing it ends every run."""
        if not self.solver.parallel:
            for trial in trials:
                if time.monotonic() > deadline:
                    return
                yield self.run_alone(trial)
            return
        workers, stop = min(usable_cores(), _MOST_WORKERS), threading.Event()
        with ThreadPoolExecutor(workers) as pool:
            try:
                for future in self._submitted(trials, pool, workers, stop):
                    yield future.result(None if deadline == math.inf else deadline - time.monotonic())
                    if time.monotonic() > deadline:
                        return
            except TimeoutError:
                return
            finally:
                stop.set()
                pool.shutdown(cancel_futures=True)

    def _submitted(
        self, trials: Iterable[Trial], pool: ThreadPoolExecutor, workers: int, stop: threading.Event
    ) -> Generator[Future[Result], None, None]:
        """Keeps just enough runs ahead of the caller, and only as many as the memory could hold."""
        room = available_memory() / MEGABYTE
        waiting: deque[Future[Result]] = deque()
        for trial in trials:
            limits = self.limits(trial)
            while waiting and (len(waiting) > workers or (len(waiting) + 1) * limits.megabytes > room):
                yield waiting.popleft()
            waiting.append(pool.submit(self._run, trial, limits, stop))
        yield from waiting

    def _run(self, trial: Trial, limits: Limits, stop: threading.Event) -> Result:
        run = self.solver.run(trial, limits, stop)
        if run.verdict == Verdict.PASSED and not trial.accepts(run.output):
            run = run._replace(verdict=Verdict.WRONG_ANSWER)
        return Result(trial, run)

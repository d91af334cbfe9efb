"""Shrink a failing input with the passes of simpler.py. Each step is simpler, so it always ends."""

import time
from collections.abc import Callable, Iterator
from contextlib import closing

from gridgraph.checker.judge import Judge, Judged
from gridgraph.checker.simpler import CHEAP_PASSES, COSTLY_PASSES, Pass, complexity, tidied
from gridgraph.checker.trial import Trial, make_trial
from gridgraph.checker.verdicts import EXHAUSTED
from gridgraph.mapmaking.shrinking import blocks, shrink
from gridgraph.problems import Case


class Shrinker:
    """Tries passes, each of which offers smaller versions of the failing input, until none of them fails.

    `steps` are the failures that it went through, each smaller than the one before. The first had the full
    limits, and the rest were cut short by a hasty judge.
    """

    def __init__(
        self,
        judge: Judge,
        failure: Judged,
        on_run: Callable[[], None],
        skips: Callable[[Trial], bool] = lambda trial: False,
    ) -> None:
        self.judge, self.steps, self.on_run, self.skips = judge, [failure], on_run, skips
        self.verdicts = EXHAUSTED if judge.hurried_cells else (failure.verdict,)
        self.passed: set[int] = set()  # Hashes of inputs, which can be a megabyte each.

    @property
    def best(self) -> Judged:
        return self.steps[-1]

    def shrink(self, deadline: Callable[[Judged], float]) -> bool:
        """True if it ended because no candidate fails, and False if the time ran out."""
        return shrink(CHEAP_PASSES, COSTLY_PASSES, lambda make: self._try(make, deadline(self.best)))

    def _try(self, make: Pass, deadline: float) -> bool | None:
        """Does one of a pass's candidates fail? The first becomes `best`. None means that time ran out."""
        unjudged, all_offered = 0, False

        def trials() -> Iterator[Trial]:
            nonlocal unjudged, all_offered
            for trial in self._trials(make):
                if time.monotonic() > deadline:
                    return
                if trial and not self.skips(trial):
                    unjudged += 1
                    yield trial
            all_offered = True

        with closing(self.judge.run_all(trials(), deadline)) as results:
            for result in results:
                self.on_run()
                unjudged -= 1
                if result.verdict in self.verdicts:
                    if not self.judge.hurries(result.trial):  # No step before a sure one is needed.
                        self.steps.clear()
                    self.steps.append(result)
                    return True
                self.passed.add(hash(result.trial.input))
        return False if all_offered and not unjudged else None

    def _trials(self, make: Pass) -> Iterator[Trial | None]:
        """The candidates of a pass, with None for each that is invalid or that the solver has had."""
        problem, offered = self.judge.problem, set()
        for cases in self._candidates(make):
            key = hash(problem.write(*cases))
            yield None if key in self.passed or key in offered else make_trial(problem, *cases)
            offered.add(key)

    def _candidates(self, make: Pass) -> Iterator[tuple[Case, ...]]:
        """Fewer cases, if the input has any to spare, and then each case simplified by the pass."""
        problem, cases = self.judge.problem, self.best.trial.cases
        fewest = problem.cases[0] if problem.cases else 1
        if len(cases) > fewest or any(case != cases[0] for case in cases):
            yield from ((case,) * fewest for case in cases)
        for block in blocks(len(cases)):
            if len(fewer := cases[: block.start] + cases[block.stop :]) >= fewest:
                yield fewer
        for case in dict.fromkeys(cases):  # Equal cases change together, as a failure may need them equal.
            bound = complexity(problem, case)
            for candidate in make(problem, case):
                if problem.limit_fault(candidate.grid.shape):
                    continue
                if complexity(problem, simpler := tidied(problem, candidate)) < bound:
                    yield tuple(simpler if other == case else other for other in cases)

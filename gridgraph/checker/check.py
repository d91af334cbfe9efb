"""check: find a failing input, confirm it, shrink it and explain it."""

import itertools
import math
import os
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace
from numbers import Integral, Real

from gridgraph._util.progress import progress_bar
from gridgraph.checker.bare_rule import problem_of_rule
from gridgraph.checker.diagnose import diagnose
from gridgraph.checker.inputs.kinds import KINDS, InputKind, sample_trials
from gridgraph.checker.judge import Judge, Judged
from gridgraph.checker.report import CheckReport, clipped
from gridgraph.checker.run.functions import Function, function_solver
from gridgraph.checker.run.languages import CompileError
from gridgraph.checker.run.solvers import Solver, open_program
from gridgraph.checker.shrink import Shrinker
from gridgraph.checker.trial import SMALL_CELLS, Trial
from gridgraph.checker.verdicts import EXHAUSTED, Verdict
from gridgraph.errors import GridGraphError, InputError, InputTypeError, brief
from gridgraph.problems import Problem, find_problem
from gridgraph.rule import Rule
from gridgraph.validate.cross import cross_validate

AnySolver = Callable[..., object] | str | os.PathLike[str] | Sequence[str]

BUDGET = 25.0  # Seconds.
_SLOW_SHRINKING_SHARE = 0.25  # Shrinking gets only this much of the budget while each run is slow.


def check(
    solver: AnySolver,
    problem: str | Problem | Rule,
    *,
    seed: int = 0,
    budget: float = BUDGET,
    time_limit: float | None = None,
    memory_limit: float | None = None,
    takes: str | None = None,
    progress: bool = False,
) -> CheckReport:
    """Test a solver on many inputs, and report the smallest on which it fails.

    `solver` is a function, the path of a source file, or a command as a list. `problem` is an id, a
    Problem, or a bare rule. `budget` is the seconds for searching, and again for shrinking and for
    diagnosis. The limits, in seconds and megabytes for one run, replace the defaults. `takes` names the
    form in which a function takes its input. docs/checking.md has the details.

    >>> def ignores_walls(text):
    ...     rows, cols = map(int, text.split()[:2])
    ...     return rows + cols - 1
    >>> report = check(ignores_walls, "boj-2206")
    >>> report.ok, report.input, report.expected, report.actual, report.mistake
    (False, '1 4\\n0110\\n', '-1', '4', 'never-recorded')
    """
    problem = problem_of_rule(problem) if isinstance(problem, Rule) else find_problem(problem)
    if not isinstance(seed, Integral) or seed < 0:
        raise InputError(f"the seed is a whole number from 0, not {brief(seed)}")
    _require_positive("budget", budget)
    for name, limit in ("time limit", time_limit), ("memory limit", memory_limit):
        if limit is not None:
            _require_positive(name, limit)
    report = CheckReport(problem, Verdict.PASSED, int(seed))
    problem = problem.keeping_tables()
    try:
        with _opened(solver, problem, takes) as opened:
            report = replace(report, takes=opened.takes if isinstance(opened, Function) else None)
            return _Check(Judge(opened, problem, time_limit, memory_limit), report, budget, progress).run()
    except CompileError as error:
        return replace(report, verdict=Verdict.COMPILE_ERROR, stderr=clipped(str(error)))


def _require_positive(name: str, value: float) -> None:
    if not (isinstance(value, Real) and 0 < value < 1e9):
        raise InputError(f"the {name} is a number above 0 and below 1e9, not {brief(value)}")


@contextmanager
def _opened(solver: AnySolver, problem: Problem, takes: str | None) -> Iterator[Solver]:
    if callable(solver):
        yield function_solver(solver, problem, takes, sample_trials(problem))
        return
    words = solver if isinstance(solver, list | tuple) else [solver]
    if not all(isinstance(word, str | os.PathLike) for word in words):
        raise InputTypeError(f"a solver is a function, a source file or a list of words, not {brief(solver)}")
    if takes is not None:
        raise InputError("takes= is for a function; a program reads standard input")
    with open_program(solver, problem) as program:
        yield program


class _Check:
    """One check in progress. It searches for a failure, and then explains the one that it found."""

    def __init__(self, judge: Judge, report: CheckReport, budget: float, progress: bool) -> None:
        self.judge, self.report, self.budget, self.progress = judge, report, budget, progress
        self.tried = dict.fromkeys((kind.name for kind in KINDS), 0)
        self.cut_short: list[str] = []

    def run(self) -> CheckReport:
        failure = self._search()
        if not any(self.tried.values()):
            raise InputError(f"no valid input of {self.judge.problem.name} was found; loosen its fault=")
        report = replace(self.report, tried=self.tried, cut_short=tuple(self.cut_short))
        return report if failure is None else self._explain(report, failure)

    def _search(self) -> Judged | None:
        began, effort = time.monotonic(), self.judge.solver.allowance.effort
        seen: set[int] = set()
        with progress_bar("Testing", sum(kind.quota(effort) for kind in KINDS), self.progress) as advance:
            for kind in KINDS:
                trials = kind.trials(self.judge.problem, self.report.seed, effort, seen)
                deadline = math.inf if kind.share is None else began + kind.share * self.budget
                if failure := self._first_failure(kind, self._until(deadline, kind, trials), advance):
                    return failure
                advance(kind.quota(effort) - self.tried[kind.name])
        return None

    def _until(self, deadline: float, kind: InputKind, trials: Iterator[Trial]) -> Iterator[Trial]:
        """No input starts after the deadline, but one that has started is judged in full."""
        for trial in trials:
            yield trial
            if time.monotonic() > deadline:
                self.cut_short.append(kind.name)
                return

    def _first_failure(
        self, kind: InputKind, trials: Iterator[Trial], advance: Callable[[int], None]
    ) -> Judged | None:
        """The first trial that fails. Running out of time counts only if a run alone does so too."""
        # The judge reads ahead. A second iterator keeps our place, to go on from after a false alarm.
        trials, unjudged = itertools.tee(trials)
        while True:
            with closing(self.judge.run_all(trials)) as results:
                for result in results:
                    next(unjudged)
                    self.tried[kind.name] += 1
                    advance(1)
                    if result.verdict != Verdict.PASSED:
                        break
                else:
                    return None
            if result.verdict == Verdict.TIME_LIMIT and self.judge.solver.parallel:
                result = self.judge.run_alone(result.trial)  # The run beside it may have slowed it.
            if result.verdict != Verdict.PASSED:
                return result
            trials, unjudged = itertools.tee(unjudged)

    def _explain(self, report: CheckReport, found: Judged) -> CheckReport:
        """Shrink and diagnose a failure. After Ctrl-C, the report has the best that is known so far."""
        hasty = found.verdict in EXHAUSTED
        best, minimal, interrupted, diagnosis = found, False, False, None
        with progress_bar("Shrinking", None, self.progress) as advance:
            shrinker = Shrinker(self.judge.in_haste() if hasty else self.judge, found, lambda: advance(1))
            try:
                minimal = shrinker.shrink(self._shrinking_deadline(hasty))
                best = self._confirmed(shrinker, found) if hasty else shrinker.best
                minimal = minimal and best.trial is shrinker.best.trial
                diagnosis = diagnose(self.judge, (best, found), report.seed, time.monotonic() + self.budget)
            except KeyboardInterrupt:
                interrupted = True
                if not hasty:  # What was shrunk in haste has not been confirmed.
                    best = shrinker.best
            self._vouch_for(best)
        return replace(
            report,
            verdict=best.verdict,
            trial=best.trial,
            actual=clipped(best.run.output.strip()),
            stderr=clipped(best.run.errors),
            detail=best.run.detail,
            mistake=diagnosis and diagnosis.name,
            diagnosis=diagnosis and f"{diagnosis.advice} {diagnosis.grounds}",
            found_shape=found.trial.case.grid.shape,
            minimal=minimal,
            interrupted=interrupted,
        )

    def _shrinking_deadline(self, hasty: bool) -> Callable[[Judged], float]:
        began = time.monotonic()

        def deadline(best: Judged) -> float:
            runs_are_slow = hasty or best.trial.case.size > SMALL_CELLS
            return began + self.budget * (_SLOW_SHRINKING_SHARE if runs_are_slow else 1)

        return deadline

    def _confirmed(self, shrinker: Shrinker, found: Judged) -> Judged:
        """What was shrunk in haste counts only if it fails the same way alone, under the full limits."""
        candidates = [shrinker.best]
        if shrinker.best_in_full is not shrinker.best:
            candidates.append(shrinker.best_in_full)
        for shrunk in candidates:
            again = found if shrunk is found else self.judge.run_alone(shrunk.trial)
            if again.verdict == found.verdict:
                return again
        return found

    def _vouch_for(self, failure: Judged) -> None:
        """Nobody is blamed for an answer until every engine and the certificate agree on ours."""
        problem, case = self.judge.problem, failure.trial.case
        question = problem.question(case)
        if question and (failure.verdict == Verdict.WRONG_ANSWER or case.size <= SMALL_CELLS):
            validation = cross_validate(case.grid, problem.rule_for(case), *question)
            if not validation.ok or problem.output(validation.answer) != failure.trial.expected:
                raise GridGraphError(
                    "the expected answer failed cross-validation, so the solver is not blamed; "
                    f"the input began {brief(failure.trial.input)}\n{validation}"
                )

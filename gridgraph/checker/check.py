"""check: find a failing input, confirm it, shrink it and explain it."""

import math
import os
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from numbers import Integral, Real
from typing import Generic, TypeVar

from gridgraph._util.progress import progress_bar
from gridgraph._util.words import count
from gridgraph.checker.bare_rule import problem_of_rule
from gridgraph.checker.diagnose import diagnose
from gridgraph.checker.extra_output import AnswerFinder, is_too_long, learn_places
from gridgraph.checker.inputs.kinds import sample_trials
from gridgraph.checker.judge import Judge, Judged
from gridgraph.checker.mistakes.mistake import Diagnosis
from gridgraph.checker.report import CheckReport, ExtraOutput, clipped, first_difference
from gridgraph.checker.run.functions import Function, function_solver
from gridgraph.checker.run.languages import CannotJudge, CompileError
from gridgraph.checker.run.program import Program
from gridgraph.checker.run.solvers import Solver, open_program, small_trials
from gridgraph.checker.search import Search
from gridgraph.checker.shrink import Shrinker
from gridgraph.checker.trial import SMALL_CELLS
from gridgraph.checker.verdicts import EXHAUSTED, Verdict
from gridgraph.errors import GridGraphError, InputError, InputTypeError, brief
from gridgraph.problems import Problem, find_problem
from gridgraph.rule import Rule
from gridgraph.validate.cross import cross_validate

AnySolver = Callable[..., object] | str | os.PathLike[str] | Sequence[str]
_Report = TypeVar("_Report", bound=CheckReport)

BUDGET = 25.0  # Seconds.
_SLOW_SHRINKING_SHARE = 0.25  # Shrinking gets only this much of the budget while each run is slow.
_LEAST_SHRINKING_SECONDS = 2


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
    Problem, or a bare rule. `budget` is the seconds for searching, and again for shrinking.
    The limits, in seconds and megabytes for one run, replace the defaults. `takes` names the
    form in which a function takes its input. docs/checking.md has the details.

    >>> def ignores_walls(text):
    ...     rows, cols = map(int, text.split()[:2])
    ...     return rows + cols - 1
    >>> report = check(ignores_walls, "boj-2206")
    >>> report.ok, report.input, report.expected, report.actual, report.mistake
    (False, '1 4\\n0110\\n', '-1', '4', 'never-recorded')
    """
    problem = problem_of_rule(problem) if isinstance(problem, Rule) else find_problem(problem)
    require_settings(seed, budget)
    for name, limit in ("time limit", time_limit), ("memory limit", memory_limit):
        if limit is not None:
            _require_positive(name, limit)
    report = CheckReport(problem, Verdict.PASSED, int(seed))
    problem = problem.keeping_tables()
    try:
        with _opened(solver, problem, takes) as opened:
            report = replace(report, takes=opened.takes if isinstance(opened, Function) else None)
            report = replace(report, entry=opened.function if isinstance(opened, Program) else None)
            return Check(Judge(opened, problem, time_limit, memory_limit), report, budget, progress).run()
    except CompileError as error:
        return replace(report, verdict=Verdict.COMPILE_ERROR, stderr=clipped(str(error)))
    except CannotJudge as error:
        return replace(report, verdict=Verdict.INCONCLUSIVE, obstacle=str(error))


def require_settings(seed: int, budget: float) -> None:
    if not isinstance(seed, Integral) or seed < 0:
        raise InputError(f"the seed is a whole number from 0, not {brief(seed)}")
    _require_positive("budget", budget)


def _require_positive(name: str, value: float) -> None:
    if not (isinstance(value, Real) and 0 < value < 1e9):
        raise InputError(f"the {name} is a number above 0 and below 1e9, not {brief(value)}")


@contextmanager
def _opened(solver: AnySolver, problem: Problem, takes: str | None) -> Iterator[Solver]:
    if callable(solver):
        yield function_solver(solver, problem, takes, small_trials(problem))
        return
    words = solver if isinstance(solver, list | tuple) else [solver]
    if not all(isinstance(word, str | os.PathLike) for word in words):
        raise InputTypeError(f"a solver is a function, a source file or a list of words, not {brief(solver)}")
    if takes is not None:
        raise InputError("takes= is for a function; a program reads standard input")
    with open_program(solver, problem) as program:
        yield program


@dataclass(frozen=True)
class Check(Generic[_Report]):
    """One check in progress. It searches for a failure, and then explains the one that it found."""

    judge: Judge
    report: _Report  # What is known before the search.
    budget: float
    progress: bool
    diagnoses: bool = True

    def run(self) -> _Report:
        search, report, failure = self._search()
        if failure is None:
            if doubt := self.judge.problem.doubt_about_pass():
                return replace(report, verdict=Verdict.INCONCLUSIVE, obstacle=doubt)
            gap = search.evidence.gap()
            return replace(report, verdict=Verdict.INCONCLUSIVE, gap=gap) if gap else report
        if finder := self._answer_finder(failure):
            return self._look_past_extras(report, failure, finder)
        return self._explain(report, failure)

    def _search(self) -> tuple[Search, _Report, Judged | None]:
        search = Search(self.judge, self.report.seed, self.budget)
        failure = search.first_failure(self.progress)
        if not any(search.tried.values()):
            raise InputError(f"no valid input of {self.judge.problem.name} was found; loosen its fault=")
        return search, replace(self.report, tried=search.tried, cut_short=tuple(search.cut_short)), failure

    def _answer_finder(self, failure: Judged) -> AnswerFinder | None:
        """Where the answer is, if the solver prints more than that."""
        if failure.verdict != Verdict.WRONG_ANSWER or not is_too_long(failure.run.output, failure.trial):
            return None
        results = [failure, *self.judge.in_haste().run_all(sample_trials(self.judge.problem))]
        ended = (result for result in results if result.verdict in (Verdict.PASSED, Verdict.WRONG_ANSWER))
        return learn_places([(result.run.output, result.trial) for result in ended])

    def _look_past_extras(self, report: _Report, found: Judged, finder: AnswerFinder) -> _Report:
        """Search again, judging only the answer within each output. A failure there matters more."""
        extra = ExtraOutput(clipped(found.run.output.strip()), finder.places[0].name)
        lenient = replace(self, judge=replace(self.judge, finder=finder))
        search, inner_report, failure = lenient._search()
        if failure and not _may_be_from_printing(failure):
            return lenient._explain(replace(inner_report, extra_output=extra), failure)
        right = count(sum(search.tried.values()) - bool(failure), "input")
        advice = (
            "The right answer is there, but so is other output, which a judge rejects. Remove it, or print "
            f"it to standard error, and check again. (The answer {extra.place} was right on {right}.)"
        )
        return self._explain(report, found, Diagnosis("extra-output", advice))

    def _explain(self, report: _Report, found: Judged, diagnosis: Diagnosis | None = None) -> _Report:
        """Shrink and diagnose a failure. After Ctrl-C, the report has the best that is known so far."""
        hasty = found.verdict in EXHAUSTED
        best, minimal, interrupted, out_of_time = found, False, False, False
        with progress_bar("Shrinking", None, self.progress) as advance:
            shrinker = Shrinker(self.judge.in_haste() if hasty else self.judge, found, lambda: advance(1))
            try:
                minimal = shrinker.shrink(self._shrinking_deadline(hasty))
                best = self._confirmed(shrinker.steps)
                minimal = minimal and best.trial is shrinker.best.trial
                seconds = max(self.budget, BUDGET)
                if self.diagnoses and diagnosis is None:
                    diagnosis = diagnose(self.judge, (best, found), report.seed, seconds)
            except TimeoutError:
                out_of_time = True
            except KeyboardInterrupt:
                interrupted = True
                if best is found:
                    best = shrinker.steps[0]  # What was shrunk in haste has not been confirmed.
            _vouch_for(best)
        wrong = best.verdict == Verdict.WRONG_ANSWER
        return replace(
            report,
            verdict=best.verdict,
            trial=best.trial,
            actual=clipped(best.run.output.strip()),
            difference=first_difference(best.trial, best.run.output) if wrong else "",
            stderr=clipped(best.run.errors),
            detail=best.run.detail,
            mistake=diagnosis and diagnosis.name,
            diagnosis=diagnosis and diagnosis.advice,
            found_shape=found.trial.case.grid.shape,
            minimal=minimal,
            interrupted=interrupted,
            diagnosis_cut_short=out_of_time,
        )

    def _shrinking_deadline(self, hasty: bool) -> Callable[[Judged], float]:
        """The time starts again whenever the input has halved, so that good progress is never cut off."""
        began, size_then = time.monotonic(), math.inf

        def deadline(best: Judged) -> float:
            nonlocal began, size_then
            if not hasty and best.trial.size <= size_then / 2:
                began, size_then = time.monotonic(), best.trial.size
            seconds = self.budget * (_SLOW_SHRINKING_SHARE if hasty or best.trial.size > SMALL_CELLS else 1)
            return began + (seconds if hasty else max(seconds, _LEAST_SHRINKING_SECONDS))

        return deadline

    def _confirmed(self, steps: list[Judged]) -> Judged:
        """The last step of hasty shrinking that also runs out alone, under the full limits."""
        best, low, high = steps[0], 1, len(steps) - 1
        index = high  # An endless search fails at every step, so the last is tried first.
        while low <= high:
            if (again := self.judge.run_alone(steps[index].trial)).verdict in EXHAUSTED:
                best, low = again, index + 1
            else:
                high = index - 1
            index = (low + high) // 2
        return best


def _vouch_for(failure: Judged) -> None:
    """Nobody is blamed for an answer until every engine and the certificate agree on our routes."""
    trial, problem = failure.trial, failure.trial.problem

    def refusal(reason: str, detail: object = "") -> GridGraphError:
        began = f"the input began {brief(trial.input)}"
        return GridGraphError(f"{reason}, so the solver is not blamed; {began}\n{detail}".strip())

    if doubt := problem.doubt_about_answer(*trial.cases):
        raise CannotJudge(doubt)
    if problem.accept and trial.expected_is_right and not trial.passes_accept(trial.expected):
        raise refusal(f"accept= of {problem.name} rejects the problem's own answer {brief(trial.expected)}")
    if failure.verdict != Verdict.WRONG_ANSWER and trial.size > SMALL_CELLS:
        return
    for case in trial.cases:
        question, limit = problem.question(case), problem.limit_for(case)
        if question and (limit or 0) >= 0:
            validation = cross_validate(case.grid, problem.rule_for(case), *question, limit=limit)
            if not validation.ok or validation.answer != problem.cost(case):
                raise refusal("the expected answer failed cross-validation", validation)


def _may_be_from_printing(failure: Judged) -> bool:
    """A trace of a large search can pass any limit, however good the search is."""
    return failure.verdict in (*EXHAUSTED, Verdict.OUTPUT_LIMIT) and failure.trial.size > SMALL_CELLS

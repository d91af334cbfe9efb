"""Investigation: search for a failure, confirm it, shrink it, explain it, and look past it for another."""

import math
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Generic, TypeVar

from gridgraph._util.progress import progress_bar
from gridgraph._util.words import count
from gridgraph.checker.diagnose import diagnose
from gridgraph.checker.extra_output import AnswerFinder, is_too_long, learn_places
from gridgraph.checker.inputs.kinds import sample_trials
from gridgraph.checker.investigation.looking_past import is_more_of_the_same, is_new, scope_without
from gridgraph.checker.judge import Judge, Judged
from gridgraph.checker.lines import point_at
from gridgraph.checker.lines.listing import listing_of
from gridgraph.checker.mistakes.mistake import Diagnosis
from gridgraph.checker.report import CheckReport, ExtraOutput, clipped, first_difference
from gridgraph.checker.run.languages import CannotJudge
from gridgraph.checker.run.program import ShallowStack
from gridgraph.checker.search import Inputs, Scope, Search, new_inputs
from gridgraph.checker.shrink import Shrinker
from gridgraph.checker.trial import SMALL_CELLS
from gridgraph.checker.verdicts import EXHAUSTED, Verdict
from gridgraph.errors import GridGraphError, InputError, brief
from gridgraph.validate.cross import cross_validate

_Report = TypeVar("_Report", bound=CheckReport)

BUDGET = 25.0  # Seconds.
_SLOW_SHRINKING_SHARE = 0.25  # Shrinking gets only this much of the budget while each run is slow.
_LEAST_SHRINKING_SECONDS = 2
_LATER_SHARE = 1 / 3  # Of the budget, for a search that follows a failure.
_SURE_CELLS = 120_000  # An edited solver gets the extreme inputs of up to this size, however long they take.
_MOST_LATER_SEARCHES = 2


@dataclass(frozen=True)
class Investigation(Generic[_Report]):
    """One check in progress."""

    judge: Judge
    report: _Report  # What is known before the search.
    budget: float
    progress: bool
    diagnoses: bool = True
    finds_lines: bool = True
    ready_inputs: Inputs | None = None
    scope: Scope = Scope()  # noqa: RUF009 (it is immutable)

    def run(self) -> _Report:
        reports = [self._one_failure()]
        if self.diagnoses:
            try:
                with suppress(CannotJudge, GridGraphError):  # What has been found still stands.
                    self._look_past(reports)
            except KeyboardInterrupt:
                reports[0] = replace(reports[0], interrupted=True)
        first, *others = sorted(reports, key=lambda report: not report.is_explained)
        return replace(first, also=tuple(others))

    def _one_failure(self) -> _Report:
        search, report, failure = self._search()
        if failure is None:
            report = replace(report, lines_printed=search.most_lines_printed)
            if doubt := self.judge.problem.doubt_about_pass():
                return replace(report, verdict=Verdict.INCONCLUSIVE, obstacle=doubt)
            gap = search.evidence.gap()
            return replace(report, verdict=Verdict.INCONCLUSIVE, gap=gap) if gap else report
        if finder := self._answer_finder(failure):
            return self._look_past_extras(report, failure, finder)
        return self._explain(report, failure)

    def _look_past(self, reports: list[_Report]) -> None:
        """While the last failure is degenerate or has no cause, search without it. Add each that is new."""
        later = self._shortened(most_cells_when_late=0)
        for _ in range(_MOST_LATER_SEARCHES):
            if (scope := scope_without(reports[-1], later.scope)) is None:
                return
            later = replace(later, scope=scope)
            _, searched, failure = later._search()
            if failure is None or is_more_of_the_same(failure, searched, reports[-1]):
                return
            if not is_new(report := later._explain(searched, failure), reports):
                return
            reports.append(report)

    def _shortened(self, most_cells_when_late: int) -> "Investigation[_Report]":
        scope = self.scope._replace(most_cells_when_late=most_cells_when_late)
        return replace(self, budget=self.budget * _LATER_SHARE, scope=scope)

    def _search(self) -> tuple[Search, _Report, Judged | None]:
        inputs = self.ready_inputs or new_inputs(self.judge.problem, self.report.seed)
        search = Search(self.judge, inputs, self.budget, self.scope)
        failure = search.first_failure(self.progress)
        if not any(search.tried.values()) and self.scope == Scope():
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
            shrinker = Shrinker(
                self.judge.in_haste() if hasty else self.judge, found, lambda: advance(1), self.scope.skips
            )
            try:
                minimal = shrinker.shrink(self._shrinking_deadline(hasty))
                best = self._confirmed(shrinker.steps)
                minimal = minimal and best.trial is shrinker.best.trial
                seconds = max(self.budget, BUDGET)
                if self.diagnoses and diagnosis is None:
                    diagnosis = diagnose(self.judge, (best, found), report.seed, seconds, self.scope.skips)
            except TimeoutError:
                out_of_time = True
            except (KeyboardInterrupt, ShallowStack) as stop:
                interrupted = isinstance(stop, KeyboardInterrupt)
                if best is found:
                    best = shrinker.steps[0]  # What was shrunk in haste has not been confirmed.
            _vouch_for(best)
        wrong = best.verdict == Verdict.WRONG_ANSWER
        report = replace(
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
            sought=("cause",) if self.diagnoses and not (interrupted or out_of_time) else (),
        )
        return self._with_line(report, best, found) if self.finds_lines and not interrupted else report

    def _with_line(self, report: _Report, best: Judged, found: Judged) -> _Report:
        def passes(edited: Judge) -> bool:
            shorter = self._shortened(max(_SURE_CELLS, found.trial.size))
            inputs = new_inputs(edited.problem, report.seed + 1)
            return Search(edited, inputs, shorter.budget, shorter.scope).first_failure(progress=False) is None

        # While an earlier bug remains no edit can pass, so only the place of a crash is sought.
        seconds = self.budget if self.scope == Scope() else 0
        try:
            with progress_bar("Looking for the line (Ctrl-C skips this)", None, self.progress):
                pointer = point_at(self.judge, (best, found), report.seed, seconds, passes)
        except KeyboardInterrupt:
            return replace(report, interrupted=True)
        except CannotJudge:  # A reference failed on another input. The failure that was found still stands.
            return report
        sought = ("line",) if seconds and listing_of(self.judge.solver) else ()
        return replace(report, pointer=pointer, sought=report.sought + sought)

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

"""One bug can hide another. This says when to search again, what to leave out, and what counts as new."""

from collections.abc import Sequence

from gridgraph.checker.judge import Judged
from gridgraph.checker.report import CheckReport
from gridgraph.checker.search import Scope
from gridgraph.checker.trial import Trial
from gridgraph.checker.verdicts import Verdict

_FEW_INPUTS = 8


def is_degenerate(trial: Trial) -> bool:
    return trial.is_degenerate


def has_no_route(trial: Trial) -> bool:
    return trial.cost is None


def is_one_line(trial: Trial) -> bool:
    return any(min(case.grid.shape[-2:]) == 1 for case in trial.cases)


def has_k_of_zero(trial: Trial) -> bool:
    return any(case.k == 0 for case in trial.cases)


EDGE_CASES = (has_no_route, is_one_line, has_k_of_zero)


def scope_without(report: CheckReport, scope: Scope) -> Scope | None:
    """What leaves out failures like this one, or None if there is no reason to search again."""
    if (trial := report.trial) is None or report.interrupted or (report.pointer and report.pointer.is_fix):
        return None
    if report.extra_output or report.mistake == "extra-output":  # That has been looked past already.
        return None
    kinds = [is_degenerate] if trial.is_degenerate else [] if report.mistake else EDGE_CASES
    alike = [holds for holds in kinds if holds(trial)]
    if alike:
        return scope._replace(skips=lambda other: scope.skips(other) or any(holds(other) for holds in alike))
    if report.mistake or report.verdict not in (Verdict.WRONG_ANSWER, Verdict.CRASH):
        return None
    if sum(report.tried.values()) == 1:  # It may never get an input right.
        return None
    return scope._replace(overlooks=scope.overlooks | {report.verdict})


def is_more_of_the_same(failure: Judged, searched: CheckReport, before: CheckReport) -> bool:
    """Did it fail again at once, in a way that no model could say more about?"""
    could_be_named = failure.verdict == Verdict.WRONG_ANSWER and not before.mistake
    return failure.verdict == before.verdict and sum(searched.tried.values()) == 1 and not could_be_named


def is_new(report: CheckReport, known: Sequence[CheckReport]) -> bool:
    """Without a cause or a line, two failures of one verdict cannot be told apart.

    But a degenerate one is taken for a bug of its own if the solver then gets several inputs right.
    """
    if report.mistake:
        return all(report.mistake != other.mistake for other in known)
    if report.lines:
        return all(report.lines != other.lines for other in known)
    before = known[-1].trial
    if before and before.is_degenerate and sum(report.tried.values()) > _FEW_INPUTS:
        return True
    return all(report.verdict != other.verdict for other in known)

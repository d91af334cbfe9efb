"""CheckReports: the reports on many solvers, which print as one table."""

import textwrap
from collections import Counter
from typing import Any

from gridgraph._util.columns import text_table
from gridgraph._util.words import count, format_shape
from gridgraph.checker.report import CheckReport
from gridgraph.errors import printable

_HEADER = ("file", "verdict", "map", "line", "cause")
_LONGEST_CAUSE = 100


class CheckReports(list[CheckReport]):
    """A list, in the order of the files. It is true if they all passed."""

    def __bool__(self) -> bool:
        return all(self)

    def to_json(self) -> list[dict[str, Any]]:
        return [report.to_json() for report in self]

    def render(self, color: bool = False) -> str:
        rows = [
            _row("  also" if index else str(report.file), one)
            for report in self
            for index, one in enumerate((report, *report.also))
        ]
        tally = ", ".join(
            f"{number} {verdict}" for verdict, number in Counter(one.verdict for one in self).items()
        )
        summary = printable(
            f"{count(len(self), 'file')} on {self[0].problem.name}: {tally}. Seed: {self[0].seed}."
        )
        advice = (
            ""
            if self
            else "\nFor a failing input and the whole report, check that file alone, or use --json."
        )
        return f"{text_table(_HEADER, rows, left=len(_HEADER))}\n\n{summary}{advice}"

    def __repr__(self) -> str:
        return self.render()


def _row(name: str, report: CheckReport) -> list[str]:
    shape = format_shape(report.trial.case.grid.shape) if report.trial else ""
    cause = textwrap.shorten(_cause(report), _LONGEST_CAUSE, placeholder="...")
    cells = name, report.verdict, shape, ", ".join(map(str, report.lines)), cause
    return [printable(cell).replace("\n", r"\n") for cell in cells]


def _cause(report: CheckReport) -> str:
    if report.mistake or report.obstacle or report.gap:
        return report.mistake or report.obstacle or report.gap or ""
    if report.pointer and report.pointer.is_fix:
        return "one edit there mends it"
    if report.trial is None and not report.ok:
        return next((line for line in report.stderr.splitlines() if "error" in line.lower()), "")
    if report.is_chatty:
        return f"it printed {report.lines_printed:,} lines"
    return report.detail

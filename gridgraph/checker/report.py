"""CheckReport: the outcome of a check, for people and for programs."""

import re
import textwrap
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import zip_longest
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from gridgraph._util.arrays import Ints
from gridgraph._util.words import count, format_shape
from gridgraph.checker.lines import Pointer
from gridgraph.checker.trial import SMALL_CELLS, Trial
from gridgraph.checker.verdicts import EXHAUSTED, Verdict
from gridgraph.errors import InputError, printable
from gridgraph.problems import Case, Problem
from gridgraph.rules import DayAndNight

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_LONGEST_INPUT = 25_000  # Characters. Past this, nobody would paste it.
_LONGEST_LINE, _MOST_LINES = 200, 16  # Of a solver's or a compiler's output.
_KEPT_OUTPUT = 10_000
_LONGEST_TITLE_PART = 24
_LONGEST_BY_EYE = 40  # Characters of an output, or cells of a route.
_VALUE = re.compile(r"[^\s\[\],]+")
_TOO_SLOW = (
    "Only a large input showed this. Look for work that is repeated, such as a cell that is queued many "
    "times or a new search for each wall, and for arrays that are larger than they need be."
)
_TOO_SMALL = (
    "Only a large input showed this. Look for something of a fixed size: an array or a queue that is too "
    "short, an integer that is too narrow, an infinity that is too low, or recursion that goes too deep."
)
_BY_HAND = "Step through the solver on this input, and see where it first does what you do not expect."
_MANY_LINES = 10  # Fewer may be a runtime's own warnings.
_CHATTY_ADVICE = "They were not judged, but on a judge they take time, and can pass its limit on output."
_THIN_ADVICE = (
    "That is too little for a pass. Declare the problem's conditions in fields that maps are made to fit, "
    "such as sides=, cells=, k= and counts=, or give repair= beside fault=."
)


class ExtraOutput(NamedTuple):
    """What a solver prints beside its answer was overlooked, to find a second fault."""

    example: str  # One whole output.
    place: str  # Where the answer is in it, such as "at the end".


@dataclass(frozen=True, repr=False)
class CheckReport:
    """It is true if the solver passed, and it prints as the command line's report."""

    problem: Problem
    verdict: Verdict
    seed: int
    tried: Mapping[str, int] = field(default_factory=dict)  # Inputs run, by kind.
    cut_short: tuple[str, ...] = ()  # The kinds that the time budget ended.
    trial: Trial | None = None  # The smallest failing input.
    actual: str | None = None
    difference: str = ""  # Where a long wrong answer first differs from the right one.
    stderr: str = ""  # The solver's or the compiler's.
    detail: str = ""
    mistake: str | None = None  # The name of the diagnosis.
    diagnosis: str | None = None
    found_shape: tuple[int, ...] | None = None  # Before shrinking.
    minimal: bool = False  # Did shrinking end because nothing more could be removed?
    interrupted: bool = False
    diagnosis_cut_short: bool = False
    takes: str | None = None  # The form in which a function was given its input.
    extra_output: ExtraOutput | None = None
    gap: str | None = None  # Why the inputs, all of which the solver got right, are too few for a pass.
    obstacle: str | None = None  # Why the solver could not be run, where the fault may be ours.
    entry: str | None = None  # The name of the function that was called in a source file.
    file: str | None = None  # The solver's, as it was given.
    pointer: Pointer | None = None
    also: tuple["CheckReport", ...] = ()  # Further failures, found by searching without this one.
    lines_printed: int = 0  # The most that one run printed beside a right answer.
    sought: tuple[str, ...] = ()  # What was looked for, to explain the failure: "cause" and "line".

    @property
    def ok(self) -> bool:
        return self.verdict == Verdict.PASSED

    @property
    def input(self) -> str | None:
        return self.trial.input if self.trial else None

    @property
    def expected(self) -> str | None:
        return self.trial.expected if self.trial else None

    @property
    def lines(self) -> tuple[int, ...]:
        """The lines of the source that the report points at, counted from 1."""
        return self.pointer.lines if self.pointer else ()

    @property
    def is_explained(self) -> bool:
        return bool(self.mistake or self.pointer)

    @property
    def is_chatty(self) -> bool:
        return self.lines_printed >= _MANY_LINES

    def __bool__(self) -> bool:
        return self.ok

    def to_json(self) -> dict[str, Any]:
        """What `--json` prints."""
        facts: dict[str, Any] = {"verdict": str(self.verdict), "ok": self.ok, "problem": self.problem.name}
        facts |= {"file": self.file, "lines": list(self.lines), "also": [one.to_json() for one in self.also]}
        names = ["seed", "tried", "cut_short"]
        if not self.ok:
            names += ["input", "expected", "actual", "diagnosis", "mistake", "detail", "stderr"]
            names += ["minimal", "interrupted", "gap", "obstacle"]
            facts["extra_output"] = self.extra_output and self.extra_output.example
        return facts | {name: getattr(self, name) for name in names}

    def render(self, color: bool = False) -> str:
        later = (one._rendered(f"ALSO {one.verdict.upper()}", color) for one in self.also)
        return "\n\n".join([self._rendered(f"{self.verdict.upper()} on {self.problem.name}", color), *later])

    def _rendered(self, heading: str, color: bool) -> str:
        if self.detail:
            heading += f": {self.detail}"
        parts = [printable(heading)]
        if self.obstacle:
            prose, gap, verbatim = printable(self.obstacle).partition("\n\n")
            parts.append(_wrapped(prose) + gap + verbatim)
        if self.gap:
            parts.append(_wrapped(f"The solver made no mistake, but {self.gap}. {_THIN_ADVICE}"))
        if self.extra_output:
            parts += _about_extra_output(self.extra_output)
        if self.trial:
            parts += self._failure(self.trial, color)
        if self.stderr.strip():
            parts.append(f"{'Error output' if self.trial else 'The compiler said'}:\n{_excerpt(self.stderr)}")
        if self.diagnosis:
            parts.append(_wrapped(f"Likely cause: {self.diagnosis}"))
        elif self.trial and not self.pointer and (advice := self._without_explanation(self.trial)):
            parts.append(_wrapped(advice))
        if self.pointer:
            parts.append(printable(self.pointer.text))
        if self.is_chatty:
            printed = f"On one input it printed {self.lines_printed:,} lines beside its answer."
            parts.append(_wrapped(f"{printed} {_CHATTY_ADVICE}"))
        if self.verdict != Verdict.COMPILE_ERROR and not self.obstacle:
            parts.append(_wrapped(self._history()))
        return "\n\n".join(parts)

    def plot(self) -> "Axes":
        """Draw the failing map, with a right route if there is one."""
        from gridgraph.draw.plot.maps import plot_map, plot_route

        if self.trial is None:
            raise InputError(f"there is no failing map to draw; the verdict is {str(self.verdict)!r}")
        case, expected, actual = self.trial.case, self.trial.expected, self.actual or ""
        if self.trial.earlier:  # The last case is drawn, so the last lines go with it.
            expected, actual = expected.rpartition("\n")[2], actual.rpartition("\n")[2]
        got = _in_a_few_words(actual) if self.verdict == Verdict.WRONG_ANSWER else self.verdict
        k = "" if case.k is None else f", K = {case.k}"
        title = f"{self.problem.name}{k}: expected {_in_a_few_words(expected)}, got {got}"
        if route := self.problem.route(case):
            return plot_route(route, title=title)
        return plot_map(case.grid, *(ends if len(ends) else None for ends in self._ends(case)), title=title)

    def __repr__(self) -> str:
        return self.render()

    def _without_explanation(self, trial: Trial) -> str:
        """What was looked for in vain, and what is left to do."""
        in_vain = ""
        if "cause" in self.sought:
            found = (
                " and for the line at fault, and found neither"
                if "line" in self.sought
                else ", and found none"
            )
            in_vain = f"The checker looked for a likely cause{found}. "
        if trial.size > SMALL_CELLS:
            return in_vain + (_TOO_SLOW if self.verdict in EXHAUSTED else _TOO_SMALL)
        return in_vain and in_vain + _BY_HAND

    def _failure(self, trial: Trial, color: bool) -> list[str]:
        shown = trial.input.rstrip()
        if len(shown) > _LONGEST_INPUT:
            shown = f"({len(shown):,} characters: --save FILE writes it, and --json and .input hold it)"
        expected, actual = _excerpt(trial.expected), _excerpt(self.actual or "") or "(nothing)"
        wanted = "Expected, for example" if self.problem.accept else "Expected"
        wanted = wanted if trial.expected_is_right else "The rule gives"
        if self.problem.accept or "\n" in expected + actual:
            outputs = f"{wanted}:\n{expected}\nActual:\n{actual}"
        else:
            outputs = f"{wanted}: {expected}\nActual:   {actual}"
        parts = [f"Input:\n{shown}", outputs + (f"\n{self.difference}" if self.difference else "")]
        if trial.case.size <= SMALL_CELLS and (reason := self.problem.reason(trial.case)):
            parts.append(f"Why{', in the last case' if trial.earlier else ''}:\n{printable(reason)}")
        elif self.problem.rule is not None:  # Otherwise a drawing would only repeat the input.
            parts.append(self._drawing(trial, color))
        return parts

    def _drawing(self, trial: Trial, color: bool) -> str:
        from gridgraph.draw.terminal import draw_map

        case, route = trial.case, self.problem.route(trial.case)
        heading = "A right route" if route else f"There is no route{self._why_no_route(case)}"
        if trial.earlier:
            heading += " in the last case"
        if route and route.cost > route.steps and isinstance(self.problem.rule_for(case), DayAndNight):
            heading += f", with {count(int(route.cost) - route.steps, 'wait')} for day"
        drawing = draw_map(case.grid, route, color=color, ends=self._ends(case), legend=True)
        if route and (self.problem.extras or self.problem.values) and route.steps < _LONGEST_BY_EYE:
            passed = case.cells[tuple(route.path.T)].tolist()  # The route's marks hide them.
            drawing += f"\nThe route's cells: {' '.join(map(str if self.problem.values else chr, passed))}"
        return f"{heading}:\n{drawing}"

    def _why_no_route(self, case: Case) -> str:
        """What a drawing cannot show: a limit, or a wall under the mark of an end."""
        for end, places in zip(("start", "goal"), self._ends(case), strict=True):
            if case.grid.walls[tuple(places.T)].all():
                return f", and the {end} is a wall"
        return "" if self.problem.limit is None else " within the limit"

    def _ends(self, case: Case) -> tuple[Ints, Ints]:
        """The starts and goals. Without a rule, a corner need not be one."""
        problem, (start, goals) = self.problem, self.problem.ends(case)
        has_start = problem.rule or problem.start or case.start
        has_goal = problem.rule or problem.goal or case.goal
        return np.array([start] if has_start else []), np.array(goals if has_goal else [])

    def _history(self) -> str:
        """What was tried, and how far shrinking got."""
        total, kinds = sum(self.tried.values()), [kind for kind, number in self.tried.items() if number]
        if self.trial is None:
            tally = ", ".join(f"{self.tried[kind]:,} {kind}" for kind in kinds)
            story = f"Right on {count(total, 'input')}: {tally}."
            if self.ok:
                story += " That is evidence, and no proof."
            if self.cut_short:
                story += f" The time budget cut some kinds short ({', '.join(self.cut_short)}): see --budget."
        else:
            size = format_shape(self.found_shape or ())
            story = f"Input {total:,} failed ({kinds[-1]}, {size}). "
            if self.minimal:
                story += "It was shrunk until nothing more could be removed."
            else:
                story += f"Shrinking {'was interrupted' if self.interrupted else 'stopped early'}."
            if self.diagnosis_cut_short:
                story += " The time ran out before a cause was found: see --budget."
        called = f" The function was called with takes={self.takes!r}." if self.takes else ""
        if self.entry:
            called = f" The function {printable(self.entry)} was called."
        return f"{story}{called} Seed: {self.seed}."


def _about_extra_output(extra: ExtraOutput) -> list[str]:
    advice = (
        f"Remove the rest, or print it to standard error. Second, the answer {extra.place} was judged by "
        "itself, and the solver still fails:"
    )
    heading = "First, the solver prints more than the answer, which a judge rejects. For example:"
    return [f"{_wrapped(heading)}\n{_excerpt(extra.example)}", _wrapped(advice)]


def _in_a_few_words(output: str) -> str:
    words = " ".join(output.split(maxsplit=_LONGEST_TITLE_PART))
    return f"{words[:_LONGEST_TITLE_PART]}..." if len(words) > _LONGEST_TITLE_PART else words or "nothing"


def first_difference(trial: Trial, output: str) -> str:
    """Where a wrong answer first goes wrong, if the right one is too long to compare by eye."""
    if trial.problem.accept or len(trial.expected) < _LONGEST_BY_EYE:
        return ""
    row_end, row = ("],", "row") if trial.problem.layout.is_json else ("\n", "line")
    rights, actuals = (
        (_VALUE.findall(part) for part in text.strip().split(row_end)) for text in (trial.expected, output)
    )
    for number, rows in enumerate(zip_longest(rights, actuals, fillvalue=()), 1):
        for place, (right, actual) in enumerate(zip_longest(*rows, fillvalue=""), 1):
            if not trial.same(right, actual):
                words = f"expected {_in_a_few_words(right)}, got {_in_a_few_words(actual)}"
                return printable(f"They first differ at value {place:,} of {row} {number:,}: {words}.")
    return ""


def clipped(output: str) -> str:
    """An output that is short enough to keep."""
    half = _KEPT_OUTPUT // 2
    return output if len(output) <= _KEPT_OUTPUT else f"{output[:half]}\n...\n{output[-half:]}"


def _excerpt(output: str) -> str:
    """The two ends of an output, safe to print."""
    lines = output.strip().replace("\r\n", "\n").expandtabs(4).split("\n")
    if len(lines) > _MOST_LINES:
        lines[_MOST_LINES // 2 : -_MOST_LINES // 2] = ["..."]
    shortened = (line if len(line) <= _LONGEST_LINE else f"{line[:_LONGEST_LINE]}..." for line in lines)
    return "\n".join(map(printable, shortened))


def _wrapped(text: str) -> str:
    return textwrap.fill(text, 80, break_on_hyphens=False)

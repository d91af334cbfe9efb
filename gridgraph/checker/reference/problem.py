"""against: declare a problem by its inputs alone, and take its answers from the reference."""

import os
import re
from dataclasses import replace
from numbers import Real
from pathlib import Path
from typing import Any

from gridgraph.checker.reference.program import Reference
from gridgraph.checker.run.languages import SUFFIXES, CannotJudge
from gridgraph.checker.trial import make_trial
from gridgraph.errors import InputError, InputTypeError, LimitError, brief
from gridgraph.io.files import read_bytes
from gridgraph.problems import Case, Problem

PATIENCE = 5.0  # Seconds.
REFUSED_FIELDS = ("answer", "limit", "prints")  # They make an output, as the reference does.

_WHOLE = re.compile(r"0|-?[1-9][0-9]{0,99}")
_TRUTHS = {"true": True, "false": False, "True": True, "False": False}
_USUAL_NO_ROUTE = "-1"


def against(reference: str | os.PathLike[str], *, patience: float = PATIENCE, **fields: Any) -> Problem:
    """The problem that a slow but right program solves, to pass to `check`.

    `reference` is a source file, and `patience` is its CPU time for one run, in seconds. `fields` are
    those of `Problem`, such as `input="H W K; rows", k=(0, 5)`. With `no_route=None`, the maps for
    which it prints -1 are left out.
    """
    if not isinstance(reference, str | os.PathLike):
        raise InputTypeError(
            f"the reference is a source file, not {brief(reference)}; for a function, use Problem(answer=)"
        )
    path = Path(reference)
    read_bytes(path)  # A file that is missing is refused before any work.
    if path.suffix.lower() not in SUFFIXES:
        raise InputError(f"the reference {brief(path.name)} is not a source file ({' '.join(SUFFIXES)})")
    if not (isinstance(patience, Real) and 0 < patience < 1e9):
        raise InputError(f"patience is a number of seconds above 0, not {brief(patience)}")
    for name in REFUSED_FIELDS:
        if name in fields:
            raise InputError(f"{name}= does not go with a reference, which prints the answer itself")
    declared = {"name": f"the problem of {path.name}", "open_corners": True, **fields}
    problem = Problem(**declared, answer=_unknown)
    # The reference gets one case at a time, and whatever it prints is right.
    cases = problem.cases and (1, problem.cases[1])
    shell = replace(problem, accept=_prints_something, cases=cases, label="")
    return _AnsweredProblem(**declared, answer=Reference(path, shell, patience))


def _unknown(case: Case) -> str:
    return "?"


def _prints_something(case: Case, output: str) -> bool:
    return bool(output)


class _AnsweredProblem(Problem):
    """A case that the reference is too slow for is not allowed, and so is never made an input."""

    @property
    def reference(self) -> Reference:
        assert isinstance(self.answer_function, Reference)
        return self.answer_function

    def allows(self, case: Case) -> bool:
        return super().allows(case) and self.reference(case) is not None

    def solve(self, case: Case) -> Any:
        """The reference's output as a value, so that tuning and diagnosis can compare numbers."""
        if not self.allows(case):
            raise LimitError(f"the reference cannot answer the input {brief(self.write(case))}")
        output, label = str(self.reference(case)), self.label.replace("{}", "1").strip()
        if not output.startswith(label):
            what = f"does not begin its output with {brief(label)}, so the solver is not blamed. See --label."
            raise CannotJudge(self.reference.complaint(what, {"Input": self.write(case), "Output": output}))
        output = output.removeprefix(label).lstrip()
        if output == (_USUAL_NO_ROUTE if self.no_route is None else str(self.no_route)):
            return None
        if self.layout.is_json and output in _TRUTHS:
            return _TRUTHS[output]
        return int(output) if _WHOLE.fullmatch(output) else output

    def is_quick(self, case: Case) -> bool:
        return self.reference.pace.is_quick(case.size)

    def doubt_about_pass(self) -> str | None:
        return self.reference.pace.overrun

    def doubt_about_answer(self, *cases: Case) -> str | None:
        """The answer was put together case by case, and perhaps in a host. A new process must agree."""
        trial, output = make_trial(self, *cases), self.reference.fresh_output(*cases)
        if trial is None or output is None or trial.accepts(output):
            return None
        if len(cases) > 1:
            what = (
                "prints one thing for these cases together and another for each alone, so the solver is not "
                "blamed. If it numbers its cases, say how, as in --label 'Case #{}: '. If not, it may carry "
                "something over from one case to the next."
            )
        else:
            what = "gave two different outputs for the same input, so the solver is not blamed."
        first, second = ("Each alone", "Together") if len(cases) > 1 else ("One output", "The other")
        return self.reference.complaint(what, {"Input": trial.input, first: trial.expected, second: output})

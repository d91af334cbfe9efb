"""Reference: runs a user's program for the right output, and says what went wrong if it gives none."""

import math
import re
import time
import weakref
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import Any

from gridgraph._util.lazy import lazy
from gridgraph._util.words import count, format_shape
from gridgraph.checker.inputs.drafter import Drafter
from gridgraph.checker.reference.pace import Pace
from gridgraph.checker.run.languages import CannotJudge, CompileError
from gridgraph.checker.run.program import Program
from gridgraph.checker.run.solvers import open_program
from gridgraph.checker.run.system import judge_like_limits
from gridgraph.checker.trial import Trial, make_trial
from gridgraph.checker.verdicts import EXHAUSTED, Limits, Run, Verdict
from gridgraph.problems import Case, Problem

_MEGABYTES = 2048
_TINY_CELLS = 9  # Even a search of every route ends on such a map.
_MOST_SHOWN = 3000  # Characters of an input or an output.
_CHECK_FORMAT = (
    "Either it has a fault, or it is not meant for such an input: see --input, --wall and --sides."
)
_FAILURES = {
    Verdict.CRASH: "crashed",
    Verdict.TIME_LIMIT: "timed out",
    Verdict.MEMORY_LIMIT: "ran out of memory",
    Verdict.OUTPUT_LIMIT: "did not stop printing",
}


class Reference:
    """It is built on first use, and ended when it is collected. So it can be pickled.

    `shell` is the problem with no answers of its own. `patience` is the CPU time for one run, in seconds.
    """

    def __init__(self, path: Path, shell: Problem, patience: float) -> None:
        self.path, self.shell, self.patience = path.absolute(), shell, patience
        self.pace = Pace(patience)
        self._outputs: dict[str, str] = {}  # By input.
        self._program: Program | None = None

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_outputs": {}, "_program": None}

    def __call__(self, case: Case) -> str | None:
        """What it prints for one valid case. It is None if the case is too large for it."""
        if (known := self._outputs.get(self.shell.write(case))) or case.size > self.pace.most_cells:
            return known
        trial = self._trial(case)
        run, seconds = self._timed_run(trial)
        self.pace.note(case.size, seconds)
        if run.verdict == Verdict.PASSED and not self.pace.has_time_for(seconds):
            run = Run(Verdict.TIME_LIMIT, detail=f"it took {seconds:.1f} s, after too many such runs")
        if run.verdict in EXHAUSTED and case.size > self._smallest_size:
            self._give_up(trial, run)
            return None
        self._outputs[trial.input] = self._printed(trial, run)
        return self._outputs[trial.input]

    def fresh_output(self, *cases: Case) -> str | None:
        """What a new process prints for the whole input. It is None if the time is too short for that."""
        trial = self._trial(*cases)
        # A host's output is taken only if the trial accepts it, and this one accepts nothing.
        run, _ = self._timed_run(replace(trial, problem=replace(self.shell, accept=None), expected=""))
        return None if run.verdict in EXHAUSTED else self._printed(trial, run)

    def complaint(self, what: str, shown: dict[str, str]) -> str:
        """A sentence on what the reference did, and then each text under its heading."""
        texts = (f"{heading}:\n{_shortened(text)}" for heading, text in shown.items() if text.strip())
        return "\n\n".join([f"The reference {self.path.name} {what}", *texts])

    @lazy
    def _smallest_size(self) -> int:
        """If it cannot finish on a map of so few cells, leaving out the larger ones is no help."""
        floors = self.shell.floors[0] if self.shell.floors else 1
        return max(_TINY_CELLS, floors * math.prod(Drafter(self.shell, 0).fit(1, 1)))

    def _trial(self, *cases: Case) -> Trial:
        trial = make_trial(self.shell, *cases)
        assert trial
        return trial

    def _timed_run(self, trial: Trial) -> tuple[Run, float]:
        with judge_like_limits():
            program = self._program or self._open()
            began = time.monotonic()
            try:
                run = program.run(trial, Limits(self.patience, _MEGABYTES))
            except CannotJudge as error:
                raise self._unusable(error, {"Input": trial.input}) from None
        return run, time.monotonic() - began

    def _open(self) -> Program:
        stack = ExitStack()
        try:
            self._program = stack.enter_context(open_program(self.path, self.shell))
        except CompileError as error:
            what = "does not compile, so the solver was not judged."
            raise CannotJudge(self.complaint(what, {"The compiler said": str(error)})) from None
        except CannotJudge as error:
            raise self._unusable(error, {}) from None
        weakref.finalize(self, stack.close)
        return self._program

    def _unusable(self, error: CannotJudge, shown: dict[str, str]) -> CannotJudge:
        """The runner's messages call any program a solver."""
        reason = re.sub(r"\b(The|the|A) solver\b", r"\1 reference", str(error))
        return CannotJudge(self.complaint(f"cannot be used, so the solver was not judged. {reason}", shown))

    def _printed(self, trial: Trial, run: Run) -> str:
        if run.verdict == Verdict.PASSED and (output := run.output.strip()):
            return output
        what = f"{_failure(run)} on the input below, so the solver is not blamed. {_CHECK_FORMAT}"
        raise CannotJudge(self.complaint(what, {"Input": trial.input, "Its error output": run.errors}))

    def _give_up(self, trial: Trial, run: Run) -> None:
        """Halving the size each time keeps the runs that end this way to a few."""
        cells, shape = max(trial.size // 2, self._smallest_size), trial.case.grid.shape
        what = (
            f"{_failure(run)} on the {format_shape(shape)} map below, so maps of over {count(cells, 'cell')} "
            "were then left out. The solver agreed with it on every input that it answered, but that is not "
            "a pass. Give the reference more time with a higher --budget"
        )
        shortest, longest = self.shell.sides[0], int(cells ** (1 / len(shape)))
        if shortest <= longest < self.shell.sides[1]:
            what += f", or check only small maps with --sides {shortest}..{longest}"
        self.pace.give_up(cells, self.complaint(f"{what}.", {"Input": trial.input}))


def _failure(run: Run) -> str:
    return "printed nothing" if run.verdict == Verdict.PASSED else f"{_FAILURES[run.verdict]} ({run.detail})"


def _shortened(text: str) -> str:
    text, half = text.strip("\n"), _MOST_SHOWN // 2
    return text if len(text) <= _MOST_SHOWN else f"{text[:half]}\n...\n{text[-half:]}"

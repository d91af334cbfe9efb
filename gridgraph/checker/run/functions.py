"""A solver that is a Python function. It runs in this process, so it can be a closure or a method."""

import inspect
import io
import math
import sys
import threading
import time
import traceback
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, redirect_stderr, redirect_stdout, suppress
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np
import psutil

from gridgraph._util.words import count
from gridgraph.checker.run.allowance import INTERPRETED
from gridgraph.checker.run.system import ticking
from gridgraph.checker.run.watchdog import OUTPUT_BYTES, TICK, Watchdog, out_of_memory, too_much_output
from gridgraph.checker.trial import Trial
from gridgraph.checker.verdicts import Limits, Run, Verdict
from gridgraph.errors import InputError, brief
from gridgraph.problems import Case, Problem
from gridgraph.problems.case import VALUES

_PROBE_LIMITS = Limits(seconds=0.5, megabytes=256)


def _as_lists(case: Case) -> Any:
    if VALUES in case.grid.data or all(map(str.isdigit, case.grid.symbols)):
        return case.values.tolist()
    return case.cells.view("S1").astype(str).tolist()


def _as_strings(case: Case) -> Any:
    return np.reshape(case.rows, case.grid.shape[:-1]).tolist()


def _beside_the_map(problem: Problem, case: Case) -> list[Any]:
    """K and the coordinates, as the input has them. Only the map is a list of lists or of strings."""
    return [
        value for value in problem.arguments(case) if not isinstance(value, list) or type(value[0]) is int
    ]


# The forms in which a function can take the map. K and any coordinates follow it.
_MAP_FORMS: dict[str, Callable[[Case], Any]] = {
    "lists": _as_lists,
    "strings": _as_strings,
    "grid": lambda case: case.grid,
    "array": lambda case: np.array(_as_lists(case)),
}
FORMS = ("text", *_MAP_FORMS, "stdin")


class _Breach(BaseException):
    """Ends a run at a limit. It is no Exception, so that the solver's `except Exception` lets it through."""


class _Capture(io.StringIO):
    def write(self, text: str) -> int:
        if self.tell() > OUTPUT_BYTES:
            raise _Breach(too_much_output())
        return super().write(text)


@dataclass(frozen=True)
class Function:
    """A Solver that calls `function`, with its input in the form that `takes` names."""

    function: Callable[..., object]
    takes: str
    problem: Problem
    allowance = INTERPRETED._replace(start_seconds=0, effort=4)
    parallel = False

    def run(self, trial: Trial, limits: Limits) -> Run:
        if isinstance(outcome := self.call(trial, limits), Run):
            return outcome
        returned, printed = outcome
        if returned[0] is None and self.takes not in _MAP_FORMS and printed:
            return Run(Verdict.PASSED, printed)
        return Run(Verdict.PASSED, self._output(returned, trial), printed)

    def call(self, trial: Trial, limits: Limits) -> tuple[list[object], str] | Run:
        """What each call returned and all that was printed, or else how the run failed."""
        calls, printed = self._calls(trial), _Capture()
        try:
            with _streams(trial.input, printed), _limited(limits):
                returned = [self.function(*arguments) for arguments in calls]
        except _Breach as breach:
            run: Run = breach.args[0]
            return run._replace(errors=printed.getvalue())
        except MemoryError:
            return out_of_memory(limits)
        except (Exception, SystemExit) as error:
            exited_cleanly = isinstance(error, SystemExit) and not error.code
            if not exited_cleanly:
                frames = error.__traceback__ and error.__traceback__.tb_next  # Without this method's own.
                trace = "".join(traceback.format_exception(type(error), error, frames))
                return Run(Verdict.CRASH, "", printed.getvalue() + trace, f"it raised {type(error).__name__}")
            returned = [None]
        return returned, printed.getvalue()

    def _calls(self, trial: Trial) -> list[list[Any]]:
        """The arguments of each call. A function that takes a map is called once for each case."""
        if self.takes not in _MAP_FORMS:
            return [[trial.input] if self.takes == "text" else []]
        return [[_MAP_FORMS[self.takes](case), *_beside_the_map(self.problem, case)] for case in trial.cases]

    def _output(self, returned: list[object], trial: Trial) -> str:
        return "\n".join(self._as_output(value, number) for number, value in enumerate(returned, 1))

    def _as_output(self, returned: object, number: int) -> str:
        if isinstance(returned, str) and self.takes not in _MAP_FORMS:
            return returned
        if isinstance(returned, float | np.floating) and float(returned).is_integer():
            returned = int(returned)
        if self.problem.no_route == "None" and isinstance(returned, Real) and returned in (-1, math.inf):
            returned = None
        return self.problem.spell(returned, number)


def function_solver(
    function: Callable[..., object], problem: Problem, takes: str | None, probes: Sequence[Trial]
) -> Function:
    """Without `takes`, the form is the one in which the function does best on the probes."""
    if takes is not None:
        if takes not in FORMS:
            raise InputError(f"takes is one of {', '.join(FORMS)}, not {brief(takes)}")
        return Function(function, takes, problem)
    solvers = [Function(function, form, problem) for form in _likely_forms(function, problem, probes[0])]
    scores = []
    for solver in solvers:
        runs = [solver.run(trial, _PROBE_LIMITS) for trial in probes]
        right = sum(trial.accepts(run.output) for trial, run in zip(probes, runs, strict=True))
        if right == len(probes):
            return solver
        # A function that misreads its argument crashes, or gives one answer whatever the cells are.
        outputs = [run.output for run in runs if run.verdict != Verdict.CRASH]
        scores.append((len(set(outputs)) > 1, right, len(outputs)))
    return solvers[scores.index(max(scores))]


def _likely_forms(function: Callable[..., object], problem: Problem, probe: Trial) -> list[str]:
    """The forms that fit the signature. Those that its first parameter suggests come first."""
    try:
        signature = inspect.signature(function)
    except (TypeError, ValueError):
        return list(FORMS)
    others = _beside_the_map(problem, probe.case)
    argument_counts = {"text": 1, "stdin": 0} | dict.fromkeys(_MAP_FORMS, 1 + len(others))
    forms = []
    for form in FORMS:
        with suppress(TypeError):
            signature.bind(*range(argument_counts[form]))
            forms.append(form)
    if not forms:
        expected = f"the map and {count(len(others), 'more argument')}" if others else "the map"
        raise InputError(f"a solver of {problem.name} takes the text or {expected}, not {signature}")
    if problem.no_route == "None":
        return sorted(forms, key=lambda form: form != "grid")  # For a bare rule, a Grid goes first.
    first = next(iter(signature.parameters), "")
    wants_map = problem.layout.is_json or first in ("grid", "board", "maze", "map", "rows")
    if wants_map and first != "text":
        return sorted(forms, key=lambda form: form == "text")  # The text goes last.
    return forms


@contextmanager
def _streams(text: str, printed: _Capture) -> Iterator[None]:
    original, sys.stdin = sys.stdin, io.TextIOWrapper(io.BytesIO(text.encode()))
    try:
        with redirect_stdout(printed), redirect_stderr(_Capture()):
            yield
    finally:
        sys.stdin = original


def can_limit_functions() -> bool:
    """Only the main thread can be interrupted."""
    return threading.current_thread() is threading.main_thread()


@contextmanager
def _limited(limits: Limits) -> Iterator[None]:
    """Interrupt the code inside at a limit."""
    if not can_limit_functions():
        yield
        return
    watchdog, cpu_before = Watchdog(limits), time.thread_time()
    least_resident = math.inf  # The memory that was in use without the function.
    active = True

    def look(*_: object) -> None:
        nonlocal least_resident
        resident = psutil.Process().memory_info().rss
        least_resident = min(least_resident, resident)
        breach = watchdog.breach(time.thread_time() - cpu_before, resident - least_resident)
        if breach and active:
            raise _Breach(breach)

    with ticking(look, TICK):
        try:
            yield
        finally:
            active = False

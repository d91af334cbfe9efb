"""Bench: tries edits of a solver on a few small inputs, as quickly as its language allows."""

import copy
import inspect
import re
import time
import warnings
from collections.abc import Hashable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from dataclasses import dataclass, replace
from typing import Any

import psutil

from gridgraph.checker.judge import Judge
from gridgraph.checker.lines.edits import Edit
from gridgraph.checker.lines.schemata import CHOICE, site_of, woven
from gridgraph.checker.run.functions import Function
from gridgraph.checker.run.hosts import Host
from gridgraph.checker.run.languages import CannotJudge, CompileError
from gridgraph.checker.run.languages.syntax import Syntax
from gridgraph.checker.run.program import Program
from gridgraph.checker.run.system import soft_limit
from gridgraph.checker.trial import Trial
from gridgraph.checker.verdicts import MEGABYTE, Limits, Run, Verdict

_FUNCTION_BYTES = 512 * MEGABYTE
_LEAST_SECONDS = 0.02
_EDGES_PER_CELL = 80  # For a time limit. An unoptimised build is slow, and a cell may have many states.


@contextmanager
def edited(judge: Judge, code: str) -> Iterator[Judge]:
    """A judge of the solver with other code, built as the solver was. It may raise CompileError."""
    if isinstance(judge.solver, Function):
        yield replace(judge, solver=_redefined(judge.solver, code))
        return
    assert isinstance(judge.solver, Program)
    with judge.solver.copied() as program:
        program.rebuild(code)
        yield replace(judge, solver=program)


def _redefined(solver: Function, code: str) -> Function:
    """It has its own copy of each list or table that it names, since an edit may spoil them."""
    function = inspect.unwrap(solver.function)
    try:
        outer = inspect.getclosurevars(function).nonlocals
        names: dict[str, Any] = function.__globals__ | outer
        for name in set(re.findall(r"\w+", code)).intersection(names):
            if not isinstance(names[name], Hashable):
                names[name] = copy.deepcopy(names[name])
        with warnings.catch_warnings(action="ignore"):
            exec(f"if True:\n{code}" if code[0].isspace() else code, names)
        return replace(solver, function=names[function.__name__])
    except Exception as error:
        raise CompileError(str(error)) from None


def _memory_capped() -> AbstractContextManager[None]:
    """An edited function runs in this process, where nothing can interrupt `[0] * INFINITY`."""
    return soft_limit("RLIMIT_AS", psutil.Process().memory_info().vms + _FUNCTION_BYTES, may_raise=False)


@dataclass
class Bench:
    """For one thread."""

    judge: Judge
    syntax: Syntax
    trials: list[Trial]
    easy: Trial | None  # One on which the solver ends without an edit.
    deadline: float

    def __post_init__(self) -> None:
        self.solver = self.judge.solver
        self.host: Host | None = None
        self.usual_seconds: float | None = None

    def survivors(self, edits: Sequence[Edit]) -> list[Edit]:
        """The edits after which every trial is right."""
        found = []
        with ExitStack() as stack:
            if isinstance(self.solver, Program):
                self.solver = stack.enter_context(self.solver.copied())
                stack.callback(self._close_host)
            else:
                stack.enter_context(_memory_capped())
            sound = (edit for edit in edits if self.syntax.may_parse(edit.applied(self.syntax.code)))
            for number, edit in self._built(dict(enumerate(sound, 1))):
                if time.monotonic() > self.deadline:
                    break
                with suppress(CompileError, CannotJudge):
                    if self._survives(number, edit):
                        found.append(edit)
        return found

    def _built(self, edits: dict[int, Edit]) -> Iterator[tuple[int, Edit]]:
        """Each edit that compiles, while the program in the folder holds it."""
        if not is_compiled(self.judge):
            yield from edits.items()
            return
        assert isinstance(self.solver, Program) and self.solver.source
        while edits and time.monotonic() < self.deadline:
            first = next(iter(edits.values()))
            is_alone = len(edits) == 1 and not site_of(self.syntax, first)
            code, owners = (first.applied(self.syntax.code), []) if is_alone else woven(self.syntax, edits)
            try:
                self._close_host()
                self.solver.rebuild(code, self.solver.source.quick_flags)
            except CompileError as error:
                lines = re.findall(r"solver\.\w+:(\d+):(?!\d+: note)", str(error))
                blamed = set[int]().union(*(owners[int(n) - 1] for n in lines if int(n) <= len(owners)))
                if not blamed and len(edits) > 1:  # The error shows elsewhere, so each half is tried.
                    blamed = set(list(edits)[: len(edits) // 2])
                    yield from self._built({number: edits[number] for number in sorted(blamed)})
                edits = {number: edit for number, edit in edits.items() if blamed and number not in blamed}
            else:
                yield from edits.items()
                return

    def _survives(self, number: int, edit: Edit) -> bool:
        least_seconds, code = self._warm_up(), edit.applied(self.syntax.code)
        self._choose(number, code, least_seconds + self._extra_seconds(self.trials[0]))
        for index, trial in enumerate(self.trials):
            seconds = least_seconds + self._extra_seconds(trial)
            if index and self.syntax.language == "Java":  # It keeps its own time.
                self._choose(number, code, seconds)
            run = self._run(trial, seconds)
            output = self.judge.finder.find(run.output, trial) if self.judge.finder else run.output
            if run.verdict != Verdict.PASSED or not trial.accepts(output):
                if index > 1:  # It is likely to refute other edits too.
                    self.trials.insert(1, self.trials.pop(index))
                return False
        return True

    def _extra_seconds(self, trial: Trial) -> float:
        return trial.size * _EDGES_PER_CELL * self.solver.allowance.seconds_per_edge

    def _warm_up(self) -> float:
        """Start a host if one is needed, and give the seconds after which a run is taken to be endless."""
        is_cold = self.usual_seconds is None
        if (
            isinstance(self.solver, Program)
            and self.solver.built.host
            and not (self.host and self.host.is_ready)
        ):
            self._close_host()
            self._choose(0, self.syntax.code.decode(), seconds=1)
            self.host, is_cold = self.solver.start_host(self.judge.limits(self.trials[0])), True
        if not self.easy:
            return _LEAST_SECONDS + self.solver.allowance.start_seconds / 4
        if is_cold:
            seconds, times = self.judge.limits(self.easy).seconds, []
            self._choose(0, self.syntax.code.decode(), seconds)
            for _ in range(1 if self.usual_seconds else 3):
                began = time.monotonic()
                self._run(self.easy, seconds)
                times.append(time.monotonic() - began)
            self.usual_seconds = self.usual_seconds or min(times)
        return _LEAST_SECONDS + 2 * (self.usual_seconds or 0)

    def _choose(self, number: int, code: str, seconds: float) -> None:
        if isinstance(self.judge.solver, Function):
            self.solver = _redefined(self.judge.solver, code)
        elif isinstance(self.solver, Program) and self.solver.runner.folder:
            if is_compiled(self.judge):
                (self.solver.runner.folder / CHOICE).write_text(f"{number} {seconds * 1000:.0f}")
            else:
                self.solver.rebuild(code)

    def _run(self, trial: Trial, seconds: float) -> Run:
        # A virtual machine compiles and collects garbage on other threads, whose time counts too.
        seconds += {"Java": 0.4, "JavaScript": 0.05}.get(self.syntax.language, 0)
        limits = Limits(seconds, self.judge.solver.allowance.start_megabytes + self.judge.problem.megabytes)
        if self.host and isinstance(self.solver, Program):
            return self.solver.run_in(self.host, trial, limits)
        return self.solver.run(trial, limits)

    def _close_host(self) -> None:
        if self.host:
            self.host.close()
            self.host = None


def is_compiled(judge: Judge) -> bool:
    recipe = judge.solver.built.recipe if isinstance(judge.solver, Program) else None
    return bool(recipe and recipe.steps)

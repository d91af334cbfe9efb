"""Program: a solver that runs in processes of its own."""

import json
import os
import re
import shutil
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from gridgraph._util.lazy import lazy
from gridgraph.checker.run.allowance import NATIVE, Allowance, allowance_of
from gridgraph.checker.run.drivers import MARK
from gridgraph.checker.run.hosts import Host, Hosts
from gridgraph.checker.run.languages.source import HEAP, Built, Call, CannotJudge, Source
from gridgraph.checker.run.process import Runner
from gridgraph.checker.run.system import HAS_POSIX, STACK_FAULTS, has_deep_stack
from gridgraph.checker.run.watchdog import out_of_memory
from gridgraph.checker.run.workspace import temporary_folder
from gridgraph.checker.trial import Trial
from gridgraph.checker.verdicts import Limits, Run, Verdict
from gridgraph.problems import Problem

_HEAP_SHARE = 0.7  # Garbage must be collected before it takes the whole process past its limit.
_NO_MEMORY = re.compile(r"MemoryError|bad_alloc|heap out of memory|memory allocation of \d+ bytes failed")
# From Rust, and from Python when it is refused the stack that it asks for.
_NO_STACK = re.compile(r"has overflowed its stack|ValueError: (size not valid|.* maximum limit)")
_SAMPLE_SECONDS = 2  # Beyond the time that the language takes to start.
_MOST_HOSTED_CELLS = 40_000  # On a larger map, starting is a small part of a run.
_PIPE_BYTES = 4000  # Any pipe holds this many.


class ShallowStack(CannotJudge):
    """One run crashed as it might not on a judge. A failure on another input still stands."""


@dataclass
class Program:
    """A Solver. Close it after the last run."""

    built: Built
    runner: Runner
    problem: Problem
    samples: Sequence[Trial]  # A few small trials, for finding out what kind of program it is.
    source: Source | None = None  # None for a command that the user gave.
    function: str | None = None  # The name of the function whose result is judged, in place of the output.
    parallel = True
    _has_printed: bool = field(default=False, init=False)

    def __post_init__(self) -> None:
        if not HAS_POSIX:  # A host needs descriptors of its own.
            self.built = self.built._replace(host=())
        self._hosts = Hosts(self.runner, lambda limits: self._sized(self.built.host, limits))

    @lazy
    def allowance(self) -> Allowance:
        allowance = self.source.allowance if self.source else allowance_of(self.built.command)
        # With a host, an input costs about as little as in a compiled language.
        return allowance._replace(effort=NATIVE.effort) if self.built.host else allowance

    def run(self, trial: Trial, limits: Limits) -> Run:
        run = self._right_run_in_host(trial, limits) or self._fresh_run(trial, limits)
        if run.verdict == Verdict.CRASH:
            self._require_fair_crash(run)
        if _is_silent(run) and not self._has_printed and self.is_always_silent():
            raise CannotJudge(
                "The solver printed nothing on any input. It should read standard input, and print its "
                "answer to standard output. Check that its main code is called, and its output flushed."
            )
        if run.output.strip():
            self._has_printed = True
        return run

    def close(self) -> None:
        self._hosts.close()

    @contextmanager
    def copied(self) -> Iterator["Program"]:
        """The same source file's program in a folder of its own, where it may be rebuilt."""
        ours = self.runner.workspace.folder
        with temporary_folder(ours.parent) as folder:
            shutil.copytree(ours, folder, symlinks=True, dirs_exist_ok=True)
            with closing(replace(self, runner=self.runner._replace(folder=Path(folder)))) as copy:
                copy._has_printed = True  # Silence after an edit is a wrong answer.
                yield copy

    def rebuild(self, code: str, flags: Sequence[str] = ()) -> None:
        assert self.source and self.built.recipe and self.runner.folder
        self.source.rebuild(self.built.recipe, code, self.runner.folder, flags)

    def start_host(self, limits: Limits) -> Host:
        return Host(self.runner, self._sized(self.built.host, limits))

    def run_in(self, host: Host, trial: Trial, limits: Limits) -> Run:
        """A quick run that is no ground for a verdict."""
        return self._interpreted(host.run(self._input(trial), limits), trial, limits)

    def score(self) -> int:
        """The number of samples that it gets right."""
        return sum(trial.accepts(self._sample_run(trial).output) for trial in self.samples)

    def is_always_silent(self) -> bool:
        return not self.function and all(_is_silent(self._sample_run(trial)) for trial in self.samples)

    def always_crashes(self) -> bool:
        return all(self._sample_run(trial).verdict == Verdict.CRASH for trial in self.samples)

    def reads_input(self) -> bool:
        """Does it take anything from a pipe that holds a sample?"""
        text, limits = self.samples[0].input.encode()[:_PIPE_BYTES], self._sample_limits
        reading, writing = os.pipe()
        with open(reading, "rb", buffering=0) as stdin:
            with open(writing, "wb") as feeder:
                feeder.write(text)
            with self.runner.start(self._sized(self.built.command, limits), stdin) as process:
                process.wait(limits)
            return stdin.read() != text

    def require_fair_failure(self) -> None:
        if self.source and (doubt := self.source.doubt()):
            raise CannotJudge(f"The solver fails here, but it might not on a judge. {doubt}")

    def _require_fair_crash(self, run: Run) -> None:
        """Refuse to judge a crash that a judge's machine might not have had."""
        may_be_overflow = run.detail in STACK_FAULTS or _NO_STACK.search(run.errors)
        if may_be_overflow and not (self.built.sets_own_stack or has_deep_stack()):
            raise ShallowStack(
                f"The solver crashed with {run.detail}, perhaps because this system gives it less stack "
                "than a judge does. A bad index can crash it in the same way. Search without recursion and "
                "keep large arrays out of functions, or check it on Linux with no limit on the stack."
            )

    def _right_run_in_host(self, trial: Trial, limits: Limits) -> Run | None:
        if not self.built.host or sum(case.size for case in trial.cases) > _MOST_HOSTED_CELLS:
            return None
        run = self._hosts.run(self._input(trial), limits)
        run = run and self._interpreted(run, trial, limits)
        return run if run and trial.accepts(run.output) else None

    def _fresh_run(self, trial: Trial, limits: Limits) -> Run:
        run = self.runner.run(self._sized(self.built.command, limits), self._input(trial), limits)
        return self._interpreted(run, trial, limits)

    def _sample_run(self, trial: Trial) -> Run:
        return self._fresh_run(trial, self._sample_limits)

    @property
    def _sample_limits(self) -> Limits:
        return Limits(_SAMPLE_SECONDS + self.allowance.start_seconds, megabytes=1024)

    def _input(self, trial: Trial) -> str:
        return Call(self.function, self.problem.arguments(trial.case)).text if self.function else trial.input

    def _sized(self, command: Sequence[str], limits: Limits) -> Sequence[str]:
        heap = f"{limits.megabytes * _HEAP_SHARE:.0f}"
        return [word.replace(HEAP, heap) for word in command] if self.source else command

    def _interpreted(self, run: Run, trial: Trial, limits: Limits) -> Run:
        if run.verdict == Verdict.CRASH:
            if _NO_MEMORY.search(run.errors):
                run = out_of_memory(limits)._replace(output=run.output, errors=run.errors)
            elif self.source:
                self.source.require_libraries(run.errors)
                run = run._replace(errors=self.source.as_written(run.errors))
        return self._with_result_as_output(run, trial) if self.function else run

    def _with_result_as_output(self, run: Run, trial: Trial) -> Run:
        """Only what a function returns is judged. What it printed joins its error output."""
        if run.output.count(MARK) < 2:
            if run.verdict == Verdict.PASSED:
                run = run._replace(verdict=Verdict.CRASH, detail="it exited without returning")
            return run._replace(output="", errors=run.output + run.errors)
        before, result, after = run.output.rsplit(MARK, 2)
        with suppress(ValueError):  # What is not JSON, such as `undefined`, is shown as it is.
            value = json.loads(result, parse_float=_plain_number)
            if isinstance(self.problem.result(trial.cost), bool) and value in (0, 1, None):
                value = bool(value)  # A judge converts the result to the type that it declared.
            result = self.problem.spell(value)
        return run._replace(output=result, errors=before + after.lstrip("\n") + run.errors)


def _is_silent(run: Run) -> bool:
    return run.verdict == Verdict.PASSED and not run.output.strip()


def _plain_number(text: str) -> float:
    return int(number) if (number := float(text)).is_integer() else number

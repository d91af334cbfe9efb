"""Solver: what the judge needs of a solver. Program is one kind, and functions.py has the other."""

import os
import re
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from gridgraph.checker.run.allowance import Allowance
from gridgraph.checker.run.languages import HEAP, allowance_of, build
from gridgraph.checker.run.process import judge_like_limits, run_process
from gridgraph.checker.run.watchdog import out_of_memory
from gridgraph.checker.trial import Trial
from gridgraph.checker.verdicts import Limits, Run, Verdict
from gridgraph.errors import InputError, NotInstalledError, brief
from gridgraph.problems import Problem

_HEAP_SHARE = 0.7  # Garbage must be collected before it takes the whole process past its limit.
_NO_MEMORY = re.compile(r"MemoryError|bad_alloc|heap out of memory|memory allocation of \d+ bytes failed")


class Solver(Protocol):
    @property
    def allowance(self) -> Allowance: ...

    @property
    def parallel(self) -> bool:
        """May several runs overlap, on other threads?"""

    def run(self, trial: Trial, limits: Limits) -> Run: ...


@dataclass(frozen=True)
class Program:
    command: Sequence[str]
    allowance: Allowance
    folder: Path | None = None  # Where a source file was built, and runs. None for a command that was given.
    parallel = True

    def run(self, trial: Trial, limits: Limits) -> Run:
        command = self.command
        if self.folder:
            heap = f"{limits.megabytes * _HEAP_SHARE:.0f}"
            command = [word.replace(HEAP, heap) for word in command]
        run = run_process(command, trial.input, limits, self.folder)
        if run.verdict == Verdict.CRASH and _NO_MEMORY.search(run.errors):
            return out_of_memory(limits)._replace(output=run.output, errors=run.errors)
        return run


@contextmanager
def open_program(solver: str | os.PathLike[str] | Sequence[str], problem: Problem) -> Iterator[Program]:
    """A path is a source file, and a sequence is a command."""
    if os.name != "posix":
        raise NotInstalledError("checking a program needs Linux, macOS or WSL; a Python function needs none")
    if isinstance(solver, str | os.PathLike):
        with tempfile.TemporaryDirectory(prefix="gridgraph-") as folder:
            program = Program(*build(Path(solver), Path(folder), problem), Path(folder))
            with judge_like_limits():
                yield program
        return
    command = list(map(os.fspath, solver))
    if not command or not shutil.which(command[0]):
        raise InputError(
            f"{brief(command[0] if command else '')} is not a program that can be run; "
            "no shell is used, so give each word of the command separately, and ./ before a local file"
        )
    with judge_like_limits():
        yield Program(command, allowance_of(command))

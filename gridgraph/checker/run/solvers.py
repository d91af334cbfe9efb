"""Solver: what the judge needs of a solver. program.py has one kind, and functions.py has the other."""

import itertools
import os
import shutil
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Protocol

from gridgraph.checker.inputs.kinds import KINDS, sample_trials
from gridgraph.checker.run.allowance import Allowance
from gridgraph.checker.run.entry import EntryFinder
from gridgraph.checker.run.languages import open_source
from gridgraph.checker.run.languages.source import Built
from gridgraph.checker.run.process import Runner
from gridgraph.checker.run.program import Program
from gridgraph.checker.run.system import judge_like_limits
from gridgraph.checker.run.workspace import open_workspace
from gridgraph.checker.trial import Trial
from gridgraph.checker.verdicts import Limits, Run
from gridgraph.errors import InputError, brief
from gridgraph.problems import Problem


class Solver(Protocol):
    @property
    def allowance(self) -> Allowance: ...

    @property
    def parallel(self) -> bool:
        """May several runs overlap, on other threads?"""

    def run(self, trial: Trial, limits: Limits) -> Run: ...


@contextmanager
def open_program(solver: str | os.PathLike[str] | Sequence[str], problem: Problem) -> Iterator[Program]:
    """A path is a source file, and a sequence is a command."""
    samples = small_trials(problem)
    with open_workspace() as workspace, judge_like_limits():
        if isinstance(solver, str | os.PathLike):
            source = open_source(Path(solver), workspace)
            runner = Runner(workspace, workspace.folder, os.environ | {"ONLINE_JUDGE": "1"})
            program = EntryFinder(source, problem, runner, samples).find()
        else:
            program = Program(Built(_runnable(solver)), Runner(workspace, None), problem, samples)
        with closing(program):
            yield program


def small_trials(problem: Problem) -> list[Trial]:
    """A few small trials, or any one if the problem allows few maps."""
    any_trials = (trial for kind in KINDS for trial in kind.trials(problem, 0, 1, set()))
    if samples := sample_trials(problem) or list(itertools.islice(any_trials, 1)):
        return samples
    raise InputError(f"no valid input of {problem.name} was found; loosen its fault=")


def _runnable(words: Sequence[str]) -> list[str]:
    command = list(map(os.fspath, words))
    if not command or not (found := shutil.which(command[0])):
        raise InputError(
            f"{brief(command[0] if command else '')} is not a program that can be run; "
            "no shell is used, so give each word of the command separately, and ./ before a local file"
        )
    return [found, *command[1:]]  # Windows would not find a script such as run.bat without its suffix.

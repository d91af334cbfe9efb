"""Stock: a problem's inputs with their answers, kept in files for many checks to read."""

import time
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from gridgraph.checker.classroom.worker import load_around, save_around
from gridgraph.checker.inputs.kinds import KINDS, InputKind
from gridgraph.checker.run.allowance import NATIVE
from gridgraph.checker.trial import Trial
from gridgraph.problems import Problem

_MOST_BYTES = 2**28  # Of one kind.
_SHARE_OF_BUDGET = 0.2  # For each kind. In a single check, making inputs and running them share the budget.


class Stock(NamedTuple):
    folder: Path
    problem: Problem

    def make(self, name: str, seed: int, budget: float) -> None:
        """Write as many of one kind as the quickest language could use."""
        kind = next(kind for kind in KINDS if kind.name == name)
        deadline = time.monotonic() + _SHARE_OF_BUDGET * budget
        with (self.folder / name).open("wb") as file:
            for number, trial in enumerate(
                kind.trials(self.problem.keeping_tables(), seed, NATIVE.effort, set()), 1
            ):
                save_around(trial, file)
                is_enough = time.monotonic() > deadline or file.tell() > _MOST_BYTES
                if is_enough and kind.share is not None and number >= kind.least:
                    return

    def trials(self, kind: InputKind, effort: int) -> Iterator[Trial]:
        problem = self.problem.keeping_tables()
        with (self.folder / kind.name).open("rb") as file:
            for _ in range(kind.quota(effort)):
                if not file.peek(1):
                    return
                yield load_around(problem, file)

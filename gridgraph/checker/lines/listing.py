"""Listing: a solver's source, with the line numbers of the user's file."""

import inspect
from pathlib import Path
from typing import NamedTuple

from gridgraph.checker.run.functions import Function
from gridgraph.checker.run.program import Program
from gridgraph.checker.run.solvers import Solver


class Pointer(NamedTuple):
    lines: tuple[int, ...]  # From 1, in the user's file.
    text: str
    is_fix: bool  # It is an edit that passes, and not just the place of a crash.


class Listing(NamedTuple):
    path: Path
    language: str
    code: str
    first_line: int = 1

    def has(self, number: int) -> bool:
        return 0 <= number - self.first_line <= self.code.rstrip().count("\n")

    def shown(self, number: int) -> str:
        return f"{number:>6} | " + self.code.split("\n")[number - self.first_line].strip()


def listing_of(solver: Solver) -> Listing | None:
    """A command has no source, and nor has a function that was typed at a prompt."""
    if isinstance(solver, Program) and solver.source:
        return Listing(solver.source.path, solver.source.language, solver.source.code)
    if isinstance(solver, Function) and inspect.isfunction(function := inspect.unwrap(solver.function)):
        try:
            lines, first_line = inspect.getsourcelines(function)
        except OSError:
            return None
        if function.__name__ != "<lambda>":  # Its lines hold other code too.
            return Listing(Path(inspect.getfile(function)), "Python", "".join(lines), first_line)
    return None

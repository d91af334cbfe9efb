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
    code: str
    first_line: int = 1

    def line(self, number: int) -> str | None:
        lines, index = self.code.split("\n"), number - self.first_line
        return lines[index].strip() if 0 <= index < len(lines) else None


def listing_of(solver: Solver) -> Listing | None:
    """A command has no source, and nor has a function that was typed at a prompt."""
    if isinstance(solver, Program) and solver.source:
        return Listing(solver.source.path, solver.source.code)
    if isinstance(solver, Function):
        try:
            lines, first_line = inspect.getsourcelines(solver.function)
        except (OSError, TypeError):
            return None
        return Listing(Path(inspect.getfile(inspect.unwrap(solver.function))), "".join(lines), first_line)
    return None

"""Point at the line of a solver's source that is behind a failure.

fixes.py searches for one edit that makes the solver pass. edits.py proposes them, bench.py tries them on
small inputs, and schemata.py saves compiling each one. Failing that, crashes.py finds where it went wrong.
"""

import itertools
import time
from collections.abc import Callable, Sequence
from contextlib import closing

from gridgraph.checker.inputs.kinds import KINDS
from gridgraph.checker.judge import Judge, Judged
from gridgraph.checker.lines.crashes import crash_site, sanitizer_site
from gridgraph.checker.lines.listing import Pointer, listing_of
from gridgraph.checker.verdicts import Verdict

__all__ = ["Pointer", "point_at"]

_SMALL_KINDS = {"tiny": 12, "shaped": 12, "random": 30}
_SMALL_CELLS = 100


def point_at(
    judge: Judge, failures: Sequence[Judged], seed: int, seconds: float, passes: Callable[[Judge], bool]
) -> Pointer | None:
    """`failures` has the shrunk one first. `passes` is a fresh check, which may run past the `seconds`."""
    from gridgraph.checker.lines.fixes import find_fix  # Only a failure pays for loading the parser.

    if not (listing := listing_of(judge.solver)):
        return None
    began = time.monotonic()
    deadline = began + seconds
    small = _small_runs(judge, seed, began + seconds / 5)
    right = [each.trial for each in small if each.verdict == Verdict.PASSED]
    site = crash_site(listing, failures[0]) or sanitizer_site(judge, listing, failures[0], right)
    return find_fix(judge, listing, failures, small, deadline, passes) or site


def _small_runs(judge: Judge, seed: int, deadline: float) -> list[Judged]:
    seen: set[int] = set()
    kinds = [kind for kind in KINDS if kind.name in _SMALL_KINDS]
    trials = (
        trial
        for kind in kinds
        for trial in itertools.islice(kind.trials(judge.problem, seed, 1, seen), _SMALL_KINDS[kind.name])
        if trial.size <= _SMALL_CELLS
    )
    with closing(judge.in_haste().run_all(trials, deadline)) as results:
        return list(results)

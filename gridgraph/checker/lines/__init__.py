"""Point at the line of a solver's source that is behind a failure.

fixes.py searches for one edit that makes the solver pass. edits/ proposes them, bench.py tries them on
small inputs, and schemata.py saves compiling each one. safety.py says which solvers must not be edited.
Failing an edit, crashes.py finds where the solver went wrong.
"""

import itertools
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing

from gridgraph._util.arrays import AnyArray
from gridgraph.checker.inputs.kinds import KINDS
from gridgraph.checker.inputs.maker import Maker
from gridgraph.checker.judge import Judge, Judged
from gridgraph.checker.lines.crashes import crash_site, sanitizer_site
from gridgraph.checker.lines.listing import Pointer, listing_of
from gridgraph.checker.trial import SMALL_CELLS, Trial, make_trial
from gridgraph.checker.verdicts import Verdict
from gridgraph.problems import Problem

__all__ = ["Pointer", "point_at"]

_SMALL_KINDS = {"tiny": 12, "shaped": 12, "random": 30}
_SMALL_CELLS = 100
_TURNS: tuple[Callable[[AnyArray], AnyArray], ...] = (
    lambda cells: cells.swapaxes(-1, -2),
    lambda cells: cells[..., ::-1, ::-1],
)
_MUTATIONS = 6
_SURVEY_SECONDS = 1.5  # For seeing which small inputs the solver gets right.


def point_at(
    judge: Judge, failures: Sequence[Judged], seed: int, seconds: float, passes: Callable[[Judge], bool]
) -> Pointer | None:
    """`failures` has the shrunk one first. `passes` is a fresh check, which may run past the `seconds`."""
    from gridgraph.checker.lines.fixes import Hurdles, find_fix  # Only a failure pays for loading the parser.

    if not (listing := listing_of(judge.solver)):
        return None
    deadline = time.monotonic() + seconds
    trials = [*_small_trials(judge.problem, seed), *_relatives(failures[0].trial, seed)]
    with closing(
        judge.in_haste().run_all(trials, time.monotonic() + min(seconds, _SURVEY_SECONDS))
    ) as results:
        survey = list(results)
    right = [each.trial for each in survey if each.verdict == Verdict.PASSED]
    wrong = [each for each in survey if each.verdict != Verdict.PASSED]
    return (
        find_fix(judge, listing, Hurdles(failures, wrong, right, trials), deadline, passes)
        or crash_site(listing, failures[0])
        or sanitizer_site(judge, listing, failures[0], right)
    )


def _small_trials(problem: Problem, seed: int) -> Iterator[Trial]:
    seen: set[int] = set()
    for kind in KINDS:
        trials = itertools.islice(kind.trials(problem, seed, 1, seen), _SMALL_KINDS.get(kind.name, 0))
        yield from (trial for trial in trials if trial.size <= _SMALL_CELLS)


def _relatives(failure: Trial, seed: int) -> Iterator[Trial]:
    """The failure turned about and changed a little.

    An edit that only breaks ties another way may dodge a rare failure, but seldom all of these.
    """
    if failure.size > SMALL_CELLS:
        return
    problem, maker = failure.problem, Maker(failure.problem, seed)
    cases = [failure.case]
    for turn in _TURNS:
        cases += [problem.rearranged(case, turn) for case in cases]
    cases += [maker.mutate(case) for case in cases for _ in range(_MUTATIONS)]
    trials = filter(None, (make_trial(problem, *failure.earlier, case) for case in cases))
    yield from {trial.input: trial for trial in trials}.values()

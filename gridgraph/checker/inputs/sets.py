"""A problem's inputs as a test set: NAME.in and NAME.out files."""

import itertools
import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from gridgraph._util.progress import progress_bar
from gridgraph.checker.inputs.climbing import answer_size
from gridgraph.checker.inputs.extremes import extreme_cases
from gridgraph.checker.inputs.kinds import KINDS
from gridgraph.checker.inputs.maker import Maker
from gridgraph.checker.trial import Trial
from gridgraph.errors import FileError, file_error
from gridgraph.io.atomic import replacing
from gridgraph.problems import Case, Problem

_EFFORT = 100  # So high that no kind runs out before the set is full.


def write_test_set(problem: Problem, folder: Path, count: int, seed: int, force: bool = False) -> int:
    """Write up to `count` tests and return their number. Without `force`, no file may be in the way."""
    with progress_bar("Generating", count) as advance:
        by_kind: dict[str, list[Trial]] = {kind.name: [] for kind in KINDS}
        for kind, trial in itertools.islice(_by_turns(problem.keeping_tables(), seed), count):
            by_kind[kind].append(trial)
            advance(1)
    tests = [(kind, trial) for kind, trials in by_kind.items() for trial in trials]
    files = {
        folder / f"{number:0{len(str(count))}}-{kind}{suffix}": text
        for number, (kind, trial) in enumerate(tests, 1)
        for suffix, text in ((".in", trial.input), (".out", trial.expected + "\n"))
    }
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise file_error("write", folder, error) from None
    if not force:
        require_writable(files, "--force overwrites it")
    for path, text in files.items():
        with replacing(path) as file:
            file.write(text.encode())
    return len(tests)


def require_writable(paths: Iterable[Path], advice: str) -> None:
    """Refuse, before anything is written, a path that is taken or has no folder."""
    for path in paths:
        if os.path.lexists(path):
            raise FileError(f"{str(path)!r} exists; {advice}")
        if not os.path.isdir(path.parent):
            raise FileError(f"cannot write {str(path)!r}: there is no folder {str(path.parent)!r}")


def _by_turns(problem: Problem, seed: int) -> Iterator[tuple[str, Trial]]:
    """One trial of each kind in turn, with extra turns for the kinds that catch the most solvers."""
    seen: set[int] = set()
    kinds = [kind._replace(selective=True, scales=True) for kind in KINDS]
    kinds = [kind._replace(cases=_largest_first) if kind.cases is extreme_cases else kind for kind in kinds]
    sources = {kind.name: kind.trials(problem, seed, _EFFORT, seen) for kind in kinds}
    turns = [*sources, "separating", "separating", "extreme", "extreme", "extreme"]
    while found := [(kind, trial) for kind in turns if (trial := next(sources[kind], None))]:
        yield from found


def _largest_first(maker: Maker) -> Iterator[Case]:
    """A set may have room for only a few extreme cases."""
    yield from sorted(extreme_cases(maker), key=lambda case: (-answer_size(maker, case), -case.size))

"""check_many: check a class's solvers side by side, on inputs that are made once."""

import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TypeVar

from gridgraph._util import pool
from gridgraph._util.limits import usable_cores
from gridgraph._util.progress import progress_bar
from gridgraph.checker.check import Settings, as_problem, check_with
from gridgraph.checker.classroom.stock import Stock
from gridgraph.checker.classroom.table import CheckReports
from gridgraph.checker.classroom.worker import WorkerError, in_own_process
from gridgraph.checker.inputs.kinds import KINDS, InputKind
from gridgraph.checker.investigation import BUDGET
from gridgraph.checker.report import CheckReport
from gridgraph.checker.run.languages import CannotJudge
from gridgraph.checker.run.workspace import temporary_folder
from gridgraph.checker.verdicts import Verdict
from gridgraph.errors import GridGraphError, InputError, InputTypeError, brief
from gridgraph.problems import Problem
from gridgraph.rule import Rule

AnyPath = str | os.PathLike[str]
_Item = TypeVar("_Item")

_LITTER = ("__pycache__", "__MACOSX", "Thumbs.db", "desktop.ini")
_HEADERS = (".h", ".hpp")  # They belong to the solver beside them.


def check_many(
    solvers: AnyPath | Sequence[AnyPath],
    problem: str | Problem | Rule,
    *,
    seed: int = 0,
    budget: float = BUDGET,
    time_limit: float | None = None,
    memory_limit: float | None = None,
    find_lines: bool = True,
    progress: bool = False,
) -> CheckReports:
    """A report for each source file in a folder, or in a list of files and folders. It uses every core.

    The keywords are those of `check`, and hold for each solver. A file that cannot be checked gets the
    verdict `inconclusive`, and so does each that is left after Ctrl-C.
    """
    problem, files = as_problem(problem), _files_in(solvers)
    settings = Settings(seed, budget, time_limit, memory_limit, find_lines)
    reports: dict[Path, CheckReport] = {}
    reason = "The check was interrupted."
    with temporary_folder() as folder:
        stock, cores = Stock(Path(folder), problem), max(1, usable_cores() // len(files))

        def make(kind: InputKind) -> None:
            in_own_process(partial(stock.make, kind.name, seed, budget), problem)

        def check(file: Path) -> None:
            reports[file] = _report_on(
                replace(settings, ready_inputs=stock.trials, cores=cores), file, problem
            )

        try:
            _on_all_cores(make, KINDS, "Making inputs", progress)
            _on_all_cores(check, files, "Checking", progress)
        except (CannotJudge, WorkerError) as error:
            reason = str(error)
        except KeyboardInterrupt:
            if not reports:
                raise
    return CheckReports(
        reports[file] if file in reports else _unchecked(settings, file, problem, reason) for file in files
    )


def _files_in(solvers: AnyPath | Sequence[AnyPath]) -> list[Path]:
    given = solvers if isinstance(solvers, list | tuple) else [solvers]
    if not all(isinstance(path, str | os.PathLike) for path in given):
        raise InputTypeError(f"expected a folder, or a list of files and folders, not {brief(solvers)}")
    paths = map(Path, given)  # type: ignore[arg-type]
    files = list(
        dict.fromkeys(file for path in paths for file in (_handed_in(path) if path.is_dir() else [path]))
    )
    if not files:
        raise InputError(f"there is no file to check in {brief(' '.join(map(str, given)))}")
    return files


def _handed_in(folder: Path) -> Iterator[Path]:
    """Its files at any depth, but for what editors, archivers, Windows and Python leave behind."""
    for path in sorted(folder.rglob("*")):
        is_litter = any(part.startswith(".") or part in _LITTER for part in path.relative_to(folder).parts)
        if not (is_litter or path.is_dir() or path.suffix.lower() in _HEADERS):
            yield path


def _report_on(settings: Settings, file: Path, problem: Problem) -> CheckReport:
    try:
        if file.exists() and not file.is_file():
            raise InputError("it is not an ordinary file")
        return in_own_process(partial(check_with, settings, file, problem), problem)
    except (GridGraphError, WorkerError) as error:
        return _unchecked(settings, file, problem, str(error))


def _unchecked(settings: Settings, file: Path, problem: Problem, reason: str) -> CheckReport:
    return CheckReport(problem, Verdict.INCONCLUSIVE, settings.seed, obstacle=reason, file=str(file))


def _on_all_cores(work: Callable[[_Item], None], items: Sequence[_Item], title: str, progress: bool) -> None:
    with progress_bar(title, len(items), progress) as advance:

        def counted(item: _Item) -> None:
            work(item)
            advance(1)

        tasks = (pool.Task(partial(counted, item), len(items)) for item in items)
        list(pool.on_threads(tasks, usable_cores()))

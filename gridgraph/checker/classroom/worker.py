"""Call a function in a new Python process. Much of a check is Python, so threads would share one core.

multiprocessing would run the caller's script again, and one of its workers that dies takes the rest along.
"""

import pickle
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import IO, Any, TypeVar

import cloudpickle  # type: ignore[import-untyped]

from gridgraph._util import interrupts
from gridgraph.checker.run.languages import CannotJudge
from gridgraph.checker.run.system import APART
from gridgraph.checker.run.workspace import temporary_folder
from gridgraph.errors import GridGraphError, InputError, describe_failure
from gridgraph.io.rule_files import loaded_modules
from gridgraph.problems import Problem

_Result = TypeVar("_Result")

_SECONDS_PER_LOOK = 0.05
# It must import what its caller does, gridgraph included.
_PROGRAM = "import sys; sys.path[:] = sys.argv[2:]; from {} import serve; serve(sys.argv[1])"


class WorkerError(Exception):
    """The process ended without a result."""


def in_own_process(job: Callable[[], _Result], problem: Problem) -> _Result:
    """What the job returns, or raises for bad input. Any Problem in that comes back as this one."""
    with temporary_folder() as folder:
        Path(folder, "job").write_bytes(_pickled(job, problem))
        command = [sys.executable, "-c", _PROGRAM.format(__name__), folder, *sys.path]
        with Path(folder, "log").open("wb") as log:
            worker = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=log, stderr=log, **APART)
        try:
            while worker.returncode is None:
                interrupts.check()
                with suppress(subprocess.TimeoutExpired):
                    worker.wait(_SECONDS_PER_LOOK)
        finally:
            worker.kill()  # Its janitor ends whatever it had started.
            worker.wait()
        if worker.returncode:
            last_words = Path(folder, "log").read_text(errors="replace").strip().rpartition("\n")[2]
            raise WorkerError(f"the check itself ended with status {worker.returncode}. {last_words}".strip())
        with Path(folder, "result").open("rb") as file:
            result: _Result = load_around(problem, file)
    if isinstance(result, Exception):
        raise result
    return result


def serve(folder: str) -> None:
    try:
        result = pickle.loads(Path(folder, "job").read_bytes())()
    except (GridGraphError, CannotJudge) as error:
        result = error
    with Path(folder, "result").open("wb") as file:
        save_around(result, file)


def _pickled(job: Callable[[], object], problem: Problem) -> bytes:
    for module in loaded_modules():  # No other process could import those.
        cloudpickle.register_pickle_by_value(module)
    try:
        return cloudpickle.dumps(job)  # type: ignore[no-any-return]
    except (pickle.PicklingError, TypeError) as error:
        raise InputError(
            f"{problem.name} cannot be sent to another process, so check one file at a time: "
            f"{describe_failure(error)}"
        ) from error


def save_around(value: object, file: IO[bytes]) -> None:
    """Pickle a value without its Problem, which the reader has already."""

    class Pickler(pickle.Pickler):
        def persistent_id(self, part: object) -> str | None:
            return "problem" if isinstance(part, Problem) else None

    Pickler(file).dump(value)


def load_around(problem: Problem, file: IO[bytes]) -> Any:
    class Unpickler(pickle.Unpickler):
        def persistent_load(self, name: str) -> Problem:
            return problem

    return Unpickler(file).load()

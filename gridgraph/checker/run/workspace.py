"""Workspace: the temporary folder and the processes of one check. None of them outlives it."""

import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, NamedTuple

from gridgraph.checker.run.system import APART, HAS_POSIX

DRIVERS = Path(__file__).with_name("drivers")


class Workspace(NamedTuple):
    folder: Path
    janitor: IO[bytes]  # The input of drivers/janitor.py, which cleans up if this process is killed.

    def note_started(self, group: int) -> None:
        self._tell_janitor(f"started {group}\n")

    def note_ended(self, group: int) -> None:
        self._tell_janitor(f"ended {group}\n")

    def _tell_janitor(self, line: str) -> None:
        with suppress(OSError):
            self.janitor.write(line.encode())


def temporary_folder(parent: Path | None = None) -> tempfile.TemporaryDirectory[str]:
    """Windows cannot remove a file that a dying process or a virus scanner holds. That spoils no check."""
    return tempfile.TemporaryDirectory(prefix="gridgraph-", dir=parent, ignore_cleanup_errors=True)


@contextmanager
def open_workspace() -> Iterator[Workspace]:
    with temporary_folder() as folder:
        command = [sys.executable, "-I", "-S", str(DRIVERS / "janitor.py"), folder]
        with subprocess.Popen(command, stdin=subprocess.PIPE, bufsize=0, **APART) as janitor:
            assert janitor.stdin
            try:
                yield Workspace(_with_standard_input(Path(folder)), janitor.stdin)
            finally:
                janitor.kill()


def _with_standard_input(root: Path) -> Path:
    """A folder in which ./dev/stdin and ../dev/stdin can be read, as on a judge that runs programs in /."""
    folder = root / "solver"
    for parent in root, folder:
        (parent / "dev").mkdir(parents=True)
        if HAS_POSIX:
            (parent / "dev" / "stdin").symlink_to("/dev/stdin")
    return folder

"""Run one program under limits, and leave nothing of it behind."""

import os
import subprocess
import tempfile
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import IO, NamedTuple

import psutil

from gridgraph._util import interrupts
from gridgraph.checker.run.pipes import reader_of
from gridgraph.checker.run.system import APART, HAS_POSIX, describe_status, kill_group
from gridgraph.checker.run.watchdog import OUTPUT_BYTES, TICK, Watchdog, too_much_output
from gridgraph.checker.run.workspace import Workspace
from gridgraph.checker.verdicts import Limits, Run, Verdict
from gridgraph.errors import file_error

_KEPT_BYTES = 2**16  # Of each end of standard error.


class Runner(NamedTuple):
    """Where and how programs are started."""

    workspace: Workspace
    folder: Path | None  # Their working directory. None is ours.
    environment: Mapping[str, str] | None = None
    merges_errors: bool = False  # Into the output, of which all is kept and not only the two ends.

    def run(self, command: Sequence[str], text: str, limits: Limits) -> Run:
        """Run `command` with `text` as its input, until it ends, passes a limit or is interrupted."""
        # A file never blocks us, whether or not the program reads it, and /dev/stdin can be opened on it.
        with tempfile.TemporaryFile() as stdin:
            rewrite(stdin, text)
            with self.start(command, stdin) as process:
                return process.wait(limits)

    @contextmanager
    def start(
        self, command: Sequence[str], stdin: IO[bytes], keep: Sequence[int] = ()
    ) -> Iterator["Process"]:
        """A process that inherits the descriptors `keep`. On leaving it is killed, with all it started."""
        program, *arguments = command
        if self.folder and program.startswith("./"):  # Windows would look in our folder, and not in its.
            program = str(self.folder.absolute() / program)
        try:
            child = subprocess.Popen(
                [program, *arguments],
                stdin=stdin,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT if self.merges_errors else subprocess.PIPE,
                cwd=self.folder,
                env=self.environment,
                pass_fds=keep,
                **APART,
            )
        except OSError as error:
            raise file_error("run", command[0], error) from None
        with child:
            process = Process(child)
            try:
                self.workspace.note_started(child.pid)
                yield process
            finally:
                process.kill()
                self.workspace.note_ended(child.pid)


def rewrite(file: IO[bytes], text: str) -> None:
    """Make a file hold `text`. A process that shares its descriptor then reads from the start."""
    os.ftruncate(file.fileno(), 0)
    os.lseek(file.fileno(), 0, os.SEEK_SET)
    os.write(file.fileno(), text.encode())
    os.lseek(file.fileno(), 0, os.SEEK_SET)


class Process:
    """Drains a program's two pipes, and measures it together with all that it starts."""

    def __init__(self, child: subprocess.Popen[bytes]) -> None:
        self.child = child
        self.descendants: set[psutil.Process] = set()

    def wait(self, limits: Limits, replies: IO[bytes] | None = None, spent: float = 0) -> Run:
        """Wait until the program ends or passes a limit.

        For a host, a byte on `replies` is the exit status, and `spent` is the CPU time of earlier runs.
        """
        output, errors, reply = bytearray(), bytearray(), bytearray()
        watchdog, next_look, breach = Watchdog(limits), time.monotonic() + TICK, None
        sinks = (self.child.stdout, output), (self.child.stderr, errors), (replies, reply)
        with closing(reader_of([(pipe, sink) for pipe, sink in sinks if pipe])) as pipes:
            while not breach:
                # Once it is over, take only what is there. Something that it started may hold the pipes open.
                over = bool(reply) or self._has_ended(0 if pipes.open_count else TICK)
                if not pipes.drain(pipes.lag if over else TICK) and over:
                    break
                del errors[_KEPT_BYTES:-_KEPT_BYTES]
                interrupts.check()
                if len(output) > OUTPUT_BYTES:
                    breach = too_much_output()
                elif time.monotonic() >= next_look:
                    seconds, resident = self.usage()
                    breach, next_look = watchdog.breach(seconds - spent, resident), time.monotonic() + TICK
        run = breach or _ended_with(int(reply) if reply else self.child.returncode)
        return run._replace(output=_as_text(output), errors=_as_text(errors))

    def kill(self) -> None:
        kill_group(self.child.pid)
        if not HAS_POSIX:
            self.usage()  # With no group to kill, this finds those that it has started since the last look.
            self.child.kill()
        for descendant in self.descendants:  # Any that left the group. psutil checks that the id is theirs.
            with suppress(psutil.Error):
                descendant.kill()

    def usage(self, descendants: bool = True) -> tuple[float, int]:
        """The CPU seconds and resident bytes of the program and all that it has started.

        Listing its running descendants takes a millisecond or more, so they can be left out.
        """
        cpu, resident, family = 0.0, 0, []
        if self.child.returncode is None:
            with suppress(psutil.Error):
                leader = psutil.Process(self.child.pid)
                family = [leader, *(leader.children(recursive=True) if descendants else ())]
        self.descendants.update(family[1:])
        for member in family:
            with suppress(psutil.Error):
                times = member.cpu_times()
                cpu += times.user + times.system + times.children_user + times.children_system
                resident += member.memory_info().rss
        return cpu, resident

    def _has_ended(self, patience: float) -> bool:
        with suppress(subprocess.TimeoutExpired):
            self.child.wait(patience)
        return self.child.returncode is not None


def _as_text(printed: bytearray) -> str:
    """On Windows, a program's runtime puts a carriage return before each line feed."""
    text = printed.decode(errors="replace")
    return text if HAS_POSIX else text.replace("\r\n", "\n")


def _ended_with(status: int) -> Run:
    return Run(Verdict.CRASH, detail=describe_status(status)) if status else Run(Verdict.PASSED)

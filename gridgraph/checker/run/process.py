"""Run one program under limits, and leave nothing of it behind."""

import os
import selectors
import signal
import subprocess
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

from gridgraph._util import interrupts
from gridgraph.checker.run.watchdog import OUTPUT_BYTES, TICK, Watchdog, too_much_output
from gridgraph.checker.verdicts import MEGABYTE, Limits, Run, Verdict
from gridgraph.errors import file_error

_KEPT_BYTES = 2**16  # Of each end of standard error.
_STACK_BYTES = 1024 * MEGABYTE


@contextmanager
def judge_like_limits() -> Iterator[None]:
    """Programs started in here have a deep stack, as on a judge, and dump no core."""
    import resource

    wanted = {resource.RLIMIT_STACK: _STACK_BYTES, resource.RLIMIT_CORE: 0}
    before = {kind: resource.getrlimit(kind) for kind in wanted}
    try:
        for kind, (_, hard) in before.items():
            soft = wanted[kind] if hard == resource.RLIM_INFINITY else min(wanted[kind], hard)
            with suppress(ValueError, OSError):  # macOS has its own ceiling.
                resource.setrlimit(kind, (soft, hard))
        yield
    finally:
        for kind, limits in before.items():
            with suppress(ValueError, OSError):
                resource.setrlimit(kind, limits)


def run_process(command: Sequence[str], text: str, limits: Limits, folder: Path | None = None) -> Run:
    """Run `command` in `folder` with `text` as its input, until it ends, passes a limit or is interrupted."""
    # A file never blocks us, whether or not the program reads it, and /dev/stdin can be opened on it.
    with tempfile.TemporaryFile() as stdin:
        stdin.write(text.encode())
        stdin.seek(0)
        pipe = subprocess.PIPE
        try:
            process = subprocess.Popen(
                command, stdin=stdin, stdout=pipe, stderr=pipe, cwd=folder, start_new_session=True
            )
        except OSError as error:
            raise file_error("run", command[0], error) from None
        with process:
            running = _RunningProgram(process, limits)
            try:
                return running.finish()
            finally:
                running.kill()


class _RunningProgram:
    """Drains a program's two pipes, and measures it together with all that it starts."""

    def __init__(self, process: subprocess.Popen[bytes], limits: Limits) -> None:
        self.process, self.watchdog = process, Watchdog(limits)
        self.output, self.errors = bytearray(), bytearray()
        self.descendants: set[psutil.Process] = set()
        self.looked_at = time.monotonic()

    def finish(self) -> Run:
        """Wait until the program ends or passes a limit."""
        assert self.process.stdout and self.process.stderr
        with selectors.DefaultSelector() as pipes:
            pipes.register(self.process.stdout, selectors.EVENT_READ, self.output)
            pipes.register(self.process.stderr, selectors.EVENT_READ, self.errors)
            while pipes.get_map() or not self._has_ended(TICK):
                self._drain(pipes)
                interrupts.check()
                if breach := self._breach():
                    return self._with_streams(breach)
        return self._with_streams(_ended_with(self.process.returncode))

    def kill(self) -> None:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self.process.pid, signal.SIGKILL)
        for descendant in self.descendants:  # Any that left the group. psutil checks that the id is theirs.
            with suppress(psutil.Error):
                descendant.kill()

    def _has_ended(self, patience: float) -> bool:
        with suppress(subprocess.TimeoutExpired):
            self.process.wait(patience)
        return self.process.returncode is not None

    def _drain(self, pipes: selectors.BaseSelector) -> None:
        ended = self.process.poll() is not None
        ready = pipes.select(TICK) if pipes.get_map() else []
        for key, _ in ready:
            if chunk := os.read(key.fd, MEGABYTE):
                key.data.extend(chunk)
            else:
                pipes.unregister(key.fileobj)
        del self.errors[_KEPT_BYTES:-_KEPT_BYTES]
        if ended and not ready:  # Something that it started still holds the pipes.
            for key in list(pipes.get_map().values()):
                pipes.unregister(key.fileobj)

    def _breach(self) -> Run | None:
        if len(self.output) > OUTPUT_BYTES:
            return too_much_output()
        now = time.monotonic()
        if now < self.looked_at + TICK:
            return None
        self.looked_at = now
        return self.watchdog.breach(*self._usage())

    def _usage(self) -> tuple[float, int]:
        """The CPU seconds and resident bytes of the program and all that it has started."""
        cpu, resident, family = 0.0, 0, []
        if self.process.returncode is None:
            with suppress(psutil.Error):
                leader = psutil.Process(self.process.pid)
                family = [leader, *leader.children(recursive=True)]
        self.descendants.update(family[1:])
        for member in family:
            with suppress(psutil.Error):
                times = member.cpu_times()
                cpu += times.user + times.system + times.children_user + times.children_system
                resident += member.memory_info().rss
        return cpu, resident

    def _with_streams(self, run: Run) -> Run:
        output, errors = (stream.decode(errors="replace") for stream in (self.output, self.errors))
        return run._replace(output=output, errors=errors)


def _ended_with(status: int) -> Run:
    if status == 0:
        return Run(Verdict.PASSED)
    if status > 0:
        return Run(Verdict.CRASH, detail=f"exit status {status}")
    return Run(Verdict.CRASH, detail=f"signal {-status} ({signal.strsignal(-status)})")

"""Hosts: processes that each run a solver on many inputs, for languages that are slow to start.

A host resets the solver's state for each input; drivers/ has the code. Even so, only a right answer is taken
from one, and only within half of each limit. Anything else is run again in a fresh process.
"""

import os
import tempfile
import threading
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from typing import IO

from gridgraph.checker.run.process import Runner, rewrite
from gridgraph.checker.verdicts import Limits, Run, Verdict

_LIMIT_SHARE = 0.5


class Hosts:
    """As many as there are threads that call `run`. `command` gives a host's command for some limits."""

    def __init__(self, runner: Runner, command: Callable[[Limits], Sequence[str]]) -> None:
        self._runner, self._command = runner, command
        self._lock = threading.Lock()
        self._idle: list[Host] = []
        self._losses = 0  # Hosts that were lost since one last finished a run.
        self._rest = 0  # Inputs to leave to fresh processes before another host is tried.

    def run(self, text: str, limits: Limits) -> Run | None:
        """A run that ended cleanly, or None if this input needs a fresh process."""
        limits = Limits(limits.seconds * _LIMIT_SHARE, limits.megabytes * _LIMIT_SHARE)
        with self._lock:
            if self._rest:
                self._rest -= 1
                return None
            host = self._idle.pop() if self._idle else None
        host = host or Host(self._runner, self._command(limits))
        finished = False
        try:
            run = host.run(text, limits)
            finished = run.verdict == Verdict.PASSED and host.is_ready
        finally:
            self._put_back(host, finished)
        return run if finished else None

    def close(self) -> None:
        while self._idle:
            self._idle.pop().close()

    def _put_back(self, host: "Host", finished: bool) -> None:
        """A solver that keeps ending its host pays for two starts an input, so we try ever less often."""
        with self._lock:
            self._losses = 0 if finished else self._losses + 1
            self._rest = 2**self._losses - 1
            if finished:
                self._idle.append(host)
        if not finished:
            host.close()


class Host:
    def __init__(self, runner: Runner, command: Sequence[str]) -> None:
        with ExitStack() as stack, ExitStack() as its_ends:
            self._stdin = stack.enter_context(tempfile.TemporaryFile())
            its_requests, self._requests = _pipe(its_ends, stack)
            self._replies, its_replies = _pipe(stack, its_ends)
            channels = its_requests.fileno(), its_replies.fileno()
            self._process = stack.enter_context(
                runner.start([*command, *map(str, channels)], self._stdin, channels)
            )
            self.close = stack.pop_all().close
        self.is_ready = True  # Can it take another input?

    def run(self, text: str, limits: Limits) -> Run:
        rewrite(self._stdin, text)
        spent, _ = self._process.usage(descendants=False)
        with suppress(BrokenPipeError):
            self._requests.write(b"\n")
        run = self._process.wait(limits, self._replies, spent)
        self.is_ready = run.verdict in (Verdict.PASSED, Verdict.CRASH) and self._process.child.poll() is None
        return run


def _pipe(reader: ExitStack, writer: ExitStack) -> tuple[IO[bytes], IO[bytes]]:
    """The two ends of a new pipe. Each is closed with its stack."""
    reading, writing = os.pipe()
    return (
        reader.enter_context(os.fdopen(reading, "rb", buffering=0)),
        writer.enter_context(os.fdopen(writing, "wb", buffering=0)),
    )

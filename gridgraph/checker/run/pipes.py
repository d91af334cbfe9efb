"""Read several of a process's pipes at once, so that it never blocks on a full one."""

import os
import queue
import selectors
import threading
from collections.abc import Sequence
from contextlib import suppress
from typing import IO

from gridgraph.checker.run.system import HAS_POSIX
from gridgraph.checker.verdicts import MEGABYTE

Sinks = Sequence[tuple[IO[bytes], bytearray]]  # Each pipe, and where its bytes go.


class _Threaded:
    """A thread reads each pipe. It works anywhere."""

    lag = 1.0  # The seconds to wait for what an ended process wrote, if something still holds a pipe open.

    def __init__(self, sinks: Sinks) -> None:
        self.open_count = len(sinks)
        self._chunks: queue.SimpleQueue[tuple[bytearray, bytes]] = queue.SimpleQueue()
        for pipe, sink in sinks:
            # Each has a descriptor of its own, since on Windows closing one would wait for its read.
            threading.Thread(target=self._read, args=(os.dup(pipe.fileno()), sink), daemon=True).start()

    def drain(self, patience: float) -> bool:
        """Add what has come to its sink, and say whether anything had."""
        try:
            chunks = [self._chunks.get(timeout=patience if self.open_count else 0)]
        except queue.Empty:
            return False
        chunks += [self._chunks.get() for _ in range(self._chunks.qsize())]
        for sink, chunk in chunks:
            sink.extend(chunk)
            self.open_count -= not chunk
        return True

    def close(self) -> None:
        """The threads end when the process does."""

    def _read(self, descriptor: int, sink: bytearray) -> None:
        with suppress(OSError), open(descriptor, "rb", buffering=0) as pipe:
            while chunk := pipe.read(MEGABYTE):
                self._chunks.put((sink, chunk))
        self._chunks.put((sink, b""))


class _Selected:
    """A shortcut for POSIX. It needs no threads, and can be made again for each of a host's inputs."""

    lag = 0.0

    def __init__(self, sinks: Sinks) -> None:
        self._selector = selectors.DefaultSelector()
        for pipe, sink in sinks:
            self._selector.register(pipe, selectors.EVENT_READ, sink)

    @property
    def open_count(self) -> int:
        return len(self._selector.get_map())

    def drain(self, patience: float) -> bool:
        ready = self._selector.select(patience) if self.open_count else []
        for key, _ in ready:
            if chunk := os.read(key.fd, MEGABYTE):
                key.data.extend(chunk)
            else:
                self._selector.unregister(key.fileobj)
        return bool(ready)

    def close(self) -> None:
        self._selector.close()


def reader_of(sinks: Sinks) -> _Selected | _Threaded:
    return _Selected(sinks) if HAS_POSIX else _Threaded(sinks)

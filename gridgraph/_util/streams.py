"""Standard streams that may be closed, full, left by their reader, or unable to encode a character."""

import errno
import io
import os
import sys
from typing import Any

from gridgraph.errors import FileError

_READER_HAS_LEFT = (errno.EPIPE, errno.EINVAL) if sys.platform == "win32" else (errno.EPIPE,)


def prepare_streams() -> None:
    """Make sure that printing neither fails with a traceback nor changes what the exit status means."""
    for name in ("stdin", "stdout", "stderr"):
        stream = getattr(sys, name)
        if stream is None:
            _replace_closed(name)
        elif name != "stdin" and stream is getattr(sys, f"__{name}__"):
            # A pipe on Windows has a code page, which lacks most characters. Reconfiguring also flushes.
            stream.reconfigure(errors="backslashreplace")
            if not stream.isatty():
                setattr(sys, name, _forgiving(stream))


def _forgiving(stream: io.TextIOWrapper) -> io.TextIOWrapper:
    return io.TextIOWrapper(
        io.BufferedWriter(_Output(stream.fileno(), "w", closefd=False)),
        stream.encoding,
        stream.errors,
        line_buffering=stream.line_buffering or stream.write_through,
    )


def _replace_closed(name: str) -> None:
    """Discard what is printed after `>&-` or `2>&-`, and keep other files from taking a stream's place."""
    descriptor = os.open(os.devnull, os.O_RDWR)  # The lowest that is free, which is the stream's own.
    os.set_inheritable(descriptor, True)
    if name != "stdin":
        setattr(sys, name, os.fdopen(descriptor, "w", encoding="utf-8", errors="replace", closefd=False))


class _Output(io.FileIO):
    """Discards everything from the first write that fails.

    A reader such as `head` may leave early. The command then goes on to its own exit status, so that
    a failing check still gives 1 and an answer 0. Any other loss of standard output is an error.
    """

    has_failed = False

    def write(self, data: Any) -> int:
        try:
            return len(data) if self.has_failed else super().write(data)
        except OSError as error:
            self.has_failed = True
            if self.fileno() == 1 and error.errno not in _READER_HAS_LEFT:
                raise FileError(f"cannot write to standard output: {error.strerror}") from error
            return len(data)

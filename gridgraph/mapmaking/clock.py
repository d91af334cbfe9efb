"""Clock: the time that a long search may take. It shows progress, and stops the search in good order."""

from __future__ import annotations

import math
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

import numpy as np

from gridgraph._util.progress import progress_bar
from gridgraph.errors import InputError, brief

_QUIET_SECONDS = 1


class _OutOfTime(BaseException):
    """Not an Exception, so that nothing on the way out takes it for a failure."""


class Clock:
    """Call `tick` often, within `running`."""

    def __init__(self, seconds: float, description: str) -> None:
        if not (isinstance(seconds, int | float | np.number) and 0 < seconds < 1e9):
            raise InputError(f"seconds is a number above 0 and below 1e9, not {brief(seconds)}")
        self.began, self.seconds, self.description = time.monotonic(), seconds, description
        self.ran_out = self.interrupted = False
        self._deadline = self.began + seconds
        self._bar = ExitStack()
        self._advance: Callable[[int], None] | None = None
        self._shown = 0

    def tick(self) -> None:
        now = time.monotonic()
        if now > self._deadline or self.interrupted:
            raise _OutOfTime
        if now - self.began > max(self._shown + 1, _QUIET_SECONDS):
            if self._advance is None:
                bar = progress_bar(f"{self.description}, seconds", math.ceil(self.seconds))
                self._advance = self._bar.enter_context(bar)
            self._advance(int(now - self.began) - self._shown)
            self._shown = int(now - self.began)

    @contextmanager
    def running(self, share: float = 1) -> Iterator[None]:
        """Run the block for at most this share of the time that is left, or until Ctrl-C, and then go on."""
        now = time.monotonic()
        self._deadline = now + share * (self.began + self.seconds - now)
        try:
            yield
        except _OutOfTime:
            self.ran_out = not self.interrupted
        except KeyboardInterrupt:
            self.interrupted = True
        finally:
            self._bar.close()
            self._advance, self._shown = None, 0

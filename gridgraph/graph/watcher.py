"""Watcher: keeps a search for reached states to its limits, and shows that a slow one is alive."""

from __future__ import annotations

import math
import threading
import time
from collections.abc import Callable
from contextlib import ExitStack
from typing import NoReturn

from gridgraph._util import interrupts, limits
from gridgraph._util.progress import progress_bar
from gridgraph.errors import LimitError

IF_ENDLESS = "if the rule's states never end, bound what it counts, or give a limit= on the cost"

_SECONDS_PER_LOOK = 0.05
_QUIET_SECONDS = 3


class TooManyStatesError(LimitError):
    pass


class Watcher:
    """The kernel calls it. It is apart from the search, which the kernel would otherwise keep alive."""

    def __init__(self, name: str, most_states: int) -> None:
        self.name, self.most_states = name, most_states
        self.hint = ""  # How the search could be faster.
        self._began = time.monotonic()
        self._next_look = self._began + _SECONDS_PER_LOOK
        self._least_used = math.inf
        self._bar: tuple[ExitStack, Callable[[int], None]] | None = None
        self._shown = 0

    def refuse_size(self) -> NoReturn:
        raise TooManyStatesError(
            f"the search has reached {self.most_states:,} states of {self.name} and is not done; "
            f"{IF_ENDLESS}; otherwise raise max_states= (--max-states)"
        )

    def watch(self, expanded: int) -> None:
        interrupts.check()
        if (now := time.monotonic()) >= self._next_look:
            self._require_memory()
            if now - self._began > _QUIET_SECONDS and threading.current_thread() is threading.main_thread():
                self._show_progress(expanded)
            self._next_look = time.monotonic() + _SECONDS_PER_LOOK

    def hide_progress(self) -> None:
        if self._bar:
            self._bar[0].close()
            self._bar, self._shown = None, 0

    def _require_memory(self) -> None:
        """Stop at two thirds of the memory that there was, since tables grow in leaps."""
        used = limits.used_memory()
        self._least_used = min(self._least_used, used)
        grown = used - self._least_used
        if grown > limits.UNCHECKED_BYTES and limits.available_memory() < grown / 2:
            raise MemoryError

    def _show_progress(self, expanded: int) -> None:
        if self._bar is None:
            stack = ExitStack()
            self._bar = stack, stack.enter_context(progress_bar(f"States of {self.name}{self.hint}", None))
        self._bar[1](expanded - self._shown)
        self._shown = expanded

"""Work in a thread of its own, which can be stopped when its answer is no longer wanted."""

import ctypes
import sys
import threading
import traceback
from collections.abc import Callable
from contextlib import suppress
from types import FrameType
from typing import Generic, TypeVar

from gridgraph.explorer.own_code import is_users_file, users_line

_Result = TypeVar("_Result")
_SECONDS_BETWEEN_TRIES = 0.05


class Job(Generic[_Result]):
    """Calls `work`, and passes its result to `deliver` unless it has been stopped.

    Stopping is a Ctrl-C for one thread. The kernels listen for that, and unlike a flag, it also ends
    networkx's search or an endless loop in a user's rule.
    """

    def __init__(self, work: Callable[[], _Result], deliver: Callable[[_Result], None]) -> None:
        self._lock = threading.Lock()
        self._is_wanted = True
        self._worker: int | None = None  # The thread's id, while it may be interrupted.
        self.thread = threading.Thread(target=self._run, args=(work, deliver), daemon=True)
        self.thread.start()

    def running_line(self) -> str | None:
        """The user's line that it is running now, if it is in the user's code."""
        return users_line(_stack_of(self._worker))

    def stop(self) -> None:
        with self._lock:
            self._is_wanted = False
            if self._worker is None:
                return
            if _is_importing_a_library(self._worker):  # Half a module would spoil every later job.
                later = threading.Timer(_SECONDS_BETWEEN_TRIES, self.stop)
                later.daemon = True
                later.start()
            else:
                _raise_in(self._worker, KeyboardInterrupt)
                self._worker = None

    def _run(self, work: Callable[[], _Result], deliver: Callable[[_Result], None]) -> None:
        with suppress(KeyboardInterrupt):
            try:
                with self._lock:
                    if not self._is_wanted:
                        return
                    self._worker = threading.get_ident()
                result = work()
            finally:
                with self._lock:
                    self._worker = None
            if self._is_wanted:
                deliver(result)


def _raise_in(thread: int, error: type[BaseException]) -> None:
    ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread), ctypes.py_object(error))


def _stack_of(thread: int | None) -> list[tuple[FrameType, int]]:
    """From the innermost frame outwards."""
    innermost = thread and sys._current_frames().get(thread)
    return list(traceback.walk_stack(innermost)) if innermost else []


def _is_importing_a_library(thread: int) -> bool:
    """A user's module is imported afresh anyway, and may be where the endless loop is."""
    for frame, _ in _stack_of(thread):
        file = frame.f_code.co_filename
        if file.startswith("<frozen importlib") or is_users_file(file):
            return not is_users_file(file)
    return False

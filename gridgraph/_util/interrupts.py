"""Stop long work: on Ctrl-C in the main thread, and on request in a pool's worker threads."""

import threading

_this_thread = threading.local()


def obey(stop: threading.Event) -> None:
    """From now on, `check` raises in this thread once `stop` is set."""
    _this_thread.stop = stop


def check() -> None:
    """Raise if this thread should stop. Entering any Python function also runs the signal handlers."""
    stop = getattr(_this_thread, "stop", None)
    if stop is not None and stop.is_set():
        raise KeyboardInterrupt

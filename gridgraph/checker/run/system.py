"""What this operating system offers to a runner, and where it differs from a judge's Linux."""

import _thread
import os
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import Any

from gridgraph.checker.verdicts import MEGABYTE

# Process groups, inherited descriptors, `select` on pipes and /dev/stdin come with it. Windows has none.
HAS_POSIX = hasattr(os, "fork")
# For Popen: the process is not sent our Ctrl-C, and with POSIX it leads a group that can be killed as one.
APART: dict[str, Any] = {"start_new_session": HAS_POSIX}
if sys.platform == "win32":
    APART["creationflags"] = subprocess.CREATE_NEW_PROCESS_GROUP
    # If we have no console, as in IDLE, each process would open a window for one.
    APART["startupinfo"] = subprocess.STARTUPINFO(
        dwFlags=subprocess.STARTF_USESHOWWINDOW, wShowWindow=subprocess.SW_HIDE
    )

STACK_BYTES = 1024 * MEGABYTE
_DEEP_ENOUGH = 256 * MEGABYTE  # Judges give the stack all of the memory limit, which is seldom more.
_WINDOWS_CRASHES = {
    0xC0000005: "access violation",
    0xC00000FD: "stack overflow",
    0xC0000094: "division by zero",
    0xC0000374: "heap corruption",
    0xC0000409: "abort",
}


@contextmanager
def judge_like_limits() -> Iterator[None]:
    """Programs started in here have as deep a stack as we can give, and crash with no core and no dialog."""
    if sys.platform == "win32":
        import msvcrt

        mode = msvcrt.SetErrorMode(msvcrt.SEM_FAILCRITICALERRORS | msvcrt.SEM_NOGPFAULTERRORBOX)
        try:
            yield
        finally:
            msvcrt.SetErrorMode(mode)
    else:
        with soft_limit("RLIMIT_STACK", STACK_BYTES), soft_limit("RLIMIT_CORE", 0):
            yield


@contextmanager
def soft_limit(name: str, wanted: int, may_raise: bool = True) -> Iterator[None]:
    """Set a limit of the `resource` module for a while, as nearly as the system allows."""
    if sys.platform == "win32" or not HAS_POSIX:
        yield
        return
    import resource

    kind = getattr(resource, name)
    soft, hard = resource.getrlimit(kind)
    ceiling = hard if may_raise else soft
    with suppress(ValueError, OSError):  # macOS refuses some that are within the hard limit.
        resource.setrlimit(
            kind, (wanted if ceiling == resource.RLIM_INFINITY else min(wanted, ceiling), hard)
        )
    try:
        yield
    finally:
        with suppress(ValueError, OSError):
            resource.setrlimit(kind, (soft, hard))


def has_deep_stack() -> bool:
    """Would a program that is started now inherit as much stack as a judge gives?"""
    if sys.platform == "win32" or not HAS_POSIX:
        return False
    import resource

    soft, _ = resource.getrlimit(resource.RLIMIT_STACK)
    return soft == resource.RLIM_INFINITY or soft >= _DEEP_ENOUGH


@contextmanager
def ticking(handler: Callable[..., None], seconds: float) -> Iterator[None]:
    """Interrupt the main thread so often, to call the handler. Without POSIX, that cannot end a sleep."""
    with ExitStack() as undo:
        if sys.platform != "win32" and HAS_POSIX:
            undo.callback(signal.signal, signal.SIGALRM, signal.signal(signal.SIGALRM, handler))
            undo.callback(
                signal.setitimer, signal.ITIMER_REAL, *signal.setitimer(signal.ITIMER_REAL, seconds, seconds)
            )
        else:  # Windows never sends SIGTERM itself, so it is free for a thread of ours to simulate.
            undo.callback(signal.signal, signal.SIGTERM, signal.signal(signal.SIGTERM, handler))
            stop = threading.Event()

            def tick() -> None:
                while not stop.wait(seconds):
                    _thread.interrupt_main(signal.SIGTERM)

            (ticker := threading.Thread(target=tick, daemon=True)).start()
            undo.callback(ticker.join)
            undo.callback(stop.set)
        yield


def kill_group(leader: int) -> None:
    if sys.platform != "win32" and HAS_POSIX:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(leader, signal.SIGKILL)


def describe_status(status: int) -> str:
    """
    >>> describe_status(3), describe_status(0xC00000FD)
    ('exit status 3', 'exception 0xC00000FD (stack overflow)')
    """
    if status in _WINDOWS_CRASHES:
        return f"exception 0x{status:X} ({_WINDOWS_CRASHES[status]})"
    return f"exit status {status}" if status > 0 else f"signal {-status} ({signal.strsignal(-status)})"


# How a process ends whose stack has run out. A bad index can end it in the same ways.
STACK_FAULTS = {
    describe_status(status)
    for status in (
        0xC0000005,
        0xC00000FD,
        -signal.SIGSEGV,
        -signal.SIGILL,
        -getattr(signal, "SIGBUS", signal.SIGSEGV),
    )
}

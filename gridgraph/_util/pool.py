"""Run tasks side by side, and give their results in the order of the tasks."""

import math
import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import suppress
from typing import Generic, NamedTuple, TypeVar

from gridgraph._util import interrupts
from gridgraph.errors import OutOfMemoryError

_Value = TypeVar("_Value")

_SECONDS_PER_WAIT = 0.1


class Task(NamedTuple, Generic[_Value]):
    run: Callable[[], _Value]
    most_in_flight: int  # It waits its turn until it would make no more than this many uncollected tasks.


def on_executor(
    tasks: Iterable[Task[_Value]], executor: Executor, deadline: float = math.inf
) -> Generator[_Value, None, None]:
    """The results in order. `tasks` is read only as far as is needed, so it may be endless.

    It raises TimeoutError if a result is not ready by `deadline`, on `time.monotonic`. Closing it cancels
    the tasks that have not started.
    """
    in_flight: deque[Future[_Value]] = deque()

    def oldest_result() -> _Value:
        _wait_for(in_flight[0], deadline)
        result = in_flight[0].result(0)
        in_flight.popleft()
        return result

    try:
        for task in tasks:
            while in_flight and len(in_flight) >= task.most_in_flight:
                yield oldest_result()
            in_flight.append(_submit(executor, task))
        while in_flight:
            yield oldest_result()
    finally:
        for future in in_flight:
            future.cancel()


def _wait_for(future: Future[_Value], deadline: float) -> None:
    """In short waits, because a Ctrl-C that another thread receives does not wake this one."""
    while not future.done() and (left := deadline - time.monotonic()) > 0:
        with suppress(TimeoutError):
            future.exception(min(left, _SECONDS_PER_WAIT))


def _submit(executor: Executor, task: Task[_Value]) -> Future[_Value]:
    try:
        return executor.submit(task.run)
    except RuntimeError as error:
        if "can't start new thread" in str(error):
            raise OutOfMemoryError("there is no room for another thread; use fewer workers") from error
        raise


def on_threads(
    tasks: Iterable[Task[_Value]], workers: int, deadline: float = math.inf
) -> Generator[_Value, None, None]:
    """`on_executor` with new threads. Closing it also ends running tasks at their next `interrupts.check`."""
    stop = threading.Event()
    with ThreadPoolExecutor(workers, initializer=interrupts.obey, initargs=(stop,)) as pool:
        try:
            yield from on_executor(tasks, pool, deadline)
        finally:
            stop.set()

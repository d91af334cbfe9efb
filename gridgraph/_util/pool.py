"""Run jobs side by side, and give their results in the order of the jobs."""

import math
import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from typing import Generic, NamedTuple, TypeVar

from gridgraph._util import interrupts

_Value = TypeVar("_Value")


class Job(NamedTuple, Generic[_Value]):
    run: Callable[[], _Value]
    most_in_flight: int  # It waits its turn until it would make no more than this many uncollected jobs.


def on_executor(
    jobs: Iterable[Job[_Value]], executor: Executor, deadline: float = math.inf
) -> Generator[_Value, None, None]:
    """The results in order. `jobs` is read only as far as is needed, so it may be endless.

    It raises TimeoutError if a result is not ready by `deadline`, on `time.monotonic`. Closing it cancels
    the jobs that have not started.
    """
    in_flight: deque[Future[_Value]] = deque()

    def oldest_result() -> _Value:
        result = in_flight[0].result(None if deadline == math.inf else deadline - time.monotonic())
        in_flight.popleft()
        return result

    try:
        for job in jobs:
            while in_flight and len(in_flight) >= job.most_in_flight:
                yield oldest_result()
            in_flight.append(executor.submit(job.run))
        while in_flight:
            yield oldest_result()
    finally:
        for future in in_flight:
            future.cancel()


def on_threads(
    jobs: Iterable[Job[_Value]], workers: int, deadline: float = math.inf
) -> Generator[_Value, None, None]:
    """`on_executor` with new threads. Closing it also ends running jobs, at their next `interrupts.check`."""
    stop = threading.Event()
    with ThreadPoolExecutor(workers, initializer=interrupts.obey, initargs=(stop,)) as pool:
        try:
            yield from on_executor(jobs, pool, deadline)
        finally:
            stop.set()

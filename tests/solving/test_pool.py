"""The pool that batches and the checker share gives results in order, and leaves nothing running."""

import itertools
import math
import signal
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gridgraph._util import interrupts, pool


@given(st.lists(st.integers(0, 5), max_size=20))
def test_results_keep_their_order_and_each_task_its_bound(bounds):
    results, in_flight = [], []

    class Counting(ThreadPoolExecutor):
        def submit(self, run):
            in_flight.append(len(in_flight) + 1 - len(results))
            return super().submit(run)

    tasks = (pool.Task(partial(int, index), bound) for index, bound in enumerate(bounds))
    with Counting(3) as executor:
        for result in pool.on_executor(tasks, executor):
            results.append(result)
    assert results == list(range(len(bounds)))
    assert all(count <= max(bound, 1) for count, bound in zip(in_flight, bounds, strict=True))


def until_interrupted():
    while True:
        interrupts.check()
        time.sleep(0.001)


def test_closing_ends_the_running_tasks_of_an_endless_supply():
    threads = set(threading.enumerate())
    tasks = itertools.chain([pool.Task(int, 4)], itertools.repeat(pool.Task(until_interrupted, 4)))
    with closing(pool.on_threads(tasks, 2)) as results:
        assert next(results) == 0
    assert set(threading.enumerate()) <= threads


def test_a_deadline_ends_a_task_that_never_would():
    with pytest.raises(TimeoutError):
        next(pool.on_threads([pool.Task(until_interrupted, 1)], 1, deadline=time.monotonic() + 0.01))


@pytest.mark.parametrize("seconds", [math.inf, 1000])
@pytest.mark.posix
def test_ctrl_c_is_heeded_when_a_worker_receives_it(seconds):
    outlasted = []

    def receive():
        time.sleep(0.05)  # For the main thread to begin its wait.
        signal.pthread_kill(threading.get_ident(), signal.SIGINT)
        for _ in range(1000):
            interrupts.check()
            time.sleep(0.01)
        outlasted.append(True)

    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            next(pool.on_threads([pool.Task(receive, 1)], 1, time.monotonic() + seconds))
    finally:
        signal.signal(signal.SIGINT, before)
    assert not outlasted

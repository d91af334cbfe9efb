"""Run the pieces of a batch on threads, or on any executor, and join their results in order."""

import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import closing
from itertools import chain, islice

import numpy as np

from gridgraph._util import interrupts
from gridgraph._util.arrays import Floats
from gridgraph._util.limits import usable_cores
from gridgraph._util.progress import progress_bar
from gridgraph.errors import InputError, InputTypeError, brief

Piece = Callable[[], Floats]

_AHEAD_ON_EXECUTOR = 256  # Pieces in flight: enough for a cluster, and few enough for an endless iterable.


def run_pieces(
    pieces: Iterable[Piece], total: int | None, workers: int | None, executor: Executor | None, progress: bool
) -> Floats:
    """The results of all pieces, joined. `total` is their expected length, for the progress bar."""
    if workers is not None and (type(workers) is not int or workers < 1):
        raise InputError(f"workers must be a whole number from 1, not {brief(workers)}")
    if executor is not None and not isinstance(executor, Executor):
        raise InputTypeError(f"expected a concurrent.futures.Executor, not {type(executor).__name__}")
    if executor is not None and workers is not None:
        raise InputError("give either workers or executor; an executor has its own number of workers")
    if executor is None:
        results = _on_threads(iter(pieces), workers or usable_cores())
    else:
        results = _on_executor(pieces, executor, _AHEAD_ON_EXECUTOR)
    parts = [np.empty(0)]
    with closing(results), progress_bar("Solving", total, progress) as advance:
        for part in results:
            parts.append(part)
            advance(len(part))
    return np.concatenate(parts)


def _on_threads(pieces: Iterator[Piece], workers: int) -> Generator[Floats, None, None]:
    first = list(islice(pieces, 2))
    if workers == 1 or len(first) < 2:
        yield from (piece() for piece in chain(first, pieces))
        return
    stop = threading.Event()
    with ThreadPoolExecutor(workers, initializer=interrupts.obey, initargs=(stop,)) as pool:
        try:
            yield from _on_executor(chain(first, pieces), pool, 4 * workers)
        finally:
            stop.set()


def _on_executor(pieces: Iterable[Piece], executor: Executor, ahead: int) -> Generator[Floats, None, None]:
    waiting: deque[Future[Floats]] = deque()
    try:
        for piece in pieces:
            waiting.append(executor.submit(piece))
            if len(waiting) >= ahead:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()
    finally:
        for future in waiting:
            future.cancel()

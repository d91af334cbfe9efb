"""Run the pieces of a batch on threads, or on any executor, and join their results in order."""

import os
import pickle
import uuid
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import CancelledError, Executor
from contextlib import closing
from functools import partial
from itertools import chain, islice
from typing import Any

import numpy as np

from gridgraph._util import pool
from gridgraph._util.arrays import Floats
from gridgraph._util.limits import usable_cores
from gridgraph._util.progress import progress_bar
from gridgraph.errors import InputError, InputTypeError, brief

# A piece gives its results, or else hands back work that is mostly Python. Threads that did such work side by
# side would only fight for the GIL, so the calling thread does it.
Answer = Floats | Callable[[], Floats]
Piece = Callable[[], Answer]

_IN_FLIGHT_PER_THREAD = 4
_IN_FLIGHT_ON_EXECUTOR = 256  # Enough pieces for a cluster, and few enough for an endless iterable.

_RUN_ID = uuid.uuid4()  # With the process id, this tells one process from any other, on any machine.
_sent: dict[uuid.UUID, Piece] = {}  # The pieces that an executor has been given, and has not yet answered.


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
        results = _on_executor(pieces, executor)
    parts = [np.empty(0)]
    with closing(results), progress_bar("Solving", total, progress) as advance:
        for part in results:
            parts.append(part)
            advance(len(part))
    return np.concatenate(parts)


def _on_threads(pieces: Iterator[Piece], workers: int) -> Generator[Floats, None, None]:
    first = list(islice(pieces, 2))
    if workers == 1 or len(first) < 2:
        yield from (_finished(piece()) for piece in chain(first, pieces))
        return
    tasks = (pool.Task(piece, _IN_FLIGHT_PER_THREAD * workers) for piece in chain(first, pieces))
    with closing(pool.on_threads(tasks, workers)) as answers:
        yield from map(_finished, answers)


def _finished(answer: Answer) -> Floats:
    return answer() if callable(answer) else answer


def _on_executor(pieces: Iterable[Piece], executor: Executor) -> Generator[Floats, None, None]:
    keys: deque[uuid.UUID] = deque()

    def tasks() -> Iterator[pool.Task[Floats]]:
        for piece in pieces:
            key = uuid.uuid4()
            _sent[key] = piece
            keys.append(key)
            yield pool.Task(_Parcel(key, piece), _IN_FLIGHT_ON_EXECUTOR)

    try:
        with closing(pool.on_executor(tasks(), executor)) as results:
            for result in results:
                del _sent[keys.popleft()]
                yield result
    finally:
        for key in keys:
            del _sent[key]


class _Parcel:
    """A piece that is pickled as opaque bytes, which only another process opens.

    A rule that is defined in a script or a notebook travels with a copy of its class. Unpickling that copy
    at home rebinds the real class's methods to a snapshot of their globals, so the rule would ignore every
    later change. Dask does unpickle at home: to name a task, and to run it on a cluster of threads.
    """

    def __init__(self, key: uuid.UUID, piece: Piece) -> None:
        self.key, self.piece = key, piece
        self.sealed: bytes | None = None

    def __call__(self) -> Floats:
        return _finished(self.piece())

    def __reduce__(self) -> tuple[Any, ...]:
        import cloudpickle  # type: ignore[import-untyped]

        if self.sealed is None:  # Dask pickles a task several times.
            self.sealed = cloudpickle.dumps(self.piece)
        return partial, (_open_and_run, _this_process(), self.key, self.sealed)


def _open_and_run(sender: tuple[uuid.UUID, int], key: uuid.UUID, sealed: bytes) -> Floats:
    piece: Piece | None = _sent.get(key) if sender == _this_process() else pickle.loads(sealed)
    if piece is None:
        raise CancelledError("the batch has already ended")
    return _finished(piece())


def _this_process() -> tuple[uuid.UUID, int]:
    return _RUN_ID, os.getpid()

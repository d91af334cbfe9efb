"""Pace: learns how slow the reference is, and so which maps it can still be asked about."""

import math
import shutil
import tempfile
import weakref
from collections import Counter
from pathlib import Path

from gridgraph.io.atomic import replacing

_QUICK_SECONDS = 0.01  # For one run. Making one good input can take a hundred runs.
_TUNING_SECONDS = 1.5  # Maps of each order of size get this much, however slow their runs are.
_LONG_SECONDS = 0.5  # The hundred or so inputs that every check tries would take a minute.
_LIMITS_IN_ALL = 10  # Long runs may add up to this many times the limit on one.


class Pace:
    """`patience` is the limit on one run, in seconds. Sizes are in cells, and grouped by powers of two."""

    def __init__(self, patience: float) -> None:
        self._patience = patience
        self._runs: Counter[int] = Counter()
        self._seconds: dict[int, float] = {}
        self._long_seconds = 0.0
        # A file for each time that it gave up, named by the size that was left. Copies in other processes
        # share these, since one of them may make the inputs and another give the verdict.
        self._overruns = Path(tempfile.mkdtemp(prefix="gridgraph-"))
        weakref.finalize(self, shutil.rmtree, self._overruns, ignore_errors=True)

    @property
    def most_cells(self) -> float:
        return min((int(path.name) for path in self._overruns.glob("[0-9]*")), default=math.inf)

    @property
    def overrun(self) -> str | None:
        """The complaint about the smallest map that was given up."""
        cells = self.most_cells
        return None if cells == math.inf else (self._overruns / str(cells)).read_text("utf-8")

    def is_quick(self, size: int) -> bool:
        order = size.bit_length()
        return self._seconds.get(order, 0) <= max(_TUNING_SECONDS, self._runs[order] * _QUICK_SECONDS)

    def note(self, size: int, seconds: float) -> None:
        order = size.bit_length()
        self._runs[order] += 1
        self._seconds[order] = self._seconds.get(order, 0) + seconds
        if seconds > _LONG_SECONDS:
            self._long_seconds += seconds

    def has_time_for(self, seconds: float) -> bool:
        """Can there be more runs that take so long?"""
        return seconds <= _LONG_SECONDS or self._long_seconds <= self._patience * _LIMITS_IN_ALL

    def give_up(self, most_cells: int, complaint: str) -> None:
        """Leave out all larger maps."""
        self._overruns.mkdir(exist_ok=True)  # A copy may outlive the original.
        with replacing(self._overruns / str(most_cells)) as file:  # Another process may be reading.
            file.write(complaint.encode())

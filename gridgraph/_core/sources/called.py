"""Called: the source that calls a rule's `successors` in Python.

A total is an int or a float of any size, and the rule gets it back as it gave it. Its key is its bits as a
float64, with the highest bit set for an int. Past 2⁵³ those bits would confuse two ints, so such moves
wait in a heap of Python's. They are offered one total at a time, under keys that simply count up.
"""

from heapq import heappop, heappush

import cython
import numpy as np
from cython.cimports.cpython.long import PyLong_AsDouble, PyLong_AsSsize_t
from cython.cimports.cpython.number import PyIndex_Check, PyNumber_Index
from cython.cimports.gridgraph._core.sources.source import (
    Source,
    count_step,
    key_of_real,
    offer,
    rank_of,
    real_of_key,
)
from cython.cimports.gridgraph._core.support import SOURCE_DIGEST
from cython.cimports.libc.math import INFINITY
from cython.cimports.libc.stdint import int64_t, uint32_t, uint64_t

from gridgraph._util import limits

DIGEST = SOURCE_DIGEST

IS_INT = cython.declare(uint64_t, 2**63)
EXACT_UP_TO = cython.declare(cython.double, limits.MAX_FLOAT_COST)
HIGHEST_TOTAL = cython.declare(cython.double, limits.MAX_MOVE_COST)
FIRST_HUGE_KEY = cython.declare(uint64_t, key_of_real(EXACT_UP_TO) + 1)


@cython.final
@cython.cclass
class Called(Source):
    """`checks` has the methods for whatever is unusual; see gridgraph/graph/calling.py."""

    checks: object
    successors: object
    grid: object
    axes: cython.Py_ssize_t
    sides: int64_t[3]
    layers: dict
    states: list  # [layer]
    whole_limit: object
    real_limit: cython.double
    huge_totals: list  # [key - FIRST_HUGE_KEY]
    held_back: list  # A heap of (total, the tail's moves, the tail, cell, layer).

    yielded = cython.declare(object, visibility="readonly")  # What is being taken in, or else `checks`.

    def __init__(self, watcher, checks, successors, grid):
        Source.__init__(self, watcher, calls_python=True)
        self.checks, self.successors, self.grid, self.yielded = checks, successors, grid, checks
        self.axes = len(grid.shape)
        for axis, side in enumerate(grid.shape):
            self.sides[axis] = side
        self.layers, self.states, self.huge_totals, self.held_back = {}, [], [], []

    def layer_of(self, state):
        return self.number(state)

    def states_of(self, layers):
        return list(map(self.states.__getitem__, layers))

    def key_of(self, total):
        """For a start, or for the next of the totals that were held back."""
        if total > limits.MAX_FLOAT_COST and self.huge_totals[len(self.huge_totals) - 1 :] != [total]:
            self.huge_totals.append(total)
        return self.key(total, total)

    def total_of(self, key):
        return self.total(key)

    def totals_of(self, keys):
        ranks = keys & (IS_INT - 1)
        are_whole = (keys >= IS_INT).all()
        if not self.huge_totals:
            return ranks.view(np.float64).astype(np.int64 if are_whole else np.float64)
        totals = [self.total(key) for key in keys.tolist()]
        if not are_whole:
            return np.array(totals, np.float64)
        return np.array(totals, np.int64 if max(totals, default=0) <= limits.MAX_NATIVE_COST else object)

    def stop_past(self, whole_limit, real_limit):
        self.whole_limit, self.real_limit = whole_limit, real_limit
        if real_limit <= EXACT_UP_TO:
            Source.stop_past(self, whole_limit, real_limit)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def expand(self) -> cython.int:
        with cython.gil:
            return self.call()

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def accepts(self, layer: uint32_t) -> cython.int:
        with cython.gil:
            return self.checks.accepts(self.states[layer])

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def resume(self) -> cython.int:
        with cython.gil:
            return self.release_least()

    @cython.cfunc
    def call(self) -> cython.int:
        state, cost = self.states[self.tail.layer], self.total(self.tail.key)
        items = self.successors(self.grid, self.position_of(self.tail.cell), state, cost)
        if items is None:
            self.checks.refuse_none()
        for item in items:
            count_step(self)
            self.yielded = item
            self.take(item, state, cost)
            self.yielded = self.checks
        return 0

    @cython.cfunc
    @cython.inline
    def take(self, item, state, cost) -> cython.int:
        """Offer one move. If it is faulty any error will do, since the search then works out why."""
        there, next_state, total = item
        cell: uint32_t = self.cell_of(there)
        is_int: cython.bint = type(total) is int
        if not is_int and type(total) is not float:
            total = self.plain_number(total)
            is_int = type(total) is int
        rounded: cython.double = PyLong_AsDouble(total) if is_int else total
        is_usual: cython.bint = real_of_key(self.tail.key) <= rounded <= EXACT_UP_TO
        if not (is_usual or (rounded <= HIGHEST_TOTAL and total >= cost) or rounded == INFINITY):
            raise ValueError
        if rounded == INFINITY or (self.whole_limit is not None and self.is_past_limit(total)):
            return 0
        layer: uint32_t = self.tail.layer if next_state is state else self.number(next_state)
        if is_usual or total == cost:
            return offer(self, self.key(total, rounded), cell, layer)
        heappush(self.held_back, (total, self.tail.moves, self.tail_number, cell, layer))
        return 0

    @cython.cfunc
    def release_least(self) -> cython.int:
        while self.held_back and (
            self.count == 0 or self.held_back[0][0] == self.huge_totals[len(self.huge_totals) - 1]
        ):
            total, self.tail.moves, self.tail_number, cell, layer = heappop(self.held_back)
            if self.whole_limit is None or not self.is_past_limit(total):
                offer(self, self.key_of(total), cell, layer)
        return 0

    @cython.cfunc
    def key(self, total, rounded: cython.double) -> uint64_t:
        """Of the huge totals, only the latest has a key."""
        rank: uint64_t = key_of_real(rounded)
        if rounded > EXACT_UP_TO:
            rank = FIRST_HUGE_KEY + len(self.huge_totals) - 1
        return rank | IS_INT if type(total) is int else rank

    @cython.cfunc
    def total(self, key: uint64_t):
        if rank_of(key) >= FIRST_HUGE_KEY:
            total = self.huge_totals[rank_of(key) - FIRST_HUGE_KEY]
            return int(total) if key & IS_INT else float(total)
        if key & IS_INT:
            return cython.cast(int64_t, real_of_key(key))
        return real_of_key(key)

    @cython.cfunc
    def is_past_limit(self, total) -> cython.bint:
        return total > self.real_limit if type(total) is float else total > self.whole_limit

    @cython.cfunc
    def plain_number(self, total):
        if PyIndex_Check(total):
            return PyNumber_Index(total)
        return float(total) if isinstance(total, float) else self.checks.plain_number(total)

    @cython.cfunc
    def position_of(self, cell: int64_t):
        row: int64_t = cell // self.sides[self.axes - 1]
        col: int64_t = cell % self.sides[self.axes - 1]
        if self.axes == 2:
            return row, col
        return (row // self.sides[1], row % self.sides[1], col)

    @cython.cfunc
    def cell_of(self, there) -> int64_t:
        if type(there) is not tuple:
            there = tuple(there) if isinstance(there, (tuple, list)) else self.checks.position(there)
        position: tuple = there
        if len(position) != self.axes:
            raise ValueError
        cell: int64_t = 0
        axis: cython.Py_ssize_t
        for axis in range(self.axes):
            part = position[axis]
            at: int64_t = PyLong_AsSsize_t(part if type(part) is int else PyNumber_Index(part))
            if not 0 <= at < self.sides[axis] or type(part) is bool:
                raise ValueError
            cell = cell * self.sides[axis] + at
        return cell

    @cython.cfunc
    def number(self, state) -> int64_t:
        layer = self.layers.get(state)
        if layer is None:
            layer = self.layers[state] = len(self.states)
            self.states.append(state)
        return layer

"""BreakWalls by breadth-first search from both ends, one byte per cell and side. It wins in corridors.

Arriving on a cell again matters only with more budget than any earlier arrival. So a cell's byte is
2 * (the least budget that would be news) + (1 for a wall), a traveller's strength is 2 * budget + 1,
and one comparison tells whether a move is both allowed and worth making.
"""

import cython
import numpy as np
from cython.cimports.gridgraph._core.support import (
    BREAKABLE,
    NO_ROUTE,
    PAST_LIMIT,
    SOLID,
    SOURCE_DIGEST,
    Block,
    poll,
)
from cython.cimports.libc.stdint import int64_t, uint8_t, uint32_t, uint64_t
from cython.cimports.libc.stdlib import llabs
from cython.cimports.libc.string import memset

DIGEST = SOURCE_DIGEST

MOST_BUDGET = 125  # Every byte must stay below BLOCKED.
BLOCKED = cython.declare(uint8_t, 255)

# An entry is one word: the cell in the low 32 bits, then the strength on arrival in 8, then the steps.
Side = cython.struct(
    entries=cython.pointer[uint64_t],
    head=cython.Py_ssize_t,  # entries[head:tail] is the frontier.
    tail=cython.Py_ssize_t,
    room=cython.Py_ssize_t,
    steps=int64_t,
)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def offer(
    mark: cython.pointer[uint8_t], strength: uint32_t, entry: uint64_t, tail: cython.pointer[uint64_t]
) -> cython.pointer[uint64_t]:
    """Queue an entry if it is news. There is no branch, because walls would make it unpredictable."""
    before: uint32_t = mark[0]
    tail[0] = entry
    mark[0] = max(before, strength + 1 + (before & 1))
    return tail + (strength >= before)


@cython.final
@cython.cclass
class FrontierSearch:
    """One search of a terrain. It returns steps, or NO_ROUTE or PAST_LIMIT."""

    marks: cython.pointer[uint8_t]  # [cell][side], with a blocked row above and below and a blocked column.
    width: int64_t
    budget: uint32_t
    tracing: cython.bint  # Keep every entry, to find the route in.
    field: cython.p_double
    sides: Side[2]
    block: Block
    forward_block: Block
    backward_block: Block
    meeting: uint32_t

    def __init__(
        self, terrain: cython.const[uint8_t][:, ::1], budget: uint32_t, tracing: cython.bint = False
    ):
        self.block, self.forward_block, self.backward_block = Block(), Block(), Block()
        self.budget, self.tracing = budget, tracing
        rows: int64_t = terrain.shape[0]
        cols: int64_t = terrain.shape[1]
        self.width = cols + 1
        row: int64_t
        col: int64_t
        with cython.nogil:
            self.marks = cython.cast(cython.pointer[uint8_t], self.block.reserve(2 * (rows + 2) * self.width))
            memset(self.marks, BLOCKED, 2 * self.width)
            memset(self.marks + 2 * (rows + 1) * self.width, BLOCKED, 2 * self.width)
            for row in range(rows):
                cells: cython.pointer[cython.const[uint8_t]] = cython.address(terrain[row, 0])
                marks: cython.pointer[uint8_t] = self.marks + 2 * (row + 1) * self.width
                for col in range(cols):
                    mark: uint8_t = 255 if cells[col] == SOLID else 3 * (cells[col] == BREAKABLE)
                    marks[2 * col] = marks[2 * col + 1] = mark
                marks[2 * cols] = marks[2 * cols + 1] = BLOCKED
                if (row + 1) * cols >> 23 != row * cols >> 23:
                    poll()

    def distance(
        self, starts: cython.const[int64_t][:, ::1], goals: cython.const[int64_t][:, ::1], limit: int64_t
    ):
        self.seed(0, starts)
        self.seed(1, goals)
        with cython.nogil:
            steps: int64_t = self.search(limit)
        return steps

    def fill(self, starts: cython.const[int64_t][:, ::1], field: cython.double[:, ::1], limit: int64_t):
        """Lower each cell of the field to its steps from a start."""
        self.field = cython.address(field[0, 0])
        self.seed(0, starts)
        with cython.nogil:
            self.search(limit)

    def path(self):
        """The route of the last `distance`, which traced it."""
        forward: int64_t = self.sides[0].steps
        path = np.empty((forward + self.sides[1].steps + 1, 2), np.int64)
        self.trace(0, path[forward::-1])
        self.trace(1, path[forward:])
        return path

    @cython.cfunc
    def seed(self, index: cython.int, ends: cython.const[int64_t][:, ::1]) -> cython.void:
        side: cython.pointer[Side] = cython.address(self.sides[index])
        self.make_room(index, ends.shape[0] + 1)
        strength: uint64_t = 2 * self.budget + 1
        end: cython.Py_ssize_t
        for end in range(ends.shape[0]):
            cell: int64_t = (ends[end, 0] + 1) * self.width + ends[end, 1]
            side.tail = (
                offer(
                    self.marks + 2 * cell + index, strength, strength << 32 | cell, side.entries + side.tail
                )
                - side.entries
            )

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def make_room(self, index: cython.int, entries: cython.Py_ssize_t) -> cython.int:
        block: cython.p_void = (
            cython.cast(cython.p_void, self.backward_block)
            if index
            else cython.cast(cython.p_void, self.forward_block)
        )
        self.sides[index].room = entries + entries // 2 + 1024
        self.sides[index].entries = cython.cast(
            cython.pointer[uint64_t], cython.cast(Block, block).reserve(self.sides[index].room * 8)
        )
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-9, check=False)
    def search(self, limit: int64_t) -> int64_t:
        """Each level is checked against the other side as it is expanded, so the steps rise one at a time."""
        forward: cython.pointer[Side] = cython.address(self.sides[0])
        backward: cython.pointer[Side] = cython.address(self.sides[1])
        work: int64_t = 0
        while True:
            index: cython.int = not self.field and backward.tail - backward.head < forward.tail - forward.head
            side: cython.pointer[Side] = cython.address(self.sides[index])
            turn_end: int64_t = work + 256
            while work < turn_end:
                if side.head == side.tail:
                    return NO_ROUTE
                if forward.steps + backward.steps > limit:
                    return PAST_LIMIT
                work += side.tail - side.head
                if self.expand(side, index):
                    return forward.steps + backward.steps
            if work > 1 << 21:
                work = 0
                poll()

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def expand(self, side: cython.pointer[Side], index: cython.int) -> cython.bint:
        """Replace a side's frontier with the next one. Did the sides meet?"""
        most: cython.Py_ssize_t = 4 * (side.tail - side.head)
        first: cython.Py_ssize_t = 0 if side.head >= most and not self.tracing else side.tail
        if first + most > side.room:
            self.make_room(index, first + most)
        own: cython.pointer[uint8_t] = self.marks + index
        others: cython.pointer[uint8_t] = self.marks + (1 - index)
        width: int64_t = self.width
        field: cython.p_double = self.field
        # The two sides' budgets together cover the walls of both halves of the route.
        enough: uint32_t = 2 * self.budget + 3
        head: cython.pointer[uint64_t] = side.entries + side.head
        end: cython.pointer[uint64_t] = side.entries + side.tail
        tail: cython.pointer[uint64_t] = side.entries + first
        while head < end:
            cell: uint64_t = cython.cast(uint32_t, head[0])
            other: uint64_t = others[2 * cell]
            entry: uint64_t = head[0] + (cython.cast(uint64_t, 1) << 40) - ((other & 1) << 33)
            strength: uint32_t = entry >> 32 & 255
            if strength + other >= enough:
                self.meeting = cell
                return True
            if field:
                place: cython.p_double = (
                    field + cell - width + 1 - cython.cast(uint32_t, cell) // cython.cast(uint32_t, width)
                )
                place[0] = min(place[0], cython.cast(cython.double, side.steps))
            mark: cython.pointer[uint8_t] = own + 2 * cell
            tail = offer(mark - 2 * width, strength, entry - width, tail)
            tail = offer(mark - 2, strength, entry - 1, tail)
            tail = offer(mark + 2, strength, entry + 1, tail)
            tail = offer(mark + 2 * width, strength, entry + width, tail)
            head += 1
        side.head, side.tail = first, tail - side.entries
        side.steps += 1
        return False

    @cython.cfunc
    def trace(self, index: cython.int, places: int64_t[:, :]) -> cython.void:
        """Write the way from the meeting to this side's end, in one pass back through the entries."""
        side: cython.pointer[Side] = cython.address(self.sides[index])
        entry: cython.pointer[uint64_t] = side.entries + side.tail - 1
        cell: int64_t = self.meeting
        step: int64_t
        with cython.nogil:
            # The last entry for a cell is its strongest.
            while cython.cast(uint32_t, entry[0]) != cell:
                entry -= 1
            for step in range(side.steps + 1):
                places[step, 0], places[step, 1] = cell // self.width - 1, cell % self.width
                needed: uint32_t = entry[0] >> 32 & 255
                earlier: uint64_t = (side.steps - step - 1) & 0xFFFFFF
                while step < side.steps:
                    entry -= 1
                    before: int64_t = cython.cast(uint32_t, entry[0])
                    apart: int64_t = llabs(before - cell)
                    leads_here: cython.bint = (apart == 1 or apart == self.width) and entry[
                        0
                    ] >> 40 == earlier
                    if leads_here and (entry[0] >> 32 & 255) >= needed + 2 * (self.marks[2 * before] & 1):
                        cell = before
                        break

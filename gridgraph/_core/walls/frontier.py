"""BreakWalls by breadth-first search from both ends, one byte per cell and side. It wins in corridors.

Arriving on a cell again matters only with more budget than any earlier arrival. So a cell's mark is
2 * (the least budget that would be news) + (1 for a wall), a traveller's strength is 2 * budget + 1,
and one comparison tells whether a move is both allowed and worth making.
"""

import cython
import numpy as np
from cython.cimports.gridgraph._core.support import (
    BREAKABLE,
    FIRST_SHELF,
    NO_ROUTE,
    PAST_LIMIT,
    SECOND_SHELF,
    SOLID,
    SOURCE_DIGEST,
    Block,
    poll,
    poll_by_row,
)
from cython.cimports.libc.math import INFINITY
from cython.cimports.libc.stdint import int64_t, uint8_t, uint32_t, uint64_t
from cython.cimports.libc.string import memmove, memset

DIGEST = SOURCE_DIGEST

MOST_BUDGET = 125  # Every mark must stay below BLOCKED.
MOST_CELLS = 2**31 - 1  # With the border. The index of a mark takes 32 bits.
BLOCKED = cython.declare(uint8_t, 255)

# An entry is one word, so that a move is one addition. From the low end it holds the index of its mark
# in 32 bits, the strength on arrival in 8, the heading in 2, and the last 22 bits of its steps.
Side = cython.struct(
    entries=cython.pointer[uint64_t],
    head=cython.Py_ssize_t,  # entries[head:tail] is the frontier.
    tail=cython.Py_ssize_t,
    room=cython.Py_ssize_t,
    steps=int64_t,
    block=cython.p_void,  # The Block that owns the entries.
)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def offer(
    marks: cython.pointer[uint8_t],
    strength: uint32_t,
    entry: uint64_t,
    entries: cython.pointer[uint64_t],
    tail: cython.Py_ssize_t,
) -> cython.Py_ssize_t:
    """Queue an entry if it is news. There is no branch, because walls would make it unpredictable."""
    before: uint32_t = marks[cython.cast(uint32_t, entry)]
    news: cython.bint = strength >= before
    raised: uint32_t = (strength + 1) | (before & 1)
    entries[tail] = entry
    marks[cython.cast(uint32_t, entry)] = max(before, raised)
    return tail + news


@cython.final
@cython.cclass
class FrontierSearch:
    """One search of a terrain. It returns steps, or NO_ROUTE or PAST_LIMIT."""

    marks: cython.pointer[uint8_t]  # [cell][side], with a blocked row above and below and a blocked column.
    width: int64_t
    budget: uint32_t
    tracing: cython.bint  # Keep every entry, to find the route in.
    field: cython.pointer[uint32_t]  # The complement of each cell's steps, so that 0 is unreached.
    offsets: int64_t[4]  # [heading]: between marks.
    onward: uint64_t[16]  # [heading][turn]: what a move adds to an entry. The last turn is the way back.
    sides: Side[2]
    blocks: tuple
    meeting: uint32_t

    def __init__(
        self, terrain: cython.const[uint8_t][:, ::1], budget: uint32_t, tracing: cython.bint = False
    ):
        block: Block = Block(SECOND_SHELF)
        self.blocks = Block(), Block(), block
        self.budget, self.tracing = budget, tracing
        rows: int64_t = terrain.shape[0]
        cols: int64_t = terrain.shape[1]
        self.width = cols + 1
        self.offsets = [-2 * self.width, 2, 2 * self.width, -2]
        heading: uint64_t
        turn: uint64_t
        for heading in range(4):
            for turn in range(4):
                turned: uint64_t = (heading + turn + 3) % 4
                self.onward[4 * heading + turn] = self.offsets[turned] + ((turned - heading + 4) << 40)
        row: int64_t
        col: int64_t
        with cython.nogil:
            self.marks = cython.cast(cython.pointer[uint8_t], block.reserve(2 * (rows + 2) * self.width))
            memset(self.marks, BLOCKED, 2 * self.width)
            memset(self.marks + 2 * (rows + 1) * self.width, BLOCKED, 2 * self.width)
            for row in range(rows):
                cells: cython.pointer[cython.const[uint8_t]] = cython.address(terrain[row, 0])
                marks: cython.pointer[uint8_t] = self.marks + 2 * (row + 1) * self.width
                for col in range(cols):
                    mark: uint8_t = 255 if cells[col] == SOLID else 3 * (cells[col] == BREAKABLE)
                    marks[2 * col] = marks[2 * col + 1] = mark
                marks[2 * cols] = marks[2 * cols + 1] = BLOCKED
                poll_by_row(row, cols)

    def distance(
        self, starts: cython.const[int64_t][:, ::1], goals: cython.const[int64_t][:, ::1], limit: int64_t
    ):
        self.seed(0, starts)
        self.seed(1, goals)
        with cython.nogil:
            steps: int64_t = self.search(limit)
        return steps

    def fill(self, starts: cython.const[int64_t][:, ::1], field: cython.double[:, ::1], limit: int64_t):
        """Write each cell's steps from a start, or inf."""
        block: Block = Block(FIRST_SHELF)
        self.seed(0, starts)
        row: int64_t
        col: int64_t
        with cython.nogil:
            size: int64_t = (field.shape[0] + 15) // 16 * 16 * self.width
            self.field = cython.cast(cython.pointer[uint32_t], block.zeroed(4 * size))
            self.search(limit)
            for row in range(field.shape[0]):
                found: cython.pointer[uint32_t] = self.slot(row, 0)
                costs: cython.p_double = cython.address(field[row, 0])
                for col in range(field.shape[1]):
                    costs[col] = cython.cast(cython.double, ~found[16 * col]) + (
                        0 if found[16 * col] else INFINITY
                    )
                poll_by_row(row, self.width)

    def path(self):
        """The route of the last `distance`, which traced it."""
        forward: int64_t = self.sides[0].steps
        path = np.empty((forward + self.sides[1].steps + 1, 2), np.int64)
        self.trace(0, path[forward::-1])
        self.trace(1, path[forward:])
        return path

    @cython.cfunc
    def seed(self, index: cython.int, ends: cython.const[int64_t][:, ::1]) -> cython.void:
        """Queue each end twice, with opposite headings, because an entry never turns back."""
        side: cython.pointer[Side] = cython.address(self.sides[index])
        side.block = cython.cast(cython.p_void, self.blocks[index])
        make_room(side, 2 * ends.shape[0] + 1)
        strength: uint64_t = 2 * self.budget + 1
        end: cython.Py_ssize_t
        for end in range(ends.shape[0]):
            entry: uint64_t = strength << 32 | 2 * ((ends[end, 0] + 1) * self.width + ends[end, 1]) + index
            if offer(self.marks, strength, entry, side.entries, side.tail) > side.tail:
                side.entries[side.tail + 1] = entry | cython.cast(uint64_t, 2) << 40
                side.tail += 2

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-9, check=False)
    def search(self, limit: int64_t) -> int64_t:
        """Each level is checked against the other side as it is expanded, so the steps rise one at a time."""
        forward: cython.pointer[Side] = cython.address(self.sides[0])
        backward: cython.pointer[Side] = cython.address(self.sides[1])
        work: int64_t = 0
        while True:
            narrower: cython.bint = backward.tail - backward.head < forward.tail - forward.head
            side: cython.pointer[Side] = backward if narrower and not self.field else forward
            if side.head == side.tail:
                return NO_ROUTE
            if forward.steps + backward.steps > limit:
                return PAST_LIMIT
            width: int64_t = side.tail - side.head
            levels: int64_t = min(1 + 512 // width, 32, limit + 1 - forward.steps - backward.steps)
            if self.expand(side, levels):
                return forward.steps + backward.steps
            work += levels * width
            if work > 1 << 19:
                work = 0
                poll()

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def expand(self, side: cython.pointer[Side], levels: int64_t) -> cython.bint:
        """Move a side's frontier on by some levels. Did the sides meet?"""
        marks: cython.pointer[uint8_t] = self.marks
        onward: cython.pointer[uint64_t] = self.onward
        # The two sides' budgets together cover the walls of both halves of the route.
        enough: uint32_t = 2 * self.budget + 3
        head: cython.Py_ssize_t = side.head
        tail: cython.Py_ssize_t = side.tail
        if head > tail - head and not self.tracing:
            memmove(side.entries, side.entries + head, (tail - head) * 8)
            head, tail = 0, tail - head
        first: cython.Py_ssize_t = head
        last: int64_t = side.steps + levels
        while side.steps < last:
            if tail + 3 * (tail - head) > side.room:
                make_room(side, tail + 3 * (tail - head))
            entries: cython.pointer[uint64_t] = side.entries
            end: cython.Py_ssize_t = tail
            while head < end:
                entry: uint64_t = entries[head]
                other: uint64_t = marks[cython.cast(uint32_t, entry) ^ 1]
                moves: cython.pointer[uint64_t] = onward + 4 * (entry >> 40 & 3)
                entry -= (other & 1) << 33
                strength: uint32_t = entry >> 32 & 255
                if strength + other >= enough:
                    self.meeting, side.tail = entry, head + 1
                    return True
                left: uint64_t = entry + moves[0]
                ahead: uint64_t = entry + moves[1]
                right: uint64_t = entry + moves[2]
                tail = offer(marks, strength, left, entries, tail)
                tail = offer(marks, strength, ahead, entries, tail)
                tail = offer(marks, strength, right, entries, tail)
                head += 1
            side.steps += 1
        side.head, side.tail = head, tail
        if self.field:
            self.record(side.entries + first, side.entries + head, last)
        return False

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def slot(self, row: uint64_t, col: uint64_t) -> cython.pointer[uint32_t]:
        """The field is kept in bands of 16 rows, by columns, so that a frontier touches few pages."""
        return self.field + ((row // 16 * self.width + col) * 16 + row % 16)

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def record(
        self, entry: cython.pointer[uint64_t], end: cython.pointer[uint64_t], last: uint32_t
    ) -> cython.void:
        """Note the steps of some entries, which are a few less than `last`."""
        width: uint32_t = self.width
        while entry < end:
            cell: uint32_t = cython.cast(uint32_t, entry[0]) // 2
            best: cython.pointer[uint32_t] = self.slot(cell // width - 1, cell % width)
            steps: uint32_t = last - ((last - (entry[0] >> 42)) & 0x3FFFFF)
            best[0] = max(best[0], ~steps)
            entry += 1

    @cython.cfunc
    def trace(self, index: cython.int, places: int64_t[:, :]) -> cython.void:
        """Write the way from the meeting to this side's end, in one pass back through the entries.

        An entry's heading tells which mark it came from, and its strength which entry for that mark.
        """
        side: cython.pointer[Side] = cython.address(self.sides[index])
        entry: cython.pointer[uint64_t] = side.entries + side.tail
        mark: uint32_t = self.meeting & ~1 | index
        width: uint32_t = self.width
        strength: uint64_t = 0
        polled: cython.pointer[uint64_t] = entry
        step: int64_t
        with cython.nogil:
            for step in range(side.steps + 1):
                places[step, 0], places[step, 1] = mark // 2 // width - 1, mark // 2 % width
                # At the meeting any strength will do, and the last entry is the strongest.
                wanted: uint64_t = (strength + 2 * (self.marks[mark] & 1)) << 32 | mark
                compared: uint64_t = (cython.cast(uint64_t, 1) << (40 if step else 32)) - 1
                entry -= 1
                while (entry[0] ^ wanted) & compared:
                    entry -= 1
                if polled - entry > 1 << 22:
                    polled = entry
                    poll()
                mark -= self.offsets[entry[0] >> 40 & 3]
                strength = entry[0] >> 32 & 255


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def make_room(side: cython.pointer[Side], entries: cython.Py_ssize_t) -> cython.int:
    side.room = entries + entries // 2 + 1024
    side.entries = cython.cast(
        cython.pointer[uint64_t], cython.cast(Block, side.block).reserve(side.room * 8)
    )
    return 0

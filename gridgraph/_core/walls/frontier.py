"""BreakWalls by breadth-first search from both ends, one mark per cell and side. It wins in corridors.

A cell is worth reaching again only with more budget than before, so each side keeps one mark for a cell
instead of one for each budget. entries.pxd explains marks, strengths and the entries of the queue.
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
from cython.cimports.gridgraph._core.walls.entries import (
    BACKWARD,
    BLOCKED_MARK,
    FORWARD,
    GO_AHEAD,
    HEADING_SHIFT,
    HEADINGS,
    NORTH,
    ONE_BREAK,
    OPEN_MARK,
    SIDES,
    SOUTH,
    STRENGTH_SHIFT,
    TURN_LEFT,
    TURN_RIGHT,
    WALL_MARK,
    Mark,
    after_paying,
    cell_of,
    entry_fee,
    fields_below,
    heading_of,
    make_entry,
    mark_after,
    mark_index_of,
    move_addend,
    on_other_side,
    steps_of,
    strength_for,
    strength_of,
)
from cython.cimports.gridgraph._core.walls.tuning import (
    BAND_ROWS,
    ENTRIES_PER_POLL,
    ENTRIES_PER_TURN,
    MOST_LEVELS_PER_TURN,
    SPARE_ENTRIES,
    TRACED_ENTRIES_PER_POLL,
    WALLS_WORTH_TOLLS,
)
from cython.cimports.libc.math import INFINITY
from cython.cimports.libc.stdint import INT64_MAX, int64_t, uint8_t, uint16_t, uint32_t, uint64_t
from cython.cimports.libc.string import memmove

DIGEST = SOURCE_DIGEST

MOST_BUDGET = 2**23 - 1  # An entry's strength takes 24 bits.
LEAST_TOLLED_BUDGET = WALLS_WORTH_TOLLS
MOST_CELLS = 2**31 - 1  # With the border. The index of a mark takes 32 bits.

# The queue of the search from one end. A level is its entries with one number of steps.
Frontier = cython.struct(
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
    marks: cython.pointer[Mark],
    strength: uint32_t,
    entry: uint64_t,
    entries: cython.pointer[uint64_t],
    tail: cython.Py_ssize_t,
) -> cython.Py_ssize_t:
    """Queue an entry if it has more budget than any before it, and return the new tail.

    The entry is always written and only counted if it is wanted, because walls make a branch unpredictable.
    """
    entries[tail] = entry
    mark: uint32_t = marks[mark_index_of(entry)]
    wanted: cython.bint = strength >= mark
    raised: uint32_t = mark_after(strength, mark)
    marks[mark_index_of(entry)] = max(mark, raised)
    return tail + wanted


@cython.final
@cython.cclass
class FrontierSearch:
    """One search of a terrain. It returns steps, or NO_ROUTE or PAST_LIMIT."""

    marks: cython.p_void  # [cell][side], with a blocked row above and below and a blocked column.
    mark_bytes: cython.int
    width: int64_t  # In cells, with the blocked column.
    budget: uint32_t
    tracing: cython.bint  # Keep every entry, to find the route in.
    field: cython.pointer[uint32_t]  # Each cell's steps with the bits inverted, so that 0 is unreached.
    offsets: int64_t[4]  # [heading]: from a cell's mark to its neighbour's.
    onward: uint64_t[16]  # [heading][turn]: what a move adds to an entry.
    sides: Frontier[2]
    blocks: tuple
    meeting: uint32_t  # The cell on which the sides met.
    # For a curve, the backward side stays on the goals, and the search goes on past each meeting.
    curve_steps: cython.pointer[int64_t]  # [walls]
    least_spare: uint32_t  # A route with less to spare is of no more interest.
    most_spare: uint32_t  # No route has more.
    # With a bound from tolls, the backward side stays on the goals too.
    ahead_array: cython.const[uint32_t][::1]
    ahead: cython.pointer[cython.const[uint32_t]]
    toll: int64_t

    def __init__(
        self, terrain: cython.const[uint8_t][:, ::1], budget: uint32_t, tracing: cython.bint = False
    ):
        block: Block = Block(SECOND_SHELF)
        self.blocks = Block(), Block(), block
        self.budget, self.tracing = budget, tracing
        self.width = terrain.shape[1] + 1
        row_marks: int64_t = SIDES * self.width
        self.offsets = [-row_marks, SIDES, row_marks, -SIDES]
        heading: cython.int
        turn: cython.int
        for heading in range(HEADINGS):
            for turn in range(TURN_LEFT, TURN_RIGHT + 1):
                turned: cython.int = (heading + turn - GO_AHEAD + HEADINGS) % HEADINGS
                self.onward[HEADINGS * heading + turn] = move_addend(self.offsets[turned], heading, turned)
        highest_mark: uint32_t = strength_for(budget + 1) + 1
        self.mark_bytes = 1 if highest_mark < 0xFF else 2 if highest_mark < 0xFFFF else 4
        with cython.nogil:
            self.marks = block.reserve((terrain.shape[0] + 2) * row_marks * self.mark_bytes)
            if self.mark_bytes == 1:
                write_marks(cython.cast(cython.pointer[uint8_t], self.marks), terrain)
            elif self.mark_bytes == 2:
                write_marks(cython.cast(cython.pointer[uint16_t], self.marks), terrain)
            else:
                write_marks(cython.cast(cython.pointer[uint32_t], self.marks), terrain)

    def prune(self, ahead, toll):
        """Drop each entry that cannot keep to the limit, by the costs that tolled.py found for this toll."""
        self.ahead_array, self.toll = ahead, toll
        self.ahead = cython.address(self.ahead_array[0])

    def distance(
        self, starts: cython.const[int64_t][:, ::1], goals: cython.const[int64_t][:, ::1], limit: int64_t
    ):
        self.seed(FORWARD, starts)
        self.seed(BACKWARD, goals)
        with cython.nogil:
            steps: int64_t = self.search(limit)
        return steps

    def curve(
        self,
        starts: cython.const[int64_t][:, ::1],
        goals: cython.const[int64_t][:, ::1],
        fewest_walls: uint32_t,
    ):
        """(walls, steps) each time that a goal is reached through fewer walls than before."""
        self.seed(FORWARD, starts)
        self.seed(BACKWARD, goals)
        steps = np.full(self.budget + 1, -1, np.int64)
        view: int64_t[::1] = steps
        self.curve_steps, self.most_spare = cython.address(view[0]), self.budget - fewest_walls
        with cython.nogil:
            self.search(INT64_MAX - 1)
        walls = np.flatnonzero(steps >= 0)[::-1].tolist()
        # Of the routes with equal steps, the last has the fewest walls.
        return [(count, length) for length, count in {steps.item(count): count for count in walls}.items()]

    def fill(self, starts: cython.const[int64_t][:, ::1], field: cython.double[:, ::1], limit: int64_t):
        """Write each cell's steps from a start, or inf."""
        block: Block = Block(FIRST_SHELF)
        self.seed(FORWARD, starts)
        row: int64_t
        col: int64_t
        with cython.nogil:
            bands: int64_t = (field.shape[0] + BAND_ROWS - 1) // BAND_ROWS
            size: int64_t = bands * BAND_ROWS * self.width * cython.sizeof(uint32_t)
            self.field = cython.cast(cython.pointer[uint32_t], block.zeroed(size))
            self.search(limit)
            for row in range(field.shape[0]):
                found: cython.pointer[uint32_t] = self.slot(row, 0)
                costs: cython.p_double = cython.address(field[row, 0])
                for col in range(field.shape[1]):
                    inverted: uint32_t = found[BAND_ROWS * col]
                    # Adding infinity, instead of choosing it, lets the compiler avoid a branch.
                    costs[col] = cython.cast(cython.double, ~inverted) + (0 if inverted else INFINITY)
                poll_by_row(row, self.width)

    def path(self):
        """The route of the last `distance`, which traced it."""
        forward: int64_t = self.sides[FORWARD].steps
        path = np.empty((forward + self.sides[BACKWARD].steps + 1, 2), np.int64)
        self.trace(FORWARD, path[forward::-1])
        self.trace(BACKWARD, path[forward:])
        return path

    @cython.cfunc
    def seed(self, index: cython.int, ends: cython.const[int64_t][:, ::1]) -> cython.void:
        """Queue each end twice, with opposite headings, because an entry never turns back."""
        side: cython.pointer[Frontier] = cython.address(self.sides[index])
        side.block = cython.cast(cython.p_void, self.blocks[index])
        make_room(side, 2 * ends.shape[0] + 1)
        strength: uint32_t = strength_for(self.budget)
        end: cython.Py_ssize_t
        for end in range(ends.shape[0]):
            mark_index: uint32_t = SIDES * ((ends[end, 0] + 1) * self.width + ends[end, 1]) + index
            mark: uint32_t = self.mark_at(mark_index)
            if strength >= mark:
                self.set_mark(mark_index, mark_after(strength, mark))
                side.entries[side.tail] = make_entry(mark_index, strength, NORTH)
                side.entries[side.tail + 1] = make_entry(mark_index, strength, SOUTH)
                side.tail += 2

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-9, check=False)
    def search(self, limit: int64_t) -> int64_t:
        """Expand whichever side has the narrower frontier, until they meet.

        Each level is checked against the other side as it is expanded, so the first meeting is the shortest.
        """
        forward: cython.pointer[Frontier] = cython.address(self.sides[FORWARD])
        backward: cython.pointer[Frontier] = cython.address(self.sides[BACKWARD])
        work: int64_t = 0
        while True:
            narrower: cython.bint = backward.tail - backward.head < forward.tail - forward.head
            side: cython.pointer[Frontier] = (
                backward if narrower and not (self.field or self.curve_steps or self.ahead) else forward
            )
            if side.head == side.tail or self.least_spare > self.most_spare:
                return NO_ROUTE
            if forward.steps + backward.steps > limit:
                return PAST_LIMIT
            width: int64_t = side.tail - side.head
            levels: int64_t = min(
                1 + ENTRIES_PER_TURN // width,
                MOST_LEVELS_PER_TURN,
                limit + 1 - forward.steps - backward.steps,
            )
            if self.least_spare:
                drop_weaker(side, strength_for(self.least_spare))
            if self.ahead:
                drop_hopeless(side, self.ahead, self.toll, limit)
            if self.expand(side, levels):
                return forward.steps + backward.steps
            work += levels * width
            if work > ENTRIES_PER_POLL:
                work = 0
                poll()

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def expand(self, side: cython.pointer[Frontier], levels: int64_t) -> cython.bint:
        if self.mark_bytes == 1:
            return expand_on(self, cython.cast(cython.pointer[uint8_t], self.marks), side, levels)
        if self.mark_bytes == 2:
            return expand_on(self, cython.cast(cython.pointer[uint16_t], self.marks), side, levels)
        return expand_on(self, cython.cast(cython.pointer[uint32_t], self.marks), side, levels)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def mark_at(self, index: uint32_t) -> uint32_t:
        if self.mark_bytes == 1:
            return cython.cast(cython.pointer[uint8_t], self.marks)[index]
        if self.mark_bytes == 2:
            return cython.cast(cython.pointer[uint16_t], self.marks)[index]
        return cython.cast(cython.pointer[uint32_t], self.marks)[index]

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def set_mark(self, index: uint32_t, mark: uint32_t) -> cython.void:
        if self.mark_bytes == 1:
            cython.cast(cython.pointer[uint8_t], self.marks)[index] = mark
        elif self.mark_bytes == 2:
            cython.cast(cython.pointer[uint16_t], self.marks)[index] = mark
        else:
            cython.cast(cython.pointer[uint32_t], self.marks)[index] = mark

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def slot(self, row: uint64_t, col: uint64_t) -> cython.pointer[uint32_t]:
        """Where a cell is in the field. Each band is stored by columns, so a frontier touches few pages."""
        return self.field + ((row // BAND_ROWS * self.width + col) * BAND_ROWS + row % BAND_ROWS)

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
            cell: uint32_t = cell_of(mark_index_of(entry[0]))
            best: cython.pointer[uint32_t] = self.slot(cell // width - 1, cell % width)
            inverted: uint32_t = ~steps_of(entry[0], last)
            best[0] = max(best[0], inverted)
            entry += 1

    @cython.cfunc
    def trace(self, index: cython.int, places: int64_t[:, :]) -> cython.void:
        """Write the way from the meeting to this side's end, in one pass back through the entries.

        An entry's heading tells which mark it came from, and its strength which entry for that mark.
        """
        side: cython.pointer[Frontier] = cython.address(self.sides[index])
        entry: cython.pointer[uint64_t] = side.entries + side.tail
        mark_index: uint32_t = SIDES * self.meeting + index
        width: uint32_t = self.width
        strength: uint64_t = 0
        polled: cython.pointer[uint64_t] = entry
        step: int64_t
        with cython.nogil:
            for step in range(side.steps + 1):
                cell: uint32_t = cell_of(mark_index)
                places[step, 0], places[step, 1] = cell // width - 1, cell % width
                wanted: uint64_t = make_entry(mark_index, strength + entry_fee(self.mark_at(mark_index)), 0)
                # At the meeting any strength will do, and the last entry is the strongest.
                compared: uint64_t = fields_below(HEADING_SHIFT if step else STRENGTH_SHIFT)
                entry -= 1
                while (entry[0] ^ wanted) & compared:
                    entry -= 1
                if polled - entry > TRACED_ENTRIES_PER_POLL:
                    polled = entry
                    poll()
                mark_index -= self.offsets[heading_of(entry[0])]
                strength = strength_of(entry[0])


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def expand_on(
    search: FrontierSearch, marks: cython.pointer[Mark], side: cython.pointer[Frontier], levels: int64_t
) -> cython.bint:
    """Move a side's frontier on by some levels. Did the sides meet?"""
    onward: cython.pointer[uint64_t] = search.onward
    # The sides meet where the budget that one has left covers what the other has spent. A mark stands
    # for one more than the best budget that has arrived.
    enough: uint32_t = strength_for(search.budget + search.least_spare) + ONE_BREAK
    head: cython.Py_ssize_t = side.head
    tail: cython.Py_ssize_t = side.tail
    if head > tail - head and not search.tracing:  # Reuse the room of the entries that are done with.
        memmove(side.entries, side.entries + head, (tail - head) * cython.sizeof(uint64_t))
        head, tail = 0, tail - head
    first: cython.Py_ssize_t = head
    last: int64_t = side.steps + levels
    while side.steps < last:
        needed: cython.Py_ssize_t = tail + (HEADINGS - 1) * (tail - head)
        if needed > side.room:
            make_room(side, needed)
        entries: cython.pointer[uint64_t] = side.entries
        end: cython.Py_ssize_t = tail
        while head < end:
            entry: uint64_t = entries[head]
            other_mark: uint32_t = marks[on_other_side(mark_index_of(entry))]
            moves: cython.pointer[uint64_t] = onward + HEADINGS * heading_of(entry)
            entry = after_paying(entry, other_mark)  # Either side's mark tells if the cell is a wall.
            strength: uint32_t = strength_of(entry)
            if strength + other_mark >= enough:
                if not search.curve_steps:
                    search.meeting, side.tail = cell_of(mark_index_of(entry)), head + 1
                    return True
                search.curve_steps[search.budget - strength // ONE_BREAK] = side.steps
                search.least_spare = strength // ONE_BREAK + 1
                enough = strength_for(search.budget + search.least_spare) + ONE_BREAK
            left: uint64_t = entry + moves[TURN_LEFT]
            ahead: uint64_t = entry + moves[GO_AHEAD]
            right: uint64_t = entry + moves[TURN_RIGHT]
            tail = offer(marks, strength, left, entries, tail)
            tail = offer(marks, strength, ahead, entries, tail)
            tail = offer(marks, strength, right, entries, tail)
            head += 1
        side.steps += 1
    side.head, side.tail = head, tail
    if search.field:
        search.record(side.entries + first, side.entries + head, last)
    return False


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def write_marks(marks: cython.pointer[Mark], terrain: cython.const[uint8_t][:, ::1]) -> cython.int:
    rows: int64_t = terrain.shape[0]
    cols: int64_t = terrain.shape[1]
    row_marks: int64_t = SIDES * (cols + 1)
    row: int64_t
    col: int64_t
    for col in range(row_marks):
        marks[col] = marks[(rows + 1) * row_marks + col] = BLOCKED_MARK
    for row in range(rows):
        cells: cython.pointer[cython.const[uint8_t]] = cython.address(terrain[row, 0])
        marks += row_marks
        for col in range(cols):
            mark: Mark = WALL_MARK if cells[col] == BREAKABLE else OPEN_MARK
            mark = BLOCKED_MARK if cells[col] == SOLID else mark
            marks[SIDES * col + FORWARD] = marks[SIDES * col + BACKWARD] = mark
        marks[SIDES * cols + FORWARD] = marks[SIDES * cols + BACKWARD] = BLOCKED_MARK
        poll_by_row(row, cols)
    return 0


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def drop_weaker(side: cython.pointer[Frontier], strength: uint32_t) -> cython.void:
    kept: cython.Py_ssize_t = side.head
    index: cython.Py_ssize_t
    for index in range(side.head, side.tail):
        entry: uint64_t = side.entries[index]
        side.entries[kept] = entry
        kept += strength_of(entry) >= strength
    side.tail = kept


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def drop_hopeless(
    side: cython.pointer[Frontier],
    ahead: cython.pointer[cython.const[uint32_t]],
    toll: int64_t,
    limit: int64_t,
) -> cython.void:
    """The way on pays no more in tolls than for the budget that is left. The rest of its cost is steps."""
    kept: cython.Py_ssize_t = side.head
    index: cython.Py_ssize_t
    for index in range(side.head, side.tail):
        entry: uint64_t = side.entries[index]
        side.entries[kept] = entry
        least_steps: int64_t = ahead[cell_of(mark_index_of(entry))] - toll * (strength_of(entry) // ONE_BREAK)
        kept += side.steps - 1 + least_steps <= limit
    side.tail = kept


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def make_room(side: cython.pointer[Frontier], entries: cython.Py_ssize_t) -> cython.int:
    side.room = entries + entries // 2 + SPARE_ENTRIES
    side.entries = cython.cast(
        cython.pointer[uint64_t], cython.cast(Block, side.block).reserve(side.room * cython.sizeof(uint64_t))
    )
    return 0

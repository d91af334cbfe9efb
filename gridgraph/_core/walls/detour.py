"""BreakWalls by detour: an A* search that moves 64 cells at a time. It wins on open maps.

A route is as long as the Manhattan distance, plus 2 for each step away from the goal. Level n holds
the routes with n such steps, so within a level the steps toward the goal are free, and make a flood
fill. A level is filled once for each budget left, highest first. Reaching a cell again matters only
with more budget than ever before, so one number per cell is the whole state. It is kept in binary,
one word per digit per tile.

For a distance field the roles turn round: steps away from the start are free.
"""

import cython
import numpy as np
from cython.cimports.gridgraph._core.support import (
    GAVE_UP,
    NO_ROUTE,
    PAST_LIMIT,
    SECOND_SHELF,
    SOURCE_DIGEST,
    Block,
    count_bits,
    poll,
    poll_by_row,
)
from cython.cimports.gridgraph._core.walls.tiles import (
    BOTTOM_ROW,
    EVERY_CELL,
    TOP_ROW,
    Movers,
    Tiles,
    bit_at,
    flooded,
    stepped,
)
from cython.cimports.libc.math import sqrt
from cython.cimports.libc.stdint import INT64_MAX, int32_t, int64_t, uint8_t, uint32_t, uint64_t
from cython.cimports.libc.stdlib import llabs

DIGEST = SOURCE_DIGEST

# Travellers who stand on `cells` of a tile with `left` walls still to spend.
Group = cython.struct(cells=uint64_t, tile=uint32_t, left=int32_t)
# For a row or a column of tiles: the cells whose step back, or onward, is free.
Free = cython.struct(back=uint64_t, onward=uint64_t)

# A tile's words: arrivals not yet handled, cells stood on with the current budget, and as many digits
# as the budget needs. They spell 1 more than the best budget on arrival, or 0 for never.
Words = cython.struct(arrived=uint64_t, stood=uint64_t, digits=uint64_t[32])


@cython.final
@cython.cclass
class Groups:
    """A growing list of Group."""

    items: cython.pointer[Group]
    count: cython.Py_ssize_t
    room: cython.Py_ssize_t
    block: Block

    def __cinit__(self):
        self.block = Block()

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def add(self, cells: uint64_t, tile: uint32_t, left: int32_t) -> cython.int:
        """Append a group, unless it is empty."""
        if self.count == self.room:
            self.room += self.room // 2 + 64
            self.items = cython.cast(
                cython.pointer[Group], self.block.reserve(self.room * cython.sizeof(Group))
            )
        self.items[self.count] = Group(cells, tile, left)
        self.count += cells != 0
        return 0

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def take(self, other: Groups) -> cython.void:  # noqa: F821 (Cython resolves it)
        """Take over another list's groups, and leave it empty with this one's memory."""
        self.block.data, other.block.data = other.block.data, self.block.data
        self.block.size, other.block.size = other.block.size, self.block.size
        self.items, other.items = other.items, self.items
        self.room, other.room = other.room, self.room
        self.count, other.count = other.count, 0


@cython.final
@cython.cclass
class DetourSearch:
    """Searches of one terrain with one budget. Each returns steps, or NO_ROUTE, PAST_LIMIT or GAVE_UP."""

    tiles: Tiles
    budget: int32_t
    digits: cython.int
    stride: cython.int  # Words per tile.
    block: Block
    words: cython.pointer[uint64_t]
    free_rows: cython.pointer[Free]
    free_cols: cython.pointer[Free]
    waiting: cython.pointer[uint32_t]  # A ring of the tiles with arrivals, from `head` to `tail`.
    head: uint32_t
    tail: uint32_t
    ring_mask: uint32_t
    dash: int64_t  # So many visits take the newest tile first, which often finds the goal at once.
    stood: cython.pointer[uint32_t]  # The tiles stood on with the current budget.
    stood_count: cython.Py_ssize_t
    hits: Groups  # Walls entered, to go on from with one wall fewer.
    last_level: Groups
    this_level: Groups
    history: Groups  # Every group in order, and tile 0 between levels. None unless a route is wanted.

    start: int64_t[2]
    aim: int64_t[2]
    start_tile: int64_t
    goal_tile: int64_t
    goal_bit: uint64_t
    field: cython.p_double
    level: int64_t
    left: int32_t
    least_left: int32_t  # Budgets below this are of no more interest.
    spelled: uint64_t[32]  # Each binary digit of left + 1, in every cell.
    breakable: uint64_t  # Every cell if a wall can be entered now, else none.
    visits: int64_t
    cells_reached: int64_t
    nearest: int64_t  # The least remoteness of any visit.

    def __init__(self, tiles: Tiles, budget: int):
        self.tiles, self.budget = tiles, budget
        self.digits = (budget + 1).bit_length()
        self.stride = 2 + self.digits
        self.block = Block(SECOND_SHELF)
        self.hits, self.last_level, self.this_level = Groups(), Groups(), Groups()

    def distance(self, start, goal, limit: int64_t, may_give_up: cython.bint, tracing: cython.bint = False):
        self.start, self.aim = start, goal
        self.history = Groups() if tracing else None
        with cython.nogil:
            self.prepare()
            steps: int64_t = self.search(limit, may_give_up)
        return steps

    def distances(self, stack: cython.const[uint8_t][:, :, ::1], start, goal, steps: int64_t[::1]):
        """`distance` on each terrain of a stack."""
        self.start, self.aim = start, goal
        index: cython.Py_ssize_t
        with cython.nogil:
            for index in range(stack.shape[0]):
                self.tiles.load(cython.address(stack[index, 0, 0]), stack.shape[1], stack.shape[2])
                self.prepare()
                steps[index] = self.search(INT64_MAX, False)

    def fill(self, start, field: cython.double[:, ::1], limit: int64_t, may_give_up: cython.bint):
        """Write the steps to every cell within the limit, and to some past it, unless it returns GAVE_UP."""
        self.start, self.aim = start, start
        self.field = cython.address(field[0, 0])
        with cython.nogil:
            self.prepare()
            outcome: int64_t = self.search(limit, may_give_up)
        return outcome

    def curve(self, start, goal, fewest_walls: int32_t):
        """(walls, steps) each time that the goal is reached through fewer walls than before."""
        self.start, self.aim = start, goal
        points = []
        with cython.nogil:
            self.prepare()
        while self.least_left <= self.budget - fewest_walls:
            with cython.nogil:
                steps: int64_t = self.search(INT64_MAX, False)
            if steps < 0:
                break
            left: int32_t = self.left - (self.tiles.wall[self.goal_tile] & self.goal_bit != 0)
            points.append((self.budget - left, steps))
            self.least_left = left + 1
            self.end_level()
        return points

    def path(self, steps: int64_t, top: int64_t, left: int64_t):
        """The route of the last `distance`, which traced it, on a grid with the terrain at (top, left)."""
        path = np.empty((steps + 1, 2), np.int64)
        places: int64_t[:, ::1] = path
        row: int64_t = self.aim[0]
        col: int64_t = self.aim[1]
        level: int64_t = self.level
        needed: int32_t = self.left  # The budget with which (row, col) must be reached.
        # A cell's predecessor was noted no later than the cell, so one pass back finds them all.
        index: cython.Py_ssize_t = self.history.count - 1
        group_level: int64_t = level
        tile: int64_t = self.goal_tile
        side: cython.int
        places[steps, 0], places[steps, 1] = top + row, left + col
        with cython.nogil:
            while steps:
                group: Group = self.history.items[index]
                apart: int64_t = llabs(group.tile - tile)
                near: cython.bint = apart <= 1 or apart == self.tiles.width
                for side in range(4 if near and group.left >= needed else 0):
                    from_row: int64_t = row + (side == 0) - (side == 1)
                    from_col: int64_t = col + (side == 2) - (side == 3)
                    away: cython.bint = self.manhattan(from_row, from_col) < self.manhattan(row, col)
                    if (
                        group_level == level - away
                        and self.tiles.tile_at(from_row, from_col) == group.tile
                        and group.cells & bit_at(from_row, from_col)
                    ):
                        row, col, tile, level = from_row, from_col, group.tile, group_level
                        needed = group.left + (self.tiles.wall[tile] & bit_at(row, col) != 0)
                        steps -= 1
                        places[steps, 0], places[steps, 1] = top + row, left + col
                        break
                else:
                    group_level -= group.tile == 0
                    index -= 1
                    poll_by_row(index, 1)
        return path

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def words_of(self, tile: int64_t) -> cython.pointer[Words]:
        return cython.cast(cython.pointer[Words], self.words + tile * self.stride)

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def manhattan(self, row: int64_t, col: int64_t) -> int64_t:
        return llabs(row - self.aim[0]) + llabs(col - self.aim[1])

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def prepare(self) -> cython.int:
        count: int64_t = self.tiles.count
        height: int64_t = count // self.tiles.width
        self.ring_mask = 1
        while self.ring_mask < count:
            self.ring_mask += self.ring_mask + 1
        size: int64_t = count * self.stride * 8
        self.block.reserve(
            size + (height + self.tiles.width) * cython.sizeof(Free) + 4 * (count + self.ring_mask + 1)
        )
        self.words = cython.cast(cython.pointer[uint64_t], self.block.zeroed(size))
        self.free_rows = cython.cast(cython.pointer[Free], self.words + count * self.stride)
        self.free_cols = self.free_rows + height
        self.stood = cython.cast(cython.pointer[uint32_t], self.free_cols + self.tiles.width)
        self.waiting = self.stood + count
        self.dash = 0 if self.field else 2 * self.manhattan(self.start[0], self.start[1])
        outward: uint64_t = EVERY_CELL if self.field else 0
        index: int64_t
        for index in range(height):
            ahead: int64_t = self.aim[0] - 8 * (index - 1)
            self.free_rows[index] = Free(~first_rows(ahead + 1) ^ outward, first_rows(ahead) ^ outward)
        for index in range(self.tiles.width):
            ahead = self.aim[1] - 8 * index
            self.free_cols[index] = Free(~first_cols(ahead + 1) ^ outward, first_cols(ahead) ^ outward)
        self.goal_tile = -1 if self.field else self.tiles.tile_at(self.aim[0], self.aim[1])
        self.goal_bit = bit_at(self.aim[0], self.aim[1])
        self.level = self.least_left = self.visits = self.cells_reached = self.stood_count = 0
        self.hits.count = self.last_level.count = self.this_level.count = 0
        self.start_tile, self.nearest = self.tiles.tile_at(self.start[0], self.start[1]), INT64_MAX
        self.waiting[0], self.head, self.tail = self.start_tile, 0, 1
        self.words_of(self.start_tile).arrived = bit_at(self.start[0], self.start[1])
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-9, check=False)
    def search(self, limit: int64_t, may_give_up: cython.bint) -> int64_t:
        straight: int64_t = self.manhattan(self.start[0], self.start[1])
        while self.tail or self.last_level.count:
            if straight + 2 * self.level > limit:
                return PAST_LIMIT
            if may_give_up and self.is_losing():
                return GAVE_UP
            if self.fill_level():
                return straight + 2 * self.level
            self.end_level()
        return NO_ROUTE

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def is_losing(self) -> cython.bint:
        """Would the frontier kernel be faster? One visit here costs as much as some 20 of its cells."""
        if self.visits < 1000:
            return False
        if self.field:
            return self.cells_reached < 12 * self.visits
        straight: cython.double = self.manhattan(self.start[0], self.start[1])
        progress: cython.double = 1 - sqrt(self.nearest / (self.remoteness(self.start_tile) + 1.0))
        if 2 * self.level > progress * straight and self.cells_reached < 8 * self.visits:
            return True  # Corridors, in which the goal's direction says little.
        # The work here grows with the cube of the progress: an area, for a number of levels.
        rival: cython.double = (self.budget + 1) * min(straight * straight / 2, 64.0 * self.tiles.count) / 20
        return self.visits > rival * max(progress * progress * progress, 1.0 / 16)

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def remoteness(self, tile: uint32_t) -> int64_t:
        """The square of the distance from a tile to the goal, in tiles."""
        band: int64_t = tile // cython.cast(uint32_t, self.tiles.width)
        rows_off: int64_t = band - 1 - (self.aim[0] >> 3)
        cols_off: int64_t = tile - band * self.tiles.width - (self.aim[1] >> 3)
        return rows_off * rows_off + cols_off * cols_off

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def fill_level(self) -> cython.bint:
        """Flood one level with each budget in turn. Was the goal reached?"""
        earlier: cython.pointer[Group] = self.last_level.items
        earlier_end: cython.pointer[Group] = earlier + self.last_level.count
        left: int32_t = self.budget + 1
        index: cython.Py_ssize_t
        while self.hits.count or self.tail or earlier < earlier_end:
            left = left - 1 if self.hits.count or self.tail else earlier.left
            if left < self.least_left:
                break
            self.select(left)
            while earlier < earlier_end and earlier.left == left:
                free: Movers = self.free_moves(earlier.tile)
                self.step(earlier.tile, earlier.cells, Movers(~free.up, ~free.down, ~free.left, ~free.right))
                earlier += 1
            for index in range(self.hits.count):
                hit: Group = self.hits.items[index]
                self.stand(hit.tile, hit.cells)
                self.step(hit.tile, hit.cells, self.free_moves(hit.tile))
            self.hits.count = 0
            while self.head != self.tail:
                if self.visit(self.next_tile()):
                    return True
            self.head = self.tail = 0
            for index in range(self.stood_count):
                tile: int64_t = self.stood[index]
                self.this_level.add(self.words_of(tile).stood, tile, left)
                self.words_of(tile).stood = 0
            self.stood_count = 0
        return False

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def end_level(self) -> cython.int:
        """Move on to the next level, and drop what is left of a flood that reached the goal."""
        index: cython.Py_ssize_t
        while self.head != self.tail:
            self.words_of(self.next_tile()).arrived = 0
        for index in range(self.stood_count):
            self.words_of(self.stood[index]).stood = 0
        self.head = self.tail = self.stood_count = self.hits.count = 0
        self.last_level.take(self.this_level)
        self.level += 1
        if self.history is not None:
            self.history.add(EVERY_CELL, 0, -1)
        return 0

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def next_tile(self) -> uint32_t:
        if self.visits < self.dash:
            self.tail -= 1
            newest: uint32_t = self.waiting[self.tail]
            if self.tail > 0 and self.remoteness(self.waiting[self.tail - 1]) < self.remoteness(newest):
                newest, self.waiting[self.tail - 1] = self.waiting[self.tail - 1], newest
            return newest
        self.head += 1
        return self.waiting[(self.head - 1) & self.ring_mask]

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def select(self, left: int32_t) -> cython.void:
        self.left = left
        self.breakable = EVERY_CELL if left > self.least_left else 0
        digit: cython.int
        for digit in range(self.digits):
            self.spelled[digit] = -cython.cast(uint64_t, (left + 1) >> digit & 1)

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def visit(self, tile: int64_t) -> cython.bint:
        """Flood a tile from its arrivals, and pass on what leaves it. Was the goal reached?"""
        words: cython.pointer[Words] = self.words_of(tile)
        news: uint64_t = self.news(tile)
        passable: uint64_t = self.tiles.open[tile] & news
        free: Movers = self.free_moves(tile)
        standing: uint64_t = flooded(words.arrived & passable, free, passable)
        hit: uint64_t = (words.arrived | stepped(standing, free)) & news & ~passable
        words.arrived = 0
        reached: uint64_t = standing | hit
        known: uint64_t = 0
        digit: cython.int
        for digit in range(self.digits):
            known |= words.digits[digit]
            words.digits[digit] = words.digits[digit] & ~reached | self.spelled[digit] & reached
        if self.field:
            self.tiles.write(self.field, tile, reached & ~known, 2 * self.level, self.aim)
        self.stand(tile, standing)
        self.hits.add(hit, tile, self.left - 1)
        self.spill(tile, standing, free)
        self.cells_reached += count_bits(reached)
        self.nearest = min(self.nearest, self.remoteness(tile))
        self.visits += 1
        if self.visits & 0xFFFF == 0:
            poll()
        return tile == self.goal_tile and reached & self.goal_bit != 0

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def news(self, tile: int64_t) -> uint64_t:
        """The cells that can be entered now, and were never reached with this much budget."""
        digits: cython.pointer[uint64_t] = self.words_of(tile).digits
        below: uint64_t = 0
        digit: cython.int
        for digit in range(self.digits):
            # From the lowest digit up, the last one that differs decides.
            below ^= (below ^ self.spelled[digit]) & (digits[digit] ^ self.spelled[digit])
        return below & (self.tiles.open[tile] | self.tiles.wall[tile] & self.breakable)

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def free_moves(self, tile: uint32_t) -> Movers:
        band: int64_t = tile // cython.cast(uint32_t, self.tiles.width)
        rows: Free = self.free_rows[band]
        cols: Free = self.free_cols[tile - band * self.tiles.width]
        return Movers(rows.back, rows.onward, cols.back, cols.onward)

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def stand(self, tile: int64_t, cells: uint64_t) -> cython.int:
        words: cython.pointer[Words] = self.words_of(tile)
        self.stood[self.stood_count] = tile
        self.stood_count += (words.stood == 0) & (cells != 0)
        words.stood |= cells
        if self.history is not None:
            self.history.add(cells, tile, self.left)
        return 0

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def step(self, tile: int64_t, cells: uint64_t, movers: Movers) -> cython.void:
        self.arrive(tile, stepped(cells, movers))
        self.spill(tile, cells, movers)

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def spill(self, tile: int64_t, cells: uint64_t, movers: Movers) -> cython.void:
        """Move the cells on a tile's edges into the tiles beside it."""
        if movers.up:
            self.arrive(tile - self.tiles.width, (cells & movers.up & TOP_ROW) << 7)
        if movers.down:
            self.arrive(tile + self.tiles.width, (cells & movers.down & BOTTOM_ROW) >> 7)
        if movers.left:
            self.arrive(tile - 1, (cells & movers.left) << 56)
        if movers.right:
            self.arrive(tile + 1, (cells & movers.right) >> 56)

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def arrive(self, tile: int64_t, cells: uint64_t) -> cython.void:
        if not cells:
            return
        words: cython.pointer[Words] = self.words_of(tile)
        cells &= self.news(tile)
        self.waiting[self.tail & self.ring_mask] = tile
        self.tail += (words.arrived == 0) & (cells != 0)
        words.arrived |= cells


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def first_rows(count: int64_t) -> uint64_t:
    return TOP_ROW * ((1 << min(max(count, 0), 8)) - 1)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def first_cols(count: int64_t) -> uint64_t:
    return 0 if count <= 0 else EVERY_CELL >> 8 * (8 - min(count, 8))

"""BreakWalls by detour: an A* search that moves 64 cells at a time. It wins on open maps.

A route is as long as the Manhattan distance, plus 2 for each step away from the goal. So the search goes
level by level, where level n holds the routes with n steps away. Within a level, steps toward the goal
are free, and taking all of them is a flood fill. The first level to reach the goal gives the answer.

A traveller's `spare` is the number of walls that it may still break. A level is flooded once for each
spare, highest first. Reaching a cell again matters only with more spare than ever before, so the search
keeps one number for each cell. A tile holds those in binary, with one word for each binary digit.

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
    EVERY_CELL,
    TILE_CELLS,
    TILE_SIDE,
    Movers,
    Tiles,
    bit_at,
    first_columns,
    first_rows,
    flooded,
    into_tile_above,
    into_tile_below,
    into_tile_on_left,
    into_tile_on_right,
    remoteness,
    stepped,
    take_nearer,
)
from cython.cimports.gridgraph._core.walls.tuning import (
    DETOUR_VISITS_PER_POLL,
    FRONTIER_CELLS_PER_VISIT,
    LEAST_CELLS_PER_FIELD_VISIT,
    LEAST_CELLS_PER_VISIT,
    LEAST_CELLS_PER_WIDE_VISIT,
    MOST_BUDGET_IN_A_BYTE,
    PASSES_WITH_TOLLS,
    PATIENCE_DIVISOR,
    SPARE_GROUPS,
    VISITS_BEFORE_GIVING_UP,
    WALLS_WORTH_TOLLS,
)
from cython.cimports.libc.math import sqrt
from cython.cimports.libc.stdint import INT64_MAX, int32_t, int64_t, uint8_t, uint32_t, uint64_t
from cython.cimports.libc.stdlib import llabs

DIGEST = SOURCE_DIGEST
CELLS_PER_VISIT = FRONTIER_CELLS_PER_VISIT

# Travellers who stand on `cells` of a tile and may still break `spare` walls.
Group = cython.struct(cells=uint64_t, tile=uint32_t, spare=int32_t)
# For a row or a column of tiles: the cells whose step back (up or left), or onward, is free.
FreeSteps = cython.struct(back=uint64_t, onward=uint64_t)

TileState = cython.struct(
    arrived=uint64_t,  # Cells that have been stepped to, and not yet flooded from.
    stood=uint64_t,  # Cells that have been stood on with the current spare.
    # The binary digits of 1 + each cell's best spare on arrival, or of 0 if it was never reached.
    # Only as many are stored as the budget needs.
    digits=uint64_t[32],
)

# In a history, a group on this tile ends a level. The tile is outside the map.
END_OF_LEVEL = cython.declare(uint32_t, 0)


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
    def add(self, cells: uint64_t, tile: uint32_t, spare: int32_t) -> cython.int:
        """Append a group, unless it is empty."""
        if self.count == self.room:
            self.room += self.room // 2 + SPARE_GROUPS
            self.items = cython.cast(
                cython.pointer[Group], self.block.reserve(self.room * cython.sizeof(Group))
            )
        self.items[self.count] = Group(cells, tile, spare)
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
    digits: cython.int  # How many binary digits a tile keeps.
    stride: cython.int  # TileState per tile.
    block: Block
    words: cython.pointer[uint64_t]
    free_rows: cython.pointer[FreeSteps]
    free_cols: cython.pointer[FreeSteps]
    rival_passes: int64_t  # How many times the frontier kernel would go over the map.
    waiting: cython.pointer[uint32_t]  # A ring of the tiles with arrivals, from `head` to `tail`.
    head: uint32_t
    tail: uint32_t
    ring_mask: uint32_t
    depth_first_visits: int64_t  # These take the newest tile first, which often finds the goal at once.
    stood: cython.pointer[uint32_t]  # The tiles stood on with the current spare.
    stood_count: cython.Py_ssize_t
    hits: Groups  # Walls entered, to go on from with one wall fewer.
    last_level: Groups
    this_level: Groups
    history: Groups  # Every group in order, level by level. None unless a route is wanted.

    start: int64_t[2]
    target: int64_t[2]  # What Manhattan distances are measured to: the goal, or for a field the start.
    start_tile: int64_t
    goal_tile: int64_t
    goal_bit: uint64_t
    field: cython.p_double
    level: int64_t
    spare: int32_t  # That of the flood in progress.
    least_spare: int32_t  # For a curve: a route with less to spare is of no more interest.
    spare_digits: uint64_t[32]  # Each binary digit of spare + 1, repeated in every cell.
    breakable: uint64_t  # Every cell if a wall can be entered now, else none.
    visits = cython.declare(int64_t, visibility="readonly")
    cells_reached = cython.declare(int64_t, visibility="readonly")
    nearest: int64_t  # The least remoteness of any visit.

    def __init__(self, tiles: Tiles, budget: int):
        self.tiles, self.budget = tiles, budget
        self.digits = (budget + 1).bit_length()
        self.stride = 2 + self.digits  # With `arrived` and `stood`.
        self.block = Block(SECOND_SHELF)
        self.hits, self.last_level, self.this_level = Groups(), Groups(), Groups()

    def distance(self, start, goal, limit: int64_t, may_give_up: cython.bint, tracing: cython.bint = False):
        self.start, self.target = start, goal
        self.history = Groups() if tracing else None
        self.rival_passes = self.budget + 1 if self.budget < WALLS_WORTH_TOLLS else PASSES_WITH_TOLLS
        with cython.nogil:
            self.prepare()
            steps: int64_t = self.search(limit, may_give_up)
        return steps

    def distances(self, stack: cython.const[uint8_t][:, :, ::1], start, goal, steps: int64_t[::1]):
        """`distance` on each terrain of a stack."""
        self.start, self.target = start, goal
        index: cython.Py_ssize_t
        with cython.nogil:
            for index in range(stack.shape[0]):
                self.tiles.load(cython.address(stack[index, 0, 0]), stack.shape[1], stack.shape[2])
                self.prepare()
                steps[index] = self.search(INT64_MAX, False)

    def fill(self, start, field: cython.double[:, ::1], limit: int64_t, may_give_up: cython.bint):
        """Write the steps to every cell within the limit, and to some past it, unless it returns GAVE_UP."""
        self.start, self.target = start, start
        self.field = cython.address(field[0, 0])
        with cython.nogil:
            self.prepare()
            outcome: int64_t = self.search(limit, may_give_up)
        return outcome

    def curve(self, start, goal, fewest_walls: int32_t, may_give_up: cython.bint):
        """(walls, steps) each time that the goal is reached through fewer walls than before, or None."""
        self.start, self.target, self.rival_passes = start, goal, self.budget + 1
        points = []
        with cython.nogil:
            self.prepare()
        while self.least_spare <= self.budget - fewest_walls:
            with cython.nogil:
                steps: int64_t = self.search(INT64_MAX, may_give_up)
            if steps == GAVE_UP:
                return None
            if steps < 0:
                break
            spare: int32_t = self.spare - (1 if self.tiles.wall[self.goal_tile] & self.goal_bit else 0)
            points.append((self.budget - spare, steps))
            self.least_spare = spare + 1
            self.end_level()
        return points

    def path(self, steps: int64_t, top: int64_t, left: int64_t):
        """The route of the last `distance`, which traced it, on a grid with the terrain at (top, left)."""
        path = np.empty((steps + 1, 2), np.int64)
        places: int64_t[:, ::1] = path
        row: int64_t = self.target[0]
        col: int64_t = self.target[1]
        level: int64_t = self.level
        needed: int32_t = self.spare  # The spare with which (row, col) must be reached.
        # A cell's predecessor was noted no later than the cell, so one pass back finds them all.
        index: cython.Py_ssize_t = self.history.count - 1
        group_level: int64_t = level
        tile: int64_t = self.goal_tile
        row_steps = cython.declare(cython.int[4], [1, -1, 0, 0])
        col_steps = cython.declare(cython.int[4], [0, 0, 1, -1])
        side: cython.int
        places[steps, 0], places[steps, 1] = top + row, left + col
        with cython.nogil:
            while steps:
                group: Group = self.history.items[index]
                apart: int64_t = llabs(group.tile - tile)
                near: cython.bint = apart <= 1 or apart == self.tiles.width
                # Step back to a neighbour that is in this group, or else go on to the group before it.
                for side in range(4 if near and group.spare >= needed else 0):
                    from_row: int64_t = row + row_steps[side]
                    from_col: int64_t = col + col_steps[side]
                    away: cython.bint = self.manhattan(from_row, from_col) < self.manhattan(row, col)
                    if (
                        group_level == level - away
                        and self.tiles.tile_at(from_row, from_col) == group.tile
                        and group.cells & bit_at(from_row, from_col)
                    ):
                        row, col, tile, level = from_row, from_col, group.tile, group_level
                        needed = group.spare + (1 if self.tiles.wall[tile] & bit_at(row, col) else 0)
                        steps -= 1
                        places[steps, 0], places[steps, 1] = top + row, left + col
                        break
                else:
                    if group.tile == END_OF_LEVEL:
                        group_level -= 1
                    index -= 1
                    poll_by_row(index, 1)
        return path

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def state_of(self, tile: int64_t) -> cython.pointer[TileState]:
        return cython.cast(cython.pointer[TileState], self.words + tile * self.stride)

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def manhattan(self, row: int64_t, col: int64_t) -> int64_t:
        return llabs(row - self.target[0]) + llabs(col - self.target[1])

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def prepare(self) -> cython.int:
        """Lay out the memory, work out which steps are free, and put the traveller on the start."""
        count: int64_t = self.tiles.count
        height: int64_t = count // self.tiles.width
        self.ring_mask = 1
        while self.ring_mask < count:
            self.ring_mask = 2 * self.ring_mask + 1
        state_bytes: int64_t = count * self.stride * cython.sizeof(uint64_t)
        free_bytes: int64_t = (height + self.tiles.width) * cython.sizeof(FreeSteps)
        list_bytes: int64_t = (count + self.ring_mask + 1) * cython.sizeof(uint32_t)
        self.block.reserve(state_bytes + free_bytes + list_bytes)
        self.words = cython.cast(cython.pointer[uint64_t], self.block.zeroed(state_bytes))
        self.free_rows = cython.cast(cython.pointer[FreeSteps], self.words + count * self.stride)
        self.free_cols = self.free_rows + height
        self.stood = cython.cast(cython.pointer[uint32_t], self.free_cols + self.tiles.width)
        self.waiting = self.stood + count
        self.depth_first_visits = 0 if self.field else 2 * self.manhattan(self.start[0], self.start[1])
        outward: uint64_t = EVERY_CELL if self.field else 0  # For a field, the other steps are the free ones.
        index: int64_t
        for index in range(height):
            ahead: int64_t = self.target[0] - TILE_SIDE * (index - 1)  # The target's row, within the tile.
            self.free_rows[index] = FreeSteps(~first_rows(ahead + 1) ^ outward, first_rows(ahead) ^ outward)
        for index in range(self.tiles.width):
            ahead = self.target[1] - TILE_SIDE * index
            self.free_cols[index] = FreeSteps(
                ~first_columns(ahead + 1) ^ outward, first_columns(ahead) ^ outward
            )
        self.goal_tile = -1 if self.field else self.tiles.tile_at(self.target[0], self.target[1])
        self.goal_bit = bit_at(self.target[0], self.target[1])
        self.level = self.least_spare = self.visits = self.cells_reached = self.stood_count = 0
        self.hits.count = self.last_level.count = self.this_level.count = 0
        self.start_tile, self.nearest = self.tiles.tile_at(self.start[0], self.start[1]), INT64_MAX
        self.waiting[0], self.head, self.tail = self.start_tile, 0, 1
        self.state_of(self.start_tile).arrived = bit_at(self.start[0], self.start[1])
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
        """Would the frontier kernel be faster?"""
        if self.visits < VISITS_BEFORE_GIVING_UP:
            return False
        if self.field:
            return self.cells_reached < LEAST_CELLS_PER_FIELD_VISIT * self.visits
        straight: cython.double = self.manhattan(self.start[0], self.start[1])
        # How much of the way to the goal the search has come, from 0 to 1.
        progress: cython.double = 1 - sqrt(
            self.nearest / (remoteness(self.start_tile, self.tiles.width, self.target) + 1.0)
        )
        is_wide: cython.bint = self.budget > MOST_BUDGET_IN_A_BYTE
        least_cells: int64_t = LEAST_CELLS_PER_WIDE_VISIT if is_wide else LEAST_CELLS_PER_VISIT
        if 2 * self.level > progress * straight and self.cells_reached < least_cells * self.visits:
            return True  # Corridors, in which the goal's direction says little.
        # What the whole search would cost the other kernel, in visits.
        area: cython.double = min(straight * straight / 2, TILE_CELLS * self.tiles.count)
        rival: cython.double = self.rival_passes * area / FRONTIER_CELLS_PER_VISIT
        # The work here grows with the cube of the progress: an area, for a number of levels.
        return self.visits > rival * max(progress * progress * progress, 1.0 / PATIENCE_DIVISOR)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def fill_level(self) -> cython.bint:
        """Flood one level with each spare in turn. Was the goal reached?

        A flood starts from the last level's groups with that spare, by a step that is not free, and from the
        walls that the flood before it entered.
        """
        earlier: cython.pointer[Group] = self.last_level.items
        earlier_end: cython.pointer[Group] = earlier + self.last_level.count
        spare: int32_t = self.budget + 1
        index: cython.Py_ssize_t
        while self.hits.count or self.tail or earlier < earlier_end:
            spare = spare - 1 if self.hits.count or self.tail else earlier.spare
            if spare < self.least_spare:
                break
            self.set_spare(spare)
            while earlier < earlier_end and earlier.spare == spare:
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
                self.this_level.add(self.state_of(tile).stood, tile, spare)
                self.state_of(tile).stood = 0
            self.stood_count = 0
        return False

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def end_level(self) -> cython.int:
        """Move on to the next level, and drop what is left of a flood that reached the goal."""
        index: cython.Py_ssize_t
        while self.head != self.tail:
            self.state_of(self.next_tile()).arrived = 0
        for index in range(self.stood_count):
            self.state_of(self.stood[index]).stood = 0
        self.head = self.tail = self.stood_count = self.hits.count = 0
        self.last_level.take(self.this_level)
        self.level += 1
        if self.history is not None:
            self.history.add(EVERY_CELL, END_OF_LEVEL, -1)
        return 0

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def next_tile(self) -> uint32_t:
        """At first the nearer to the goal of the two newest tiles, and later always the oldest."""
        if self.visits < self.depth_first_visits:
            self.tail -= 1
            return take_nearer(self.waiting, self.tail, self.tiles.width, self.target)
        self.head += 1
        return self.waiting[(self.head - 1) & self.ring_mask]

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def set_spare(self, spare: int32_t) -> cython.void:
        self.spare = spare
        self.breakable = EVERY_CELL if spare > self.least_spare else 0
        digit: cython.int
        for digit in range(self.digits):
            self.spare_digits[digit] = EVERY_CELL if (spare + 1) >> digit & 1 else 0

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def visit(self, tile: int64_t) -> cython.bint:
        """Flood a tile from its arrivals, and pass on what leaves it. Was the goal reached?"""
        state: cython.pointer[TileState] = self.state_of(tile)
        worthwhile: uint64_t = self.worth_entering(tile)
        passable: uint64_t = self.tiles.open[tile] & worthwhile
        free: Movers = self.free_moves(tile)
        standing: uint64_t = flooded(state.arrived & passable, free, passable)
        hit: uint64_t = (state.arrived | stepped(standing, free)) & worthwhile & ~passable
        state.arrived = 0
        reached: uint64_t = standing | hit
        known: uint64_t = 0
        digit: cython.int
        for digit in range(self.digits):
            known |= state.digits[digit]
            state.digits[digit] = state.digits[digit] & ~reached | self.spare_digits[digit] & reached
        if self.field:
            self.tiles.write(self.field, tile, reached & ~known, 2 * self.level, self.target, 1)
        self.stand(tile, standing)
        self.hits.add(hit, tile, self.spare - 1)
        self.spill(tile, standing, free)
        self.cells_reached += count_bits(reached)
        self.nearest = min(self.nearest, remoteness(tile, self.tiles.width, self.target))
        self.visits += 1
        if self.visits % DETOUR_VISITS_PER_POLL == 0:
            poll()
        return tile == self.goal_tile and (reached & self.goal_bit) != 0

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def worth_entering(self, tile: int64_t) -> uint64_t:
        """The cells that can be entered now, and were never reached with this much to spare."""
        digits: cython.pointer[uint64_t] = self.state_of(tile).digits
        below: uint64_t = 0  # The cells whose number is below spare + 1.
        digit: cython.int
        for digit in range(self.digits):
            # From the lowest digit up, the last one that differs decides.
            below ^= (below ^ self.spare_digits[digit]) & (digits[digit] ^ self.spare_digits[digit])
        return below & (self.tiles.open[tile] | self.tiles.wall[tile] & self.breakable)

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def free_moves(self, tile: uint32_t) -> Movers:
        tile_row: int64_t = tile // cython.cast(uint32_t, self.tiles.width)
        rows: FreeSteps = self.free_rows[tile_row]
        cols: FreeSteps = self.free_cols[tile - tile_row * self.tiles.width]
        return Movers(rows.back, rows.onward, cols.back, cols.onward)

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def stand(self, tile: int64_t, cells: uint64_t) -> cython.int:
        """Note cells as reached with the current spare, for the next level to go on from."""
        state: cython.pointer[TileState] = self.state_of(tile)
        self.stood[self.stood_count] = tile
        self.stood_count += (state.stood == 0) & (cells != 0)
        state.stood |= cells
        if self.history is not None:
            self.history.add(cells, tile, self.spare)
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
            self.arrive(tile - self.tiles.width, into_tile_above(cells & movers.up))
        if movers.down:
            self.arrive(tile + self.tiles.width, into_tile_below(cells & movers.down))
        if movers.left:
            self.arrive(tile - 1, into_tile_on_left(cells & movers.left))
        if movers.right:
            self.arrive(tile + 1, into_tile_on_right(cells & movers.right))

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def arrive(self, tile: int64_t, cells: uint64_t) -> cython.void:
        """Note the arrivals that are worthwhile, and queue their tile unless it is waiting already."""
        if not cells:
            return
        state: cython.pointer[TileState] = self.state_of(tile)
        cells &= self.worth_entering(tile)
        self.waiting[self.tail & self.ring_mask] = tile
        self.tail += (state.arrived == 0) & (cells != 0)
        state.arrived |= cells

"""The general kernel: A* over cell x state for any machine on a flat grid.

It is Dijkstra's search on reduced costs: a move's cost plus its change to the heuristic. A machine has few
distinct ones, and keys are taken in rising order. So the moves of one reduced cost are already sorted, and
a first-in first-out queue for each replaces the heap. With a single one, that is breadth-first search.
No cost is stored: the board has one bit a node.

Walls make a branch unpredictable, so an entry is always written, and counted only if it is wanted.

general.pxd has the types. gridgraph/engines/native/plans/general.py prepares the arcs.
"""

# ruff: noqa: F821 (general.pxd declares those names)
import cython
import numpy as np
from cython.cimports.gridgraph._core.bands import banded, unband
from cython.cimports.gridgraph._core.flat.board import (
    GOAL_FLAG,
    OUTSIDE,
    RIM_FLAG,
    Board,
    Step,
    Word,
    clamped,
    close,
)
from cython.cimports.gridgraph._core.support import (
    NO_SHELF,
    SECOND_SHELF,
    SOURCE_DIGEST,
    Block,
    poll,
    poll_by_row,
)
from cython.cimports.libc.math import INFINITY
from cython.cimports.libc.stdint import int32_t, int64_t, uint8_t, uint16_t, uint32_t, uint64_t
from cython.cimports.libc.stdlib import llabs
from cython.cimports.libc.string import memmove

DIGEST = SOURCE_DIGEST

MOST_OFFERS_PER_TURN = cython.declare(int64_t, 1 << 13)  # Between two turns, the queues are given room.
OFFERS_PER_POLL = cython.declare(int64_t, 1 << 20)
DIVE_PER_CELL = cython.declare(int64_t, 8)  # Of the straight way to the goal.


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def arc_of(arcs: cython.pointer[Arc], step: cython.pointer[Step], kind: uint64_t) -> cython.pointer[Arc]:
    return cython.cast(cython.pointer[Arc], cython.cast(cython.p_char, arcs) + step.first_arc) + kind


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def offer(
    words: cython.pointer[Word],
    arc: cython.pointer[Arc],
    entry: Entry,
    queues: cython.pointer[Queue],
    tail: cython.pointer[Entry],
    _: cython.pointer[Variant],
) -> cython.pointer[Entry]:
    """Queue a move if it is wanted. The tail of an only queue is passed along, to stay in a register."""
    if Variant is ManyQueues:
        tail = queues[arc.queue].tail
    tail[0] = Entry(entry.place, arc.arrival, entry.key)
    queue: cython.pointer[Queue] = queues + arc.queue
    tail += close(words + (arc.word if Word is uint64_t else 0), arc.closed_by, arc.closes)
    if Variant is ManyQueues:
        queue.tail = tail
    return tail


@cython.final
@cython.cclass
class GeneralSearch:
    """Searches of one window with one plan. Cells are given by their flat index in the whole grid."""

    key = cython.declare(cython.double, visibility="readonly")  # The best at a goal, or inf.
    work = cython.declare(int64_t, visibility="readonly")  # About how many nodes were expanded.
    left_window = cython.declare(cython.bint, visibility="readonly")  # The answer needs a larger one.
    cut_short = cython.declare(cython.bint, visibility="readonly")  # A node or an end lay past the limit.

    # From the plan, which owns the memory.
    plan: object
    arcs: cython.pointer[Arc]
    arrivals: cython.pointer[Arrival]  # The first are the starts in each state.
    zones: cython.pointer[cython.const[int64_t]]  # The first arc of each.
    walls: cython.pointer[cython.const[int64_t]]  # [kind]
    first_states: cython.pointer[cython.const[int64_t]]  # [kind]
    arcs_per_here: int64_t  # 0 if the rule does not read the cell that it leaves.
    move_count: int64_t
    queue_count: int64_t
    reach: int64_t  # What zones are clamped to, or 0 if the plan has no heuristic.

    board: Board
    queues: Queue[65]  # MOST_QUEUES, and then the TRAIL.
    blocks: list
    tracing: cython.bint
    limit: cython.double  # Only a lower key is of use.
    goal_row: int64_t  # On the board.
    goal_col: int64_t
    dive: int64_t  # For so many more nodes the newest is taken first, which often finds the goal at once.
    end: Entry
    field: cython.p_double
    by_state: cython.bint

    def __init__(self, plan, board: Board, tracing: cython.bint = False):
        self.read(plan)
        self.board, self.tracing, self.blocks = board, tracing, []
        costs: cython.const[cython.double][::1] = plan.reduced_costs
        self.queue_count = costs.shape[0]
        index: cython.Py_ssize_t
        for index in range(self.queue_count):
            self.queues[index] = Queue(cython.NULL, cython.NULL, costs[index], self.new_block(NO_SHELF))
        if tracing:
            self.queues[TRAIL] = Queue(cython.NULL, cython.NULL, 0, self.new_block(SECOND_SHELF))

    def reach_goal(
        self,
        kinds: cython.const[uint8_t][:, ::1],
        starts: cython.const[int64_t][:],
        goals: cython.const[int64_t][:],
        limit: cython.double,
    ):
        """Search for the least key at a goal that is below `limit`. A heuristic needs one pair of ends."""
        with cython.nogil:
            self.between(cython.address(kinds[0, 0]), starts, goals, limit)

    def keys(
        self,
        stack: cython.const[uint8_t][:, :, ::1],
        starts: cython.const[int64_t][:, :],
        goals: cython.const[int64_t][:, :],
        limit: cython.double,
        keys: cython.double[::1],
    ):
        """`reach_goal` for each row of ends, on its own grid of a stack or on the only one."""
        index: cython.Py_ssize_t
        with cython.nogil:
            for index in range(keys.shape[0]):
                kinds = cython.address(stack[index if stack.shape[0] > 1 else 0, 0, 0])
                self.between(kinds, starts[index], goals[index], limit)
                keys[index] = self.key

    def fill(
        self,
        kinds: cython.const[uint8_t][:, ::1],
        cells: cython.const[int64_t][:],
        states: cython.const[int64_t][:],
        limit: cython.double,
        field: cython.double[:, :, ::1],
        by_state: cython.bint,
    ):
        """Write the cost from some nodes to each node, or to each cell's best accepted one."""
        self.field, self.by_state = cython.address(field[0, 0, 0]), by_state
        index: cython.Py_ssize_t
        with cython.nogil:
            self.begin(cython.address(kinds[0, 0]), cells.shape[0], limit)
            for index in range(cells.shape[0]):
                self.start_on(cells[index], states[index])
            self.run()
        unband(self.field, field.shape[0], field.shape[1], field.shape[2])

    def trace(self):
        """The route to the goal that was found: its cost, its positions and its moves."""
        trail: cython.pointer[Queue] = self.queues + TRAIL
        kept: cython.pointer[Entry] = trail.tail  # The route is gathered at the end of the trail.
        entry: cython.pointer[Entry] = trail.tail
        place: uint32_t = self.end.place
        state: int32_t = self.arrivals[self.end.arrival].state
        with cython.nogil:
            # A node is expanded once, and before those that it leads to. So one pass back finds them all.
            while state >= 0:
                entry -= 1
                if entry.place == place and self.arrivals[entry.arrival].state == state:
                    kept -= 1
                    kept[0] = entry[0]
                    arrival: cython.pointer[Arrival] = self.arrivals + entry.arrival
                    state = arrival.previous_state
                    place -= self.board.steps[max(arrival.move, 0)].landing
                poll_by_row(entry - trail.head, 1)
        length: cython.Py_ssize_t = trail.tail - kept
        path, moves = np.empty((length, 2), np.int64), np.empty(length, np.int32)
        places: int64_t[:, ::1] = path
        move_into: int32_t[::1] = moves
        cost: cython.double = 0
        index: cython.Py_ssize_t
        for index in range(length):
            arrival = self.arrivals + kept[index].arrival
            places[index, 0] = kept[index].place // self.board.width - self.board.pad_rows + self.board.top
            places[index, 1] = kept[index].place % self.board.width - self.board.pad_cols + self.board.left
            move_into[index] = arrival.move
            cost += arrival.cost
        return cost, path, moves[1:]

    @cython.cfunc
    def read(self, plan) -> cython.void:
        arcs: cython.const[int64_t][:, ::1] = plan.arcs
        arrivals: cython.const[int64_t][:, ::1] = plan.arrivals
        zones: cython.const[int64_t][::1] = plan.zones
        kinds: cython.const[int64_t][:, ::1] = plan.kinds
        self.plan, self.zones = plan, cython.address(zones[0])
        self.arcs = cython.cast(cython.pointer[Arc], cython.address(arcs[0, 0]))
        self.arrivals = cython.cast(cython.pointer[Arrival], cython.address(arrivals[0, 0]))
        self.walls, self.first_states = cython.address(kinds[0, 0]), cython.address(kinds[1, 0])
        self.arcs_per_here, self.move_count, self.reach = plan.arcs_per_here, plan.move_count, plan.reach

    @cython.cfunc
    def new_block(self, shelf: cython.int) -> cython.p_void:
        block: Block = Block(shelf)
        self.blocks.append(block)
        return cython.cast(cython.p_void, block)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def between(
        self,
        kinds: cython.pointer[cython.const[uint8_t]],
        starts: cython.const[int64_t][:],
        goals: cython.const[int64_t][:],
        limit: cython.double,
    ) -> cython.int:
        index: cython.Py_ssize_t
        self.begin(kinds, starts.shape[0], limit)
        for index in range(goals.shape[0]):
            goal: int64_t = self.board.place_of(goals[index])
            if goal >= 0:
                self.board.close(goal, 0, 0, GOAL_FLAG << self.board.kind_bits)
                self.goal_row, self.goal_col = goal // self.board.width, goal % self.board.width
        for index in range(starts.shape[0]):
            self.start_on(starts[index], self.first_states[kinds[starts[index]] + 1])
        if self.reach:
            start: int64_t = self.board.place_of(starts[0])
            rows_away: int64_t = llabs(start // self.board.width - self.goal_row)
            self.dive = DIVE_PER_CELL * (rows_away + llabs(start % self.board.width - self.goal_col))
        return self.run()

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def begin(
        self, kinds: cython.pointer[cython.const[uint8_t]], starts: int64_t, limit: cython.double
    ) -> cython.int:
        """Open every node, and empty the queues."""
        self.board.load(kinds)
        index: int64_t
        for index in range(self.queue_count):
            self.queues[index].head = self.queues[index].tail
        self.queues[TRAIL].head = self.queues[TRAIL].tail
        self.key, self.limit, self.left_window, self.cut_short = INFINITY, limit, False, False
        return make_room(self.queues + NOW, starts)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def start_on(self, cell: int64_t, state: int64_t) -> cython.void:
        place: int64_t = self.board.place_of(cell)
        arrival: cython.pointer[Arrival] = self.arrivals + state
        self.queues[NOW].tail[0] = Entry(place, state, 0)
        self.queues[NOW].tail += self.board.close(place, arrival.word, arrival.closed_by, arrival.closes)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def run(self) -> cython.int:
        if self.board.word_bytes == 1:
            return run_on(self, cython.cast(cython.pointer[uint8_t], self.board.words))
        if self.board.word_bytes == 2:
            return run_on(self, cython.cast(cython.pointer[uint16_t], self.board.words))
        if self.board.word_bytes == 4:
            return run_on(self, cython.cast(cython.pointer[uint32_t], self.board.words))
        return run_on(self, cython.cast(cython.pointer[uint64_t], self.board.words))

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def arrive(self, entry: Entry, flags: uint64_t) -> cython.void:
        """Note a node on a goal or on the window's rim. Either can lower the limit, and so end the search."""
        key: cython.double = entry.key + self.arrivals[entry.arrival].exit
        if flags & GOAL_FLAG and key < self.limit:
            self.key, self.limit, self.end = key, key, entry
        elif flags & GOAL_FLAG and key < INFINITY:
            self.cut_short = True
        if flags & RIM_FLAG and entry.key < self.limit:
            self.left_window, self.limit = True, entry.key

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def remoteness(self, entry: Entry) -> int64_t:
        """The square of the distance to the goal."""
        row: int64_t = entry.place // cython.cast(uint32_t, self.board.width)
        rows_away: int64_t = row - self.goal_row
        cols_away: int64_t = entry.place - row * self.board.width - self.goal_col
        return rows_away * rows_away + cols_away * cols_away

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def take_newest(self) -> Entry:
        """The nearer to the goal of the two newest settled nodes."""
        now: cython.pointer[Queue] = self.queues + NOW
        now.tail -= 1
        newest: Entry = now.tail[0]
        other: cython.pointer[Entry] = now.tail - 1
        if other >= now.head and self.remoteness(other[0]) < self.remoteness(newest):
            newest, other[0] = other[0], newest
        return newest

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def first_arc_of_zone(self, place: uint32_t) -> int64_t:
        """Zones are numbered as in engines/native/plans/heuristic.py."""
        reach: int64_t = self.reach
        row: int64_t = place // cython.cast(uint32_t, self.board.width)
        rows_away: int64_t = row - self.goal_row
        cols_away: int64_t = place - row * self.board.width - self.goal_col
        zone: int64_t = (
            (clamped(rows_away, reach) + reach) * (2 * reach + 1) + clamped(cols_away, reach) + reach
        )
        skew: int64_t = clamped(llabs(rows_away) - llabs(cols_away), 2 * reach)
        return self.zones[zone * (4 * reach + 1) + skew + 2 * reach]


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def room_of(queue: cython.pointer[Queue]) -> int64_t:
    return cython.cast(Block, queue.block).size // cython.sizeof(Entry)


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def make_room(queue: cython.pointer[Queue], more: int64_t) -> cython.int:
    """Make sure that a queue can take `more` entries, by sliding it to the front of its block."""
    first: cython.pointer[Entry] = cython.cast(cython.pointer[Entry], cython.cast(Block, queue.block).data)
    if queue.tail != cython.NULL and queue.tail - first + more < room_of(queue):
        return 0
    count: int64_t = queue.tail - queue.head
    if count and queue.head != first:
        memmove(first, queue.head, count * cython.sizeof(Entry))
    size: int64_t = (count + count // 2 + more + 1) * cython.sizeof(Entry)
    queue.head = cython.cast(cython.pointer[Entry], cython.cast(Block, queue.block).reserve(size))
    queue.tail = queue.head + count
    return 0


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def run_on(search: GeneralSearch, cells: cython.pointer[Word]) -> cython.int:
    """Search in turns. They start short, so that a small search allocates little."""
    most_steps: int64_t = max(search.move_count, 3)
    nodes: int64_t = 32
    going: cython.bint = True
    index: int64_t
    while going:
        for index in range(search.queue_count):
            make_room(search.queues + index, nodes * most_steps)
        if search.tracing:
            make_room(search.queues + TRAIL, nodes)
        if search.queue_count == 1:
            going = take_turn(search, cells, nodes, cython.cast(cython.pointer[OneQueue], cython.NULL))
        else:
            going = take_turn(search, cells, nodes, cython.cast(cython.pointer[ManyQueues], cython.NULL))
        polls_before: int64_t = search.work * most_steps // OFFERS_PER_POLL
        search.work += nodes
        if search.work * most_steps // OFFERS_PER_POLL > polls_before:
            poll()
        nodes = min(2 * nodes, MOST_OFFERS_PER_TURN // most_steps)
    return 0


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def take_turn(
    search: GeneralSearch, cells: cython.pointer[Word], nodes: int64_t, variant: cython.pointer[Variant]
) -> cython.bint:
    """Expand some nodes. Is there more to do?"""
    stride: int64_t = search.board.words_per_cell if Word is uint64_t else 1
    kind_mask: uint64_t = (1 << search.board.kind_bits) - 1
    flags: uint64_t = 0 if search.field else (GOAL_FLAG | RIM_FLAG) << search.board.kind_bits
    queues: cython.pointer[Queue] = search.queues
    # Any write to a cell could, for all that the compiler knows, change the search. So these are read once.
    arrivals: cython.pointer[Arrival] = search.arrivals
    all_arcs: cython.pointer[Arc] = search.arcs
    steps: cython.pointer[Step] = search.board.steps
    arcs_per_here: int64_t = search.arcs_per_here
    reduced_cost: cython.double = queues[NOW].reduced_cost
    limit: cython.double = search.limit
    tracing: cython.bint = search.tracing
    is_careful: cython.bint = search.board.is_careful
    head: cython.pointer[Entry] = queues[NOW].head
    tail: cython.pointer[Entry] = queues[NOW].tail
    entry = cython.declare(Entry)
    onward = cython.declare(Entry)
    index: int64_t
    while nodes:
        nodes -= 1
        if Variant is OneQueue:
            if head == tail:
                return False
        elif head == queues[NOW].tail:
            if not settle_next(search, cells, nodes):
                return False
            head = queues[NOW].head
        if Variant is ManyQueues and search.dive:
            search.dive -= 1
            queues[NOW].head = head
            entry = search.take_newest()
        else:
            entry = head[0]
            head += 1
        if entry.key >= limit:
            search.cut_short = True
            return False

        arrival: cython.pointer[Arrival] = arrivals + entry.arrival
        here: cython.pointer[Word] = cells + entry.place * stride
        own: uint64_t = here[0]
        if tracing:
            queues[TRAIL].tail[0] = entry
            queues[TRAIL].tail += 1
        if not flags:
            record(search, here, entry, arrival)
        if own & flags:
            search.arrive(entry, own >> search.board.kind_bits)
            limit = search.limit
            if entry.key >= limit:
                return False

        arcs: cython.pointer[Arc] = all_arcs + arrival.first_arc + (own & kind_mask) * arcs_per_here
        if Variant is ManyQueues and search.reach:
            arcs += search.first_arc_of_zone(entry.place)
        step: cython.pointer[Step] = steps + arrival.first_step
        last: cython.pointer[Step] = step + arrival.steps
        onward.key = entry.key + reduced_cost if Variant is OneQueue else entry.key
        words: cython.pointer[Word]
        if is_careful:
            walled: uint64_t = 0
            for index in range(search.board.clear_count):
                walled |= search.walls[here[search.board.clear[index] * stride] & kind_mask] << index
            while step < last:
                onward.place, words = entry.place + step.landing, here + step.landing * stride
                arc: cython.pointer[Arc] = arc_of(arcs, step, here[step.look * stride] & kind_mask)
                can_land: cython.bint = (walled & step.needs_clear == 0) & (words[0] & kind_mask != OUTSIDE)
                # The first arc of all is one that is forbidden.
                tail = offer(words, arc if can_land else all_arcs, onward, queues, tail, variant)
                step += 1
            continue
        # Every list has three steps or more, and the compiler unrolls this loop.
        for index in range(4):
            if index == 3 and step == last:
                break
            onward.place, words = entry.place + step.landing, here + step.landing * stride
            tail = offer(words, arc_of(arcs, step, words[0] & kind_mask), onward, queues, tail, variant)
            step += 1
        # Among many moves few are wanted, so for the rest a branch is predicted well enough.
        while step < last:
            onward.place, words = entry.place + step.landing, here + step.landing * stride
            arc = arc_of(arcs, step, words[0] & kind_mask)
            if not words[arc.word if Word is uint64_t else 0] & arc.closed_by:
                tail = offer(words, arc, onward, queues, tail, variant)
            step += 1
    queues[NOW].head = head
    if Variant is OneQueue:
        queues[NOW].tail = tail
    return True


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(-1, check=False)
def settle_next(search: GeneralSearch, cells: cython.pointer[Word], nodes: int64_t) -> cython.bint:
    """Move the entries with the least key to the empty queue NOW, if still wanted. Were any left?"""
    stride: int64_t = search.board.words_per_cell if Word is uint64_t else 1
    now: cython.pointer[Queue] = search.queues + NOW
    end: cython.pointer[Queue] = search.queues + search.queue_count
    queue: cython.pointer[Queue]
    now.head = now.tail = cython.cast(cython.pointer[Entry], cython.cast(Block, now.block).data)
    while now.head == now.tail:
        key: cython.double = INFINITY
        first: cython.pointer[Queue] = now
        queue = now + 1
        while queue < end:
            due: cython.double = queue.head.key + queue.reduced_cost if queue.head < queue.tail else INFINITY
            if due <= key:
                key, first = due, queue
            queue += 1
        if key == INFINITY:
            return False
        queue = first
        more: int64_t = (queue.tail - queue.head) + (nodes + 1) * max(search.move_count, 3)
        if more >= room_of(now):
            make_room(now, more)
        head: cython.pointer[Entry] = queue.head
        tail: cython.pointer[Entry] = now.tail
        last: cython.pointer[Entry] = queue.tail
        queued_at: cython.double = head.key
        while head < last and head.key == queued_at:
            arrival: cython.pointer[Arrival] = search.arrivals + head.arrival
            word = cells + head.place * stride + (arrival.word if Word is uint64_t else 0)
            tail[0] = Entry(head.place, head.arrival, key)
            tail += close(word, arrival.closed_by, arrival.closes)
            head += 1
        queue.head, now.tail = head, tail
    return True


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def record(
    search: GeneralSearch, word: cython.pointer[Word], entry: Entry, arrival: cython.pointer[Arrival]
) -> cython.void:
    """Write a node's key in the field. Reading the field would wait on memory, so a flag is read instead."""
    row: int64_t = entry.place // cython.cast(uint32_t, search.board.width)
    col: int64_t = entry.place - row * search.board.width - search.board.pad_cols
    cell: int64_t = banded(row - search.board.pad_rows, col, search.board.rows, search.board.cols)
    if search.by_state:
        search.field[arrival.state * search.board.rows * search.board.cols + cell] = entry.key
        return
    written: uint64_t = GOAL_FLAG << search.board.kind_bits
    is_accepted: cython.bint = arrival.exit == 0
    # To avoid a branch, the flag is always written, and an unwanted key goes to a spare slot.
    is_first: cython.bint = close(word, written, written * is_accepted) & is_accepted
    slot: cython.p_double = search.field + cell if is_first else cython.address(search.end.key)
    slot[0] = entry.key

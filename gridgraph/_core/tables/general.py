"""The general kernel: Dijkstra's search over cell x state for any table on a flat grid.

A table has few distinct prices, and keys leave the queue in rising order. So the entries pushed at
one price are already sorted, and a plain first-in first-out lane per price replaces the heap: one
price gives breadth-first search. For the same reason no distance is stored. A node is pushed again
only at a lower price than before, and one byte per node remembers that price's rank.

Lane 0 is for price zero. It is a stack, so that a search with a tight bound runs straight at the goal.
The last lane is a binary heap, for the dearer prices of a table that has many.

gridgraph/engines/native/plan.py prepares the prices, and folds the bound on the way to the goal into them.
"""

import cython
import numpy as np
from cython.cimports.gridgraph._core.support import (
    CODE,
    GOAL,
    HEAP,
    RIM,
    SETTLED,
    SOURCE_DIGEST,
    Block,
    Number,
    is_clear,
    poll,
)
from cython.cimports.libc.stdint import INT64_MAX, int32_t, int64_t, uint8_t, uint16_t, uint32_t
from cython.cimports.libc.string import memmove

DIGEST = SOURCE_DIGEST

PlanArc = cython.struct(state=int32_t, cost=int32_t)  # The next state, and the index of the cost.
Price = cython.struct(amount=int64_t, lane=int32_t, rank=int32_t)
Line = cython.struct(zone=int32_t, remaining=int32_t)  # A row's or column's part of a zone, and its distance.
Queued = cython.struct(key=int64_t, cell=uint32_t, arc=uint32_t)  # `arc` is how the node was reached.
Lane = cython.struct(
    entries=cython.pointer[Queued],
    head=cython.Py_ssize_t,
    tail=cython.Py_ssize_t,
    room=cython.Py_ssize_t,
    block=cython.p_void,  # The Block that owns the entries.
)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def add(first: int64_t, second: int64_t, real: cython.bint) -> int64_t:
    if not real:
        return first + second
    total = cython.declare(Number)
    other = cython.declare(Number)
    total.whole = first
    other.whole = second
    total.real += other.real
    return total.whole


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def latest(marks: cython.pointer[uint8_t]) -> cython.pointer[uint32_t]:
    """The word before a cell's marks, which holds the last traveller settled there, or 0 for none."""
    return cython.cast(cython.pointer[uint32_t], marks - 4)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def traveller(key: int64_t, state: int64_t) -> uint32_t:
    """One word: the last 24 bits of the key, and below them a byte with the state, counted from 1."""
    return key << 8 | state + 1


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def state_number(traveller: uint32_t) -> uint32_t:
    return traveller & 0xFF


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def lead_over(traveller: uint32_t, key: int64_t) -> int64_t:
    """How far a traveller is ahead of a later key. A lead too long for 24 bits only looks smaller."""
    return (key - (traveller >> 8)) & 0xFFFFFF


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def clamp(value: int64_t, reach: int64_t) -> int64_t:
    """`value` held within -reach..reach, then counted from 0."""
    return min(max(value, -reach), reach) + reach


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def sift_up(heap: cython.pointer[Queued], child: cython.Py_ssize_t) -> cython.void:
    entry: Queued = heap[child]
    while child > 0 and heap[(child - 1) >> 1].key > entry.key:
        heap[child] = heap[(child - 1) >> 1]
        child = (child - 1) >> 1
    heap[child] = entry


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def remove_least(heap: cython.pointer[Queued], size: cython.Py_ssize_t) -> cython.void:
    """Drop the root of a heap that is left with `size` entries."""
    hole: cython.Py_ssize_t = 0
    child: cython.Py_ssize_t = 1
    while child < size:
        child += heap[child + 1].key < heap[child].key
        heap[hole] = heap[child]
        hole = child
        child = 2 * hole + 1
    heap[hole] = heap[size]
    sift_up(heap, hole)


@cython.final
@cython.cclass
class GeneralSearch:
    """One search of a board. After `run`, `cost` is the best key at a goal and `end` its cell, or -1."""

    cost = cython.declare(int64_t, visibility="readonly")
    end = cython.declare(int64_t, visibility="readonly")
    end_state = cython.declare(int64_t, visibility="readonly")
    left_window = cython.declare(cython.bint, visibility="readonly")  # The answer needs a larger board.
    cut_short = cython.declare(cython.bint, visibility="readonly")  # Some node lay past the limit.

    cells: cython.const[uint16_t][:, ::1]
    footprints: cython.const[int64_t][:, ::1]
    arcs: cython.const[int32_t][:, :, :, :, ::1]  # [state, here, move, there] -> PlanArc
    prices: cython.const[int64_t][:, :, :, ::1]  # [zone, move, cost] -> Price
    exits: cython.const[int64_t][::1]  # [state] -> what ending there adds, or -1 if it is not accepted
    layers: cython.const[int64_t][::1]  # [state] -> its layer of the field, or -1
    field: cython.double[:, :, ::1]
    marks: uint8_t[::1]
    parents: uint32_t[::1]
    leads: cython.const[uint32_t][:, ::1]
    stride: int64_t  # Bytes of marks for each cell: one for each state, after `latest` if that is kept.
    pruning: cython.bint
    zone_block: Block
    real: cython.bint
    filling: cython.bint
    tracing: cython.bint
    reach: int64_t
    top: int64_t
    left: int64_t
    lanes: Lane[16]
    last_lane: cython.int  # The last first-in first-out lane in use.
    blocks: list

    def __init__(self, board, plan, tracing):
        self.cells, self.footprints = board.cells, board.footprints
        self.top, self.left = board.padding
        self.arcs, self.prices, self.exits = plan.arcs, plan.prices, plan.exits
        self.real, self.reach, self.tracing = plan.real, plan.reach, tracing
        self.last_lane, self.pruning, self.stride = plan.last_lane, plan.leads is not None, len(plan.exits)
        if self.pruning:
            self.leads, self.stride = plan.leads, (self.stride + 7) // 4 * 4
        self.marks = np.zeros(board.cells.size * self.stride, np.uint8)
        self.parents = np.empty(board.cells.size * len(plan.exits) if tracing else 1, np.uint32)
        self.zone_block = Block()
        self.zone_block.reserve(sum(board.cells.shape) * cython.sizeof(Line))
        self.blocks = [Block() for _ in range(HEAP + 1)]
        for lane in range(HEAP + 1):
            self.lanes[lane].block = cython.cast(cython.p_void, self.blocks[lane])
        self.end = -1

    def fill(self, field, layers):
        """Have `run` lower `field[layers[state], row, col]` to the cost of each node that it settles."""
        self.field, self.layers, self.filling = field, layers, True

    def run(
        self,
        cells: cython.const[int64_t][::1],
        states: cython.const[int64_t][::1],
        keys: cython.const[int64_t][::1],
        goal: int64_t,
        limit: int64_t,
    ):
        """Search from cells[i] in states[i]. Prices are zoned around the cell `goal`."""
        index: cython.Py_ssize_t
        self.cost = limit + 1
        with cython.nogil:
            for index in range(cells.shape[0]):
                # The arcs end with one for each state, by which a start is "reached".
                self.push(HEAP, keys[index], cells[index], self.first_start_arc() + states[index])
            self.expand(goal)

    def trace(self):
        """The arcs of the route to `end`, last first."""
        block: Block = Block()
        trail: cython.pointer[uint32_t] = cython.NULL
        length: cython.Py_ssize_t = 0
        cell: int64_t = self.end
        state: int64_t = self.end_state
        per_state: uint32_t = self.arcs.shape[1] * self.arcs.shape[2] * self.arcs.shape[3]
        with cython.nogil:
            while True:
                arc: uint32_t = self.parents[cell * self.exits.shape[0] + state]
                if arc >= self.first_start_arc():
                    break
                trail = cython.cast(cython.pointer[uint32_t], block.reserve((length + 1) * 4))
                trail[length] = arc
                length += 1
                cell -= self.footprints[arc // self.arcs.shape[3] % self.arcs.shape[2], 0]
                state = arc // per_state
        return np.frombuffer(cython.cast(cython.p_char, trail)[: length * 4] if length else b"", np.uint32)

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def first_marks(self) -> cython.pointer[uint8_t]:
        return cython.address(self.marks[4 * self.pruning])

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def first_start_arc(self) -> int64_t:
        return self.exits.shape[0] * self.arcs.shape[1] * self.arcs.shape[2] * self.arcs.shape[3]

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def lines(self, goal: uint32_t) -> cython.pointer[Line]:
        """A Line for each row, then each column. Zones are numbered as in engines/native/bound.py."""
        height: int64_t = self.cells.shape[0]
        width: int64_t = self.cells.shape[1]
        col_step: int64_t = (4 * self.reach + 1) * self.prices.shape[1] * self.prices.shape[2]
        lines: cython.pointer[Line] = cython.cast(cython.pointer[Line], self.zone_block.data)
        index: int64_t
        for index in range(height + width):
            offset: int64_t = index - goal // width if index < height else index - height - goal % width
            step: int64_t = (2 * self.reach + 1) * col_step if index < height else col_step
            lines[index] = Line(clamp(offset, self.reach) * step, max(offset, -offset))
        return lines

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def expand(self, goal: uint32_t) -> cython.int:
        cells: cython.pointer[cython.const[uint16_t]] = cython.address(self.cells[0, 0])
        footprints: cython.pointer[cython.const[int64_t]] = cython.address(self.footprints[0, 0])
        arcs: cython.pointer[PlanArc] = cython.cast(
            cython.pointer[PlanArc], cython.address(self.arcs[0, 0, 0, 0, 0])
        )
        all_prices: cython.pointer[Price] = cython.cast(
            cython.pointer[Price], cython.address(self.prices[0, 0, 0, 0])
        )
        marks: cython.pointer[uint8_t] = self.first_marks()
        width: uint32_t = self.cells.shape[1]
        stride: int64_t = self.stride
        states: int64_t = self.exits.shape[0]
        footprint_size: int64_t = self.footprints.shape[1]
        heres: int64_t = self.arcs.shape[1]
        here_mask: int64_t = CODE if heres > 1 else 0
        moves: int64_t = self.arcs.shape[2]
        theres: int64_t = self.arcs.shape[3]
        costs: int64_t = self.prices.shape[2]
        reach: int64_t = self.reach
        real: cython.bint = self.real
        pruning: cython.bint = self.pruning
        zone_size: int64_t = moves * costs
        rows: cython.pointer[Line] = self.lines(goal) if reach else cython.NULL
        cols: cython.pointer[Line] = rows + (self.cells.shape[0] if reach else 0)
        lane: cython.int = HEAP
        key: int64_t = -1
        work: int64_t = 0
        entry = cython.declare(Queued)
        _move: int64_t

        while True:
            if self.lanes[0].tail:
                self.lanes[0].tail -= 1
                entry = self.lanes[0].entries[self.lanes[0].tail]
            else:
                if self.least_key(lane) != key:
                    lane = self.least_lane()
                    key = self.least_key(lane)
                    if key >= self.cost:
                        self.cut_short = self.has_waiting_node()
                        return 0
                entry = self.pop(lane)
            cell: uint32_t = entry.cell
            state: int64_t = arcs[entry.arc].state
            own: cython.pointer[uint8_t] = marks + cell * stride
            if own[state] == SETTLED:
                continue
            own[state] = SETTLED
            if pruning:
                if self.is_needless(own, state, key):
                    continue
                latest(own)[0] = traveller(key, state)
            if self.tracing:
                self.parents[cell * states + state] = entry.arc
            if self.filling:
                self.record(cell // width, cell % width, state, key)
            if cells[cell] & (GOAL | RIM) and self.arrive(cell, state, key):
                return 0
            work += moves
            if work > 1 << 20:
                work = 0
                poll()

            prices: cython.pointer[Price] = all_prices
            if reach:
                row: Line = rows[cell // width]
                col: Line = cols[cell % width]
                prices += row.zone + col.zone + clamp(row.remaining - col.remaining, 2 * reach) * zone_size
            first_arc: int64_t = (state * heres + (cells[cell] & here_mask)) * moves * theres
            footprint: cython.pointer[cython.const[int64_t]] = footprints
            for _move in range(moves):
                there: int64_t = cell + footprint[0]
                arc: int64_t = first_arc + (cells[there] & CODE)
                price: cython.pointer[Price] = prices + arcs[arc].cost
                mark: cython.pointer[uint8_t] = marks + there * stride + arcs[arc].state
                if mark[0] < price.rank and is_clear(cells + cell, footprint):
                    # Ranks are even, but for the 1 that the dearest prices share and that leaves no mark.
                    mark[0] = price.rank & ~1
                    there_key: int64_t = add(key, price.amount, real)
                    if not (pruning and self.is_needless(marks + there * stride, arcs[arc].state, there_key)):
                        self.push(price.lane, there_key, there, arc)
                first_arc += theres
                prices += costs
                footprint += footprint_size

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def arrive(self, cell: uint32_t, state: int64_t, key: int64_t) -> cython.bint:
        """Note a node on a goal or on the window's rim. Is the search over?"""
        if cython.address(self.cells[0, 0])[cell] & GOAL and self.exits[state] >= 0:
            cost: int64_t = add(key, self.exits[state], self.real)
            if cost < self.cost:
                self.cost, self.end, self.end_state = cost, cell, state
        self.left_window = key < self.cost and cython.address(self.cells[0, 0])[cell] & RIM != 0
        return self.left_window or key >= self.cost

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def is_needless(self, marks: cython.pointer[uint8_t], state: int64_t, key: int64_t) -> cython.bint:
        """Is the last traveller on this cell so far ahead that this one need not go on?"""
        last: uint32_t = latest(marks)[0]
        return lead_over(last, key) >= self.leads[state_number(last), state]

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def record(self, row: int64_t, col: int64_t, state: int64_t, key: int64_t) -> cython.void:
        if self.layers[state] >= 0:
            number = cython.declare(Number)
            number.whole = key
            cost: cython.double = number.real if self.real else cython.cast(cython.double, key)
            slot: cython.p_double = cython.address(
                self.field[self.layers[state], row - self.top, col - self.left]
            )
            slot[0] = min(slot[0], cost)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def has_waiting_node(self) -> cython.bint:
        arcs: cython.pointer[PlanArc] = cython.cast(
            cython.pointer[PlanArc], cython.address(self.arcs[0, 0, 0, 0, 0])
        )
        lane: cython.int
        index: cython.Py_ssize_t
        for lane in range(HEAP + 1):
            for index in range(self.lanes[lane].head, self.lanes[lane].tail):
                entry: Queued = self.lanes[lane].entries[index]
                if self.first_marks()[entry.cell * self.stride + arcs[entry.arc].state] != SETTLED:
                    return True
        return False

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def least_key(self, index: cython.int) -> int64_t:
        lane: cython.pointer[Lane] = cython.address(self.lanes[index])
        return lane.entries[lane.head].key if lane.head < lane.tail else INT64_MAX

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def least_lane(self) -> cython.int:
        best: cython.int = HEAP
        best_key: int64_t = self.least_key(HEAP)
        index: cython.int
        for index in range(1, self.last_lane + 1):
            if self.least_key(index) < best_key:
                best, best_key = index, self.least_key(index)
        return best

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def pop(self, index: cython.int) -> Queued:
        lane: cython.pointer[Lane] = cython.address(self.lanes[index])
        entry: Queued = lane.entries[lane.head]
        if index == HEAP:
            lane.tail -= 1
            remove_least(lane.entries, lane.tail)
        else:
            lane.head += 1
        return entry

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def push(self, index: cython.int, key: int64_t, cell: uint32_t, arc: uint32_t) -> cython.int:
        lane: cython.pointer[Lane] = cython.address(self.lanes[index])
        if lane.tail == lane.room:
            self.make_room(index)
        lane.entries[lane.tail] = Queued(key, cell, arc)
        lane.tail += 1
        if index == HEAP:
            sift_up(lane.entries, lane.tail - 1)
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def make_room(self, index: cython.int) -> cython.int:
        """Slide a full lane's entries to its front, and grow it if that frees less than half."""
        lane: cython.pointer[Lane] = cython.address(self.lanes[index])
        if lane.head:
            lane.tail -= lane.head
            memmove(lane.entries, lane.entries + lane.head, lane.tail * cython.sizeof(Queued))
            lane.head = 0
        if 2 * lane.tail >= lane.room:
            lane.room = 2 * lane.room + 256
            entries: cython.p_void = cython.cast(Block, lane.block).reserve(lane.room * cython.sizeof(Queued))
            lane.entries = cython.cast(cython.pointer[Queued], entries)
        return 0

"""Dijkstra's algorithm on nodes that are made as a Python function names them.

The function is the only Python in the loop. A node is a flat cell and the index of a state, found through
a hash table. Nodes are settled in order of cost and then of moves, so a route never wanders on free moves.
"""

import cython
import numpy as np
from cython.cimports.cpython.long import PyLong_AsDouble, PyLong_AsSsize_t
from cython.cimports.cpython.number import PyIndex_Check, PyNumber_Index
from cython.cimports.gridgraph._core.support import SOURCE_DIGEST, Block, poll
from cython.cimports.libc.math import INFINITY
from cython.cimports.libc.stdint import int32_t, int64_t, uint8_t, uint64_t

from gridgraph._util import limits

DIGEST = SOURCE_DIGEST

NONE = cython.declare(int32_t, -1)
YIELDS_PER_WATCH = cython.declare(int32_t, 64)  # Few, because one state can be large.
EXACT_UP_TO = cython.declare(cython.double, limits.MAX_FLOAT_COST)
HIGHEST_TOTAL = cython.declare(cython.double, limits.MAX_MOVE_COST)
GOLDEN_RATIO = cython.declare(uint64_t, 0x9E3779B97F4A7C15)  # Multiplying by it stirs the high bits.

Node = cython.struct(
    cost=cython.double,  # Rounded if it is a huge int. `totals` has it exactly.
    cell=int64_t,
    layer=int32_t,
    moves=int32_t,
    parent=int32_t,
    heap_index=int32_t,  # NONE once it is settled.
)


@cython.final
@cython.cclass
class Dijkstra:
    """`driver` has the methods that deal with all that is unusual; see gridgraph/graph/search.py."""

    driver: object
    successors: object
    grid: object
    goals: cython.const[uint8_t][::1]
    axes: cython.Py_ssize_t
    sides: int64_t[3]
    limit: object
    real_limit: cython.double
    most_nodes: int64_t
    until_watch: int32_t

    node_block: Block
    nodes: cython.pointer[Node]
    node_count: int32_t
    heap_block: Block
    heap: cython.pointer[int32_t]
    heap_size: int32_t
    slot_block: Block
    slots: cython.pointer[int32_t]  # Each is a node plus one, or 0. At most half are in use.
    slot_bits: cython.int
    first_slots: int32_t[::1]  # [cell]: the slot of its first node, which spares most rules the hash table.
    edge_block: Block  # The tail and the head of each edge.
    layers: dict

    states = cython.declare(list, visibility="readonly")  # [layer]
    totals = cython.declare(list, visibility="readonly")  # [node]
    edge_totals = cython.declare(list, visibility="readonly")  # [edge], if they are kept.
    current = cython.declare(int32_t, visibility="readonly")  # The node that was settled last.
    yielded = cython.declare(object, visibility="readonly")  # What is being taken in, or the driver.
    most_moves = cython.declare(int32_t, visibility="public")

    def __init__(self, driver, successors, grid, goals, most_nodes, keep_edges):
        self.driver, self.successors, self.grid, self.goals = driver, successors, grid, goals
        self.axes = len(grid.shape)
        for axis, side in enumerate(grid.shape):
            self.sides[axis] = side
        self.limit, self.real_limit, self.most_nodes, self.most_moves = None, INFINITY, most_nodes, 2**31 - 1
        self.node_block, self.heap_block, self.slot_block = Block(), Block(), Block()
        self.layers, self.states, self.totals = {}, [], []
        self.edge_block, self.edge_totals = Block(), [] if keep_edges else None
        self.current, self.yielded, self.until_watch = NONE, driver, YIELDS_PER_WATCH
        self.first_slots = np.zeros(len(goals), np.int32)
        self.make_room(8)

    def stop_past(self, whole_limit, real_limit):
        """From now on, a total that is past the limit for its type counts as unreached."""
        self.limit, self.real_limit = whole_limit, real_limit

    def add_start(self, cell: int64_t, state, total):
        self.offer(cell, self.layer_of(state), total, total, 0)

    def next_goal(self) -> int:
        """Go on until a node on a goal is settled in an accepted state. Return it, or -1 if none is left."""
        if self.current != NONE and self.nodes[self.current].moves < self.most_moves:
            self.expand(self.current)
        while self.heap_size:
            node: int32_t = self.pop()
            if self.limit is not None and self.is_past_limit(self.totals[node], self.nodes[node].cost):
                self.nodes[node].heap_index = 0  # The limit has been lowered since it was offered.
                continue
            self.current = node
            if self.goals[self.nodes[node].cell] and self.driver.accepts(self.states[self.nodes[node].layer]):
                return node
            if self.nodes[node].moves < self.most_moves:
                self.expand(node)
        self.current = NONE
        return NONE

    def place(self, node: int32_t):
        """A node's position and state."""
        return self.position_of(self.nodes[node].cell), self.states[self.nodes[node].layer]

    def path_to(self, node: int32_t):
        """The cells, and the indices in `states`, from a start to a node."""
        path = np.empty((2, self.nodes[node].moves + 1), np.int64)
        view: int64_t[:, ::1] = path
        while node != NONE:
            at: cython.pointer[Node] = self.nodes + node
            view[0, at.moves], view[1, at.moves], node = at.cell, at.layer, at.parent
        return path

    def settled(self):
        """The nodes whose cost is known, with their cells and their indices in `states`."""
        found = np.empty((3, self.node_count), np.int64)
        view: int64_t[:, ::1] = found
        count: int32_t = 0
        node: int32_t
        for node in range(self.node_count):
            if self.nodes[node].heap_index == NONE:
                view[0, count], view[1, count] = node, self.nodes[node].cell
                view[2, count] = self.nodes[node].layer
                count += 1
        return found[:, :count]

    def edges(self):
        """The tail and the head of each edge, one to a row."""
        ends: bytes = cython.cast(cython.p_char, self.edge_block.reserve(1))[: 8 * len(self.edge_totals)]
        return np.frombuffer(ends, np.int32).reshape(-1, 2)

    @cython.cfunc
    def keep_edge(self, tail: int32_t, head: int32_t, total) -> cython.int:
        at: cython.Py_ssize_t = 2 * len(self.edge_totals)
        ends = cython.cast(cython.pointer[int32_t], self.edge_block.reserve(4 * (at + 2)))
        ends[at], ends[at + 1] = tail, head
        self.edge_totals.append(total)

    @cython.cfunc
    def expand(self, node: int32_t) -> cython.int:
        tail: Node = self.nodes[node]
        state, cost = self.states[tail.layer], self.totals[node]
        self.watch()
        items = self.successors(self.grid, self.position_of(tail.cell), state, cost)
        if items is None:
            self.driver.refuse_none()
        for item in items:
            self.watch()
            self.yielded = item
            parts: tuple = tuple(item)
            if len(parts) != 3:
                raise ValueError  # The driver works out what is wrong with an item.
            there, next_state, total = parts[0], parts[1], parts[2]
            cell: int64_t = self.cell_of(there)
            if type(total) is not int and type(total) is not float:
                total = self.plain_number(total)
            rounded: cython.double = PyLong_AsDouble(total) if type(total) is int else total
            is_usual: cython.bint = tail.cost <= rounded <= EXACT_UP_TO
            if not (is_usual or (rounded <= HIGHEST_TOTAL and total >= cost) or rounded == INFINITY):
                raise ValueError
            if rounded != INFINITY and (self.limit is None or not self.is_past_limit(total, rounded)):
                layer: int32_t = tail.layer if next_state is state else self.layer_of(next_state)
                head: int32_t = self.offer(cell, layer, total, rounded, tail.moves + 1)
                if self.edge_totals is not None:
                    self.keep_edge(node, head, total)
            self.yielded = self.driver

    @cython.cfunc
    @cython.inline
    def watch(self) -> cython.int:
        self.until_watch -= 1
        if self.until_watch == 0:
            self.until_watch = YIELDS_PER_WATCH
            self.driver.watch()

    @cython.cfunc
    def is_past_limit(self, total, rounded: cython.double) -> cython.bint:
        return rounded > self.real_limit if type(total) is float else total > self.limit

    @cython.cfunc
    def plain_number(self, total):
        if isinstance(total, float):
            return float(total)
        return PyNumber_Index(total) if PyIndex_Check(total) else self.driver.plain_number(total)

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
            there = tuple(there) if isinstance(there, (tuple, list)) else self.driver.position(there)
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
    def layer_of(self, state) -> int32_t:
        layer = self.layers.get(state)
        if layer is None:
            layer = self.layers[state] = len(self.states)
            self.states.append(state)
        return layer

    @cython.cfunc
    def offer(self, cell: int64_t, layer: int32_t, total, rounded: cython.double, moves: int32_t) -> int32_t:
        """Take this way to a node, from the current one, if it is the best so far. Return the node."""
        slot: cython.pointer[int32_t] = self.slot_of(cell, layer)
        node: int32_t = slot[0] - 1
        if node == NONE:
            if self.node_count >= self.most_nodes:
                self.driver.refuse_size()
            if self.node_count == cython.cast(int64_t, 1) << self.slot_bits - 1:
                self.make_room(self.slot_bits + 1)
                slot = self.slot_of(cell, layer)
            self.totals.append(total)
            node = self.node_count
            self.node_count = slot[0] = node + 1
            self.nodes[node] = Node(rounded, cell, layer, moves, self.current, self.heap_size)
            self.heap_size += 1
        else:
            known: cython.pointer[Node] = self.nodes + node
            if rounded > known.cost or known.heap_index == NONE:
                return node
            if rounded == known.cost:
                if rounded > EXACT_UP_TO and total != self.totals[node]:
                    if total > self.totals[node]:
                        return node
                elif moves >= known.moves:
                    return node
            self.totals[node] = total
            known.cost, known.moves, known.parent = rounded, moves, self.current
        self.sift_up(node, self.nodes[node].heap_index)
        return node

    @cython.cfunc
    @cython.inline
    @cython.exceptval(check=False)
    def slot_of(self, cell: int64_t, layer: int32_t) -> cython.pointer[int32_t]:
        """The slot that has this node, or else the empty one that it belongs in."""
        if self.first_slots[cell] == 0 or self.nodes[self.first_slots[cell] - 1].layer == layer:
            return cython.address(self.first_slots[cell])
        key: uint64_t = (cython.cast(uint64_t, layer) << 32 | cell) * GOLDEN_RATIO
        index: uint64_t = (key ^ key >> 32) * GOLDEN_RATIO >> 64 - self.slot_bits
        while self.slots[index]:
            known: cython.pointer[Node] = self.nodes + self.slots[index] - 1
            if known.cell == cell and known.layer == layer:
                break
            index = (index + 1) & (cython.cast(uint64_t, 1) << self.slot_bits) - 1
        return self.slots + index

    @cython.cfunc
    def make_room(self, slot_bits: cython.int) -> cython.int:
        room: int64_t = cython.cast(int64_t, 1) << slot_bits - 1
        self.nodes = cython.cast(cython.pointer[Node], self.node_block.reserve(room * cython.sizeof(Node)))
        self.heap = cython.cast(cython.pointer[int32_t], self.heap_block.reserve(room * 4))
        self.slots = cython.cast(cython.pointer[int32_t], self.slot_block.zeroed(2 * room * 4))
        self.slot_bits = slot_bits
        node: int32_t
        for node in range(self.node_count):
            if node % (1 << 20) == 0:
                poll()
            self.slot_of(self.nodes[node].cell, self.nodes[node].layer)[0] = node + 1

    # A binary heap of nodes. Each knows its index there, so that it can rise when its cost falls.

    @cython.cfunc
    @cython.inline
    def comes_before(self, first: int32_t, second: int32_t) -> cython.bint:
        one: cython.pointer[Node] = self.nodes + first
        other: cython.pointer[Node] = self.nodes + second
        if one.cost != other.cost:
            return one.cost < other.cost
        if one.cost > EXACT_UP_TO and self.totals[first] != self.totals[second]:
            return self.totals[first] < self.totals[second]
        return one.moves < other.moves if one.moves != other.moves else first < second

    @cython.cfunc
    def sift_up(self, node: int32_t, index: int32_t) -> cython.int:
        while index and self.comes_before(node, self.heap[(index - 1) // 2]):
            self.put(self.heap[(index - 1) // 2], index)
            index = (index - 1) // 2
        self.put(node, index)

    @cython.cfunc
    def pop(self) -> int32_t:
        first: int32_t = self.heap[0]
        self.heap_size -= 1
        # The gap sinks to the bottom, and the last node rises from there.
        index: int64_t = 0
        child: int64_t = 1
        while child < self.heap_size:
            child += child + 1 < self.heap_size and self.comes_before(self.heap[child + 1], self.heap[child])
            self.put(self.heap[child], index)
            index, child = child, 2 * child + 1
        self.sift_up(self.heap[self.heap_size], index)
        self.nodes[first].heap_index = NONE
        return first

    @cython.cfunc
    @cython.inline
    @cython.exceptval(check=False)
    def put(self, node: int32_t, index: int32_t) -> cython.void:
        self.heap[index], self.nodes[node].heap_index = node, index

"""Dijkstra's algorithm on nodes that are made as a source names them.

Nodes are settled in order of cost and then of moves, so a route never wanders on free moves. Each move
makes that pair greater, so the nodes that tie for the least can be expanded together. The memory for all
their offers is then fetched at once, which matters more than anything else in a large search.
"""

import cython
import numpy as np
from cython.cimports.gridgraph._core.reach.frontier import Frontier, Waiting, precedes, push
from cython.cimports.gridgraph._core.reach.marks import Marks, fetch_mark, mark_of
from cython.cimports.gridgraph._core.sources.source import (
    NO_NODE,
    Node,
    Source,
    count_step,
    fetch_cells,
    offer_node,
    rank_of,
)
from cython.cimports.gridgraph._core.support import SOURCE_DIGEST, Block
from cython.cimports.libc.math import INFINITY, sqrt
from cython.cimports.libc.stdint import int8_t, int32_t, int64_t, uint8_t, uint32_t, uint64_t
from cython.cimports.libc.string import memcpy, memset

from gridgraph._util import limits

DIGEST = SOURCE_DIGEST

ENOUGH_OFFERS = cython.declare(int64_t, 1024)  # To take in, before the rest of a wave is expanded.
UNASKED = cython.declare(int8_t, -1)

Edge = cython.struct(key=uint64_t, tail=int32_t, head=int32_t)
EDGE = np.dtype([("key", "u8"), ("tail", "i4"), ("head", "i4")])
NODE = np.dtype([("key", "u8"), ("cell", "u4"), ("layer", "u4"), ("moves", "u4"), ("parent", "i4")])


@cython.final
@cython.cclass
class Dijkstra:
    """Nodes are numbered as they are reached. A node's mark is its number plus one."""

    source: Source
    marks: Marks
    frontier: Frontier
    goals: cython.const[uint8_t][::1]
    most_nodes: int64_t

    node_array: object  # NumPy asks the system for huge pages, which are far quicker to fill.
    nodes: cython.pointer[Node]
    node_room: int64_t
    wave: Waiting[64]  # The nodes that are expanded together.
    wave_size: int64_t
    next_in_wave: int64_t  # Those before it have been tested for a goal.
    latest: Waiting  # No offer has been later, so one that ties with it improves no node.
    verdict_block: Block
    verdicts: cython.pointer[int8_t]  # [layer]: does the rule accept it?
    verdict_count: int64_t

    edge_block: Block  # Only if edges are kept.
    edge_count: int64_t
    length_block: Block  # Only if lengths break ties.
    lengths: cython.p_double  # [node]
    sides: int64_t[3]
    wraps: cython.bint[3]

    node_count = cython.declare(int64_t, visibility="readonly")
    current = cython.declare(int32_t, visibility="readonly")  # The node that the source was last asked about.
    most_moves = cython.declare(uint32_t, visibility="public")

    def __init__(self, source, goals, most_nodes):
        self.source, self.goals, self.most_nodes = source, goals, most_nodes
        self.marks, self.frontier = Marks(len(goals)), Frontier()
        self.node_array, self.verdict_block = b"", Block()
        self.current, self.most_moves = NO_NODE, 2**32 - 1

    def keep_edges(self):
        self.edge_block = Block()

    def break_ties_by_length(self, sides, wraps):
        """Of the ways to a node that tie in cost and moves, keep the shortest. There are three axes."""
        self.length_block, self.sides, self.wraps = Block(), sides, wraps

    def add_start(self, cell: uint32_t, layer: uint32_t, key: uint64_t):
        offer_node(self.source, Node(key, cell, layer, 0, NO_NODE))
        if self.source.count >= ENOUGH_OFFERS:
            self.take_offers()

    def next_goal(self) -> int:
        """Go on until a node on a goal is settled in an accepted state. Return it, or -1 if none is left."""
        if self.source.calls_python:
            self.run()
        else:
            with cython.nogil:
                self.run()
        return self.current

    def node(self, number: int32_t):
        """A dict of its fields."""
        return self.nodes[number]

    def length(self, number: int32_t):
        return self.lengths[number]

    def path_to(self, number: int32_t):
        """The cells and the layers from a start to a node."""
        path = np.empty((2, self.nodes[number].moves + 1), np.int64)
        view: int64_t[:, ::1] = path
        while number != NO_NODE:
            node: cython.pointer[Node] = self.nodes + number
            view[0, node.moves], view[1, node.moves], number = node.cell, node.layer, node.parent
        return path

    def all_nodes(self):
        return np.frombuffer(self.node_array, NODE, self.node_count)

    def all_edges(self):
        data = cython.cast(cython.p_char, self.edge_block.reserve(1))
        return np.frombuffer(data[: self.edge_count * cython.sizeof(Edge)], EDGE)

    def accepting(self, layers: cython.const[uint32_t][:]):
        """May a route end in each of these?"""
        answers = np.empty(len(layers), np.uint8)
        view: uint8_t[::1] = answers
        index: int64_t
        for index in range(len(layers)):
            view[index] = self.is_accepted(layers[index])
        return answers.view(np.bool_)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def run(self) -> cython.int:
        """Stop with the next goal as the current node."""
        while True:
            while self.next_in_wave < self.wave_size:
                self.current = self.wave[self.next_in_wave].node
                self.next_in_wave += 1
                node: cython.pointer[Node] = self.nodes + self.current
                if self.goals[node.cell] and self.is_accepted(node.layer):
                    return 0
            self.expand_wave()
            if not self.take_wave():
                self.source.resume()
                if self.source.count == 0:
                    self.current = NO_NODE
                    return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def take_wave(self) -> cython.bint:
        """Return whether anything within the limit was waiting."""
        taken: int64_t = self.frontier.take(self.wave, cython.sizeof(self.wave) // cython.sizeof(Waiting))
        self.wave_size = self.next_in_wave = 0
        if taken == 0 or self.wave[0].rank > self.source.most_key:
            return False
        index: int64_t
        for index in range(taken):
            entry: Waiting = self.wave[index]
            node: cython.pointer[Node] = self.nodes + entry.node
            fetch_cells(self.source, node.cell)
            self.wave[self.wave_size] = entry
            # A node that was improved while it waited has been expanded already.
            self.wave_size += entry.rank == rank_of(node.key) and entry.moves == node.moves
        return True

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def expand_wave(self) -> cython.int:
        index: int64_t
        for index in range(self.wave_size):
            if self.wave[index].moves < self.most_moves:
                self.current = self.source.tail_number = self.wave[index].node
                self.source.tail = self.nodes[self.current]
                self.source.expanded += 1
                count_step(self.source)
                self.source.expand()
                if self.source.count >= ENOUGH_OFFERS:
                    self.take_offers()
        return self.take_offers()

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def take_offers(self) -> cython.int:
        """Keep each way that is the best to its node so far."""
        offers: cython.pointer[Node] = self.source.offers
        most_key: uint64_t = self.source.most_key
        latest: Waiting = self.latest
        entry: Waiting
        count: int64_t = 0
        index: int64_t
        for index in range(self.source.count):
            entry = entry_for(offers, index)
            if entry.rank <= most_key:
                fetch_mark(self.marks, offers[index].cell, offers[index].layer)
                if precedes(cython.address(latest), cython.address(entry)):
                    latest = entry
                if count != index:
                    offers[count] = offers[index]
                count += 1
        self.source.count, self.latest = 0, latest
        if self.node_count + count > self.node_room:
            with cython.gil:
                self.make_room(self.node_count + count)

        nodes: cython.pointer[Node] = self.nodes
        reached: int64_t = self.node_count
        for index in range(count):
            # Whether a node is new is too hard to predict for a branch. So each is written as if it were.
            nodes[reached] = offers[index]
            mark: cython.pointer[int32_t] = mark_of(
                self.marks, offers[index].cell, offers[index].layer, reached
            )
            is_new: cython.bint = mark[0] == 0
            reached += is_new
            mark[0] += is_new * reached
            entry = entry_for(offers, index)
            if precedes(cython.address(entry), cython.address(latest)):
                known: Waiting = entry_for(nodes, mark[0] - 1)
                if precedes(cython.address(entry), cython.address(known)):
                    nodes[known.node] = offers[index]
                    if known.node < self.node_count:
                        self.queue(known.node)
        if reached > self.most_nodes:
            with cython.gil:
                self.source.watcher.refuse_size()
        for index in range(self.node_count, reached):
            self.queue(index)
        self.node_count = reached
        if self.edge_block is not None or self.length_block is not None:
            for index in range(count):
                self.record(offers + index)
        return 0

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def queue(self, node: int32_t) -> cython.int:
        if self.length_block is not None:
            self.lengths[node] = INFINITY
        return push(self.frontier, entry_for(self.nodes, node))

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def record(self, offer: cython.pointer[Node]) -> cython.int:
        """Keep an offer that has been taken in as an edge, or as the shortest way to its node."""
        head: int32_t = mark_of(self.marks, offer.cell, offer.layer, self.node_count)[0] - 1
        if self.edge_block is not None and offer.parent != NO_NODE:
            self.edge_count += 1
            edges: cython.p_void = self.edge_block.reserve(self.edge_count * cython.sizeof(Edge))
            cython.cast(cython.pointer[Edge], edges)[self.edge_count - 1] = Edge(
                offer.key, offer.parent, head
            )
        node: cython.pointer[Node] = self.nodes + head
        if (
            self.length_block is not None
            and rank_of(offer.key) == rank_of(node.key)
            and offer.moves == node.moves
        ):
            length: cython.double = self.length_of(offer)
            if length < self.lengths[head]:
                node.parent, self.lengths[head] = offer.parent, length
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def length_of(self, offer: cython.pointer[Node]) -> cython.double:
        """Of the whole way, with each move straight, and across the edge if that is shorter."""
        if offer.parent == NO_NODE:
            return 0
        here: int64_t = self.nodes[offer.parent].cell
        there: int64_t = offer.cell
        square: int64_t = 0
        axis: cython.int
        for axis in range(2, -1, -1):
            side: int64_t = self.sides[axis]
            gap: int64_t = max(here % side, there % side) - min(here % side, there % side)
            if self.wraps[axis]:
                gap = min(gap, side - gap)
            square += gap * gap
            here, there = here // side, there // side
        return self.lengths[offer.parent] + sqrt(square)

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def is_accepted(self, layer: uint32_t) -> cython.int:
        if layer >= self.verdict_count:
            count: int64_t = 2 * cython.cast(int64_t, layer) + 64
            self.verdicts = cython.cast(cython.pointer[int8_t], self.verdict_block.reserve(count))
            memset(self.verdicts + self.verdict_count, UNASKED, count - self.verdict_count)
            self.verdict_count = count
        if self.verdicts[layer] == UNASKED:
            self.verdicts[layer] = self.source.accepts(layer)
        return self.verdicts[layer]

    @cython.cfunc
    def make_room(self, count: int64_t) -> cython.int:
        self.node_room = count + min(3 * count + 256, self.most_nodes // 2)
        limits.require_memory(2 * count * cython.sizeof(Node), "the search")
        array: uint8_t[::1] = np.empty(self.node_room * cython.sizeof(Node), np.uint8)
        if self.node_count:
            memcpy(cython.address(array[0]), self.nodes, self.node_count * cython.sizeof(Node))
        self.node_array, self.nodes = array.base, cython.cast(cython.pointer[Node], cython.address(array[0]))
        if self.length_block is not None:
            self.lengths = cython.cast(cython.p_double, self.length_block.reserve(8 * self.node_room))
        return 0


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def entry_for(nodes: cython.pointer[Node], index: int32_t) -> Waiting:
    return Waiting(rank_of(nodes[index].key), nodes[index].moves, index)

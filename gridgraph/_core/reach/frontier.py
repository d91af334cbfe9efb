"""Frontier: a priority queue that is only as elaborate as the costs need.

If every move costs the same, nodes arrive in order, and one first-in first-out lane holds them: that is
breadth-first search. With n different costs, n lanes do. A node joins the first lane that it does not
overtake. Once one would overtake them all, everything moves to a radix heap.
"""

# ruff: noqa: F821 (frontier.pxd declares those names)
import cython
from cython.cimports.gridgraph._core.queue import END, Entry, Queue
from cython.cimports.gridgraph._core.support import SOURCE_DIGEST, Block
from cython.cimports.libc.stdint import int64_t, uint32_t
from cython.cimports.libc.string import memmove

DIGEST = SOURCE_DIGEST


class Frontier:
    def __init__(self):
        self.blocks = []

    def take(self, taken, most):
        """Remove up to `most` of the least entries, all of which are equal, and return how many."""
        count: int64_t = 0
        if self.has_heap:
            while count == 0 or (count < most and self.heap.current != END):
                slot: uint32_t = self.heap.pop()
                if slot == END:
                    break
                entry: cython.pointer[Entry] = self.heap.entries + slot
                taken[count] = Waiting(entry.key, entry.tie, entry.node)
                count += 1
            return count
        least: cython.pointer[Lane] = cython.NULL
        index: cython.int
        for index in range(self.lane_count):
            lane: cython.pointer[Lane] = self.lanes + index
            if lane.first != lane.end and (least == cython.NULL or precedes(lane.first, least.first)):
                least = lane
        if least != cython.NULL:
            most = min(most, least.end - least.first)
            while count < most and not precedes(least.first, least.first + count):
                taken[count] = least.first[count]
                count += 1
            least.first += count
        return count

    def push_aside(self, entry):
        """Add an entry that fits none of the lanes in use."""
        if not self.has_heap:
            with cython.gil:
                if self.lane_count < LANES:
                    self.blocks.append(Block())
                    self.lane_count += 1
                    return push(self, entry)
                self.heap = Queue()
            index: cython.int
            for index in range(LANES):
                waiting: cython.pointer[Waiting] = self.lanes[index].first
                while waiting != self.lanes[index].end:
                    self.heap.push(waiting.rank, waiting.moves, waiting.node)
                    waiting += 1
            self.has_heap, self.lane_count = True, 0
        self.heap.push(entry.rank, entry.moves, entry.node)
        return 0

    def widen(self, lane):
        """Move a full lane's entries back to its start, and make more room if they nearly fill it."""
        old: Lane = self.lanes[lane]
        count: int64_t = old.end - old.first
        room: int64_t = old.full - old.start
        if count:
            memmove(old.start, old.first, count * cython.sizeof(Waiting))
        if room <= 2 * count:
            room = 4 * count + 64
            with cython.gil:
                memory = cython.cast(Block, self.blocks[lane]).reserve(room * cython.sizeof(Waiting))
                old.start = cython.cast(cython.pointer[Waiting], memory)
        self.lanes[lane] = Lane(old.start, old.start, old.start + count, old.start + room)
        return 0

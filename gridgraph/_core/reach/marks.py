"""Marks: an array for each state while that is cheap enough, and a hash table for the rest.

An array is several times faster, but a state that is met on only a few cells wastes nearly all of one. So
the arrays may take only so many bytes for each node reached, and states move to them as the search grows.
"""

# ruff: noqa: F821 (marks.pxd declares those names)
import cython
import numpy as np
from cython.cimports.gridgraph._core.reach.numbering import Numbering, number_of
from cython.cimports.gridgraph._core.support import SOURCE_DIGEST, Block
from cython.cimports.libc.stdint import int32_t, int64_t, uint32_t

from gridgraph._util import limits

DIGEST = SOURCE_DIGEST

# For each node: the bytes of arrays that any search may have, and more while that comes to little in all.
BYTES_PER_NODE = cython.declare(int64_t, 16)
EARLY_BYTES_PER_NODE = cython.declare(int64_t, 2048)
MOST_EARLY_BYTES = cython.declare(int64_t, 2**27)
FIRST_BYTES = 2**14
FEWEST_PER_REVIEW = cython.declare(int64_t, 16)


class Marks:
    def __init__(self, cells):
        self.cells, self.arrays, self.row_block, self.hashed_block = cells, [], Block(), Block()
        self.places, self.next_review = Numbering(1), FEWEST_PER_REVIEW
        self.add_rows(max(1, FIRST_BYTES // (4 * cells)))

    def hashed_mark(self, cell, layer, reached):
        known: int64_t = self.places.count
        if known >= self.next_review:
            self.review(reached)
            return mark_of(self, cell, layer, reached)
        place: int64_t = layer * self.cells + cell
        number: int64_t = number_of(self.places, cython.address(place))
        if number == known:
            self.hashed = cython.cast(cython.pointer[int32_t], self.hashed_block.reserve(4 * known + 4))
            self.hashed[number] = 0
        return self.hashed + number

    def review(self, reached):
        """Give arrays to as many states as may have them now, and take their marks out of the hash table."""
        places: cython.pointer[int64_t] = self.places.keys
        last_place: int64_t = 0
        number: int64_t
        for number in range(self.places.count):
            last_place = max(last_place, places[number])
        allowed: int64_t = max(
            BYTES_PER_NODE * reached, min(EARLY_BYTES_PER_NODE * reached, MOST_EARLY_BYTES)
        )
        wanted: int64_t = min(2 * (last_place // self.cells + 1), allowed // (4 * self.cells))
        if wanted > self.row_count:
            with cython.gil:
                self.add_rows(wanted - self.row_count)
            kept: int64_t = 0
            for number in range(self.places.count):
                layer: uint32_t = places[number] // self.cells
                if layer < self.row_count:
                    self.rows[layer][places[number] % self.cells] = self.hashed[number]
                else:
                    places[kept], self.hashed[kept] = places[number], self.hashed[number]
                    kept += 1
            self.places.count = kept
            self.places.make_room(self.places.slot_bits)
        # The wait pays for this review, which looks at every slot.
        self.next_review = self.places.count + max(FEWEST_PER_REVIEW, self.places.last_slot // 4)
        return 0

    def add_rows(self, count):
        limits.require_memory(4 * count * self.cells, "the search")
        array: int32_t[::1] = np.zeros(count * self.cells, np.int32)
        self.arrays.append(array)
        size: int64_t = (self.row_count + count) * cython.sizeof(cython.p_void)
        self.rows = cython.cast(cython.pointer[cython.pointer[int32_t]], self.row_block.reserve(size))
        row: int64_t
        for row in range(count):
            self.rows[self.row_count + row] = cython.address(array[row * self.cells])
        self.row_count += count
        return 0

"""Numbering: a hash table with linear probing, whose keys are a fixed number of 64-bit words."""

# ruff: noqa: F821 (numbering.pxd declares those names)
import cython
from cython.cimports.gridgraph._core.support import SOURCE_DIGEST, Block, poll_by_row
from cython.cimports.libc.stdint import int64_t, uint32_t
from cython.cimports.libc.string import memcpy

DIGEST = SOURCE_DIGEST


class Numbering:
    def __init__(self, words):
        self.words, self.key_block, self.slot_block = words, Block(), Block()
        self.make_room(6)

    def add(self, key):
        """Number a key that the table does not have. It must not point into the table, which can move."""
        # A collision costs a mispredicted branch, so a table that fits in the cache is kept sparse.
        if (8 if self.slot_bits < 16 else 2) * self.count > self.last_slot:
            self.make_room(self.slot_bits + 1)
        memcpy(self.keys + self.count * self.words, key, 8 * self.words)
        self.count += 1
        slot_for(self, key, self.words)[0] = self.count
        return self.count - 1

    def make_room(self, slot_bits):
        """File the first `count` keys afresh."""
        slots: int64_t = cython.cast(int64_t, 1) << slot_bits
        self.keys = cython.cast(cython.pointer[int64_t], self.key_block.reserve(4 * slots * self.words + 8))
        self.slots = cython.cast(cython.pointer[uint32_t], self.slot_block.zeroed(4 * slots))
        self.slot_bits, self.last_slot = slot_bits, slots - 1
        number: int64_t
        for number in range(self.count):
            poll_by_row(number, 8)
            slot_for(self, self.keys + number * self.words, self.words)[0] = number + 1
        return 0

# A hash table that numbers its keys from 0. The bodies that are not inline are in numbering.py.

from libc.stdint cimport int64_t, uint32_t, uint64_t

from gridgraph._core.support cimport Block

cdef class Numbering:
    cdef Block key_block, slot_block
    cdef int64_t* keys  # [number, word]
    cdef uint32_t* slots  # Each is a number plus one, or 0. At most half are in use.
    cdef int64_t words, count, last_slot
    cdef int slot_bits
    cdef int64_t add(self, const int64_t* key) except -1 nogil
    cdef int make_room(self, int slot_bits) except -1 nogil

cdef inline bint are_equal(const int64_t* one, const int64_t* other, int64_t words) noexcept nogil:
    cdef int64_t word
    for word in range(words):
        if one[word] != other[word]:
            return False
    return True

cdef inline uint32_t* slot_for(Numbering table, const int64_t* key, int64_t words) noexcept nogil:
    # The slot that has this key, or else the empty one that it belongs in.
    cdef uint64_t stirred = 0
    cdef int64_t word
    for word in range(words):
        # Multiplying by the golden ratio stirs each bit into the higher ones.
        stirred = (stirred ^ stirred >> 32 ^ <uint64_t>key[word]) * 0x9E3779B97F4A7C15ULL
    cdef uint64_t index = (stirred ^ stirred >> 32) * 0x9E3779B97F4A7C15ULL >> 64 - table.slot_bits
    while table.slots[index]:
        if are_equal(table.keys + (table.slots[index] - 1) * words, key, words):
            break
        index = (index + 1) & table.last_slot
    return table.slots + index

cdef inline int64_t number_among(Numbering table, const int64_t* key, int64_t words) except -1 nogil:
    # As number_of, for a caller that knows the number of words. A constant makes it twice as fast.
    cdef uint32_t held = slot_for(table, key, words)[0]
    return held - 1 if held else table.add(key)

cdef inline int64_t number_of(Numbering table, const int64_t* key) except -1 nogil:
    # A key that is new gets the next number, which is the count before the call.
    return number_among(table, key, table.words)

# The entries of a rule's table that have been asked for. The bodies are in rows.py.

from libc.stdint cimport int32_t, int64_t, uint32_t

from gridgraph._core.reach.numbering cimport Numbering
from gridgraph._core.support cimport Block, Number

cdef enum:
    NOT_ALLOWED = -1

cdef struct Entry:
    Number cost
    int32_t state, spends
    bint refills

# An entry as it applies in one layer.
cdef struct Arc:
    int64_t tag
    Number cost
    int32_t layer

cdef struct Layer:
    int64_t state, visited, spent

cdef class Rows:
    cdef object step, check, metered, blank, tripwire
    cdef tuple failures
    cdef list moves, cells
    cdef bint reads_here, has_places
    cdef int64_t move_stride  # In the number of a question. It is 0 if the rule never reads the move.
    cdef int64_t kind_count, letter_count, budget, misses
    cdef Numbering questions
    cdef Block entry_block, cache_block
    cdef Entry* entries  # [the number of a question]
    cdef Arc* cache  # It is direct-mapped, and spares most moves both hash tables.
    cdef int cache_bits
    cdef dict numbers
    cdef Numbering layers  # None if a layer is simply a state.
    cdef const int64_t[::1] bits  # [kind]: the place that it is.
    cdef readonly list states
    cdef readonly bint is_exact
    cdef readonly bint is_real  # Has any cost been a float?
    cdef readonly bint has_zero  # Has any been 0?
    cdef int resize_cache(self, int bits) except -1 nogil
    cdef int64_t layer(self, Layer parts) except -1 nogil
    cdef Layer parts(self, uint32_t layer) noexcept nogil
    cdef int64_t question(self, int64_t state, int64_t here, int64_t move, int64_t there) noexcept nogil
    cdef int ask(self, object rule, int64_t state, int64_t here, int64_t move, int64_t there) except -1
    cdef Entry entry_for(self, object outcome) except *
    cdef int64_t number(self, object state) except -1

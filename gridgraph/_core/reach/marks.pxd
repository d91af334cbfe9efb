# A number for each (cell, layer) that a search has reached. The bodies that are not inline are in marks.py.

from libc.stdint cimport int32_t, int64_t, uint32_t

from gridgraph._core.reach.numbering cimport Numbering
from gridgraph._core.support cimport Block, prefetch

cdef class Marks:
    cdef int64_t cells, row_count, next_review
    cdef list arrays
    cdef Block row_block, hashed_block
    cdef int32_t** rows  # [layer][cell], for the first `row_count` layers.
    cdef Numbering places  # The (cell, layer) pairs of the other layers.
    cdef int32_t* hashed  # [the number of a place]
    cdef int32_t* hashed_mark(self, uint32_t cell, uint32_t layer, int64_t reached) except NULL nogil
    cdef int review(self, int64_t reached) except -1 nogil
    cdef int add_rows(self, int64_t count) except -1

cdef inline int32_t* mark_of(Marks marks, uint32_t cell, uint32_t layer, int64_t reached) except NULL nogil:
    # It is 0 until it is set, and can move at the next call. `reached` is how many have been set.
    return marks.rows[layer] + cell if layer < marks.row_count else marks.hashed_mark(cell, layer, reached)

cdef inline void fetch_mark(Marks marks, uint32_t cell, uint32_t layer) noexcept nogil:
    if layer < marks.row_count:
        prefetch(marks.rows[layer] + cell)

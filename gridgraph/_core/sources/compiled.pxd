# How the search calls a compiled rule. gridgraph/jit has the other side.

from libc.stdint cimport int64_t

ctypedef int (*Poll)() except -1 nogil
ctypedef int64_t (*SuccessorsCode)(
    const int64_t* context, int64_t cell, int64_t cost, const int64_t* state, int64_t* moves, int64_t room, Poll poll
) noexcept nogil
ctypedef int64_t (*AcceptsCode)(const int64_t* context, const int64_t* state, Poll poll) noexcept nogil

# What they return in place of a count of moves, or of a bool.
cdef enum:
    FAILED = -1
    NO_ROOM = -2
    INTERRUPTED = -3

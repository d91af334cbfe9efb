# The nodes that wait to be expanded. The bodies that are not inline are in frontier.py.

from libc.stdint cimport int32_t, int64_t, uint32_t, uint64_t

from gridgraph._core.queue cimport Queue

cdef enum:
    LANES = 4

cdef struct Waiting:
    uint64_t rank
    uint32_t moves
    int32_t node

# A queue whose entries, from `first` up to `end`, came in order.
cdef struct Lane:
    Waiting* start
    Waiting* first
    Waiting* end
    Waiting* full

cdef class Frontier:
    cdef list blocks
    cdef Lane lanes[LANES]
    cdef int lane_count
    cdef bint has_heap
    cdef Queue heap
    cdef int widen(self, int lane) except -1 nogil
    cdef int push_aside(self, Waiting entry) except -1 nogil
    cdef int64_t take(self, Waiting* taken, int64_t most) noexcept nogil

cdef inline bint precedes(const Waiting* one, const Waiting* other) noexcept nogil:
    return one.rank < other.rank or (one.rank == other.rank and one.moves < other.moves)

cdef inline int push(Frontier frontier, Waiting entry) except -1 nogil:
    # The entry must come after all that have been taken.
    cdef Lane* lane
    cdef int index
    for index in range(frontier.lane_count):
        lane = &frontier.lanes[index]
        if lane.first == lane.end or not precedes(&entry, lane.end - 1):
            if lane.end == lane.full:
                frontier.widen(index)
            lane.end[0] = entry
            lane.end += 1
            return 0
    return frontier.push_aside(entry)

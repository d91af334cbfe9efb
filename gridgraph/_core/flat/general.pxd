# What general.py works on. gridgraph/engines/native/plans/general.py fills in the first two, under the same names.

from libc.stdint cimport int32_t, uint32_t, uint64_t

# One move, from one state and zone, between two kinds of cell.
cdef struct Arc:
    uint64_t closed_by  # It is pointless if the cell that it lands on has any of these bits.
    uint64_t closes  # The bit that it sets there: that the node is settled, or that it waits in this queue.
    uint32_t word  # Which of that cell's words holds those bits.
    uint32_t queue
    uint32_t arrival
    uint32_t unused

# One way to come to be in a state.
cdef struct Arrival:
    uint64_t closed_by
    uint64_t closes
    uint32_t word
    uint32_t first_arc  # Of those that leave the state.
    uint32_t first_step  # The moves that are worth trying next. Going straight back seldom is.
    uint32_t steps
    double exit  # What ending here adds to the key. It is inf if the state is not accepted.
    double cost
    int32_t state
    int32_t previous_state
    int32_t move  # -1 for a start.
    int32_t unused

cdef struct Entry:
    uint32_t place
    uint32_t arrival
    double key  # Before its queue's reduced cost is added.

# A first-in first-out queue.
cdef struct Queue:
    Entry* head
    Entry* tail
    double reduced_cost
    void* block  # The Block that owns the entries.

# The search is compiled for each of these. They carry no data.
cdef struct OneQueue:
    char unused

cdef struct ManyQueues:
    char unused

ctypedef fused Variant:
    OneQueue
    ManyQueues

cpdef enum:
    MOST_QUEUES = 64

cdef enum:
    NOW = 0  # The queue of nodes that are settled, and have yet to be expanded.
    TRAIL = 64  # After the last queue: every node that was expanded, if a route is wanted.

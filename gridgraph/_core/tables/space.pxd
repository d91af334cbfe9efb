# Grid x table as the kernels walk it, on any shape and with no graph built. The bodies are in space.py.

from libc.stdint cimport int32_t, int64_t, uint8_t, uint16_t, uint32_t

from gridgraph._core.support cimport Block, Number

cdef enum:
    ZONES_KEPT = 128

# One entry of a table. If the move is not allowed, its cost is infinite and `allowed` is 0.
cdef struct Arc:
    Number cost
    int32_t state
    uint8_t allowed
    uint8_t spends  # 1 if it counts against the budget.

# A move as it is made from one cell. The offsets are between flat indices, across a wrap if need be.
cdef struct Step:
    int64_t to, here, there  # Where it lands, and the two cells whose kinds the table is asked about.
    int64_t arc, here_stride, there_stride  # Its first arc, and what each of those kinds adds.
    int64_t layer  # Where its weights begin.
    double leaving, entering  # The shares that it pays of the weights on its two cells.
    int64_t* clear
    int32_t clear_count, move, rows, cols

cdef struct Steps:
    int64_t zone
    Step* first
    Step* end

# The cells that one arc of a portal leads to. The cell left may be among them, and must be skipped.
cdef struct Jump:
    Step* step
    Arc* arc
    const int32_t* first
    const int32_t* end

# What the loops read. A kernel copies it, so that the compiler can keep it in registers.
cdef struct View:
    const uint8_t* kinds
    const uint8_t* walls
    Arc* arcs
    const Number* weights
    int64_t states, arcs_per_state, weights_per_cell
    bint wide_kinds, whole_weights, has_portals

cdef class Space:
    cdef object layout
    cdef View view
    cdef int64_t cells, kind_count, move_count, plain_count, most_clear, heres, theres
    cdef uint32_t sides[3]
    cdef int64_t reach[3]
    cdef bint wraps[3]
    cdef uint32_t at[3]
    cdef const int64_t[:, :, ::1] footprints
    cdef const int64_t[::1] clear_counts, layers
    cdef const double[:, ::1] shares
    cdef const int64_t[:, ::1] twins
    cdef const int64_t[::1] first_members
    cdef const int32_t[::1] members
    cdef uint8_t[::1] offers
    cdef Block block
    cdef Steps zones[ZONES_KEPT]
    cdef Step* portals
    cdef Jump* jumps
    cdef Steps* steps_from(self, uint32_t cell) noexcept nogil
    cdef int64_t find_jumps(self, uint32_t cell, int64_t state, double cost, uint32_t spent) noexcept nogil

cdef inline int64_t kind_at(View* view, int64_t cell) noexcept nogil:
    return (<const uint16_t*>view.kinds)[cell] if view.wide_kinds else view.kinds[cell]

cdef inline Arc* arc_of(View* view, Step* step, int64_t cell, int64_t state) noexcept nogil:
    return (
        view.arcs + state * view.arcs_per_state + step.arc
        + step.here_stride * kind_at(view, cell + step.here)
        + step.there_stride * kind_at(view, cell + step.there)
    )

cdef inline double stored_weight(View* view, Step* step, int64_t cell) noexcept nogil:
    cdef Number stored = view.weights[step.layer + cell * view.weights_per_cell]
    return <double>stored.whole if view.whole_weights else stored.real

cdef inline double weight_of(View* view, Step* step, int64_t cell, int64_t there) noexcept nogil:
    # A share of 0 is skipped, because 0 times an infinite weight would be NaN.
    cdef double weight = step.leaving * stored_weight(view, step, cell) if step.leaving else 0
    return weight + step.entering * stored_weight(view, step, there) if step.entering else weight

cdef inline bint has_room(View* view, Step* step, int64_t cell) noexcept nogil:
    cdef int32_t index
    for index in range(step.clear_count):
        if view.walls[cell + step.clear[index]]:
            return False
    return True

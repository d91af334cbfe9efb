# Grid x machine as the kernels walk it, on any shape and with no graph built. The bodies are in space.py.

from libc.stdint cimport int32_t, int64_t, uint8_t, uint16_t, uint32_t

from gridgraph._core.support cimport Block, Number, prefetch

cdef enum:
    ZONES_KEPT = 128

# One entry of a machine. If the move is not allowed, its cost is infinite and `allowed` is 0.
cdef struct Arc:
    Number cost
    uint32_t spends  # Of the budget.
    uint16_t state
    uint8_t allowed
    uint8_t refills

# A move as it is made from one cell. The offsets are between flat indices, across a wrap if need be.
cdef struct Step:
    int64_t to, here, there  # Where it lands, and the two cells whose kinds the machine is asked about.
    int64_t arc, here_stride, there_stride  # Its first arc, and what each of those kinds adds.
    int64_t first_weight, second_weight  # Its weight is `share` of the sum of these two stored values.
    double share
    double cost  # What it costs in a simple machine.
    int64_t* clear
    int32_t clear_count, move, rows, cols
    bint pays_there  # For a portal: is its weight stored on the cell entered, and not on the one left?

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
    const int64_t* lines  # The offsets to the other rows and levels that moves land in, and 0.
    int64_t states, arcs_per_state, here_stride, line_count, layer_count
    bint wide_kinds, whole_weights, has_walls, has_portals
    bint looks_back  # Is `here` another cell than the one left, as it is for a reversed move that looks away?
    bint is_simple  # Is there one state, in which only walls block and each move has one cost?

cdef class Space:
    cdef object layout
    cdef View view
    cdef int64_t cells, kind_count, move_count, plain_count, most_clear, heres, theres
    cdef uint32_t sides[3]
    cdef int64_t reach[3]
    cdef bint wraps[3]
    cdef uint32_t at[3]
    cdef const int64_t[:, :, ::1] footprints
    cdef const int64_t[::1] clear_counts
    cdef const int64_t[:, ::1] weight_places, move_ranges
    cdef const double[::1] shares, simple_costs
    cdef const int64_t[:, ::1] twins
    cdef const uint8_t[::1] is_portal
    cdef const int64_t[::1] first_members
    cdef const int32_t[::1] members
    cdef uint8_t[::1] offers
    cdef Block block
    cdef Steps zones[ZONES_KEPT + 1]  # The last is the interior.
    cdef Step* portals
    cdef Jump* jumps
    cdef Steps* interior
    cdef uint32_t inner_sides[3]
    cdef Steps* steps_at(self) noexcept nogil
    cdef int64_t find_jumps(self, uint32_t cell, int64_t state, double cost, uint32_t spent) noexcept nogil

cdef inline Steps* steps_from(Space space, uint32_t cell) noexcept nogil:
    # The steps that stay on the grid, portals aside. This also sets `space.at` to the cell's coordinates.
    cdef uint32_t line = cell // space.sides[2]
    cdef uint32_t level = line // space.sides[1] if space.sides[0] > 1 else 0
    cdef uint32_t row = line - level * space.sides[1]
    cdef uint32_t col = cell - line * space.sides[2]
    space.at[0], space.at[1], space.at[2] = level, row, col
    # A coordinate that is less than the reach wraps round to a large number.
    if (
        <uint32_t>(level - space.reach[0]) < space.inner_sides[0]
        and <uint32_t>(row - space.reach[1]) < space.inner_sides[1]
        and <uint32_t>(col - space.reach[2]) < space.inner_sides[2]
    ):
        return space.interior
    return space.steps_at()

cdef inline Steps steps_for(Space space, uint32_t cell, int64_t state) noexcept nogil:
    # As steps_from, less some that this state can never make. In the interior, a step's index is its move's.
    cdef Steps* steps = steps_from(space, cell)
    if steps != space.interior or space.view.states == 1:
        return steps[0]
    return Steps(0, steps.first + space.move_ranges[state, 0], steps.first + space.move_ranges[state, 1])

cdef inline int64_t kind_at(View* view, int64_t cell) noexcept nogil:
    return (<const uint16_t*>view.kinds)[cell] if view.wide_kinds else view.kinds[cell]

cdef inline Arc* arcs_from(View* view, int64_t cell, int64_t state) noexcept nogil:
    # Where the arcs of one node begin.
    return view.arcs + state * view.arcs_per_state + view.here_stride * kind_at(view, cell)

cdef inline Arc* arc_of(View* view, Arc* arcs, Step* step, int64_t cell) noexcept nogil:
    if view.looks_back:
        arcs += step.here_stride * kind_at(view, cell + step.here)
    return arcs + step.arc + step.there_stride * kind_at(view, cell + step.there)

cdef inline double stored_weights(View* view, Step* step, int64_t cell) noexcept nogil:
    cdef const Number* first = view.weights + cell * view.layer_count + step.first_weight
    cdef const Number* second = view.weights + cell * view.layer_count + step.second_weight
    if view.whole_weights:
        return <double>first.whole + <double>second.whole
    return first.real + second.real

cdef inline double weight_of(View* view, Step* step, int64_t cell) noexcept nogil:
    return step.share * stored_weights(view, step, cell) if view.layer_count else 0

cdef inline void fetch_around(View* view, uint32_t node, const void* marks, int64_t mark_size) noexcept nogil:
    # Ask for the memory that expanding a node will read. An address off the grid does no harm.
    cdef int64_t cell = node // <uint32_t>view.states if view.states > 1 else node
    cdef int64_t index
    for index in range(view.line_count):
        prefetch(<const char*>marks + (node + (view.lines[index] - 1) * view.states) * mark_size)
        prefetch(<const char*>marks + (node + (view.lines[index] + 1) * view.states) * mark_size)
        if view.layer_count == 1:
            prefetch(view.weights + cell + view.lines[index] - 1)
            prefetch(view.weights + cell + view.lines[index] + 1)
    if view.layer_count > 1:
        prefetch(view.weights + cell * view.layer_count)
        prefetch(view.weights + (cell + 1) * view.layer_count - 1)

cdef inline bint has_room(View* view, Step* step, int64_t cell) noexcept nogil:
    cdef int32_t index
    for index in range(step.clear_count):
        if view.walls[cell + step.clear[index]]:
            return False
    return True

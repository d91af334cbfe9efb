# A tile is 8 x 8 cells in one word, with the cell (row, col) at bit 8 * col + row.

from libc.stdint cimport int64_t, uint8_t, uint64_t

from gridgraph._core.support cimport Block

cdef extern from *:
    const uint64_t TOP_ROW "0x0101010101010101ULL"
    const uint64_t BOTTOM_ROW "0x8080808080808080ULL"
    const uint64_t EVERY_CELL "0xFFFFFFFFFFFFFFFFULL"

# Which cells of a tile move in each direction.
cdef struct Movers:
    uint64_t up, down, left, right

cdef class Tiles:
    cdef Block block
    cdef uint64_t* open
    cdef uint64_t* wall
    cdef int64_t rows, cols, width, count
    cdef int load(self, const uint8_t* terrain, int64_t rows, int64_t cols) except -1 nogil
    cdef int64_t tile_at(self, int64_t row, int64_t col) noexcept nogil
    cdef void write(self, double* field, int64_t tile, uint64_t cells, int64_t value, const int64_t* origin) noexcept nogil

cdef inline uint64_t bit_at(int64_t row, int64_t col) noexcept nogil:
    return (<uint64_t>1) << (8 * (col & 7) + (row & 7))

cdef inline uint64_t stepped(uint64_t cells, Movers movers) noexcept nogil:
    # Where one move takes `cells`, within their tile.
    return (
        (cells & movers.up & ~TOP_ROW) >> 1
        | (cells & movers.down & ~BOTTOM_ROW) << 1
        | (cells & movers.left) >> 8
        | (cells & movers.right) << 8
    )

cdef inline uint64_t flooded(uint64_t cells, Movers movers, uint64_t passable) noexcept nogil:
    # Where any number of moves through `passable` takes `cells`, within their tile.
    cdef uint64_t up = movers.up & ~TOP_ROW & passable << 1
    cdef uint64_t down = movers.down & ~BOTTOM_ROW & passable >> 1
    cdef uint64_t left = movers.left & passable << 8
    cdef uint64_t right = movers.right & passable >> 8
    cdef uint64_t before
    cdef int _
    while True:
        # Testing seldom saves more mispredicted branches than the idle moves cost.
        for _ in range(3):
            before = cells
            cells |= (cells & up) >> 1 | (cells & down) << 1
            cells |= (cells & left) >> 8 | (cells & right) << 8
        if cells == before:
            return cells

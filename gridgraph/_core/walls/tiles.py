"""Terrain packed 64 cells to a word, for the kernels that move a whole tile at a time."""

import cython
from cython.cimports.gridgraph._core.support import (
    FIRST_SHELF,
    SOLID,
    SOURCE_DIGEST,
    Block,
    lowest_bit,
    poll_by_row,
)
from cython.cimports.libc.stdint import int64_t, uint8_t, uint64_t
from cython.cimports.libc.stdlib import llabs
from cython.cimports.libc.string import memcpy, memset

DIGEST = SOURCE_DIGEST


class Tiles:
    """The open cells and the walls of each tile. A ring of tiles with neither stops every search."""

    def __init__(self, terrain: cython.const[uint8_t][:, ::1]):
        self.block = Block(FIRST_SHELF)
        with cython.nogil:
            self.load(cython.address(terrain[0, 0]), terrain.shape[0], terrain.shape[1])

    def load(self, terrain, rows, cols):
        self.rows, self.cols = rows, cols
        self.width = (cols + 7) // 8 + 1  # One tile ends a row and begins the next.
        self.count = ((rows + 7) // 8 + 2) * self.width
        self.open = cython.cast(cython.pointer[uint64_t], self.block.zeroed(2 * self.count * 8))
        self.wall = self.open + self.count
        edge = cython.declare(uint8_t[64])
        band: int64_t
        place: int64_t
        row: int64_t
        for band in range((rows + 7) // 8):
            cells: cython.pointer[cython.const[uint8_t]] = terrain + 8 * band * cols
            opens: cython.pointer[uint64_t] = self.open + (band + 1) * self.width
            walls: cython.pointer[uint64_t] = self.wall + (band + 1) * self.width
            height: int64_t = min(rows - 8 * band, 8)
            full: int64_t = cols // 8 if height == 8 else 0
            for place in range(full):
                pack(cells + 8 * place, cols, opens + place, walls + place)
            for place in range(full, self.width - 1):
                memset(edge, SOLID, 64)
                for row in range(height):
                    memcpy(edge + 8 * row, cells + row * cols + 8 * place, min(cols - 8 * place, 8))
                pack(edge, 8, opens + place, walls + place)
            poll_by_row(band, 8 * cols)
        return 0

    def tile_at(self, row, col):
        return ((row >> 3) + 1) * self.width + (col >> 3)

    def write(self, field, tile, cells, value, origin):
        """Set `cells` of a field to `value`, plus their Manhattan distance from `origin` if it is given."""
        top: int64_t = (tile // self.width - 1) * 8
        left: int64_t = tile % self.width * 8
        rows_part = cython.declare(cython.double[8])
        cols_part = cython.declare(cython.double[8])
        index: cython.int
        for index in range(8):
            rows_part[index] = value + (llabs(top + index - origin[0]) if origin else 0)
            cols_part[index] = llabs(left + index - origin[1]) if origin else 0
        corner: cython.p_double = field + top * self.cols + left
        cells = transposed(cells)  # The field is stored by rows.
        while cells:
            bit: uint64_t = lowest_bit(cells)
            cells &= cells - 1
            corner[(bit >> 3) * self.cols + (bit & 7)] = rows_part[bit >> 3] + cols_part[bit & 7]


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def transposed(cells: uint64_t) -> uint64_t:
    """Swap the off-diagonal quarters of every 2 x 2 block, then every 4 x 4, then the whole."""
    swapped: uint64_t = (cells ^ cells >> 7) & cython.cast(uint64_t, 0x00AA00AA00AA00AA)
    cells ^= swapped ^ swapped << 7
    swapped = (cells ^ cells >> 14) & cython.cast(uint64_t, 0x0000CCCC0000CCCC)
    cells ^= swapped ^ swapped << 14
    swapped = (cells ^ cells >> 28) & cython.cast(uint64_t, 0x00000000F0F0F0F0)
    return cells ^ swapped ^ swapped << 28


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def pack(
    cells: cython.pointer[cython.const[uint8_t]],
    stride: int64_t,
    opens: cython.pointer[uint64_t],
    walls: cython.pointer[uint64_t],
) -> cython.void:
    # A cell takes two bits of its byte, so four rows fit in one word: the even rows, or the odd ones.
    even: uint64_t = 0
    odd: uint64_t = 0
    eight: uint64_t = 0
    pair: cython.int
    for pair in range(4):
        memcpy(cython.address(eight), cells + 2 * pair * stride, 8)
        even |= eight << 2 * pair
        memcpy(cython.address(eight), cells + (2 * pair + 1) * stride, 8)
        odd |= eight << 2 * pair
    low_bits: uint64_t = 0x5555555555555555
    wall: uint64_t = even & low_bits | (odd & low_bits) << 1
    solid: uint64_t = even >> 1 & low_bits | odd & ~low_bits
    walls[0] = wall
    opens[0] = ~(wall | solid)

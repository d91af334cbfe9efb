"""Lay a grid, or a window of it, out for the general kernel."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from gridgraph._core.support import RIM, WALL
from gridgraph._util.arrays import AnyArray, Ints
from gridgraph.grid import Grid, Position
from gridgraph.grid.windows import Window
from gridgraph.tables.table import Footprint


class Board(NamedTuple):
    """The cells' kinds, padded so that no move needs a bounds check. The padding is a kind of its own."""

    cells: AnyArray  # uint16
    padding: tuple[int, int]  # Rows above and below, and columns on each side.
    footprints: Ints  # [move] -> its offset in `cells`, the number of cells it needs clear, their offsets
    corner: Position  # The grid position of cells[0, 0].

    def indices(self, positions: Ints) -> Ints:
        """The flat indices of (n, 2) grid positions."""
        width = self.cells.shape[1]
        indices: Ints = positions.dot((width, 1)) - (self.corner[0] * width + self.corner[1])
        return indices

    def positions(self, indices: Ints) -> Ints:
        """The (n, 2) grid positions of flat indices."""
        rows, cols = np.divmod(indices, self.cells.shape[1])
        return np.stack((rows + self.corner[0], cols + self.corner[1]), axis=1)


def make_board(grid: Grid, moves: tuple[Footprint, ...], window: Window) -> Board:
    """The board for a window. A cell from which a move could leave the window is flagged RIM."""
    rows, cols = window.shape
    (top, left), footprints = _footprints(moves, rows, cols)
    cells = np.full((rows + 2 * top, cols + 2 * left), len(grid.legend.symbols), np.uint16)
    inside = cells[top : top + rows, left : left + cols]
    inside[...] = grid.kinds[window.slices]
    if footprints.shape[1] > 2:
        inside |= grid.walls[window.slices] * np.uint16(WALL)
    for edge in window.cut_edges(grid.shape, (top, left)):
        inside[edge] |= RIM
    return Board(cells, (top, left), footprints, (window.top - top, window.left - left))


def board_size(moves: tuple[Footprint, ...], window: Window) -> int:
    """How many cells `make_board` would allocate."""
    rows, cols = window.shape
    (top, left), _ = _footprints(moves, rows, cols)
    return (rows + 2 * top) * (cols + 2 * left)


@lru_cache(maxsize=128)
def _footprints(moves: tuple[Footprint, ...], rows: int, cols: int) -> tuple[tuple[int, int], Ints]:
    # An offset longer than the board lands in the padding wherever it starts, so it can be shortened.
    offsets = [
        [(max(-rows, min(dr, rows)), max(-cols, min(dc, cols))) for _, dr, dc in (move.landing, *move.clear)]
        for move in moves
    ]
    top = max(abs(dr) for footprint in offsets for dr, _ in footprint)
    left = max(abs(dc) for footprint in offsets for _, dc in footprint)
    footprints = np.zeros((len(moves), 1 + max(map(len, offsets))), np.int64)
    for row, footprint in zip(footprints, offsets, strict=True):
        target, *clear = [dr * (cols + 2 * left) + dc for dr, dc in footprint]
        row[: 2 + len(clear)] = target, len(clear), *clear
    return (top, left), footprints

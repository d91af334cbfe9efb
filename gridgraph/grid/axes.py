"""A flat grid as a 3-D one with a single level, so that one piece of code serves both."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from gridgraph._util.arrays import Ints

if TYPE_CHECKING:
    from gridgraph.grid import Grid

OFF_GRID = -1


def with_level(offset: tuple[int, ...]) -> tuple[int, ...]:
    """(dr, dc) as (0, dr, dc). An offset that has its level already stays as it is."""
    return (0, *offset)[-3:]


def sides_and_wraps(grid: Grid) -> tuple[tuple[int, ...], tuple[bool, ...]]:
    """For the levels, the rows and the columns: how many there are, and whether they wrap."""
    return (1, *grid.shape)[-3:], (False, *grid.wrap)[-3:]


def shortest_shift(shift: int, side: int, wraps: bool) -> int:
    """The shortest shift along an axis that lands in the same place, or that likewise leaves the grid.

    >>> shortest_shift(9, 10, wraps=True), shortest_shift(99, 10, wraps=False)
    (-1, 10)
    """
    return (shift + side // 2) % side - side // 2 if wraps else max(-side, min(shift, side))


def cells_beside(grid: Grid, cells: Ints, offset: tuple[int, ...]) -> Ints:
    """The flat cell at an offset from each of these, or OFF_GRID."""
    sides, wraps = sides_and_wraps(grid)
    shift = np.array(list(map(shortest_shift, with_level(offset), sides, wraps)))
    moved = np.transpose(np.unravel_index(cells, sides)) + shift
    is_inside = (((moved >= 0) & (moved < sides)) | wraps).all(axis=1)
    return np.where(is_inside, np.ravel_multi_index(tuple(moved.T), sides, mode="wrap"), OFF_GRID)

"""Growing windows around a query, so that a short search does not pay for the whole grid."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from gridgraph.grid import Position

FIRST_MARGIN = 12
# Each window is at most this share of the next, which bounds the work lost on those that prove too small.
GROWTH = 8


class Window(NamedTuple):
    """Rows top..bottom and columns left..right of a grid, ends excluded."""

    top: int
    left: int
    bottom: int
    right: int
    margin: int | None = None  # How far it extends around the query. None if it is the whole grid.

    @property
    def shape(self) -> tuple[int, int]:
        return self.bottom - self.top, self.right - self.left

    @property
    def slices(self) -> tuple[slice, slice]:
        return slice(self.top, self.bottom), slice(self.left, self.right)

    def local(self, position: Position) -> Position:
        """A grid position, counted from the window's corner."""
        return position[0] - self.top, position[1] - self.left

    def nearest(self, position: Position) -> Position:
        """The window's nearest cell to a grid position, counted from its corner."""
        row, col = min(position[0], self.bottom - 1) - self.top, min(position[1], self.right - 1) - self.left
        return max(row, 0), max(col, 0)

    def cut_edges(self, shape: tuple[int, ...]) -> Iterator[tuple[slice, slice]]:
        """The outermost row or column on each side where a grid of this shape goes on."""
        if self.top > 0:
            yield np.s_[:1, :]
        if self.left > 0:
            yield np.s_[:, :1]
        if self.bottom < shape[0]:
            yield np.s_[-1:, :]
        if self.right < shape[1]:
            yield np.s_[:, -1:]


@lru_cache(maxsize=16)
def entire_grid(shape: tuple[int, ...]) -> Window:
    """The window that is the whole grid."""
    return Window(0, 0, *shape)


def around(shape: tuple[int, ...], corner: Position, opposite: Position, margin: int) -> Window:
    """The window that extends by a margin around the box with these corners."""
    top, bottom = (corner[0], opposite[0]) if corner[0] < opposite[0] else (opposite[0], corner[0])
    left, right = (corner[1], opposite[1]) if corner[1] < opposite[1] else (opposite[1], corner[1])
    bottom, right = min(bottom + margin + 1, shape[0]), min(right + margin + 1, shape[1])
    return Window(max(top - margin, 0), max(left - margin, 0), bottom, right, margin)


def windows_around(shape: tuple[int, ...], corner: Position, opposite: Position) -> Iterable[Window]:
    """Ever larger windows around the box with these corners. The last is the whole grid."""
    return _growing(shape, corner, opposite) if has_windows(shape) else (entire_grid(shape),)


def windows_holding(shape: tuple[int, ...], positions: list[Position]) -> Iterable[Window]:
    """Ever larger windows around all of these."""
    if not has_windows(shape):
        return (entire_grid(shape),)
    if len(positions) == 2:
        return _growing(shape, *positions)
    rows, cols = zip(*positions, strict=True)
    return _growing(shape, (min(rows), min(cols)), (max(rows), max(cols)))


def has_windows(shape: tuple[int, ...]) -> bool:
    """Is the grid large enough for a window to save anything?"""
    return shape[0] * shape[1] // GROWTH > (2 * FIRST_MARGIN) ** 2


def _growing(shape: tuple[int, ...], corner: Position, opposite: Position) -> Iterator[Window]:
    margin, last_area, most_area = FIRST_MARGIN, 0, shape[0] * shape[1] // GROWTH
    while True:
        window = around(shape, corner, opposite, margin)
        if (area := (window.bottom - window.top) * (window.right - window.left)) > most_area:
            break
        if area >= last_area * GROWTH:
            yield window
            last_area = area
        margin *= 2
    yield entire_grid(shape)

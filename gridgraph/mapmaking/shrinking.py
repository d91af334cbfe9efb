"""Shrinking: try simpler versions of a failing map until none of them fails.

A pass offers candidates, the boldest first. These work on any array of cells, whatever they mean.
"""

import itertools
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import TypeVar

import numpy as np

from gridgraph._util.arrays import AnyArray, Bools, Ints
from gridgraph.grid import Position
from gridgraph.grid.places import position_of, positions_of

Arrange = Callable[[Ints], Ints]  # It moves, drops or repeats the cells of any array of the map's shape.
_Pass = TypeVar("_Pass")


def shrink(cheap: Sequence[_Pass], costly: Sequence[_Pass], improves: Callable[[_Pass], bool | None]) -> bool:
    """Run passes until none improves on the failure, and return True. If one returns None, stop with False.

    `improves` tries a pass's candidates, and keeps the first that is simpler and still fails.
    """
    passes = [*cheap, *costly]
    index = fruitless = 0
    while fruitless < len(passes):
        improved = improves(passes[index])
        if improved is None:
            return False
        if not improved:
            fruitless, index = fruitless + 1, (index + 1) % len(passes)
        else:  # A cheap pass that works is simply tried again.
            fruitless, index = 0, index if index < len(cheap) else 0
    return True


def followed(position: Position, shape: tuple[int, ...], sources: Ints) -> Position:
    """Where a cell goes, or else the nearest that is kept. `sources` has each new cell's old flat one."""
    gaps = abs(positions_of(shape, sources.ravel()) - position).sum(axis=1)
    return position_of(sources.shape, int(gaps.argmin()))


def blocks(length: int) -> Iterator[slice]:
    """Halves, then quarters, and so on down to single items."""
    size = length
    while size:
        size = (size + 1) // 2
        yield from (slice(start, min(start + size, length)) for start in range(0, length, size))
        if size == 1:
            return


def without_lines(lines: dict[int, int | slice]) -> Arrange:
    """Drop these lines of each axis."""

    def arrange(cells: Ints) -> Ints:
        for axis, dropped in lines.items():
            cells = np.delete(cells, dropped, axis)
        return cells

    return arrange


def dropping_blocks(shape: tuple[int, ...], square: bool = False) -> Iterator[Arrange]:
    """Drop a block of levels, rows or columns. On a square map, rows and columns go together."""
    for by_axis in itertools.zip_longest(*map(blocks, shape)):
        drops = [{axis: block} for axis, block in enumerate(by_axis) if block is not None]
        if square and by_axis[-1] is not None:
            drops[-2:] = [drops[-2] | drops[-1]]
        yield from map(without_lines, drops)


def dropping_row_and_column(shape: tuple[int, ...]) -> Iterator[Arrange]:
    """Drop any row together with any column."""
    for row, col in itertools.product(*map(range, shape[-2:])):
        yield without_lines({-2: row, -1: col})


def dropping_slants(shape: tuple[int, ...]) -> Iterator[Arrange]:
    """Drop one cell of each row, or of each column, along a diagonal. That keeps slanted barriers whole."""
    for axis, other_axis in ((-1, -2), (-2, -1)):
        across, length = shape[other_axis], shape[axis]
        for slope, first in itertools.product((1, -1), range(-across + 2, length + across - 2)):
            dropped = (first + slope * np.arange(across)).clip(0, length - 1)
            yield partial(_without_cells, axis=axis, dropped=dropped)


def clearing(cells: AnyArray, clearable: Bools, floor: int) -> Iterator[AnyArray]:
    """Turn a block of the clearable cells into floor."""
    filled = np.flatnonzero(clearable)
    for block in blocks(len(filled)):
        cleared = cells.copy()
        cleared.flat[filled[block]] = floor
        yield cleared


def _without_cells(cells: Ints, axis: int, dropped: Ints) -> Ints:
    """Each line along `axis` loses the cell at its own index in `dropped`."""
    lines = cells.swapaxes(axis, -1)
    kept = np.arange(lines.shape[-1]) != dropped[:, None]
    return lines[..., kept].reshape(*lines.shape[:-1], lines.shape[-1] - 1).swapaxes(axis, -1)

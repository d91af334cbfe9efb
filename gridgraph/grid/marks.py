"""Marks: cells that are each a kind of their own, so that `step` can tell which one it enters.

A legend holds them as one more mask, whose value on a marked cell is that cell's position.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import numpy as np

from gridgraph.grid import Grid, Position
from gridgraph.grid.kinds import Cell, Legend, split_by_numbers

MARK = "_place"


def with_marks(grid: Grid, positions: Iterable[Position]) -> Grid:
    """An equal grid on which these cells, and no others, are marked."""
    return grid.derived(_with_marks, tuple(sorted(positions)))


def without_marks(grid: Grid) -> Grid:
    """A route's grid has the marks and the amounts of its search, and can be passed to another call."""
    for name, _ in grid.legend.masks:
        if name == MARK or name in grid.legend.numbers:
            return Grid(grid)
    return grid


def mark_on(cell: Cell) -> Position | None:
    """The position of a marked cell."""
    return getattr(cell, MARK) or None


def marks_in(legend: Legend) -> set[Any] | None:
    """The marked positions, or None if the legend is not that of a marked grid."""
    values = dict(legend.masks).get(MARK)
    return None if values is None else set(filter(None, values))


def _with_marks(grid: Grid, positions: tuple[Position, ...]) -> Grid:
    grid = without_marks(grid)
    legend, marks = grid.legend, (False, *positions)
    indices = np.zeros(grid.shape, np.min_scalar_type(len(positions)))
    for index, position in enumerate(positions, 1):
        indices[position] = index
    kinds, coarse, which = split_by_numbers(grid.kinds, len(legend.symbols), indices)
    finer = legend.of_kinds(coarse.tolist()).with_mask(MARK, (marks[index] for index in which))
    return grid._with_kinds(kinds, finer)

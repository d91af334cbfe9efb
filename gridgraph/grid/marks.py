"""Marks: cells that are each a kind of their own, so that `step` can tell which one it enters.

A legend holds them as one more mask, whose value on a marked cell is that cell's position.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import numpy as np

from gridgraph._util.arrays import Ints
from gridgraph.grid import Grid, Position
from gridgraph.grid.kinds import Cell, Legend

MARK = "_place"


def with_marks(grid: Grid, positions: Iterable[Position]) -> Grid:
    """An equal grid on which these cells, and no others, are marked."""
    return grid.derived(_with_marks, tuple(sorted(positions)))


def without_marks(grid: Grid) -> Grid:
    """A route's grid has the marks of its search, and can be passed to another call."""
    return Grid(grid) if grid.legend.masks and marks_in(grid.legend) is not None else grid


def mark_on(cell: Cell) -> Position | None:
    """The position of a marked cell."""
    return getattr(cell, MARK) or None


def marks_in(legend: Legend) -> set[Any] | None:
    """The marked positions, or None if the legend is not that of a marked grid."""
    values = dict(legend.masks).get(MARK)
    return None if values is None else set(filter(None, values))


def _with_marks(grid: Grid, positions: tuple[Position, ...]) -> Grid:
    """Each kind is split where it stands, since the kinds of one symbol must stay together."""
    legend, marks = grid.legend, (False, *positions)
    numbers = grid.kinds.astype(np.min_scalar_type(len(legend.symbols) * len(marks))) * len(marks)
    for index, position in enumerate(positions, 1):
        numbers[position] += index
    is_present = np.zeros(len(legend.symbols) * len(marks), np.bool_)
    is_present[numbers] = True
    origins, indices = np.divmod(np.flatnonzero(is_present), len(marks))

    def chosen(values: tuple[Any, ...], which: Ints = origins) -> tuple[Any, ...]:
        return tuple(map(values.__getitem__, which.tolist()))

    masks = {name: chosen(values) for name, values in legend.masks} | {MARK: chosen(marks, indices)}
    finer = legend._replace(
        symbols=chosen(legend.symbols), walls=chosen(legend.walls), masks=tuple(masks.items())
    )
    kinds = (is_present.cumsum() - 1).astype(np.min_scalar_type(len(origins) - 1))[numbers]
    return grid._with_kinds(kinds, finer)

"""The `here` and `there` that a rule's `weight` is given: many cells at once, as arrays."""

from __future__ import annotations

from typing import Any

import numpy as np

from gridgraph._util.arrays import AnyArray
from gridgraph.errors import RuleError
from gridgraph.grid import Grid
from gridgraph.grid.kinds import COORDINATES
from gridgraph.move import Move, Portal
from gridgraph.tables.table import Footprint, Shift


class CellArrays:
    """What `weight` sees of many cells: an array for each coordinate, `wall` and each name in data."""

    def __init__(self, grid: Grid, indices: list[range | AnyArray]) -> None:
        """`indices` has the coordinates along each axis. They may lie past the edge."""
        self._grid, self._indices = grid, indices

    def __getattr__(self, name: str) -> AnyArray:
        grid, coordinates = self._grid, COORDINATES[-len(self._grid.shape) :]
        if name in coordinates:
            axes = np.ix_(*map(np.asarray, self._indices))
            value = np.broadcast_to(axes[coordinates.index(name)], tuple(map(len, self._indices)))
        elif name == "wall":
            value = self.take(grid.walls, outside=True)
        elif name in grid.data:
            value = self.take(grid.data[name], outside=False if grid.data[name].dtype == bool else np.nan)
        else:
            raise AttributeError(
                f"the grid has no data {name!r}; weight sees {', '.join((*coordinates, 'wall', *grid.data))}"
            )
        setattr(self, name, value)
        return value

    def take(self, array: AnyArray, outside: float) -> AnyArray:
        """These cells' values in an array of the grid's shape, with `outside` for any past the edge."""
        for axis, (indices, side) in enumerate(zip(self._indices, self._grid.shape, strict=True)):
            before = (slice(None),) * axis
            if isinstance(indices, range) and indices.start >= 0 and indices.stop <= side:
                array = array[(*before, slice(indices.start, indices.stop))]
                continue
            array = array.take(indices, axis, mode="clip")
            is_outside = np.clip(indices, 0, side - 1) != indices
            if is_outside.any():
                array = array.astype(np.result_type(array, outside))
                array[(*before, is_outside)] = outside
        return array


class _AnyOtherCell:
    """Stands in for the cell that a portal leaves. A weight for each pair of its cells would be too many."""

    def __getattr__(self, name: str) -> Any:
        raise RuleError(f"the weight of a Portal can depend on the cell entered, but not on here.{name}")


def ends_of(grid: Grid, move: Move) -> tuple[tuple[slice, ...], Any, CellArrays]:
    """The part of the grid from which a move stays on it, and the `here` and `there` of that part."""
    if isinstance(move, Portal):
        every_cell = CellArrays(grid, list(map(range, grid.shape)))
        return (slice(None),) * len(grid.shape), _AnyOtherCell(), every_cell
    footprint, axes = Footprint.of(move), len(grid.shape)
    tails: list[range] = []
    looked_at: list[range | AnyArray] = []
    for side, wraps, moved, looked in zip(
        grid.shape, grid.wrap, footprint.landing[-axes:], footprint.there[-axes:], strict=True
    ):
        if wraps:
            tails.append(range(side))
            looked_at.append((np.arange(side) + looked % side) % side if looked % side else range(side))
        else:
            moved, looked = (max(-side, min(shift, side)) for shift in (moved, looked))
            tails.append(range(max(-moved, 0), side - max(moved, 0)))
            looked_at.append(range(tails[-1].start + looked, tails[-1].stop + looked))
    return (
        tuple(slice(part.start, part.stop) for part in tails),
        CellArrays(grid, [*tails]),
        CellArrays(grid, looked_at),
    )


def shifted(grid: Grid, array: AnyArray, shift: Shift, outside: int) -> AnyArray:
    """For each cell, the value in `array` of the cell that is `shift` away."""
    indices = [
        (np.arange(side) + by % side) % side if wraps else np.arange(side) + max(-side, min(by, side))
        for side, wraps, by in zip(grid.shape, grid.wrap, shift[-len(grid.shape) :], strict=True)
    ]
    return CellArrays(grid, [*indices]).take(array, outside)

"""The `here` and `there` that a rule's `weight` is given: many cells at once, as arrays."""

from __future__ import annotations

from typing import Any, NoReturn

import numpy as np

from gridgraph._util.arrays import AnyArray
from gridgraph.errors import RuleError, brief
from gridgraph.grid import Grid
from gridgraph.grid.axes import with_level
from gridgraph.grid.kinds import COORDINATES
from gridgraph.move import Move, Offset, Portal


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

    def __eq__(self, other: object) -> NoReturn:
        raise RuleError(f"cells never equal {brief(other)}; weight sees no symbols, so put a mask in data")

    def _beside(self, offset: Offset) -> CellArrays:
        """The cells at an offset from these."""
        grid = self._grid
        axes = zip(self._indices, with_level(offset)[-len(grid.shape) :], grid.shape, grid.wrap, strict=True)
        moved: list[range | AnyArray] = []
        for indices, by, side, wraps in axes:
            if wraps:
                moved.append((np.asarray(indices) + by % side) % side)
            else:
                by = max(-side, min(by, side))
                moved.append(range(indices[0] + by, indices[-1] + by + 1))
        return CellArrays(grid, moved)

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


class OpenCells:
    """The cells that `weight` is given, with none of them a wall."""

    def __init__(self, cells: Any) -> None:
        self._cells = cells

    def __getattr__(self, name: str) -> Any:
        return self._cells.wall & False if name == "wall" else getattr(self._cells, name)


class _AnyOtherCell:
    """Stands in for the cell that a portal leaves. A weight for each pair of its cells would be too many."""

    def __getattr__(self, name: str) -> Any:
        raise RuleError(f"the weight of a Portal can depend on the cell entered, but not on here.{name}")


def ends_of(grid: Grid, move: Move) -> tuple[tuple[slice, ...], Any, CellArrays]:
    """The part of the grid from which a move stays on it, and the `here` and `there` of that part."""
    if isinstance(move, Portal):
        every_cell = CellArrays(grid, list(map(range, grid.shape)))
        return (slice(None),) * len(grid.shape), _AnyOtherCell(), every_cell
    landing = move.dz, move.dr, move.dc
    tails: list[range] = []
    for side, wraps, moved in zip(grid.shape, grid.wrap, landing[-len(grid.shape) :], strict=True):
        tails.append(range(side) if wraps else range(min(max(-moved, 0), side), max(side - max(moved, 0), 0)))
    here = CellArrays(grid, [*tails])
    there = here._beside(move.look or landing) if all(tails) else here
    return tuple(slice(part.start, part.stop) for part in tails), here, there


def shifted(grid: Grid, array: AnyArray, offset: Offset, outside: int) -> AnyArray:
    """For each cell, the value in `array` of the cell that is `offset` away."""
    return CellArrays(grid, list(map(range, grid.shape)))._beside(offset).take(array, outside)

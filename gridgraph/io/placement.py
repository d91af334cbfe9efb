"""Where a map lies in the world, and the grid that knows it: a ROS map or a georeferenced raster."""

from __future__ import annotations

import math
from typing import Any, ClassVar, NamedTuple

import numpy as np

from gridgraph._util.arrays import AnyArray
from gridgraph._util.lazy import lazy
from gridgraph.errors import InputError, InputTypeError, brief
from gridgraph.grid import Grid

Pair = tuple[float, float]

_ROUNDING = 1e-9  # Of a cell. A point on an edge is in the next cell, though 0.15 / 0.05 is a little below 3.

_NEARLY_SQUARE = 1.1  # The most that one side of a cell may be of the other.


class Placement(NamedTuple):
    """The affine transform from a map's cells to the coordinates of its file."""

    corner: Pair  # The (x, y) of the map's top-left corner, or of its bottom-left one with `from_bottom`.
    col_step: Pair  # What one column further from that corner adds to (x, y).
    row_step: Pair
    from_bottom: bool = False
    unit: float | None = 1.0  # In metres. None if the coordinates are degrees, or could be.
    crs: str = ""  # The coordinate reference system as WKT, if the file names one.

    def point(self, rows: AnyArray, cols: AnyArray, height: int) -> tuple[AnyArray, AnyArray]:
        """The (x, y) of the centres of cells, on a map of `height` rows."""
        along, across = cols + 0.5, (height - 1 - rows if self.from_bottom else rows) + 0.5
        xs, ys = (self.corner[at] + along * self.col_step[at] + across * self.row_step[at] for at in (0, 1))
        return xs, ys

    def cell(self, xs: AnyArray, ys: AnyArray, height: int) -> tuple[AnyArray, AnyArray]:
        """The rows and columns that hold points, as floats. They may be off the map."""
        (col_x, col_y), (row_x, row_y) = self.col_step, self.row_step
        east, north = xs - self.corner[0], ys - self.corner[1]
        determinant = col_x * row_y - row_x * col_y
        with np.errstate(all="ignore"):
            cols = np.floor((east * row_y - north * row_x) / determinant + _ROUNDING)
            rows = np.floor((north * col_x - east * col_y) / determinant + _ROUNDING)
        return (height - 1 - rows if self.from_bottom else rows), cols

    def corners(self, shape: tuple[int, ...]) -> AnyArray:
        """The (x, y) of a map's four corners, from the top left to the bottom right."""
        height, width = shape
        rows, cols = np.meshgrid([-0.5, height - 0.5], [-0.5, width - 0.5], indexing="ij")
        return np.column_stack(self.point(rows.ravel(), cols.ravel(), height))

    @property
    def sides(self) -> Pair:
        """A cell's width and height."""
        return math.hypot(*self.col_step), math.hypot(*self.row_step)

    def extent(self, shape: tuple[int, ...]) -> str:
        """Where a map lies, for a message."""
        first, *_, last = (f"({x:.12g}, {y:.12g})" for x, y in self.corners(shape))
        return f"from {first} at its top left to {last} at its bottom right"


class PlacedGrid(Grid):
    """A grid with a place in the world."""

    placement: Placement

    _PLACE: ClassVar[tuple[str, ...]] = ("placement",)  # The attributes that say where it is.

    def to_cell(self, x: Any, y: Any) -> tuple[Any, Any]:
        """The (row, col) of the cell that holds a point in the file's own coordinates. Arrays give arrays."""
        xs, ys = _as_numbers(x, y)
        height, width = self.shape
        rows, cols = self.placement.cell(xs, ys, height)
        if not (inside := (rows >= 0) & (rows < height) & (cols >= 0) & (cols < width)).all():
            at = np.argmin(inside)
            raise InputError(
                f"the point ({xs.flat[at]:.12g}, {ys.flat[at]:.12g}) is outside the map, "
                f"whose (x, y) run {self.placement.extent(self.shape)}"
            )
        return (rows.astype(np.int64), cols.astype(np.int64)) if xs.ndim else (int(rows), int(cols))

    def to_coordinates(self, row: Any, col: Any) -> tuple[Any, Any]:
        """The (x, y) of a cell's centre in the file's own coordinates. Arrays give arrays."""
        rows, cols = _as_numbers(row, col)
        xs, ys = self.placement.point(rows, cols, self.shape[0])
        return (xs, ys) if xs.ndim else (float(xs), float(ys))

    def to_metres(self, row: Any, col: Any) -> tuple[Any, Any]:
        """The (x, y) of a cell's centre in metres of the map's projection. Arrays give arrays."""
        unit = self._unit()
        x, y = self.to_coordinates(row, col)
        return x * unit, y * unit

    @lazy
    def resolution(self) -> float:
        """The side of a cell, in metres of the map's projection, which may stretch the ground."""
        width, height = (side * self._unit() for side in self.placement.sides)
        if not math.isclose(width, height, rel_tol=1e-6):
            raise InputError(f"the cells are not square: they are {width:g} m wide and {height:g} m high")
        return width

    def _unit(self) -> float:
        if self.placement.unit is not None:
            return self.placement.unit
        problem = (
            "the raster's coordinates are degrees, not metres; reproject it"
            if self.placement.crs
            else "the raster names no coordinate system, and its coordinates could be degrees; give it one"
        )
        raise InputError(f"{problem}, or use to_coordinates for the file's own coordinates")

    def _share_place(self, copy: Grid) -> None:
        """Make a grid of the same cells a map of this kind, at this place."""
        if type(copy) is Grid:
            object.__setattr__(copy, "__class__", type(self))
        vars(copy).update({name: getattr(self, name) for name in self._PLACE})

    def __getstate__(self) -> tuple[Any, ...]:
        return super().__getstate__(), tuple(self.placement)

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        super().__setstate__(state[0])
        vars(self)["placement"] = Placement(*state[1])


def placed(grid: Grid, placement: Placement | None) -> Grid:
    """The same grid at this place, if there is one."""
    if placement is None:
        return grid
    copy = PlacedGrid(grid)
    vars(copy)["placement"] = placement
    return copy


def require_square_cells(placement: Placement | None) -> None:
    """Rules measure a move in cells. Cells in degrees are never square on the ground, and are let be."""
    if placement is None or (placement.crs and placement.unit is None):
        return
    width, height = placement.sides
    if max(width, height) > _NEARLY_SQUARE * min(width, height):
        side = f"{min(width, height):g}"
        raise InputError(
            f"the cells are not square: they are {width:g} wide and {height:g} high, and a rule would take "
            f"each step as equally long; resample the raster, as with gdalwarp -tr {side} {side}, or give "
            "read_data(file) to Grid and weigh the moves in a rule of your own"
        )


def placement_of(grid: Grid) -> Placement | None:
    return grid.placement if isinstance(grid, PlacedGrid) else None


def _as_numbers(first: Any, second: Any) -> tuple[AnyArray, ...]:
    try:
        return np.broadcast_arrays(np.asarray(first, np.float64), np.asarray(second, np.float64))
    except (TypeError, ValueError):
        raise InputTypeError(
            f"expected two numbers, or two arrays of one shape, not {brief(first)} and {brief(second)}"
        ) from None

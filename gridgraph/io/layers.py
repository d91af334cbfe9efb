"""Read a layer of a map from a file: its costs, other numbers, or a mask. The content decides the format."""

from __future__ import annotations

from pathlib import Path
from typing import NamedTuple

import numpy as np

from gridgraph._util.arrays import AnyArray, Bools, first_position
from gridgraph._util.words import format_shape
from gridgraph.errors import InputError, InputTypeError, UnknownSymbolError, brief
from gridgraph.grid import Grid
from gridgraph.grid.data import widened
from gridgraph.io.documents import is_document
from gridgraph.io.files import Source, as_text, path_of, read_content
from gridgraph.io.images import image_mask, is_image, read_picture
from gridgraph.io.maps import map_from_text
from gridgraph.io.npy import is_npy, npy_cells
from gridgraph.io.placement import Placement, placed, placement_of, require_square_cells
from gridgraph.io.rasters import is_raster, read_drawn, read_raster
from gridgraph.io.rasters.gdal import SEVERAL_BANDS, is_same_system
from gridgraph.io.rasters.pictures import is_picture, picture_of
from gridgraph.io.ros import is_ros_yaml, read_ros_map
from gridgraph.io.text.numbers import table_numbers

_ALIGNED = 0.01  # Layers agree if their corners are within this share of a cell, since headers round them.
_FOR_A_MASK = "a mask holds 0 and 1, or . and #, or is a black-and-white picture"
_MASK_REMEDY = "save it with 1 inside and 0 outside, or choose its cells in Python, as in read_data(file) > 0"


class Layer(NamedTuple):
    """An array, and where its file says that it lies."""

    values: AnyArray
    placement: Placement | None = None

    def fitted_to(self, like: Grid | None) -> AnyArray:
        """The array, unless its cells are not those of the map."""
        if like is None:
            return self.values
        if not isinstance(like, Grid):
            raise InputTypeError(f"like is the Grid that the layer belongs to, not {brief(like)}")
        if self.values.shape != like.shape:
            raise InputError(
                f"the layer is {format_shape(self.values.shape)}, "
                f"and it must have the grid's shape, {format_shape(like.shape)}"
            )
        if self.placement and (expected := placement_of(like)):
            _require_same_place(self.placement, expected, like.shape)
        return self.values


def read_costs(source: Source) -> Grid:
    """`Grid.from_costs` of the numbers in a GeoTIFF, an ESRI ASCII grid, a .npy file or a table such as CSV.

    NaN, infinite, empty and no-data cells are walls. A georeferenced raster has `to_cell` and `to_metres`.

    >>> import io
    >>> read_costs(io.StringIO("1,5;;3\\n2;4,25;1\\n")).data["cost"].tolist()
    [[1.5, nan, 3.0], [2.0, 4.25, 1.0]]
    """
    costs, placement = _numbers(read_content(source), path_of(source))
    require_square_cells(placement)
    return placed(Grid.from_costs(costs), placement)


def read_data(source: Source, like: Grid | None = None) -> AnyArray:
    """The numbers in any file that `read_costs` reads, for a grid's `data`. They may be negative.

    A cell with no data is NaN. A file whose shape or place is not that of the grid `like` is refused.

    >>> import io
    >>> read_data(io.StringIO("2.5,-0.5\\n,4.0\\n")).tolist()
    [[2.5, -0.5], [nan, 4.0]]
    """
    return data_layer(source).fitted_to(like)


def read_mask(source: Source, like: Grid | None = None) -> Bools:
    """The cells that are 1 in a raster, 1 or # in a map, or black in a picture, for a grid's `data`.

    A cell with no data is outside the mask. `like` is as for `read_data`.

    >>> import io
    >>> read_mask(io.StringIO("010\\n011\\n")).tolist()
    [[False, True, False], [False, True, True]]
    """
    return mask_layer(source).fitted_to(like)


def data_layer(source: Source) -> Layer:
    numbers, placement = _numbers(read_content(source), path_of(source))
    return Layer(widened(numbers, "the file"), placement)


def mask_layer(source: Source) -> Layer:
    content, path = read_content(source), path_of(source)
    if is_raster(content):
        band = read_drawn(content, path)
        if is_picture(band):
            return Layer(image_mask(picture_of(band)), band.placement)
        return Layer(_ones(np.where(band.missing, 0, band.values)), band.placement)
    if isinstance(content, bytes) and is_image(content):
        return Layer(image_mask(read_picture(content)))
    try:
        if isinstance(content, bytes) and is_npy(content):
            cells = npy_cells(content)
            return Layer(Grid(cells).walls if cells.dtype.kind in "SU" else _ones(cells))
        if is_ros_yaml(text := as_text(content)):
            room = read_ros_map(text, path and path.parent, None)
            return Layer(room.walls, room.placement)
        return Layer(map_from_text(text).grid.walls)
    except UnknownSymbolError:  # Its own remedy is to name the walls, which a mask cannot do.
        raise InputError(f"{_FOR_A_MASK}, and this file has other symbols; {_MASK_REMEDY}") from None


def _numbers(content: bytes | str, path: Path | None) -> Layer:
    if is_raster(content):
        band = read_raster(content, path)
        if band.is_colour:
            raise InputError(SEVERAL_BANDS)
        return Layer(np.ma.MaskedArray(band.values, band.missing), band.placement)
    if isinstance(content, bytes) and is_npy(content):
        return Layer(npy_cells(content))
    if isinstance(content, bytes) and is_image(content):
        raise InputError(
            "the file is a picture; numbers are read from a one-band TIFF, .npy, CSV or ESRI grid"
        )
    if is_document(text := as_text(content)):
        raise InputError("the explorer's document is a whole map with its numbers; read it as any other map")
    return Layer(table_numbers(text))


def _ones(numbers: AnyArray) -> Bools:
    ones: Bools = numbers == 1
    if (stray := ~ones & (numbers != 0) & ~np.isnan(numbers)).any():
        where = first_position(stray)
        raise InputError(f"the cell at {where} is {numbers[where]}, and {_FOR_A_MASK}; {_MASK_REMEDY}")
    return ones


def _require_same_place(found: Placement, expected: Placement, shape: tuple[int, ...]) -> None:
    remedy = "resample it onto the map's cells, as gdalwarp does"
    if (
        found.crs
        and expected.crs
        and found.crs != expected.crs
        and not is_same_system(found.crs, expected.crs)
    ):
        names = [brief(placement.crs.split('"')[1]) for placement in (found, expected)]
        raise InputError(
            f"the layer's coordinate system is {names[0]}, and the map's is {names[1]}; {remedy}"
        )
    if np.abs(found.corners(shape) - expected.corners(shape)).max() > _ALIGNED * min(expected.sides):
        raise InputError(
            f"the layer runs {found.extent(shape)}, and the map {expected.extent(shape)}; {remedy}"
        )

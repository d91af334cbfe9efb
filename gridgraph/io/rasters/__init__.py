"""The rasters of a GIS: GeoTIFF and ESRI ASCII grids, which GDAL decodes."""

from pathlib import Path

import numpy as np

from gridgraph.errors import InputError
from gridgraph.grid import Grid, Walls
from gridgraph.io.files import as_text
from gridgraph.io.images import TIFF_SIGNATURES, image_map
from gridgraph.io.placement import placed
from gridgraph.io.rasters.esri import is_esri, read_esri
from gridgraph.io.rasters.gdal import Band, SeveralBandsError, read_band

NO_DATA = "?"


def is_raster(content: bytes | str) -> bool:
    return _is_tiff(content) or is_esri(content)


def read_raster(content: bytes | str, path: Path | None) -> Band:
    """The one band of a raster. Its sidecar files are looked for beside `path`."""
    if isinstance(content, bytes) and _is_tiff(content):
        return read_band(content, path, "GTiff")
    return read_esri(as_text(content), path)


def raster_map(
    content: bytes | str, path: Path | None, wall: Walls | None, threshold: float | None, markers: bool
) -> Grid:
    """A map whose symbols are a raster's whole numbers, unless it is a picture. No-data cells are walls."""
    try:
        band = read_raster(content, path)
    except SeveralBandsError as error:
        assert isinstance(content, bytes)  # Only a TIFF can have several.
        return placed(image_map(content, wall, threshold, markers), error.placement)
    if isinstance(content, bytes) and _is_tiff(content) and (threshold is not None or _is_picture(band)):
        grid = image_map(content, wall, threshold, markers)
        if band.placement is None:  # In a plain picture, what is transparent is paper.
            return grid
    elif threshold is not None:
        raise InputError("a threshold is for an image, and this file is not one")
    else:
        known = band.values[~band.missing]  # One of these stands in for no-data, so as to add no symbol.
        grid = Grid(np.where(band.missing, known[0] if known.size else 0, band.values), wall, markers=markers)
    if band.missing.any():
        cells = np.where(band.missing, NO_DATA, grid.to_array())
        grid = Grid(cells, grid.walls | band.missing, markers=markers)
    return placed(grid, band.placement)


def is_black_and_white(band: Band) -> bool:
    """Is every cell 0 or the white of a picture?"""
    white = band.values.max()
    return white in (255, 65535) and not band.missing.any() and bool(np.isin(band.values, (0, white)).all())


def _is_picture(band: Band) -> bool:
    """A TIFF with neither a place nor a missing cell has nothing of a GIS about it."""
    return not (band.placement or band.missing.any()) or is_black_and_white(band)


def _is_tiff(content: bytes | str) -> bool:
    return isinstance(content, bytes) and content.startswith(TIFF_SIGNATURES)

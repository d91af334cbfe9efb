"""The rasters of a GIS: GeoTIFF and ESRI ASCII grids, which GDAL decodes."""

from pathlib import Path

import numpy as np

from gridgraph.errors import InputError
from gridgraph.grid import Grid, Walls
from gridgraph.io.files import as_text
from gridgraph.io.images import BIT_SYMBOLS, below, image_map, wall_names
from gridgraph.io.placement import placed, require_square_cells
from gridgraph.io.rasters.esri import is_esri, read_esri
from gridgraph.io.rasters.gdal import Band, read_band
from gridgraph.io.rasters.pictures import has_shades, is_black_and_white, is_picture, picture_of
from gridgraph.io.rasters.tags import is_tiff, read_tags

NO_DATA = "?"


def is_raster(content: bytes | str) -> bool:
    return is_tiff(content) or is_esri(content)


def read_raster(content: bytes | str, path: Path | None) -> Band:
    """The cells of a raster. Its sidecar files are looked for beside `path`."""
    if isinstance(content, bytes) and is_tiff(content):
        return read_band(content, path, "GTiff")._replace(tags=read_tags(content))
    return read_esri(as_text(content), path)


def read_drawn(content: bytes | str, path: Path | None) -> Band:
    """As `read_raster`, for a map or a mask. A drawing keeps a colour that is also its no-data value."""
    band = read_raster(content, path)
    black = band.values == 0
    is_a_colour = np.array_equal(band.missing, black) or np.array_equal(band.missing, ~black)
    return band._replace(missing=band.missing & False) if is_a_colour and is_black_and_white(band) else band


def raster_map(
    content: bytes | str, path: Path | None, wall: Walls | None, threshold: float | None, markers: bool
) -> Grid:
    """A map whose symbols are a raster's whole numbers, unless it is a picture. No-data cells are walls."""
    band, names = read_drawn(content, path), wall_names(wall)
    require_square_cells(band.placement)
    if is_picture(band):
        return placed(image_map(picture_of(band), wall, threshold, markers), band.placement)
    missing, known = band.missing, band.values[~band.missing]
    # A known cell stands in for those with no data, so that they add no symbol.
    cells = np.where(missing, known[0] if known.size else 0, band.values)
    if threshold is not None and (has_shades(band) or is_black_and_white(band)):
        cells = image_map(picture_of(band), None, threshold, markers).walls
    elif threshold is not None:
        cells = below(threshold, cells)
    elif is_black_and_white(band) and (names is None or (names and names <= BIT_SYMBOLS)):
        raise InputError(
            f"the raster could be a drawing, whose walls are black, or a mask, whose walls are "
            f"{band.values.max():g}; give threshold=128 or --threshold 128 for the drawing, and add "
            'wall="0" or --wall 0 for the mask'
        )
    elif known.size and (known == 1).all() and (names is None or "1" in names):
        cells, missing = ~missing, missing & False  # A GIS often saves the 0s of a mask as no data.
    grid = Grid(cells, wall, markers=markers)
    if missing.any():
        grid = Grid(np.where(missing, NO_DATA, grid.to_array()), grid.walls | missing, markers=markers)
    return placed(grid, band.placement)

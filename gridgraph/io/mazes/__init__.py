"""Drawn mazes, in which a wall or a passage is one cell however many pixels it covers.

`ink` finds the drawing, `lattice` the spacing of its walls, `walls` reads each cell and checks the result
against the pixels, and `openings` finds the two ends.
"""

import math

import numpy as np

from gridgraph._util import limits
from gridgraph._util.arrays import AnyArray
from gridgraph.errors import InputError
from gridgraph.grid import Grid
from gridgraph.io.files import Source, path_of, read_content
from gridgraph.io.images import is_image, read_picture
from gridgraph.io.mazes.ink import Drawing, find_drawings, is_mostly_dark
from gridgraph.io.mazes.lattice import find_lattice, no_lattice
from gridgraph.io.mazes.openings import find_ends
from gridgraph.io.mazes.walls import read_walls
from gridgraph.io.rasters import is_raster, read_drawn
from gridgraph.io.rasters.pictures import picture_of

_BYTES_PER_PIXEL = 56  # The most that was measured, on walls of one pixel.


def read_maze(source: Source, threshold: float | None = None) -> Grid:
    """The maze in a picture, with one cell for each wall and passage, and S and G in its two openings.

    S is the opening that comes first in the order top, left, right, bottom. Ink is told from paper by the
    picture's own contrast, or by `threshold`, a grey value as for `read_grid`. A picture that is not a
    rectangular maze with evenly spaced walls is refused.
    """
    pixels = _read_pixels(source)
    limits.require_memory(_BYTES_PER_PIXEL * math.prod(pixels.shape[:2]), "reading the maze", "scale it down")
    refusals: dict[bool, str] = {}
    for light_walls in (True, False) if is_mostly_dark(pixels) else (False, True):
        for drawing in find_drawings(pixels, threshold, light_walls):
            try:
                return _maze(drawing, light_walls)
            except InputError as refusal:
                refusals.setdefault(light_walls, str(refusal))
    raise InputError(refusals.get(False) or refusals.get(True) or "the picture is all one shade")


def _read_pixels(source: Source) -> AnyArray:
    content = read_content(source)
    if is_raster(content):
        return picture_of(read_drawn(content, path_of(source))).pixels
    if isinstance(content, bytes) and is_image(content):
        return read_picture(content).pixels
    raise InputError(
        "a drawn maze is read from an image, such as a PNG or a JPEG, and this file is not one; save a "
        "drawing as a PNG, and read any other map with read_grid, or without --maze"
    )


def _maze(drawing: Drawing, light_walls: bool) -> Grid:
    lattice = find_lattice(drawing)
    if light_walls and not lattice.has_thin_walls:  # They could as well be the passages of a closed maze.
        raise no_lattice()
    walls = read_walls(drawing, lattice)
    cells = np.where(walls, "#", ".")
    start, goal = find_ends(walls)
    cells[start], cells[goal] = "S", "G"
    return Grid(cells)

"""Read a map from a file. The content decides the format, except as text/saved.py describes."""

from contextlib import suppress
from typing import NamedTuple

from gridgraph.errors import GridGraphError, InputError, InputTypeError, UnknownSymbolError
from gridgraph.grid import Grid, Walls
from gridgraph.grid.data import is_mask
from gridgraph.grid.symbols import default_wall
from gridgraph.io.documents import Document, is_document, parse_document
from gridgraph.io.files import Source, as_text, path_of, read_content
from gridgraph.io.images import image_map, is_image, read_picture, wall_names
from gridgraph.io.movingai import is_movingai, parse_movingai
from gridgraph.io.npy import is_npy, npy_cells
from gridgraph.io.rasters import is_raster, raster_map
from gridgraph.io.ros import is_ros_yaml, read_ros_map
from gridgraph.io.text.layout import parse_map
from gridgraph.io.text.lines import tidy_text
from gridgraph.io.text.saved import saved_cells


class MapFile(NamedTuple):
    """A grid, with the number of walls to break or the explorer's ends and rules, if its file gives them."""

    grid: Grid
    budget: int | None = None
    document: Document | None = None


def read_grid(
    source: Source, wall: Walls | None = None, *, markers: bool = True, threshold: float | None = None
) -> Grid:
    """The map in a file, given by its path or already open.

    It can be packed or separated rows, JSON, Python or NumPy output, a Moving AI map, a .npy file,
    an image, a raster, the YAML of a ROS map or the explorer's document. `wall` and `markers` are as for
    `Grid`. In an image, the pixels that are darker than `threshold` count as black.

    >>> import io
    >>> read_grid(io.StringIO("2 3\\n010\\n000\\n"))
    <Grid 2 x 3, wall=['1']>
    """
    return read_map(source, wall, markers=markers, threshold=threshold).grid


def read_map(
    source: Source, wall: Walls | None = None, *, markers: bool = True, threshold: float | None = None
) -> MapFile:
    """As `read_grid`, with the K of an `H W K` header."""
    content, path = read_content(source), path_of(source)
    if is_raster(content):
        return MapFile(raster_map(content, path, wall, threshold, markers))
    if isinstance(content, bytes) and is_image(content):
        return MapFile(image_map(read_picture(content), wall, threshold, markers))
    if threshold is not None:
        raise InputError("a threshold is for an image, and this file is not one")
    if isinstance(content, bytes) and is_npy(content):
        return MapFile(Grid(npy_cells(content), wall, markers=markers))
    if is_ros_yaml(text := as_text(content)):
        return MapFile(read_ros_map(text, path and path.parent, wall))
    try:
        return map_from_text(text, wall, markers=markers)
    except InputError:
        if not (path and (cells := saved_cells(path.name, text, wall_names(wall)))):
            raise
    return MapFile(Grid(cells, wall, markers=markers))


def map_from_text(text: str, wall: Walls | None = None, *, markers: bool = True) -> MapFile:
    """The map in a text of any of the forms in docs/maps.md."""
    if not isinstance(text, str):
        raise InputTypeError(f"from_text takes a string, not {type(text).__name__}; read_grid takes a file")
    if is_document(text):
        document = parse_document(text)
        return MapFile(Grid(document.grid, wall, markers=markers), document=document)
    if is_ros_yaml(text):
        raise InputError(
            "this is the YAML of a ROS map, whose cells are in an image; give read_grid its path"
        )
    named = wall_names(wall)
    text = tidy_text(text, named)
    parsed = parse_movingai(text) if is_movingai(text) else parse_map(text, named)
    try:
        walls = wall if is_mask(wall) else parsed.wall if wall is None else named
        grid = Grid(parsed.cells, walls, markers=markers and parsed.markers)
    except UnknownSymbolError as error:
        raise UnknownSymbolError(f"{parsed.where(error.row)}: {error}") from None
    return MapFile(grid, parsed.budget)


def readable_text(grid: Grid, rows: str) -> str:
    """A flat grid's plain rows if they read back as its cells, and else JSON."""
    if default_wall(grid.symbols):
        return rows
    with suppress(GridGraphError):
        read = map_from_text(rows, list(grid.wall_symbols)).grid
        if read == Grid(grid.to_array(), list(grid.wall_symbols)):
            return rows
    import json

    return "[" + ",\n ".join(map(json.dumps, grid.to_array().tolist())) + "]"

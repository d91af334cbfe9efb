"""Read a map from a file. The content decides the format, never the name."""

import os
from typing import IO, Any, NamedTuple

from gridgraph._util import limits
from gridgraph.errors import FileError, InputError, InputTypeError, UnknownSymbolError, brief, file_error
from gridgraph.grid import Grid, Walls
from gridgraph.grid.data import is_mask
from gridgraph.grid.symbols import parse_symbols
from gridgraph.io.images import image_walls, is_image
from gridgraph.io.npy import is_npy, npy_cells
from gridgraph.io.text import parse_map

__all__ = ["MapFile", "Source", "read_bytes", "read_grid", "read_map", "read_text"]

Source = str | os.PathLike[str] | IO[Any]

_CHUNK = 2**24
_ADVICE = "crop the map, or pass Grid a memory-mapped array"


class MapFile(NamedTuple):
    """A grid, and the number of walls to break if its file gives one."""

    grid: Grid
    budget: int | None = None


def read_grid(source: Source, wall: Walls | None = None, *, markers: bool = True) -> Grid:
    """The map in a file, given by its path or already open.

    It can be packed or separated rows, JSON, Python or NumPy output, a Moving AI map, a .npy file
    or a black-and-white image. `wall` is as for `Grid`.

    >>> import io
    >>> read_grid(io.StringIO("2 3\\n010\\n000\\n"))
    <Grid 2 x 3, wall=['1']>
    """
    return read_map(source, wall, markers=markers).grid


def read_map(source: Source, wall: Walls | None = None, *, markers: bool = True) -> MapFile:
    """As `read_grid`, with the K of an `H W K` header."""
    content = _read(source)
    if isinstance(content, bytes):
        if is_npy(content):
            return MapFile(Grid(npy_cells(content), wall, markers=markers))
        if is_image(content):
            return MapFile(Grid(image_walls(content), wall, markers=markers))
        content = _decode(content)
    return map_from_text(content, wall, markers=markers)


def map_from_text(text: str, wall: Walls | None = None, *, markers: bool = True) -> MapFile:
    """The map in a text of any of the forms in docs/maps.md."""
    if not isinstance(text, str):
        raise InputTypeError(f"from_text takes a string, not {type(text).__name__}; read_grid takes a file")
    named = None if wall is None else parse_symbols(() if is_mask(wall) else wall)
    parsed = parse_map(text, named)
    try:
        walls = wall if is_mask(wall) else parsed.wall if wall is None else named
        grid = Grid(parsed.cells, walls, markers=markers and parsed.markers)
    except UnknownSymbolError as error:
        if parsed.lines is None:
            raise
        raise UnknownSymbolError(f"{parsed.lines.where(error.row)}: {error}") from None
    return MapFile(grid, parsed.budget)


def read_bytes(source: Source) -> bytes:
    """A whole file, up to the size limit."""
    content = _read(source)
    return content if isinstance(content, bytes) else content.encode(errors="replace")


def read_text(source: Source) -> str:
    """A whole UTF-8 file, up to the size limit."""
    content = _read(source)
    return _decode(content) if isinstance(content, bytes) else content.removeprefix("\ufeff")


def _read(source: Source) -> bytes | str:
    if isinstance(source, str) and "\n" in source:
        raise InputError(f"{brief(source)} is not a file name; Grid.from_text reads text")
    try:
        if isinstance(source, str | os.PathLike):
            with open(source, "rb") as file:
                _require_size(os.fstat(file.fileno()).st_size)
                return _read_to_end(file)
        if not hasattr(source, "read"):
            raise InputTypeError(f"expected a path or an open file, not {type(source).__name__}")
        return _read_to_end(source)
    except OSError as error:
        raise file_error(
            "read", getattr(source, "name", source) if hasattr(source, "read") else source, error
        ) from None
    except UnicodeDecodeError as error:
        raise _not_text(error) from None
    except ValueError as error:
        if type(error) is not ValueError:
            raise
        raise FileError(f"cannot read {brief(source)}: {error}") from None  # Closed, or a NUL in the name.


def _read_to_end(file: IO[Any]) -> bytes | str:
    """A pipe has no size to check beforehand, and may never end."""
    chunks = [file.read(_CHUNK)]
    size = 0
    while chunks[-1]:
        size += len(chunks[-1])
        _require_size(size)
        chunks.append(file.read(_CHUNK))
    empty = chunks.pop()
    content: bytes | str = empty.join(chunks)
    return content


def _require_size(size: int) -> None:
    limits.require_at_most(size, limits.MAX_FILE_BYTES, "bytes of input", _ADVICE)
    limits.require_memory(3 * size, "reading the file", _ADVICE)


def _decode(content: bytes) -> str:
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise _not_text(error) from None


def _not_text(error: UnicodeDecodeError) -> InputError:
    line = error.object.count(b"\n", 0, error.start) + 1
    return InputError(
        f"line {line} is not {error.encoding.upper()} text; save the map as plain text in UTF-8"
    )

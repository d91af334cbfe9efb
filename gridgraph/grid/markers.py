"""The start and the goal that a map marks with S and G."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from gridgraph.errors import InputError
from gridgraph.grid.encoding import cells_with
from gridgraph.grid.symbols import MARKERS

if TYPE_CHECKING:
    from gridgraph.grid import Grid, Position


def default_end(grid: Grid, role: str, marker: str, corner: Position) -> Position:
    """The one cell with this marker, or `corner` if the map marks neither end."""
    if not grid.markers or MARKERS.isdisjoint(grid.symbols):
        return corner
    marked = MARKERS.intersection(grid.symbols).difference(grid.wall_symbols)
    if marker not in marked:
        if marked:
            raise _missing_end(grid, role, marker, *marked)
        return corner
    first, *others = map(tuple, np.argwhere(cells_with(grid.codes, grid.symbols, (marker,)))[:2].tolist())
    if others:
        raise InputError(
            f"the map has {marker} at {first} and again at {others[0]}; choose with {role}= or --{role}, "
            f"or use them all with {role}={marker!r}"
        )
    return first


def _missing_end(grid: Grid, role: str, marker: str, other: str) -> InputError:
    """The likeliest stand-in for a missing marker is a symbol that occurs once."""
    counts = dict(zip(grid.symbols, np.bincount(grid.codes.ravel()).tolist(), strict=True))
    spare = [symbol for symbol in counts if symbol not in (other, *grid.wall_symbols, ".", "0", " ")]
    lone = sorted((symbol for symbol in spare if counts[symbol] == 1), key=lambda symbol: symbol != "E")
    by_symbol = f"its symbol (--{role} {lone[0]}, or {role}={lone[0]!r} in Python) or " if lone else ""
    return InputError(
        f"the map marks {other} but has no {marker}, so the {role} is not known; give {by_symbol}its "
        f"position (--{role} ROW,COL or {role}=), or --no-markers (markers=False) if {other} is terrain"
    )

"""Which cells are walls: those that `wall=` names, or else those that go without saying."""

from typing import Any

import numpy as np

from gridgraph._util.arrays import AnyArray, Bools, first_position
from gridgraph._util.words import describe_position
from gridgraph.errors import UnknownSymbolError, brief
from gridgraph.grid.data import as_wall_mask
from gridgraph.grid.encoding import require_plain_rows
from gridgraph.grid.kinds import split_by_masks
from gridgraph.grid.symbols import ALPHABETS, MARKERS, default_wall, parse_symbols


def named_walls(
    cells: object, codes: AnyArray, symbols: tuple[str, ...], wall: Any
) -> tuple[tuple[str, ...], Bools | None]:
    """The symbols whose cells are all walls, and the mask if those are not all of the walls."""
    if (mask := as_wall_mask(wall, codes.shape)) is None:
        named = parse_symbols(wall)
        require_plain_rows(cells, symbols, named)
        named.require_unambiguous(symbols, as_walls=True)
        return tuple(filter(named.__contains__, symbols)), None
    _, rows = split_by_masks(codes, len(symbols), {"wall": mask})
    somewhere_open = {code for code, is_wall in rows.tolist() if not is_wall}
    wall_symbols = tuple(symbol for code, symbol in enumerate(symbols) if code not in somewhere_open)
    return wall_symbols, mask if len(rows) > len(symbols) else None


def default_walls(codes: AnyArray, symbols: tuple[str, ...]) -> tuple[str, ...]:
    """The wall symbols of a map for which none were named. It must be of 0 and 1, or of . and #."""
    if symbols == ALPHABETS[0]:
        return symbols[1:]
    if wall := default_wall(symbols):
        return (wall,) if wall in symbols else ()
    require_plain_rows(None, symbols, frozenset(wall for _, wall in ALPHABETS))
    # The stray symbol is the one outside the alphabet that most of the map uses.
    outside = [np.array([symbol not in MARKERS.union(pair) for symbol in symbols]) for pair in ALPHABETS]
    where = first_position(min((is_stray[codes] for is_stray in outside), key=np.count_nonzero))
    error = UnknownSymbolError(
        f"unknown symbol {brief(symbols[codes[where]])} at {describe_position(where)} (counting from 0); "
        "a map is 0 and 1, or . and #, unless you say which symbols are walls with wall= or --wall"
    )
    error.row = where[-2]
    raise error

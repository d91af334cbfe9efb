"""The maps that the explorer saves as text.

They are bare rows, so some could also be labels or code, and would be refused for having two readings.
The file's name settles it: the explorer wrote nothing but cells.
"""

import re

from gridgraph.io.text.tokens import NamedWalls

_NAME = re.compile(r"explored( ?\(\d+\)|-\d+)?\.txt")  # A browser numbers repeated downloads.


def saved_cells(name: str, text: str, wall: NamedWalls) -> list[list[str]] | None:
    """The cells, if the file has the name and the exact form that the explorer gave it."""
    if not _NAME.fullmatch(name) or wall is None:  # A map of the usual symbols has one reading.
        return None
    is_spaced = " " in text
    rows = [row.split(" ") if is_spaced else list(row) for row in text.splitlines()]
    symbols = {symbol for row in rows for symbol in row}
    if len(set(map(len, rows))) != 1 or not all(symbol.strip() for symbol in symbols):
        return None
    if not symbols.isdisjoint({",", ";"}.difference(wall)):  # These would have been read as separators.
        return None
    # Cells were spaced only if a symbol was longer than one character.
    return rows if is_spaced == any(len(symbol) > 1 for symbol in (*symbols, *wall)) else None

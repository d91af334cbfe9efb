"""What a text says about its map."""

from typing import NamedTuple

from gridgraph._util.arrays import AnyArray
from gridgraph.io.text.lines import Lines

Wall = frozenset[str] | None  # The symbols that the user named as walls, if any.


class ParsedMap(NamedTuple):
    cells: AnyArray
    lines: Lines | None = None  # One for each row, in the forms that have a line to a row.
    budget: int | None = None
    wall: Wall = None  # The walls, where the format defines them.
    markers: bool = True

"""How a run of rows is written: packed, separated, or drawn with spaces as open cells."""

import re
from collections.abc import Iterable
from functools import cached_property
from itertools import chain, repeat

from gridgraph._util.arrays import AnyArray
from gridgraph.errors import InputError
from gridgraph.grid.symbols import ALPHABETS, MARKERS, default_wall
from gridgraph.io.text.cells import (
    SPACE,
    packed_cells,
    separated_cells,
    split_rows,
    symbol_of,
    symbols_of,
    unquoted,
)
from gridgraph.io.text.lines import Lines
from gridgraph.io.text.parsed import Wall

PACKED = ""
BITS = frozenset("01")
_DELIMITERS = ";,|\t"  # The semicolon is first because it goes with decimal commas.
_LONE_VALUE = re.compile(r"-?[0-9]\.[0-9]+e[-+][0-9]+|True|False")  # A whole row of one cell.


class Form:
    """The way that rows are written, judged from a sample of them."""

    def __init__(self, sample: list[str], wall: Wall = None, *, has_margins: bool = False) -> None:
        self.sample = sample
        self.wall = wall
        self.has_margins = has_margins
        # Such a wall can be drawn with any other character as the floor, a space or a comma included.
        self.may_be_drawn = any(
            len(symbol) == 1 and not symbol.isdigit() and symbol in row
            for symbol in wall or ()
            for row in sample
        )
        self.separator = next(filter(self._separates, _DELIMITERS + SPACE), PACKED)

    def split(self, row: str) -> list[str]:
        """The symbols of one row, without the empty cells at its ends."""
        if self.separator == PACKED:
            return list(unquoted(row))
        return symbols_of(*split_rows([row.strip(self.separator + " ")], self.separator))

    @cached_property
    def width(self) -> int:
        return len(self.split(self.sample[-1]))

    @cached_property
    def symbols(self) -> set[str]:
        if self.separator == PACKED:
            return set("".join(map(unquoted, self.sample)))
        return set(map(symbol_of, set(chain.from_iterable(split_rows(self.sample, self.separator))))) - {""}

    @property
    def is_plain(self) -> bool:
        """Whether the sample is 0 and 1, or . and #."""
        return default_wall(self.symbols) is not None

    @property
    def is_binary(self) -> bool:
        """Whether the sample is 0 and 1, and one of them is the wall."""
        return self.symbols - MARKERS <= BITS and (self.wall is None or not BITS.isdisjoint(self.wall))

    @cached_property
    def alphabet(self) -> set[str]:
        """The symbols to expect in the other rows."""
        return self.symbols.union(*(pair for pair in ALPHABETS if not self.symbols.isdisjoint(pair)))

    def trimmed(self, lines: Lines) -> Lines:
        """The lines without the empty rows and columns that a spreadsheet puts around a map."""
        if self.separator in (PACKED, SPACE):
            return lines
        rows = lines.unstripped() if self.separator == "\t" else lines.rows
        lines = lines.rewritten(list(map(str.rstrip, rows, repeat(self.separator + " "))))
        margin = min(len(row) - len(row.lstrip(self.separator)) for row in _extremes(lines.rows))
        return lines.rewritten([row[margin:] for row in lines.rows]) if margin else lines

    def parse(self, lines: Lines) -> tuple[AnyArray, Lines]:
        """The cells of trimmed lines, and the line of each row."""
        if self.separator != PACKED and not self._is_one_column(lines.rows):
            return separated_cells(lines.rows, self.separator, lines.where), lines
        if self.may_be_drawn and self._spaces_are_cells(lines):
            lines = _drawing(lines)
        elif lines.rows and lines.rows[0].startswith(("'", '"')) and len(lines.rows[0]) > 2:
            lines = lines.rewritten(list(map(unquoted, lines.rows)))
        return packed_cells(lines.rows, lines.where), lines

    def _is_one_column(self, rows: list[str]) -> bool:
        """Packed rows that each ended in a delimiter."""
        return self.separator != SPACE and not any(self.separator in row for row in rows)

    def _separates(self, separator: str) -> bool:
        if self.wall and separator in self.wall:
            return False
        if separator == "\t" and any(re.search(r"\S +\S", row[:200]) for row in self.sample):
            return False  # Tabs mixed with spaces are white space.
        if separator == SPACE and all(map(_LONE_VALUE.fullmatch, self.sample)):
            return True
        if separator == SPACE and self.wall is None and any("##" in row for row in self.sample):
            return False  # A drawing, whose spaces will be refused with the way to allow them.
        split = [cells for cells in split_rows(self.sample, separator, 200) if len(cells) > 1]
        if 2 * len(split) < len(self.sample):
            return False
        return not self.may_be_drawn or self._look_separated([cells[:200] for cells in split], separator)

    def _look_separated(self, split: list[list[str]], separator: str) -> bool:
        """Tells `. # .` and `.,#,.` from the drawings `#   #` and `#,,.#`."""
        tidy = [
            cells for cells in split if all(len(symbol_of(cell)) <= 1 or cell.isdigit() for cell in cells)
        ]
        if separator != SPACE:
            return 2 * len(tidy) >= len(self.sample)
        if 2 * sum(map(self._has_floor, tidy)) >= len(self.sample):
            return True
        # With walls alone, any irregular space is the floor.
        regular = [" ".join(cells) for cells in tidy if len(cells) == len(tidy[0])]
        return not self.has_margins and regular == [row[:399] for row in self.sample]

    def _has_floor(self, symbols: Iterable[str]) -> bool:
        return not MARKERS.union(self.wall or ()).issuperset(symbols)

    def _spaces_are_cells(self, lines: Lines) -> bool:
        if SPACE in "".join(lines.rows) or SPACE in (self.wall or ()):
            return True
        # Spaces at the ends of rows count only in a rectangle that makes no sense without them.
        if not self.has_margins or len(set(map(len, lines.unstripped()))) > 1:
            return False
        return len(set(map(len, lines.rows))) > 1 or not self._has_floor("".join(lines.rows))


def parse_rows(lines: Lines) -> AnyArray:
    """The cells of packed or separated rows that have no title, header or labels."""
    if not lines:
        raise InputError("there is no map: no rows were found")
    form = Form(lines.rows[:16])
    return form.parse(form.trimmed(lines))[0]


def _extremes(rows: list[str]) -> tuple[str, str]:
    """The two rows whose common prefix is that of them all."""
    return min(rows, default=""), max(rows, default="")


def _drawing(lines: Lines) -> Lines:
    lines = lines.verbatim(max(map(len, lines.unstripped())))
    if all(row.startswith((" ", "\t")) for row in lines.rows):
        raise InputError(
            f"{lines.where(0)}: every row starts with a space, which could be indentation or an open cell; "
            "remove the indentation, or write the open cells as ."
        )
    return lines

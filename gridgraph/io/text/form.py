"""How rows are written: packed, or with which separator. It is judged from a sample of them."""

import re
from collections.abc import Iterable
from functools import cached_property

from gridgraph.grid.symbols import MARKERS
from gridgraph.io.text.cells import PACKED, SPACE, is_number, problem_with, split_row, symbol_of, unquoted

Wall = frozenset[str] | None  # The symbols that the user named as walls, if any.

_SEPARATORS = ";,|\t" + SPACE  # The semicolon is first because it goes with decimal commas.
_LONE_VALUE = re.compile(r"-?[0-9]\.[0-9]+e[-+][0-9]+|True|False")  # A whole row of one cell.


class Form:
    def __init__(self, sample: list[str], wall: Wall = None) -> None:
        self.sample, self.wall = sample, wall
        # Such walls can be drawn with any other character as the floor, a space or a comma included.
        self.drawn_walls = {symbol for symbol in wall or () if len(symbol) == 1 and not symbol.isdigit()}
        self.word_walls = {symbol for symbol in wall or () if len(symbol) > 1}
        self.separator = next(filter(self._separates, _SEPARATORS), PACKED)

    def cells(self, row: str) -> list[str]:
        """The tokens of one row, without the empty ones at its ends."""
        return split_row(row.strip(self.separator + " ") if self.separator else unquoted(row), self.separator)

    def is_delimited_row(self, line: str) -> bool:
        """Has it as many cells as a row? Among spaces that is often chance, but not among commas."""
        return self.separator not in (PACKED, SPACE) and len(self.cells(line)) == self.width > 1

    def symbols_in(self, rows: Iterable[str]) -> set[str]:
        tokens = set[str]().union(*map(self.cells, rows))
        return set(map(symbol_of, tokens)) - {""} if self.separator else tokens

    @cached_property
    def width(self) -> int:
        return len(self.cells(self.sample[-1]))

    @cached_property
    def symbols(self) -> set[str]:
        return self.symbols_in(self.sample)

    def is_doubtful(self) -> bool:
        """Could the separator just as well be the floor of a drawing, as the spaces of `S # G` could?"""
        if not (self.separator and self.drawn_walls and self.symbols.isdisjoint(self.word_walls)):
            return False
        lengths = set(map(len, self.sample))
        if any(len(cell) > 1 and not (is_number(cell) or problem_with(cell)) for cell in self.symbols):
            return self.separator == SPACE or len(lengths) == 1
        is_tight, has_floor = lengths == {2 * self.width - 1}, bool(self.symbols - MARKERS - self.drawn_walls)
        if self.separator == SPACE:
            return not (is_tight and has_floor) and not any(map(_is_usual_floor, self.symbols))
        return not (is_tight or has_floor)

    def _separates(self, separator: str) -> bool:
        if separator == SPACE and all(map(_LONE_VALUE.fullmatch, self.sample)):
            return True
        marks = r"\s" if separator == SPACE else re.escape(separator)
        holding = [row[:400] for row in self.sample if re.search(marks, row[:400])]
        if 2 * len(holding) < len(self.sample) or separator in (self.wall or ()):
            return False
        if separator == "\t" and any(re.search(r"\S +\S", row) for row in holding):
            return False  # Tabs mixed with spaces are white space.
        if not self.drawn_walls:  # A drawing is still packed, so that its refusal says to name the walls.
            return not (separator == SPACE and any("##" in row for row in holding))
        rows = [list(map(symbol_of, split_row(row, separator)[:40])) for row in self.sample]
        tidy = [row for row in rows if all(len(cell) <= 1 or is_number(cell) for cell in row)]
        if separator == SPACE:
            tidy = [row for row in tidy if any(map(_is_usual_floor, row))]
        if 2 * len(tidy) >= len(rows):
            return True  # The other rows have slips in them.
        is_table = separator != SPACE or len({len(row.split()) for row in self.sample}) == 1
        return is_table and not any(cell and problem_with(cell) for row in rows for cell in row)


def _is_usual_floor(symbol: str) -> bool:
    return symbol == "." or is_number(symbol)

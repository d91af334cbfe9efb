"""How rows are written: packed, or with which separator. It is judged from a sample of them."""

import re
from collections.abc import Iterable
from functools import cached_property

from gridgraph.grid.symbols import MARKERS
from gridgraph.io.text.cells import PACKED, SPACE, is_number, problem_with, split_row, symbol_of, unquoted
from gridgraph.io.text.lines import Lines

NamedWalls = frozenset[str] | None  # The symbols that the user named as walls, if any.

_SEPARATORS = ";,|\t" + SPACE  # The semicolon is first because it goes with decimal commas.
_LONE_VALUE = re.compile(r"-?[0-9]\.[0-9]+e[-+][0-9]+|True|False")  # A whole row of one cell.
_SURE_GAPS = 8  # Fewer separators than this could fall into a pattern by chance.


class Form:
    def __init__(self, sample: list[str], wall: NamedWalls = None) -> None:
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

    def could_be_drawing(self, lines: Lines) -> bool:
        """Could the separators in these lines just as well be cells, as the spaces of `S # G` could?"""
        if not self.drawn_walls or self.separator == "\t" or not self.symbols.isdisjoint(self.word_walls):
            return False
        written = list(filter(None, lines.as_drawn().rows))
        is_rectangle = len(set(map(len, written))) == 1
        if any(cell[1:] and not (is_number(cell) or problem_with(cell)) for cell in self.symbols):
            return is_rectangle or self.separator == SPACE  # A word could be a run of cells.
        if self.separator == SPACE and not any(map(_is_usual_floor, self.symbols)):
            return self.symbols <= MARKERS | self.drawn_walls or not self._are_plain(written)
        is_small = len(written) * (self.width - 1) < _SURE_GAPS
        return is_rectangle and is_small and not self._are_plain(written)

    def _are_plain(self, written: list[str]) -> bool:
        """Are the lines all like `.,#`, or all like `., #`, `".","#"` or `| . | # |`, and indented alike?"""
        mark = r"\s" if self.separator == SPACE else re.escape(self.separator)
        cell, indent = rf'[^\s"{mark}]', len(written[0]) - len(written[0].lstrip())
        styles = [f"{cell}({mark}{cell})+", f'"."({mark}".")+']
        if self.separator != SPACE:
            styles += [f"{cell}({mark} {cell})+", rf"\|({cell}\|)+", rf"\|( {cell} \|)+"]
        patterns = (re.compile(rf"\s{{{indent}}}{style}\s*") for style in styles)
        return any(all(map(pattern.fullmatch, written[-_SURE_GAPS:])) for pattern in patterns)

    def _separates(self, separator: str) -> bool:
        if separator == SPACE and all(map(_LONE_VALUE.fullmatch, self.sample)):
            return True
        starts = (row[:400] for row in self.sample)
        holding = [
            row for row in starts if (row.split() != [row] if separator == SPACE else separator in row)
        ]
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

"""How rows are written, and what their cells can be. It is judged from the last few, which are no titles."""

import re
from collections.abc import Iterable

from gridgraph._util.lazy import lazy
from gridgraph.grid.symbols import ALPHABETS, MARKERS
from gridgraph.io.text import tokens
from gridgraph.io.text.tokens import PACKED, SPACE, NamedWalls, is_number, problem_with, split_row, symbol_of

BITS = frozenset("01")
_USUAL_SYMBOLS = MARKERS.union(*ALPHABETS)


class Form:
    def __init__(self, sample: list[str], wall: NamedWalls, are_costs: bool) -> None:
        self.sample, self.wall, self.are_costs = sample, wall, are_costs
        # Such walls can be drawn with any other character as the floor, a space or a comma included.
        self.drawn_walls = {symbol for symbol in wall or () if len(symbol) == 1 and not symbol.isdigit()}
        self.separator = next(filter(self._separates, _likely_separators(sample)), PACKED)
        quote = sample[0][0]  # Packed rows are quoted in a list of strings, and in a CSV of one column.
        can_quote = quote in "\"'" and self.drawn_walls.isdisjoint(quote + ",")
        quoted_row = f"{quote}[^{quote}]+{quote},?"
        self.is_quoted = can_quote and all(re.fullmatch(quoted_row, row) for row in sample)
        # A row of costs can end in empty cells.
        self.width = max(len(self.cells(row)) for row in (sample if are_costs else sample[-1:]))

    def allows(self, symbol: str) -> bool:
        """Could it be a cell? Naming the walls lets in any symbol."""
        if self.are_costs:
            return tokens.is_cost(symbol)
        return symbol in _USUAL_SYMBOLS if self.wall is None else not problem_with(symbol)

    def cells(self, row: str) -> list[str]:
        """The tokens of one row, without the empty ones at its ends."""
        if self.separator:
            return split_row(row.strip(self.separator + " "), self.separator)
        return list(tokens.unquoted(row.removesuffix(",")) if self.is_quoted else row)

    def symbols_in(self, rows: Iterable[str]) -> set[str]:
        cells = set[str]().union(*map(self.cells, rows))
        return set(map(symbol_of, cells)) - {""} if self.separator else cells

    @lazy
    def symbols(self) -> set[str]:
        return self.symbols_in(self.sample)

    def _separates(self, separator: str) -> bool:
        if separator in (self.wall or ()):
            return False
        if not self.drawn_walls:  # A drawing is still packed, so that its refusal says to name the walls.
            return not (separator == SPACE and any("##" in row for row in self.sample))
        rows = [list(map(symbol_of, split_row(row, separator)[:40])) for row in self.sample]
        tidy = [row for row in rows if all(len(cell) <= 1 or is_number(cell) for cell in row)]
        if separator == SPACE:
            tidy = [row for row in tidy if any(map(is_usual_floor, row))]
        if 2 * len(tidy) >= len(rows):
            return True  # The other rows have slips in them.
        is_table = separator != SPACE or len({len(row.split()) for row in self.sample}) == 1
        return is_table and not any(cell and problem_with(cell) for row in rows for cell in row)


def is_usual_floor(symbol: str) -> bool:
    return symbol == "." or is_number(symbol)


def _likely_separators(sample: list[str]) -> list[str]:
    """The separators that half of the rows hold, the likeliest first."""
    starts = [row[:400] for row in sample]
    text = "\n".join(starts)
    found = [mark for mark in ";,|" if mark in text and 2 * sum(mark in row for row in starts) >= len(starts)]
    if "\t" in text and not re.search(r"[\d.#] +[-\d.#]", text):  # Tabs mixed with spaces are white space.
        found.append("\t")
    elif 2 * sum(len(row.split(maxsplit=1)) > 1 for row in starts) >= len(starts):
        found.append(SPACE)
    if "," in found and not re.search(r"(?<!\d),|,\D|,\d+,", text):
        found.sort(key=",".__eq__)  # Beside another separator these are decimal commas, as in `1,5 2,5`.
    return found

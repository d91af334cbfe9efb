"""Rows of text with nothing around them, and the array of their symbols. Each pass over cells runs in C."""

import itertools
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from gridgraph._util import limits
from gridgraph._util.arrays import AnyArray
from gridgraph._util.words import count
from gridgraph.errors import InputError, brief
from gridgraph.grid.encoding import characters, require_shape
from gridgraph.io.text import tokens

Where = Callable[[int], str]  # Names a row for a message: "line 7".

_GROUP_THEM = f"group them{tokens.FOR_COSTS}"
# A string is a symbol just as it is. A longer one with brackets or commas in it has probably lost a quote.
_WHOLE_STRING = r"""(["'])(\\?.|[^\[\](){},;]+)\1"""


class Size(NamedTuple):
    where: str
    height: int
    width: int
    budget: int | None = None

    def fits(self, *shape: int) -> bool:
        return shape in ((self.height, self.width), (self.width, self.height))

    def check(self, *shape: int) -> None:
        """Refuse rows of another shape."""
        if self.fits(*shape):
            return
        height, width = (self.width, self.height) if shape[1] == self.height else (self.height, self.width)
        problem = f"{count(height, 'row')} promised, {shape[0]} found"
        if shape[0] and shape[1] != width:
            problem = f"{height} x {width} cells promised, {shape[0]} x {shape[1]} found"
        raise InputError(f"{self.where}: the size header disagrees with the rows: {problem}")


class Table(NamedTuple):
    """Rows with nothing around them. They are not split yet, so that a whole table can be read in C."""

    rows: list[str]
    separator: str
    where: Where
    budget: int | None = None
    size: Size | None = None
    has_own_shape: bool = False  # Brackets or a size say that all of it is cells.


class ParsedMap(NamedTuple):
    """What a text says about its map."""

    cells: AnyArray
    where: Where
    budget: int | None = None
    wall: frozenset[str] | None = None  # The walls, where the format defines them.
    markers: bool = True


def shape_of(widths: list[int], where: Where, advice: str = "") -> tuple[int, int]:
    """The shape of rows of these widths, which must all be the same."""
    if widths and widths.count(widths[0]) != len(widths):
        [(usual, _)] = Counter(widths).most_common(1)
        row = next(row for row, width in enumerate(widths) if width != usual)
        raise InputError(
            f"{where(row)} has {count(widths[row], 'cell')}, not {usual} "
            f"as {where(widths.index(usual))} has; the rows differ in length{advice}"
        )
    require_shape(shape := (len(widths), widths[0] if widths else 0))
    return shape


def two_readings(doubt: str, remedy: str) -> InputError:
    """The refusal of text that may or may not be cells. A size above it always says that it is."""
    return InputError(f"{doubt}; {remedy}, or put the size above the rows as HxW to read them all as cells")


def packed_cells(rows: Sequence[str], where: Where) -> AnyArray:
    """Rows in which each character is a cell."""
    return characters("".join(rows), shape_of(list(map(len, rows)), where))


def separated_cells(rows: Sequence[str], separator: str, where: Where) -> AnyArray:
    """Rows with a separator between their cells. Each distinct token is interpreted once."""
    if (cells := _evenly_spaced(rows, separator)) is not None:
        return cells
    code_of: dict[str, int] = defaultdict(itertools.count().__next__)
    coded = []
    for row in rows:
        split = tokens.split_row(row, separator)
        coded.append(np.fromiter(map(code_of.__getitem__, split), np.uint32, len(split)))
        limits.require_at_most(len(code_of), limits.MAX_SYMBOLS, "distinct symbols", _GROUP_THEM)
    symbols = []
    for token, code in code_of.items():
        is_string = separator == tokens.CODE and re.fullmatch(_WHOLE_STRING, token)
        symbol = tokens.string_value(token) if is_string else tokens.symbol_of(token)
        problem = None if is_string and not tokens.is_missing(symbol) else tokens.problem_with(symbol)
        if separator == tokens.CODE and not (is_string or tokens.is_cost(symbol)):
            problem = f"is {brief(token)}, not a number or a plain string"
        if problem:
            at = next(at for at, codes in enumerate(coded) if code in codes)
            raise InputError(f"{where(at)}: cell {np.argmax(coded[at] == code) + 1} {problem}")
        symbols.append(symbol)
    shape, table = shape_of(list(map(len, coded)), where), _narrowest(symbols)
    limits.require_memory(shape[0] * shape[1] * (12 + table.itemsize), "the grid", "use a .npy file")
    return table.take(np.concatenate(coded)).reshape(shape)


def _narrowest(symbols: list[str]) -> AnyArray:
    """The symbols in the dtype that Grid encodes fastest."""
    if all(len(symbol) == 1 for symbol in symbols):
        return characters("".join(symbols), (len(symbols),))
    are_numbers = all(re.fullmatch(r"0|-?[1-9][0-9]{0,17}", symbol) for symbol in symbols)
    return np.array(list(map(int, symbols)) if are_numbers else symbols)


def _evenly_spaced(rows: Sequence[str], separator: str) -> AnyArray | None:
    """The cells, if each is one character and the same text is around each: they are then a slice."""
    mark = "," if separator == tokens.CODE else separator
    quote = """["']""" if separator == tokens.CODE else '"?'
    first = re.match(rf"({quote})\S\1(\s{{0,8}}[{mark}]\s{{0,8}})", rows[0]) if rows else None
    if first is None or len(set(map(len, rows))) > 1:
        return None
    quote, gap, stride = first[1], first[2], first.end()
    width, remainder = divmod(len(rows[0]) + len(gap), stride)
    text = gap.join(rows) + gap
    cells = text[len(quote) :: stride]
    around = ((at, each) for at, each in enumerate(first[0]) if at != len(quote))
    if remainder or any(text[at::stride] != each * len(cells) for at, each in around):
        return None
    if cells.split(maxsplit=1) != [cells] or any(each in cells for each in mark + "\"'\\\0…"):
        return None
    return characters(cells, (len(rows), width))

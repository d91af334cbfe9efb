"""The symbols of a map in text. Each pass over the cells runs in C."""

import itertools
import re
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from gridgraph._util import limits
from gridgraph._util.arrays import AnyArray
from gridgraph.errors import InputError, brief
from gridgraph.grid.encoding import characters
from gridgraph.io.text import tokens
from gridgraph.io.text.table import Where, shape_of

_GROUP_THEM = f"group them{tokens.FOR_COSTS}"
# A string is a symbol just as it is. A longer one with brackets or commas in it has probably lost a quote.
_WHOLE_STRING = r"""(["'])(\\?.|[^\[\](){},;]+)\1"""


class ParsedMap(NamedTuple):
    """What a text says about its map."""

    cells: AnyArray
    where: Where
    budget: int | None = None
    wall: frozenset[str] | None = None  # The walls, where the format defines them.
    markers: bool = True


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
        symbol, problem = _interpreted(token, separator)
        symbols.append(symbol)
        if problem:
            at = next(at for at, codes in enumerate(coded) if code in codes)
            raise InputError(f"{where(at)}: cell {np.argmax(coded[at] == code) + 1} {problem}")
    shape, table = shape_of(list(map(len, coded)), where), _narrowest(symbols)
    limits.require_memory(shape[0] * shape[1] * (12 + table.itemsize), "the grid", "use a .npy file")
    return table.take(np.concatenate(coded)).reshape(shape)


def _interpreted(token: str, separator: str) -> tuple[str, str | None]:
    """A token's symbol, and why that cannot be a cell if it cannot."""
    if separator == tokens.CODE and re.fullmatch(_WHOLE_STRING, token) and not tokens.is_missing(token[1:-1]):
        return tokens.string_value(token), None
    symbol = tokens.symbol_of(token)
    if separator == tokens.CODE and not tokens.is_cost(symbol):
        return symbol, f"is {brief(token)}, not a number or a plain string"
    return symbol, tokens.problem_with(symbol)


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

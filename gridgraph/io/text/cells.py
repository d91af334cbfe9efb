"""Rows whose form is known, to an array. Each pass over the cells runs in C."""

import csv
import itertools
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np

from gridgraph._util import limits
from gridgraph._util.arrays import AnyArray
from gridgraph._util.words import count
from gridgraph.errors import InputError, brief
from gridgraph.grid.encoding import characters, require_shape

Where = Callable[[int], str]  # Names a row for a message: "line 7".

PACKED, SPACE = "", " "  # As separators: none, and any run of white space.
_NUMBER = re.compile(r"[-+]?(0|[1-9][0-9]{0,17})([.,][0-9]{0,30})?([eE][-+]?[0-9]{1,2})?")
_FOR_COSTS = "; for costs, use read_costs or --costs"
_TRUTHS = {"false": "0", "true": "1"}


class ParsedMap(NamedTuple):
    """What a text says about its map."""

    cells: AnyArray
    where: Where | None = None
    budget: int | None = None
    wall: frozenset[str] | None = None  # The walls, where the format defines them.
    markers: bool = True


def split_row(row: str, separator: str) -> list[str]:
    if separator in (PACKED, SPACE):
        return row.split() if separator else list(row)
    try:
        if '"' in row:
            return next(csv.reader([row], delimiter=separator, skipinitialspace=True))
    except csv.Error:
        return [row]  # To be refused as one overlong cell.
    return row.split(separator)


def unquoted(token: str) -> str:
    token = token.strip()
    return token[1:-1] if len(token) > 1 and token[0] == token[-1] and token[0] in "\"'" else token


def symbol_of(token: str) -> str:
    """One spelling for each cell: 1, "1", 1.0, 1e+00 and True are all 1. Others stay as written."""
    text = unquoted(token)
    if not text.isdigit() and _NUMBER.fullmatch(text):
        number = float(text.replace(",", "."))
        return str(int(number)) if number.is_integer() and abs(number) < 2**53 else text
    return _TRUTHS.get(text.lower(), text)


def is_number(symbol: str) -> bool:
    return symbol.removeprefix("-").isdecimal()


def problem_with(symbol: str) -> str | None:
    """Why this cannot be a cell, if it cannot."""
    if symbol.lower() in ("", "\0", "nan", "none", "null", "na"):
        return "is empty; every cell needs a symbol"
    if symbol in ("...", "..", "…"):
        return "is '...', so cells were left out in printing; save the map with numpy.save"
    if len(symbol) > 1 and not re.fullmatch(r"-?\w{1,32}", symbol):
        advice = _FOR_COSTS if "." in symbol[1:-1] else ""
        return f"is {brief(symbol)}, not a character, a whole number or a word{advice}"
    return None


def packed_cells(rows: Sequence[str], where: Where, advice: str = "") -> AnyArray:
    """Rows in which each character is a cell."""
    return characters("".join(rows), shape_of(list(map(len, rows)), where, advice))


def separated_cells(rows: Sequence[str], separator: str, where: Where) -> AnyArray:
    """Rows with a separator between their cells."""
    cells = _evenly_spaced(rows, separator)
    return token_cells((split_row(row, separator) for row in rows), where) if cells is None else cells


def token_cells(rows: Iterable[Sequence[Any]], where: Where, *, as_written: bool = False) -> AnyArray:
    """Rows that are split into tokens. Each distinct token is interpreted once."""
    code_of: dict[Any, int] = defaultdict(itertools.count().__next__)
    coded = []
    for row in rows:
        coded.append(np.fromiter(map(code_of.__getitem__, row), np.uint32, len(row)))
        if len(code_of) > limits.MAX_SYMBOLS:
            break
    symbols = [token if as_written and isinstance(token, str) else symbol_of(str(token)) for token in code_of]
    for code, problem in enumerate(map(problem_with, symbols[: limits.MAX_SYMBOLS])):
        if problem:
            at = next(at for at, codes in enumerate(coded) if code in codes)
            raise InputError(f"{where(at)}: cell {np.argmax(coded[at] == code) + 1} {problem}")
    limits.require_at_most(len(symbols), limits.MAX_SYMBOLS, "distinct symbols", f"group them{_FOR_COSTS}")
    shape, table = shape_of(list(map(len, coded)), where), _narrowest(symbols)
    limits.require_memory(shape[0] * shape[1] * (12 + table.itemsize), "the grid", "use a .npy file")
    return table.take(np.concatenate(coded)).reshape(shape)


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


def _narrowest(symbols: list[str]) -> AnyArray:
    """The symbols in the dtype that Grid encodes fastest."""
    if all(len(symbol) == 1 for symbol in symbols):
        return characters("".join(symbols), (len(symbols),))
    are_numbers = all(re.fullmatch(r"0|-?[1-9][0-9]{0,17}", symbol) for symbol in symbols)
    return np.array(list(map(int, symbols)) if are_numbers else symbols)


def _evenly_spaced(rows: Sequence[str], separator: str) -> AnyArray | None:
    """The cells, if each is one character and the same gap follows each: they are then a slice."""
    gap = re.match(rf"[^\s{separator}](\s{{0,8}}[{separator}]\s{{0,8}})", rows[0]) if rows else None
    if gap is None or len(set(map(len, rows))) > 1:
        return None
    stride = gap.end()
    width, remainder = divmod(len(rows[0]) - 1 + stride, stride)
    text = gap[1].join(rows) + gap[1]
    cells = text[::stride]
    if remainder or any(text[at::stride] != mark * len(cells) for at, mark in enumerate(gap[1], 1)):
        return None
    if cells.split(maxsplit=1) != [cells] or any(mark in cells for mark in separator + '"\0…'):
        return None
    return characters(cells, (len(rows), width))

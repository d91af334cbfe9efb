"""Rows whose form is known, to an array. Each pass over the cells runs in C."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from itertools import chain, repeat
from typing import Any

import numpy as np

from gridgraph._util import limits
from gridgraph._util.arrays import AnyArray
from gridgraph._util.words import count
from gridgraph.errors import InputError, brief
from gridgraph.grid.encoding import characters, require_shape

Where = Callable[[int], str]  # Names a row for a message: "line 7".

SPACE = " "  # As a separator, any run of white space.
_NUMBER = re.compile(r"[-+]?(0|[1-9][0-9]{0,17})([.,][0-9]{0,30})?([eE][-+]?[0-9]{1,2})?")
_WORD = re.compile(r"\w{1,32}")
_TRUTHS = {"false": "0", "true": "1"}


def packed_cells(rows: Sequence[str], where: Where) -> AnyArray:
    """Rows in which each character is a cell."""
    return characters("".join(rows), _shape(list(map(len, rows)), where))


def separated_cells(rows: Sequence[str], separator: str, where: Where) -> AnyArray:
    """Rows with a separator between their cells."""
    cells = _evenly_spaced(rows, separator)
    return token_cells(split_rows(rows, separator), where) if cells is None else cells


def split_rows(rows: Iterable[str], separator: str, at_most: int = -1) -> Iterator[list[str]]:
    return map(str.split, rows, repeat(None if separator == SPACE else separator), repeat(at_most))


def token_cells(rows: Iterable[Sequence[Any]], where: Where, *, as_written: bool = False) -> AnyArray:
    """Rows that are split into tokens. Each distinct token is interpreted once."""
    coder = _Coder(str if as_written else symbol_of)
    widths: list[int] = []

    def measured(row: Sequence[Any]) -> Sequence[Any]:
        widths.append(len(row))
        coder.row = row
        return row

    try:
        codes = np.fromiter(map(coder.__getitem__, chain.from_iterable(map(measured, rows))), np.uint16)
    except _BadTokenError as error:
        token, problem = error.args
        raise InputError(f"{where(len(widths) - 1)}: cell {coder.row.index(token) + 1} {problem}") from None
    shape = _shape(widths, where)
    symbols = _narrowest(coder.symbols)
    limits.require_memory(codes.size * (8 + symbols.itemsize), "the grid", "use a .npy file")
    cells: AnyArray = symbols[codes].reshape(shape)
    return cells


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


def symbols_of(tokens: Iterable[str]) -> list[str]:
    return list(map(cache(symbol_of), tokens))


class _BadTokenError(Exception):
    pass


class _Coder(dict[Any, int]):
    """Numbers the tokens as they are first met."""

    def __init__(self, interpret: Callable[[Any], str]) -> None:
        self.interpret = interpret
        self.symbols: list[str] = []
        self.row: Sequence[Any] = ()

    def __missing__(self, token: Any) -> int:
        symbol = self.interpret(token) if isinstance(token, str) else symbol_of(str(token))
        if problem := _problem_with(symbol):
            raise _BadTokenError(token, problem)
        self.symbols.append(symbol)
        limits.require_at_most(
            len(self.symbols), limits.MAX_SYMBOLS, "distinct symbols", "group them into fewer"
        )
        self[token] = len(self)
        return self[token]


def _problem_with(symbol: str) -> str | None:
    if symbol.lower() in ("", "\0", "nan", "none", "null", "na"):
        return "is empty; every cell needs a symbol"
    if symbol in ("...", "..", "…"):
        return "is '...', so cells were left out in printing; save the map with numpy.save"
    if len(symbol) > 1 and not _WORD.fullmatch(symbol.removeprefix("-")):
        return f"is {brief(symbol)}, not a character, a whole number or a word"
    return None


def _narrowest(symbols: list[str]) -> AnyArray:
    """The symbols in the dtype that Grid encodes fastest."""
    if all(len(symbol) == 1 for symbol in symbols):
        return characters("".join(symbols), (len(symbols),))
    if all(re.fullmatch(r"0|-?[1-9][0-9]{0,17}", symbol) for symbol in symbols):
        return np.array(list(map(int, symbols)))
    return np.array(symbols)


def _shape(widths: list[int], where: Where) -> tuple[int, int]:
    if widths and widths.count(widths[0]) != len(widths):
        [(usual, _)] = Counter(widths).most_common(1)
        row = next(row for row, width in enumerate(widths) if width != usual)
        raise InputError(
            f"{where(row)} has {count(widths[row], 'cell')}, not {usual} "
            f"as {where(widths.index(usual))} has; the rows differ in length"
        )
    shape = len(widths), widths[0] if widths else 0
    require_shape(shape)
    return shape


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
    if separator in cells or cells.split(maxsplit=1) != [cells] or "\0" in cells or "…" in cells:
        return None
    return characters(cells, (len(rows), width))

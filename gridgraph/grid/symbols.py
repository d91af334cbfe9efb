"""What a user means by "#X", "10,11" or [0, 205]. Every option that names symbols is parsed here.

The meaning of a name never depends on the map. The map only decides whether to refuse it: that
happens when another plausible reading would pick other cells.
"""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable
from typing import Any

import numpy as np

from gridgraph.errors import InputError, InputTypeError, brief

SymbolSet = str | int | Iterable[str | int]  # What a user may give.

START, GOAL = "S", "G"
MARKERS = frozenset((START, GOAL))
ALPHABETS = (("0", "1"), (".", "#"))  # (open, wall)

_WORD = re.compile(r"-?\d+(\.\d+)?|\w+(-\w\w+)*")
_BETWEEN_ITEMS = re.compile(r"\s*,\s*|\s+")
_TRUTHS = {"False": "0", "True": "1"}


class Symbols(frozenset[str]):
    """A set of symbols that remembers the strings that it was parsed from."""

    spellings: tuple[str, ...] = ()

    def require_unambiguous(self, present: Collection[str], *, as_walls: bool = False) -> None:
        """Refuse a spelling that could mean something else on a map with these symbols."""
        for spelling in self.spellings:
            _require_one_reading(spelling, self, present)
            if as_walls:
                _require_right_case(spelling, self, present)

    def __repr__(self) -> str:
        return repr(sorted(self))


_NO_SYMBOLS = Symbols()


def parse_symbols(*names: SymbolSet) -> Symbols:
    """The symbols that some names stand for.

    In a string, commas or spaces separate items. An item is one number, one word, or else a run of
    characters that are each a symbol. The items of a list are taken exactly as they are.

    >>> parse_symbols("#X"), parse_symbols("10, -1"), parse_symbols("tree"), parse_symbols([1.0, "#X"])
    (['#', 'X'], ['-1', '10'], ['tree'], ['#X', '1'])
    """
    if len(names) == 1 and isinstance(names[0], Symbols):
        return names[0]
    if len(names) == 1 and type(names[0]) is str and not names[0]:
        return _NO_SYMBOLS
    found: list[str] = []
    spellings: list[str] = []
    for name in names:
        name = name.decode("latin-1") if isinstance(name, bytes) else name
        if isinstance(name, str):
            spellings.append(name)
            found += [symbol for item in _items(name) for symbol in _symbols_in(item)]
        else:
            listed = np.atleast_1d(name).tolist() if isinstance(name, np.ndarray) else name
            items = list(listed) if isinstance(listed, Iterable) else [listed]
            if len(items) > 1 and all(isinstance(item, bool | np.bool_) for item in items):
                raise InputError(
                    f"{brief(items)} could be a mask or the symbols 0 and 1; a mask for wall= has the "
                    "grid's shape, and symbols are written as numbers"
                )
            found += map(symbol_of, items)
    symbols = Symbols(found)
    symbols.spellings = tuple(spellings)
    return symbols


def symbol_of(value: Any) -> str:
    """The symbol of a cell that holds this value: 1, 1.0 and True are all "1"."""
    if isinstance(value, str):
        return str(value)
    is_whole = isinstance(value, float | np.floating) and float(value).is_integer()
    if is_whole or isinstance(value, int | np.integer | np.bool_):
        return str(int(value))
    raise InputTypeError(f"a symbol is a string or a whole number, not {brief(value)}")


def default_wall(symbols: Iterable[str]) -> str | None:
    """The wall of a map with these symbols, if that goes without saying."""
    terrain = set(symbols) - MARKERS
    for alphabet in ALPHABETS:
        if terrain.issubset(alphabet):
            return alphabet[1]
    return None


def _items(spelling: str) -> list[str]:
    """A separator counts only between items, so that "," and "# " can name a comma and a space."""
    items = _BETWEEN_ITEMS.split(spelling)
    if len(items) > 1 and any(len(item) > 1 and _WORD.fullmatch(item) for item in items):
        return list(filter(None, items))  # As in "10,".
    return items if all(items) else [spelling]


def _symbols_in(item: str) -> list[str]:
    if not _WORD.fullmatch(item):
        return list(item)
    # A file's 1.0 and True are read as 1, and an array of strings keeps them as they are.
    as_read = _TRUTHS.get(item, re.sub(r"\.0+$", "", item))
    return [item, as_read]


def _require_one_reading(spelling: str, meant: Symbols, present: Collection[str]) -> None:
    if len(spelling) < 2:
        return
    items = _items(spelling)
    for whole in {spelling, *items}:
        if whole in present and whole not in meant:
            raise _two_readings(whole, [symbol for item in _items(whole) for symbol in _symbols_in(item)])
    # Nobody lists a character twice, so "255" and "tree" can only be one symbol.
    could_be_characters = len(set(spelling)) == len(spelling) and not re.fullmatch(r"-\d+|.*\.0+", spelling)
    is_absent = spelling in meant and not any(symbol in present for symbol in _symbols_in(spelling))
    if could_be_characters and is_absent and any(char in present and char not in meant for char in spelling):
        raise _two_readings(spelling, list(spelling))
    for separator in set("".join(_BETWEEN_ITEMS.findall(spelling))) if len(items) > 1 else ():
        if separator in present and separator not in meant:
            raise InputError(
                f"the map has cells of {separator!r}, so in {brief(spelling)} that could be a symbol or a "
                f"separator; write a list such as {items!r} or {[*items, separator]!r}, or repeat the option"
            )


def _two_readings(spelling: str, parts: list[str]) -> InputError:
    parts = list(dict.fromkeys(parts))
    one = f"{[spelling]!r}" + (f" or {spelling + ','!r}" if _WORD.fullmatch(spelling) else "")
    return InputError(
        f"{brief(spelling)} could be one symbol or several, and on this map that makes a difference; "
        f"write {one} for the one, and {parts!r} or {','.join(parts)!r} for several"
    )


def _require_right_case(spelling: str, meant: Symbols, present: Collection[str]) -> None:
    """Naming x on a map of X would silently leave it with no walls."""
    if spelling.upper() == spelling.lower():
        return
    unnamed = {symbol.lower(): symbol for symbol in present if symbol not in meant}
    for symbol in meant:
        if symbol not in present and symbol.lower() in unnamed:
            twin = unnamed[symbol.lower()]
            raise InputError(
                f"the map has no {symbol!r}, but it has {twin!r}; name {twin!r} if that is what you meant, "
                f"or write the list {[symbol]!r} if it is not"
            )

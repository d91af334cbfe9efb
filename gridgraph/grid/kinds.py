"""Kinds of cell. Two cells are of one kind if a rule's `step` cannot tell them apart."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np

from gridgraph._core.box import Numeral
from gridgraph._util import limits
from gridgraph._util.arrays import AnyArray, Bools, Ints, frozen
from gridgraph.errors import RuleError, brief

COORDINATES = ("level", "row", "col")
_FEW_PAIRS = 2**12


def for_rules(symbol: str) -> str:
    """A symbol as a rule is given it."""
    return Numeral(symbol) if symbol.removeprefix("-").isdecimal() else symbol


@dataclass(frozen=True, slots=True, eq=False)
class Cell:
    """What `step` sees of a cell: `symbol`, `wall`, and each of the grid's masks by its name.

    The number 7 has the symbol "7".
    """

    symbol: str
    wall: bool
    _masks: tuple[tuple[str, bool], ...] = field(default=(), repr=False)
    _numbers: tuple[str, ...] = field(default=(), repr=False)  # Only for the error below.
    # The counted masks that the move to this cell passes over, in the cells that it needs clear.
    _passed: frozenset[Any] = field(default=frozenset(), repr=False)

    def __eq__(self, other: object) -> bool:
        if isinstance(other, str | int):
            raise RuleError(f"a cell never equals {brief(other)}; compare its .symbol, or test its .wall")
        if not isinstance(other, Cell):
            return NotImplemented
        return (self.symbol, self.wall, self._masks) == (other.symbol, other.wall, other._masks)

    def __hash__(self) -> int:
        return hash(self.symbol)  # So `there in {"#"}` comes to __eq__, and is refused too.

    def __bool__(self) -> bool:
        raise RuleError("a cell is neither true nor false; test its .wall, or compare its .symbol")

    def __getattr__(self, name: str) -> bool:
        for mask, value in self._masks:
            if mask == name:
                return value
        if name in self._numbers or name in COORDINATES:
            raise AttributeError(
                f"{name!r} is a number, and step sees only symbols and masks; read it in weight, "
                "or put a bool array made from it in the grid's data"
            )
        known = ", ".join(("symbol", "wall", *(mask for mask, _ in self._masks if mask[0] != "_")))
        raise AttributeError(f"the grid has no mask {name!r}; a cell has {known}")

    def __setstate__(self, state: list[Any]) -> None:
        Cell.__init__(self, *state)  # A pickle of format 1 has only the first two fields.

    def opened(self) -> Cell:
        """The same cell if it were no wall."""
        is_blank = not isinstance(self._masks, tuple)  # See machines/transcript.py. It must stay unread.
        return self if is_blank or not self.wall else replace(self, wall=False)

    def after_passing(self, masks: frozenset[Any]) -> Cell:
        """The same cell, as a move sees it that passes over these masks."""
        return replace(self, _passed=masks) if masks else self


class Legend(NamedTuple):
    """Describes the kinds of a grid. Grids with equal legends share a rule's table."""

    symbols: tuple[str, ...]  # [kind]
    walls: tuple[bool, ...]  # [kind]
    masks: tuple[tuple[str, tuple[bool, ...]], ...] = ()  # Each mask's name, and its value for each kind.
    numbers: tuple[str, ...] = ()  # The names of the other data.

    def cells(self) -> tuple[Cell, ...]:
        """A cell of each kind."""
        names = [name for name, _ in self.masks]
        kinds = zip(self.symbols, self.walls, *(values for _, values in self.masks), strict=True)
        return tuple(
            Cell(for_rules(symbol), wall, tuple(zip(names, values, strict=True)), self.numbers)
            for symbol, wall, *values in kinds
        )

    def of_kinds(self, kinds: list[int]) -> Legend:
        """The legend of finer kinds, each of which is like one of these."""

        def chosen(values: tuple[Any, ...]) -> tuple[Any, ...]:
            return tuple(map(values.__getitem__, kinds))

        masks = tuple((name, chosen(values)) for name, values in self.masks)
        return Legend(chosen(self.symbols), chosen(self.walls), masks, self.numbers)

    def with_mask(self, name: str, values: Iterable[Any]) -> Legend:
        """With one more value that `step` can read, given for each kind."""
        return self._replace(masks=tuple(sorted((dict(self.masks) | {name: tuple(values)}).items())))

    def outside(self) -> Cell:
        """What a move sees when it looks past the edge."""
        return Cell("", True, tuple((name, False) for name, _ in self.masks), self.numbers)


def masks_in(data: Mapping[str, AnyArray]) -> dict[str, Bools]:
    """The bool arrays of a grid's data, in its order."""
    return {name: array for name, array in data.items() if array.dtype == np.bool_}


def split_kinds(
    codes: AnyArray,
    symbols: tuple[str, ...],
    wall_symbols: tuple[str, ...],
    wall_mask: Bools | None,
    data: Mapping[str, AnyArray],
) -> tuple[AnyArray, Legend]:
    """The kind of each cell of a grid that has masks, and the legend of those kinds."""
    masks = dict(sorted(masks_in(data).items()))
    splitters = masks if wall_mask is None else {**masks, "wall": wall_mask}
    kinds, rows = split_by_masks(codes, len(symbols), splitters)
    kind_symbols = tuple(symbols[code] for code in rows[:, 0])
    values = {name: tuple(map(bool, column)) for name, column in zip(splitters, rows.T[1:], strict=True)}
    walls = values.pop("wall", tuple(symbol in wall_symbols for symbol in kind_symbols))
    numbers = tuple(sorted(data.keys() - masks.keys()))
    return frozen(kinds), Legend(kind_symbols, walls, tuple(values.items()), numbers)


def split_by_masks(codes: AnyArray, count: int, masks: Mapping[Any, Bools]) -> tuple[AnyArray, AnyArray]:
    """Split `count` codes wherever a mask tells their cells apart.

    Returns the new code of each cell, and for each new code a row: its old code, then each mask's value.
    """
    rows = np.arange(count)[:, None]
    for mask in masks.values():
        codes, old, value = split_by_numbers(codes, len(rows), mask)
        rows = np.column_stack((rows[old], value))
        limits.require_at_most(
            len(rows), limits.MAX_SYMBOLS, "combinations of symbols and masks", "put fewer masks in data"
        )
    return codes, rows


def split_by_numbers(codes: AnyArray, count: int, numbers: AnyArray) -> tuple[AnyArray, Ints, Ints]:
    """Split `count` codes wherever their cells have different whole numbers, none of which is negative.

    Returns the new code of each cell, and for each new code its old code and its number. A code is split
    where it stands, since the kinds of one symbol must stay together.
    """
    span = int(numbers.max()) + 1
    pairs = codes.astype(np.min_scalar_type(count * span)) * span
    np.add(pairs, numbers, out=pairs, casting="unsafe")
    if count * span <= max(pairs.size, _FEW_PAIRS):  # Ticking them off is faster than sorting.
        is_present = np.zeros(count * span, np.bool_)
        is_present[pairs] = True
        present, index, new_code = np.flatnonzero(is_present), pairs, is_present.cumsum() - 1
    else:
        present, index = np.unique(pairs, return_inverse=True)
        new_code = np.arange(len(present))
    old, number = np.divmod(present.astype(np.int64), span)
    return new_code.astype(np.min_scalar_type(len(present) - 1))[index].reshape(codes.shape), old, number

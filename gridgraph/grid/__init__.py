"""Grid: a rectangle of symbols, some of which are walls."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable
from functools import cached_property
from typing import Any, NamedTuple, NoReturn

import numpy as np

from gridgraph._util.arrays import AnyArray, Bools, first_position, frozen
from gridgraph.errors import InputError, InputTypeError, brief
from gridgraph.grid.encoding import ALPHABETS, GOAL, MARKERS, START, default_wall, encode

Position = tuple[int, int]
SymbolSet = str | int | Iterable[str | int]

# A list of numbers, a negative one, or one in which a digit is repeated.
_NUMBERS = re.compile(r"-?\d+(,-?\d+)+|-\d+|\d*(\d)\d*\2\d*")


class Grid:
    """An immutable map.

    `cells` is a 2-D array of bools, whole numbers or strings, nested lists, or a list of strings.
    `wall` names the symbols that are walls: "#X", [10, 11], or "" for none. Without it, a map of
    0 and 1 has 1 as its wall, a map of . and # has #, and any other symbol but S and G is refused.
    With `markers=False`, S and G are terrain and do not mark the start and the goal.

    >>> grid = Grid(["S#.", "..G"])
    >>> grid.shape, grid.symbols, grid.wall_symbols
    ((2, 3), ('#', '.', 'G', 'S'), ('#',))
    >>> grid.walls.astype(int)
    array([[0, 1, 0],
           [0, 0, 0]])
    """

    shape: tuple[int, int]
    symbols: tuple[str, ...]  # Those present.
    wall_symbols: tuple[str, ...]  # Those of `symbols` that are walls.
    codes: AnyArray  # For each cell, the index of its symbol.
    markers: bool

    def __init__(self, cells: Any, wall: SymbolSet | None = None, *, markers: bool = True) -> None:
        if isinstance(cells, Grid):
            codes, symbols, markers = cells.codes, cells.symbols, markers and cells.markers
            wall = cells.wall_symbols if wall is None else wall
        else:
            codes, symbols = encode(cells)
        if wall is None:
            wall_symbols = _default_walls(codes, symbols)
        else:
            wall_symbols = tuple(filter(symbol_set(wall, symbols).__contains__, symbols))
        self.__setstate__((codes, symbols, wall_symbols, markers))

    @classmethod
    def from_text(cls, text: str, wall: SymbolSet | None = None) -> Grid:
        """The grid that `read_grid` would read from a file with this text."""
        return map_from_text(text, wall).grid

    @cached_property
    def walls(self) -> Bools:
        """Which cells are walls."""
        return frozen(self.mask(self.wall_symbols))

    @cached_property
    def start(self) -> Position:
        """The default start: the map's S, else the top-left corner."""
        return self._marked(START, "start") or (0, 0)

    @cached_property
    def goal(self) -> Position:
        """The default goal: the map's G, else the bottom-right corner."""
        return self._marked(GOAL, "goal") or (self.shape[0] - 1, self.shape[1] - 1)

    def mask(self, symbols: SymbolSet) -> Bools:
        """Which cells hold one of these symbols. It can be passed as `start` or `goal`."""
        named = symbol_set(symbols, self.symbols)
        chosen = [code for code, symbol in enumerate(self.symbols) if symbol in named]
        if chosen == [1] and len(self.symbols) == 2:
            return self.codes.view(np.bool_)
        if len(chosen) > 8:
            return np.isin(np.arange(len(self.symbols)), chosen)[self.codes]
        mask = np.zeros(self.shape, np.bool_) if not chosen else self.codes == chosen[0]
        for code in chosen[1:]:
            mask |= self.codes == code
        return mask

    def symbol(self, row: int, col: int) -> str:
        """The symbol of one cell."""
        if not all(
            isinstance(at, int | np.integer) and 0 <= at < side
            for at, side in zip((row, col), self.shape, strict=True)
        ):
            raise InputError(
                f"{brief((row, col))} is not a cell of the {self.shape[0]} x {self.shape[1]} grid"
            )
        return self.symbols[int(self.codes[row, col])]

    def to_array(self) -> AnyArray:
        """The symbols, as a new 2-D array of strings."""
        symbols: AnyArray = np.array(self.symbols)[self.codes]
        return symbols

    def to_text(self) -> str:
        """One line per row, with spaces between the cells if a symbol is longer than one character."""
        cells = self.to_array()
        if all(len(symbol) == 1 for symbol in self.symbols):
            return "\n".join(cells.view(f"U{self.shape[1]}").ravel().tolist())
        return "\n".join(map(" ".join, cells.tolist()))

    def _marked(self, marker: str, role: str) -> Position | None:
        if not self.markers or marker not in self.symbols or marker in self.wall_symbols:
            return None
        first, *others = [divmod(int(cell), self.shape[1]) for cell in np.flatnonzero(self.mask(marker))[:2]]
        if others:
            raise InputError(
                f"the map has {marker} at {first} and again at {others[0]}; choose with {role}= or --{role}, "
                f"or use them all with {role}=grid.mask({marker!r})"
            )
        return first

    def __getstate__(self) -> tuple[Any, ...]:
        return self.codes, self.symbols, self.wall_symbols, self.markers

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        codes, symbols, wall_symbols, markers = state
        vars(self).update(
            codes=frozen(codes),
            shape=codes.shape,
            symbols=symbols,
            wall_symbols=wall_symbols,
            markers=markers,
        )

    def __setattr__(self, name: str, value: object = None) -> NoReturn:
        raise AttributeError("a Grid is immutable; build a new one")

    __delattr__ = __setattr__

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Grid):
            return NotImplemented
        if self._outline() != other._outline():
            return False
        recoded = np.array([other.symbols.index(symbol) for symbol in self.symbols], other.codes.dtype)
        return np.array_equal(recoded[self.codes], other.codes)

    def __hash__(self) -> int:
        return hash(self._outline())

    def _outline(self) -> tuple[object, ...]:
        return self.shape, frozenset(self.symbols), frozenset(self.wall_symbols), self.markers

    def __repr__(self) -> str:
        return f"<Grid {self.shape[0]} x {self.shape[1]}, wall={list(self.wall_symbols)}>"

    def _repr_html_(self) -> str:
        from gridgraph.draw.html import map_figure

        return map_figure(repr(self)[1:-1], self.codes, self.symbols, self.wall_symbols, self.walls)


class MapFile(NamedTuple):
    """A grid, and the number of walls to break if its file gives one."""

    grid: Grid
    budget: int | None = None


class UnknownSymbolError(InputError):
    """A symbol could be a wall or not, and the user has not said which."""

    row = 0


def map_from_text(text: str, wall: SymbolSet | None = None) -> MapFile:
    """The map in a text of any of the forms in docs/maps.md."""
    from gridgraph.io.text import parse_map

    if not isinstance(text, str):
        raise InputTypeError(f"from_text takes a string, not {type(text).__name__}; read_grid takes a file")
    if wall is not None and not isinstance(wall, str):
        wall = symbol_set(wall)  # An iterator can be read only once.
    parsed = parse_map(text, _as_written(wall, text) if isinstance(wall, str) else wall)
    try:
        grid = Grid(parsed.cells, parsed.wall if wall is None else wall, markers=parsed.markers)
    except UnknownSymbolError as error:
        if parsed.lines is None:
            raise
        raise UnknownSymbolError(f"{parsed.lines.where(error.row)}: {error}") from None
    return MapFile(grid, parsed.budget)


def _as_written(wall: str, text: str) -> frozenset[str]:
    """What a string names, before the symbols are known: "10,11" must not make the comma a wall."""
    is_list = re.fullmatch(r"-?\w+(,-?\w+)+", wall)
    is_word = len(wall) > 1 and wall.isalpha() and re.search(rf"\b{wall}\b", text)
    return frozenset(wall.split(",") if is_list or is_word else wall)


def symbol_set(named: SymbolSet, present: Collection[str] = ()) -> frozenset[str]:
    """The symbols that a user named. A string names each of its characters, unless it can only be
    numbers ("255", "-1", "10,11") or spells longer symbols that are `present` ("10", "tree").
    """
    if isinstance(named, bytes):
        named = named.decode("latin-1")
    if isinstance(named, str):
        parts = named.split(",")
        spelt = _NUMBERS.fullmatch(named) or any(len(part) > 1 and part in present for part in parts)
        return frozenset(parts if spelt else named)
    symbols = []
    if isinstance(named, np.ndarray):
        named = named.ravel().tolist()
    for symbol in named if isinstance(named, Iterable) else [named]:
        if not isinstance(symbol, str | int | np.integer | np.bool_):
            raise InputTypeError(f"a symbol is a string or a whole number, not {brief(symbol)}")
        symbols.append(symbol if isinstance(symbol, str) else str(int(symbol)))
    return frozenset(symbols)


def _default_walls(codes: AnyArray, symbols: tuple[str, ...]) -> tuple[str, ...]:
    if symbols == ALPHABETS[0]:
        return symbols[1:]
    if wall := default_wall(symbols):
        return (wall,) if wall in symbols else ()
    # The stray symbol is the one outside the alphabet that most of the map uses.
    outside = [np.array([symbol not in MARKERS.union(pair) for symbol in symbols]) for pair in ALPHABETS]
    row, col = first_position(min((is_stray[codes] for is_stray in outside), key=np.count_nonzero))
    error = UnknownSymbolError(
        f"unknown symbol {brief(symbols[codes[row, col]])} at row {row}, column {col} (counting from 0); "
        "a map is 0 and 1, or . and #, unless you say which symbols are walls with wall= or --wall"
    )
    error.row = row
    raise error

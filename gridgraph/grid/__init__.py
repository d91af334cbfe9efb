"""Grid: a box of symbols, some of which are walls, with any arrays that go with it."""

from __future__ import annotations

from collections.abc import Mapping
from types import MappingProxyType
from typing import Any, NoReturn

import numpy as np

from gridgraph._core.reach.neighbours import Box
from gridgraph._util.arrays import AnyArray, Bools, first_position, frozen
from gridgraph._util.lazy import lazy
from gridgraph._util.words import describe_position, format_shape
from gridgraph.errors import InputError, UnknownSymbolError, brief
from gridgraph.grid.data import Summary, as_wall_mask, as_wrap, checked_data, widened
from gridgraph.grid.encoding import encode, require_plain_rows
from gridgraph.grid.kinds import Legend, split_by_masks
from gridgraph.grid.symbols import (
    ALPHABETS,
    GOAL,
    MARKERS,
    START,
    SymbolSet,
    default_wall,
    parse_symbols,
)

Position = tuple[int, ...]  # (row, col), or (level, row, col).
Walls = SymbolSet | Bools  # What a user may give as wall=.

_NO_DATA: Mapping[str, AnyArray] = MappingProxyType({})


class Grid:
    """An immutable map.

    `cells` is a 2-D or 3-D array of bools, whole numbers or strings, nested lists, or a list of strings.

    - `wall` names the symbols that are walls ("#X", [10, 11], or "" for none), or is a bool mask. Without
      it, a map of 0 and 1 has 1 as its wall, a map of . and # has #, and any other symbol but S and G is
      refused.
    - With `markers=False`, S and G are terrain and do not mark the start and the goal.
    - `data` holds named arrays of the grid's shape: bool masks for `step`, and numbers for `weight`.
    - `wrap` joins opposite edges. It is one bool, or one for each axis.

    >>> grid = Grid(["S#.", "..G"])
    >>> grid.shape, grid.symbols, grid.wall_symbols
    ((2, 3), ('#', '.', 'G', 'S'), ('#',))
    >>> grid.walls.astype(int)
    array([[0, 1, 0],
           [0, 0, 0]])
    """

    shape: tuple[int, ...]
    symbols: tuple[str, ...]  # Those present.
    wall_symbols: tuple[str, ...]  # Those of `symbols` whose cells are all walls.
    codes: AnyArray  # For each cell, the index of its symbol.
    markers: bool
    data: Mapping[str, AnyArray]
    wrap: tuple[bool, ...]
    _wall_mask: Bools | None  # Only where the symbols do not tell which cells are walls.

    def __init__(
        self,
        cells: Any,
        wall: Walls | None = None,
        *,
        markers: bool = True,
        data: Mapping[str, Any] | None = None,
        wrap: bool | tuple[bool, ...] | None = None,
    ) -> None:
        arrays: Mapping[str, AnyArray] = _NO_DATA
        if isinstance(cells, Grid):
            codes, symbols, arrays = cells.codes, cells.symbols, cells.data
            markers, wrap = markers and cells.markers, cells.wrap if wrap is None else wrap
            if wall is None:
                wall = cells.wall_symbols if cells._wall_mask is None else cells._wall_mask
        else:
            codes, symbols = encode(cells)
        if wall is None:
            wall_symbols, mask = _default_walls(codes, symbols), None
        else:
            wall_symbols, mask = _named_walls(cells, codes, symbols, wall)
        if data is not None:
            arrays = {**arrays, **checked_data(data, codes.shape)}
        self._set(codes, symbols, wall_symbols, markers, mask, arrays, wrap)

    @classmethod
    def from_text(cls, text: str, wall: Walls | None = None, *, markers: bool = True) -> Grid:
        """The grid that `read_grid` would read from a file with this text."""
        from gridgraph.io.maps import map_from_text

        return map_from_text(text, wall, markers=markers).grid

    @classmethod
    def from_costs(
        cls, costs: Any, *, data: Mapping[str, Any] | None = None, wrap: bool | tuple[bool, ...] = False
    ) -> Grid:
        """A grid for `Raster`, with `costs` as data["cost"]. NaN, infinite and masked cells are walls.

        >>> grid = Grid.from_costs([[1.5, np.nan], [2, 3]])
        >>> grid.walls.tolist(), grid.data["cost"][1].tolist()
        ([[False, True], [False, False]], [2.0, 3.0])
        """
        costs = widened(costs, "the costs")
        if costs.dtype == np.bool_:
            raise InputError("the costs are bools; Grid(array) makes walls of those that are true")
        walls = ~np.isfinite(costs)
        grid = cls(walls, data=data, wrap=wrap)
        if "cost" in grid.data:
            raise InputError('data["cost"] is where the costs go; give that array another name')
        if (negative := (costs < 0) & ~walls).any():
            where = first_position(negative)
            raise InputError(
                f"the cost at {where} is {costs[where]}, and a cost cannot be negative; "
                "if that value stands for no data, make it NaN or mask it"
            )
        vars(grid)["data"] = MappingProxyType({"cost": costs, **grid.data})
        return grid

    @lazy
    def walls(self) -> Bools:
        """Which cells are walls."""
        return frozen(self._cells_with(self.wall_symbols)) if self._wall_mask is None else self._wall_mask

    @lazy
    def start(self) -> Position:
        """The default start: the map's S, or the first corner if it marks neither end."""
        return self._default_end("start", START, (0,) * len(self.shape))

    @lazy
    def goal(self) -> Position:
        """The default goal: the map's G, or the last corner if it marks neither end."""
        return self._default_end("goal", GOAL, tuple([side - 1 for side in self.shape]))

    def mask(self, symbols: SymbolSet) -> Bools:
        """Which cells hold one of these symbols. It can be passed as `start` or `goal`."""
        named = parse_symbols(symbols)
        named.require_clear(self.symbols)
        return self._cells_with(named)

    def named_mask(self, name: str) -> Bools:
        """The walls for "wall", and else that mask of the data."""
        return self.walls if name == "wall" else self.data[name]

    def summarise(self, name: str) -> Summary:
        """A few facts about the numbers in data[name]. They are found once."""
        summaries: dict[str, Summary] = vars(self).setdefault("_summaries", {})
        if name not in summaries:
            summaries[name] = Summary.of(self.data[name])
        return summaries[name]

    def symbol(self, *position: int) -> str:
        """The symbol of the cell at (row, col), or at (level, row, col)."""
        try:
            if len(position) == len(self.shape) and min(position) >= 0:
                return self.symbols[self.codes.item(position)]  # type: ignore[no-any-return]
        except (IndexError, OverflowError, TypeError, ValueError):
            pass
        raise self._no_cell(position)

    def neighbours(self, here: Position) -> list[Position]:
        """The cells that share a side with this one, across the edge if the grid wraps. Walls are included.

        >>> Grid(["01", "00"]).neighbours((0, 0))
        [(0, 1), (1, 0)]
        """
        try:
            return self._box.neighbours(here)
        except (OverflowError, TypeError, ValueError):
            raise self._no_cell(here) from None

    def to_array(self) -> AnyArray:
        """The symbols, as a new array of strings."""
        symbols: AnyArray = np.array(self.symbols)[self.codes]
        return symbols

    def to_text(self) -> str:
        """One line per row, with spaces between the cells if a symbol is longer than one character.

        A blank line separates the levels of a 3-D grid.
        """
        levels = self.to_array().reshape(-1, *self.shape[-2:])
        if all(len(symbol) == 1 for symbol in self.symbols):
            rows = levels.view(f"U{self.shape[-1]}")[..., 0].tolist()
        else:
            rows = [list(map(" ".join, level)) for level in levels.tolist()]
        return "\n\n".join(map("\n".join, rows))

    def _no_cell(self, position: object) -> InputError:
        return InputError(f"{brief(position)} is not a cell of the {format_shape(self.shape)} grid")

    @lazy
    def _box(self) -> Box:
        return Box(self.shape, self.wrap)

    @lazy
    def _opened(self) -> Grid:
        """The same grid with no walls."""
        opened = object.__new__(Grid)
        opened._set(self.codes, self.symbols, (), self.markers, None, self.data, self.wrap)
        return opened

    def _cells_with(self, symbols: frozenset[str] | tuple[str, ...]) -> Bools:
        chosen = [code for code, symbol in enumerate(self.symbols) if symbol in symbols]
        if chosen == [1] and len(self.symbols) == 2:
            return self.codes.view(np.bool_)
        if len(chosen) > 8:
            return np.isin(np.arange(len(self.symbols)), chosen)[self.codes]
        mask = np.zeros(self.shape, np.bool_) if not chosen else self.codes == chosen[0]
        for code in chosen[1:]:
            mask |= self.codes == code
        return mask

    def _default_end(self, role: str, marker: str, corner: Position) -> Position:
        if not self.markers or MARKERS.isdisjoint(self.symbols):
            return corner
        marked = MARKERS.intersection(self.symbols).difference(self.wall_symbols)
        if marker not in marked:
            if marked:
                raise self._missing_end(role, marker, *marked)
            return corner
        first, *others = map(tuple, np.argwhere(self._cells_with((marker,)))[:2].tolist())
        if others:
            raise InputError(
                f"the map has {marker} at {first} and again at {others[0]}; choose with {role}= or --{role}, "
                f"or use them all with {role}={marker!r}"
            )
        return first

    def _missing_end(self, role: str, marker: str, other: str) -> InputError:
        """The likeliest stand-in for a missing marker is a symbol that occurs once."""
        counts = dict(zip(self.symbols, np.bincount(self.codes.ravel()).tolist(), strict=True))
        spare = [symbol for symbol in counts if symbol not in (other, *self.wall_symbols, ".", "0", " ")]
        lone = sorted((symbol for symbol in spare if counts[symbol] == 1), key=lambda symbol: symbol != "E")
        by_symbol = f"its symbol (--{role} {lone[0]}, or {role}={lone[0]!r} in Python) or " if lone else ""
        return InputError(
            f"the map marks {other} but has no {marker}, so the {role} is not known; give {by_symbol}its "
            f"position (--{role} ROW,COL or {role}=), or --no-markers (markers=False) if {other} is terrain"
        )

    # A rule's table is by kind of cell, which is the symbol unless masks tell its cells apart.

    @lazy
    def legend(self) -> Legend:
        """What each kind of cell is."""
        if self.data or self._wall_mask is not None:
            return self._split_kinds[1]
        return Legend(self.symbols, tuple(map(self.wall_symbols.__contains__, self.symbols)))

    @property
    def kinds(self) -> AnyArray:
        """For each cell, the index of its kind in `legend`."""
        return self._split_kinds[0] if self.data or self._wall_mask is not None else self.codes

    @lazy
    def _split_kinds(self) -> tuple[AnyArray, Legend]:
        masks = {name: array for name, array in sorted(self.data.items()) if array.dtype == np.bool_}
        splitters = masks if self._wall_mask is None else {**masks, "wall": self._wall_mask}
        kinds, rows = split_by_masks(self.codes, len(self.symbols), splitters)
        symbols = tuple(self.symbols[code] for code in rows[:, 0])
        values = {name: tuple(map(bool, column)) for name, column in zip(splitters, rows.T[1:], strict=True)}
        walls = values.pop("wall", tuple(symbol in self.wall_symbols for symbol in symbols))
        numbers = tuple(sorted(self.data.keys() - masks.keys()))
        return frozen(kinds), Legend(symbols, walls, tuple(values.items()), numbers)

    def _set(
        self,
        codes: AnyArray,
        symbols: tuple[str, ...],
        wall_symbols: tuple[str, ...],
        markers: bool,
        wall_mask: Bools | None = None,
        data: Mapping[str, AnyArray] = _NO_DATA,
        wrap: object = None,
    ) -> None:
        vars(self).update(
            codes=frozen(codes),
            shape=codes.shape,
            symbols=symbols,
            wall_symbols=wall_symbols,
            markers=markers,
            _wall_mask=None if wall_mask is None else frozen(wall_mask),
            data=MappingProxyType({name: frozen(data[name]) for name in data}) if data else _NO_DATA,
            wrap=(False,) * codes.ndim if wrap is None else as_wrap(wrap, codes.ndim),
        )

    def __getstate__(self) -> tuple[Any, ...]:
        cells = self.codes, self.symbols, self.wall_symbols, self.markers
        return *cells, self._wall_mask, dict(self.data), self.wrap

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        self._set(*state)  # A pickle of format 1 has only the first four.

    def __setattr__(self, name: str, value: object = None) -> NoReturn:
        raise AttributeError("a Grid is immutable; build a new one")

    __delattr__ = __setattr__

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Grid):
            return NotImplemented
        if self is other or self._outline() != other._outline():
            return self is other
        recoded = np.array([other.symbols.index(symbol) for symbol in self.symbols], other.codes.dtype)
        pairs = [(recoded[self.codes], other.codes), (self.walls, other.walls)]
        pairs += [(self.data[name], other.data[name]) for name in self.data]
        return all(np.array_equal(own, others, equal_nan=own.dtype.kind == "f") for own, others in pairs)

    def __hash__(self) -> int:
        return hash(self._outline())

    def _outline(self) -> tuple[object, ...]:
        names = map(frozenset, (self.symbols, self.wall_symbols, self.data))
        return self.shape, self.markers, self.wrap, *names

    def __repr__(self) -> str:
        parts = [format_shape(self.shape)]
        parts.append(f"wall={list(self.wall_symbols) if self._wall_mask is None else '<mask>'}")
        parts += [f"data={list(self.data)}"] * bool(self.data) + [f"wrap={self.wrap}"] * any(self.wrap)
        return f"<Grid {', '.join(parts)}>"

    def _repr_html_(self) -> str:
        from gridgraph.draw.html import map_figure

        return map_figure(repr(self)[1:-1], self)


def _named_walls(
    cells: object, codes: AnyArray, symbols: tuple[str, ...], wall: Any
) -> tuple[tuple[str, ...], Bools | None]:
    """The symbols whose cells are all walls, and the mask if those are not all of the walls."""
    if (mask := as_wall_mask(wall, codes.shape)) is None:
        named = parse_symbols(wall)
        require_plain_rows(cells, symbols, named)
        named.require_clear(symbols, as_walls=True)
        return tuple(filter(named.__contains__, symbols)), None
    _, rows = split_by_masks(codes, len(symbols), {"wall": mask})
    somewhere_open = {code for code, is_wall in rows.tolist() if not is_wall}
    wall_symbols = tuple(symbol for code, symbol in enumerate(symbols) if code not in somewhere_open)
    return wall_symbols, mask if len(rows) > len(symbols) else None


def _default_walls(codes: AnyArray, symbols: tuple[str, ...]) -> tuple[str, ...]:
    if symbols == ALPHABETS[0]:
        return symbols[1:]
    if wall := default_wall(symbols):
        return (wall,) if wall in symbols else ()
    require_plain_rows(None, symbols, frozenset(wall for _, wall in ALPHABETS))
    # The stray symbol is the one outside the alphabet that most of the map uses.
    outside = [np.array([symbol not in MARKERS.union(pair) for symbol in symbols]) for pair in ALPHABETS]
    where = first_position(min((is_stray[codes] for is_stray in outside), key=np.count_nonzero))
    error = UnknownSymbolError(
        f"unknown symbol {brief(symbols[codes[where]])} at {describe_position(where)} (counting from 0); "
        "a map is 0 and 1, or . and #, unless you say which symbols are walls with wall= or --wall"
    )
    error.row = where[-2]
    raise error

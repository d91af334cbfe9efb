"""Grid: a box of symbols, some of which are walls, with any arrays that go with it."""

from __future__ import annotations

from collections.abc import Mapping
from types import MappingProxyType
from typing import Any, NoReturn

import numpy as np

from gridgraph._core.box import Box
from gridgraph._util.arrays import AnyArray, Bools, first_position, frozen
from gridgraph._util.lazy import lazy
from gridgraph._util.memo import Derives
from gridgraph._util.memory import guarded_methods
from gridgraph._util.words import format_shape
from gridgraph.errors import InputError
from gridgraph.grid.data import as_wrap, checked_data, widened
from gridgraph.grid.encoding import cells_with, encode
from gridgraph.grid.kinds import Legend, for_rules, split_kinds
from gridgraph.grid.markers import default_end
from gridgraph.grid.symbols import GOAL, START, SymbolSet, parse_symbols
from gridgraph.grid.walls import default_walls, named_walls

Position = tuple[int, ...]  # (row, col), or (level, row, col).
Walls = SymbolSet | Bools  # What a user may give as wall=.

_NO_DATA: Mapping[str, AnyArray] = MappingProxyType({})


@guarded_methods(but=("neighbours", "symbol", "named_mask", "summarise", "derived"))
class Grid(Derives):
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

    # `_prepared` has the grid's Prepared forms. These are slots, so that `_twin` does not share them.
    __slots__ = ("_is_twin", "_prepared")
    _prepared: dict[object, Any]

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
            markers = markers and cells.markers
            if wrap is None:
                wrap = cells.wrap
            if wall is None:
                wall = cells.wall_symbols if cells._wall_mask is None else cells._wall_mask
        else:
            codes, symbols = encode(cells)
        if wall is None:
            wall_symbols, mask = default_walls(codes, symbols), None
        else:
            wall_symbols, mask = named_walls(cells, codes, symbols, wall)
        if data is not None:
            arrays = {**arrays, **checked_data(data, codes.shape)}
        self._set(codes, symbols, wall_symbols, markers, mask, arrays, wrap)
        if hasattr(cells, "_share_place"):  # A georeferenced raster or a ROS map.
            cells._share_place(self)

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
        if self._wall_mask is not None:
            return self._wall_mask
        return frozen(cells_with(self.codes, self.symbols, self.wall_symbols))

    @lazy
    def start(self) -> Position:
        """The default start: the map's S, or the first corner if it marks neither end."""
        return default_end(self, "start", START, (0,) * len(self.shape))

    @lazy
    def goal(self) -> Position:
        """The default goal: the map's G, or the last corner if it marks neither end."""
        return default_end(self, "goal", GOAL, tuple([side - 1 for side in self.shape]))

    @lazy
    def legend(self) -> Legend:
        """What each kind of cell is. Each symbol is one kind, unless masks tell its cells apart."""
        if self.data or self._wall_mask is not None:
            return self._split_kinds[1]
        return Legend(self.symbols, tuple(map(self.wall_symbols.__contains__, self.symbols)))

    @lazy
    def kinds(self) -> AnyArray:
        """For each cell, the index of its kind in `legend`."""
        return self._split_kinds[0] if self.data or self._wall_mask is not None else self.codes

    def mask(self, symbols: SymbolSet) -> Bools:
        """Which cells hold one of these symbols. It can be passed as `start` or `goal`."""
        named = parse_symbols(symbols)
        named.require_unambiguous(self.symbols)
        return cells_with(self.codes, self.symbols, named)

    def named_mask(self, name: str) -> Bools:
        """The mask of this name in the data, or the walls if the name is "wall"."""
        return self.walls if name == "wall" else self.data[name]

    def symbol(self, *position: int) -> str:
        """The symbol of the cell at (row, col), or at (level, row, col)."""
        return self._box.symbol(*position)

    def neighbours(self, here: Position) -> list[Position]:
        """The cells that share a side with this one, across the edge if the grid wraps. Walls are included.

        >>> Grid(["01", "00"]).neighbours((0, 0))
        [(0, 1), (1, 0)]
        """
        return self._box.neighbours(here)

    def to_array(self) -> AnyArray:
        """The symbols, as a new array of strings."""
        symbols: AnyArray = np.array(self.symbols)[self.codes]
        return symbols

    def to_text(self) -> str:
        """One line per row, with spaces between the cells if a symbol is longer than one character.

        Rows that `from_text` would read as another map, such as `11` above `10` in one column, are written
        as JSON. A blank line separates the levels of a 3-D grid.
        """
        levels = self.to_array().reshape(-1, *self.shape[-2:])
        if all(len(symbol) == 1 for symbol in self.symbols):
            rows = levels.view(f"U{self.shape[-1]}")[..., 0].tolist()
        else:
            rows = [list(map(" ".join, level)) for level in levels.tolist()]
        text = "\n\n".join(map("\n".join, rows))
        if len(self.shape) == 3:
            return text
        from gridgraph.io.maps import readable_text

        return readable_text(self, text)

    def _twin(self) -> Grid:
        """The same grid, for a Prepared to hold. A cycle back to this one would delay freeing its arrays."""
        if hasattr(self, "_is_twin"):  # A route's grid was passed back in. Twins of twins would never end.
            return self
        twin = object.__new__(type(self))
        object.__setattr__(twin, "_is_twin", True)
        object.__setattr__(twin, "__dict__", vars(self))
        object.__setattr__(twin, "_prepared", {})
        return twin

    def _with_kinds(self, kinds: AnyArray, legend: Legend) -> Grid:
        """An equal grid whose kinds are finer than they need be."""
        return self._copy(kinds=frozen(kinds), legend=legend)

    def _for_successors(self) -> Grid:
        """An equal grid whose methods are the kernel's own, which saves a call in a rule's inner loop.

        Its symbols refuse to be compared with a number, as a cell's do.
        """
        box = Box(self.codes, tuple(map(for_rules, self.symbols)), self.wrap)
        return self._copy(symbol=box.symbol, neighbours=box.neighbours)

    def _copy(self, **changes: object) -> Grid:
        other = object.__new__(type(self))
        vars(other).update(vars(self), _derived={}, **changes)
        object.__setattr__(other, "_prepared", {})
        return other

    def _only_level(self) -> Grid:
        """A 3-D grid of one level, as a flat grid with the same kinds."""
        flat, mask = object.__new__(Grid), None if self._wall_mask is None else self._wall_mask[0]
        data = {name: array[0] for name, array in self.data.items()}
        flat._set(self.codes[0], self.symbols, self.wall_symbols, self.markers, mask, data, self.wrap[1:])
        return flat._with_kinds(self.kinds[0], self.legend)

    @lazy
    def _box(self) -> Box:
        return Box(self.codes, self.symbols, self.wrap)

    @lazy
    def _split_kinds(self) -> tuple[AnyArray, Legend]:
        return split_kinds(self.codes, self.symbols, self.wall_symbols, self._wall_mask, self.data)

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
        object.__setattr__(self, "_prepared", {})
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
        if vars(self) is vars(other):
            return True
        if self._outline() != other._outline():
            return False
        recoded = np.array([other.symbols.index(symbol) for symbol in self.symbols], other.codes.dtype)
        pairs = [(recoded[self.codes], other.codes), (self.walls, other.walls)]
        pairs += [(self.data[name], other.data[name]) for name in self.data]
        return all(np.array_equal(own, others, equal_nan=own.dtype.kind == "f") for own, others in pairs)

    def __hash__(self) -> int:
        return hash(self._outline())

    def _outline(self) -> tuple[object, ...]:
        """What equal grids share that is quick to compare."""
        names = map(frozenset, (self.symbols, self.wall_symbols, self.data))
        return self.shape, self.markers, self.wrap, *names

    def __repr__(self) -> str:
        parts = [format_shape(self.shape)]
        parts.append(f"wall={list(self.wall_symbols) if self._wall_mask is None else '<mask>'}")
        if self.data:
            parts.append(f"data={list(self.data)}")
        if any(self.wrap):
            parts.append(f"wrap={self.wrap}")
        return f"<Grid {', '.join(parts)}>"

    def _repr_html_(self) -> str:
        from gridgraph.draw.html import map_figure

        return map_figure(repr(self)[1:-1], self)

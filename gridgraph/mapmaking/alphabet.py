"""Alphabet: what the maps for a question are made of, and Sketch: one such map."""

from __future__ import annotations

import itertools
import math
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from gridgraph._util.arrays import AnyArray, Ints
from gridgraph.errors import InputError, printable
from gridgraph.grid import Grid, Position
from gridgraph.grid.marks import without_marks
from gridgraph.grid.symbols import MARKERS
from gridgraph.mapmaking.patterns import Patterns
from gridgraph.mapmaking.shrinking import Arrange, followed

FLOOR = 0  # The index of the plainest kind of cell, and of the lowest number.
_MOST_KINDS_WITH_EVERY_MASK, _MOST_NUMBERS = 64, 32


class Kind(NamedTuple):
    symbol: str
    wall: bool
    masks: tuple[bool, ...] = ()


class Sketch(NamedTuple):
    """A map with its ends. `layers[0]` indexes an alphabet's kinds, and each further layer its numbers."""

    layers: Ints
    start: Position
    goal: Position | None = None

    @property
    def shape(self) -> tuple[int, ...]:
        return self.layers.shape[1:]

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    @property
    def complexity(self) -> tuple[int, ...]:
        """Simpler is fewer cells, then fewer that are not floor, then plainer ones, then flatter."""
        return self.size, int(np.count_nonzero(self.layers)), int(self.layers.sum()), *self.shape, *self.start

    def rearranged(self, arrange: Arrange) -> Sketch | None:
        """None if no cell is left."""
        sources = arrange(np.arange(self.size).reshape(self.shape))
        if sources.size == 0:
            return None
        layers = self.layers.reshape(len(self.layers), -1)[:, sources]
        return Sketch(layers, followed(self.start, self.shape, sources))


class Alphabet:
    """Kinds of cell, the first of which is the floor, and for each name in data the numbers to draw from."""

    def __init__(
        self,
        kinds: Sequence[Kind],
        masks: Sequence[str] = (),
        numbers: dict[str, AnyArray] | None = None,
        wrap: tuple[bool, ...] = (False, False),
        markers: Collection[str] = (),
    ) -> None:
        self.markers = sorted(markers)  # Those of its symbols that marked an end, in the grid that gave them.
        self.kinds, self.masks, self.numbers, self.wrap = list(kinds), masks, numbers or {}, wrap
        self.walls = np.array([kind.wall for kind in kinds])
        self._symbols = np.array([kind.symbol for kind in kinds])
        self._mask_values = np.array([kind.masks for kind in kinds], np.bool_).T
        self.catalogue = self.grid(self.in_a_row(range(len(kinds))))  # A grid with one cell of each kind.

    @classmethod
    def of_grid(cls, like: Grid, without: Collection[str] = ()) -> Alphabet:
        """The symbols, walls, masks and numbers of a grid, `without` the open cells of some symbols."""
        like = without_marks(like)
        legend, counts = like.legend, np.bincount(like.kinds.reshape(-1))
        masks = [name for name, _ in legend.masks]
        present = [
            Kind(legend.symbols[kind], legend.walls[kind], tuple(values[kind] for _, values in legend.masks))
            for kind in (-counts).argsort(kind="stable")
        ]
        kinds = [kind for kind in present if kind.wall or kind.symbol not in without]
        markers = MARKERS.intersection(kind.symbol for kind in kinds if like.markers and not kind.wall)
        if len(kinds) << len(masks) <= _MOST_KINDS_WITH_EVERY_MASK:  # A mask can lie on any cell.
            settings = list(itertools.product((False, True), repeat=len(masks)))
            kinds = list(dict.fromkeys(kind._replace(masks=each) for kind in kinds for each in settings))
        if all(kind.wall for kind in kinds):
            raise InputError("like has only walls, and a route must start on an open cell")
        kinds.sort(
            key=lambda kind: (kind.wall, kind.symbol in markers, sum(kind.masks), kind.symbol not in ".0 ")
        )
        numbers = {name: _some_values(like.data[name][~like.walls]) for name in legend.numbers}
        return cls(kinds, masks, numbers, like.wrap, markers)

    def with_floor_for(self, symbol: str) -> Ints | None:
        """[kind]: what it becomes if the floor's symbol replaces this one. None if that is no kind here."""
        floor = self.kinds[FLOOR].symbol
        replaced = [
            kind._replace(symbol=floor) if kind.symbol == symbol and not kind.wall else kind
            for kind in self.kinds
        ]
        if symbol == floor or not set(replaced).issubset(self.kinds):
            return None
        return np.array([self.kinds.index(kind) for kind in replaced])

    def grid(self, sketch: Sketch) -> Grid:
        """The map that a sketch stands for."""
        kinds = sketch.layers[0]
        walls = self.walls[kinds]
        return Grid(self._symbols[kinds], walls, markers=False, data=self._data(sketch), wrap=self.wrap)

    def quick_grid(self, sketch: Sketch) -> Grid:
        """The same, but with the catalogue's legend. All such grids then share one machine and its plans."""
        sketch = sketch._replace(layers=np.ascontiguousarray(sketch.layers))
        catalogue, kinds = self.catalogue, sketch.layers[0]
        grid = object.__new__(Grid)
        codes, walls = catalogue.codes.reshape(-1)[kinds], self.walls[kinds]
        grid._set(
            codes, catalogue.symbols, catalogue.wall_symbols, False, walls, self._data(sketch), self.wrap
        )
        return grid._with_kinds(catalogue.kinds.reshape(-1)[kinds], catalogue.legend)

    def blank(self, shape: tuple[int, ...], kind: int = FLOOR) -> Ints:
        """The layers of a map of one kind of cell."""
        layers = np.zeros((1 + len(self.numbers), *shape), np.int64)
        layers[0] = kind
        return layers

    def in_a_row(self, kinds: Sequence[int]) -> Sketch:
        layers = self.blank((1,) * (len(self.wrap) - 1) + (len(kinds),))
        layers[0] = kinds
        return Sketch(layers, (0,) * len(self.wrap))

    def every_sketch(self, cells: int) -> Iterator[Sketch]:
        """Every map of so many cells, from every start. Its numbers are all the lowest."""
        for shape in itertools.product(range(1, cells + 1), repeat=len(self.wrap)):
            if math.prod(shape) == cells:
                for kinds in itertools.product(range(len(self.kinds)), repeat=cells):
                    layers = self.blank(shape)
                    layers[0].flat = kinds
                    for start, kind in zip(np.ndindex(shape), kinds, strict=True):
                        if not self.kinds[kind].wall:
                            yield Sketch(layers, start)

    def random_sketch(self, random: Generator, shape: tuple[int, ...]) -> Sketch:
        """Nothing says whether a symbol is common, as terrain is, or rare, as a key is. So styles vary."""
        layers = self.blank(shape)
        opens, walls = np.flatnonzero(~self.walls), np.flatnonzero(self.walls)
        if len(opens) > 1:
            some = random.permutation(opens[1:])[: random.integers(1, len(opens))]
            is_special = random.random(shape) < random.choice((0.05, 0.15, 0.3, 0.6))
            layers[0][is_special] = random.choice(some, np.count_nonzero(is_special))
        if len(walls):
            level, patterns = (shape[-2], shape[-1]), Patterns(random)
            is_wall = np.array([patterns.random_walls(level) for _ in np.ndindex(shape[:-2])])
            layers[0][is_wall.reshape(shape)] = random.choice(walls, np.count_nonzero(is_wall))
        for layer, values in zip(layers[1:], self.numbers.values(), strict=True):
            few = random.integers(len(values), size=random.choice((2, 3, len(values))))
            layer[...] = random.choice(few, shape)
        start = tuple(random.integers(shape).tolist()) if random.random() < 0.4 else (0,) * len(shape)
        if self.walls[layers[0][start]]:
            layers[0][start] = FLOOR
        return Sketch(layers, start)

    def __str__(self) -> str:
        """As in "maps of '.', '#' (wall) and the mask river"."""
        symbols = dict.fromkeys(f"{kind.symbol!r}{' (wall)' if kind.wall else ''}" for kind in self.kinds)
        others = [f"the mask {name}" for name in self.masks] + [f"numbers in {name}" for name in self.numbers]
        *first, last = [*symbols, *others]
        return printable(f"{', '.join(first)} and {last}" if first else last)

    def _data(self, sketch: Sketch) -> dict[str, AnyArray]:
        kinds, *indices = sketch.layers
        data = {name: values[kinds] for name, values in zip(self.masks, self._mask_values, strict=True)}
        return data | {
            name: values[at] for (name, values), at in zip(self.numbers.items(), indices, strict=True)
        }


def _some_values(values: AnyArray) -> AnyArray:
    """Numbers from the range of these, in rising order. If they are whole and close, it is all of it."""
    distinct = np.unique(values[~np.isnan(values)])
    if len(distinct) == 0:
        return np.zeros(1)
    low, high = distinct[0].item(), distinct[-1].item()
    if high - low < _MOST_NUMBERS and (distinct % 1 == 0).all():
        return np.arange(low, high + 1, dtype=values.dtype)
    return np.take(distinct, np.linspace(0, len(distinct) - 1, min(len(distinct), _MOST_NUMBERS)).astype(int))

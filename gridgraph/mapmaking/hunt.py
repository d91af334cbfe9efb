"""Hunt: look for a map on which something fails, and make it as small as it will go."""

import itertools
import math
from collections.abc import Callable, Iterable, Iterator

import numpy as np

from gridgraph.grid import Position
from gridgraph.mapmaking import shrinking
from gridgraph.mapmaking.alphabet import FLOOR, Alphabet, Sketch
from gridgraph.mapmaking.clock import Clock

Test = Callable[[Sketch], Position | None]  # A goal with which the map and its start fail, if there is one.
_Pass = Callable[[Sketch], Iterable[Sketch | None]]

_TINY_MAPS_FIRST = 300
_SIDES = (3, 4, 5, 6, 8, 8, 12)  # A random map's sides are up to one of these.
_MOST_CELLS_FOR_COSTLY_PASSES = 100
_CELLS_PER_PASS = 3000  # On a large map, only the boldest changes are tried.


class Hunt:
    """`best` is always the simplest failure so far, so it serves even if the clock stops the hunt."""

    def __init__(self, alphabet: Alphabet, test: Test, clock: Clock, seed: int) -> None:
        self.alphabet, self.test, self.clock = alphabet, test, clock
        self.random = np.random.default_rng(seed)
        self.best: Sketch | None = None
        self.tried = self.largest = 0  # Maps, and the cells of the largest.
        self.tried_all_up_to = 0  # Cells.

    def find(
        self,
        hints: Iterable[Sketch],
        shapes: Iterable[tuple[int, ...]],
        goes_on: Callable[[], bool] = lambda: True,
    ) -> bool:
        """Try the hints, the tiniest maps, and then random ones, some of which have these shapes."""
        others = itertools.chain(self._in_order(_TINY_MAPS_FIRST), self._random(math.inf, shapes))
        return any(
            map(self._improves, itertools.chain(hints, itertools.takewhile(lambda _: goes_on(), others)))
        )

    def shrink(self) -> None:
        """Simplify the failure until no small change to it fails."""

        def improves(make: _Pass) -> bool:
            assert self.best is not None
            candidates = itertools.islice(filter(None, make(self.best)), _CELLS_PER_PASS // self.best.size)
            return any(map(self._improves, candidates))

        shrinking.shrink((_drop_blocks, _clear), (_drop_thin_lines, _change_one_cell), improves)

    def try_smaller(self, in_order: int, random_maps: int) -> None:
        """Shrinking can be stuck where a quite different map is smaller, so look among those too."""
        for candidate in itertools.chain(self._in_order(in_order), self._random(random_maps, ())):
            if self._improves(candidate):
                self.shrink()

    @property
    def is_smallest(self) -> bool:
        """Has every map with fewer cells been tried?"""
        return self.best is not None and self.best.size <= self.tried_all_up_to + 1

    def _improves(self, sketch: Sketch) -> bool:
        if self.best is not None and sketch.complexity >= self.best.complexity:
            return False
        if self.alphabet.walls[sketch.layers[0][sketch.start]]:
            return False
        self.clock.tick()
        self.tried, self.largest = self.tried + 1, max(self.largest, sketch.size)
        if (goal := self.test(sketch)) is not None:
            self.best = sketch._replace(goal=goal)
        return goal is not None

    def _in_order(self, most: int) -> Iterator[Sketch]:
        """Every map of each size in turn that is smaller than the best, up to so many."""
        for cells in itertools.count(self.tried_all_up_to + 1):
            if self.best is not None and cells >= self.best.size:
                return
            for sketch in self.alphabet.every_sketch(cells):
                if (most := most - 1) < 0:
                    return
                yield sketch
            if not self.alphabet.numbers:
                self.tried_all_up_to = cells

    def _random(self, count: float, shapes: Iterable[tuple[int, ...]]) -> Iterator[Sketch]:
        random, given = self.random, list(shapes)
        while (count := count - 1) >= 0 and not self.is_smallest:
            most_cells = self.best.size - 1 if self.best else math.inf
            shape = random.integers(1, random.choice(_SIDES), len(self.alphabet.wrap), endpoint=True)
            shape[:-2] = shape[:-2].clip(max=3)
            if random.random() < 0.1:  # A long strip, for what takes many moves to show.
                shape[-2:] = random.permutation([random.integers(1, 4), random.integers(8, 40)])
            while shape.prod() > max(most_cells, 1):
                shape[shape.argmax()] -= 1
            is_given = given and random.random() < 0.3
            yield self.alphabet.random_sketch(
                random, given[random.integers(len(given))] if is_given else tuple(shape.tolist())
            )


def _drop_blocks(sketch: Sketch) -> Iterable[Sketch | None]:
    return map(sketch.rearranged, shrinking.dropping_blocks(sketch.shape))


def _clear(sketch: Sketch) -> Iterable[Sketch]:
    cleared = shrinking.clearing(sketch.layers, sketch.layers != FLOOR, FLOOR)
    return (Sketch(layers, sketch.start) for layers in cleared)


def _drop_thin_lines(sketch: Sketch) -> Iterable[Sketch | None]:
    if sketch.size > _MOST_CELLS_FOR_COSTLY_PASSES:
        return ()
    drops = shrinking.dropping_row_and_column(sketch.shape), shrinking.dropping_slants(sketch.shape)
    return map(sketch.rearranged, itertools.chain(*drops))


def _change_one_cell(sketch: Sketch) -> Iterator[Sketch | None]:
    """Lower one index, move the start, or turn the map so that it is wider than it is high."""
    if sketch.size > _MOST_CELLS_FOR_COSTLY_PASSES:
        return
    yield sketch.rearranged(lambda cells: cells.swapaxes(-1, -2))
    for axis in range(len(sketch.shape)):
        yield sketch.rearranged(lambda cells: np.flip(cells, axis))  # noqa: B023 (it is called at once)
    yield from (Sketch(sketch.layers, start) for start in np.ndindex(sketch.shape))
    for spot in np.flatnonzero(sketch.layers > 1):
        for lower in dict.fromkeys((1, sketch.layers.item(spot) // 2, sketch.layers.item(spot) - 1)):
            layers = sketch.layers.copy()
            layers.flat[spot] = lower
            yield Sketch(layers, sketch.start)

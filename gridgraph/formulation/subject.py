"""Subject: a rule that is asked about, with the alphabet of the maps to try it on."""

from __future__ import annotations

import math
from collections.abc import Sequence
from contextlib import suppress
from numbers import Integral
from typing import Any

import numpy as np

from gridgraph._util import limits
from gridgraph._util.arrays import Floats, Ints
from gridgraph.engines import engine_for
from gridgraph.engines.query import NOWHERE, query_for
from gridgraph.errors import GridGraphError, InputError, LimitError, brief
from gridgraph.graph.walkers import walker_for
from gridgraph.grid import Grid, Position
from gridgraph.machines.machine import Machine
from gridgraph.machines.tabulate import Tabulator
from gridgraph.machines.transforms import in_layers
from gridgraph.mapmaking.alphabet import FLOOR, Alphabet, Sketch
from gridgraph.prepared import Rules, as_source, marked_for
from gridgraph.route import Route
from gridgraph.rule import Cost, rules_in
from gridgraph.rules.visit import Visit
from gridgraph.solve import shortest_path

_STATES_PER_CELL, _FEWEST_STATES = 200, 2000  # How far a search by `successors` goes on a small map.
_MOST_CELLS_AS_GIVEN, _MOST_PLACES = 400, 4
_MAPS_FOR_A_MARKER, _SHARE_OF_MARKERS = 12, 0.25


class Subject:
    """`steps` is the machine of its `step`. If that says all that it does, it is also `machine`."""

    def __init__(self, rule: Rules, alphabet: Alphabet, needs_machine: bool = True) -> None:
        """Unless it `needs_machine`, a budget that makes too many states only rules proofs out."""
        self.alphabet, self.rule = alphabet, as_source(rule).rule
        self.source = Tabulator.of(self.rule)
        self.fitted = self.source.on(marked_for(alphabet.catalogue, self.rule))
        self._has_places = any(isinstance(part, Visit) for part in rules_in(self.rule))
        self.has_successors = self.fitted.machine is None
        self._is_endless = False
        self.floor: int = alphabet.catalogue.kinds.item(FLOOR)  # As a machine's kind.
        self.steps: Machine | None = None
        # A budget on numbers, or places to visit, give each map its own kinds of cell and its own machine.
        if self.fitted.machine and self.fitted.machine.legend == alphabet.catalogue.legend:
            with suppress(*(() if needs_machine else (LimitError,))):
                self.steps = self.fitted.machine.derived(in_layers)
        says_all = self.steps and not self.fitted.has_weight and self._fits_every_map_alike()
        self.machine = self.steps if says_all else None

    def grid(self, sketch: Sketch) -> Grid:
        """A grid for searching. An example must still be confirmed on `alphabet.grid`.

        It raises LimitError for a map that lacks the places to visit, or has too many for a quick search.
        """
        if not (self.has_successors or self._has_places):
            return self.alphabet.quick_grid(sketch)
        grid = self.alphabet.grid(sketch)
        try:
            places = self.rule._places_to_visit(grid) or ()
        except InputError as error:
            raise LimitError(str(error)) from None
        limits.require_at_most(len(places), _MOST_PLACES, "places to visit", "try another map")
        return grid

    def field(self, grid: Grid, start: Position) -> tuple[Floats, Cost]:
        """The least cost of each cell, and the cost up to which that is known: the states may never end."""
        limit = self._horizon(grid, start) if self._is_endless else math.inf
        while True:
            try:
                query = query_for(grid, self.source, start, NOWHERE, limit, most_states(grid))
                return engine_for("native", query).field(), limit
            except LimitError:
                if not self.has_successors or limit == 0:
                    raise
                limit = limit // 4 if self._is_endless else self._horizon(grid, start)
                self._is_endless = True

    def route(self, grid: Grid, start: Position, goal: Position) -> Route | None:
        return shortest_path(grid, self.source, start, goal, max_states=most_states(grid))

    def takes_for_floor(self, symbol: str, shapes: Sequence[tuple[int, ...]]) -> bool:
        """Does it treat this symbol just as it treats the floor? With a `machine`, that is proved."""
        replaced = self.alphabet.with_floor_for(symbol)
        if replaced is None or symbol in self.fitted.special_symbols:
            return False
        if self.steps and not _is_unchanged(self.steps, self.alphabet, replaced):
            return False
        return self.machine is not None or self._costs_are_unchanged(replaced, shapes)

    def _costs_are_unchanged(self, replaced: Ints, shapes: Sequence[tuple[int, ...]]) -> bool:
        """On a few maps, when each kind of cell is replaced. One of them has each of the `shapes`."""
        alphabet, random = self.alphabet, np.random.default_rng(0)
        changing = np.flatnonzero(replaced != np.arange(len(replaced)))
        small = (2,) * (len(alphabet.wrap) - 2) + (3, 4)
        has_compared = False
        for shape in [small] * _MAPS_FOR_A_MARKER + list(shapes):
            layers, start, _ = alphabet.random_sketch(random, shape)
            chosen = random.random(shape) < _SHARE_OF_MARKERS
            layers[0][chosen] = random.choice(changing, np.count_nonzero(chosen))
            answers = []
            for kinds in (layers[0], replaced[layers[0]]):
                sketch = Sketch(np.stack([kinds, *layers[1:]]), start)
                with suppress(GridGraphError):  # A rule may fail on both maps alike, as for their size.
                    answers.append(self.field(self.grid(sketch), start))
            if len(answers) == 1:
                return False
            if answers:
                fields, known_to = zip(*answers, strict=True)
                if (costs_differ(*fields) & (np.minimum(*fields) <= min(known_to))).any():
                    return False
                has_compared = True
        return has_compared

    def _horizon(self, grid: Grid, start: Position) -> Cost:
        """The cost of two moves for each cell, if they cost as much as the first."""
        walker = walker_for(grid, self.source)
        first_costs = (cost for _, cost in walker.steps(walker.first(start), 0))
        return 2 * grid.codes.size * min(filter(None, first_costs), default=1)

    def _fits_every_map_alike(self) -> bool:
        """Whether AtMost opens the walls can depend on a map's symbols. One machine would not cover those."""
        alphabet, fitted = self.alphabet, list(map(type, rules_in(self.fitted.rule)))
        if self.fitted.rule is self.source.rule:
            return True
        opens, walls = np.flatnonzero(~alphabet.walls).tolist(), np.flatnonzero(alphabet.walls).tolist()
        pairs = (alphabet.grid(alphabet.in_a_row([kind, wall])) for kind in opens for wall in walls)
        try:
            return all(list(map(type, rules_in(self.source.rule._on(grid)))) == fitted for grid in pairs)
        except GridGraphError:
            return False


def _is_unchanged(machine: Machine, alphabet: Alphabet, replaced: Ints) -> bool:
    """Is it the same table when each kind of the alphabet is replaced?"""
    own_kinds = alphabet.catalogue.kinds.reshape(-1)
    there = np.arange(machine.next_state.shape[-1])  # It may end with what lies past the edge.
    there[own_kinds] = own_kinds[replaced]
    kinds = there[: len(machine.cells)]
    here = kinds if machine.reads_here else [0]
    return np.array_equal(machine.first_states[kinds], machine.first_states) and all(
        np.array_equal(entries[:, here][..., there], entries) for entries in machine.entries.values()
    )


def most_states(grid: Grid) -> int:
    return _FEWEST_STATES + _STATES_PER_CELL * grid.codes.size


def costs_differ(first: Any, second: Any) -> Any:
    """For two costs or two fields, in which inf stands for no route. Real costs may differ by rounding."""
    with np.errstate(invalid="ignore"):
        gap = abs(np.subtract(first, second))
        are_whole = (np.mod(first, 1) == 0) & (np.mod(second, 1) == 0)
        is_rounding = ~are_whole & (gap <= limits.REAL_TOLERANCE * np.minimum(first, second))
    return np.not_equal(first, second) & ~is_rounding


def checked_seed(seed: object) -> int:
    if not isinstance(seed, Integral) or int(seed) < 0:
        raise InputError(f"the seed is a whole number from 0, not {brief(seed)}")
    return int(seed)


def shapes_of(like: Grid | None) -> list[tuple[int, ...]]:
    """A rule may be written for one size of map, as when it holds a position."""
    return [like.shape] if like is not None and like.codes.size <= _MOST_CELLS_AS_GIVEN else []

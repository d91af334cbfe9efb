"""Read a rule literally, for the certificate: call its own methods on cells taken straight from the grid.

Nothing here uses the table, the weights, the compiler or the core, so a fault in those cannot hide.
"""

from __future__ import annotations

import math
from collections.abc import Hashable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from gridgraph._util.arrays import AnyArray, Bools, Ints
from gridgraph._util.limits import MAX_AMOUNT
from gridgraph.grid import Grid, Position
from gridgraph.grid.marks import MARK
from gridgraph.grid.places import cell_at, positions_of
from gridgraph.meter import Passing
from gridgraph.move import Move, Offset, Portal, moves_on
from gridgraph.rule import Cell, Cost, Rule, defines, numbers_counted_in, passings_in

OFF_GRID = -1
_CELLS_AT_ONCE = 1024


class LiteralRule:
    """One rule on one grid. Cells are flat indices."""

    def __init__(self, grid: Grid, rule: Rule) -> None:
        self.grid, self.rule, self.moves = grid, rule, moves_on(rule.moves, grid.shape)
        self.has_weight = defines(rule, "weight")
        masks = {name: array.ravel() for name, array in sorted(grid.data.items()) if array.dtype == np.bool_}
        self.passings = passings_in(rule, grid.legend)
        for name in numbers_counted_in(rule, grid.legend):
            values = grid.data[name].ravel()  # A budget adds these up, and so a cell shows them too.
            masks[name] = np.where(
                (values >= 0) & (values <= MAX_AMOUNT) & (values == values.round()), values, 0
            ).astype(np.int64)
        # Cells that agree in their symbol and in every mask get one number, and one Cell between them.
        numbers = grid.codes.ravel().astype(np.int64)
        for mask in (grid.walls.ravel(), *masks.values()):
            ranks = mask if mask.dtype == np.bool_ else np.unique(mask, return_inverse=True)[1]
            numbers = (int(ranks.max()) + 1) * numbers + ranks
            numbers = (np.bincount(numbers) > 0).cumsum()[numbers] - 1
        if (places := rule._places_to_visit(grid)) is not None:  # Each is like no other cell.
            masks[MARK] = np.full(len(numbers), False, object)
            for place in places:
                at = np.ravel_multi_index(place, grid.shape)
                masks[MARK][at], numbers[at] = place, numbers.max() + 1
            numbers = (np.bincount(numbers) > 0).cumsum()[numbers] - 1
        self.has_places = places is not None
        examples = np.zeros(numbers.max() + 1, np.int64)
        examples[numbers] = np.arange(len(numbers))
        self.cells = [
            Cell(
                grid.symbols[grid.codes.flat[at]],
                bool(grid.walls.flat[at]),
                tuple((name, mask.item(at)) for name, mask in masks.items()),
            )
            for at in examples
        ]
        # OFF_GRID indexes the last of these.
        self.cells.append(Cell("", True, tuple((name, False) for name in masks)))
        self.numbers = np.append(numbers, len(self.cells) - 1)

    def initial_at(self, cell: int) -> Hashable:
        return self.rule.initial_at(self.cells[self.numbers[cell]])

    def shifted(self, cells: Ints, offset: tuple[int, ...]) -> Ints:
        """The cell at an offset from each, or OFF_GRID."""
        sides, wraps = (1, *self.grid.shape)[-3:], (False, *self.grid.wrap)[-3:]
        shifted, inside, stride = cells.copy(), np.ones(len(cells), np.bool_), 1
        for side, wrapped, by in zip(sides[::-1], wraps[::-1], (0, *offset)[:-4:-1], strict=True):
            if by:
                before = cells // stride % side
                after = (before + by % side) % side if wrapped else before + max(-side, min(by, side))
                inside &= (after >= 0) & (after < side)
                shifted += (after - before) * stride
            stride *= side
        return np.where(inside, shifted, OFF_GRID)

    def landings(self, move: Move, tails: Ints) -> Ints:
        """Where a move that is no portal lands, or OFF_GRID if it leaves the grid or has no room."""
        heads = self.shifted(tails, (move.dz, move.dr, move.dc))
        for offset in move.clear:
            beside = self.shifted(tails, offset)
            heads[(beside != OFF_GRID) & self.grid.walls.ravel()[beside]] = OFF_GRID
        return heads

    def joins(self, move: Move, tails: Ints, heads: Ints) -> Bools:
        """Does the move lead from each tail to its head, if the rule allows it?"""
        if not isinstance(move, Portal):
            lands: Bools = self.landings(move, tails) == heads
            return lands
        codes, named = self.grid.codes.ravel(), np.isin(self.grid.symbols, list(move.symbols))
        is_pair: Bools = (tails != heads) & (codes[tails] == codes[heads]) & named[codes[tails]]
        return is_pair

    def outcomes(
        self, move: Move, state: Hashable, tails: Ints, heads: Ints
    ) -> Iterator[tuple[Ints, Any, Any, Any]]:
        """The pairs that the rule allows, in groups of (indices, next state, cost, weights)."""
        for group, here, there in self.questions(move, tails, heads):
            if (outcome := self.rule.step(state, move, here, there)) is not None:
                yield group, outcome[0], outcome[1], self.weights(move, tails[group], heads[group])

    def questions(self, move: Move, tails: Ints, heads: Ints) -> Iterator[tuple[Ints, Cell, Cell]]:
        """The pairs that put the same question to `step`, in groups of (indices, here, there)."""
        theres = heads if move.look is None else self.shifted(tails, move.look)
        passes = {each: self._passes(move, tails, each) for each in self.passings if each.ways(move)}
        questions = self.numbers[tails] * len(self.cells) + self.numbers[theres]
        for does_pass in passes.values():
            questions = 2 * questions + does_pass
        # A move visits the place on which it lands, wherever it looks.
        moves_mark = self.has_places and move.looks_away
        if moves_mark:
            questions = questions * len(self.cells) + self.numbers[heads]
        questions = questions.astype(np.min_scalar_type(questions.max(initial=0)))
        order = questions.argsort(kind="stable")
        for group in np.split(order, np.flatnonzero(np.diff(questions[order])) + 1) if len(order) else ():
            here, there = (self.cells[self.numbers[cells[group[0]]]] for cells in (tails, theres))
            passed = frozenset(name for name, does_pass in passes.items() if does_pass[group[0]])
            if moves_mark:
                mark = MARK, getattr(self.cells[self.numbers[heads[group[0]]]], MARK)
                there = replace(there, _masks=(*there._masks[:-1], mark))
            yield group, here, there.after_passing(passed)

    def weights(self, move: Move, tails: Ints, heads: Ints) -> AnyArray:
        weights: Any = 0
        if self.has_weight:
            theres = heads if move.look is None else self.shifted(tails, move.look)
            with np.errstate(all="ignore"):
                weights = self.rule.weight(move, _FlatCellArrays(self, tails), _FlatCellArrays(self, theres))
        return np.broadcast_to(weights, tails.shape)

    def _passes(self, move: Move, tails: Ints, passing: Passing) -> Bools:
        mask, passes = self.grid.named_mask(passing.mask).ravel(), np.zeros(len(tails), np.bool_)
        for way in passing.ways(move):
            beside = np.array([self.shifted(tails, offset) for offset in way])
            passes |= (mask[beside] & (beside != OFF_GRID)).all(axis=0)
        return passes


class LiteralSuccessors:
    """A rule with `step` on one grid, a node at a time, for the certificate of what a search has reached."""

    def __init__(self, grid: Grid, rule: Rule) -> None:
        self._literal, self._rule = LiteralRule(grid, rule), rule
        self._exits: dict[int, list[tuple[Position, Move, Cell, Cell, Cost]]] = {}

    def successors(self, grid: Grid, here: Position, state: Any, cost: Cost) -> Iterator[tuple[Any, ...]]:
        if (cell := cell_at(grid.shape, here)) not in self._exits:
            first = cell - cell % _CELLS_AT_ONCE
            self._find_exits(np.arange(first, min(first + _CELLS_AT_ONCE, grid.codes.size)))
        for landing, move, left, entered, weight in self._exits[cell]:
            if (outcome := self._rule.step(state, move, left, entered)) is not None and weight < math.inf:
                price = outcome[1].item() if isinstance(outcome[1], np.generic) else outcome[1]
                yield landing, outcome[0], cost + (price + (int(weight) if weight % 1 == 0 else weight))

    def _find_exits(self, cells: Ints) -> None:
        literal, grid = self._literal, self._literal.grid
        self._exits |= {cell: [] for cell in cells.tolist()}
        for move in literal.moves:
            if isinstance(move, Portal):
                members = np.flatnonzero(np.isin(grid.symbols, list(move.symbols))[grid.codes])
                tails, heads = (each.ravel() for each in np.meshgrid(np.intersect1d(cells, members), members))
            else:
                tails, heads = cells, literal.landings(move, cells)
            is_move = (heads != OFF_GRID) & literal.joins(move, tails, heads)
            tails, heads = tails[is_move], heads[is_move]
            for group, left, entered in literal.questions(move, tails, heads):
                landings = map(tuple, positions_of(grid.shape, heads[group]).tolist())
                weights = literal.weights(move, tails[group], heads[group]).tolist()
                for tail, landing, weight in zip(tails[group].tolist(), landings, weights, strict=True):
                    self._exits[tail].append((landing, move, left, entered, weight))


class _FlatCellArrays:
    """What `weight` sees of some cells, as flat arrays."""

    def __init__(self, literal: LiteralRule, cells: Ints) -> None:
        self._literal, self._grid, self._cells = literal, literal.grid, cells

    def _beside(self, offset: Offset) -> _FlatCellArrays:
        return _FlatCellArrays(self._literal, self._literal.shifted(self._cells, offset))

    def __getattr__(self, name: str) -> AnyArray:
        grid, outside = self._grid, self._cells == OFF_GRID
        if name in ("level", "row", "col"):
            axis = ("level", "row", "col").index(name) - 3
            return np.asarray(np.unravel_index(self._cells.clip(0), grid.shape)[axis])
        values = (grid.walls if name == "wall" else grid.data[name]).ravel()[self._cells]
        past_the_edge = name == "wall" if values.dtype == np.bool_ else np.nan
        return np.where(outside, past_the_edge, values) if outside.any() else values

"""Table: a rule's every transition, for the symbols of one grid, as arrays."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from gridgraph._util import limits
from gridgraph._util.arrays import AnyArray, Bools, frozen
from gridgraph.rule import Cell, Cost, Move

NOT_ALLOWED = -1


@dataclass(frozen=True, eq=False)
class Table:
    """`next_state` and `cost_index` are indexed [state, here, move, there], by position in `states`,
    `cells` and `moves`. The `here` axis has length 1 if the rule never looks at that cell.
    """

    states: tuple[Hashable, ...]  # The initial state is first.
    moves: tuple[Move, ...]  # In order of offset.
    cells: tuple[Cell, ...]  # In the order of the grid's symbols.
    costs: tuple[Cost, ...]  # Distinct and rising: all ints or all floats.
    next_state: AnyArray  # int32, or NOT_ALLOWED.
    cost_index: AnyArray  # int32 index into `costs`, or NOT_ALLOWED.
    accepting: Bools  # [state]

    def __post_init__(self) -> None:
        for name in ("next_state", "cost_index", "accepting"):
            object.__setattr__(self, name, frozen(getattr(self, name)))

    @cached_property
    def whole(self) -> bool:
        """Are the costs whole numbers, so that answers are exact ints?"""
        return all(isinstance(cost, int) for cost in self.costs)

    @cached_property
    def possible(self) -> Bools:
        """[state, symbol]: could a traveller be in this state on this symbol?"""
        possible = np.zeros((len(self.states), len(self.cells)), np.bool_)
        possible[0] = [not cell.wall for cell in self.cells]
        allowed = self.next_state != NOT_ALLOWED
        possible[self.next_state[allowed], allowed.nonzero()[3]] = True
        return frozen(possible)

    def with_costs(self, costs: tuple[Cost, ...]) -> Table:
        """The same transitions with each cost replaced."""
        return replace(self, costs=costs)

    @cached_property
    def reversed(self) -> Table:
        """The table whose graph is this one's with every edge turned round.

        Several states can lead to one, so a move is repeated once for each that it can come from.
        """
        possible = self.possible[:, :, None, None]
        next_state = np.where(possible, self.next_state, NOT_ALLOWED)
        state, here, move, there = (next_state != NOT_ALLOWED).nonzero()
        target = next_state[state, here, move, there]
        cost_index = np.broadcast_to(self.cost_index, next_state.shape)[state, here, move, there]

        slot = np.ravel_multi_index((target, there, move, here), next_state.shape)
        order = slot.argsort(kind="stable")
        repeat = np.empty_like(order)
        repeat[order] = np.arange(len(order)) - np.searchsorted(slot[order], slot[order])
        repeats = np.ones(len(self.moves), np.int64)
        np.maximum.at(repeats, move, repeat + 1)

        shape = (len(self.states), len(self.cells), int(repeats.sum()), len(self.cells))
        limits.require_at_most(
            int(np.prod(shape)),
            8 * limits.MAX_TABLE_ENTRIES,
            "entries in the reversed table",
            'use engine="scipy"',
        )
        arcs = np.full((2, *shape), NOT_ALLOWED, np.int32)
        arcs[:, target, there, (repeats.cumsum() - repeats)[move] + repeat, here] = state, cost_index
        moves = tuple(
            _backward(move) for move, count in zip(self.moves, repeats, strict=True) for _ in range(count)
        )
        return replace(self, moves=moves, next_state=arcs[0], cost_index=arcs[1])

    def __repr__(self) -> str:
        return f"<Table: {len(self.states)} states, {len(self.moves)} moves, {len(self.cells)} symbols>"


def _backward(move: Move) -> Move:
    return Move(-move.dr, -move.dc, tuple((dr - move.dr, dc - move.dc) for dr, dc in move.clear))

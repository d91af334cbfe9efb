"""Table: a rule's every transition, for the kinds of cell of one grid, as arrays."""

from __future__ import annotations

import math
from collections.abc import Hashable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from gridgraph._util import limits
from gridgraph._util.arrays import AnyArray, Bools, Ints, frozen
from gridgraph._util.lazy import lazy
from gridgraph.grid.axes import with_level
from gridgraph.grid.kinds import Legend
from gridgraph.move import FOUR, SIX, Move, Portal
from gridgraph.rule import Budget, Cell, Cost, Rule, spends

if TYPE_CHECKING:
    from gridgraph.tables.tabulate import Tabulator

NOT_ALLOWED = -1

Shift = tuple[int, ...]  # (levels, rows, columns)
_NO_SHIFT = (0, 0, 0)

_MOST_ESSENCES = 64
_essences: dict[Hashable, Table] = {}


class Footprint(NamedTuple):
    """The cells that a move concerns, as shifts from the cell that it leaves."""

    landing: Shift
    here: Shift  # The two cells by whose kinds the table is looked up.
    there: Shift
    clear: tuple[Shift, ...]

    @classmethod
    def of(cls, move: Move) -> Footprint:
        landing = move.dz, move.dr, move.dc
        there = landing if move.look is None else with_level(move.look)
        return cls(landing, _NO_SHIFT, there, tuple(map(with_level, move.clear)))

    def backward(self) -> Footprint:
        """The same cells from the one landed on, with `here` and `there` exchanged."""

        def back(shift: Shift) -> Shift:
            return tuple(part - moved for part, moved in zip(shift, self.landing, strict=True))

        return Footprint(back(_NO_SHIFT), back(self.there), back(self.here), tuple(map(back, self.clear)))


@dataclass(frozen=True, eq=False)
class Table:
    """`next_state` and `cost_index` are indexed [state, here, move, there], by position in `states`,
    `cells` and `moves`.

    The `here` axis has length 1 if the rule never reads that cell. If a move looks away from where it
    lands, the `there` axis ends with one more kind, for what lies past the edge.
    """

    states: tuple[Hashable, ...]  # The initial state is first.
    moves: tuple[Move, ...]  # In order of offset, and then the portals.
    legend: Legend
    costs: tuple[Cost, ...]  # Distinct and rising: all ints or all floats.
    next_state: AnyArray  # int32, or NOT_ALLOWED.
    cost_index: AnyArray  # int32 index into `costs`, or NOT_ALLOWED.
    accepting: Bools  # [state]
    first_states: Ints  # [kind]: the state of a traveller who starts there.
    source: Tabulator | None = None  # What made it, so that it can stand in for its rule.
    budget: Budget | None = None  # The one that its states leave out, if any.
    backward: bool = False  # Is every move made in reverse?
    passed: tuple[frozenset[str], ...] = ()  # [move]: the counted masks that it passes over. See passes.py.

    def __post_init__(self) -> None:
        for name in ("next_state", "cost_index", "accepting"):
            object.__setattr__(self, name, frozen(getattr(self, name)))

    @property
    def rule(self) -> Rule:
        """The rule whose states these are."""
        if self.budget:
            return self.budget.rest
        return self.source.rule if self.source else Rule()

    @lazy
    def cells(self) -> tuple[Cell, ...]:
        """A cell of each of the grid's kinds."""
        return self.legend.cells()

    @lazy
    def whole(self) -> bool:
        """Are the costs whole numbers, so that answers are exact ints?"""
        return all(isinstance(cost, int) for cost in self.costs)

    @lazy
    def footprints(self) -> tuple[Footprint, ...]:
        forward = map(Footprint.of, self.moves)
        return tuple(map(Footprint.backward, forward) if self.backward else forward)

    @lazy
    def portal_count(self) -> int:
        return sum(isinstance(move, Portal) for move in self.moves)

    @lazy
    def has_flat_moves(self) -> bool:
        """Is each move a fixed offset that concerns only its own level?"""
        shifts = (shift for cells in self.footprints for shift in (cells.landing, cells.there, *cells.clear))
        return not self.portal_count and all(shift[0] == 0 for shift in shifts)

    @lazy
    def essence(self) -> Table:
        """One object for all tables with the same numbers, with nothing of the rule that made it.

        A user's rule is tabulated in every call. What the kernels derive from it is kept under this.
        """
        arrays = self.next_state, self.cost_index, self.accepting, self.first_states
        numbers = self.next_state.shape, *(array.tobytes() for array in arrays), self.costs, self.whole
        key = *numbers, self.moves, self.legend, self.backward, self.budget and self.spends.tobytes()
        if (essence := _essences.get(key)) is None:
            if len(_essences) >= _MOST_ESSENCES:
                _essences.clear()
            budget = self.budget and Budget(0, self.budget.entering, Rule(), _paired, self.spends)
            essence = replace(self, states=tuple(range(len(self.states))), source=None, budget=budget)
            vars(essence)["essence"] = _essences[key] = essence
        return essence

    @property
    def spends(self) -> Bools:
        """Which entries spend the budget. It broadcasts to the shape of `next_state`."""
        return self.budget.spends if self.budget else np.zeros(self.next_state.shape[2:], np.bool_)

    def with_budget(self, budget: Budget) -> Table:
        """The same table as that of the rest of a rule."""
        theres = (*self.cells, self.legend.outside())[: self.next_state.shape[3]]
        letters = zip(self.moves, self.passed or [frozenset()] * len(self.moves), strict=True)
        entries = [
            [spends(budget.entering, move, there.after_passing(passed)) for there in theres]
            for move, passed in letters
        ]
        return replace(self, budget=budget._replace(spends=np.array(entries, np.bool_)))

    @lazy
    def possible(self) -> Bools:
        """[state, kind]: could a traveller be in this state on this kind of cell?"""
        possible = np.zeros((len(self.states), len(self.cells)), np.bool_)
        starts = np.flatnonzero([not cell.wall for cell in self.cells])
        possible[0, starts] = possible[self.first_states[starts], starts] = True
        allowed = self.next_state != NOT_ALLOWED
        _, here, move, there = allowed.nonzero()
        arrivals = self.next_state[allowed]
        # A move that looks away lands on the cell that it left if it stays, and else on any.
        looks_away, stays = np.array([(move.looks_away, move.stays) for move in self.moves]).T
        possible[arrivals[(looks_away & ~stays)[move]]] = True
        known = (~looks_away | stays)[move]
        possible[arrivals[known], np.where(looks_away[move], here, there)[known]] = True
        return frozen(possible)

    @lazy
    def straight_axes(self) -> int:
        """Along how many of the last axes every side step is always allowed, at the table's only cost.

        If that is all of a grid's axes, no best route is longer than the straight way.
        """
        always = (self.next_state[..., : len(self.cells)] != NOT_ALLOWED).all(axis=(0, 1, 3))
        allowed = {footprint for footprint, is_free in zip(self.footprints, always, strict=True) if is_free}
        if not (len(self.states) == len(self.costs) == 1 and allowed.issuperset(map(Footprint.of, FOUR))):
            return 0
        return 3 if allowed.issuperset(map(Footprint.of, SIX)) else 2

    def with_costs(self, costs: tuple[Cost, ...]) -> Table:
        """The same transitions with each cost replaced."""
        return replace(self, costs=costs)

    @lazy
    def reversed(self) -> Table:
        """The table whose graph is this one's with every edge turned round.

        Several states can lead to one, so a move is repeated once for each that it can come from.
        """
        next_state = np.where(self.possible[:, :, None, None], self.next_state, NOT_ALLOWED)
        state, here, move, there = (next_state != NOT_ALLOWED).nonzero()
        target = next_state[state, here, move, there]
        cost_index = np.broadcast_to(self.cost_index, next_state.shape)[state, here, move, there]

        states, heres, moves, theres = next_state.shape
        slot = np.ravel_multi_index((target, there, move, here), (states, theres, moves, heres))
        order = slot.argsort(kind="stable")
        repeat = np.empty_like(order)
        repeat[order] = np.arange(len(order)) - np.searchsorted(slot[order], slot[order])
        repeats = np.ones(moves, np.int64)
        np.maximum.at(repeats, move, repeat + 1)

        shape = (states, theres, int(repeats.sum()), heres)
        limits.require_at_most(
            math.prod(shape),
            8 * limits.MAX_TABLE_ENTRIES,
            "entries in the reversed table",
            'use engine="scipy"',
        )
        arcs = np.full((2, *shape), NOT_ALLOWED, np.int32)
        arcs[:, target, there, (repeats.cumsum() - repeats)[move] + repeat, here] = state, cost_index
        repeated = tuple(move for move, count in zip(self.moves, repeats, strict=True) for _ in range(count))
        return replace(
            self, moves=repeated, next_state=arcs[0], cost_index=arcs[1], backward=True, budget=None
        )

    def __repr__(self) -> str:
        from gridgraph.draw.digests import table_digest

        return table_digest(self).text()

    def _repr_html_(self) -> str:
        from gridgraph.draw.digests import table_digest

        return table_digest(self).html()


def _paired(spent: int, state: Hashable) -> Hashable:
    return spent, state


def require_small_table(states: int, entries_per_state: int, kinds: int, advice: str) -> None:
    """Refuse a table past the limits. `advice` is for one that has too many states."""
    limits.require_at_most(states, limits.MAX_STATES, "states", advice)
    limits.require_at_most(
        states * entries_per_state,
        limits.MAX_TABLE_ENTRIES,
        "table entries (states x moves x symbols, and x symbols again if `here` is read)",
        advice if states > kinds else "group the map's symbols into fewer, or put numbers in the grid's data",
    )

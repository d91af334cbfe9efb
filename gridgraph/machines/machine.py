"""Machine: a rule's every transition, for the kinds of cell of one grid, as frozen data."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from gridgraph._util import limits
from gridgraph._util.arrays import AnyArray, Bools, Ints, frozen
from gridgraph._util.lazy import lazy
from gridgraph._util.memo import Derives
from gridgraph.grid import Grid
from gridgraph.grid.axes import OFF_GRID, cells_beside, with_level
from gridgraph.grid.kinds import Legend
from gridgraph.meter import Passing
from gridgraph.move import Move, Portal
from gridgraph.rule import Budget, Cell, Cost

NOT_ALLOWED = -1

Shift = tuple[int, ...]  # (levels, rows, columns)
_NO_SHIFT = (0, 0, 0)
_ENTRIES = ("next_state", "cost_index", "spends", "refills")


class Footprint(NamedTuple):
    """The cells that a move concerns, as shifts from the cell that it leaves."""

    landing: Shift
    here: Shift  # The two cells by whose kinds a transition is looked up.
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


@dataclass(frozen=True, eq=False, repr=False)
class Machine(Derives):
    """A weighted automaton whose letters are (the kind of cell left, a move, the kind of cell entered).

    Its `entries` are indexed [state, here, move, there], by position in `states`, `cells` and `moves`.
    The `here` axis has length 1 if the rule never reads that cell. If a move looks away from
    where it lands, the `there` axis ends with one more kind, for what lies past the edge.
    """

    states: tuple[Hashable, ...]  # The initial state is first.
    moves: tuple[Move, ...]  # In order of offset, and then the portals.
    legend: Legend
    costs: tuple[Cost, ...]  # Distinct and rising: all ints or all floats.
    next_state: AnyArray  # int32, or NOT_ALLOWED.
    cost_index: AnyArray  # int32 index into `costs`, or NOT_ALLOWED.
    accepting: Bools  # [state]
    first_states: Ints  # [kind]: the state of a traveller who starts there.
    spends: AnyArray  # int32: what the move takes from the budget.
    refills: Bools  # Is the budget whole again once that is paid?
    budget: Budget | None = None  # Counted beside the states, which then need no layer for each amount.
    passed: tuple[
        frozenset[Passing], ...
    ] = ()  # [move]: the counted masks that it passes over. See passes.py.
    backward: bool = False  # Is every move made in reverse?
    possible_before: Bools | None = None  # `possible`, of the machine that this one simplifies.

    def __post_init__(self) -> None:
        for name in (*_ENTRIES, "accepting", "first_states"):
            object.__setattr__(self, name, frozen(getattr(self, name)))

    @property
    def entries(self) -> dict[str, Any]:
        """The arrays that say what each move does, by name."""
        return {name: getattr(self, name) for name in _ENTRIES}

    def with_entries(self, index: tuple[Any, ...], **changes: Any) -> Machine:
        """A machine with the entries at this index."""
        chosen: dict[str, Any] = {
            name: np.ascontiguousarray(array[index]) for name, array in self.entries.items()
        }
        return replace(self, **(chosen | changes))

    @lazy
    def has_refills(self) -> bool:
        return bool(self.refills.any())

    @lazy
    def most_spent_on(self) -> dict[int, int]:
        """For each kind on which a move that spends can land, the most that it spends."""
        on_any = self.spends[:, :, [move.looks_away for move in self.moves]].max(initial=0)
        most = self.spends[..., : len(self.cells)].max(axis=(0, 1, 2)).clip(on_any)
        return {kind: amount for kind, amount in enumerate(most.tolist()) if amount}

    @lazy
    def spends_one(self) -> Bools | None:
        """[move, there]: does it spend one? None unless that says it all, as it does for walls."""
        spends_one: Bools = self.spends.max(axis=(0, 1)) > 0
        return None if self.has_refills or (self.spends != spends_one)[self.allowed].any() else spends_one

    @property
    def allowed(self) -> Any:
        """Which entries of `next_state` are moves."""
        return self.next_state != NOT_ALLOWED

    @property
    def reads_here(self) -> bool:
        return bool(self.next_state.shape[1] > 1)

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
    def first_portal(self) -> int:
        """The index in `moves` at which the portals begin."""
        return sum(not isinstance(move, Portal) for move in self.moves)

    @property
    def has_portals(self) -> bool:
        return self.first_portal < len(self.moves)

    @lazy
    def has_flat_moves(self) -> bool:
        """Is each move a fixed offset that concerns only its own level?"""
        shifts = (shift for cells in self.footprints for shift in (cells.landing, cells.there, *cells.clear))
        return not self.has_portals and all(shift[0] == 0 for shift in shifts)

    @lazy
    def possible(self) -> Bools:
        """[state, kind]: could a traveller be in this state on this kind of cell?"""
        if self.possible_before is not None:
            return self.possible_before
        possible = np.zeros((len(self.states), len(self.cells)), np.bool_)
        starts = np.flatnonzero([not cell.wall for cell in self.cells])
        possible[0, starts] = possible[self.first_states[starts], starts] = True
        allowed = self.allowed
        _, here, move, there = allowed.nonzero()
        arrivals = self.next_state[allowed]
        # A move that looks away lands on the cell that it left if it stays, and else on any.
        looks_away, stays = np.array([(move.looks_away, move.stays) for move in self.moves]).T
        possible[arrivals[(looks_away & ~stays)[move]]] = True
        known = (~looks_away | stays)[move]
        possible[arrivals[known], np.where(looks_away[move], here, there)[known]] = True
        return frozen(possible)

    @property
    def most_moves(self) -> Ints:
        """[state, kind]: the most moves, portals aside, that a traveller could have there."""
        moves: Ints = self.allowed[:, :, : self.first_portal].any(axis=3).sum(axis=2) * self.possible
        return moves

    def start_nodes(self, grid: Grid, cells: Ints) -> Ints:
        """The node on which a traveller starts, for each cell. A node is cell * len(states) + state."""
        nodes: Ints = cells * len(self.states) + self.first_states[grid.kinds.reshape(-1)[cells]]
        return nodes

    def goal_nodes(self, cells: Ints) -> Ints:
        """These cells' nodes in each state in which a route may end."""
        return np.add.outer(cells * len(self.states), np.flatnonzero(self.accepting)).ravel()

    def letters(self, grid: Grid, left: Ints, moves: AnyArray, entered: Ints) -> tuple[Ints, AnyArray, Ints]:
        """The indices (here, move, there) of some moves, each from a flat cell to another."""
        kinds = grid.kinds.reshape(-1)
        here = kinds[left].astype(np.int64) if self.reads_here else np.zeros(len(left), np.int64)
        there = kinds[entered].astype(np.int64)
        for index, move in enumerate(self.moves):
            if move.looks_away:
                seen = cells_beside(grid, left[moves == index], self.footprints[index].there)
                there[moves == index] = np.where(seen == OFF_GRID, np.int64(len(self.cells)), kinds[seen])
        return here, moves, there

    def entries_along(self, grid: Grid, cells: Ints, moves: AnyArray) -> tuple[Any, ...]:
        """The indices of the entries that a walk uses. The first has the state of its last cell too."""
        here, _, there = self.letters(grid, cells[:-1], moves, cells[1:])
        if len(self.states) == 1:
            return np.zeros(len(cells), np.int64), here, moves, there
        visited = [self.first_states.item(grid.kinds.item(cells[0]))]
        for letter in zip(here.tolist(), moves.tolist(), there.tolist(), strict=True):
            visited.append(self.next_state.item(visited[-1], *letter))
        return np.array(visited), here, moves, there

    def states_along(self, grid: Grid, cells: Ints, moves: AnyArray) -> list[Hashable]:
        """The rule's state on each cell of a walk that makes these moves."""
        visited, *letters = self.entries_along(grid, cells, moves)
        states = map(self.states.__getitem__, visited.tolist())
        if self.budget is None:
            return list(states)
        totals = self.spends[visited[:-1], *letters].cumsum(dtype=np.int64)
        spent = totals - np.maximum.accumulate(totals * self.refills[visited[:-1], *letters])
        return list(map(self.budget.state, [0, *spent.tolist()], states))


def require_small_table(states: int, entries_per_state: int, kinds: int, advice: str) -> None:
    """Refuse a machine past the limits. `advice` is for one that has too many states."""
    limits.require_at_most(states, limits.MAX_STATES, "states", advice)
    limits.require_at_most(
        states * entries_per_state,
        limits.MAX_TABLE_ENTRIES,
        "table entries (states x moves x symbols, and x symbols again if `here` is read)",
        advice if states > kinds else "group the map's symbols into fewer, or put numbers in the grid's data",
    )

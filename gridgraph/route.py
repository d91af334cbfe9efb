"""Route: the answer of shortest_path."""

from __future__ import annotations

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from types import MappingProxyType
from typing import Any

import numpy as np

from gridgraph._util.arrays import AnyArray, Bools, Ints, frozen
from gridgraph._util.lazy import lazy
from gridgraph._util.words import count, rounded
from gridgraph.grid import Grid
from gridgraph.grid.kinds import masks_in
from gridgraph.machines.machine import Machine
from gridgraph.meter import Meter
from gridgraph.move import Move, Portal
from gridgraph.rule import Cost

_LONGEST = 2**62  # A rule may have a move that no int64 holds.


@dataclass(frozen=True, eq=False)
class Route:
    """A cheapest route. `path` has a row for each position, and holds both ends.

    >>> import gridgraph as gg
    >>> route = gg.shortest_path(gg.Grid(["010"]), gg.BreakWalls(1))
    >>> route
    <Route: cost 2, 2 steps from (0, 0) to (0, 2), 1 wall broken>
    >>> route.path.tolist(), route.states, route.broken.tolist()
    ([[0, 0], [0, 1], [0, 2]], (0, 1, 1), [[0, 1]])
    >>> route.moves
    (Move(0, 1), Move(0, 1))
    """

    grid: Grid
    cost: Cost
    path: Ints
    # States and moves are kept as indices, and spelled out only if they are asked for.
    _state_list: Sequence[Hashable] = ()
    _layers: AnyArray | None = None  # None if there is only one state.
    _move_list: Sequence[Move] = ()
    _move_indices: AnyArray | None = None  # None if the offsets tell the moves.
    _machine: Machine | None = None  # If there is one, it gives the states, by following the moves.
    _budget_note: str = ""  # What it does with a budget, where the cells that it enters do not say.

    def __post_init__(self) -> None:
        vars(self)["path"] = frozen(self.path)

    @property
    def steps(self) -> int:
        """The number of moves."""
        return len(self.path) - 1

    @lazy
    def states(self) -> tuple[Hashable, ...]:
        """The traveller's state at each cell of the path."""
        if self._machine is not None:
            cells = np.ravel_multi_index(tuple(self.path.T), self.grid.shape)
            return tuple(
                self._machine.states_along(self.grid, cells, self._indices_among(self._machine.moves))
            )
        if not self._state_list:  # A pickle of format 1 leaves them out if they count the walls entered.
            return tuple(self.enters(self.grid.walls).cumsum().tolist())
        layers = [0] * len(self.path) if self._layers is None else self._layers.tolist()
        return tuple(map(self._state_list.__getitem__, layers))

    @lazy
    def moves(self) -> tuple[Move, ...]:
        """The rule's moves that lead from each cell of the path to the next."""
        listed, indices = self._listed_moves
        return tuple(map(listed.__getitem__, indices.tolist()))

    def spent(self, machine: Machine) -> int:
        """What it takes from this machine's budget in all."""
        cells = np.ravel_multi_index(tuple(self.path.T), self.grid.shape)
        states, *letters = machine.entries_along(self.grid, cells, self._indices_among(machine.moves))
        return int(machine.spends[states[:-1], *letters].sum(dtype=np.int64))

    def _indices_among(self, moves: Sequence[Move]) -> Ints:
        """For each of the route's moves, its index in a list that has them all."""
        listed, indices = self._listed_moves
        by_id = {id(move): index for index, move in enumerate(moves)}  # Moves of a subclass can be equal.
        places = [by_id[id(move)] if id(move) in by_id else moves.index(move) for move in listed]
        renumbered: Ints = np.array(places, np.int64)[indices]
        return renumbered

    @lazy
    def _listed_moves(self) -> tuple[Sequence[Move], AnyArray]:
        """Some moves, and the index among them of each that the route makes."""
        if self._move_indices is not None:
            return self._move_list, self._move_indices
        keys = self.offsets[:, -2] * 2 * self.grid.shape[-1] + self.offsets[:, -1]
        _, firsts, indices = np.unique(keys, return_index=True, return_inverse=True)
        known = {tuple(move): move for move in self._move_list}
        return [known.get((dr, dc)) or Move(dr, dc) for dr, dc in self.offsets[firsts, -2:].tolist()], indices

    @lazy
    def offsets(self) -> Ints:
        """A row for each move, with its own offset: one cell for a step that wraps, and 0 for a portal."""
        if self._move_indices is None:
            return frozen(np.diff(self.path, axis=0))
        offsets = np.array([(move.dz, move.dr, move.dc) for move in self._move_list], object).reshape(-1, 3)
        listed = offsets.clip(-_LONGEST, _LONGEST).astype(np.int64)
        return frozen(listed[self._move_indices, -self.path.shape[1] :])

    @lazy
    def takes_portal(self) -> Bools:
        """For each move, is it a Portal?"""
        if self._move_indices is None:
            return frozen(np.zeros(self.steps, np.bool_))
        listed = np.array([isinstance(move, Portal) for move in self._move_list], np.bool_)
        return frozen(listed[self._move_indices])

    @lazy
    def broken(self) -> Ints:
        """The positions of the walls entered, in order."""
        return frozen(self.path[self.enters(self.grid.walls)])

    @lazy
    def entered(self) -> Mapping[str, Ints]:
        """For each mask in the grid's data, the positions of its cells that are entered, in order."""
        masks = masks_in(self.grid.data)
        return MappingProxyType({name: frozen(self.path[self.enters(mask)]) for name, mask in masks.items()})

    def summary(self) -> str:
        """The counts in one line. The cost is left out where it only repeats the steps."""
        cost = "" if self.cost == self.steps else f"cost {rounded(self.cost)}: "
        return f"{cost}{count(self.steps, 'step')}, {count(len(self.path), 'cell')}{self._entries()}"

    def _entries(self) -> str:
        """The end of a sentence, with what is spent, and the masks' cells and the walls that are entered."""
        counts = {name: len(cells) for name, cells in self.entered.items()} | {"wall": len(self.broken)}
        entered = (Meter(name).title(number) for name, number in counts.items() if number)
        return "".join(f", {words}" for words in (self._budget_note, *entered) if words)

    def enters(self, mask: Bools) -> Bools:
        """For each cell of the path, did a move enter it and is it in the mask? Waiting enters nothing."""
        enters: Bools = mask[tuple(self.path.T)]
        enters[0] = False
        if self._move_indices is None:
            enters[1:] &= np.diff(self.path @ self.grid.codes.strides) != 0
        else:
            enters[1:] &= np.array([not move.stays for move in self._move_list], np.bool_)[self._move_indices]
        return enters

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Route):
            return NotImplemented
        same_path = self.cost == other.cost and np.array_equal(self.path, other.path)
        return same_path and self.states == other.states and self.grid == other.grid

    def __hash__(self) -> int:
        return hash((self.cost, self.steps))

    def __reduce__(self) -> tuple[Any, ...]:
        """The states are spelled out, so that a pickle does not depend on how a budget is counted."""
        numbers: dict[Hashable, int] = {}
        layers = np.array([numbers.setdefault(state, len(numbers)) for state in self.states])
        return Route, (
            self.grid,
            self.cost,
            self.path,
            tuple(numbers),
            layers,
            self._move_list,
            self._move_indices,
            None,
            self._budget_note,
        )

    def __repr__(self) -> str:
        start, goal = (tuple(self.path[end].tolist()) for end in (0, -1))
        steps = count(self.steps, "step")
        return f"<Route: cost {rounded(self.cost)}, {steps} from {start} to {goal}{self._entries()}>"

    def _repr_html_(self) -> str:
        from gridgraph.draw.html import map_figure

        return map_figure(self.summary(), self.grid, self)

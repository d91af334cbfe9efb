"""Route: the answer of shortest_path."""

from __future__ import annotations

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from types import MappingProxyType
from typing import Any

import numpy as np

from gridgraph._util.arrays import AnyArray, Bools, Ints, frozen
from gridgraph._util.lazy import lazy
from gridgraph._util.words import count, count_entered, rounded
from gridgraph.grid import Grid
from gridgraph.move import Move, Portal
from gridgraph.rule import Budget, Cost, Rule

# A pickle of format 1 left out the states where they were the number of walls entered.
_WALLS_ENTERED = Budget(0, "wall", Rule(), lambda entered, _: entered)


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
    _budget: Budget | None = None  # One that the listed states leave out.

    def __post_init__(self) -> None:
        vars(self)["path"] = frozen(self.path)
        if not self._state_list:
            vars(self).update(_state_list=(None,), _budget=_WALLS_ENTERED)

    @property
    def steps(self) -> int:
        """The number of moves."""
        return len(self.path) - 1

    @lazy
    def states(self) -> tuple[Hashable, ...]:
        """The traveller's state at each cell of the path."""
        layers = [0] * len(self.path) if self._layers is None else self._layers.tolist()
        states = map(self._state_list.__getitem__, layers)
        if self._budget is None:
            return tuple(states)
        spent = np.append(0, self.spending(self._budget).cumsum())
        return tuple(map(self._budget.state, spent.tolist(), states))

    @lazy
    def moves(self) -> tuple[Move, ...]:
        """The rule's moves that lead from each cell of the path to the next."""
        if self._move_indices is not None:
            return tuple(map(self._move_list.__getitem__, self._move_indices.tolist()))
        offsets = list(map(tuple, self.offsets.tolist()))
        by_offset = {tuple(move): move for move in self._move_list}
        by_offset |= {offset: Move(offset[-2], offset[-1]) for offset in set(offsets) - by_offset.keys()}
        return tuple(map(by_offset.__getitem__, offsets))

    @lazy
    def offsets(self) -> Ints:
        """A row for each move, with its own offset: one cell for a step that wraps, and 0 for a portal."""
        if self._move_indices is None:
            return frozen(np.diff(self.path, axis=0))
        listed = np.array([(move.dz, move.dr, move.dc) for move in self._move_list], np.int64).reshape(-1, 3)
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
        masks = {name: array for name, array in self.grid.data.items() if array.dtype == np.bool_}
        return MappingProxyType({name: frozen(self.path[self.enters(mask)]) for name, mask in masks.items()})

    def summary(self) -> str:
        """The counts in one line. The cost is left out where it only repeats the steps."""
        cost = "" if self.cost == self.steps else f"cost {rounded(self.cost)}: "
        return f"{cost}{count(self.steps, 'step')}, {count(len(self.path), 'cell')}{self._entries()}"

    def _entries(self) -> str:
        """The end of a sentence, with the masks' cells and the walls that are entered, if there are any."""
        counts = {name: len(cells) for name, cells in self.entered.items()} | {"wall": len(self.broken)}
        return "".join(f", {count_entered(number, name)}" for name, number in counts.items() if number)

    def spending(self, budget: Budget) -> Bools:
        """For each move, does it spend from the budget of the route's table?"""
        if budget.spends is None:
            return self.enters(self.grid.walls)[1:]
        moves = 0 if self._move_indices is None else self._move_indices
        spends: Bools = budget.spends[moves, self.grid.kinds[tuple(self.path[1:].T)]]
        return spends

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
        )

    def __repr__(self) -> str:
        start, goal = (tuple(self.path[end].tolist()) for end in (0, -1))
        steps = count(self.steps, "step")
        return f"<Route: cost {rounded(self.cost)}, {steps} from {start} to {goal}{self._entries()}>"

    def _repr_html_(self) -> str:
        from gridgraph.draw.html import map_figure

        return map_figure(self.summary(), self.grid, self)

"""Route: the answer of shortest_path."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from gridgraph._util.arrays import AnyArray, Ints, frozen
from gridgraph._util.words import count, format_cost
from gridgraph.grid import Grid
from gridgraph.rule import Cost


@dataclass(frozen=True, eq=False)
class Route:
    """A cheapest route. `path` is an (n, 2) array of (row, col) that holds both ends.

    >>> import gridgraph as gg
    >>> route = gg.shortest_path(gg.Grid(["010"]), gg.BreakWalls(1))
    >>> route
    <Route: cost 2, 2 steps from (0, 0) to (0, 2), 1 wall broken>
    >>> route.path.tolist(), route.states, route.broken.tolist()
    ([[0, 0], [0, 1], [0, 2]], (0, 1, 1), [[0, 1]])
    """

    grid: Grid
    cost: Cost
    path: Ints
    # The state at path[i] is _state_list[_layers[i]]. Without layers it is the number of walls entered.
    _state_list: Sequence[Hashable] = ()
    _layers: AnyArray | None = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "path", frozen(self.path))

    @property
    def steps(self) -> int:
        """The number of moves."""
        return len(self.path) - 1

    @cached_property
    def states(self) -> tuple[Hashable, ...]:
        """The traveller's state at each cell of the path."""
        if self._layers is None:
            return tuple(self._enters_wall().cumsum().tolist())
        return tuple(map(self._state_list.__getitem__, self._layers.tolist()))

    @cached_property
    def broken(self) -> Ints:
        """The walls entered, in order, as an (n, 2) array."""
        return frozen(self.path[self._enters_wall()])

    def summary(self) -> str:
        """The counts in one line. The cost is left out where it only repeats the steps."""
        cost = "" if self.cost == self.steps else f"cost {format_cost(self.cost)}: "
        counts = count(self.steps, "step"), count(len(self.path), "cell"), count(len(self.broken), "wall")
        return f"{cost}{', '.join(counts)} broken"

    def _enters_wall(self) -> AnyArray:
        cells = self.path[:, 0] * self.grid.shape[1] + self.path[:, 1]
        enters: AnyArray = self.grid.walls.ravel()[cells]
        enters[1:] &= cells[1:] != cells[:-1]  # Waiting inside a wall does not break it again.
        return enters

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Route):
            return NotImplemented
        same_path = self.cost == other.cost and np.array_equal(self.path, other.path)
        return same_path and self.states == other.states and self.grid == other.grid

    def __hash__(self) -> int:
        return hash((self.cost, self.steps))

    def __reduce__(self) -> tuple[Any, ...]:
        return Route, (self.grid, self.cost, self.path, self._state_list, self._layers)

    def __repr__(self) -> str:
        start, goal = (tuple(self.path[end].tolist()) for end in (0, -1))
        steps, walls = count(self.steps, "step"), count(len(self.broken), "wall")
        return f"<Route: cost {self.cost}, {steps} from {start} to {goal}, {walls} broken>"

    def _repr_html_(self) -> str:
        from gridgraph.draw.html import map_figure

        grid, route = self.grid, (self.path, self.broken)
        return map_figure(self.summary(), grid.codes, grid.symbols, grid.wall_symbols, grid.walls, route)

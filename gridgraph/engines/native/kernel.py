"""What the adapters of the compiled searches have in common."""

from collections.abc import Callable
from typing import Any, Literal

import numpy as np

from gridgraph._util.arrays import AnyArray, Floats, Ints
from gridgraph.engines.base import Engine
from gridgraph.engines.query import MachineQuery
from gridgraph.grid.places import positions_of
from gridgraph.machines.machine import Machine
from gridgraph.machines.transforms import backward
from gridgraph.route import Route
from gridgraph.rule import Cost

# Each is answered by the method of its name. The last two are what `distances` is asked.
Question = Literal[
    "distance", "route", "any_route", "field", "state_fields", "cost_to_go", "curve", "pairs", "stack"
]
Ask = Callable[[MachineQuery, Question], Any]


class TooSlow(Exception):
    """A kernel has found out, part of the way, that a later one would be faster."""


class Kernel(Engine[MachineQuery]):
    """An adapter for one of the compiled searches.

    With `ask` it can put a question of its own to the chooser. A `forced` kernel never raises TooSlow.
    """

    name: str

    def __init__(self, query: MachineQuery, ask: Ask, forced: bool = False) -> None:
        self.query, self.prepared, self.ask, self.forced = query, query.prepared, ask, forced

    @classmethod
    def takes(cls, query: MachineQuery, question: Question) -> bool:
        """Can it answer, however slowly?"""
        raise NotImplementedError

    def any_route(self) -> Route | None:
        """A cheapest route, which may wander on free moves."""
        return self.route()

    def state_fields(self) -> Floats:
        machine = self.prepared.explicit
        return self._fill(machine, self._start_nodes(machine))

    def cost_to_go(self) -> Floats:
        machine = self.prepared.explicit
        return self._fill(machine.derived(backward), machine.goal_nodes(self.query.goals))

    def pairs(self) -> Floats:
        """The distance from each start to its own goal, or inf."""
        raise NotImplementedError

    def stack(self, kinds: AnyArray) -> Floats:
        """The same, with each pair on its own grid of kinds[grid, row, col]."""
        raise NotImplementedError

    def _fill(self, machine: Machine, origins: Ints) -> Floats:
        """For each of the machine's states, the field of least costs from some nodes."""
        raise NotImplementedError

    def _start_nodes(self, machine: Machine) -> Ints:
        return machine.start_nodes(self.query.grid, self.query.starts)

    def _route_through(self, cost: Cost, cells: Ints, moves: Ints) -> Route:
        return self.prepared.route(cost, positions_of(self.query.grid.shape, cells), moves)

    def _by_state(self, node_costs: Floats) -> Floats:
        """One value for each node, as a field for each state."""
        return np.moveaxis(node_costs.reshape(*self.query.grid.shape, -1), -1, 0)

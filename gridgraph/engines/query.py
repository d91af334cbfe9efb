"""Query: one checked question, as every engine receives it."""

from __future__ import annotations

import math
from collections.abc import Callable, Hashable
from contextlib import suppress
from numbers import Real
from typing import TYPE_CHECKING, TypeVar

import numpy as np

from gridgraph._util.arrays import Ints, frozen
from gridgraph._util.lazy import lazy
from gridgraph.errors import InputError, RuleError, brief
from gridgraph.graph.product import StateGraph
from gridgraph.graph.scope import Scope
from gridgraph.grid import Grid
from gridgraph.grid.places import FlatCells, Places, cell_at, end_cells
from gridgraph.machines.rounding import highest_within
from gridgraph.machines.transforms import with_k
from gridgraph.prepared import Drafted, Prepared, Rules, marked_for, prepare_for
from gridgraph.rule import Cost, Errands
from gridgraph.rules.budget import Budgeted, checked_budget

if TYPE_CHECKING:  # These load the search for reached states, which most calls do without.
    from gridgraph.graph.on_demand import Ground, OnDemand
    from gridgraph.graph.reached import ReachedGraph

NOWHERE = FlatCells(frozen(np.empty(0, np.int64)))  # The goal of a field, and the start of a cost to go.

_Answer = TypeVar("_Answer")


def query_for(
    grid: Grid,
    rule: Rules,
    start: Places | None = None,
    goal: Places | None = None,
    limit: Cost | None = None,
    max_states: int | None = None,
    searches: int | None = None,
) -> Query:
    """The query for the arguments of a public call. One that needs no whole table counts its `searches`."""
    prepared = prepare_for(grid, rule, searches)
    if limit is not None:
        limit = _checked_limit(limit)
    if max_states is not None:
        max_states = checked_budget(max_states, "max_states")
    starts, goals = end_cells(grid, start, goal)
    if isinstance(prepared, Prepared):
        return MachineQuery(prepared, starts, goals, limit)
    if isinstance(prepared, Drafted):
        from gridgraph.graph.on_demand import Ground

        return OnDemandQuery(Ground(prepared), starts, goals, limit, max_states)
    return SuccessorsQuery(Scope(marked_for(grid, prepared), prepared, starts, limit, max_states), goals)


class MachineQuery:
    """Ends and a limit on the cost. The ends are arrays of flat cells, and may be empty."""

    def __init__(self, prepared: Prepared, starts: Ints, goals: Ints, limit: Cost | None = None) -> None:
        self.prepared, self.starts, self.goals, self.limit = prepared, starts, goals, limit
        self.grid, self.rule = prepared.grid, prepared.rule
        self.whole, self.has_free_moves = prepared.whole, prepared.has_free_moves
        self.is_one_pair = len(starts) == len(goals) == 1
        # The highest cost that counts as within the limit.
        self.cutoff = None if limit is None else self._with_rounding(limit)

    def between(self, starts: Ints, goals: Ints) -> MachineQuery:
        """The same question with other ends."""
        return MachineQuery(self.prepared, starts, goals, self.limit)

    def on(self, prepared: Prepared, limit: Cost | None) -> MachineQuery:
        """The same ends, under another form of the machine and another limit."""
        return MachineQuery(prepared, self.starts, self.goals, limit)

    def with_every_state(self) -> MachineQuery:
        """The question about each of the rule's states, even those that no route needs."""
        return self.on(self.prepared.with_every_state(), self.limit)

    def with_k(self, k: int) -> MachineQuery:
        """The same question with another size of the rule's budget."""
        return self.on(self.prepared.under(self.prepared.machine.derived(with_k, k)), self.limit)

    def needing_machine(self, reason: str) -> MachineQuery:
        """The query itself. A rule with `successors` is refused, for this reason."""
        return self

    @property
    def leaves_a_wall(self) -> bool:
        """Is its only start a wall? No user's can be, but a leg between places to visit can begin in one."""
        return len(self.starts) == 1 and self.grid.legend.walls[self.grid.kinds.item(self.starts.item())]

    @lazy
    def graph(self) -> StateGraph:
        return StateGraph(self.prepared)

    @property
    def states(self) -> tuple[Hashable, ...]:
        """In the order of an engine's `state_fields`."""
        return self.prepared.explicit.states

    def _with_rounding(self, limit: Cost) -> Cost:
        if self.whole:
            return math.floor(limit)
        machine = self.prepared.machine
        nodes = self.grid.codes.size * len(machine.states) * (self.prepared.budget + 1)
        return highest_within(limit, machine, self.prepared.weights, nodes)


class SuccessorsQuery:
    """For a rule with `successors`, which has no machine. Its states and costs come from a search."""

    has_free_moves = True
    cutoff = None  # The graph holds nothing that is past the limit.

    def __init__(self, scope: Scope, goals: Ints) -> None:
        self.scope, self.goals = scope, goals
        self.grid, self.rule, self.starts, self.limit = scope.grid, scope.rule, scope.starts, scope.limit

    def between(self, starts: Ints, goals: Ints) -> SuccessorsQuery:
        return SuccessorsQuery(self.scope._replace(starts=starts), goals)

    def within(self, limit: Cost | None) -> SuccessorsQuery:
        return SuccessorsQuery(self.scope._replace(limit=limit), self.goals)

    def with_every_state(self) -> SuccessorsQuery:
        return self.between(self.starts, NOWHERE.cells)

    def with_k(self, k: int) -> SuccessorsQuery:
        assert isinstance(self.rule, Budgeted)
        return SuccessorsQuery(self.scope._replace(rule=self.rule.with_k(k)), self.goals)

    def needing_machine(self, reason: str) -> MachineQuery:
        raise RuleError(f"{self.scope.name} has successors, and {reason}")

    @lazy
    def graph(self) -> ReachedGraph:
        """The nodes that cost no more than the answer. With no goal, that is all that are reached."""
        from gridgraph.graph.reached import ReachedGraph

        return ReachedGraph(self.scope, self.goals)

    @property
    def states(self) -> tuple[Hashable, ...]:
        return self.graph.states

    @property
    def whole(self) -> bool:
        return self.graph.whole


class OnDemandQuery(SuccessorsQuery):
    """For a rule with `step` whose table is not finished. It too has its states and costs from a search."""

    def __init__(
        self, ground: Ground, starts: Ints, goals: Ints, limit: Cost | None, max_states: int | None
    ) -> None:
        self.ground, self.grid, self.rule = ground, ground.grid, ground.rule
        self.starts, self.goals, self.limit, self.max_states = starts, goals, limit, max_states

    def between(self, starts: Ints, goals: Ints) -> OnDemandQuery:
        return OnDemandQuery(self.ground, starts, goals, self.limit, self.max_states)

    def within(self, limit: Cost | None) -> OnDemandQuery:
        return OnDemandQuery(self.ground, self.starts, self.goals, limit, self.max_states)

    def with_table(self) -> Query:
        """The same question with the whole table, unless that is past the limits."""
        prepared = self.ground.tabulated
        return MachineQuery(prepared, self.starts, self.goals, self.limit) if prepared else self

    def with_right_number_type(self, search: Callable[[], _Answer]) -> _Answer:
        """Search in float64, and again in int64 if the costs turn out whole and too large for that."""
        from gridgraph._core.sources.rows import WrongNumberType

        while True:
            with suppress(WrongNumberType):
                return search()
            is_real = self.on_demand.rows.is_real
            self.on_demand = self.ground.stand_in(is_exact=not is_real, is_real=is_real)

    @lazy
    def on_demand(self) -> OnDemand:
        return self.ground.stand_in()

    @property
    def scope(self) -> Scope:  # type: ignore[override]
        return self.on_demand.scope(self.starts, self.limit, self.max_states)

    @lazy
    def graph(self) -> ReachedGraph:
        from gridgraph.graph.reached import ReachedGraph

        return self.with_right_number_type(lambda: ReachedGraph(self.scope, self.goals))


class TourQuery(SuccessorsQuery):
    """A query that legs can answer. `leg` has its ends and limit, under the rule with no places to visit."""

    def __init__(self, scope: Scope, leg: MachineQuery, errands: Errands) -> None:
        super().__init__(scope, leg.goals)
        self.leg, self.errands = leg, errands
        self.places = np.array([cell_at(leg.grid.shape, place) for place in errands.places], np.int64)

    def between(self, starts: Ints, goals: Ints) -> TourQuery:
        return TourQuery(self.scope._replace(starts=starts), self.leg.between(starts, goals), self.errands)

    @property
    def whole(self) -> bool:
        return self.leg.whole


Query = MachineQuery | SuccessorsQuery


def _checked_limit(limit: Cost) -> Cost | None:
    if not (isinstance(limit, Real) and float(min(limit, 1)) >= 0):
        raise InputError(f"limit must be a number that is not negative, not {brief(limit)}")
    plain: Cost = limit.item() if isinstance(limit, np.generic) else limit  # A narrow float would overflow.
    return None if plain == math.inf else plain

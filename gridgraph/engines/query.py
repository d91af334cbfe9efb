"""Query: one checked question, as every engine receives it."""

from __future__ import annotations

import math
from collections.abc import Hashable
from numbers import Real

import numpy as np

from gridgraph._util.arrays import Ints
from gridgraph._util.lazy import lazy
from gridgraph.engines.rounding import highest_within
from gridgraph.errors import InputError, brief
from gridgraph.graph.base import Graph
from gridgraph.graph.product import StateGraph
from gridgraph.graph.reached import ReachedGraph
from gridgraph.graph.search import Scope
from gridgraph.grid import Grid
from gridgraph.grid.places import Places, apart, goal_cells, start_cells
from gridgraph.grid.symbols import GOAL, START
from gridgraph.rule import Cost
from gridgraph.rules.budget import checked_budget
from gridgraph.tables.passes import FinerKinds, finer_kinds
from gridgraph.tables.table import Table
from gridgraph.tables.tabulate import Rules, Tabulator, tabulator_for
from gridgraph.tables.weigh import weigh
from gridgraph.tables.weights import Weights

# Up to this budget a layer for each amount spent is cheap, and worth keeping even if it cannot run out.
_FEW_LAYERS = 32


def query_for(
    grid: Grid,
    rule: Rules,
    start: Places | None = None,
    goal: Places | None = None,
    limit: Cost | None = None,
    every_state: bool = False,
    max_states: int | None = None,
) -> Query:
    """The query for the arguments of a public call."""
    tabulator = tabulator_for(grid, rule)
    query_class = SuccessorsQuery if tabulator.has_successors else Query
    return query_class(grid, tabulator, start, goal, limit, every_state, max_states)


class Query:
    """A grid, a rule, the ends and a cost limit. The ends are arrays of flat cells, and may be empty.

    Most parts are worked out, and checked, on first use: a field has no goal, and a cost to go has no start.
    With `every_state`, the rule's states are kept as they are, even those that no route needs.
    """

    is_flat = False  # Is it a 2-D grid that does not wrap, with no portals and no weights?
    rest_table: Table  # The rule's table with its budget, if it has one, left out of the states.
    _finer: FinerKinds | None = None
    _DEPEND_ON_ENDS: tuple[str, ...] = ("starts", "goals")

    def __init__(
        self,
        grid: Grid,
        tabulator: Tabulator,
        start: Places | None = None,
        goal: Places | None = None,
        limit: Cost | None = None,
        every_state: bool = False,
        max_states: int | None = None,
    ) -> None:
        if limit is not None and not (isinstance(limit, Real) and float(min(limit, 1)) >= 0):
            raise InputError(f"limit must be a number that is not negative, not {brief(limit)}")
        self.grid, self.tabulator, self.rule = grid, tabulator, tabulator.rule
        self._given_grid, self.every_state = grid, every_state
        self.limit = None if limit is None or limit == math.inf else limit
        self.max_states = max_states if max_states is None else checked_budget(max_states, "max_states")
        self._start, self._goal = apart(grid, start, goal)
        if tabulator.special_symbols and grid.markers:
            self._require_plain_markers()
        if tabulator.has_successors:
            return
        table = self.rest_table = tabulator.table
        if table.passed:
            self._finer = grid.derived(finer_kinds, table.moves, table.passed)
            self.grid, self.rest_table = self._finer.grid, self._finer.table_from(table)
        if not tabulator.has_weight and grid.wrap == (False, False):
            self.is_flat = self.rest_table.essence.has_flat_moves

    def prepare(self) -> None:
        """Work out the table and the weights now, so that the queries made by `between` share them."""
        _ = self.rest_table, self.weights

    def between(self, start: Places | None, goal: Places | None) -> Query:
        """The same question with other ends."""
        query = object.__new__(type(self))
        vars(query).update(vars(self))
        query._start, query._goal = start, goal
        for name in self._DEPEND_ON_ENDS:
            vars(query).pop(name, None)
        return query

    def within(self, limit: Cost | None) -> Query:
        """The same question with another limit."""
        return type(self)(
            self._given_grid,
            self.tabulator,
            self._start,
            self._goal,
            limit,
            self.every_state,
            self.max_states,
        )

    def with_table(self, table: Table, limit: Cost | None, every_state: bool = False) -> Query:
        """The same ends and weights, under another form of `rest_table` and another limit."""
        query = Query(self._given_grid, self.tabulator, limit=limit, every_state=every_state)
        query.starts, query.goals = self.starts, self.goals
        query.rest_table, query.weights = table, self.weights
        return query

    @lazy
    def starts(self) -> Ints:
        return start_cells(self.grid, self._start)

    @lazy
    def goals(self) -> Ints:
        return goal_cells(self.grid, self._goal)

    @property
    def is_one_pair(self) -> bool:
        return len(self.starts) == len(self.goals) == 1

    @lazy
    def full_table(self) -> Table:
        """The table with every one of the rule's states."""
        table = self.tabulator.full_table
        return self._finer.table_from(table) if self._finer else table

    @lazy
    def budget(self) -> int:
        """How much of the budget that `rest_table` leaves out can be of use, or 0 if it leaves none out."""
        k = self.rest_table.budget.k if self.rest_table.budget else 0
        return k if k <= _FEW_LAYERS else min(k, self._most_useful_budget)

    @lazy
    def has_layers(self) -> bool:
        """Must the states of the explicit graph count the budget? Not if it is large and cannot run out."""
        if (budget := self.rest_table.budget) is None:
            return False
        return self.every_state or budget.k <= _FEW_LAYERS or budget.k < self._most_useful_budget

    @lazy
    def table(self) -> Table:
        """The table of the explicit graph. Its states count the budget, if that could run out."""
        return self.full_table if self.has_layers else self.rest_table

    @lazy
    def weights(self) -> Weights | None:
        return weigh(self.grid, self.rule, self.rest_table) if self.tabulator.has_weight else None

    @lazy
    def graph(self) -> Graph:
        return StateGraph(self.grid, self.table, self.weights)

    @property
    def states(self) -> tuple[Hashable, ...]:
        """The states, in the order of an engine's `state_fields`."""
        return self.table.states

    @lazy
    def whole(self) -> bool:
        """Is every cost a whole number, so that the answer is an exact int?"""
        return self.rest_table.whole and (self.weights is None or self.weights.whole)

    @lazy
    def has_free_moves(self) -> bool:
        """Could a move cost nothing? A cheapest route could then wander, unless moves are counted too."""
        return self.rest_table.costs[:1] == (0,) and (self.weights is None or self.weights.has_zero)

    @lazy
    def cutoff(self) -> Cost | None:
        """The highest cost that counts as within the limit."""
        if self.limit is None:
            return None
        if self.whole:
            return math.floor(self.limit)
        nodes = self.grid.codes.size * len(self.rest_table.states) * (self.budget + 1)
        return highest_within(self.limit, self.rest_table, self.weights, nodes)

    @lazy
    def _most_useful_budget(self) -> int:
        """An amount that no best route needs to exceed."""
        grid, table = self.grid, self.rest_table
        if not self.tabulator.has_weight and table.straight_axes >= len(grid.shape):
            return sum(grid.shape) - len(grid.shape)
        # A best route is never on one node twice.
        dear_kinds = np.flatnonzero(table.spends.any(axis=0)).tolist()
        return sum(int(np.count_nonzero(grid.kinds == kind)) for kind in dear_kinds) * len(table.states)

    def _require_plain_markers(self) -> None:
        for marker, role in ((START, "start"), (GOAL, "goal")):
            if marker in self.tabulator.special_symbols and marker in self.grid.symbols:
                raise InputError(
                    f"{marker} could mark the {role}, or be one of the keys, doors or portals of "
                    f"{self.tabulator.name}; rename that in the rule, or read the map with markers=False "
                    f"(--no-markers) and give {role}="
                )


class SuccessorsQuery(Query):
    """The query of a rule with `successors`. It has no table, so its states and costs come from a search."""

    _DEPEND_ON_ENDS = ("starts", "goals", "graph", "whole")

    def prepare(self) -> None:
        """Queries with other ends can share nothing."""

    @property
    def scope(self) -> Scope:
        return Scope(self.grid, self.tabulator, self.starts, self.limit, self.max_states)

    @lazy
    def graph(self) -> ReachedGraph:
        """The nodes that cost no more than the answer. With `every_state`, all that are reached."""
        return ReachedGraph(self.scope, self.starts[:0] if self.every_state else self.goals)

    @property
    def states(self) -> tuple[Hashable, ...]:
        return self.graph.states

    @lazy
    def whole(self) -> bool:
        return self.graph.whole

    @lazy
    def cutoff(self) -> Cost | None:
        """The graph holds nothing that is past the limit."""
        return None

    @lazy
    def has_free_moves(self) -> bool:
        return True

"""Query: one checked question, as every engine receives it."""

from __future__ import annotations

import math
from functools import cached_property, lru_cache
from numbers import Real

import numpy as np

from gridgraph._util import limits
from gridgraph._util.arrays import Ints
from gridgraph.errors import InputError, brief
from gridgraph.grid import Grid, Position
from gridgraph.grid.places import Places, as_places, require_open
from gridgraph.rule import Cost, Rule
from gridgraph.rules.walls import AnyWalls, BreakWalls, behaves_as, most_useful_breaks
from gridgraph.tables.table import Table
from gridgraph.tables.tabulate import require_grid_and_rule, transition_table

# Up to this budget a layer for each wall broken is cheap, and worth keeping even if it cannot run out.
_FEW_LAYERS = 32


class Query:
    """A grid, a rule, the ends and a cost limit. An end is a position, or an (n, 2) array of several.

    The ends are checked when they are first used: a field has no goal, and a cost to go has no start.
    With `every_state`, the rule's states are kept as they are, even those that no route needs.
    """

    def __init__(
        self,
        grid: Grid,
        rule: Rule,
        start: Places | None = None,
        goal: Places | None = None,
        limit: Cost | None = None,
        every_state: bool = False,
    ) -> None:
        require_grid_and_rule(grid, rule)
        if limit is not None and not (isinstance(limit, Real) and float(min(limit, 1)) >= 0):
            raise InputError(f"limit must be a number that is not negative, not {brief(limit)}")
        self.grid, self.rule, self.every_state = grid, rule, every_state
        self.limit = None if limit is None or limit == math.inf else limit
        self._start, self._goal = start, goal

    @property
    def start(self) -> Position | Ints:
        start = (
            self.grid.start if self._start is None else as_places(self._start, self.grid.shape, "the start")
        )
        require_open(self.grid, start)
        return start

    @property
    def goal(self) -> Position | Ints:
        return self.grid.goal if self._goal is None else as_places(self._goal, self.grid.shape, "the goal")

    @cached_property
    def starts(self) -> Ints:
        return np.array(self.start, np.int64, ndmin=2)

    @cached_property
    def goals(self) -> Ints:
        return np.array(self.goal, np.int64, ndmin=2)

    @cached_property
    def searched_rule(self) -> Rule:
        """The rule, or one with the same costs and a single state if its budget cannot run out."""
        rule = self.rule
        if self.every_state or not (isinstance(rule, BreakWalls) and behaves_as(rule, BreakWalls)):
            return rule
        if rule.k <= _FEW_LAYERS or rule.k < most_useful_breaks(self.grid, rule):
            return rule
        return AnyWalls(moves=rule.moves, unbreakable=rule.unbreakable)

    @cached_property
    def table(self) -> Table:
        return transition_table(self.grid, self.searched_rule)

    @cached_property
    def cutoff(self) -> Cost | None:
        """The highest cost that counts as within the limit."""
        if self.limit is None:
            return None
        if self.table.whole:
            return math.floor(self.limit)
        return float(min(self.limit, limits.MAX_MOVE_COST * 1e10)) * (1 + limits.REAL_TOLERANCE)

    def for_route(self) -> tuple[Table, Cost | None]:
        """The table and cutoff with which to find a route.

        Where moves can be free, a cheapest route may wander. Scaling the costs past the length of any
        route, and adding 1, makes the shortest of the cheapest routes the only cheapest.
        """
        table, cutoff = self.table, self.cutoff
        if not table.whole or table.costs[:1] != (0,):
            return table, cutoff
        scale = 1 << (self.grid.codes.size * len(table.states)).bit_length()
        if table.costs[-1] > 1 and table.costs[-1] * scale * scale > limits.MAX_FLOAT_COST:
            return table, cutoff
        return _counting_moves(table, scale), None if cutoff is None else (cutoff + 1) * scale - 1


@lru_cache(maxsize=16)
def _counting_moves(table: Table, scale: int) -> Table:
    return table.with_costs(tuple(cost * scale + 1 for cost in table.costs))

"""The adapter of the label kernel, which takes every question, and keeps a budget apart from the states."""

from __future__ import annotations

import math

import numpy as np

from gridgraph._core.tables.labels import EXHAUSTED, FOUND, LabelSearch
from gridgraph._core.tables.space import Space
from gridgraph._util import limits
from gridgraph._util.arrays import Floats, Ints, unreached_field
from gridgraph.engines.base import Curve, Kernel, Question
from gridgraph.engines.native.bound import find_bound
from gridgraph.engines.native.buckets import goal_arguments, real_limit, require_room
from gridgraph.engines.native.general import past_native_limit
from gridgraph.engines.query import Query
from gridgraph.graph.layout import lay_out
from gridgraph.graph.product import goal_nodes, start_nodes
from gridgraph.grid.places import positions_of
from gridgraph.route import Route
from gridgraph.rule import Cost
from gridgraph.tables.table import Table

_TO_THE_END = 2**62
_MOST_BUDGET = 2**32 - 2  # No route through the most nodes that a search can have spends more.


class LabelKernel(Kernel):
    name = "label"

    @classmethod
    def takes(cls, query: Query, question: Question) -> bool:
        return True

    def distance(self) -> Cost | None:
        search = self._reach_goal(tracing=False)
        return None if search is None else self._cost(search)

    def route(self) -> Route | None:
        search = self._reach_goal(tracing=True)
        return (
            None
            if search is None
            else self._route(self.query.rest_table, self._cost(search), *search.trace())
        )

    def field(self) -> Floats:
        query, table = self.query, self.query.rest_table
        fields = self._fill(table, start_nodes(query.grid, table, query.starts))
        best: Floats = fields.min(
            axis=0, initial=np.inf, where=table.accepting.reshape(-1, *[1] * (fields.ndim - 1))
        )
        return best

    def state_fields(self) -> Floats:
        query = self.query
        return self._fill(query.table, start_nodes(query.grid, query.table, query.starts))

    def cost_to_go(self) -> Floats:
        table = self.query.table
        return self._without_impossible(self._fill(table.reversed, goal_nodes(table, self.query.goals)))

    def curve(self) -> Curve:
        search, points = self._aimed(tracing=False), Curve()
        self._begin(search)
        while search.budget >= 0 and search.run(_TO_THE_END) == FOUND:
            cost = self._cost(search)
            if points and math.isclose(
                cost, points[-1][1], rel_tol=0 if self.query.whole else limits.ROUNDING
            ):
                points.pop()
            points.append((search.spent, cost))
            search.budget = search.spent - 1
        return points[::-1]

    @property
    def _is_real(self) -> bool:
        return self.query.weights is not None or not self.query.whole

    def _cost(self, search: LabelSearch) -> Cost:
        return (
            self._from_real(np.int64(search.cost).view(np.float64).item()) if self._is_real else search.cost
        )

    def _reach_goal(self, tracing: bool) -> LabelSearch | None:
        search = self._aimed(tracing)
        self._begin(search)
        if search.run(_TO_THE_END) == EXHAUSTED:
            self._require_no_overflow(search)
            return None
        return search

    def _aimed(self, tracing: bool) -> LabelSearch:
        query, table = self.query, self.query.rest_table
        search = self._new_search(table, tracing)
        search.aim_at(*goal_arguments(query.grid, query.goals), table.accepting.view(np.uint8))
        if tracing and query.has_free_moves:
            search.count_moves(0 if query.whole else limits.ROUNDING_BITS)
        # Weights only add to the table's costs, so its bound holds. Across a wrap or a portal it would not.
        is_flat = query.grid.wrap == (False, False) and not table.portal_count
        if is_flat and len(query.goals) and (bound := find_bound(table)):
            goals = positions_of(query.grid.shape, query.goals)
            box = (*goals.min(axis=0).tolist(), *goals.max(axis=0).tolist())
            search.steer(box, tuple(bound.slopes.tolist()), bound.credit.astype(np.float64))
        return search

    def _begin(self, search: LabelSearch) -> None:
        query = self.query
        if len(query.goals):
            search.begin(start_nodes(query.grid, query.rest_table, query.starts))

    def _fill(self, table: Table, origins: Ints) -> Floats:
        search = self._new_search(table, tracing=False)
        search.fill(costs := unreached_field((self.query.grid.codes.size * len(table.states),)))
        search.begin(origins)
        search.run(_TO_THE_END)
        self._require_no_overflow(search)
        return self._by_state(costs)

    def _new_search(self, table: Table, tracing: bool) -> LabelSearch:
        query, cutoff = self.query, self.query.cutoff
        require_room(query.grid, table, bytes_per_node=16)
        space = Space(lay_out(query.grid, table, query.weights, "real" if self._is_real else "whole"))
        if self._is_real:
            limit = np.float64(real_limit(cutoff)).view(np.int64).item()
        else:
            limit = int(min(limits.MAX_NATIVE_COST, math.inf if cutoff is None else cutoff))
        budget = min(query.budget, _MOST_BUDGET) if table.budget else 0
        return LabelSearch(space, budget, limit, self._is_real, tracing)

    def _require_no_overflow(self, search: LabelSearch) -> None:
        cutoff = self.query.cutoff
        if search.cut_short and not self._is_real and (cutoff is None or cutoff > limits.MAX_NATIVE_COST):
            raise past_native_limit()

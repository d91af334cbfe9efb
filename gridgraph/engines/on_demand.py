"""The native engine for a rule with `step` whose table is not finished. See machines/draft/."""

from __future__ import annotations

import math
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import TypeVar

import numpy as np

from gridgraph._core.sources.stepped import Stepped, Tight
from gridgraph._util import limits
from gridgraph._util.arrays import Floats, Ints
from gridgraph.engines.base import Engine
from gridgraph.engines.native.engine import NativeEngine
from gridgraph.engines.query import MachineQuery, OnDemandQuery
from gridgraph.engines.successors import field_of
from gridgraph.errors import LimitError
from gridgraph.graph.on_demand import OnDemand
from gridgraph.graph.routes import route_through
from gridgraph.graph.search import SuccessorsSearch
from gridgraph.machines.draft import work_of
from gridgraph.route import Route
from gridgraph.rule import Cost

_Answer = TypeVar("_Answer")


class _TableIsReady(Exception):
    pass


class OnDemandEngine(Engine[OnDemandQuery]):
    def __init__(self, query: OnDemandQuery, gives_way: bool = True) -> None:
        """If it `gives_way`, the table answers once it is finished, or if the search is refused."""
        super().__init__(query)
        self._gives_way = gives_way

    def distance(self) -> Cost | None:
        return self._either(self._distance, lambda query: NativeEngine(query).distance())

    def route(self) -> Route | None:
        return self.route_or(lambda query: NativeEngine(query).route())

    def route_or(self, by_table: Callable[[MachineQuery], Route | None]) -> Route | None:
        """Ties go to the fewest moves if moves can be free, and then to the least length."""
        return self._either(self._route, by_table)

    def field(self) -> Floats:
        return self._either(
            lambda: field_of(self._search(self.query.starts, self.query.starts[:0])),
            lambda query: NativeEngine(query).field(),
        )

    def _either(
        self, on_demand: Callable[[], _Answer], by_table: Callable[[MachineQuery], _Answer]
    ) -> _Answer:
        if not (self._gives_way and self.query.ground.draft.machine):
            try:
                with suppress(_TableIsReady):
                    return self.query.with_right_number_type(on_demand)
            except LimitError:
                if not (self._gives_way and self.query.ground.tabulated):
                    raise
        query = self.query.with_table()
        assert isinstance(query, MachineQuery)
        return by_table(query)

    def _distance(self) -> Cost | None:
        search = self._goal_search()
        return None if (node := search.next_goal()) is None else search.cost(node)

    def _route(self) -> Route | None:
        has_lengths = self.query.ground.has_lengths
        search = self._goal_search(keeps_ties=has_lengths)
        if (node := search.next_goal()) is None:
            return None
        cost, rule = search.cost(node), self.query.on_demand
        # A search counts moves already, but cannot tell that two real costs differ only by rounding.
        if has_lengths or (rule.has_free_moves and rule.rows.is_real):
            search = self._tight_search(search, node)
            node = search.next_goal()
            assert node is not None
        return route_through(self.query.scope, cost, *search.path_to(node))

    def _tight_search(self, first: SuccessorsSearch, goal: int) -> SuccessorsSearch:
        """Along the cheapest routes only. A move costs its length, plus any route's if moves are counted."""
        query, rule, nodes = self.query, self.query.on_demand, first.kernel.all_nodes()
        slack = 2**limits.ROUNDING_BITS if rule.rows.is_real else 0
        lengths, last = query.ground.lengths, nodes[goal]
        per_move = math.ceil(lengths.max() * last["moves"] + 1) if rule.has_free_moves else 0
        nodes = nodes[nodes["key"] <= last["key"] + np.uint64(slack)]
        tight = rule.searched_by(partial(Tight, nodes=nodes, tolls=lengths + per_move, slack=slack))
        return SuccessorsSearch(query.scope._replace(rule=tight, limit=None), query.goals)

    def _goal_search(self, keeps_ties: bool = False) -> SuccessorsSearch:
        query = self.query
        return self._search(query.starts if len(query.goals) else query.goals, query.goals, keeps_ties)

    def _search(self, starts: Ints, goals: Ints, keeps_ties: bool = False) -> SuccessorsSearch:
        paid = 0.0

        def pay(nodes: int, questions: int) -> None:
            nonlocal paid
            work, states = work_of(nodes, questions), len(self.query.on_demand.rows.states)
            if self.query.ground.draft.pay(work - paid, states):
                raise _TableIsReady
            paid = work

        def source(watcher: object, rule: OnDemand) -> Stepped:
            stepped = Stepped(watcher, rule, pay if self._gives_way else None)
            stepped.drop_wasteful(keeps_ties)
            return stepped

        rule = self.query.on_demand.searched_by(source)
        return SuccessorsSearch(self.query.scope._replace(rule=rule, starts=starts), goals)

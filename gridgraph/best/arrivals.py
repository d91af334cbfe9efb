"""The best routes of a rule that has `successors`.

Such a route need not reach each node at the least cost. A wait, or a worse step further on, can swallow
the delay. So the network's nodes are arrivals: a position, a state, and a total that some walk has there.

Most late arrivals lead nowhere, and there can be very many. But arriving later never helps. So an arrival
is put aside, and followed up only once each earlier one on its node is known to be on a best route.
"""

from __future__ import annotations

import heapq
import math
from array import array
from bisect import bisect_left
from collections.abc import Hashable, Iterator
from typing import NamedTuple

import numpy as np

from gridgraph._util import limits
from gridgraph._util.arrays import Ints
from gridgraph._util.collector import collector_paused
from gridgraph.best.network import Network, as_csr
from gridgraph.engines.query import SuccessorsQuery
from gridgraph.errors import RuleError, brief, describe_failure
from gridgraph.graph.routes import route_through
from gridgraph.graph.scope import Scope
from gridgraph.grid import Position
from gridgraph.grid.places import as_position, cell_at, position_of
from gridgraph.machines.rounding import NEGLIGIBLE
from gridgraph.route import Route
from gridgraph.rule import Cost, checked_cost

_BYTES_PER_ARRIVAL = 300
_ARRIVALS_PER_MEMORY_CHECK = 2**16
_ADVICE = "a rule with step needs none of them; otherwise raise max_states= if there is memory for more"


class ArrivalTies(NamedTuple):
    """A network of only the arrivals that are on a best route, with the cell and the state of each."""

    scope: Scope
    network: Network
    cells: Ints
    states: list[Hashable]

    def routes(self, cost: Cost) -> Iterator[Route]:
        for walk in self.network.walks():
            yield route_through(self.scope, cost, self.cells[walk], [self.states[node] for node in walk])


@collector_paused()
def arrival_ties(query: SuccessorsQuery, cost: Cost, margin: float) -> ArrivalTies:
    """The routes that cost `cost`, which is the least. Real totals within `margin` are equal."""
    return _Exploration(query, cost, margin).ties()


class _NodeArrivals:
    __slots__ = ("aside", "by_total", "cell", "doubt", "position", "state")

    def __init__(self, cell: int, position: Position, state: Hashable) -> None:
        self.cell, self.position, self.state = cell, position, state
        self.by_total: list[tuple[Cost, int]] = []  # Its arrivals, in order.
        self.aside: list[tuple[Cost, int]] = []  # A heap of those that wait for `doubt`.
        self.doubt: int | None = None  # The last one followed up, until it proves to be on a best route.


class _Exploration:
    """Arrivals are numbered as they are found."""

    def __init__(self, query: SuccessorsQuery, cost: Cost, margin: float) -> None:
        self.scope, self.cost, self.margin = query.scope, cost, margin
        self.goals = set(query.goals.tolist())
        self.nodes: dict[tuple[Position, Hashable], _NodeArrivals] = {}
        self.node_of: list[_NodeArrivals] = []
        self.totals: list[Cost] = []
        self.is_on_route = bytearray()
        self.leading_to: list[list[int]] = []  # Emptied once an arrival is known to be on a best route.
        self.tails, self.heads = array("q"), array("q")  # The edges of the best routes.
        self.targets: list[int] = []
        self.pending: list[tuple[Cost, int]] = []

    def ties(self) -> ArrivalTies:
        scope, shape = self.scope, self.scope.grid.shape
        starts = np.unique(scope.starts)
        sources = [
            self._arrival(self._node(position_of(shape, cell), state), 0)
            for cell, state in zip(starts.tolist(), scope.first_states(starts), strict=True)
        ]
        while self.pending:
            total, arrival = heapq.heappop(self.pending)
            node = self.node_of[arrival]
            if node.doubt is not None and self.totals[node.doubt] < total:
                heapq.heappush(node.aside, (total, arrival))
            else:
                self._follow_up(node, arrival)
        if not self.targets:
            raise RuleError(f"{scope.name} has changed since its least cost was found")

        size, kept = len(self.totals), np.frombuffer(self.is_on_route, np.bool_)
        rows = as_csr(np.array(self.tails), np.array(self.heads), size)
        network = Network(*rows, size, np.array(sources), np.array(self.targets)).only(kept)
        nodes = [self.node_of[arrival] for arrival in np.flatnonzero(kept).tolist()]
        return ArrivalTies(
            scope, network, np.array([node.cell for node in nodes]), [node.state for node in nodes]
        )

    def _follow_up(self, node: _NodeArrivals, arrival: int) -> None:
        node.doubt = arrival
        leads_on = node.cell in self.goals and self.scope.accepting([node.state]).item()
        if leads_on:
            self.targets.append(arrival)
        for next_node, total in self._successors(node, self.totals[arrival]).items():
            head = self._arrival(next_node, total)
            if self.is_on_route[head]:
                self._add_edge(arrival, head)
                leads_on = True
            else:
                self.leading_to[head].append(arrival)
        if leads_on:
            self._confirm(arrival)

    def _confirm(self, first: int) -> None:
        """Record that an arrival is on a best route, as is each one that leads to it."""
        confirmed = [first]
        while confirmed:
            arrival = confirmed.pop()
            if self.is_on_route[arrival]:
                continue
            self.is_on_route[arrival] = True
            node = self.node_of[arrival]
            if node.doubt == arrival:
                node.doubt = None
            if node.doubt is None and node.aside:
                heapq.heappush(self.pending, heapq.heappop(node.aside))
            for tail in self.leading_to[arrival]:
                self._add_edge(tail, arrival)
                confirmed.append(tail)
            self.leading_to[arrival].clear()

    def _add_edge(self, tail: int, head: int) -> None:
        self.tails.append(tail)
        self.heads.append(head)

    def _successors(self, node: _NodeArrivals, cost: Cost) -> dict[_NodeArrivals, Cost]:
        """The least total for each node that can follow, unless that is past the best cost."""
        least: dict[_NodeArrivals, Cost] = {}
        try:
            for there, state, total in self.scope.rule.successors(
                self.scope.grid, node.position, node.state, cost
            ):
                if type(total) is not int and total != math.inf:
                    total = checked_cost(total)
                if total < cost:
                    raise RuleError(f"the total may not fall, and it yielded {total}")
                if self.margin and total - cost > math.ulp(total):  # The margin must not hide this move.
                    self.margin = min(self.margin, NEGLIGIBLE * (total - cost))
                if total <= self.cost or self._are_equal(total, self.cost):
                    next_node = self._node(tuple(there), state)
                    least[next_node] = min(total, least.get(next_node, total))
        except Exception as error:
            raise RuleError(
                f"{self.scope.name}.successors, at {node.position} in state {brief(node.state)} "
                f"with cost {brief(cost)}, failed: {describe_failure(error)}"
            ) from error
        return least

    def _node(self, position: Position, state: Hashable) -> _NodeArrivals:
        if (node := self.nodes.get((position, state))) is None:
            shape = self.scope.grid.shape
            position = as_position(position, shape, "the position")
            node = self.nodes[position, state] = _NodeArrivals(cell_at(shape, position), position, state)
        return node

    def _arrival(self, node: _NodeArrivals, total: Cost) -> int:
        place = bisect_left(node.by_total, (total,))
        for known, arrival in node.by_total[max(place - 1, 0) : place + 1]:
            if self._are_equal(known, total):
                return arrival
        arrival = len(self.totals)
        limits.require_at_most(
            arrival + 1, self.scope.most_states, "arrivals (position, state, total)", _ADVICE
        )
        if arrival % _ARRIVALS_PER_MEMORY_CHECK == 0:
            limits.require_memory(_BYTES_PER_ARRIVAL * arrival, "finding every best route")
        node.by_total.insert(place, entry := (total, arrival))
        heapq.heappush(self.pending, entry)
        self.node_of.append(node)
        self.totals.append(total)
        self.is_on_route.append(False)
        self.leading_to.append([])
        return arrival

    def _are_equal(self, one: Cost, other: Cost) -> bool:
        return one == other or (type(difference := one - other) is float and abs(difference) <= self.margin)

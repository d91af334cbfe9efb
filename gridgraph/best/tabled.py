"""The best routes of a rule that has a table."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from gridgraph._util.arrays import Bools, Ints
from gridgraph.best.edges import space_of
from gridgraph.best.network import Network
from gridgraph.best.tight import Rounding, at_nodes, costs_to_go, tight_network
from gridgraph.engines.query import Query
from gridgraph.graph.product import start_nodes
from gridgraph.grid.axes import shortest_shift, sides_and_wraps
from gridgraph.grid.places import positions_of
from gridgraph.route import Route
from gridgraph.rule import Budget, Cost


class TabledTies(NamedTuple):
    """A network of only the nodes that are on a best route."""

    query: Query
    network: Network
    nodes: Ints  # For each of the network's nodes but the hubs, its number in the graph of the query's table.
    budget: Budget | None = None  # One that the table's states leave out.

    @property
    def cells(self) -> Ints:
        return self.nodes // len(self.query.table.states)

    def routes(self, cost: Cost) -> Iterator[Route]:
        grid, table, space = self.query.grid, self.query.table, space_of(self.query)
        for walk in self.network.walks():
            nodes = self.nodes[walk]
            cells, layers = np.divmod(nodes, len(table.states))
            if self.budget:
                spends = self._spends(cells[1:]) & (np.diff(cells) != 0)
                if np.count_nonzero(spends) > self.budget.k:
                    continue
            path, moves = positions_of(grid.shape, cells), space.moves_between(nodes[:-1], nodes[1:])
            yield Route(grid, cost, path, table.states, layers, table.moves, moves, self.budget)

    def budget_is_idle(self) -> bool:
        """Are the count and the cells the same as they would be with the budget in the states?"""
        assert self.budget is not None
        spends = np.zeros(len(self.network.firsts) - 1, np.bool_)
        spends[: len(self.nodes)] = self._spends(self.cells)
        if not self.network.has_cycle:
            return self.network.most_entered(spends) <= self.budget.k
        # The way to a node, and the way on from it, each need to enter a node once at most.
        return 2 * int(spends.sum()) <= self.budget.k and self.network.only(~spends).has_cycle

    def _spends(self, cells: Ints) -> Bools:
        assert self.budget is not None
        return self.query.grid.named_mask(self.budget.entering).reshape(-1)[cells]


def tabled_ties(query: Query, cost: Cost, margin: float) -> TabledTies:
    """The routes that cost at most `margin` more than `cost`, which is the least."""
    # A layer of states for each amount spent is dear, and needless if the budget is more than enough.
    if (budget := query.rest_table.budget) and _spends_by_entering(query):
        unlimited = query.with_table(replace(query.rest_table, budget=None), cost + margin, every_state=True)
        ties = _search(unlimited, margin)._replace(budget=budget)
        if ties.budget_is_idle():
            return ties
    return _search(query.with_table(query.rest_table, cost + margin, every_state=True), margin)


def _search(query: Query, margin: float) -> TabledTies:
    to_go = costs_to_go(query)
    starts = start_nodes(query.grid, query.table, np.unique(query.starts))
    sources = starts[at_nodes(to_go, starts) <= at_nodes(to_go, starts).min() + margin]
    network = tight_network(query, to_go, sources, Rounding(margin=margin))
    del to_go
    reached = network.reached()
    return TabledTies(query, network.only(reached), np.flatnonzero(reached[: network.first_hub]))


def _spends_by_entering(query: Query) -> bool:
    """Do a route's cells tell what it spends? Not if a move can pass over the mask, or go right round."""
    sides, wraps = sides_and_wraps(query.grid)
    landings = [footprint.landing for footprint in query.rest_table.footprints if any(footprint.landing)]
    goes_round = any(not any(map(shortest_shift, landing, sides, wraps)) for landing in landings)
    return not (goes_round or query.tabulator.table.passed)

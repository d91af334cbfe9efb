"""The best routes of a rule that has a machine."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from gridgraph._util.arrays import Bools, Ints
from gridgraph.best.network import Network
from gridgraph.best.tight import Rounding, at_nodes, costs_to_go, tight_network
from gridgraph.engines.query import MachineQuery
from gridgraph.grid.axes import shortest_shift, sides_and_wraps
from gridgraph.machines.machine import Machine
from gridgraph.machines.transforms import without_budget
from gridgraph.route import Route
from gridgraph.rule import Cost


class MachineTies(NamedTuple):
    """A network of only the nodes that are on a best route."""

    query: MachineQuery
    network: Network
    nodes: Ints  # For each of the network's nodes but the hubs, its number in the query's graph.
    budgeted: Machine | None = None  # The machine whose budget the query leaves out, if it does.

    @property
    def cells(self) -> Ints:
        return self.nodes // len(self.query.prepared.machine.states)

    def routes(self, cost: Cost) -> Iterator[Route]:
        for walk in self.network.walks():
            route = self.query.graph.route(cost, self.nodes[walk])
            if self.budgeted is None or self.budgeted.budget is None:
                yield route
            elif route.spent(self.budgeted) <= self.budgeted.budget.k:
                yield replace(route, _machine=self.budgeted)

    def budget_is_idle(self, k: int, spent_on: Bools) -> bool:
        """Are the count and the cells the same as they would be with the budget in the states?

        `spent_on` tells for each kind of cell whether entering it spends.
        """
        spends = np.zeros(len(self.network.indptr) - 1, np.bool_)
        spends[: len(self.nodes)] = spent_on[self.query.grid.kinds.reshape(-1)[self.cells]]
        if not self.network.has_cycle:
            return self.network.most_entered(spends) <= k
        # The way to a node, and the way on from it, each need to enter a node once at most.
        return 2 * int(spends.sum()) <= k and self.network.only(~spends).has_cycle


def machine_ties(query: MachineQuery, cost: Cost, margin: float) -> MachineTies:
    """The routes that cost at most `margin` more than `cost`, which is the least."""
    prepared, machine = query.prepared, query.prepared.machine
    # A layer of states for each amount spent is dear, and needless if the budget is more than enough.
    by_entering = machine.budget is not None and _spends_by_entering(query)
    if machine.budget and (by_entering or (not prepared.needs_layers and _moves_land_apart(query))):
        unlimited = query.on(prepared.under(machine.derived(without_budget)), cost + margin)
        ties = _search(unlimited, margin)._replace(budgeted=machine)
        if not (prepared.needs_layers or ties.network.has_cycle):  # Only going round could use it up.
            return ties
        if by_entering and ties.budget_is_idle(machine.budget.k, machine.spends.max(axis=(0, 1, 2)) > 0):
            return ties
    return _search(query.on(prepared.with_every_state(), cost + margin), margin)


def _search(query: MachineQuery, margin: float) -> MachineTies:
    to_go = costs_to_go(query)
    starts = query.graph.start_nodes(np.unique(query.starts))
    sources = starts[at_nodes(to_go, starts) <= at_nodes(to_go, starts).min() + margin]
    network = tight_network(query, to_go, sources, Rounding(margin=margin))
    del to_go
    reached = network.reached()
    return MachineTies(query, network.only(reached), np.flatnonzero(reached[: network.first_hub]))


def _spends_by_entering(query: MachineQuery) -> bool:
    """Do a route's cells tell what it spends? Not if that depends on the move, or one can go right round."""
    machine, (sides, wraps) = query.prepared.machine, sides_and_wraps(query.grid)
    landings = [footprint.landing for footprint in machine.footprints if any(footprint.landing)]
    goes_round = any(not any(map(shortest_shift, landing, sides, wraps)) for landing in landings)
    if goes_round or (spends := machine.spends_one) is None:
        return False
    by_entering = np.outer([not move.stays for move in machine.moves], spends.any(axis=0))
    return bool((spends == by_entering)[machine.allowed.any(axis=(0, 1))].all())


def _moves_land_apart(query: MachineQuery) -> bool:
    """If two moves can land on one cell, only what they spend may tell their routes apart."""
    machine, (sides, wraps) = query.prepared.machine, sides_and_wraps(query.grid)
    landings = {tuple(map(shortest_shift, each.landing, sides, wraps)) for each in machine.footprints}
    return len(landings) == len(machine.moves) and not machine.has_portals

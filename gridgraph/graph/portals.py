"""Portals in the explicit graph, with nodes and edges in proportion to their cells.

An edge for every pair of n cells would be too many. One hub would let a traveller come back out on the
cell that it left, in another state. So the cells of a kind get two chains of extra nodes: one passes
them in rising order and one in falling order, with an exit at each. A traveller joins each chain just
past its own cell, and pays the move's cost on joining.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from gridgraph._util.arrays import AnyArray, Floats, Ints
from gridgraph.graph.layout import portal_members
from gridgraph.grid import Grid
from gridgraph.machines.machine import Machine
from gridgraph.machines.weights import Weights
from gridgraph.move import Move

Edges = tuple[Ints, Ints, AnyArray]  # Tails, heads and costs.


class Chain(NamedTuple):
    """Two chains of new nodes that lead to the same cells, which are in rising order."""

    cells: Ints
    first_node: int

    @property
    def nodes(self) -> Ints:
        """The rising chain and then the falling one. Each node has an exit to one cell, in their order."""
        return self.first_node + np.arange(2 * len(self.cells))

    def links(self) -> tuple[Ints, Ints]:
        """The tails and heads of the edges along both chains."""
        rising, falling = self.nodes.reshape(2, -1)
        return np.append(rising[:-1], falling[1:]), np.append(rising[1:], falling[:-1])

    def entrances(self, cells: Ints) -> tuple[Ints, Ints]:
        """The edges by which travellers on these cells join, as an index into `cells` and a node."""
        rising, falling = self.nodes.reshape(2, -1)
        above, below = self.cells.searchsorted(cells, "right"), self.cells.searchsorted(cells, "left") - 1
        up, down = np.flatnonzero(above < len(self.cells)), np.flatnonzero(below >= 0)
        return np.append(up, down), np.append(rising[above[up]], falling[below[down]])


class Chains:
    """The chains of one graph. There is a Chain for each portal move, kind entered and state arrived in."""

    def __init__(self, grid: Grid, machine: Machine, weights: Weights | None) -> None:
        self.grid, self.machine, self.weights = grid, machine, weights
        next_state = machine.next_state[:, :, machine.first_portal :]
        usable = machine.allowed[:, :, machine.first_portal :] & machine.possible[:, :, None, None]
        # One row for each way to take a portal: move, kind entered, next state, state, kind left.
        state, here, move, there = usable.nonzero()
        self.arcs = np.column_stack((move + machine.first_portal, there, next_state[usable], state, here))
        self.pairs = np.unique(self.arcs[:, :3], axis=0).tolist()
        self.members, self.first_members = portal_members(grid, machine)
        self.node_count = 2 * int(np.diff(self.first_members)[[there for _, there, _ in self.pairs]].sum())
        cells_of_kind = np.bincount(grid.kinds.reshape(-1), minlength=len(machine.cells))
        self.edge_bound = 2 * self.node_count + 2 * int(cells_of_kind[here].sum())

    def edges(self, costs: Floats, free: float) -> Iterator[Edges]:
        """`costs` stands for the machine's, and `free` for no cost."""
        states = len(self.machine.states)
        first_node = self.grid.codes.size * states
        for move, there, next_state in self.pairs:
            cells = self.members[self.first_members[there] : self.first_members[there + 1]].astype(np.int64)
            chain = Chain(cells, first_node)
            first_node += 2 * len(cells)
            exits = np.tile(cells, 2)
            fares = free + weights_into(self.weights, self.machine.moves[move], exits)
            is_open = fares < np.inf
            yield chain.nodes[is_open], exits[is_open] * states + next_state, fares[is_open]
            yield _at_cost(*chain.links(), free)
            joins_chain = (self.arcs[:, :3] == (move, there, next_state)).all(axis=1)
            for state, here in self.arcs[joins_chain, 3:].tolist():
                cost = costs[self.machine.cost_index[state, here, move, there]]
                if here == there:
                    which, joined = chain.entrances(cells)
                    yield _at_cost(cells[which] * states + state, joined, cost)
                else:  # None of them is on the chain, so the rising one leads to every cell.
                    others = np.flatnonzero(self.grid.kinds == here)
                    yield _at_cost(others * states + state, np.full(len(others), chain.first_node), cost)


def weights_into(weights: Weights | None, portal: Move, cells: Ints) -> Floats:
    """What a portal's weight adds on entering each of these cells; inf where it is forbidden."""
    if weights is None:
        return np.zeros(len(cells))
    values: Floats = weights.values[cells, weights.terms[portal].column]
    return np.where(np.isfinite(values), values, np.inf)


def _at_cost(tails: Ints, heads: Ints, cost: float) -> Edges:
    return tails, heads, np.full(len(tails), cost)

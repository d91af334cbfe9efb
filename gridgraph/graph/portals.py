"""Portals in the explicit graph, with nodes and edges in proportion to their cells.

An edge for every pair of n cells would be too many. One hub would let a traveller come back out on the
cell that it left, in another state. So the cells of a kind get two chains of extra nodes: one passes
them in rising order and one in falling order, with an exit at each. A traveller joins each chain just
past its own cell, and pays the move's cost on joining.
"""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from gridgraph._util.arrays import AnyArray, Floats, Ints
from gridgraph.graph.layout import portal_members
from gridgraph.grid import Grid
from gridgraph.tables.table import NOT_ALLOWED, Table
from gridgraph.tables.weights import Weights

Edges = tuple[Ints, Ints, AnyArray]  # Tails, heads and costs.


class Chains:
    """The chains of one graph. There is a pair for each portal move, kind entered and state arrived in."""

    def __init__(self, grid: Grid, table: Table, weights: Weights | None) -> None:
        self.grid, self.table, self.weights = grid, table, weights
        self.first_move = len(table.moves) - table.portal_count
        next_state = table.next_state[:, :, self.first_move :]
        usable = (next_state != NOT_ALLOWED) & table.possible[:, :, None, None]
        # One row for each way to take a portal: move, kind entered, next state, state, kind left.
        state, here, move, there = usable.nonzero()
        self.arcs = np.column_stack((move + self.first_move, there, next_state[usable], state, here))
        self.pairs = np.unique(self.arcs[:, :3], axis=0).tolist()
        self.members, self.first_members = portal_members(grid, table)
        self.node_count = 2 * int(np.diff(self.first_members)[[there for _, there, _ in self.pairs]].sum())
        cells_of_kind = np.bincount(grid.kinds.reshape(-1), minlength=len(table.cells))
        self.edge_bound = 2 * self.node_count + 2 * int(cells_of_kind[here].sum())

    def edges(self, costs: Floats, free: float) -> Iterator[Edges]:
        """`costs` stands for the table's, and `free` for no cost."""
        states = len(self.table.states)
        first_node = self.grid.codes.size * states
        for move, there, next_state in self.pairs:
            cells = self.members[self.first_members[there] : self.first_members[there + 1]].astype(np.int64)
            rising = first_node + np.arange(len(cells))
            falling = rising + len(cells)
            first_node += 2 * len(cells)
            exits = np.full(len(cells), free)
            if self.weights:
                exits += self.weights.values[cells, self.weights.terms[self.table.moves[move]].column]
            for chain in (rising, falling):
                is_open = exits < np.inf
                yield chain[is_open], cells[is_open] * states + next_state, exits[is_open]
            yield _at_cost(rising[:-1], rising[1:], free)
            yield _at_cost(falling[1:], falling[:-1], free)
            joins_chains = (self.arcs[:, :3] == (move, there, next_state)).all(axis=1)
            for state, here in self.arcs[joins_chains, 3:].tolist():
                cost = costs[self.table.cost_index[state, here, move, there]]
                if here == there:
                    yield _at_cost(cells[:-1] * states + state, rising[1:], cost)
                    yield _at_cost(cells[1:] * states + state, falling[:-1], cost)
                else:
                    others = np.flatnonzero(self.grid.kinds == here)
                    yield _at_cost(others * states + state, np.full(len(others), rising[0]), cost)


def _at_cost(tails: Ints, heads: Ints, cost: float) -> Edges:
    return tails, heads, np.full(len(tails), cost)

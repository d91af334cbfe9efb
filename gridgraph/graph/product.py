"""StateGraph: the product of a grid and a rule, as an explicit graph."""

from __future__ import annotations

import math

import numpy as np

from gridgraph._core.tables.edges import write_edges
from gridgraph._util import limits
from gridgraph._util.arrays import AnyArray, Floats, Ints
from gridgraph._util.lazy import lazy
from gridgraph._util.words import count, format_shape
from gridgraph.graph.base import ADVICE, Graph
from gridgraph.graph.layout import space_of
from gridgraph.graph.portals import Chains
from gridgraph.grid.places import positions_of
from gridgraph.prepared import Prepared
from gridgraph.route import Route
from gridgraph.rule import Cost


class StateGraph(Graph):
    """Every cell has a node for every state, numbered flat cell * len(states) + the state's index.

    A node that no traveller could be on, such as a wall with no wall broken, has no edges. The extra
    nodes of portals follow those of the cells.
    """

    def __init__(self, prepared: Prepared) -> None:
        self._prepared, self.grid, self.rule = prepared, prepared.grid, prepared.rule
        self.machine, self.weights, self.whole = prepared.explicit, prepared.weights, prepared.whole
        self.states, self._costs = self.machine.states, self.machine.costs
        self._chains = Chains(self.grid, self.machine, self.weights) if self.machine.has_portals else None
        self.cell_node_count = math.prod(self.shape)
        self.node_count = self.cell_node_count + (self._chains.node_count if self._chains else 0)
        limits.require_at_most(self.node_count, limits.MAX_GRAPH_SIZE, "nodes", ADVICE)

    @lazy
    def edge_bound(self) -> int:
        """At least the number of edges, found without compiling the graph."""
        moves_by_kind = self.machine.most_moves.sum(axis=0)
        portal_edges = self._chains.edge_bound if self._chains else 0
        return int(moves_by_kind.max()) * self.grid.codes.size + portal_edges

    def places(self, nodes: Ints) -> Ints:
        return nodes

    def possible_nodes(self) -> Ints:
        return np.flatnonzero(self.machine.possible.T[self.grid.kinds])

    def start_nodes(self, cells: Ints) -> Ints:
        return self.machine.start_nodes(self.grid, cells)

    def goal_nodes(self, cells: Ints) -> Ints:
        return self.machine.goal_nodes(cells)

    def route(self, cost: Cost, nodes: Ints) -> Route:
        nodes = nodes[nodes < self.cell_node_count]
        path = positions_of(self.grid.shape, nodes // len(self.states))
        return self._prepared.route(cost, path, self.moves_between(nodes[:-1], nodes[1:]))

    def fields(self, values: Floats) -> Floats:
        return np.moveaxis(values[: self.cell_node_count].reshape(self.shape), -1, 0)

    def least_by_cell(self, values: Floats) -> Floats:
        least: Floats = self.fields(values)[self.machine.accepting].min(axis=0, initial=np.inf)
        return least

    def moves_between(self, tails: Ints, heads: Ints) -> Ints:
        """For each pair of cells' nodes, the index in `machine.moves` of the cheapest move between them."""
        space = space_of(self._prepared, self.machine, "real" if self.weights else "rank")
        return space.moves_between(
            np.ascontiguousarray(tails, np.int64), np.ascontiguousarray(heads, np.int64)
        )

    def _node_at(self, cell: int, layer: int) -> int:
        return cell * len(self.states) + layer

    def _compile_exactly(self) -> tuple[AnyArray, AnyArray, AnyArray]:
        # Where it can, the matrix carries each cost's rank, so that whole costs stay exact Python ints.
        return self._compile(by_rank=self.weights is None)

    def _as_costs(self, values: AnyArray) -> list[Cost]:
        if self.weights is None:
            return [self._costs[rank] if rank >= 0 else 0 for rank in values.astype(np.intp).tolist()]
        return list(map(int if self.whole else float, values.tolist()))

    def _compile(self, by_rank: bool = False) -> tuple[Floats, AnyArray, AnyArray]:
        """The CSR arrays (data, indices, indptr). `by_rank` gives each cost as its index, and -1 for none."""
        machine = self.machine
        limits.require_at_most(self.edge_bound, limits.MAX_GRAPH_SIZE, "possible edges", ADVICE)
        room = self.edge_bound + len(machine.moves)
        bytes_per_edge = 75 if self._chains else 12  # With portals, all the edges are sorted afresh.
        limits.require_memory(bytes_per_edge * room + 4 * self.node_count, "the state graph", ADVICE)
        space = space_of(self._prepared, machine, "rank" if by_rank else "real")
        landings = {footprint.landing for footprint in machine.footprints}
        must_sort = any(self.grid.wrap) or len(landings) < len(machine.moves)
        data, indices = np.empty(room), np.empty(room, np.int32)
        indptr = np.empty(self.cell_node_count + 1, np.int32)
        edges = write_edges(space, machine.possible.view(np.uint8), must_sort, indptr, indices, data)
        data.resize(edges, refcheck=False)
        indices.resize(edges, refcheck=False)
        if self._chains is None:
            return data, indices, indptr
        costs = np.arange(len(machine.costs)) if by_rank else machine.costs
        plain = np.arange(self.cell_node_count).repeat(np.diff(indptr)), indices, data
        parts = plain, *self._chains.edges(np.array(costs, np.float64), -1.0 if by_rank else 0.0)
        tails, heads, values = map(np.concatenate, zip(*parts, strict=True))
        order = (tails * self.node_count + heads).argsort(kind="stable")
        indptr = np.append(0, np.bincount(tails, minlength=self.node_count).cumsum())
        return values[order], heads[order].astype(np.int32), indptr.astype(np.int32)

    def summary(self) -> str:
        extra = f" + {self._chains.node_count:,} for portals" if self._chains else ""
        size = f"{format_shape(self.grid.shape)} cells x {count(len(self.states), 'state')}{extra}"
        return f"{size} = {count(self.node_count, 'node')}"

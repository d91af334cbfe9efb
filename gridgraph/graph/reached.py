"""ReachedGraph: the explicit graph of what a rule's `successors` reach."""

from __future__ import annotations

import numpy as np

from gridgraph._util import limits
from gridgraph._util.arrays import AnyArray, Bools, Floats, Ints, frozen, unreached_field
from gridgraph._util.lazy import lazy
from gridgraph._util.words import count, format_shape
from gridgraph.errors import InputError, brief
from gridgraph.graph.base import ADVICE, Graph
from gridgraph.graph.routes import route_through
from gridgraph.graph.scope import Scope
from gridgraph.graph.search import SuccessorsSearch
from gridgraph.grid import Grid
from gridgraph.grid.places import position_of
from gridgraph.route import Route
from gridgraph.rule import Cost

_BYTES_PER_EDGE = 100  # While they are sorted.


class ReachedGraph(Graph):
    """The nodes that are reached from the starts. An edge weighs what it adds to its tail's least cost.

    If one of `goals` is reached, the nodes that cost more than that are left out.
    """

    costs: AnyArray  # [node]: its least cost. Whole costs are int64, or Python ints if they are huge.

    def __init__(self, scope: Scope, goals: Ints) -> None:
        self.grid, self.rule, self._scope = scope.grid, scope.rule, scope
        search = SuccessorsSearch(scope, goals)
        search.kernel.keep_edges()
        if (goal := search.next_goal()) is not None:
            search.stop_past(search.cost(goal))
            while search.next_goal() is not None:
                pass

        # Number the settled nodes in order of place, as every graph does.
        settled = search.settled()
        used, layers = np.unique(settled.layers, return_inverse=True)
        self.states = tuple(search.source.states_of(used.tolist()))
        places = settled.cells.astype(np.int64) * len(used) + layers
        order = places.argsort()
        self._places: Ints = places[order]
        self.node_count = self.cell_node_count = len(order)
        node_of = np.full(search.kernel.node_count, -1)
        node_of[settled.numbers[order]] = np.arange(len(order))

        # Keep the edges that end on those nodes, and of parallel ones the cheapest.
        edges = search.kernel.all_edges()
        limits.require_memory(_BYTES_PER_EDGE * len(edges), "the state graph", ADVICE)
        totals = search.source.totals_of(edges["key"])
        kind = np.float64 if "f" in (totals.dtype.kind, settled.costs.dtype.kind) else None
        self.costs = frozen(np.asarray(settled.costs[order], kind))
        tails, heads = node_of[edges["tail"]], node_of[edges["head"]]
        kept = (tails >= 0) & (heads >= 0)
        tails, heads, totals = tails[kept], heads[kept], np.asarray(totals[kept], kind)
        by_total = totals.argsort(kind="stable")
        cheapest = by_total[np.unique((tails * len(order) + heads)[by_total], return_index=True)[1]]
        limits.require_at_most(len(cheapest), limits.MAX_GRAPH_SIZE, "edges", ADVICE)
        self._weights = totals[cheapest] - self.costs[tails[cheapest]]
        self._heads = heads[cheapest].astype(np.int32)
        self._indptr = tails[cheapest].searchsorted(np.arange(len(order) + 1)).astype(np.int32)
        self.whole, self._costs = self.costs.dtype.kind != "f", [int(self._weights.max(initial=0))]

    def places(self, nodes: Ints) -> Ints:
        return np.asarray(self._places[nodes])

    def start_nodes(self, cells: Ints) -> Ints:
        nodes = [
            self.node(*position_of(self.grid.shape, cell), state)
            for cell, state in zip(cells.tolist(), self._scope.first_states(cells), strict=True)
        ]
        return np.array(nodes, np.int64)

    def goal_nodes(self, cells: Ints) -> Ints:
        return np.flatnonzero(np.isin(self._cells, cells) & self._accepted)

    def route(self, cost: Cost, nodes: Ints) -> Route:
        cells, layers = np.divmod(self._places[nodes], len(self.states))
        return route_through(self._scope, cost, cells, [self.states[layer] for layer in layers.tolist()])

    def fields(self, values: Floats) -> Floats:
        fields = unreached_field((len(self.states), *self.grid.shape))
        fields.reshape(-1)[self._places % len(self.states) * self.grid.codes.size + self._cells] = values
        return fields

    def least_by_cell(self, values: Floats) -> Floats:
        return least_by_cell(self.grid, self._cells[self._accepted], values[self._accepted])

    @lazy
    def _cells(self) -> Ints:
        return self._places // len(self.states)

    @lazy
    def _accepted(self) -> Bools:
        return self._scope.accepting(self.states)[self._places % len(self.states)]

    def _node_at(self, cell: int, layer: int) -> int:
        place = cell * len(self.states) + layer
        node = int(self._places.searchsorted(place))
        if node == len(self._places) or self._places[node] != place:
            position, state = position_of(self.grid.shape, cell), brief(self.states[layer])
            raise InputError(f"{position} is not reached in the state {state}, and so has no node")
        return node

    def _compile(self) -> tuple[Floats, AnyArray, AnyArray]:
        return self._weights.astype(np.float64), self._heads.copy(), self._indptr.copy()

    def _compile_exactly(self) -> tuple[AnyArray, AnyArray, AnyArray]:
        return self._weights, self._heads, self._indptr

    def summary(self) -> str:
        size = f"{format_shape(self.grid.shape)} cells x {count(len(self.states), 'state')}"
        return f"{count(self.node_count, 'node')} of {size}"


def least_by_cell(grid: Grid, cells: AnyArray, values: Floats) -> Floats:
    """A field of the least value on each cell; inf where it has none."""
    field = unreached_field(grid.shape)
    np.minimum.at(field.reshape(-1), cells, values)
    return field

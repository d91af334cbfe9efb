"""StateGraph: the product of a grid and a rule, as an explicit graph."""

from __future__ import annotations

import math
import operator
from collections.abc import Hashable
from dataclasses import dataclass
from itertools import chain, product
from typing import TYPE_CHECKING, Any

import numpy as np

from gridgraph._core.tables.edges import write_edges
from gridgraph._core.tables.space import Space
from gridgraph._util import limits
from gridgraph._util.arrays import AnyArray, Floats, Ints
from gridgraph._util.collector import collector_paused
from gridgraph._util.lazy import lazy
from gridgraph._util.words import format_shape
from gridgraph.errors import InputError, InputTypeError, brief
from gridgraph.graph.layout import lay_out
from gridgraph.graph.portals import Chains
from gridgraph.grid import Grid
from gridgraph.grid.kinds import COORDINATES
from gridgraph.grid.places import Places, as_position, cell_at, position_of, start_cells
from gridgraph.tables.table import NOT_ALLOWED, Table
from gridgraph.tables.tabulate import Rules, tabulator_for
from gridgraph.tables.weights import Weights, weigh

if TYPE_CHECKING:
    from os import PathLike

    import networkx as nx
    from scipy.sparse import csr_array

Node = tuple[Any, ...]  # (row, col, state), (level, row, col, state), or (PORTAL, number).
PORTAL = "portal"

_ADVICE = "use fewer states or a smaller grid, or the native engine, which builds no graph"
# What a DiGraph was measured to take, with the lists that it is built from.
_NETWORKX_BYTES_PER_NODE, _NETWORKX_BYTES_PER_EDGE = 600, 350


def state_graph(grid: Grid, rule: Rules) -> StateGraph:
    """The graph whose nodes are (row, col, state) and whose edges are the moves that the rule allows.

    >>> import gridgraph as gg
    >>> graph = gg.state_graph(gg.Grid(["010"]), gg.BreakWalls(1))
    >>> graph
    <StateGraph: 1 x 3 cells x 2 states = 6 nodes>
    >>> graph.node(0, 1, 1), graph.locate(3)
    (3, (0, 1, 1))
    >>> list(graph.to_networkx().successors((0, 0, 0)))
    [(0, 1, 1)]
    """
    tabulator = tabulator_for(grid, rule)
    table = tabulator.whole_table(grid.legend)
    return StateGraph(grid, table, weigh(grid, tabulator.rule, table) if tabulator.has_weight else None)


@dataclass(frozen=True, eq=False)
class StateGraph:
    """Every cell has a node for every state, numbered flat cell * len(states) + the state's index.

    A node that no traveller could be on, such as a wall with no wall broken, has no edges. Where two
    moves give the same edge, the cheaper is kept. The extra nodes of portals follow those of the cells.
    """

    grid: Grid
    table: Table
    weights: Weights | None = None

    def __post_init__(self) -> None:
        limits.require_at_most(self.node_count, limits.MAX_GRAPH_SIZE, "nodes", _ADVICE)

    @property
    def states(self) -> tuple[Hashable, ...]:
        """The states in the order that numbers them. The initial state is first."""
        return self.table.states

    @property
    def shape(self) -> tuple[int, ...]:
        """The grid's shape, then the number of states: reshape the values of the cells' nodes to this."""
        return (*self.grid.shape, len(self.states))

    @property
    def whole(self) -> bool:
        """Is the cost of every edge a whole number?"""
        return self.table.whole and (self.weights is None or self.weights.whole)

    @property
    def cell_node_count(self) -> int:
        return math.prod(self.shape)

    @property
    def node_count(self) -> int:
        return self.cell_node_count + (self._chains.node_count if self._chains else 0)

    @lazy
    def edge_count(self) -> int:
        """The number of edges. Counting them compiles the graph."""
        return len(self._compile()[0])

    @lazy
    def edge_bound(self) -> int:
        """At least the number of edges, found without compiling the graph."""
        table = self.table
        allowed = table.next_state[:, :, : len(table.moves) - table.portal_count] != NOT_ALLOWED
        moves_by_kind = (allowed.any(axis=3).sum(axis=2) * table.possible).sum(axis=0)
        return int(moves_by_kind.max()) * self.grid.codes.size + (
            self._chains.edge_bound if self._chains else 0
        )

    def node(self, *place: Any, **named: Any) -> int:
        """The matrix index of the node (row, col, state), or (level, row, col, state)."""
        names = (*COORDINATES, "state")[-len(self.shape) :][len(place) :]
        if len(place) + len(named) != len(self.shape) or named.keys() != set(names):
            raise InputTypeError(
                f"a node is {(*COORDINATES, 'state')[-len(self.shape) :]}, not {brief(place)}"
            )
        place += tuple(map(named.get, names))
        position, state = place[:-1], place[-1]
        cell = cell_at(self.grid.shape, as_position(position, self.grid.shape, "the node"))
        try:
            return cell * len(self.states) + self._layers[state]
        except (KeyError, TypeError):
            raise InputError(f"{brief(state)} is not one of the rule's states {brief(self.states)}") from None

    def locate(self, node: int) -> Node:
        """The (row, col, state) of a matrix index. A portal's extra node is ("portal", its number)."""
        try:
            node = operator.index(node)
        except TypeError:
            raise InputTypeError(f"a node is a whole number, not {brief(node)}") from None
        if not 0 <= node < self.node_count:
            raise InputError(f"node {node} is not in 0..{self.node_count - 1}")
        if node >= self.cell_node_count:
            return PORTAL, node - self.cell_node_count
        cell, layer = divmod(node, len(self.states))
        return (*position_of(self.grid.shape, cell), self.states[layer])

    def moves_between(self, tails: Ints, heads: Ints) -> Ints:
        """For each pair of cells' nodes, the index in `table.moves` of the cheapest move between them."""
        layout = lay_out(self.grid, self.table, self.weights, "real" if self.weights else "rank")
        return Space(layout).moves_between(np.ascontiguousarray(tails), np.ascontiguousarray(heads))

    def to_scipy(self) -> csr_array[np.float64]:
        """A new CSR matrix with float64 data and int32 indices. A stored zero is an edge of no cost."""
        from scipy.sparse import csr_array

        matrix = csr_array(self._compile(), shape=(self.node_count, self.node_count))
        matrix.has_canonical_format = True
        return matrix

    @collector_paused()
    def to_networkx(self) -> nx.DiGraph[Node]:
        """A new DiGraph of (row, col, state) nodes, in matrix order, with a "weight" on each edge."""
        import networkx as nx

        size = self.node_count * _NETWORKX_BYTES_PER_NODE
        limits.require_memory(size, "a networkx graph", _ADVICE)
        # Where it can, the matrix carries each cost's rank, so that whole costs stay exact Python ints.
        values, targets, first_edges = self._compile(by_rank=self.weights is None)
        limits.require_memory(size + len(targets) * _NETWORKX_BYTES_PER_EDGE, "a networkx graph", _ADVICE)
        if self.weights is None:
            costs = np.array([*self.table.costs, 0], object)[values.astype(np.intp)].tolist()
        else:
            costs = list(map(int, values)) if self.whole else values.tolist()
        extra = product([PORTAL], range(self.node_count - self.cell_node_count))
        nodes = np.fromiter(
            chain(product(*map(range, self.grid.shape), self.states), extra), object, self.node_count
        )
        graph: nx.DiGraph[Node] = nx.DiGraph()
        graph.add_nodes_from(nodes)
        graph.add_weighted_edges_from(
            zip(nodes.repeat(np.diff(first_edges)), nodes[targets], costs, strict=True)
        )
        return graph

    @collector_paused()
    def write(self, path: str | PathLike[str], *, reachable_from: Places | None = None) -> tuple[int, int]:
        """Write the graph in the format that the suffix names, and return how many nodes and edges it has.

        The suffixes are .graphml, .gexf, .dot or .gv, .mtx, .npz and .gr. With `reachable_from`, a start
        or several, only what can be reached is kept, and nodes keep their numbers. If the write fails,
        an existing file is left as it was.
        """
        from gridgraph.io import atomic, graph_files

        suffix = graph_files.graph_suffix(path)
        graph_files.require_costs_fit(suffix, self.table.costs if self.whole else [0.5])
        if reachable_from is None:
            matrix, nodes = self.to_scipy(), np.arange(self.node_count)
        else:
            matrix, nodes = self._reachable_part(start_cells(self.grid, reachable_from))
        data = graph_files.GraphData(matrix, nodes, self.grid.walls, self.states, self.whole)
        with atomic.replacing(path) as file:
            graph_files.WRITERS[suffix](data, file)
        return len(nodes), matrix.nnz

    def _reachable_part(self, starts: Ints) -> tuple[csr_array[np.float64], Ints]:
        """The matrix with the rows of unreachable nodes emptied, and the nodes that are left."""
        from scipy.sparse import csr_array
        from scipy.sparse.csgraph import dijkstra

        matrix = self.to_scipy()
        sources = start_nodes(self.grid, self.table, starts)
        reached = np.isfinite(dijkstra(matrix, indices=sources, min_only=True))
        degrees = np.diff(matrix.indptr)
        kept = reached.repeat(degrees)
        first_edges = np.append(0, (degrees * reached).cumsum()).astype(np.int32)
        part = csr_array((matrix.data[kept], matrix.indices[kept], first_edges), shape=matrix.shape)
        return part, np.flatnonzero(reached)

    @lazy
    def _layers(self) -> dict[Hashable, int]:
        return {state: layer for layer, state in enumerate(self.states)}

    @lazy
    def _chains(self) -> Chains | None:
        return Chains(self.grid, self.table, self.weights) if self.table.portal_count else None

    def _compile(self, by_rank: bool = False) -> tuple[Floats, AnyArray, AnyArray]:
        """The CSR arrays (data, indices, indptr). `by_rank` gives each cost as its index, and -1 for none."""
        table = self.table
        limits.require_at_most(self.edge_bound, limits.MAX_GRAPH_SIZE, "possible edges", _ADVICE)
        room = self.edge_bound + len(table.moves)
        limits.require_memory(
            (60 if self._chains else 12) * room + 4 * self.node_count, "the state graph", _ADVICE
        )
        space = Space(lay_out(self.grid, table, self.weights, "rank" if by_rank else "real"))
        landings = {footprint.landing for footprint in table.footprints}
        must_sort = any(self.grid.wrap) or len(landings) < len(table.moves)
        data, indices = np.empty(room), np.empty(room, np.int32)
        indptr = np.empty(self.cell_node_count + 1, np.int32)
        edges = write_edges(space, table.possible.view(np.uint8), must_sort, indptr, indices, data)
        data.resize(edges, refcheck=False)
        indices.resize(edges, refcheck=False)
        if self._chains is None:
            return data, indices, indptr
        costs = np.arange(len(table.costs)) if by_rank else table.costs
        plain = np.arange(self.cell_node_count).repeat(np.diff(indptr)), indices, data
        parts = plain, *self._chains.edges(np.array(costs, np.float64), -1.0 if by_rank else 0.0)
        tails, heads, values = map(np.concatenate, zip(*parts, strict=True))
        order = (tails * self.node_count + heads).argsort(kind="stable")
        first_edges = np.append(0, np.bincount(tails, minlength=self.node_count).cumsum())
        return values[order], heads[order].astype(np.int32), first_edges.astype(np.int32)

    def __repr__(self) -> str:
        extra = f" + {self._chains.node_count:,} for portals" if self._chains else ""
        size = f"{format_shape(self.grid.shape)} cells x {len(self.states)} states{extra}"
        return f"<StateGraph: {size} = {self.node_count:,} nodes>"


def start_nodes(grid: Grid, table: Table, cells: Ints) -> Ints:
    """The node on which a traveller starts, for each of these cells."""
    nodes: Ints = cells * len(table.states) + table.first_states[grid.kinds.reshape(-1)[cells]]
    return nodes


def goal_nodes(table: Table, cells: Ints) -> Ints:
    """These cells' nodes in each state in which a route may end."""
    return np.add.outer(cells * len(table.states), np.flatnonzero(table.accepting)).ravel()

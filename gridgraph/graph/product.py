"""StateGraph: the product of a grid and a rule, as an explicit graph."""

from __future__ import annotations

import math
import operator
from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import TYPE_CHECKING, Any

import numpy as np

from gridgraph._core.tables.edges import write_edges
from gridgraph._util import limits
from gridgraph._util.arrays import AnyArray, Floats, Ints
from gridgraph._util.collector import collector_paused
from gridgraph.errors import InputError, InputTypeError, brief
from gridgraph.graph.board import lay_out
from gridgraph.grid import Grid, Position
from gridgraph.grid.places import Places, as_places, as_position, require_open
from gridgraph.grid.windows import whole
from gridgraph.rule import Rule
from gridgraph.tables.table import NOT_ALLOWED, Table
from gridgraph.tables.tabulate import transition_table

if TYPE_CHECKING:
    from os import PathLike

    import networkx as nx
    from scipy.sparse import csr_array

Node = tuple[int, int, Hashable]

_ADVICE = "use fewer states or a smaller grid, or the native engine, which builds no graph"
# What a DiGraph was measured to take, with the lists that it is built from.
_NETWORKX_BYTES_PER_NODE, _NETWORKX_BYTES_PER_EDGE = 600, 350


def state_graph(grid: Grid, rule: Rule) -> StateGraph:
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
    return StateGraph(grid, transition_table(grid, rule))


@dataclass(frozen=True, eq=False)
class StateGraph:
    """Every cell has a node for every state, numbered (row * cols + col) * len(states) + state index.

    A node that no traveller could be on, such as a wall with no wall broken, has no edges. Where two
    moves give the same edge, the cheaper is kept.
    """

    grid: Grid
    table: Table

    def __post_init__(self) -> None:
        limits.require_at_most(self.node_count, limits.MAX_GRAPH_SIZE, "nodes", _ADVICE)

    @property
    def states(self) -> tuple[Hashable, ...]:
        """The states in the order that numbers them. The initial state is first."""
        return self.table.states

    @property
    def shape(self) -> tuple[int, ...]:
        """(rows, cols, states): reshape an array with one value per node to this."""
        return (*self.grid.shape, len(self.states))

    @property
    def node_count(self) -> int:
        return math.prod(self.shape)

    @cached_property
    def edge_count(self) -> int:
        """The number of edges. Counting them compiles the graph."""
        return len(self._compile(self.table.costs)[0])

    @cached_property
    def edge_bound(self) -> int:
        """At least the number of edges, found without compiling the graph."""
        moves = (self.table.next_state != NOT_ALLOWED).any(axis=3).sum(axis=2)
        moves_by_symbol = (moves * self.table.possible).sum(axis=0)
        return int(moves_by_symbol.max()) * self.grid.codes.size

    def node(self, row: int, col: int, state: Hashable) -> int:
        """The matrix index of a node."""
        row, col = as_position((row, col), self.grid.shape, "the node")
        try:
            layer = self._layers[state]
        except (KeyError, TypeError):
            raise InputError(f"{brief(state)} is not one of the rule's states {brief(self.states)}") from None
        return (row * self.shape[1] + col) * self.shape[2] + layer

    def locate(self, node: int) -> Node:
        """The (row, col, state) of a matrix index."""
        try:
            node = operator.index(node)
        except TypeError:
            raise InputTypeError(f"a node is a whole number, not {brief(node)}") from None
        if not 0 <= node < self.node_count:
            raise InputError(f"node {node} is not in 0..{self.node_count - 1}")
        cell, layer = divmod(node, self.shape[2])
        return (*divmod(cell, self.shape[1]), self.states[layer])

    def nodes_at(self, positions: Ints, layers: Ints) -> Ints:
        """The matrix indices of each of (n, 2) positions in each of the numbered states."""
        return np.add.outer(positions @ (self.shape[1], 1) * self.shape[2], layers).ravel()

    def to_scipy(self) -> csr_array[np.float64]:
        """A new CSR matrix with float64 data and int32 indices. A stored zero is an edge of no cost."""
        from scipy.sparse import csr_array

        matrix = csr_array(self._compile(self.table.costs), shape=(self.node_count, self.node_count))
        matrix.has_canonical_format = True
        return matrix

    @collector_paused()
    def to_networkx(self) -> nx.DiGraph[Node]:
        """A new DiGraph of (row, col, state) nodes, in matrix order, with a "weight" on each edge."""
        import networkx as nx

        size = self.node_count * _NETWORKX_BYTES_PER_NODE
        limits.require_memory(size, "a networkx graph", _ADVICE)
        # The matrix carries each cost's index, so that whole costs stay exact Python ints.
        cost_indices, targets, first_edges = self._compile(range(len(self.table.costs)))
        limits.require_memory(size + len(targets) * _NETWORKX_BYTES_PER_EDGE, "a networkx graph", _ADVICE)
        rows, cols, _ = self.shape
        nodes = np.fromiter(product(range(rows), range(cols), self.states), object, self.node_count)
        weights = np.array(self.table.costs, object)[cost_indices.astype(np.intp)]
        graph: nx.DiGraph[Node] = nx.DiGraph()
        graph.add_nodes_from(nodes)
        graph.add_weighted_edges_from(
            zip(nodes.repeat(np.diff(first_edges)), nodes[targets], weights, strict=True)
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
        graph_files.require_costs_fit(suffix, self.table.costs)
        if reachable_from is None:
            matrix, nodes = self.to_scipy(), np.arange(self.node_count)
        else:
            matrix, nodes = self._reachable_part(as_places(reachable_from, self.grid.shape, "the start"))
        data = graph_files.GraphData(matrix, nodes, self.grid.walls, self.states, self.table.whole)
        with atomic.replacing(path) as file:
            graph_files.WRITERS[suffix](data, file)
        return len(nodes), matrix.nnz

    def _reachable_part(self, starts: Position | Ints) -> tuple[csr_array[np.float64], Ints]:
        """The matrix with the rows of unreachable nodes emptied, and the nodes that are left."""
        from scipy.sparse import csr_array
        from scipy.sparse.csgraph import dijkstra

        require_open(self.grid, starts)
        matrix = self.to_scipy()
        sources = self.nodes_at(np.array(starts, ndmin=2), np.zeros(1, np.int64))
        reached = np.isfinite(dijkstra(matrix, indices=sources, min_only=True))
        degrees = np.diff(matrix.indptr)
        kept = reached.repeat(degrees)
        first_edges = np.append(0, (degrees * reached).cumsum()).astype(np.int32)
        part = csr_array((matrix.data[kept], matrix.indices[kept], first_edges), shape=matrix.shape)
        return part, np.flatnonzero(reached)

    @cached_property
    def _layers(self) -> dict[Hashable, int]:
        return {state: layer for layer, state in enumerate(self.states)}

    def _compile(self, costs: Any) -> tuple[Floats, AnyArray, AnyArray]:
        """The CSR arrays (data, indices, indptr), with `costs` standing for the table's."""
        table, (rows, cols, states) = self.table, self.shape
        limits.require_at_most(self.edge_bound, limits.MAX_GRAPH_SIZE, "possible edges", _ADVICE)
        room = self.edge_bound + len(table.moves)
        limits.require_memory(12 * room + 4 * self.node_count + 2 * rows * cols, "the state graph", _ADVICE)
        board = lay_out(self.grid, table.moves, whole(self.grid.shape))
        on_grid = [(dr, dc) if abs(dr) < rows and abs(dc) < cols else (0, 0) for dr, dc in table.moves]
        padding = [(0, 0)] * 3 + [(0, 1)]  # No move enters the board's padding.
        data, indices = np.empty(room), np.empty(room, np.int32)
        indptr = np.empty(self.node_count + 1, np.int32)
        edges = write_edges(
            board.cells,
            board.padding,
            board.footprints,
            np.array(on_grid, np.int64) @ (cols * states, states),
            np.pad(table.next_state, padding, constant_values=NOT_ALLOWED),
            np.array([*costs, 0], np.float64)[np.pad(table.cost_index, padding)],
            table.possible.view(np.uint8),
            len(set(map(tuple, table.moves))) < len(table.moves),
            indptr,
            indices,
            data,
        )
        data.resize(edges, refcheck=False)
        indices.resize(edges, refcheck=False)
        return data, indices, indptr

    def __repr__(self) -> str:
        rows, cols, states = self.shape
        return f"<StateGraph: {rows} x {cols} cells x {states} states = {self.node_count:,} nodes>"

"""Graph: what the explicit graph of a table and that of `successors` have in common."""

from __future__ import annotations

import operator
from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import chain, product
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from gridgraph._util import limits
from gridgraph._util.arrays import AnyArray, Floats, Ints
from gridgraph._util.collector import collector_paused
from gridgraph._util.lazy import lazy
from gridgraph._util.memory import guarded_methods
from gridgraph.errors import InputError, InputTypeError, brief
from gridgraph.grid import Grid
from gridgraph.grid.kinds import COORDINATES
from gridgraph.grid.places import Places, as_position, cell_at, position_of, start_cells
from gridgraph.route import Route
from gridgraph.rule import Cost, Rule

if TYPE_CHECKING:
    from os import PathLike

    import networkx as nx
    from scipy.sparse import csr_array

NamedNode = tuple[Any, ...]  # (row, col, state), (level, row, col, state), or (PORTAL, number).
PORTAL = "portal"

ADVICE = "use fewer states or a smaller grid, or the native engine, which builds no graph"
# What a DiGraph was measured to take, with the lists that it is built from.
_NETWORKX_BYTES_PER_NODE, _NETWORKX_BYTES_PER_EDGE = 600, 350


class Exit(NamedTuple):
    """A move out of a node."""

    head: int
    cost: Cost
    takes_portal: bool


@guarded_methods()
class Graph:
    """Nodes that are a cell and a state, and edges that are moves. Of two equal edges, the cheaper is kept.

    A node's place is its flat cell * len(states) + the index of its state. Nodes are in order of place.
    """

    grid: Grid
    rule: Rule  # The one that made it.
    states: tuple[Hashable, ...]  # In the order that numbers them. The initial state is first.
    whole: bool  # Is the cost of every edge a whole number?
    cell_node_count: int  # The nodes that are on a cell come first, and then any that portals need.
    node_count: int
    _costs: Sequence[Cost]  # Costs of edges, with the highest among them.

    @property
    def shape(self) -> tuple[int, ...]:
        """The grid's shape, then the number of states. A place is a flat index into this."""
        return (*self.grid.shape, len(self.states))

    @lazy
    def edge_count(self) -> int:
        """The number of edges. Counting them compiles the graph."""
        return len(self._compile()[0])

    @lazy
    def edge_bound(self) -> int:
        """At least the number of edges. It can be quicker to find."""
        return self.edge_count

    def summary(self) -> str:
        """Its size, in one line."""
        raise NotImplementedError

    def places(self, nodes: Ints) -> Ints:
        """The place of each node."""
        raise NotImplementedError

    def node_layers(self) -> Ints:
        """For each node, the index of its state, or -1 if it is on no cell."""
        layers = self.places(np.arange(self.cell_node_count)) % len(self.states)
        return np.pad(layers, (0, self.node_count - self.cell_node_count), constant_values=-1)

    def possible_nodes(self) -> Ints:
        """The nodes on which a traveller could be."""
        return np.arange(self.cell_node_count)

    def named_nodes(self) -> Iterable[NamedNode]:
        """What `locate` gives for each node in turn."""
        *position, layers = np.unravel_index(self.places(np.arange(self.cell_node_count)), self.shape)
        states = map(self.states.__getitem__, layers.tolist())
        on_cells = zip(*(axis.tolist() for axis in position), states, strict=True)
        return chain(on_cells, product([PORTAL], range(self.node_count - self.cell_node_count)))

    def start_nodes(self, cells: Ints) -> Ints:
        """The node on which a traveller starts, for each of these flat cells."""
        raise NotImplementedError

    def goal_nodes(self, cells: Ints) -> Ints:
        """These flat cells' nodes in each state in which a route may end."""
        raise NotImplementedError

    def route(self, cost: Cost, nodes: Ints) -> Route:
        """The Route along a path of nodes."""
        raise NotImplementedError

    def fields(self, values: Floats) -> Floats:
        """One value for each node, as a field for each state; inf where there is no node."""
        raise NotImplementedError

    def least_by_cell(self, values: Floats) -> Floats:
        """One value for each node, as one field of the least over the accepted states."""
        raise NotImplementedError

    def node(self, *place: Any, **named: Any) -> int:
        """The matrix index of the node (row, col, state), or (level, row, col, state)."""
        parts = (*COORDINATES[-len(self.grid.shape) :], "state")
        names = parts[len(place) :]
        if len(place) + len(named) != len(parts) or named.keys() != set(names):
            raise InputTypeError(f"a node is {parts}, not {brief(place)}")
        place += tuple(map(named.get, names))
        position, state = place[:-1], place[-1]
        cell = cell_at(self.grid.shape, as_position(position, self.grid.shape, "the node"))
        try:
            layer = self._layers[state]
        except (KeyError, TypeError):
            raise InputError(f"{brief(state)} is not one of the rule's states {brief(self.states)}") from None
        return self._node_at(cell, layer)

    def locate(self, node: int) -> NamedNode:
        """The (row, col, state) of a matrix index. A portal's extra node is ("portal", its number)."""
        node = self._checked(node)
        if node >= self.cell_node_count:
            return PORTAL, node - self.cell_node_count
        cell, layer = divmod(self.places(np.array(node)).item(), len(self.states))
        return (*position_of(self.grid.shape, cell), self.states[layer])

    def exits(self, node: int) -> Iterator[Exit]:
        """Each move out of a node. A portal's leads to a node on a cell, and never to an extra node.

        >>> import gridgraph as gg
        >>> rule = gg.BreakWalls(0, moves=(*gg.FOUR, gg.Portal("a")))
        >>> list(gg.state_graph(gg.Grid(["a.#a"], wall="#"), rule).exits(0))
        [Exit(head=1, cost=1, takes_portal=False), Exit(head=3, cost=1, takes_portal=True)]
        """
        node = self._checked(node)
        (values, heads, indptr), first_hub = self._exact_csr, self.cell_node_count

        def follow() -> Iterator[Exit]:
            pending: list[tuple[int, Cost]] = [(node, 0)]
            for tail, paid in pending:  # It grows along the portals' chains.
                row = slice(indptr[tail], indptr[tail + 1])
                for head, cost in zip(heads[row].tolist(), self._as_costs(values[row]), strict=True):
                    if head >= first_hub:
                        pending.append((head, paid + cost))
                    else:
                        yield Exit(head, paid + cost, tail >= first_hub)

        return follow()

    def to_scipy(self) -> csr_array[np.float64]:
        """A new CSR matrix with float64 data and int32 indices. A stored zero is an edge of no cost."""
        from scipy.sparse import csr_array

        matrix = csr_array(self._compile(), shape=(self.node_count, self.node_count))
        matrix.has_canonical_format = True
        return matrix

    @collector_paused()
    def to_networkx(self) -> nx.DiGraph[NamedNode]:
        """A new DiGraph of (row, col, state) nodes, in matrix order, with a "weight" on each edge."""
        import networkx as nx

        limits.require_memory(networkx_bytes(self.node_count, 0), "a networkx graph", ADVICE)
        values, targets, indptr = self._compile_exactly()
        limits.require_memory(networkx_bytes(self.node_count, len(targets)), "a networkx graph", ADVICE)
        nodes = np.fromiter(self.named_nodes(), object, self.node_count)
        graph: nx.DiGraph[NamedNode] = nx.DiGraph()
        graph.add_nodes_from(nodes)
        graph.add_weighted_edges_from(
            zip(nodes.repeat(np.diff(indptr)), nodes[targets], self._as_costs(values), strict=True)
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
        graph_files.require_costs_fit(suffix, self._costs if self.whole else [0.5])
        if reachable_from is None:
            matrix, nodes = self.to_scipy(), np.arange(self.node_count)
        else:
            matrix, nodes = self._reachable_part(start_cells(self.grid, reachable_from))
        if self.whole:  # The weights are known only now.
            graph_files.require_costs_fit(suffix, [int(matrix.data.max(initial=0))])
        places = self.places(nodes[nodes < self.cell_node_count])
        data = graph_files.GraphData(
            matrix, nodes, self.grid.walls, self.states, self.whole, places, self.cell_node_count
        )
        with atomic.replacing(path) as file:
            graph_files.WRITERS[suffix](data, file)
        return len(nodes), matrix.nnz

    def _reachable_part(self, starts: Ints) -> tuple[csr_array[np.float64], Ints]:
        """The matrix with the rows of unreachable nodes emptied, and the nodes that are left."""
        from scipy.sparse import csr_array
        from scipy.sparse.csgraph import dijkstra

        matrix = self.to_scipy()
        sources = self.start_nodes(starts)
        reached = np.isfinite(dijkstra(matrix, indices=sources, min_only=True))
        degrees = np.diff(matrix.indptr)
        kept = reached.repeat(degrees)
        indptr = np.append(0, (degrees * reached).cumsum()).astype(np.int32)
        part = csr_array((matrix.data[kept], matrix.indices[kept], indptr), shape=matrix.shape)
        return part, np.flatnonzero(reached)

    def __repr__(self) -> str:
        from gridgraph.draw.digests import graph_digest

        return graph_digest(self).text()

    def _repr_html_(self) -> str:
        from gridgraph.draw.digests import graph_digest

        return graph_digest(self).html()

    def _checked(self, node: int) -> int:
        try:
            node = operator.index(node)
        except TypeError:
            raise InputTypeError(f"a node is a whole number, not {brief(node)}") from None
        if not 0 <= node < self.node_count:
            raise InputError(f"node {node} is not in 0..{self.node_count - 1}")
        return node

    @lazy
    def _exact_csr(self) -> tuple[AnyArray, AnyArray, AnyArray]:
        return self._compile_exactly()

    @lazy
    def _layers(self) -> dict[Hashable, int]:
        return {state: layer for layer, state in enumerate(self.states)}

    def _node_at(self, cell: int, layer: int) -> int:
        raise NotImplementedError

    def _compile(self) -> tuple[Floats, AnyArray, AnyArray]:
        """New CSR arrays: (data, indices, indptr)."""
        raise NotImplementedError

    def _compile_exactly(self) -> tuple[AnyArray, AnyArray, AnyArray]:
        """The same, with data from which `_as_costs` gets each cost without rounding."""
        raise NotImplementedError

    def _as_costs(self, values: AnyArray) -> list[Cost]:
        return list(values.tolist())


def scipy_bytes(nodes: int, edges: int) -> int:
    """The memory of a CSR matrix with float64 data and int32 indices."""
    return 4 * (nodes + 1) + 12 * edges


def networkx_bytes(nodes: int, edges: int) -> int:
    """The memory of a DiGraph, roughly."""
    return nodes * _NETWORKX_BYTES_PER_NODE + edges * _NETWORKX_BYTES_PER_EDGE

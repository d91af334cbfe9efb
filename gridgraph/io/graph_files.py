"""Write a state graph for other tools. docs/exports.md describes each format."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Sequence
from itertools import chain
from typing import TYPE_CHECKING, Any, BinaryIO, NamedTuple

import numpy as np

from gridgraph._util import limits
from gridgraph._util.arrays import AnyArray, Bools, Ints
from gridgraph._util.words import format_shape, state_names
from gridgraph.errors import InputError, LimitError
from gridgraph.grid.kinds import COORDINATES
from gridgraph.io.atomic import Target, checked_suffix
from gridgraph.rule import Cost

if TYPE_CHECKING:
    from scipy.sparse import csr_array

MAX_XML_SIZE = 2_000_000  # Nodes and edges. networkx's writers hold the whole document in memory.
COUNTING_FROM_ONE = (".mtx", ".gr")

_XML_BYTES_PER_ITEM = 2500
_LINES_AT_ONCE = 2**16
_DOT_POINTS_PER_CELL = 144
_DOT_PLAIN_WEIGHTS_BELOW = 10_000


class GraphData(NamedTuple):
    """What a writer needs."""

    matrix: csr_array[np.float64]
    nodes: Ints  # Those to list, rising. No other has an edge.
    walls: Bools
    states: Sequence[Hashable]
    whole: bool  # Are the costs whole numbers?
    places: Ints  # For each of `nodes` that is on a cell: its flat cell * len(states) + its state's index.
    first_portal_node: int  # The nodes from this one on belong to portals, and are on no cell.

    @property
    def axes(self) -> tuple[str, ...]:
        return COORDINATES[-self.walls.ndim :]

    def node_columns(self) -> tuple[AnyArray, ...]:
        """For each node that is on a cell: its number, each of its coordinates, and its state's index."""
        shape = *self.walls.shape, len(self.states)
        return self.nodes[: len(self.places)], *np.unravel_index(self.places, shape)

    def portal_columns(self) -> tuple[Ints, Ints]:
        """For each other node: its number, and its number among the portals' nodes."""
        nodes = self.nodes[len(self.places) :]
        return nodes, nodes - self.first_portal_node

    def edge_columns(self, first_node: int = 0) -> tuple[AnyArray, ...]:
        """Each edge's tail, head and cost."""
        edges = self.matrix.tocoo()
        costs = edges.data.astype(np.int64) if self.whole else edges.data
        return edges.row + first_node, edges.col + first_node, costs


def graph_suffix(path: Target) -> str:
    """The suffix of a graph file that can be written."""
    return checked_suffix(path, WRITERS, "a graph file")


def require_costs_fit(suffix: str, costs: Sequence[Cost]) -> None:
    """Refuse costs that the file would not hold exactly."""
    if any(isinstance(cost, int) and cost > limits.MAX_FLOAT_COST for cost in costs):
        raise LimitError(
            f"a cost is past {limits.MAX_FLOAT_COST:,}, and other tools would round it; "
            "use smaller costs, or to_networkx(), which keeps them exact"
        )
    if suffix == ".gr" and not all(isinstance(cost, int) for cost in costs):
        raise InputError("a DIMACS .gr file holds whole costs, and this rule's are real numbers; use .mtx")


def _write_graphml(graph: GraphData, file: BinaryIO) -> None:
    import networkx as nx

    nx.write_graphml(_with_scalar_attributes(graph), file, named_key_ids=True)


def _write_gexf(graph: GraphData, file: BinaryIO) -> None:
    import networkx as nx

    nx.write_gexf(_with_scalar_attributes(graph), file)


def _with_scalar_attributes(graph: GraphData) -> Any:
    import networkx as nx

    size, advice = len(graph.nodes) + graph.matrix.nnz, "write .npz, .mtx, .gr or .dot"
    limits.require_at_most(size, MAX_XML_SIZE, "nodes and edges in an XML file", advice)
    limits.require_memory(size * _XML_BYTES_PER_ITEM, "an XML file", advice)
    nodes, *position, layers = graph.node_columns()
    states = np.array(_scalar_states(graph.states), object)[layers]
    names, columns = (*graph.axes, "state", "wall"), (*position, states, graph.walls[tuple(position)])
    digraph: Any = nx.DiGraph()
    digraph.add_nodes_from(
        zip(nodes.tolist(), (dict(zip(names, row, strict=True)) for row in _rows(columns)), strict=True)
    )
    digraph.add_nodes_from((node, {"portal": number}) for node, number in _rows(graph.portal_columns()))
    digraph.add_weighted_edges_from(_rows(graph.edge_columns()))
    return digraph


def _scalar_states(states: Sequence[Hashable]) -> Sequence[Hashable]:
    """An attribute has one type. Bools and 64-bit ints keep theirs, and anything else becomes text."""
    if all(isinstance(state, bool | np.bool_) for state in states):
        return [bool(state) for state in states]
    numbers = [int(state) for state in states if type(state) is int or isinstance(state, np.integer)]
    if len(numbers) == len(states) and max(map(abs, numbers)) < 2**63:
        return numbers
    return state_names(states)


def _write_dot(graph: GraphData, file: BinaryIO) -> None:
    # networkx's DOT writers need another library, and leave a user's quotes and backslashes as they are.
    quoted = np.array(
        [name.replace("\\", "\\\\").replace('"', '\\"') for name in state_names(graph.states)], object
    )
    labels = np.array([name.replace("&", "&amp;") for name in quoted], object)
    nodes, *position, layers = graph.node_columns()
    open_or_wall = np.array(["false", 'true, style=filled, fillcolor="#c8c8c8"'], object)
    walls = open_or_wall[graph.walls[tuple(position)].astype(int)]
    # Layers lie side by side, levels one below another, and the nodes of portals in a row above them all.
    (height, width), (level, row, col) = graph.walls.shape[-2:], (0, *position)[-3:]
    x = (layers * (width + 1) + col) * _DOT_POINTS_PER_CELL
    y = -(level * (height + 1) + row) * _DOT_POINTS_PER_CELL
    coordinates, label = "".join(f"{axis}=%d, " for axis in graph.axes), ",".join(["%d"] * len(graph.axes))
    file.write(b"digraph state_graph {\n")
    _write_lines(
        file,
        f'  %d [{coordinates}state="%s", wall=%s, label="{label}\\n%s", pos="%d,%d"];\n',
        (nodes, *position, quoted[layers], walls, *position, labels[layers], x, y),
    )
    nodes, numbers = graph.portal_columns()
    _write_lines(
        file,
        f'  %d [portal=%d, shape=point, pos="%d,{_DOT_POINTS_PER_CELL}"];\n',
        (nodes, numbers, numbers * _DOT_POINTS_PER_CELL),
    )
    tails, heads, costs = graph.edge_columns()
    distinct, which = np.unique(costs, return_inverse=True)
    attributes = np.array([_dot_cost_attributes(cost) for cost in distinct.tolist()], object)
    _write_lines(file, "  %d -> %d [%s];\n", (tails, heads, attributes[which]))
    file.write(b"}\n")


def _dot_cost_attributes(cost: Cost) -> str:
    """Graphviz's `dijkstra` reads a cost from `len`, and other libraries read it from `weight`.

    To `dot`, a weight is how hard an edge pulls, and large ones overflow its 32-bit sums. It reads only the
    leading digits, so "2.5e+08" is a harmless 2 to `dot`, and the exact cost to any reader of real numbers.
    """
    weight = (
        repr(cost) if cost < _DOT_PLAIN_WEIGHTS_BELOW else np.format_float_scientific(float(cost), trim="-")
    )
    return f'weight="{weight}", len="{cost!r}", label="{cost:.4g}"'


def _write_matrix_market(graph: GraphData, file: BinaryIO) -> None:
    from scipy.io import mmwrite

    matrix = graph.matrix.astype(np.int64) if graph.whole else graph.matrix
    # Left to itself, mmwrite would store half of a small matrix that happens to be symmetric.
    mmwrite(file, matrix, comment="\n".join(f" {line}" for line in _numbering(graph)), symmetry="general")


def _write_npz(graph: GraphData, file: BinaryIO) -> None:
    from scipy.sparse import save_npz

    save_npz(file, graph.matrix, compressed=False)  # Compressing would take ten times as long.


def _write_dimacs(graph: GraphData, file: BinaryIO) -> None:
    file.writelines(f"c {line}\n".encode() for line in _numbering(graph))
    file.write(f"p sp {graph.matrix.shape[0]} {graph.matrix.nnz}\n".encode())
    _write_lines(file, "a %d %d %d\n", graph.edge_columns(first_node=1))


def _numbering(graph: GraphData) -> Iterator[str]:
    """Comment lines in ASCII, for the formats that count from 1."""
    shape, names = graph.walls.shape, state_names(graph.states)
    yield f"A state graph of {format_shape(shape)} cells x {len(names)} layers."
    if graph.first_portal_node == graph.walls.size * len(names):
        cell = graph.axes[0]
        for axis, side in zip(graph.axes[1:], shape[1:], strict=True):
            cell = f"({cell} * {side} + {axis})"
        yield f"node = 1 + {cell} * {len(names)} + layer, with {', '.join(graph.axes)} and layer from 0"
    else:  # Successors have nodes only for what they reach.
        line = "node {}: " + "".join(f"{axis} {{}}, " for axis in graph.axes) + "layer {}"
        yield from (line.format(node + 1, *place) for node, *place in _rows(graph.node_columns()))
    if graph.first_portal_node < graph.matrix.shape[0]:
        yield f"Nodes from {graph.first_portal_node + 1} on belong to portals, and are on no cell."
    for layer, name in enumerate(names):
        yield f"layer {layer}: {name.encode('ascii', 'backslashreplace').decode()}"


def _rows(columns: Sequence[AnyArray]) -> Iterator[tuple[Any, ...]]:
    return zip(*(column.tolist() for column in columns), strict=True)


def _write_lines(file: BinaryIO, line: str, columns: Sequence[AnyArray]) -> None:
    """One formatting call for many lines is several times as fast as numpy.savetxt."""
    for first in range(0, len(columns[0]), _LINES_AT_ONCE):
        part = [column[first : first + _LINES_AT_ONCE] for column in columns]
        file.write((line * len(part[0]) % tuple(chain.from_iterable(_rows(part)))).encode())


WRITERS: dict[str, Callable[[GraphData, BinaryIO], None]] = {
    ".graphml": _write_graphml,
    ".gexf": _write_gexf,
    ".dot": _write_dot,
    ".gv": _write_dot,
    ".mtx": _write_matrix_market,
    ".npz": _write_npz,
    ".gr": _write_dimacs,
}

"""BuiltGraph: what a user's `build` returned, read as networkx or scipy would search it."""

import math
from collections.abc import Callable, Hashable, Iterable, Iterator
from numbers import Integral, Real
from operator import contains
from typing import Any

import numpy as np

from gridgraph._util.lazy import lazy
from gridgraph.errors import InputError, InputTypeError, brief, describe_failure
from gridgraph.formulation.examples.searches import Visit, search
from gridgraph.grid import Grid, Position
from gridgraph.rule import Cost

Locate = Callable[[Any, Grid], Any]  # The user's `position`.
_Edge = tuple[Any, Any, Any]  # Its tail, head and weight.

_ENDS = 2  # So many nodes may be a super-source and a super-sink.


class BuiltGraph:
    """`exits[tail][head]` is the weight of the lightest such edge. An infinite weight is no edge."""

    def __init__(self, returned: Any, grid: Grid, position: Locate | None) -> None:
        import networkx as nx
        from scipy import sparse

        if not (isinstance(returned, tuple | list) and len(returned) == 3):
            raise InputTypeError(f"build returns (graph, source, targets), not {brief(returned)}")
        self.graph, self.source, targets = returned
        self.grid, self.position, self.is_matrix = grid, position, sparse.issparse(self.graph)
        if isinstance(self.graph, np.ndarray | list):
            raise InputTypeError(
                "in a dense array, 0 could be a free edge or no edge; if it is no edge, return "
                "scipy.sparse.csr_array(array), and if inf is, csgraph_from_dense(array, null_value=np.inf)"
            )
        if not (self.is_matrix or isinstance(self.graph, nx.Graph)):
            raise InputTypeError(
                f"the graph is a networkx graph or a scipy sparse matrix, not {brief(self.graph)}"
            )
        nodes = range(self.graph.shape[0]) if self.is_matrix else self.graph
        self.exits: dict[Any, dict[Any, Cost]] = {node: {} for node in nodes}
        for tail, head, weight in (_matrix_edges if self.is_matrix else _networkx_edges)(self.graph):
            if type(weight) not in (int, float) or not weight >= 0:
                weight = _checked_weight(tail, head, weight)
            if weight < self.exits[tail].get(head, math.inf):
                self.exits[tail][head] = weight
        self.source = self._checked_end(self.source, "the source")
        self.exits.setdefault(self.source, {})  # networkx lacks a node that no edge was added to.
        self.targets = {
            self._checked_end(node, "a target") for node in self._listed(targets) if node is not None
        }
        self._require_cells()

    @lazy
    def best(self) -> Visit | None:
        """The end of a shortest route from the source to any target."""

        def steps(node: Any, cost: Cost) -> list[tuple[Any, Cost]]:
            return [(head, cost + weight) for head, weight in self.exits[node].items()]

        visits = search([self.source], steps, most_entries=math.inf)
        return next((visit for visit in visits if visit.node in self.targets), None)

    @lazy
    def cells(self) -> dict[Any, Position | None]:
        """Each node's cell. A node may have none, as a super-sink has."""
        return {node: self._cell(node) for node in self.exits}

    def state_of(self, node: Any) -> Any:
        """What a node holds beside its cell, where that is its first items."""
        if not (isinstance(node, tuple) and node):
            return node
        return node[1 if isinstance(node[0], tuple) else len(self.grid.shape) :]

    def is_one_way(self) -> bool:
        """Has it edges and none that has one back, as half of an undirected graph's matrix has?"""
        backs = [tail in self.exits[head] for tail, heads in self.exits.items() for head in heads]
        return len(backs) > 1 and not any(backs)

    def entries(self, tail: Any, head: Any) -> int:
        """How many entries a matrix stores for an edge."""
        stored = self.graph.tocoo()
        return int(np.count_nonzero((stored.row == tail) & (stored.col == head)))

    def _cell(self, node: Any) -> Position | None:
        shape = self.grid.shape
        if self.position is None:
            first = node[0] if isinstance(node, tuple) and node and isinstance(node[0], tuple) else node
            cell: Any = first[: len(shape)] if isinstance(first, tuple) else None
        else:
            try:
                cell = self.position(node, self.grid)
            except Exception as error:
                failure = f"position failed on the node {brief(node)}: {describe_failure(error)}"
                raise InputError(f"{failure}. For a node that has no cell, return None") from error
        is_listed = isinstance(cell, tuple | list) or np.ndim(cell) == 1
        if is_listed and len(cell) == len(shape) and all(isinstance(at, Integral) for at in cell):
            # A node off the map has no cell. But an end that is (col, row) keeps it, to be pointed out.
            is_end = node == self.source or node in self.targets
            readings = [cell, (*cell[:-2], cell[-1], cell[-2])] if is_end else [cell]
            is_on_map = any(all(map(contains, map(range, shape), reading)) for reading in readings)
            return tuple(map(int, cell)) if is_on_map else None
        if self.position and cell is not None:
            axes = ", ".join(("level", "row", "col")[-len(shape) :])
            raise InputError(f"position gives ({axes}) or None, and for {brief(node)} it gave {brief(cell)}")
        return None

    def _require_cells(self) -> None:
        if self.position or any(isinstance(node, tuple) for node in self.exits):
            return
        if isinstance(self.source, Integral) or len(self.exits) > _ENDS:
            raise InputError(
                f"a node such as {brief(self.source)} does not say which cell it is on; pass position=, as "
                "in position=lambda node, grid: divmod(node % grid.walls.size, grid.shape[1])"
            )

    def _listed(self, targets: Any) -> Iterable[Any]:
        """A tuple is one node, even if the graph lacks it, unless it is made of nodes."""
        if not isinstance(targets, Iterable) or isinstance(targets, str) or self._has(targets):
            return [targets]
        if isinstance(targets, np.ndarray) and (self.is_matrix or targets.ndim < 2):
            return list(targets.ravel().tolist())
        if isinstance(targets, tuple) and not self.is_matrix:
            of_nodes = list(map(self._has, targets))
            if not (all(of_nodes) or (any(of_nodes) and len(set(map(type, targets))) == 1)):
                return [targets]
        return list(targets)

    def _has(self, node: Any) -> bool:
        return _is_hashable(node) and node in self.exits

    def _checked_end(self, node: Any, role: str) -> Any:
        if self.is_matrix and not (isinstance(node, Integral) and node in self.exits):
            raise InputError(
                f"{role} is a row of the matrix, from 0 to {len(self.exits) - 1}, not {brief(node)}"
            )
        if node is None or not _is_hashable(node):
            raise InputTypeError(f"{role} is one node, not {brief(node)}")
        return int(node) if self.is_matrix else node


def _is_hashable(value: Hashable) -> bool:
    try:
        hash(value)
    except TypeError:
        return False
    return True


def _matrix_edges(matrix: Any) -> Iterable[_Edge]:
    """Converted as scipy's own searches do it, so a stored zero is an edge and repeats in COO are summed."""
    if matrix.ndim != 2 or matrix.shape[0] != matrix.shape[1] or matrix.dtype.kind not in "biuf":
        raise InputError(f"the matrix must be square and real, and it is {matrix.shape} of {matrix.dtype}")
    stored = matrix.tocsr(copy=True).astype(np.float64, copy=False).tocoo()
    return zip(stored.row.tolist(), stored.col.tolist(), stored.data.tolist(), strict=True)


def _networkx_edges(graph: Any) -> Iterator[_Edge]:
    """networkx counts an edge with no "weight" as 1. That is plainly meant only if no edge has a number."""
    edges = list(graph.edges(data=True))
    if bare := [edge for edge in edges if "weight" not in edge[2]]:
        for tail, head, data in bare:
            for name, value in data.items():
                if isinstance(value, Real) and not isinstance(value, bool):
                    raise InputError(
                        f"the edge {named(tail, head)} has {brief(name)} and no 'weight', so networkx "
                        "would count it as 1; give every edge its cost as weight=, even if that is 1"
                    )
        if len(bare) < len(edges):
            raise InputError(
                f"the edge {named(*bare[0][:2])} has no 'weight', and other edges have; networkx would "
                "count it as 1, so write weight=1 if that is meant"
            )
    is_directed = graph.is_directed()
    for tail, head, data in edges:
        yield tail, head, data.get("weight", 1)
        if not is_directed:
            yield head, tail, data.get("weight", 1)


def _checked_weight(tail: Any, head: Any, weight: Any) -> Cost:
    if not (isinstance(weight, Real | np.bool_) and float(weight) >= 0):
        raise InputError(
            f"the edge {named(tail, head)} weighs {brief(weight)}, and a weight is a number from 0"
        )
    return int(weight) if isinstance(weight, Integral) else float(weight)


def named(*nodes: Any) -> str:
    """A node, or the edges through several, in the user's own names."""
    return " -> ".join(brief(_plain(node)) for node in nodes)


def _plain(node: Any) -> Any:
    """Without the np.int64(...) around each of NumPy's numbers."""
    if type(node) is tuple:
        return tuple(map(_plain, node))
    return node.item() if isinstance(node, np.generic) else node

"""The networkx engine: its Dijkstra on the DiGraph. Whole costs of any size stay exact."""

from itertools import pairwise
from typing import Any

import networkx as nx
import numpy as np

from gridgraph._util.arrays import Floats, Ints
from gridgraph._util.collector import collector_paused
from gridgraph.engines.explicit import ExplicitEngine, Walk
from gridgraph.engines.query import Query
from gridgraph.graph.product import StateGraph
from gridgraph.rule import Cost
from gridgraph.tables.table import Table

_SOURCE = "source"  # Joined to every start at no cost.


class NetworkxEngine(ExplicitEngine):
    def __init__(self, query: Query) -> None:
        super().__init__(query)
        self._digraphs: dict[Table, Any] = {}

    @collector_paused()
    def _distances(self, graph: StateGraph, sources: Ints, cutoff: Cost | None, backward: bool) -> Floats:
        digraph = self._digraph(graph)
        searched = digraph.reverse(copy=False) if backward else digraph
        reached = nx.multi_source_dijkstra_path_length(searched, set(map(graph.locate, sources)), cutoff)
        return np.fromiter((reached.get(node, np.inf) for node in digraph), np.float64, graph.node_count)

    @collector_paused()
    def _cheapest(self, graph: StateGraph, sources: Ints, targets: Ints, cutoff: Cost | None) -> Walk | None:
        digraph = self._digraph(graph)
        digraph.add_edges_from([(_SOURCE, graph.locate(node)) for node in sources], weight=0)
        # Predecessors take linear memory, where the functions that return paths keep one for every node.
        predecessors, reached = nx.dijkstra_predecessor_and_distance(digraph, _SOURCE, cutoff)
        digraph.remove_node(_SOURCE)
        ends = [node for node in map(graph.locate, targets) if node in reached]
        if not ends:
            return None
        path: list[Any] = [min(ends, key=reached.__getitem__)]
        while (previous := predecessors[path[-1]][0]) != _SOURCE:
            path.append(previous)
        path.reverse()
        nodes = np.array([graph.node(*node) for node in path], np.int64)
        return Walk(nodes, [digraph[tail][head]["weight"] for tail, head in pairwise(path)])

    def _digraph(self, graph: StateGraph) -> Any:
        if graph.table not in self._digraphs:
            self._digraphs = {graph.table: graph.to_networkx()}
        return self._digraphs[graph.table]

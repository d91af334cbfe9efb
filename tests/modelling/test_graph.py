"""The explicit graph, and the traps of the two libraries that hold it."""

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from sample_rules import ENGINES, Flat, drawn_rules, maps
from scipy.sparse import csgraph, csr_array

import gridgraph as gg


def weights(graph):
    return {(tail, head): weight for tail, head, weight in graph.edges(data="weight")}


def test_the_edges_of_a_small_graph():
    graph = gg.state_graph(gg.Grid(["010"]), gg.BreakWalls(1)).to_networkx()
    assert set(graph) == {(0, col, broken) for col in range(3) for broken in range(2)}
    assert weights(graph) == {
        ((0, 0, 0), (0, 1, 1)): 1,
        ((0, 2, 0), (0, 1, 1)): 1,
        ((0, 1, 1), (0, 0, 1)): 1,
        ((0, 1, 1), (0, 2, 1)): 1,
    }


@given(maps(side=5, symbols=3), drawn_rules)
def test_both_forms_hold_the_same_graph(case, rule):
    graph = gg.state_graph(gg.Grid(case[0], wall="1"), rule)
    matrix, digraph = graph.to_scipy(), graph.to_networkx()
    assert [graph.locate(node) for node in range(graph.node_count)] == list(digraph)
    assert [graph.node(*node) for node in digraph] == list(range(matrix.shape[0]))
    edges = matrix.tocoo()
    assert weights(digraph) == {
        (graph.locate(tail), graph.locate(head)): weight
        for tail, head, weight in zip(edges.row, edges.col, edges.data, strict=True)
    }
    assert matrix.nnz == digraph.number_of_edges() == graph.edge_count <= graph.edge_bound
    assert csr_array((matrix.data, matrix.indices, matrix.indptr), matrix.shape).has_canonical_format


def test_the_matrix_has_the_types_that_csgraph_takes_without_a_copy():
    matrix = gg.state_graph(gg.Grid(["000", "010"]), gg.BreakWalls(1)).to_scipy()
    assert isinstance(matrix, csr_array)
    assert (matrix.data.dtype, matrix.indices.dtype, matrix.indptr.dtype) == (np.float64, np.int32, np.int32)
    assert csgraph.yen(matrix, 0, 10, 1).tolist() == [3]


@pytest.mark.parametrize("engine", ENGINES)
def test_a_free_move_is_an_edge_and_costs_nothing(engine):
    grid = gg.Grid(["0010"])
    graph = gg.state_graph(grid, gg.FewestWalls())
    assert graph.to_scipy().data.tolist() == [0, 0, 1, 0, 0, 1]
    assert graph.to_networkx()[0, 0, None][0, 1, None] == {"weight": 0}
    assert gg.distance_field(grid, gg.FewestWalls(), engine=engine).tolist() == [[0, 0, 1, 1]]


@pytest.mark.parametrize("costs", [(1, 3), (3, 1)])
@pytest.mark.parametrize("engine", ENGINES)
def test_of_two_moves_that_give_one_edge_the_cheaper_is_kept(costs, engine):
    class Twins(gg.Rule):
        moves = (gg.Move(0, 1), gg.Move(0, 1, clear=((0, 0),)))

        def step(self, state, move, here, there):
            return state, costs[len(move.clear)]

    graph = gg.state_graph(gg.Grid(["00"]), Twins())
    assert graph.to_scipy().data.tolist() == list(weights(graph.to_networkx()).values()) == [1]
    assert gg.shortest_path(graph.grid, Twins(), engine=engine).cost == 1


@pytest.mark.parametrize("engine", ENGINES)
def test_edges_have_a_direction(engine):
    assert gg.distance(gg.Grid(["00"]), Flat(1, [gg.Move(0, -1)]), engine=engine) is None


@pytest.mark.parametrize("engine", ENGINES)
def test_small_numpy_costs_do_not_overflow(engine):
    grid, rule = gg.Grid(["0" * 300]), Flat(np.uint8(1))
    assert gg.distance(grid, rule, engine=engine) == 299
    assert (
        nx.dijkstra_path_length(gg.state_graph(grid, rule).to_networkx(), (0, 0, None), (0, 299, None)) == 299
    )


@pytest.mark.parametrize("node", [(-1, 0, 0), (0, 3, 0), (0.0, 0, 0), (0, 0, 2), (0, 0, [])])
def test_a_node_outside_the_graph_is_refused_and_never_wraps(node):
    with pytest.raises(gg.GridGraphError):
        gg.state_graph(gg.Grid(["010"]), gg.BreakWalls(1)).node(*node)


@pytest.mark.parametrize("index", [-1, 6, 1.0, None])
def test_an_index_outside_the_matrix_is_refused(index):
    with pytest.raises(gg.GridGraphError):
        gg.state_graph(gg.Grid(["010"]), gg.BreakWalls(1)).locate(index)


def test_changing_a_matrix_does_not_change_the_graph():
    graph = gg.state_graph(gg.Grid(["00"]), gg.BreakWalls(0))
    graph.to_scipy().data[:] = 9
    assert graph.to_scipy().data.tolist() == [1, 1]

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


class Warps(gg.Rule):
    """Its costs are past what a float holds exactly, and a portal changes the state."""

    moves = (*gg.FOUR, gg.Portal("2"))
    initial = False

    def step(self, state, move, here, there):
        is_portal = isinstance(move, gg.Portal)
        return None if there.wall else (state ^ is_portal, 2**60 + 1 + is_portal)


@given(maps(side=4, symbols=3))
def test_exits_are_the_rules_moves_with_portals_followed_to_their_cells(case):
    grid = gg.Grid(case[0], wall="1")
    graph = gg.state_graph(grid, Warps())
    cells = [cell for cell in np.ndindex(grid.shape) if not grid.walls[cell]]
    for here, state in ((cell, state) for cell in cells for state in graph.states):
        expected = [
            (graph.node(*there, state), 2**60 + 1, False)
            for there in cells
            if abs(np.subtract(here, there)).sum() == 1
        ] + [
            (graph.node(*there, not state), 2**60 + 2, True)
            for there in cells
            if there != here and grid.symbol(*here) == grid.symbol(*there) == "2"
        ]
        assert sorted(graph.exits(graph.node(*here, state))) == sorted(expected)


def test_a_reached_graph_has_exits_too():
    class Rightward(gg.Rule):
        def successors(self, grid, here, state, cost):
            if here[1] < 2:
                yield (0, here[1] + 1), state, 2 * cost + 1

    graph = gg.state_graph(gg.Grid(["000"]), Rightward())
    assert [list(graph.exits(node)) for node in range(3)] == [[(1, 1, False)], [(2, 2, False)], []]
    with pytest.raises(gg.GridGraphError, match=r"not in 0\.\.2"):
        graph.exits(3)

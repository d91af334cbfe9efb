"""The jump kernel is forced on and held to the scipy engine."""

from itertools import product

import numpy as np
import pytest
from effort import examples
from hypothesis import given
from hypothesis import strategies as st
from sample_rules import noise

import gridgraph as gg
from gridgraph.engines.native.engine import NativeEngine
from gridgraph.engines.native.octile import JumpKernel
from gridgraph.engines.query import query_for
from gridgraph.families import FAMILIES, make_map
from gridgraph.validate.certificate import route_fault


class Priced(gg.Rule):
    moves = gg.OCTILE

    def __init__(self, side, diagonal):
        self.side, self.diagonal = side, diagonal

    def step(self, state, move, here, there):
        return None if there.wall else (state, self.diagonal if move.dr and move.dc else self.side)


def assert_matches_scipy(grid, rule, start, goals, limit=None):
    rule_table = gg.transition_table(grid, rule)
    expected = gg.distance_field(grid, rule, start, limit=limit, engine="scipy")
    wanted = [expected[goal] for goal in goals]
    found = gg.distance_pairs(grid, rule_table, [start] * len(goals), goals, limit=limit)
    np.testing.assert_allclose(found, wanted, rtol=1e-12)
    pairs = query_for(grid, rule_table, [start] * len(goals), list(map(tuple, goals)), limit)
    np.testing.assert_allclose(NativeEngine(pairs, forced=JumpKernel).distances(), wanted, rtol=1e-12)
    for goal, cost in list(zip(goals, wanted, strict=True))[:: len(goals) // 12 + 1]:
        query = query_for(grid, rule_table, start, goal, limit)
        route = NativeEngine(query, forced=JumpKernel).route()
        assert (route.cost if route else np.inf) == pytest.approx(cost, rel=1e-12)
        assert route is None or route_fault(grid, rule, query.starts, query.goals, route) is None


# In the simple ratios, routes with different numbers of diagonals tie.
rules = st.sampled_from([gg.Octile(), Priced(2, 3), Priced(10, 14), Priced(1.0, 1.9), Priced(100, 101)])


@examples(150)
@given(
    st.tuples(st.integers(1, 24), st.integers(1, 24)),
    st.sampled_from([0.03, 0.1, 0.25, 0.4]),
    st.integers(0, 10**6),
    rules,
    st.none() | st.integers(0, 40),
)
def test_every_goal_of_a_small_map(shape, density, seed, rule, limit):
    cells = noise(shape, density, seed)
    start = seed % shape[0], seed // 24 % shape[1]
    cells[start] = 0
    assert_matches_scipy(gg.Grid(cells), rule, start, list(np.ndindex(shape)), limit)


@pytest.mark.parametrize("length", [55, 56, 57, 58, 63, 64, 65, 112, 113, 114, 200])
@pytest.mark.parametrize("turns", range(4))
def test_walls_at_each_distance_that_a_read_can_end_at(length, turns):
    cells = np.zeros((5, length + 9), np.uint8)
    cells[1, :length] = cells[3, : length + 3] = cells[2, length + 6] = 1
    start = np.zeros(cells.shape, bool)
    start[2, 0] = True
    grid, [start] = gg.Grid(np.rot90(cells, turns)), np.argwhere(np.rot90(start, turns)).tolist()
    assert_matches_scipy(grid, gg.Octile(), tuple(start), list(np.ndindex(grid.shape)))


@pytest.mark.parametrize("family", FAMILIES)
def test_each_family(family):
    cells = make_map(family, (131, 190), seed=1)
    cells[60, 90] = 0
    goals = list(product(range(0, 131, 10), range(0, 190, 9)))
    assert_matches_scipy(gg.Grid(cells), gg.Octile(), (60, 90), goals)


@pytest.mark.parametrize(
    "costs", [(1, 1), (1, 2), (1, 3), (2, 1), (0, 1), (2**40, 2**40 + 1), (1.0, 1.5 + 1e-12)]
)
def test_costs_for_which_jumping_could_be_wrong_are_left_to_another_kernel(costs):
    grid = gg.Grid(noise((9, 9), 0.1, 1))
    assert not JumpKernel.takes(query_for(grid, Priced(*costs)), "distance")
    assert gg.cross_validate(grid, Priced(*costs)).ok

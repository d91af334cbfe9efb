"""Levels, wrapping, named moves, looking and portals, each on a case with a known answer."""

import pickle

import numpy as np
import pytest
from sample_rules import ENGINES, Flat, noise

import gridgraph as gg

pytestmark = pytest.mark.parametrize("engine", ENGINES)


@pytest.mark.parametrize("shape", [(1, 1), (1, 2), (2, 5), (6, 7), (1, 4, 3), (2, 2, 2), (5, 3, 4)])
def test_open_ground_is_crossed_the_short_way_round(engine, shape):
    for wrap in np.ndindex((2,) * len(shape)):
        grid = gg.Grid(np.zeros(shape, int), wrap=tuple(map(bool, wrap)))
        axes = zip(np.indices(shape), shape, wrap, strict=True)
        expected = sum(np.minimum(at, side - at) if wraps else at for at, side, wraps in axes)
        assert np.array_equal(gg.distance_field(grid, Flat(1, gg.SIX), engine=engine), expected)
        assert np.array_equal(gg.cost_to_go(grid, Flat(1, gg.SIX), grid.start, engine=engine)[None], expected)


@pytest.mark.parametrize("rule", [gg.BreakWalls(2), gg.FewestWalls(), gg.Octile(), gg.LimitedJumps(1)])
def test_a_wrapped_map_has_no_seam(engine, rule):
    cells = noise((8, 9), 0.35, 5)
    field = gg.distance_field(gg.Grid(cells, wrap=True), rule, engine=engine)
    rolled = gg.distance_field(
        gg.Grid(np.roll(cells, (3, 5), (0, 1)), wrap=True), rule, (3, 5), engine=engine
    )
    np.testing.assert_allclose(rolled, np.roll(field, (3, 5), (0, 1)))


def test_the_axes_of_a_3d_grid_are_alike(engine):
    cells, rule = noise((12, 5), 0.4, 1).reshape(3, 4, 5), gg.BreakWalls(1, moves=gg.SIX)
    field = gg.distance_field(gg.Grid(cells), rule, engine=engine)
    turned = gg.distance_field(gg.Grid(cells.transpose(2, 0, 1)), rule, engine=engine)
    assert np.array_equal(turned, field.transpose(2, 0, 1))


def test_a_map_that_repeats_in_time(engine):
    gate = gg.Grid(
        [[list(row)] for row in ("..#.", "..#.", "..#.", "..#.", "....")], wrap=(True, False, False)
    )
    ticks = [gg.Move(0, dc, dz=1) for dc in (-1, 0, 1)]
    goal = [(time, 0, 3) for time in range(5)]
    costs = [gg.distance(gate, Flat(1, ticks), (time, 0, 0), goal, engine=engine) for time in range(5)]
    assert costs == [5, 4, 3, 7, 6]


class Skater(gg.Rule):
    """It slides until the cell ahead is a wall or the edge. The state is where it is heading."""

    moves = (*gg.FOUR, *(gg.Move(0, 0, name="stop", look=tuple(move)) for move in gg.FOUR))

    def step(self, state, move, here, there):
        if move.name == "stop":
            return (None, 0) if there.wall and move.look == state else None
        return (tuple(move), int(state is None)) if not there.wall and state in (None, tuple(move)) else None

    def accepts(self, state):
        return state is None


def test_looking_ahead_gives_sliding(engine):
    field = gg.distance_field(gg.Grid(["...#", "....", "#..."]), Skater(), engine=engine)
    assert field.tolist() == [[0, 4, 1, np.inf], [1, np.inf, np.inf, 2], [np.inf, 3, 2, 3]]
    assert gg.distance(gg.Grid(["...."], wrap=(False, True)), Skater(), engine=engine) is None


def test_past_the_edge_is_a_wall_with_no_symbol(engine):
    class Lookout(gg.Rule):
        moves = (gg.Move(0, 1, look=(0, 2)),)

        def step(self, state, move, here, there):
            return (there.symbol, there.wall), 1

    route = gg.shortest_path(gg.Grid(["..a."], wall="#"), Lookout(), engine=engine)
    assert route.states == (None, ("a", False), (".", False), ("", True))


def test_a_route_tells_apart_moves_that_share_an_offset(engine):
    walk, swim = gg.Move(0, 1, name="walk"), gg.Move(0, 1, name="swim")

    class Otter(gg.Rule):
        moves = (walk, swim)

        def step(self, state, move, here, there):
            return state, 1 if (move.name == "swim") == (there.symbol == "~") else 5

    route = gg.shortest_path(gg.Grid([".~~."], wall="#"), Otter(), engine=engine)
    assert (route.cost, route.moves) == (3, (swim, swim, walk))
    assert pickle.loads(pickle.dumps(route)).moves == route.moves


@pytest.mark.parametrize(
    ("cells", "symbols", "cost"),
    [
        (["Sa#aG"], "a", 3),
        (["Sa#bG"], "ab", None),
        (["Sa#aG"], "b", None),
        (["Sa#a#ab#bG"], "ab", 5),
        ([["S", "12", "#", "12", "G"]], [12], 3),
        ([[list("Sa")], [list("##")], [list("Ga")]], "a", 3),
    ],
)
def test_a_portal_joins_the_cells_of_one_symbol(engine, cells, symbols, cost):
    assert (
        gg.distance(gg.Grid(cells, wall="#"), Flat(1, (*gg.SIX, gg.Portal(symbols))), engine=engine) == cost
    )


@pytest.mark.parametrize(("row", "cost"), [("a", None), ("aa", None), ("aaa", 3)])
def test_a_portal_never_comes_out_where_it_went_in(engine, row, cost):
    class Odd(gg.Rule):
        initial, moves = False, (gg.Portal("a"),)

        def step(self, state, move, here, there):
            return not state, 1

        def accepts(self, state):
            return state

    assert gg.distance(gg.Grid([row], wall="#"), Odd(), goal=(0, 0), engine=engine) == cost


def test_a_portal_takes_edges_in_proportion_to_its_cells(engine):
    grid, rule = gg.Grid(np.zeros((30, 40), int)), Flat(1, [gg.Portal("0")])
    assert gg.state_graph(grid, rule).edge_count <= 6 * 1200
    assert gg.distance_field(grid, rule, engine=engine).sum() == 1199


@pytest.mark.parametrize("jump", [gg.Portal("a"), gg.Move(0, 0, dz=2), gg.Move(0, 0, dz=-1)])
def test_a_portal_or_a_change_of_level_counts_as_a_jump(engine, jump):
    grid = gg.Grid([[["a"]], [["#"]], [["a"]]], wall="#", wrap=(True, False, False))
    assert [gg.distance(grid, gg.LimitedJumps(k, [jump]), engine=engine) for k in (0, 1)] == [None, 1]

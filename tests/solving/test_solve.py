"""The keywords that the solving calls share."""

import numpy as np
import pytest
from sample_rules import ENGINES, Tolls, noise

import gridgraph as gg

GRID = gg.Grid(["0010", "0010", "0000"])
RULES = [gg.BreakWalls(0), gg.BreakWalls(2), gg.BreakWalls(126), gg.FewestWalls(), gg.Octile(), Tolls()]


def test_the_ends_default_to_the_markers_and_then_to_the_corners():
    assert gg.shortest_path(gg.Grid([".G.", "..S"]), gg.Octile()).path.tolist() == [[1, 2], [0, 1]]
    assert gg.shortest_path(gg.Grid(["..", ".."]), gg.Octile()).path.tolist() == [[0, 0], [1, 1]]


@pytest.mark.parametrize("engine", ENGINES)
def test_every_way_to_give_several_goals(engine):
    cells = [(0, 3), (2, 1)]
    mask = np.zeros(GRID.shape, bool)
    mask[0, 3] = mask[2, 1] = True
    for goal in (cells, tuple(cells), set(cells), np.array(cells, np.uint8), mask, mask.tolist()):
        assert gg.shortest_path(GRID, gg.BreakWalls(0), goal=goal, engine=engine).path[-1].tolist() == [2, 1]


@pytest.mark.parametrize("rule", RULES, ids=repr)
def test_several_starts_and_goals_give_the_best_pair(rule):
    cells = noise((12, 150), 0.35, seed=8)
    starts, goals = [(0, 0), (5, 70), (5, 70), (11, 140)], [(2, 30), (9, 100), (11, 20)]
    cells[tuple(np.transpose(starts))] = 0
    grid = gg.Grid(cells)
    field = np.minimum.reduce([gg.distance_field(grid, rule, start) for start in starts])
    np.testing.assert_allclose(gg.distance_field(grid, rule, starts), field)
    route = gg.shortest_path(grid, rule, starts, goals)
    assert route.cost == pytest.approx(min(field[goal] for goal in goals))
    assert tuple(route.path[0]) in starts
    assert tuple(route.path[-1]) in goals


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("rule", [gg.BreakWalls(1), gg.FewestWalls(), gg.Octile(), Tolls()], ids=repr)
def test_a_limit_keeps_exactly_what_is_within_it(engine, rule):
    grid = gg.Grid(noise((7, 8), 0.3, seed=3))
    full = gg.distance_field(grid, rule)
    for limit in (0, 0.5, 2, np.int8(5), 5.9, 10**400, np.inf):
        expected = np.where(full <= min(limit, 1e9), full, np.inf)
        np.testing.assert_allclose(gg.distance_field(grid, rule, limit=limit, engine=engine), expected)
        for goal in [(1, 2), (3, 2), (6, 7)]:
            route = gg.shortest_path(grid, rule, goal=goal, limit=limit, engine=engine)
            assert (np.inf if route is None else route.cost) == pytest.approx(expected[goal])


@pytest.mark.parametrize("engine", ENGINES)
def test_cost_to_go_is_the_value_function(engine):
    grid = gg.Grid(noise((6, 7), 0.4, seed=5))
    value = gg.cost_to_go(grid, gg.BreakWalls(2), engine=engine)
    for broken, field in value.items():
        for cell in map(tuple, np.argwhere(~grid.walls)):
            cost = gg.distance(grid, gg.BreakWalls(2 - broken), start=cell)
            assert field[cell] == (np.inf if cost is None else cost)


def test_state_fields_keep_every_layer_of_a_budget_that_cannot_run_out():
    assert list(gg.state_fields(gg.Grid(["01"]), gg.BreakWalls(40))) == list(range(41))


def test_results_cannot_be_changed():
    route = gg.shortest_path(GRID, gg.BreakWalls(1))
    for array in (route.path, route.broken, gg.state_fields(GRID, Tolls())[False], GRID.walls, GRID.codes):
        with pytest.raises(ValueError, match="WRITEABLE"):
            array.setflags(write=True)
    with pytest.raises(AttributeError):
        route.cost = 0


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"start": (0, 2)}, r"the start \(0, 2\) is a wall.*--wall 0"),
        ({"start": [(0, 0), (1, 2)]}, r"the start \(1, 2\) is a wall"),
        ({"start": (-1, 0)}, r"the start \(-1, 0\) is off the 3 x 4 grid"),
        ({"goal": (0, 4)}, r"the goal \(0, 4\) is off the 3 x 4 grid"),
        ({"goal": [(0, 0), (10**30, 0)]}, "is off the"),
        *(({"goal": bad}, "whole numbers") for bad in [(1.5, 0), (1.0, 0), 3, (0, 0, 0), [(0, 0), (1,)]]),
        ({"goal": np.where(np.eye(2))}, "np.where"),
        ({"goal": "01"}, "one symbol or several"),
        ({"goal": "0,1"}, "a position or symbols"),
        ({"goal": "E"}, "the map has only"),
        ({"goal": np.ones((4, 3), bool)}, "the grid's shape"),
        ({"goal": np.ones((3, 4), int)}, "bool mask"),
        *(({"limit": bad}, "limit must be") for bad in [-1, np.nan, "3"]),
    ],
)
def test_bad_keywords_are_refused(engine, options, message):
    with pytest.raises(ValueError, match=message) as caught:
        gg.distance(GRID, gg.BreakWalls(1), engine=engine, **options)
    assert isinstance(caught.value, gg.GridGraphError)


def test_a_wrong_engine_or_grid_is_refused():
    with pytest.raises(gg.GridGraphError, match="native, scipy, networkx"):
        gg.distance(GRID, Tolls(), engine="fast")
    with pytest.raises(TypeError, match=r"gg\.Grid"):
        gg.distance([[0]], Tolls())

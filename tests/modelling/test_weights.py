"""Cells with data: masks that `step` sees, numbers that `weight` sees, and Raster."""

import math
import pickle

import numpy as np
import pytest
from sample_rules import ENGINES
from skimage.graph import MCP_Geometric

import gridgraph as gg

TWENTY_SIX = tuple(
    gg.Move(dr - 1, dc - 1, dz=dz - 1) for dz, dr, dc in np.ndindex(3, 3, 3) if dz * dr * dc != 1
)
LAND = gg.Grid.from_costs(
    [[1, 2, 3], [4, 5, 6]], data={"river": [[False, True, False]] * 2, "height": [[1, 2, 3], [4, 5, np.nan]]}
)


def rule_of(**methods):
    return type("Own", (gg.Rule,), {name: staticmethod(method) for name, method in methods.items()})()


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("powers_of_ten", [0.5, 9])
@pytest.mark.parametrize(
    ("shape", "moves", "diagonals"),
    [
        ((23, 31), gg.FOUR, False),
        ((23, 31), gg.EIGHT, True),
        ((1, 40), gg.EIGHT, True),
        ((5, 7, 9), gg.SIX, False),
        ((5, 7, 9), TWENTY_SIX, True),
    ],
)
def test_raster_gives_the_costs_of_scikit_image(engine, powers_of_ten, shape, moves, diagonals):
    draw = np.random.default_rng(3)
    costs = 10 ** (powers_of_ten * draw.random(shape))
    costs[draw.random(shape) < 0.1] = 0
    costs[draw.random(shape) < 0.15 * (shape[0] > 1)] = np.inf
    starts = list(map(tuple, np.argwhere(np.isfinite(costs))[[0, 17]].tolist()))
    expected, _ = MCP_Geometric(costs, fully_connected=diagonals).find_costs(starts)
    grid, rule = gg.Grid.from_costs(costs), gg.Raster(moves=moves)
    np.testing.assert_allclose(gg.distance_field(grid, rule, starts, engine=engine), expected, rtol=1e-9)
    np.testing.assert_allclose(gg.cost_to_go(grid, rule, starts, engine=engine)[None], expected, rtol=1e-9)
    farthest = np.unravel_index(np.where(expected < np.inf, expected, 0).argmax(), shape)
    route = gg.shortest_path(grid, rule, starts, farthest, engine=engine)
    assert route.cost == pytest.approx(expected[farthest], rel=1e-9)
    assert route.cost == pytest.approx(gg.distance(grid, rule, starts, farthest, engine=engine), rel=1e-9)


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("charge", ["mean", "entered"])
@pytest.mark.parametrize("no_data", [np.nan, np.inf, -np.inf, np.ma.masked])
def test_a_cell_with_no_cost_is_never_entered(engine, charge, no_data):
    costs = np.ma.ones((2, 3))
    costs[0, 1] = no_data
    assert gg.Grid.from_costs(costs).walls.tolist() == [[False, True, False], [False] * 3]
    for grid in (gg.Grid.from_costs(costs), gg.Grid(["...", "..."], data={"cost": costs})):
        for rule in (gg.Raster(charge=charge), gg.AtMost(5, gg.Raster(charge=charge))):
            assert gg.distance(grid, rule, goal=(0, 2), engine=engine) == 4


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize(
    ("weight", "cost"),
    [
        (lambda move, here, there: 2, 6),
        (lambda move, here, there: there.river, 1),
        (lambda move, here, there: there.cost, 11),
        (lambda move, here, there: there.cost * 1.0, 11),
        (lambda move, here, there: there.cost / 2, 5.5),
        (lambda move, here, there: 10 * here.row + there.col, 5),
        (lambda move, here, there: np.where(there.cost == 3, np.inf, there.cost), 13),
        (lambda move, here, there: np.where(there.river, np.inf, 1), None),
    ],
)
def test_whole_weights_give_an_int_and_an_infinite_one_forbids(engine, weight, cost):
    found = gg.distance(LAND, rule_of(weight=weight), engine=engine)
    assert (found, type(found)) == (cost, type(cost))


@pytest.mark.parametrize("engine", ENGINES)
def test_a_move_costs_its_step_plus_its_weight(engine):
    rule = rule_of(
        step=lambda state, move, here, there: (state, 100 * there.river + 1000 * here.river),
        weight=lambda move, here, there: there.cost,
    )
    assert gg.distance(LAND, rule, engine=engine) == 1111


@pytest.mark.parametrize("dtype", [np.uint8, np.int8, np.uint64, np.float16, ">i2"])
def test_narrow_numbers_never_wrap_round(dtype):
    grid = gg.Grid(["..."], data={"height": np.array([[120, 3, 125]], dtype)})
    climb = rule_of(weight=lambda move, here, there: 3 * np.maximum(there.height - here.height, 0))
    assert gg.distance(grid, climb) == 366
    narrow = rule_of(weight=lambda move, here, there: np.full(there.height.shape, 127, dtype))
    assert gg.distance(grid, gg.combine(narrow, narrow, narrow)) == 762


def test_weight_is_called_once_for_each_move_however_many_pairs():
    asked = []
    rule = rule_of(weight=lambda move, here, there: asked.append(move) or there.cost)
    assert gg.distance_pairs(LAND, rule, [(0, 0)] * 3, [(0, 1), (0, 2), (1, 0)]).tolist() == [2, 5, 4]
    assert asked == list(gg.FOUR)


def test_a_bad_weight_does_no_harm_on_a_move_that_is_not_allowed():
    grid = gg.Grid([".#.", "..."], data={"cost": [[1, -9999, 1], [1, 1, 1]]})
    for rule in (gg.Raster(), rule_of(weight=lambda move, here, there: np.minimum(here.cost, there.cost))):
        assert gg.distance(grid, rule, goal=(0, 2)) == 4
        with pytest.raises(gg.GridGraphError, match="negative"):
            gg.distance(grid, gg.AtMost(1, rule))


@pytest.mark.parametrize("layout", [np.array, np.asfortranarray, lambda array: array[::-1].copy()[::-1]])
def test_a_grid_keeps_its_own_data(layout):
    costs, river = layout(np.array([[1.0, 2], [9, 4]])), layout(np.eye(2, dtype=bool))
    grid = gg.Grid.from_costs(costs, data={"river": river})
    costs[:], river[:] = 0, False
    assert gg.tradeoff(grid, rule=gg.Raster(), entering="river") == [(1, 4.5)]
    for copy in (grid, pickle.loads(pickle.dumps(grid))):
        assert copy == grid != gg.Grid.from_costs(costs, data={"river": river})
        assert not any(array.flags.writeable for array in copy.data.values())


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: gg.Grid(["..."], data={"height": [[1, 2]]}), r"data\['height'\] is 1 x 2.*1 x 3"),
        (
            lambda: gg.Grid(["..."], data={"height": [1, 2, 3]}),
            r"data\['height'\] is a flat array of 3.*1 x 3",
        ),
        (lambda: gg.Grid(["..", ".."], data={"height": [[1, 2], [3]]}), r"rows of data\['height'\] differ"),
        (lambda: gg.Grid(["."], data={"height": [["tall"]]}), r"data\['height'\] must hold bools or real"),
        (lambda: gg.Grid(["."], data={"row": [[1]]}), "'row' cannot name data"),
        (lambda: gg.Grid(["."], data=np.ones((1, 1))), "data maps names to arrays"),
        (lambda: gg.Grid.from_costs([[1, 2], [-3, 4]]), r"the cost at \(1, 0\) is -3"),
        (lambda: gg.Grid.from_costs([[[1]], [[-0.5]]]), r"the cost at \(1, 0, 0\) is -0.5"),
        (lambda: gg.Grid.from_costs([[True]]), "the costs are bools"),
        (lambda: gg.Grid.from_costs([[1]], data={"cost": [[2]]}), "another name"),
        (lambda: gg.Raster(np.ones((2, 2))), "Grid.from_costs"),
        (lambda: gg.Raster(charge="left"), "'left'"),
        (lambda: gg.Raster(moves=[gg.Portal("a")]), 'charge="entered"'),
    ],
)
def test_bad_data_is_refused_with_its_name_or_place(build, message):
    with pytest.raises(gg.GridGraphError, match=message):
        build()


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize(
    ("rule", "message"),
    [
        (
            rule_of(step=lambda state, move, here, there: (state, there.height)),
            "'height' is a number.*weight",
        ),
        (rule_of(step=lambda state, move, here, there: (state, here.row)), "'row' is a number.*weight"),
        (rule_of(step=lambda state, move, here, there: (state, there.lake)), "no mask 'lake'.*river"),
        (rule_of(weight=lambda move, here, there: there.lake), "no data 'lake'.*river"),
        (rule_of(weight=lambda move, here, there: 4 - there.cost), r"is -1.0 for Move\(.*\) from \(1, \d\)"),
        (rule_of(weight=lambda move, here, there: there.height), r"is nan for Move\(0, 1\) from \(1, 1\)"),
        (rule_of(weight=lambda move, here, there: 1 if there.river else 2), r"Move\(-1, 0\).*np.where"),
        (rule_of(weight=lambda move, here, there: None), "returned None, not numbers"),
        (rule_of(weight=lambda move, here, there: LAND.data["cost"]), r"the shape \(2, 3\)"),
        (gg.Raster("depth"), r"data\['depth'\]; it has cost, height"),
        (gg.Raster("river"), r"needs numbers in the grid's data\['river'\]"),
    ],
)
def test_a_rule_that_misreads_the_data_is_told_where(engine, rule, message):
    with pytest.raises(gg.GridGraphError, match=message):
        gg.distance(LAND, rule, engine=engine)


@pytest.mark.parametrize("values", [[[1, 2]], [[1, 2.5]], [[True, False]]])
def test_an_array_of_python_objects_is_read_by_its_items(values):
    found = gg.Grid([".."], data={"value": np.array(values, object)}).data["value"]
    assert found.tolist() == values and found.dtype == np.array(values).dtype


@pytest.mark.parametrize("missing", [None, object()], ids=["None", "object"])
def test_an_item_that_is_no_number_is_refused_with_its_position(missing):
    with pytest.raises(gg.GridGraphError, match=r"at \(1, 0\); write NaN"):
        gg.Grid.from_costs([[1, 2], [missing, 3]])


@pytest.mark.parametrize("rule", [gg.Terrain(), gg.AtMost(1, gg.Terrain())], ids=repr)
def test_terrain_does_not_take_a_raster_to_be_free(rule):
    with pytest.raises(gg.GridGraphError, match="use Raster"):
        gg.distance(LAND, rule)
    assert gg.distance(gg.Grid(["07"], wall="", data={"height": [[1, 2]]}), rule) == 7


@pytest.mark.parametrize("of_one_number", [math.sqrt, float, lambda height: max(height, 0)])
def test_a_weight_written_for_one_cell_is_told_to_use_numpy(of_one_number):
    with pytest.raises(gg.GridGraphError, match="its arguments hold arrays"):
        gg.distance(LAND, rule_of(weight=lambda move, here, there: of_one_number(there.cost)))

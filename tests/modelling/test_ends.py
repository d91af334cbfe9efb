"""Where a route starts and ends: markers, symbols, regions, first states, and the ends of a batch."""

import numpy as np
import pytest
from sample_rules import ENGINES, Tolls, noise

import gridgraph as gg

WALK = gg.BreakWalls(0)
BETWEEN_ENDS = [gg.distance, gg.shortest_path, gg.best_routes, gg.cross_validate]
# One for each kernel.
RULES = [
    gg.BreakWalls(1),
    gg.BreakWalls(40),
    gg.FewestWalls(),
    Tolls(),
    gg.Octile(),
    gg.AtMost(5, gg.TurnCosts()),
]


def in_a_batch(grid, rule):
    return gg.distance_many([grid], rule)


def as_a_curve(grid, rule):
    return gg.tradeoff(grid, rule=rule)


@pytest.mark.parametrize("call", [*BETWEEN_ENDS, in_a_batch, as_a_curve])
@pytest.mark.parametrize(
    ("cells", "advice"),
    [
        (["#####", "#S.E#", "#####"], "goal='E'"),
        (["..X", "S.."], "goal='X'"),
        (["...", ".@G"], "start='@'"),
        ([[list("S.")], [list("T.")]], "goal='T'"),
    ],
)
def test_a_map_that_marks_one_end_gets_no_corner_for_the_other(call, cells, advice):
    with pytest.raises(gg.GridGraphError, match=advice):
        call(gg.Grid(cells, wall="#"), WALK)


def test_a_question_with_one_end_needs_only_that_marker():
    assert gg.distance_field(gg.Grid([".S."]), WALK).tolist() == [[1, 0, 1]]
    assert gg.cost_to_go(gg.Grid([".G."]), WALK)[0].tolist() == [[1, 0, 1]]
    assert gg.distance(gg.Grid([".S.."], markers=False), WALK) == 3


@pytest.mark.parametrize("call", [*BETWEEN_ENDS, in_a_batch, as_a_curve])
@pytest.mark.parametrize(
    "rule",
    [
        gg.KeysAndDoors("fg"),
        gg.KeysAndDoors("s"),
        gg.KeysAndDoors("G", "x"),
        gg.AtMost(2, gg.combine(gg.KeysAndDoors("g"), gg.TurnCosts())),
        gg.BreakWalls(1, moves=(*gg.FOUR, gg.Portal("RS"))),
    ],
)
def test_a_marker_is_never_also_a_door_a_key_or_a_portal(call, rule):
    with pytest.raises(gg.GridGraphError, match="markers=False"):
        call(gg.Grid(["S..G"]), rule)


def test_without_markers_g_is_a_door():
    rows, rule = [".G.", "g#."], gg.KeysAndDoors("g")
    assert gg.distance(gg.Grid(rows, wall="#", markers=False), rule) == 5
    assert gg.distance(gg.Grid.from_text("\n".join(rows), wall="#", markers=False), rule) == 5


@pytest.mark.parametrize(
    ("grid", "has_other_reading"),
    [
        (gg.Grid(["110"]), True),
        (gg.Grid(["##."]), False),
        (gg.Grid([[1, 2, 0]], wall=1), False),
        (gg.Grid.from_costs([[np.nan, 1]]), False),
    ],
)
def test_the_advice_for_a_start_in_a_wall_fits_the_map(grid, has_other_reading):
    with pytest.raises(gg.GridGraphError, match=r"the start \(0, 0\) is a wall") as refusal:
        gg.distance(grid, WALK)
    assert ("--wall 0" in str(refusal.value)) == has_other_reading


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("rule", RULES)
def test_symbols_and_regions_stand_for_their_cells(engine, rule):
    cells = np.where(noise((7, 8), 0.35, 4), "#", ".")
    cells[3, 3] = cells[4, 5] = "E"
    grid, on_border = gg.Grid(cells, wall="#"), np.pad(np.zeros((5, 6), bool), 1, constant_values=True)
    from_exits = gg.distance_field(grid, rule, [(3, 3), (4, 5)])
    assert gg.distance(grid, rule, "E", gg.BORDER, engine=engine) == from_exits[on_border].min()
    from_border = gg.distance_field(grid, rule, on_border & ~grid.walls)
    assert gg.distance(grid, rule, gg.BORDER, "E", engine=engine) == from_border[cells == "E"].min()
    assert np.array_equal(gg.distance_field(grid, rule, gg.ANYWHERE, engine=engine) == 0, ~grid.walls)


def test_anywhere_ends_a_route_as_soon_as_its_state_is_accepted():
    route = gg.shortest_path(gg.Grid(["a..S.b."], wall="#"), gg.KeysAndDoors(collect="ab"), goal=gg.ANYWHERE)
    assert (route.cost, route.path[-1].tolist()) == (7, [0, 0])


@pytest.mark.parametrize(
    ("wrap", "steps"),
    [((False, False, False), 1), ((True, False, False), 2), ((True, True, False), 3), (True, None)],
)
def test_an_axis_that_wraps_has_no_border(wrap, steps):
    grid = gg.Grid(np.zeros((3, 5, 7), int), wrap=wrap)
    assert gg.distance(grid, gg.BreakWalls(0, moves=gg.SIX), (1, 2, 3), gg.BORDER) == steps


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("rule", RULES)
@pytest.mark.parametrize("nowhere", [[], np.zeros((3, 4), bool), np.zeros((0, 2), int)])
def test_an_empty_end_reaches_nothing(engine, rule, nowhere):
    grid = gg.Grid(noise((3, 4), 0.3, 1))
    for ends in ({"start": nowhere}, {"goal": nowhere}):
        assert gg.distance(grid, rule, **ends, engine=engine) is None
        assert gg.shortest_path(grid, rule, **ends, engine=engine) is None
        assert gg.distance_many([grid], rule, **ends, engine=engine).tolist() == [np.inf]
        assert gg.best_routes(grid, rule, **ends) is None
        assert gg.tradeoff(grid, **ends, rule=rule) == gg.tradeoff(grid, **ends) == []
        assert gg.cross_validate(grid, rule, **ends).ok
    assert np.isinf(gg.distance_field(grid, rule, nowhere, engine=engine)).all()
    assert np.isinf(list(gg.cost_to_go(grid, rule, nowhere, engine=engine).values())).all()
    assert (np.array(list(gg.policy(grid, rule, nowhere).values())) == -1).all()


def test_a_symbol_that_is_not_on_the_map_is_refused():
    with pytest.raises(gg.GridGraphError, match=r"goal is given as 'E'.*grid\.mask"):
        gg.distance(gg.Grid(["..."]), WALK, goal="E")


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize(
    ("heading", "cost"),
    [(None, 3), ((0, 1), 3), ((1, 0), 13), (gg.Move(-1, 0), 13), ((0, -1), 23), ((1, 1), 8)],
)
def test_the_first_move_turns_from_the_heading(engine, heading, cost):
    assert gg.distance(gg.Grid(["...."]), gg.TurnCosts(turn=10, heading=heading), engine=engine) == cost


@pytest.mark.parametrize("heading", [(0, 0), "north", 1, (0.5, 1)])
def test_a_heading_is_a_direction(heading):
    with pytest.raises(gg.GridGraphError, match="heading is a direction"):
        gg.TurnCosts(heading=heading)


@pytest.mark.parametrize("engine", ENGINES)
def test_each_start_holds_only_the_key_under_it(engine):
    grid, rule = gg.Grid(["bB.#aB.", "###.###"], wall="#"), gg.KeysAndDoors()
    costs = [gg.distance(grid, rule, "a,b", (0, col), engine=engine) for col in (2, 6)]
    assert costs == [2, None]
    assert gg.shortest_path(grid, rule, "a,b", (0, 2), engine=engine).states == ("b",) * 3


@pytest.mark.parametrize(
    ("row", "rule", "cost"),
    [
        ("1.S.2.G", gg.KeysAndDoors("12", collect="12"), 8),
        ("x.SX.G", gg.KeysAndDoors("x", doors=""), 3),
        ("yx.SX.G", gg.KeysAndDoors("xy", doors="X", collect="y"), 9),
        ("S...G", gg.KeysAndDoors(collect="a"), None),
    ],
)
def test_keys_need_no_doors(row, rule, cost):
    assert gg.distance(gg.Grid([row], wall="#"), rule) == cost


def test_only_the_keys_on_the_map_make_states_and_too_many_get_advice(monkeypatch):
    rule = gg.KeysAndDoors("abcdefhijklmnopqrtuvwxyz")
    assert len(gg.transition_table(gg.Grid(["SazG"], wall="#"), rule).states) == 4
    monkeypatch.setattr("gridgraph._util.limits.MAX_STATES", 100)
    with pytest.raises(gg.GridGraphError, match=r"each key doubles the states.*need no table"):
        gg.state_graph(gg.Grid(["SabcdefhG"], wall="#"), rule)


@pytest.mark.parametrize("rule", RULES)
@pytest.mark.parametrize("as_batch", [np.array, iter])
def test_each_grid_of_a_batch_has_its_own_ends(rule, as_batch):
    grids = [noise((5, 6), 0.3, seed) for seed in range(5)]
    starts = [None, (4, 5), gg.BORDER, [(0, 0), (4, 5)], np.array([0, 0])]
    goals = [(2, 2), gg.ANYWHERE, grids[2] == 1, [], None]
    alone = [
        gg.distance(gg.Grid(grid), rule, *ends) for grid, *ends in zip(grids, starts, goals, strict=True)
    ]
    found = gg.distance_many(as_batch(grids), rule, starts=iter(starts), goals=goals)
    assert found.tolist() == [np.inf if cost is None else cost for cost in alone]


def test_own_ends_stay_with_their_grids_across_the_pieces_of_a_long_batch():
    cols = np.random.default_rng(0).integers(0, 150, 60)
    goals = np.column_stack((np.zeros_like(cols), cols))
    found = gg.distance_many(np.zeros((60, 150, 150), np.uint8), WALK, (2, 0), goals=goals, workers=3)
    assert found.tolist() == (cols + 2).tolist()


@pytest.mark.parametrize(
    ("ends", "message"),
    [
        ({"goals": [(0, 1)]}, "more grids than that"),
        ({"starts": [(0, 1)] * 3}, "more items than there are grids"),
        ({"goals": [(0, 1), (0, 9)]}, r"grid 1: the goal \(0, 9\) is off"),
        ({"goals": [(0, 1)] * 2, "goal": (0, 1)}, "either goal"),
        ({"goals": gg.BORDER}, "for all, use goal="),
    ],
)
def test_ends_that_do_not_match_the_grids_are_refused(ends, message):
    with pytest.raises(gg.GridGraphError, match=message):
        gg.distance_many([["..."]] * 2, WALK, **ends)


class Frame:
    """Like a DataFrame, it converts to an array and is not one."""

    def __init__(self, rows):
        self.rows, self.shape = rows, np.shape(rows)

    def __array__(self, dtype=None, copy=None):
        return np.array(self.rows, dtype)


def test_a_mask_of_ends_can_be_anything_that_converts_to_an_array():
    mask = Frame([[False, False, True], [False, False, True]])
    assert gg.distance(gg.Grid(["...", "..."]), WALK, goal=mask) == 2


@pytest.mark.parametrize("role", ["start", "goal"])
@pytest.mark.parametrize("hidden", [0, 1])
def test_a_cell_with_no_data_is_never_taken_for_an_end(role, hidden):
    heights = np.ma.masked_equal([np.roll([-9999, 50, 3], hidden)], -9999)
    with pytest.raises(gg.GridGraphError, match=rf"is masked at \(0, {hidden}\)"):
        gg.distance(gg.Grid(["..."]), WALK, **{role: heights < 5})


@pytest.mark.filterwarnings("ignore::PendingDeprecationWarning")
@pytest.mark.parametrize("goal", [[[0, 2], [1, 2]], [[False, False, True]] * 2], ids=["positions", "mask"])
def test_ends_can_be_a_numpy_matrix(goal):
    assert gg.distance(gg.Grid(["...", "..."]), WALK, goal=np.matrix(goal)) == 2

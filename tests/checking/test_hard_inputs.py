"""No solver passes for want of a hard input, whatever the problem."""

import numpy as np
import pytest

import gridgraph as gg
from gridgraph.checker.bare_rule import problem_of_rule
from gridgraph.checker.inputs.climbing import best_designs, search_size
from gridgraph.checker.inputs.extremes import extreme_cases
from gridgraph.checker.inputs.fillings import RELIEFS, relief
from gridgraph.checker.inputs.maker import Maker
from gridgraph.checker.inputs.sets import write_test_set
from gridgraph.problems.catalogue.atcoder import Warps

PORTALS = gg.BreakWalls(0, moves=(*gg.FOUR, gg.Portal("p")))


class Mud(gg.Rule):
    def step(self, state, move, here, there):
        return None if there.wall else (state, 3 if there.symbol == "~" else 1)


def longest_descent(case):
    heights, lengths = case.values.tolist(), {}
    for height, r, c in sorted((each, *at) for at, each in np.ndenumerate(heights)):
        around = (r + 1, c), (r - 1, c), (r, c + 1), (r, c - 1)
        lower = [lengths[y, x] for y, x in around if (y, x) in lengths and heights[y][x] < height]
        lengths[r, c] = 1 + max(lower, default=0)
    return max(lengths.values())


def doors_to_the_border(case):
    return gg.distance(case.grid, gg.Terrain({".": 0, "S": 0, "+": 1}), "S", gg.BORDER)


@pytest.mark.parametrize("seed", [0, *(pytest.param(seed, marks=pytest.mark.slow) for seed in (1, 2, 3))])
@pytest.mark.parametrize(
    ("fields", "share"),
    [
        ({"rule": Warps(), "sides": (1, 90)}, 0.1),
        ({"answer": longest_descent, "input": "H W; spaced rows", "values": (0, 999), "sides": (1, 12)}, 1),
        ({"rule": Mud(), "extras": "~", "sides": (1, 40)}, 1.5),
        (
            {"answer": doors_to_the_border, "floor": ".", "wall": "#", "start": "S", "extras": "+"}
            | {"sides": (3, 40), "open_corners": False},
            0.2,
        ),
    ],
    ids=["warps", "descent", "mud", "doors"],
)
def test_the_largest_answer_grows_with_the_area(fields, share, seed):
    maker = Maker(gg.Problem("mine", **fields).keeping_tables(), seed)
    largest = max(maker.cost(case) or 0 for case in extreme_cases(maker))
    assert largest >= share * fields["sides"][1] ** 2


def test_the_heaviest_search_fills_most_layers():
    maker = Maker(gg.Problem("breaks", gg.BreakWalls(5), sides=(1, 40)).keeping_tables(), 0)
    heaviest = best_designs(maker, search_size, (40, 40), 40)[0]
    assert search_size(maker, heaviest.drawn(maker, (40, 40))) > 0.7 * 6 * 40 * 40


@pytest.mark.parametrize(("low", "high"), [(0, 0), (1, 9), (-5, 5000), (1 - 10**18, 10**18 - 1)])
def test_a_relief_keeps_to_its_range(low, high):
    walls = np.random.default_rng(0).random((7, 9)) < 0.3
    for style in RELIEFS:
        numbers = relief(style, walls, low, high)
        assert low <= numbers.min() <= numbers.max() <= high
    slope = relief("slope rising steep", walls, low, high)
    assert (slope[0, 0], slope[-1, -1]) == (low, high) and (np.diff(slope) >= 0).all()


@pytest.mark.parametrize(
    ("fields", "plainly"),
    [
        ({"rule": gg.BreakWalls, "input": "H W K; rows", "k": (0, 8)}, gg.BreakWalls(0)),
        pytest.param({"rule": PORTALS, "extras": "p"}, gg.BreakWalls(0), marks=pytest.mark.slow),
        pytest.param(
            {"rule": gg.KeysAndDoors("ab"), "extras": "abAB"}, gg.BreakWalls(0), marks=pytest.mark.slow
        ),
    ],
    ids=["budget", "portals", "keys"],
)
def test_most_of_a_test_set_needs_what_is_special(fields, plainly, tmp_path):
    problem = gg.Problem("mine", sides=(1, 20), **fields)
    assert write_test_set(problem, tmp_path, 40, seed=0) == 40
    cases = [problem.read(path.read_text()) for path in tmp_path.glob("*.in")]
    assert sum(problem.cost(case) != problem.cost(case, plainly) for case in cases) > 20


@pytest.mark.slow
@pytest.mark.parametrize("rule", [gg.combine(gg.KeysAndDoors()), PORTALS, Mud()], ids=repr)
def test_a_solver_that_ignores_a_bare_rules_symbols_fails(rule):
    report = gg.check(lambda grid: gg.distance(grid, gg.BreakWalls(0)), rule, budget=0.5, find_lines=False)
    assert report.verdict == "wrong answer"


def test_maps_hold_the_symbols_that_a_users_rule_notices():
    assert problem_of_rule(Mud()).extras == "~" and problem_of_rule(Warps()).extras == ""


def test_a_bare_visit_is_refused_with_the_remedy():
    with pytest.raises(gg.GridGraphError, match=r"places belong to one map.*rule inside it"):
        gg.check_graph(lambda grid, start, goal: None, gg.Visit("*", gg.BreakWalls(0)))


@pytest.mark.slow
def test_a_small_test_set_has_the_largest_answer(tmp_path):
    write_test_set(gg.Problem("warps", Warps(), sides=(1, 300)), tmp_path, 6, seed=0)
    assert max(int(path.read_text()) for path in tmp_path.glob("*.out")) > 300**2 / 10

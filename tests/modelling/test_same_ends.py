"""One name for both ends, calls that have no start, and that the commands agree with the calls."""

import json

import numpy as np
import pytest
from click.testing import CliRunner
from sample_rules import noise

import gridgraph as gg
from gridgraph.cli import main
from gridgraph.io.rule_files import load_rule

WALK = gg.BreakWalls(0)
MAZE = gg.Grid(["#..##", "#...#", "###.#", "#...#", "#.###"])


@pytest.mark.parametrize("names", [("X", "X"), (["X"], "X"), ({"X"}, ("X",))])
def test_one_symbol_at_both_ends_runs_between_its_two_places(names):
    grid = gg.Grid(["XX..X", "....X"], wall="#")
    assert gg.shortest_path(grid, WALK, *names).path[[0, -1]].tolist() == [[0, 1], [0, 4]]
    assert gg.tradeoff(grid, *names) == [(0, 3)]
    assert gg.distance_many([grid, grid], WALK, *names).tolist() == [3, 3]
    assert gg.best_routes(grid, WALK, *names).count == 1


def test_the_border_at_both_ends_runs_between_its_openings():
    assert gg.cross_validate(MAZE, WALK, gg.BORDER, gg.BORDER).answer == 7
    with pytest.raises(gg.GridGraphError, match=r"two openings, at \(0, 1\) and \(4, 1\).*--start BORDER"):
        gg.distance(MAZE, WALK)


@pytest.mark.parametrize(
    ("rows", "wrap", "places"), [(["X.."], False, 1), (["X.X.X"], False, 3), (["X.X"], True, 1)]
)
def test_any_other_number_of_places_is_refused(rows, wrap, places):
    grid = gg.Grid(rows, wall="#", wrap=wrap)
    for call in (gg.distance, lambda grid, *rest: gg.distance_many([grid], *rest)):
        with pytest.raises(gg.GridGraphError, match=f"this map has {places}"):
            call(grid, WALK, "X", "X")


@pytest.mark.parametrize("rows", [[".A", ".G"], ["#.", ".G"], ["#.", ".."]])
@pytest.mark.parametrize("rule", [gg.KeysAndDoors(), gg.BreakWalls(10**6), gg.AtMost(1, gg.KeysAndDoors())])
def test_a_call_with_no_start_asks_for_none(rows, rule):
    grid = gg.Grid(rows, wall="#")
    assert gg.policy(grid, rule)[rule.initial][1, 0] == gg.FOUR.index((0, 1))
    assert gg.cost_to_go(grid, gg.KeysAndDoors())[""][1, 0] == 1


@pytest.mark.parametrize("seed", range(12))
def test_the_commands_agree_with_the_calls(seed, tmp_path):
    draw = np.random.default_rng(seed)
    cells = noise((6, 7), 0.35, seed)
    cells = cells.reshape(2, 3, 7) if seed % 3 == 0 else cells
    np.save(path := tmp_path / "map.npy", cells)
    name = draw.choice(["FewestWalls()", "DayAndNight(2)", "TurnCosts()", "BreakWalls(1)", "KeysAndDoors()"])
    grid, rule, k = gg.Grid(cells), load_rule(name), int(draw.integers(4))

    def answer(*arguments):
        return json.loads(CliRunner().invoke(main, [*arguments, str(path), "--rule", name, "--json"]).stdout)

    assert answer("solve")["cost"] == gg.distance(grid, rule)
    assert answer("solve", "-k", str(k))["cost"] == gg.distance(grid, gg.AtMost(k, rule))
    points = [(point["entered"], point["cost"]) for point in answer("tradeoff")["points"]]
    assert points == gg.tradeoff(grid, rule=rule)

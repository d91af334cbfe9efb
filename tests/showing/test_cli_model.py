"""The command line reaches the whole model: any ends, built-in rules, budgets, rasters, masks and shapes."""

from pathlib import Path

import numpy as np
import pytest
from commands import SEALED, answer, run
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image
from sample_rules import maps

import gridgraph as gg

LETTERS = "S.E\n#.#\n7..\n"
COSTS = np.array([[1, 1, 1.5], [9, 2, 9], [1, 1, 1]])
RIVER = np.array([[0, 0, 0], [0, 1, 1], [0, 0, 0]], bool)
TOWER = np.array([[[0, 1], [1, 1]], [[0, 0], [1, 0]]], bool)
ON_LAND = "land.npy --costs --mask river=river.npy --entering river"
TIDE = """
import gridgraph as gg

class Tide(gg.Rule):
    def successors(self, grid, here, state, cost):
        for there in grid.neighbours(here):
            if not grid.walls[there]:
                yield there, state, max(cost, 2 * there[-1]) + 1
"""


@pytest.fixture(autouse=True)
def files(command_folder):
    for name, array in {"land": COSTS, "river": RIVER, "tower": TOWER}.items():
        np.save(name, array)
    Image.fromarray(np.array([[254, 205, 205, 254], [254, 0, 0, 254]], np.uint8)).save("room.pgm")
    Path("room.yaml").write_text(
        "image: room.pgm\nresolution: 1\norigin: [0, 0, 0]\nnegate: 0\noccupied_thresh: 0.6\nfree_thresh: 0.1"
    )
    Path("tide.py").write_text(TIDE)


@pytest.mark.parametrize(
    ("ends", "cost", "start", "goal"),
    [
        ("--goal E", 2, [0, 0], [0, 2]),
        ("--goal 7 --start E", 4, [0, 2], [2, 0]),
        ("--goal 7 --goal '(1, 1)'", 2, [0, 0], [1, 1]),
        ("--goal E --start 2,2 --start 7", 4, None, [0, 2]),
        ("--goal 1,1 --start ANYWHERE", 0, [1, 1], [1, 1]),
        ("--goal 1,1 --start BORDER --start 7", 1, None, [1, 1]),
    ],
)
def test_every_kind_of_end(ends, cost, start, goal):
    found = answer(f"solve --wall '#' -k 0 {ends}", LETTERS)
    assert (found["cost"], found["start"], found["goal"]) == (cost, start or found["path"][0], goal)


@pytest.mark.parametrize("command", ["solve", "tradeoff", "compare", "export out.npz"])
def test_every_command_says_which_ends_it_used(command):
    line = f"{command} --wall '#' --goal E --start 7 --start S"
    assert "rom (0, 0) or (2, 0) to (0, 2)" in run(line, LETTERS).stdout
    if "export" not in command:
        found = answer(line, LETTERS)
        assert (found["starts"], found["goal"]) == ({"count": 2, "first": [[0, 0], [2, 0]]}, [0, 2])


def test_many_ends_are_counted_and_the_routes_own_are_named():
    np.save("open.npy", np.zeros((300, 300), bool))
    line = "solve open.npy --start 1,150 --goal BORDER"
    output = run(line).stdout
    assert "to any of 1,196 cells" in output and "from (1, 150) to (0, 150)" in output
    goals = answer(line)["goals"]
    assert (goals["count"], len(goals["first"])) == (1196, 100)


@pytest.mark.parametrize(
    ("options", "rule"),
    [
        ("--rule Octile", gg.Octile()),
        ("--rule Octile -k 1", gg.AtMost(1, gg.Octile())),
        ("--rule 'TurnCosts(2, turn=.5, heading=(0, -1))'", gg.TurnCosts(2, 0.5, heading=(0, -1))),
        ("""--rule 'Terrain({"0": 2, 1: 3})'""", gg.Terrain({0: 2, 1: 3})),
        ("--rule 'BreakWalls(0, moves=[*FOUR, Move(0, 2)])'", gg.BreakWalls(0, moves=[*gg.FOUR, (0, 2)])),
        ("--rule 'AtMost(2, combine(TurnCosts, TurnCosts()))'", gg.AtMost(2, gg.TurnCosts(2, 2))),
    ],
)
def test_built_in_rules_by_name_which_a_header_gives_no_budget(options, rule):
    rows = ["01010", "01010", "00000"]
    found = answer(f"solve --goal 0,4 --validate {options}", "\n".join(["3 5 2", *rows]))
    assert found["cost"] == gg.distance(gg.Grid(rows), rule, goal=(0, 4))


def test_a_raster_with_a_mask_and_its_curve():
    land = gg.Grid.from_costs(COSTS, data={"river": RIVER})
    assert answer("solve land.npy --costs")["cost"] == gg.distance(land, gg.Raster())
    assert (
        "cost 4.24264: 2 steps, 3 cells\n"
        in run("solve land.npy --costs --rule 'Raster(moves=EIGHT)'").stdout
    )
    curve = gg.tradeoff(land, rule=gg.Raster(), entering="river")
    found = answer(f"tradeoff {ON_LAND} --route 1")
    assert [(point["entered"], point["cost"]) for point in found["points"]] == curve == [(0, 12), (1, 5)]
    assert [(point["walls"], point["steps"]) for point in found["points"]] == curve
    assert found["route"]["entered"] == {"river": [[1, 1]]}
    assert [answer(f"solve {ON_LAND} -k {k}")["cost"] for k in (0, 1)] == [12, 5]
    assert len(answer(f"tradeoff {ON_LAND} --most 0")["points"]) == 1
    assert "save nothing" not in run(f"tradeoff {ON_LAND} --most 0").stdout
    assert "never enters" in run("solve land.npy --costs -k 1", status=2).stderr


def test_a_budget_opens_the_unknown_cells_of_a_ros_map_and_no_others():
    line = "room.yaml --entering unknown"
    assert "it would take 2 unknown cells (-k 2)" in run(f"solve {line} -k 1").stdout
    assert answer(f"solve {line} -k 1 --rule TurnCosts")["cells_needed"] == 2
    assert "4 steps, 5 cells, 2 unknown cells entered\n" in run(f"solve {line} -k 2").stdout
    assert [point["entered"] for point in answer(f"tradeoff {line}")["points"]] == [2]
    assert answer(f"solve {line} -k 2 --wall '#?'")["cost"] is None


def test_an_empty_curve_is_an_answer():
    assert "no route with --most 1" in run("tradeoff --most 1 --route 1 --picture out.png", SEALED).stdout
    assert Path("out.png").exists()
    assert answer("tradeoff --most 1", SEALED)["points"] == []


@settings(max_examples=25)
@given(maps(side=5), st.sampled_from(["Octile", "TurnCosts", "'Raster(moves=EIGHT)' --costs"]))
def test_the_hint_is_the_least_budget_with_a_route(case, rule):
    cells = case[0].astype(bool)
    cells[0, 0] = False
    np.save("mask.npy", cells)
    np.save("map.npy", np.where(np.eye(*cells.shape, 1), np.nan, 2.5) if "costs" in rule else cells)
    line = f"map.npy --rule {rule}" + " --mask m=mask.npy --entering m" * ("costs" in rule)
    found, points = answer(f"solve {line} -k 0"), answer(f"tradeoff {line}")["points"]
    needed = found.get("walls_needed", found.get("cells_needed"))
    assert needed == ((points[0]["entered"] or None) if points else None)


def test_wrapping():
    text = "010\n111\n010\n"
    assert answer("solve -k 0 --wrap", text)["cost"] == 2
    assert answer("solve -k 0 --wrap-axis col --goal 0,2", text)["cost"] == 1
    assert answer("solve -k 0 --wrap-axis row --goal 0,2", text)["cost"] is None


@pytest.mark.parametrize(
    ("options", "cost"),
    [("", 3), ("-k 0", 3), ("--fewest-walls", 0), ("--rule KeysAndDoors", 3), ("--rule TurnCosts", 4)],
)
def test_a_3d_map_has_six_neighbours(options, cost):
    assert answer(f"solve tower.npy {options}")["cost"] == cost
    assert answer("solve tower.npy --rule 'BreakWalls(moves=FOUR)'")["cost"] is None
    assert answer("tradeoff tower.npy --goal 0,1,1")["points"][0]["steps"] == 4


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("solve --goal E", "ROW,COL as whole numbers, one of the map's symbols ['0', '1'], ANYWHERE"),
        ("solve --goal '0 1'", "ROW,COL"),
        ("solve --goal 0,0,0", "(row, col) pair"),
        ("solve tower.npy --goal 0,0", "(level, row, col)"),
        ("solve land.npy --costs --goal 0", "ROW,COL as whole numbers, ANYWHERE"),
        ("solve --start 1", "is a wall"),
        ("solve --rule octile", "not a built-in rule, which are AtMost"),
        ("solve --rule FOUR", "not a gg.Rule"),
        ("solve --rule 'Octile('", "never closed"),
        ("solve --rule 'TurnCosts(trun=1)'", "trun"),
        ("solve --rule 'TurnCosts(turn=2**3)'", "not a literal"),
        ("""solve --rule 'TurnCosts(open("made", "w"))'""", "'open' is not a built-in rule"),
        ("solve --rule AtMost", "missing"),
        ("solve --rule Raster", "--costs"),
        ("solve --rule LimitedJumps -k 2", "LimitedJumps(2)"),
        ("tradeoff --rule DayAndNight", "its own"),
        ("solve --rule Octile --fewest-walls", "only one"),
        ("solve --entering river", "needs -k"),
        ("tradeoff --entering river", "no mask 'river'"),
        ("tradeoff land.npy --costs --entering cost", "adds up whole numbers"),
        ("solve --mask river.npy", "NAME=FILE"),
        ("solve --mask river=river.npy", "the grid's shape"),
        ("solve land.npy --costs --mask cost=river.npy", "already has"),
        ("solve --wrap-axis level", "flat"),
        ("export out.gr --limit 3", "successors"),
        ("tradeoff --most -1", "not negative"),
        ("tradeoff --most 1 --route 2", "past the end"),
    ],
)
def test_refusals(line, message):
    before = set(Path().iterdir())
    result = run(line, status=2)
    assert message in result.stderr and result.stdout == ""
    assert set(Path().iterdir()) == before


def test_a_symbol_that_reads_as_another_place_is_refused():
    assert "also one of" in run("solve --wall x --goal BORDER", '[["a", "BORDER"]]', status=2).stderr


def test_successors_on_the_command_line():
    line = "--rule tide.py:Tide -k 1 --goal 0,4"
    cost = answer(f"solve {line}")["cost"]
    assert cost == answer("tradeoff --rule tide.py:Tide --goal 0,4")["points"][-1]["cost"] == 9
    assert "--max-states" in run(f"solve {line} --max-states 3", status=2).stderr
    assert "Goal: none" in run(f"export out.gr {line} --limit 8").stdout
    assert "Goal: node" in run(f"export out.gr {line} --limit 9").stdout


@settings(max_examples=60)
@given(
    st.sampled_from(
        [
            "solve --json",
            "solve --picture out.svg",
            "solve --limit 2",
            "tradeoff --route 1",
            "compare",
            "export out.graphml --reachable",
            "export out.dot",
        ]
    ),
    st.sampled_from(["", "tower.npy", "room.yaml", "land.npy --costs --mask unknown=river.npy"]),
    st.sampled_from(
        ["", "--rule Octile", "--rule tide.py:Tide", """--rule 'Terrain(moves=[Portal("0")])'"""]
    ),
    st.sets(st.sampled_from(["-k 2", "--wrap", "--entering unknown", "--goal BORDER", "--start ANYWHERE"])),
)
def test_any_combination_gets_an_answer_or_a_refusal(command, file, rule, options):
    name, *own = command.split()
    result = run(" ".join([name, file, *own, rule, *sorted(options)]), status=None)
    assert (result.exit_code, bool(result.stdout)) in ((0, True), (2, False))


@pytest.mark.parametrize("option", ["--entering", "--crossing"])
def test_counting_a_symbol_is_refused_with_advice_that_works(option):
    line, text = "tradeoff --wall '#'", "SgG\n"
    advice = run(f"{line} {option} g", text, status=2).stderr
    assert "--spending" in advice and "data={'g': grid.mask('g')}" in advice
    Path("count.py").write_text(f"f = {advice.split('`')[1]}")
    assert [point["cost"] for point in answer(f"{line} --spending count.py:f", text)["points"]] == [2]
    assert "--spending" not in run(f"{line} {option} x", text, status=2).stderr

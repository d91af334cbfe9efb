"""The commands examine and distinguish."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
from commands import answer, run
from PIL import Image

import gridgraph as gg

pytestmark = pytest.mark.usefixtures("command_folder")

SAME = "distinguish --rule 'BreakWalls(1)' --rule 'AtMost(1, TurnCosts(turn=0))'"
DIFFERENT = "distinguish --rule 'BreakWalls(1)' --rule 'BreakWalls(2)'"
RULES = """
import gridgraph as gg

class Walk(gg.Rule):
    def successors(self, grid, here, state, cost):
        return [(there, state, cost + 1) for there in grid.neighbours(here) if not grid.walls[there]]

class Impatient(Walk):
    calls = 0

    def successors(self, *arguments):
        Impatient.calls += 1
        if Impatient.calls == 300:
            raise KeyboardInterrupt
        return super().successors(*arguments)

class Dry(gg.Rule):
    def step(self, state, move, here, there):
        return None if there.wall or there.wet else (state, 1)
"""


@pytest.fixture(autouse=True)
def files(command_folder):
    Path("rules.py").write_text(RULES)
    Path("map.txt").write_text(".T\n")
    Path("wet.txt").write_text("1,0\n")


def test_examine_prints_the_librarys_report():
    report = gg.examine(gg.BreakWalls(1), seed=3, shape=(20, 30))
    line = "examine --rule BreakWalls --seed 3 --shape 20x30"
    result = run(line)
    assert (result.stdout, result.stderr) == (f"{report}\n", "")
    assert answer(line) == json.loads(json.dumps(report.to_json()))


def test_one_rule_can_be_named_with_two_settings():
    found = answer("distinguish --rule 'BreakWalls(17)' --rule 'BreakWalls(18)'", status=1)
    assert (found["verdict"], found["costs"], found["goal"]) == ("different", [None, 18], [0, 18])


def test_only_a_difference_exits_with_1():
    assert answer(SAME)["verdict"] == "same"
    line = "distinguish --rule rules.py:Walk --rule 'BreakWalls(0)' --seconds 0.1"
    assert answer(line)["verdict"] == "no difference found"


@pytest.mark.parametrize(
    ("options", "maps"),
    [
        ("", "'.' and '#' (wall)"),
        ("- --wall '~'", "'.' and '~' (wall)"),
        ("map.txt --wall T", "'.' and 'T' (wall)"),
        ("map.txt --wall T --mask wet=wet.txt", "'.', 'T' (wall) and the mask wet"),
        ("map.txt --wall T --data depth=wet.txt", "'.', 'T' (wall) and numbers in depth"),
    ],
)
def test_the_file_says_which_maps_are_meant(options, maps):
    assert answer(f"examine --rule 'BreakWalls(0)' {options}", ".~\n")["maps"] == maps


def test_costs_and_wrapping_reach_the_example():
    line = "distinguish - --costs --wrap --rule Raster --rule 'BreakWalls(0)' --seconds 0.3"
    found = answer(line, "2,3\n", status=1)
    assert found["wrap"] == [True, True] and set(found["data"]) == {"cost"}


@pytest.mark.parametrize("columns", [24, 50])
def test_the_text_fits_the_window(columns):
    for line in "examine --rule 'BreakWalls(12)'", DIFFERENT:
        assert max(map(len, run(line, status=None, COLUMNS=str(columns)).stdout.splitlines())) <= columns


def test_a_picture_never_keeps_an_older_verdict():
    run(f"{DIFFERENT} --picture out.svg", status=1)
    assert "Different: " in Path("out.svg").read_text()
    run(f"{SAME} --picture out.svg")
    assert "Same: " in (picture := Path("out.svg").read_text()) and "Different" not in picture


def test_a_picture_goes_with_json():
    assert answer("examine --rule Octile --picture out.png")["search"] == "Dijkstra"
    with Image.open("out.png") as image:
        assert image.format == "PNG"


def test_the_map_is_not_overwritten():
    Image.new("L", (2, 2), 255).save("map.png")
    before = Path("map.png").read_bytes()
    assert "overwritten" in run("examine map.png --rule Octile --picture map.png", status=2).stderr
    assert Path("map.png").read_bytes() == before


def test_ctrl_c_prints_what_there_is():
    assert "cut short (interrupted)" in run("examine --rule rules.py:Impatient", status=130).stdout
    found = answer("distinguish --rule rules.py:Impatient --rule rules.py:Walk", status=130)
    assert found["interrupted"] and found["tried"] > 0


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("examine", "--rule"),
        ("examine --rule Octile --rule Octile", "one --rule"),
        ("distinguish --rule Octile", "--rule twice"),
        (f"{SAME} --rule Octile", "--rule twice"),
        ("examine --rule octile", "not a built-in rule"),
        ("examine --rule Raster", "--costs"),
        ("examine --rule rules.py:Dry", "FILE"),
        ("examine absent.txt --rule Octile", "absent.txt"),
        ("examine --rule Octile --wall T", "--wall is about a map"),
        ("examine --rule Octile --threshold 0", "--threshold is about a map"),
        (f"{SAME} --wrap", "--wrap is about a map"),
        (f"{SAME} --seconds nan", "seconds"),
        (f"{SAME} --seed -1", "seed"),
        (f"{SAME} --picture out.gif", ".png"),
        *(
            (f"examine --rule Octile --shape {shape}", "--shape")
            for shape in ("9", "0x3", "1,000x5", "1,000")
        ),
    ],
)
def test_bad_input_is_refused(line, message):
    result = run(line, status=2)
    assert message in result.stderr and result.stdout == ""


def test_other_commands_do_not_load_these():
    script = "import sys, gridgraph.cli.solve; print(*sys.modules)"
    assert "formulation" not in subprocess.check_output([sys.executable, "-c", script], text=True)

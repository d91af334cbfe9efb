"""The commands that read a map: solve, tradeoff, compare and export."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from commands import DETOUR, SEALED, answer, run
from PIL import Image

import gridgraph as gg
from gridgraph.comparison import textbook
from gridgraph.engines.scipy_engine import ScipyEngine
from gridgraph.families import make_map

RULES = """
import gridgraph as gg

class Half(gg.Rule):
    def step(self, state, move, here, there):
        return None if there.wall else (state, 0.5)

class Broken(gg.Rule):
    def step(self, state, move, here, there):
        return 1 / 0

Shouting = type("\\x1b[31mRed", (Half,), {})
"""


@pytest.fixture(autouse=True)
def files(command_folder):
    Path("map.txt").write_text(DETOUR)
    Path("rules.py").write_text(RULES)


def test_solve_prints_the_budget_the_counts_and_the_route():
    assert run("solve map.txt -k 2 --goal 0,4").stdout.splitlines() == [
        "3 x 5 map, break at most 2 walls (from -k), from (0, 0) to (0, 4)",
        "4 steps, 5 cells, 2 walls broken at (0, 1), (0, 3)",
        "S X * X G",
        ". # . # .",
        ". . . . .",
        "S start   G goal   * route   X broken wall   # wall",
    ]


@pytest.mark.parametrize(
    ("header", "options", "note", "cost"),
    [
        ("", "", "1 wall (the default)", None),
        ("1 4 2\n", "-", "2 walls (from the header)", 3),
        ("1 4 2\n", "-k 0", "0 walls (from -k)", None),
        ("", f"-k {10**12}", f"{10**12:,} walls", 3),
        ("1 4 0\n", "--fewest-walls", "fewest walls", 2),
    ],
)
def test_where_the_budget_comes_from(header, options, note, cost):
    assert note in run(f"solve {options}", header + SEALED).stdout
    assert answer(f"solve {options}", header + SEALED)["cost"] == cost


@pytest.mark.parametrize("engine", ["native", "scipy", "networkx"])
def test_json_on_every_engine(engine):
    found = answer(f"solve -k 2 --engine {engine}", SEALED)
    assert (found["cost"], found["broken"]) == (3, [[0, 1], [0, 2]])
    assert found["path"] == [[0, col] for col in range(4)]


def test_no_route_is_an_answer_that_says_what_it_would_take():
    assert "No route: it would take 2 walls (-k 2).\nS # # G" in run("solve", SEALED).stdout
    found = answer("solve", SEALED)
    assert [found[key] for key in ("cost", "path", "broken", "walls_needed")] == [None, [], [], 2]
    assert "No route within the limit of 5." in run("solve --limit 5").stdout
    assert answer("solve --limit 6 --validate")["cost"] == 6
    assert "No route.\n" in run("solve --rule rules.py:Half", SEALED).stdout


def test_the_map_options():
    assert answer("solve --wall 0 --fewest-walls", "1001\n")["cost"] == 2
    assert answer("solve --start 2,0 --start 2,3 --goal 0,4 --goal 0,0")["cost"] == 2
    assert "cost 3: 6 steps" in run("solve --rule rules.py:Half").stdout


@pytest.mark.parametrize("command", ["solve --validate", "compare", "export out.mtx"])
def test_a_users_text_cannot_send_codes_to_the_terminal(command):
    output = run(f"{command} --rule rules.py:Shouting").stdout
    assert r"\x1b[31mRed" in output and "\x1b" not in output


def test_validation_can_pass_leave_networkx_out_and_fail(monkeypatch):
    assert "OK: " in run("solve --validate").stdout
    monkeypatch.setattr("gridgraph.validate.cross.NETWORKX_SIZE", 1)
    assert "left out" in run("solve --validate").stdout
    insisted = answer("solve --insist")["validation"]
    assert {engine["answer"] for engine in insisted["runs"]} == {6}
    monkeypatch.setattr(ScipyEngine, "distance", lambda self: 7)
    assert "FAILED: scipy" in run("solve --validate", status=1).stdout
    assert not answer("solve --validate", status=1)["validation"]["ok"]


@pytest.mark.parametrize("command", ["solve --validate -k 9", "tradeoff --route 2", "compare --max-work 1e4"])
@pytest.mark.parametrize("columns", [24, 80])
def test_output_fits_the_window(command, columns):
    np.save("large.npy", make_map("maze", (101, 121)))
    lines = run(f"{command} large.npy", COLUMNS=str(columns)).stdout.splitlines()
    assert columns / 2 < max(map(len, lines)) <= columns


def test_tradeoff_says_what_each_wall_buys():
    assert run("tradeoff --goal 0,4").stdout.splitlines() == [
        "walls  steps  saved  per wall",
        "    0      8",
        "    2      4      4       2.0",
        "From (0, 0) to (0, 4).",
        "More walls save nothing.",
    ]
    found = answer("tradeoff --goal 0,4 --route 1")
    assert found["points"] == [{"walls": 0, "steps": 8}, {"walls": 2, "steps": 4}]
    assert found["route"]["cost"] == 8
    assert "S X * X G" in run("tradeoff --goal 0,4 --route 9").stdout
    assert "no route with fewer than 2 walls" in run("tradeoff --route 1", SEALED).stdout
    assert answer("tradeoff --route 1", SEALED)["route"]["cost"] is None


def test_compare_exits_1_only_on_a_disagreement(monkeypatch):
    assert {trial["answer"] for trial in answer("compare")["trials"]} == {6}
    monkeypatch.setattr(textbook, "two_phases", lambda *question: textbook.Result(5, 1, 1))
    assert "differs from: two phases" in run("compare", status=1).stdout


@pytest.mark.parametrize(
    ("line", "first"), [("map.txt out.gr", 1), ("out.npz", 0), ("- out.dot --reachable", 0)]
)
def test_export_names_the_ends_in_the_files_own_numbering(line, first):
    output = run(f"export {line} --start 0,2").stdout
    assert f"Start: node {4 + first}. Goal: any of nodes {28 + first}, {29 + first}." in output
    assert ("26 nodes reachable" if "--reachable" in line else "30 nodes") in output
    assert len(list(Path().glob("out.*"))) == 1


@pytest.mark.parametrize(
    ("line", "text", "signature"),
    [
        ("solve --picture out.png", DETOUR, b"\x89PNG"),
        ("solve --picture out.SVG", SEALED, b"<?xml"),
        ("solve --picture out.gif", SEALED, b"GIF89a"),
        ("solve --picture out.pdf --view layers", DETOUR, b"%PDF"),
        ("solve --picture out.png --view graph", SEALED, b"\x89PNG"),
        ("tradeoff --picture out.svg", DETOUR, b"<?xml"),
    ],
)
def test_pictures_by_suffix(line, text, signature):
    assert answer(line, text)
    assert Path(line.split()[2]).read_bytes().startswith(signature)


BAD_MAPS = [
    ("", "010\n01\n000\n", "line 2"),
    ("", "010\n0?0\n", "row 1, column 1"),
    ("", "3 3\n010\n000\n", "header"),
    ("", "", "empty"),
    ("", b"\xff\xfd\x00\x01", "UTF-8"),
    ("", "10\n00\n", "--wall 0"),
    ("--start 9,9", DETOUR, "off the 3 x 5 grid"),
    ("--goal -1,0", DETOUR, "off the 3 x 5 grid"),
    ("--goal 1.5,0", DETOUR, "ROW,COL"),
    ("missing.txt", "", "cannot read 'missing.txt'"),
    ("map.txt map.txt", "", "one map file"),
]
BAD_RULES = [
    ("-k -1", "negative"),
    ("-k 1 --fewest-walls", "only one"),
    ("--rule rules.py", "FILE.py:NAME"),
    ("--rule rules.py:Absent", "defines no Absent"),
    ("--rule rules.py:Broken", "division by zero"),
]
BAD_LINES = [
    *(
        (f"{command} {options} {out}", text, message)
        for command, out in (("solve", ""), ("tradeoff", ""), ("compare", ""), ("export", "out.gr"))
        for options, text, message in BAD_MAPS
    ),
    *(
        (f"{command} {options}", DETOUR, message)
        for command in ("solve", "compare", "export out.gr")
        for options, message in BAD_RULES
    ),
    ("solve --limit x", DETOUR, "takes a number"),
    ("solve --limit nan", DETOUR, "not negative"),
    ("solve --view layers", DETOUR, "needs --picture"),
    ("tradeoff --route -1", DETOUR, "not negative"),
    ("compare --max-work -1", DETOUR, "not negative"),
    ("export out.gr --rule rules.py:Half", DETOUR, "whole costs"),
    # An output is checked first: these maps would be refused too, with another message.
    ("solve --picture out.jpg", "", ".png, .svg, .pdf or .gif"),
    ("solve --picture missing/out.png", "", "cannot write"),
    ("tradeoff --picture out.gif", "", ".png, .svg or .pdf"),
    ("export map.txt", "", "must end in .graphml"),
]


@pytest.mark.parametrize(("line", "text", "message"), BAD_LINES)
def test_bad_input_gets_one_message_and_changes_nothing(line, text, message):
    result = run(line, text, status=2)
    assert result.stdout == ""
    assert result.stderr.startswith("Error: ") and result.stderr.count("\n") == 1
    assert message in result.stderr
    assert sorted(path.name for path in Path().iterdir()) == ["map.txt", "rules.py"]


def test_a_picture_never_replaces_its_own_map():
    Image.fromarray(np.full((2, 2), 255, np.uint8)).save("maze.png")
    assert "would be overwritten" in run("solve maze.png --picture ./maze.png", status=2).stderr
    assert gg.read_grid("maze.png").shape == (2, 2)


def test_a_missing_extra_is_reported_before_the_map_is_read(monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    assert 'pip install ".[plot]"' in run("solve --picture out.png", "", status=2).stderr


def test_a_real_process_solves_from_a_pipe_without_the_heavy_libraries():
    project = Path(gg.__file__).parents[1]
    command = [sys.executable, "-X", "importtime", "-m", "gridgraph", "solve"]
    done = subprocess.run(command, input=DETOUR, capture_output=True, text=True, check=True, cwd=project)
    assert "6 steps" in done.stdout and "\x1b" not in done.stdout
    imported = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert "numpy" in imported
    assert imported.isdisjoint({"matplotlib", "PIL", "scipy", "networkx", "rich"})


def test_naming_a_wall_that_the_map_lacks_is_pointed_out():
    assert "no walls" in run("solve --wall '#'", "010\n").stderr
    assert run("solve --wall '#'", "..f\n").stderr == ""

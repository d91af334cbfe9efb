"""Maps survive the trip to the page and back, and what is saved gives them again."""

import io
import shlex

import numpy as np
import pytest
from click.testing import CliRunner
from conversation import RULES, Conversation, Refused, Tolls, grids
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

import gridgraph as gg
from gridgraph.cli import main
from gridgraph.explorer import server
from gridgraph.explorer.menu import RuleFile

RIVER = np.array([[0, 1, 0], [0, 1, 1]], bool)
PLAIN = {
    "bits": gg.Grid(["010", "000"]),
    "markers": gg.Grid(["G#.", "..S"]),
    "no markers": gg.Grid(["G#.", "..S"], markers=False),
    "inverted": gg.Grid(["101", "111"], wall="0"),
    "no walls": gg.Grid(["010", "000"], wall=""),
    "numbers": gg.Grid([[0, 255, -1], [0, 10, 0]], wall=[255, -1]),
    "words": gg.Grid([["road", "tree", "road"], ["road", "mud", "road"]], wall=["tree"]),
    "separators": gg.Grid([list(".,."), list(". .")], wall=[","]),
    "quotes": gg.Grid([list(".'\\"), list('."벽')], wall=["'"]),
    "levels": gg.Grid(np.array([[[0, 1, 0], [1, 1, 0]], [[0, 0, 0], [1, 1, 0]]])),
    "wrapped": gg.Grid(["010", "010"], wrap=(False, True)),
    "raster": gg.Grid.from_costs([[1.1, np.nan, 3], [1 / 3, 2, 1e-9]]),
}
RICH = {
    "markup": gg.Grid([[".", "<b>", "."], [".", "a b", "."]], wall=["<b>"]),
    "mask": gg.Grid(["0100", "0000"], data={"river": np.pad(RIVER, ((0, 0), (0, 1)))}),
    "wall mask": gg.Grid(["aab", "aba"], wall=np.array([[0, 1, 0], [0, 0, 0]], bool)),
    "raster and mask": gg.Grid.from_costs([[1, np.inf, 3], [4, 2, 1]], data={"river": RIVER}),
}
EVERY = PLAIN | RICH


def run(script):
    names = {"Tolls": Tolls}
    exec(script, names)
    return names


def python_of(talk, view="compare"):
    return talk.ask("save python", map=talk.map, choices=talk.choices, view=view)["content"].tobytes()


@pytest.mark.parametrize("name", EVERY)
def test_a_map_comes_back_from_the_page_and_from_its_python(name):
    talk = Conversation(EVERY[name])
    assert talk.explorer.latest.board.grid == EVERY[name]
    names = run(python_of(talk))
    assert names["grid"] == EVERY[name]
    assert (names["start"], names["goal"]) == (EVERY[name].start, EVERY[name].goal)


@pytest.mark.parametrize("rows", [["a|b", "#|."], ["[[#", ".]]"], ['"#"', '"."'], ["Maze", "#..."]])
def test_the_python_has_rows_that_would_be_misread_as_text(rows):
    grid = gg.Grid(list(map(list, rows)), wall="#")
    assert run(python_of(Conversation(grid)))["grid"] == grid


@pytest.mark.parametrize("moves_ends", [False, True])
@pytest.mark.parametrize("name", PLAIN)
def test_a_saved_map_opens_with_the_command_that_is_given(name, moves_ends, tmp_path, monkeypatch):
    grid, opened = PLAIN[name], []
    ends = (grid.goal, [grid.start, grid.goal]) if moves_ends else ()
    talk = Conversation(grid, None, *ends)
    saved = talk.ask("save map", map=talk.map)
    monkeypatch.chdir(tmp_path)
    (tmp_path / saved["name"]).write_bytes(saved["content"])

    async def serve(self):
        opened.append(self._explorer.latest.board)
        self._socket.close()

    monkeypatch.setattr(server.Server, "serve", serve)
    command = shlex.split(saved["note"].partition("gridgraph ")[2])
    result = CliRunner().invoke(main, [*command, "--no-browser"], catch_exceptions=False)
    assert result.exit_code == 0, result.output
    before = talk.explorer.latest.board
    assert opened[0].grid == grid
    assert (set(opened[0].starts), set(opened[0].goals)) == (set(before.starts), set(before.goals))


@pytest.mark.parametrize("name", RICH)
def test_what_a_map_file_cannot_hold_is_said(name):
    talk = Conversation(RICH[name])
    assert "Save the Python" in talk.ask("save map", map=talk.map)["note"]


@pytest.mark.parametrize("rule", RULES, ids=range(len(RULES)))
def test_the_python_has_the_same_rule(rule):
    grid = gg.Grid([".a#B.", ".##.a", "#..#."], wall="#")
    again = run(python_of(Conversation(grid, rule)))["rule"]
    first, second = (gg.state_graph(grid, each).to_networkx() for each in (rule, again))
    assert dict(first.adjacency()) == dict(second.adjacency())


@pytest.mark.slow
@pytest.mark.parametrize(
    ("view", "made"),
    [("route", "explored.png"), ("layers", "explored.png"), ("search", "explored.gif"), ("savings", None)],
)
def test_the_python_makes_the_view(view, made, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.py").write_text("import gridgraph as gg\nrule = gg.TurnCosts(turn=0)")
    budget = {"k": 1, "entering": "wall"}
    talk = Conversation(gg.Grid(["S##G", ".##.", "...."]), RuleFile("mine.py:rule"), budget=budget)
    assert run(python_of(talk, view))["route"].cost == 7
    assert (tmp_path / made).exists() if made else "(0, 1) the cost is 3" in capsys.readouterr().out


@settings(max_examples=40)
@given(grids(), st.booleans(), st.integers(1, 6), st.integers(2, 6))
def test_resizing_keeps_the_corner_and_the_ends(grid, is_marked, rows, cols):
    cells = grid.to_array()
    if is_marked:
        cells[0, 0], cells[-1, -1] = "S", "G"
    talk = Conversation(gg.Grid(cells, ["#"]))
    board = talk.explorer.board_from_page(talk.ask("resize", map=talk.map, rows=rows, cols=cols)["map"])
    [goal] = map(tuple, board.ends[1].tolist())
    assert board.grid.shape == (rows, cols)
    assert goal == (min(rows, grid.shape[0]) - 1, min(cols, grid.shape[1]) - 1)
    assert not is_marked or board.grid.goal == goal
    for (row, col), symbol in np.ndenumerate(board.grid.to_array()):
        was = cells[row, col] if row < grid.shape[0] and col < grid.shape[1] else board.ground
        assert symbol == was or (row, col) == goal


def test_files_open_by_their_content():
    picture, array, talk = io.BytesIO(), io.BytesIO(), Conversation()
    Image.fromarray(np.array([[255, 0, 255]], np.uint8)).save(picture, "PNG")
    np.save(array, [[0, 1, 0]])
    for content, wall in [
        (picture.getvalue(), ""),
        (array.getvalue(), ""),
        (b"[[0, 1, 0]]", ""),
        (b".X.", "X"),
    ]:
        grid = talk.explorer.board_from_page(talk.open(content, wall)["map"]).grid
        assert grid.walls.tolist() == [[False, True, False]]
    assert talk.open(b"1 3 2\n010")["choice"]["settings"]["k"] == 2
    assert talk.open(b"1.5,2\n3,4", costs=True)["choice"]["name"] == "Raster"


def test_an_opened_file_cannot_name_another(tmp_path):
    Image.new("L", (2, 2), 254).save(tmp_path / "floor.pgm")
    yaml = f"image: {tmp_path / 'floor.pgm'}\nresolution: 1\norigin: [0, 0, 0]\nnegate: 0\n"
    (tmp_path / "floor.yaml").write_text(yaml + "occupied_thresh: 0.65\nfree_thresh: 0.2\n")
    assert gg.read_grid(tmp_path / "floor.yaml").shape == (2, 2)
    with pytest.raises(Refused, match="ROS map"):
        Conversation().open((tmp_path / "floor.yaml").read_bytes())


def test_an_end_that_the_map_leaves_open_is_placed_and_that_is_said():
    assert "the goal, so it is at (1, 1)" in Conversation(gg.Grid(["S..", "..#"])).note
    walled = Conversation(gg.Grid(["#..#"])).map
    assert (walled["starts"].tolist(), walled["goals"].tolist()) == ([1], [2])
    with pytest.raises(gg.GridGraphError, match="is a wall"):
        Conversation(gg.Grid(["#."]), start=(0, 0))


@pytest.mark.parametrize(
    ("rows", "cols", "message"),
    [(3000, 3000, "cells to explore"), (1, 20_000, "on a side"), (0, 5, "from 1"), (None, 2.5, "from 1")],
)
def test_a_size_that_cannot_be_shown_is_refused(rows, cols, message):
    talk = Conversation()
    for errand, options in [("generate", {"family": "maze", "seed": 0}), ("resize", {"map": talk.map})]:
        with pytest.raises(Refused, match=message):
            talk.ask(errand, rows=rows, cols=cols, **options)

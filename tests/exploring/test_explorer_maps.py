"""Maps survive the trip to the page and back, and what is saved gives them again."""

import io
import json

import numpy as np
import pytest
from click.testing import CliRunner
from conversation import RULES, Conversation, Refused, Tolls, budget, grids
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from PIL import Image

import gridgraph as gg
from gridgraph.cli import main
from gridgraph.explorer import server
from gridgraph.explorer.examples import EXAMPLES
from gridgraph.explorer.menu.rule_file import RuleFile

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
    "long numbers": gg.Grid(["..."], data={"opens": [[0, 2**62 + 1, -5]], "small": [[1, 2, 3]]}),
}
EVERY = PLAIN | RICH


def run(script):
    names = {"Tolls": Tolls}
    exec(script, names)
    return names


def python_of(talk, view="compare"):
    return talk.ask("script", view=view)["text"]


@pytest.mark.parametrize("name", EVERY)
def test_a_map_comes_back_from_the_page_and_from_its_python(name):
    talk = Conversation(EVERY[name])
    assert talk.board.grid == EVERY[name]
    names = run(python_of(talk))
    assert names["grid"] == EVERY[name]
    assert (names["start"], names["goal"]) == (EVERY[name].start, EVERY[name].goal)


@pytest.mark.parametrize("rows", [["a|b", "#|."], ["[[#", ".]]"], ['"#"', '"."'], ["Maze", "#..."]])
def test_the_python_has_rows_that_would_be_misread_as_text(rows):
    grid = gg.Grid(list(map(list, rows)), wall="#")
    assert run(python_of(Conversation(grid)))["grid"] == grid


@pytest.fixture
def command(tmp_path, monkeypatch):
    """Run a command on a saved document. `explore` gives its workspace, and any other its JSON."""
    opened = []

    async def serve(self):
        opened.append(self._workspace)
        self._socket.close()

    def command(name, text, *options, status=0):
        (tmp_path / "explored.json").write_text(text)
        usual = "--no-browser" if name == "explore" else "--json"
        result = CliRunner().invoke(main, [name, "explored.json", usual, *options], catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result.stderr if status else opened.pop() if name == "explore" else json.loads(result.stdout)

    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(server.Server, "serve", serve)
    return command


@pytest.mark.parametrize("name", EVERY)
def test_a_saved_document_has_the_whole_map_and_its_ends(name, command):
    grid = EVERY[name]
    talk = Conversation(grid, None, grid.goal, [grid.start, grid.goal])
    other = Conversation()
    other.open(talk.saved().encode())
    assert gg.read_grid(io.StringIO(talk.saved())) == grid
    for board in other.board, command("explore", talk.saved()).latest.board:
        assert board.grid == grid
        assert [ends.tolist() for ends in board.ends] == [ends.tolist() for ends in talk.board.ends]


ROOMS = gg.Grid([".a#B.", ".##.a", "#..#.", "a.#.."], wall="#", wrap=(True, False))
BUDGETS = [
    None,
    budget(1, "crossing"),
    budget(3, "moves", "", refills="a"),
    budget(0, "symbol", "a"),
]


@pytest.mark.parametrize("goal", [(2, 4), "B", gg.BORDER], ids=str)
@pytest.mark.parametrize("rule", [*RULES[:-1], gg.Visit("a", gg.BreakWalls(1))], ids=range(len(RULES)))
def test_a_saved_document_gives_the_pages_cost_everywhere(rule, goal, command):
    talk = Conversation(ROOMS, rule, (2, 1), goal)
    if extra := BUDGETS[len(repr(rule) + repr(goal)) % len(BUDGETS)]:
        talk.choose(talk.choices[0] | {"budget": extra})
    cost = gg.distance(*talk.workspace.latest.formulation().question)
    in_page = Conversation()
    in_page.open(talk.saved().encode())
    for workspace in in_page.workspace, command("explore", talk.saved()):
        assert workspace.latest.document["choices"] == talk.choices
        assert gg.distance(*workspace.latest.formulation().question) == cost
    assert command("solve", talk.saved())["cost"] == cost
    names = run(python_of(talk).partition("print(route)")[0])
    assert (names["route"] and names["route"].cost) == cost


@pytest.mark.parametrize(
    ("options", "cost"),
    [
        ("", 4),
        ("-k 0", 8),
        ("--goal 0,2", 2),
        ("--fewest-walls", 0),
        ("--rule Terrain({'.':2,'S':2,'G':2})", 16),
    ],
)
def test_an_option_replaces_its_own_part_of_a_document(options, cost, command):
    saved = Conversation(gg.Grid(["S#.#G", ".#.#.", "....."]), gg.BreakWalls(2)).saved()
    assert command("solve", saved, *options.split())["cost"] == cost
    assert gg.distance(*command("explore", saved, *options.split()).latest.formulation().question) == cost


@pytest.mark.parametrize("options", ["-k 9", "--rule Octile", "--rule Octile -k 9", "--crossing wall -k 1"])
def test_a_document_that_was_opened_with_options_can_be_saved_again(options, command):
    talk = Conversation(ROOMS, gg.TurnCosts(), (0, 0), (2, 4))
    talk.choose(talk.choices[0] | {"budget": budget(7, "moves", "", refills="a")})
    again = Conversation(workspace=command("explore", talk.saved(), *options.split()))
    assert command("solve", again.saved())["cost"] == command("solve", talk.saved(), *options.split())["cost"]


@pytest.mark.parametrize(("options", "cost"), [("", 4), ("-k 1", 8)])
def test_a_rule_file_gets_the_k_that_was_saved_from_a_notebook(options, cost, command, tmp_path):
    class Mine(gg.BreakWalls):
        pass

    (tmp_path / "mine.py").write_text(
        "import gridgraph as gg\nclass Mine(gg.BreakWalls): pass\nrule = Mine(0)"
    )
    saved = Conversation(gg.Grid(["S#.#G", ".#.#.", "....."]), Mine(2)).saved()
    arguments = saved, "--rule", "mine.py:rule", *options.split()
    assert command("solve", *arguments)["cost"] == cost
    talk = Conversation(workspace=command("explore", *arguments))
    assert talk.ask("route")["cost"] == str(cost)
    assert run(python_of(talk).partition("print(route)")[0])["route"].cost == cost


CURVES = EXAMPLES | {"a budget": (ROOMS, gg.AtMost(1, gg.TurnCosts(turn=2)), (2, 4))}


@pytest.mark.parametrize("name", CURVES)
def test_the_curve_of_a_document_is_the_pages(name, command):
    grid, rule, goal = CURVES[name]
    talk = Conversation(grid, rule, None, goal)
    points = command("tradeoff", talk.saved())["points"]
    assert [(each["entered"], each["cost"]) for each in points] == [
        (each["k"], each["cost"]) for each in talk.ask("curve")["points"]
    ]


def test_a_document_never_runs_the_rule_that_it_names(command, tmp_path):
    (tmp_path / "mine.py").write_text(
        "import gridgraph as gg\nopen('ran', 'w').close()\nrule = gg.TurnCosts(turn=0)"
    )
    talk = Conversation(gg.Grid(["S##G", ".##.", "...."]), RuleFile("mine.py:rule"))
    talk.choose(talk.choices[0] | {"budget": budget(2)})
    for name in "solve", "explore":
        assert "--rule FILE.py:NAME" in command(name, talk.saved(), status=2)
        assert "cannot make the rule" in command(name, talk.saved().replace("your mine", "mine"), status=2)
    assert "saved under your rule mine.py:rule" in Conversation().open(talk.saved().encode())["note"]
    assert not (tmp_path / "ran").exists()
    assert command("solve", talk.saved(), "--rule", "mine.py:rule")["cost"] == 3
    assert command("explore", talk.saved(), "--rule", "mine.py:rule").latest.formulation().route.cost == 3


JSON = st.recursive(st.none() | st.integers(-2, 99) | st.text(max_size=2), st.lists, max_leaves=3)


@settings(max_examples=60, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.data())
def test_a_damaged_document_gets_no_traceback(tmp_path, data):
    fields = holder = json.loads(Conversation(ROOMS, gg.AtMost(1, gg.TurnCosts())).saved())
    while True:
        key = data.draw(st.sampled_from(list(holder) if isinstance(holder, dict) else range(len(holder))))
        if not (isinstance(holder[key], dict | list) and holder[key] and data.draw(st.integers(0, 3))):
            break
        holder = holder[key]
    holder[key] = data.draw(JSON)
    result = CliRunner().invoke(main, ["solve"], input=json.dumps(fields), catch_exceptions=False)
    assert result.exit_code in (0, 2)


@pytest.mark.parametrize("part", ["settings", "budget"])
def test_a_damaged_choice_of_rule_is_refused(part, command):
    fields = json.loads(Conversation(ROOMS, gg.AtMost(1, gg.TurnCosts())).saved())
    whole = fields["choices"][0][part]
    without_one = [{name: whole[name] for name in whole if name != lost} for lost in whole]
    with_one_wrong = [whole | {name: [1]} for name in whole]
    for damaged in "x", *without_one, *with_one_wrong:
        fields["choices"][0][part] = damaged
        command("solve", json.dumps(fields), status=2)


@pytest.mark.parametrize("rule", RULES, ids=range(len(RULES)))
def test_the_python_has_the_same_rule(rule):
    grid = gg.Grid([".a#B.", ".##.a", "#..#."], wall="#")
    again = run(python_of(Conversation(grid, rule)))["rule"]
    first, second = (gg.state_graph(grid, each).to_networkx() for each in (rule, again))
    assert dict(first.adjacency()) == dict(second.adjacency())


@pytest.mark.slow
@pytest.mark.parametrize(
    ("view", "made"),
    [("route", "png"), ("layers", "png"), ("search", "gif"), ("savings", None)],
)
def test_the_python_makes_the_view(view, made, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.py").write_text("import gridgraph as gg\nrule = gg.TurnCosts(turn=0)")
    (tmp_path / "explored.png").write_text("the page's picture")
    talk = Conversation(gg.Grid(["S##G", ".##.", "...."]), RuleFile("mine.py:rule"))
    talk.choose(talk.choices[0] | {"budget": budget(1)})
    assert run(python_of(talk, view))["route"].cost == 7
    assert (
        list(tmp_path.glob(f"*script.{made}")) if made else "(0, 1) the cost is 3" in capsys.readouterr().out
    )
    assert (tmp_path / "explored.png").read_text() == "the page's picture"


@settings(max_examples=40)
@given(grids(), st.booleans(), st.integers(1, 6), st.integers(2, 6))
def test_resizing_keeps_the_corner_and_the_ends(grid, is_marked, rows, cols):
    cells = grid.to_array()
    if is_marked:
        cells[0, 0], cells[-1, -1] = "S", "G"
    talk = Conversation(gg.Grid(cells, ["#"]))
    talk.take("resize", rows=rows, cols=cols)
    board = talk.board
    [goal] = map(tuple, board.ends[1].tolist())
    assert board.grid.shape == (rows, cols)
    assert goal == (min(rows, grid.shape[0]) - 1, min(cols, grid.shape[1]) - 1)
    assert not is_marked or board.grid.symbol(*goal) in "GaB"  # The marker erases no key or door.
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
        talk.open(content, wall)
        assert talk.board.grid.walls.tolist() == [[False, True, False]]
    talk.open(b"1 3 2\n010")
    assert talk.choices[0]["settings"]["k"] == 2
    talk.open(b"1.5,2\n3,4", reading="costs")
    assert talk.choices[0]["name"] == "Raster"


def test_no_other_map_displaces_the_users_own_rule():
    talk = Conversation(ROOMS, Tolls())
    chosen = talk.choices[0]
    notes = [
        talk.open(b"1 3 2\n010")["note"],
        talk.open(b"1.5,2\n3,4", reading="costs")["note"],
        talk.take("example", name="A swamp")["note"],
    ]
    assert talk.choices[0] == chosen and all("Your rule stays" in note for note in notes)


def test_an_opened_file_cannot_name_another(tmp_path):
    Image.new("L", (2, 2), 254).save(tmp_path / "floor.pgm")
    yaml = f"image: {tmp_path / 'floor.pgm'}\nresolution: 1\norigin: [0, 0, 0]\nnegate: 0\n"
    (tmp_path / "floor.yaml").write_text(yaml + "occupied_thresh: 0.65\nfree_thresh: 0.2\n")
    assert gg.read_grid(tmp_path / "floor.yaml").shape == (2, 2)
    with pytest.raises(Refused, match="ROS map"):
        Conversation().open((tmp_path / "floor.yaml").read_bytes())


def test_an_end_that_the_map_leaves_open_is_placed_and_that_is_said():
    assert "the goal, so it is at (1, 1)" in Conversation(gg.Grid(["S..", "..#"])).begun["note"]
    walled = Conversation(gg.Grid(["#..#"])).map
    assert (walled["starts"]["cells"].tolist(), walled["goals"]["cells"].tolist()) == ([1], [2])
    with pytest.raises(gg.GridGraphError, match="is a wall"):
        Conversation(gg.Grid(["#."]), start=(0, 0))


@pytest.mark.parametrize(
    ("rows", "cols", "message"),
    [(3000, 3000, "cells to explore"), (1, 20_000, "on a side"), (0, 5, "from 1"), (None, 2.5, "from 1")],
)
def test_a_size_that_cannot_be_shown_is_refused(rows, cols, message):
    talk = Conversation()
    for errand, options in [("generate", {"family": "maze", "seed": 0}), ("resize", {})]:
        with pytest.raises(Refused, match=message):
            talk.ask(errand, rows=rows, cols=cols, **options)

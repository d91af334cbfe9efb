"""The page, in Chromium and in Firefox."""

import io
import re
from pathlib import Path

import numpy as np
import pytest
from conversation import RULE_FILE
from PIL import Image

import gridgraph as gg

pytestmark = pytest.mark.slow

ROOMS = "S#.#G\n.#.#.\n.....\n"  # 8 steps round the walls, and 4 through both.
GROUND, WALL, BROKEN, FRONT, FIRST_STATE, SECOND_STATE = [
    "#f7f6f2",
    "#4a4f59",
    "#d55e00",
    "#ff8a1f",
    "#0b62c4",
    "#b92f8d",
]
MARK = "#e0912f"
CORNER = 0.45  # From a cell's centre, clear of the route and the text.


def test_painting_dragging_undoing_and_saving(visit, tmp_path):
    user = visit(ROOMS, "-k", 0)
    user.sees_cost(8)
    assert (user.color_at(0, 1), user.color_at(1, 0), user.color_at(0, 2)) == (WALL, FIRST_STATE, GROUND)
    user.drags((0, 1), (0, 3))
    user.sees_cost(4)
    user.drags((2, 2), (0, 2))
    user.sees_cost("No route")
    user.drags((0, 4), (1, 4), (2, 0), (2, 1), (1, 1))
    user.sees_cost(3)
    assert user.rows() == ["S.#..", ".###.", ".G#.."]
    user.presses("Undo")
    user.types("Control+z", "Control+z", "Control+Shift+z")
    assert user.rows() == ["S...G", ".#.#.", "....."]

    names = {}
    exec(user.saves("Python").decode().split("print(route)")[0], names)
    assert names["route"].cost == 4
    colors = np.array(Image.open(io.BytesIO(user.saves("picture"))).convert("RGB"))
    assert (colors == list(bytes.fromhex(FIRST_STATE[1:]))).all(axis=2).any()
    assert (tmp_path / "map.txt").read_text() == ROOMS
    user.page.reload()
    user.sees_cost(4)


def test_every_view(visit):
    user = visit(ROOMS)
    user.sees(f"{gg.best_routes(gg.Grid(ROOMS.split()), gg.BreakWalls(1)).count} best")
    user.sees("native, scipy, networkx agree")
    user.presses("2 walls: cost 4")
    user.sees_cost(4)
    assert user.page.get_by_role("slider", name="Walls to break").input_value() == "2"
    assert (user.color_at(CORNER, 1), user.color_at(0, 1.6)) == (BROKEN, SECOND_STATE)

    user.presses("Layers")
    assert user.titles() == ["0 walls broken", "1 wall broken", "2 walls broken"]
    assert user.color_at(CORNER, 1, panel=0) == WALL != user.color_at(CORNER, 1, panel=1)
    user.points_at(0, 0)
    user.sees("→ +1 to 1 wall broken", within=".cell")
    assert user.page.locator(".node .row").all_text_contents() == [
        "0 walls brokencost 0",
        "1 wall brokencost 2",
        "2 walls brokencost 4",
    ]

    user.presses("Search")
    user.presses("Step")
    user.sees("cost 1: 3 nodes settled")
    assert (user.color_at(1 + CORNER, 0), user.color_at(2, 0)) == (FRONT, GROUND)
    user.presses("Play")
    user.sees("cost 4: ")

    user.page.get_by_role("slider", name="Walls to break").fill("1")
    user.presses("Best wall")
    assert user.titles() == ["Taking away the wall at (0, 1) saves 4, as does 1 other"]

    user.presses("Compare")
    user.page.get_by_label("Second rule").select_option("Turn costs")
    assert user.titles() == ["A. Break walls: cost 8", "B. Turn costs: cost 14"]
    assert user.page.locator(".graphs tr", has_text="nodes").first.locator("td").all_inner_texts() == [
        "30",
        "75",
    ]
    user.sees("BFS over layers")


def test_every_rule_in_the_menu_and_a_budget_on_top(visit):
    user, grid = visit(ROOMS), gg.Grid(ROOMS.split())
    rules = {
        "Fewest walls": gg.FewestWalls(),
        "Day and night": gg.DayAndNight(1),
        "Limited jumps": gg.LimitedJumps(1),
        "Keys and doors": gg.KeysAndDoors(),
        "Octile": gg.Octile(),
        "Terrain": gg.BreakWalls(0),
        "Turn costs": gg.TurnCosts(turn=3),
    }
    for label, rule in rules.items():
        user.page.get_by_label("Rule", exact=True).select_option(label)
        assert user.titles()[0].startswith(f"Cost {gg.distance(grid, rule):g}:")
    user.enters("A turn costs", "-1")
    user.sees("the cost is negative")
    user.sees_cost("No answer")
    user.enters("A turn costs", "10")
    user.page.get_by_label("Budget").first.select_option("walls")
    user.sees_cost(gg.distance(grid, gg.AtMost(1, gg.TurnCosts(turn=10))))


def test_by_keyboard_alone_and_in_the_dark(visit):
    user = visit(ROOMS, "-k", 0)
    for _ in range(40):
        user.types("Tab")
        if user.page.locator("canvas:focus").count():
            break
    user.types("ArrowRight", "Space", "ArrowRight", "Shift+ArrowDown", "ArrowDown", "g")
    user.sees_cost(4)
    assert user.rows() == ["S..#.", ".###.", "..G.."]
    user.types("]", "2")
    assert user.titles() == ["0 walls broken", "1 wall broken"]
    user.types("1")
    user.prefers_dark()
    user.page.locator(".explorer[data-theme=dark]").wait_for()
    assert user.color_at(2, 4) == "#22262e"


def test_other_maps_and_bad_ones(visit):
    user = visit()
    before = user.rows()
    user.opens("S.X\n..G")
    user.sees("unknown symbol 'X'", within="dialog[open]")
    user.presses("Cancel")
    user.enters("Rows", "9999999")
    user.presses("Resize")
    user.sees("past the limit")
    assert user.rows() == before

    user.opens("S.X\n..G", wall="X")
    user.sees_cost(3)
    user.enters("Columns", "4")
    user.presses("Resize")
    user.waits_until("app.state.map.shape[1] === 4")
    user.page.get_by_label("Other").fill("~")
    user.clicks(0, 3)
    assert user.rows() == ["S.X~", "..G."]

    user.presses("Open or paste…")
    user.page.get_by_label("Read it as").select_option("costs")
    user.page.get_by_label("A map file").set_input_files({"name": "a", "mimeType": "", "buffer": b"1,2\n9,4"})
    user.presses("Open")
    user.sees_cost(4.5)
    user.opens("S.#.G")
    user.sees_cost(4)


def test_a_large_map_zooms_and_pans(visit):
    user = visit()
    for side in ("Rows", "Columns"):
        user.enters(side, "1000")
    user.page.get_by_label("Example or family").select_option("empty")
    user.sees_cost("1,998")
    user.points_at(500, 500)
    before = user.driver.point_of(user.page, 500, 500)
    user.page.mouse.wheel(0, -1500)
    user.waits_until("app.stage.frames[0].scale > 9")
    assert user.driver.point_of(user.page, 500, 500) == pytest.approx(before, abs=50)
    user.clicks(501, 502)
    user.presses("Pan")
    user.drags((500, 500), (503, 503))
    assert user.driver.point_of(user.page, 500, 500)[0] > before[0] + 20
    assert (user.color_at(501, 502), user.color_at(500, 502)) == (WALL, GROUND)
    assert user.rows()[501].index("#") == 502


def test_a_rule_file_reloads_and_no_old_answer_outlasts_it(visit, tmp_path):
    path = tmp_path / "mine.py"
    path.write_text(RULE_FILE.format("return state,,"))
    user = visit("S..G\n....", "--rule", f"{path}:Mine")
    user.sees("SyntaxError")
    path.write_text(RULE_FILE.format("return state, 2"))
    user.sees_cost(6)
    assert user.page.get_by_role("alert").count() == 0

    path.write_text(RULE_FILE.format("while True: pass"))
    user.sees_cost("…")
    assert user.explorer.evaluate("({ app }) => app.stage.panels[0].route") is None
    user.presses("Dark")
    user.page.locator(".explorer[data-theme=dark]").wait_for()
    path.write_text(RULE_FILE.format("return state, 100"))
    user.sees_cost(300)


def test_a_late_answer_about_an_earlier_map_is_never_shown(visit, page):
    held, connections = None, []

    def relay(connection):
        connections.append(connection)
        connection.connect_to_server().on_message(
            lambda reply: connection.send(reply) if held is None else held.append(reply)
        )

    page.route_web_socket("**/socket", relay)
    user = visit("S...G\n.....\n.....", "-k", 0)
    user.sees_cost(4)
    places = [user.driver.point_of(page, row, 2) for row in (0, 1)]
    page.locator(".cost").evaluate(
        "cost => new MutationObserver(() => (window.shown ??= []).push(cost.textContent))"
        ".observe(cost, { childList: true })"
    )
    held = []
    page.mouse.click(*places[0])
    user.sees_cost("…")
    while not any(b'"cost": "6"' in reply for reply in held):
        page.wait_for_timeout(20)
    page.mouse.click(*places[1])
    late, held = held, None
    for reply in late:
        connections[0].send(reply)
    user.sees_cost(8)
    assert set(page.evaluate("shown")) == {"…", "8"}


def test_pasting_a_map_and_the_levels_of_one_in_3d(visit, tmp_path):
    np.save(tmp_path / "floors.npy", [[[0, 1, 0]], [[0, 0, 0]]])
    user = visit(None, tmp_path / "floors.npy", "-k", 0, "--goal", "0,0,2")
    user.sees_cost(4)
    user.presses("Next level")
    user.clicks(0, 1)
    user.sees_cost("No route")
    user.presses("It takes 1 wall")
    user.sees_cost(2)
    user.pastes("0 0 0 0 0 0\n1 1 1 1 1 0")
    user.sees_cost(6)


def test_symbols_and_states_stay_text(visit, tmp_path):
    (tmp_path / "mine.py").write_text(RULE_FILE.format("return '<u>up</u>', 1"))
    user = visit("S.G", "--rule", f"{tmp_path / 'mine.py'}:Mine")
    user.page.get_by_label("Other").fill("<s>")
    user.clicks(0, 1)
    user.points_at(0, 0)
    user.points_at(0, 1)
    user.sees("<u>up</u>", within=".cell")
    user.sees("<s>", within=".palette")
    assert user.page.locator("u, s").count() == 0


def test_a_number_can_be_typed_a_key_at_a_time(visit):
    user = visit("S.G", "--rule", "TurnCosts")
    user.page.get_by_label("A move costs").click()
    user.types("Control+a", ".", "2", "5")
    user.sees_cost("0.5")


def test_following_a_route_names_each_move_and_moves_the_box(visit, tmp_path):
    recipes = (Path(__file__).parents[2] / "docs" / "recipes.md").read_text()
    source = "".join(re.findall(r"```python\n(.*?)```", recipes, re.DOTALL))
    (tmp_path / "recipes.py").write_text(source + "push = Push((1, 1), (3, 2))")
    options = "--wall", "#", "--goal", "ANYWHERE", "--rule", f"{tmp_path / 'recipes.py'}:push"
    user = visit("S...\n....\n#...\n#..#\n", *options)
    user.types(".")
    user.sees("Start: cost so far 0")
    assert user.color_at(1, 1) == MARK
    user.types(".", ".")
    user.sees("Move 2 of 6: right · cost so far 1")
    assert user.color_at(1, 2.1) == MARK != user.color_at(1, 1)
    user.types("p")
    user.sees("Move 6 of 6: down · cost so far 3")


def test_with_more_states_than_colours_none_is_used_for_two(visit):
    user = visit("S#.#.#.#.#.#.#.G", "-k", 7)
    colors = [user.color_at(0, col + 0.3) for col in range(2, 15, 2)]
    assert len(set(colors)) == len(colors)
    user.presses("Layers")
    user.sees("A dashed arrow")
    user.opens("S" + "#." * 13 + "G")
    user.enters("Walls to break, as a number", 13)
    user.sees("changes state 13 times")


def test_a_route_of_the_users_is_refused_at_its_second_wall(visit):
    user = visit(ROOMS)
    user.presses("Draw a route")
    user.drags((0, 0), (0, 4))
    user.sees("refuses move 3, from (0, 2) to (0, 3)")
    user.types("r", "m", *["Shift+ArrowDown"] * 2, *["Shift+ArrowRight"] * 4, *["Shift+ArrowUp"] * 2)
    user.sees("It reaches the goal with cost 8, 0 walls broken. No route is cheaper.")
    assert user.rows() == ROOMS.split()


def test_designing_and_telling_apart(visit):
    user = visit(ROOMS)
    user.presses("Design")
    user.sees("1 wall broken", within=".machine")
    assert b"1 wall broken" in user.saves("picture")
    user.presses("Load the map on which forgetting it fails")
    assert user.titles() == ["right: cost 6", "one visit a cell: no route"]
    user.presses("Compare")
    user.presses("Find the smallest map on which A and B differ")
    user.sees("They differ")
    assert user.titles() == ["A. Break walls: cost 1", "B. Fewest walls: cost 0"]


def test_a_number_that_is_painted_is_the_cost(visit):
    user = visit("1,1,1\nnan,nan,nan\n", "--costs", "--goal", "0,2", "--rule", "Raster(charge='entered')")
    for number, cost in (9, 10), (0.1, 1.1):
        user.page.get_by_label("Number", exact=True).fill(str(number))
        user.clicks(0, 1)
        user.sees_cost(cost)
    user.presses("Wall")
    user.clicks(0, 1)
    user.presses("Erase")
    user.drags((1, 0), (1, 2))
    user.sees_cost(1.3)


def test_a_click_on_the_best_wall_takes_it_away_whatever_the_brush(visit):
    user = visit(ROOMS)
    user.page.get_by_label("Other").fill("~")
    user.presses("Best wall")
    user.clicks(0, 1)
    assert user.rows()[0] == "S..#G"


def test_ends_can_be_symbols_and_erase_no_key(visit):
    user = visit("S.a.A.G", "--wall", "#", "--rule", "KeysAndDoors")
    user.drags((0, 0), (0, 2))
    user.sees_cost(4)
    assert user.rows() == ["..a.A.G"]
    user.page.get_by_label("Goal", exact=True).select_option("any A")
    user.sees_cost(2)
    user.presses("Symbol A")
    user.clicks(0, 1)
    user.sees_cost(1)


def test_an_end_can_be_freed_after_placing_it(visit):
    user = visit("S...G")
    user.presses("Set the goal")
    user.clicks(0, 2)
    goal = user.page.get_by_label("Goal", exact=True)
    goal.select_option("anywhere")
    user.sees_cost(0)
    assert goal.locator("option:checked").inner_text() == "anywhere"


def test_a_pinned_cell_can_be_scrolled_on_a_small_screen(visit):
    user = visit("S#.#G\n", "-k", 13)
    user.page.set_viewport_size({"width": 1024, "height": 768})
    user.points_at(0, 2)
    user.types("i")
    user.page.locator(".cell").hover()
    last = user.page.locator(".node").last
    last.scroll_into_view_if_needed()
    assert "13 walls broken" in last.inner_text() and last.bounding_box()["y"] < 768


def test_a_3d_map_opens_on_the_level_of_its_start(visit, tmp_path):
    np.save(tmp_path / "floors.npy", [[list("..G")], [list("...")], [list("S..")]])
    visit(None, tmp_path / "floors.npy").sees("level 2, of 3")


def test_an_endless_rule_says_where_it_is(visit, tmp_path):
    (tmp_path / "mine.py").write_text(RULE_FILE.format("return state, 1"))
    user = visit("S.G", "--rule", f"{tmp_path / 'mine.py'}:Mine")
    (tmp_path / "mine.py").write_text(RULE_FILE.format("while True: pass"))
    user.sees("mine.py, line 4, in Mine.step: while True: pass")

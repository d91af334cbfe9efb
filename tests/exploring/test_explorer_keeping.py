"""No work is lost: to a stopped server, another tab, a reload, or saving and opening again."""

import json

import numpy as np
import pytest
from click.testing import CliRunner
from page_user import User, wait_for

import gridgraph as gg
from gridgraph.cli import main
from gridgraph.explorer.examples import EXAMPLES

pytestmark = pytest.mark.slow

ROOMS = "S#.#G\n.#.#.\n.....\n"


def solved(saved):
    return json.loads(CliRunner().invoke(main, ["solve", "--json"], input=saved).stdout)["cost"]


def test_work_outlasts_the_server(user, driver, tmp_path, drafts_folder):
    (tmp_path / "map.txt").write_text(ROOMS)
    with driver.serving(tmp_path / "map.txt", "-k", 0) as address:
        user.page.goto(address)
        user.drags((0, 1), (0, 3))
        user.sees_cost(4)
        wait_for(lambda: list(drafts_folder.glob("*.draft")))
        user.sees("agree")
    user.sees("The explorer has stopped")
    user.clicks(0, 2)
    assert solved(user.saves("problem")) == 8

    user.page.on("dialog", lambda dialog: dialog.accept())
    with driver.serving() as address:
        user.page.goto(address)
        user.presses("Reopen it")
        user.sees_cost(4)


def test_two_tabs_show_one_document(visit, browser, driver, downloads):
    first = visit(ROOMS, "-k", 0)
    with browser.new_page(viewport=driver.LAPTOP) as page:
        second = User(page, driver, downloads)
        page.goto(first.page.url)
        first.drags((0, 1), (0, 3))
        second.sees_cost(4)
        second.clicks(0, 2)
        first.sees_cost(8)
        second.page.get_by_label("Rule", exact=True).select_option("Fewest walls")
        first.sees_cost(0)
        assert first.rows() == second.rows() == ["S.#.G", ".#.#.", "....."]


def test_the_keys_work_from_a_menu_or_a_number_and_undo_survives_a_reload(visit):
    user = visit(ROOMS, "-k", 0)
    menu = user.page.get_by_label("Example or family")
    menu.focus()
    menu.select_option("Walls to break")
    user.sees_cost(26)
    user.types("p")
    user.sees(" of 26: ")
    user.enters("Columns", 3)
    user.types("Enter")
    user.waits_until("app.state.map.shape[1] === 3")
    user.types("Control+z")
    user.sees_cost(26)
    user.page.reload()
    user.sees_cost(26)
    user.types("Control+z")
    user.sees_cost(8)


def test_what_is_saved_under_each_rule_opens_to_the_same_problem(visit):
    user, saved = visit(), {}
    for name, example in EXAMPLES.items():
        user.page.get_by_label("Example or family").select_option(name)
        user.waits_until(f"app.state.choices[0].name === {type(example.rule).__name__!r}")
        user.page.get_by_label("wrap").check()
        if name != "A swamp":  # Its walls have no cost, so it can have no budget of them.
            user.types("]")
        user.clicks(3, 3)
        saved[name] = user.titles(), user.saves("problem")
    for titles, file in saved.values():
        user.opens(file.decode())
        wait_for(lambda titles=titles: user.titles() == titles)
        assert json.loads(user.saves("problem"))["choices"] == json.loads(file)["choices"]
        assert titles[0].startswith(f"Cost {solved(file):g}:" if solved(file) is not None else "No route")


def test_a_raster_larger_than_one_message_keeps_every_digit(visit, tmp_path):
    costs = np.random.default_rng(0).random((800, 800))
    costs[5, 5], costs[6, 6] = np.nan, np.inf
    np.save(tmp_path / "land.npy", costs)
    user = visit(None, tmp_path / "land.npy", "--costs")
    user.page.get_by_label("wrap").check()
    user.sees("2 steps")
    (tmp_path / "saved.json").write_bytes(user.saves("problem"))
    assert gg.read_grid(tmp_path / "saved.json") == gg.Grid.from_costs(costs, wrap=True)

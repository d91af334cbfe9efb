"""The widget, in live notebooks."""

from contextlib import ExitStack

import pytest
from notebook_hosts import HOSTS

pytestmark = pytest.mark.slow

EXPLORE = """import gridgraph as gg
class Steep(gg.Rule):
    def step(self, state, move, here, there):
        return None if there.wall else (state, 10)
view = gg.explore(gg.Grid(["S#.#G", ".#.#.", "....."]), Steep())
"""
REPORT = 'f"{view.grid.to_text().split()} {gg.distance(view.grid, view.rule, view.start, view.goal)}"'
# Both hosts pass on what any thread sends. Colab does not, and this stands in for it.
DROP_UNASKED_MESSAGES = """import threading
send, handlers = view.comm.send, set()
def handle(message):
    handlers.add(threading.get_ident())
    view._handle_msg(message)
    handlers.clear()
view.comm.on_msg(handle)
view.comm.send = lambda *args, **named: threading.get_ident() in handlers and send(*args, **named)
"""


@pytest.fixture(params=HOSTS, ids=lambda host: host.__name__.lower())
def notebook(request, page, driver, tmp_path):
    """Open a notebook with some cells, and give its host."""
    page.set_viewport_size({"width": 1400, "height": 1300})
    host = request.param(page, tmp_path, driver.at_home_in(tmp_path))
    with ExitStack() as servers:
        yield lambda *cells: servers.enter_context(host.opened(cells))


def test_edits_in_the_widget_reach_python(notebook, user):
    host = notebook(EXPLORE + "view", REPORT)
    host.run(0)
    user.sees_cost(80)
    user.drags((0, 1), (0, 3))
    user.sees_cost(40)

    # The notebook would take these keys for itself, and in JupyterLab 2 would turn the cell into a heading.
    user.types("ArrowDown", "g", "]", "2")
    user.sees_cost(10)
    assert user.titles() == ["0 walls broken", "1 wall broken"]
    assert user.rows() == ["S....", "G#.#.", "....."]

    host.run(1)
    host.output(1).get_by_text("['S....', 'G#.#.', '.....'] 10").wait_for()


def test_work_outlasts_the_kernel(notebook, user):
    host = notebook(EXPLORE + "view")
    host.run(0)
    user.drags((0, 1), (0, 3))
    user.sees_cost(40)
    user.sees("agree")
    host.restart()
    host.run(0)
    user.sees_cost(80)
    user.presses("Reopen it")
    user.sees_cost(40)


def test_every_stroke_made_while_a_cell_runs_reaches_the_next_cell(notebook, user, tmp_path):
    wait = f"import os, time\nwhile not os.path.exists({str(tmp_path / 'go')!r}): time.sleep(0.05)"
    host = notebook(EXPLORE + "view", wait, REPORT)
    host.run(0)
    user.sees_cost(80)
    host.run(1)
    user.explorer.locator("canvas").hover()  # Running the cell may have scrolled the notebook.
    places = [user.driver.point_of(user.page, *cell) for cell in [(0, 1), (0, 3), (1, 1), (2, 2)]]
    for place in places:
        user.page.mouse.click(*place)
    assert user.rows() == ["S...G", "...#.", "..#.."]
    host.run(2)
    (tmp_path / "go").touch()
    host.output(2).get_by_text("['S...G', '...#.', '..#..'] 40").wait_for()


def test_two_displays_show_one_document(notebook, user):
    host = notebook(EXPLORE + "view", "view")
    host.run(0)
    user.drags((0, 1), (0, 3))
    host.run(1)
    host.output(1).get_by_label("Cost", exact=True).get_by_text("40").wait_for()
    host.output(1).get_by_role("button", name="Undo").click()
    host.output(0).get_by_label("Cost", exact=True).get_by_text("80").wait_for()


def test_the_widget_sends_only_while_it_handles_a_message(notebook, user):
    notebook(EXPLORE + DROP_UNASKED_MESSAGES + "view").run(0)
    user.sees_cost(80)
    user.drags((0, 1), (0, 3))
    user.sees_cost(40)
    user.sees("agree")

"""The widget, in a live JupyterLab."""

import json
import os
import secrets
import subprocess
import sys
import time

import pytest

pytestmark = pytest.mark.slow

CELLS = [
    """import gridgraph as gg
class Steep(gg.Rule):
    def step(self, state, move, here, there):
        return None if there.wall else (state, 10)
view = gg.explore(gg.Grid(["S#.#G", ".#.#.", "....."]), Steep())
view""",
    'print("Now", view.grid.to_text().split(), gg.distance(view.grid, view.rule, view.start, view.goal))',
]


@pytest.fixture
def notebook(driver, tmp_path):
    """The address of a notebook with those cells. Jupyter gets folders of its own, and stays offline."""
    cells = [
        {"cell_type": "code", "source": source, "metadata": {}, "outputs": [], "execution_count": None}
        for source in CELLS
    ]
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    book = {"cells": cells, "metadata": kernel, "nbformat": 4, "nbformat_minor": 4}
    (tmp_path / "book.ipynb").write_text(json.dumps(book))
    folders = ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR")
    env = os.environ | dict.fromkeys(folders, str(tmp_path / "own")) | {"JUPYTER_TOKEN": secrets.token_hex()}
    command = [
        sys.executable,
        "-m",
        "jupyterlab",
        "--no-browser",
        "--allow-root",
        "--ip=127.0.0.1",
        "--port=0",
    ]
    command += [
        "--LabApp.news_url=None",
        "--LabApp.extension_manager=readonly",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    ]
    with subprocess.Popen(command, cwd=tmp_path, env=env) as lab:
        try:
            # Jupyter writes the first of these files before the second, once it is listening.
            while not list((tmp_path / "own").glob("jpserver-*-open.html")):
                assert lab.poll() is None
                time.sleep(0.1)
            server = json.loads((tmp_path / "own" / f"jpserver-{lab.pid}.json").read_text())
            yield f"{server['url']}lab/tree/book.ipynb?token={server['token']}"
        finally:
            lab.terminate()


def test_edits_in_the_widget_reach_python(notebook, page, user):
    page.set_default_timeout(180_000)
    page.set_viewport_size({"width": 1400, "height": 1100})
    page.goto(notebook)
    page.get_by_text("| Idle").wait_for()
    page.locator(".jp-Cell .cm-content").first.click()
    page.keyboard.press("Control+Enter")
    user.sees_cost(80)
    user.drags((0, 1), (0, 3))
    user.sees_cost(40)

    # The notebook would take these keys for itself, and 2 would turn the cell into a heading.
    user.types("ArrowDown", "g", "]", "2")
    user.sees_cost(10)
    assert user.titles() == ["0 walls broken", "1 wall broken"]

    page.locator(".jp-Cell .cm-content").last.click()
    page.keyboard.press("Control+Enter")
    page.get_by_text("Now ['S....', 'G#.#.', '.....'] 10").wait_for()

import runpy
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pytest
from effort import slow

import gridgraph as gg
from gridgraph.comparison import textbook

PROJECT = Path(__file__).parents[2]
EXAMPLES = PROJECT / "examples"
PRINTS = {
    "one_wall_to_k.py": "[(0, 94), (1, 46), (2, 34), (3, 30)]",
    "layers_or_weights.py": "0/1 weights: 3 walls",
    "own_rule.py": "OK: ",
    "count_routes.py": "k = 2: 34 steps, shortest routes: 4",
    "best_wall.py": "48 steps: [[0, 13]]",
    "river_crossings.py": "[(0, 11.6), (1, 10.5), (2, 9.6), (3, 8.3), (4, 8.3)]",
    "robot.py": "[(0, 86), (3, 76), (5, 66)]",
    "check_solver.py": "One visited mark per cell",
}


def load(script):
    return runpy.run_path(str(EXAMPLES / script))


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    plt.switch_backend("agg")
    yield
    plt.close("all")


@pytest.mark.parametrize(
    "script",
    [slow(path) if path.name == "check_solver.py" else path for path in sorted(EXAMPLES.glob("*.py"))],
    ids=lambda path: path.name,
)
def test_every_example_runs(script, capsys):
    runpy.run_path(str(script), run_name="__main__")
    assert PRINTS[script.name] in capsys.readouterr().out


def test_the_heat_map_is_what_removing_each_wall_gives():
    maze = gg.read_grid(EXAMPLES / "maze.txt")
    saved = load("best_wall.py")["steps_saved"](maze)
    question = maze.walls.tolist(), maze.start, maze.goal
    for wall in np.ndindex(maze.shape):
        assert saved[wall] == textbook.bfs(*question).cost - textbook.bfs(*question, {wall}).cost


@pytest.mark.slow
def test_one_script_draws_every_picture_in_the_docs(tmp_path):
    images = PROJECT / "docs" / "images"
    runpy.run_path(str(images / "regenerate.py"))["regenerate"](tmp_path)
    made_elsewhere = {"growth.png", "explore.png"}  # By the benchmarks, and by screenshot.py.
    drawn = {path.name for path in images.glob("*.[pg][ni][gf]")} - made_elsewhere
    assert {path.name for path in tmp_path.iterdir()} == drawn

"""Redraw every picture in this folder: python docs/images/regenerate.py"""

import re
import runpy
from pathlib import Path

import matplotlib
from PIL import Image

import gridgraph as gg

HERE = Path(__file__).parent
EXAMPLES = HERE.parents[1] / "examples"


def from_guide(page, file):
    """The names in a file that a guide lists, so that a picture is of the code on the page."""
    text = (HERE.parent / page).read_text(encoding="utf-8")
    names = {"__name__": "__main__"}
    exec(re.search(rf"```python\n# {re.escape(file)}\n(.*?)```", text, re.DOTALL)[1], names)
    return names


def regenerate(folder):
    matplotlib.use("agg")
    maze, small, rule = (
        gg.read_grid(EXAMPLES / "maze.txt"),
        gg.Grid(["S#.#G", ".#.#.", "...#."]),
        gg.BreakWalls(1),
    )
    puzzle = from_guide("guide-formulation.md", "firewalk.py")
    firewalk, field = puzzle["Firewalk"](), puzzle["field"]
    solver = from_guide("guide-testing.md", "bunnies.py")["solution"]
    stills = {
        "route": gg.plot_route(gg.shortest_path(maze, rule)),
        "layers": gg.plot_layers(small, rule),
        "state-graph": gg.plot_state_graph(small, rule, route=gg.shortest_path(small, rule)),
        "maze-graph": gg.plot_state_graph(maze, rule, route=gg.shortest_path(maze, rule)),
        "tradeoff": gg.plot_tradeoff(gg.tradeoff(maze)),
        "river-crossings": runpy.run_path(str(EXAMPLES / "river_crossings.py"))["figure"],
        "robot": runpy.run_path(str(EXAMPLES / "robot.py"))["figure"],
        "keys-machine": gg.plot_rule(gg.KeysAndDoors("ab", collect="ab")),
        "examination": gg.examine(rule).plot(),
        "firewalk": gg.plot_rule(firewalk, field),
        "firewalk-route": gg.plot_route(gg.shortest_path(field, firewalk)),
        "failing": gg.check(solver, "foobar-bunnies", find_lines=False).plot(),
    }
    for name, picture in stills.items():
        path = folder / f"{name}.png"
        gg.save_picture(picture, path, dpi=120)
        with Image.open(path) as image:  # A palette makes the file a third of the size.
            image.convert("RGB").quantize(255, Image.Quantize.MAXCOVERAGE).save(path, optimize=True)
    with matplotlib.rc_context({"figure.dpi": 80}):
        gg.animate_search(maze, rule, folder / "search.gif", frames=47)


if __name__ == "__main__":
    regenerate(HERE)

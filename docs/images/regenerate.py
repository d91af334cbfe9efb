"""Redraw every picture in this folder: python docs/images/regenerate.py"""

import re
import runpy
from pathlib import Path

import matplotlib
from PIL import Image

import gridgraph as gg

HERE = Path(__file__).parent
EXAMPLES = HERE.parents[1] / "examples"


def from_tutorial(name):
    """A class that the tutorial defines, so that its picture is of the code on the page."""
    blocks = re.findall(r"```python\n(.*?)```", (HERE.parent / "tutorial.md").read_text(), re.DOTALL)
    names = {"gg": gg}
    exec(next(block for block in blocks if f"class {name}(" in block), names)
    return names[name]


def regenerate(folder):
    matplotlib.use("agg")
    maze, small, rule = (
        gg.read_grid(EXAMPLES / "maze.txt"),
        gg.Grid(["S#.#G", ".#.#.", "...#."]),
        gg.BreakWalls(1),
    )
    stills = {
        "route": gg.plot_route(gg.shortest_path(maze, rule)),
        "layers": gg.plot_layers(small, rule),
        "state-graph": gg.plot_state_graph(small, rule, route=gg.shortest_path(small, rule)),
        "maze-graph": gg.plot_state_graph(maze, rule, route=gg.shortest_path(maze, rule)),
        "tradeoff": gg.plot_tradeoff(gg.tradeoff(maze)),
        "best-wall": runpy.run_path(str(EXAMPLES / "best_wall.py"))["heat_map"](maze),
        "river-crossings": runpy.run_path(str(EXAMPLES / "river_crossings.py"))["figure"],
        "robot": runpy.run_path(str(EXAMPLES / "robot.py"))["figure"],
        "keys-machine": gg.plot_rule(gg.KeysAndDoors("ab", collect="ab")),
        "examination": gg.examine(rule).plot(),
        "firewalk": gg.plot_rule(from_tutorial("Firewalk")(), gg.Grid([".^#"], wall="#")),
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

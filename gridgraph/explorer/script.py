"""The Python script that has the explorer's map, ends and rules in it, and makes the view."""

from __future__ import annotations

import inspect
import os

import numpy as np

import gridgraph as gg
from gridgraph._util.arrays import AnyArray
from gridgraph.explorer.board import as_argument
from gridgraph.explorer.menu import Menu
from gridgraph.explorer.menu.budgets import FUNCTIONS, meter_of
from gridgraph.explorer.menu.rule_file import RuleFile
from gridgraph.explorer.menu.writing import written
from gridgraph.explorer.wire import Message
from gridgraph.explorer.workspace import Scene
from gridgraph.grid.places import FlatCells, Places, positions_of

# The page's own picture is explored.png, which this must not replace.
_SAVE = 'gg.save_picture({}, "explored-by-script.png")'
_PICTURES = {
    "route": _SAVE.format("gg.plot_route(route) if route else gg.plot_map(grid, start, goal)"),
    "layers": _SAVE.format("gg.plot_layers(grid, rule, start, route=route)"),
    "search": 'gg.animate_search(grid, rule, "explored-by-script.gif", start, goal)',
    "savings": """\
for wall in map(tuple, np.argwhere(grid.walls).tolist()):
    cells, walls = grid.to_array().astype(object), grid.walls.copy()
    cells[wall], walls[wall] = {ground!r}, False
    without = gg.Grid(cells, walls, markers=grid.markers, data=grid.data, wrap=grid.wrap)
    cost = gg.distance(without, rule, start, goal)
    if cost is not None and (route is None or cost < route.cost):
        print("Without the wall at", wall, "the cost is", cost)""",
    "compare": "for each in (rule, other):\n    print(gg.compare(grid, each, start, goal))",
    "design": "print(gg.examine(rule, like=grid))",
}


def script_for(scene: Scene, menu: Menu, view: str) -> str:
    grid, start, goal, ground, _ = scene.board
    choices = zip(("rule", "other"), scene.document["choices"][: 2 if view == "compare" else 1], strict=False)
    rules = [f"{name} = {_rule(menu, choice, grid)}" for name, choice in choices]
    functions = [each for each in FUNCTIONS if any(each.__name__ in rule for rule in rules)]
    lines = [
        *(f"\n{inspect.getsource(function)}\n" for function in functions),
        _grid(grid),
        f"start, goal = {_ends(grid, start)}, {_ends(grid, goal)}",
        *rules,
        "",
        "route = gg.shortest_path(grid, rule, start, goal)",
        "print(route)",
        _PICTURES[view].format(ground=ground),
        "",
        "# In a notebook, gg.explore(grid, rule, start, goal) goes on from here.",
    ]
    body = "\n".join(lines)
    imports = {
        "from __future__ import annotations": bool(functions),
        "from functools import partial": "partial(" in body,
        "import numpy as np": "np." in body,
        "import gridgraph as gg": True,
        "from gridgraph.explorer.menu import with_own_k": "with_own_k(" in body,
        "from gridgraph.io.rule_files import load_rule": "load_rule(" in body,
    }
    return "\n".join([*(line for line, is_needed in imports.items() if is_needed), "", body, ""])


def _grid(grid: gg.Grid) -> str:
    cells = grid.to_array()
    has_plain_rows = len(grid.shape) == 2 and all(len(s) == 1 and s not in " \t\r\n,;" for s in grid.symbols)
    rows = list(map("".join, cells.tolist())) if has_plain_rows else cells.tolist()
    symbols_tell_walls = np.array_equal(grid.mask(list(grid.wall_symbols)), grid.walls)
    arguments = [_listed(list(map(repr, rows)))]
    arguments.append(f"wall={list(grid.wall_symbols) if symbols_tell_walls else _array(grid.walls)}")
    if grid.data:
        arguments.append(
            f"data={{{', '.join(f'{name!r}: {_array(grid.data[name])}' for name in grid.data)}}}"
        )
    arguments += ["markers=False"] * (not grid.markers) + [f"wrap={grid.wrap}"] * any(grid.wrap)
    return "grid = gg.Grid(\n" + "".join(f"    {argument},\n" for argument in arguments) + ")"


def _listed(rows: list[str]) -> str:
    return "[\n" + "".join(f"        {row},\n" for row in rows) + "    ]"


def _array(array: AnyArray) -> str:
    rows = (array.astype(np.uint8) if array.dtype == np.bool_ else array).tolist()
    written = _listed(list(map(repr, rows))).replace("nan", "np.nan").replace("inf", "np.inf")
    return f"np.array({written}, {array.dtype.name!r})"


def _ends(grid: gg.Grid, places: Places) -> str:
    if not isinstance(places, FlatCells):
        return written(places, "gg.")
    return repr(as_argument(positions_of(grid.shape, places.cells)))


def _rule(menu: Menu, choice: Message, grid: gg.Grid) -> str:
    added, budget = menu.added.get(choice["name"]), choice["budget"]
    if isinstance(added, RuleFile):
        rule = f"load_rule({f'{os.path.abspath(added.path)}:{added.name}'!r})"
        if "k" in choice["settings"]:
            rule = f"with_own_k({rule}, {choice['settings']['k']})"
    else:
        rule = written(menu.rule_alone(choice, grid), "gg.")
    if not budget:
        return rule
    counted = (f"{name}={written(value)}" for name, value in meter_of(budget).arguments.items())
    return f"gg.AtMost({budget['k']}, {rule}, {', '.join(counted)})"

"""The files that the page offers to download: the map, and the Python that reproduces a view."""

from __future__ import annotations

import inspect
import io
import os
import shlex
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import numpy as np

import gridgraph as gg
from gridgraph._util.arrays import AnyArray, Ints
from gridgraph.explorer.board import Board, board_of
from gridgraph.explorer.formulation import Formulation
from gridgraph.explorer.menu import GIVEN, RuleFile, arguments_of, is_built_in
from gridgraph.explorer.wire import Message
from gridgraph.grid.kinds import COORDINATES
from gridgraph.grid.symbols import parse_symbols
from gridgraph.move import MOVE_SETS, are_default
from gridgraph.rules.composed import Combined

_MOST_ENDS_AS_OPTIONS = 8
_SAVE = 'gg.save_picture({}, "explored.png")'
_PICTURES = {
    "route": _SAVE.format("gg.plot_route(route) if route else gg.plot_map(grid, start, goal)"),
    "layers": _SAVE.format("gg.plot_layers(grid, rule, start, route=route)"),
    "search": 'gg.animate_search(grid, rule, "explored.gif", start, goal)',
    "savings": """\
for wall in map(tuple, np.argwhere(grid.walls).tolist()):
    cells, walls = grid.to_array().astype(object), grid.walls.copy()
    cells[wall], walls[wall] = {ground!r}, False
    without = gg.Grid(cells, walls, markers=grid.markers, data=grid.data, wrap=grid.wrap)
    cost = gg.distance(without, rule, start, goal)
    if cost is not None and (route is None or cost < route.cost):
        print("Without the wall at", wall, "the cost is", cost)""",
    "compare": "for each in (rule, other):\n    print(gg.compare(grid, each, start, goal))",
}


def map_file(board: Board) -> Message:
    """The map as a file, with a note of the command that reads it back."""
    grid = board.grid
    if "cost" in grid.legend.numbers:
        costs = np.where(grid.walls, np.nan, grid.data["cost"])
        (suffix, content), read, options = _costs_file(costs), gg.Grid.from_costs(costs), ["--costs"]
    else:
        walls = [wall for wall in grid.wall_symbols if wall in parse_symbols(wall)]  # As --wall can name.
        read = gg.Grid(grid.to_array(), walls, markers=grid.markers)
        (suffix, content), options = _symbols_file(read), _symbol_options(read)
    axes = COORDINATES[-len(grid.shape) :]
    options += [f"--wrap-axis={axis}" for axis, wraps in zip(axes, grid.wrap, strict=True) if wraps]
    is_whole = read.data.keys() == grid.data.keys() and np.array_equal(read.walls, grid.walls)
    usual = board_of(read)
    for role, ends, usual_ends in zip(("start", "goal"), board.ends, usual.ends, strict=True):
        if not 0 < len(ends) <= _MOST_ENDS_AS_OPTIONS:
            is_whole = False
        elif usual.note or not np.array_equal(ends, usual_ends):
            options += [f"--{role}={','.join(map(str, end))}" for end in ends.tolist()]
    name = f"explored{suffix}"
    note = f"Open it again with: {shlex.join(['gridgraph', 'explore', name, *options])}"
    if not is_whole:
        note += (
            "\nA map file cannot hold all of this map's walls, data or ends. Save the Python to keep them."
        )
    return _download(name, content, note)


def _download(name: str, content: bytes, note: str = "") -> Message:
    return {"name": name, "content": np.frombuffer(content, np.uint8), "note": note}


def _costs_file(costs: AnyArray) -> tuple[str, bytes]:
    if costs.ndim == 3:
        return _npy_file(costs)
    return ".csv", "".join(",".join(map(repr, row)) + "\n" for row in costs.tolist()).encode()


def _symbols_file(grid: gg.Grid) -> tuple[str, bytes]:
    """Plain rows if they read back as the same cells, which levels or symbols such as a comma can prevent."""
    text, cells = grid.to_text() + "\n", grid.to_array()
    with suppress(gg.GridGraphError):
        if np.array_equal(gg.Grid.from_text(text, list(grid.wall_symbols)).to_array(), cells):
            return ".txt", text.encode()
    return _npy_file(cells)


def _npy_file(array: AnyArray) -> tuple[str, bytes]:
    file = io.BytesIO()
    np.save(file, array)
    return ".npy", file.getvalue()


def _symbol_options(grid: gg.Grid) -> list[str]:
    options = [] if grid.markers else ["--no-markers"]
    if _has_usual_walls(grid):
        return options
    # A comma marks a longer symbol as one.
    return options + [f"--wall={wall}" + "," * (len(wall) > 1) for wall in grid.wall_symbols or [""]]


def _has_usual_walls(grid: gg.Grid) -> bool:
    try:
        return gg.Grid(grid.to_array()).wall_symbols == grid.wall_symbols
    except gg.GridGraphError:
        return False


def python_file(shown: Sequence[Formulation], view: str, given: gg.Rule | RuleFile) -> Message:
    """A script with the map, the ends and the rules in it, which ends by making the view."""
    board = shown[0].board
    imports = ["import gridgraph as gg"]
    lines = [_grid(board.grid), f"start, goal = {_ends(board.ends[0])}, {_ends(board.ends[1])}"]
    for name, each in zip(("rule", "other"), shown, strict=False):
        is_from_file = each.choice["name"] == GIVEN and isinstance(given, RuleFile)
        if is_from_file:
            imports[1:] = ["from gridgraph.io.rule_files import load_rule"]
        lines.append(f"{name} = {_rule(each, given if is_from_file else None)}")
    lines += ["", "route = gg.shortest_path(grid, rule, start, goal)", "print(route)"]
    lines.append(_PICTURES[view].format(ground=board.ground))
    lines += ["", "# In a notebook, gg.explore(grid, rule, start, goal) goes on from here."]
    if any("np." in line for line in lines):
        imports.insert(0, "import numpy as np")
    return _download("explored.py", "\n".join([*imports, "", *lines, ""]).encode())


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


def _ends(positions: Ints) -> str:
    listed = list(map(tuple, positions.tolist()))
    return repr(listed[0] if len(listed) == 1 else listed)


def _rule(shown: Formulation, file: gg.Rule | RuleFile | None) -> str:
    if not isinstance(file, RuleFile):
        return _written(shown.rule)
    loaded = f"load_rule({f'{os.path.abspath(file.path)}:{file.name}'!r})"
    budget = shown.choice["budget"]
    return f"gg.AtMost({budget['k']}, {loaded}, {budget['entering']!r})" if budget else loaded


def _written(value: Any) -> str:
    """Python for a rule or one of its arguments. A class of the user's goes by the name that it has."""
    if isinstance(value, Combined):
        return f"gg.combine({', '.join(map(_written, value.rules))})"
    if isinstance(value, gg.Rule) and is_built_in(value):
        arguments = [(name, each) for name, each in arguments_of(value).items() if not are_default(each)]
        usual: dict[str, Any] = {"unbreakable": [], "heading": None}
        given = (f"{name}={_written(each)}" for name, each in arguments if each != usual.get(name, ...))
        return f"gg.{type(value).__name__}({', '.join(given)})"
    if isinstance(value, gg.Rule):
        names = [name for name in inspect.signature(type(value)).parameters if name in vars(value)]
        return f"{type(value).__name__}({', '.join(f'{n}={_written(vars(value)[n])}' for n in names)})"
    if isinstance(value, tuple) and value and isinstance(value[0], gg.Move):
        named = (f"gg.{name}" for name, moves in MOVE_SETS.items() if moves == value)
        return next(named, f"[{', '.join(map(_written, value))}]")
    return f"gg.{value!r}" if isinstance(value, gg.Move) else repr(value)

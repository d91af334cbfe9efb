"""Draw a map and a route as text."""

import os
import shutil
import sys

import click
import numpy as np

from gridgraph._util.arrays import AnyArray, Ints
from gridgraph._util.columns import wrap_phrases
from gridgraph.draw.sketch import block_to_fit, terrain_labels, wall_shares
from gridgraph.errors import InputError, brief
from gridgraph.grid import Grid
from gridgraph.route import Route

OPEN, MIXED, WALL, ROUTE, BROKEN, START, GOAL = ".:#*XSG"
_MEANINGS = {START: "start", GOAL: "goal", ROUTE: "route", BROKEN: "broken wall", WALL: "wall"}
_STYLES = {
    OPEN: click.style(OPEN, dim=True),
    MIXED: click.style(MIXED, dim=True),
    ROUTE: click.style(ROUTE, fg="cyan", bold=True),
    BROKEN: click.style(BROKEN, fg="yellow", bold=True, reverse=True),
    START: click.style(START, bold=True, reverse=True),
    GOAL: click.style(GOAL, bold=True, reverse=True),
}
_PIPE_WINDOW = (80, 60)  # Columns and lines, when there is no terminal to measure.
_LINES_FOR_TEXT = 6  # What is printed around a map should stay on the screen with it.
_FEWEST_LINES = 8


def draw_map(
    grid: Grid,
    route: Route | None = None,
    *,
    width: int | None = None,
    height: int | None = None,
    color: bool = False,
    ends: tuple[Ints, Ints] | None = None,
    legend: bool = False,
) -> str:
    """The map in at most `width` columns and `height` lines, which default to the terminal's.

    A larger map is scaled down, and a mark wins over the cells that share its character. `ends` holds
    (n, 2) arrays of the starts and goals to mark when there is no route. `legend` adds a key below.

    >>> import gridgraph as gg
    >>> grid = gg.Grid(["010", "010", "000"])
    >>> print(draw_map(grid, gg.shortest_path(grid, gg.BreakWalls(1), goal=(0, 2))))
    S X G
    . # .
    . . .
    """
    height, width = _room(height, width)
    block = block_to_fit(grid.shape, (height, width))
    marks = _marks(route, ends)
    chars = _cells(grid, keep_markers=not marks) if block == (1, 1) else _shades(grid, block)
    for mark, positions in marks:
        chars[positions[:, 0] // block[0], positions[:, 1] // block[1]] = mark
    # A character is about half as wide as it is tall, so a gap makes the cells square.
    gap = " " if block == (1, 1) and 2 * grid.shape[1] - 1 <= width else ""
    text = "\n".join(map(gap.join, chars.tolist()))
    key = _legend(text, block, width) if legend else []
    return "\n".join([text.translate(str.maketrans(_STYLES)) if color else text, *key])


def wants_color() -> bool:
    """Is standard output a terminal whose user has not turned colour off?"""
    return sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def _room(height: int | None, width: int | None) -> tuple[int, int]:
    window = shutil.get_terminal_size(_PIPE_WINDOW)
    height = max(window.lines - _LINES_FOR_TEXT, _FEWEST_LINES) if height is None else height
    width = window.columns if width is None else width
    if not all(isinstance(side, int | np.integer) and side >= 1 for side in (height, width)):
        raise InputError(f"width and height must be whole numbers from 1, not {brief((width, height))}")
    return height, width


def _cells(grid: Grid, keep_markers: bool) -> AnyArray:
    """Terrain keeps its own symbol, if that is one plain character that cannot pass for a mark."""
    reserved = set(_MEANINGS) - ({START, GOAL} if keep_markers and grid.markers else set())
    labels = terrain_labels(grid.symbols, grid.wall_symbols)
    by_code = [
        WALL
        if symbol in grid.wall_symbols
        else label
        if len(label) == 1 and label.isascii() and label not in reserved
        else OPEN
        for symbol, label in zip(grid.symbols, labels, strict=True)
    ]
    chars: AnyArray = np.array(by_code)[grid.codes]
    return chars


def _shades(grid: Grid, block: tuple[int, int]) -> AnyArray:
    chars: AnyArray = np.array([OPEN, MIXED, WALL])[np.digitize(wall_shares(grid.walls, block), (0.15, 0.75))]
    return chars


def _marks(route: Route | None, ends: tuple[Ints, Ints] | None) -> list[tuple[str, Ints]]:
    """Each mark and where it goes. A later one covers an earlier one."""
    if route is not None:
        return [(ROUTE, route.path), (BROKEN, route.broken), (GOAL, route.path[-1:]), (START, route.path[:1])]
    return [] if ends is None else [(GOAL, ends[1]), (START, ends[0])]


def _legend(drawing: str, block: tuple[int, int], width: int) -> list[str]:
    entries = [f"{char} {meaning}" for char, meaning in _MEANINGS.items() if char in drawing]
    if block != (1, 1):
        entries += [f"{MIXED} partly wall"] * (MIXED in drawing)
        entries.append(f"(one character is {block[0]} x {block[1]} cells)")
    return wrap_phrases(entries, "   ", width).splitlines()

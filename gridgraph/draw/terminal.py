"""Draw a map and a route as text."""

import os
import shutil
import sys
from itertools import chain
from typing import Any, NamedTuple

import click
import numpy as np

from gridgraph._util.arrays import AnyArray, Ints
from gridgraph._util.columns import wrap_phrases
from gridgraph._util.words import rounded
from gridgraph.draw import trail
from gridgraph.draw.shading import Shade, Shading, mask_strengths, masks_of, shading_of
from gridgraph.draw.sketch import block_to_fit, level_of, terrain_labels, wall_shares
from gridgraph.draw.trail import Mark
from gridgraph.errors import InputError, brief, printable
from gridgraph.grid import Grid
from gridgraph.route import Route

OPEN, MIXED, WALL = ".:#"
SHADES = ".,-="
MASKS = "~%&;"
_ROUTE, _ENTERED = "route", "@$+!"
_MARKS = {
    trail.START: "S",
    trail.GOAL: "G",
    _ROUTE: "*",
    trail.BROKEN: "X",
    **dict(zip(trail.ENTERED, _ENTERED, strict=True)),
    trail.PORTAL: "O",
    trail.CLIMB: "^",
}
_STYLES: dict[str, dict[str, Any]] = {
    OPEN + MIXED: {"dim": True},
    MASKS: {"fg": "blue"},
    "*O^": {"fg": "cyan", "bold": True},
    "X" + _ENTERED: {"fg": "yellow", "bold": True, "reverse": True},
    "SG": {"bold": True, "reverse": True},
}
_BETWEEN_LEVELS = "   "
_FAINTEST_MASK = 0.3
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
    shade: Shade = True,
) -> str:
    """The map in at most `width` columns and `height` lines, which default to the terminal's.

    A larger map is scaled down, and a mark wins over the cells that share its character. `ends` holds
    arrays of the starts and goals to mark when there is no route. `legend` adds a key below. `shade` is as
    for `plot_map`.

    >>> import gridgraph as gg
    >>> grid = gg.Grid(["010", "010", "000"])
    >>> print(draw_map(grid, gg.shortest_path(grid, gg.BreakWalls(1), goal=(0, 2))))
    S X G
    . # .
    . . .
    """
    height, width = _room(height, width)
    marks = _marks(route, ends)
    page = _arrange(grid, marks, height, width)
    shading = shading_of(grid, shade)
    meanings = _meanings(grid, marks)
    panels = [_panel(grid, level, page.block, shading, marks, meanings) for level in page.levels]
    lines = _side_by_side(grid, page, panels, _styles(meanings) if color else {})
    if legend:
        lines += _legend(grid, page, shading, meanings, set("".join(map("".join, chain(*panels)))), width)
    return "\n".join(lines)


def characters(grid: Grid, route: Route | None, ends: tuple[Ints, Ints]) -> tuple[AnyArray, dict[str, str]]:
    """What `draw_map` puts on each cell when it has room, unshaded, and what those characters mean."""
    marks = _marks(route, ends)
    meanings = _meanings(grid, marks)
    levels = [_panel(grid, level, (1, 1), None, marks, meanings) for level in range(trail.level_count(grid))]
    drawn = np.reshape(levels, grid.shape)
    return drawn, {char: meaning for char, meaning in meanings.items() if char in drawn}


def _marks(route: Route | None, ends: tuple[Ints, Ints] | None) -> list[Mark]:
    if route is None:
        return [] if ends is None else trail.marks_of_ends(*ends)
    return [Mark(_ROUTE, _ROUTE, route.path), *trail.Trail(route).marks()]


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


class _Page(NamedTuple):
    """How a map's levels share the window."""

    levels: list[int]
    across: int
    block: tuple[int, int]
    gap: str  # A character is about half as wide as it is tall, so a gap makes the cells square.


def _arrange(grid: Grid, marks: list[Mark], height: int, width: int) -> _Page:
    """As many levels as can be read, each as large as it can be."""

    def page(levels: list[int], across: int, room: tuple[int, int]) -> _Page:
        block = block_to_fit(grid.shape, room)
        return _Page(levels, across, block, " " * (block == (1, 1) and 2 * grid.shape[-1] - 1 <= room[1]))

    if len(grid.shape) == 2:
        return page([0], 1, (height, width))
    places = [mark.positions for mark in marks]
    narrowest, lowest = len(_title(grid.shape[0] - 1)), min(grid.shape[1], _FEWEST_LINES - 1)
    for most in range(trail.MOST_PANELS, 0, -1):
        levels, pages = trail.levels_to_show(grid, places, most), []
        for across in range(len(levels), 0, -1):
            lines = height // -(-len(levels) // across) - 1
            columns = (width + len(_BETWEEN_LEVELS)) // across - len(_BETWEEN_LEVELS)
            if lines >= lowest and columns >= narrowest:
                pages.append(page(levels, across, (lines, columns)))
        if pages:
            return min(pages, key=lambda page: (page.block[0] * page.block[1], not page.gap))
    return page(levels, 1, (max(height - 1, 1), width))


def _title(level: int) -> str:
    return f"level {level}"


def _meanings(grid: Grid, marks: list[Mark]) -> dict[str, str]:
    """The characters that mean something in this drawing, in the order of its key."""
    used = {trail.START, trail.GOAL, _ROUTE, trail.BROKEN, *(mark.kind for mark in marks)}
    labels = {mark.kind: mark.label for mark in marks}
    meanings = {char: labels.get(kind, kind) for kind, char in _MARKS.items() if kind in used}
    return (
        meanings
        | {WALL: "wall"}
        | {char: name for char, (name, _) in zip(MASKS, masks_of(grid), strict=False)}
    )


def _panel(
    grid: Grid,
    level: int,
    block: tuple[int, int],
    shading: Shading | None,
    marks: list[Mark],
    meanings: dict[str, str],
) -> list[list[str]]:
    """The characters of one level. From the bottom up: shades, terrain, walls, masks and marks."""
    walls = np.digitize(wall_shares(level_of(grid.walls, level), block), (0.15, 0.75))
    chars = np.full(walls.shape, OPEN)
    if shading:
        chars[:] = np.array([*SHADES, SHADES[-1]])[(shading.depths(level, block) * len(SHADES)).astype(int)]
    if block == (1, 1):
        reserved = {*meanings, *SHADES * bool(shading)} - (set("SG") if grid.markers and not marks else set())
        labels = _terrain(grid, reserved)[level_of(grid.codes, level)]
        chars = np.where(labels != "", labels, chars)
    chars = np.where(walls, np.array([OPEN, MIXED, WALL])[walls], chars)
    for char, (name, _) in zip(MASKS, masks_of(grid), strict=False):
        chars[mask_strengths(grid, name, level, block) >= _FAINTEST_MASK] = char
    for mark in trail.on_level(marks, level):
        chars[mark.positions[:, 0] // block[0], mark.positions[:, 1] // block[1]] = _MARKS[mark.kind]
    rows: list[list[str]] = chars.tolist()
    return rows


def _terrain(grid: Grid, reserved: set[str]) -> AnyArray:
    """Terrain keeps its own symbol, if that is one plain character that cannot pass for a mark."""
    labels = terrain_labels(grid.symbols, grid.wall_symbols)
    return np.array(
        [label * (len(label) == 1 and label.isascii() and label not in reserved) for label in labels]
    )


def _styles(meanings: dict[str, str]) -> dict[int, str]:
    used = {*meanings, OPEN, MIXED}
    return {
        ord(char): click.style(char, **style)
        for chars, style in _STYLES.items()
        for char in used & set(chars)
    }


def _side_by_side(
    grid: Grid, page: _Page, panels: list[list[list[str]]], styles: dict[int, str]
) -> list[str]:
    texts = [list(map(page.gap.join, panel)) for panel in panels]
    if len(grid.shape) == 2:
        return [line.translate(styles) for line in texts[0]]
    width = max(len(texts[0][0]), len(_title(max(page.levels))))
    columns = [
        [_title(level).ljust(width), *(line.ljust(width).translate(styles) for line in text)]
        for level, text in zip(page.levels, texts, strict=True)
    ]
    return [
        _BETWEEN_LEVELS.join(parts).rstrip()
        for first in range(0, len(columns), page.across)
        for parts in zip(*columns[first : first + page.across], strict=True)
    ]


def _legend(
    grid: Grid, page: _Page, shading: Shading | None, meanings: dict[str, str], drawn: set[str], width: int
) -> list[str]:
    entries = [f"{char} {meaning}" for char, meaning in meanings.items() if char in drawn]
    if shading and drawn & set(SHADES):
        span = f"from {rounded(shading.low, digits=3)} to {rounded(shading.high, digits=3)}"
        entries.append(" ".join(filter(None, (SHADES, shading.name, span, "or more" * shading.is_clipped))))
    if page.block != (1, 1):
        if MIXED in drawn:
            entries.append(f"{MIXED} partly wall")
        entries.append(f"(one character is {page.block[0]} x {page.block[1]} cells)")
    if note := trail.levels_note(grid, page.levels):
        entries.append(f"({note})")
    return wrap_phrases(list(map(printable, entries)), "   ", width).splitlines()

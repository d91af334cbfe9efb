"""A map on matplotlib's axes: its cells, the text on them, and the lines and marks over them."""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import TYPE_CHECKING

import numpy as np

from gridgraph._util.arrays import AnyArray
from gridgraph.draw import sketch, trail
from gridgraph.draw.plot.canvas import LITERAL, figure_or_new, legible, points_per_unit
from gridgraph.draw.shading import (
    ENTERED_COLORS,
    MASK_OPACITY,
    Shading,
    mask_strengths,
    masks_of,
    ramp_colors,
)
from gridgraph.draw.sketch import rgb
from gridgraph.draw.trail import Mark
from gridgraph.grid import Grid
from gridgraph.grid.symbols import MARKERS

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure
    from matplotlib.lines import Line2D

_MOST_ELONGATED = 40  # A thinner map is stretched, or it would vanish.
_FINE_DETAIL = 150  # Past this many cells on a side the walls are paler, so that a thin route stands out.
_MOST_VECTOR_POINTS = 20_000
_TERRAIN_COLOR = "#d9b56f"
_MARKERS = {  # The shape, its fill, its rim and its relative size. A later one covers an earlier one.
    trail.CLIMB: ("^", "white", sketch.ROUTE_COLOR, 0.85),
    trail.PORTAL: ("h", "white", sketch.ROUTE_COLOR, 0.95),
    trail.ENTERED[0]: ("D", ENTERED_COLORS[0], "white", 0.75),
    trail.ENTERED[1]: ("P", ENTERED_COLORS[1], "white", 0.9),
    trail.ENTERED[2]: ("v", ENTERED_COLORS[2], "white", 0.85),
    trail.ENTERED[3]: ("*", ENTERED_COLORS[3], "white", 1.1),
    trail.GOAL: ("s", sketch.GOAL_COLOR, sketch.INK_COLOR, 1),
    trail.BROKEN: ("X", sketch.BROKEN_COLOR, "white", 1.15),
    trail.START: ("o", sketch.START_COLOR, sketch.INK_COLOR, 1),
}


def panel_grid(shape: tuple[int, ...], panels: int, figure: Figure | None) -> tuple[Figure, list[Axes]]:
    """Arrange the panels so that each is as large as it can be on a page."""
    width, height = map_inches(shape, 10)

    def scale(columns: int) -> float:
        return min(10 / (columns * max(width, 1.6)), 7.5 / (math.ceil(panels / columns) * (height + 0.3)), 1)

    columns = max(range(panels, 0, -1), key=lambda columns: (scale(columns), -(-panels % columns)))
    rows, shrink = math.ceil(panels / columns), scale(columns)
    inches = max(columns * (max(width * shrink, 1.6) + 0.15), 3.6), rows * (height * shrink + 0.4) + 1.35
    figure = figure_or_new(figure, inches)
    slots = figure.add_gridspec(rows, columns)
    return figure, [figure.add_subplot(slots[panel]) for panel in range(panels)]


def label_terrain(ax: Axes, grid: Grid, level: int, cell: float, hide_markers: bool = True) -> None:
    """Write each terrain's symbol in the corner of its cells, clear of a route through their centres."""
    if max(grid.shape[-2:]) <= sketch.MOST_LABELLED_CELLS:
        labels = np.array(
            [label * (legible(label) == label) for label in _labels(grid, hide_markers)], object
        )
        codes, walls = (sketch.level_of(array, level) for array in (grid.codes, grid.walls))
        write_on_cells(ax, labels[codes], walls, 0.5 * cell, offset=-0.27)


def _labels(grid: Grid, hide_markers: bool) -> list[str]:
    hidden = MARKERS if hide_markers and grid.markers else ()
    return sketch.terrain_labels(grid.symbols, {*grid.wall_symbols, *hidden})


def map_inches(shape: tuple[int, ...], longest: float) -> tuple[float, float]:
    """A width and height for a map, with cells of at most half an inch."""
    rows, cols = shape[-2:]
    cell = min(0.5, longest / max(rows, cols))
    return max(cols * cell, longest / _MOST_ELONGATED), max(rows * cell, longest / _MOST_ELONGATED)


def blend(under: AnyArray, over: AnyArray, share: AnyArray) -> AnyArray:
    """RGB colours from 0 to 255, each with its `share` of `over`."""
    mixed: AnyArray = under + (over - under) * share[..., None]
    return mixed.round().astype(np.uint8)


def map_colors(grid: Grid, level: int, block: tuple[int, int], shading: Shading | None = None) -> AnyArray:
    """An RGB pixel for each block of a level."""
    if shading:
        palette = ramp_colors(np.linspace(0, 1, 256))
        ground = palette[(shading.depths(level, block) * 255).astype(np.uint8)]
    else:
        ground = _terrain_colors(grid, level, block)
    strength = 1 if shading or grid.data or max(grid.shape[-2:]) <= _FINE_DETAIL else 0.55
    walls = sketch.wall_shares(sketch.level_of(grid.walls, level), block)
    return with_masks(blend(ground, rgb(sketch.WALL_COLOR), walls * strength), grid, level, block)


def _terrain_colors(grid: Grid, level: int, block: tuple[int, int]) -> AnyArray:
    """Each kind of terrain has its own tint, deeper for a higher number."""
    plain = rgb(sketch.OPEN_COLOR)
    terrain = sorted(filter(None, _labels(grid, hide_markers=True)), key=lambda label: (len(label), label))
    depths = {symbol: (rank + 1) / len(terrain) for rank, symbol in enumerate(terrain)}
    tints = blend(plain, rgb(_TERRAIN_COLOR), np.array([depths.get(symbol, 0) for symbol in grid.symbols]))
    if not terrain:
        return plain
    ground: AnyArray = tints[sketch.level_of(grid.codes, level)[:: block[0], :: block[1]]]
    for name, _ in masks_of(grid):  # A tint would muddy the mask's colour.
        ground = blend(ground, plain, mask_strengths(grid, name, level, block))
    return ground


def with_masks(
    colors: AnyArray, grid: Grid, level: int, block: tuple[int, int], pale: bool = False
) -> AnyArray:
    """A pale mask is a veil, which shows on any colour and lets that colour through."""
    for name, color in masks_of(grid):
        paint, opacity = ((rgb(color) + 255) / 2, 0.6) if pale else (rgb(color), MASK_OPACITY)
        colors = blend(colors, paint, mask_strengths(grid, name, level, block) * opacity)
    return colors


def name_masks(ax: Axes, grid: Grid) -> None:
    """Give each mask an entry in the key."""
    for name, color in masks_of(grid):
        ax.plot([], [], "s", color=color, label=legible(name))


def add_color_bar(axes: list[Axes], shading: Shading) -> None:
    from matplotlib.cm import ScalarMappable
    from matplotlib.colors import ListedColormap, Normalize

    shades = ListedColormap(ramp_colors(np.linspace(0, 1, 256)) / 255)
    is_even = shading.high == shading.low
    scale = ScalarMappable(Normalize(shading.low, shading.high + is_even), shades)
    bar = axes[0].figure.colorbar(
        scale, ax=axes, shrink=0.75, aspect=25, pad=0.03, extend="max" if shading.is_clipped else "neither"
    )
    bar.set_label(legible(shading.name), fontsize=9, **LITERAL)
    bar.ax.tick_params(labelsize=8)
    bar.ax.spines[:].set_color("#999999")


def show_cells(ax: Axes, colors: AnyArray, shape: tuple[int, ...]) -> float:
    """Fill the axes with a map's pixels, and return about how many points wide a cell is."""
    from matplotlib.ticker import MaxNLocator

    rows, cols = shape = shape[-2:]
    stretch = float(np.clip(rows / cols, 1 / _MOST_ELONGATED, _MOST_ELONGATED)) * cols / rows
    ax.imshow(
        colors,
        extent=(-0.5, cols - 0.5, rows - 0.5, -0.5),
        origin="upper",
        aspect=stretch,
        interpolation="nearest" if max(shape) <= _FINE_DETAIL else "hanning",
    )
    for axis, share in ((ax.xaxis, cols / (rows * stretch)), (ax.yaxis, rows * stretch / cols)):
        axis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10], min_n_ticks=1))
        if share < 0.1 and min(shape) > 1:  # There is no room for a second label.
            axis.set_ticks([0])
    ax.xaxis.tick_top()
    ax.tick_params(labelsize=8, length=0, pad=5, labelcolor="#666666")
    ax.spines[:].set_color("#999999")
    ax.spines[:].set_zorder(1)
    ax.grid(False)
    return points_per_unit(ax, cols, rows * stretch)


def write_on_cells(ax: Axes, texts: AnyArray, dark: AnyArray, cell: float, offset: float = 0) -> None:
    """Write a string on each cell, in white where it is `dark`, if they would be large enough to read."""
    size = min(cell * min(0.6, 1.25 / max(1, *map(len, texts.flat))), 11)
    if size < 4.5:
        return
    for row, col in np.argwhere(texts != ""):
        color = "white" if dark[row, col] else sketch.INK_COLOR
        text = ax.text(
            col + offset,
            row + offset,
            texts[row, col],
            size=size,
            color=color,
            ha="center",
            va="center_baseline",
            **LITERAL,
        )
        text.set(in_layout=False, zorder=6)


def trace(ax: Axes, path: AnyArray, cell: float, color: str, thickness: float = 1) -> Line2D:
    """Draw a line through (row, col) points. A row of NaN is a gap."""
    turns = np.ones(len(path), np.bool_)
    turns[1:-1] = (np.diff(path, 2, axis=0) != 0).any(axis=1)
    rows, cols = path[turns].T
    # A route that winds through much of a large map would be a blot in a thick line.
    thinnest = 1.6 if len(rows) < _MOST_VECTOR_POINTS / 10 else 0.7
    [line] = ax.plot(
        cols,
        rows,
        color=color,
        linewidth=max(min(0.3 * cell, 4.5) * thickness, thinnest),
        solid_capstyle="round",
        label="route",
        zorder=3,
        clip_on=False,
        rasterized=len(rows) > _MOST_VECTOR_POINTS,
    )
    return line


def draw_arrows(ax: Axes, path: AnyArray, cell: float, color: str, along: float = 0.5) -> None:
    """Show which way a line through (row, col) points runs."""
    from matplotlib.markers import MarkerStyle

    centres, headings = trail.arrows(path, cell, along)
    rise = -1 if ax.yaxis_inverted() else 1
    angles = np.degrees(np.arctan2(rise * headings[:, 0], headings[:, 1]))
    for angle in np.unique(angles):
        ax.plot(
            *centres[angles == angle].T[::-1],
            linestyle="",
            marker=MarkerStyle(">").rotated(deg=angle),
            markersize=np.clip(0.62 * cell, 9, 12.5),
            color=color,
            markeredgecolor="white",
            markeredgewidth=0.5,
            label="_arrows",  # The underscore keeps it out of the key.
            zorder=3.5,
            clip_on=False,
        )


def draw_marks(ax: Axes, marks: Iterable[Mark], cell: float) -> None:
    """Put each mark on the (row, col) of its positions."""
    marks = [mark for mark in marks if len(mark.positions)]
    broken = [mark.positions[-1] for mark in marks if mark.kind == trail.BROKEN]
    for kind, label, positions in marks:
        shape, fill, rim, scale = _MARKERS[kind]
        if kind == trail.GOAL and broken and (positions[0] == broken[0]).all():
            scale *= 1.4  # A goal in a wall must show around its cross.
        size = float(np.clip(0.75 * cell, 9 if len(positions) <= 50 else 4, 17))
        ax.plot(
            positions[:, -1],
            positions[:, -2],
            shape,
            markersize=size * scale,
            markerfacecolor=fill,
            markeredgecolor=rim,
            markeredgewidth=size / (7 if fill == "white" else 14),
            label=legible(label),
            zorder=4 + list(_MARKERS).index(kind) / 10,
            clip_on=False,
            rasterized=len(positions) > _MOST_VECTOR_POINTS,
        )

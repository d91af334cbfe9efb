"""Pictures of a map and of a route on it."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from gridgraph._util.arrays import AnyArray, Floats, Ints
from gridgraph.draw import sketch
from gridgraph.draw.plot.canvas import (
    LITERAL,
    axes_or_new,
    legend_below,
    legible,
    points_per_unit,
    require_kind,
)
from gridgraph.errors import InputError
from gridgraph.grid import Grid
from gridgraph.grid.places import Places, as_cells, positions_of
from gridgraph.grid.symbols import MARKERS
from gridgraph.route import Route

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MOST_PIXELS = 1024  # On a side. A larger map is averaged in blocks.
_MOST_ELONGATED = 40  # A thinner map is stretched, or it would vanish.
_FINE_DETAIL = 150  # Past this many cells on a side the walls are paler, so that a thin route stands out.
_MOST_VECTOR_POINTS = 20_000
_TERRAIN_COLOR = "#d9b56f"
_MARKERS = {
    "broken wall": ("X", sketch.BROKEN_COLOR, "white"),
    "goal": ("s", sketch.GOAL_COLOR, sketch.INK_COLOR),
    "start": ("o", sketch.START_COLOR, sketch.INK_COLOR),
}


def plot_map(
    grid: Grid, start: Places | None = None, goal: Places | None = None, *, ax: Axes | None = None
) -> Axes:
    """Draw a map, and mark the ends that are given. x is the column and y is the row."""
    ends = {
        role: positions_of(require_kind(grid, Grid).shape, as_cells(grid, places, f"the {role}"))
        for role, places in (("start", start), ("goal", goal))
        if places is not None
    }
    ax, cell = _map_axes(require_kind(grid, Grid), ax, hide_markers=bool(ends))
    for role, positions in ends.items():
        mark(ax, role, positions, cell)
    legend_below(ax)
    return ax


def plot_route(route: Route, *, ax: Axes | None = None) -> Axes:
    """Draw a route on its map, with a cross on each wall that it breaks."""
    require_kind(route, Route, "; without a route, plot_map(grid) draws the map")
    ax, cell = _map_axes(route.grid, ax, hide_markers=True)
    mark(ax, "start", route.path[:1], cell)
    mark(ax, "goal", route.path[-1:], cell)
    trace(ax, route.path, cell, sketch.ROUTE_COLOR)
    mark(ax, "broken wall", route.broken, cell)
    ax.set_title(route.summary(), fontsize=11, pad=8)
    legend_below(ax)
    return ax


def require_route_on(grid: Grid, route: Route | None) -> None:
    if route is not None and require_kind(route, Route).grid != grid:
        raise InputError("the route was found on another grid")


def _map_axes(grid: Grid, ax: Axes | None, hide_markers: bool) -> tuple[Axes, float]:
    width, height = map_inches(grid.shape, 7)
    ax = axes_or_new(ax, (max(width + 0.6, 4.2), height + 1))
    cell = show_cells(ax, map_colors(grid, block_for(grid.shape)), grid.shape)
    label_terrain(ax, grid, cell, hide_markers)
    return ax, cell


def label_terrain(ax: Axes, grid: Grid, cell: float, hide_markers: bool = True) -> None:
    """Write each terrain's symbol in the corner of its cells, clear of a route through their centres."""
    if max(grid.shape) <= sketch.MOST_LABELLED_CELLS:
        labels = np.array(
            [label * (legible(label) == label) for label in _labels(grid, hide_markers)], object
        )
        write_on_cells(ax, labels[grid.codes], grid.walls, 0.5 * cell, offset=-0.27)


def _labels(grid: Grid, hide_markers: bool) -> list[str]:
    hidden = MARKERS if hide_markers and grid.markers else ()
    return sketch.terrain_labels(grid.symbols, {*grid.wall_symbols, *hidden})


def map_inches(shape: tuple[int, ...], longest: float) -> tuple[float, float]:
    """A width and height for a map, with cells of at most half an inch."""
    cell = min(0.5, longest / max(shape))
    return max(shape[1] * cell, longest / _MOST_ELONGATED), max(shape[0] * cell, longest / _MOST_ELONGATED)


def block_for(shape: tuple[int, ...], pixels: int = _MOST_PIXELS) -> tuple[int, int]:
    return sketch.block_to_fit(shape, (pixels, pixels))


def rgb(color: str) -> Floats:
    return np.array(list(bytes.fromhex(color[1:])), np.float64)


def blend(under: AnyArray, over: AnyArray, share: AnyArray) -> AnyArray:
    """RGB colours from 0 to 255, each with its `share` of `over`."""
    mixed: AnyArray = under + (over - under) * share[..., None]
    return mixed.round().astype(np.uint8)


def map_colors(grid: Grid, block: tuple[int, int]) -> AnyArray:
    """An RGB pixel for each block. Each kind of terrain has its own tint, deeper for a higher number."""
    plain, wall = rgb(sketch.OPEN_COLOR), rgb(sketch.WALL_COLOR)
    strength = 1 if max(grid.shape) <= _FINE_DETAIL else 0.55
    terrain = sorted(filter(None, _labels(grid, hide_markers=True)), key=lambda label: (len(label), label))
    depths = {symbol: (rank + 1) / len(terrain) for rank, symbol in enumerate(terrain)}
    ground = blend(plain, rgb(_TERRAIN_COLOR), np.array([depths.get(symbol, 0) for symbol in grid.symbols]))
    under = ground[grid.codes[:: block[0], :: block[1]]] if terrain else plain
    return blend(under, wall, sketch.wall_shares(grid.walls, block) * strength)


def show_cells(ax: Axes, colors: AnyArray, shape: tuple[int, ...]) -> float:
    """Fill the axes with a map's pixels, and return about how many points wide a cell is."""
    from matplotlib.ticker import MaxNLocator

    rows, cols = shape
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


def trace(ax: Axes, path: AnyArray, cell: float, color: str) -> None:
    """Draw a line through (row, col) points. A row of NaN is a gap."""
    turns = np.ones(len(path), np.bool_)
    turns[1:-1] = (np.diff(path, 2, axis=0) != 0).any(axis=1)
    rows, cols = path[turns].T
    # A route that winds through much of a large map would be a blot in a thick line.
    thinnest = 1.6 if len(rows) < _MOST_VECTOR_POINTS / 10 else 0.7
    ax.plot(
        cols,
        rows,
        color=color,
        linewidth=np.clip(0.3 * cell, thinnest, 4.5),
        solid_capstyle="round",
        label="route",
        zorder=3,
        clip_on=False,
        rasterized=len(rows) > _MOST_VECTOR_POINTS,
    )


def mark(ax: Axes, role: str, positions: Ints | Floats, cell: float) -> None:
    """Put the marker of the start, the goal or a broken wall on (row, col) points."""
    if len(positions) == 0:
        return
    shape, fill, rim = _MARKERS[role]
    size = float(np.clip(0.75 * cell, 9 if len(positions) <= 50 else 4, 17))
    style: dict[str, Any] = {"markerfacecolor": fill, "markeredgecolor": rim, "markeredgewidth": size / 14}
    if role == "broken wall":
        size *= 1.15
    ax.plot(
        positions[:, 1],
        positions[:, 0],
        shape,
        markersize=size,
        label=role,
        zorder={"goal": 4, "start": 4.2}.get(role, 4.1),
        clip_on=False,
        rasterized=len(positions) > _MOST_VECTOR_POINTS,
        **style,
    )

"""Pictures of a map and of a route on it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from gridgraph.draw import sketch, trail
from gridgraph.draw.plot import cells
from gridgraph.draw.plot.canvas import LITERAL, axes_or_new, legend_below, legible, require_kind
from gridgraph.draw.shading import Shade, Shading, shading_of
from gridgraph.draw.trail import Mark, Trail
from gridgraph.errors import InputError
from gridgraph.grid import Grid
from gridgraph.grid.places import Places, Region, apart, as_cells, positions_of, start_cells
from gridgraph.route import Route

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MOST_PIXELS = 1024  # On a side. A larger map is averaged in blocks.


def plot_map(
    grid: Grid,
    start: Places | None = None,
    goal: Places | None = None,
    *,
    shade: Shade = True,
    levels: Sequence[int] | None = None,
    title: str = "",
    ax: Axes | None = None,
) -> Axes:
    """Draw a map, and mark the ends that are given. x is the column and y is the row.

    Masks are drawn in colour. The ground is shaded by the grid's costs, or else by its first numbers.
    `shade` names other numbers in its data, or is an array of them, or False for none.

    A 3-D grid gets a panel for each level, or for up to 12 of them, and the first panel is returned.
    `levels` chooses others. With `ax`, there is room for only one.
    """
    require_kind(grid, Grid)
    start, goal = apart(grid, start, goal)
    marks = []
    for role, places in (trail.START, start), (trail.GOAL, goal):
        if places is not None:
            only_open = role == trail.START and isinstance(places, Region)
            ends = start_cells(grid, places) if only_open else as_cells(grid, places, f"the {role}")
            marks.append(Mark(role, role, positions_of(grid.shape, ends)))
    return _plot(grid, marks, None, shading_of(grid, shade), levels, title, ax)


def plot_route(
    route: Route,
    *,
    shade: Shade = True,
    levels: Sequence[int] | None = None,
    title: str | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw a route on its map, and mark the walls that it breaks and the masks' cells that it enters.

    The keywords are those of `plot_map`. The title defaults to the route's summary.
    """
    require_kind(route, Route, "; without a route, plot_map(grid) draws the map")
    drawn, title = Trail(route), route.summary() if title is None else title
    return _plot(route.grid, drawn.marks()[::-1], drawn, shading_of(route.grid, shade), levels, title, ax)


def require_route_on(grid: Grid, route: Route | None) -> None:
    if route is not None and require_kind(route, Route).grid != grid:
        raise InputError("the route was found on another grid")


def _plot(
    grid: Grid,
    marks: list[Mark],
    route: Trail | None,
    shading: Shading | None,
    levels: Sequence[int] | None,
    title: str,
    given: Axes | None,
) -> Axes:
    places = [route.path] if route else [mark.positions for mark in marks]
    shown = trail.levels_to_show(grid, places) if levels is None else trail.checked_levels(grid, levels)
    axes = _axes_for(grid, len(shown), shading is not None, given)
    for ax, level in zip(axes, shown, strict=True):
        draw_level(ax, grid, level, marks, route, shading, _MOST_PIXELS // (1 if len(shown) == 1 else 2))
    cells.name_masks(axes[-1], grid)
    if shading:
        cells.add_color_bar(axes, shading)
    _add_titles(axes, grid, shown, title)
    legend_below(axes)
    return axes[0]


def draw_level(
    ax: Axes,
    grid: Grid,
    level: int,
    marks: list[Mark],
    route: Trail | None,
    shading: Shading | None,
    pixels: int = _MOST_PIXELS,
) -> None:
    block = sketch.block_to_fit(grid.shape, (pixels, pixels))
    cell = cells.show_cells(ax, cells.map_colors(grid, level, block, shading), grid.shape)
    cells.label_terrain(ax, grid, level, cell, hide_markers=bool(marks))
    cells.draw_marks(ax, trail.on_level(marks, level), cell)
    if route:
        _trace(ax, route, level, cell, needs_rim=shading is not None)


def _axes_for(grid: Grid, panels: int, has_bar: bool, given: Axes | None) -> list[Axes]:
    if panels == 1:
        width, height = cells.map_inches(grid.shape, 7)
        if has_bar:
            width, height = width + 0.9, max(height, 1.2)
        return [axes_or_new(given, (max(width + 0.6, 4.2), height + 1))]
    if given is not None:
        raise InputError("each level needs a panel, and ax= is only one; leave it out, or choose levels=[n]")
    return cells.panel_grid(grid.shape, panels, None)[1]


def _trace(ax: Axes, route: Trail, level: int, cell: float, needs_rim: bool) -> None:
    from matplotlib.patheffects import withStroke

    part = route.levels == level
    points = route.line(part)
    line = cells.trace(ax, points, cell, sketch.ROUTE_COLOR)
    cells.draw_arrows(ax, points, cell, sketch.ROUTE_COLOR)
    if needs_rim:  # It must show on dark ground too.
        line.set_path_effects([withStroke(linewidth=line.get_linewidth() + 1.8, foreground="white")])
    if not part.all():
        faint = cells.trace(ax, route.line(~part), cell / 3, sketch.ROUTE_COLOR)
        faint.set(alpha=0.3, label="on other levels", zorder=2.5)


def _add_titles(axes: list[Axes], grid: Grid, levels: list[int], title: str) -> None:
    note = (
        f"level {levels[0]}" if len(axes) == 1 and len(grid.shape) == 3 else trail.levels_note(grid, levels)
    )
    title = legible(trail.with_note(title, note), 200)
    if len(axes) == 1:
        if title:
            axes[0].set_title(title, fontsize=11, pad=8, **LITERAL if "$" in title else {})
        return
    axes[0].figure.suptitle(title, fontsize=11, **LITERAL)
    for ax, level in zip(axes, levels, strict=True):
        ax.set_title(f"level {level}", fontsize=10)
        ax.set(xticks=[], yticks=[])

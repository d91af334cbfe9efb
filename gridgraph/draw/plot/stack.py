"""A small state graph, drawn on sheets: one for each layer, and in 3-D for each of its levels."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from gridgraph._util import limits
from gridgraph._util.arrays import Ints
from gridgraph._util.words import count
from gridgraph.draw import sketch, trail
from gridgraph.draw.names import state_titles
from gridgraph.draw.plot import cells, maps
from gridgraph.draw.plot.canvas import (
    LITERAL,
    axes_or_new,
    legend_below,
    legible,
    points_per_unit,
    require_matplotlib,
)
from gridgraph.draw.plot.edges import SHEET_COLORS, Edges
from gridgraph.draw.plot.layers import panel_title
from gridgraph.draw.plot.sheets import Sheets
from gridgraph.draw.trail import Mark, Trail, limit_for
from gridgraph.errors import LimitError
from gridgraph.graph.base import Graph
from gridgraph.grid import Grid
from gridgraph.grid.places import Places
from gridgraph.move import moves_on
from gridgraph.prepared import require_grid
from gridgraph.route import Route
from gridgraph.rule import Rule
from gridgraph.solve import state_graph

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MOST_NODES, MOST_LAYERS, LONGEST_SIDE = 1000, len(SHEET_COLORS), 30

_ADVICE = "use a smaller map or fewer states, or draw the layers (plot_layers, or --view layers)"
_WALL_TILE_COLOR = "#c2c5cb"  # Pale, so that the edges on it show.
_PAGE_INCHES = 10
_LARGEST_CELL_INCHES, _SMALLEST_LABELLED_CELL_INCHES = 0.9, 0.6


def plot_state_graph(
    grid: Grid, rule: Rule, start: Places | None = None, *, route: Route | None = None, ax: Axes | None = None
) -> Axes:
    """Draw a small graph's layers, its edges with their weights, and a route through them.

    Layers with few edges between them are stacked. Otherwise they lie side by side, and an edge to another
    layer is drawn in the one that it leaves, in the colour of the one that it enters.

    An edge that can be followed both ways at one cost has no arrowhead, and one across a wrapping edge is two
    stubs. A portal's ends are marked in place of its edges. With `successors`, the graph is what `start`
    reaches.
    """
    require_matplotlib()
    maps.require_route_on(grid, route)
    graph = _drawable_graph(grid, rule, start, route)
    sheets = Sheets(graph)
    titles = [
        legible(panel_title(title, level if len(grid.shape) == 3 else None), 60)
        for title in state_titles(graph.rule, graph.states)
        for level in range(sheets.levels)
    ]
    edges = Edges(sheets, moves_on(graph.rule.moves, grid.shape), titles)
    ax = axes_or_new(ax, _figure_inches(sheets, titles, bool(edges.labelled)))
    cell = points_per_unit(ax, sheets.width, sheets.height)

    _draw_tiles(ax, sheets)
    _draw_titles(ax, sheets, titles, cell)
    edges.draw(ax, cell)
    _draw_nodes(ax, sheets, cell)
    if route is not None:
        _draw_route(ax, sheets, route, cell)
    size = f"{count(graph.node_count, 'node')}, {count(graph.edge_count, 'edge')}"
    ax.set_title(
        "; ".join(filter(None, (size, edges.note))), fontsize=10, pad=34 if sheets.are_color_coded else 8
    )
    ax.set_aspect("equal")
    ax.margins(0.01)
    ax.set_axis_off()
    cells.name_masks(ax, grid)
    legend_below([ax], most_columns=3)
    return ax


def _drawable_graph(grid: Grid, rule: Rule, start: Places | None, route: Route | None) -> Graph:
    require_grid(grid)
    limits.require_at_most(max(grid.shape[-2:]), LONGEST_SIDE, "cells on a side of a drawing", _ADVICE)
    if start is None and route is not None:
        start = route.path[:1]
    try:
        graph = state_graph(grid, rule, start, limit=limit_for(rule, route), max_states=10 * MOST_NODES)
    except LimitError:
        raise LimitError(f"the state graph is far too large to draw; {_ADVICE}") from None
    limits.require_at_most(graph.cell_node_count, MOST_NODES, "nodes in a drawing", _ADVICE)
    limits.require_at_most(
        len(graph.states) * trail.level_count(grid), MOST_LAYERS, "layers in a drawing", _ADVICE
    )
    return graph


def _figure_inches(sheets: Sheets, titles: Sequence[str], has_labels: bool) -> tuple[float, float]:
    """A page, or more than a page if the weights need the room."""
    inch = min(_LARGEST_CELL_INCHES, _PAGE_INCHES / max(sheets.width, sheets.height))
    if has_labels:
        inch = max(inch, min(_SMALLEST_LABELLED_CELL_INCHES, 2 * inch))
    beside = 0.08 * max(map(len, titles)) if sheets.are_stacked else 0
    return max(sheets.width * inch + beside + 0.3, 4.5), sheets.height * inch + 1.2


def _draw_tiles(ax: Axes, sheets: Sheets) -> None:
    """The grid's numbers are not shaded, since the weights give them and dark ground would hide the edges."""
    from matplotlib.collections import PolyCollection

    grid, ground, fills = sheets.grid, sketch.rgb(sketch.OPEN_COLOR), []
    for level in range(sheets.levels):
        colors = cells.blend(ground, sketch.rgb(_WALL_TILE_COLOR), sketch.level_of(grid.walls, level))
        fills.append(cells.with_masks(colors, grid, level, (1, 1), pale=True))
    sheet, row, col = np.indices((sheets.count, sheets.rows, sheets.cols)).reshape(3, -1)
    corners = sheets.project([(-0.5, -0.5), (-0.5, 0.5), (0.5, 0.5), (0.5, -0.5)], 0)
    tiles = list(sheets.project(np.column_stack((row, col)), sheet)[:, None] + corners)
    faces = np.array(fills)[sheet % sheets.levels, row, col] / 255
    ax.add_collection(PolyCollection(tiles, facecolors=faces, edgecolors="#dededa", linewidths=0.5, zorder=0))


def _draw_titles(ax: Axes, sheets: Sheets, titles: Sequence[str], cell: float) -> None:
    for sheet, title in enumerate(titles):
        corners = sheets.outline(sheet)
        if sheets.are_stacked:
            x, y = corners[3, 0], corners[:, 1].mean()
            ax.text(x, y, title, ha="right", va="center", fontsize=10, **LITERAL)
        elif sheets.are_color_coded:
            color, (x, y) = SHEET_COLORS[sheet], corners[0]
            ax.fill(*corners.T, fill=False, edgecolor=color, linewidth=1.6, zorder=0.5)
            room = 1.7 * sheets.cols * cell  # In letters times their size.
            lines = [title] if room / len(title) >= 8 else title.split(", ", 1)
            size = np.clip(room / max(map(len, lines)), 6, 10)
            ax.text(x, y + 0.08, "\n".join(lines), va="bottom", size=size, color=color, **LITERAL)


def _draw_nodes(ax: Axes, sheets: Sheets, cell: float) -> None:
    """A dot wherever a traveller could be, and a portal's symbol beside each of its ends."""
    grid, points, ends = sheets.grid, sheets.points, sheets.portal_ends
    dots = points[sheets.graph.possible_nodes()]
    ax.plot(*dots.T, "o", color=sketch.INK_COLOR, markersize=min(cell / 7, 5), zorder=2.5)
    cells.draw_marks(ax, [Mark(trail.PORTAL, trail.PORTAL, points[ends, ::-1])], cell / 3)
    for (x, y), code in zip(points[ends], grid.codes.ravel()[sheets.cell_of[ends]], strict=True):
        ax.text(x + 0.2, y + 0.07, legible(grid.symbols[code], 3), fontsize=8, **LITERAL)


def _draw_route(ax: Axes, sheets: Sheets, route: Route, cell: float) -> None:
    nodes = [sheets.graph.node(*at, state) for at, state in zip(route.path, route.states, strict=True)]
    drawn, on = Trail(route), sheets.sheet_of[nodes]
    if sheets.are_stacked:
        # The line has three more points at each break: the end of a stub, a gap, and the start of another.
        around = on[drawn.breaks[:, None] + (0, 0, 1)].ravel()
        lines = [sheets.project(drawn.line(), np.insert(on, (drawn.breaks + 1).repeat(3), around))]
    else:
        lines = [sheets.project(drawn.line(on == sheet), sheet) for sheet in np.unique(on)]
        _draw_handovers(ax, sheets, np.array(nodes))
    for line in lines:
        cells.trace(ax, line[:, ::-1], cell, sketch.ROUTE_COLOR, thickness=0.6)
        cells.draw_arrows(ax, line[:, ::-1], cell, sketch.ROUTE_COLOR, along=0.78)  # Clear of a weight.
    stops = sheets.points[nodes, ::-1]
    cells.draw_marks(ax, trail.marks_of_ends(stops[:1], stops[-1:])[::-1], cell / 2.5)


def _draw_handovers(ax: Axes, sheets: Sheets, nodes: Ints) -> None:
    """Where a route leaves a sheet, a number, and the same number where it carries on."""
    changes = np.flatnonzero(np.diff(sheets.sheet_of[nodes]))
    ring = {"boxstyle": "circle,pad=0.15", "facecolor": "white", "edgecolor": sketch.ROUTE_COLOR}
    numbers = defaultdict(list)
    for number, (tail, head) in enumerate(zip(nodes[changes], nodes[changes + 1], strict=True), 1):
        for x, y in sheets.project(sheets.position_of[[head, head]], sheets.sheet_of[[tail, head]]):
            numbers[x, y].append(str(number))
    for (x, y), here in numbers.items():
        text = ax.text(x, y, ",".join(here), size=7, ha="center", va="center_baseline", bbox=ring)
        text.set(color=sketch.ROUTE_COLOR, weight="bold", zorder=3.9)
    if len(changes):
        ax.plot([], [], "o", color=sketch.ROUTE_COLOR, markerfacecolor="white", label="route changes layer")

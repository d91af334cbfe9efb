"""A small state graph, drawn as a stack of layers."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from gridgraph._util import limits
from gridgraph._util.arrays import AnyArray, Floats
from gridgraph.draw import sketch
from gridgraph.draw.plot import maps
from gridgraph.draw.plot.canvas import LITERAL, axes_or_new, legend_below, points_per_unit
from gridgraph.draw.plot.layers import layer_titles
from gridgraph.graph.base import Graph
from gridgraph.grid import Grid
from gridgraph.route import Route
from gridgraph.rule import Rule
from gridgraph.solve import state_graph
from gridgraph.tables.tabulate import transition_table

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MOST_NODES, MOST_LAYERS, LONGEST_SIDE = 1000, 8, 30

# Each layer lies flat, like a sheet on a table: a row further back is higher up and further right.
_SLANT, _ROW_HEIGHT, _GAP = 0.45, 0.55, 0.9
_EDGE_COLOR, _CHANGE_COLOR, _WALL_TILE_COLOR = "#8b9099", "#cc79a7", "#9a9fa8"


def plot_state_graph(grid: Grid, rule: Rule, *, route: Route | None = None, ax: Axes | None = None) -> Axes:
    """Draw a small graph's layers one above another, with its edges, and a route through them.

    An edge that can be followed both ways has no arrowhead.
    """
    rule_table = transition_table(grid, rule)
    graph = state_graph(grid, rule_table)
    _require_drawable(graph)
    maps.require_route_on(grid, route)
    rows, cols, layers = graph.shape
    width, height = cols + _SLANT * rows, layers * (rows * _ROW_HEIGHT + _GAP) - _GAP
    inch = min(0.75, 8 / width, 10 / height)
    ax = axes_or_new(ax, (max(width * inch + 1.5, 4.5), height * inch + 0.9))
    cell = points_per_unit(ax, width, height)
    points = _project(graph, *np.indices(graph.shape).reshape(3, -1))

    _draw_tiles(ax, graph, points)
    _draw_edges(ax, graph, points, cell)
    possible = rule_table.possible.T[graph.grid.kinds].ravel()
    ax.plot(*points[possible].T, "o", color=sketch.INK_COLOR, markersize=min(cell / 8, 5), zorder=2.5)
    for layer, title in enumerate(layer_titles(rule, graph.states)):
        x, y = _project(graph, min((rows - 1) / 2, 1), -0.8, layer)
        ax.text(x - 0.2, y, title, ha="right", va="center", fontsize=10, **LITERAL)
    if route is not None:
        nodes = [
            graph.node(row, col, state) for (row, col), state in zip(route.path, route.states, strict=True)
        ]
        stops = points[nodes][:, ::-1]
        maps.trace(ax, stops, cell / 3, sketch.ROUTE_COLOR)
        maps.mark(ax, "start", stops[:1], cell / 2.5)
        maps.mark(ax, "goal", stops[-1:], cell / 2.5)
    ax.set_aspect("equal")
    ax.margins(0.02)
    ax.set_axis_off()
    legend_below(ax, most_columns=3)
    return ax


def _require_drawable(graph: Graph) -> None:
    advice = "use a smaller map or fewer states, or draw the layers (plot_layers, or --view layers)"
    limits.require_at_most(graph.node_count, MOST_NODES, "nodes in a drawing", advice)
    limits.require_at_most(len(graph.states), MOST_LAYERS, "layers in a drawing", advice)
    limits.require_at_most(max(graph.grid.shape), LONGEST_SIDE, "cells on a side of a drawing", advice)


def _project(graph: Graph, row: Any, col: Any, layer: Any) -> Floats:
    """The (x, y) at which to draw nodes."""
    layer_height = graph.shape[0] * _ROW_HEIGHT + _GAP
    return np.stack((col - _SLANT * row, -_ROW_HEIGHT * row - layer_height * layer), axis=-1)


def _draw_tiles(ax: Axes, graph: Graph, points: Floats) -> None:
    from matplotlib.collections import PolyCollection

    corners = _project(graph, np.array([-0.5, -0.5, 0.5, 0.5]), np.array([-0.5, 0.5, 0.5, -0.5]), 0)
    fills = np.where(graph.grid.walls.repeat(graph.shape[2]), _WALL_TILE_COLOR, sketch.OPEN_COLOR).tolist()
    tiles = list(points[:, None] + corners)
    ax.add_collection(PolyCollection(tiles, facecolors=fills, edgecolors="#d5d5d0", linewidths=0.5, zorder=0))


def _draw_edges(ax: Axes, graph: Graph, points: Floats, cell: float) -> None:
    edges = graph.to_scipy().tocoo()
    tails, heads = (ends[edges.row != edges.col] for ends in (edges.row, edges.col))  # A loop has no length.
    (tail_cells, tail_layers), (head_cells, head_layers) = (
        np.divmod(ends, graph.shape[2]) for ends in (tails, heads)
    )
    breaks = graph.grid.walls.ravel()[head_cells] & (head_cells != tail_cells)
    kinds = np.where(breaks, 2, tail_layers != head_layers)
    styles = (
        ("move", _EDGE_COLOR),
        ("change of state", _CHANGE_COLOR),
        ("breaking a wall", sketch.BROKEN_COLOR),
    )
    for kind, (label, color) in enumerate(styles):
        if (chosen := kinds == kind).any():
            ax.plot([], [], color=color, label=label)
            _draw_arrows(ax, tails[chosen], heads[chosen], points, color, np.clip(cell / 40, 0.5, 1.1))


def _draw_arrows(
    ax: Axes, tails: AnyArray, heads: AnyArray, points: Floats, color: str, width: float
) -> None:
    from matplotlib.collections import LineCollection, PolyCollection

    one_way = ~np.isin(heads * len(points) + tails, tails * len(points) + heads)
    drawn = one_way | (tails < heads)
    segments = list(np.stack((points[tails[drawn]], points[heads[drawn]]), axis=1))
    ax.add_collection(LineCollection(segments, colors=color, linewidths=width, alpha=0.8, zorder=1))
    along = points[heads[one_way]] - points[tails[one_way]]
    along /= np.hypot(*along.T)[:, None]
    tips, across = points[heads[one_way]] - 0.06 * along, along[:, ::-1] * (0.055, -0.055)
    triangles = np.stack((tips, tips - 0.18 * along + across, tips - 0.18 * along - across), axis=1)
    ax.add_collection(PolyCollection(list(triangles), facecolors=color, linewidths=0, zorder=2))

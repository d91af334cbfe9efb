"""A small state graph, drawn as a stack of sheets: one for each layer, and in 3-D for each of its levels."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from gridgraph._util import limits
from gridgraph._util.arrays import AnyArray, Floats, Ints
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
from gridgraph.draw.plot.layers import limit_for, panel_title
from gridgraph.draw.shading import Shading, ramp_colors, shading_of
from gridgraph.draw.trail import Mark, Trail
from gridgraph.engines.query import Query, query_for
from gridgraph.errors import LimitError
from gridgraph.graph.base import Graph
from gridgraph.graph.product import StateGraph
from gridgraph.grid import Grid
from gridgraph.grid.places import Places
from gridgraph.move import Move, as_moves
from gridgraph.route import Route
from gridgraph.rule import Rule

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MOST_NODES, MOST_LAYERS, LONGEST_SIDE = 1000, 8, 30

_ADVICE = "use a smaller map or fewer states, or draw the layers (plot_layers, or --view layers)"
# Each sheet lies flat, as on a table: a row further back is higher up and further right.
_SLANT, _ROW_HEIGHT, _GAP = 0.45, 0.55, 0.9
_EDGE_COLOR, _CHANGE_COLOR, _WALL_TILE_COLOR = "#8b9099", "#cc79a7", "#9a9fa8"


def plot_state_graph(
    grid: Grid, rule: Rule, start: Places | None = None, *, route: Route | None = None, ax: Axes | None = None
) -> Axes:
    """Draw a small graph's layers one above another, with its edges, and a route through them.

    An edge that can be followed both ways has no arrowhead, and one across a wrapping edge is two stubs. A
    portal's ends are marked in place of its edges. With `successors`, the graph is what `start` reaches.
    """
    require_matplotlib()
    maps.require_route_on(grid, route)
    query = _drawable_query(grid, rule, start, route)
    stack = _Stack(query.graph)
    width, height = stack.cols + _SLANT * stack.rows, stack.sheet_count * stack.spacing - _GAP
    inch = min(0.75, 8 / width, 10 / height)
    titles = [
        legible(panel_title(title, level if len(grid.shape) == 3 else None), 60)
        for title in state_titles(query.rule, query.graph.states)
        for level in range(stack.levels)
    ]
    shading = shading_of(grid)
    margins = max(1.5, 0.08 * max(map(len, titles))) + bool(shading)
    ax = axes_or_new(ax, (max(width * inch + margins, 4.5), height * inch + 0.9))
    cell = points_per_unit(ax, width, height)

    stack.draw_tiles(ax, shading)
    stack.draw_edges(ax, as_moves(query.rule.moves), cell)
    stack.draw_nodes(ax, cell)
    for sheet, title in enumerate(titles):
        x, y = stack.project((min((stack.rows - 1) / 2, 1), -0.8), sheet)
        ax.text(x - 0.2, y, title, ha="right", va="center", fontsize=10, **LITERAL)
    if route is not None:
        stack.draw_route(ax, route, cell)
    ax.set_aspect("equal")
    ax.margins(0.02)
    ax.set_axis_off()
    cells.name_masks(ax, grid)
    if shading:
        cells.add_color_bar([ax], shading)
    legend_below([ax], most_columns=3)
    return ax


def _drawable_query(grid: Grid, rule: Rule, start: Places | None, route: Route | None) -> Query:
    limit = limit_for(grid, rule, route)
    if start is None and route is not None:
        start = route.path[:1]
    query = query_for(grid, rule, start, None, limit, every_state=True, max_states=10 * MOST_NODES)
    limits.require_at_most(max(grid.shape[-2:]), LONGEST_SIDE, "cells on a side of a drawing", _ADVICE)
    try:
        graph = query.graph
    except LimitError:
        raise LimitError(f"the state graph is far too large to draw; {_ADVICE}") from None
    limits.require_at_most(graph.cell_node_count, MOST_NODES, "nodes in a drawing", _ADVICE)
    limits.require_at_most(
        len(graph.states) * trail.level_count(grid), MOST_LAYERS, "layers in a drawing", _ADVICE
    )
    return query


class _Stack:
    """Where a graph's nodes go on the page, and the parts of the drawing."""

    def __init__(self, graph: Graph) -> None:
        self.graph, self.grid = graph, graph.grid
        self.levels, self.rows, self.cols = (1, *self.grid.shape)[-3:]
        self.sheet_count, self.spacing = len(graph.states) * self.levels, self.rows * _ROW_HEIGHT + _GAP
        self.flat_cells, self.layers = np.divmod(
            graph.places(np.arange(graph.cell_node_count)), len(graph.states)
        )
        level, row, col = np.unravel_index(self.flat_cells, (self.levels, self.rows, self.cols))
        self.positions, self.sheets = np.column_stack((row, col)), self.layers * self.levels + level
        self.points = self.project(self.positions, self.sheets)
        edges = graph.to_scipy().tocoo()
        self.edges = np.column_stack((edges.row, edges.col)).astype(np.int64)

    def project(self, positions: Any, sheets: Any) -> Floats:
        """The (x, y) at which to draw (row, col) positions."""
        row, col = np.transpose(positions)
        return np.stack((col - _SLANT * row, -_ROW_HEIGHT * row - self.spacing * sheets), axis=-1)

    def draw_tiles(self, ax: Axes, shading: Shading | None) -> None:
        from matplotlib.collections import PolyCollection

        fills = []
        for level in range(self.levels):
            ground = ramp_colors(shading.depths(level, (1, 1))) if shading else sketch.rgb(sketch.OPEN_COLOR)
            colors = cells.blend(
                ground, sketch.rgb(_WALL_TILE_COLOR), sketch.level_of(self.grid.walls, level)
            )
            fills.append(cells.with_masks(colors, self.grid, level, (1, 1), pale=True))
        sheet, row, col = np.indices((self.sheet_count, self.rows, self.cols)).reshape(3, -1)
        corners = self.project([(-0.5, -0.5), (-0.5, 0.5), (0.5, 0.5), (0.5, -0.5)], 0)
        tiles = list(self.project(np.column_stack((row, col)), sheet)[:, None] + corners)
        faces = np.array(fills)[sheet % self.levels, row, col] / 255
        ax.add_collection(
            PolyCollection(tiles, facecolors=faces, edgecolors="#d5d5d0", linewidths=0.5, zorder=0)
        )

    def draw_nodes(self, ax: Axes, cell: float) -> None:
        """A dot wherever a traveller could be, and a portal's symbol beside each of its ends."""
        graph, points = self.graph, self.points
        if isinstance(graph, StateGraph):
            points = points[graph.table.possible.T[self.grid.kinds].ravel()]
        ax.plot(*points.T, "o", color=sketch.INK_COLOR, markersize=min(cell / 8, 5), zorder=2.5)
        on_cell = self.edges < graph.cell_node_count
        ends = np.unique(self.edges[on_cell & ~on_cell[:, ::-1]])
        cells.draw_marks(ax, [Mark(trail.PORTAL, trail.PORTAL, self.points[ends, ::-1])], cell / 3)
        for (x, y), code in zip(
            self.points[ends], self.grid.codes.ravel()[self.flat_cells[ends]], strict=True
        ):
            ax.text(x + 0.2, y + 0.07, legible(self.grid.symbols[code], 3), fontsize=8, **LITERAL)

    def draw_edges(self, ax: Axes, moves: tuple[Move, ...], cell: float) -> None:
        tails, heads = self.edges.T
        # A loop has no length.
        tails, heads = self.edges[(tails != heads) & (self.edges < self.graph.cell_node_count).all(axis=1)].T
        moved = self.flat_cells[heads] != self.flat_cells[tails]
        breaks = self.grid.walls.ravel()[self.flat_cells[heads]] & moved
        kinds = np.where(breaks, 2, self.layers[tails] != self.layers[heads])
        styles = (
            ("move", _EDGE_COLOR),
            ("change of state", _CHANGE_COLOR),
            ("breaking a wall", sketch.BROKEN_COLOR),
        )
        for kind, (label, color) in enumerate(styles):
            if (chosen := kinds == kind).any():
                ax.plot([], [], color=color, label=label)
                self._draw_arrows(
                    ax, tails[chosen], heads[chosen], moves, color, np.clip(cell / 40, 0.5, 1.1)
                )

    def _draw_arrows(
        self, ax: Axes, tails: Ints, heads: Ints, moves: tuple[Move, ...], color: str, width: float
    ) -> None:
        from matplotlib.collections import LineCollection, PolyCollection

        one_way = ~np.isin(heads * len(self.points) + tails, tails * len(self.points) + heads)
        drawn = one_way | (tails < heads)
        tails, heads, one_way = tails[drawn], heads[drawn], one_way[drawn]
        wraps, exits, entries = self._crossings(tails, heads, moves)
        sources, targets = np.where(wraps[:, None], entries, self.points[tails]), self.points[heads]
        segments = [
            *np.stack((sources, targets), axis=1),
            *np.stack((self.points[tails], exits), axis=1)[wraps],
        ]
        ax.add_collection(LineCollection(segments, colors=color, linewidths=width, alpha=0.8, zorder=1))
        along = (targets - sources)[one_way]
        along /= np.hypot(*along.T)[:, None]
        tips, across = targets[one_way] - 0.06 * along, along[:, ::-1] * (0.055, -0.055)
        triangles = np.stack((tips, tips - 0.18 * along + across, tips - 0.18 * along - across), axis=1)
        ax.add_collection(PolyCollection(list(triangles), facecolors=color, linewidths=0, zorder=2))

    def _crossings(
        self, tails: Ints, heads: Ints, moves: tuple[Move, ...]
    ) -> tuple[AnyArray, Floats, Floats]:
        """Which edges wrap, and the points at which they would leave and come back onto the map."""
        sides, leaving, arriving = (self.rows, self.cols), self.positions[tails], self.positions[heads]
        shifts, plain = arriving - leaving, set(map(tuple, moves))
        is_plain = np.array([tuple(shift) in plain for shift in shifts.tolist()])
        is_round = (2 * abs(shifts) > sides) & self.grid.wrap[-2:] & ~is_plain[:, None]
        offsets = shifts - is_round * np.sign(shifts) * sides
        return (
            is_round.any(axis=1),
            self.project(trail.to_edge(leaving, offsets, sides), self.sheets[tails]),
            self.project(trail.to_edge(arriving, -offsets, sides), self.sheets[heads]),
        )

    def draw_route(self, ax: Axes, route: Route, cell: float) -> None:
        nodes = [self.graph.node(*at, state) for at, state in zip(route.path, route.states, strict=True)]
        drawn, sheets = Trail(route), self.sheets[nodes]
        # The line has three more points at each break: the end of a stub, a gap, and the start of another.
        around = sheets[drawn.breaks[:, None] + (0, 0, 1)].ravel()
        line = self.project(drawn.line(), np.insert(sheets, (drawn.breaks + 1).repeat(3), around))
        cells.trace(ax, line[:, ::-1], cell / 3, sketch.ROUTE_COLOR)
        stops = self.points[nodes, ::-1]
        cells.draw_marks(ax, trail.marks_of_ends(stops[:1], stops[-1:])[::-1], cell / 2.5)

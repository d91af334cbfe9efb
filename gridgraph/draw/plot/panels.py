"""A figure with a map for each layer, which the still picture and the GIF share."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Hashable
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from gridgraph._util.arrays import AnyArray, Floats, Ints
from gridgraph.draw import sketch, trail
from gridgraph.draw.plot import cells
from gridgraph.draw.plot.canvas import LITERAL, legend_below, legible, short_number
from gridgraph.draw.trail import Mark, Trail
from gridgraph.engines.query import Query
from gridgraph.grid.places import positions_of
from gridgraph.route import Route

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_PANEL_PIXELS = 512
_MOST_NUMBERED_CELLS = 1200  # In all the panels together.
_LETTERS_PER_INCH = 13


class Panel(NamedTuple):
    """One level of one layer."""

    layer: Hashable
    level: int
    field: Floats
    title: str
    accepts: bool  # May a route end in this layer?


class Layers(NamedTuple):
    """The panels to show, of all that there could be."""

    query: Query
    panels: list[Panel]
    total: int
    layer_of: Callable[[Any], Hashable]  # From a state. Several states can share a layer.


class Panels:
    """A figure with a map for each layer shown, whose cells can be coloured up to any cost."""

    def __init__(self, layers: Layers, figure: Figure | None) -> None:
        self.query, self.panels, total, self.layer_of = layers
        self.grid = grid = self.query.grid
        pixels = _PANEL_PIXELS if len(self.panels) <= 4 else _PANEL_PIXELS // 2
        self.block = sketch.block_to_fit(grid.shape, (pixels, pixels))
        self.fields = np.array([_least_in_blocks(panel.field, self.block) for panel in self.panels])
        self.highest = float(self.fields.max(where=np.isfinite(self.fields), initial=0))
        scale = _color_scale(self.highest or 1)
        levels = {panel.level for panel in self.panels}
        self.unreached = {level: cells.map_colors(grid, level, self.block) for level in levels}
        self.reached = self._reached_colors(scale)

        self.figure, self.axes = cells.panel_grid(grid.shape, len(self.panels), figure)
        for ax, panel in zip(self.axes, self.panels, strict=True):
            self.cell = cells.show_cells(ax, self.unreached[panel.level], grid.shape)
            cells.label_terrain(ax, grid, panel.level, self.cell)
            inches = ax.get_position(original=True).width * self.figure.bbox.width / self.figure.dpi
            ax.set_title(_wrapped(legible(panel.title, 80), inches), fontsize=10, **LITERAL)
            ax.set(xticks=[], yticks=[])
        self._add_color_bar(scale)
        cells.name_masks(self.axes[0], grid)
        legend_below(self.axes)
        noun = "layers" if len(grid.shape) == 2 else "panels"
        self.note = f"{len(self.panels)} of {total:,} {noun}" if len(self.panels) < total else ""
        self.headline("")

    def _reached_colors(self, scale: Any) -> list[AnyArray]:
        """A wall keeps most of its darkness when it is entered, so that the map can still be read."""
        grid, block = self.grid, self.block
        strength = 0.65 if block == (1, 1) else 0.25
        darkness = {
            level: sketch.wall_shares(sketch.level_of(grid.walls, level), block) * strength
            for level in self.unreached
        }
        reached = []
        for panel, field in zip(self.panels, self.fields, strict=True):
            colors = scale.to_rgba(np.minimum(field, self.highest), bytes=True)[..., :3]
            colors = cells.blend(colors, sketch.rgb(sketch.WALL_COLOR), darkness[panel.level])
            reached.append(cells.with_masks(colors, grid, panel.level, block, pale=True))
        return reached

    def _add_color_bar(self, scale: Any) -> None:
        from matplotlib.ticker import MaxNLocator

        width = self.figure.bbox.width / self.figure.dpi
        bar = self.figure.colorbar(
            scale,
            ax=self.axes,
            location="bottom",
            shrink=min(3.2 / width, 1),
            aspect=28,
            fraction=0.5,
            pad=0.04,
        )
        bar.set_label("least cost from the start", fontsize=9)
        bar.ax.tick_params(labelsize=8)
        are_whole = bool((self.fields == self.fields.round()).all())
        bar.set_ticks(MaxNLocator(5, integer=are_whole, steps=[1, 2, 5, 10]))

    def headline(self, text: str) -> None:
        if text := trail.with_note(text, self.note):
            self.figure.suptitle(legible(text, 200), fontsize=11)

    def moments(self, most: int) -> list[float]:
        """The costs at which to take frames: evenly spread, and each with something new to show."""
        costs = np.unique(np.append(self.fields[np.isfinite(self.fields)], 0))
        if len(costs) > most:
            costs = np.unique(costs[costs.searchsorted(np.linspace(0, costs[-1], most))])
        return list(map(float, costs))

    def reveal(self, cost: float) -> None:
        for ax, panel, field, reached in zip(self.axes, self.panels, self.fields, self.reached, strict=True):
            shown = field <= min(cost, self.highest)
            ax.images[0].set_data(np.where(shown[..., None], reached, self.unreached[panel.level]))

    def number_cells(self) -> None:
        """Write each cost on its cell where there is room, and else mark the start."""
        labels = sum(len(ax.texts) for ax in self.axes)
        if self.fields.size <= _MOST_NUMBERED_CELLS and self.block == (1, 1):
            for ax, panel in zip(self.axes, self.panels, strict=True):
                rows = panel.field.tolist()
                texts = [[short_number(cost) if cost < math.inf else "" for cost in row] for row in rows]
                walls = sketch.level_of(self.grid.walls, panel.level)
                cells.write_on_cells(ax, np.array(texts, object), walls, self.cell)
        if sum(len(ax.texts) for ax in self.axes) == labels:
            self._mark_starts()

    def mark_goals(self) -> None:
        self._mark_starts()
        for ax, panel in zip(self.axes, self.panels, strict=True):
            if panel.accepts:
                goals = self._on_level(self.query.goals, panel.level)
                cells.draw_marks(ax, [Mark(trail.GOAL, trail.GOAL, goals)], self.cell)

    def _mark_starts(self) -> None:
        for ax, panel in zip(self.axes, self.panels, strict=True):
            starts = self._on_level(self.query.starts, panel.level)
            begin_here = panel.field[tuple(starts.T)] == 0
            cells.draw_marks(ax, [Mark(trail.START, trail.START, starts[begin_here])], self.cell)

    def _on_level(self, ends: Ints, level: int) -> Ints:
        positions = positions_of(self.grid.shape, ends)
        return positions[trail.levels_at(positions) == level, -2:]

    def draw_route(self, route: Route) -> None:
        drawn = Trail(route)
        numbers = {panel.layer: number for number, panel in enumerate(self.panels)}
        layers = np.array([numbers.get(layer, -1) for layer in map(self.layer_of, route.states)])
        for ax, panel in zip(self.axes, self.panels, strict=True):
            on_level = drawn.levels == panel.level
            inside = (layers == numbers[panel.layer]) & on_level
            # Each stretch runs on to the cell where it changes layer, and the next panel takes over there.
            points = drawn.line(inside)
            cells.trace(ax, points, self.cell, sketch.INK_COLOR)
            cells.draw_arrows(ax, points, self.cell, sketch.INK_COLOR)
            handovers = drawn.marks(np.append(False, inside[:-1]) & on_level & ~inside)
            spent = [mark for mark in handovers if mark.kind in (trail.BROKEN, *trail.ENTERED)]
            cells.draw_marks(ax, [*spent, *drawn.marks(inside)], self.cell)
        self.headline(route.summary())


def _wrapped(title: str, inches: float) -> str:
    """A title that is too long for its panel gets a line for each of its parts."""
    fits = len(title) <= max(inches, 1.6) * _LETTERS_PER_INCH
    return title if fits else re.sub(r", (?=[a-z]|\d+ )", ",\n", title)


def _least_in_blocks(field: Floats, block: tuple[int, int]) -> Floats:
    for side in block:
        least = field[::side].copy()
        for offset in range(1, side):
            rows = field[offset::side]
            np.minimum(least[: len(rows)], rows, out=least[: len(rows)])
        field = least.T
    return field


def _color_scale(highest: float) -> Any:
    """The light part of viridis, on which dark walls and dark text still show."""
    from matplotlib import colormaps
    from matplotlib.cm import ScalarMappable
    from matplotlib.colors import ListedColormap, Normalize

    colors = 0.25 + 0.75 * colormaps["viridis"](np.linspace(1, 0.25, 96))
    return ScalarMappable(Normalize(0, highest), ListedColormap(colors))

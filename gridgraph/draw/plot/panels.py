"""A figure with a map for each layer, which the still picture and the GIF share."""

from __future__ import annotations

import math
from collections.abc import Hashable
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from gridgraph._util.arrays import Floats
from gridgraph.draw import sketch
from gridgraph.draw.plot import maps
from gridgraph.draw.plot.canvas import LITERAL, figure_or_new
from gridgraph.engines.query import Query
from gridgraph.grid.places import positions_of
from gridgraph.route import Route

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_PANEL_PIXELS = 512
_MOST_NUMBERED_CELLS = 1200  # In all the panels together.


class Layers(NamedTuple):
    """The layers to show, of all that a rule has."""

    query: Query
    fields: dict[Hashable, Floats]
    titles: list[str]
    total: int


class Panels:
    """A figure with a map for each layer shown, whose cells can be coloured up to any cost."""

    def __init__(self, layers: Layers, figure: Figure | None) -> None:
        self.query, self.states, grid = layers.query, list(layers.fields), layers.query.grid
        block = maps.block_for(grid.shape, _PANEL_PIXELS if len(self.states) <= 4 else _PANEL_PIXELS // 2)
        self.fields = np.array([_least_in_blocks(field, block) for field in layers.fields.values()])
        self.highest = float(self.fields.max(where=np.isfinite(self.fields), initial=0))
        self.unreached = maps.map_colors(grid, block)
        scale = _color_scale(self.highest or 1)
        colors = scale.to_rgba(
            np.minimum(self.fields, self.highest).reshape(-1, self.fields.shape[2]), bytes=True
        )
        # A wall keeps most of its darkness when it is entered, so that the map can still be read.
        darkness = sketch.wall_shares(grid.walls, block) * (0.65 if block == (1, 1) else 0.25)
        self.reached = maps.blend(
            colors[..., :3].reshape(*self.fields.shape, 3), maps.rgb(sketch.WALL_COLOR), darkness
        )

        self.figure, self.axes = _panel_grid(grid.shape, len(self.states), figure)
        for ax, title in zip(self.axes, layers.titles, strict=True):
            self.cell = maps.show_cells(ax, self.unreached, grid.shape)
            maps.label_terrain(ax, grid, self.cell)
            ax.set_title(title, fontsize=10, **LITERAL)
            ax.set(xticks=[], yticks=[])
        self._add_color_bar(scale)
        self.note = (
            f"{len(self.states)} of {layers.total:,} layers" if len(self.states) < layers.total else ""
        )
        self.headline("")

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
        bar.set_ticks(MaxNLocator(5, integer=self.query.whole, steps=[1, 2, 5, 10]))

    def headline(self, text: str) -> None:
        if text or self.note:
            self.figure.suptitle(
                f"{text} ({self.note})" if text and self.note else text or self.note, fontsize=11
            )

    def moments(self, most: int) -> list[float]:
        """The costs at which to take frames: evenly spread, and each with something new to show."""
        costs = np.unique(np.append(self.fields[np.isfinite(self.fields)], 0))
        if len(costs) > most:
            costs = np.unique(costs[costs.searchsorted(np.linspace(0, costs[-1], most))])
        return list(map(float, costs))

    def reveal(self, cost: float) -> None:
        for ax, field, reached in zip(self.axes, self.fields, self.reached, strict=True):
            shown = field <= min(cost, self.highest)
            ax.images[0].set_data(np.where(shown[..., None], reached, self.unreached))

    def number_cells(self) -> None:
        """Write each cost on its cell where there is room, and else mark the start."""
        grid, labels = self.query.grid, sum(len(ax.texts) for ax in self.axes)
        if self.fields.size <= _MOST_NUMBERED_CELLS and self.fields.shape[1:] == grid.shape:
            for ax, field in zip(self.axes, self.fields, strict=True):
                texts = [
                    [short_number(cost) if cost < math.inf else "" for cost in row] for row in field.tolist()
                ]
                maps.write_on_cells(ax, np.array(texts, object), grid.walls, self.cell)
        if sum(len(ax.texts) for ax in self.axes) == labels:
            self._mark_starts()

    def mark_goals(self) -> None:
        self._mark_starts()
        for ax, state in zip(self.axes, self.states, strict=True):
            if self.query.rule.accepts(state):
                maps.mark(ax, "goal", positions_of(self.query.grid.shape, self.query.goals), self.cell)

    def _mark_starts(self) -> None:
        if (initial := self.query.table.states[0]) in self.states:
            maps.mark(
                self.axes[self.states.index(initial)],
                "start",
                positions_of(self.query.grid.shape, self.query.starts),
                self.cell,
            )

    def draw_route(self, route: Route) -> None:
        panel_of = {state: panel for panel, state in enumerate(self.states)}
        panels = np.array([panel_of.get(state, -1) for state in route.states])
        on_wall = self.query.grid.walls[tuple(route.path.T)]
        for panel, ax in enumerate(self.axes):
            inside = panels == panel
            # Each stretch runs on to the cell where it changes layer, and the next panel takes over there.
            drawn = inside | np.append(False, inside[:-1])
            maps.trace(ax, np.where(drawn[:, None], route.path, np.nan), self.cell, sketch.INK_COLOR)
            maps.mark(ax, "broken wall", route.path[drawn & on_wall], self.cell)
            maps.mark(ax, "start", route.path[:1][inside[:1]], self.cell)
            maps.mark(ax, "goal", route.path[-1:][inside[-1:]], self.cell)
        self.headline(route.summary())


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


def _panel_grid(shape: tuple[int, ...], panels: int, figure: Figure | None) -> tuple[Figure, list[Axes]]:
    """Arrange the panels so that each is as large as it can be on a page."""
    width, height = maps.map_inches(shape, 10)

    def scale(columns: int) -> float:
        return min(10 / (columns * max(width, 1.6)), 7.5 / (math.ceil(panels / columns) * (height + 0.3)), 1)

    columns = max(range(panels, 0, -1), key=lambda columns: (scale(columns), -(-panels % columns)))
    rows, shrink = math.ceil(panels / columns), scale(columns)
    inches = max(columns * (max(width * shrink, 1.6) + 0.15), 3.6), rows * (height * shrink + 0.4) + 1.35
    figure = figure_or_new(figure, inches)
    slots = figure.add_gridspec(rows, columns)
    return figure, [figure.add_subplot(slots[panel]) for panel in range(panels)]


def short_number(cost: float) -> str:
    return f"{cost:.0f}" if 1000 <= cost < 1e7 else f"{cost:.3g}"

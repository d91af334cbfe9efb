"""The distance field with one panel for each layer."""

from __future__ import annotations

import math
from collections.abc import Hashable, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from gridgraph import limits, sketch
from gridgraph.arrays import Floats
from gridgraph.draw import maps
from gridgraph.draw.canvas import LITERAL, figure_or_new, legible, require_matplotlib
from gridgraph.errors import InputError, brief
from gridgraph.grid import Grid
from gridgraph.places import Places
from gridgraph.query import Query
from gridgraph.route import Route, count
from gridgraph.rule import Rule
from gridgraph.rules.walls import BreakWalls, behaves_as
from gridgraph.solve import state_fields

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

MOST_PANELS = 12

_PANEL_PIXELS = 512
_MOST_NUMBERED_CELLS = 1200  # In all the panels together.


def plot_layers(
    grid: Grid,
    rule: Rule,
    start: Places | None = None,
    *,
    route: Route | None = None,
    states: Sequence[Hashable] | None = None,
    figure: Figure | None = None,
) -> Figure:
    """Draw the least cost to each cell, with one panel for each state, and a route's part in each panel.

    Of more than 12 layers, up to 12 are shown, spread over those that the route passes through, or
    else over those reached. `states` chooses others.
    """
    panels = Panels(Query(grid, rule, start, every_state=True), states, figure, route)
    panels.reveal(math.inf)
    if route is None:
        panels.number_cells()
    else:
        panels.draw_route(route)
    return panels.figure


def layer_titles(rule: Rule, states: Sequence[Hashable]) -> list[str]:
    """What to call each state's layer."""
    if behaves_as(rule, BreakWalls):
        return [f"{count(state, 'wall')} broken" for state in states if isinstance(state, int)]
    if tuple(states) == (None,):
        return ["one layer"]
    return [f"state {legible(name or repr(name), 22)}" for name in sketch.state_names(states)]


class Panels:
    """A figure with a map for each layer shown, whose cells can be coloured up to any cost."""

    def __init__(
        self,
        query: Query,
        states: Sequence[Hashable] | None,
        figure: Figure | None,
        route: Route | None,
        highest: float | None = None,
    ) -> None:
        require_matplotlib()
        self.query, grid = query, query.grid
        maps.require_route_on(grid, route)
        fields = state_fields(grid, query.rule, query.start, limit=highest)
        self.states = _chosen_states(fields, states, route)
        block = maps.block_for(grid.shape, _PANEL_PIXELS)
        self.fields = np.array([_least_in_blocks(fields[state], block) for state in self.states])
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
        for ax, title in zip(self.axes, layer_titles(query.rule, self.states), strict=True):
            self.cell = maps.show_cells(ax, self.unreached, grid.shape)
            maps.label_terrain(ax, grid, self.cell)
            ax.set_title(title, fontsize=10, **LITERAL)
            ax.tick_params(labeltop=False, labelleft=False)
        self._add_color_bar(scale)
        self.note = f" ({len(self.states)} of {len(fields):,} layers)" * (len(self.states) < len(fields))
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
        bar.set_ticks(MaxNLocator(5, integer=self.query.table.whole, steps=[1, 2, 5, 10]))

    def headline(self, text: str) -> None:
        if text or self.note:
            self.figure.suptitle((text + self.note).strip() if text else self.note.strip(" ()"), fontsize=11)

    def moments(self, most: int) -> list[float]:
        """The costs at which to take frames: evenly spread, and each with something new to show."""
        costs = np.unique(np.append(self.fields[np.isfinite(self.fields)], 0))
        moments: list[float] = np.unique(costs[costs.searchsorted(np.linspace(0, costs[-1], most))]).tolist()
        return costs.tolist() if len(costs) <= most else moments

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
                maps.mark(ax, "goal", self.query.goals, self.cell)

    def _mark_starts(self) -> None:
        if (initial := self.query.table.states[0]) in self.states:
            maps.mark(self.axes[self.states.index(initial)], "start", self.query.starts, self.cell)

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


def _chosen_states(
    fields: dict[Hashable, Floats], asked: Sequence[Hashable] | None, route: Route | None
) -> list[Hashable]:
    if asked is not None:
        known = list(fields)
        if not isinstance(asked, Sequence) or not asked or any(state not in known for state in asked):
            raise InputError(f"states must list some of the rule's states {brief(known)}, not {brief(asked)}")
        limits.require_at_most(len(asked), 4 * MOST_PANELS, "panels", "choose fewer states")
        return list(dict.fromkeys(asked))
    if len(fields) <= MOST_PANELS:
        return list(fields)
    reached = [state for state, field in fields.items() if field.min() < math.inf]
    if route is not None and len(on_route := list(dict.fromkeys(route.states))) > 1:
        reached = [state for state in on_route if state in fields] or reached
    return [
        reached[index]
        for index in np.unique(np.linspace(0, len(reached) - 1, MOST_PANELS).round().astype(int))
    ]


def _least_in_blocks(field: Floats, block: tuple[int, int]) -> Floats:
    for axis, side in enumerate(block):
        field = np.minimum.reduceat(field, np.arange(0, field.shape[axis], side), axis=axis)
    return field


def _color_scale(highest: float) -> Any:
    """The light part of viridis, on which dark walls and dark text still show."""
    from matplotlib import colormaps
    from matplotlib.cm import ScalarMappable
    from matplotlib.colors import ListedColormap, Normalize

    colors = 0.25 + 0.75 * colormaps["viridis"](np.linspace(1, 0.25, 96))
    return ScalarMappable(Normalize(0, highest), ListedColormap(colors))


def _panel_grid(shape: tuple[int, int], panels: int, figure: Figure | None) -> tuple[Figure, list[Axes]]:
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

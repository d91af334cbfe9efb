"""A picture made of sections, one above another: paragraphs, views of a map, or a diagram."""

from __future__ import annotations

import math
import textwrap
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from gridgraph.draw import sketch, trail
from gridgraph.draw.plot import cells
from gridgraph.draw.plot.canvas import (
    LITERAL,
    figure_or_new,
    legend_below,
    legible,
    require_matplotlib,
    text_inches,
)
from gridgraph.draw.plot.maps import draw_level
from gridgraph.draw.shading import masks_of
from gridgraph.draw.trail import Trail
from gridgraph.draw.views import View, Views

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure, SubFigure

KEY_COLUMNS, KEY_WIDTH, KEY_ROW_INCHES = 5, 6.8, 0.2
_TEXT_POINTS, _LETTERS_IN_LINE, _LETTERS_IN_CAPTION = 10, 96, 36
_PAGE_INCHES, _TALLEST_MAP = 11, 6
_BESIDE_MAP = 0.35  # Inches for the numbers along a side.
_MARGIN = 0.15


class Section(NamedTuple):
    """The inches that it needs, and what draws it."""

    width: float
    height: float
    draw: Callable[[SubFigure], object]


def stacked(sections: Iterable[Section]) -> Figure:
    require_matplotlib()  # A section measures its text as it is made.
    widths, heights, draws = zip(*sections, strict=True)
    figure = figure_or_new(None, (max(widths) + 2 * _MARGIN, sum(heights)))
    figure.set_layout_engine("none")  # Scaling a section would not scale its text.
    rooms = figure.subfigures(len(draws), height_ratios=heights, squeeze=False, facecolor="none")
    for room, draw in zip(rooms.flat, draws, strict=True):
        draw(room)
    return figure


def axes_at(figure: SubFigure, middle: float, top: float, width: float, height: float) -> Axes:
    """Axes whose middle is so many inches right of the section's, and whose top is so far below its top."""
    across, down = np.divide(figure.bbox.size, figure.dpi)
    return figure.add_axes(
        (0.5 + (middle - width / 2) / across, 1 - (top + height) / down, width / across, height / down)
    )


def text_section(paragraph: str, points: float = _TEXT_POINTS) -> Section:
    text = _filled(paragraph, round(_LETTERS_IN_LINE * _TEXT_POINTS / points))
    width, height = text_inches(text, points)

    def draw(figure: SubFigure) -> None:
        figure.text(0.5, 0.5, text, size=points, ha="center", va="center", color=sketch.INK_COLOR, **LITERAL)

    return Section(width, height + _MARGIN, draw)


def views_section(views: Views) -> Section:
    """A panel for each view and level. The routes lie side by side, unless the map is too wide."""
    grid, levels = views.grid, views.levels()
    words, routes = views.of_words(skip_plain=True), views.of_routes()
    captions = [_filled(view.caption, _LETTERS_IN_CAPTION) for view in words + routes]
    caption_width, caption_height = np.max([text_inches(text, _TEXT_POINTS) for text in captions], axis=0)
    rows, cols = grid.shape[-2:]
    width, height = cells.map_inches(grid.shape, _PAGE_INCHES if cols > rows else _TALLEST_MAP)
    panel_width = max(width + 2 * _BESIDE_MAP, caption_width + 2 * _MARGIN)
    above = caption_height + _BESIDE_MAP
    across = next((fit for fit in (len(captions), len(routes)) if fit * panel_width <= _PAGE_INCHES), 1)
    bands = math.ceil(len(captions) / across)
    slots = [*range(len(words)), *range(bands * across - len(routes), bands * across)]
    band_height = caption_height + len(levels) * (_BESIDE_MAP + height) + _MARGIN

    def draw(figure: SubFigure) -> None:
        axes = []
        for slot, view, caption in zip(slots, words + routes, captions, strict=True):
            band, column = divmod(slot, across)
            for index, level in enumerate(levels):
                top = band * band_height + above + index * (_BESIDE_MAP + height)
                ax = axes_at(figure, (column - (across - 1) / 2) * panel_width, top, width, height)
                ax.set_title(caption if index == 0 else "", fontsize=_TEXT_POINTS, **LITERAL)
                ax.set_ylabel(f"level {level}" if len(grid.shape) == 3 else "", fontsize=9)
                _draw_view(ax, views, view, level)
                axes.append(ax)
        cells.name_masks(axes[-1], grid)
        legend_below(axes, KEY_COLUMNS)

    return Section(max(across * panel_width, KEY_WIDTH), bands * band_height + _key_height(views), draw)


def _key_height(views: Views) -> float:
    """For each mark and mask, and the route on its own level and on others."""
    entries = (
        len({mark.label for mark in views.marks()}) + len(masks_of(views.grid)) + len(views.grid.shape) - 1
    )
    return _MARGIN + KEY_ROW_INCHES * math.ceil(entries / KEY_COLUMNS)


def _draw_view(ax: Axes, views: Views, view: View, level: int) -> None:
    grid = views.grid
    if view.words is None:
        route = Trail(view.route) if view.route else None
        marks = route.marks() if route else trail.marks_of_ends(*views.ends)
        draw_level(ax, grid, level, marks[::-1], route, shading=None)
    else:
        cell = cells.show_cells(ax, cells.map_colors(grid, level, (1, 1)), grid.shape)
        words = np.vectorize(legible)(sketch.level_of(view.words, level))
        cells.write_on_cells(ax, words, sketch.level_of(grid.walls, level), cell)
    rows, cols = grid.shape[-2:]
    if max(rows, cols) <= sketch.MOST_RULED_CELLS:
        ax.hlines(np.arange(1, rows) - 0.5, -0.5, cols - 0.5, sketch.RULING_COLOR, linewidth=0.6, zorder=1)
        ax.vlines(np.arange(1, cols) - 0.5, -0.5, rows - 0.5, sketch.RULING_COLOR, linewidth=0.6, zorder=1)


def _filled(text: str, letters: int) -> str:
    return "\n".join(textwrap.wrap(legible(text, 1000), letters, break_on_hyphens=False))

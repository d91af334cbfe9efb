"""HTML for notebooks. It needs no plotting library."""

import math
from collections.abc import Sequence
from html import escape

import numpy as np

from gridgraph._util.arrays import AnyArray
from gridgraph._util.words import rounded
from gridgraph.draw import sketch, svg, trail
from gridgraph.draw.shading import RAMP, Shading, masks_of, shading_of
from gridgraph.draw.trail import Trail
from gridgraph.draw.views import Views
from gridgraph.errors import printable
from gridgraph.grid import Grid
from gridgraph.route import Route

_MOST_BLOCKS = 160  # On a side, of all the levels together. It bounds the size of the notebook.
_SIDE_PIXELS = 480
_WIDE_ROOM = svg.Room(300, 900, sketch.MOST_RULED_CELLS)  # For an example, which may be a long corridor.


def report(
    title: str, header: Sequence[str], rows: Sequence[Sequence[str]], notes: Sequence[str], left: int = 1
) -> str:
    """A table with a line above it and notes below. Its first `left` columns are aligned to the left."""

    def line(tag: str, cells: Sequence[str]) -> str:
        aligns = ["left" if column < left else "right" for column in range(len(cells))]
        marked = (
            f'<{tag} style="text-align:{align};padding:.3em .6em">{_text(cell)}</{tag}>'
            for align, cell in zip(aligns, cells, strict=True)
        )
        return f"<tr>{''.join(marked)}</tr>"

    table = f"<table>{line('th', header)}{''.join(line('td', row) for row in rows)}</table>"
    return f"<div>{paragraph(title) if title else ''}{table}{''.join(map(paragraph, notes))}</div>"


def paragraph(text: str) -> str:
    return f"<p>{_text(text)}</p>"


def map_figure(caption: str, grid: Grid, route: Route | None = None) -> str:
    """A map as SVG, with a panel for each level."""
    levels = trail.levels_to_show(grid, [route.path] if route else [])
    across = math.ceil(math.sqrt(len(levels)))
    room = svg.Room(_MOST_BLOCKS // across, max(_SIDE_PIXELS // across, 200))
    shading, drawn = shading_of(grid), Trail(route) if route else None
    words = _terrain(grid) if max(grid.shape[-2:]) * across <= sketch.MOST_LABELLED_CELLS else None
    panels = [svg.panel(grid, level, room, shading, drawn, [], words) for level in levels]
    caption = trail.with_note(caption, trail.levels_note(grid, levels))
    return f"<div>{_by_level(grid, levels, panels)}{_key(grid, shading)}<p>{_text(caption)}</p></div>"


def views_figure(views: Views) -> str:
    """Each view under its caption, side by side where they fit, and one key for them all."""
    grid, levels, figures = views.grid, views.levels(), []
    for view in views.of_words(skip_plain=True) + views.of_routes():
        route = Trail(view.route) if view.route else None
        ends = trail.marks_of_ends(*views.ends) if view.words is None and not route else []
        panels = [svg.panel(grid, level, _WIDE_ROOM, None, route, ends, view.words) for level in levels]
        caption = f'<div style="margin-bottom:6px">{_text(view.caption)}</div>'
        figures.append(f'<div style="max-width:100%">{caption}{_by_level(grid, levels, panels)}</div>')
    side = max(sketch.block_to_fit(grid.shape, (_WIDE_ROOM.blocks,) * 2))
    notes = [f"one square is {side} x {side} cells" if side > 1 else "", trail.levels_note(grid, levels)]
    marks = {mark.label: mark for mark in views.marks()}.values()
    entries = [f"{svg.icon(mark)} {_text(mark.label)}" for mark in marks] + list(filter(None, notes))
    row = f'<div style="display:flex;flex-wrap:wrap;gap:12px 28px">{"".join(figures)}</div>'
    return row + _key(grid, None, entries)


def _by_level(grid: Grid, levels: list[int], panels: list[str]) -> str:
    if len(grid.shape) == 2:
        return panels[0]
    return "".join(
        f'<div style="display:inline-block;margin:0 12px 8px 0">level {level}<br/>{panel}</div>'
        for level, panel in zip(levels, panels, strict=True)
    )


def _key(grid: Grid, shading: Shading | None, others: Sequence[str] = ()) -> str:
    """A colour bar for the shading, a swatch for each mask, and any other entries."""

    def swatch(background: str, width: int) -> str:
        return (
            f'<span style="display:inline-block;width:{width}em;height:.8em;background:{background}"></span>'
        )

    entries = [f"{swatch(color, 1)} {_text(name)}" for name, color in masks_of(grid)] + list(others)
    if shading:
        low, high = (rounded(value, digits=3) for value in (shading.low, shading.high))
        bar = swatch(f"linear-gradient(to right,{','.join(RAMP)})", 8)
        entries.insert(0, f"{_text(shading.name)}: {low} {bar} {high}{'+' * shading.is_clipped}")
    return f"<p>{'&#8195;'.join(entries)}</p>" if entries else ""


def _text(text: str) -> str:
    # A notebook would typeset whatever lies between two dollar signs of one text node.
    return escape(printable(text)).replace("$", "<span>$</span>")


def _terrain(grid: Grid) -> AnyArray:
    return np.take(sketch.terrain_labels(grid.symbols, grid.wall_symbols), grid.codes)

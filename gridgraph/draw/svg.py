"""One level of a map as SVG, with its route and its marks."""

import re
from html import escape
from typing import NamedTuple

import numpy as np

from gridgraph._util.arrays import AnyArray, Floats, Ints
from gridgraph.draw import sketch, trail
from gridgraph.draw.shading import (
    ENTERED_COLORS,
    MASK_OPACITY,
    Shading,
    mask_strengths,
    masks_of,
    ramp_colors,
)
from gridgraph.draw.trail import Mark, Trail
from gridgraph.grid import Grid

_CELL_PIXELS, _THINNEST_PIXELS = 28, 3
_OPACITIES, _SHADES = 4, 12
# Each mark as a path from its centre, for a radius of 1, with its fill and its rim.
_SHAPES = {
    trail.CLIMB: ("m0 -.9l.9 1.6h-1.8z", "white", sketch.ROUTE_COLOR),
    trail.PORTAL: ("m-1 0l.5 -.87h1l.5 .87l-.5 .87h-1z", "white", sketch.ROUTE_COLOR),
    trail.ENTERED[0]: ("m0 -1l1 1l-1 1l-1 -1z", ENTERED_COLORS[0], "white"),
    trail.ENTERED[1]: ("m-.3 -.9h.6v.6h.6v.6h-.6v.6h-.6v-.6h-.6v-.6h.6z", ENTERED_COLORS[1], "white"),
    trail.ENTERED[2]: ("m0 .9l.8 -1.4h-1.6z", ENTERED_COLORS[2], "white"),
    trail.ENTERED[3]: (
        "m0 -1l.25 .75l.75 .25l-.75 .25l-.25 .75l-.25 -.75l-.75 -.25l.75 -.25z",
        ENTERED_COLORS[3],
        "white",
    ),
    trail.GOAL: ("m-1 -1h2v2h-2z", sketch.GOAL_COLOR, sketch.INK_COLOR),
}


class Room(NamedTuple):
    """The most on a side of a panel."""

    blocks: int
    pixels: int
    ruled_cells: int = 0


def icon(mark: Mark) -> str:
    shape = _mark(mark, np.zeros((1, 2), np.int64), 0.42)
    return f'<svg viewBox="0 0 1 1" width="15" height="15" style="vertical-align:-2px">{shape}</svg>'


def panel(
    grid: Grid,
    level: int,
    room: Room,
    shading: Shading | None,
    route: Trail | None,
    marks: list[Mark],
    words: AnyArray | None,
) -> str:
    """One level, with a route, other marks, and `words` to write on the cells if those are drawn singly."""
    side = max(sketch.block_to_fit(grid.shape, (room.blocks,) * 2))
    block = side, side
    shares = sketch.wall_shares(sketch.level_of(grid.walls, level), block)
    rows, cols = shares.shape
    pixels = max(min(room.pixels // max(rows, cols), _CELL_PIXELS), _THINNEST_PIXELS)
    radius = max(0.33, 5 / pixels)
    parts = [f'<rect width="{cols}" height="{rows}" fill="{sketch.OPEN_COLOR}"/>']
    if shading:
        shades = np.rint(shading.depths(level, block) * (_SHADES - 1))
        colors = ramp_colors(np.linspace(0, 1, _SHADES)).round().astype(np.uint8)
        parts += [
            _squares(shades == shade, f"#{color.tobytes().hex()}") for shade, color in enumerate(colors)
        ]
    # Paler walls let a route stand out from fine detail.
    parts += _wash(shares, sketch.WALL_COLOR, 1 if side == 1 else 0.6)
    for name, color in masks_of(grid):
        parts += _wash(mask_strengths(grid, name, level, block), color, MASK_OPACITY)
    if max(grid.shape[-2:]) <= room.ruled_cells:
        lines = [f"M0 {row}H{cols}" for row in range(1, rows)] + [
            f"M{col} 0V{rows}" for col in range(1, cols)
        ]
        parts.append(f'<path d="{"".join(lines)}" stroke="{sketch.RULING_COLOR}" stroke-width="0.03"/>')
    if route is not None:
        part = route.levels == level if len(grid.shape) == 3 else None
        if side == 1:
            line = route.line(part)
            parts += [*_lines(line, radius / 2), _arrows(*trail.arrows(line, pixels), radius)]
        else:  # The number of blocks is bounded, and that of the moves is not.
            visited = np.zeros(shares.shape, np.bool_)
            visited[tuple((route.path if part is None else route.path[part])[:, -2:].T // side)] = True
            line = (route.line(part) + 0.5) / side - 0.5
            arrows = _arrows(*trail.arrows(line, pixels / side), radius * 1.2)
            parts += [_squares(visited, sketch.ROUTE_COLOR), arrows]
        parts += [_mark(mark, mark.positions[:, -2:] // side, radius) for mark in route.marks(part)]
    parts += [_mark(mark, mark.positions // side, radius) for mark in trail.on_level(marks, level)]
    if side == 1 and words is not None:
        parts += _labels(sketch.level_of(words, level), sketch.level_of(grid.walls, level))
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" role="img" viewBox="0 0 {cols} {rows}" '
        f'width="{cols * pixels}" height="{rows * pixels}" '
        f'style="max-width:100%;height:auto;overflow:visible;outline:1px solid #aaa">{"".join(parts)}</svg>'
    )


def _squares(mask: AnyArray, color: str, opacity: float = 1) -> str:
    """One path with a rectangle for each run of true cells in a row."""
    rows, edges = np.diff(mask, axis=1, prepend=False, append=False).nonzero()
    runs = zip(rows[::2].tolist(), edges[::2].tolist(), edges[1::2].tolist(), strict=True)
    outline = "".join(f"M{left} {row}H{right}v1H{left}z" for row, left, right in runs)
    return (
        outline
        and f'<path d="{outline}" fill="{color}" fill-opacity="{opacity:.2f}" shape-rendering="crispEdges"/>'
    )


def _wash(shares: Floats, color: str, strength: float) -> list[str]:
    """A colour over each block, as opaque as its share."""
    steps = np.rint(shares * _OPACITIES)
    return [_squares(steps == step, color, strength * step / _OPACITIES) for step in range(1, _OPACITIES + 1)]


def _lines(points: Floats, width: float) -> list[str]:
    """A line through (row, col) points, where a row of NaN is a gap."""
    text = " ".join("|" if row != row else f"{col:g},{row:g}" for row, col in (points + 0.5).tolist())
    return [
        f'<polyline points="{stretch.strip()}" fill="none" stroke="{sketch.ROUTE_COLOR}" '
        f'stroke-width="{width:.2f}" stroke-linejoin="round"/>'
        for stretch in text.split("|")
        if stretch.strip()
    ]


def _arrows(centres: Floats, headings: Floats, radius: float) -> str:
    """Triangles at (row, col) centres."""
    along, across = headings * radius, headings[:, ::-1] * (radius, -radius)
    corners = centres + 0.5 + np.array([along, 0.8 * (across - along), -0.8 * (across + along)])
    outline = "".join(
        f"M{'L'.join(f'{col:.2f} {row:.2f}' for row, col in triangle)}z"
        for triangle in corners.swapaxes(0, 1)
    )
    paint = f'fill="{sketch.ROUTE_COLOR}" stroke="white" stroke-width="{radius / 8:.2f}"'
    return outline and f'<path class="arrows" d="{outline}" {paint}/>'


def _mark(mark: Mark, blocks: Ints, radius: float) -> str:
    centres = [f"M{col}.5 {row}.5" for row, col in np.unique(blocks, axis=0).tolist()]

    def outline(shape: str) -> str:
        scaled = re.sub(r"[\d.]+", lambda length: f"{float(length[0]) * radius:.2g}", shape)
        return scaled.join(centres) + scaled

    if mark.kind == trail.BROKEN:
        crosses = outline("m-.8 -.8l1.6 1.6m0 -1.6l-1.6 1.6")
        return "".join(
            f'<path d="{crosses}" stroke="{color}" stroke-width="{radius * weight:.2f}" '
            'stroke-linecap="square"/>'
            for color, weight in (("white", 0.8), (sketch.BROKEN_COLOR, 0.5))
        )
    width = f'stroke-width="{radius / 5:.2f}"'
    if mark.kind == trail.START:
        y, x = blocks[0] + 0.5
        paint = f'fill="{sketch.START_COLOR}" stroke="{sketch.INK_COLOR}"'
        return f'<circle cx="{x}" cy="{y}" r="{radius:.2f}" {paint} {width}/>'
    shape, fill, rim = _SHAPES[mark.kind]
    return f'<path d="{outline(shape)}" fill="{fill}" stroke="{rim}" {width}/>'


def _labels(words: AnyArray, walls: AnyArray) -> list[str]:
    size = min(0.5, 1.5 / max(1, *map(len, words.flat)))
    return [
        f'<text x="{col}.5" y="{row + 0.5 + 0.36 * size:.2f}" font-size="{size:.2g}" font-family="monospace" '
        f'text-anchor="middle" fill="{"white" if walls[row, col] else sketch.INK_COLOR}">'
        f"{escape(word)}</text>"
        for (row, col), word in np.ndenumerate(words)
        if word
    ]

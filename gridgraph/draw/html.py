"""HTML for notebooks, made from plain arrays and strings. It needs no plotting library."""

from collections.abc import Sequence
from html import escape

import numpy as np

from gridgraph._util.arrays import AnyArray, Bools, Ints
from gridgraph.draw import sketch
from gridgraph.errors import printable

_MOST_BLOCKS = 160  # On a side. It bounds the size of the notebook, however large the map.
_SIDE_PIXELS, _CELL_PIXELS, _THINNEST_PIXELS = 480, 28, 3
_SHADES = 4


def report(title: str, header: Sequence[str], rows: Sequence[Sequence[str]], notes: Sequence[str]) -> str:
    """A table with a line above it and notes below."""

    def line(tag: str, cells: Sequence[str]) -> str:
        aligns = ["left", *["right"] * (len(cells) - 1)]
        marked = (
            f'<{tag} style="text-align:{align}">{_text(cell)}</{tag}>'
            for align, cell in zip(aligns, cells, strict=True)
        )
        return f"<tr>{''.join(marked)}</tr>"

    table = f"<table>{line('th', header)}{''.join(line('td', row) for row in rows)}</table>"
    return f"<div><p>{_text(title)}</p>{table}{''.join(f'<p>{_text(note)}</p>' for note in notes)}</div>"


def map_figure(
    caption: str,
    codes: AnyArray,
    symbols: Sequence[str],
    wall_symbols: Sequence[str],
    walls: Bools,
    route: tuple[Ints, Ints] | None = None,
) -> str:
    """A map as SVG. The arguments after the caption are a Grid's fields, and `route` is (path, broken)."""
    side = max(sketch.block_to_fit(walls.shape, (_MOST_BLOCKS, _MOST_BLOCKS)))
    shares = sketch.wall_shares(walls, (side, side))
    rows, cols = shares.shape
    pixels = max(min(_SIDE_PIXELS // max(rows, cols), _CELL_PIXELS), _THINNEST_PIXELS)
    strength = 1 if side == 1 else 0.6  # Paler walls let a route stand out from fine detail.
    shades = np.rint(shares * _SHADES)
    parts = [f'<rect width="{cols}" height="{rows}" fill="{sketch.OPEN_COLOR}"/>']
    parts += [
        _squares(shades == shade, sketch.WALL_COLOR, strength * shade / _SHADES)
        for shade in range(1, _SHADES + 1)
    ]
    if route is not None:
        (path, broken), radius = (positions // side for positions in route), max(0.33, 5 / pixels)
        parts += [_trail(path, shares.shape, side > 1, radius / 2), *_marks(path, broken, radius)]
    if max(walls.shape) <= sketch.MOST_LABELLED_CELLS:
        parts += _labels(codes, sketch.terrain_labels(symbols, wall_symbols))
    return (
        f'<div><svg xmlns="http://www.w3.org/2000/svg" role="img" viewBox="0 0 {cols} {rows}" '
        f'width="{cols * pixels}" height="{rows * pixels}" '
        f'style="max-width:100%;height:auto;overflow:visible;outline:1px solid #aaa">{"".join(parts)}</svg>'
        f"<p>{_text(caption)}</p></div>"
    )


def _text(text: str) -> str:
    # A notebook would typeset whatever lies between two dollar signs of one text node.
    return escape(printable(text)).replace("$", "<span>$</span>")


def _squares(mask: AnyArray, color: str, opacity: float = 1) -> str:
    """One path with a rectangle for each run of true cells in a row."""
    rows, edges = np.diff(mask, axis=1, prepend=False, append=False).nonzero()
    runs = zip(rows[::2].tolist(), edges[::2].tolist(), edges[1::2].tolist(), strict=True)
    outline = "".join(f"M{left} {row}H{right}v1H{left}z" for row, left, right in runs)
    return (
        outline
        and f'<path d="{outline}" fill="{color}" fill-opacity="{opacity:.2f}" shape-rendering="crispEdges"/>'
    )


def _trail(path: Ints, shape: tuple[int, ...], scaled: bool, width: float) -> str:
    """A line through the cells. On a scaled map it is the blocks visited, since their number is bounded."""
    if scaled:
        visited = np.zeros(shape, np.bool_)
        visited[tuple(path.T)] = True
        return _squares(visited, sketch.ROUTE_COLOR)
    points = " ".join(f"{col}.5,{row}.5" for row, col in path.tolist())
    return (
        f'<polyline points="{points}" fill="none" stroke="{sketch.ROUTE_COLOR}" '
        f'stroke-width="{width:.2f}" stroke-linejoin="round"/>'
    )


def _marks(path: Ints, broken: Ints, radius: float) -> list[str]:
    """A cross on each broken wall, a square on the goal and a disc on the start."""
    arm, span = round(0.8 * radius, 2), 2 * round(0.8 * radius, 2)
    cross = f"m-{arm} -{arm}l{span} {span}m0 -{span}l-{span} {span}"
    crosses = "".join(f"M{col}.5 {row}.5{cross}" for row, col in np.unique(broken, axis=0).tolist())
    (start_y, start_x), (goal_y, goal_x) = path[0] + 0.5, path[-1] + 0.5
    rim = f'stroke="{sketch.INK_COLOR}" stroke-width="{radius / 5:.2f}"'
    return [
        *(
            f'<path d="{crosses}" stroke="{color}" stroke-width="{radius * weight:.2f}" '
            'stroke-linecap="square"/>'
            for color, weight in (("white", 0.8), (sketch.BROKEN_COLOR, 0.5))
        ),
        f'<rect x="{goal_x - radius:.2f}" y="{goal_y - radius:.2f}" width="{2 * radius:.2f}" '
        f'height="{2 * radius:.2f}" fill="{sketch.GOAL_COLOR}" {rim}/>',
        f'<circle cx="{start_x}" cy="{start_y}" r="{radius:.2f}" fill="{sketch.START_COLOR}" {rim}/>',
    ]


def _labels(codes: AnyArray, labels: Sequence[str]) -> list[str]:
    return [
        f'<text x="{col}.5" y="{row}.68" font-size="0.5" font-family="monospace" text-anchor="middle" '
        f'fill="{sketch.INK_COLOR}">{escape(labels[code])}</text>'
        for (row, col), code in np.ndenumerate(codes)
        if labels[code]
    ]

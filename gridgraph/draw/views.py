"""Views: one small map seen several ways, so that routes on it can be compared cell by cell."""

from __future__ import annotations

import textwrap
from collections.abc import Sequence
from itertools import zip_longest
from typing import NamedTuple

import numpy as np

from gridgraph._util.arrays import AnyArray, Ints
from gridgraph._util.columns import wrap_phrases
from gridgraph._util.words import rounded
from gridgraph.draw import trail
from gridgraph.draw.shading import masks_of
from gridgraph.draw.terminal import characters, draw_map
from gridgraph.draw.trail import Mark, Trail
from gridgraph.errors import printable
from gridgraph.grid import Grid
from gridgraph.grid.symbols import ALPHABETS
from gridgraph.route import Route

_MOST_CELLS_WRITTEN = 1200
_MOST_LINES_IF_SCALED = 40
_NEED_NO_KEY = set("SG*X#")
_GAP = " " * 5


class View(NamedTuple):
    """The map with a word on each cell, or else with a route, or else with only its ends."""

    caption: str
    words: AnyArray | None = None
    route: Route | None = None


class Views(NamedTuple):
    grid: Grid
    ends: tuple[Ints, Ints]
    captions: Sequence[str]
    routes: Sequence[Route | None]

    def of_routes(self) -> list[View]:
        return [View(caption, route=route) for caption, route in zip(self.captions, self.routes, strict=True)]

    def of_words(self, skip_plain: bool = False) -> list[View]:
        """The symbols and each array of data, which a route would hide.

        With `skip_plain`, it leaves out what colours show: plain floor and walls, and a lone mask.
        """
        grid = self.grid
        if grid.codes.size > _MOST_CELLS_WRITTEN:
            return []
        is_plain = any(set(grid.symbols) <= set(pair) for pair in ALPHABETS)
        arrays = [] if skip_plain and is_plain else [("the map", grid.to_array())]
        masks = [name for name, _ in masks_of(grid)]
        for name, values in grid.data.items():
            is_shown = masks == [name] and not values[grid.walls].any()
            if not (skip_plain and is_shown):
                arrays.append((name, np.vectorize(lambda value: rounded(float(value)))(values)))
        return [View(printable(name), np.vectorize(printable)(words)) for name, words in arrays]

    def levels(self) -> list[int]:
        return trail.levels_to_show(self.grid, [*self.ends, *(route.path for route in self.routes if route)])

    def marks(self) -> list[Mark]:
        """Those of any view, with the start first."""
        on_routes = [mark for route in self.routes if route for mark in Trail(route).marks()]
        return [*on_routes, *trail.marks_of_ends(*self.ends)][::-1]

    def to_text(self, width: int) -> str:
        """Side by side where they fit. A map wider than `width` is cut into bands of columns."""
        panels = [(view.caption, _written(view.words, width)) for view in self.of_words()]
        meanings: dict[str, str] = {}
        for caption, _, route in self.of_routes():
            if self.grid.codes.size <= _MOST_CELLS_WRITTEN:
                drawn, meant = characters(self.grid, route, self.ends)
                panels.append((caption, _written(drawn, width)))
                meanings |= meant
            else:  # Its own key gives the scale.
                room = {"width": width, "height": _MOST_LINES_IF_SCALED}
                scaled = draw_map(
                    self.grid, route, ends=self.ends, legend=True, shade=False, color=False, **room
                )
                panels.append((caption, scaled.splitlines()))
        text = _abreast([[*textwrap.wrap(caption, width), *lines] for caption, lines in panels], width)
        if meanings.keys() <= _NEED_NO_KEY:
            return text
        key = [printable(f"{char} {meaning}") for char, meaning in meanings.items()]
        return f"{text}\n{wrap_phrases(key, '   ', width)}"


def _written(words: AnyArray | None, width: int) -> list[str]:
    """Rows of words in columns, under a heading for each level and each band."""
    assert words is not None
    size, columns = max(map(len, words.flat)), words.shape[-1]
    per_band, lines = max((width + 1) // (size + 1), 1), []
    for level, rows in enumerate(words.reshape(-1, *words.shape[-2:]).tolist()):
        lines += [f"level {level}"] if words.ndim == 3 else []
        for first in range(0, columns, per_band):
            lines += [f"from column {first}:"] if columns > per_band else []
            lines += [" ".join(word.rjust(size) for word in row[first : first + per_band]) for row in rows]
    return lines


def _abreast(panels: list[list[str]], width: int) -> str:
    rows: list[list[list[str]]] = [[]]
    for panel in panels:
        widths = [max(map(len, each)) for each in (*rows[-1], panel)]
        if rows[-1] and sum(widths) + len(_GAP) * len(rows[-1]) > width:
            rows.append([])
        rows[-1].append(panel)
    return "\n\n".join(map(_in_columns, rows))


def _in_columns(panels: list[list[str]]) -> str:
    widths = [max(map(len, panel)) for panel in panels]
    lines = zip_longest(*panels, fillvalue="")
    return "\n".join(_GAP.join(map(str.ljust, parts, widths)).rstrip() for parts in lines)

"""What the reports share: an example map with two routes, and ways to show as text, HTML or a picture."""

from __future__ import annotations

import math
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from gridgraph._util.columns import text_table
from gridgraph._util.words import format_shape, rounded
from gridgraph.draw import html
from gridgraph.draw.plot.sections import Section, stacked, text_section, views_section
from gridgraph.draw.trail import levels_note
from gridgraph.draw.views import Views
from gridgraph.errors import printable
from gridgraph.grid import Grid, Position
from gridgraph.route import Route
from gridgraph.rule import Cost, Rule
from gridgraph.rules.titles import move_title

if TYPE_CHECKING:
    from matplotlib.figure import Figure

WIDTH = 100
_MOST_MOVES_WRITTEN = 30
_LONGEST_NAME = 60


class Table(NamedTuple):
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    left: int = 1  # So many columns hold words.


class Report:
    """It prints as its blocks: paragraphs, tables and examples."""

    def blocks(self) -> Iterable[Block]:
        raise NotImplementedError

    def to_json(self) -> dict[str, Any]:
        raise NotImplementedError

    def sections(self) -> Iterator[Section]:
        """What its picture shows, from the top down."""
        return sections_of(self.blocks())

    def plot(self) -> Figure:
        """Draw it with matplotlib. A report that has no map gives its verdict in words."""
        return stacked(self.sections())

    def to_text(self, width: int = WIDTH) -> str:
        texts = []
        for block in self.blocks():
            if isinstance(block, str):
                texts.append(_filled(block, width))
            elif isinstance(block, Table):
                texts.append(text_table(block.header, block.rows, width, left=block.left))
            else:
                notes = [_filled(note, width, indent="  ") for note in block.hidden_moves()]
                place = _filled(f"{block.place()}:", width)
                texts.append("\n".join([place, block.views().to_text(width), *notes]))
        return "\n\n".join(texts)

    def __repr__(self) -> str:
        return self.to_text()

    def _repr_html_(self) -> str:
        parts = []
        for block in self.blocks():
            if isinstance(block, str):
                parts.append(html.paragraph(block))
            elif isinstance(block, Table):
                parts.append(html.report("", block.header, block.rows, (), block.left))
            else:
                parts += [html.paragraph(f"{block.place()}:"), html.views_figure(block.views())]
                parts += map(html.paragraph, block.hidden_moves())
        return f"<div>{''.join(parts)}</div>"


@dataclass(frozen=True, repr=False, eq=False)
class Example(Report):
    """A map on which two answers differ. Each pair is in the order of `names`, and None is no route."""

    grid: Grid
    start: Position
    goal: Position
    costs: tuple[Cost | None, Cost | None]
    routes: tuple[Route | None, Route | None]
    names: tuple[str, str]

    def blocks(self) -> Iterable[Example]:
        return (self,)

    def place(self) -> str:
        in_wall = ", which is a wall" if self.grid.walls[self.goal] else ""
        cells = "cells that wrap" if any(self.grid.wrap) else "cells"
        return f"On {format_shape(self.grid.shape)} {cells}, from {self.start} to {self.goal}{in_wall}"

    def views(self) -> Views:
        ends = np.array([self.start]), np.array([self.goal])
        return Views(self.grid, ends, self.captions(), self.routes)

    def captions(self) -> list[str]:
        for digits in (6, 12):  # Two costs that differ must not read alike.
            costs = [
                "no route" if cost is None else f"cost {rounded(cost, digits=digits)}" for cost in self.costs
            ]
            if costs[0] != costs[1]:
                break
        return [printable(f"{name}: {cost}") for name, cost in zip(self.names, costs, strict=True)]

    def hidden_moves(self) -> list[str]:
        """In words, each short route that comes to a cell twice, since a drawing does not show that."""
        return [
            printable(f"Moves ({name}): {', '.join(map(move_title, route.moves))}.")
            for name, route in zip(self.names, self.routes, strict=True)
            if route and len(np.unique(route.path, axis=0)) <= route.steps <= _MOST_MOVES_WRITTEN
        ]

    def to_json(self) -> dict[str, Any]:
        grid = self.grid
        return {
            "grid": grid.to_array().tolist(),
            "walls": grid.walls.tolist(),
            "data": {name: _for_json(array.tolist()) for name, array in grid.data.items()},
            "wrap": grid.wrap,
            "start": self.start,
            "goal": self.goal,
            "names": self.names,
            "costs": self.costs,
            "routes": [route and route.path.tolist() for route in self.routes],
        }


Block = str | Table | Example


def name_of(rule: Rule) -> str:
    """Its repr, if that is short, and else its class."""
    name = repr(rule)
    return name if len(name) <= _LONGEST_NAME else type(rule).__name__


def sections_of(blocks: Iterable[Block]) -> Iterator[Section]:
    """The paragraphs and examples, for a picture. Tables are left to the text."""
    for block in blocks:
        if isinstance(block, str):
            yield text_section(block)
        elif isinstance(block, Example):
            views = block.views()
            note = levels_note(block.grid, views.levels())
            yield text_section(f"{block.place()} ({note}):" if note else f"{block.place()}:")
            yield views_section(views)
            yield from map(text_section, block.hidden_moves())


def _filled(text: str, width: int, indent: str = "") -> str:
    return textwrap.fill(printable(text), width, subsequent_indent=indent, break_on_hyphens=False)


def _for_json(values: Any) -> Any:
    """JSON has no number for infinity, so that becomes a word."""
    if isinstance(values, list):
        return list(map(_for_json, values))
    return values if math.isfinite(values) else str(values)

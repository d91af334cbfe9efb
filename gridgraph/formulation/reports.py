"""What the reports share: an example map with two routes, and text that suits a terminal or a notebook."""

from __future__ import annotations

import textwrap
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from typing import Any, NamedTuple

import numpy as np

from gridgraph._util.columns import text_table
from gridgraph._util.words import format_cost, format_shape, rounded
from gridgraph.draw import html
from gridgraph.draw.terminal import draw_map
from gridgraph.errors import printable
from gridgraph.grid import Grid, Position
from gridgraph.route import Route
from gridgraph.rule import Cost, Rule
from gridgraph.rules.titles import move_title

WIDTH = 100
_MOST_CELLS_WRITTEN, _MOST_MOVES_WRITTEN = 400, 30
_LONGEST_NAME = 60
_GAP = " " * 5


class Table(NamedTuple):
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    left: int = 1  # So many columns hold words.


class Report:
    """It prints as its blocks: paragraphs, tables and examples."""

    def blocks(self) -> Iterable[Block]:
        raise NotImplementedError

    def to_text(self, width: int = WIDTH) -> str:
        texts = []
        for block in self.blocks():
            if isinstance(block, str):
                texts.append(textwrap.fill(printable(block), width, break_on_hyphens=False))
            elif isinstance(block, Table):
                texts.append(text_table(block.header, block.rows, width, left=block.left))
            else:
                texts.append(_drawn(block, width))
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
                figures = map(html.map_figure, block.captions(), (block.grid,) * 2, block.routes)
                parts += [html.paragraph(block.place()), html.side_by_side(list(figures))]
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
        return f"On {format_shape(self.grid.shape)} cells, from {self.start} to {self.goal}{in_wall}"

    def captions(self) -> list[str]:
        costs = [
            format_cost(cost) if cost is None else f"cost {rounded(cost, digits=12)}" for cost in self.costs
        ]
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
            "data": {name: array.tolist() for name, array in grid.data.items()},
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


def _drawn(example: Example, width: int) -> str:
    """The map as it is, and then with each route, since the marks hide its symbols."""
    grid, ends = example.grid, (np.array([example.start]), np.array([example.goal]))
    panels = []
    if grid.codes.size <= _MOST_CELLS_WRITTEN:
        panels.append(["the map", *_written(grid.to_array())])
        for name, values in grid.data.items():
            panels.append([name, *_written(np.vectorize(lambda value: rounded(float(value)))(values))])
    for caption, route in zip(example.captions(), example.routes, strict=True):
        drawing = draw_map(grid, route, width=width, height=width, ends=ends, shade=False)
        panels.append([caption, *drawing.splitlines()])
    rows: list[list[list[str]]] = [[]]
    for panel in panels:
        own_width = max(map(len, panel)) + len(_GAP)
        if rows[-1] and sum(len(each[0]) for each in rows[-1]) + own_width > width + len(_GAP):
            rows.append([])
        rows[-1].append([line.ljust(own_width) for line in (*panel, "")])
    texts = ["\n".join("".join(lines).rstrip() for lines in _abreast(row)).rstrip() for row in rows]
    notes = [textwrap.fill(note, width, subsequent_indent="  ") for note in example.hidden_moves()]
    return "\n".join([f"{example.place()}:", "\n\n".join(texts), *notes])


def _abreast(panels: list[list[str]]) -> Iterable[list[str]]:
    """Each panel's last line is blank, and pads it to the height of the others."""
    for lines in zip_longest(*panels):
        yield [line or panel[-1] for line, panel in zip(lines, panels, strict=True)]


def _written(cells: Any) -> list[str]:
    """Rows of words in columns, with a blank line between levels."""
    size = max(len(printable(word)) for word in cells.ravel().tolist())
    levels = cells.reshape(-1, *cells.shape[-2:]).tolist()
    texts = [
        "\n".join(" ".join(printable(word).rjust(size) for word in row) for row in rows) for rows in levels
    ]
    return "\n\n".join(texts).split("\n")

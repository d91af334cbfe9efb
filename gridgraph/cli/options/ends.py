"""--start and --goal, and saying which ends were used."""

from typing import Any, NamedTuple

import click
import numpy as np

from gridgraph._util.arrays import Ints
from gridgraph.cli.options.maps import has_costs
from gridgraph.errors import InputError, brief
from gridgraph.grid import Grid, Position
from gridgraph.grid.places import (
    FlatCells,
    Places,
    Region,
    goal_cells,
    position_of,
    positions_of,
    start_cells,
)
from gridgraph.io.maps import MapFile
from gridgraph.route import Route

_MOST_IN_WORDS, _MOST_IN_JSON = 3, 100

OPTIONS = tuple(
    click.option(
        f"--{role}",
        metavar="PLACE",
        multiple=True,
        help=f"ROW,COL from 0, a symbol, ANYWHERE or BORDER. Repeat it for several.  [default: {default}]",
    )
    for role, default in (("start", "S, else top left"), ("goal", "G, else bottom right"))
)


class Ends(NamedTuple):
    """The flat cells on which a route may start and end. As text, it is "(0, 0) to (2, 3)"."""

    shape: tuple[int, ...]
    starts: Ints
    goals: Ints

    @property
    def are_single(self) -> bool:
        return len(self.starts) == len(self.goals) == 1

    def positions(self) -> tuple[Ints, Ints]:
        return positions_of(self.shape, self.starts), positions_of(self.shape, self.goals)

    def as_json(self, route: Route | None = None) -> dict[str, Any]:
        """The start and goal that were used, and where there was a choice, what it was."""
        answer: dict[str, Any] = {}
        for role, cells, index in (("start", self.starts, 0), ("goal", self.goals, -1)):
            first = positions_of(self.shape, cells[:_MOST_IN_JSON]).tolist()
            if len(cells) == 1:
                answer[role] = first[0]
            else:
                answer[role] = route.path[index].tolist() if route else None
                answer[f"{role}s"] = {"count": len(cells), "first": first}
        return answer

    def __str__(self) -> str:
        return f"{self._in_words(self.starts)} to {self._in_words(self.goals)}"

    def _in_words(self, cells: Ints) -> str:
        if len(cells) > _MOST_IN_WORDS:
            return f"any of {len(cells):,} cells"
        return " or ".join(str(position_of(self.shape, cell)) for cell in cells) or "no cell"


def chosen(
    found: MapFile, start: tuple[str, ...], goal: tuple[str, ...]
) -> tuple[Places | None, Places | None]:
    """The ends that the options give, or else those that the file has saved."""
    saved = found.document
    return (
        saved.start if saved and not start else _places(found.grid, start, "start"),
        saved.goal if saved and not goal else _places(found.grid, goal, "goal"),
    )


def _places(grid: Grid, texts: tuple[str, ...], role: str) -> Places | None:
    """What the values of --start or --goal stand for together."""
    named = [_place(grid, text, role) for text in texts]
    if len(named) <= 1:
        return named[0] if named else None
    cells_of = start_cells if role == "start" else goal_cells
    cells = np.unique(np.concatenate([cells_of(grid, place) for place in named]))
    return FlatCells(cells)


def _place(grid: Grid, text: str, role: str) -> Position | Region | list[str]:
    place = Region.__members__.get(text) or _position(text)
    symbols = () if has_costs(grid) else grid.symbols
    if place is not None and text in symbols:
        raise InputError(
            f"--{role} {brief(text)} is also one of the map's symbols; write the position as (ROW,COL)"
        )
    if place is None and text not in symbols:
        position = "ROW,COL" if len(grid.shape) == 2 else "LEVEL,ROW,COL"
        by_symbol = f"one of the map's symbols {brief(list(symbols))}, " * bool(symbols)
        raise InputError(
            f"--{role} takes {position} as whole numbers, {by_symbol}ANYWHERE or BORDER, not {brief(text)}"
        )
    return place or [text]


def _position(text: str) -> Position | None:
    try:
        position = tuple(map(int, text.strip("()[] ").split(",")))
    except ValueError:
        return None
    return position if len(position) > 1 else None

"""Board: a grid with its ends, and the form in which the page edits it."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from gridgraph._util import limits
from gridgraph._util.arrays import AnyArray, Ints
from gridgraph.errors import InputError
from gridgraph.explorer.wire import Message
from gridgraph.families import make_map
from gridgraph.grid import Grid, Position
from gridgraph.grid.marks import without_marks
from gridgraph.grid.places import (
    FlatCells,
    Places,
    Region,
    apart,
    are_symbols,
    end_cells,
    goal_cells,
    position_of,
    positions_of,
    start_cells,
)
from gridgraph.grid.symbols import GOAL, MARKERS, START

MAX_CELLS = 2048 * 2048
MAX_SIDE = 16_384  # A browser's canvas can be no wider.


class Board(NamedTuple):
    """Each end is FlatCells, a list of symbols or a Region. `ground` is the symbol of an erased cell."""

    grid: Grid
    start: Places
    goal: Places
    ground: str
    note: str = ""  # What the user should know about how it was made.

    @property
    def ends(self) -> tuple[Ints, Ints]:
        """The positions of the starts and of the goals."""
        starts, goals = end_cells(self.grid, self.start, self.goal)
        return positions_of(self.grid.shape, starts), positions_of(self.grid.shape, goals)

    def symbols_to_edit(self) -> AnyArray:
        """A new array of each cell's symbol, whose strings are wide enough for `ground`."""
        return np.asarray(np.array([*self.grid.symbols, self.ground])[self.grid.codes])


def board_of(grid: Grid, start: Places | None = None, goal: Places | None = None) -> Board:
    """An end that neither the user nor the map settles is put on an open cell, from where to drag it."""
    require_size(grid.shape)
    grid = without_marks(grid)
    start, goal = apart(grid, start, goal)
    starts, goals = _settled(start_cells, grid, start), _settled(goal_cells, grid, goal)
    # Where the first corner is a wall, as on a robot's map, a wall in the last is no likely goal either.
    if starts is None and goal is None and goals is not None and grid.walls.flat[goals[0]]:
        goals = None
    ends: list[Places] = []
    notes = []
    for role, given, cells in (("start", start, starts), ("goal", goal, goals)):
        if cells is None:
            cells = _stand_in(grid, role)
            where = position_of(grid.shape, cells[0])
            notes.append(f"The map does not settle the {role}, so it is at {where}. Drag it to its place.")
        if are_symbols(given):
            ends.append([grid.symbols[code] for code in np.unique(grid.codes.flat[cells])])
        else:
            ends.append(given if isinstance(given, Region) else FlatCells(cells))
    return Board(grid, ends[0], ends[1], _ground(grid), "\n".join(notes))


def as_argument(positions: Ints) -> Position | list[Position]:
    """Ends as a user would write them in a call."""
    listed = list(map(tuple, positions.tolist()))
    return listed[0] if len(listed) == 1 else listed


def to_page(board: Board) -> Message:
    """The map of a document, which io/documents.py reads."""
    grid = board.grid
    masks = [name for name, _ in grid.legend.masks]
    kinds = [
        {"symbol": cell.symbol, "wall": cell.wall, "masks": [name for name in masks if getattr(cell, name)]}
        for cell in grid.legend.cells()
    ]
    walls = [kind["symbol"] for kind in kinds if kind["wall"]]
    return {
        "shape": grid.shape,
        "kinds": kinds,
        "cells": grid.kinds.astype(np.uint16).reshape(-1),
        "starts": _ends_for_page(board.start),
        "goals": _ends_for_page(board.goal),
        "ground": board.ground,
        "wallSymbol": walls[0] if walls else "1" if board.ground == "0" else "#",
        "masks": masks,
        "numbers": {name: _narrowest(grid.data[name].reshape(-1)) for name in grid.legend.numbers},
        "markers": grid.markers,
        "wrap": grid.wrap,
    }


def _ends_for_page(places: Places) -> Message:
    if isinstance(places, FlatCells):
        return {"cells": places.cells.astype(np.int32)}
    return {"region": places.name} if isinstance(places, Region) else {"symbols": places}


def _narrowest(numbers: AnyArray) -> AnyArray:
    """In four bytes each, if that loses nothing."""
    with np.errstate(over="ignore"):
        narrow = numbers.astype(np.float32 if numbers.dtype.kind == "f" else np.int32)
    return narrow if np.array_equal(narrow, numbers, equal_nan=True) else numbers


def generated(family: str, rows: int, cols: int, seed: int) -> Board:
    require_size((rows, cols))
    cells = np.array([".", "#"])[make_map(family, (rows, cols), seed)]
    if cells.size > 1:
        cells[0, 0], cells[-1, -1] = START, GOAL
    return board_of(Grid(cells))


def resized(board: Board, rows: int, cols: int) -> Board:
    """Cut or grown at the bottom and the right. An end that is cut off comes to the new edge."""
    old = board.grid
    shape = (*old.shape[:-2], rows, cols)
    require_size(shape)
    kept = tuple(slice(side) for side in shape)
    growth = [(0, max(0, side - before)) for side, before in zip(shape, old.shape, strict=True)]
    cells = np.pad(board.symbols_to_edit()[kept], growth, constant_values=board.ground)
    walls = np.pad(old.walls[kept], growth)
    data = {
        name: np.pad(array[kept], growth, "constant" if array.dtype == np.bool_ else "edge")
        for name, array in old.data.items()
    }
    ends = [board.start, board.goal]
    for index, (marker, places) in enumerate(zip((START, GOAL), ends, strict=True)):
        if not isinstance(places, FlatCells):
            continue
        before = positions_of(old.shape, places.cells)
        after = np.minimum(before, np.array(shape) - 1)
        is_cut = (before != after).any(axis=1)
        for was, now in zip(map(tuple, before[is_cut]), map(tuple, after[is_cut]), strict=True):
            if walls[now]:
                cells[now], walls[now] = board.ground, False
            if old.markers and old.symbol(*was) == marker and cells[now] == board.ground:
                cells[now] = marker
        ends[index] = FlatCells(np.unique(np.ravel_multi_index(tuple(after.T), shape)))
    grid = Grid(cells, walls, markers=old.markers, data=data, wrap=old.wrap)
    return Board(grid, ends[0], ends[1], board.ground)


def require_size(shape: tuple[int, ...]) -> None:
    if not all(type(side) is int and side > 0 for side in shape):
        raise InputError("the sides of a map are whole numbers from 1")
    advice = "crop the map, or use gridgraph solve"
    limits.require_at_most(math.prod(shape), MAX_CELLS, "cells to explore", advice)
    limits.require_at_most(max(shape), MAX_SIDE, "cells on a side", advice)


def _settled(
    cells_of: Callable[[Grid, Places | None], Ints], grid: Grid, given: Places | None
) -> Ints | None:
    try:
        return cells_of(grid, given)
    except InputError:
        if given is not None:
            raise
        return None


def _stand_in(grid: Grid, role: str) -> Ints:
    marked = grid.mask([START if role == "start" else GOAL]) & ~grid.walls & grid.markers
    cells = np.flatnonzero(marked if marked.any() else ~grid.walls)
    if not len(cells):
        raise InputError(f"every cell of the map is a wall, so there is no place for the {role}")
    return cells[:1] if role == "start" else cells[-1:]


def _ground(grid: Grid) -> str:
    """The usual floor if the map has it, or else its commonest open symbol."""
    counts = np.bincount(grid.codes[~grid.walls], minlength=len(grid.symbols))
    floors = {
        symbol: n for symbol, n in zip(grid.symbols, counts, strict=True) if n and symbol not in MARKERS
    }
    if floors:
        return "." if "." in floors else max(floors, key=floors.__getitem__)
    usual = "0._" if "1" in grid.wall_symbols else ".0_"
    return next((symbol for symbol in usual if symbol not in grid.wall_symbols), "floor")

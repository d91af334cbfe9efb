"""Board: a grid with its ends, and the form in which the page edits it."""

from __future__ import annotations

import io
import math
import re
from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np

from gridgraph._util import limits
from gridgraph._util.arrays import AnyArray, Ints
from gridgraph.draw.shading import shading_of
from gridgraph.errors import InputError
from gridgraph.explorer.wire import Message
from gridgraph.families import make_map
from gridgraph.grid import Grid
from gridgraph.grid.marks import without_marks
from gridgraph.grid.places import FlatCells, Places, apart, goal_cells, position_of, positions_of, start_cells
from gridgraph.grid.symbols import GOAL, MARKERS, START
from gridgraph.io.files import as_text
from gridgraph.io.images import is_image
from gridgraph.io.layers import read_costs
from gridgraph.io.maps import map_from_text, read_map
from gridgraph.io.npy import is_npy
from gridgraph.io.rasters import is_raster

MAX_CELLS = 2048 * 2048
MAX_SIDE = 16_384  # A browser's canvas can be no wider.
_NO_NUMBER = 255  # The shade of a cell whose number is NaN or infinite.

Numbers = Mapping[str, AnyArray]


class Board(NamedTuple):
    """The ends are flat cells. `ground` is the symbol that an erased cell gets."""

    grid: Grid
    starts: Ints
    goals: Ints
    ground: str
    note: str = ""  # What the user should know about how it was made.

    @property
    def places(self) -> tuple[Places, Places]:
        """The ends, as the library's calls take them."""
        return FlatCells(self.starts), FlatCells(self.goals)

    @property
    def ends(self) -> tuple[Ints, Ints]:
        """Their positions."""
        return positions_of(self.grid.shape, self.starts), positions_of(self.grid.shape, self.goals)

    def symbols_to_edit(self) -> AnyArray:
        """A new array of each cell's symbol, whose strings are wide enough for `ground`."""
        return np.asarray(np.array([*self.grid.symbols, self.ground])[self.grid.codes])

    @property
    def numbers(self) -> Numbers:
        return {name: self.grid.data[name] for name in self.grid.legend.numbers}


def board_of(grid: Grid, start: Places | None = None, goal: Places | None = None) -> Board:
    """An end that neither the user nor the map settles is put on an open cell, from where to drag it."""
    _require_size(grid.shape)
    grid = without_marks(grid)
    start, goal = apart(grid, start, goal)
    starts, goals = _settled(start_cells, grid, start), _settled(goal_cells, grid, goal)
    # Where the first corner is a wall, as on a robot's map, a wall in the last is no likely goal either.
    if starts is None and goal is None and goals is not None and grid.walls.flat[goals[0]]:
        goals = None
    ends, notes = [], []
    for role, cells in (("start", starts), ("goal", goals)):
        ends.append(_stand_in(grid, role) if cells is None else cells)
        if cells is None:
            where = position_of(grid.shape, ends[-1][0])
            notes.append(f"The map does not settle the {role}, so it is at {where}. Drag it to its place.")
    return Board(grid, ends[0], ends[1], _ground(grid), "\n".join(notes))


def to_page(board: Board) -> Message:
    """Each cell is an index into `kinds`. Numbers, which the page cannot change, go only as a shade."""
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
        "cells": grid.kinds.astype(np.uint16),
        "starts": board.starts.astype(np.int32),
        "goals": board.goals.astype(np.int32),
        "ground": board.ground,
        "wallSymbol": walls[0] if walls else "1" if board.ground == "0" else "#",
        "masks": masks,
        "numbers": list(board.numbers),
        "shade": _shade(grid),
        "markers": grid.markers,
        "wrap": grid.wrap,
    }


def from_page(edited: Message, numbers: Numbers) -> Board:
    shape, kinds = tuple(edited["shape"]), edited["kinds"]
    _require_size(shape)
    cells = edited["cells"].reshape(shape).astype(np.intp)
    symbols = [kind["symbol"] for kind in kinds]
    walls = {kind["symbol"] for kind in kinds if kind["wall"]}
    symbols_tell_walls = all(kind["wall"] for kind in kinds if kind["symbol"] in walls)
    masks = {name: np.array([name in kind["masks"] for kind in kinds])[cells] for name in edited["masks"]}
    grid = Grid(
        _as_array(symbols)[cells],
        sorted(walls) if symbols_tell_walls else np.array([kind["wall"] for kind in kinds])[cells],
        markers=edited["markers"],
        data={**numbers, **masks},
        wrap=tuple(edited["wrap"]),
    )
    return Board(grid, edited["starts"].astype(np.int64), edited["goals"].astype(np.int64), edited["ground"])


def opened(content: bytes, wall: str, as_costs: bool) -> tuple[Board, int | None]:
    """The board in a file's bytes, and the K of its header."""
    if as_costs:
        return board_of(read_costs(io.BytesIO(content))), None
    if is_raster(content) or is_image(content) or is_npy(content):
        grid, budget = read_map(io.BytesIO(content), wall or None)
    else:  # Unlike read_map, this never follows a ROS map's YAML to the path that it names.
        grid, budget = map_from_text(as_text(content), wall or None)
    return board_of(grid), budget


def generated(family: str, rows: int, cols: int, seed: int) -> Board:
    _require_size((rows, cols))
    cells = np.array([".", "#"])[make_map(family, (rows, cols), seed)]
    if cells.size > 1:
        cells[0, 0], cells[-1, -1] = START, GOAL
    return board_of(Grid(cells))


def resized(board: Board, rows: int, cols: int) -> Board:
    """Cut or grown at the bottom and the right. An end that is cut off comes to the new edge."""
    old = board.grid
    shape = (*old.shape[:-2], rows, cols)
    _require_size(shape)
    kept = tuple(slice(side) for side in shape)
    growth = [(0, max(0, side - before)) for side, before in zip(shape, old.shape, strict=True)]
    cells = np.pad(board.symbols_to_edit()[kept], growth, constant_values=board.ground)
    walls = np.pad(old.walls[kept], growth)
    data = {
        name: np.pad(array[kept], growth, "constant" if array.dtype == np.bool_ else "edge")
        for name, array in old.data.items()
    }
    ends = []
    for marker, before in zip((START, GOAL), board.ends, strict=True):
        after = np.minimum(before, np.array(shape) - 1)
        is_cut = (before != after).any(axis=1)
        for was, now in zip(map(tuple, before[is_cut]), map(tuple, after[is_cut]), strict=True):
            is_marked = old.markers and old.symbol(*was) == marker
            if is_marked or walls[now]:
                cells[now], walls[now] = marker if is_marked else board.ground, False
        ends.append(np.unique(np.ravel_multi_index(tuple(after.T), shape)))
    grid = Grid(cells, walls, markers=old.markers, data=data, wrap=old.wrap)
    return Board(grid, ends[0], ends[1], board.ground)


def _require_size(shape: tuple[int, ...]) -> None:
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


def _shade(grid: Grid) -> Message | None:
    if (shading := shading_of(grid)) is None:
        return None
    levels = range(math.prod(grid.shape[:-2]))
    depths = np.array([shading.depths(level, (1, 1)) for level in levels]).reshape(grid.shape)
    shades = np.where(np.isfinite(shading.values), depths * (_NO_NUMBER - 1), _NO_NUMBER)
    return {"name": shading.name, "low": shading.low, "high": shading.high, "cells": shades.astype(np.uint8)}


def _as_array(symbols: list[str]) -> AnyArray:
    """Grid reads numbers such as 255 much faster than the strings that stand for them."""
    are_numbers = all(re.fullmatch(r"0|-?[1-9][0-9]{0,8}", symbol) for symbol in symbols)
    return np.array(symbols).astype(np.int32) if are_numbers else np.array(symbols)

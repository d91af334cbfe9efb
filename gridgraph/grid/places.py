"""Starts and goals. A user gives them in many ways, and inside they are always an array of flat cells."""

import operator
import re
from collections.abc import Collection
from dataclasses import dataclass
from enum import Enum
from functools import lru_cache
from typing import Any

import numpy as np

from gridgraph._util.arrays import Bools, Ints, frozen
from gridgraph._util.words import format_shape
from gridgraph.errors import InputError, brief
from gridgraph.grid import Grid, Position
from gridgraph.grid.data import widened
from gridgraph.grid.symbols import MARKERS


class Region(Enum):
    """Ends that mean something on any grid. As a start, each stands for its open cells."""

    ANYWHERE = "every cell"
    BORDER = "the cells from which a step could leave the grid"

    def mask(self, grid: Grid) -> Bools:
        mask = np.ones(grid.shape, np.bool_)
        if self is Region.BORDER:
            mask[tuple(slice(None) if wraps else slice(1, -1) for wraps in grid.wrap)] = False
        return mask

    def __repr__(self) -> str:
        return self.name


ANYWHERE, BORDER = Region.ANYWHERE, Region.BORDER


@dataclass(frozen=True)
class FlatCells:
    """Ends that have been worked out already, to be passed to another call."""

    cells: Ints


Places = Position | Collection[Any] | Ints | Bools | str | Region | FlatCells  # What a call takes.


def cell_at(shape: tuple[int, ...], position: Position) -> int:
    """The flat index of a position."""
    level = position[0] if len(shape) == 3 else 0
    return (level * shape[-2] + position[-2]) * shape[-1] + position[-1]


def positions_of(shape: tuple[int, ...], cells: Ints) -> Ints:
    """The position of each flat index, one to a row."""
    positions = np.empty((len(cells), len(shape)), np.int64)
    positions.T[...] = np.unravel_index(cells, shape)
    return positions


def position_of(shape: tuple[int, ...], cell: int) -> Position:
    return tuple(map(int, np.unravel_index(cell, shape)))


def as_position(value: Any, shape: tuple[int, ...], role: str) -> Position:
    """One position on a grid of this shape."""
    try:
        position = tuple(map(operator.index, value))
        if len(position) != len(shape) or bool in map(type, value):
            raise TypeError
    except TypeError:
        raise InputError(f"{role} must be a {_form(shape)} of whole numbers, not {brief(value)}") from None
    if min(position) < 0 or any(map(operator.ge, position, shape)):
        raise InputError(
            f"{role} {position} is off the {format_shape(shape)} grid; rows and columns count from 0"
        )
    return position


def as_positions(value: Any, shape: tuple[int, ...], role: str) -> Ints:
    """An array of positions on a grid of this shape, one to a row."""
    try:
        array = np.asarray(value)
    except ValueError:
        array = np.empty(0)
    if array.dtype.kind in "iu" and array.shape[1:] == (len(shape),):
        if (off_grid := (array < 0) | (array >= shape)).any():
            as_position(array[off_grid.any(axis=1).argmax()], shape, role)
        return array.astype(np.int64)
    # Numbers in the grid's own shape are likelier a mask of 0 and 1, unless the grid has two columns.
    looks_like_mask = array.shape[: len(shape)] == shape and shape != (len(array), 2)
    if looks_like_mask or not isinstance(value, Collection):
        raise InputError(
            f"{role} must be a {_form(shape)}, a list of them or a bool mask, not {brief(value)}"
        )
    return np.array([as_position(item, shape, role) for item in value], np.int64).reshape(-1, len(shape))


def as_cells(grid: Grid, places: Any, role: str) -> Ints:
    """The flat cells of a position, a list of them, a mask, a symbol or a Region."""
    shape = grid.shape
    if type(places) is tuple and len(places) == len(shape):
        row, col = places[-2:]
        if len(shape) == 2 and type(row) is type(col) is int and 0 <= row < shape[0] and 0 <= col < shape[1]:
            # The usual case comes first, so that a small search does not wait for the other tests.
            return np.array((row * shape[1] + col,))
        if all(isinstance(part, np.ndarray) and part.ndim for part in places):
            raise InputError(f"{role} looks like the result of np.where; pass the mask, or a list of pairs")
    if isinstance(places, FlatCells):
        return places.cells
    if isinstance(places, Region):
        return np.flatnonzero(places.mask(grid))
    if isinstance(places, set | frozenset):
        places = [item if isinstance(item, tuple | str) else (item,) for item in places]
    if type(places) is not np.ndarray and getattr(places, "shape", None) == shape:
        mask = widened(places, f"the mask for {role}")  # A DataFrame, or a masked array.
        places = mask if mask.dtype == np.bool_ else places
    if isinstance(places, np.matrix):  # Its rows are matrices too, so it has no innermost item.
        places = np.asarray(places)
    if are_symbols(places):
        return _cells_of_symbols(grid, places, role)
    if isinstance(_first_item(places), bool | np.bool_) and _is_sequence(places[0]):
        return np.flatnonzero(_as_mask(places, shape, role))
    if not _is_sequence(places) or (len(places) and not _is_sequence(places[0])):
        return _one_cell(shape, as_position(places, shape, role))
    positions = as_positions(places, shape, role)
    if positions.shape == shape and positions.max() <= 1 and not isinstance(places[0], tuple):
        raise InputError(
            f"{role} could be a mask or a list of positions, since the grid has two columns; write "
            "np.array(...) == 1 for the mask, or a list of (row, col) tuples for the positions"
        )
    cells: Ints = np.ravel_multi_index(tuple(positions.T), shape)
    return cells


def apart(grid: Grid, start: Places | None, goal: Places | None) -> tuple[Places | None, Places | None]:
    """The same symbol, or BORDER, at both ends means from the first of its two places to the second."""
    if start is None or goal is None or (type(start) is tuple and type(start[0] if start else 0) is int):
        return start, goal
    if start is BORDER and goal is BORDER:
        name, mask = "BORDER", BORDER.mask(grid)
    elif are_symbols(start) and are_symbols(goal):
        cells = _cells_of_symbols(grid, start, "the start")
        if not np.array_equal(cells, _cells_of_symbols(grid, goal, "the goal")):
            return start, goal
        name, mask = brief(start if isinstance(start, str) else ",".join(start)), grid.mask(start)  # type: ignore[arg-type]
    else:
        return start, goal
    found = _open_places(grid, mask)
    if len(found) != 2:
        raise InputError(
            f"with {name} as both the start and the goal, a route runs from one of its two places to the "
            f"other, and this map has {len(found):,} (open cells that share a side are one place); "
            "for any other route, such as a round trip, give one end as a position or a mask"
        )
    return FlatCells(found[0]), FlatCells(found[1])


def _open_places(grid: Grid, mask: Bools) -> list[Ints]:
    """The open cells of a mask in groups that touch, in reading order."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    cells = np.flatnonzero(mask & ~grid.walls)
    if len(cells) == 0:
        return []
    positions, pairs = positions_of(grid.shape, cells), []
    # At an edge that does not wrap, a cell is paired with itself.
    edges: Any = tuple("wrap" if wraps else "clip" for wraps in grid.wrap)
    for step in np.eye(len(grid.shape), dtype=np.int64):
        beside = np.ravel_multi_index(tuple((positions + step).T), grid.shape, edges)
        touching = np.flatnonzero(np.isin(beside, cells))
        pairs.append((touching, cells.searchsorted(beside[touching])))
    tails, heads = np.concatenate(pairs, axis=1).astype(np.int32)
    _, labels = connected_components(coo_array((np.ones(len(tails)), (tails, heads)), (len(cells),) * 2))
    groups = np.split(cells[labels.argsort(kind="stable")], np.bincount(labels).cumsum()[:-1])
    return sorted(groups, key=operator.itemgetter(0))


def end_cells(grid: Grid, start: Places | None, goal: Places | None) -> tuple[Ints, Ints]:
    """The cells of `start=` and `goal=`."""
    start, goal = apart(grid, start, goal)
    return start_cells(grid, start), goal_cells(grid, goal)


def start_cells(grid: Grid, places: Places | None) -> Ints:
    """The cells of `start=`, none of which may be a wall."""
    cells = _one_cell(grid.shape, grid.start) if places is None else as_cells(grid, places, "the start")
    if len(cells) == 1 and not grid.legend.walls[grid.kinds.item(cells.item())]:
        return cells  # This does not need the whole mask of walls.
    if len(cells) == 0:
        return cells
    in_wall = grid.walls.reshape(-1)[cells]
    if isinstance(places, Region) or not in_wall.any():
        return np.extract(~in_wall, cells)
    raise _start_in_wall(grid, position_of(grid.shape, cells[in_wall][0]))


def goal_cells(grid: Grid, places: Places | None) -> Ints:
    """The cells of `goal=`."""
    return _one_cell(grid.shape, grid.goal) if places is None else as_cells(grid, places, "the goal")


@lru_cache(maxsize=64)
def _one_cell(shape: tuple[int, ...], position: Position) -> Ints:
    """Even so small an array takes a good part of a small search's time to make."""
    return frozen(np.array([cell_at(shape, position)]))


def _form(shape: tuple[int, ...]) -> str:
    return "(row, col) pair" if len(shape) == 2 else "(level, row, col) triple"


def _is_sequence(value: object) -> bool:
    return isinstance(value, list | tuple) or (isinstance(value, np.ndarray) and value.ndim > 0)


def are_symbols(places: Any) -> bool:
    is_listed = isinstance(places, set | frozenset) or _is_sequence(places)
    return isinstance(places, str) or (
        is_listed and len(places) > 0 and all(isinstance(item, str) for item in places)
    )


def _first_item(value: Any) -> Any:
    """The first of the innermost items, which tells what they are."""
    if not _is_sequence(value):
        return None
    while _is_sequence(value) and len(value):
        value = value[0]
    return value


def _cells_of_symbols(grid: Grid, symbols: Any, role: str) -> Ints:
    if isinstance(symbols, str) and re.fullmatch(r"[\s(\[]*-?\d+(\s*,\s*-?\d+)+[\s)\]]*", symbols):
        raise InputError(
            f"{role} {brief(symbols)} could be a position or symbols; write a tuple of whole numbers for the "
            "position, or a list of strings for the symbols"
        )
    cells = np.flatnonzero(grid.mask(symbols))
    if len(cells) == 0:
        raise InputError(
            f"{role} is given as {brief(symbols)}, and the map has only {brief(grid.symbols)}; "
            "if it may be missing, pass grid.mask(...), which can be empty"
        )
    return cells


def _as_mask(rows: Any, shape: tuple[int, ...], role: str) -> Bools:
    if len(rows) != shape[0] or any(np.shape(row) != shape[1:] for row in rows):
        raise InputError(f"the mask for {role} must have the grid's shape {shape}")
    return np.asarray(rows, np.bool_)


def _start_in_wall(grid: Grid, start: Position) -> InputError:
    advice = "choose an open cell with --start (start= in Python)"
    openings = _open_places(grid, BORDER.mask(grid))
    if len(openings) == 2 and min(grid.shape) > 2:
        first, second = (position_of(grid.shape, cells[0]) for cells in openings)
        advice = (
            f"the border has two openings, at {first} and {second}, and to go from one to the other pass "
            "--start BORDER --goal BORDER (start=gg.BORDER, goal=gg.BORDER in Python)"
        )
    elif grid.wall_symbols == ("1",) and MARKERS.union("01").issuperset(grid.symbols) and not grid.data:
        advice += ', or if 1 means open in this map, pass --wall 0 (wall="0")'
    symbol = grid.symbol(*start)
    named = f" ({brief(symbol)})" if symbol in grid.wall_symbols and not grid.data else ""
    return InputError(f"the start {start} is a wall{named}; {advice}")

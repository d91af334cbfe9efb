"""Check the starts and goals that a user gives: one position, a list of them, or a mask."""

import operator
from collections.abc import Collection
from typing import Any

import numpy as np

from gridgraph._util.arrays import Bools, Ints
from gridgraph.errors import InputError, brief
from gridgraph.grid import Grid, Position

Places = Position | Collection[Position] | Collection[int] | Ints | Bools  # What a user may give.


def as_position(value: Any, shape: tuple[int, ...], role: str) -> Position:
    """One (row, col) on a grid of this shape."""
    try:
        row, col = value
        if type(row) is bool or type(col) is bool:
            raise TypeError
        row, col = operator.index(row), operator.index(col)
    except (TypeError, ValueError):
        raise InputError(f"{role} must be a (row, col) pair of whole numbers, not {brief(value)}") from None
    if not (0 <= row < shape[0] and 0 <= col < shape[1]):
        raise InputError(
            f"{role} {(row, col)} is off the {shape[0]} x {shape[1]} grid; rows and columns count from 0"
        )
    return row, col


def as_positions(value: Any, shape: tuple[int, ...], role: str) -> Ints:
    """An (n, 2) array of positions on a grid of this shape."""
    try:
        array = np.asarray(value)
    except ValueError:
        array = np.empty(0)
    if array.dtype.kind in "iu" and array.ndim == 2 and array.shape[1] == 2:
        if (off_grid := (array < 0) | (array >= shape)).any():
            as_position(array[off_grid.any(axis=1).argmax()], shape, role)
        return array.astype(np.int64)
    if not isinstance(value, Collection) or array.shape[:2] == shape != (len(array), 2):
        raise InputError(
            f"{role} must be a (row, col) pair, a list of them or a bool mask, not {brief(value)}"
        )
    return np.array([as_position(item, shape, role) for item in value], np.int64).reshape(-1, 2)


def as_places(value: Any, shape: tuple[int, ...], role: str) -> Position | Ints:
    """One position as a tuple, or several as an (n, 2) array."""
    if type(value) is tuple and len(value) == 2:
        if type(value[0]) is int:
            return as_position(value, shape, role)
        if all(isinstance(part, np.ndarray) and part.ndim for part in value):
            raise InputError(f"{role} looks like the result of np.where; pass the mask, or a list of pairs")
    if isinstance(value, set | frozenset):
        value = [item if isinstance(item, tuple) else (item,) for item in value]
    if not _is_sequence(value) or (len(value) and not _is_sequence(value[0])):
        return as_position(value, shape, role)
    if len(value) and len(value[0]) and isinstance(value[0][0], bool | np.bool_):
        positions = _masked(value, shape, role)
    else:
        positions = as_positions(value, shape, role)
    if len(positions) == 0:
        raise InputError(f"{role} is empty; give at least one cell")
    return positions if len(positions) > 1 else (int(positions[0, 0]), int(positions[0, 1]))


def _is_sequence(value: object) -> bool:
    return isinstance(value, list | tuple) or (isinstance(value, np.ndarray) and value.ndim > 0)


def _masked(mask: Any, shape: tuple[int, ...], role: str) -> Ints:
    if len(mask) != shape[0] or any(np.shape(row) != shape[1:] for row in mask):
        raise InputError(f"the mask for {role} must have the grid's shape {shape}")
    return np.stack(np.divmod(np.flatnonzero(mask), shape[1]), axis=1)


def require_open(grid: Grid, starts: Position | Ints) -> None:
    """Refuse a start in a wall."""
    if not isinstance(starts, tuple):
        row, col = starts[grid.walls[starts[:, 0], starts[:, 1]].argmax()].tolist()
        starts = row, col
    symbol = grid.symbols[grid.codes.item(starts)]
    if symbol in grid.wall_symbols:
        raise InputError(
            f"the start {starts} is a wall ({brief(symbol)}); choose an open cell, "
            'or if 1 means open in this map, pass --wall 0 (wall="0" in Python)'
        )

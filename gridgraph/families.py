"""Named, seeded families of maps, for tests, benchmarks and `gridgraph generate`."""

import itertools
import operator
from collections.abc import Callable
from numbers import Real
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from gridgraph._util.arrays import Bools, Bytes
from gridgraph._util.limits import require_at_most
from gridgraph.errors import InputError, brief
from gridgraph.grid.encoding import require_shape

Shape = tuple[int, int]

MAX_MAZE_CELLS = 25_000_000  # A maze is carved one room at a time.
_ROOM = 16
_CAVE_RADIUS = 3
_GRAIN = 2**16


class Family(NamedTuple):
    """`density` is the default share of wall cells, for the families that take one."""

    build: Callable[[Shape, Generator, float], Bools]
    summary: str
    density: float | None = None


def make_map(family: str, shape: Shape, seed: int = 0, density: float | None = None) -> Bytes:
    """A map with 1 as wall, whose top-left and bottom-right corners are open.

    >>> make_map("serpentine", (5, 4))
    array([[0, 0, 0, 0],
           [1, 1, 1, 0],
           [0, 0, 0, 0],
           [0, 1, 1, 1],
           [0, 0, 0, 0]], dtype=uint8)
    """
    if family not in FAMILIES:
        raise InputError(f"there is no map family {brief(family)}; choose from {', '.join(FAMILIES)}")
    build, _, default_density = FAMILIES[family]
    if density is None:
        density = default_density or 0
    elif default_density is None:
        raise InputError(f"the {family} family takes no density")
    elif not (isinstance(density, Real) and 0 <= density <= 1):
        raise InputError(f"density is a share from 0 to 1, not {brief(density)}")
    try:
        rows, cols = map(operator.index, shape)
        random = np.random.default_rng(operator.index(seed))
    except (TypeError, ValueError):
        raise InputError(
            f"expected a (rows, cols) shape and a whole seed from 0, not {brief(shape)} and {brief(seed)}"
        ) from None
    require_shape((rows, cols), bytes_per_cell=8)
    walls = np.ascontiguousarray(build((rows, cols), random, density)).view(np.uint8)
    walls[0, 0] = walls[-1, -1] = 0
    return walls


def _empty(shape: Shape, random: Generator, density: float) -> Bools:
    return np.zeros(shape, np.bool_)


def _solid(shape: Shape, random: Generator, density: float) -> Bools:
    return np.ones(shape, np.bool_)


def _noise(shape: Shape, random: Generator, density: float) -> Bools:
    return random.integers(_GRAIN, size=shape, dtype=np.uint16) < round(density * _GRAIN)


def _sealed(shape: Shape, random: Generator, density: float) -> Bools:
    walls = _noise(shape, random, density)
    thickness = min(12, max(shape) // 2)  # More than any budget in the catalogue, where there is room.
    walls[-thickness - 1 :, -thickness - 1 :] = True
    return walls


def _maze(shape: Shape, random: Generator, density: float) -> Bools:
    """Rooms lie at even coordinates, and a depth-first walk joins them into a tree."""
    rows, cols = shape
    require_at_most(rows * cols, MAX_MAZE_CELLS, "cells of maze", "use a smaller one or another family")
    padded = np.zeros((rows + 4, cols + 4), np.uint8)  # The open margin counts as visited.
    padded[2:-2, 2:-2] = 1
    stride = cols + 4
    orders = list(itertools.permutations((1, -1, stride, -stride)))
    order_at = random.integers(len(orders), size=padded.size, dtype=np.uint8).tobytes()
    cells = bytearray(padded)
    trail = [2 * stride + 2]
    cells[trail[0]] = 0
    while trail:
        room = trail[-1]
        for step in orders[order_at[room]]:
            if cells[room + 2 * step]:
                cells[room + step] = cells[room + 2 * step] = 0
                trail.append(room + 2 * step)
                break
        else:
            trail.pop()
    walls = np.frombuffer(cells, np.bool_).reshape(padded.shape)[2:-2, 2:-2].copy()
    walls[(rows - 1) // 2 * 2, -1] = False  # With even sides the corner is not a room, and needs a way in.
    return walls


def _serpentine(shape: Shape, random: Generator, density: float) -> Bools:
    walls = np.zeros(shape, np.bool_)
    walls[1:-1:4, :-1] = walls[3:-1:4, 1:] = True
    return walls


def _vertical_serpentine(shape: Shape, random: Generator, density: float) -> Bools:
    return _serpentine((shape[1], shape[0]), random, density).T


def _zigzag(shape: Shape, random: Generator, density: float) -> Bools:
    """A serpentine along the diagonals. It turns at every step, and is a third longer."""
    rows, cols = shape
    walls: Bools = (np.arange(rows) % 3)[:, None] == (2 - np.arange(cols)) % 3
    diagonals = np.arange(2, rows + cols - 1, 3)
    gap_rows = np.where(diagonals % 2, np.minimum(diagonals, rows - 1), np.maximum(diagonals - cols + 1, 0))
    walls[gap_rows, diagonals - gap_rows] = False
    return walls


def _caves(shape: Shape, random: Generator, density: float) -> Bools:
    """Noise, blurred with a box, of which the highest share is wall."""
    rows, cols = shape
    width = 2 * _CAVE_RADIUS + 1
    noise = random.integers(256, size=(rows + width, cols + width), dtype=np.uint8)
    strips = np.zeros((rows, cols + width), np.uint16)
    heights = np.zeros(shape, np.uint16)
    for shift in range(width):
        strips += noise[shift : shift + rows]
    for shift in range(width):
        heights += strips[:, shift : shift + cols]
    sample = heights.ravel()[:: 1 + heights.size // 1_000_000]
    walls: Bools = heights > (int(np.quantile(sample, 1 - density)) if density < 1 else -1)
    return walls


def _rooms(shape: Shape, random: Generator, density: float) -> Bools:
    """Each wall between two rooms has one door."""
    size = min(_ROOM, max(2, max(shape) // 3))
    walls = np.zeros(shape, np.bool_)
    walls[size - 1 : -1 : size] = walls[:, size - 1 : -1 : size] = True
    for view in (walls, walls.T):
        partitions = view[size - 1 : -1 : size]
        corners = np.arange(0, view.shape[1], size)
        spans = np.minimum(size - 1, view.shape[1] - corners)
        doors = corners + random.integers(spans, size=(len(partitions), len(corners)))
        np.put_along_axis(partitions, doors, False, axis=1)
    return walls


def _spiral(shape: Shape, random: Generator, density: float) -> Bools:
    """One corridor, from the top-left corner clockwise to the centre."""
    row_depth, col_depth = (np.minimum(np.arange(side), np.arange(side)[::-1]) for side in shape)
    walls: Bools = np.where(row_depth[:, None] < col_depth, row_depth[:, None] % 2 == 1, col_depth % 2 == 1)
    rings = np.arange((min(shape) - 1) // 2)
    walls[rings + 1, rings] ^= True
    return walls


def _thick_walls(shape: Shape, random: Generator, density: float) -> Bools:
    """Bands of wall one to four rows thick, each with one gap."""
    rows, cols = shape
    heights = random.integers(1, (3, 5), size=(rows // 2 + 1, 2)).ravel()  # Open, wall, open, wall...
    band = np.repeat(np.arange(len(heights)), heights)[:rows]
    is_wall = (band % 2 == 1) & (np.arange(rows) < rows - 1)
    walls = np.repeat(is_wall[:, None], cols, axis=1)
    walls[np.arange(rows), random.integers(cols, size=len(heights))[band]] = False
    return walls


def _checkerboard(shape: Shape, random: Generator, density: float) -> Bools:
    walls = np.zeros(shape, np.bool_)
    walls[::2, 1::2] = walls[1::2, ::2] = True
    return walls


def _pillars(shape: Shape, random: Generator, density: float) -> Bools:
    walls = np.zeros(shape, np.bool_)
    walls[1::2, 1::2] = True
    return walls


FAMILIES = {
    "empty": Family(_empty, "no walls"),
    "noise": Family(_noise, "each cell is a wall by chance", 0.2),
    "maze": Family(_maze, "a perfect maze with long corridors"),
    "serpentine": Family(_serpentine, "one corridor that sweeps left and right"),
    "serpentine-vertical": Family(_vertical_serpentine, "one corridor that sweeps down and up"),
    "zigzag": Family(_zigzag, "one staircase corridor that sweeps the diagonals"),
    "sealed": Family(_sealed, "noise, with the goal inside a block of wall", 0.1),
    "caves": Family(_caves, "smoothed noise", 0.4),
    "rooms": Family(_rooms, "rooms of up to 16 x 16 with random doors"),
    "spiral": Family(_spiral, "one corridor that winds to the centre"),
    "thick-walls": Family(_thick_walls, "bands of wall, each with one gap"),
    "checkerboard": Family(_checkerboard, "every other cell is a wall"),
    "pillars": Family(_pillars, "single walls in a lattice"),
    "solid": Family(_solid, "all wall but the two corners"),
}

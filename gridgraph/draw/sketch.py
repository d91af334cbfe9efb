"""What every drawing of a map shares: its colours, its labels, and shrinking it to fit."""

from collections.abc import Collection, Sequence

import numpy as np

from gridgraph._util.arrays import AnyArray, Bools, Floats
from gridgraph.grid.symbols import ALPHABETS, MARKERS

# The marks are from Okabe and Ito's palette for colour-blind readers, and differ in shape as well.
OPEN_COLOR, WALL_COLOR, INK_COLOR = "#f7f6f2", "#4a4f59", "#1c1e22"
ROUTE_COLOR, BROKEN_COLOR, START_COLOR, GOAL_COLOR = "#0072b2", "#d55e00", "#009e73", "#f0e442"

MOST_LABELLED_CELLS = 30  # On a side. A larger map has no room for text in its cells.
MOST_RULED_CELLS, RULING_COLOR = 100, "#9a9ea680"  # Lines between the cells of an example let one count them.
_LONGEST_LABEL = 3


def rgb(color: str) -> Floats:
    return np.array(list(bytes.fromhex(color[1:])), np.float64)


def level_of(array: AnyArray, level: int) -> AnyArray:
    """One level of an array of a grid's shape. A flat grid is level 0."""
    return array[level] if array.ndim == 3 else array


def terrain_labels(symbols: Sequence[str], wall_symbols: Collection[str]) -> list[str]:
    """What to write on the cells of each symbol: nothing on walls, plain ground, or where it cannot fit."""
    ground = {"."}.union(*(pair for pair in ALPHABETS if set(symbols) <= MARKERS.union(pair)))
    blank = ground.union(wall_symbols)
    return [
        symbol.strip()
        if symbol not in blank and len(symbol) <= _LONGEST_LABEL and symbol.isprintable()
        else ""
        for symbol in symbols
    ]


def block_to_fit(shape: tuple[int, ...], room: tuple[int, int]) -> tuple[int, int]:
    """The fewest rows and columns of cells to draw as one, so that a map fits in `room`."""
    return -(-shape[-2] // room[0]), -(-shape[-1] // room[1])


def wall_shares(walls: Bools, block: tuple[int, int]) -> Floats:
    """The share of wall in each block of cells. The blocks of the last row and column may be smaller."""
    (rows, cols), (height, width) = walls.shape, block
    if block == (1, 1):
        return walls.astype(np.float64)
    tops, lefts = np.arange(0, rows, height), np.arange(0, cols, width)
    # One band at a time: reduceat would first widen all of its input.
    counts = [np.add.reduceat(walls[top : top + height].sum(axis=0, dtype=np.uint32), lefts) for top in tops]
    shares: Floats = counts / np.outer(np.diff(tops, append=rows), np.diff(lefts, append=cols))
    return shares

"""What every drawing of a map shares: its colours, and shrinking it to fit."""

import numpy as np

from gridgraph.arrays import Bools, Floats

# The marks are from Okabe and Ito's palette for colour-blind readers, and differ in shape as well.
OPEN_COLOR, WALL_COLOR, INK_COLOR = "#f7f6f2", "#4a4f59", "#1c1e22"
ROUTE_COLOR, BROKEN_COLOR, START_COLOR, GOAL_COLOR = "#0072b2", "#d55e00", "#009e73", "#f0e442"


def block_to_fit(shape: tuple[int, int], room: tuple[int, int]) -> tuple[int, int]:
    """The fewest rows and columns of cells to draw as one, so that a map fits in `room`."""
    return -(-shape[0] // room[0]), -(-shape[1] // room[1])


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

"""Find the two gaps in a maze's outer wall, and say which is the start."""

import numpy as np

from gridgraph._util.arrays import Bools
from gridgraph._util.words import count
from gridgraph.errors import InputError
from gridgraph.io.mazes.lattice import runs

Cell = tuple[int, int]


def find_ends(walls: Bools) -> tuple[Cell, Cell]:
    """The start and the goal, in the order top, left, right, bottom, and along a side in reading order."""
    last_row, last_col = walls.shape[0] - 1, walls.shape[1] - 1
    corners = {(0, 0), (0, last_col), (last_row, 0), (last_row, last_col)}
    gaps = _gaps(walls)
    if len(gaps) != 2:
        raise InputError(
            f"the maze has {count(len(gaps), 'opening')} in its outer wall, and needs two, for S and G. "
            "Leave just two gaps in that wall, crop off any frame, erase any drawn solution, and invert the "
            "picture if its walls are light. To choose the ends yourself, make a cell of each pixel: use "
            "read_grid, or leave out --maze"
        )
    start, goal = sorted(
        (_end_in(gap, corners) for gap in gaps),
        key=lambda cell: (cell[0] != 0, cell[1] != 0, cell[1] != last_col, cell),
    )
    return start, goal


def _gaps(walls: Bools) -> list[list[Cell]]:
    """The runs of open cells around the border."""
    last_row, last_col = walls.shape[0] - 1, walls.shape[1] - 1
    border = [(0, col) for col in range(last_col)] + [(row, last_col) for row in range(last_row)]
    border += [(last_row - row, last_col - col) for row, col in border]
    is_open = np.array([not walls[cell] for cell in border])
    first_wall = int(is_open.argmin())  # Begin at a wall, so that no gap is cut in two.
    border = border[first_wall:] + border[:first_wall]
    starts, stops = runs(np.roll(is_open, -first_wall)[None])
    return [border[start:stop] for start, stop in zip(starts, stops, strict=True)]


def _end_in(gap: list[Cell], corners: set[Cell]) -> Cell:
    """The gap's only cell, or the corner that it cuts off."""
    if len(gap) == 1:
        return gap[0]
    for row, col in corners.intersection(gap):
        if all(abs(row - other_row) + abs(col - other_col) <= 1 for other_row, other_col in gap):
            return row, col
    raise InputError(
        "an opening of the maze is wider than a passage, so it has no one cell for S or G; narrow it, and "
        "erase any drawn solution"
    )

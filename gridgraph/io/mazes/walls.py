"""Read each cell of a lattice as wall or passage, and check that those cells explain the picture.

A post is where two lines of the lattice cross, and a room lies between four posts.
"""

import numpy as np

from gridgraph._util.arrays import AnyArray, Bools, first_position
from gridgraph.errors import InputError
from gridgraph.io.mazes.ink import Drawing
from gridgraph.io.mazes.lattice import Bands, Lattice, no_lattice, runs

_POSTS, _ROOMS = np.s_[::2, ::2], np.s_[1::2, 1::2]
_SOLID = 0.8  # The share of a wall that must be inked.
_INKED_POST = 0.2  # The end of a line can stop halfway across its post, and be rounded.
_NARROW = 0.1  # The share of gaps between walls that must be one cell wide.
_OTHER_COLOUR = 0.3  # Of the picture's range, in any channel.


def read_walls(drawing: Drawing, lattice: Lattice) -> Bools:
    cover = _cover(drawing.ink, lattice)
    is_post = np.zeros(cover.shape, np.bool_)
    is_post[_POSTS] = True
    walls: Bools = cover >= np.where(is_post, _INKED_POST, 0.5)
    around = np.pad(walls, 1)  # A line that stops short of a thin post leaves no way through.
    if lattice.rows.is_thin:
        walls |= is_post & (around[:-2, 1:-1] | around[2:, 1:-1])
    if lattice.cols.is_thin:
        walls |= is_post & (around[1:-1, :-2] | around[1:-1, 2:])
    if not (_looks_like_a_maze(walls) and _looks_like_a_maze(walls.T)):
        raise no_lattice()

    def refuse(cells: Bools, fault: str) -> None:
        if cells.any():
            row, col = first_position(cells)
            y, x = (
                drawing.corner[0] + lattice.rows.centres[row],
                drawing.corner[1] + lattice.cols.centres[col],
            )
            raise InputError(f"near the pixel at row {y}, column {x}, the maze has {fault}")

    solid = walls & ~is_post
    unexplained = solid & (cover < _SOLID) | _has_stray_ink(drawing.ink, walls, lattice)
    if lattice.has_thin_walls:
        unexplained[_ROOMS] |= walls[_ROOMS]
    refuse(
        unexplained,
        "a mark or a broken wall that does not fit its regular lattice; erase or mend it, or give threshold= "
        "or --threshold, a grey between that of the walls and that of everything else",
    )
    refuse(
        ~walls & (_cover(drawing.faint, lattice) >= _SOLID) | _has_other_colour(drawing, solid, lattice),
        "a shade that could be a wall or a passage; give threshold= or --threshold, a grey between that of "
        "the walls and that of everything else",
    )
    return walls


def _cover(ink: Bools, lattice: Lattice) -> AnyArray:
    """The share of each cell that is inked, away from its uncertain edges."""
    return _cover_of_rows(_cover_of_rows(ink, lattice.rows).T, lattice.cols).T


def _cover_of_rows(ink: AnyArray, bands: Bands) -> AnyArray:
    """The mean over the middle of each band. A thin line is looked for on either side of its band too."""
    is_line = (np.arange(len(bands.centres)) % 2 == 0) & bands.is_thin
    inset = np.where(is_line, -bands.slack, bands.slack)
    starts = np.clip(np.rint(bands.bounds[:-1] + inset), 0, bands.centres).astype(int)
    stops = np.clip(np.rint(bands.bounds[1:] - inset), bands.centres + 1, len(ink)).astype(int)
    return np.array(
        [
            ink[start:stop].max(axis=0) if line else ink[start:stop].mean(axis=0)
            for start, stop, line in zip(starts, stops, is_line, strict=True)
        ],
        np.float32,
    )


def _looks_like_a_maze(walls: Bools) -> bool:
    """Do the first and last rows have most of their posts, and are passages often one cell wide?

    A lattice that is fine enough fits any picture, and makes every passage several cells wide.
    """
    starts, stops = runs(~walls)
    is_closed = min(walls[0, ::2].mean(), walls[-1, ::2].mean()) > 0.6
    return bool(is_closed and starts.size and (stops - starts == 1).mean() >= _NARROW)


def _has_stray_ink(ink: Bools, walls: Bools, lattice: Lattice) -> Bools:
    """The cells that have more than a speck of ink out of reach of every wall."""
    near_a_wall = walls
    for axis, bands in enumerate(lattice):
        pixels = np.arange(ink.shape[axis]) + 0.5
        first, last = bands.at(pixels - bands.slack), bands.at(pixels + bands.slack)
        reached = first, (first + last) // 2, last  # Three at most, as the slack is less than a passage.
        near_a_wall = np.logical_or.reduce([near_a_wall.take(band, axis) for band in reached])
    rows, cols = np.nonzero(ink & ~near_a_wall)
    strays = np.zeros(walls.shape, np.int64)
    np.add.at(strays, (lattice.rows.at(rows + 0.5), lattice.cols.at(cols + 0.5)), 1)
    return strays > min(bands.passage for bands in lattice) / 4


def _has_other_colour(drawing: Drawing, solid: Bools, lattice: Lattice) -> Bools:
    """The blocks that are unlike the rest, such as a start in red. A thin line has no true colour."""
    if lattice.has_thin_walls:
        return np.zeros_like(solid)
    colours = drawing.colours[np.ix_(lattice.rows.centres, lattice.cols.centres)]
    is_unlike: Bools = np.abs(colours - np.median(colours[solid], axis=0)).max(axis=2) > _OTHER_COLOUR
    return solid & is_unlike

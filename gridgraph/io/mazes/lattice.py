"""Find the evenly spaced lines on which a maze's walls are drawn.

Each axis is cut into bands, which are walls and passages by turns. Ink can begin or end only at a wall's
band, so the lattice is the coarsest one that has no edge of the ink in the middle of a passage.
"""

from typing import NamedTuple

import numpy as np

from gridgraph._util.arrays import AnyArray, Bools, Ints
from gridgraph.errors import InputError
from gridgraph.io.mazes.ink import Drawing

_SHARP = 0.3  # The least change in the strength of the ink at an edge.
_SLACK = 1.5  # Pixels by which rounding and smoothing can move an edge.
_STRAY_EDGES = 0.01  # The share of edges that may be off the lattice. Each cell is checked afterwards.
_THIN = 0.6  # A wall that is at most this share of a passage is a line, and a wider one is a row of blocks.
_FOR_EVEN = 0.5  # Pixels by which an even number of bands, which is rare, must fit the mean edge better.
_FEWEST_BANDS = 5  # Two rooms and their walls.
_SAMPLE, _FINALISTS = 128, 32  # Every lattice meets a sample of the edges, and a few of them meet all.


class Bands(NamedTuple):
    """One axis of a lattice, in pixels. The even bands are the walls'."""

    bounds: AnyArray  # Band i runs from bounds[i] to bounds[i + 1].
    passage: float
    slack: float  # How far from its bound an edge may be.
    is_thin: bool

    def at(self, positions: AnyArray) -> Ints:
        """The band of each position."""
        bands: Ints = np.searchsorted(self.bounds[1:-1], positions, side="right")
        return bands

    @property
    def centres(self) -> Ints:
        """The middle pixel of each band."""
        return np.asarray((self.bounds[:-1] + self.bounds[1:]) / 2, np.int64)


class Lattice(NamedTuple):
    rows: Bands
    cols: Bands

    @property
    def has_thin_walls(self) -> bool:
        return self.rows.is_thin or self.cols.is_thin


def no_lattice() -> InputError:
    return InputError(
        "the picture has no regular lattice of walls: a maze must be an upright rectangle of at least 2 x 2 "
        "rooms, with evenly spaced walls. Straighten it, crop off any frame, erase marks that are on it, and "
        "invert it if its walls are light. If its shades are uneven, give threshold= or --threshold. For a "
        "round, hexagonal or photographed maze, make a cell of each pixel: give a threshold to read_grid, or "
        "leave out --maze"
    )


def find_lattice(drawing: Drawing) -> Lattice:
    return Lattice(_bands(drawing.ink.T, drawing.strength.T), _bands(drawing.ink, drawing.strength))


def runs(cells: Bools) -> tuple[Ints, Ints]:
    """The columns at which each run of True along a row starts and stops."""
    changes = np.nonzero(np.diff(cells, axis=1, prepend=False, append=False))[1]
    return changes[::2], changes[1::2]


def _bands(ink: Bools, strength: AnyArray) -> Bands:
    """The bands of columns."""
    width = ink.shape[1]
    # The outer walls are measured on their own, as they can be bolder, or be cut by the picture's edge.
    left, right = _outer_wall(ink), _outer_wall(ink[:, ::-1])
    inside = width - left - right
    rows, edges, begins_ink = _sharp_edges(ink, strength)
    edges -= left
    is_inner = (edges > 0) & (edges < inside)
    lengths = np.diff(edges)
    is_run = (rows[:-1] == rows[1:]) & (begins_ink[:-1] != begins_ink[1:])
    if not is_inner.any() or not (gaps := lengths[is_run & ~begins_ink[:-1]]).size:
        raise no_lattice()
    wall = _wall_width(lengths[is_run & begins_ink[:-1] & is_inner[:-1] & is_inner[1:]], max(left, right))
    gap = _least_common(gaps)
    slack = min(_SLACK + max(left - wall, right - wall, 0) / 2, gap / 3)

    count = _count_bands(edges[is_inner], inside + wall, wall, gap, slack)
    pitch = 2 * (inside + wall) / (count - 1)
    # A much wider outer wall could hide a row of rooms, and a much narrower one is only a wall's fringe.
    if max(left, right) > pitch + wall / 2 or min(left, right) < wall / 3:
        raise no_lattice()
    passage, later = pitch - wall, np.arange(count - 1)
    bounds = np.r_[0, left + later // 2 * pitch + later % 2 * passage, width]
    return Bands(bounds, passage, min(slack, passage / 3), wall <= _THIN * passage)


def _count_bands(edges: Ints, span: int, wall: int, gap: int, slack: float) -> int:
    """How many bands fit the edges, which count from the first passage. `span` is the sum of the pitches."""
    counts = np.arange(_FEWEST_BANDS, 2 * span // (wall + 1) + 2)
    are_blocks = (np.abs(span / (counts - 1) - wall) < min(1, wall / 4)) & (wall > _THIN * gap)
    counts = counts[(counts % 2 == 1) | are_blocks]  # Only equal blocks can come in an even number.
    places, tally = np.unique(edges, return_counts=True)

    def depths(counts: AnyArray, places: AnyArray) -> AnyArray:
        """How far into a passage each edge lies. It is negative within a wall."""
        pitch = 2 * span / (counts[:, None] - 1)
        offset = (places + wall / 2) % pitch - wall / 2
        depth: AnyArray = np.minimum(offset, pitch - wall - offset)
        return depth

    sample = np.random.default_rng(0).choice(edges, _SAMPLE)  # An even one would have its own lattice.
    counts = counts[(depths(counts, sample) > slack).mean(axis=1) <= 5 * _STRAY_EDGES][:_FINALISTS]
    depth = depths(counts, places)
    fits = np.average(depth > slack, axis=1, weights=tally) <= _STRAY_EDGES
    if not fits.any():
        raise no_lattice()
    counts, depth = counts[fits], depth[fits]
    # In a small maze of blocks, one band more or fewer can fit too, but not so closely.
    is_rival = counts <= counts[0] + 1
    misfit = np.average(np.abs(depth[is_rival]), axis=1, weights=tally)
    return int(counts[(misfit + _FOR_EVEN * (counts[is_rival] % 2 == 0)).argmin()])


def _sharp_edges(ink: Bools, strength: AnyArray) -> tuple[Ints, Ints, Bools]:
    """The rows and columns at which ink begins or ends along a row, and whether it begins.

    Noise frays the grey fringe of a smoothed line, and the edges of those shreds are left out.
    """
    padded = np.pad(ink, ((0, 0), (1, 1)))
    rows, cols = np.nonzero(padded[:, :-1] != padded[:, 1:])
    around = np.pad(strength, ((0, 0), (2, 2)))[rows, cols + np.arange(4)[:, None]]
    is_sharp = np.ptp(around, axis=0) >= _SHARP
    return rows[is_sharp], cols[is_sharp], padded[rows, cols + 1][is_sharp]


def _wall_width(inner_runs: Ints, outer_wall: int) -> int:
    """The length of a run of ink across a wall. In a small maze, every inner run can be along one."""
    if inner_runs.size <= outer_wall:  # Too few for one wall, so they are the fringes of corners.
        return outer_wall
    wall = _least_common(inner_runs)
    return wall if wall <= 2 * outer_wall else outer_wall


def _outer_wall(ink: Bools) -> int:
    """The width of the left wall. Other walls join it in some rows, so it is among the shortest runs."""
    rows = ink[ink[:, :2].any(axis=1)]
    stops = rows[:, :-1] & ~rows[:, 1:]
    if not stops.any():
        raise no_lattice()
    return _least_common(stops[stops.any(axis=1)].argmax(axis=1) + 1, share=1 / 8)


def _least_common(lengths: Ints, share: float = 1 / 3) -> int:
    """The least length that is `share` as common as any, or the next if rounding made that far commoner."""
    tally = np.bincount(lengths)
    least = int(np.argmax(tally >= share * tally.max()))
    if least == 1:  # If a cell is one pixel, the next length is two cells.
        return 1
    return least + int(tally[least + 1 : least + 2].sum() > 2 * tally[least])

"""The maps, and the ends to solve them between."""

from functools import cache
from typing import NamedTuple

import numpy as np
from scipy import ndimage

from gridgraph._util.arrays import Bytes, Ints
from gridgraph.families import make_map
from gridgraph.grid import Position

# name: (family, density)
STANDARD = {
    "empty": ("empty", None),
    "20% noise": ("noise", 0.2),
    "38% noise": ("noise", 0.38),
    "maze": ("maze", None),
    "serpentine": ("serpentine", None),
    "vertical serpentine": ("serpentine-vertical", None),
    "sealed goal": ("sealed", None),
    "caves": ("caves", None),
    "rooms": ("rooms", None),
}
# name: (family, density, rows / side).
OTHERS = {
    "30% noise, wide": ("noise", 0.3, 0.2),
    "45% noise": ("noise", 0.45, 1),
    "10% noise, tall": ("noise", 0.1, 10),
    "maze, wide": ("maze", None, 0.3),
    "spiral": ("spiral", None, 1),
    "zigzag": ("zigzag", None, 1),
    "thick walls": ("thick-walls", None, 1),
    "pillars": ("pillars", None, 1),
    "open caves, tall": ("caves", 0.25, 2),
}


class Case(NamedTuple):
    name: str
    cells: Bytes
    start: Position
    goal: Position


def corner_to_corner(name: str, cells: Bytes) -> Case:
    return Case(name, cells, (0, 0), (cells.shape[0] - 1, cells.shape[1] - 1))


@cache
def standard_cases(side: int, seed: int) -> list[Case]:
    """Each standard map twice: corner to corner, and between random open cells far apart."""
    maps = {
        name: make_map(family, (side, side), seed, density) for name, (family, density) in STANDARD.items()
    }
    return _with_ends(maps, seed)


@cache
def other_cases(side: int, seed: int) -> list[Case]:
    """The same for other families and shapes, of as many cells."""
    maps = {
        name: make_map(family, (int(side * stretch), int(side / stretch)), seed, density)
        for name, (family, density, stretch) in OTHERS.items()
    }
    return _with_ends(maps, seed)


def unshut(cells: Bytes) -> Bytes:
    """Clear the corners of a noisy map, so that the search does not end in a pocket."""
    cells[:20, :20] = cells[-20:, -20:] = 0
    return cells


def with_keys(case: Case) -> Case:
    """The map in characters, with six keys and thirty doors on its open cells."""
    cells = np.where(case.cells, ord("#"), ord(".")).astype(np.uint8)
    symbols = list(b"abcdef" + b"ABCDEF" * 5)
    cells.flat[
        np.random.default_rng(0).choice(np.flatnonzero(case.cells == 0), len(symbols), replace=False)
    ] = symbols
    cells[case.start] = cells[case.goal] = ord(".")
    return case._replace(cells=cells)


def largest_region(cells: Bytes) -> Ints:
    """The positions in the largest open region. An end that is shut in a pocket would measure nothing."""
    regions, _ = ndimage.label(cells == 0)
    return np.argwhere(regions == np.bincount(regions.ravel())[1:].argmax() + 1)


def _with_ends(maps: dict[str, Bytes], seed: int) -> list[Case]:
    random, cases = np.random.default_rng(seed), []
    for name, cells in maps.items():
        pairs = random.choice(largest_region(cells), (1000, 2))
        apart = abs(pairs[:, 0] - pairs[:, 1]).sum(axis=1)
        start, goal = map(tuple, pairs[np.argmax(apart >= min(sum(cells.shape) // 2, apart.max()))].tolist())
        cases += [corner_to_corner(name, cells), Case(f"{name}, moved ends", cells, start, goal)]
    return cases

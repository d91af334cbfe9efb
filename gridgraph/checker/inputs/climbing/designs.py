"""Design: a recipe for a map that can be drawn at any size. What is hard when small is then drawn large."""

from typing import NamedTuple

import numpy as np

from gridgraph._util.arrays import AnyArray
from gridgraph.checker.inputs.fillings import framed, relief, stacked
from gridgraph.checker.inputs.maker import HIGHEST_K, Maker
from gridgraph.families import Shape
from gridgraph.mapmaking.patterns import Patterns
from gridgraph.problems import Case

Point = tuple[float, float]  # As shares of the height and the width.

# Small patterns that repeat across the map. In the last three, the 0s are islands.
TEXTURES = ("0", "01", "0/1", "01/10", "01/11", "011/111/111", "001/001/111")


class Design(NamedTuple):
    """A family's walls, and the cells that stand for them. Cells are as in `Case.cells`."""

    family: str
    passage: int  # The cell for what the family leaves open,
    barrier: int  # and for its walls.
    accent: int  # What replaces the passage where the texture has a 1.
    texture: str = "0"
    thickness: int = 1  # Of the walls.
    width: int = 1  # Of the corridors.
    relief: str | None = None  # On a map of numbers, a relief replaces the cells above.
    start: Point = (0, 0)  # Where the ends go, if they can move.
    goal: Point = (1, 1)
    rare: tuple[tuple[int, Point], ...] = ()  # Single cells, such as a sword or a fire.
    framed: bool = False
    k: int = 1
    seed: int = 0

    def drawn(self, maker: Maker, shape: Shape, floors: int = HIGHEST_K) -> Case:
        """The case on a map of this shape. It obeys the problem's fields, but maybe not its `fault`."""
        problem, random = maker.problem, np.random.default_rng(self.seed)
        walls = Patterns(random).thickened(self.family, shape, self.thickness, self.width)
        if self.framed and min(shape) >= 4:
            walls = framed(walls, 0, random)
        if problem.floors:
            walls = stacked(walls, maker.floors(shape, floors), np.random.default_rng(self.seed))
        tile = np.array([list(row) for row in self.texture.split("/")]) == "1"
        rows, cols = np.ogrid[: shape[0], : shape[1]]
        is_accent = tile[rows % tile.shape[0], cols % tile.shape[1]]
        cells: AnyArray = np.where(walls, self.barrier, np.where(is_accent, self.accent, self.passage))
        if self.relief:
            cells = relief(self.relief, walls, *maker.open_values(walls.shape))
            if problem.wall:
                cells[walls] = maker.wall
        free = ~(walls | is_accent)
        free.flat[[0, -1]] &= maker.movable  # An end that cannot move keeps its corner.
        ends = [
            _take_nearest(free, point) if movable else corner
            for point, movable, corner in zip((self.start, self.goal), maker.movable, (0, -1), strict=True)
        ]
        for code, point in self.rare:
            cells.flat[_take_nearest(free, point)] = code
        for end, mark in zip(ends, (problem.start, problem.goal), strict=True):
            if mark:
                cells.flat[end] = ord(mark[0])
        cells = cells if problem.values else cells.astype(np.uint8)
        return maker.finished(cells, [end % cells.size for end in ends], self.k)


def _take_nearest(free: AnyArray, point: Point) -> int:
    """The index of the free cell nearest to a point, which is then free no more. Floors go as rows do."""
    shares = (point[0],) * (free.ndim - 1) + (point[1],)
    offsets = [
        abs(np.arange(side, dtype=np.int32) - round(share * (side - 1)))
        for side, share in zip(free.shape, shares, strict=True)
    ]
    spot = int(np.where(free, sum(np.ix_(*offsets)), free.size).argmin())
    free.flat[spot] = False
    return spot

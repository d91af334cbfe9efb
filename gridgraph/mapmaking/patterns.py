"""Patterns of walls: the plain families, some that those lack, and a random mix of them all."""

from collections.abc import Sequence
from typing import TypeVar

import numpy as np
from numpy.random import Generator

from gridgraph._util.arrays import Bools, Ints
from gridgraph.families import Shape, make_map
from gridgraph.move import FOUR, Move, as_moves

THICKENABLE = ("maze", "serpentine", "serpentine-vertical")  # Their corridors lie on even rows and columns.
WINDING = (*THICKENABLE, "zigzag", "spiral", "thick-walls", "rooms")

_MOST_WALKS = 8  # A random walk can trap itself before it reaches the goal.
_Item = TypeVar("_Item")


class Patterns:
    """Seeded choices, and the walls that are made from them. A carved walk is made of these moves."""

    def __init__(self, random: Generator, moves: Sequence[Move] = FOUR) -> None:
        self.random, self.moves = random, moves

    def between(self, low: int, high: int) -> int:
        """A whole number, with both bounds included."""
        return int(self.random.integers(low, max(low, high) + 1))

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def pick(self, items: Sequence[_Item]) -> _Item:
        return items[self.between(0, len(items) - 1)]

    def walls(self, family: str, shape: Shape, density: float | None = None) -> Bools:
        return make_map(family, shape, self.between(0, 2**31), density).view(np.bool_)

    def thickened(self, family: str, shape: Shape, thickness: int, width: int = 1) -> Bools:
        """A family with walls too thick to be worth breaking, and corridors of this width."""
        if thickness == width == 1:
            return self.walls(family, shape)
        rows, cols = (_stretched_lines(side, thickness, width) for side in shape)
        thin = self.walls(family, (rows[-1] + 1, cols[-1] + 1))
        return thin[np.ix_(rows, cols)]

    def with_barriers(self, walls: Bools, count: int) -> Bools:
        """Add diagonals of wall that every route must cross. The last is often beside the goal."""
        rows, cols = walls.shape
        diagonals = np.arange(rows + cols - 3, 0, -1)  # By row + col, from the goal's end to the start's.
        widest_spacing = len(diagonals) // max(count, 1)
        spaced = diagonals[:: max(1, min(self.pick((1, 3, 3)), widest_spacing))]
        fixed = self.between(0, 1)  # With 1, the diagonal beside the goal is sure to be chosen.
        chosen = np.concatenate([spaced[:fixed], self.random.permutation(spaced[fixed:])])[:count]
        is_barrier = np.isin(np.arange(rows + cols), chosen)
        barred: Bools = walls | is_barrier[np.add.outer(np.arange(rows), np.arange(cols))]
        return barred

    def carved_walk(self, shape: Shape) -> Bools:
        """Solid wall, with one random walk from corner to corner carved out of it.

        The walk never comes within a move of its earlier cells, so it has no shortcut.
        """
        moves, goal = as_moves(self.moves), (shape[0] - 1, shape[1] - 1)
        for _ in range(_MOST_WALKS):
            walls, near = np.ones(shape, np.bool_), {(0, 0)}
            options = [(0, 0)]
            while options and goal not in near:
                row, col = self.pick(options)
                walls[row, col] = False
                around = [(row + move.dr, col + move.dc) for move in moves]
                options = [
                    (r, c)
                    for r, c in around
                    if 0 <= r <= goal[0] and 0 <= c <= goal[1] and (r, c) not in near
                ]
                near.update(options)
            if goal in near:
                break
        walls[goal] = False
        return walls

    def bars(self, shape: Shape) -> Bools:
        """Straight runs of wall along the longer side. Each offers a trade: several breaks, or a detour."""
        walls = np.zeros(sorted(shape), np.bool_)
        for _ in range(self.between(2, 2 + walls.size // 5)):
            row, col = self.random.integers(walls.shape)
            walls[row, col : col + self.between(2, 5)] = True
        return walls if walls.shape == shape else walls.T

    def cluttered_corridor(self, shape: Shape) -> Bools:
        """A winding corridor between very thick walls, with obstacles that are met in every direction."""
        walls = self.thickened(self.pick(THICKENABLE), shape, self.between(3, 7))
        for row, col in self.random.permutation(np.argwhere(~walls))[: self.between(1, 4)]:
            side = self.between(1, 3)
            walls[row : row + side, col : col + side] = True
        return walls

    def random_walls(self, shape: Shape) -> Bools:
        """A carved walk, bars, noise, or a winding family with some cells changed."""
        style = self.random.random()
        if style < 0.1:
            return self.carved_walk(shape) & (self.random.random(shape) < self.pick((1, 1, 0.8)))
        if style < 0.2:
            return self.bars(shape)
        if style < 0.62:
            return self.random.random(shape) < self.random.uniform(0.05, 0.7)
        if style < 0.78:
            walls = self.walls(self.pick(WINDING), shape)
        else:
            walls = self.thickened(self.pick(THICKENABLE), shape, self.between(1, 3))
        if self.chance(0.3):
            walls = self.with_barriers(walls, self.between(1, 3))
        if self.pick((False, False, True)):
            walls = np.flipud(walls)
        flipped_cells = self.random.random(shape) < self.pick((0, 0.03, 0.1))
        return walls ^ flipped_cells


def h_tree(shape: Shape, thickness: int, top: bool, left: bool) -> Bools:
    """Corridors that fork again and again, so that a search reaches all their ends at the same moment.

    On 1000 x 1000 cells its queue then holds over 16,000, where on an open map it holds 1,000. The goal is
    past the end in one of the tree's corners. Whatever the order of a search's moves, one of those four
    is the last to be queued.
    """
    pitch = thickness + 1
    lines = 1 << max(((min(shape) - 1) // pitch).bit_length() - 1, 1)  # The tree lies between 0 and this.
    walls = np.ones(np.maximum(shape, lines * pitch + 1), np.bool_)
    arm = lines // 4 * pitch
    centres = np.array([lines // 2 * pitch])
    walls[0, : centres[0]] = walls[: centres[0] + 1, centres[0]] = False
    while arm >= pitch:
        along, tips = (
            (centres[:, None] + np.arange(-arm, arm + 1)).ravel(),
            np.r_[centres - arm, centres + arm],
        )
        walls[np.ix_(centres, along)] = walls[np.ix_(along, tips)] = False
        centres, arm = tips, arm // 2
    row = centres.min() if top else centres.max()
    if left:
        walls[row, : centres.min()] = walls[row:, 0] = walls[-1] = False
    else:
        walls[row, centres.max() :] = walls[row:, -1] = False
    return walls[: shape[0], : shape[1]]


def _stretched_lines(length: int, thickness: int, width: int) -> Ints:
    """For each line of a thick map, the line of the thin one that it copies. Even lines are corridors.

    >>> _stretched_lines(7, 2, 1).tolist()
    [0, 1, 1, 2, 3, 3, 4]
    """
    widths = np.resize([width, thickness], length)
    lines = np.repeat(np.arange(length), widths)[:length]
    last_corridor = lines[-1] // 2 * 2
    stretched: Ints = np.minimum(lines, last_corridor)
    return stretched

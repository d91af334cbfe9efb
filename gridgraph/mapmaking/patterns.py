"""Patterns of walls."""

from numpy.random import Generator

from gridgraph._util.arrays import Bools
from gridgraph.families import Shape, make_map

WINDING = ("maze", "serpentine", "serpentine-vertical", "zigzag", "spiral", "thick-walls", "rooms")


def random_walls(random: Generator, shape: Shape) -> Bools:
    """Noise, or a winding family with some cells changed."""
    if random.random() < 0.7:
        return random.random(shape) < random.uniform(0.05, 0.6)
    walls = make_map(WINDING[random.integers(len(WINDING))], shape, int(random.integers(2**31))) == 1
    changed: Bools = walls ^ (random.random(shape) < random.choice((0, 0.05, 0.15)))
    return changed

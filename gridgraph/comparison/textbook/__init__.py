"""The textbook approaches, in plain Python that is meant to be read.

They share no code with the engines, so the tests use them as oracles. Each takes the walls as a list
of lists of bools, moves to the four neighbours, and counts its own work.

>>> walls = [[False, True, False], [False, True, False], [False, False, False]]
>>> bfs_over_layers(walls, (0, 0), (0, 2), k=1).cost, zero_one_bfs(walls, (0, 0), (0, 2)).cost
(2, 0)
"""

from gridgraph.comparison.textbook.budget import bfs_over_layers, bfs_per_wall, two_phases
from gridgraph.comparison.textbook.fewest import plain_queue, wall_subsets, zero_one_bfs
from gridgraph.comparison.textbook.plain import Result, bfs

__all__ = [
    "Result",
    "bfs",
    "bfs_over_layers",
    "bfs_per_wall",
    "plain_queue",
    "two_phases",
    "wall_subsets",
    "zero_one_bfs",
]

"""A rule of one's own.

The commands take it too: gridgraph solve examples/maze.txt --rule examples/own_rule.py:Drill
"""

from pathlib import Path

import gridgraph as gg


class Drill(gg.Rule):
    """Drilling through a wall costs 3, and the drill then needs some steps in the open to cool down."""

    initial = 0  # The steps until the drill is ready.

    def __init__(self, cooling=8):
        self.cooling = cooling

    def step(self, state, move, here, there):
        if not there.wall:
            return max(state - 1, 0), 1
        return (self.cooling, 3) if state == 0 else None


if __name__ == "__main__":
    grid = gg.read_grid(Path(__file__).with_name("maze.txt"))
    for cooling in (0, 8, 16, 32):
        print(f"cooling {cooling:>2}: {gg.shortest_path(grid, Drill(cooling)).summary()}")
    print(gg.cross_validate(grid, Drill()))

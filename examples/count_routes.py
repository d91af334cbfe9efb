"""How many routes tie for the fewest steps, and how much of the maze do they cover?"""

from pathlib import Path

import gridgraph as gg

maze = gg.read_grid(Path(__file__).with_name("maze.txt"))
for k in range(6):
    best = gg.best_routes(maze, gg.BreakWalls(k))
    print(f"k = {k}: {best.cost} steps, shortest routes: {best.count:,}, over {best.cells.sum()} cells")

# The count is exact however large it is, and the routes are made only as they are asked for.
best = gg.best_routes(gg.Grid(["." * 100] * 100), gg.BreakWalls(0))
print(f"An open field of 100 x 100 has {best.count:,}. The first is {next(iter(best))}")

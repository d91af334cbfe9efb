"""From no wall to one, and on to any number: each wall that may be broken adds a layer."""

from pathlib import Path

import gridgraph as gg

grid = gg.read_grid(Path(__file__).with_name("maze.txt"))

for k in range(5):
    rule = gg.BreakWalls(k)
    route = gg.shortest_path(grid, rule)
    nodes = gg.state_graph(grid, rule).node_count
    print(f"k = {k}: {nodes:>4} nodes, {route.steps} steps, breaking {route.broken.tolist()}")

# One search finds every budget at which the route gets shorter.
print("(walls, steps):", gg.tradeoff(grid))

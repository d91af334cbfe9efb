"""Two ways to ask for the fewest walls: add layers until a route appears, or let a wall cost 1."""

from itertools import count

import gridgraph as gg

grid = gg.Grid(
    [
        "S.#...#..#.",
        "..#.#.#.##.",
        "###.#.###..",
        "....#.#..##",
        ".####.#..#G",
    ]
)

# Layers keep the count of walls in the state, which leaves the cost free to count steps.
k = next(k for k in count() if gg.distance(grid, gg.BreakWalls(k)) is not None)
layers = gg.state_graph(grid, gg.BreakWalls(k))
print(f"layers:      {k} walls, from {k + 1} searches of up to {layers.node_count} nodes")

# Weights keep the count in the cost, so no state is needed.
weights = gg.state_graph(grid, gg.FewestWalls())
print(
    f"0/1 weights: {gg.distance(grid, gg.FewestWalls())} walls, from 1 search of {weights.node_count} nodes"
)

print()
print(gg.compare(grid, gg.FewestWalls()))

"""Which wall is most worth breaking? Two searches price them all. This writes best_wall.png."""

from pathlib import Path

import numpy as np

import gridgraph as gg


def steps_saved(grid):
    """For each wall, how much shorter the route is without it. The map must have a route to begin with."""
    rule = gg.BreakWalls(1)
    # To stand on a wall is to be in layer 1: add the cost to get there and the cost to go on.
    through = gg.state_fields(grid, rule)[1] + gg.cost_to_go(grid, rule)[1]
    saved = gg.distance(grid, gg.BreakWalls(0)) - through
    return np.where(grid.walls, saved.clip(min=0), 0)


def heat_map(grid):
    saved = steps_saved(grid)
    ax = gg.plot_map(grid, grid.start, grid.goal)
    heat = ax.imshow(np.ma.masked_equal(saved, 0), cmap="plasma", vmin=0)
    for row, col in np.argwhere(saved):
        color = "black" if saved[row, col] > 0.6 * saved.max() else "white"
        ax.text(col, row, f"{saved[row, col]:.0f}", color=color, ha="center", va="center", size=8)
    ax.figure.colorbar(heat, cax=ax.inset_axes((1.02, 0, 0.02, 1)))
    ax.set_title("steps saved by breaking one wall", size=11)
    return ax


if __name__ == "__main__":
    maze = gg.read_grid(Path(__file__).with_name("maze.txt"))
    saved = steps_saved(maze)
    print(f"{np.count_nonzero(saved)} of {maze.walls.sum()} walls are worth breaking.")
    print(f"The best save {saved.max():.0f} steps: {np.argwhere(saved == saved.max()).tolist()}")
    gg.save_picture(heat_map(maze), "best_wall.png")

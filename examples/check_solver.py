"""Check a solver with the classic bug: one visited mark per cell, where each layer needs its own."""

from collections import deque

import gridgraph as gg


def one_mark_per_cell(grid):
    walls, (rows, cols) = grid.walls.tolist(), grid.shape
    seen = {grid.start}  # The bug. This should hold (row, col, broken).
    queue = deque([(*grid.start, 0, 0)])
    while queue:
        row, col, broken, steps = queue.popleft()
        if (row, col) == grid.goal:
            return steps
        for r, c in ((row - 1, col), (row, col - 1), (row, col + 1), (row + 1, col)):
            if 0 <= r < rows and 0 <= c < cols and (r, c) not in seen and broken + walls[r][c] <= 1:
                seen.add((r, c))
                queue.append((r, c, broken + walls[r][c], steps + 1))
    return None


if __name__ == "__main__":
    print(gg.check(one_mark_per_cell, gg.BreakWalls(1)))

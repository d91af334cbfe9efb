"""Three ways to find the fewest steps when some walls may be broken."""

import math
from collections import deque
from itertools import combinations

from gridgraph.textbook.plain import UNREACHED, Cell, Result, Walls, bfs, wall_cells


def bfs_per_wall(walls: Walls, start: Cell, goal: Cell, k: int = 1) -> Result:
    """Remove each wall in turn, or each set of k walls, and search afresh. O(walls^k x cells).

    Removing a wall never makes a route longer, so smaller sets need no search of their own.
    """
    candidates = wall_cells(walls)
    best, expanded, peak = UNREACHED, 0, 0
    for removed in combinations(candidates, min(k, len(candidates))):
        search = bfs(walls, start, goal, set(removed))
        expanded, peak = expanded + search.expanded, max(peak, search.peak_queue)
        if search.cost is not None:
            best = min(best, search.cost)
    return Result(None if best == UNREACHED else best, expanded, peak)


def two_phases(walls: Walls, start: Cell, goal: Cell, max_work: float = math.inf) -> Result:
    """For one wall: search the open cells and note the walls met, then search onward from those walls.

    The second queue starts with walls at many distances, so a cell's first value may not be its best.
    A cell goes back in whenever it improves, and neither phase can stop at the goal.
    """
    rows, cols = len(walls), len(walls[0])
    steps = [[UNREACHED] * cols for _ in range(rows)]
    steps[start[0]][start[1]] = 0
    unbroken: deque[Cell] = deque([start])
    broken: deque[Cell] = deque()
    expanded = peak = 0
    for queue in (unbroken, broken):
        while queue:
            if expanded >= max_work:
                return Result(None, expanded, peak, finished=False)
            expanded, peak = expanded + 1, max(peak, len(unbroken) + len(broken))
            row, col = queue.popleft()
            onward = steps[row][col] + 1
            for r, c in ((row - 1, col), (row, col - 1), (row, col + 1), (row + 1, col)):
                if 0 <= r < rows and 0 <= c < cols and onward < steps[r][c]:
                    if not walls[r][c]:
                        steps[r][c] = onward
                        queue.append((r, c))
                    elif queue is unbroken:
                        steps[r][c] = onward
                        broken.append((r, c))
    best = steps[goal[0]][goal[1]]
    return Result(None if best == UNREACHED else best, expanded, peak)


def bfs_over_layers(walls: Walls, start: Cell, goal: Cell, k: int = 1) -> Result:
    """One search over (row, col, walls broken), with a visited mark for each. O(cells x k).

    Every move costs 1, so the first state at the goal to leave the queue is the best.
    """
    rows, cols = len(walls), len(walls[0])
    seen = [[[False] * cols for _ in range(rows)] for _ in range(k + 1)]
    seen[0][start[0]][start[1]] = True
    queue = deque([(*start, 0, 0)])
    expanded = peak = 0
    while queue:
        expanded, peak = expanded + 1, max(peak, len(queue))
        row, col, broken, steps = queue.popleft()
        if (row, col) == goal:
            return Result(steps, expanded, peak)
        for r, c in ((row - 1, col), (row, col - 1), (row, col + 1), (row + 1, col)):
            if 0 <= r < rows and 0 <= c < cols:
                layer = broken + walls[r][c]
                if layer <= k and not seen[layer][r][c]:
                    seen[layer][r][c] = True
                    queue.append((r, c, layer, steps + 1))
    return Result(None, expanded, peak)

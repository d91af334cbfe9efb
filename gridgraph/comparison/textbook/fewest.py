"""Three ways to find the fewest walls that must be broken."""

import math
from collections import deque
from itertools import combinations

from gridgraph.comparison.textbook.plain import UNREACHED, Result, RowCol, WallRows, bfs, wall_cells


def wall_subsets(walls: WallRows, start: RowCol, goal: RowCol) -> Result:
    """Remove every set of walls, smallest first, until a route opens. O(walls^answer x cells)."""
    candidates = wall_cells(walls)
    expanded = peak = 0
    for size in range(len(candidates) + 1):
        for removed in combinations(candidates, size):
            search = bfs(walls, start, goal, set(removed))
            expanded, peak = expanded + search.expanded, max(peak, search.peak_queue)
            if search.cost is not None:
                return Result(size, expanded, peak)
    return Result(None, expanded, peak)


def plain_queue(walls: WallRows, start: RowCol, goal: RowCol, max_work: float = math.inf) -> Result:
    """Search in order of arrival, and put a cell back in the queue whenever its count improves.

    The queue is in order of steps, not of walls. Each late improvement sends a new wave over cells
    that were already expanded, so the work is not known beforehand. It stops at `max_work` states.
    """
    rows, cols = len(walls), len(walls[0])
    fewest = [[UNREACHED] * cols for _ in range(rows)]
    fewest[start[0]][start[1]] = 0
    queue = deque([start])
    expanded = peak = 0
    while queue:
        if expanded >= max_work:
            return Result(None, expanded, peak, finished=False)
        expanded, peak = expanded + 1, max(peak, len(queue))
        row, col = queue.popleft()
        broken = fewest[row][col]
        for r, c in ((row - 1, col), (row, col - 1), (row, col + 1), (row + 1, col)):
            if 0 <= r < rows and 0 <= c < cols and broken + walls[r][c] < fewest[r][c]:
                fewest[r][c] = broken + walls[r][c]
                queue.append((r, c))
    return Result(fewest[goal[0]][goal[1]], expanded, peak)


def zero_one_bfs(walls: WallRows, start: RowCol, goal: RowCol) -> Result:
    """Put open cells at the front of a deque and walls at the back. O(cells).

    The deque stays in order of walls broken, so a cell's first count is final and it enters once.
    """
    rows, cols = len(walls), len(walls[0])
    fewest = [[UNREACHED] * cols for _ in range(rows)]
    fewest[start[0]][start[1]] = 0
    queue = deque([start])
    expanded = peak = 0
    while queue:
        expanded, peak = expanded + 1, max(peak, len(queue))
        row, col = queue.popleft()
        if (row, col) == goal:
            break
        for r, c in ((row - 1, col), (row, col - 1), (row, col + 1), (row + 1, col)):
            if 0 <= r < rows and 0 <= c < cols and fewest[r][c] == UNREACHED:
                fewest[r][c] = fewest[row][col] + walls[r][c]
                if walls[r][c]:
                    queue.append((r, c))
                else:
                    queue.appendleft((r, c))
    return Result(fewest[goal[0]][goal[1]], expanded, peak)

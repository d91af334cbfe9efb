"""Three ways to find the fewest steps when some walls may be broken."""

from collections import deque
from itertools import combinations

from gridgraph.comparison.textbook.plain import UNREACHED, Result, RowCol, WallRows, bfs, wall_cells


def bfs_per_wall(walls: WallRows, start: RowCol, goal: RowCol, k: int = 1) -> Result:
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


def two_phases(walls: WallRows, start: RowCol, goal: RowCol) -> Result:
    """For one wall: search the open cells and note the walls met, then search onward from those. O(cells).

    One distance per cell is enough, because the second phase goes only where it improves on the first.
    The price is that the first phase cannot stop at the goal.
    """
    rows, cols = len(walls), len(walls[0])
    steps = [[UNREACHED] * cols for _ in range(rows)]
    steps[start[0]][start[1]] = 0
    queue = deque([(0, *start)])
    met: deque[tuple[int, int, int]] = deque()
    expanded = peak = 0
    while queue:
        expanded, peak = expanded + 1, max(peak, len(queue) + len(met))
        taken, row, col = queue.popleft()
        for r, c in ((row - 1, col), (row, col - 1), (row, col + 1), (row + 1, col)):
            if 0 <= r < rows and 0 <= c < cols and steps[r][c] == UNREACHED:
                steps[r][c] = taken + 1
                (met if walls[r][c] else queue).append((taken + 1, r, c))
    while queue or met:
        expanded, peak = expanded + 1, max(peak, len(queue) + len(met))
        # Both are in order of steps. Taking the nearer head keeps a cell from improving again and again.
        taken, row, col = (met if not queue or (met and met[0][0] <= queue[0][0]) else queue).popleft()
        for r, c in ((row - 1, col), (row, col - 1), (row, col + 1), (row + 1, col)):
            if 0 <= r < rows and 0 <= c < cols and not walls[r][c] and taken + 1 < steps[r][c]:
                steps[r][c] = taken + 1
                queue.append((taken + 1, r, c))
    best = steps[goal[0]][goal[1]]
    return Result(None if best == UNREACHED else best, expanded, peak)


def bfs_over_layers(walls: WallRows, start: RowCol, goal: RowCol, k: int = 1) -> Result:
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

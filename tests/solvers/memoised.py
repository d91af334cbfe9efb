"""leetcode-1293, wrongly: a memo over a search that depends on the path so far."""

from functools import cache
from math import inf


class Solution:
    def shortestPath(self, grid, k):
        rows, cols, on_path = len(grid), len(grid[0]), set()

        @cache
        def rest(r, c, left):
            if (r, c) == (rows - 1, cols - 1):
                return 0
            on_path.add((r, c))
            best = inf
            for nr, nc in ((r + 1, c), (r, c + 1), (r - 1, c), (r, c - 1)):
                if 0 <= nr < rows and 0 <= nc < cols and (nr, nc) not in on_path and left >= grid[nr][nc]:
                    best = min(best, 1 + rest(nr, nc, left - grid[nr][nc]))
            on_path.remove((r, c))
            return best

        return -1 if rest(0, 0, k) == inf else rest(0, 0, k)

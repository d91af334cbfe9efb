"""boj-2178"""

rows, cols = map(int, input().split())
unseen = {(r, c) for r in range(rows) for c, cell in enumerate(input()) if cell == "1"}
frontier, cells = {(0, 0)}, 1
while (rows - 1, cols - 1) not in frontier:
    unseen -= frontier
    frontier = unseen & {
        (r + dr, c + dc) for r, c in frontier for dr, dc in [(1, 0), (0, 1), (-1, 0), (0, -1)]
    }
    cells += 1
print(cells)

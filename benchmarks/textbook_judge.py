"""The one-wall problem as it is usually submitted: `H W`, then rows. It prints the cells on the route."""

import sys
from collections import deque


def main() -> int:
    with open(sys.argv[1]) as file:
        rows, cols = map(int, file.readline().split())
        cells = [file.readline() for _ in range(rows)]
    visits = [[[0, 0] for _ in range(cols)] for _ in range(rows)]
    visits[0][0][0] = 1
    queue = deque([(0, 0, 0)])
    while queue:
        row, col, broken = queue.popleft()
        length = visits[row][col][broken]
        if row == rows - 1 and col == cols - 1:
            return length
        for next_row, next_col in ((row + 1, col), (row, col + 1), (row - 1, col), (row, col - 1)):
            if 0 <= next_row < rows and 0 <= next_col < cols:
                layer = broken + (cells[next_row][next_col] == "1")
                if layer < 2 and not visits[next_row][next_col][layer]:
                    visits[next_row][next_col][layer] = length + 1
                    queue.append((next_row, next_col, layer))
    return -1


if __name__ == "__main__":
    print(main())

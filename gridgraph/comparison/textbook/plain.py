"""The vocabulary of the textbook solvers, and the breadth-first search that two of them repeat."""

from collections import deque
from collections.abc import Container
from typing import NamedTuple

WallRows = list[list[bool]]
RowCol = tuple[int, int]

UNREACHED = 10**9  # More than any route's steps or walls.


class Result(NamedTuple):
    """A solver's answer, and what it took."""

    cost: int | None  # None if there is no route.
    expanded: int  # How many states were taken from the queue.
    peak_queue: int  # The most that it held at once.
    finished: bool = True  # False if the solver stopped at its `max_work`, with no answer.


def wall_cells(walls: WallRows) -> list[RowCol]:
    """Where the walls are."""
    return [(row, col) for row, line in enumerate(walls) for col, wall in enumerate(line) if wall]


def bfs(walls: WallRows, start: RowCol, goal: RowCol, removed: Container[RowCol] = ()) -> Result:
    """The fewest steps through open cells and the `removed` walls. O(cells)."""
    rows, cols = len(walls), len(walls[0])
    steps = {start: 0}
    queue = deque([start])
    expanded = peak = 0
    while queue:
        expanded, peak = expanded + 1, max(peak, len(queue))
        row, col = here = queue.popleft()
        if here == goal:
            break
        for there in ((row - 1, col), (row, col - 1), (row, col + 1), (row + 1, col)):
            r, c = there
            if (
                0 <= r < rows
                and 0 <= c < cols
                and there not in steps
                and (not walls[r][c] or there in removed)
            ):
                steps[there] = steps[here] + 1
                queue.append(there)
    return Result(steps.get(goal), expanded, peak)

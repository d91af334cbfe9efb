"""The searches of states.cpp in plain Python, on lists, with `heapq` or a deque.

Each takes flat lists of a map with a wall around it, so a side step is an offset that cannot leave the map.
"""

from collections import deque
from heapq import heappop, heappush
from math import inf

import numpy as np

_OUTSIDE = 2


def solve(name, case, *arguments):
    """From the arrays to the answer, as gridgraph is timed."""
    width = case.cells.shape[1] + 2
    start, goal = ((row + 1) * width + col + 1 for row, col in (case.start, case.goal))
    walls = np.pad(case.cells, 1, constant_values=_OUTSIDE).ravel().tolist()
    lists = (np.pad(value, 1).ravel().tolist() if np.ndim(value) else value for value in arguments)
    return globals()[name](walls, (-width, -1, 1, width), start, goal, *lists)


def opening_times(walls, sides, start, goal, opens):
    best, heap = [inf] * len(walls), [(0, start)]
    best[start] = 0
    while heap:
        time, here = heappop(heap)
        if here == goal:
            return time
        for side in sides:
            there = here + side
            if not walls[there] and (total := max(time, opens[there]) + 1) < best[there]:
                best[there] = total
                heappush(heap, (total, there))
    return None


def worst_step(walls, sides, start, goal, height):
    best, heap = [inf] * len(walls), [(0, start)]
    best[start] = 0
    while heap:
        worst, here = heappop(heap)
        if here == goal:
            return worst
        if worst > best[here]:
            continue
        for side in sides:
            there = here + side
            if (
                walls[there] != _OUTSIDE
                and (total := max(worst, abs(height[there] - height[here]))) < best[there]
            ):
                best[there] = total
                heappush(heap, (total, there))
    return None


def box(walls, sides, start, target, box_row, box_col):
    first = (box_row + 1) * sides[-1] + box_col + 1
    best, queue = [[inf] * len(walls) for _ in walls], deque([(0, start, first)])
    best[first][start] = 0
    while queue:
        pushes, here, crate = queue.popleft()
        if crate == target:
            return pushes
        for side in sides:
            there = here + side
            if there == crate:
                if not walls[there + side] and pushes + 1 < best[there + side][there]:
                    best[there + side][there] = pushes + 1
                    queue.append((pushes + 1, there, there + side))
            elif not walls[there] and pushes < best[crate][there]:
                best[crate][there] = pushes
                queue.appendleft((pushes, there, crate))
    return None


def fire(walls, sides, start, goal, burns):
    closed, queue = walls[:], deque([(0, start)])
    closed[start] = True
    while queue:
        time, here = queue.popleft()
        if here == goal:
            return time
        for side in sides:
            there = here + side
            if not closed[there] and time + 1 < burns[there]:
                closed[there] = True
                queue.append((time + 1, there))
    return None


def second_piece(walls, sides, start, other):
    seen, queue = [[False] * len(walls) for _ in walls], deque([(0, start, other)])
    seen[start][other] = True
    while queue:
        steps, first, second = queue.popleft()
        if first == second:
            return steps
        for side in sides:
            mine = first if walls[first + side] else first + side
            theirs = second if walls[second + side] else second + side
            if not seen[mine][theirs]:
                seen[mine][theirs] = True
                queue.append((steps + 1, mine, theirs))
    return None


def set_as_bits(walls, sides, start, goal, bit, items):
    closed, queue = [walls[:] for _ in range(1 << items)], deque([(0, start, 0)])
    closed[0][start] = True
    while queue:
        steps, here, held = queue.popleft()
        if here == goal and held == len(closed) - 1:
            return steps
        for side in sides:
            there = here + side
            after = held | bit[there]
            if not closed[after][there]:
                closed[after][there] = True
                queue.append((steps + 1, there, after))
    return None


def refills(walls, sides, start, goal, station, tank):
    closed, queue = [walls[:] for _ in range(tank + 1)], deque([(0, start, tank)])
    closed[tank][start] = True
    while queue:
        steps, here, fuel = queue.popleft()
        if here == goal:
            return steps
        for side in sides if fuel else ():
            there = here + side
            left = tank if station[there] else fuel - 1
            if not closed[left][there]:
                closed[left][there] = True
                queue.append((steps + 1, there, left))
    return None


def real_costs(walls, sides, start, goal, price):
    best, heap = {side: [inf] * len(walls) for side in (0, *sides)}, [(0.0, start, 0)]
    while heap:
        cost, here, heading = heappop(heap)
        if here == goal:
            return cost
        if cost > best[heading][here]:
            continue
        for side in sides:
            there = here + side
            if not walls[there]:
                total = cost + price[there] * (1.0 if side == heading else 1.5)
                if total < best[side][there]:
                    best[side][there] = total
                    heappush(heap, (total, there, side))
    return None

"""Python solvers with mistakes that can be switched on, for problems beyond walls and budgets.

Each parses the judge's text itself, and shares nothing with the checker's models.
"""

import heapq
import json
from collections import deque
from itertools import product

SIDES = (0, 1), (1, 0), (0, -1), (-1, 0)


def around(rows, r, c, moves=SIDES):
    return [(r + dr, c + dc) for dr, dc in moves if 0 <= r + dr < len(rows) and 0 <= c + dc < len(rows[0])]


def find(rows, symbol):
    return [(r, c) for r, row in enumerate(rows) for c, cell in enumerate(row) if cell == symbol]


def sword(text, habit=""):
    """boj-17836"""
    header, *rows = map(str.split, text.splitlines())
    limit = int(header[2]) + {"limit-too-low": -1, "limit-ignored": 10**9}.get(habit, 0)
    queue, seen = deque([(0, 0, False, 0)]), {(0, 0, False)}
    while queue:
        r, c, armed, time = queue.pop() if habit == "depth-first" else queue.popleft()
        if (r, c) == (len(rows) - 1, len(rows[0]) - 1):
            if time > limit:
                break
            return time + (habit == "cells-for-moves")
        for y, x in around(rows, r, c):
            now_armed = armed or (rows[y][x] == "2" and habit != "symbol-ignored(2)")
            mark = y, x, now_armed and habit != "shared-visited"
            if (armed or rows[y][x] != "1") and mark not in seen:
                seen.add(mark)
                queue.append((y, x, now_armed, time + 1))
    return {"spelling": "FAIL", "no-route-unhandled": -1}.get(habit, "Fail")


def warps(text, habit=""):
    """atcoder-abc176-d"""
    lines = text.splitlines()
    rows, order = lines[3:], -1 if habit == "coordinates-swapped" else 1
    origin = int(habit != "wrong-origin")
    start, goal = (tuple(int(n) - origin for n in line.split()[::order]) for line in lines[1:3])
    reach = range(-2, 2 if habit == "reach-too-short" else 3)
    moves = [(dr, dc) for dr in reach for dc in reach]
    best, heap = {start: 0}, [(0, start)]
    while heap:
        cost, (r, c) = heapq.heappop(heap)
        for y, x in around(rows, r, c, moves) if cost == best[r, c] else ():
            total = cost + (abs(y - r) + abs(x - c) > 1)
            is_better = (y, x) not in best or (total < best[y, x] and habit != "marked-too-soon")
            if rows[y][x] == "." and is_better:
                best[y, x] = total
                heapq.heappush(heap, (total, (y, x)))
    return best.get(goal, -1)


def arrows(text, habit=""):
    """leetcode-1368"""
    rows = json.loads(text)
    best, queue = {(0, 0): 0}, deque([(0, 0)])
    while queue:
        r, c = queue.popleft()
        for arrow, move in zip((1, 3, 2, 4), SIDES, strict=True):
            for cell in around(rows, r, c, [move]):
                total = best[r, c] + (rows[r][c] != arrow)
                if cell not in best or (total < best[cell] and habit != "marked-too-soon"):
                    best[cell] = total
                    (queue.appendleft if total == best[r, c] else queue.append)(cell)
    return best[len(rows) - 1, len(rows[0]) - 1]


def rooms(text, habit=""):
    """leetcode-3341"""
    rows = json.loads(text)
    best = {(0, 0): rows[0][0] if habit == "start-counted" else 0}
    queue, goal = deque([(0, 0)]), (len(rows) - 1, len(rows[0]) - 1)
    while queue:
        r, c = queue.popleft()
        for y, x in around(rows, r, c, SIDES[:2] if habit == "right-and-down" else SIDES):
            total = max(best[r, c], rows[y][x]) + 1
            if (y, x) not in best or (total < best[y, x] and habit != "first-visit"):
                best[y, x] = total
                queue.append((y, x))
    return best[goal]


def cave(text, habit=""):
    """boj-4485"""
    lines, printed, done = iter(text.splitlines()), [], set()
    while side := int(next(lines)):
        rows = [list(map(int, next(lines).split())) for _ in range(side)]
        heap, answer = [(0 if habit == "start-not-checked" else rows[0][0], 0, 0)], 0
        done = done if habit == "not-reset" else set()
        while heap:
            cost, r, c = heapq.heappop(heap)
            if (r, c) not in done:
                done.add((r, c))
                answer = cost if r == c == side - 1 else answer
                for y, x in around(rows, r, c, SIDES[:3] if habit == "move-missing(-1,0)" else SIDES):
                    heapq.heappush(heap, (cost + rows[y][x], y, x))
        printed.append(f"Problem {len(printed) + 1}: {answer}")
    return "\n".join(printed)


def fire(text, habit=""):
    """boj-4179"""
    rows = text.splitlines()[1:]
    fires = find(rows, "F")[-1:] if habit == "only-one(F)" else find(rows, "F")
    queue = deque([(cell, None) for cell in fires] + [(find(rows, "J")[0], 1)])
    seen = {cell for cell, _ in queue}
    burnt = set(fires)
    while queue:
        (r, c), time = queue.popleft()
        if time and len(around(rows, r, c)) < 4:
            return time - (habit == "one-too-low")
        for y, x in around(rows, r, c):
            if rows[y][x] != "#" and (y, x) not in (seen | burnt if time else burnt):
                (seen if time else burnt).add((y, x))
                queue.append(((y, x), time and time + 1))
    return "IMPOSSIBLE"


def labyrinth(text, habit=""):
    """cses-labyrinth"""
    rows = text.splitlines()[1:]
    [start], [goal] = find(rows, "A"), find(rows, "B")
    queue, came_by = deque([start]), {start: None}
    while queue and goal not in came_by:
        r, c = queue.pop() if habit == "depth-first" else queue.popleft()
        for letter, move in zip("RDLU", SIDES, strict=True):
            for y, x in around(rows, r, c, [move]):
                if rows[y][x] != "#" and (y, x) not in came_by:
                    came_by[y, x] = letter, (r, c)
                    queue.append((y, x))
    if goal not in came_by:
        return "NO"
    letters, cell = [], goal
    while came_by[cell]:
        letter, cell = came_by[cell]
        letters.append(letter)
    return f"YES\n{len(letters)}\n{''.join(letters if habit == 'route-backwards' else letters[::-1])}"


def dungeon(text, habit=""):
    """boj-6593"""
    words, printed = iter(text.split()), []
    while (sides := [int(next(words)) for _ in range(3)])[0]:
        floors = [[next(words) for _ in range(sides[1])] for _ in range(sides[0])]
        cells = {(z, r, c): floors[z][r][c] for z, r, c in product(*map(range, sides))}
        moves = [(0, *move) for move in SIDES] + [(1, 0, 0), (-1, 0, 0)] * (habit != "one-floor")
        queue = [cell for cell in cells if cells[cell] == "S"]
        times = dict.fromkeys(queue, 0)
        for z, r, c in queue:
            for dz, dr, dc in moves:
                if cells.get(cell := (z + dz, r + dr, c + dc), "#") != "#" and cell not in times:
                    times[cell] = times[z, r, c] + 1
                    queue.append(cell)
        exits = [times[cell] for cell in times if cells[cell] == "E"]
        printed.append(f"Escaped in {exits[0]} minute(s)." if exits else "Trapped!")
    return "\n".join(printed)


def breaking(grid, k, habit=""):
    """leetcode-1293, from the goal to the start."""
    queue = deque([(len(grid) - 1, len(grid[0]) - 1, k, 0)])
    seen = set()
    while queue:
        r, c, left, steps = queue.popleft()
        if r == c == 0 or (habit == "shortcut-inside" and left >= r + c - 1):
            return steps + r + c
        for y, x in around(grid, r, c):
            rest = left - grid[y][x]
            mark = {"shared-visited": 0, "state-as-flag": rest < k}.get(habit, min(rest, y + x))
            if rest >= 0 and (y, x, mark) not in seen:
                seen.add((y, x, mark))
                queue.append((y, x, rest, steps + 1))
    return -1


def maze(text, habit=""):
    """boj-2178"""
    rows = text.splitlines()[1:]
    queue, seen = deque([(0, 0, 1)]), [[False] * len(row) for row in rows]
    while queue:
        r, c, cells = queue.popleft()
        if (r, c) == (len(rows) - 1, len(rows[0]) - 1):
            return cells
        seen[r][c] = True
        for y, x in ((r + dr, c + dc) for dr, dc in SIDES):
            inside = y < len(rows) and x < len(rows[0]) and (min(y, x) >= 0 or habit == "negative-index")
            if inside and rows[y][x] == "1" and not seen[y][x]:
                queue.append((y, x, cells + 1))
                seen[y][x] = habit != "queued-again"
    return -1


HABITS = {
    sword: (
        "shared-visited",
        "limit-too-low",
        "limit-ignored",
        "cells-for-moves",
        "depth-first",
        "symbol-ignored(2)",
        "spelling",
        "no-route-unhandled",
    ),
    warps: ("wrong-origin", "coordinates-swapped", "reach-too-short", "marked-too-soon"),
    arrows: ("marked-too-soon",),
    rooms: ("first-visit", "start-counted", "right-and-down"),
    cave: ("start-not-checked", "not-reset", "move-missing(-1,0)"),
    fire: ("only-one(F)", "one-too-low"),
    labyrinth: ("depth-first", "route-backwards"),
    dungeon: ("one-floor",),
    breaking: ("shortcut-inside", "shared-visited", "state-as-flag"),
    maze: ("queued-again", "negative-index"),
}


def problem_of(solver):
    return solver.__doc__.split(",")[0]

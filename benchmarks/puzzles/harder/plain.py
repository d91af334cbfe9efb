"""The harder problems in plain Python, as a good contestant would write them.

Each has the idea of its model, unless its docstring names a usual one that is quicker in Python.
"""

import json
from collections import defaultdict, deque
from hashlib import md5
from heapq import heappop, heappush
from math import inf


def flat(rows, wall):
    """The rows as one string with a wall around them, and the offsets of the four side steps."""
    width = len(rows[0]) + 1
    return wall * width + wall.join(rows) + wall * (width + 1), (-width, -1, 1, width)


def flat_numbers(rows, edge):
    """The same for rows of numbers."""
    width = len(rows[0]) + 1
    cells = [edge] * width
    for row in rows:
        cells += row
        cells.append(edge)
    return cells + [edge] * width, (-width, -1, 1, width)


def places(cells, symbol):
    return [at for at, cell in enumerate(cells) if cell == symbol]


def flood(blank, sides, starts):
    """Breadth-first search. In `blank`, an open cell is inf and a wall is -1."""
    steps, queue = blank[:], deque(starts)
    for start in starts:
        steps[start] = 0
    while queue:
        here = queue.popleft()
        after = steps[here] + 1
        for side in sides:
            if steps[there := here + side] is inf:
                steps[there] = after
                queue.append(there)
    return steps


def legs_between(cells, sides, wall, ends):
    blank = [-1 if cell == wall else inf for cell in cells]
    return [[steps[to] for to in ends] for steps in (flood(blank, sides, [at]) for at in ends)]


def tours(legs, first, spare):
    """Held-Karp: for each size in turn, the least steps to each (set, last place), if within its `spare`."""
    layer = {1 << at: {at: steps} for at, steps in enumerate(first) if steps <= spare[at]}
    while layer:
        yield layer
        larger = defaultdict(dict)
        for visited, lasts in layer.items():
            lasts = list(lasts.items())
            for to, into in enumerate(legs):
                if not visited >> to & 1:
                    steps = min([steps + into[at] for at, steps in lasts])
                    if steps <= spare[to]:
                        larger[visited | 1 << to][to] = steps
        layer = larger


def vault_walks(code):
    """The moves of every walk to the last room, shortest first and then in alphabetical order."""
    queue = deque([(0, 0, "")])
    while queue:
        r, c, moves = queue.popleft()
        if r == c == 3:
            yield moves
            continue
        up, down, left, right = md5((code + moves).encode()).hexdigest()[:4]
        if down > "a" and r < 3:
            queue.append((r + 1, c, moves + "D"))
        if left > "a" and c > 0:
            queue.append((r, c - 1, moves + "L"))
        if right > "a" and c < 3:
            queue.append((r, c + 1, moves + "R"))
        if up > "a" and r > 0:
            queue.append((r - 1, c, moves + "U"))


def aoc_2016_17(text):
    walks = list(vault_walks(text.strip()))
    return [walks[0], len(walks[-1])]


def aoc_2023_23(text):
    """Depth-first search over the junctions."""
    cells, sides = flat(text.split(), "#")
    exits = {
        at: [at + s for s in sides if cells[at + s] != "#"] for at, cell in enumerate(cells) if cell != "#"
    }
    junctions = [min(exits), *(at for at in exits if len(exits[at]) > 2), max(exits)]
    numbers, legs = {at: number for number, at in enumerate(junctions)}, [[] for _ in junctions]
    for at, number in numbers.items():
        for here in exits[at]:
            before, steps = at, 1
            while here not in numbers and len(exits[here]) == 2:
                before, here, steps = here, sum(exits[here]) - before, steps + 1
            if here in numbers:
                legs[number].append((numbers[here], steps))
    [(before_last, last_leg)], used = legs[-1], [False] * len(junctions)

    def longest(at):
        if at == before_last:
            return last_leg
        best, used[at] = -inf, True
        for to, steps in legs[at]:
            if not used[to] and (total := steps + longest(to)) > best:
                best = total
        used[at] = False
        return best

    return longest(0)


def leetcode_499(text):
    """Dijkstra's search over the stops, on (cells rolled, letters)."""
    rows, *ends = map(json.loads, text.split())
    walls, (up, left, right, down) = flat_numbers(rows, 1)
    ball, hole = ((r + 1) * down + c for r, c in ends)
    heap, done = [(0, "", ball)], set()
    while heap:
        rolled, letters, here = heappop(heap)
        if here == hole:
            return letters
        if here in done:
            continue
        done.add(here)
        for letter, side in (("d", down), ("l", left), ("r", right), ("u", up)):
            there = here
            while there != hole and not walls[there + side]:
                there += side
            if there not in done:
                heappush(heap, (rolled + (there - here) // side, letters + letter, there))
    return "impossible"


def leetcode_2617(text):
    """One sweep, with a heap for each row and column of the jumps that may still reach."""
    rows = json.loads(text)
    above = [[] for _ in rows[0]]
    for r, row in enumerate(rows):
        behind = []
        for c, (reach, column) in enumerate(zip(row, above, strict=True)):
            while behind and behind[0][1] < c:
                heappop(behind)
            while column and column[0][1] < r:
                heappop(column)
            count = 1 + min(behind[0][0] if behind else inf, column[0][0] if column else inf) if r or c else 1
            if reach and count < inf:
                heappush(behind, (count, c + reach))
                heappush(column, (count, r + reach))
    return count if count < inf else -1


def leetcode_2812(text):
    cells, sides = flat_numbers(json.loads(text), -1)
    clearance = flood([-1 if cell < 0 else inf for cell in cells], sides, places(cells, 1))
    start, goal = sides[-1], len(cells) - sides[-1] - 2
    heap, clearance[start] = [(-clearance[start], start)], -1
    while True:
        danger, here = heappop(heap)
        if here == goal:
            return -danger
        for side in sides:
            if clearance[there := here + side] >= 0:
                heappush(heap, (max(danger, -clearance[there]), there))
                clearance[there] = -1


def leetcode_3342(text):
    opens, sides = flat_numbers(json.loads(text), -1)
    start, goal = sides[-1], len(opens) - sides[-1] - 2
    heap, opens[start] = [(0, start, 1)], -1
    while True:
        time, here, takes = heappop(heap)
        if here == goal:
            return time
        for side in sides:
            if opens[there := here + side] >= 0:  # The first offer to a cell is its best.
                heappush(heap, (max(time, opens[there]) + takes, there, 3 - takes))
                opens[there] = -1


def leetcode_3568(text):
    rows, energy = map(json.loads, text.split())
    cells, sides = flat(rows, "X")
    litter, bit = places(cells, "L"), [0] * len(cells)
    for number, at in enumerate(litter):
        bit[at] = 1 << number
    blank = [energy if cell == "X" else -1 for cell in cells]
    most, queue = [blank[:] for _ in range(1 << len(litter))], deque([(0, cells.index("S"), 0, energy)])
    while queue:
        steps, here, held, left = queue.popleft()
        if held == len(most) - 1:
            return steps
        for side in sides if left else ():
            there = here + side
            after, kept = held | bit[there], energy if cells[there] == "R" else left - 1
            if kept > most[after][there]:
                most[after][there] = kept
                queue.append((steps + 1, there, after, kept))
    return -1


def boj_1445(text):
    cells, sides = flat(text.split()[2:], "#")
    costs = [{"g": len(cells), "#": -1}.get(cell, 0) for cell in cells]
    for at in places(cells, "g"):
        for side in sides:
            if cells[at + side] == ".":
                costs[at + side] = 1
    heap = [(0, cells.index("S"))]
    while True:
        total, here = heappop(heap)
        if cells[here] == "F":
            return list(divmod(total, len(cells)))
        for side in sides:
            if costs[there := here + side] >= 0:
                heappush(heap, (total + costs[there], there))
                costs[there] = -1


def boj_1981(text):
    values, sides = flat_numbers([list(map(int, line.split())) for line in text.splitlines()[1:]], -1)
    start, goal = sides[-1], len(values) - sides[-1] - 2

    def joins(low, high):
        left, stack = values[:], [start]
        while stack:
            if (here := stack.pop()) == goal:
                return True
            for side in sides:
                if low <= left[there := here + side] <= high:
                    left[there] = -1
                    stack.append(there)
        return False

    least, high = sorted((values[start], values[goal]))
    narrowest = inf
    for low in range(least + 1):
        while high <= 200 and not joins(low, high):
            high += 1
        if high > 200:
            break
        narrowest = min(narrowest, high - low)
    return narrowest


def boj_4991(text):
    words, answers = text.split(), []
    while height := int(words[1]):
        (cells, sides), words = flat(words[2 : 2 + height], "x"), words[2 + height :]
        *legs, first = legs_between(cells, sides, "x", [*places(cells, "*"), cells.index("o")])
        if inf in first:
            answers.append(-1)
        else:
            *_, whole = {0: {0: 0}}, *tours(legs, first[:-1], [inf] * len(legs))
            answers.append(min(whole[(1 << len(legs)) - 1].values()))
    return answers


def boj_9328(text):
    """One search, in which a locked door waits for its key."""
    words, answers = iter(text.split()), []
    for _ in range(int(next(words))):
        height, outside = int(next(words)), "." * (int(next(words)) + 2)
        cells, sides = flat([outside, *(f".{next(words)}." for _ in range(height)), outside], "*")
        cells, held, waiting = list(cells), set(next(words).upper()), defaultdict(list)
        stack, found = [sides[-1]], 0
        while stack:
            here = stack.pop()
            for side in sides:
                if (cell := cells[there := here + side]) == "*":
                    continue
                cells[there] = "*"
                if cell == "." or cell in held:
                    pass
                elif cell == "$":
                    found += 1
                elif cell.islower():
                    held.add(cell.upper())
                    stack += waiting.pop(cell.upper(), ())
                else:
                    waiting[cell].append(there)
                    continue
                stack.append(there)
        answers.append(found)
    return answers


def boj_13460(text):
    cells, sides = flat(text.split()[2:], "#")

    def roll(at, side):
        while cells[at] != "O" and cells[at + side] != "#":
            at += side
        return at

    frontier = [(cells.index("R"), cells.index("B"))]
    seen = set(frontier)
    for tilts in range(1, 11):
        onward = []
        for first, second in frontier:
            for side in sides:
                red, blue = roll(first, side), roll(second, side)
                if cells[blue] == "O":
                    continue
                if cells[red] == "O":
                    return tilts
                if red == blue:
                    red, blue = (red, blue - side) if (first - second) * side > 0 else (red - side, blue)
                if (red, blue) not in seen:
                    seen.add((red, blue))
                    onward.append((red, blue))
        frontier = onward
    return -1


def boj_16946(text):
    cells, sides = flat(text.split()[2:], "#")
    labels, sizes, width = [None if cell == "0" else 0 for cell in cells], [0], sides[-1]
    for at, label in enumerate(labels):
        if label is None:
            labels[at] = label = len(sizes)
            area = [at]
            for here in area:
                for side in sides:
                    if labels[there := here + side] is None:
                        labels[there] = label
                        area.append(there)
            sizes.append(len(area))
    digits = list(cells)
    for at in places(cells, "1"):
        total = 1
        for label in {labels[at - width], labels[at - 1], labels[at + 1], labels[at + width]}:
            total += sizes[label]
        digits[at] = str(total % 10)
    return "".join(digits).strip("#").replace("#", "\n")


def atcoder_abc170_f(text):
    """Breadth-first search, where a stroke stops at a cell that was reached in fewer."""
    words = text.split()
    (cells, sides), (stroke, r, c, y, x) = flat(words[7:], "@"), map(int, words[2:7])
    start, goal = r * sides[-1] + c - 1, y * sides[-1] + x - 1
    strokes, queue = [-1 if cell == "@" else inf for cell in cells], deque([start])
    strokes[start] = 0
    while queue:
        here = queue.popleft()
        if here == goal:
            return strokes[here]
        after = strokes[here] + 1
        for side in sides:
            there, left = here + side, stroke
            while left and strokes[there] >= after:
                if strokes[there] is inf:
                    strokes[there] = after
                    queue.append(there)
                there, left = there + side, left - 1
    return -1


def atcoder_abc301_e(text):
    _, _, limit, *rows = text.split()
    (cells, sides), limit = flat(rows, "#"), int(limit)
    *legs, first, last = legs_between(cells, sides, "#", [*places(cells, "o"), *map(cells.index, "SG")])
    if first[-1] > limit:
        return -1
    return sum(1 for _ in tours(legs, first[:-2], [limit - steps for steps in last]))


def atcoder_abc339_d(text):
    cells, sides = flat(text.split()[1:], "#")
    lands = [
        [at if cells[at + side] == "#" else at + side for side in sides] if cell != "#" else []
        for at, cell in enumerate(cells)
    ]
    seen, frontier, steps = [bytearray(len(cells)) for _ in cells], [places(cells, "P")], 0
    while frontier:
        onward, steps = [], steps + 1
        for first, second in frontier:
            for mine, theirs in zip(lands[first], lands[second]):  # noqa: B905 - a keyword slows the loop.
                if not seen[mine][theirs]:
                    if mine == theirs:
                        return steps
                    seen[mine][theirs] = True
                    onward.append((mine, theirs))
        frontier = onward
    return -1


def atcoder_abc387_d(text):
    cells, (up, left, right, down) = flat(text.split()[2:], "#")
    start, goal, sides = cells.index("S"), cells.index("G"), ((up, down), (left, right))
    closed = [[cell == "#" for cell in cells] for _ in sides]
    queue = deque([(0, start, 0), (0, start, 1)])
    while queue:
        steps, here, axis = queue.popleft()
        if here == goal:
            return steps
        for side in sides[axis]:
            if not closed[axis][there := here + side]:
                closed[axis][there] = True
                queue.append((steps + 1, there, 1 - axis))
    return -1


def codeforces_173b(text):
    """Breadth-first search over whole rows and columns."""
    rows = text.split()[2:]
    lines, turns = (rows, list(zip(*rows, strict=True))), ([None] * len(rows), [None] * len(rows[0]))
    queue, turns[0][-1] = deque([(0, len(rows) - 1)]), 0
    while queue and turns[0][0] is None:
        axis, line = queue.popleft()
        for across, cell in enumerate(lines[axis][line]):
            if cell == "#" and turns[1 - axis][across] is None:
                turns[1 - axis][across] = turns[axis][line] + 1
                queue.append((1 - axis, across))
    return -1 if turns[0][0] is None else turns[0][0]


def codeforces_1063b(text):
    words = text.split()
    (cells, (*_, width)), (r, c, left, right) = flat(words[6:], "*"), map(int, words[2:6])
    closed, queue, count = [cell == "*" for cell in cells], deque([(r * width + c - 1, left, right)]), 0
    closed[r * width + c - 1] = True
    while queue:
        here, left, right = queue.popleft()
        count += 1
        for there in (here - width, here + width):
            if not closed[there]:
                closed[there] = True
                queue.appendleft((there, left, right))
        if left and not closed[here - 1]:
            closed[here - 1] = True
            queue.append((here - 1, left - 1, right))
        if right and not closed[here + 1]:
            closed[here + 1] = True
            queue.append((here + 1, left, right - 1))
    return count


def codeforces_1520g(text):
    (*_, step), *rows = (list(map(int, line.split())) for line in text.splitlines())
    tolls, sides = flat_numbers(rows, -1)
    start, goal, blank = sides[-1], len(tolls) - sides[-1] - 2, [-1 if toll < 0 else inf for toll in tolls]
    fields = [flood(blank, sides, [end]) for end in (start, goal)]
    jumps = (
        min([steps * step + toll for steps, toll in zip(field, tolls, strict=True) if toll > 0], default=inf)
        for field in fields
    )
    best = min(fields[0][goal] * step, sum(jumps))
    return -1 if best == inf else best

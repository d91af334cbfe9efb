"""The problems of models.py in plain Python, with the usual algorithm for each and no library."""

import json
from bisect import bisect_left
from collections import defaultdict, deque
from functools import cache
from heapq import heappop, heappush
from itertools import pairwise, permutations, product
from math import inf

from benchmarks.puzzles.models import numbers_in, portal_names

SIDES = ((-1, 0), (0, -1), (0, 1), (1, 0))


def find(rows, symbol):
    return [
        (r, c) for r, row in enumerate(rows) if symbol in row for c, cell in enumerate(row) if cell == symbol
    ]


def flood(rows, starts, wall="#", goal=None, limit=inf):
    """Breadth-first search: the steps to each cell, or inf."""
    height, width = len(rows), len(rows[0])
    steps = [[inf] * width for _ in rows]
    for r, c in starts:
        steps[r][c] = 0
    queue = deque(starts)
    while queue:
        r, c = here = queue.popleft()
        after = steps[r][c] + 1
        if here == goal or after > limit:
            break
        for y, x in ((r - 1, c), (r, c - 1), (r, c + 1), (r + 1, c)):
            if 0 <= y < height and 0 <= x < width and steps[y][x] is inf and rows[y][x] != wall:
                steps[y][x] = after
                queue.append((y, x))
    return steps


def least_sum(costs):
    """Dijkstra from corner to corner, paying for each cell entered."""
    height, width = len(costs), len(costs[0])
    seen, heap = [[False] * width for _ in costs], [(0, 0, 0)]
    while True:
        total, r, c = heappop(heap)
        if r == height - 1 and c == width - 1:
            return total
        for y, x in ((r - 1, c), (r, c - 1), (r, c + 1), (r + 1, c)):
            if 0 <= y < height and 0 <= x < width and not seen[y][x]:
                seen[y][x] = True
                heappush(heap, (total + costs[y][x], y, x))


def zero_one(rows, start, dear, wall=None, goal=None):
    """0-1 search: the fewest `dear` cells entered on the way to each cell."""
    height, width = len(rows), len(rows[0])
    counts, queue = [[inf] * width for _ in rows], deque([start])
    counts[start[0]][start[1]] = 0
    while queue:
        r, c = here = queue.popleft()
        if here == goal:
            break
        for y, x in ((r - 1, c), (r, c - 1), (r, c + 1), (r + 1, c)):
            if 0 <= y < height and 0 <= x < width and counts[y][x] is inf and rows[y][x] != wall:
                if rows[y][x] == dear:
                    counts[y][x] = counts[r][c] + 1
                    queue.append((y, x))
                else:
                    counts[y][x] = counts[r][c]
                    queue.appendleft((y, x))
    return counts


def legs_from(rows, start, spots):
    """(spot, steps) for each that is reached without passing another. The map has a border."""
    seen, queue, legs = {start}, deque([(*start, 1)]), []
    while queue:
        r, c, steps = queue.popleft()
        for there in ((r - 1, c), (r, c - 1), (r, c + 1), (r + 1, c)):
            if there not in seen:
                seen.add(there)
                if there in spots:
                    legs.append((there, steps))
                elif rows[there[0]][there[1]] == ".":
                    queue.append((*there, steps + 1))
    return legs


def aoc_2016_24(text):
    rows = text.split()
    spots = [find(rows, digit)[0] for digit in sorted(set(text) & set("0123456789"))]
    fields = [flood(rows, [spot]) for spot in spots]
    apart = [[field[r][c] for r, c in spots] for field in fields]
    tours = [
        (sum(apart[a][b] for a, b in pairwise((0, *order))), apart[order[-1]][0])
        for order in permutations(range(1, len(spots)))
    ]
    return [min(tours)[0], min(map(sum, tours))]


def aoc_2018_22(text):
    depth, goal_x, goal_y = numbers_in(text)

    @cache
    def erosion(x, y):
        if (x, y) == (goal_x, goal_y):
            return depth % 20183
        return ((erosion(x - 1, y) * erosion(x, y - 1) if x and y else x * 16807 + y * 48271) + depth) % 20183

    heap, best = [(0, 0, 0, 0, 1)], {(0, 0, 1): 0}  # A*
    while True:
        _, time, x, y, tool = heappop(heap)
        if (x, y, tool) == (goal_x, goal_y, 1):
            return time
        if time > best[x, y, tool]:
            continue
        moves = [(x + dx, y + dy, tool, time + 1) for dx, dy in SIDES if x + dx >= 0 and y + dy >= 0]
        for u, v, held, then in (*moves, (x, y, 3 - tool - erosion(x, y) % 3, time + 7)):
            if then < best.get((u, v, held), inf) and erosion(u, v) % 3 != held:
                best[u, v, held] = then
                heappush(heap, (then + abs(u - goal_x) + abs(v - goal_y), then, u, v, held))


def aoc_2019_18(text):
    rows = text.split()
    letters = {find(rows, letter)[0]: letter for letter in set(text) - set("#.\n")}
    bits = {letter: 1 << ord(letter.lower()) - ord("a") for letter in letters.values() if letter != "@"}
    keys, doors = (
        {letter: bit for letter, bit in bits.items() if case(letter)} for case in (str.islower, str.isupper)
    )
    legs = {
        letter: [
            (to := letters[there], steps, keys.get(to, 0), doors.get(to, 0))
            for there, steps in legs_from(rows, at, letters)
        ]
        for at, letter in letters.items()
    }
    heap, best = [(0, "@", sum(keys.values()))], {}
    while heap:
        cost, here, missing = heappop(heap)
        if not missing:
            return cost
        if cost > best.get((here, missing), 0):
            continue
        for there, steps, key, door in legs[here]:
            if not door & missing and cost + steps < best.get(node := (there, missing & ~key), inf):
                best[node] = cost + steps
                heappush(heap, (cost + steps, *node))
    return None


def aoc_2019_20(text):
    rows = text.splitlines()
    names = portal_names(rows)
    place = {name: at for at, name in names.items()}
    links = {at: [(to, steps, 0) for to, steps in legs_from(rows, at, names)] for at in names}
    for at, to in permutations(names, 2):
        if names[at] == names[to]:
            is_outer = at[0] in (2, len(rows) - 3) or at[1] in (2, len(rows[0]) - 3)
            links[at].append((to, 1, -1 if is_outer else 1))

    def search(nested):
        heap, done = [(0, 0, place["AA"])], set()
        while heap:
            cost, depth, here = heappop(heap)
            if depth == 0 and here == place["ZZ"]:
                return cost
            if (here, depth) not in done:
                done.add((here, depth))
                for there, steps, descent in links[here]:
                    if (deeper := depth + descent * nested) >= 0 and (there, deeper) not in done:
                        heappush(heap, (cost + steps, deeper, there))
        return None

    return [search(False), search(True)]


def aoc_2021_15(text):
    risks = [list(map(int, row)) for row in text.split()]
    tiled = [
        [(risk + down + on - 1) % 9 + 1 for on in range(5) for risk in row]
        for down in range(5)
        for row in risks
    ]
    return [least_sum(risks), least_sum(tiled)]


def aoc_2022_12(text):
    rows = text.split()
    heights = [list(row.replace("S", "a").replace("E", "z").encode()) for row in rows]
    height, width, [start], [goal] = len(rows), len(rows[0]), find(rows, "S"), find(rows, "E")
    steps, queue, nearest = {goal: 0}, deque([goal]), None  # One search downhill answers both parts.
    while queue and start not in steps:
        r, c = queue.popleft()
        for y, x in ((r - 1, c), (r, c - 1), (r, c + 1), (r + 1, c)):
            if (
                0 <= y < height
                and 0 <= x < width
                and heights[r][c] - heights[y][x] <= 1
                and (y, x) not in steps
            ):
                steps[y, x] = steps[r, c] + 1
                queue.append((y, x))
                if nearest is None and heights[y][x] == ord("a"):
                    nearest = steps[y, x]
    return [steps.get(start), nearest]


def aoc_2023_17(text):
    losses = [list(map(int, row)) for row in text.split()]
    height, width = len(losses), len(losses[0])

    def search(least, most):
        heap, best = [(0, 0, 0, 0), (0, 0, 0, 1)], {}  # A move is a whole run, along the other axis.
        while heap:
            cost, r, c, down = heappop(heap)
            if r == height - 1 and c == width - 1:
                return cost
            if cost > best.get((r, c, down), 0):
                continue
            for dr, dc in ((1, 0), (-1, 0)) if down else ((0, 1), (0, -1)):
                total, y, x = cost, r, c
                for run in range(1, most + 1):
                    y, x = y + dr, x + dc
                    if not (0 <= y < height and 0 <= x < width):
                        break
                    total += losses[y][x]
                    if run >= least and total < best.get((y, x, 1 - down), inf):
                        best[y, x, 1 - down] = total
                        heappush(heap, (total, y, x, 1 - down))
        return None

    return [search(1, 3), search(4, 10)]


def aoc_2023_21(text, steps=64):
    rows = text.split()
    field = flood(rows, find(rows, "S"), limit=steps)
    return sum(1 for row in field for far in row if far is not inf and far % 2 == steps % 2)


def aoc_2024_16(text):
    rows = text.split()
    [start], [goal] = find(rows, "S"), find(rows, "E")
    first = (*start, 0, 1)
    heap, best, parents, least, ends = [(0, first)], {first: 0}, defaultdict(list), inf, []
    while heap and heap[0][0] <= least:
        cost, node = heappop(heap)
        r, c, dr, dc = node
        if cost > best[node]:
            continue
        if (r, c) == goal:
            least = cost
            ends.append(node)
        for after, more in (((r + dr, c + dc, dr, dc), 1), ((r, c, dc, -dr), 1000), ((r, c, -dc, dr), 1000)):
            if rows[after[0]][after[1]] != "#" and cost + more <= (known := best.get(after, inf)):
                if cost + more < known:
                    best[after], parents[after] = cost + more, []
                    heappush(heap, (cost + more, after))
                parents[after].append(node)
    seen = set(ends)
    while ends:
        fresh = set(parents[ends.pop()]) - seen
        seen |= fresh
        ends += fresh
    return [least, len({node[:2] for node in seen})]


def aoc_2024_18(text, fallen=1024):
    lines = text.split()
    falls = [tuple(map(int, line.split(","))) for line in lines]
    last = max(falls)[0]

    def steps_after(count):
        rows = [["."] * (last + 1) for _ in range(last + 1)]
        for x, y in falls[:count]:
            rows[y][x] = "#"
        return flood(rows, [(0, 0)], goal=(last, last))[last][last]

    cut = bisect_left(range(len(falls) + 1), True, key=lambda count: steps_after(count) is inf)
    return [None if cut <= fallen else steps_after(fallen), lines[cut - 1]]


def aoc_2024_20(text, savings=(100, 100)):
    rows = text.split()
    before, after = (flood(rows, find(rows, end)) for end in "SE")
    [(r, c)], height, width = find(rows, "E"), len(rows), len(rows[0])
    best = before[r][c]
    track = [
        (r, c, best - steps) for r, row in enumerate(before) for c, steps in enumerate(row) if steps <= best
    ]
    counts = [0, 0]
    for part, (reach, saving) in enumerate(zip((2, 20), savings, strict=True)):
        for dr, dc in product(range(-reach, reach + 1), repeat=2):
            if (price := abs(dr) + abs(dc) + saving) <= reach + saving:
                for r, c, left in track:
                    if 0 <= r + dr < height and 0 <= c + dc < width and after[r + dr][c + dc] + price <= left:
                        counts[part] += 1
    return counts


def leetcode_542(text):
    cells = json.loads(text)
    return flood(cells, find(cells, 0))


def leetcode_778(text):
    heights = json.loads(text)
    side = len(heights)
    seen, heap = [[False] * side for _ in heights], [(heights[0][0], 0, 0)]
    while True:
        worst, r, c = heappop(heap)
        if r == c == side - 1:
            return worst
        for y, x in ((r - 1, c), (r, c - 1), (r, c + 1), (r + 1, c)):
            if 0 <= y < side and 0 <= x < side and not seen[y][x]:
                seen[y][x] = True
                heappush(heap, (max(worst, heights[y][x]), y, x))


def leetcode_934(text):
    cells = json.loads(text)
    side = len(cells)
    r = next(r for r, row in enumerate(cells) if 1 in row)
    queue = deque([(r, cells[r].index(1), 0)])
    while True:
        r, c, flips = queue.popleft()
        for y, x in ((r - 1, c), (r, c - 1), (r, c + 1), (r + 1, c)):
            if 0 <= y < side and 0 <= x < side and cells[y][x] != 2:
                if cells[y][x] == 0:
                    queue.append((y, x, flips + 1))
                elif flips:
                    return flips
                else:
                    queue.appendleft((y, x, 0))
                cells[y][x] = 2
        cells[r][c] = 2


def leetcode_994(text):
    cells = json.loads(text)
    minutes = flood(cells, find(cells, 2), wall=0)
    last = max((minutes[r][c] for r, c in find(cells, 1)), default=0)
    return -1 if last is inf else last


def leetcode_1210(text):
    cells = json.loads(text)
    side = len(cells)
    cells = [*([*row, 1, 1] for row in cells), *[[1] * (side + 2)] * 2]
    steps, queue = {(0, 0, 0): 0}, deque([(0, 0, 0)])
    while queue:
        r, c, upright = node = queue.popleft()
        if node == (side - 1, side - 2, 0):
            return steps[node]
        for y, x, up in ((r, c + 1, upright), (r + 1, c, upright), (r, c, 1 - upright)):
            is_blocked = cells[y][x] or cells[y + up][x + 1 - up] or (up != upright and cells[y + 1][x + 1])
            if not is_blocked and (y, x, up) not in steps:
                steps[y, x, up] = steps[node] + 1
                queue.append((y, x, up))
    return -1


def leetcode_1368(text):
    arrows = json.loads(text)
    height, width = len(arrows), len(arrows[0])
    best, queue = [[inf] * width for _ in arrows], deque([(0, 0, 0)])
    while True:
        cost, r, c = queue.popleft()
        if r == height - 1 and c == width - 1:
            return cost
        if cost <= best[r][c]:
            for arrow, y, x in ((1, r, c + 1), (2, r, c - 1), (3, r + 1, c), (4, r - 1, c)):
                total = cost + (arrow != arrows[r][c])
                if 0 <= y < height and 0 <= x < width and total < best[y][x]:
                    best[y][x] = total
                    (queue.append if total > cost else queue.appendleft)((total, y, x))


def leetcode_3286(text):
    cells, health = map(json.loads, text.split())
    goal = len(cells) - 1, len(cells[0]) - 1
    return cells[0][0] + zero_one(cells, (0, 0), 1, goal=goal)[-1][-1] < health


def leetcode_3341(text):
    opens = json.loads(text)
    height, width = len(opens), len(opens[0])
    best, heap = [[inf] * width for _ in opens], [(0, 0, 0)]
    while True:
        time, r, c = heappop(heap)
        if r == height - 1 and c == width - 1:
            return time
        if time <= best[r][c]:
            for y, x in ((r - 1, c), (r, c - 1), (r, c + 1), (r + 1, c)):
                if 0 <= y < height and 0 <= x < width and (then := max(time, opens[y][x]) + 1) < best[y][x]:
                    best[y][x] = then
                    heappush(heap, (then, y, x))


def escape(rows, runner, danger):
    """One search, with the danger ahead in the queue. The runner's route to the border, or None."""
    height, width, [start] = len(rows), len(rows[0]), find(rows, runner)
    came = [list(row.replace(".", " ")) for row in rows]
    queue = deque([*((r, c, False) for r, c in find(rows, danger)), (*start, True)])
    while queue:
        r, c, is_runner = queue.popleft()
        for letter, y, x in (("U", r - 1, c), ("L", r, c - 1), ("R", r, c + 1), ("D", r + 1, c)):
            if not (0 <= y < height and 0 <= x < width):
                if is_runner:
                    return trace(came, start, (r, c))
            elif came[y][x] == " ":
                came[y][x] = letter
                queue.append((y, x, is_runner))
    return None


def trace(came, start, end):
    offsets, letters, (r, c) = dict(zip("ULRD", SIDES, strict=True)), [], end
    while (r, c) != start:
        letters.append(came[r][c])
        dr, dc = offsets[came[r][c]]
        r, c = r - dr, c - dc
    return "".join(reversed(letters))


def boj_4179(text):
    route = escape(text.split()[2:], "J", "F")
    return "IMPOSSIBLE" if route is None else len(route) + 1


def boj_4485(text):
    lines, answers = iter(text.splitlines()), []
    while side := int(next(lines)):
        costs = [list(map(int, next(lines).split())) for _ in range(side)]
        answers.append(costs[0][0] + least_sum(costs))
    return answers


def boj_6593(text):
    def minutes(floors, levels, height, width):
        queue = deque((z, r, c, 0) for z, floor in enumerate(floors) for r, c in find(floor, "S"))
        while queue:
            z, r, c, time = queue.popleft()
            for w, y, x in (
                (z, r - 1, c),
                (z, r, c - 1),
                (z, r, c + 1),
                (z, r + 1, c),
                (z - 1, r, c),
                (z + 1, r, c),
            ):
                if 0 <= w < levels and 0 <= y < height and 0 <= x < width and floors[w][y][x] != "#":
                    if floors[w][y][x] == "E":
                        return f"Escaped in {time + 1} minute(s)."
                    floors[w][y][x] = "#"
                    queue.append((w, y, x, time + 1))
        return "Trapped!"

    words, lines = iter(text.split()), []
    while all(shape := [int(next(words)) for _ in range(3)]):
        lines.append(minutes([[list(next(words)) for _ in range(shape[1])] for _ in range(shape[0])], *shape))
    return "\n".join(lines)


def boj_2151(text):
    rows = text.split()[1:]
    side, (start, goal) = len(rows), find(rows, "#")
    seen, queue = set(), deque((*start, dr, dc, 0) for dr, dc in SIDES)
    while queue:
        r, c, dr, dc, mirrors = queue.popleft()
        r, c = r + dr, c + dc
        while 0 <= r < side and 0 <= c < side and rows[r][c] != "*" and (r, c, dr, dc) not in seen:
            if (r, c) == goal:
                return mirrors
            seen.add((r, c, dr, dc))
            if rows[r][c] == "!":
                queue += (r, c, dc, dr, mirrors + 1), (r, c, -dc, -dr, mirrors + 1)
            r, c = r + dr, c + dc
    return None


def boj_9376(text):
    words, answers = iter(text.split()), []
    for _ in range(int(next(words))):
        height, outside = int(next(words)), "." * (int(next(words)) + 2)
        rows = [outside, *(f".{next(words)}." for _ in range(height)), outside]
        fields = [zero_one(rows, start, "#", "*") for start in ((0, 0), *find(rows, "$"))]
        lines = (zip(*line, strict=True) for line in zip(rows, *fields, strict=True))
        answers.append(min(a + b + c - 2 * (cell == "#") for line in lines for cell, a, b, c in line))
    return answers


def boj_16954(text):
    rows, places = text.split(), {(7, 0)}
    for _ in range(8):  # By then every wall has gone.
        fallen = ["." * 8, *rows[:-1]]
        near = {(r + dr, c + dc) for r, c in places for dr in (-1, 0, 1) for dc in (-1, 0, 1)}
        places = {(r, c) for r, c in near if 0 <= r < 8 and 0 <= c < 8 and rows[r][c] == fallen[r][c] == "."}
        rows = fallen
    return int(bool(places))


def boj_17836(text):
    header, *rows = map(str.split, text.splitlines())
    steps, [(r, c)] = flood(rows, [(0, 0)], wall="1"), find(rows, "2")
    best = min(steps[-1][-1], steps[r][c] + len(rows) - 1 - r + len(rows[0]) - 1 - c)
    return best if best <= int(header[2]) else "Fail"


def ends_and_rows(text):
    _, start, goal, *rows = text.splitlines()
    return *(tuple(at - 1 for at in numbers_in(end)) for end in (start, goal)), rows


def boj_14923(text):
    start, goal, rows = ends_and_rows(text)
    rows = [row.split() for row in rows]
    height, width = len(rows), len(rows[0])
    fewest, queue = [[2] * width for _ in rows], deque([(*start, 0, 0)])
    while queue:
        r, c, broken, steps = queue.popleft()
        if (r, c) == goal:
            return steps
        for y, x in ((r - 1, c), (r, c - 1), (r, c + 1), (r + 1, c)):
            if 0 <= y < height and 0 <= x < width and (after := broken + (rows[y][x] == "1")) < fewest[y][x]:
                fewest[y][x] = after
                queue.append((y, x, after, steps + 1))
    return -1


def jumps_needed(rows, start, goal, jumps, landings):
    """Walk as far as is free, then jump once from all of that, and so on."""
    height, width = len(rows), len(rows[0])
    seen, layer, count = [[False] * width for _ in rows], [start], 0
    seen[start[0]][start[1]] = True
    while layer:
        for r, c in layer:
            for y, x in ((r - 1, c), (r, c - 1), (r, c + 1), (r + 1, c)):
                if 0 <= y < height and 0 <= x < width and not seen[y][x] and rows[y][x] == ".":
                    seen[y][x] = True
                    layer.append((y, x))
        if seen[goal[0]][goal[1]]:
            return count
        walked, layer, count = layer, [], count + 1
        for r, c in walked:
            for dr, dc in jumps:
                y, x = r + dr, c + dc
                if 0 <= y < height and 0 <= x < width and not seen[y][x] and rows[y][x] in landings:
                    seen[y][x] = True
                    layer.append((y, x))
    return -1


def atcoder_abc176_d(text):
    start, goal, rows = ends_and_rows(text)
    return jumps_needed(rows, start, goal, list(product(range(-2, 3), repeat=2)), ".")


def atcoder_abc184_e(text):
    rows = text.split()[2:]
    height, width, twins = len(rows), len(rows[0]), defaultdict(list)
    for r, row in enumerate(rows):
        for c, cell in enumerate(row):
            if cell >= "a":
                twins[cell].append((r, c))
    unseen, layer, steps = list(map(list, rows)), find(rows, "S"), 0
    while layer:
        reached, layer, steps = layer, [], steps + 1
        for r, c in reached:
            for y, x in ((r - 1, c), (r, c - 1), (r, c + 1), (r + 1, c), *twins.pop(rows[r][c], ())):
                if 0 <= y < height and 0 <= x < width and unseen[y][x] != "#":
                    if unseen[y][x] == "G":
                        return steps
                    unseen[y][x] = "#"
                    layer.append((y, x))
    return -1


def atcoder_abc213_e(text):
    rows = text.split()[2:]
    jumps = [(dr, dc) for dr, dc in product(range(-2, 3), repeat=2) if abs(dr) + abs(dc) < 4]
    return jumps_needed(rows, (0, 0), (len(rows) - 1, len(rows[0]) - 1), jumps, ".#")


def cses_labyrinth(text):
    rows = text.split()[2:]
    height, width, [start], [goal] = len(rows), len(rows[0]), find(rows, "A"), find(rows, "B")
    came, queue = [list(row.replace("B", ".")) for row in rows], deque([start])
    while queue:
        r, c = here = queue.popleft()
        if here == goal:
            route = trace(came, start, goal)
            return f"YES\n{len(route)}\n{route}"
        for letter, y, x in (("U", r - 1, c), ("L", r, c - 1), ("R", r, c + 1), ("D", r + 1, c)):
            if 0 <= y < height and 0 <= x < width and came[y][x] == ".":
                came[y][x] = letter
                queue.append((y, x))
    return "NO"


def cses_monsters(text):
    route = escape(text.split()[2:], "A", "M")
    return "NO" if route is None else f"YES\n{len(route)}\n{route}"

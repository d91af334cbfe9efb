"""Well-known problems, each as a short model. Text in, the answer out.

A function is named for its judge and its number, and the judge has the statement. Where a sample uses other
settings than a real input, they are keywords. Those of LeetCode, Baekjoon, AtCoder and CSES are modelled in
gridgraph/problems/catalogue/, and only read here.
"""

import json
import re
from functools import partial
from itertools import permutations, product
from math import inf

import numpy as np

import gridgraph as gg
from gridgraph.io.text.layout import parse_map
from gridgraph.problems import PROBLEMS

WALK = gg.BreakWalls(0)
CATALOGUE = dict(PROBLEMS)


def numbers_in(text):
    return list(map(int, re.findall(r"\d+", text)))


def aoc_2016_24(text):
    """Visit every digit, and then also come back."""
    grid = gg.Grid(text.split(), wall="#")
    digits = "".join(sorted(set(text) & set("123456789")))
    visit = gg.KeysAndDoors(digits, collect=digits)
    return [gg.distance(grid, visit, "0", goal) for goal in (gg.ANYWHERE, grid.mask("0"))]


def aoc_2018_22(text):
    """A cave with no edge. A route that costs c more than its straight line strays at most c / 2 past it."""

    class Tools(gg.Rule):
        moves, initial = (*gg.FOUR, gg.WAIT), 1

        def step(self, tool, move, here, there):
            kind = int(there.symbol)
            return None if tool == kind else (3 - tool - kind, 7) if move.stays else (tool, 1)

        def accepts(self, tool):
            return tool == 1

    depth, x, y = numbers_in(text)
    margin = (gg.distance(_cave(depth, x, y, 1), Tools(), goal=(y, x)) - x - y) // 2
    return gg.distance(_cave(depth, x, y, margin), Tools(), goal=(y, x))


def _cave(depth, x, y, margin):
    """The input is a formula, which this spells out."""
    rows = [[(col * 16807 + depth) % 20183 for col in range(x + margin + 1)]]
    for row in range(1, y + margin + 1):
        left, levels = (row * 48271 + depth) % 20183, []
        for col, above in enumerate(rows[-1]):
            left = (
                left
                if col == 0
                else depth % 20183
                if (row, col) == (y, x)
                else (left * above + depth) % 20183
            )
            levels.append(left)
        rows.append(levels)
    return gg.Grid(np.array(rows) % 3, wall="")


def aoc_2019_18(text):
    """Collect 26 keys. A move is a whole leg, from one letter to the next."""

    class Leg(gg.Rule):
        def step(self, arrived, move, here, there):
            return None if arrived or there.wall else (there.symbol != ".", 1)

    grid = gg.Grid(text.split(), wall="#", markers=False)
    letters = {(r, c): grid.symbol(r, c) for r, c in np.argwhere(~grid.mask("#.")).tolist()}
    bit, leg = (
        {key: 1 << ord(key) - 97 for key in grid.symbols if key >= "a"},
        gg.transition_table(grid, Leg()),
    )
    marks = [(at, bit.get(letter, 0), bit.get(letter.swapcase(), 0)) for at, letter in letters.items()]
    far = {at: gg.distance_field(grid, leg, at) for at in letters}
    legs = {
        at: [(int(far[at][mark[0]]), *mark) for mark in marks if 0 < far[at][mark[0]] < inf] for at in far
    }

    class Collect(gg.Rule):
        initial, every_key = 0, sum(bit.values())

        def successors(self, grid, here, held, cost):
            return [(to, held | key, cost + steps) for steps, to, key, door in legs[here] if not door & ~held]

        def accepts(self, held):
            return held == self.every_key

    return gg.distance(grid, Collect(), "@", gg.ANYWHERE)


def aoc_2019_20(text):
    """Portals, which in the second part lead down and up through endless copies of the maze."""
    grid, names = gg.Grid(re.sub("[^.\n]", "#", text).split()), portal_names(text.splitlines())
    far = {at: gg.distance_field(grid, WALK, at) for at in names}
    legs = {at: [(to, 0, int(far[at][to])) for to in names if 0 < far[at][to] < inf] for at in names}
    for at, to in permutations(names, 2):
        if names[at] == names[to]:
            legs[at].append((to, -1 if 2 in at or 3 in np.subtract(grid.shape, at) else 1, 1))

    class Nested(gg.Rule):
        def __init__(self, initial):  # The depth, or None if there is only one maze.
            self.initial = initial

        def successors(self, grid, here, depth, cost):
            for there, descent, steps in legs[here]:
                if depth is None or depth + descent >= 0:
                    yield there, None if depth is None else depth + descent, cost + steps

        def accepts(self, depth):
            return not depth

    place = {name: at for at, name in names.items()}
    return [gg.distance(grid, Nested(depth), place["AA"], place["ZZ"]) for depth in (None, 0)]


def portal_names(rows):
    """Reading the input: the two letters beside each cell that has any."""
    names = {}
    for lines, order in ((rows, 1), (map("".join, zip(*rows, strict=True)), -1)):
        for index, line in enumerate(lines):
            for found in re.finditer(r"[A-Z]{2}", line):
                beside = found.end() if line[found.end() :].startswith(".") else found.start() - 1
                names[(index, beside)[::order]] = found[0]
    return names


def aoc_2021_15(text):
    """The least sum of digits, on the map and on 25 tiles of it."""
    risks = np.array([list(row.encode()) for row in text.split()]) - ord("0")
    tiled = np.block([[(risks + down + across - 1) % 9 + 1 for across in range(5)] for down in range(5)])
    return [gg.distance(gg.Grid.from_costs(costs), gg.Raster(charge="entered")) for costs in (risks, tiled)]


def aoc_2022_12(text):
    """Climb at most one letter at a time."""

    class Climb(gg.Rule):
        def weight(self, move, here, there):
            return np.where(there.height - here.height <= 1, 1, inf)

    heights = np.array([list(row.encode()) for row in text.replace("S", "a").replace("E", "z").split()])
    grid = gg.Grid(text.split(), wall="", data={"height": heights})
    return [gg.distance(grid, Climb(), start, "E") for start in ("S", heights == ord("a"))]


def aoc_2023_17(text):
    """Straight runs have a least and a greatest length."""

    class Runs(gg.Rule):
        def __init__(self, least, most):
            self.least, self.most, self.initial = least, most, (None, least)

        def step(self, state, move, here, there):
            last, run = state
            if move == last:
                return ((move, run + 1), int(there.symbol)) if run < self.most else None
            return (
                ((move, 1), int(there.symbol)) if run >= self.least and last != (-move.dr, -move.dc) else None
            )

        def accepts(self, state):
            return state[1] >= self.least

    grid = gg.Grid(text.split(), wall="")
    return [gg.distance(grid, Runs(1, 3)), gg.distance(grid, Runs(4, 10))]


def aoc_2023_21(text, steps=64):
    """Where a walk of exactly so many steps can end."""
    field = gg.distance_field(gg.Grid(text.split()), WALK, limit=steps)
    return int(np.count_nonzero(field[field <= steps] % 2 == steps % 2))


def aoc_2024_16(text):
    """Turns are dear. The least cost, and the cells on any route of that cost."""
    best = gg.best_routes(gg.Grid(text.split(), wall="#"), gg.TurnCosts(1, 1000, heading=(0, 1)), "S", "E")
    return [best.cost, int(best.cells.sum())]


def aoc_2024_18(text, fallen=1024):
    """Walls fall one by one. The route that lasts longest is the one whose worst cell falls latest."""
    xs, ys = np.array(numbers_in(text)).reshape(-1, 2).T
    haste = np.zeros((xs.max() + 1,) * 2, int)  # The first to fall has the most.
    haste[ys, xs] = np.arange(len(xs), 0, -1)

    class Lasting(gg.Rule):
        def successors(self, grid, here, state, cost):
            return [(there, state, max(cost, haste[there])) for there in grid.neighbours(here)]

    grid = gg.Grid(haste > len(xs) - fallen)
    return [gg.distance(grid, WALK), text.split()[-gg.distance(grid, Lasting())]]


def aoc_2024_20(text, savings=(100, 100)):
    """Count the jumps through walls that save at least so much."""
    grid = gg.Grid(text.split(), wall="#")
    before, after = (gg.distance_field(grid, WALK, end) for end in "SE")
    best, landings = (before + after).min(), np.pad(after, 20, constant_values=inf)
    counts = [0, 0]
    for part, (reach, saving) in enumerate(zip((2, 20), savings, strict=True)):
        for dr, dc in product(range(-reach, reach + 1), repeat=2):
            if (length := abs(dr) + abs(dc)) <= reach:
                onward = landings[20 + dr :, 20 + dc :][: grid.shape[0], : grid.shape[1]]
                counts[part] += int(np.count_nonzero(before + onward <= best - saving - length))
    return counts


def judged(name, cells, *numbers):
    """The result of a problem of the catalogue. Like plain Python, it takes the input to be valid."""
    problem = CATALOGUE[name]
    return problem.result(problem.solve(problem.case(cells, *numbers)))


def leetcode(number, text):
    return judged(f"leetcode-{number}", *map(json.loads, text.split()))


def after_the_size(name, text):
    return judged(name, text.partition("\n")[2].split())


def with_ends(name, text):
    """Reading the input: a size, a start and a goal counted from 1, and then the rows."""
    _, start, goal, rows = text.split("\n", 3)
    ends = (tuple(number - 1 for number in numbers_in(end)) for end in (start, goal))
    return judged(name, parse_map(rows).cells, None, *ends)


leetcode_542, leetcode_778, leetcode_934, leetcode_994 = (partial(leetcode, n) for n in (542, 778, 934, 994))
leetcode_1210, leetcode_1368 = partial(leetcode, 1210), partial(leetcode, 1368)
leetcode_3286, leetcode_3341 = partial(leetcode, 3286), partial(leetcode, 3341)
boj_4179, boj_2151 = partial(after_the_size, "boj-4179"), partial(after_the_size, "boj-2151")
boj_14923, atcoder_abc176_d = partial(with_ends, "boj-14923"), partial(with_ends, "atcoder-abc176-d")
atcoder_abc184_e = partial(after_the_size, "atcoder-abc184-e")
atcoder_abc213_e = partial(after_the_size, "atcoder-abc213-e")
cses_labyrinth = partial(after_the_size, "cses-labyrinth")
cses_monsters = partial(after_the_size, "cses-monsters")


def boj_16954(text):
    return judged("boj-16954", text.split())


def boj_17836(text):
    header, rows = text.split("\n", 1)
    return judged("boj-17836", rows.replace(" ", "").split(), numbers_in(header)[2])


def boj_4485(text):
    lines, answers = text.splitlines(), []
    while side := int(lines[0]):
        costs, lines = np.loadtxt(lines[1 : side + 1], int, ndmin=2), lines[side + 1 :]
        answers.append(judged("boj-4485", costs))
    return answers


def boj_6593(text):
    words, lines = text.split(), []
    while all(shape := tuple(map(int, words[:3]))):
        rows, words = words[3 : 3 + shape[0] * shape[1]], words[3 + shape[0] * shape[1] :]
        lines.append(judged("boj-6593", np.array(rows).view("U1").reshape(shape)))
    return "\n".join(lines)


def boj_9376(text):
    words, answers = text.split()[1:], []
    while words:
        rows, words = words[2 : 2 + int(words[0])], words[2 + int(words[0]) :]
        answers.append(judged("boj-9376", rows))
    return answers

"""Well-known problems from outside the catalogue, each as a short model. Text in, the answer out.

A function is named for its judge and its number, and the judge has the statement. Where a sample uses other
settings than a real input, they are keywords.
"""

import json
import re
from bisect import bisect_left
from itertools import permutations, product
from math import inf

import numpy as np

import gridgraph as gg

WALK = gg.BreakWalls(0)


def numbers_in(text):
    return list(map(int, re.findall(r"\d+", text)))


def aoc_2016_24(text):
    """Visit every digit, and then also come back."""
    grid = gg.Grid(text.split(), wall="#")
    digits = "".join(sorted(set(text) & set("123456789")))
    visit = gg.KeysAndDoors(digits, collect=digits)
    return [gg.distance(grid, visit, "0", goal) for goal in (gg.ANYWHERE, "0")]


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


def leetcode_542(text):
    """The distance from each cell to the nearest 0."""
    grid = gg.Grid(json.loads(text), wall="")
    return gg.distance_field(grid, WALK, "0").astype(int).tolist()


def leetcode_778(text):
    """The lowest that a route's highest cell can be, by bisection."""
    heights = np.array(json.loads(text))

    def can_swim(level):
        return gg.distance(gg.Grid(heights > level), WALK) is not None

    return bisect_left(range(heights.max()), True, heights[0, 0], key=can_swim)


def leetcode_934(text):
    """The shortest bridge between two islands."""
    grid = gg.Grid(json.loads(text), wall="0")
    first = gg.distance_field(grid, WALK, np.argwhere(~grid.walls)[0]) < inf
    return gg.distance(grid, gg.FewestWalls(), first, ~grid.walls & ~first)


def leetcode_994(text):
    """How long rot takes to reach every orange."""
    grid = gg.Grid(json.loads(text), wall="0")
    minutes = gg.distance_field(grid, WALK, grid.mask("2"))[~grid.walls].max(initial=0)
    return int(minutes) if minutes < inf else -1


def leetcode_1210(text):
    """A snake of two cells. Its position is its tail, and its state says whether it lies flat."""

    class Snake(gg.Rule):
        moves, initial = (gg.Move(0, 1), gg.Move(1, 0), gg.WAIT), "flat"

        def step(self, pose, move, here, there):
            if move.stays:
                return ("upright" if pose == "flat" else "flat", 1) if there.square else None
            return (pose, 1) if getattr(there, pose) else None

        def accepts(self, pose):
            return pose == "flat"

    free = np.pad(np.array(json.loads(text)) == 0, (0, 1))
    own, right, below, across = free[:-1, :-1], free[:-1, 1:], free[1:, :-1], free[1:, 1:]
    fits = {"flat": own & right, "upright": own & below, "square": own & right & below & across}
    return gg.distance(gg.Grid(~own, data=fits), Snake(), goal=(len(own) - 1, len(own) - 2)) or -1


def leetcode_1368(text):
    """Following a cell's arrow is free."""

    class Arrows(gg.Rule):
        def step(self, state, move, here, there):
            return state, int(move != {"1": (0, 1), "2": (0, -1), "3": (1, 0), "4": (-1, 0)}[here.symbol])

    return gg.distance(gg.Grid(json.loads(text), wall=""), Arrows())


def leetcode_3286(text):
    """Each 1 on the route costs a point of health."""
    cells, health = map(json.loads, text.split())
    return cells[0][0] + gg.distance(gg.Grid(cells, wall=""), gg.Terrain()) < health


def leetcode_3341(text):
    """No room can be entered before it opens."""
    opens = json.loads(text)

    class Waiting(gg.Rule):
        def successors(self, grid, here, state, cost):
            for there in grid.neighbours(here):
                time = opens[there[0]][there[1]]
                yield there, state, (time if time > cost else cost) + 1

    return gg.distance(gg.Grid(np.zeros((len(opens), len(opens[0])), bool)), Waiting())


def boj_4179(text):
    """Outrun a fire. Whoever is first to a cell on the border was first all the way there."""
    grid = gg.Grid(text.split()[2:], wall="#")
    ahead = gg.distance_field(grid, WALK, "J") < gg.distance_field(grid, WALK, grid.mask("F"))
    steps = gg.distance(grid, WALK, "J", ahead & gg.BORDER.mask(grid))
    return "IMPOSSIBLE" if steps is None else steps + 1


def boj_4485(text):
    """The least sum of cells, ends included, on each of several maps."""
    lines, answers = text.splitlines(), []
    while side := int(lines[0]):
        costs, lines = np.loadtxt(lines[1 : side + 1], int, ndmin=2), lines[side + 1 :]
        answers.append(int(costs[0, 0]) + gg.distance(gg.Grid.from_costs(costs), gg.Raster(charge="entered")))
    return answers


def boj_6593(text):
    """Several buildings of several floors."""
    words, lines = text.split(), []
    while all(shape := tuple(map(int, words[:3]))):
        rows, words = words[3 : 3 + shape[0] * shape[1]], words[3 + shape[0] * shape[1] :]
        grid = gg.Grid(np.array(rows).view("U1").reshape(shape), wall="#")
        minutes = gg.distance(grid, gg.BreakWalls(0, moves=gg.SIX), "S", "E")
        lines.append("Trapped!" if minutes is None else f"Escaped in {minutes} minute(s).")
    return "\n".join(lines)


def boj_2151(text):
    """The fewest mirrors that take a beam from one door to the other."""

    class Beam(gg.Rule):
        def step(self, heading, move, here, there):
            if there.wall:
                return None
            if heading in (None, move):
                return move, 0
            return (move, 1) if here.symbol == "!" and heading != (-move.dr, -move.dc) else None

    grid = gg.Grid(text.split()[1:], wall="*")
    return gg.distance(grid, Beam(), *np.argwhere(grid.mask("#")))


def boj_9376(text):
    """Two prisoners and the outside meet at one cell, where a door is opened once and not three times."""
    words, answers = text.split()[1:], []
    while words:
        rows, words = words[2 : 2 + int(words[0])], words[2 + int(words[0]) :]
        outside = "." * (len(rows[0]) + 2)
        grid = gg.Grid([outside, *(f".{row}." for row in rows), outside], wall="*#")
        starts = (0, 0), *np.argwhere(grid.mask("$"))
        doors = sum(gg.distance_field(grid, gg.FewestWalls(unbreakable="*"), start) for start in starts)
        answers.append(int((doors - 2 * grid.mask("#")).min()))
    return answers


FALLING = gg.BreakWalls(
    0, moves=[gg.Move(dr, dc, dz=1, clear=((0, dr, dc),)) for dr, dc in (*gg.EIGHT, gg.WAIT)]
)


def boj_16954(text):
    """Walls fall a row each second. Each level is a moment, and a cell must be clear before and after."""
    sky = np.array([[False] * 8] * 16 + [[cell == "#" for cell in row] for row in text.split()])
    grid = gg.Grid(np.array([sky[16 - time : 24 - time] for time in range(16)]))
    return int(gg.distance(grid, FALLING, (0, 7, 0), (15, 0, 7)) is not None)


def boj_17836(text):
    """After the sword, walls are open."""

    class Sword(gg.Rule):
        initial = False

        def step(self, armed, move, here, there):
            return None if there.wall and not armed else (armed or there.symbol == "2", 1)

    header, rows = text.split("\n", 1)
    return gg.distance(gg.Grid.from_text(rows, wall="1"), Sword(), limit=numbers_in(header)[2]) or "Fail"


def _ends_and_grid(text):
    """Reading the input: a size, a start and a goal counted from 1, and then the rows."""
    size, start, goal, rows = text.split("\n", 3)
    return *(np.array(numbers_in(end)) - 1 for end in (start, goal)), gg.Grid.from_text(f"{size}\n{rows}")


def boj_14923(text):
    """Break one wall."""
    start, goal, grid = _ends_and_grid(text)
    steps = gg.distance(grid, gg.BreakWalls(1), start, goal)
    return -1 if steps is None else steps


def atcoder_abc176_d(text):
    """Walking is free, and a warp within two cells costs 1."""

    class Warps(gg.Rule):
        moves = tuple(gg.Move(dr, dc) for dr, dc in product(range(-2, 3), repeat=2) if dr or dc)

        def step(self, state, move, here, there):
            return None if there.wall else (state, int(move.length > 1))

    start, goal, grid = _ends_and_grid(text)
    warps = gg.distance(grid, Warps(), start, goal)
    return -1 if warps is None else warps


def atcoder_abc184_e(text):
    """Cells with the same letter are one move apart."""
    moves = (*gg.FOUR, gg.Portal("abcdefghijklmnopqrstuvwxyz"))
    return gg.distance(gg.Grid(text.split()[2:], wall="#"), gg.BreakWalls(0, moves=moves)) or -1


def atcoder_abc213_e(text):
    """Walking is free, and a punch opens the way to any cell within two, but for the corners."""

    class Punches(gg.Rule):
        moves = tuple(
            gg.Move(dr, dc) for dr, dc in product(range(-2, 3), repeat=2) if 0 < abs(dr) + abs(dc) < 4
        )

        def step(self, state, move, here, there):
            return state, int(there.wall or move.length > 1)

    return gg.distance(gg.Grid(text.split()[2:]), Punches())


def _spelled(route):
    """Writing the output."""
    letters = {(0, -1): "L", (0, 1): "R", (-1, 0): "U", (1, 0): "D"}
    return f"YES\n{route.steps}\n{''.join(letters[move] for move in route.moves)}" if route else "NO"


def cses_labyrinth(text):
    """A shortest route, in letters."""
    return _spelled(gg.shortest_path(gg.Grid(text.split()[2:], wall="#"), WALK, "A", "B"))


def cses_monsters(text):
    """Reach the border before any monster could."""
    grid = gg.Grid(text.split()[2:], wall="#")
    ahead = gg.distance_field(grid, WALK, "A") < gg.distance_field(grid, WALK, grid.mask("M"))
    return _spelled(gg.shortest_path(grid, WALK, "A", ahead & gg.BORDER.mask(grid)))

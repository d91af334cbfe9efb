"""The harder problems, each as a short model. Text in, the answer out, or a list of them for several cases.

A rule that is compiled is defined outside its function, so that it is compiled only once.
"""

import json
from bisect import bisect_left
from collections import defaultdict
from hashlib import md5
from math import inf

import numpy as np
from scipy.sparse.csgraph import connected_components

import gridgraph as gg
from benchmarks.puzzles.models import WALK, numbers_in
from benchmarks.states.rules import Together


def or_minus_one(cost):
    return -1 if cost is None else cost


def letters_of(rows):
    return np.array(rows, "S").view(np.uint8).reshape(len(rows), -1)


def beside(values):
    """For each of the four sides, every cell's neighbour on that side, with zero past the edge."""
    padded = np.pad(values, 1)
    return np.stack([padded[:-2, 1:-1], padded[2:, 1:-1], padded[1:-1, :-2], padded[1:-1, 2:]])


def areas(walls):
    """A number from 1 for each open area, and 0 on the walls. They are the explicit graph's components."""
    _, labels = connected_components(gg.state_graph(gg.Grid(walls), WALK).to_scipy(), connection="strong")
    return np.where(walls, 0, labels.reshape(walls.shape) + 1)


def aoc_2016_17(text):
    """Doors depend on a hash of the moves so far, which are therefore the state."""

    class Doors(gg.Rule):
        initial = ""

        def successors(self, grid, here, moves, cost):
            digest, (row, col) = md5((text.strip() + moves).encode()).hexdigest(), here
            rooms = (row - 1, col), (row + 1, col), (row, col - 1), (row, col + 1)
            for letter, digit, there in zip("UDLR", digest, rooms, strict=False):
                if here != (3, 3) and digit > "a" and there in grid.neighbours(here):
                    yield there, moves + letter, cost + 1

    fields = gg.state_fields(gg.Grid(["...."] * 4), Doors())
    walks = [moves for moves, field in fields.items() if field[3, 3] < inf]
    return [min(walks, key=lambda moves: (len(moves), moves)), max(map(len, walks))]


class Corridor(gg.Rule):
    def initial_at(self, here):
        return here.junction

    def step(self, arrived, move, here, there):
        return None if arrived or there.wall else (there.junction, 1)


class Scenic(gg.Rule):
    """Every junction costs `toll`, whether it is used or left out, and each step of a leg takes one off."""

    initial = 1  # The junctions used, as bits.

    def __init__(self, legs, toll):
        self.legs, self.toll = legs, toll

    def successors(self, grid, here, used, cost):
        last = len(self.legs) - 1
        for leg in self.legs[grid.data["number"][here]]:
            number, there, steps = leg[0], (leg[1], leg[2]), leg[3]
            if number == last:
                left_out = 0
                for other in range(last):
                    left_out += 1 - (used >> other & 1)
                yield there, 0, cost + (1 + left_out) * self.toll - steps
            elif not used >> number & 1:
                yield there, used | 1 << number, cost + self.toll - steps


def aoc_2023_23(text):
    """The longest walk that repeats no cell, as the cheapest over (junction, junctions used)."""
    is_open = letters_of(text.split()) != ord("#")
    junction = is_open & (beside(is_open).sum(axis=0) > 2)
    junction[[0, -1]] = is_open[[0, -1]]
    number = np.cumsum(junction).reshape(junction.shape) - 1
    grid, places = gg.Grid(~is_open, data={"junction": junction, "number": number}), np.argwhere(junction)
    corridor, legs = gg.transition_table(grid, Corridor()), np.zeros((len(places), 4, 4), int)
    for at, place in enumerate(map(tuple, places.tolist())):
        for side, first in enumerate(grid.neighbours(place)):
            steps = gg.distance_field(grid, corridor, first)[junction] + 1 if is_open[first] else []
            for to in np.flatnonzero(np.isfinite(steps)):
                if to != at:
                    legs[at, side] = to, *places[to], steps[to]
    before_last = legs[-1, :, 0].max()  # A walk that goes on from there can never finish.
    legs[before_last, legs[before_last, :, 0] != len(places) - 1] = 0
    toll, ends = int(legs[..., 3].max()), places[[0, -1]].tolist()
    cost = gg.distance(grid, gg.compiled(Scenic(legs, toll)), *ends, max_states=10**8)
    return toll * (len(places) - 1) - cost


def leetcode_499(text):
    """A rolling ball. At each stop, take the first letter that keeps to a best route."""

    class Roll(gg.Rule):
        moves = (*gg.FOUR, *(gg.Move(0, 0, name="stop", look=(dr, dc)) for dr, dc in gg.FOUR))

        def step(self, rolling, move, here, there):
            if move.name == "stop":
                return (None, 0) if there.wall and rolling == move.look else None
            return None if there.wall or rolling not in (None, move) else (move, 1)

    cells, *ends = map(json.loads, text.split())
    grid = gg.Grid(np.pad(cells, 1, constant_values=1))
    (row, col), hole = ((row + 1, col + 1) for row, col in ends)
    onward, letters = gg.cost_to_go(grid, Roll(), hole), ""
    if onward[None][row, col] == inf:
        return "impossible"
    while (row, col) != hole:
        letter, dr, dc = next(
            (letter, dr, dc)
            for letter, dr, dc in (("d", 1, 0), ("l", 0, -1), ("r", 0, 1), ("u", -1, 0))
            if not grid.walls[row + dr, col + dc]
            and onward[dr, dc][row + dr, col + dc] + 1 == onward[None][row, col]
        )
        letters += letter
        while (row, col) != hole and not grid.walls[row + dr, col + dc]:
            row, col = row + dr, col + dc
    return letters


class Leap(gg.Rule):
    """A jump lands on a block of a segment tree, which is halved for free. The state is the block's shape."""

    initial = (1, 1)

    def successors(self, grid, here, block, cost):
        (row, col), (rows, cols) = here, block
        if block != (1, 1):
            half = ((rows + 1) // 2, (cols + 1) // 2)
            yield here, half, cost
            yield (row + rows // 2, col + cols // 2), half, cost
            return
        for axis in range(2):
            first, end = here[axis] + 1, min(here[axis] + 1 + grid.data["reach"][here], grid.shape[axis])
            while first < end:
                size = first & -first
                while first + size > end:
                    size //= 2
                if axis == 0:
                    yield (first, col), (size, 1), cost + 1
                else:
                    yield (row, first), (1, size), cost + 1
                first += size

    def accepts(self, block):
        return block == (1, 1)


def leetcode_2617(text):
    """Jump right or down, by up to the cell's number."""
    reach = np.array(json.loads(text))
    jumps = gg.distance(gg.Grid(np.zeros_like(reach), data={"reach": reach}), gg.compiled(Leap()))
    return -1 if jumps is None else jumps + 1


class Safest(gg.Rule):
    def successors(self, grid, here, state, cost):
        for there in grid.neighbours(here):
            yield there, state, max(cost, grid.data["danger"][there])


def leetcode_2812(text):
    """Keep as far as possible from the nearest thief."""
    thieves = np.array(json.loads(text), bool)
    floor = gg.Grid(np.zeros_like(thieves))
    clearance = gg.distance_field(floor, WALK, thieves).astype(int)
    danger = gg.Grid(floor, data={"danger": clearance[0, 0] - clearance})
    return int(clearance[0, 0]) - gg.distance(danger, gg.compiled(Safest()))


class Dungeon(gg.Rule):
    def successors(self, grid, here, state, cost):
        for there in grid.neighbours(here):
            yield there, state, max(cost, grid.data["opens"][there]) + 1 + (here[0] + here[1]) % 2


def leetcode_3342(text):
    """Opening times, and steps that take 1 and 2 in turn. The cell's colour says whose turn it is."""
    opens = np.array(json.loads(text))
    return gg.distance(gg.Grid(np.zeros_like(opens), data={"opens": opens}), gg.compiled(Dungeon()))


def leetcode_3568(text):
    """Visit all the litter, on energy that some cells refill."""
    rows, energy = map(json.loads, text.split())
    grid = gg.Grid(rows, wall="X")
    walk = gg.AtMost(
        energy,
        WALK,
        spending=lambda state, move, here, there: 1,
        refilling=lambda state, move, here, there: there.symbol == "R",
    )
    return or_minus_one(gg.distance(grid, gg.Visit(grid.mask("L"), walk), "S", gg.ANYWHERE))


def boj_1445(text):
    """The fewest cells of rubbish, and then the fewest beside it. One of the first outweighs all the rest."""
    cells = letters_of(text.split()[2:])
    rubbish = cells == ord("g")
    costs = rubbish * cells.size + (beside(rubbish).any(axis=0) & (cells == ord(".")))
    ends = cells == ord("S"), cells == ord("F")
    return list(
        divmod(gg.distance(gg.Grid.from_costs(costs), gg.Raster(charge="entered"), *ends), cells.size)
    )


def boj_1981(text):
    """The narrowest band of values that joins the corners, by two pointers."""
    values = np.loadtxt(text.splitlines()[1:], int)
    least, most = sorted(values.flat[[0, -1]].tolist())
    narrowest, high = inf, most
    for low in range(least + 1):
        while high <= 200 and gg.distance(gg.Grid((values < low) | (values > high)), WALK) is None:
            high += 1
        if high > 200:
            break
        narrowest = min(narrowest, high - low)
    return narrowest


def boj_4991(text):
    """Visit every dirty cell."""
    words, answers = text.split(), []
    while height := int(words[1]):
        grid, words = gg.Grid(words[2 : 2 + height], wall="x"), words[2 + height :]
        answers.append(or_minus_one(gg.distance(grid, gg.Visit(grid.mask("*"), WALK), "o", gg.ANYWHERE)))
    return answers


def boj_9328(text):
    """Count the documents that can be reached, in each of several buildings."""
    words, answers = text.split()[1:], []
    while words:
        height = int(words[0])
        cells = np.pad(letters_of(words[2 : 2 + height]), 1, constant_values=ord("."))
        answers.append(_documents(cells, set(words[2 + height].upper())))
        words = words[3 + height :]
    return answers


def _documents(cells, held):
    """Keys are never lost, so they are no state. A node is an area or a door, which waits for its key."""
    doors, items = (cells >= ord("A")) & (cells <= ord("Z")), (cells >= ord("a")) | (cells == ord("$"))
    area = areas(doors | (cells == ord("*")))
    area[doors] = -1 - np.arange(np.count_nonzero(doors))
    locks = dict(zip(area[doors].tolist(), cells[doors].tobytes().decode(), strict=True))
    links, lying, waiting = defaultdict(set), defaultdict(str), defaultdict(list)
    for door, around in zip(locks, beside(area)[:, doors].T.tolist(), strict=True):
        for other in filter(None, around):
            links[door].add(other)
            links[other].add(door)
    for at, item in zip(area[items].tolist(), cells[items].tobytes().decode().upper(), strict=True):
        lying[at] += item
    stack, found = [int(area[0, 0])], ""
    while stack:
        if (at := stack.pop()) in locks and locks[at] not in held:
            waiting[locks[at]].append(at)
            continue
        stack += links.pop(at, ())
        for item in lying.pop(at, ""):
            found += item
            held.add(item)
            stack += waiting.pop(item, ())
    return found.count("$")


def boj_13460(text):
    """Tilt a board with two marbles. The state is where the blue one is."""
    rows = text.split()[2:]
    grid = gg.Grid(rows, wall="#")

    def roll(row, col, dr, dc):
        while rows[row][col] != "O" and rows[row + dr][col + dc] != "#":
            row, col = row + dr, col + dc
        return row, col

    class Tilt(gg.Rule):
        initial = divmod("".join(rows).index("B"), len(rows[0]))

        def successors(self, grid, here, other, cost):
            for dr, dc in gg.FOUR:
                red, blue = roll(*here, dr, dc), roll(*other, dr, dc)
                if rows[blue[0]][blue[1]] == "O":
                    continue
                if red == blue:
                    behind = (red[0] - dr, red[1] - dc)
                    red_leads = (here[0] - other[0]) * dr + (here[1] - other[1]) * dc > 0
                    red, blue = (red, behind) if red_leads else (behind, blue)
                yield red, blue, cost + 1

    return or_minus_one(gg.distance(grid, Tilt(), "R", "O", limit=10))


def boj_16946(text):
    """The area that each wall would join."""
    walls = letters_of(text.split()[2:]) == ord("1")
    labels = areas(walls)
    sizes, around = np.bincount(labels[~walls], minlength=1), np.sort(beside(labels)[:, walls], axis=0)
    digits = np.full(walls.shape, ord("0"), np.uint8)
    digits[walls] = (
        ord("0") + (1 + (sizes[around] * (np.diff(around, axis=0, prepend=0) > 0)).sum(axis=0)) % 10
    )
    return "\n".join(row.tobytes().decode() for row in digits)


class Skate(gg.Rule):
    """The cost counts cells, and a turn rounds it up to a whole stroke."""

    initial = False  # Is the stroke along a row?

    def __init__(self, stroke):
        self.stroke = stroke

    def successors(self, grid, here, along, cost):
        for there in grid.neighbours(here):
            if not grid.walls[there]:
                now_along = there[0] == here[0]
                yield there, now_along, cost + 1 + (0 if now_along == along else -cost % self.stroke)


def atcoder_abc170_f(text):
    """The fewest straight strokes of up to K cells."""
    words = text.split()
    stroke, ends = int(words[2]), np.array(words[3:7], int).reshape(2, 2) - 1
    cells = gg.distance(gg.Grid(words[7:], wall="@"), gg.compiled(Skate(stroke)), *ends.tolist())
    return -1 if cells is None else -(-cells // stroke)


def atcoder_abc301_e(text):
    """The most sweets on a route of at most T steps."""
    _, _, steps, *rows = text.split()
    grid = gg.Grid(rows, wall="#")
    sweets = grid.mask("o")

    def is_too_many(count):
        return gg.distance(grid, gg.Visit(sweets, WALK, at_least=count), limit=int(steps)) is None

    return bisect_left(range(sweets.sum() + 1), True, key=is_too_many) - 1


def atcoder_abc339_d(text):
    """Two pieces try the same steps until they meet."""
    cells = np.pad(letters_of(text.split()[1:]), 1, constant_values=ord("#"))
    first, second = map(tuple, np.argwhere(cells == ord("P")).tolist())
    rule = gg.compiled(Together(second))
    return or_minus_one(gg.distance(gg.Grid(cells == ord("#")), rule, first, gg.ANYWHERE, max_states=60**4))


def atcoder_abc387_d(text):
    """Steps along a row and along a column come in turn."""

    class Zigzag(gg.Rule):
        def step(self, was_along, move, here, there):
            return None if there.wall or was_along == (move.dr == 0) else (move.dr == 0, 1)

    return or_minus_one(gg.distance(gg.Grid(text.split()[2:], wall="#"), Zigzag()))


def codeforces_173b(text):
    """A ray goes through everything, and turning it at a column costs 1."""

    class Ray(gg.Rule):
        moves, initial = (*gg.FOUR, gg.WAIT), True

        def step(self, along, move, here, there):
            if move.stays:
                return (not along, 1) if there.symbol == "#" else None
            return (along, 0) if along == (move.dr == 0) else None

        def accepts(self, along):
            return along

    grid = gg.Grid(text.split()[2:], wall="")
    return or_minus_one(gg.distance(grid, Ray(), (grid.shape[0] - 1, 0), (0, 0)))


def codeforces_1063b(text):
    """Budgets for steps left and right. The fewest of one to a cell is also the fewest of the other."""

    class Lefts(gg.Rule):
        def step(self, state, move, here, there):
            return None if there.wall else (state, int(move.dc < 0))

    words = text.split()
    _, width, row, col, left, right = map(int, words[:6])
    lefts = gg.distance_field(gg.Grid(words[6:], wall="*"), Lefts(), (row - 1, col - 1), limit=left)
    return int(np.count_nonzero(lefts <= right - (np.arange(width) - (col - 1))))


def codeforces_1520g(text):
    """Paid portals. One jump is enough, from the best of them for the start to the best for the goal."""
    header, *rows = text.splitlines()
    (height, width, step), tolls = numbers_in(header), np.loadtxt(rows, int)
    grid, portals = gg.Grid(tolls < 0), tolls > 0
    fields = [gg.distance_field(grid, WALK, end) * step for end in ((0, 0), (height - 1, width - 1))]
    best = min(fields[0][-1, -1], sum((field + tolls).min(where=portals, initial=inf) for field in fields))
    return -1 if best == inf else int(best)

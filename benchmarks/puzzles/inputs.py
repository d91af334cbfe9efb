"""Random inputs for the problems of models.py. `n` is the side, and SIDES has its real values."""

import json
import string
from collections import deque

import numpy as np

from gridgraph.families import make_map


def noise(draw, shape, shares):
    """An array of symbols, each with its share of the cells."""
    weights = np.array(list(shares.values()))
    return draw.choice(list(shares), shape, p=weights / weights.sum())


def maze(draw, rows, cols, loops=0.0):
    """Corridors inside a border. The sides are made odd, and `loops` is the share of walls taken out."""
    walls = make_map("maze", ((rows | 1) - 2, (cols | 1) - 2), int(draw.integers(2**31))) == 1
    return np.pad(np.where(walls & (draw.random(walls.shape) >= loops), "#", "."), 1, constant_values="#")


def scatter(draw, cells, symbols, on="."):
    """Put each symbol on another cell."""
    cells.flat[draw.choice(np.flatnonzero(cells == on), len(symbols), replace=False)] = list(symbols)
    return cells


def corners(cells, first, last):
    """Set two far corners, and clear the cells around them so that most inputs need a long search."""
    clear = "." if cells.dtype.kind == "U" else 0
    reach = 1 + len(cells) // 20
    cells[:reach, :reach] = cells[-reach:, -reach:] = clear
    cells.flat[[0, -1]] = first, last
    return cells


def lines(cells, gap=""):
    return "".join(gap.join(map(str, row)) + "\n" for row in cells.tolist())


def sized(cells, gap="", more=""):
    return f"{len(cells)} {len(cells[0])}{more}\n{lines(cells, gap)}"


def nested(cells):
    return json.dumps(cells.tolist(), separators=(",", ":")) + "\n"


def steps_from(cells, start):
    """The cells that are no wall and can be reached, nearest first, each with the one before it."""
    before, queue = {start: None}, deque([start])
    while queue:
        r, c = here = queue.popleft()
        for there in ((r - 1, c), (r, c - 1), (r, c + 1), (r + 1, c)):
            if there not in before and cells[there] != "#":
                before[there] = here
                queue.append(there)
    return before


def aoc_2016_24(draw, n):
    cells = maze(draw, max(n // 4, 7), n, 0.1)
    cells[1::2, 1::2] = "+"  # These are never cut off.
    return lines(scatter(draw, cells, "01234567"[: 2 + n // 3], "+")).replace("+", ".")


def aoc_2018_22(draw, n):
    return f"depth: {3 * draw.integers(1000, 4000)}\ntarget: {draw.integers(5, 15)},{n}\n"


def aoc_2019_18(draw, n):
    """A maze with no loop. Each key is nearer than its door, so all can be had."""
    cells, middle = maze(draw, n, n), n // 2 | 1
    cells[middle, middle] = "@"
    order = list(steps_from(cells, (middle, middle)))[1:]
    keys = string.ascii_lowercase[: n // 3]
    for key, pair in zip(keys, draw.choice(len(order), (len(keys), 2), replace=False), strict=True):
        cells[order[pair.min()]], cells[order[pair.max()]] = key, key.upper()
    return lines(cells)


def aoc_2019_20(draw, n):
    """Twelve mazes round a hole. Each has two ways out and two ways in, paired at random."""
    thick, wide = max(n // 4 | 1, 5), max(n // 6 | 1, 9)
    side = 2 * thick + 3 * wide + 8
    cells, ends = np.full((side, side), " "), {"outer": [], "inner": []}
    cells[2:-2, 2:-2] = "#"
    cells[thick + 2 : -thick - 2, thick + 2 : -thick - 2] = " "
    for turn in range(4):
        view, numbers = np.rot90(cells, turn), np.rot90(np.arange(side**2).reshape(side, side), turn)
        for left in range(thick + 4, thick + 4 + 3 * wide, wide):
            view[2 : thick + 2, left : left + wide] = maze(draw, thick, wide)
            for col in left + 1, left + wide - 2:
                ends["outer"].append((left, turn, numbers[[2, 1, 0], col]))
                ends["inner"].append((left, turn, numbers[thick + 1 : thick + 4, col]))
    while True:
        outer, inner = ([each[index] for index in draw.permutation(24)] for each in ends.values())
        if _can_surface(
            [(a[:2], b[:2]) for a, b in zip(inner[2:], outer[2:], strict=True)], outer[0][:2], outer[1][:2]
        ):
            break
    labels = [("AA", outer[0]), ("ZZ", outer[1])]
    labels += [
        ("P" + string.ascii_uppercase[pair], each[pair]) for pair in range(2, 24) for each in (inner, outer)
    ]
    for name, (_, _, (opening, *letters)) in labels:
        cells.flat[[opening, *sorted(letters)]] = ".", *name
    return lines(cells)


def _can_surface(descents, first, last):
    """Do these (maze above, maze below) lead from one maze to another, both at depth 0?"""
    reached = {(first, 0)}
    for _ in range(30):
        reached |= {(below, depth + 1) for above, below in descents for at, depth in reached if at == above}
        reached |= {
            (above, depth - 1) for above, below in descents for at, depth in reached if at == below and depth
        }
    return first != last and (last, 0) in reached


def aoc_2021_15(draw, n):
    return lines(draw.integers(1, 10, (n, n)))


aoc_2023_17 = aoc_2021_15


def aoc_2022_12(draw, n):
    """A slope with pits in it."""
    heights = np.arange(n + 26) * 26 // (n + 26) - 2 * (draw.random((n // 4 + 2, n + 26)) < 0.2)
    cells = np.array(list(string.ascii_lowercase))[heights.clip(0)]
    cells[0, 0], cells[-1, -1] = "S", "E"
    return lines(cells)


def aoc_2023_21(draw, n):
    cells = noise(draw, (n, n), {".": 7, "#": 1})
    cells[n // 2, n // 2] = "S"
    return lines(cells)


def aoc_2024_16(draw, n):
    cells = maze(draw, n, n, 0.1)
    cells[-2, 1], cells[1, -2] = "S", "E"
    return lines(cells)


def aoc_2024_18(draw, n):
    """The walls of a maze fall first, and then its corridors."""
    walls = maze(draw, n + 2, n + 2)[1:-1, 1:-1] == "#"
    falls = [*draw.permutation(np.argwhere(walls)), *draw.permutation(np.argwhere(~walls)[1:-1])]
    return lines(np.array(falls), ",")


def aoc_2024_20(draw, n):
    """One long track."""
    cells = maze(draw, n, n)
    before = steps_from(cells, (1, 1))
    at = end = list(before)[-1]
    cells[:] = "#"
    while at:
        cells[at], at = ".", before[at]
    cells[1, 1], cells[end] = "S", "E"
    return lines(cells)


def leetcode_542(draw, n):
    return nested(corners(noise(draw, (n, n), {0: 1, 1: 9}), 0, 1))


def leetcode_778(draw, n):
    return nested(draw.permutation(n * n).reshape(n, n))


def leetcode_934(draw, n):
    cells, (first, second) = np.zeros((n, n), int), draw.integers(1, n // 2, (2, 2))
    cells[: first[0], : first[1]] = cells[-second[0] :, -second[1] :] = 1
    return nested(cells)


def leetcode_994(draw, n):
    return nested(noise(draw, (n, n), {0: 8, 1: 40, 2: 1}))


def leetcode_1210(draw, n):
    cells = corners(noise(draw, (n, n), {0: 19, 1: 1}), 0, 0)
    cells[0, 1] = 0
    return nested(cells)


def leetcode_1368(draw, n):
    return nested(draw.integers(1, 5, (n, n)))


def leetcode_3286(draw, n):
    return f"{nested(draw.integers(0, 2, (n, n)))}{draw.integers(1, n)}\n"


def leetcode_3341(draw, n):
    return nested(draw.integers(0, 10 ** draw.integers(2, 10), (n, n)))


def _chase(draw, n, runner, danger):
    cells = scatter(draw, noise(draw, (n, n), {".": 4, "#": 1}), danger * draw.integers(0, 4))
    cells[n // 2 - 1 : n // 2 + 2, n // 2 - 1 : n // 2 + 2] = "."
    cells[n // 2, n // 2] = runner
    return sized(cells)


def boj_4179(draw, n):
    return _chase(draw, n, "J", "F")


def cses_monsters(draw, n):
    return _chase(draw, n, "A", "M")


def boj_4485(draw, n):
    return "".join(f"{n}\n{lines(draw.integers(0, 10, (n, n)), ' ')}" for _ in range(3)) + "0\n"


def boj_6593(draw, n):
    buildings = (scatter(draw, noise(draw, (n, n, n), {".": 3, "#": 2}), "SE") for _ in range(3))
    return "".join(f"{n} {n} {n}\n" + "\n".join(map(lines, floors)) for floors in buildings) + "0 0 0\n"


def boj_2151(draw, n):
    return f"{n}\n{lines(corners(noise(draw, (n, n), {'.': 6, '!': 3, '*': 1}), '#', '#'))}"


def boj_9376(draw, n):
    def prison():
        cells = maze(draw, n, n)
        cells[cells == "#"] = "*"
        cells[0, 1] = cells[-1, -2] = "."
        scatter(draw, cells, "$$")
        return sized(scatter(draw, cells, "#" * (n * n // 10)))

    return "3\n" + "".join(prison() for _ in range(3))


def boj_16954(draw, n):
    cells = noise(draw, (8, 8), {".": 7, "#": draw.integers(1, 6)})
    cells[6:, 0] = cells[0, 7] = "."  # The first second is survived.
    return lines(cells)


def boj_17836(draw, n):
    cells = corners(noise(draw, (n, n), {0: 7, 1: 3}), 0, 0)
    cells.flat[draw.integers(1, n * n - 1)] = 2
    return sized(cells, " ", f" {draw.integers(2 * n - 3, 3 * n)}")


def boj_14923(draw, n):
    return sized(corners(noise(draw, (n, n), {0: 7, 1: 3}), 0, 0), " ", f"\n1 1\n{n} {n}")


def atcoder_abc176_d(draw, n):
    return sized(corners(noise(draw, (n, n), {".": 2, "#": 3}), ".", "."), "", f"\n1 1\n{n} {n}")


def atcoder_abc184_e(draw, n):
    """Each letter keeps to a band of rows, so that the portals do not end the search at once."""
    cells = noise(draw, (n, n), {".": 7, "#": 2, "a": 1})
    bands = np.array(list(string.ascii_lowercase))[np.arange(n) * min(26, n // 3) // n, None]
    return sized(corners(np.where(cells == "a", bands, cells), "S", "G"))


def atcoder_abc213_e(draw, n):
    return sized(corners(noise(draw, (n, n), {".": 2, "#": 3}), ".", "."))


def cses_labyrinth(draw, n):
    return sized(corners(noise(draw, (n, n), {".": 7, "#": 3}), "A", "B"))

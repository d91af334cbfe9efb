"""Hard random inputs for the harder problems. `n` is the side, and SIDES has its real values."""

from string import ascii_lowercase

import numpy as np

from benchmarks.puzzles.harder.plain import vault_walks
from benchmarks.puzzles.inputs import corners, lines, maze, nested, noise, scatter, sized, steps_from


def aoc_2016_17(draw, n):
    """A code whose longest walk has from n to 2n moves."""
    while True:
        code, longest = "".join(draw.choice(list(ascii_lowercase), 8)), 0
        for moves in vault_walks(code):
            if (longest := len(moves)) > 2 * n:
                break
        if n <= longest <= 2 * n:
            return code


def aoc_2023_23(draw, n):
    """A lattice of up to 6 x 6 crossings, where each corridor has a detour of random depth."""
    count, pitch = min(2 + n // 10, 6), max(n // 6, 10)
    last = 1 + (count - 1) * pitch
    cells = np.full((last + pitch // 2, last + pitch // 2), "#")
    for view in (cells, cells.T):
        for row in range(1, last + 1, pitch):
            view[row, 1 : last + 1] = "."
            for middle in range(1 + pitch // 2, last, pitch):
                depth = draw.integers(pitch // 2 - 2)
                view[row : row + depth + 1, middle - 1 : middle + 2] = "."
                view[row : row + depth, middle] = "#"
    cells[0, 1] = cells[last:, last] = "."
    return lines(cells)


def leetcode_499(draw, n):
    cells = noise(draw, (n, n), {0: 4, 1: 1})
    ball, hole = draw.integers(n // 4, size=2), n - 1 - draw.integers(n // 4, size=2)
    cells[ball[0]] = cells[hole[0]] = 0
    return nested(cells) + nested(ball) + nested(hole)


def leetcode_2617(draw, n):
    """A square or a strip, whose jumps are long but shorten towards the goal."""
    rows = draw.choice([n, n // 10 + 1, 2])
    left = np.indices((rows, n * n // rows))[:, ::-1, ::-1].sum(axis=0)
    reach = draw.integers(1, 3 + left // 4) * (draw.random(left.shape) < 0.8)
    reach[0, 0] += 2
    return nested(reach)


def leetcode_2812(draw, n):
    """The thieves keep away from both ends, so that the route between them decides."""
    cells = corners((draw.random((n, n)) < 0.5 / n).astype(int), 0, 0)
    cells[n // 2, n // 2] = 1
    return nested(cells)


def leetcode_3342(draw, n):
    opens = draw.integers(0, 10**9 if draw.random() < 0.5 else 3 * n, (n, n))
    opens[-1, -1] = opens.max()
    return nested(opens)


def leetcode_3568(draw, n):
    cells = scatter(draw, noise(draw, (n, n), {".": 30, "X": 3, "R": 1}), "S" + "L" * (n // 2))
    return f"{nested(np.array(lines(cells).split()))}{draw.integers(n // 2, 5 * n // 2 + 1)}\n"


def boj_1445(draw, n):
    return sized(corners(noise(draw, (n, n), {".": 3, "g": 2}), "S", "F"))


def boj_1981(draw, n):
    """The values near both ends are middling, so that many bands must be tried."""
    values, near = draw.integers(0, 201, (n, n)), 1 + n // 10
    values[:near, :near], values[-near:, -near:] = draw.integers(90, 111, (2, near, near))
    return f"{n}\n{lines(values, ' ')}"


def boj_4991(draw, n):
    rooms = (scatter(draw, noise(draw, (n, n), {".": 5, "x": 1}), "o" + "*" * (n // 2)) for _ in range(5))
    return "".join(map(sized, rooms)) + "0 0\n"


def boj_9328(draw, n):
    """Along the longest corridor of a maze, each key lies behind the door before it."""

    def building():
        cells = maze(draw, n - 1, n - 1)
        before = steps_from(cells, (1, 1))
        path = [list(before)[-1]]
        while before[path[-1]]:
            path.append(before[path[-1]])
        letters = [letter for key in ascii_lowercase[: len(path) // 4] for letter in (key, key.upper())]
        for letter, at in zip(letters, np.linspace(len(path) - 1, 0, len(letters), dtype=int), strict=True):
            cells[path[at]] = letter
        cells[cells == "#"], cells[0, 1] = "*", "."
        scatter(draw, cells, "$" * (n // 2) + "Z")
        return sized(cells) + draw.choice(["0", "z", "bz"]) + "\n"

    return f"{n}\n" + "".join(building() for _ in range(n))


def boj_13460(draw, n):
    inside = noise(draw, (n - 2, n - 2), {".": 4, "#": 1})
    return sized(np.pad(scatter(draw, inside, "RBO"), 1, constant_values="#"))


def boj_16946(draw, n):
    return sized(noise(draw, (n, n), {"0": 3, "1": 2}))


def atcoder_abc170_f(draw, n):
    cells = corners(noise(draw, (n, n), {".": draw.choice([4, 30]), "@": 1}), ".", ".")
    return f"{n} {n} {draw.choice([2, 5, n])}\n1 1 {n} {n}\n{lines(cells)}"


def atcoder_abc301_e(draw, n):
    """There is time for most of the sweets, and seldom for all."""
    cells = scatter(draw, noise(draw, (n, n), {".": 6, "#": 1}), "SG" + "o" * min(n // 2, 18))
    return sized(cells, more=f" {draw.integers(3 * n, 4 * n)}")


def atcoder_abc339_d(draw, n):
    return f"{n}\n{lines(corners(noise(draw, (n, n), {'.': 6, '#': 1}), 'P', 'P'))}"


def atcoder_abc387_d(draw, n):
    return sized(corners(noise(draw, (n, n), {".": 12, "#": 1}), "S", "G"))


def codeforces_173b(draw, n):
    """Columns lie near the diagonal, so the ray turns many times."""
    row, col = np.indices((n, n))
    return sized(np.where((abs(row - col) <= 2 + n // 50) & (draw.random((n, n)) < 0.5), "#", "."))


def codeforces_1063b(draw, n):
    cells, (row, col) = noise(draw, (n, n), {".": 3, "*": 1}), draw.integers(n // 3, 2 * n // 3, 2)
    cells[row] = "."
    left, right = draw.integers(n // 3, 2 * n // 3, 2)
    return f"{n} {n}\n{row + 1} {col + 1}\n{left} {right}\n{lines(cells)}"


def codeforces_1520g(draw, n):
    tolls = noise(draw, (n, n), {0: 6, -1: 3, 1: 1})
    tolls[tolls > 0] = draw.integers(10**8, 10**9, np.count_nonzero(tolls > 0))
    return sized(corners(tolls, 0, 0), " ", f" {draw.integers(10**8, 10**9) // n}")

"""Wrong solvers that are one or two edits of a right one."""

import inspect
from typing import NamedTuple

import gridgraph as gg
from solvers import habits


class Hammer(NamedTuple):
    used: int = 0
    cooldown: int = 0


class Cooling(gg.Rule):
    """Two walls may be broken, with three other moves between them."""

    initial = Hammer()

    def step(self, state, move, here, there):
        if not there.wall:
            return Hammer(state.used, max(state.cooldown - 1, 0)), 1
        return None if state.cooldown or state.used == 2 else (Hammer(state.used + 1, 3), 1)


COOLING = gg.Problem("cooling", Cooling(), sides=(1, 12))

_SOURCES = {
    COOLING: """
def solve(text):
    rows = text.split()[2:]
    def mark(r, c, used, cool): return r, c, used, cool
    queue, seen = [(0, 0, 0, 0, 0)], {mark(0, 0, 0, 0)}
    for r, c, used, cool, steps in queue:
        if (r, c) == (len(rows) - 1, len(rows[0]) - 1): return steps
        for y, x in around(rows, r, c):
            if rows[y][x] == "1" and (cool or used == 2): continue
            state = (used + 1, 3) if rows[y][x] == "1" else (used, max(cool - 1, 0))
            if mark(y, x, *state) not in seen:
                seen.add(mark(y, x, *state))
                queue.append((y, x, *state, steps + 1))
    return -1
""",
    "boj-14442": """
def solve(text):
    _, _, k, *rows = text.split()
    goal = len(rows) - 1, len(rows[0]) - 1
    queue, seen = deque([(0, 0, 0, 1)]), {(0, 0, 0)}
    while queue:
        r, c, used, cells = queue.popleft()
        if (r, c) == goal: return cells
        for y, x in around(rows, r, c):
            spent = used + int(rows[y][x])
            if spent <= int(k) and (y, x, spent) not in seen:
                seen.add((y, x, spent))
                queue.append((y, x, spent, cells + 1))
    return -1
""",
    "boj-16933": """
def solve(text):
    _, _, k, *rows = text.split()
    queue, seen = deque([(0, 0, 0, 1)]), {(0, 0, 0, 1)}
    while queue:
        r, c, used, time = queue.popleft()
        if (r, c) == (len(rows) - 1, len(rows[0]) - 1): return time
        for y, x in [*around(rows, r, c), (r, c)]:
            breaks = rows[y][x] == "1" and (y, x) != (r, c)
            mark = y, x, used + breaks, (time + 1) % 2
            if (not breaks or (time % 2 and used < int(k))) and mark not in seen:
                seen.add(mark)
                queue.append((y, x, used + breaks, time + 1))
    return -1
""",
    "boj-1194": """
def solve(text):
    rows = text.split()[2:]
    queue, seen = deque([(*find(rows, "0")[0], 0, 0)]), set()
    while queue:
        r, c, keys, steps = queue.popleft()
        if rows[r][c] == "1": return steps
        for y, x in around(rows, r, c):
            cell, held = rows[y][x], keys
            if cell == "#" or (cell in "ABCDEF" and not keys >> "ABCDEF".index(cell) & 1): continue
            if cell in "abcdef": held |= 1 << "abcdef".index(cell)
            if (mark := (y, x, held)) not in seen:
                seen.add(mark)
                queue.append((y, x, held, steps + 1))
    return -1
""",
    "programmers-67259": """
def solve(text):
    rows = json.loads(text)
    heap, done = [(0, 0, 0, -1)], set()
    while heap:
        cost, r, c, way = heapq.heappop(heap)
        if r == c == len(rows) - 1: return cost
        if (mark := (r, c, way)) in done: continue
        done.add(mark)
        for new, move in enumerate(SIDES):
            for y, x in around(rows, r, c, [move]):
                price = 100 if way in (-1, new) else 600
                if not rows[y][x]: heapq.heappush(heap, (cost + price, y, x, new))
""",
    "leetcode-1368": """
def solve(text):
    rows = json.loads(text)
    heap, done = [(0, 0, 0)], set()
    while heap:
        cost, r, c = heapq.heappop(heap)
        if (r, c) == (len(rows) - 1, len(rows[0]) - 1): return cost
        if (r, c) in done: continue
        done.add((r, c))
        for arrow, move in zip((1, 3, 2, 4), SIDES):
            for cell in around(rows, r, c, [move]):
                if cell not in done: heapq.heappush(heap, (cost + (arrow != rows[r][c]), *cell))
""",
}


class Slip(NamedTuple):
    problem: object
    edits: tuple
    fails_on: str = ""  # A shrunk input, which spares a test the search.
    name: str | None = None  # Of its diagnosis.

    def solver(self):
        names = vars(habits).copy()
        source = _SOURCES.get(self.problem) or inspect.getsource(_HABITUAL[self.problem])
        for old, new in zip(self.edits[::2], self.edits[1::2], strict=True):
            assert old in source, old
            source = source.replace(old, new)
        exec(source, names)
        return names["solve" if self.problem in _SOURCES else _HABITUAL[self.problem].__name__]


_HABITUAL = {habits.problem_of(solver): solver for solver in habits.HABITS}
_MARK, _ONE_MARK = "return r, c, used, cool", ("(y, x, spent)", "(y, x, 0)")
_ON_NEIGHBOURS = (
    *("        if (r, c) == goal: return cells\n", ""),
    *(
        "                queue.append",
        "                if (y, x) == goal: return cells + 1\n                queue.append",
    ),
)
TWO_BUGS = Slip("boj-14442", _ON_NEIGHBOURS + _ONE_MARK)

NAMED = {
    "cooldown left out": Slip(
        COOLING, (_MARK, "return r, c, used"), "1 6\n010010\n", "part-forgotten(cooldown)"
    ),
    "count left out": Slip(
        COOLING,
        (_MARK, "return r, c, cool"),
        "6 5\n00011\n10110\n00110\n01100\n01001\n01010\n",
        "part-forgotten(used)",
    ),
    "both left out": Slip(COOLING, (_MARK, "return r, c"), "2 4\n0101\n0010\n", "shared-visited"),
    "marked before paying": Slip(
        "boj-14442",
        ("spent <= int(k) and ", "", "queue.append", "if spent <= int(k): queue.append", *_ONE_MARK),
        "2 3 1\n011\n010\n",
        "shared-visited",
    ),
    "moves in a shifting order": Slip(
        "boj-14442",
        (*_ONE_MARK, "around(rows, r, c)", "around(rows, r, c)[:: (-1) ** (r + used)]"),
        "2 4 1\n0101\n0010\n",
        "shared-visited",
    ),
    "closed by cell": Slip(
        "programmers-67259", ("(r, c, way))", "(r, c))"), "[[0,0,0],[0,0,0],[1,0,0]]\n", "no-heading"
    ),
    "closed cells expanded": Slip(
        "leetcode-1368", ("if (r, c) in done: continue", ""), str([[2] * 20] * 20), "queued-again"
    ),
    "never marked": Slip(
        "boj-14442", ("seen.add((y, x, spent))", "pass"), "1 5 1\n00110\n", "endless-without-route"
    ),
    "never taken out": Slip("boj-14442", ("queue.popleft()", "queue[0]"), "1 2 1\n00\n", "endless"),
}

# No model has these mistakes.
UNLISTED = {
    "edge test with or": Slip("boj-2178", ("and (min(y, x)", "or (min(y, x)"), "2 2\n11\n11\n"),
    "crash on any move": Slip("leetcode-1368", ("*cell))", "*cell[9]))"), "[[1,1]]"),
    "cooldown as a flag": Slip(COOLING, (_MARK, "return r, c, used, cool > 0"), "5 2\n00\n11\n00\n11\n00\n"),
    "cooldown too short": Slip(COOLING, ("used + 1, 3", "used + 1, 2"), "1 6\n010010\n"),
    "parts added up": Slip(
        COOLING, (_MARK, "return r, c, used + cool"), "5 6\n010000\n000111\n011100\n111001\n100010\n"
    ),
    "count by parity": Slip(
        "boj-14442", ("(y, x, spent)", "(y, x, spent % 2)"), "3 5 3\n01011\n01111\n01110\n"
    ),
    "count reset": Slip(
        "boj-14442",
        ("used + int(rows[y][x])", "(used + 1) * int(rows[y][x])"),
        "5 1 1\n0\n1\n0\n1\n0\n",
    ),
    "top row refused": Slip(
        "boj-14442", ("if spent <=", "if (y or not r) and spent <="), "2 6 1\n011000\n000110\n"
    ),
    "keys counted": Slip("boj-1194", ("(y, x, held))", "(y, x, held.bit_count()))"), "4 2\n.1\n#F\nf0\n.a\n"),
    "keys toggled": Slip("boj-1194", ("held |=", "held ^="), "1 5\n0eeE1\n"),
    "last key only": Slip("boj-1194", ("held |=", "held ="), "1 5\n0abA1\n"),
    "any key fits": Slip("boj-1194", ('keys >> "ABCDEF".index(cell) & 1', "keys"), "1 4\n0bA1\n"),
    "day and night swapped": Slip("boj-16933", ("(time % 2 and", "(time % 2 == 0 and"), "1 3 1\n010\n"),
    "first move turns": Slip(
        "programmers-67259", ("(0, 0, 0, -1)", "(0, 0, 0, 0)"), "[[0,0,1],[0,0,0],[0,0,0]]\n"
    ),
    "cheap corners": Slip("programmers-67259", ("600", "500"), "[[0,0,0],[0,0,0],[0,0,0]]\n"),
    "arrows mixed up": Slip("leetcode-1368", ("(1, 3, 2, 4)", "(1, 4, 2, 3)"), "[[4],[1]]\n"),
    "arrow of the next cell": Slip("leetcode-1368", ("rows[r][c])", "rows[cell[0]][cell[1]])"), "[[1,3]]\n"),
    "waits too little": Slip(
        "leetcode-3341",
        ("max(best[r, c], rows[y][x]) + 1", "max(best[r, c] + 1, rows[y][x])"),
        "[[0,1],[1,0]]\n",
    ),
    "sword is lost": Slip(
        "boj-17836", ("now_armed = armed or", "now_armed ="), "3 3 4\n0 2 0\n0 0 1\n0 1 0\n"
    ),
    "diagonal walks": Slip(
        "atcoder-abc176-d",
        ("abs(y - r) + abs(x - c) > 1", "max(abs(y - r), abs(x - c)) > 1"),
        "2 2\n1 1\n2 2\n.#\n#.\n",
    ),
    "runner before fire": Slip(
        "boj-4179", ("    seen =", "    queue.rotate()\n    seen ="), "3 4\n..#.\n..J.\n...F\n"
    ),
}

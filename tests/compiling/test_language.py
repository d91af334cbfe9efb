"""Each construct gives the moves that Python gives, or is refused with its line."""

import enum
import math
import random
from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pytest
from calling import FAILED, assert_same_everywhere, native_moves, python_moves, rule_from

import gridgraph as gg
from gridgraph.jit import program_for

pytest.importorskip("numba")

HEIGHT = np.array([[0, 9, -8, 4], [2, 3, 6, 0], [1, -9, 9, 5]])
DATA = {"height": HEIGHT, "burns": np.where(HEIGHT > 5, np.inf, HEIGHT + 3.5), "wet": HEIGHT % 2 == 0}
GRID = gg.Grid(["a.#B", ".A7.", "b..#"], wall="#", data=DATA)


class Pack(NamedTuple):
    fuel: int
    keys: int = 0

    @property
    def is_empty(self):
        return self.fuel == 0

    def burnt(self, amount=1):
        return self._replace(fuel=self.fuel - amount)


class Cell(NamedTuple):
    row: int
    col: int

    def count(self, width):
        return self.row * width + self.col


class Shifted(Cell):
    col = 7


class Offset(Cell):
    def __add__(self, other):
        return self.row + other[0], self.col + other[1]


class BothWays(dict):
    def __contains__(self, key):
        return key in self.keys() or key[::-1] in self.keys()


class Ring(list):
    def __getitem__(self, index):
        return super().__getitem__(index % len(self))


class Mode(enum.Enum):
    WALK, RIDE = 1, 2


@dataclass
class Settings:
    toll: int = 3
    mode: Mode = Mode.RIDE


def is_free(grid, there, *, wet=False):
    row, col = there
    rows, cols = grid.shape
    return 0 <= row < rows and 0 <= col < cols and not grid.walls[there] and grid.data["wet"][there] >= wet


def around(grid, here):
    for dr, dc in gg.EIGHT:
        if is_free(grid, there := (here[0] + dr, here[1] + dc)):
            yield there


NAMES = {"Pack": Pack, "Mode": Mode, "is_free": is_free, "around": around, "TOLL": 4, "HEIGHT": HEIGHT}
ATTRIBUTES = {
    "Cell": Cell,
    "Shifted": Shifted,
    "offset": Offset(0, 1),
    "links": BothWays({(0, 1): 1}),
    "ring": Ring([1, 2]),
    "name": "height",
    "keys": "ab",
    "prices": {"a": 2, "B": 5, ".": 1},
    "doors": {(0, 1): (2, 2), (1, 0): (0, 3)},
    "legs": [[((0, 0), 1)], [], [((1, 1), 2), ((2, 2), 5)]],
    "places": frozenset({(0, 0), (2, 1)}),
    "table": HEIGHT.tolist(),
    "small": HEIGHT.astype(np.int8)[::-1],
    "pairs": np.array([[0, 1], [2, 3]]),
    "settings": Settings(),
    "half": np.float64(0.5),
    "nothing": None,
    "squares": {3: 9, 0: 0, 2: 4},
    "counts": Counter([(0, 1), (0, 1), (2, 2)]),
    "empty": set(),
    "tolls": {"#": math.inf, ".": 1},
    "moves": gg.OCTILE,
    "free": lambda self, grid, there: not grid.walls[there],
    "double": property(lambda self: 2 * self.settings.toll),
}

# Each is worked out for every neighbour `there`, and becomes the state.
EXPRESSIONS = [
    "max(cost, abs(grid.data['height'][there] - grid.data[self.name][here]))",
    "grid.data['burns'][there] > cost + 1, min(grid.data['burns'][there], 4)",
    "grid.symbol(*there) == '#', grid.symbol(*there) != grid.symbol(*here), grid.symbol(*there) in 'abc'",
    "grid.symbol(*there).islower(), ord(grid.symbol(*there).lower()), grid.symbol(*there) in ('a', '.')",
    "grid.symbol(*there).lower() == grid.symbol(*here), grid.symbol(*there) not in {'a', 'B'}",
    "self.keys.index(grid.symbol(*there))",
    "int(grid.symbol(*there)) if grid.symbol(*there).isdigit() else -1",
    "self.prices.get(grid.symbol(*there), cost), {'a': 1, '#': 2}.get(grid.symbol(*there), 0)",
    "self.prices[grid.symbol(*there)]",
    "self.prices.get(grid.symbol(*there)) is None",
    "self.doors.get(there, here), there in self.places, there in self.doors",
    "self.table[there[0] - 1][-there[1]], self.small[there], HEIGHT[there[0]][there[1] - 3]",
    "HEIGHT[there[0] + 1, there[1]]",
    "HEIGHT[there[0] - 4, there[1]]",
    "len(grid.neighbours(there)), grid.neighbours(there)[-1], (1, 1) in grid.neighbours(there)",
    "ord(grid.symbol(there[0] - 1, there[1]))",
    "len(grid.neighbours((there[0], there[1] + 1)))",
    "self.free(grid, there), is_free(grid, there, wet=True), TOLL, self.double, self.half * cost",
    "self.settings.mode is Mode.RIDE, self.settings.toll, self.nothing is None, self.nothing",
    "~grid.walls[there], ~cost, (cost > 0) + (cost > 1), grid.walls[there] + 1, -(cost > 0)",
    "tuple(a - b for a, b in zip(there, here, strict=True)), sum(abs(a) for a in there)",
    "there < here, there >= (1, 1), min(there, here), tuple(sorted((there, here, (1, 1))))",
    "any(grid.walls[at] for at in grid.neighbours(there)), all(x > 0 for x in there)",
    "max(grid.neighbours(there), key=lambda at: HEIGHT[at]), min((x for x in there if x > 1), default=7)",
    "divmod(HEIGHT[there], -4), HEIGHT[there] / 4, HEIGHT[there] // 2.5, HEIGHT[there] % -2.5",
    "round(there[1] / 2), int(-there[1] / 2), math.floor(-there[1] / 2), math.sqrt(there[0]), 2 ** there[1]",
    "math.isinf(grid.data['burns'][there]), np.isfinite(grid.data['burns'][there]), np.abs(HEIGHT[there])",
    "there[1].bit_count(), (-there[1]).bit_length(), math.gcd(there[1], 6), float('inf') > cost",
    "there[1] in range(1, 4, 2), sum(range(there[1])), there[::-1], (*there, 1)[1:], there[cost % 2]",
    "max(move.dr * there[0] + move.length for move in self.moves if move != (0, 1) and not move.clear)",
    "sum((there[0] - here[0], there[1] - here[1]) == move for move in gg.OCTILE), there in gg.FOUR",
    "tuple(self.pairs[there[0] % 2, k] for k in range(2)), len(self.pairs), there.index(there[1])",
    "tuple(reversed(there)), tuple(map(abs, there)), next(i for i, x in enumerate(there) if x == there[1])",
    "there[0] // (there[1] - 1)",
    "there[1] in self.squares, self.squares.get(cost, 0.5), self.counts.get(there, 0), there in self.empty",
    "self.squares[there[1]], tuple(a + b for a, b in zip(there, self.moves[there[1]]))",
    "sum(reversed(range(1, there[1] * 3, 2))), range(9, 0, -2)[there[1] - 2], len(range(there[1], 1, -1))",
    "cost and there[0] or 2.5, -0.0 * cost",
    "self.Cell(*there).count(4), self.Cell(*there).index(there[1]), self.offset.col",
]

BODIES = {
    "a list": ("return [(to, state, cost + 1) for to in grid.neighbours(here) if not grid.walls[to]]", None),
    "a long list": (
        """
moves = [(here, state, cost + 9)]
for row in range(grid.shape[0]):
    for col in range(here[1]):
        moves.append(((row, col), state, cost + row))
moves += [(here, state, cost + 8)]
return moves""",
        None,
    ),
    "a list that is read": (
        """
moves = [(to, state, cost + to[1]) for to in grid.neighbours(here)]
return moves[1:] if len(moves) > 2 else moves""",
        None,
    ),
    "a list that is dropped": (
        """
unused = [(to, 5, cost) for to in grid.neighbours(here)]
return ((to, state, cost + 1) for to, _, _ in [(here, 0, 0)])""",
        0,
    ),
    "a move that is replaced": (
        "out = [(to, state, cost) for to in grid.neighbours(here)]\nout[0] = here, state, 9\nreturn out",
        None,
    ),
    "a position that changes after it is listed": (
        "to = [0, 0]\nmoves = []\nmoves.append((to, state, cost))\nto[0] = 1\nreturn moves",
        None,
    ),
    "a list that grows under its iterators": (
        """
items = list(here)
backwards, forwards, pairs = reversed(items), enumerate(items), zip(items, items)
items.append(9)
yield here, (tuple(backwards), tuple(forwards), tuple(pairs)), cost""",
        None,
    ),
    "lists that are added": (
        "for to in grid.neighbours(here) + [here]:\n    yield to, state, cost + math.log(2 + to[0])",
        None,
    ),
    "None until one is found": (
        """
best = None
for to in grid.neighbours(here):
    if best is None or HEIGHT[to] < HEIGHT[best]:
        best = to
yield best, HEIGHT[best], cost + 1""",
        0,
    ),
    "a helper that yields": ("for to in around(grid, here):\n    yield to, state, cost + 1", None),
    "an infinite total": (
        "for to in grid.neighbours(here):\n    yield to, 0, cost + (math.inf if grid.walls[to] else 1)",
        0,
    ),
    "an infinite entry": ("yield here, 0, cost + self.tolls.get(grid.symbol(*here), 2)", 0),
    "an int and then a float": ("yield here, state + 0.5 if state < 2 else 0, cost + state", 0),
    "a bool and then an int": ("yield here, (state + 1) % 3, cost + state", False),
    "None and then a pair": (
        """
for to in grid.neighbours(here):
    if state is None or to != state:
        yield to, here if to[0] else None, cost + 1""",
        None,
    ),
    "a NamedTuple": (
        """
for to in grid.neighbours(here):
    if not state.is_empty:
        yield to, state.burnt()._replace(keys=state.keys | 1 << to[0]), cost + 1
    yield to, Pack(fuel=2), cost + 5""",
        Pack(2),
    ),
    "an item replaced": (
        """
index = here[1] % 3
yield here, state[:index] + (here[0],) + state[index + 1 :], cost
items = list(state)
items[index] += 1
yield here, tuple(items), cost + 1""",
        (0, 0, 0),
    ),
    "ragged lists": ("for to, steps in self.legs[here[0]]:\n    yield to, state, cost + steps", None),
    "rows of an array": ("for row, col in self.pairs:\n    yield (row, col), state, cost + row", None),
    "sliding": (
        """
for dr, dc in ((0, 1), (1, 0), (0, -1), (-1, 0)):
    row, col = here
    while is_free(grid, (row + dr, col + dc)):
        row, col = row + dr, col + dc
        if grid.symbol(row, col) == "A":
            break
    else:
        yield [row, col], state, cost + 1""",
        None,
    ),
    "late binding": (
        """
step = 1
def onward(extra=2):
    return cost + step + extra
later = (step * x for x in here)
step = 5
yield here, sum(later), onward()""",
        0,
    ),
    "swapping": ("a, b = state\na, b = b, (a + b) % 7\nyield here, (a, a + (a := b)), cost", (0, 1)),
    "an assertion": ("assert here[0], f'at {here}'\nyield here, state, cost", None),
    "a total that falls": ("yield here, state, cost + here[0] - 1", None),
    "a position off the grid": ("yield (here[0] - 1, here[1] + 1), state, cost", None),
}


def rule_with(body, initial=None):
    return rule_from(body, initial, {**NAMES, "random": random}, **ATTRIBUTES)


def sampled(cases, every):
    """The plain run takes a few of the cases."""
    return [pytest.param(case, marks=pytest.mark.slow if at % every else ()) for at, case in enumerate(cases)]


@pytest.mark.parametrize("expression", sampled(EXPRESSIONS, 4))
def test_an_expression_has_its_python_value(expression):
    body = f"there = ({{}}, here[1])\nyield there, ({expression}), cost + 1".replace("{}", "2 - here[0]", 1)
    assert_same_everywhere(rule_with(body), GRID)


@pytest.mark.parametrize("name", sampled(BODIES, 3))
def test_a_body_gives_its_python_moves(name):
    assert_same_everywhere(rule_with(*BODIES[name]), GRID)


@pytest.mark.parametrize(
    "form",
    sampled(
        [
            ((3, 4), (True, True)),
            ((1, 2), (True, True)),
            ((4, 3), (False, True)),
            ((2, 3, 4), (False, False, False)),
            ((3, 2, 4), (True, True, True)),
        ],
        4,
    ),
)
def test_neighbours_come_in_pythons_order_on_any_shape(form):
    shape, wrap = form
    grid = gg.Grid(np.random.default_rng(1).integers(2, size=shape), wrap=wrap)
    body = "for to in grid.neighbours(here):\n    yield to, grid.symbol(*to) == '1', cost + grid.walls[to]"
    assert_same_everywhere(rule_from(body, False), grid)


@pytest.mark.parametrize("name", sampled(["an infinite total", "an infinite entry"], 2))
def test_an_infinite_total_leaves_the_others_whole(name):
    assert program_for(rule_with(*BODIES[name]), GRID, [0], 0).whole


@pytest.mark.slow
def test_states_keep_their_classes():
    rule = rule_with("yield here, (Pack(1, 2), here[0] > 0, 1.5, None), cost")
    ((_, state, _),) = native_moves(program_for(rule, GRID, [None], 0), GRID, (1, 1), None, 0)
    assert repr(state) == "(Pack(fuel=1, keys=2), True, 1.5, None)"


BEYOND_64_BITS = [
    ("state + 1", 2**63 - 1),
    ("state - 2", 1 - 2**63),
    ("state * state", 2**32),
    ("state**2", 2**32),
    ("2**state", -1),
    ("1 << state", 63),
    ("-1 << state", 64),
    ("-state", -(2**63)),
    ("abs(state)", -(2**63)),
    ("state // -1", -(2**63)),
    ("sum((state, state))", 2**62),
    ("int(state * 1e10)", 2**40),
    ("state / 3 > 1", 2**53 + 1),
    ("state > 2.0**53", 2**53 + 1),
    ("max(state, 0.5) if state else 0.5", 2**53 + 1),
    ("self.small[0, 1] * state", 100),
    ("math.inf * state", 0),
]


@pytest.mark.parametrize("case", sampled(BEYOND_64_BITS, 6), ids=str)
def test_what_64_bits_cannot_hold_fails(case):
    expression, value = case
    rule = rule_with(
        f"yield here, (state[0], {expression.replace('state', 'state[0]')}), cost", (value, None)
    )
    node = (0, 0), rule.initial, 0
    assert python_moves(rule, GRID, *node) != FAILED
    assert native_moves(program_for(rule, GRID, [rule.initial], 0), GRID, *node) == FAILED


REFUSED = [
    ("yield from [(here, state, cost)]", "write `for move in"),
    ("print(here)", "cannot call print"),
    ("self.calls = 1", "cannot change an attribute"),
    ("self.table[0][0] = 1", "cannot change a list"),
    ("self.table.append(1)", "cannot call append"),
    ("HEIGHT[here] += 1", "cannot change"),
    ("yield here, frozenset(here), cost", "frozenset"),
    ("yield here, (*state, 1), cost", "has 1 items and then 2"),
    ("yield here, grid.symbol(*here), cost", r"keep ord\(symbol\)"),
    ("yield here, [1], cost", "not a list"),
    ("yield here, state, cost + np.random.rand()", "cannot call"),
    ("yield here, state, cost + (grid.walls[here] + grid.walls[here])", r"put int\(\)"),
    ("yield here, state, cost + HEIGHT[here[0], :].sum()", "no slice"),
    ("yield here, state, cost + 10**30", "does not fit in 64 bits"),
    ("yield here, state, len([0 for _ in range(cost)])", "grows without a small bound"),
    ("yield here, state, self.successors(grid, here, state, cost)", "not a generator"),
    ("yield here, state, cost + self.counts[here]", r"needs \.get"),
    ("yield here, state, pow(cost, 2, 5)", r"pow\(\) cannot take"),
    ("yield here, state, cost + 2 + ~(cost > 1)", "write `not`"),
    ("first, *rest = state", "take a slice"),
    ("yield here, state, cost + random.randint(1, 2)", "a library's function"),
    ("yield 3", "must yield"),
    ("yield self.offset + here, state, cost", "Offset"),
    ("yield here, state, cost + (here in self.links)", "BothWays"),
    ("yield here, state, cost + self.ring[cost]", "Ring"),
    ("yield here, state, cost + self.Shifted(*here).col", "has its own col"),
]


@pytest.mark.parametrize("case", sampled(REFUSED, 3), ids=str)
def test_a_refusal_gives_the_line(case):
    line, words = case
    with pytest.raises(gg.GridGraphError, match=f"Typed cannot be compiled: .*{words}.*\n.*line 3") as caught:
        program_for(rule_with(f"pass\n{line}\nyield here, state, cost", (0,)), GRID, [(0,)], 0)
    assert len(str(caught.value)) < 300


@pytest.mark.slow
def test_loops_that_nest_too_deeply_are_refused():
    loops = "".join(f"{'    ' * depth}for here in grid.neighbours(here):\n" for depth in range(7))
    with pytest.raises(gg.GridGraphError, match=r"nest too deeply.*\n.*line \d"):
        program_for(rule_with(f"{loops}{'    ' * 7}yield here, state, cost"), GRID, [None], 0)


def test_a_refusal_quotes_the_users_file():
    class Careful(gg.Rule):
        def successors(self, grid, here, state, cost):
            yield here, state, cost + math.hypot(*here)

    with pytest.raises(
        gg.GridGraphError, match=r"test_language.py, line \d+, in successors\n +yield here, st"
    ):
        program_for(Careful(), GRID, [None], 0)

"""A random task for each kind of state, sized so that its search usually expands more than `nodes` nodes."""

from math import isqrt, log2
from string import ascii_lowercase
from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator

import gridgraph as gg
from benchmarks.maps import Case, largest_region
from benchmarks.states import rules
from gridgraph._util.arrays import AnyArray, Bytes
from gridgraph.families import make_map

_DENSITIES = {"noise": 0.15, "caves": 0.3}
_TANK = 50
_KEYS = 20


class Task(NamedTuple):
    case: Case
    rule: gg.Rule
    arguments: tuple[Any, ...]  # What the baselines take after the map.
    data: dict[str, AnyArray] | None = None
    letters: Bytes | None = None  # The map in characters, if the rule reads them.
    ends_anywhere: bool = False  # If so, the case's goal is a cell that the rule knows.

    def solve(self, rule: gg.Rule) -> float | None:
        """From the arrays to the answer, under the task's rule or its compiled form."""
        if self.letters is None:
            grid = gg.Grid(self.case.cells, data=self.data)
        else:
            grid = gg.Grid(self.letters.view("S1"), wall="#", markers=False)
        return gg.distance(grid, rule, self.case.start, gg.ANYWHERE if self.ends_anywhere else self.case.goal)


def _case(family: str, side: int, random: Generator, margin: int = 0) -> Case:
    """A map whose ends are the farthest apart of twenty random pairs, and `margin` cells from its edge."""
    cells = make_map(family, (side, side), int(random.integers(2**31)), _DENSITIES.get(family))
    region = largest_region(cells)
    pairs = random.choice(region[((region >= margin) & (region < side - margin)).all(axis=1)], (20, 2))
    start, goal = pairs[abs(pairs[:, 0] - pairs[:, 1]).sum(axis=1).argmax()].tolist()
    return Case(family, cells, tuple(start), tuple(goal))


def _spots(case: Case, count: int, random: Generator) -> list[tuple[int, int]]:
    """Different cells that the start can reach, and that are neither end."""
    drawn = random.choice(largest_region(case.cells), count + 2, replace=False).tolist()
    return [spot for spot in map(tuple, drawn) if spot not in (case.start, case.goal)][:count]


def _letters(case: Case) -> Bytes:
    return np.where(case.cells, ord("#"), ord(".")).astype(np.uint8)


def opening_times(family: str, nodes: int, random: Generator) -> Task:
    case = _case(family, isqrt(2 * nodes), random)
    opens = random.integers(0, 4 * len(case.cells), case.cells.shape)
    return Task(case, rules.Tide(), (opens,), {"opens": opens})


def worst_step(family: str, nodes: int, random: Generator) -> Task:
    case = _case(family, isqrt(2 * nodes), random)
    height = random.integers(0, 10**6, case.cells.shape) + 10**6 * case.cells.astype(np.int64)
    return Task(case, rules.Gentlest(), (height,), {"height": height})


def box(family: str, nodes: int, random: Generator) -> Task:
    case = _case(family, isqrt(isqrt(4 * nodes)), random, margin=1)  # A box never leaves the edge.
    [walker] = _spots(case, 1, random)
    return Task(
        case._replace(start=walker), rules.Push(case.start, case.goal), case.start, ends_anywhere=True
    )


def fire(family: str, nodes: int, random: Generator) -> Task:
    """The fire spreads at a third of the walker's speed."""
    case = _case(family, isqrt(3 * nodes), random)
    burns = 3 * gg.distance_field(gg.Grid(case.cells), gg.BreakWalls(0), _spots(case, 1, random))
    return Task(case, rules.Flee(), (burns,), {"burns": burns})


def second_piece(family: str, nodes: int, random: Generator) -> Task:
    _, cells, *ends = _case(family, isqrt(isqrt(8 * nodes)), random)
    case = Case(family, np.pad(cells, 1, constant_values=1), *((row + 1, col + 1) for row, col in ends))
    return Task(case, rules.Together(case.goal), (), ends_anywhere=True)


def set_as_bits(family: str, nodes: int, random: Generator, side: int = 12) -> Task:
    case, items = _case(family, side, random), max(round(log2(4 * nodes / side**2)), 1)
    bit = np.zeros(case.cells.shape, np.int64)
    for item, spot in enumerate(_spots(case, items, random)):
        bit[spot] = 1 << item
    return Task(case, rules.Gather(items), (bit, items), {"bit": bit})


def refills(family: str, nodes: int, random: Generator) -> Task:
    case = _case(family, isqrt(4 * nodes // _TANK), random)
    station = random.random(case.cells.shape) < 0.01
    return Task(case, rules.Drive(_TANK), (station, _TANK), {"station": station})


def real_costs(family: str, nodes: int, random: Generator) -> Task:
    case = _case(family, isqrt(nodes // 2), random)
    price = random.uniform(1, 10, case.cells.shape)
    return Task(case, rules.Steer(), (price,), {"price": price})


def keys_behind_doors(family: str, nodes: int, random: Generator) -> Task:
    """Each strip of the map holds the keys to the two lines of doors that end it, so few sets can be held."""
    case = _case(family, max(isqrt(nodes // 6), 3 * _KEYS), random)
    letters, region, width = _letters(case), largest_region(case.cells), len(case.cells) // (_KEYS // 2 + 1)

    def spot_in(strip: int) -> tuple[int, ...]:
        cols = region[:, 1] - strip * width
        return tuple(random.choice(region[(cols >= 0) & (cols < width - 2)]).tolist())

    for number, key in enumerate(ascii_lowercase[:_KEYS]):
        strip, line = divmod(number, 2)
        col = (strip + 1) * width - 2 + line
        letters[case.cells[:, col] == 0, col] = ord(key.upper())
        letters[spot_in(strip)] = ord(key)
    case = case._replace(start=spot_in(0), goal=spot_in(_KEYS // 2))
    return Task(case, rules.Keys(), (letters,), letters=letters)


def dearer_walls(family: str, nodes: int, random: Generator) -> Task:
    return Task(_case(family, round(3 * nodes ** (1 / 3)), random), rules.Blunting(10**6), (10**6,))


def every_set(family: str, nodes: int, random: Generator) -> Task:
    """The search reaches every state of the table, so tabulating on demand saves nothing."""
    case, _, (bit, items), *_ = set_as_bits(family, nodes, random, side=24)
    letters = _letters(case)
    letters[bit > 0] = ord("a") + np.log2(bit[bit > 0])
    return Task(case, rules.Keys(items), (bit, items), letters=letters)

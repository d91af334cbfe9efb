"""Small random rules, and a search that knows nothing of gridgraph's machines."""

import heapq
import itertools
import math
import random

import numpy as np

import gridgraph as gg

STATES = list(itertools.product(range(3), range(2)))
SYMBOLS = ".#"
LIKE = gg.Grid([SYMBOLS], wall="#")
MOVES = (gg.FOUR, gg.FOUR[1:3], (*gg.FOUR, gg.WAIT), (*gg.FOUR[2:], gg.Move(1, 1, clear=((0, 1),))))


class Tabled(gg.Rule):
    initial = (0, 0)

    def __init__(self, moves, table, accepted):
        self.moves, self._table, self._accepted = moves, table, accepted

    def step(self, state, move, here, there):
        return self._table[state, here.symbol, move, there.symbol]

    def accepts(self, state):
        return state in self._accepted


def random_rule(seed):
    """Part 0 is an amount that is used up, and part 1 is junk or a switch. A few entries are then spoilt."""
    draw = random.Random(seed)
    moves, reads_here, has_switch = draw.choice(MOVES), draw.random() < 0.3, draw.random() < 0.5
    is_reversed, prices, terms, table = draw.random() < 0.4, draw.choice([[1], [0, 1], [1, 2, 5]]), {}, {}
    for (used, switch), here, move, there in itertools.product(STATES, SYMBOLS, moves, SYMBOLS):
        letter = switch * has_switch, here * reads_here, move, there
        spends, cost, flips = terms.setdefault(
            letter,
            (draw.choice([0, 0, 1] if there == "." else [1, 1, 3]), draw.choice(prices), draw.randrange(2)),
        )
        if is_reversed:  # It is gained, and a wall needs some.
            outcome = (
                None if spends == 3 and used < 1 else ((min(2, used + spends % 3), switch ^ flips), cost)
            )
        else:
            outcome = None if used + spends > 2 else ((used + spends, switch ^ flips), cost)
        table[(used, switch), here, move, there] = outcome
    rule = Tabled(moves, table, set(STATES) if draw.random() < 0.8 else set(draw.sample(STATES, 4)))
    return spoilt(rule, draw.random()) if draw.random() < 0.3 else rule


def spoilt(rule, seed):
    draw, table = random.Random(seed), dict(rule._table)
    state, _, move, there = draw.choice(list(table))
    outcome = draw.choice([None, (draw.choice(STATES), draw.choice([0, 1, 3]))])
    for here in draw.choice([SYMBOLS, ".", "#"]):
        table[state, here, move, there] = outcome
    return Tabled(rule.moves, table, rule._accepted)


def every_map(shapes=((1, 4), (4, 1), (2, 3), (3, 2))):
    for shape in shapes:
        for symbols in itertools.product(SYMBOLS, repeat=math.prod(shape)):
            yield np.array(symbols).reshape(shape)


def least_costs(rule, cells, start, state=None, mark=lambda state: state, ties=None):
    """Dijkstra's search over a Tabled rule. `ties` is a Random that orders nodes of equal cost."""
    queue, marked, costs = [(0, 0, start, state or rule.initial)], set(), {}
    while queue:
        cost, _, (row, col), state = heapq.heappop(queue)
        if (row, col, mark(state)) in marked:
            continue
        marked.add((row, col, mark(state)))
        if rule.accepts(state):
            costs.setdefault((row, col), cost)
        for move in rule.moves:
            there = row + move.dr, col + move.dc
            if not (0 <= there[0] < cells.shape[0] and 0 <= there[1] < cells.shape[1]):
                continue
            is_clear = all(cells[row + dr, col + dc] != "#" for dr, dc in move.clear)
            if is_clear and (outcome := rule._table[state, cells[row, col], move, cells[there]]):
                heapq.heappush(queue, (cost + outcome[1], ties.random() if ties else 0, there, outcome[0]))
    return costs


def open_cells(cells):
    return map(tuple, np.argwhere(cells == ".").tolist())

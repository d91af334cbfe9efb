"""Rules and strategies that several test files use."""

import numpy as np
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

import gridgraph as gg

ENGINES = ("native", "scipy", "networkx")


class Tolls(gg.Rule):
    initial = False

    def step(self, state, move, here, there):
        if there.wall and state:
            return None
        return there.wall, 5 if there.wall else 1


class Flat(gg.Rule):
    """Every move into an open cell costs the same."""

    def __init__(self, cost, moves=gg.FOUR):
        self.cost, self.moves = cost, moves

    def step(self, state, move, here, there):
        return None if there.wall else (state, self.cost)


class Drawn(gg.Rule):
    """A rule whose every transition is drawn from a seed."""

    initial = 0

    def __init__(self, seed, states, moves, costs, reads_here, one_way):
        self.seed, self.states, self.moves, self.costs = seed, states, moves, costs
        self.reads_here, self.one_way = reads_here, one_way

    def step(self, state, move, here, there):
        left = int(here.symbol) if self.reads_here else 0
        draw = hash((self.seed, state, move.dr, move.dc, len(move.clear), left, int(there.symbol))) >> 8
        next_state = draw // 7 % self.states
        if self.one_way:
            next_state = state + (abs(move.dr) > 1 or abs(move.dc) > 1 or there.wall)
        if draw % 7 == 0 or next_state >= self.states:
            return None
        return next_state, self.costs[draw // 1000 % len(self.costs)]

    def accepts(self, state):
        return (self.seed >> state) % 4 != 3


offsets = st.tuples(st.integers(-2, 2), st.integers(-2, 2))
any_move = st.builds(lambda to, clear: gg.Move(*to, clear), offsets, st.lists(offsets, max_size=2).map(tuple))
move_sets = st.one_of(
    st.sampled_from([gg.FOUR, gg.EIGHT, gg.OCTILE, gg.FOUR + gg.KNIGHT, (*gg.FOUR, gg.WAIT, gg.Move(0, 5))]),
    st.lists(any_move, min_size=1, max_size=6).map(lambda moves: (*gg.FOUR, *moves)),
)
cost_sets = st.one_of(
    st.lists(st.integers(0, 4), min_size=1, max_size=3),
    st.lists(st.integers(1, 10**6), min_size=1, max_size=4),
    st.lists(st.sampled_from([0.0, 0.1, 0.3, 1.0, 2**0.5, 1e-7, 1e5]), min_size=1, max_size=4),
    st.sampled_from([list(range(3, 400)), [1 + n / 7 for n in range(300)]]),
)
drawn_rules = st.builds(
    Drawn, st.integers(0, 2**20), st.integers(1, 4), move_sets, cost_sets, st.booleans(), st.booleans()
)


@st.composite
def maps(draw, side=9, symbols=2):
    """(cells, start, goal), with 1 as the wall and an open start."""
    shape = draw(st.tuples(st.integers(1, side), st.integers(1, side)))
    cells = draw(arrays(np.uint8, shape, elements=st.integers(0, symbols - 1), fill=st.nothing()))
    start, goal = (tuple(draw(st.integers(0, size - 1)) for size in shape) for _ in range(2))
    cells[start] = 0
    return cells, start, goal


def noise(shape, density, seed):
    """Random walls, with the corners open."""
    cells = (np.random.default_rng(seed).random(shape) < density).astype(np.uint8)
    cells[0, 0] = cells[-1, -1] = 0
    return cells

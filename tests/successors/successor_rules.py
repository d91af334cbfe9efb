"""The rules that the tests of this folder share."""

import random

from brute_force import onward, random_world

import gridgraph as gg


class Walk(gg.Rule):
    def __init__(self, price=1):
        self.price = price

    def successors(self, grid, here, state, cost):
        return [(there, state, cost + self.price) for there in grid.neighbours(here) if not grid.walls[there]]


class Clock(gg.Rule):
    """Its state is the time, which never ends, and a route may not end before 8."""

    initial = 0

    def successors(self, grid, here, state, cost):
        return [(there, cost + 1, cost + 1) for there in grid.neighbours(here) if not grid.walls[there]]

    def accepts(self, state):
        return state >= 8


class Retold(gg.Rule):
    """A puzzle's rule, written as successors."""

    def __init__(self, puzzle):
        self._puzzle, self.initial, self.accepts = puzzle, puzzle.model.initial, puzzle.model.accepts

    def successors(self, grid, here, state, cost):
        world, moves, model = self._puzzle[:3]
        for _, (there, next_state), more in onward(world, model, moves, (here, state)):
            yield there, next_state, cost + more


class Timed(gg.Rule):
    """Each move waits until its cell opens, and then takes its time, which can be none."""

    initial = 0

    def __init__(self, seed):
        draw = random.Random(seed)
        self.takes, self.states = draw.choice([[0], [0], [1], [0, 1, 3], [0.5, 2]]), draw.randint(1, 3)
        self.scale = draw.choice([1, 1, 1, 10**20]) if self.takes[0] != 0.5 else 1

    def successors(self, grid, here, state, cost):
        for there in grid.neighbours(here):
            luck = hash((*here, *there, state)) // 8
            if not grid.walls[there]:
                opens = int(4 * grid.data["height"][there]) * self.scale
                yield there, luck % self.states, max(cost, opens) + self.takes[luck // 4 % len(self.takes)]


def timed_puzzle(seed):
    grid = random_world(random.Random(seed)).grid()
    return grid, Timed(seed), (0,) * len(grid.shape), tuple(side // 2 for side in grid.shape)

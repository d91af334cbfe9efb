"""best_routes and policy, against a plain enumeration that uses nothing from the library."""

import graphlib
import itertools
import math
from collections import Counter

import brute_force
import numpy as np
import pytest

import gridgraph as gg


class Ties:
    """The best routes of a puzzle, from the least cost of each node and an edge for every pair."""

    def __init__(self, puzzle):
        reached = puzzle.reached()
        self.cost, _ = puzzle.best(reached) or (None, None)
        self.before = {node: set() for node in reached}
        for node, (cost, _) in reached.items():
            for _, after, more in brute_force.onward(puzzle.world, puzzle.model, puzzle.moves, node):
                if cost + more == reached[after][0]:
                    self.before[after].add(node)
        self.starts = {(start, puzzle.model.initial) for start in puzzle.starts}
        self.ends = {
            (at, state)
            for (at, state), (cost, _) in reached.items()
            if at in puzzle.goals and puzzle.model.accepts(state) and cost == self.cost
        }
        self.nodes, pending = set(self.ends), list(self.ends)
        while pending:
            new = self.before[pending.pop()] - self.nodes
            self.nodes |= new
            pending += new

    def by_length(self):
        """How many routes have 0 moves, 1 move, and so on."""
        walks = Counter(self.ends)
        while walks:
            yield sum(walks[start] for start in self.starts)
            longer = Counter()
            for node, count in walks.items():
                longer.update(dict.fromkeys(self.before[node], count))
            walks = longer

    def count(self):
        try:
            graphlib.TopologicalSorter({node: self.before[node] for node in self.nodes}).prepare()
        except graphlib.CycleError:
            return math.inf
        return sum(self.by_length())

    def has(self, nodes):
        is_joined = all(tail in self.before[head] for tail, head in itertools.pairwise(nodes))
        return is_joined and nodes[0] in self.starts and nodes[-1] in self.ends


def nodes_of(route):
    return tuple(zip(map(tuple, route.path.tolist()), route.states, strict=True))


def assert_same_ties(best, ties):
    assert (best and best.cost) == ties.cost
    if best is None:
        return
    assert best.count == ties.count()
    assert set(map(tuple, np.argwhere(best.cells).tolist())) == {at for at, _ in ties.nodes}
    routes = list(map(nodes_of, itertools.islice(best, 60)))
    assert len(set(routes)) == len(routes) == min(60, best.count)
    assert all(map(ties.has, routes))
    if best.count == math.inf:
        lengths = (length for length, count in enumerate(ties.by_length()) for _ in range(count))
        assert [len(route) - 1 for route in routes] == list(itertools.islice(lengths, 60))


@pytest.mark.parametrize("seed", range(250))
def test_best_routes_of_random_rules_on_random_shapes(seed):
    puzzle = brute_force.random_puzzle(seed)
    best = gg.best_routes(puzzle.world.grid(), puzzle.model.rule, puzzle.starts, puzzle.goals)
    assert_same_ties(best, Ties(puzzle))


@pytest.mark.parametrize("seed", range(150))
def test_following_the_policy_gives_a_cheapest_route_with_the_fewest_moves(seed):
    puzzle = brute_force.random_puzzle(seed)
    world, model, grid = puzzle.world, puzzle.model, puzzle.world.grid()
    policy, to_go = gg.policy(grid, model.rule, puzzle.goals), gg.cost_to_go(grid, model.rule, puzzle.goals)
    assert list(policy) == list(to_go)
    for state, moves in policy.items():
        stops = to_go[state] == np.inf
        stops[tuple(zip(*puzzle.goals, strict=True))] |= model.accepts(state)
        assert np.array_equal(moves == -1, stops)
    for start in puzzle.starts:
        alone = puzzle._replace(starts=[start])
        expected = alone.best(alone.reached())
        node, total, steps = (start, model.initial), 0, 0
        while (index := policy[node[1]][node[0]]) >= 0:
            assert steps < expected[1]
            outcomes = {
                to: cost for _, to, cost in brute_force.onward(world, model, [puzzle.moves[index]], node)
            }
            node = policy.after(*node)
            total, steps = total + outcomes[node], steps + 1
        assert policy.after(*node) is None
        assert (total, steps) == (expected or (0, 0))

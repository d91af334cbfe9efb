"""The search changes its queue and its marks as it grows. Each stage must agree with a plain heap."""

import heapq
import random
from contextlib import contextmanager

import numpy as np
import pytest
from effort import a_quarter

import gridgraph as gg
from gridgraph.graph import watcher

COSTS = {
    "one lane": [1],
    "two lanes": [0, 1],
    "every lane": [0, 2, 3, 7],
    "a heap": range(50),
    "real": [0.1, 0.25, 1.5, 2**0.5, 3.0, 7.7],
    "whole and real": [0, 1, 1.0, 2.5],
    "across 2**53": [1, 2**50, 2**50 + 1],
    "huge": [0, 1, 10**30, 10**30 + 1],
}
# The side of the grid, and the number of states. Few cells of each state are reached in the last.
SIZES = {"few states": (30, 2), "many states": (6, 90), "scattered": (200, 5000)}


class Scrambled(gg.Rule):
    """A random graph on some of the (cell, state) pairs."""

    def __init__(self, seed, costs, side, states):
        rng = random.Random(seed)
        nodes = [((rng.randrange(side), rng.randrange(side)), rng.randrange(states)) for _ in range(2500)]
        self.start, self.initial = nodes[0]
        self.exits = {node: [(*rng.choice(nodes), rng.choice(costs)) for _ in range(3)] for node in nodes}

    def successors(self, grid, here, state, cost):
        return [(there, after, cost + price) for there, after, price in self.exits[here, state]]

    def by_heap(self):
        """The least cost of each node, and then its fewest moves."""
        best, heap = {}, [(0, 0, (self.start, self.initial))]
        while heap:
            cost, moves, node = heapq.heappop(heap)
            if node not in best:
                best[node] = cost, moves
                for there, state, total in self.successors(None, *node, cost):
                    heapq.heappush(heap, (total, moves + 1, (there, state)))
        return best


@pytest.mark.parametrize("size", SIZES)
@pytest.mark.parametrize("costs", COSTS)
@pytest.mark.parametrize("seed", a_quarter(range(4)))
def test_it_agrees_with_a_heap(seed, costs, size):
    side, states = SIZES[size]
    grid, rule = gg.Grid(np.zeros((side, side), bool)), Scrambled(seed, COSTS[costs], side, states)
    best = rule.by_heap()
    graph = gg.state_graph(grid, rule, rule.start)
    nodes = [(node[:2], node[2]) for node in graph.named_nodes()]
    assert dict(zip(nodes, graph.costs.tolist(), strict=True)) == {node: best[node][0] for node in best}

    goal, _ = random.Random(seed).choice(list(best))
    cost, moves = min(found for (at, _), found in best.items() if at == goal)
    route = gg.shortest_path(grid, rule, rule.start, goal, limit=cost)
    assert (route.cost, route.steps) == (cost, moves)
    if isinstance(cost, int) and cost and costs != "whole and real":
        assert type(route.cost) is int
        assert gg.distance(grid, rule, rule.start, goal, limit=cost - 1) is None
        within = gg.state_graph(grid, rule, rule.start, limit=cost)
        assert within.node_count == sum(total <= cost for total, _ in best.values())


class Sides(gg.Rule):
    def successors(self, grid, here, state, cost):
        return [(there, state, cost + 1) for there in grid.neighbours(here)]


def test_a_long_search_shows_its_progress_and_names_the_remedy(monkeypatch):
    events = []

    @contextmanager
    def bar(description, total):
        events.append(description)
        yield events.append
        events.append("cleared")

    monkeypatch.setattr(watcher, "progress_bar", bar)
    grid = gg.Grid(np.zeros((20, 20), bool))
    gg.distance(grid, Sides())
    assert events == []
    monkeypatch.setattr(watcher, "_QUIET_SECONDS", -1)
    monkeypatch.setattr(watcher, "_SECONDS_PER_LOOK", 0)
    gg.distance(grid, Sides())
    description, *steps, last = events
    assert "gg.compiled(rule) or --compile" in description
    assert (350 < sum(steps) < 400, last) == (True, "cleared")


@pytest.mark.parametrize("side", [3, 200])
def test_changing_a_list_of_neighbours_changes_no_other(side):
    grid = gg.Grid(np.zeros((side, side), bool))
    for _ in range(30):
        grid.neighbours((np.int64(1), 1)).clear()
    assert repr(grid.neighbours((1, 1))) == "[(0, 1), (1, 0), (1, 2), (2, 1)]"


def test_a_symbol_is_read_among_more_than_a_byte_can_number():
    cells = np.arange(600).reshape(20, 30)
    grid = gg.Grid(cells, wall="")
    assert [grid.symbol(*at) for at in np.ndindex(cells.shape)] == list(map(str, range(600)))

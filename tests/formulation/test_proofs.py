"""A verdict is never false: brute force confirms each proof, and each example happens again."""

import itertools
import math
import random

import numpy as np
import pytest
from random_rules import LIKE, STATES, Tabled, every_map, least_costs, open_cells, random_rule, spoilt

import gridgraph as gg

SEEDS = [*range(4), *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(4, 60))]


def reachable(rule, cells):
    """The (cell, state) pairs of travellers who start anywhere."""
    for start, state in itertools.product(open_cells(cells), STATES):
        only = Tabled(rule.moves, rule._table, {state})
        yield from ((cell, state) for cell in least_costs(only, cells, start))


def check_order(rule, index, verdict):
    for cells in every_map(((1, 4), (2, 2), (2, 3))):
        nodes = sorted(set(reachable(rule, cells)))
        onward = {node: least_costs(rule, cells, *node) for node in nodes}
        for (cell, lower), (other_cell, higher) in itertools.combinations(nodes, 2):
            if cell == other_cell and lower[1 - index] == higher[1 - index]:
                less, more = onward[cell, lower], onward[cell, higher]
                better, worse = (more, less) if verdict == "more is better" else (less, more)
                assert all(better.get(goal, math.inf) <= cost for goal, cost in worse.items())
                assert verdict != "unused" or less == more


@pytest.mark.parametrize("seed", SEEDS)
def test_what_examine_says_holds_on_every_small_map(seed):
    rule = random_rule(seed)
    report = gg.examine(rule, LIKE, seed=seed)
    for index, part in report.parts.items():
        if part.verdict in ("unused", "less is better", "more is better"):
            check_order(rule, index, part.verdict)
        assert part.verdict != "needed" or part.example
        if example := part.example:
            cells, goal = example.grid.to_array(), example.goal
            assert least_costs(rule, cells, example.start)[goal] == example.costs[0] != example.costs[1]
            for ties in map(random.Random, range(30)):
                found = least_costs(
                    rule, cells, example.start, None, lambda state, i=index: state[1 - i], ties
                )
                assert found.get(goal) == example.costs[1]
    for cells in every_map(((2, 3),)):
        if cells[0, 0] == ".":
            field = gg.distance_field(gg.Grid(cells, wall="#"), report.smallest)
            found = {cell: field[cell] for cell in np.ndindex(cells.shape) if field[cell] < math.inf}
            assert found == least_costs(rule, cells, (0, 0))


@pytest.mark.slow
def test_the_random_rules_get_every_verdict():
    reports = [gg.examine(random_rule(seed), LIKE) for seed in range(12)]
    verdicts = {part.verdict for report in reports for part in report.parts.values()}
    assert verdicts >= {"unused", "less is better", "more is better", "needed"}


@pytest.mark.slow
def test_what_distinguish_says_holds_on_every_small_map():
    verdicts = []
    for seed in range(40):
        first = random_rule(seed)
        second = spoilt(first, seed)
        found = gg.distinguish(first, second, LIKE, seconds=0.3)
        verdicts.append(found.verdict)
        if found.verdict == "same":
            for cells in every_map():
                for start in open_cells(cells):
                    assert least_costs(first, cells, start) == least_costs(second, cells, start)
        elif found.verdict == "different":
            cells = found.grid.to_array()
            costs = tuple(least_costs(rule, cells, found.start).get(found.goal) for rule in (first, second))
            assert costs == found.costs and costs[0] != costs[1]
    assert min(verdicts.count("same"), verdicts.count("different")) >= 5


@pytest.mark.parametrize("seed", range(8))
def test_the_smallest_rule_is_proved_the_same_and_cannot_shrink(seed):
    rule = random_rule(seed)
    report = gg.examine(rule, LIKE, seconds=0.01)
    assert gg.distinguish(rule, report.smallest, LIKE).verdict == "same"
    assert len(gg.transition_table(LIKE, report.smallest).states) <= len(report.classes)


@pytest.mark.parametrize("seed", range(12))
def test_follow_gives_the_cost_of_a_best_route_and_never_less(seed):
    rule, draw = random_rule(seed), np.random.default_rng(seed)
    for _ in range(10):
        cells = draw.choice([".", ".", "#"], (3, 4))
        cells[0, 0] = "."
        grid = gg.Grid(cells, wall="#")
        for goal, cost in least_costs(rule, cells, (0, 0)).items():
            route = gg.follow(grid, rule, gg.shortest_path(grid, rule, (0, 0), goal).path)
            assert route.cost == cost and rule.accepts(route.states[-1])

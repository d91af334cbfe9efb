"""A large budget of walls on a large map is bounded by tolls. That changes no answer."""

import numpy as np
import pytest

import gridgraph as gg
from gridgraph.engines.native.engine import forced_kernels
from gridgraph.engines.query import query_for
from gridgraph.families import make_map
from gridgraph.machines.tabulate import Tabulator

FAMILIES = ["maze", "serpentine", "zigzag", "thick-walls", "noise"]


@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize(
    "seed", [0, 1, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(2, 20))]
)
def test_each_budget_gives_its_point_of_the_curve(family, seed):
    draw = np.random.default_rng(seed)
    cells = make_map(family, (150, 170), seed, *[0.7] * (family == "noise"))
    cells[draw.random(cells.shape) < 0.02 * (seed % 3)] = 2
    starts, goals = draw.integers(0, 20, (2, 1 + 2 * (seed % 2), 2))
    goals = np.array(cells.shape) - 1 - goals
    cells[tuple(starts.T)] = 0
    grid = gg.Grid(cells, wall="1,2")
    every_k = Tabulator(gg.BreakWalls(10**6, unbreakable="2"), own_budget=True)
    curve = dict(forced_kernels(query_for(grid, every_k, starts, goals), "curve"))["bucket"].curve()
    for k in draw.integers(16, 120, 6).tolist():
        rule = gg.BreakWalls(k, unbreakable="2")
        steps = min((steps for walls, steps in curve if walls <= k), default=None)
        for limit in (None, steps, steps and steps - 1):
            frontier = dict(forced_kernels(query_for(grid, rule, starts, goals, limit), "route"))["frontier"]
            expected, route = steps if limit in (None, steps) else None, frontier.route()
            assert frontier.distance() == (route and gg.follow(grid, rule, route.path).cost) == expected

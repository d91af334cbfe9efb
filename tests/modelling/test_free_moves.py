"""Among the cheapest routes, every engine returns one that does not wander on free moves."""

import heapq
from fractions import Fraction

import numpy as np
import pytest
from effort import a_quarter
from sample_rules import ENGINES

import gridgraph as gg


def fewest_moves(cells, prices):
    """The moves of the shortest cheapest route between the corners, adding the decimals exactly."""
    goal, done, heap = (len(cells) - 1, len(cells[0]) - 1), set(), [(0, 0, (0, 0))]
    while heap[0][2] != goal:
        cost, moves, (row, col) = heapq.heappop(heap)
        if (row, col) not in done:
            done.add((row, col))
            for there in ((row - 1, col), (row + 1, col), (row, col - 1), (row, col + 1)):
                if 0 <= there[0] <= goal[0] and 0 <= there[1] <= goal[1]:
                    heapq.heappush(heap, (cost + Fraction(str(prices[cells[there]])), moves + 1, there))
    return heap[0][1]


def as_terrain(cells, prices):
    return gg.Grid(cells, wall=[]), gg.Terrain(dict(enumerate(prices)))


def as_raster(cells, prices):
    return gg.Grid.from_costs(np.array(prices)[cells]), gg.Raster(charge="entered")


def with_a_budget(cells, prices):
    grid, rule = as_raster(cells, prices)
    return gg.Grid(grid, data={"dear": cells > 0}), gg.AtMost(10**6, rule, "dear")


MODELS = [as_terrain, as_raster, with_a_budget]
PRICES = [(0, 1, 3), (0.0, 2.0, 7.0), (0, 0.1, 0.3), (0, 0.7, 1e6), (0, 10**12, 3 * 10**12)]


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("prices", a_quarter(PRICES))
def test_a_route_has_the_fewest_moves_of_the_cheapest(engine, model, prices):
    for seed in range(6):
        cells = np.random.default_rng(seed).choice(3, (17, 19), p=(0.4, 0.4, 0.2))
        assert gg.shortest_path(*model(cells, prices), engine=engine).steps == fewest_moves(cells, prices)


@pytest.mark.parametrize(("engine", "side"), [("native", 1500), ("scipy", 300), ("networkx", 50)])
@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("prices", a_quarter([(0, 4), (0, 1.5), (0, 10**14)]))
def test_a_large_free_plain_is_crossed_straight(engine, side, model, prices):
    cells = np.zeros((side, side), np.uint8)
    cells[:, side // 4] = 1
    grid, rule = model(cells, prices)
    middle = side // 2
    near = gg.shortest_path(grid, rule, (middle, middle), (middle + 2, middle - 1), engine=engine)
    far = gg.shortest_path(grid, rule, (middle, middle), (middle - 5, 0), engine=engine)
    assert (near.cost, near.steps, far.cost, far.steps) == (0, 3, prices[1], middle + 5)


@pytest.mark.parametrize("engine", ENGINES)
def test_a_free_portal_or_wrap_is_taken_only_if_it_saves_moves(engine):
    grid = gg.Grid(["..a......a.."], wall="#", wrap=True)
    rule = gg.Terrain({".": 0.0, "a": 0}, moves=(*gg.FOUR, gg.Portal("a")))
    steps = [gg.shortest_path(grid, rule, (0, 1), (0, col), engine=engine).steps for col in range(12)]
    assert steps == [1, 0, 1, 2, 3, 4, 5, 4, 3, 2, 3, 2]

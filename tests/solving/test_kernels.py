"""On the wall rules, each kernel is forced on and held to the scipy engine."""

from concurrent.futures import ThreadPoolExecutor
from itertools import product

import numpy as np
import pytest
from effort import a_quarter, examples, slow
from hypothesis import given
from hypothesis import strategies as st
from sample_rules import maps, noise

import gridgraph as gg
from gridgraph.engines.native.engine import NativeEngine, forced_kernels
from gridgraph.engines.native.labels import LabelKernel
from gridgraph.engines.native.walls import FrontierKernel
from gridgraph.engines.query import query_for
from gridgraph.families import FAMILIES, make_map
from gridgraph.machines.tabulate import Tabulator
from gridgraph.validate.certificate import route_fault

SIDES = (7, 8, 9, 31, 32, 33, 63, 64, 65)


def assert_kernels_match_scipy(grid, rule, start, goals, limit=None):
    expected = gg.distance_field(grid, rule, start, limit=limit, engine="scipy")
    for index, goal in enumerate(goals):
        query = query_for(grid, rule, start, goal, limit)
        kernels = dict(forced_kernels(query, "route"))
        assert kernels.keys() & {"detour", "flood"}
        for name, kernel in {**kernels, "chosen": NativeEngine(query)}.items():
            if index == 0:
                np.testing.assert_array_equal(kernel.field(), expected, name)
            cost, route = kernel.distance(), kernel.route()
            if expected[goal] == np.inf:
                assert (cost, route) == (None, None), name
            else:
                assert cost == route.cost == expected[goal], name
                assert route_fault(grid, rule, query.starts, query.goals, route) is None, name


@pytest.mark.parametrize("rows", a_quarter(SIDES))
@pytest.mark.parametrize("cols", SIDES)
def test_sides_around_each_word_width_with_goals_in_every_direction(rows, cols):
    cells = noise((rows, cols), (0.2, 0.4, 0.55)[(rows + cols) % 3], seed=rows * 100 + cols)
    start = (rows // 2, cols // 2)
    cells[start] = 0
    goals = list(product((0, start[0], rows - 1), (0, start[1], cols - 1)))
    for rule in (gg.BreakWalls(0), gg.BreakWalls(1), gg.BreakWalls(4), gg.FewestWalls()):
        assert_kernels_match_scipy(gg.Grid(cells), rule, start, goals)


class Counting(gg.Rule):
    """It counts down where BreakWalls counts up, and can count other cells than walls."""

    def __init__(self, most, counted, solid):
        self.initial, self.counted, self.solid = most, counted, solid

    def step(self, left, move, here, there):
        left -= there.symbol in self.counted
        return None if left < 0 or there.symbol in self.solid else (left, 1)


wall_rules = st.one_of(
    st.builds(Counting, st.integers(0, 4), st.sampled_from(["1", "2", "12"]), st.sampled_from(["", "2"])),
    st.builds(gg.BreakWalls, st.integers(0, 9), unbreakable=st.sampled_from(["", "2"])),
    st.builds(gg.FewestWalls, unbreakable=st.sampled_from(["", "2"])),
)


@examples(200)
@given(maps(side=12, symbols=3), wall_rules, st.none() | st.integers(0, 15))
def test_small_maps_with_limits_and_unbreakable_walls(case, rule, limit):
    cells, start, goal = case
    assert_kernels_match_scipy(gg.Grid(cells, wall="1,2"), rule, start, [goal], limit)


@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize("rule", [gg.BreakWalls(0), gg.BreakWalls(2), gg.FewestWalls()], ids=repr)
@pytest.mark.slow
def test_maps_large_enough_for_windows_and_for_a_change_of_kernel(family, rule):
    cells = make_map(family, (201, 263), seed=3)
    random = np.random.default_rng(5)
    start = tuple(random.integers(60, 140, 2))
    cells[start] = 0
    near = np.clip(start + random.integers(-14, 15, (8, 2)), 0, (200, 262))
    goals = [(200, 262), (0, 0), *map(tuple, near)]
    assert_kernels_match_scipy(gg.Grid(cells), rule, start, goals)


@pytest.mark.parametrize(
    "k",
    [
        k if k < 200 else slow(k)
        for width in (4, 8, 16, 32, 64, 126, 128, 256)
        for k in range(width - 2, width + 2)
    ],
)
def test_budgets_around_each_integer_width(k):
    cells = noise((3, 2 * k + 20), 0.8, seed=k)
    goals = [(row, col) for row in (0, 2) for col in (k, k + k // 2, 2 * k)]
    assert_kernels_match_scipy(gg.Grid(cells), gg.BreakWalls(k), (0, 0), goals)


@pytest.mark.parametrize("walls", [2**15 - 3, 2**15 - 2, 2**15 - 1, 2**15, 2**16 - 1, 2**16, 2**16 + 1])
def test_budgets_too_wide_for_an_explicit_graph(walls):
    grid = gg.Grid([[0, 0, 0, *[1] * walls, 0]])
    assert gg.distance(grid, gg.FewestWalls()) == walls
    assert gg.distance(grid, gg.BreakWalls(walls - 1)) is None
    assert len(gg.shortest_path(grid, gg.BreakWalls(walls)).broken) == walls
    assert gg.tradeoff(grid) == [(walls, walls + 3)]
    assert NativeEngine(query_for(grid, gg.BreakWalls(walls - 1)), FrontierKernel).distance() is None
    assert len(NativeEngine(query_for(grid, gg.BreakWalls(walls)), FrontierKernel).route().broken) == walls


@pytest.mark.parametrize("k", [2**31 - 1, 2**31, 2**32, 10**12, 2**63, 2**64, 10**30])
@pytest.mark.parametrize("unbreakable", ["", "2"])
def test_huge_budgets(k, unbreakable):
    cells = np.random.default_rng(1).choice(3, (20, 30), p=(0.2, 0.55, 0.25))
    cells[0, 0] = 0
    rule = gg.BreakWalls(k, unbreakable=unbreakable)
    assert_kernels_match_scipy(gg.Grid(cells, wall="1,2"), rule, (0, 0), [(19, 29), (10, 3)])


@pytest.mark.parametrize("transposed", [False, True])
@pytest.mark.parametrize("rule", [gg.BreakWalls(0), gg.BreakWalls(1), gg.FewestWalls()], ids=repr)
@pytest.mark.slow
def test_routes_longer_than_65535_steps(rule, transposed):
    cells = np.zeros((401, 340), np.uint8)
    cells[1::4, :-1] = cells[3::4, 1:] = 1
    grid = gg.Grid(cells.T if transposed else cells)
    assert gg.shortest_path(grid, rule).steps > 65_535
    assert_kernels_match_scipy(grid, rule, (0, 0), [grid.goal])


def test_threads_share_one_grid():
    grid = gg.Grid(noise((150, 170), 0.36, seed=2))
    random = np.random.default_rng(2)
    rules = [gg.BreakWalls(0), gg.BreakWalls(3), gg.FewestWalls(), gg.TurnCosts()]
    fields = [gg.distance_field(grid, rule, engine="scipy") for rule in rules]
    jobs = [(index % 4, tuple(random.integers(0, 150, 2))) for index in range(400)]
    with ThreadPoolExecutor(8) as pool:
        costs = list(pool.map(lambda job: gg.distance(grid, rules[job[0]], goal=job[1]), jobs))
    assert [np.inf if cost is None else cost for cost in costs] == [fields[rule][goal] for rule, goal in jobs]


@pytest.mark.parametrize("limit", [None, 150])
@pytest.mark.parametrize("k", [3, 126, 140])
def test_several_ends_with_budgets_on_both_sides_of_a_byte(k, limit):
    cells = noise((4, 500), 0.8 if k > 3 else 0.3, seed=k)
    starts, goals = [(0, 0), (3, 40), (1, 499)], [(2, 260), (0, 215), (3, 290), (3, 189)]
    cells[tuple(np.transpose(starts))] = 0
    report = gg.cross_validate(gg.Grid(cells), gg.BreakWalls(k), starts, goals, limit=limit)
    assert report.ok, report


def test_a_wide_budget_needs_no_table_whatever_the_options():
    grid, rule = gg.Grid([[0, 1] * 150_000]), gg.BreakWalls(100_000)
    assert gg.distance(grid, rule, goal=[(0, 200_001), (0, 200_000)]) == 200_000
    assert np.isfinite(gg.distance_field(grid, rule, [(0, 0), (0, 1000)], limit=50)).sum() == 51 + 101


@examples(100)
@given(
    st.integers(0, 10**6), st.sampled_from([0.3, 0.5, 0.8]), st.sampled_from([2, 9, 200]), st.integers(1, 3)
)
def test_every_kernel_finds_the_same_curve(seed, density, most, ends):
    random = np.random.default_rng(seed)
    cells = random.choice(3, (14, 19), p=(0.95 - density, density, 0.05))
    starts, goals = random.integers(0, (14, 19), (2, ends, 2))
    cells[tuple(starts.T)] = 0
    rule = Tabulator(gg.BreakWalls(most, unbreakable="2"), own_budget=True)
    query = query_for(gg.Grid(cells, wall="1,2"), rule, starts, goals)
    curves = {name: kernel.curve() for name, kernel in forced_kernels(query, "curve")}
    assert curves["frontier"] == curves["bucket"] == curves["detour"]


@pytest.mark.parametrize("family", ["noise", *map(slow, ["maze", "rooms", "serpentine"])])
@pytest.mark.parametrize(
    "rule",
    [gg.BreakWalls(2), gg.BreakWalls(130), gg.FewestWalls(), gg.Octile(), gg.TurnCosts(), gg.LimitedJumps(2)],
    ids=repr,
)
def test_any_number_of_ends_on_a_map_large_enough_to_try_them_in_pairs(family, rule):
    grid, random = gg.Grid(make_map(family, (70, 90), seed=2)), np.random.default_rng(2)
    opens = np.argwhere(~grid.walls)
    left = opens[opens[:, 1] < 12]
    for counts in ((1, 2), (3, 1), (5, 9), (40, 40), (1, 700), (3, 400)):
        starts, goals = random.choice(left, counts[0]), random.integers((0, 76), grid.shape, (counts[1], 2))
        expected = NativeEngine(query_for(grid, rule, starts), LabelKernel).field()
        np.testing.assert_allclose(gg.distance_field(grid, rule, starts), expected, rtol=1e-12)
        query, best = query_for(grid, rule, starts, goals), expected[tuple(goals.T)].min()
        for engine in (NativeEngine(query), *dict(forced_kernels(query, "route")).values()):
            route = engine.route()
            assert (route.cost if route else np.inf) == pytest.approx(best, rel=1e-12)
            assert route is None or route_fault(grid, rule, query.starts, query.goals, route) is None

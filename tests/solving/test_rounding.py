"""A limit allows for rounding alone, and a cost that is too high to keep is never taken for no route."""

import math

import numpy as np
import pytest
from effort import seeds
from sample_rules import ENGINES, Flat, noise

import gridgraph as gg
from gridgraph.graph.search import SuccessorsSearch


class Paying(gg.Rule):
    def successors(self, grid, here, state, cost):
        for there in grid.neighbours(here):
            yield there, state, cost + grid.data["cost"][there]


def as_terrain(costs):
    prices, cells = np.unique(costs, return_inverse=True)
    return gg.Grid(cells.reshape(costs.shape), wall=[]), gg.Terrain(dict(enumerate(prices.tolist())))


def as_raster(costs):
    return gg.Grid.from_costs(costs), gg.Raster(charge="entered")


def with_a_budget(costs):
    grid = gg.Grid.from_costs(costs, data={"dear": costs > 1})
    return grid, gg.AtMost(20, gg.Raster(charge="entered"), "dear")


def with_successors(costs):
    return gg.Grid.from_costs(costs), Paying()


MODELS = [as_terrain, as_raster, with_a_budget, with_successors]


def answers_within(grid, rule, limit, engine):
    """The cost between the corners as each call gives it, or inf."""
    options, ends = {"limit": limit, "engine": engine}, (grid.start, grid.goal)
    route, cost = gg.shortest_path(grid, rule, **options), gg.distance(grid, rule, **options)
    best = gg.best_routes(grid, rule, limit=limit)
    return [
        math.inf if cost is None else cost,
        route.cost if route else math.inf,
        best.cost if best else math.inf,
        gg.distance_field(grid, rule, **options)[grid.goal],
        min(field[grid.goal] for field in gg.state_fields(grid, rule, **options).values()),
        *gg.distance_many([grid], rule, **options),
        *gg.distance_pairs(grid, rule, *([end] for end in ends), **options),
    ]


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("dear", [3e9, 7e11, 5e12])
def test_a_large_cost_just_past_the_limit_is_unreached(engine, model, dear):
    grid, rule = model(np.array([[0.25, dear, 0.25, 0.25]]))
    assert set(answers_within(grid, rule, dear + 0.5, engine)) == {dear + 0.5}
    assert set(answers_within(grid, rule, dear + 0.25, engine)) == {math.inf}
    report = gg.cross_validate(grid, rule, limit=dear + 0.25)
    assert (report.ok, report.answer) == (True, None)


def test_sums_that_are_exact_get_no_allowance_for_the_size_of_the_map():
    costs = np.full((200, 200), 0.5)
    costs[77] = 6e13
    grid, rule = as_terrain(costs)
    cost = 6e13 + 397 / 2
    assert [gg.distance(grid, rule, limit=limit) for limit in (cost, cost - 0.5)] == [cost, None]


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("price", [0.1, 0.7, 1 / 3])
def test_the_rounding_of_a_long_route_is_allowed_for(model, price):
    grid, rule = model(np.full((1, 30_001), price))
    assert gg.distance(grid, rule, limit=30_000 * price) == pytest.approx(30_000 * price)


@pytest.mark.parametrize("seed", seeds(24))
def test_the_cost_that_one_engine_finds_is_within_that_limit_for_all(seed):
    costs = np.random.default_rng(seed).choice([0.1, 0.7, 2**0.5, 1e6 / 3], (6, 7))
    grid, rule = MODELS[seed % 4](costs)
    cost = gg.distance(grid, rule, engine=ENGINES[seed % 3])
    assert answers_within(grid, rule, cost, "native") == pytest.approx([cost] * 7, rel=1e-13)
    for limit, answer in ((cost, pytest.approx(cost)), (cost * (1 - 1e-11), None)):
        report = gg.cross_validate(grid, rule, limit=limit)
        assert (report.ok, report.answer) == (True, answer), report


@pytest.mark.parametrize("seed", seeds(24))
def test_a_budget_that_binds_keeps_its_own_cost_within_the_limit(seed):
    random = np.random.default_rng(seed)
    cells = noise((70, 80), 0.6, seed)
    grid = gg.Grid(cells, wall=[], data={"ford": cells > 0})
    rule = gg.AtMost(int(random.integers(33, 60)), gg.Terrain({0: 10.0 ** (seed % 5) + 0.3, 1: 0.1}), "ford")
    cost = gg.distance(grid, rule)
    assert gg.distance(grid, rule, limit=cost) == (cost and pytest.approx(cost))
    assert cost is None or gg.distance(grid, rule, limit=cost * (1 - 1e-10)) is None


def test_the_certificate_notices_a_search_that_goes_past_the_limit(monkeypatch):
    monkeypatch.setattr(SuccessorsSearch, "stop_past", lambda search, limit: None)
    report = gg.cross_validate(*with_successors(np.array([[1, 4e9 + 0.5]])), limit=4e9 - 1)
    assert "past the limit" in report.faults[0]


@pytest.mark.parametrize("cells", [["00100"], ["00000"], ["010", "010", "000"]])
def test_a_curve_refuses_a_cost_that_distance_refuses(cells):
    grid, rule = gg.Grid(cells), Flat(2**60 + 1)
    goal = (0, grid.shape[1] - 1)
    with pytest.raises(gg.GridGraphError, match="past the native engine's limit"):
        gg.tradeoff(grid, goal=goal, rule=rule)


def test_a_curve_is_not_refused_for_a_cost_that_none_of_its_searches_needs():
    class Pit(gg.Rule):
        def step(self, state, move, here, there):
            return None if there.wall else (state, 2**62 if there.symbol == "o" else 1)

    assert gg.tradeoff(gg.Grid(["S#o", "#.G"], wall="#"), rule=Pit()) == [(1, 3)]


def test_a_curve_keeps_a_small_saving_on_a_large_cost():
    rule = gg.Terrain({"S": 1.0, "G": 1.0, ".": 1.0, "#": 1.0, "x": 3e14})
    walled = gg.Grid(["Sx.#G", "xx..."], wall="#")
    assert gg.tradeoff(walled, rule=rule) == [(0, 3e14 + 5), (1, 3e14 + 3)]

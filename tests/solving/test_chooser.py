"""Which kernel answers what. Writing a problem another way, or adding an end, must not change that."""

import numpy as np
import pytest
from effort import slow
from sample_rules import Flat, Tolls, noise

import gridgraph as gg
from gridgraph.batch.shared_ends import groups_sharing_an_end
from gridgraph.engines.native.buckets import bucket_search
from gridgraph.engines.native.engine import NativeEngine
from gridgraph.engines.query import query_for
from gridgraph.families import make_map
from gridgraph.machines.tabulate import Tabulator

CELLS = noise((200, 200), 0.15, 3)
OPEN, MAZE = gg.Grid(CELLS), gg.Grid(make_map("maze", (201, 201), seed=1))
LAND = gg.Grid.from_costs(np.random.default_rng(0).uniform(1, 9, (200, 200)))


def chosen(grid, rule, question="distance", start=None, goal=None):
    engine = NativeEngine(query_for(grid, rule, start, goal))
    getattr(engine, question)()
    return engine.kernel


@pytest.mark.parametrize(
    ("grid", "rule", "question", "kernel"),
    [
        (OPEN, gg.BreakWalls(3), "distance", "detour"),
        (OPEN, gg.BreakWalls(10**9), "route", "detour"),
        (MAZE, gg.BreakWalls(3), "distance", "frontier"),
        (OPEN, gg.BreakWalls(3), "state_fields", "general"),
        (OPEN, gg.FewestWalls(), "route", "flood"),
        (OPEN, gg.Octile(), "route", "jump"),
        (OPEN, gg.Octile(), "field", "general"),
        (OPEN, Tolls(), "distance", "general"),
        (OPEN, gg.AtMost(5, gg.TurnCosts()), "distance", "general"),
        (OPEN, gg.AtMost(50, gg.TurnCosts()), "distance", "label"),
        (OPEN, Flat(2**60), "distance", None),
        (gg.Grid(["00"]), Flat(2**60), "distance", "label"),
        (gg.Grid(CELLS, wrap=True), gg.BreakWalls(0), "distance", "bucket"),
        (LAND, gg.Raster(), "route", "bucket"),
    ],
)
def test_the_usual_choices(grid, rule, question, kernel):
    if kernel is None:
        with pytest.raises(gg.GridGraphError, match="networkx"):
            chosen(grid, rule, question)
    else:
        assert chosen(grid, rule, question) == kernel


@pytest.mark.parametrize("powers_of_ten", [12, 30])
@pytest.mark.parametrize("free_share", [0, 0.4])
@pytest.mark.parametrize("start_share", [0.01, 0.2])
def test_buckets_keep_up_with_widely_spread_costs(powers_of_ten, free_share, start_share):
    """Buckets that are too narrow give each window a node or two, and the search takes quadratic time."""
    random, shape = np.random.default_rng(5), (200, 200)
    costs = 10 ** random.uniform(0, powers_of_ten, shape) * (random.random(shape) >= free_share)
    grid, starts = gg.Grid.from_costs(costs), random.random(shape) < start_share
    query = query_for(grid, gg.Raster(), starts, None)
    search = bucket_search(query.prepared, query.prepared.explicit, None, tracing=False)
    search.run(query.starts, False)
    assert search.wasted < 5 * costs.size
    expected = gg.distance_field(grid, gg.Raster(), starts, engine="scipy")
    np.testing.assert_allclose(search.costs().reshape(shape), expected)


class Peeks(Flat):
    def step(self, state, move, here, there):
        return super().step(state, move, here, there) if here.symbol else None


@pytest.mark.parametrize(
    ("grid", "rule"),
    [
        slow(gg.Grid(CELLS[None]), gg.BreakWalls(1)),
        slow(OPEN, gg.BreakWalls(1, moves=gg.SIX)),
        slow(OPEN, gg.BreakWalls(1, moves=(*gg.FOUR, gg.Portal("a")))),
        slow(OPEN, gg.BreakWalls(1, moves=(*gg.FOUR, gg.WAIT))),
        slow(OPEN, gg.BreakWalls(1, moves=gg.FOUR * 2)),
        slow(OPEN, gg.AtMost(1, Flat(1.0))),
        slow(OPEN, gg.AtMost(1, Flat(7))),
        (OPEN, gg.AtMost(1, Peeks(2.5))),
    ],
)
def test_the_same_problem_written_another_way_gets_the_same_kernel(grid, rule):
    assert chosen(grid, rule) == "detour"
    route, expected = gg.shortest_path(grid, rule, limit=10**4), gg.distance(grid, rule, engine="scipy")
    assert (route.cost, type(route.cost), route.grid) == (expected, type(expected), grid)
    assert gg.cross_validate(grid, rule, goal=tuple(np.minimum(grid.goal, 30))).ok


def test_real_costs_that_are_whole_are_searched_as_whole():
    query = NativeEngine(query_for(OPEN, gg.TurnCosts(0, 1.0))).simplest
    assert query.whole
    assert chosen(OPEN, gg.TurnCosts(0, 1.0), "route") == chosen(OPEN, gg.TurnCosts(0, 1), "route")
    assert [gg.distance(OPEN, Flat(1.5), goal=(0, 2), limit=limit) for limit in (2.9, 3)] == [None, 3.0]


@pytest.mark.parametrize("side", [1, 2, 30, 60, 120])
@pytest.mark.parametrize(("rule", "kernel"), [(gg.BreakWalls(100), "detour"), (gg.Octile(), "jump")])
def test_a_region_of_goals_is_aimed_at_whatever_its_size(side, rule, kernel):
    grid = OPEN if kernel == "detour" else gg.Grid(np.triu(CELLS, 9))
    goals = np.zeros(OPEN.shape, bool)
    goals[-side:, -side:] = True
    assert chosen(grid, rule, goal=goals) == kernel
    assert gg.distance(grid, rule, goal=goals) == pytest.approx(gg.distance_field(grid, rule)[goals].min())


def test_a_curve_to_two_goals_keeps_its_kernel():
    rule = Tabulator(gg.BreakWalls(10**9), own_budget=True)
    assert chosen(OPEN, rule, "curve", goal=[(199, 198), (199, 199)]) == "detour"


@pytest.mark.parametrize("rule", [gg.Raster(), gg.combine(gg.Raster(), gg.TurnCosts())])
def test_pairs_that_share_an_end_share_a_search(rule):
    others = list(map(tuple, np.random.default_rng(1).integers(0, 200, (9, 2))))
    starts, goals = [(5, 5)] * 9 + others + [(1, 1)], others + [(150, 9)] * 9 + [(2, 2)]
    groups = groups_sharing_an_end(query_for(LAND, rule, starts, goals))
    assert [group.tolist() for group in groups] == [list(range(9)), list(range(9, 18))]
    expected = [gg.distance(LAND, rule, *pair) for pair in zip(starts, goals, strict=True)]
    np.testing.assert_allclose(gg.distance_pairs(LAND, rule, starts, goals), expected)


def test_the_reports_mark_the_kernel_that_was_chosen():
    grid = gg.Grid(CELLS[:9, :9])
    validation, comparison = gg.cross_validate(grid, gg.FewestWalls()), gg.compare(grid, gg.FewestWalls())
    for report, rows in ((validation, validation.runs), (comparison, comparison.trials)):
        assert [row.name.strip() for row in rows if row.chosen] == ["flood kernel"]
        assert "flood kernel (chosen)" in str(report)


@pytest.mark.parametrize("shape", [(4, 5), (1, 4, 5)])
@pytest.mark.parametrize("k", [1, 2, 40])
def test_dropping_a_move_does_not_renumber_a_budgets_states(shape, k):
    cells = noise((4, 5), 0.4, 1)
    cells[0, 0] = 0
    grid = gg.Grid(cells.reshape(shape))

    class LastMove(gg.Rule):
        moves = (gg.Move(1, 0, dz=-1), *gg.FOUR)  # Tabulating follows the first one up first.

        def step(self, state, move, here, there):
            return None if there.wall else (move.dr, 1 + (state != move.dr))

    rule, flat = gg.AtMost(k, LastMove()), LastMove()
    flat.moves = gg.FOUR
    assert gg.cross_validate(grid, rule).ok
    assert set(gg.best_routes(grid, rule)) == set(gg.best_routes(grid, gg.AtMost(k, flat)))

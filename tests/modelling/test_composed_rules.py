"""AtMost, combine and tradeoff, against the same rules written out by hand."""

import pickle

import numpy as np
import pytest
from sample_rules import ENGINES, Flat, noise

import gridgraph as gg

STEER = gg.TurnCosts(move=0, turn=2)
ROAD = gg.combine(gg.Raster(), STEER)


def country(seed, shape=(9, 11)):
    draw = np.random.default_rng(seed)
    costs, river = draw.random(shape) * 9, draw.random(shape) < 0.4
    costs[river] /= 20
    costs[noise(shape, 0.08, seed + 100) == 1] = np.nan
    return gg.Grid.from_costs(costs, data={"river": river})


class RoadByHand(gg.Rule):
    """What AtMost(k, ROAD, "river") should be, with the same states."""

    initial = (0, (None, None))

    def __init__(self, k):
        self.k = k

    def step(self, state, move, here, there):
        crossed, heading = state[0] + there.river, state[1][1] or move
        if there.wall or crossed > self.k:
            return None
        return (crossed, (None, move)), 2 * (1 - heading.dr * move.dr - heading.dc * move.dc)

    def weight(self, move, here, there):
        return (here.cost + there.cost) / 2


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("k", [0, 1, 4, 35])
def test_every_field_is_that_of_the_rule_written_by_hand(engine, k):
    grid, rule = country(k, (6, 7)), gg.AtMost(k, ROAD, "river")
    expected = gg.distance_field(grid, RoadByHand(k), engine="scipy")
    np.testing.assert_allclose(gg.distance_field(grid, rule, engine=engine), expected)
    for fields in (gg.state_fields, gg.cost_to_go):
        found, expected = fields(grid, rule, engine=engine), fields(grid, RoadByHand(k), engine="scipy")
        assert found.keys() == expected.keys()
        np.testing.assert_allclose([found[state] for state in expected], list(expected.values()))


@pytest.mark.parametrize("seed", range(4))
def test_the_curve_lists_each_budget_that_helps(seed):
    grid = country(seed)
    costs = [gg.distance(grid, RoadByHand(k), engine="scipy") or np.inf for k in range(30)]
    helping = [k for k, cost in enumerate(costs) if cost < min(costs[:k], default=np.inf) * (1 - 1e-9)]
    curve = gg.tradeoff(grid, rule=ROAD, entering="river")
    assert len(curve) > 2
    assert curve == [(k, pytest.approx(costs[k])) for k in helping]
    for most in (0, helping[1], helping[-1] - 1, 10**9):
        within = gg.tradeoff(grid, rule=ROAD, entering="river", most=most)
        assert within == [(k, pytest.approx(costs[k])) for k in helping if k <= most]
    for point in pickle.loads(pickle.dumps(curve)):
        route = point.route()
        assert route.cost == pytest.approx(point.cost)
        assert grid.data["river"][tuple(route.path[1:].T)].sum() == point.entered == route.states[-1][0]


def test_the_curve_of_a_3d_grid_steps_between_levels():
    cells = np.zeros((3, 1, 3), int)
    cells[1, 0, :2] = 1
    assert gg.tradeoff(gg.Grid(cells), goal=(2, 0, 0)) == [(0, 6), (1, 2)]


def test_the_curve_takes_a_rule_that_is_an_empty_container():
    bag = type("Bag", (Flat,), {"__len__": lambda self: 0})(10)
    assert gg.tradeoff(gg.Grid(["010"]), rule=bag) == [(1, 20)]


@pytest.mark.parametrize("engine", ENGINES)
def test_batches_and_pickles_give_what_single_calls_do(engine):
    grids, rule = [country(seed, (5, 4 + seed)) for seed in range(4)], gg.AtMost(4, ROAD, "river")
    expected = [gg.distance(grid, RoadByHand(4)) or np.inf for grid in grids]
    assert np.isfinite(expected).any()
    for asked in ((grids, rule), (grids, gg.transition_table(country(0), rule))):
        np.testing.assert_allclose(
            gg.distance_many(*pickle.loads(pickle.dumps(asked)), engine=engine), expected
        )
    goals = list(np.ndindex(grids[0].shape))
    pairs = gg.distance_pairs(grids[0], rule, [(0, 0)] * len(goals), goals, engine=engine)
    np.testing.assert_allclose(pairs, gg.distance_field(grids[0], RoadByHand(4)).ravel())
    route = gg.shortest_path(grids[np.argmin(expected)], rule, engine=engine)
    copy = pickle.loads(pickle.dumps(route))
    assert (copy, copy.moves) == (route, route.moves)


@pytest.mark.parametrize("k", [0, 1, 5, 40, 10**12])
@pytest.mark.parametrize("moves", [gg.FOUR, gg.OCTILE, (*gg.FOUR, gg.WAIT)])
def test_a_plain_walk_taken_to_k_walls_is_break_walls(k, moves):
    grid = gg.Grid(noise((25, 30), 0.6, 2))
    expected = gg.distance_field(grid, gg.BreakWalls(k, moves=moves), engine="scipy")
    assert np.array_equal(gg.distance_field(grid, gg.AtMost(k, Flat(1, moves))), expected)


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize(("walls", "fords"), [(0, 0), (1, 2), (2, 1), (2, 2), (50, 1), (1, 50), (50, 60)])
def test_two_budgets_nest_in_either_order(engine, walls, fords):
    grid = gg.Grid([".#.#.."], data={"river": [[True, True, False, False, True, False]]})
    walk = gg.TurnCosts()
    for rule in (
        gg.AtMost(walls, gg.AtMost(fords, walk, "river")),
        gg.AtMost(fords, gg.AtMost(walls, walk), "river"),
        gg.combine(gg.AtMost(walls, Flat(0)), gg.AtMost(fords, gg.BreakWalls(2), "river")),
    ):
        assert gg.distance(grid, rule, engine=engine) == (5 if min(walls, fords) >= 2 else None)


def test_the_start_and_a_wait_enter_nothing():
    class Rested(gg.Rule):
        initial, moves = 0, (*gg.FOUR, gg.WAIT)

        def step(self, state, move, here, there):
            return min(state + (move == gg.WAIT and there.river), 3), 1

        def accepts(self, state):
            return state == 3

    route = gg.shortest_path(gg.Grid([".."], data={"river": [[True] * 2]}), gg.AtMost(1, Rested(), "river"))
    assert (route.cost, route.states[-1]) == (4, (1, 3))


def test_the_same_moves_may_come_in_another_order():
    grid = country(1)
    turned = gg.combine(gg.Raster(moves=gg.FOUR[::-1]), STEER)
    assert gg.distance(grid, turned) == pytest.approx(gg.distance(grid, ROAD))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda grid: gg.distance(grid, gg.AtMost(1, ROAD, "lake")), "no mask 'lake'.*wall, river"),
        (lambda grid: gg.distance(grid, gg.AtMost(0, ROAD, "lake")), "no mask 'lake'"),
        (lambda grid: gg.tradeoff(grid, entering="lake"), "no mask 'lake'"),
        (lambda grid: gg.distance(grid, gg.AtMost(1, ROAD, "cost")), "adds up whole numbers"),
        (lambda grid: gg.AtMost(1, ROAD, grid.data["river"]), "a name in the grid"),
        (lambda grid: gg.AtMost(ROAD, 1), "k must be a whole number"),
        (lambda grid: gg.AtMost(-1, ROAD), "k must not be negative"),
        (lambda grid: gg.AtMost(1, gg.Raster), r"write Raster\(...\)"),
        (lambda grid: gg.combine(), "one rule or more"),
        (lambda grid: gg.combine(STEER, gg.Octile()), r"Octile has Move\(.*where TurnCosts does not"),
        (lambda grid: gg.tradeoff(grid, ROAD), "takes its rule by name"),
        (lambda grid: gg.tradeoff(grid, gg.transition_table(grid, ROAD)), "takes its rule by name"),
        (lambda grid: gg.tradeoff(grid, rule=ROAD, most=1.5), "most must be a whole number"),
        (lambda grid: gg.tradeoff(grid, rule=ROAD, unbreakable=0), "either a rule or unbreakable"),
        (lambda grid: gg.tradeoff(grid.walls), "expected a Grid"),
    ],
)
def test_misuse_is_refused_with_what_is_wrong(call, message):
    with pytest.raises(gg.GridGraphError, match=message):
        call(country(0))


@pytest.mark.parametrize(
    ("rule", "symbols"),
    [
        (gg.Octile(), ""),
        (gg.KeysAndDoors("ab"), "abAB"),
        (gg.FewestWalls(unbreakable="X", moves=(*gg.FOUR, gg.Portal("qp"))), "Xpq"),
        (gg.AtMost(1, gg.combine(gg.KeysAndDoors("a"), gg.Terrain({".": 1, "a": 2, "~": 3}))), "aA.~"),
    ],
    ids=repr,
)
def test_a_rule_lists_each_symbol_that_it_declares_once(rule, symbols):
    assert rule._symbols() == list(symbols)


@pytest.mark.parametrize(
    ("rule", "noun"),
    [
        (gg.BreakWalls(2), "wall"),
        (gg.DayAndNight(2), "wall"),
        (gg.LimitedJumps(2), "jump"),
        (gg.AtMost(2, gg.BreakWalls(7), "river"), "river cell"),
    ],
    ids=repr,
)
def test_a_rule_says_what_its_k_counts_and_gives_itself_with_another(rule, noun):
    quota = rule._quota()
    assert repr(quota.with_k(5)) == repr(rule).replace("2", "5", 1)
    assert (quota.k, quota.noun, rule.k) == (2, noun, 2)

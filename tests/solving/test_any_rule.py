"""Rules drawn at random must get the same, provably optimal, answers from every engine."""

import random
from unittest import mock

import numpy as np
import pytest
from effort import examples
from hypothesis import given
from hypothesis import strategies as st
from sample_rules import ENGINES, drawn_rules, maps, noise

import gridgraph as gg
from gridgraph.engines import engine_for
from gridgraph.engines.native import general
from gridgraph.engines.native.engine import forced_kernels
from gridgraph.engines.native.plans.dominance import dominance_margins
from gridgraph.engines.query import query_for
from gridgraph.families import make_map


@examples(300)
@given(maps(side=7, symbols=4), drawn_rules, st.none() | st.integers(0, 12))
def test_cross_validation_holds(case, rule, limit):
    cells, start, goal = case
    report = gg.cross_validate(gg.Grid(cells, wall="1"), rule, start, goal, limit=limit)
    assert report.ok, report


@given(drawn_rules, st.integers(0, 1000), st.integers(0, 9))
def test_a_search_that_starts_in_a_window_matches_the_whole_field(rule, seed, reach):
    random = np.random.default_rng(seed)
    cells = random.integers(0, 3, (110, 120))
    start = tuple(random.integers(0, 100, 2))
    cells[start] = 0
    grid, goal = gg.Grid(cells, wall="1"), (start[0] + reach, start[1] + 9 - reach)
    expected = gg.distance_field(grid, rule, start)[goal]
    found = gg.distance(grid, rule, start, goal)
    assert (np.inf if found is None else found) == pytest.approx(expected, rel=1e-9)


@given(maps(side=6, symbols=3), drawn_rules, st.data())
def test_several_ends_give_the_best_pair(case, rule, data):
    cells, start, goal = case
    grid = gg.Grid(cells, wall="1")
    starts = [start, *data.draw(st.lists(st.sampled_from(np.argwhere(cells != 1).tolist()), max_size=2))]
    goals = [goal, *data.draw(st.lists(st.sampled_from(list(np.ndindex(grid.shape))), max_size=2))]
    costs = [gg.distance(grid, rule, one, other) for one in starts for other in goals]
    report = gg.cross_validate(grid, rule, starts, goals)
    assert report.ok, report
    assert report.answer == pytest.approx(min((cost for cost in costs if cost is not None), default=None))


@given(maps(side=5, symbols=3), drawn_rules)
def test_cost_to_go_agrees_between_engines_and_with_distance(case, rule):
    cells, start, goal = case
    grid = gg.Grid(cells, wall="1")
    native, *others = (gg.cost_to_go(grid, rule, goal, engine=engine) for engine in ENGINES)
    for other in others:
        assert list(other) == list(native)
        np.testing.assert_allclose(list(other.values()), list(native.values()), rtol=1e-9)
    cost = gg.distance(grid, rule, start, goal)
    assert native[rule.initial][start] == pytest.approx(np.inf if cost is None else cost)


class Tiring(gg.Rule):
    """Its states can copy one another's moves at unequal costs, and only some may end a route."""

    initial = 0

    def __init__(self, seed):
        self.costs = np.random.default_rng(seed).integers(0, 6, (5, 2)).tolist()

    def step(self, state, move, here, there):
        return (min(state + 1, 4) if there.wall else max(state - 1, 0)), self.costs[state][there.wall]

    def accepts(self, state):
        return state < 2


rules_with_needless_states = st.one_of(
    st.builds(gg.TurnCosts, st.integers(0, 3), st.sampled_from([0, 1, 5, 2**23, 2**24 + 1])),
    st.builds(gg.DayAndNight, st.integers(1, 4)),
    st.builds(gg.LimitedJumps, st.integers(3, 5)),
    st.builds(gg.BreakWalls, st.integers(3, 6), moves=st.just(gg.OCTILE)),
    st.builds(Tiring, st.integers(0, 100)),
    drawn_rules,
)


@examples(300)
@given(rules_with_needless_states, st.integers(0, 1000), st.sampled_from([0.2, 0.35]))
def test_pruning_needless_states_changes_no_answer(rule, seed, density):
    grid = gg.Grid(noise((13, 15), density, seed))
    expected = gg.distance_field(grid, rule, engine="scipy")
    with mock.patch.object(general, "_is_worth_pruning", return_value=True):
        np.testing.assert_allclose(gg.distance_field(grid, rule), expected, rtol=1e-12)
        for goal in [(12, 14), (12, 3), (5, 9)]:
            route, cost = gg.shortest_path(grid, rule, goal=goal), gg.distance(grid, rule, goal=goal)
            assert (np.inf if cost is None else cost) == pytest.approx(expected[goal], rel=1e-12)
            assert (route and route.cost) == cost


def test_the_margin_that_one_heading_needs_over_another_is_the_cost_of_turning():
    table = gg.transition_table(gg.Grid(["01"]), gg.TurnCosts(move=100, turn=500))
    up, left, down = (table.states.index(move) for move in [(-1, 0), (0, -1), (1, 0)])
    margins = dominance_margins(
        table, np.array(table.costs, float)[table.cost_index], np.zeros(len(table.states))
    )
    assert margins[up, [up, left, down]].tolist() == [0, 500, 1000]


class Sideways(gg.Rule):
    """A random table of side steps, in which most entries are alike so that there are long floods."""

    initial = 0

    def __init__(self, seed):
        draw = self.draw = random.Random(seed)
        self.moves = tuple(draw.sample([*gg.FOUR, gg.WAIT], draw.choice([2, 4, 5, 5])))
        self.states, self.costs = (
            draw.choice([1, 2, 3, 7]),
            draw.choice([[1], [0, 1], [2, 2, 2, 3], [1, 1, 9]]),
        )
        self.reads = [draw.random() < share for share in (0.3, 0.2)]
        self.outcomes = {}

    def step(self, state, move, here, there):
        key = state, self.reads[0] and move, self.reads[1] and here.wall, there.symbol
        if key not in self.outcomes:
            draw = self.draw
            outcome = draw.choice([state, draw.randrange(self.states)]), draw.choice(self.costs)
            self.outcomes[key] = None if there.symbol != "0" and draw.random() < 0.5 else outcome
        return self.outcomes[key]

    def accepts(self, state):
        return state != 1


@examples(300)
@given(
    st.integers(0, 10**6),
    st.sampled_from([1, 7, 8, 9, 20]),
    st.sampled_from([1, 8, 17, 33]),
    st.integers(1, 2),
)
def test_every_kernel_gives_every_field(seed, rows, cols, ends):
    numbers = np.random.default_rng(seed)
    cells, rule = numbers.choice(3, (rows, cols), p=(0.75, 0.2, 0.05)), Sideways(seed)
    starts, goals = numbers.integers(0, (rows, cols), (2, ends, 2))
    cells[tuple(starts.T)] = 0
    query = query_for(gg.Grid(cells, wall="1"), rule, starts, goals, limit=[None, 25][seed % 2])
    for question in ("distance", "field", "state_fields", "cost_to_go"):
        expected = getattr(engine_for("scipy", query), question)()
        for name, kernel in forced_kernels(query, question):
            np.testing.assert_array_equal(getattr(kernel, question)(), expected, f"{name} {question}")


@pytest.mark.parametrize("family", ["empty", "noise", "rooms", "maze"])
@pytest.mark.parametrize("rule", [gg.TurnCosts(0, 1), gg.DayAndNight(2), gg.Terrain({0: 2, 1: 5})], ids=repr)
def test_larger_maps_of_each_family(family, rule):
    grid = gg.Grid(make_map(family, (141, 150), seed=1))
    for call in (gg.distance, gg.distance_field, gg.state_fields, gg.cost_to_go):
        np.testing.assert_equal(call(grid, rule), call(grid, rule, engine="scipy"))

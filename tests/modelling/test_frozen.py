"""A table, a curve and a prepared grid stay as they were, whatever happens to the rule."""

import gc
import pickle
import threading
import weakref

import numpy as np
import pytest
from sample_rules import ENGINES

import gridgraph as gg
from gridgraph import prepared

GRID = gg.Grid(["010", "000"], data={"height": [[1, 2, 3], [4, 5, 6]]})


def fare_class():
    class Fare(gg.Rule):
        rate = 1
        weighed = staticmethod(lambda: None)

        def step(self, state, move, here, there):
            return None if there.wall else (state, self.rate)

        def weight(self, move, here, there):
            self.weighed()
            return self.rate * there.height

    return Fare


@pytest.mark.parametrize("on_class", [False, True])
@pytest.mark.parametrize("wrapped", [lambda rule: rule, lambda rule: gg.AtMost(1, rule), gg.combine])
def test_a_table_keeps_the_old_answer_on_every_grid_and_in_every_call(on_class, wrapped):
    rule, other = fare_class()(), gg.Grid(["00"], data={"height": [[1, 8]]})
    table = gg.transition_table(GRID, wrapped(rule))
    before = gg.distance(GRID, wrapped(rule)), gg.tradeoff(GRID, rule=wrapped(rule))
    (type(rule) if on_class else rule).rate = 10
    assert {gg.distance(GRID, table, engine=engine) for engine in ENGINES} == {before[0]}
    assert gg.tradeoff(GRID, rule=table) == before[1]
    assert gg.cross_validate(GRID, table).ok
    assert (gg.distance(other, table), gg.distance(other, rule)) == (9, 90)


def test_a_rule_that_cannot_be_copied_still_has_a_table():
    rule = fare_class()()
    rule.lock = threading.Lock()
    table = gg.transition_table(GRID, rule)
    rule.rate = 10
    assert gg.distance(gg.Grid(GRID), table) == 18


class Walk(gg.Rule):
    rate = 1

    def successors(self, grid, here, state, cost):
        return [(there, state, cost + self.rate) for there in grid.neighbours(here) if not grid.walls[there]]


@pytest.mark.parametrize("rule", [fare_class()(), Walk()], ids=["weight", "successors"])
def test_a_points_route_has_the_points_cost_after_the_rule_changes(rule):
    curve = gg.tradeoff(GRID, goal=(0, 2), rule=rule)
    rule.rate = 7
    assert [(point.route().states[-1][0], point.route().cost) for point in curve] == curve
    assert len(curve) == 2


def test_a_grid_weighs_a_table_once():
    calls, rule = [], fare_class()()
    rule.weighed = lambda: calls.append(1)
    table = gg.transition_table(GRID, rule)
    for call in (gg.distance, gg.shortest_path, gg.distance_field, gg.policy):
        call(GRID, table)
    assert len(calls) == len(gg.FOUR)


def test_what_a_grid_keeps_is_bounded_and_goes_with_it(monkeypatch):
    grid = gg.Grid(GRID)
    monkeypatch.setattr(prepared, "_MOST_BYTES_KEPT", 2 * 8 * 4 * 6)
    tables = [gg.transition_table(grid, fare_class()()) for _ in range(3)]
    assert list(grid._prepared) == tables[1:]
    for k in range(20):
        gg.distance(grid, gg.BreakWalls(k))
    assert len(grid._prepared) == prepared._MOST_KEPT
    gc.disable()
    try:
        kept = weakref.ref(next(iter(grid._prepared.values())))
        del grid
        assert kept() is None
    finally:
        gc.enable()


def test_equal_machines_share_their_plans_but_not_their_states_names():
    def rule(initial):
        return type("Same", (gg.Rule,), {"initial": initial, "step": lambda self, state, *_: (state, 1)})()

    machines = [prepared.prepare(GRID, rule(initial)).machine for initial in ((1,), (1,), (True,))]
    assert machines[0] is machines[1]
    assert machines[2].states[0][0] is True


def test_a_table_pickles_and_knows_its_axes():
    table = pickle.loads(pickle.dumps(gg.transition_table(GRID, gg.BreakWalls(1))))
    assert gg.distance(GRID, table, goal=(0, 2)) == 2
    with pytest.raises(gg.GridGraphError, match="made for a flat grid"):
        gg.distance(gg.Grid(np.zeros((2, 1, 1), int)), table)

"""A table, a curve and a prepared grid stay as they were, whatever happens to the rule."""

import dataclasses
import gc
import pickle
import threading
import weakref
from collections import namedtuple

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


@pytest.mark.parametrize("held", [threading.Lock(), {}.keys()])
def test_a_rule_that_cannot_be_copied_still_has_a_table(held):
    rule = fare_class()()
    rule.held = held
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
    assert list(grid._prepared)[: -prepared._MOST_KEPT] == tables[1:]
    gg.transition_table(grid, gg.combine(gg.Raster("height", gg.SIXTEEN)))  # It is too large to keep.
    assert list(grid._prepared)[: -prepared._MOST_KEPT] == tables[1:]
    gc.disable()
    try:
        kept = weakref.ref(next(iter(grid._prepared.values())))
        del grid
        assert kept() is None
    finally:
        gc.enable()


def test_passing_a_routes_grid_back_in_keeps_nothing_more():
    grids = [gg.Grid(GRID)]
    for _ in range(5):
        grids.append(gg.shortest_path(grids[-1], gg.BreakWalls(1)).grid)
    assert len(set(map(id, grids))) <= 2


@dataclasses.dataclass(frozen=True)
class Noted:
    note: int = dataclasses.field(compare=False, repr=False)


def staying_in(initial):
    return type("Same", (gg.Rule,), {"initial": initial, "step": lambda self, state, *_: (state, 1)})()


@pytest.mark.parametrize("make", [lambda n: (n,), lambda n: frozenset([n]), Noted, lambda n: n << 20_000])
def test_equal_machines_share_their_plans(make):
    first, second = (prepared.prepare(GRID, staying_in(make(1))).machine for _ in range(2))
    assert first is second


@pytest.mark.parametrize(
    "states",
    [
        [(1,), (True,), (1.0,)],
        [Noted(1), Noted(2)],
        [namedtuple("Redefined", "count")(0) for _ in range(2)],
    ],
)
def test_a_route_has_its_own_rules_states_and_not_equal_ones(states):
    for state in states:
        found = gg.shortest_path(GRID, staying_in(state)).states[0]
        assert type(found) is type(state)
        assert (repr(found), getattr(found, "note", None)) == (repr(state), getattr(state, "note", None))


@dataclasses.dataclass(frozen=True, eq=False)
class Priced(gg.Move):
    price: int = 1


def test_weight_is_given_its_own_rules_moves_and_not_equal_ones():
    class ByWeight(gg.Rule):
        def weight(self, move, here, there):
            return move.price

    rule = ByWeight()
    for price in (1, 5):
        rule.moves = Priced(0, 1, price=price), Priced(1, 0, price=price)
        assert gg.distance(GRID, rule) == 3 * price


@pytest.mark.parametrize("engine", ENGINES)
def test_equal_moves_that_do_different_things_are_both_kept(engine):
    class ByStep(gg.Rule):
        moves = Priced(0, 1, price=5), Priced(0, 1, price=2)

        def step(self, state, move, here, there):
            return move.price, move.price

    route = gg.shortest_path(gg.Grid(["000"]), ByStep(), engine=engine)
    assert (route.cost, route.states) == (4, (None, 2, 2))


@pytest.mark.parametrize("on_class", [False, True])
@pytest.mark.parametrize("vehicle", [object(), type("Vehicle", (), {})(), Noted(1)])
def test_a_table_shares_the_objects_that_its_rule_knows_by_identity(vehicle, on_class):
    class Drive(gg.Rule):
        def weight(self, move, here, there):
            return self.fares["day"][0] if self.fleet[0] is vehicle else 100

    rule = Drive()
    holder = Drive if on_class else rule
    holder.fleet, holder.fares = [vehicle], {"day": np.array([2])}
    table = gg.transition_table(GRID, rule)
    rule.fleet[0], rule.fares["day"][0] = None, 50
    assert (gg.distance(GRID, table), gg.distance(gg.Grid(GRID), table)) == (6, 6)


def test_each_grid_of_a_batch_decides_how_a_weight_treats_its_walls():
    class Dig(gg.Rule):
        def step(self, state, move, here, there):
            return state, 1

        def weight(self, move, here, there):
            return np.where(there.wall, there.hardness, 0)

    grids = [gg.Grid(["010"], data={"hardness": [[0, hardness, 0]]}) for hardness in (np.inf, 7)]
    rule = gg.AtMost(1, Dig())
    alone = [gg.distance(grid, rule) for grid in grids]
    assert alone[1] == 9
    assert gg.distance_many(grids, rule).tolist() == alone
    assert gg.distance_many(grids[::-1], rule).tolist() == alone[::-1]


def test_a_table_pickles_and_knows_its_axes():
    table = pickle.loads(pickle.dumps(gg.transition_table(GRID, gg.BreakWalls(1))))
    assert gg.distance(GRID, table, goal=(0, 2)) == 2
    with pytest.raises(gg.GridGraphError, match="made for a flat grid"):
        gg.distance(gg.Grid(np.zeros((2, 1, 1), int)), table)

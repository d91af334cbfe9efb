"""When a rule is asked, and when its answers are used again: never stale, and never needlessly."""

import dataclasses
import sys
from collections import Counter
from importlib import import_module

import numpy as np
import pytest
from sample_rules import ENGINES, noise

import gridgraph as gg

GRID = gg.Grid(["0010", "0110", "0000"])
SETTINGS = {"fare": 1}


class Fare:
    def __init__(self):
        self.amount = SETTINGS["fare"]


@dataclasses.dataclass
class Ticket:
    amount: int = dataclasses.field(default_factory=lambda: SETTINGS["fare"])


def rule_of(step, **members):
    return type("Own", (gg.Rule,), {"step": staticmethod(step), **members})()


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("helper", [Fare, Ticket])
@pytest.mark.parametrize("wrapped", [lambda rule: rule, gg.combine, lambda rule: gg.AtMost(9, rule)])
def test_a_global_that_only_a_helper_reads_is_never_stale(monkeypatch, engine, helper, wrapped):
    rule = wrapped(rule_of(lambda state, *_: (state, helper().amount)))
    assert gg.distance(GRID, rule, engine=engine) == 5
    monkeypatch.setitem(SETTINGS, "fare", 3)
    assert gg.distance(GRID, rule, engine=engine) == 15


def test_a_module_that_step_imports_is_never_stale(tmp_path, monkeypatch):
    (tmp_path / "ferry").mkdir()
    (tmp_path / "ferry" / "__init__.py").write_text(
        "import gridgraph as gg\n"
        "class Ferry(gg.Rule):\n"
        "    def step(self, state, move, here, there):\n"
        "        from . import prices\n"
        "        return state, prices.FARE\n"
    )
    (tmp_path / "ferry" / "prices.py").write_text("FARE = 1\n")
    monkeypatch.syspath_prepend(tmp_path)
    rule = import_module("ferry").Ferry()
    assert gg.distance(GRID, rule) == 5
    import_module("ferry.prices").FARE = 3
    assert gg.distance(GRID, rule) == 15
    del sys.modules["ferry"], sys.modules["ferry.prices"]


class Priced(gg.Rule):
    def __init__(self, prices, scale):
        self.prices, self.scale = prices, np.array(scale)

    def step(self, state, move, here, there):
        return state, self.prices[there.symbol]

    def weight(self, move, here, there):
        return self.scale[0] * there.cost


def setting(path, value):
    def change(rule):
        *owners, name = path.split(".")
        for owner in owners:
            rule = rule.rules[int(owner)] if owner.isdigit() else getattr(rule, owner)
        setattr(rule, name, value)

    return change


ONES = {"0": 1, "1": 1}
# A rule, a change to it, and a new rule that is the same as the changed one.
CHANGES = [
    (lambda: gg.BreakWalls(0), setting("k", 2), gg.BreakWalls(2)),
    (lambda: gg.BreakWalls(1), setting("moves", gg.EIGHT), gg.BreakWalls(1, moves=gg.EIGHT)),
    (gg.FewestWalls, setting("unbreakable", "1"), gg.FewestWalls(unbreakable="1")),
    (gg.TurnCosts, setting("turn", 9), gg.TurnCosts(turn=9)),
    (gg.TurnCosts, setting("initial", gg.Move(0, -1)), gg.TurnCosts(heading=(0, -1))),
    (gg.Raster, setting("charge", "entered"), gg.Raster(charge="entered")),
    (gg.Octile, setting("moves", gg.FOUR[2:]), gg.BreakWalls(0, moves=gg.FOUR[2:])),
    (lambda: gg.Terrain(ONES), lambda rule: rule.costs.update({"1": 4}), gg.Terrain({0: 1, 1: 4})),
    (
        lambda: gg.Terrain(ONES, moves=list(gg.FOUR)),
        lambda rule: rule.moves.extend(gg.KNIGHT),
        gg.Terrain(ONES, moves=gg.FOUR + gg.KNIGHT),
    ),
    (lambda: gg.AtMost(0, gg.Raster()), setting("k", 7), gg.AtMost(7, gg.Raster())),
    (lambda: gg.AtMost(1, gg.Raster()), setting("entering", "wet"), gg.AtMost(1, gg.Raster(), "wet")),
    (lambda: gg.AtMost(5, gg.TurnCosts()), setting("rule.turn", 9), gg.AtMost(5, gg.TurnCosts(turn=9))),
    (
        lambda: gg.combine(gg.Raster(), gg.TurnCosts()),
        setting("1.move", 4),
        gg.combine(gg.Raster(), gg.TurnCosts(move=4)),
    ),
    (
        lambda: Priced(dict(ONES), [1]),
        lambda rule: rule.prices.update({"1": 8}),
        Priced({"0": 1, "1": 8}, [1]),
    ),
    (lambda: Priced(ONES, [1]), lambda rule: rule.scale.fill(2), Priced(ONES, [2])),
]


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize(("build", "change", "changed"), CHANGES)
def test_a_change_to_a_rule_takes_effect_and_touches_no_other(engine, build, change, changed):
    data = {"cost": np.arange(12).reshape(3, 4) % 5, "wet": np.eye(3, 4, 1, bool)}
    grid, rule = gg.Grid(GRID, data=data), build()
    before = gg.distance_field(grid, rule, engine=engine)
    change(rule)
    after = gg.distance_field(grid, rule, engine=engine)
    assert not np.array_equal(after, before)
    assert np.array_equal(after, gg.distance_field(grid, changed))
    assert np.array_equal(gg.distance_field(grid, build(), engine=engine), before)


def test_equal_settings_of_another_type_keep_their_own_kind_of_answer():
    assert [type(gg.distance(GRID, gg.TurnCosts(move))) for move in (1, 1.0, 1)] == [int, float, int]


@pytest.mark.parametrize(
    "is_cheap",
    [
        lambda here, there: here is there,
        lambda here, there: id(here) == id(there),
        lambda here, there: here == there,
        lambda here, there: len({here, there}) == 1,
        lambda here, there: type(here) is type(there) and isinstance(here, gg.Cell) and here in (there,),
    ],
)
@pytest.mark.parametrize("wrapped", [lambda rule: rule, gg.combine, lambda rule: gg.AtMost(9, rule)])
def test_a_rule_that_compares_its_two_cells_gets_the_cost_that_it_states(is_cheap, wrapped):
    rule = wrapped(rule_of(lambda state, move, here, there: (state, 1 if is_cheap(here, there) else 10)))
    report = gg.cross_validate(gg.Grid(["00110"]), rule)
    assert (report.ok, report.answer) == (True, 22)


def test_the_cell_left_is_a_cell_even_if_it_is_never_read():
    rule = rule_of(lambda state, move, here, there: (state, 1 if type(here) is gg.Cell else 10))
    assert gg.distance(GRID, rule) == 5


class Recorded(gg.Rule):
    """A wall costs more after another wall. It counts how often each question is put to it."""

    initial = False
    moves = gg.FOUR[::-1]

    def __init__(self, reads_here):
        self.reads_here, self.asked = reads_here, Counter()

    def step(self, state, move, here, there):
        left = here.symbol if self.reads_here else here is there
        self.asked[state, move, left, there.symbol] += 1
        return there.wall, 1 + there.wall * (2 + state)


def in_many_grids(grid, rule):
    # They are large enough to go to several threads, and some lack a symbol.
    grids = [noise((150, 150), 0.3 * (seed % 2), seed) for seed in range(50)]
    return gg.distance_many(grids, rule, goal=(3, 3), workers=3)


def as_a_stack(grid, rule):
    return gg.distance_many(np.array([grid.walls] * 5), rule)


def in_many_pairs(grid, rule):
    return gg.distance_pairs(grid, rule, [(0, 0)] * 4, [(2, col) for col in range(4)])


def as_a_matrix(grid, rule):
    return gg.state_graph(grid, rule).to_scipy().toarray()


def all_ties(grid, rule):
    best = gg.best_routes(grid, rule)
    return [best.cost, best.count, next(iter(best))]


def on_scipy(grid, rule):
    return gg.shortest_path(grid, rule, engine="scipy")


def on_networkx(grid, rule):
    return gg.shortest_path(grid, rule, engine="networkx")


CALLS = [
    *(gg.distance, gg.shortest_path, gg.distance_field, gg.state_fields, gg.cost_to_go, gg.policy, all_ties),
    *(on_scipy, on_networkx, as_a_matrix, in_many_grids, as_a_stack, in_many_pairs),
]


def as_a_curve(grid, rule):
    return gg.tradeoff(grid, rule=rule)


def compared(grid, rule):
    return gg.compare(grid, rule).ok


def validated(grid, rule):
    report = gg.cross_validate(grid, rule)
    return report.ok, report.answer


@pytest.mark.parametrize("reads_here", [False, True])
@pytest.mark.parametrize("call", [*CALLS, compared])
def test_one_call_asks_each_question_once(call, reads_here):
    rule = Recorded(reads_here)
    call(GRID, rule)
    assert set(rule.asked.values()) == {1}


@pytest.mark.parametrize("call", CALLS)
def test_a_budget_does_not_multiply_the_questions(call):
    small, large = Recorded(False), Recorded(False)
    call(GRID, gg.AtMost(1, small))
    call(GRID, gg.AtMost(6, large))
    assert small.asked == large.asked
    assert max(large.asked.values()) <= 3  # Finding how it treats walls asks some again.


@pytest.mark.parametrize("call", CALLS)
@pytest.mark.parametrize("wrapped", [lambda rule: rule, lambda rule: gg.AtMost(2, rule)])
def test_a_table_asks_its_rule_nothing_more(call, wrapped):
    rule = Recorded(True)
    table = gg.transition_table(GRID, wrapped(rule))
    rule.asked.clear()
    call(GRID, table)
    assert not rule.asked


@pytest.mark.parametrize("call", [*CALLS, as_a_curve, compared, validated])
@pytest.mark.parametrize(
    "rule", [Recorded(True), gg.BreakWalls(2), gg.AtMost(5, gg.TurnCosts()), gg.FewestWalls()], ids=repr
)
def test_a_table_gives_what_its_rule_does(call, rule):
    np.testing.assert_equal(call(GRID, gg.transition_table(GRID, rule)), call(GRID, rule))


def test_a_table_weighs_each_grid_by_its_own_numbers():
    table = gg.transition_table(gg.Grid.from_costs([[1, np.nan]]), gg.Raster(charge="entered"))
    assert [gg.distance(gg.Grid.from_costs([[1, cost]]), table) for cost in (3, 0.5, np.inf)] == [
        3,
        0.5,
        None,
    ]


@pytest.mark.parametrize(
    "call", [gg.distance, gg.cost_to_go, gg.policy, as_a_matrix, in_many_pairs, as_a_curve]
)
@pytest.mark.parametrize(
    ("grid", "message"),
    [(gg.Grid(["0020"] * 3, wall=1), "the symbol '2'"), (gg.Grid(GRID, wall=[]), "'1' with other walls")],
)
def test_a_table_refuses_a_grid_with_other_kinds_of_cell(call, grid, message):
    with pytest.raises(gg.GridGraphError, match=message):
        call(grid, gg.transition_table(GRID, gg.TurnCosts()))

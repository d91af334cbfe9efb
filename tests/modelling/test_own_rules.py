"""Users' own rules: what they may do, what is refused, and that a table is never stale."""

import math
import types
from dataclasses import dataclass
from fractions import Fraction

import numpy as np
import pytest
from sample_rules import ENGINES, Flat, Tolls

import gridgraph as gg
from gridgraph.io.rule_files import load_rule

ROW = gg.Grid(["0000"])
PRICE = 1
PRICES = {"0": 1}
SETTINGS = types.SimpleNamespace(price=1)


def rule_from(step, **members):
    return type("Mine", (gg.Rule,), {"step": lambda self, *arguments: step(*arguments), **members})()


@pytest.mark.parametrize("engine", ENGINES)
def test_any_hashable_state_and_any_offset(engine):
    @dataclass(frozen=True)
    class Pack:
        seen: frozenset

    def step(state, move, here, there):
        return Pack(state.seen | {there.symbol}), 0 if move == gg.WAIT else 2

    moves = [gg.Move(0, 3), (0, -1), gg.WAIT, gg.Move(10**30, 0)]
    rule = rule_from(
        step, moves=moves, initial=Pack(frozenset()), accepts=lambda self, state: "b" in state.seen
    )
    route = gg.shortest_path(gg.Grid(["..b."], wall=""), rule, goal=(0, 1), engine=engine)
    assert (route.cost, route.path[:, 1].tolist()) == (6, [0, 3, 2, 1])
    assert route.states[-1] == Pack(frozenset(".b"))


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize(
    "cost", [0, True, 2**31, 2**50 + 1, np.int8(127), 0.1, -0.0, np.float32(0.5), Fraction(1, 4)]
)
def test_whole_costs_give_ints_and_real_costs_floats(engine, cost):
    found = gg.distance(ROW, Flat(cost), engine=engine)
    whole = isinstance(cost, int | np.integer)
    assert type(found) is (int if whole else float)
    assert found == (3 * int(cost) if whole else pytest.approx(3 * float(cost)))


@pytest.mark.parametrize(
    ("cost", "exact"),
    [(2**53 + 1, ("native", "networkx")), (2**61 + 1, ("networkx",)), (10**40 + 1, ("networkx",))],
)
def test_a_huge_whole_cost_is_exact_or_refused(cost, exact):
    for engine in ENGINES:
        if engine in exact:
            assert gg.distance(ROW, Flat(cost), engine=engine) == 3 * cost
        else:
            with pytest.raises(gg.GridGraphError, match="networkx"):
                gg.distance(ROW, Flat(cost), engine=engine)


@pytest.mark.parametrize("engine", ENGINES)
def test_a_huge_cost_that_is_never_paid_does_no_harm(engine):
    rule = rule_from(lambda state, move, here, there: (state, 10**30 if there.wall else 1))
    assert gg.distance(gg.Grid(["01", "00"]), rule, engine=engine) == 2


@pytest.mark.parametrize(
    ("outcome", "message"),
    [
        ((0, -1), "negative"),
        ((0, math.nan), "NaN"),
        ((0, math.inf), "infinite"),
        ((0, "1"), "whole or real number"),
        ((0, None), "whole or real number"),
        ((0, 10**400), "past the limit"),
        (([], 1), "hashable"),
        (1, r"must return \(next state, cost\)"),
        (False, "must return"),
        ((0, 1, 2), "must return"),
        (np.array([0, 1]), "must return"),
    ],
)
def test_a_bad_result_names_the_state_move_and_symbols(outcome, message):
    rule = rule_from(
        lambda state, move, here, there: outcome if there.wall and move.dc > 0 else (state, 1), initial=7
    )
    with pytest.raises(
        ValueError, match=rf"state 7 with Move\(0, 1\) from '0' to '1', returned .*{message}"
    ) as caught:
        gg.distance(gg.Grid(["01"]), rule)
    assert isinstance(caught.value, gg.GridGraphError)


@pytest.mark.parametrize(
    "grow",
    [lambda n, move: n + 1, lambda n, move: 2 * n + 1, lambda n, move: (n, 1), lambda n, move: f"{n}{move}"],
)
def test_states_that_never_end_are_refused_a_table(grow):
    rule = rule_from(lambda state, move, here, there: (grow(state, move), 1), initial=0)
    with pytest.raises(
        gg.GridGraphError, match=r"(?s)Mine.step, in state .* with Move.* from '0' to '0'.* states"
    ):
        gg.transition_table(ROW, rule)


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        (gg.Rule(), "must define step"),
        (Tolls, r"write Tolls\(...\)"),
        (1, "expected a Rule"),
        (Flat(1, []), "moves must be"),
        (Flat(1, gg.Move(0, 1)), "moves must be"),
        (Flat(1, [(0.5, 1)]), "whole numbers"),
        (rule_from(lambda *_: 1 / 0), "ZeroDivisionError"),
        (rule_from(lambda *_: None, initial=[]), "hashable"),
        (rule_from(lambda *_: None, accepts=lambda: True), "accepts"),
    ],
)
def test_a_broken_rule_is_explained(rule, message):
    with pytest.raises(gg.GridGraphError, match=message):
        gg.distance(ROW, rule)


def swallowing(here, there):
    try:
        return here.symbol == there.symbol
    except BaseException:
        return True


@pytest.mark.parametrize(
    "same",
    [
        lambda here, there: here.symbol == there.symbol,
        lambda here, there: there == here,
        lambda here, there: here in {there},
        lambda here, there: str(here) == f"{there}",
        lambda here, there: isinstance(here, gg.Cell) and here.wall == there.wall,
        swallowing,
    ],
)
def test_every_way_of_looking_at_the_cell_left_is_noticed(same):
    rule = rule_from(lambda state, move, here, there: (state, 0 if same(here, there) else 1))
    assert gg.distance(gg.Grid(["001100"]), rule) == 2


def test_step_is_not_asked_about_a_cell_that_cannot_be_stood_on():
    rule = rule_from(lambda state, move, here, there: None if there.wall else (state, int(here.symbol)))
    assert gg.distance(gg.Grid(["5#", "27"], wall="#"), rule) == 7


def helper_price():
    return PRICE


def test_no_change_to_what_a_rule_reads_gives_a_stale_answer(monkeypatch):
    closed, array = [1], np.ones(1, int)

    class Reader(gg.Rule):
        shared = 1

        def step(self, state, move, here, there):
            return state, self.own[0] * self.shared * closed[0] * array[0] * PRICES[
                there.symbol
            ] * helper_price()

    rule = Reader()
    rule.own = [1]
    changes = [
        lambda: setattr(rule, "own", [2]),
        lambda: rule.own.insert(0, 4),
        lambda: setattr(Reader, "shared", 2),
        lambda: closed.insert(0, 2),
        lambda: array.fill(2),
        lambda: monkeypatch.setitem(PRICES, "0", 2),
        lambda: monkeypatch.setitem(globals(), "PRICE", 2),
    ]
    for doublings, change in enumerate(changes):
        assert gg.distance(ROW, rule) == 3 * 2**doublings
        change()
    assert gg.distance(ROW, rule) == 3 * 2 ** len(changes)


def test_a_rule_that_reads_an_opaque_object_is_tabulated_afresh(monkeypatch):
    rule = rule_from(lambda state, move, here, there: (state, SETTINGS.price))
    assert gg.distance(ROW, rule) == 3
    monkeypatch.setattr(SETTINGS, "price", 2)
    assert gg.distance(ROW, rule) == 6


@pytest.mark.parametrize("engine", ENGINES)
def test_changing_a_built_in_rule_or_the_source_array(engine):
    cells, rule = np.array([[0, 1, 1, 0]], np.uint8), gg.BreakWalls(1)
    grid = gg.Grid(cells)
    cells[:] = 0
    assert gg.distance(grid, rule, engine=engine) is None
    rule.k = 2
    assert gg.distance(grid, rule, engine=engine) == 3
    with pytest.raises(gg.GridGraphError, match="negative"):
        rule.k = -1


def test_a_rule_is_loaded_from_a_file(tmp_path):
    file = tmp_path / "my rules.py"
    file.write_text(
        "import gridgraph as gg\n"
        "class Seven(gg.Rule):\n"
        "    def step(self, state, move, here, there): return state, 7\n"
        "class Needy(gg.Rule):\n"
        "    def __init__(self, k): pass\n"
        "two, number = gg.BreakWalls(2), 3\n"
    )
    assert gg.distance(ROW, load_rule(f"{file}:Seven")) == 21
    assert load_rule(f"{file}:two").k == 2
    for name, message in [
        ("Needy", "make an instance"),
        ("number", "not a gg.Rule"),
        ("Eight", "it has Seven"),
    ]:
        with pytest.raises(gg.GridGraphError, match=message):
            load_rule(f"{file}:{name}")
    file.write_text("pass\n1 / 0\n")
    for reference, message in [
        (f"{file}:A", "line 2: Zero"),
        (str(file), "FILE.py:NAME"),
        ("none.py:A", "cannot read"),
    ]:
        with pytest.raises(gg.GridGraphError, match=message):
            load_rule(reference)


def test_a_move_can_be_used_as_a_pair():
    prices = {(0, 1): 1, (1, 0): 10}
    rule = rule_from(
        lambda state, move, here, there: (state, prices[move]) if move[0] + move[1] > 0 else None
    )
    assert gg.distance(gg.Grid(["000", "000"]), rule) == 12
    assert tuple(gg.Move(1, 1, clear=((1, 0),))) == (1, 1) == gg.Move(1, 1) != gg.Move(1, 1, clear=((1, 0),))


def test_a_rule_that_is_itself_a_container_is_never_stale():
    class Priced(gg.Rule, dict):
        def step(self, state, move, here, there):
            return state, self["price"]

    rule = Priced(price=1)
    assert gg.distance(ROW, rule) == 3
    rule["price"] = 2
    assert gg.distance(ROW, rule) == 6

"""A rule with `step` that is tabulated on demand answers as its whole table does, and pays for no more."""

import math
import pickle
import random
from contextlib import contextmanager
from functools import partial
from string import ascii_lowercase
from unittest import mock

import brute_force
import numpy as np
import pytest
from effort import seeds
from sample_rules import ENGINES, Flat

import gridgraph as gg
from gridgraph.best.choice import chosen_route
from gridgraph.best.lengths import length_of
from gridgraph.engines.query import OnDemandQuery
from gridgraph.engines.tours import quickest_query
from gridgraph.errors import LimitError, RuleError
from gridgraph.machines import tabulate
from gridgraph.machines.draft import Draft
from gridgraph.validate.certificate import route_fault


@contextmanager
def no_tables():
    """Every table is refused, and the built-in rules forget that afterwards."""
    with (
        mock.patch.object(Draft, "_go_on", side_effect=LimitError("no table")),
        mock.patch.object(tabulate, "_built_in_tabulators", {}),
    ):
        yield


class Clock(gg.Rule):
    """Counts the moves, for ever or round a dial. A route may end only at a given time."""

    initial = 0

    def __init__(self, due, dial=math.inf):
        self.due, self.dial, self.asked = due, dial, 0

    def step(self, state, move, here, there):
        self.asked += 1
        return None if there.wall else (state + 1 if state + 1 < self.dial else 0, 1)

    def accepts(self, state):
        return state == self.due


class CountedKeys(gg.KeysAndDoors):
    asked = 0

    def step(self, *question):
        self.asked += 1
        return super().step(*question)


def corridor(keys):
    """Each key lies before its door, so few of the sets can be held."""
    letters = ascii_lowercase[:keys]
    grid = gg.Grid(["." + "".join(key + key.upper() for key in letters) + "."], wall="#", markers=False)
    return grid, CountedKeys(letters)


def assert_same_answers(grid, rule, starts, goals, limit=None):
    """Against the whole table. Returns the distance."""
    table, question = gg.transition_table(grid, rule), {"start": starts, "limit": limit}
    expected = gg.shortest_path(grid, table, goal=goals, **question)
    field = gg.distance_field(grid, table, **question)
    with no_tables():
        query = quickest_query(grid, rule, starts, goals, limit)
        assert isinstance(query, OnDemandQuery)
        assert (route := chosen_route("native", query)) == gg.shortest_path(
            grid, rule, goal=goals, **question
        )
        asked = query.on_demand  # It goes by the moves that it has met in saying whether any is free.
        distance = gg.distance(grid, rule, goal=goals, **question)
        np.testing.assert_allclose(gg.distance_field(grid, rule, **question), field, rtol=1e-12)
    if expected is None:
        assert distance is route is None
        return None
    assert distance == route.cost == pytest.approx(expected.cost, rel=1e-12)
    assert isinstance(distance, int) or isinstance(expected.cost, float)
    assert route_fault(query.grid, query.rule, query.starts, query.goals, route, 1e-12) is None
    if (whole := quickest_query(grid, table, starts, goals)).has_free_moves and asked.has_free_moves:
        assert route.steps == expected.steps
    if whole.has_free_moves == asked.has_free_moves:
        assert length_of(route) == pytest.approx(length_of(expected))
    return distance


@pytest.mark.parametrize("seed", seeds(400))
def test_random_rules_answer_as_their_tables_and_the_brute_force(seed):
    puzzle, limit = brute_force.random_puzzle(seed), random.Random(seed).choice([None, None, 3, 7.5])
    distance = assert_same_answers(puzzle.world.grid(), puzzle.model.rule, puzzle.starts, puzzle.goals, limit)
    best = puzzle.best(puzzle.reached())
    assert distance == (best[0] if best and (limit is None or best[0] <= limit) else None)


@pytest.mark.parametrize("seed", seeds(120))
def test_random_rules_with_places_to_visit(seed):
    puzzle, draw = brute_force.random_puzzle(seed, depth=1), random.Random(seed)
    grid, rule = puzzle.world.grid(), puzzle.model.rule
    places = [tuple(draw.randrange(side) for side in grid.shape) for _ in range(3)]
    visit = gg.Visit(places, rule, at_least=draw.choice([None, 1, 2]))
    if not any(move.looks_away for move in rule.moves):
        visit = draw.choice([visit, gg.AtMost(1, visit, "wet"), gg.combine(visit)])
        assert_same_answers(grid, visit, puzzle.starts, puzzle.goals)
    with no_tables():
        report = gg.cross_validate(grid, visit, puzzle.starts, puzzle.goals)
    assert report.ok, report


@pytest.mark.parametrize("seed", seeds(160))
def test_random_rules_are_certified_without_a_table(seed):
    puzzle = brute_force.random_puzzle(1000 + seed)
    with no_tables():
        report = gg.cross_validate(puzzle.world.grid(), puzzle.model.rule, puzzle.starts, puzzle.goals)
    best = puzzle.best(puzzle.reached())
    assert report.ok, report
    assert report.answer == (best and best[0])


@pytest.mark.parametrize("seed", seeds(40))
def test_budgets_that_refill_or_count_crossings(seed):
    draw = np.random.default_rng(seed)
    cells = draw.choice(list("..f#"), (7, 7))
    cells[0, 0] = "."
    data = {"river": draw.random((7, 7)) < 0.4, "toll": draw.integers(0, 4, (7, 7))}
    grid, walk = gg.Grid(cells, wall="#", data=data), Flat(1, gg.OCTILE if seed % 2 else gg.EIGHT)
    fuel = gg.AtMost(
        4, walk, spending=lambda *_: 1, refilling=lambda state, move, here, there: there.symbol == "f"
    )
    for rule in fuel, gg.AtMost(1, walk, crossing="river"), gg.AtMost(7, fuel, "toll"):
        assert_same_answers(grid, rule, (0, 0), gg.BORDER if seed % 5 == 0 else (6, 6))


@pytest.mark.parametrize("seed", range(40))
def test_a_route_is_followed_without_a_table_as_with_one(seed):
    puzzle = brute_force.random_puzzle(2000 + seed)
    grid, rule = puzzle.world.grid(), puzzle.model.rule
    table = gg.transition_table(grid, rule)
    if not table.passed and (route := gg.shortest_path(grid, table, puzzle.starts, puzzle.goals)):
        with no_tables():
            followed = gg.follow(grid, rule, route)
        assert followed.cost == pytest.approx(route.cost) and len(followed.states) == len(route.states)


def by_identity(self, state, move, here, there):
    return state, 5 if move is self.moves[0] else 1


def by_closure(self, state, move, here, there):
    return state, 5 if any(move == (0, dc) for dc in (1, 2)) else 1


def by_locals(self, state, move, here, there):
    return state, 5 if locals()["move"].dc else 1


def by_packing(self, *question):
    return question[0], 5 if question[1].dc else 1


@pytest.mark.parametrize("step", [by_identity, by_closure, by_locals, by_packing])
def test_a_rule_is_asked_about_each_move_however_it_reads_that(step):
    rule = type("Sideways", (gg.Rule,), {"step": step, "moves": (gg.Move(0, 1), gg.Move(1, 0))})()
    assert assert_same_answers(gg.Grid(["00", "00"]), rule, (0, 0), (1, 1)) == 6


@pytest.mark.parametrize("seed", seeds(12))
@pytest.mark.parametrize(
    ("spending", "reads_state"),
    [
        (lambda *_: 1, False),
        (lambda state, move, here, there: 1 + (move.dr > 0), False),
        (lambda state, move, here, there: len(state[0]), True),
        (lambda *question: len(question[0][0]), True),
        (partial(lambda scale, state, *_: scale * len(state[0]), 1), True),
    ],
)
def test_a_budget_keeps_the_places_apart_unless_it_reads_them(spending, reads_state, seed):
    cells = np.random.default_rng(seed).choice(list("..ff#"), (4, 4))
    cells[0, 0] = "."
    grid, visit = gg.Grid(cells, wall="#"), gg.Visit([(0, 3), (2, 1), (3, 0)], Flat(1), at_least=2)
    packed = gg.AtMost(4, visit, spending=spending, refilling=lambda *question: question[3].symbol == "f")
    rule = gg.AtMost(
        4, visit, spending=spending, refilling=lambda state, move, here, there: there.symbol == "f"
    )
    with no_tables():
        assert (quickest_query(grid, rule).ground.draft.errands is None) == reads_state
    assert assert_same_answers(grid, rule, (0, 0), (3, 3)) == gg.distance(grid, packed, (0, 0), (3, 3))


def test_the_certificate_catches_an_entry_that_is_not_the_rules():
    grid, rule = corridor(20)
    real = tabulate.Transcript.__init__

    def through_doors(transcript, *arguments):
        real(transcript, *arguments)
        transcript.step = lambda *question: (outcome := rule.step(*question)) and (outcome[0], 2)

    with mock.patch.object(tabulate.Transcript, "__init__", through_doors):
        report = gg.cross_validate(grid, rule)
    assert any(fault.startswith("certificate") for fault in report.faults)


@pytest.mark.parametrize("engine", ENGINES)
def test_rules_past_the_limits_of_a_table(engine):
    grid, rule = corridor(26)
    assert gg.distance(grid, rule, engine=engine) == 53
    assert gg.shortest_path(grid, rule, engine=engine).states[-1] == ascii_lowercase
    assert gg.distance_field(grid, rule, engine=engine).tolist() == [list(range(54))]


@pytest.mark.parametrize("keys", [gg.KeysAndDoors, CountedKeys])
def test_a_budget_opens_the_walls_for_a_rule_past_the_limits(keys):
    grid = gg.Grid([f".{ascii_lowercase}#Z#."], wall="#", markers=False)
    assert [gg.distance(grid, gg.AtMost(k, keys(ascii_lowercase))) for k in (1, 2)] == [None, 30]


def test_batches_past_the_limits_of_a_table():
    grid, rule = corridor(26)
    assert gg.distance_many([grid] * 3, rule).tolist() == [53] * 3
    assert gg.distance_pairs(grid, rule, [(0, 0), (0, 53)], [(0, 9), (0, 0)]).tolist() == [9, math.inf]
    pairs = pickle.loads(pickle.dumps(quickest_query(grid, rule)))
    assert pairs.graph.costs.max() == 53


def test_endless_states_get_their_answer_or_stop_at_max_states():
    grid = gg.Grid(["000"])
    assert gg.shortest_path(grid, Clock(70_000)).steps == 70_000
    assert gg.distance(grid, Clock(7), limit=100) is None
    with pytest.raises(LimitError, match=r"reached 500 states of Clock.*max_states"):
        gg.distance(grid, Clock(7), max_states=500)


def test_max_states_does_not_stop_a_rule_that_has_a_table():
    assert gg.distance(gg.Grid(["000"]), Clock(900, dial=1000), max_states=10) == 900


def test_a_small_search_does_not_pay_for_a_large_table():
    grid, rule = corridor(10)
    assert gg.distance(grid, rule) == 21
    assert rule.asked < 1500  # The table has 86,016 entries.


def test_a_table_asks_about_one_move_if_the_rule_ignores_moves():
    grid, few, many = gg.Grid(["01"]), Clock(1, dial=9), Clock(1, dial=9)
    many.moves = gg.EIGHT
    for rule in few, many:
        gg.transition_table(grid, rule)
    assert few.asked == many.asked


def test_a_large_search_gives_way_to_the_table():
    grid, rule = gg.Grid(np.zeros((40, 40), int)), Clock(due=1, dial=400)
    query = quickest_query(grid, rule)
    assert isinstance(query, OnDemandQuery)
    assert gg.engines.engine_for("native", query).distance() is None  # Its moves are even in number.
    assert query.ground.draft.machine is not None


def test_a_built_in_rule_that_is_asked_again_gets_its_table():
    grid, _ = corridor(6)
    with mock.patch.object(tabulate, "_built_in_tabulators", {}):
        on_demand = [isinstance(quickest_query(grid, gg.KeysAndDoors()), OnDemandQuery) for _ in range(2)]
    assert on_demand == [True, False]


def test_a_table_that_is_too_large_is_refused_before_it_is_filled():
    grid, rule = corridor(20)
    with pytest.raises(LimitError, match=r"table entries.*need no table"):
        gg.state_graph(grid, rule)
    assert rule.asked < 200_000  # The limit is 2,000,000 entries.


def test_a_tabulation_that_was_interrupted_begins_again():
    grid, rule = corridor(3)
    source = tabulate.Tabulator(rule)
    with mock.patch("gridgraph.machines.draft.FREE_ENTRIES", 0):
        source.on(grid, 0)
    interrupted = mock.patch("gridgraph.machines.draft.closure.Closure._row", side_effect=KeyboardInterrupt)
    with interrupted, pytest.raises(KeyboardInterrupt):
        source.on(grid)
    assert len(source.on(grid).machine.states) == 8


@pytest.mark.parametrize("cost", [2**53 + 1, 10**17 + 3, np.int64(2**55 + 1)])
def test_huge_whole_costs_are_exact(cost):
    grid, total = gg.Grid(["0000"]), 3 * int(cost)
    with no_tables():
        assert gg.distance(grid, Flat(cost)) == gg.shortest_path(grid, Flat(cost, gg.EIGHT)).cost == total
        assert gg.distance(grid, Flat(cost), limit=total) == total
        assert gg.distance(grid, Flat(cost), limit=total - 1) is None
        assert gg.cross_validate(grid, Flat(cost)).ok
        with pytest.raises(LimitError, match="a cost is past"):
            gg.distance(grid, Flat(int(cost) * 1000))


@pytest.mark.parametrize(
    "answer",
    [
        lambda here: 1 / 0,
        lambda here: here.depth,
        lambda here: (0, -1),
        lambda here: (0, math.nan),
        lambda here: (0, math.inf),
        lambda here: (0, 10**400),
        lambda here: (0, "1"),
        lambda here: ([], 1),
        lambda here: [0, 1],
        lambda here: (0, 1, 2),
        lambda here: False,
    ],
)
def test_a_faulty_step_gets_the_message_that_its_table_gives(answer):
    class Faulty(gg.Rule):
        moves = (gg.Move(0, 1),)

        def step(self, state, move, here, there):
            return answer(here) if there.symbol == "x" else (state, 1)

    grid = gg.Grid(["..x"], wall="#")
    with pytest.raises(RuleError) as expected:
        gg.transition_table(grid, Faulty())
    with no_tables(), pytest.raises(RuleError) as found:
        gg.distance(grid, Faulty())
    assert str(found.value) == str(expected.value)


@pytest.mark.parametrize("bad", [-2.0, math.nan])
def test_a_bad_weight_is_refused_only_on_a_move_that_is_allowed(bad):
    class Paying(gg.Rule):
        def weight(self, move, here, there):
            return there.fee

    data = {"fee": np.array([[1, 2, 3], [1, bad, 1]])}
    with pytest.raises(RuleError, match=f"weight is {bad}"), no_tables():
        gg.distance(gg.Grid(["000", "000"], data=data), Paying())
    with no_tables():
        assert repr(gg.distance(gg.Grid(["000", "010"], data=data), Paying())) == "6"

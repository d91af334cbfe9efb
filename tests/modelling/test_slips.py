"""A slip in a rule or a call is refused with its remedy, and what only looks like one is not."""

import itertools
import pickle

import numpy as np
import pytest
from sample_rules import ENGINES, Flat

import gridgraph as gg

GRID = gg.Grid(["010", "000"])


def rule_with(**members):
    return type("Own", (gg.Rule,), members)()


def blocked_if(test):
    return rule_with(step=lambda self, state, move, here, there: None if test(there) else (state, 1))


def walk(self, state, move, here, there):
    return None if there.wall else (state, 1)


def neighbours(self, grid, here, state, cost):
    return [(there, state, cost + 1) for there in grid.neighbours(here) if not grid.walls[there]]


def by_number(self, grid, here, state, cost):
    return [(there, state, cost + 1) for there in grid.neighbours(here) if grid.symbol(*there) != 1]


@pytest.mark.parametrize(
    ("rule", "remedy"),
    [
        (blocked_if(lambda there: there == "#"), r"compare its \.symbol"),
        (blocked_if(lambda there: there != 0), r"compare its \.symbol"),
        (blocked_if(lambda there: there in {"1"}), r"compare its \.symbol"),
        (blocked_if(lambda there: there), r"test its \.wall"),
        (blocked_if(lambda there: there.symbol == 1), 'compare it with "1"'),
        (blocked_if(lambda there: there.symbol not in (0, 2)), 'compare it with "0"'),
        (rule_with(successors=by_number), 'compare it with "1"'),
        (rule_with(weight=lambda self, move, here, there: 1 + (there == "1")), "put a mask in data"),
        (rule_with(step=walk, accept=lambda self, state: False), "rename it to accepts"),
        (rule_with(step=walk, weights=lambda self, *cells: 1), "rename it to weight"),
        (rule_with(step=walk, initial_state=0), "rename it to initial"),
        (rule_with(step=walk, MOVES=gg.EIGHT), "rename it to moves"),
        (rule_with(step=walk, accepts=lambda self, state: None), "return True or False"),
        (rule_with(successors=neighbours, accepts=lambda self, state: None), "return True or False"),
        (rule_with(successors=neighbours, moves=gg.EIGHT), "loop over self.moves"),
    ],
)
def test_a_slip_is_refused_alone_and_within_another_rule(rule, remedy):
    for whole in (rule, gg.AtMost(1, rule, "dry")):
        with pytest.raises(gg.GridGraphError, match=remedy):
            gg.distance(gg.Grid(GRID, data={"dry": GRID.walls & False}), whole)


def test_what_only_looks_like_a_slip_is_solved():
    class Helped(gg.Rule):
        initial = -1  # No symbol yet.

        def step(self, last, move, here, there):
            return (there.symbol, 1) if self.accept(there) or there.symbol == last else None

        def accept(self, cell):
            return not cell.wall

    class Knight(gg.Rule):
        moves = gg.KNIGHT

        def successors(self, grid, here, state, cost):
            yield from [((dr, dc), state, 1) for dr, dc in gg.KNIGHT if here == (0, 0) and (dr, dc) == (1, 2)]

    def around(rule, grid, here):
        landings = [(here[0] + dr, here[1] + dc) for dr, dc in rule.moves]
        return [there for there in landings if there in np.ndindex(grid.shape)]

    class Delegating(gg.Rule):
        moves = gg.EIGHT

        def successors(self, grid, here, state, cost):
            return [(there, state, cost + 1) for there in around(self, grid, here)]

    assert (gg.distance(GRID, Delegating()), gg.distance(gg.Grid(["000"]), Delegating())) == (2, 2)
    assert type(GRID.symbol(0, 0)) is str
    route = gg.shortest_path(GRID, Helped())
    assert (route.cost, pickle.loads(pickle.dumps(route)).states) == (3, (-1, "0", "0", "0"))
    assert gg.distance(GRID, Knight()) == 1


@pytest.mark.parametrize("late", [False, True])
def test_cross_validation_tells_when_successors_give_two_answers(late):
    seen = set()

    def marking(self, grid, here, state, cost):
        moves = [move for move in neighbours(self, grid, here, state, cost) if (here, move[0]) not in seen]
        seen.update((here, move[0]) for move in moves if not late or cost > 1)
        return moves

    report = gg.cross_validate(GRID, rule_with(successors=marking))
    assert not report.ok
    assert "two different answers" in str(report)


def test_equality_of_moves_is_transitive():
    moves = [gg.Move(0, 1, **more) for more in ({}, {"name": "run"}, {"clear": ((1, 0),)}, {"look": (1, 1)})]
    things = [(0, 1), (0, 0), gg.WAIT, gg.Move(0, 0, dz=1), gg.Portal("a"), gg.Move(0, 1), *moves]
    for first, second, third in itertools.product(things, repeat=3):
        assert not (first == second == third) or (first == third and hash(first) == hash(third))
    assert gg.Move(0, 1) == (0, 1)


@pytest.mark.parametrize("engine", ENGINES)
def test_a_state_that_starts_as_a_pair_is_no_named_move(engine):
    def step(self, last, move, here, there):
        return None if move == last and move.name == "run" else (move, 1 if move.name == "run" else 7)

    rule = rule_with(moves=[gg.Move(0, 1, name=name) for name in ("walk", "run")], initial=(0, 1), step=step)
    assert gg.distance(gg.Grid(["000000"]), rule, engine=engine) == 1 + 7 + 1 + 7 + 1


@pytest.mark.parametrize(
    "rule",
    [
        gg.BreakWalls(0),
        gg.Raster(),
        gg.KeysAndDoors(),
        gg.DayAndNight(),
        gg.AtMost(1, gg.TurnCosts(turn=0)),
        gg.combine(gg.FewestWalls(), gg.BreakWalls(1, moves=gg.SIX)),
        rule_with(step=walk),
    ],
    ids=repr,
)
def test_a_rule_that_sets_no_moves_steps_along_every_axis(rule):
    grid = gg.Grid.from_costs(np.ones((2, 3, 2)))
    assert gg.cross_validate(grid, rule).answer == 4
    assert gg.distance(grid, Flat(1, gg.FOUR)) is None


@pytest.mark.parametrize("engine", ENGINES)
def test_a_knights_move_of_sixteen_pays_for_the_cells_that_it_passes_over(engine):
    grid, rule = gg.Grid.from_costs([[1, 3, 90], [90, 3, 1]]), gg.Raster(moves=gg.SIXTEEN)
    assert gg.distance(grid, rule, engine=engine) == pytest.approx(5**0.5 * (1 + 3 + 3 + 1) / 4)
    assert gg.cross_validate(grid, rule).ok
    assert gg.distance(gg.Grid.from_costs([[1, np.nan, 1]] * 3), rule, engine=engine) is None


@pytest.mark.parametrize(
    ("call", "remedy"),
    [
        (lambda: gg.Raster(moves=(*gg.EIGHT, *gg.KNIGHT)), "SIXTEEN"),
        (lambda: gg.Raster(moves=[gg.Move(0, 2)]), 'charge="entered"'),
        (lambda: gg.KeysAndDoors("**", doors="", collect="**"), "names a symbol twice"),
        (lambda: gg.KeysAndDoors("ab", doors="DD"), "names a symbol twice"),
        (lambda: gg.state_graph(GRID, gg.BreakWalls(), limit=3), "use state_fields"),
        (lambda: gg.state_graph(GRID, gg.BreakWalls(), (9, 9)), "off the 2 x 3 grid"),
        (lambda: gg.distance(gg.Grid(["00"] * 3), Flat(1), goal=np.eye(3, 2, -1, int)), "could be a mask"),
    ],
)
def test_what_cannot_be_honoured_is_refused(call, remedy):
    with pytest.raises(gg.GridGraphError, match=remedy):
        call()

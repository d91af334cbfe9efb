"""A report claims no more than was shown, for rules at the edge of what can be proved."""

import numpy as np
import pytest

import gridgraph as gg

NUMBERS = gg.Grid(["..#", "..."], wall="#", data={"toll": np.array([[0, 1, 2], [2, 0, 0]])})
PLAIN = gg.BreakWalls(0)


class Priced(gg.Rule):
    def __init__(self, floor, wall):
        self.floor, self.wall = floor, wall

    def step(self, state, move, here, there):
        return state, self.wall if there.wall else self.floor


class Counting(gg.Rule):
    """Its states never end. Each move from the `late`th on costs one more."""

    initial = 0

    def __init__(self, price, late):
        self.price, self.late = price, late

    def successors(self, grid, here, moves, cost):
        for there in grid.neighbours(here):
            if not grid.walls[there]:
                yield there, moves + 1, cost + self.price + (moves + 1 >= self.late)


class Scarred(gg.Rule):
    """Two of its states behave alike, and each is found on one kind of cell alone."""

    def step(self, state, move, here, there):
        if there.wall:
            return None if state else ("in the wall", 1)
        return state and "past it", 1


class Twice(gg.Rule):
    initial = (0, 0)

    def step(self, state, move, here, there):
        broken = state[0] + there.wall
        return None if broken > 1 else ((broken, broken), 1)


def words(report):
    return " ".join(str(report).split())


@pytest.mark.parametrize("wall", [1.0, 1e6, 1e12])
@pytest.mark.parametrize("floor", [1e-9, 0.01, 0.5])
def test_a_large_price_hides_no_small_one(floor, wall):
    assert gg.distinguish(Priced(floor, wall), Priced(2 * floor, wall)).costs == (floor, 2 * floor)


def test_rounding_is_no_difference():
    assert gg.distinguish(Priced(0.1 + 0.2, 7.5), Priced(0.3, 7.5)).verdict == "same"


def test_a_proof_names_the_axes_of_its_maps():
    flat = gg.BreakWalls(1, moves=gg.FOUR)
    assert "every 2-D map" in words(gg.distinguish(gg.BreakWalls(1), flat))
    levels = gg.Grid(np.array([[[0, 1]], [[0, 0]]]))
    assert gg.distinguish(gg.BreakWalls(1), flat, levels).verdict == "different"


@pytest.mark.parametrize("price", [0.001, 5, 500])
def test_endless_states_are_compared_whatever_a_move_costs(price):
    assert gg.distinguish(Counting(price, 2), Counting(price, 3)).grid.codes.size <= 3


def test_a_search_that_had_to_stop_does_not_call_its_map_the_smallest():
    found = gg.distinguish(Counting(1, 3), Counting(1, 4))
    assert found.verdict == "different"
    assert "every map" not in found.account


def test_a_class_has_edges_wherever_any_of_its_states_has():
    size = gg.examine(Scarred()).size((3, 3), smallest=True)
    assert (size.nodes, size.edges) == (2 * 9, 2 * 9 * 4)


@pytest.mark.parametrize(
    ("rule", "like"),
    [(gg.AtMost(2, PLAIN, entering="toll"), NUMBERS), (gg.Visit("*", PLAIN), None)],
    ids=["numbers", "places"],
)
def test_a_rule_whose_table_depends_on_the_map_gets_examples(rule, like):
    report = gg.examine(rule, like)
    example = report.parts[0].example
    assert report.parts[0].verdict == "needed"
    assert (
        gg.distance(example.grid, rule, example.start, example.goal) == example.costs[0] != example.costs[1]
    )
    assert "successors" not in words(report)
    with pytest.raises(gg.GridGraphError, match="no state machine to draw"):
        gg.plot_rule(rule, like)


def test_visit_is_told_from_a_visit_of_fewer():
    rules = gg.Visit("*", PLAIN), gg.Visit("*", PLAIN, at_least=1)
    found = gg.distinguish(*rules)
    assert found.grid.to_text().split() in (["**"], ["*", "*"])
    assert found.costs == tuple(gg.distance(found.grid, rule, found.start, found.goal) for rule in rules)


def test_visit_of_positions_is_refused():
    with pytest.raises(gg.GridGraphError, match="give them as a symbol"):
        gg.examine(gg.Visit([(0, 0)], PLAIN))


def test_no_time_is_no_evidence():
    assert "No map was compared" in gg.distinguish(PLAIN, gg.BreakWalls(1), seconds=1e-9).account
    assert "right on 0" not in words(gg.examine(gg.BreakWalls(1), seconds=1e-9))
    report = gg.examine(Counting(1, 1), seconds=1e-9)
    assert report.states
    assert not report.slips


def test_advice_on_one_part_keeps_the_others():
    assert "Take out one" in words(gg.examine(Twice()))
    text = words(gg.examine(gg.AtMost(1, gg.TurnCosts(move=1, turn=3)), seconds=0.1))
    assert "each value of the other parts" in text
    assert "when a node leaves the queue" in text

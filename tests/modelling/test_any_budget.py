"""Every kind of budget, against a naive search with a layer for each amount."""

import heapq
import json
import math
import pickle
import random

import effort
import numpy as np
import pytest
from effort import slow

import gridgraph as gg

KINDS = ("entering", "numbers", "crossing", "wall crossing", "turns", "fuel", "rest", "refilled mask")


class Stepping(gg.Rule):
    """Its state is the last move, and a turn is dearer."""

    def __init__(self, moves):
        self.moves = moves

    def step(self, last, move, here, there):
        return None if there.wall else (move, 1 + (last not in (None, move)))


class Weighed(Stepping):
    def weight(self, move, here, there):
        return there.toll


class Succeeding(gg.Rule):
    def __init__(self, moves):
        self.moves = moves

    def successors(self, grid, here, last, cost):
        for move in self.moves:
            there = here[0] + move.dr, here[1] + move.dc
            is_inside = 0 <= there[0] < grid.shape[0] and 0 <= there[1] < grid.shape[1]
            needed = [there, *((here[0] + dr, here[1] + dc) for dr, dc in move.clear)]
            if is_inside and not any(grid.walls[cell] for cell in needed):
                yield there, move, cost + 1 + (last not in (None, move))


def arguments_of(kind):
    return {
        "entering": {"entering": "river"},
        "numbers": {"entering": "risk"},
        "crossing": {"crossing": "river"},
        "wall crossing": {"crossing": "wall"},
        "turns": {"spending": lambda last, move, here, there: last not in (None, move)},
        "fuel": {
            "spending": lambda last, move, here, there: 1 + here.river,
            "refilling": lambda *asked: asked[3].pump,
        },
        "rest": {
            "spending": lambda last, move, *_: not move.stays,
            "refilling": lambda last, move, *_: move.stays,
        },
        "refilled mask": {"entering": "river", "refilling": lambda *asked: asked[3].pump},
    }[kind]


def naive_charge(kind, grid, last, move, here, there):
    data = grid.data
    mask = grid.walls if kind == "wall crossing" else data["river"]
    touches = (mask[there] and not move.stays) or any(
        mask[here[0] + dr, here[1] + dc] for dr, dc in move.clear
    )
    squeezes = abs(move.dr) == abs(move.dc) == 1 and mask[here[0], there[1]] and mask[there[0], here[1]]
    if "crossing" in kind:
        return int((touches or squeezes) and not mask[here]), False
    return {
        "entering": (int(touches), False),
        "numbers": (int(data["risk"][there]) * (not move.stays), False),
        "turns": (int(last not in (None, move)), False),
        "fuel": (1 + int(mask[here]), data["pump"][there]),
        "rest": (int(not move.stays), move.stays),
        "refilled mask": (int(touches), data["pump"][there]),
    }[kind]


def naive_field(kind, grid, moves, has_weight, k):
    field, queue, seen = np.full(grid.shape, math.inf), [(0, 0, (0, 0), -1)], set()
    while queue:
        cost, spent, here, index = heapq.heappop(queue)
        if (spent, here, index) in seen:
            continue
        seen.add((spent, here, index))
        field[here], last = min(field[here], cost), None if index < 0 else moves[index]
        for next_index, move in enumerate(moves):
            there = here[0] + move.dr, here[1] + move.dc
            if not (0 <= there[0] < grid.shape[0] and 0 <= there[1] < grid.shape[1]):
                continue
            if (grid.walls[there] and kind != "wall crossing") or any(
                grid.walls[here[0] + dr, here[1] + dc] for dr, dc in move.clear
            ):
                continue
            amount, refills = naive_charge(kind, grid, last, move, here, there)
            price = 1 + (last not in (None, move)) + has_weight * int(grid.data["toll"][there])
            if spent + amount <= k:
                heapq.heappush(queue, (cost + price, 0 if refills else spent + amount, there, next_index))
    return field


def random_case(kind, seed):
    draw = np.random.default_rng([seed, KINDS.index(kind)])
    shape = tuple(draw.integers(2, 7, 2))
    walls = draw.random(shape) < 0.2
    walls[0, 0] = False
    data = {name: draw.random(shape) < 0.3 for name in ("river", "pump")}
    data |= {name: draw.integers(0, 5, shape) for name in ("risk", "toll")}
    rule_class = (Stepping, Weighed, Succeeding)[seed % 3]
    options = [gg.FOUR, gg.EIGHT, (*gg.FOUR, gg.WAIT)] + [gg.OCTILE] * (
        kind != "wall crossing" or seed % 3 < 2
    )
    return gg.Grid(walls.astype(int), data=data), rule_class(random.Random(seed).choice(options))


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("seed", [0, *map(slow, range(1, 24))])
def test_every_budget_agrees_with_a_layered_search(kind, seed):
    grid, inner = random_case(kind, seed)
    arguments, curve = arguments_of(kind), []
    for k in (*range(7), 40):
        rule, field = (
            gg.AtMost(k, inner, **arguments),
            naive_field(kind, grid, inner.moves, type(inner) is Weighed, k),
        )
        cost = None if field[-1, -1] == math.inf else field[-1, -1]
        assert (gg.distance_field(grid, rule) == field).all()
        if k <= 6 and cost is not None and (not curve or cost < curve[-1][1]):
            curve.append((k, cost))
        if k == 2 or effort.in_full:
            report = gg.cross_validate(grid, rule)
            assert report.ok and report.answer == cost, report
        if route := gg.shortest_path(grid, rule):
            assert gg.follow(grid, rule, route.path).cost == route.cost == cost
            assert max(spent for spent, _ in route.states) <= k
    points = gg.tradeoff(grid, rule=inner, most=6, **arguments)
    assert points == curve == [point for point in gg.tradeoff(grid, rule=inner, **arguments) if point[0] <= 6]
    for point in points:
        route = gg.follow(grid, gg.AtMost(point.entered, inner, **arguments), point.route().path)
        assert route.cost == point.route().cost == point.cost


@pytest.mark.parametrize("kind", KINDS[:3] + KINDS[4:])
def test_a_budget_within_another_is_the_same_either_way_round(kind):
    for seed in (0, 1, 3):
        grid, inner = random_case(kind, seed)
        within = gg.AtMost(3, inner, **arguments_of(kind))
        field = naive_field(kind, grid, inner.moves, type(inner) is Weighed, 3)
        for k in (2, 1000):  # The larger budget is the one that is kept apart from the states.
            assert (gg.distance_field(grid, gg.AtMost(k, within, spending=lambda *_: 0)) == field).all()


@pytest.mark.parametrize("seed", range(4))
def test_the_curve_of_a_raster_is_that_of_single_searches(seed):
    draw = np.random.default_rng(seed)
    data = {"river": draw.random((60, 60)) < 0.4, "risk": draw.integers(0, 3, (60, 60))}
    grid = gg.Grid(gg.Grid.from_costs(draw.uniform(1, 9, (60, 60))), data=data, wrap=bool(seed % 2))
    arguments = ({"entering": "river"}, {"entering": "risk"}, {"crossing": "river"})[seed % 3]
    ends = (0, 0), (40, 35)
    curve = gg.tradeoff(grid, *ends, rule=gg.Raster(), **arguments)
    assert len(curve) > 3 and curve[-1].cost == pytest.approx(gg.distance(grid, gg.Raster(), *ends))
    for k in range(curve[-1].entered + 1):
        expected = min((cost for spent, cost in curve if spent <= k), default=None)
        assert gg.distance(grid, gg.AtMost(k, gg.Raster(), **arguments), *ends) == pytest.approx(expected)


@pytest.mark.parametrize("rule", [gg.LimitedJumps, gg.DayAndNight])
def test_jumps_and_nights_take_any_k_and_keep_their_states(rule):
    grid = gg.Grid(["0010", "1100", "0110"])
    far = gg.shortest_path(grid, rule(10**9))
    assert (far.cost, far.states[0]) == (gg.distance(grid, rule(12), engine="scipy"), rule.initial)
    assert far.states == gg.follow(grid, rule(12), far.path).states


def test_large_amounts_are_counted_exactly():
    grid = gg.Grid(["000", "000"], data={"risk": [[0, 10**9, 0], [1, 10**9 - 3, 1]]})
    assert gg.tradeoff(grid, goal=(0, 2), entering="risk") == [(10**9 - 1, 4), (10**9, 2)]
    rule = pickle.loads(pickle.dumps(gg.AtMost(10**9 - 1, gg.BreakWalls(0), "risk")))
    assert gg.shortest_path(grid, rule, goal=(0, 2)).states[-1] == (10**9 - 1, 0)
    assert gg.distance(grid, gg.transition_table(grid, rule.with_k(5)), goal=(1, 0)) == 1


WALK, RISKY = gg.BreakWalls(0), gg.Grid(["00"], data={"half": [[0, 0.5]], "debt": [[0, -1]]})


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"entering": "half"}, r"whole numbers.*0.5 at \(0, 1\)"),
        ({"entering": "debt"}, "whole numbers.*-1"),
        ({"crossing": "debt"}, "a mask is a bool array"),
        ({"crossing": "lake"}, "no mask 'lake'"),
        ({"spending": lambda *_: -1}, "gave -1"),
        ({"spending": lambda *_: 0.5}, "gave 0.5"),
        ({"spending": lambda *_: None}, "gave None"),
        ({"spending": lambda: 1}, "argument"),
        ({"spending": 1}, "a function of"),
        ({"spending": lambda *_: 1, "refilling": lambda *_: 5}, "True or False"),
        ({"entering": "wall", "crossing": "wall"}, "counts one thing"),
    ],
)
@pytest.mark.parametrize("inner", [WALK, Succeeding(gg.FOUR)])
def test_a_bad_budget_is_refused(arguments, message, inner):
    with pytest.raises(gg.GridGraphError, match=message):
        gg.distance(RISKY, gg.AtMost(3, inner, **arguments))


def test_steps_to_the_left_and_right_are_two_budgets(shared):
    puzzles = map(json.loads, (shared / "data/harder_puzzles.jsonl").read_text().splitlines())
    puzzle = next(puzzle for puzzle in puzzles if puzzle["id"] == "codeforces-1063b")
    _, start, budgets, *rows = puzzle["input"].splitlines()
    (row, col), (left, right) = (map(int, line.split()) for line in (start, budgets))
    rule = gg.AtMost(left, WALK, spending=lambda state, move, here, there: move.dc < 0)
    rule = gg.AtMost(right, rule, spending=lambda state, move, here, there: move.dc > 0)
    field = gg.distance_field(gg.Grid(rows, wall="*"), rule, (row - 1, col - 1))
    assert np.isfinite(field).sum() == puzzle["answer"]


@pytest.mark.parametrize("rule", [WALK, gg.Visit([(1, 0)], WALK), gg.AtMost(5, WALK, "risk")])
def test_the_grid_of_a_route_is_as_good_as_the_one_given(rule):
    grid = gg.Grid(["000", "000"], data={"risk": [[0, 4, 0], [1, 2, 1]]})
    counting = gg.AtMost(9, WALK, "risk")
    for first in (counting, gg.Visit([(0, 1)], counting), gg.AtMost(9, gg.Visit([(0, 1)], WALK), "risk")):
        used = gg.shortest_path(grid, first).grid
        assert gg.distance(used, gg.transition_table(grid, rule)) == 3
        assert gg.distance(grid, gg.transition_table(used, rule)) == 3


@pytest.mark.parametrize("kind", KINDS)
def test_best_routes_take_a_huge_budget(kind):
    for seed in (0, 1, 3, 4):
        grid, inner = random_case(kind, seed)
        ample, huge = (gg.best_routes(grid, gg.AtMost(k, inner, **arguments_of(kind))) for k in (32, 10**9))
        assert (ample and (ample.cost, ample.count)) == (huge and (huge.cost, huge.count))


@pytest.mark.parametrize("inner", [WALK, Succeeding(gg.FOUR)])
def test_a_route_says_what_it_spends(inner):
    grid = gg.Grid(["0000"], data={"risk": [[0, 4, 0, 1]]})
    rule = gg.AtMost(9, inner, "risk")
    for whole in (rule, gg.Visit([(0, 1)], rule)):
        route = pickle.loads(pickle.dumps(gg.shortest_path(grid, whole)))
        assert route.summary().endswith(", 5 risk units spent")
    refilled = gg.AtMost(9, inner, spending=lambda *_: 2, refilling=lambda *_: False)
    assert gg.shortest_path(grid, refilled).summary().endswith(", 3 units left")


@pytest.mark.parametrize("k", [17, 20, 24, 27, 40])
def test_a_field_whose_budget_may_or_may_not_run_out(k):
    grid = gg.Grid((np.random.default_rng(k).random((36, 40)) < 0.2) * np.tri(36, 40, -1).astype(int))
    rule = gg.LimitedJumps(k)
    assert (gg.distance_field(grid, rule) == gg.distance_field(grid, rule, engine="scipy")).all()

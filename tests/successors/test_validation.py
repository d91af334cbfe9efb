"""Cross-validation passes what is right, and catches a fault planted in any part."""

import math
from dataclasses import replace

import numpy as np
import pytest
from brute_force import random_puzzle
from effort import examples
from hypothesis import given
from hypothesis import strategies as st
from successor_rules import Clock, Retold, Walk, timed_puzzle

import gridgraph as gg
from gridgraph.engines import successors as native
from gridgraph.engines.networkx_engine import NetworkxEngine
from gridgraph.engines.scipy_engine import ScipyEngine
from gridgraph.graph import reached, search
from gridgraph.validate.reached import Audit

MAZE = gg.Grid(["...#.", ".#...", "...#."])


@examples(25)
@given(st.integers(0, 2**32), st.sampled_from([None, None, 3, 4.5]))
def test_right_answers_pass(seed, limit):
    puzzle = random_puzzle(seed)
    report = gg.cross_validate(puzzle.world.grid(), Retold(puzzle), puzzle.starts, puzzle.goals, limit=limit)
    assert report.ok, report
    grid, rule, start, goal = timed_puzzle(seed)
    for each in (rule, gg.AtMost(2, rule), gg.AtMost(1, rule, "wet")):
        report = gg.cross_validate(grid, each, start, goal, limit=limit)
        assert report.ok, report


def test_an_endless_rule_is_validated_and_compared_up_to_its_answer():
    report, comparison = gg.cross_validate(MAZE, Clock()), gg.compare(MAZE, Clock())
    assert (report.ok, report.answer, report.caveats) == (True, 8, ())
    assert [run.name for run in report.runs] == ["native", "scipy", "networkx"]
    assert (comparison.ok, comparison.answer, len(comparison.trials)) == (True, 8, 3)
    assert comparison["scipy"].nodes == gg.state_graph(MAZE, Clock(), limit=8).node_count


def audit_and_costs():
    field = gg.distance_field(MAZE, gg.BreakWalls(0))
    costs = {(tuple(at), None): int(field[tuple(at)]) for at in np.argwhere(field < np.inf).tolist()}
    return Audit(MAZE, Walk(), np.array([0]), np.array([14])), costs


@pytest.mark.parametrize("change", [1, -1, None])
def test_the_certificate_catches_any_one_wrong_cost(change):
    audit, costs = audit_and_costs()
    assert audit.cost_fault(costs, math.inf) is None
    for node, cost in costs.items():
        wrong = {other: costs[other] for other in costs if other != node}
        assert audit.cost_fault(wrong if change is None else {**wrong, node: cost + change}, math.inf)
    assert "no route from a start gives (1, 1, None)" in audit.cost_fault({**costs, ((1, 1), None): 2}, 99)


def test_a_ring_of_free_moves_cannot_vouch_for_itself():
    audit = Audit(gg.Grid([".#.."]), Walk(0), np.array([0]), np.array([3]))
    assert "no route" in audit.cost_fault({((0, col), None): 0 for col in (0, 2, 3)}, math.inf)


def test_a_route_must_replay():
    audit, route = audit_and_costs()[0], gg.shortest_path(MAZE, Walk())
    assert audit.route_fault(route, 0) is None
    through_wall = route.path.copy()
    through_wall[2] = 1, 1
    for wrong, words in [
        (replace(route, cost=5), "its moves cost 6, not 5"),
        (replace(route, path=through_wall), "no move from"),
        (gg.shortest_path(MAZE, Walk(), start=(0, 1)), "not a start"),
        (gg.shortest_path(MAZE, Walk(), goal=(0, 1)), "not an accepted goal"),
    ]:
        assert words in audit.route_fault(wrong, 0)


def test_a_search_that_loses_a_move_is_caught_though_all_engines_agree(monkeypatch):
    real = search.Called

    def lossy(watcher, checks, successors, grid):
        return real(
            watcher, checks, lambda *asked: [move for move in successors(*asked) if move[0] != (0, 1)], grid
        )

    monkeypatch.setattr(search, "Called", lossy)
    report = gg.cross_validate(MAZE, Walk())
    assert {run.answer for run in report.runs} == {8}
    assert report.faults == ("certificate: (0, 1, None) at distance inf can be had for 1 from (0, 0, None)",)


@pytest.mark.parametrize(
    ("owner", "method", "spoil", "blamed"),
    [
        (native.SuccessorsEngine, "distance", lambda cost: cost + 1, "native: its answer"),
        (native.SuccessorsEngine, "distance", lambda cost: None, "native: its answer"),
        (native.SuccessorsEngine, "field", lambda field: field[::-1], "native: its field"),
        (
            native.SuccessorsEngine,
            "route",
            lambda route: replace(route, path=route.path[::-1]),
            "native: its route",
        ),
        (ScipyEngine, "node_costs", lambda costs: costs[::-1], "scipy: it has"),
        (NetworkxEngine, "route", lambda route: None, "networkx: its answer"),
        (reached.ReachedGraph, "_compile", lambda arrays: (arrays[0] * 2, *arrays[1:]), "scipy: its answer"),
    ],
)
def test_a_fault_in_one_part_is_blamed_on_it(monkeypatch, owner, method, spoil, blamed):
    real = getattr(owner, method)
    monkeypatch.setattr(owner, method, lambda self: spoil(real(self)))
    assert gg.cross_validate(MAZE, Walk()).faults[0].startswith(blamed)


@pytest.mark.parametrize("opens", [2, 9, 300])
def test_a_rule_that_rewards_lateness_is_caught(opens):
    class Gate(gg.Rule):
        def successors(self, grid, here, state, cost):
            for there in grid.neighbours(here):
                if there != (0, 2) or cost >= opens:
                    yield there, state, cost + 1

    [fault] = gg.cross_validate(gg.Grid(["...."]), Gate()).faults
    assert "arriving later helps: (0, 1, None) at cost" in fault


def test_the_report_says_when_lateness_was_only_sampled():
    report = gg.cross_validate(gg.Grid(["..#."]), Walk())
    assert report.ok and "was tested on 20,000 later arrivals, and is otherwise assumed" in str(report)

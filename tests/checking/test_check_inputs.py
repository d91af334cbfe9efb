"""The checker's inputs are valid, seeded and strong, and their answers are those of a naive solver."""

import itertools
import math

import pytest
from effort import a_quarter, slow
from hypothesis import find, given
from naive_judges import solve
from naive_puzzles import MORE

import gridgraph as gg
from gridgraph.checker.inputs.kinds import KINDS
from gridgraph.checker.mistakes.graph import TrialGraph, offsets_of
from gridgraph.checker.mistakes.searches import relax
from gridgraph.problems import PROBLEMS
from gridgraph.strategies import grids

SMALL_KINDS, EXTREME, LARGE = KINDS[:4], KINDS[4], KINDS[5]


def trials(name, kinds, most, seed=0):
    seen = set()
    return [
        trial
        for kind in kinds
        for trial in itertools.islice(kind.trials(PROBLEMS[name], seed, 1, seen), most)
    ]


@pytest.mark.parametrize("name", a_quarter([name for name in PROBLEMS if name not in MORE]))
def test_inputs_are_valid_and_a_naive_solver_agrees(name):
    problem, found = PROBLEMS[name], trials(name, SMALL_KINDS, 40)
    assert len({trial.input for trial in found}) == len(found) > 140
    for trial in found:
        assert problem.answer(trial.input) == trial.expected
        if trial.case.size <= 300:
            assert solve(name, trial.input) == trial.expected, trial.input
            graph = TrialGraph(trial)
            assert (
                graph.within_limit(relax(graph, offsets_of(graph.rule, graph.case.grid.shape))) == graph.cost
            )


@pytest.mark.parametrize("most", [8, pytest.param(120, marks=pytest.mark.slow)])
@pytest.mark.parametrize("name", MORE)
def test_a_naive_solver_agrees_on_the_problems_that_are_more_than_a_rule(name, most):
    small = [trial for trial in trials(name, [KINDS[0], KINDS[2], KINDS[3]], most) if trial.size <= 300]
    assert len(small) > most
    for trial in small:
        assert PROBLEMS[name].answer(trial.input) == trial.expected
        assert trial.accepts(solve(name, trial.input)), trial.input
        assert trial.accepts(trial.expected) and not trial.accepts(trial.expected + "0")


@pytest.mark.parametrize(
    "name", [*a_quarter([name for name in PROBLEMS if name not in MORE]), *map(slow, MORE)]
)
def test_each_limit_is_reached(name):
    problem, found = PROBLEMS[name], trials(name, [KINDS[0], EXTREME], 40)
    sides = [side for trial in found for side in trial.case.grid.shape]
    assert (min(sides), max(sides)) == problem.sides
    largest = (problem.sides[1],) * problem.layout.dimensions
    assert max(trial.case.size for trial in found) == (problem.cells or [math.prod(largest)])[-1]
    if problem.k:
        budgets = [trial.case.k for trial in found]
        assert (min(budgets), max(budgets)) == (problem.k[0], problem.k_range(largest)[-1])
    if problem.values:
        assert max(trial.case.values.max() for trial in found) == problem.value_range(largest)[-1]
    if problem.cases:
        assert max(len(trial.cases) for trial in found) == (problem.cases[1] or 20)
    for trial in found:
        assert tuple(problem.read_all(trial.input)) == trial.cases


@pytest.mark.parametrize(
    ("name", "least"),
    [("boj-2206", 600_000), ("leetcode-2290", 99_998), ("boj-6087", 5000), ("boj-1194", 2000)],
)
def test_answers_grow_past_narrow_integers(name, least):
    kinds = [EXTREME, LARGE] if name == "boj-1194" else [EXTREME]
    assert max(trial.cost or 0 for trial in trials(name, kinds, 40)) >= least


@pytest.mark.slow
def test_the_seed_decides_the_inputs():
    first, again, other = (trials("boj-1194", SMALL_KINDS, 8, seed) for seed in (1, 1, 2))
    assert first == again != other


@given(grids(2, 5, symbols=".#~", wall="#"))
def test_the_strategy_keeps_its_promises(grid):
    assert 2 <= min(grid.shape) <= max(grid.shape) <= 5 and set(grid.symbols) <= set(".#~")
    assert not grid.walls[0, 0] and not grid.walls[-1, -1]


def test_the_strategy_shrinks():
    blocked = find(grids(), lambda grid: gg.distance(grid, gg.BreakWalls(0)) is None)
    assert blocked.codes.size <= 4


@pytest.mark.parametrize("options", [{"min_side": 0}, {"min_side": 9}, {"symbols": "ab"}, {"symbols": "1"}])
def test_a_bad_strategy_is_refused(options):
    with pytest.raises(gg.GridGraphError):
        grids(**options)


def test_the_report_mentions_waits_which_a_drawing_cannot_show():
    def never_waits(grid, k):
        steps = gg.distance(grid, gg.BreakWalls(k))
        return -1 if steps is None else steps + 1

    assert "A right route, with 1 wait for day:" in str(gg.check(never_waits, "boj-16933", takes="grid"))

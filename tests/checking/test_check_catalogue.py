"""Whole checks of the problems that are more than a rule: right solvers pass, and slips are caught."""

import inspect
from collections import deque

import naive_puzzles
import pytest
from solvers.first_failure import first_failure_only  # noqa: F401

import gridgraph as gg
from benchmarks.puzzles import plain
from gridgraph.checker import Verdict
from gridgraph.checker.inputs.kinds import KINDS
from gridgraph.problems import PROBLEMS
from gridgraph.problems.catalogue.baekjoon import Sword

pytestmark = pytest.mark.usefixtures("first_failure_only")
NEVER_UP = "near)) for near in around(at) if", "near)) for near in around(at) if near[0] >= at[0] and"
TIES_WITH_DANGER = "lost = spread(lost, floor)", "lost = spread(lost, floor) if len(seen) > 1 else lost"
# For each problem, one change to the text of its naive solver.
SLIPS = {
    "boj-14923": ("step[1] <= 1", "step[1] <= 2"),
    "boj-17836": ("best <= numbers", "best < numbers"),
    "boj-2151": ('if cells[r, c] == "!":', "if True:"),
    "boj-6593": NEVER_UP,
    "boj-4485": NEVER_UP,
    "boj-4179": TIES_WITH_DANGER,
    "boj-9376": (" - (at in doors) for", " for"),
    "boj-16954": ("product((-1, 0, 1), repeat=2)}", "product((-1, 0, 1), repeat=2) if dr or dc}"),
    "leetcode-1368": NEVER_UP,
    "leetcode-3286": ("lost = corner_to_corner(cells, cells[0, 0]", "lost = corner_to_corner(cells, 0"),
    "leetcode-3341": NEVER_UP,
    "leetcode-778": NEVER_UP,
    "leetcode-542": ("zeros) for c", "sorted(zeros)[:3]) for c"),
    "leetcode-994": ("holding(cells, 2), holding", "set(sorted(holding(cells, 2))[:1]), holding"),
    "leetcode-934": ("for at in first) - 1", "for at in [min(first)]) - 1"),
    "leetcode-1210": ("if (r + 1, c + 1) in free:", "if (r + 1, c + 1) in free or head[0] != r:"),
    "atcoder-abc176-d": ("range(-2, 3), repeat=2)}", "range(-2, 3), repeat=2) if (dr, dc) != (-2, 1)}"),
    "atcoder-abc184-e": ("if cells[at].islower()", "if 'a' <= cells[at] < 'z'"),
    "atcoder-abc213-e": ("touched = spread(reached, cells)", "touched = reached"),
    "cses-labyrinth": ("letters + letter for", "letter + letters for"),
    "cses-monsters": TIES_WITH_DANGER,
}


def with_slip(name):
    (right, wrong), source, names = SLIPS[name], inspect.getsource(naive_puzzles), {}
    assert right in source
    exec(source.replace(right, wrong), names)
    return names["MORE"][name]


@pytest.mark.slow
@pytest.mark.parametrize("name", naive_puzzles.MORE)
def test_a_slip_is_caught(name):
    solver = with_slip(name)
    report = gg.check(solver, name, takes="text", budget=1000, find_lines=False)
    assert report.verdict == Verdict.WRONG_ANSWER
    assert report.trial.accepts(str(naive_puzzles.MORE[name](report.input)))
    assert not report.trial.accepts(str(solver(report.input))) and report.expected in str(report)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["boj-4485", "boj-6593", "boj-16954", "leetcode-542", "leetcode-934"])
def test_a_right_solver_passes(name):
    problem = PROBLEMS[name]

    def solver(text):
        found = getattr(plain, name.replace("-", "_"))(text)
        results = found if problem.cases and isinstance(found, list) else [found]
        return "\n".join(problem.spell(result, number) for number, result in enumerate(results, 1))

    assert gg.check(solver, name, takes="text", budget=1).verdict == Verdict.PASSED


def walk(rows, queue_size=None):
    """The fewest moves from corner to corner. Whatever does not fit in the queue is lost."""
    steps, queue = {(0, 0): 0}, deque([(0, 0)])
    while queue:
        for r, c in naive_puzzles.around(at := queue.popleft()):
            if 0 <= r < len(rows) and 0 <= c < len(rows[0]) and rows[r][c] != "1" and (r, c) not in steps:
                steps[r, c] = steps[at] + 1
                queue += [(r, c)] * (len(queue) != queue_size)
    return steps.get((len(rows) - 1, len(rows[0]) - 1), -1)


def test_only_the_trees_overflow_a_queue_of_twice_the_side():
    problem = gg.Problem("maze", gg.BreakWalls(0), sides=(1, 66))
    extremes = next(kind for kind in KINDS if kind.name == "extreme").trials(problem, 0, 1, set())
    caught = [str(walk(trial.case.rows, queue_size=200)) != trial.expected for trial in extremes]
    assert any(caught[-4:]) and not any(caught[:-4])


def test_a_slip_that_needs_a_large_map_is_caught_despite_a_strict_fault():
    def one_sword(case):
        return None if case.grid.mask("2").sum() == 1 else "there is one sword"

    def short_sighted(grid):
        steps = gg.distance(grid, Sword())
        return -1 if steps is None or steps > 127 else steps

    problem = gg.Problem("sword", Sword(), extras="2", sides=(1, 30), fault=one_sword)
    extremes = next(kind for kind in KINDS if kind.name == "extreme").trials(problem, 0, 1, set())
    assert any(str(short_sighted(trial.case.grid)) != trial.expected for trial in extremes)


@pytest.mark.slow
def test_the_shared_sword_solver_is_caught(shared):
    solvers = shared / "data" / "solvers"
    report = gg.check(solvers / "sword_shared_mark.py", "boj-17836", budget=100, find_lines=False)
    assert report.verdict == Verdict.WRONG_ANSWER

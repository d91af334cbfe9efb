"""check_graph: test the graph that a user builds for a rule."""

import copy
import inspect
import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from gridgraph.checker.check import Settings, as_problem
from gridgraph.checker.graphs.blame import Inquiry
from gridgraph.checker.graphs.built import BuiltGraph, Locate
from gridgraph.checker.graphs.replay import Replay, is_less, is_same
from gridgraph.checker.graphs.report import GraphReport
from gridgraph.checker.investigation import BUDGET, Investigation
from gridgraph.checker.judge import Judge
from gridgraph.checker.run.functions import Function
from gridgraph.checker.trial import SMALL_CELLS, Trial
from gridgraph.checker.verdicts import Run, Verdict
from gridgraph.errors import InputError, InputTypeError, brief
from gridgraph.problems import Problem
from gridgraph.rule import Rule

# A graph is built in Python, a node for each state, and a wrong edge needs no large map to show.
_LONGEST_SIDE, _MOST_FLOORS, _HIGHEST_K = 60, 4, 40
_CELLS_FOR_ANY_K = 144  # Where K may be as high as the number of cells.
_SECONDS, _MEGABYTES = 10, 2048  # For one call of `build`.


def check_graph(
    build: Callable[..., Any],
    rule_or_problem: Rule | Problem | str,
    position: Locate | None = None,
    budget: float = BUDGET,
    *,
    seed: int = 0,
    progress: bool = False,
) -> GraphReport:
    """Test your own graph on many maps, and name the edge that is extra, missing or wrongly weighted.

    `build(grid, start, goal)` returns `(graph, source, targets)`, with a networkx graph or a scipy sparse
    matrix. For a problem with a K, it takes `k` too. `position(node, grid)` gives a node's cell, and
    defaults to the first items of a tuple. `budget` is the seconds for searching, and again for shrinking.

    >>> import gridgraph as gg, networkx as nx
    >>> def ignores_walls(grid, start, goal):
    ...     return nx.grid_2d_graph(*grid.shape), start, goal
    >>> report = check_graph(ignores_walls, gg.BreakWalls(0))
    >>> report.input, report.mistake, report.edge
    ('1 3\\n010\\n', 'extra-edge', ((0, 0), (0, 1)))
    """
    problem, settings = as_problem(rule_or_problem), Settings(seed, budget)
    if problem.rule is None:
        raise InputError(f"{problem.name} has no rule to compare a graph with; gg.check tests a whole solver")
    if not (position is None or (callable(position) and _takes(position, 2))):
        raise InputTypeError(f"position is a function of (node, grid), not {brief(position)}")
    problem = _of_distances(problem)
    builder = _Builder(build, "grid", problem.keeping_tables(), position, _wants_k(build, problem))
    judge = Judge(builder, builder.problem, _SECONDS, _MEGABYTES)
    report = GraphReport(problem, Verdict.PASSED, int(seed))
    report = Investigation(judge, report, settings.budget, progress, diagnoses=False, finds_lines=False).run()
    if report.verdict != Verdict.WRONG_ANSWER or report.trial is None or report.interrupted:
        return report

    def replay_of(trial: Trial) -> Replay | None:
        returned = builder.call(trial, judge.limits(trial))
        return None if isinstance(returned, Run) else Replay(builder.read(returned[0][0], trial), trial)

    try:
        failure = replay_of(report.trial)
        if failure is None or builder.distance(failure.graph, report.trial) != report.actual:
            return replace(report, diagnosis="build gave another graph when it was called again on this map.")
        fault = Inquiry(failure, replay_of, report.seed).fault()
    except KeyboardInterrupt:
        return replace(report, interrupted=True)
    return replace(report, fault=fault, mistake=fault.mistake, diagnosis=fault.advice or None)


@dataclass(frozen=True)
class _Builder(Function):
    """A Solver whose answer is the distance in the graph that `function` builds."""

    position: Locate | None
    wants_k: bool

    def read(self, returned: object, trial: Trial) -> BuiltGraph:
        try:
            return BuiltGraph(returned, trial.case.grid, self.position)
        except (InputError, InputTypeError) as error:
            raise type(error)(f"{error} (on the input {brief(trial.input)})") from None

    def distance(self, graph: BuiltGraph, trial: Trial) -> str:
        """As an output. A distance past the problem's limit is no route, as the rule's is."""
        limit = self.problem.limit_for(trial.case)
        if graph.best is None or (limit is not None and is_less(limit, graph.best.cost)):
            return "None"
        cost = graph.best.cost
        if trial.cost is not None and is_same(cost, trial.cost):
            return trial.expected
        return str(int(cost) if cost % 1 == 0 else cost)

    def _calls(self, trial: Trial) -> list[list[Any]]:
        start, goals = self.problem.ends(trial.case)
        goal = goals if self.problem.several_goals or len(goals) != 1 else goals[0]
        return [[trial.case.grid, start, goal, *([trial.case.k] if self.wants_k else [])]]

    def _output(self, returned: list[object], trial: Trial) -> str:
        return self.distance(self.read(returned[0], trial), trial)


def _wants_k(build: Callable[..., Any], problem: Problem) -> bool:
    """Does `build` take K? It must, if the rule depends on that."""
    if not callable(build):
        raise InputTypeError(f"build is a function of (grid, start, goal), not {brief(build)}")
    if problem.k and _takes(build, 4):
        names = [name.lower() for name in inspect.signature(build).parameters]
        if names[3:4] == ["k"] or not _takes(build, 3):
            return True
    if problem.k and problem.k[0] != problem.k[1] and not isinstance(problem.rule, Rule):
        raise InputTypeError(
            f"each input of {problem.name} has its own K, so build takes (grid, start, goal, k)"
        )
    if not _takes(build, 3):
        raise InputTypeError(f"build is a function of (grid, start, goal), not of {inspect.signature(build)}")
    return False


def _takes(function: Callable[..., Any], arguments: int) -> bool:
    with suppress(TypeError, ValueError):
        return bool(inspect.signature(function).bind(*range(arguments)))
    return False


def _of_distances(problem: Problem) -> Problem:
    """The problem on small maps with open ends, one at a time, with the rule's cost as its output."""
    shortest, longest = problem.sides
    lowest, highest = problem.floors or (1, 1)
    fewest, most = problem.cells or (1, math.inf)
    k, ample = problem.k, SMALL_CELLS
    if k and not isinstance(problem.rule, Rule):  # Then each amount of K is a layer.
        ample = _CELLS_FOR_ANY_K if k[1] is None else ample
        k = (k[0], min(k[1], k[0] + _HIGHEST_K)) if isinstance(k[1], int) else k
    needed = max(fewest, lowest * (shortest + 1) ** 2, sum(low for low, _ in problem.count_bounds.values()))
    small = copy.copy(problem)
    vars(small).update(
        sides=(shortest, min(longest, max(_LONGEST_SIDE, needed if needed > ample else 0))),
        floors=problem.floors and (lowest, min(highest, max(lowest, _MOST_FLOORS))),
        cells=(fewest, min(most, max(ample, 2 * needed))),
        k=k,
        open_corners=True,
        cases=None,
        label="",
        answer_function=None,
        accept=None,
        prints="cost",
        no_route=None if problem.no_route is None else "None",
    )
    return small

"""Models of mistakes: each gives the cost that a solver with that mistake would find.

known.py says what each mistake is, in the words that the user sees.
"""

import copy
from typing import cast

from gridgraph.checker.mistakes.searches import Neighbour, Order, TrialGraph, Vertex, first_visit
from gridgraph.checker.verdicts import Verdict
from gridgraph.rule import Cost, Rule
from gridgraph.rules import BreakWalls
from gridgraph.rules.budget import Budgeted
from gridgraph.solve import state_fields

Prediction = Cost | Verdict | None  # A cost, a failure to give one, or "no route".


def under_rule(graph: TrialGraph, rule: Rule) -> Prediction:
    return graph.problem.cost(graph.case, rule)


def shifted(graph: TrialGraph, by: int) -> Prediction:
    return None if graph.trial.cost is None else graph.trial.cost + by


def other_budget(graph: TrialGraph, change: int) -> Prediction:
    rule = copy.copy(graph.rule)
    assert isinstance(rule, Budgeted)
    rule.k = max(rule.k + change, 0)
    return under_rule(graph, rule)


def without_night(graph: TrialGraph) -> Prediction:
    return under_rule(graph, BreakWalls(_budget(graph)))


def endless_without_route(graph: TrialGraph) -> Prediction:
    return Verdict.TIME_LIMIT if graph.trial.cost is None else graph.trial.cost


def start_is_never_goal(graph: TrialGraph) -> Prediction:
    return None if graph.trial.cost == 0 else graph.trial.cost


def area_as_infinity(graph: TrialGraph) -> Prediction:
    return None if graph.trial.expected == str(graph.case.size) else graph.trial.cost


def tie_as_no_route(graph: TrialGraph, both_start: bool) -> Prediction:
    """With `both_start`, the start is marked in both layers, so that a map of one cell is a tie."""
    if graph.trial.cost is None or (both_start and graph.trial.cost == 0):
        return None
    layers = state_fields(graph.case.grid, graph.rule, graph.starts[0][:2]).values()
    tied = sum(layer[graph.goals[0]] == graph.trial.cost for layer in layers) > 1
    return None if tied else graph.trial.cost


def sides_swapped(graph: TrialGraph, by_lines: bool) -> Prediction:
    """A solver that reads cell by cell sees another map. One that reads lines runs off their end."""
    if by_lines:
        return graph.trial.cost if graph.rows == graph.cols else Verdict.CRASH
    cells = graph.case.cells.reshape(graph.cols, graph.rows)
    return graph.problem.cost(graph.problem.case(cells.view("S1"), graph.case.k))


def start_wall_ignored(graph: TrialGraph) -> Prediction:
    cells = graph.case.cells
    cells[0, 0] = ord(graph.problem.floor)
    return graph.problem.cost(graph.problem.case(cells.view("S1"), graph.case.k))


def one_counter(graph: TrialGraph, order: Order, by_cell: bool) -> Prediction:
    """The first walls that the search meets use up the breaks of every route."""
    left, walls = _budget(graph), graph.case.grid.walls

    def keep(node: Vertex, steps: list[Neighbour]) -> list[Neighbour]:
        nonlocal left
        kept = []
        for after, price in steps:
            if walls[after[:2]]:
                if left == 0:
                    continue
                left -= 1
            kept.append((after, price))
        return kept

    return first_visit(graph, order, by_cell=by_cell, keep=keep)


def jumps_first(graph: TrialGraph, order: Order, even_if_stuck: bool) -> Prediction:
    """While a jump is possible, nothing else is tried. With `even_if_stuck`, while any jump is left."""

    def is_jump(node: Vertex, after: Vertex) -> bool:
        return after[2] != node[2]  # Only a jump changes the state.

    def keep(node: Vertex, steps: list[Neighbour]) -> list[Neighbour]:
        can_jump = any(is_jump(node, after) for after, _ in graph.steps(node, order))
        must_jump = can_jump or (even_if_stuck and _left(graph, node) > 0)
        return [(after, price) for after, price in steps if is_jump(node, after)] if must_jump else steps

    return first_visit(graph, order, keep=keep)


def shortcut_inside(graph: TrialGraph, order: Order, slack: int) -> Prediction:
    """The first node with enough breaks left to go straight is taken to be on a best route."""

    def shortcut(node: Vertex) -> Cost | None:
        enough = _left(graph, node) >= graph.to_goal(node) - slack
        return graph.to_goal(node) if enough else None

    return first_visit(graph, order, shortcut=shortcut)


def shortcut_too_soon(graph: TrialGraph, slack: int) -> Prediction:
    straight = graph.to_goal(graph.starts[0])
    return straight if _budget(graph) >= straight - slack else graph.trial.cost


def _budget(graph: TrialGraph) -> int:
    assert isinstance(graph.rule, Budgeted)
    return graph.rule.k


def _left(graph: TrialGraph, node: Vertex) -> int:
    """The breaks or jumps left, where the state counts those used."""
    return _budget(graph) - cast(int, graph.table.states[node[2]])

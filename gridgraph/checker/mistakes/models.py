"""Models of mistakes: each gives the cost that a solver with that mistake would find."""

import copy
from typing import cast

from gridgraph.checker.mistakes.searches import Node, Order, Step, Walk, first_visit
from gridgraph.checker.verdicts import Verdict
from gridgraph.rule import Cost, Rule
from gridgraph.rules import BreakWalls
from gridgraph.rules.budget import Budgeted
from gridgraph.solve import state_fields

Prediction = Cost | Verdict | None  # A cost, a failure to give one, or "no route".


def under_rule(walk: Walk, rule: Rule) -> Prediction:
    return walk.problem.cost(walk.case, rule)


def shifted(walk: Walk, by: int) -> Prediction:
    return None if walk.trial.cost is None else walk.trial.cost + by


def other_budget(walk: Walk, change: int) -> Prediction:
    rule = copy.copy(walk.rule)
    assert isinstance(rule, Budgeted)
    rule.k = max(rule.k + change, 0)
    return under_rule(walk, rule)


def without_night(walk: Walk) -> Prediction:
    return under_rule(walk, BreakWalls(_budget(walk)))


def endless_without_route(walk: Walk) -> Prediction:
    return Verdict.TIME_LIMIT if walk.trial.cost is None else walk.trial.cost


def start_is_never_goal(walk: Walk) -> Prediction:
    return None if walk.trial.cost == 0 else walk.trial.cost


def area_as_infinity(walk: Walk) -> Prediction:
    return None if walk.trial.expected == str(walk.case.size) else walk.trial.cost


def tie_as_no_route(walk: Walk, both_start: bool) -> Prediction:
    """With `both_start`, the start is marked in both layers, so that a map of one cell is a tie."""
    if walk.trial.cost is None or (both_start and walk.trial.cost == 0):
        return None
    layers = state_fields(walk.case.grid, walk.rule, walk.starts[0][:2]).values()
    tied = sum(layer[walk.goals[0]] == walk.trial.cost for layer in layers) > 1
    return None if tied else walk.trial.cost


def sides_swapped(walk: Walk, by_lines: bool) -> Prediction:
    """A solver that reads cell by cell sees another map. One that reads lines runs off their end."""
    if by_lines:
        return walk.trial.cost if walk.rows == walk.cols else Verdict.CRASH
    cells = walk.case.cells.reshape(walk.cols, walk.rows)
    return walk.problem.cost(walk.problem.case(cells.view("S1"), walk.case.k))


def start_wall_ignored(walk: Walk) -> Prediction:
    cells = walk.case.cells
    cells[0, 0] = ord(walk.problem.floor)
    return walk.problem.cost(walk.problem.case(cells.view("S1"), walk.case.k))


def one_counter(walk: Walk, order: Order, by_cell: bool) -> Prediction:
    """The first walls that the search meets use up the breaks of every route."""
    left, walls = _budget(walk), walk.case.grid.walls

    def keep(node: Node, steps: list[Step]) -> list[Step]:
        nonlocal left
        kept = []
        for step in steps:
            left -= (breaks := bool(walls[step[0][:2]]))
            if not breaks or left >= 0:
                kept.append(step)
        return kept

    return first_visit(walk, order, by_cell=by_cell, keep=keep)


def jumps_first(walk: Walk, order: Order, even_if_stuck: bool) -> Prediction:
    def keep(node: Node, steps: list[Step]) -> list[Step]:
        can_jump = any(after[2] != node[2] for after, _ in walk.steps(node, order))
        must_jump = can_jump or (even_if_stuck and _left(walk, node) > 0)
        return [step for step in steps if step[0][2] != node[2]] if must_jump else steps

    return first_visit(walk, order, keep=keep)


def shortcut_inside(walk: Walk, order: Order, slack: int) -> Prediction:
    """The first node with enough breaks left to go straight is taken to be on a best route."""

    def shortcut(node: Node) -> Cost | None:
        enough = _left(walk, node) >= walk.to_goal(node) - slack
        return walk.to_goal(node) if enough else None

    return first_visit(walk, order, shortcut=shortcut)


def shortcut_too_soon(walk: Walk, slack: int) -> Prediction:
    straight = walk.to_goal(walk.starts[0])
    return straight if _budget(walk) >= straight - slack else walk.trial.cost


def _budget(walk: Walk) -> int:
    assert isinstance(walk.rule, Budgeted)
    return walk.rule.k


def _left(walk: Walk, node: Node) -> int:
    """The breaks or jumps left, where the state counts those used."""
    return _budget(walk) - cast(int, walk.table.states[node[2]])

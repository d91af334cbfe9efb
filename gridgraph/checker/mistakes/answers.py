"""Mistakes made after a right search, in counting its result or in saying that there is none."""

from collections.abc import Iterator
from typing import Any

from gridgraph.checker.mistakes.graph import Order, TrialGraph
from gridgraph.checker.mistakes.mistake import EITHER, Mistake, Unsure, each, is_number
from gridgraph.checker.mistakes.routes import as_answers
from gridgraph.checker.mistakes.searches import relax
from gridgraph.checker.mistakes.traits import Traits
from gridgraph.problems import Problem
from gridgraph.rule import Cost
from gridgraph.rules import DayAndNight


def of_counting(problem: Problem, traits: Traits | None) -> Iterator[Mistake]:
    counts_moves = traits and (traits.costs == {1} or isinstance(traits.rule, DayAndNight))
    shifts = {by: each(_shifted, by=[by], before_limit=EITHER, unless_zero=EITHER) for by in (1, -1)}
    if counts_moves and problem.is_answered_by_rule:
        if problem.prints == "cells":
            yield Mistake(
                "moves-for-cells",
                "The answer counts the cells of the route, both ends included, and the solver counts moves.",
                shifts.pop(-1),
            )
            yield Mistake(
                "area-as-infinity",
                "H*W stands for infinity, but a route through every cell has that length. Use a larger one.",
                [_area_as_infinity],
            )
        else:
            yield Mistake(
                "cells-for-moves",
                "The answer counts moves, and the solver counts cells, which is one more.",
                shifts.pop(1),
            )
    for by, models in shifts.items():
        way = "high" if by > 0 else "low"
        advice = f"The answer is one too {way}. Check where the count starts, and its last step."
        yield Mistake(f"one-too-{way}", advice, models)
    if counts_moves:
        yield Mistake(
            "goal-on-neighbours",
            "A start that is the goal counts as no route. Either the goal is tested only on neighbours, and "
            "should be tested when a cell leaves the queue, or a distance of 0 is taken to mean unreached.",
            [_start_is_never_goal],
        )
    if problem.values or (problem.alphabet.isdigit() and not counts_moves):
        yield Mistake(
            "start-counted",
            "The search begins with the start cell's number, but only the cells that are entered count.",
            [
                _plus_start_value,
                *(as_answers(each(_from_start_value, order=[traits.offsets])) if traits else ()),
            ],
        )


def of_no_route(problem: Problem) -> Iterator[Mistake]:
    if problem.no_route is not None:
        yield Mistake(
            "no-route-unhandled",
            f"The solver fails just when the output should be {problem.no_route}. "
            "Check what it does when the search ends with nothing found.",
            [lambda graph: Unsure.SAME_FAILURE if graph.trial.cost is None else graph.trial.cost],
        )


def _shifted(graph: TrialGraph, by: int, before_limit: bool, unless_zero: bool) -> Any:
    right = graph.trial.cost
    if not is_number(right) or (unless_zero and right == 0):
        return right
    return graph.within_limit(right + by) if before_limit else right + by


def _area_as_infinity(graph: TrialGraph) -> Any:
    return None if graph.trial.cost == graph.case.size - 1 else graph.trial.cost


def _start_is_never_goal(graph: TrialGraph) -> Any:
    return None if graph.trial.cost == 0 else graph.trial.cost


def _plus_start_value(graph: TrialGraph) -> Any:
    right = graph.trial.cost
    return graph.within_limit(right + _start_value(graph)) if is_number(right) else right


def _from_start_value(graph: TrialGraph, order: Order) -> Cost | None:
    """It differs from adding that number where a move's cost depends on the time."""
    return relax(graph, order, first_cost=_start_value(graph))


def _start_value(graph: TrialGraph) -> int:
    return int(graph.case.values[graph.problem.ends(graph.case)[0]])

"""Mistakes with what is limited: the cost, or the walls, jumps and other things that a route may spend."""

import math
from collections.abc import Iterator
from typing import Any, cast

from gridgraph.checker.mistakes.graph import Order, TrialGraph
from gridgraph.checker.mistakes.inputs import solved
from gridgraph.checker.mistakes.mistake import EITHER, Mistake, each
from gridgraph.checker.mistakes.routes import as_answers, both_ways, orders_of
from gridgraph.checker.mistakes.searches import first_visit
from gridgraph.checker.mistakes.traits import Traits
from gridgraph.formulation.examples.searches import Mark, TooMuchWorkError, by_cell, by_node
from gridgraph.graph.walkers import Arrival, Node
from gridgraph.problems import Problem
from gridgraph.rule import Cost, Quota
from gridgraph.rules import BreakWalls, DayAndNight, LimitedJumps
from gridgraph.solve import distance, state_fields

_AMPLE_BUDGET = 50  # On the small maps that models see, this many more never run out.


def of_limits(problem: Problem, traits: Traits | None) -> Iterator[Mistake]:
    if problem.limit is not None:
        for name, change, advice in (
            ("limit-too-low", -1, "A cost that equals the limit is refused, but it is allowed. Use <=."),
            ("limit-too-high", 1, "A cost of one more than the limit is allowed."),
            ("limit-ignored", None, "The cost is never compared with the limit."),
        ):
            yield Mistake(name, advice, each(_other_limit, change=[change]))
    if traits and (quota := traits.rule._quota()) and (problem.k or quota.k):
        spent = {"wall": "break", "jump": "jump"}.get(quota.noun, "entry")
        for name, change, advice in (
            ("budget-too-low", -1, f"One {spent} fewer than the budget is allowed."),
            ("budget-too-high", 1, f"One {spent} more than the budget is allowed."),
            ("never-recorded", _AMPLE_BUDGET, f"The state counts no {spent}, so the budget never runs out."),
        ):
            yield Mistake(name, advice, as_answers(each(_other_budget, change=[change])))
    elif problem.k and problem.limit is None:
        for name, change, way in ("budget-too-low", -1, "less"), ("budget-too-high", 1, "more"):
            advice = f"The solver gives the answer for a K of one {way}. Check < against <=."
            yield Mistake(name, advice, each(_other_k, change=[change]))


def of_spending(problem: Problem, traits: Traits) -> Iterator[Mistake]:
    rule = traits.rule
    if isinstance(rule, DayAndNight):
        yield Mistake("night-ignored", "Walls are broken at night too.", as_answers([_without_night]))
    if isinstance(rule, LimitedJumps):
        yield Mistake(
            "jumps-first",
            "Jumps are always spent first, but one may be needed later. Try the side steps as well.",
            both_ways(traits, each(_jumps_first, order=[traits.offsets], even_if_stuck=EITHER)),
        )
    if not isinstance(rule, BreakWalls) or not (problem.k or rule.k):
        return
    orders = orders_of(traits)
    yield Mistake(
        "one-counter",
        "One counter of breaks serves the whole search. Each entry of the queue needs its own.",
        both_ways(traits, each(_one_counter, order=orders, mark=(by_node, by_cell))),
    )
    if problem.k is None and rule.k == 1:
        yield Mistake(
            "tie-between-layers",
            "The goal's two layers are compared with < and >, so a tie counts as no route. Take the least.",
            as_answers(each(_tie_as_no_route, both_start=EITHER)),
        )
    yield Mistake(
        "last-layer-only",
        "A route counts only if it spends the whole budget, but it may spend less. Look at every layer.",
        as_answers([_last_layer]),
    )
    if problem.k is not None:
        yield Mistake(
            "shortcut-too-soon",
            "The Manhattan distance is returned for too low a K. A straight route can meet H + W - 3 walls.",
            each(_shortcut_too_soon, slack=(2, 3, 4)),
        )
        yield Mistake(
            "shortcut-inside",
            "The search stops at the first cell with enough breaks left to go straight to the other end. "
            "A cell reached later can be nearer to it, so that is safe only before the search.",
            both_ways(traits, each(_shortcut_inside, order=orders, slack=(0, 1, -1))),
        )


def _other_limit(graph: TrialGraph, change: int | None) -> Cost | None:
    question, limit = graph.problem.question(graph.case), graph.problem.limit_for(graph.case)
    cost = question and distance(graph.case.grid, graph.rule, *question)
    return cost if cost is None or limit is None or change is None or cost <= limit + change else None


def _other_budget(graph: TrialGraph, change: int) -> Cost | None:
    return graph.problem.cost(graph.case, _quota(graph).with_k(max(_budget(graph) + change, 0)))


def _other_k(graph: TrialGraph, change: int) -> Any:
    return solved(graph, graph.case._replace(k=max((graph.case.k or 0) + change, 0)))


def _without_night(graph: TrialGraph) -> Cost | None:
    return graph.problem.cost(graph.case, BreakWalls(_budget(graph)))


def _costs_by_layer(graph: TrialGraph) -> dict[Any, float]:
    """The least cost to be on a goal in each state."""
    fields = state_fields(graph.case.grid, graph.rule, graph.starts[0][0])
    return {state: min(field[goal] for goal in graph.goals) for state, field in fields.items()}


def _tie_as_no_route(graph: TrialGraph, both_start: bool) -> Cost | None:
    """With `both_start`, the start is marked in both layers, so that a map of one cell is a tie."""
    if graph.cost is None or (both_start and graph.cost == 0):
        return None
    return None if list(_costs_by_layer(graph).values()).count(graph.cost) > 1 else graph.cost


def _last_layer(graph: TrialGraph) -> Cost | None:
    if graph.cost is None or _budget(graph) > _AMPLE_BUDGET:
        raise TooMuchWorkError
    cost = _costs_by_layer(graph).get(_budget(graph), math.inf)
    return None if cost == math.inf else int(cost)


def _one_counter(graph: TrialGraph, order: Order, mark: Mark) -> Cost | None:
    """The first walls that the search meets use up the breaks of every route."""
    left, walls = _budget(graph), graph.case.grid.walls

    def keep(node: Node, steps: list[Arrival]) -> list[Arrival]:
        nonlocal left
        kept = []
        for after, total in steps:
            if walls[after[0]]:
                if left == 0:
                    continue
                left -= 1
            kept.append((after, total))
        return kept

    return first_visit(graph, order, mark=mark, keep=keep)


def _jumps_first(graph: TrialGraph, order: Order, even_if_stuck: bool) -> Cost | None:
    """While a jump is possible, nothing else is tried. With `even_if_stuck`, while any jump is left."""

    def is_jump(node: Node, after: Node) -> bool:
        return after[1] != node[1]  # Only a jump changes the state.

    def keep(node: Node, steps: list[Arrival]) -> list[Arrival]:
        can_jump = any(is_jump(node, after) for after, _ in graph.steps(order)(node, 0))
        must_jump = can_jump or (even_if_stuck and _left(graph, node) > 0)
        return [step for step in steps if is_jump(node, step[0])] if must_jump else steps

    return first_visit(graph, order, keep=keep)


def _shortcut_inside(graph: TrialGraph, order: Order, slack: int) -> Cost | None:
    """The first node with enough breaks left to go straight is taken to be on a best route."""

    def shortcut(node: Node) -> Cost | None:
        enough = _left(graph, node) >= graph.to_goal(node) - slack
        return graph.to_goal(node) if enough else None

    return first_visit(graph, order, shortcut=shortcut)


def _shortcut_too_soon(graph: TrialGraph, slack: int) -> Any:
    straight = [graph.to_goal(start) for start in graph.starts]
    return straight[0] if straight and _budget(graph) >= straight[0] - slack else graph.trial.cost


def _quota(graph: TrialGraph) -> Quota:
    return cast(Quota, graph.rule._quota())


def _budget(graph: TrialGraph) -> int:
    return _quota(graph).k


def _left(graph: TrialGraph, node: Node) -> int:
    """The breaks or jumps left, where the state counts those used."""
    return _budget(graph) - cast(int, node[1])

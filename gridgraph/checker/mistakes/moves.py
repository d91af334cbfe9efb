"""Mistakes in which moves are made. The search itself is right."""

import operator
from collections.abc import Callable, Iterator

from gridgraph.checker.mistakes.graph import LEAP, Order, TrialGraph
from gridgraph.checker.mistakes.mistake import EITHER, Mistake, Model, each
from gridgraph.checker.mistakes.routes import as_answers, orders_of
from gridgraph.checker.mistakes.searches import first_visit, relax
from gridgraph.checker.mistakes.traits import Traits
from gridgraph.checker.verdicts import Verdict
from gridgraph.graph.walkers import Arrival, Node
from gridgraph.move import EIGHT, OCTILE, Offset, as_moves
from gridgraph.rule import Cost, defines
from gridgraph.rules import BreakWalls


def of_moves(traits: Traits) -> Iterator[Mistake]:
    fixed = [offset for offset in traits.offsets if offset != LEAP]

    def without(is_missing: Callable[[Offset], bool]) -> list[Model]:
        kept = [offset for offset in traits.offsets if offset == LEAP or not is_missing(offset)]
        return as_answers(each(relax, order=[kept])) if kept != traits.offsets else []

    reach = max((abs(part) for offset in fixed for part in offset), default=0)
    for name, advice, models in (
        (
            "right-and-down",
            "Only moves right and down are tried, but a best route may go up or left.",
            without(lambda offset: min(offset[1:]) < 0),
        ),
        (
            "one-floor",
            "The route never changes floor. Check the moves up and down.",
            without(lambda offset: offset[0] != 0),
        ),
        (
            "side-steps-only",
            "Only the steps up, down, left and right are tried, but the problem has other moves too.",
            without(lambda offset: sum(map(abs, offset)) > 1),
        ),
        (
            "reach-too-short",
            f"A move can go {reach} cells either way, and the solver stops short. Check its loops' bounds.",
            without(lambda offset: reach > 1 and max(offset) == reach)
            + without(lambda offset: reach > 1 and max(map(abs, offset)) == reach),
        ),
    ):
        if models:
            yield Mistake(name, advice, models)
    axes = 3 if any(offset[0] for offset in fixed) else 2
    for missing in fixed:
        yield Mistake(
            f"move-missing({','.join(map(str, missing[-axes:]))})",
            f"The move by ({'floors, ' * (axes == 3)}rows, columns) = {missing[-axes:]} is never made, "
            "on the way from the start. Check the table of moves, and the test for the edge of the map.",
            without(missing.__eq__),
        )
    if traits.costs == {1} and not defines(traits.rule, "successors") and reach == 1:
        orders = orders_of(traits)
        yield Mistake(
            "negative-index",
            "A step past the top or left edge is not refused, and an index of -1 wraps round to the other "
            "side. Test 0 <= row and 0 <= column.",
            as_answers(each(_wrapping_round, order=orders, guarded=([], [-1], [-2]), goal_by_index=EITHER)),
        )
    if isinstance(traits.rule, BreakWalls) and set(as_moves(traits.rule.moves)) == set(EIGHT):
        careful = BreakWalls(traits.rule.k, moves=OCTILE)
        yield Mistake(
            "no-squeezing",
            "A diagonal is refused beside a wall, but it may squeeze between two.",
            as_answers([lambda graph: graph.problem.cost(graph.case, careful)]),
        )


def _wrapping_round(
    graph: TrialGraph, order: Order, guarded: list[int], goal_by_index: bool
) -> Cost | Verdict | None:
    """The `guarded` axes are tested rightly. With `goal_by_index`, any index of the goal's cell will do."""
    shape, has_crashed = graph.case.grid.shape, False

    def entry(node: Node) -> Node:
        return tuple(map(operator.mod, node[0], shape)), node[1]

    def keep(node: Node, steps: list[Arrival]) -> list[Arrival]:
        return [(to, cost) for to, cost in steps if all(to[0][axis] >= shape[axis] for axis in guarded)]

    def ending(node: Node) -> Cost | None:
        nonlocal has_crashed
        if goal_by_index and graph.is_goal(entry(node)):
            return 0
        has_crashed = 0 in node[0]  # A step from here is past even the negative indices.
        return 0 if has_crashed else None

    cost = first_visit(graph.with_negative_cells, order, mark=entry, keep=keep, shortcut=ending)
    return Verdict.CRASH if has_crashed else cost

"""Mistakes in the search itself: what it remembers, the order in which it goes, and when it stops."""

import itertools
import random
from collections.abc import Hashable, Iterator, Sequence
from functools import partial
from typing import Any

from gridgraph.checker.inputs.maker import Maker
from gridgraph.checker.mistakes.graph import Order, TrialGraph
from gridgraph.checker.mistakes.mistake import EITHER, Mistake, Model, Unsure, each, is_number
from gridgraph.checker.mistakes.searches import (
    CHEAPEST_FIRST,
    entries_with_repeats,
    first_visit,
    memoised_descent,
    recursive_descent,
    relax,
)
from gridgraph.checker.mistakes.traits import Traits
from gridgraph.checker.verdicts import Verdict
from gridgraph.formulation.examples.searches import QUEUE, STACK, by_cell, by_node
from gridgraph.graph.walkers import Node
from gridgraph.problems import Case
from gridgraph.rule import Cost, defines

_SIDE_STEPS = ((0, -1, 0), (0, 0, -1), (0, 0, 1), (0, 1, 0))
_SAMPLED_ORDERS = 24
_FEW_ENTRIES, _HOPELESS_ENTRIES = 20_000, 10**9  # For any language, and for none.


def of_searching(traits: Traits) -> Iterator[Mistake]:
    orders, costs_differ = orders_of(traits), len(traits.costs) > 1

    def models(search: Any, **options: Sequence[Any]) -> list[Model]:
        return both_ways(traits, each(search, order=orders, **options))

    if costs_differ:
        yield Mistake(
            "first-visit",
            "A plain queue keeps the first visit, but moves differ in cost, so a later visit can be cheaper. "
            "Use 0-1 BFS or Dijkstra's algorithm.",
            models(first_visit, mark=(by_node, by_cell) if traits.has_headings else [by_node]),
        )
        yield Mistake(
            "marked-too-soon",
            "A cell is marked as visited when it is queued, but a cheaper way to it can be found while it "
            "waits. Queue it again whenever its cost falls, and treat it as final only when it is taken out.",
            models(first_visit, priority=CHEAPEST_FIRST),
        )
        yield Mistake(
            "stops-too-soon",
            "The search ends when it first meets the goal, but a cheaper way there may still be waiting. "
            "Stop only when the goal is the cheapest entry, or when the queue is empty.",
            models(relax, priority=[QUEUE], stale=("follow", "reread"), stop=("leaving", "entering"))
            + models(relax, priority=CHEAPEST_FIRST, stop=["entering"]),
        )
    one_cost = partial(models, relax, mark=[by_cell], ties=EITHER)
    if traits.has_headings:
        yield Mistake(
            "no-heading",
            "Each cell keeps one best cost, but a dearer arrival can win by saving a turn. "
            "Keep a cost for each cell and heading.",
            one_cost(priority=CHEAPEST_FIRST, stale=("skip", "follow"))
            + one_cost(priority=(QUEUE, STACK), stale=("skip", "follow", "reread")),
        )
    elif traits.has_states:
        priorities = (QUEUE, *CHEAPEST_FIRST) if costs_differ else (QUEUE, CHEAPEST_FIRST[2])
        yield Mistake(
            "shared-visited",
            "One visited mark per cell is shared by all states, so an early arrival blocks a later one "
            "that is in a better state. Mark (cell, state).",
            models(first_visit, priority=priorities, mark=[by_cell]),
        )
        yield Mistake(
            "one-cost-per-cell",
            "Each cell keeps one best cost for all states, but a dearer arrival can be in a better state. "
            "Keep a cost for each (cell, state).",
            one_cost(priority=priorities),
        )
        yield Mistake(
            "state-as-flag",
            "The visited mark tells only whether the state has changed, and not what it is. "
            "Mark the whole state, such as the number spent or the set of keys.",
            models(_marking_a_flag),
        )
    yield Mistake(
        "depth-first",
        "The search goes depth first, which finds a route but not the best one. "
        "Take entries from the front of the queue, in order of cost.",
        models(first_visit, priority=[STACK]) + models(recursive_descent),
    )
    if not defines(traits.rule, "successors"):
        yield Mistake(
            "memoised-descent",
            "Depth-first search stores a result that held only while the current path was blocked. "
            "Search in order of cost instead.",
            models(memoised_descent),
        )
    if 0 not in traits.costs:  # With free moves, the repeats never end.
        yield Mistake(
            "queued-again",
            "A cell is queued once for every best route to it, and on open ground there are billions. "
            "Mark a cell when it is queued, and queue it again only for a strictly lower cost.",
            each(_slow_with_repeats, order=[traits.offsets]),
            _open_ground,
        )


def orders_of(traits: Traits) -> list[Order]:
    """The orders in which a solver might try the moves: all of them, or a sample if there are too many.

    People list the four side steps together, either before the other moves or after them.
    """
    sides = [offset for offset in traits.offsets if offset in _SIDE_STEPS]
    others = [offset for offset in traits.offsets if offset not in _SIDE_STEPS]
    sample, orders = random.Random(0).sample, [tuple(sorted(traits.offsets))]
    for number, order in zip(range(_SAMPLED_ORDERS), itertools.cycle(itertools.permutations(sides))):
        rest = tuple(sample(others, len(others)) if number else others)
        orders += [order + rest, rest + order]
    return list(dict.fromkeys(orders))


def both_ways(traits: Traits, searches: list[Model]) -> list[Model]:
    """Models from searches for a route. Where a solver could as well search from the goal, each does too."""
    backward: list[Model] = [partial(_from_the_goal, search) for search in searches if traits.is_reversible]
    return as_answers(searches + backward)


def as_answers(searches: list[Model]) -> list[Model]:
    """Models from searches, which give the cost of a route under the problem's rule."""
    return [partial(_as_answer, search) for search in searches]


def _from_the_goal(search: Model, graph: TrialGraph) -> Any:
    return search(graph.backward)


def _as_answer(search: Model, graph: TrialGraph) -> Any:
    """With answer=, a number is taken to rise with the rule's cost, and anything longer to hold that cost."""
    if isinstance(found := search(graph), Verdict):
        return found
    cost, right = graph.within_limit(found), graph.trial.cost
    if graph.problem.is_answered_by_rule or cost is None:
        return cost
    if cost == graph.cost:
        return right
    if graph.cost is None or right is None or isinstance(right, bool):
        return Unsure.ANYTHING
    return right + cost - graph.cost if is_number(right) else Unsure.WRONG_ANSWER


def _marking_a_flag(graph: TrialGraph, order: Order) -> Cost | None:
    def mark(node: Node) -> Hashable:
        return node[0], node[1] == graph.starts[0][1]

    return first_visit(graph, order, mark=mark)


def _slow_with_repeats(graph: TrialGraph, order: Order) -> Any:
    entries = entries_with_repeats(graph, order)
    if entries <= _FEW_ENTRIES:
        return graph.trial.cost
    return Verdict.TIME_LIMIT if entries >= _HOPELESS_ENTRIES else Unsure.ANYTHING


def _open_ground(maker: Maker) -> Iterator[Case]:
    """A square has countless best routes. Strips have few, but would hold up a search of every route."""
    for shape in (20, 20), (3, 30), (30, 3), (8, 8):
        yield maker.furnish(maker.walls("empty", maker.fit(*shape)), k=0)

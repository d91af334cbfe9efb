"""Mistakes in the search itself: the order in which it goes, and when it stops."""

import itertools
import random
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np

from gridgraph.checker.inputs.maker import Maker
from gridgraph.checker.mistakes.graph import Order, TrialGraph
from gridgraph.checker.mistakes.mistake import AnyOf, Mistake, Model, Unsure, each, is_number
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
from gridgraph.problems import Case
from gridgraph.rule import Cost, defines

_SIDE_STEPS = ((0, -1, 0), (0, 0, -1), (0, 0, 1), (0, 1, 0))
_SAMPLED_ORDERS = 24
_FEW_ENTRIES, _HOPELESS_ENTRIES = 20_000, 10**9  # For any language, and for none.
_FEW_CELLS = 100  # On more, ties and stale entries can add far more work than is counted.
_MOST_FLOORS = 4  # Kinds of cell that open ground is made of.


def of_costs(traits: Traits) -> Iterator[Mistake]:
    if len(traits.costs) < 2:
        return
    models = partial(in_every_order, traits)
    yield Mistake(
        "first-visit",
        "A plain queue keeps the first visit, but moves differ in cost, so a later visit can be cheaper. "
        "Use 0-1 BFS or Dijkstra's algorithm.",
        models(first_visit, mark=(by_node, by_cell) if traits.confuses(by_cell) else [by_node]),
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


def of_searching(traits: Traits) -> Iterator[Mistake]:
    models = partial(in_every_order, traits)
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
    yield Mistake(
        "queued-again",
        "A cell is expanded once for every best route to it, and there can be billions. Queue a cell again "
        "only for a strictly lower cost, or skip it if it has left the queue before.",
        each(_slow_with_repeats, order=[traits.offsets]),
        _open_ground,
    )


def in_every_order(traits: Traits, search: Callable[..., Any], **options: Sequence[Any]) -> list[Model]:
    """Models from a search, with each combination of the options, each order of moves, and either end."""
    return both_ways(traits, each(search, order=orders_of(traits), **options))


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
    found = search(graph)
    if isinstance(found, AnyOf):
        return AnyOf(_answer_for(cost, graph) for cost in found)
    return found if isinstance(found, Verdict) else _answer_for(found, graph)


def _answer_for(found: Cost | None, graph: TrialGraph) -> Any:
    """With answer=, a number is taken to rise with the rule's cost, and anything longer to hold that cost."""
    cost, right = graph.within_limit(found), graph.trial.cost
    if graph.problem.is_answered_by_rule or cost is None:
        return cost
    if cost == graph.cost:
        return right
    if graph.cost is None or right is None or isinstance(right, bool):
        return Unsure.ANYTHING
    return right + cost - graph.cost if is_number(right) else Unsure.WRONG_ANSWER


def _slow_with_repeats(graph: TrialGraph, order: Order) -> Any:
    entries = entries_with_repeats(graph, order)
    if entries <= _FEW_ENTRIES and graph.case.size <= _FEW_CELLS:
        return graph.trial.cost
    return Verdict.TIME_LIMIT if entries >= _HOPELESS_ENTRIES else Unsure.ANYTHING


def _open_ground(maker: Maker) -> Iterator[Case]:
    """A square has countless best routes. Strips have few, but would hold up a search of every route."""
    for shape in (3, 30), (30, 3), (8, 8), (20, 20):
        yield (case := maker.furnish(maker.walls("empty", maker.fit(*shape)), k=0))
        for symbol in maker.problem.alphabet[:_MOST_FLOORS] if not maker.problem.wall else "":
            yield maker.problem.redrawn(case, np.full_like(case.cells, ord(symbol)))

"""The searches that people write by mistake, as settings of the one search that `examine` runs too."""

import math
import operator
from collections import Counter
from collections.abc import Callable
from typing import Any, Literal

from gridgraph.checker.mistakes.graph import Order, TrialGraph
from gridgraph.formulation.examples.searches import (
    ALWAYS,
    CHEAPEST,
    MOST_ENTRIES,
    QUEUE,
    STACK,
    Priority,
    TooMuchWorkError,
    search,
)
from gridgraph.graph.walkers import Arrival, Node
from gridgraph.grid import Position
from gridgraph.rule import Cost

# Heaps and 0-1 queues differ only in how they break ties.
CHEAPEST_FIRST: tuple[Priority, ...] = (
    CHEAPEST,
    lambda node, cost, number, before: (cost, -number if cost == before.cost else number),  # Free moves lead.
    lambda node, cost, number, before: (cost, node[0]),
    lambda node, cost, number, before: (cost, node[0][::-1]),  # The same on the transposed map.
)

_DEEPEST_DESCENT = 500  # Well within Python's limit on recursion.


def first_visit(
    graph: TrialGraph, order: Order, shortcut: Callable[[Node], Cost | None] | None = None, **settings: Any
) -> Cost | None:
    """Mark each node when it is first seen, and never look at it again. The `settings` are `search`'s.

    `shortcut` may claim to know the cost that is left.
    """
    settings = {"priority": QUEUE, "requeue": None, **settings}
    for node, cost, _, _ in search(graph.starts, graph.steps(order), **settings):
        if graph.is_goal(node):
            return cost
        if shortcut and (rest := shortcut(node)) is not None:
            return cost + rest
    return None


def relax(
    graph: TrialGraph,
    order: Order,
    *,
    priority: Priority = CHEAPEST,
    ties: bool = False,
    stop: Literal["never", "leaving", "entering"] = "never",
    **settings: Any,
) -> Cost | None:
    """Keep the best cost of each node, and go on from each improvement. By default that is right.

    With `ties`, an equal cost counts as an improvement. `stop` can end the search at the first goal that
    leaves the queue, or enters it.
    """
    found: list[Cost] = []
    stops = stop != "never" or priority in CHEAPEST_FIRST

    def keep(node: Node, arrivals: list[Arrival]) -> list[Arrival]:
        if stop == "entering":
            found.extend(total for after, total in arrivals if graph.is_goal(after))
        return [] if graph.is_goal(node) else arrivals

    settings |= {"requeue": operator.le if ties else operator.lt, "priority": priority}
    if stop == "entering" or not stops:
        settings["keep"] = keep
    for node, cost, _, _ in search(graph.starts, graph.steps(order), **settings):
        if graph.is_goal(node):
            found.append(cost)
        if found and stops:
            return found[0]
    return min(found, default=None)


def recursive_descent(graph: TrialGraph, order: Order) -> Cost | None:
    """Depth first by recursion, with marks that are never taken back."""
    return first_visit(graph, order[::-1], priority=STACK, requeue=ALWAYS, stale="first only")


def memoised_descent(graph: TrialGraph, order: Order) -> Cost | None:
    """Depth first, avoiding the cells of the current path, and trusting each result ever after."""
    memo: dict[Node, Cost] = {}
    on_path, steps = set[Position](), graph.steps(order)

    def rest(node: Node) -> Cost:
        if graph.is_goal(node):
            return 0
        if len(memo) > MOST_ENTRIES or len(on_path) > _DEEPEST_DESCENT:
            raise TooMuchWorkError
        if node not in memo:
            on_path.add(node[0])
            least = math.inf
            for after, price in steps(node, 0):
                if after[0] not in on_path:
                    least = min(least, price + rest(after))
            memo[node] = least
            on_path.remove(node[0])
        return memo[node]

    cost = min(map(rest, graph.starts), default=math.inf)
    return None if cost == math.inf else cost


def entries_with_repeats(graph: TrialGraph, order: Order) -> int:
    """The least work of a search that queues a node once for every best route to it, up to the goal.

    A free move may be followed before the repeats are, so it passes none of them on.
    """
    routes, entries = Counter[Arrival]((start, 0) for start in graph.starts), 0
    for node, cost, _, _ in search(graph.starts, steps := graph.steps(order)):
        if graph.is_goal(node):
            break
        entries += routes[node, cost]
        for after, total in steps(node, cost):
            routes[after, total] += routes[node, cost] if total > cost else 1
    return entries

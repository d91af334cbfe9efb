"""Small searches in Python that leave something out, as people's do: a part of the state, or the costs."""

import heapq
import itertools
import math
from collections.abc import Callable, Hashable, Iterator
from functools import cache
from typing import NamedTuple

from gridgraph._util import limits
from gridgraph.graph.walkers import Arrival, Node
from gridgraph.rule import Cost

Steps = Callable[[Node, Cost], list[Arrival]]  # Where the moves lead from a node that was reached at a cost.
Mark = Callable[[Node], Hashable]  # The part of a node by which a search remembers it.

_MOST_ENTRIES = 20_000
_MOST_BRANCHES, _BRANCHES_PER_CELL = 1000, 4


class TooMuchWorkError(Exception):
    """A search gave up, and so cannot say what its answer would be."""


class Visit(NamedTuple):
    """A node as a search reached it."""

    node: Node
    cost: Cost
    before: "Visit | None"

    def nodes(self) -> list[Node]:
        """The way to it from the start."""
        nodes, visit = [], self
        while visit.before:
            nodes.append(visit.node)
            visit = visit.before
        return [visit.node, *reversed(nodes)]


def by_node(node: Node) -> Hashable:
    return node


def settled(
    start: Node, steps: Steps, mark: Mark = by_node, length: Callable[[Cost], Cost] | None = None
) -> Iterator[Visit]:
    """Dijkstra's search, which marks a node as it leaves the queue and skips any whose mark is taken.

    With `length`, the queue is in order of its sum over the moves' costs, and ties go to the cheapest.
    A length of 1 makes it breadth-first search at its luckiest.
    """
    entries, marked = itertools.count(), set()
    queue: list[tuple[Cost, Cost, int, Visit]] = [(0, 0, next(entries), Visit(start, 0, None))]
    while queue:
        rank, cost, _, visit = heapq.heappop(queue)
        if (own_mark := mark(visit.node)) in marked:
            continue
        marked.add(own_mark)
        if len(marked) > _MOST_ENTRIES:
            raise TooMuchWorkError
        yield visit
        for node, total in steps(visit.node, cost):
            if mark(node) not in marked:
                onward = rank + length(total - cost) if length else total
                heapq.heappush(queue, (onward, total, next(entries), Visit(node, total, visit)))


def answers_for_every_tie(
    start: Node, steps: Steps, mark: Mark, is_goal: Callable[[Node], bool], cells: int
) -> set[Cost]:
    """Each answer that `settled` could give if it broke ties otherwise, with inf for no route.

    That includes what it would give if it noticed a goal whose mark is taken.
    """
    answers: set[Cost] = set()
    pending: list[tuple[dict[Node, Cost], int]] = [
        ({start: 0}, 0)
    ]  # The queue, and a bit for each mark taken.
    seen, numbers, onward = set(), dict[Hashable, int](), cache(steps)

    @cache
    def bit(node: Node) -> int:
        return 1 << numbers.setdefault(mark(node), len(numbers))

    while pending:
        waiting, marked = pending.pop()
        if not waiting:
            answers.add(math.inf)
            continue
        highest = min(waiting.values()) * (1 + limits.ROUNDING)
        tied = [node for node, cost in waiting.items() if cost <= highest]
        # Unless a free move can bring a new rival, the order of nodes with different marks changes nothing.
        if all(total > highest for node in tied for _, total in onward(node, waiting[node])):
            tied = [node for node in tied if bit(node) == bit(tied[0])]
        for chosen in tied:
            if is_goal(chosen):
                answers.add(waiting[chosen])
                continue
            taken, left = marked | bit(chosen), dict[Node, Cost]()
            for node, cost in (*waiting.items(), *onward(chosen, waiting[chosen])):
                if not bit(node) & taken:
                    left[node] = min(cost, left.get(node, cost))
                elif is_goal(node):
                    answers.add(cost)
            if (key := (frozenset(left.items()), taken)) not in seen:
                seen.add(key)
                pending.append((left, taken))
        if len(seen) > _MOST_BRANCHES + _BRANCHES_PER_CELL * cells:
            raise TooMuchWorkError
    return answers

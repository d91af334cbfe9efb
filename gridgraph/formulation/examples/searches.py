"""One small search in Python, which can go wrong in the ways that people's do.

`examine` runs it to show what a part of the state is for, and the checker to model a solver's mistake.
"""

import math
import operator
from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import cache
from heapq import heappop, heappush
from typing import Any, Literal, NamedTuple

from gridgraph._util import limits
from gridgraph.graph.walkers import Arrival, Node
from gridgraph.rule import Cost

Steps = Callable[[Node, Cost], list[Arrival]]  # Where the moves lead from a node that was reached at a cost.
Mark = Callable[[Node], Hashable]  # The part of a node by which a search remembers it.
# An entry's rank in the queue, from its node, its cost, its number in line and the visit that it follows.
# The least goes next, and of equals the earliest.
Priority = Callable[[Node, Cost, int, "Visit"], Any]
Requeue = Callable[[Cost, Cost], bool]  # Is a mark queued again at this cost, if it last was at that one?

QUEUE: Priority = lambda node, cost, number, before: number  # noqa: E731
STACK: Priority = lambda node, cost, number, before: -number  # noqa: E731
CHEAPEST: Priority = lambda node, cost, number, before: cost  # noqa: E731
ALWAYS: Requeue = lambda cost, known: True  # noqa: E731

MOST_ENTRIES = 20_000
_MOST_BRANCHES, _BRANCHES_PER_CELL = 1000, 4


class TooMuchWorkError(Exception):
    """A search gave up, and so cannot say what its answer would be."""


class Visit(NamedTuple):
    """A node as a search reached it."""

    node: Node
    cost: Cost
    before: "Visit | None"
    rank: Any = (0,)

    def way(self) -> "list[Visit]":
        """The visits that led to it, from the start."""
        visits = [self]
        while before := visits[-1].before:
            visits.append(before)
        return visits[::-1]


def by_node(node: Node) -> Hashable:
    return node


def by_cell(node: Node) -> Hashable:
    return node[0]


def search(
    starts: Sequence[Node],
    steps: Steps,
    mark: Mark = by_node,
    *,
    priority: Priority = CHEAPEST,
    requeue: Requeue | None = operator.lt,
    stale: Literal["skip", "follow", "reread", "first only"] = "skip",
    keep: Callable[[Node, list[Arrival]], list[Arrival]] | None = None,
    first_cost: Cost = 0,
    most_entries: float = MOST_ENTRIES,
) -> Iterator[Visit]:
    """The nodes as they leave the queue. By default it is Dijkstra's search, and right.

    With no `requeue`, a mark is final once it is queued, and `keep` sees only the steps to new marks.
    `stale` is for an entry whose mark was queued again while it waited. "reread" goes on from it with the
    newer cost, and "first only" from whichever entry of a mark leaves first. `keep` filters the steps from
    a node.
    """
    known, followed = dict.fromkeys(map(mark, starts), first_cost), set[Hashable]()
    queue: list[tuple[Any, int, Node, Cost, Visit | None]] = []
    number = 0
    for number, start in enumerate(starts):
        rank = priority(start, first_cost, number, Visit(start, first_cost, None))
        heappush(queue, (rank, number, start, first_cost, None))
    while queue:
        rank, _, node, cost, before = heappop(queue)
        if stale == "reread":
            cost = known[mark(node)]
        if requeue:  # Otherwise each mark has one entry.
            turn = mark(node) if stale == "first only" else (node, cost)
            if turn in followed or (stale == "skip" and cost > known[mark(node)]):
                continue
            followed.add(turn)
        if number > most_entries:
            raise TooMuchWorkError
        yield (visit := tuple.__new__(Visit, (node, cost, before, rank)))  # Twice as quick as Visit(...).
        arrivals = steps(node, cost)
        if keep:
            arrivals = keep(node, [step for step in arrivals if requeue or mark(step[0]) not in known])
        for after, total in arrivals:
            own = after if mark is by_node else mark(after)
            if own not in known or (requeue and requeue(total, known[own])):
                known[own], number = total, number + 1
                heappush(queue, (priority(after, total, number, visit), number, after, total, visit))


def settled(
    start: Node, steps: Steps, mark: Mark = by_node, length: Callable[[Cost], Cost] | None = None
) -> Iterator[Visit]:
    """Dijkstra's search, which goes on from one node of each mark.

    With `length`, the queue is in order of its sum over the moves' costs, and ties go to the cheapest.
    A length of 1 makes it breadth-first search at its luckiest.
    """
    if length is None:
        return search([start], steps, mark)

    def by_length(node: Node, cost: Cost, number: int, before: Visit) -> tuple[Cost, Cost]:
        return before.rank[0] + length(cost - before.cost), cost

    return search(
        [start],
        steps,
        mark,
        priority=by_length,
        requeue=ALWAYS,
        stale="first only",
        most_entries=4 * MOST_ENTRIES,
    )


def answers_for_every_tie(
    start: Node, steps: Steps, mark: Mark, is_goal: Callable[[Node], bool], cells: int
) -> set[Cost]:
    """Each answer that `settled` could give if it broke ties otherwise, with inf for no route.

    That includes what it would give if it noticed a goal whose mark is taken.
    """
    answers: set[Cost] = set()
    # Each branch is a queue, and a bit for each mark taken.
    pending: list[tuple[dict[Node, Cost], int]] = [({start: 0}, 0)]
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

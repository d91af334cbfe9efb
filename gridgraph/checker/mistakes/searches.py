"""Small searches in Python that go wrong the way people's do."""

import heapq
import math
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, lru_cache
from typing import Any

from gridgraph.checker.trial import Trial
from gridgraph.move import Move
from gridgraph.problems import Problem
from gridgraph.rule import Cost
from gridgraph.tables.table import NOT_ALLOWED, Table

Vertex = tuple[int, int, int]  # A node of the state graph: its row, its column and the index of its state.
Order = Sequence[Move]  # The moves that a solver tries, in its order.
Neighbour = tuple[Vertex, Cost]  # Where a move leads, and its cost.

_CELL, _CELL_AND_STATE = 2, 3  # How many of a vertex's parts a search remembers it by.


class TrialGraph:
    """A trial's state graph, to be explored one node at a time."""

    def __init__(self, problem: Problem, trial: Trial) -> None:
        self.problem, self.trial, self.case = problem, trial, trial.case
        self.rows, self.cols = trial.case.grid.shape
        self.rule = problem.rule_for(trial.case)
        start, self.goals = problem.ends(trial.case)
        self.starts: list[Vertex] = [(start[0], start[1], 0)] if problem.question(trial.case) else []

    @cached_property
    def table(self) -> Table:
        return self.problem.table_for(self.case)

    @cached_property
    def _codes(self) -> Any:
        return self.case.grid.codes.tolist()

    def steps(self, node: Vertex, order: Order) -> Iterator[Neighbour]:
        row, col, state = node
        codes, by_here = self._codes, _outcomes(self.table)[state]
        # A rule that ignores the cell being left has one entry for all symbols.
        by_offset = by_here[codes[row][col] if len(by_here) > 1 else 0]
        for move in order:
            to_row, to_col = row + move.dr, col + move.dc
            if 0 <= to_row < self.rows and 0 <= to_col < self.cols:
                after, cost = by_offset[move.dr, move.dc][codes[to_row][to_col]]
                if after != NOT_ALLOWED:
                    yield (to_row, to_col, after), cost

    def is_goal(self, node: Vertex) -> bool:
        return node[:2] in self.goals and bool(self.table.accepting[node[2]])

    def to_goal(self, node: Vertex) -> int:
        """The Manhattan distance to the first goal."""
        return abs(self.goals[0][0] - node[0]) + abs(self.goals[0][1] - node[1])


@lru_cache(maxsize=64)
def _outcomes(table: Table) -> Any:
    """[state][here][offset][there] is the next state and the cost. Lists are quicker than arrays here."""
    costs = [*table.costs, 0]
    return [
        [
            {
                (move.dr, move.dc): [(after, costs[index]) for after, index in zip(*pair, strict=True)]
                for move, *pair in zip(table.moves, *by_move, strict=True)
            }
            for by_move in zip(*by_here, strict=True)
        ]
        for by_here in zip(table.next_state.tolist(), table.cost_index.tolist(), strict=True)
    ]


def first_visit(
    graph: TrialGraph,
    order: Order,
    *,
    by_cell: bool = False,
    keep: Callable[[Vertex, list[Neighbour]], list[Neighbour]] = lambda node, steps: steps,
    shortcut: Callable[[Vertex], Cost | None] = lambda node: None,
) -> Cost | None:
    """A plain queue that enters each node, or with `by_cell` each cell, once.

    `keep` filters the new steps from a node, and `shortcut` may claim to know the cost that is left.
    """
    parts = _CELL if by_cell else _CELL_AND_STATE
    queue: deque[Neighbour] = deque((start, 0) for start in graph.starts)
    seen = {start[:parts] for start in graph.starts}
    while queue:
        node, cost = queue.popleft()
        if graph.is_goal(node):
            return cost
        if (rest := shortcut(node)) is not None:
            return cost + rest
        new_steps = [(after, price) for after, price in graph.steps(node, order) if after[:parts] not in seen]
        for after, price in keep(node, new_steps):
            seen.add(after[:parts])
            queue.append((after, cost + price))
    return None


def relax(
    graph: TrialGraph,
    order: Order,
    *,
    by_cell: bool = False,
    ties: bool = False,
    heap: bool = True,
    skip_stale: bool = True,
) -> Cost | None:
    """Keep the best cost of each node, or with `by_cell` each cell, and go on from each improvement.

    With `ties`, an equal cost counts as an improvement. Without `heap`, the queue is first in, first out.
    With `skip_stale`, an entry is dropped if a better one has been found while it waited.
    """
    parts = _CELL if by_cell else _CELL_AND_STATE
    best: dict[tuple[int, ...], Cost] = {start[:parts]: 0 for start in graph.starts}
    waiting: list[tuple[Cost, Vertex]] = [(0, start) for start in graph.starts]
    push = heapq.heappush if heap else list.append
    pushed, found = set(waiting), []
    while waiting:
        cost, node = heapq.heappop(waiting) if heap else waiting.pop(0)
        if graph.is_goal(node):
            found.append(cost)
        elif not (skip_stale and cost > best[node[:parts]]):
            for after, price in graph.steps(node, order):
                total, known = cost + price, best.get(after[:parts], math.inf)
                improves = total < known or (ties and total == known)
                if improves and (total, after) not in pushed:
                    best[after[:parts]] = total
                    pushed.add((total, after))
                    push(waiting, (total, after))
    return min(found, default=None)


def memoised_descent(graph: TrialGraph, order: Order) -> Cost | None:
    """Depth first, avoiding the cells of the current path, and trusting each result ever after."""
    memo: dict[Vertex, Cost] = {}
    on_path: set[tuple[int, int]] = set()

    def rest(node: Vertex) -> Cost:
        if graph.is_goal(node):
            return 0
        if node not in memo:
            on_path.add(node[:2])
            onward = [
                price + rest(after) for after, price in graph.steps(node, order) if after[:2] not in on_path
            ]
            memo[node] = min(onward, default=math.inf)
            on_path.remove(node[:2])
        return memo[node]

    cost = min(map(rest, graph.starts), default=math.inf)
    return None if cost == math.inf else cost

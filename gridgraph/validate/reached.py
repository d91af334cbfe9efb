"""The certificate for a rule with `successors` or no table. It calls the rule, with no code of the search.

Costs are the least ones exactly when the starts are at 0, no move improves any of them, and moves that give
just those costs lead from the starts to every node. That rests on the rule's promise that arriving later
never helps. No number of calls can prove that, so it is put to the test of real later arrivals.
"""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Hashable, Iterator, Mapping
from contextlib import suppress
from itertools import islice, pairwise
from numbers import Integral

import numpy as np

from gridgraph._util.arrays import Ints
from gridgraph.errors import brief
from gridgraph.grid import Grid, Position
from gridgraph.grid.places import position_of
from gridgraph.route import Route
from gridgraph.rule import Cost, Rule, defines
from gridgraph.validate.literal import LiteralRule, LiteralSuccessors

Visit = tuple[Position, Hashable]

_LATER_TRIES_PER_NODE, _FEWEST_LATER_TRIES = 3, 20_000
_FIRST_NODES = 200


class Audit:
    """One rule, with its ends as flat cells."""

    def __init__(self, grid: Grid, rule: Rule, starts: Ints, goals: Ints) -> None:
        self.grid, self.rule = grid, rule
        self.has_step = not defines(rule, "successors")  # Its costs add up, so arriving later cannot help.
        self.successors = (LiteralSuccessors(grid, rule) if self.has_step else rule).successors
        literal = LiteralRule(grid, rule)
        self.starts = [(position_of(grid.shape, cell), literal.initial_at(cell)) for cell in starts.tolist()]
        self.is_goal = np.zeros(grid.shape, np.bool_)
        self.is_goal.flat[goals] = True
        self.later_tries, self.tried_all = 0, False

    def best(self, costs: Mapping[Visit, Cost]) -> Cost | None:
        """The least of these costs with which a route may end."""
        return min((cost for node, cost in costs.items() if self._may_end(node)), default=None)

    def repeat_fault(self) -> str | None:
        """Do `successors` give two answers to one question? Ask before a search has used the first up."""
        costs: dict[Visit, Cost] = dict.fromkeys(self.starts, 0)
        pending = list(costs)
        with suppress(Exception):  # The search says better what is wrong with a rule that fails.
            for tail in islice(pending, _FIRST_NODES):
                if fault := self._two_answers(
                    tail, costs[tail], moves := list(self._moves(tail, costs[tail]))
                ):
                    return fault
                found = {head: total for head, total in moves if head not in costs}
                costs |= found
                pending += found
        return None

    def cost_fault(self, costs: Mapping[Visit, Cost], bound: Cost) -> str | None:
        """Why `costs` are not the least costs of all that is reached within `bound`, or None if they are."""
        for start in self.starts:
            if costs.get(start) != 0:
                return f"the start {_name(start)} is not at distance 0"
        earliest: dict[Visit, Cost] = dict.fromkeys(self.starts, 0)
        pending, later = deque(earliest), deque[tuple[Visit, Cost]]()
        while pending:
            tail = pending.popleft()
            moves = list(self._moves(tail, earliest[tail]))
            if fault := self._two_answers(tail, earliest[tail], moves):
                return fault
            for head, total in moves:
                if not total >= earliest[tail]:
                    return (
                        f"the total falls from {earliest[tail]} at {_name(tail)} to {total} at {_name(head)}"
                    )
                claimed = costs.get(head, math.inf)
                offer = float(total) if isinstance(claimed, float) else total
                if offer < claimed and total <= bound:
                    return f"{_name(head)} at distance {claimed} can be had for {total} from {_name(tail)}"
                if offer == claimed and head not in earliest:
                    earliest[head] = total
                    pending.append(head)
                elif claimed < offer and total <= bound and not self.has_step:
                    later.append((head, total))
        if unfounded := costs.keys() - earliest.keys():
            node = min(unfounded, key=costs.__getitem__)
            return f"no route from a start gives {_name(node)} at distance {costs[node]}"
        return self._later_fault(earliest, later, bound)

    def route_fault(self, route: Route, tolerance: float) -> str | None:
        """Why `route` is not a walk from a start to a goal at its cost, or None if it is."""
        if not len(route.states) == len(route.moves) + 1 == len(route.path):
            return f"it has {len(route.path)} cells, {len(route.states)} states and {len(route.moves)} moves"
        nodes: list[Visit] = list(zip(map(tuple, route.path.tolist()), route.states, strict=True))
        if nodes[0] not in self.starts:
            return f"it begins at {_name(nodes[0])}, which is not a start"
        cost: Cost = 0
        for tail, head in pairwise(nodes):
            cost = min((total for node, total in self._moves(tail, cost) if node == head), default=math.inf)
            if cost == math.inf:
                return f"the rule has no move from {_name(tail)} to {_name(head)}"
        if not self._may_end(nodes[-1]):
            return f"it ends at {_name(nodes[-1])}, which is not an accepted goal"
        if abs(cost - route.cost) > tolerance * cost:
            return f"its moves cost {cost}, not {route.cost}"
        return None

    def _later_fault(
        self, earliest: Mapping[Visit, Cost], later: deque[tuple[Visit, Cost]], bound: Cost
    ) -> str | None:
        """Follow walks that reach a node at more than its least cost, and see if one gains by it."""
        tried: set[tuple[Visit, Cost]] = set()
        most = max(_LATER_TRIES_PER_NODE * len(earliest), _FEWEST_LATER_TRIES)
        while later and len(tried) < most:
            tail, cost = arrival = later.popleft()
            if arrival in tried:
                continue
            tried.add(arrival)
            try:
                moves = [(head, total) for head, total in self._moves(tail, cost) if total <= bound]
            except Exception:
                continue  # No search asks about this cost, so the rule need not have an answer.
            for head, total in moves:
                if total < (least := earliest.get(head, math.inf)):
                    usual = "is otherwise unreached" if least == math.inf else f"otherwise costs {least}"
                    return (
                        f"arriving later helps: {_name(tail)} at cost {cost}, and not {earliest[tail]}, "
                        f"leads for {total} to {_name(head)}, which {usual}; put the time in the state, "
                        "or let a move include the wait for it"
                    )
                if total > least:
                    later.append((head, total))
        self.later_tries, self.tried_all = len(tried), not later
        return None

    def _two_answers(self, node: Visit, cost: Cost, moves: list[tuple[Visit, Cost]]) -> str | None:
        if set(moves) == set(self._moves(node, cost)):
            return None
        return (
            f"successors gave two different answers at {_name(node)} with cost {cost}; they may depend "
            "only on their arguments, so keep what changes, such as the cells seen, in the state"
        )

    def _moves(self, node: Visit, cost: Cost) -> Iterator[tuple[Visit, Cost]]:
        for there, state, total in self.successors(self.grid, *node, cost):
            if total != math.inf:
                yield (
                    (tuple(map(int, there)), state),
                    int(total) if isinstance(total, Integral) else float(total),
                )

    def _may_end(self, node: Visit) -> bool:
        return bool(self.is_goal[node[0]] and self.rule.accepts(node[1]))


def _name(node: Visit) -> str:
    return brief((*node[0], node[1]))

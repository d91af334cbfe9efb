"""TrialGraph: a small trial's state graph, in the plain form that the models of mistakes walk."""

import copy
from collections.abc import Hashable, Iterator, Sequence
from operator import sub

import numpy as np

from gridgraph._util.lazy import lazy
from gridgraph.checker.trial import Trial
from gridgraph.engines.query import Query, SuccessorsQuery, query_for
from gridgraph.grid import Position
from gridgraph.grid.axes import with_level
from gridgraph.move import Offset, Portal, moves_on
from gridgraph.rule import Cost, Rule

Vertex = tuple[Position, Hashable]  # A cell and a state.
Arrival = tuple[Vertex, Cost]  # With the total cost so far.
Order = Sequence[Offset]  # The moves that a solver tries, in its order, as (levels, rows, columns).
Exits = dict[Offset, list[Arrival]]

LEAP: Offset = ()  # Stands for every move that has no fixed offset, such as a portal.


def offsets_of(rule: Rule, shape: tuple[int, ...]) -> list[Offset]:
    """The rule's moves as an Order."""
    fixed = (
        (move.dz, move.dr, move.dc) for move in moves_on(rule.moves, shape) if not isinstance(move, Portal)
    )
    return [*dict.fromkeys(fixed), LEAP]


class TrialGraph:
    """Many models look at one trial, and each node's moves are worked out once for them all."""

    def __init__(self, trial: Trial) -> None:
        self.problem, self.trial, self.case = trial.problem, trial, trial.case
        self.is_backward = False

    @lazy
    def rule(self) -> Rule:
        return self.problem.rule_for(self.case)

    @lazy
    def cost(self) -> Cost | None:
        """That of a right route under the rule, which with answer= need not be the trial's answer."""
        return self.trial.cost if self.problem.is_answered_by_rule else self.problem.cost(self.case)

    def within_limit(self, cost: Cost | None) -> Cost | None:
        limit = self.problem.limit_for(self.case)
        return None if cost is not None and limit is not None and cost > limit else cost

    @lazy
    def backward(self) -> "TrialGraph":
        """The same moves, for a solver that searches from the goal to the start."""
        turned = copy.copy(self)
        turned.is_backward, turned._edges = True, self._edges
        for name in ("starts", "goals"):
            vars(turned).pop(name, None)
        return turned

    @lazy
    def with_negative_cells(self) -> "TrialGraph":
        """The map as Python's negative indices see it: with copies above it and to its left.

        Positions are shifted by the map's shape, so that they stay positive. The ends are those of the map.
        """
        wider = TrialGraph(self.trial)
        if self.starts:
            shape = self.case.grid.shape
            grid = self.problem.redrawn(self.case, np.tile(self.case.cells, (2,) * len(shape))).grid
            starts = [tuple(np.add(cell, shape)) for cell, _ in self.starts]
            goals = [tuple(np.add(cell, shape)) for cell in self.goals]
            wider._edges = _Edges(query_for(grid, self.problem.source_for(self.case), starts, goals))
        return wider

    @lazy
    def starts(self) -> list[Vertex]:
        if not (edges := self._edges):
            return []
        cells = edges.query.goals if self.is_backward else edges.query.starts
        return [edges.first_vertex(cell) for cell in cells.tolist() if not edges.query.grid.walls.flat[cell]]

    @lazy
    def goals(self) -> list[Position]:
        if not (edges := self._edges):
            return []
        cells = edges.query.starts if self.is_backward else edges.query.goals
        return [edges.positions[cell] for cell in cells.tolist()]

    def steps(self, node: Vertex, cost: Cost, order: Order) -> list[Arrival]:
        """Where the moves of `order` lead from a node that was reached at `cost`."""
        assert self._edges
        exits, base = self._edges.exits(node, cost)
        return [(after, base + price) for offset in order for after, price in exits.get(offset, ())]

    def is_goal(self, node: Vertex) -> bool:
        return node[0] in self.goals and bool(self.rule.accepts(node[1]))

    def to_goal(self, node: Vertex) -> int:
        """The Manhattan distance to the first goal."""
        return sum(map(abs, map(sub, self.goals[0], node[0])))

    @lazy
    def _edges(self) -> "_Edges | None":
        if not (question := self.problem.question(self.case)):
            return None
        return _Edges(query_for(self.case.grid, self.problem.source_for(self.case), *question))


class _Edges:
    """The moves out of each node, from the explicit graph or from the rule's `successors`."""

    def __init__(self, query: Query) -> None:
        self.query = query if isinstance(query, SuccessorsQuery) else query.with_every_state()
        self.offsets = set(offsets_of(query.rule, query.grid.shape))
        self.positions: list[Position] = list(np.ndindex(query.grid.shape))
        self.known: dict[Vertex, Exits] = {}

    def first_vertex(self, cell: int) -> Vertex:
        grid = self.query.grid
        return self.positions[cell], self.query.rule.initial_at(grid.legend.cells()[grid.kinds.item(cell)])

    def exits(self, node: Vertex, cost: Cost) -> tuple[Exits, Cost]:
        """The moves by offset, and what to add to each one's cost to get the total."""
        if isinstance(self.query, SuccessorsQuery):
            found = self.query.rule.successors(self.query.grid, *node, cost)
            moves = (((tuple(there), state), total, False) for there, state, total in found)
            return self._by_offset(node, moves), 0
        if node not in self.known:
            exits = self.query.graph.exits(self.query.graph.node(*node[0], node[1]))
            moves = ((self._vertex(head), price, is_leap) for head, price, is_leap in exits)
            self.known[node] = self._by_offset(node, moves)
        return self.known[node], cost

    def _by_offset(self, node: Vertex, moves: Iterator[tuple[Vertex, Cost, bool]]) -> Exits:
        exits: Exits = {}
        for after, cost, is_leap in moves:
            offset = with_level(tuple(map(sub, after[0], node[0])))
            exits.setdefault(LEAP if is_leap or offset not in self.offsets else offset, []).append(
                (after, cost)
            )
        return exits

    def _vertex(self, node: int) -> Vertex:
        cell, layer = divmod(node, len(self.query.states))
        return self.positions[cell], self.query.states[layer]

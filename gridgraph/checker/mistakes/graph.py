"""TrialGraph: a small trial's state graph, in the plain form that the models of mistakes walk."""

import copy
from collections.abc import Sequence
from operator import add, sub

import numpy as np

from gridgraph._util.lazy import lazy
from gridgraph.checker.trial import Trial
from gridgraph.formulation.examples.searches import Steps
from gridgraph.graph.walkers import Arrival, Node, walker_for
from gridgraph.grid import Grid, Position
from gridgraph.grid.axes import with_level
from gridgraph.move import Offset, Portal, as_moves, moves_on
from gridgraph.prepared import Rules
from gridgraph.rule import Cost, Rule, defines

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
        return self._between(self.goals, [cell for cell, _ in self.starts], self._edges)

    @lazy
    def with_negative_cells(self) -> "TrialGraph":
        """The map as Python's negative indices see it: with copies above it and to its left.

        Positions are shifted by the map's shape, so that they stay positive. The ends are those of the map.
        """
        shape = self.case.grid.shape
        wider = self.problem.redrawn(self.case, np.tile(self.case.cells, (2,) * len(shape))).grid
        starts = [tuple(map(add, cell, shape)) for cell, _ in self.starts]
        goals = [tuple(map(add, cell, shape)) for cell in self.goals]
        return self._between(starts, goals, _Edges(wider, self.problem.source_for(self.case)))

    @lazy
    def starts(self) -> list[Node]:
        question = self.problem.question(self.case)
        return [self._edges.walker.first(question[0])] if question else []

    @lazy
    def goals(self) -> list[Position]:
        return self.problem.ends(self.case)[1] if self.starts else []

    def steps(self, order: Order) -> Steps:
        """Where the moves of `order` lead from a node that was reached at a cost."""
        edges, known = self._edges, self._edges.known

        def steps(node: Node, cost: Cost) -> list[Arrival]:
            base, key = (0, (node, cost)) if edges.reads_cost else (cost, node)
            exits = known.get(key) or known.setdefault(key, edges.exits(node, cost - base))
            return [
                (after, base + price) for moves in map(exits.get, order) if moves for after, price in moves
            ]

        return steps

    def is_goal(self, node: Node) -> bool:
        return node[0] in self.goals and bool(self.rule.accepts(node[1]))

    def to_goal(self, node: Node) -> int:
        """The Manhattan distance to the first goal."""
        return sum(map(abs, map(sub, self.goals[0], node[0])))

    @lazy
    def _edges(self) -> "_Edges":
        return _Edges(self.case.grid, self.problem.source_for(self.case))

    def _between(self, starts: list[Position], goals: list[Position], edges: "_Edges") -> "TrialGraph":
        other, walker = copy.copy(self), edges.walker
        other.starts = [walker.first(cell) for cell in starts if not walker.grid.walls[cell]]
        other.goals, other._edges = goals, edges
        return other


class _Edges:
    """The moves out of each node, by offset."""

    def __init__(self, grid: Grid, source: Rules) -> None:
        self.walker = walker_for(grid, source)
        rule = self.walker.rule
        self.offsets, self.reads_cost = set(offsets_of(rule, grid.shape)), defines(rule, "successors")
        self.portals = [move.symbols for move in as_moves(rule.moves) if isinstance(move, Portal)]
        self.known: dict[Node | Arrival, Exits] = {}  # By the cost too, if the rule reads that.

    def exits(self, node: Node, cost: Cost) -> Exits:
        exits: Exits = {}
        arrivals = self.walker.steps(node, cost)
        last_to = {arrival[0][0]: arrival for arrival in arrivals}  # Portals come after the other moves.
        for arrival in arrivals:
            there = arrival[0][0]
            offset = with_level(tuple(map(sub, there, node[0])))
            is_portal = self.portals and arrival is last_to[there] and self._are_twins(node[0], there)
            exits.setdefault(LEAP if is_portal or offset not in self.offsets else offset, []).append(arrival)
        return exits

    def _are_twins(self, here: Position, there: Position) -> bool:
        symbol, other = (self.walker.grid.symbol(*cell) for cell in (here, there))
        return here != there and symbol == other and any(symbol in symbols for symbols in self.portals)

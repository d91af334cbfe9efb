"""Formulation: one board under one rule, with the results that several answers share."""

from __future__ import annotations

import math
from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np

import gridgraph as gg
from gridgraph._util import limits
from gridgraph._util.arrays import Floats
from gridgraph._util.lazy import lazy
from gridgraph._util.words import rounded
from gridgraph.draw.names import state_titles
from gridgraph.draw.trail import limit_for
from gridgraph.explorer.answers.marks import Marks, marks_along
from gridgraph.explorer.board import Board
from gridgraph.explorer.wire import Message
from gridgraph.graph.base import Exit, Graph
from gridgraph.graph.walkers import Walker, walker_for
from gridgraph.grid import Position
from gridgraph.grid.places import Places
from gridgraph.rule import Cost

MAX_NODES = 25_000_000  # For the views that hold a cost for every node.
MAX_EDGES = 50_000_000
_MAX_REACHED = 1_000_000  # States of a rule with successors, unless the user allows more.
_ADVICE = "lower k, or use a smaller map"


@dataclass
class Formulation:
    """`choice` is how the page asked for `rule`."""

    board: Board
    rule: gg.Rule
    choice: Message
    max_states: int | None

    @lazy
    def question(self) -> tuple[gg.Grid, gg.Rule, Places, Places]:
        """The first four arguments of the library's calls."""
        return self.board.grid, self.rule, self.board.start, self.board.goal

    @lazy
    def route(self) -> gg.Route | None:
        return gg.shortest_path(*self.question, max_states=self.max_states)

    @lazy
    def route_states(self) -> list[Hashable]:
        """Each of the route's states once, in the order in which it meets them."""
        return list(dict.fromkeys(self.route.states)) if self.route else []

    @lazy
    def route_titles(self) -> dict[Hashable, str]:
        return dict(zip(self.route_states, state_titles(self.rule, self.route_states), strict=True))

    @lazy
    def route_marks(self) -> dict[Hashable, Marks]:
        return marks_along(self.rule, self.route_states, self.board.grid)

    def cost_so_far(self, steps: int) -> Cost:
        """What the route's first steps cost, found by walking them under the rule."""
        assert self.route is not None
        path, states, costs = self.route.path, self.route.states, self._costs_so_far
        for at in range(len(costs) - 1, steps):
            tail, head = ((tuple(path[index].tolist()), states[index]) for index in (at, at + 1))
            arrivals = self._walker.steps(tail, costs[at], to=head[0])
            costs[at + 1] = min(total for node, total in arrivals if node == head)
        return costs[steps]

    @lazy
    def _costs_so_far(self) -> dict[int, Cost]:
        """By step, and not a list, since two questions can be walking at once."""
        return {0: 0}

    @lazy
    def _walker(self) -> Walker:
        assert self.route is not None
        walker = walker_for(self.board.grid, self.rule, may_skip_table=True)
        walker.first(tuple(self.route.path[0].tolist()))
        return walker

    @lazy
    def graph(self) -> Graph:
        return gg.state_graph(*self.question[:3], limit=self.limit, max_states=self.most_states)

    @property
    def most_states(self) -> int:
        """For all but the route. Nobody asked for those searches, so an endless one gives up sooner."""
        return self.max_states or _MAX_REACHED

    @lazy
    def limit(self) -> Cost | None:
        return limit_for(self.rule, self.route)

    @lazy
    def fields(self) -> dict[Hashable, Floats]:
        """For each state that is reached, the least cost of each flat cell."""
        require_room_for_fields(self.graph)
        fields = gg.state_fields(*self.question[:3], limit=self.limit, max_states=self.most_states)
        reached = sorted((state for state, field in fields.items() if field.min() < math.inf), key=_rank)
        return {state: fields[state].reshape(-1) for state in reached}

    @lazy
    def layers(self) -> dict[Hashable, int]:
        """A number for each of those states, by which the page knows it."""
        return {state: number for number, state in enumerate(self.fields)}

    @lazy
    def titles(self) -> dict[Hashable, str]:
        return dict(zip(self.fields, state_titles(self.rule, list(self.fields)), strict=True))

    def exits(self, position: Position, state: Hashable) -> Iterator[Exit]:
        limits.require_at_most(self.graph.edge_bound, MAX_EDGES, "edges to look through", _ADVICE)
        return self.graph.exits(self.graph.node(*position, state))

    @lazy
    def horizon(self) -> float:
        """The highest cost that a search settles before it can stop. Real costs tie despite rounding."""
        if self.route is None:
            return float(np.finfo(np.float64).max)
        cost = self.route.cost
        return cost * (1 + limits.rounding(self.route.steps)) if isinstance(cost, float) else cost


def require_room_for_fields(graph: Graph) -> None:
    limits.require_at_most(math.prod(graph.shape), MAX_NODES, "nodes to show", _ADVICE)


def cost_text(cost: Any) -> str:
    return rounded(cost if isinstance(cost, int) else float(cost), ",")


def _rank(state: Any) -> tuple[Any, ...]:
    """An order for any states: numbers rise, and smaller sets come first. Other kinds stay as they are."""
    if isinstance(state, Real):
        return 1, state
    if isinstance(state, str):
        return 2, len(state), state
    if isinstance(state, frozenset):
        return 3, len(state), sorted(map(_rank, state))
    return (4, list(map(_rank, state))) if isinstance(state, tuple) else (0 if state is None else 5,)

"""Formulation: one board under one rule, with the results that several answers share."""

from __future__ import annotations

import math
from collections.abc import Hashable, Iterator
from dataclasses import dataclass

import numpy as np

import gridgraph as gg
from gridgraph._util import limits
from gridgraph._util.arrays import Floats
from gridgraph._util.lazy import lazy
from gridgraph.draw.names import state_titles
from gridgraph.draw.trail import limit_for
from gridgraph.explorer.board import Board
from gridgraph.explorer.wire import Message
from gridgraph.graph.base import Exit, Graph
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
        return self.board.grid, self.rule, *self.board.places

    @lazy
    def route(self) -> gg.Route | None:
        return gg.shortest_path(*self.question, max_states=self.max_states)

    @lazy
    def route_states(self) -> list[Hashable]:
        """Each of the route's states once, in the order in which it meets them."""
        return list(dict.fromkeys(self.route.states)) if self.route else []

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
        return {state: field.reshape(-1) for state, field in fields.items() if field.min() < math.inf}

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

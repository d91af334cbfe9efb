"""Replay: a graph and a rule, each taken over the same cells.

Their states cannot be compared, and nor can their moves on one cell. So a route is cut into stops, one for
each cell in turn, and one more, the finish, for what may end the route.
"""

import itertools
import math
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

from gridgraph._util.lazy import lazy
from gridgraph.checker.graphs.built import BuiltGraph
from gridgraph.checker.trial import Trial
from gridgraph.formulation.examples.searches import Visit, search
from gridgraph.graph.walkers import Arrival, Node, walker_for
from gridgraph.grid import Position
from gridgraph.rule import Cost

_MOST_STATES = 300  # Of a rule at one stop. With `successors`, a traveller who waits may never run out.
_TOLERANCE = 1e-6  # Weights may have been stored as float32.
_LARGEST_EXACT = 2**53


class Reached(NamedTuple):
    """A node of the graph or of the rule, at one stop."""

    node: Any
    cost: Cost
    is_arrival: bool  # Did it come straight from the stop before?
    visit: Visit

    def way(self) -> list[tuple[Any, Any, Cost]]:
        """Each node that led here, with its stop and its cost."""
        return [(*visit.node, visit.cost) for visit in self.visit.way()]


Stops = list[list[Reached]]  # For each stop, the cheapest first. It is empty if nothing gets there.


class Walk(NamedTuple):
    """A route through the graph. For each stop, it has the indices of its first and last node there."""

    nodes: list[Any]
    costs: list[Cost]
    cells: list[Position]
    arrivals: list[int]
    departures: list[int]

    @property
    def pays_on_cells(self) -> bool:
        """Are its moves free and its cells not, as in a graph that splits each cell into two nodes?"""
        moves = list(zip(self.departures, self.arrivals[1:], strict=False))
        return bool(moves) and self.costs[-1] > 0 and all(self.costs[a] == self.costs[b] for a, b in moves)


class Replay:
    """One trial's graph and rule."""

    def __init__(self, graph: BuiltGraph, trial: Trial) -> None:
        self.graph, self.trial, self.cells = graph, trial, graph.cells
        self.start, self.goals = trial.problem.ends(trial.case)
        self.walker = walker_for(trial.case.grid, trial.problem.source_for(trial.case))

    @lazy
    def own_walk(self) -> Walk | None:
        """The graph's shortest route."""
        if self.graph.best is None:
            return None
        return self.walk([(visit.node, visit.cost) for visit in self.graph.best.way()])

    def walk(self, way: Sequence[tuple[Any, Cost]]) -> Walk:
        """A source with no cell stands on the start, and such a target on the nearest goal."""
        walk = Walk([node for node, _ in way], [cost for _, cost in way], [self.start], [0], [0])
        for index, node in enumerate(walk.nodes[1:], 1):
            cell = self.cells[node]
            if cell is None and index == len(way) - 1:
                cell = min(self.goals, key=lambda goal: math.dist(goal, walk.cells[-1]))
            if cell == walk.cells[-1]:
                walk.departures[-1] = index
            elif cell is not None:
                walk.cells.append(cell)
                walk.arrivals.append(index)
                walk.departures.append(index)
        return walk

    def by_rule(
        self, cells: Sequence[Position], walk: Walk | None = None, begun: tuple[Any, Cost] | None = None
    ) -> Stops:
        """An edge of `walk` may stand for several moves, if they cost no more than it does.

        `begun` is the state and the cost on the first cell, for a route that is already under way.
        """
        walker = self.walker

        def steps(node: Node, stop: int, cost: Cost) -> Iterable[tuple[Any, int, Cost]]:
            yield from ((after, stop, total) for after, total in walker.steps(node, cost, cells[stop]))
            if stop + 1 < len(cells):
                moves = walker.steps(node, cost, cells[stop + 1])
                if walk and not moves:
                    weight = walk.costs[walk.arrivals[stop + 1]] - walk.costs[walk.departures[stop]]
                    moves = self._longer_ways(node, cost, cells[stop + 1], cost + weight)
                yield from ((after, stop + 1, total) for after, total in moves)
            elif node[0] in self.goals and walker.accepts(node[1]):
                yield node, len(cells), cost

        state, cost = begun or (walker.first(cells[0])[1], 0)
        return _stops((cells[0], state), steps, len(cells), _MOST_STATES, cost)

    def by_graph(self, cells: Sequence[Position]) -> Stops:
        """An edge may pass over cells that have no node."""
        graph, with_nodes = self.graph, set(self.cells.values())
        kept = [stop for stop, cell in enumerate(cells) if cell in with_nodes or stop in (0, len(cells) - 1)]
        onward = dict(itertools.pairwise(kept))

        def steps(node: Any, stop: int, cost: Cost) -> Iterable[tuple[Any, int, Cost]]:
            if stop == len(cells) - 1 and node in graph.targets:
                yield node, len(cells), cost
            for head, weight in graph.exits[node].items():
                cell = self.cells[head] or (cells[-1] if head in graph.targets else cells[stop])
                for next_stop in {stop, onward.get(stop, stop)}:
                    if cell == cells[next_stop]:
                        yield head, next_stop, cost + weight

        return _stops(graph.source, steps, len(cells), math.inf)

    def _longer_ways(self, node: Node, cost: Cost, to: Position, highest: Cost) -> list[Arrival]:
        visits = search([node], self.walker.steps, first_cost=cost, most_entries=math.inf)
        cheap = itertools.takewhile(lambda visit: not is_less(highest, visit.cost), visits)
        most = _MOST_STATES * self.trial.case.size
        return [(visit.node, visit.cost) for visit in itertools.islice(cheap, most) if visit.node[0] == to]


def first_gap(stops: Stops) -> int | None:
    """The stop after the last that is reached, unless that is the finish."""
    return None if stops[-1] else max(stop for stop, reached in enumerate(stops) if reached) + 1


def is_same(one: Cost, other: Cost) -> bool:
    """Whole costs must be equal, and real ones may differ by rounding."""
    if one % 1 == other % 1 == 0 and one < _LARGEST_EXACT:
        return one == other
    return math.isclose(one, other, rel_tol=_TOLERANCE)


def is_less(one: Cost, other: Cost) -> bool:
    return one < other and not is_same(one, other)


def _stops(
    first: Any,
    steps: Callable[[Any, int, Cost], Iterable[tuple[Any, int, Cost]]],
    finish: int,
    most: float,
    first_cost: Cost = 0,
) -> Stops:
    """Dijkstra's search over pairs of a node and a stop. It goes on from so many nodes at each stop."""
    stops: Stops = [[] for _ in range(finish + 1)]

    def onward(pair: Any, cost: Cost) -> list[Any]:
        node, stop = pair
        if stop == finish or len(stops[stop]) > most:
            return []
        return [((after, next_stop), total) for after, next_stop, total in steps(node, stop, cost)]

    for visit in search([(first, 0)], onward, first_cost=first_cost, most_entries=math.inf):
        pair: Any = visit.node
        is_arrival = visit.before is None or visit.before.node[1] != pair[1]
        stops[pair[1]].append(Reached(pair[0], visit.cost, is_arrival, visit))
    return stops

"""Survey: what a rule is seen to do on random maps. For `successors` and `weight`, no table says it all."""

import math
from collections.abc import Hashable
from contextlib import suppress
from itertools import islice

import numpy as np

from gridgraph.errors import LimitError, RuleError
from gridgraph.formulation.examples.searches import settled
from gridgraph.formulation.subject import Subject
from gridgraph.graph.walkers import Arrival, Node, walker_for
from gridgraph.grid import Grid, Position
from gridgraph.grid.symbols import GOAL
from gridgraph.mapmaking.alphabet import FLOOR, Sketch
from gridgraph.mapmaking.clock import Clock
from gridgraph.rule import Cost

_MAPS, _MOST_NODES = 60, 600
_SIDES = (2, 8)


class Survey:
    def __init__(self, subject: Subject) -> None:
        self.subject = subject
        self.maps = 0
        self.states: dict[Hashable, bool] = {}  # Each in the order found, and whether it is accepted.
        self.costs: set[Cost] = set()  # Of single moves.
        self.enters_walls = self.minds_walls = self.enters_goal = False
        self.maps_with_goal = 0  # Those that have a G away from the start.

    def run(self, shapes: list[tuple[int, ...]], clock: Clock, seed: int) -> None:
        """A rule may need a certain size of map, or places on it, so it is an error only if all maps fail."""
        alphabet, random, failures = self.subject.alphabet, np.random.default_rng(seed), list[Exception]()
        for number in range(_MAPS):
            shape = random.integers(*_SIDES, len(alphabet.wrap))
            shape[:-2] = shape[:-2].clip(max=3)
            sketch = alphabet.random_sketch(
                random, shapes[0] if shapes and number % 2 else tuple(shape.tolist())
            )
            try:
                self._walk(sketch, clock)
                self.maps += 1
            except (LimitError, RuleError) as error:
                if isinstance(error, RuleError) and not self.subject.has_successors:
                    raise
                failures.append(error)
        if not self.maps:
            raise failures[0]

    def _walk(self, sketch: Sketch, clock: Clock) -> None:
        subject, cleared = self.subject, sketch.layers.copy()
        grid = subject.grid(sketch)
        cleared[0][grid.walls] = FLOOR
        walker, seen = walker_for(grid, subject.source), dict[tuple[Node, Cost], list[Arrival]]()

        goals = grid.mask([GOAL]) & ~grid.walls
        goals[sketch.start] = False

        def steps(node: Node, cost: Cost) -> list[Arrival]:
            arrivals = seen[node, cost] = walker.steps(node, cost)
            self.costs.update(total - cost for _, total in arrivals if total < math.inf)
            self.enters_walls |= any(grid.walls[position] for (position, _), _ in arrivals)
            self.enters_goal |= any(goals[position] for (position, _), total in arrivals if total < math.inf)
            return arrivals

        for visit in islice(settled(walker.first(sketch.start), steps), _MOST_NODES):
            if self.maps:  # However short the time, a report needs one map.
                clock.tick()
            if (state := visit.node[1]) not in self.states:
                self.states[state] = walker.accepts(state)
        self.maps_with_goal += bool(goals.any())
        if not self.minds_walls:
            with suppress(LimitError, RuleError):
                in_the_open = subject.grid(Sketch(cleared, sketch.start))
                self.minds_walls = not self._repeats(seen, in_the_open, sketch.start)

    def _repeats(self, seen: dict[tuple[Node, Cost], list[Arrival]], grid: Grid, start: Position) -> bool:
        """Does a search on another grid make the same moves? It asks only of nodes that it has reached."""
        walker = walker_for(grid, self.subject.source)
        walker.first(start)
        return all(walker.steps(*asked) == arrivals for asked, arrivals in seen.items())

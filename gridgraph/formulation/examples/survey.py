"""Survey: what a rule is seen to do on random maps. For `successors` and `weight`, no table says it all."""

import math
from collections.abc import Hashable
from contextlib import suppress
from itertools import islice

import numpy as np

from gridgraph.errors import RuleError
from gridgraph.formulation.examples.searches import settled
from gridgraph.formulation.subject import Subject
from gridgraph.graph.walkers import Arrival, Node, walker_for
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
        self.enters_walls = self.minds_walls = False

    def run(self, shapes: list[tuple[int, ...]], clock: Clock, seed: int) -> None:
        """`successors` may need a map of a certain size, so it is an error only if it fails on all."""
        alphabet, random, failures = self.subject.alphabet, np.random.default_rng(seed), []
        for number in range(_MAPS):
            shape = random.integers(*_SIDES, len(alphabet.wrap))
            shape[:-2] = shape[:-2].clip(max=3)
            sketch = alphabet.random_sketch(
                random, shapes[0] if shapes and number % 2 else tuple(shape.tolist())
            )
            try:
                self._walk(sketch, clock)
                self.maps += 1
            except RuleError as error:
                if not self.subject.has_successors:
                    raise
                failures.append(error)
        if not self.maps:
            raise failures[0]

    def _walk(self, sketch: Sketch, clock: Clock) -> None:
        subject, cleared = self.subject, sketch.layers.copy()
        grid = subject.grid(sketch)
        cleared[0][grid.walls] = FLOOR
        walker = walker_for(grid, subject.source)
        in_the_open = walker_for(subject.grid(Sketch(cleared, sketch.start)), subject.source)

        def steps(node: Node, cost: Cost) -> list[Arrival]:
            arrivals = walker.steps(node, cost)
            self.costs.update(total - cost for _, total in arrivals if total < math.inf)
            self.enters_walls |= any(grid.walls[position] for (position, _), _ in arrivals)
            with suppress(RuleError):
                self.minds_walls = self.minds_walls or arrivals != in_the_open.steps(node, cost)
            return arrivals

        for visit in islice(settled(walker.first(sketch.start), steps), _MOST_NODES):
            clock.tick()
            if (state := visit.node[1]) not in self.states:
                self.states[state] = walker.accepts(state)

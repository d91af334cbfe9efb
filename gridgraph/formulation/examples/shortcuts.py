"""Maps on which a simpler search fails: one that forgets a part of the state, or ignores the costs."""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable, Hashable, Iterable, Iterator
from functools import cache
from typing import NamedTuple

import numpy as np

from gridgraph._util import limits
from gridgraph._util.arrays import Floats
from gridgraph.errors import LimitError, RuleError
from gridgraph.formulation.examples.corridors import Walk, laid_out, telling_walks
from gridgraph.formulation.examples.searches import (
    Mark,
    TooMuchWorkError,
    Visit,
    answers_for_every_tie,
    by_node,
    settled,
)
from gridgraph.formulation.proofs.automata import Automaton
from gridgraph.formulation.proofs.parts import Slot
from gridgraph.formulation.reports import Example
from gridgraph.formulation.subject import Subject, costs_differ
from gridgraph.graph.walkers import Node, Walker, walker_for
from gridgraph.grid import Grid, Position
from gridgraph.machines.machine import Machine
from gridgraph.mapmaking.alphabet import Sketch
from gridgraph.mapmaking.clock import Clock
from gridgraph.mapmaking.hunt import Hunt
from gridgraph.rule import Cost

_MOST_GOALS = 3
_BASES, _VISITS_OF_BASE = 80, 40
_MOST_CORRIDORS, _CELLS_OF_FORKS = 8, 6000
_SMALLER_AT_RANDOM = 100
_WORK_PER_MAP = 20  # Making one takes as long as so many nodes.


class Shortcut(NamedTuple):
    """A search that leaves something out."""

    name: str
    mark: Mark = by_node
    length: Callable[[Cost], Cost] | None = None  # What it takes a move's cost to be.

    def visits(self, walker: Walker, start: Position) -> Iterator[Visit]:
        return settled(walker.first(start), walker.steps, self.mark, self.length)


class Finder:
    """Looks for a map on which a shortcut gives a wrong answer, however it breaks ties."""

    def __init__(self, subject: Subject, shortcut: Shortcut, clock: Clock, seed: int) -> None:
        self.subject, self.shortcut, self.clock, self.seed = subject, shortcut, clock, seed
        self.hunt = Hunt(subject.alphabet, self._failing_goal, clock, seed)
        self.work_left = 0
        self.fails_on_some_ties: Sketch | None = None

    def search(self, hints: Iterable[Sketch], work: int, shapes: list[tuple[int, ...]]) -> None:
        """`work` is in nodes, not in seconds, so that a seed gives the same report on any computer."""
        self.work_left = work
        if self.hunt.find(hints, shapes, goes_on=lambda: self.work_left > 0):
            self.hunt.shrink()
            if self.work_left > 0:
                self.hunt.try_smaller(0, _SMALLER_AT_RANDOM)

    def example(self) -> Example | None:
        best = self.hunt.best
        return self._example(best, best.goal) if best and best.goal else None

    def example_with_ties(self) -> Example | None:
        """A map on which it fails if ties go one way, though not if they go another."""
        if self.fails_on_some_ties is None:
            return None
        hunt = Hunt(
            self.subject.alphabet, lambda sketch: next(self._wrong_goals(sketch), None), self.clock, self.seed
        )
        hunt.best = self.fails_on_some_ties
        with self.clock.running():
            hunt.shrink()
        return self._example(hunt.best, hunt.best.goal) if hunt.best.goal else None

    def _failing_goal(self, sketch: Sketch) -> Position | None:
        for goal in self._wrong_goals(sketch):
            if self.shortcut.length or self._fails_for_every_tie(sketch, goal):
                return goal
            if self.fails_on_some_ties is None:
                self.fails_on_some_ties = sketch._replace(goal=goal)
        return None

    def _wrong_goals(self, sketch: Sketch) -> Iterator[Position]:
        """The nearest open cells to which the shortcut, with its own order of ties, gives a wrong cost."""
        subject = self.subject
        try:
            grid = subject.grid(sketch)
            right, _ = subject.field(grid, sketch.start)
            found = self._field(grid, sketch.start, right)
            is_wrong = (found > right) & ~grid.walls
            if is_wrong.any():
                is_wrong &= costs_differ(found, right)
                goals = np.argwhere(is_wrong)[right[is_wrong].argsort(kind="stable")[:_MOST_GOALS]]
                yield from (goal for goal in map(tuple, goals.tolist()) if self._example(sketch, goal))
        except (TooMuchWorkError, LimitError, RuleError):  # The map does not suit the rule.
            return

    def _field(self, grid: Grid, start: Position, right: Floats) -> Floats:
        """The shortcut's cost for each open cell. It stops when nothing that is left could still be right."""
        walker, found = walker_for(grid, self.subject.source), np.full(grid.shape, math.inf)
        is_wanted = (right < math.inf) & ~grid.walls
        wanted = set(map(tuple, np.argwhere(is_wanted).tolist()))
        highest = (
            math.inf if self.shortcut.length else right[is_wanted].max(initial=0) * (1 + limits.ROUNDING)
        )
        for (position, state), cost, _, _ in self.shortcut.visits(walker, start):
            self.work_left -= 1
            if position in wanted and walker.accepts(state):
                found[position] = cost
                wanted.remove(position)
            if not wanted or cost > highest:
                break
        self.work_left -= _WORK_PER_MAP
        return found

    def _fails_for_every_tie(self, sketch: Sketch, goal: Position) -> bool:
        """One answer must come out whatever the order, so that the example's wrong cost is the wrong cost."""
        walker = walker_for(self.subject.alphabet.grid(sketch), self.subject.source)

        def is_goal(node: Node) -> bool:
            return node[0] == goal and walker.accepts(node[1])

        try:
            answers = answers_for_every_tie(
                walker.first(sketch.start), walker.steps, self.shortcut.mark, is_goal, sketch.size
            )
        except TooMuchWorkError:
            return False
        return not costs_differ(min(answers), max(answers))

    def _example(self, sketch: Sketch, goal: Position) -> Example | None:
        """The two answers on the map as a user would build it, if they differ."""
        grid = self.subject.alphabet.grid(sketch)
        walker, right = walker_for(grid, self.subject.source), self.subject.route(grid, sketch.start, goal)
        visits = self.shortcut.visits(walker, sketch.start)
        end: Visit | None = next(
            (each for each in visits if each.node[0] == goal and walker.accepts(each.node[1])), None
        )
        if right is None or not costs_differ(float(right.cost), float(end.cost) if end else math.inf):
            return None
        wrong = walker.route(end.cost, [visit.node for visit in end.way()]) if end else None
        costs = right.cost, wrong.cost if wrong else None
        return Example(grid, sketch.start, goal, costs, (right, wrong), ("right", self.shortcut.name))


def forgetting(slot: Slot, name: str) -> Shortcut:
    """The search that marks a cell together with every part of the state but this one."""
    rests: dict[Hashable, Hashable] = {}

    def mark(node: Node) -> Hashable:
        position, state = node
        if state not in rests:
            try:
                rests[state] = slot.rest_of(state)
            except (AttributeError, IndexError, TypeError):  # `successors` gave a state of another form.
                rests[state] = state
        return position, rests[state]

    return Shortcut(name, mark)


def forks(subject: Subject, machine: Machine, mark: Mark, clock: Clock, seed: int) -> Iterator[Sketch]:
    """Maps on which the mark turns a traveller away, each leading into a corridor that only it can walk.

    Random maps would seldom do, since the corridor can be as long as a budget is large.
    """
    alphabet, random = subject.alphabet, np.random.default_rng(seed)
    levels = len(alphabet.wrap) - 2
    shape, entrance = (*(1,) * levels, 2, 3), (*(0,) * levels, 0, 2)
    bases = [Sketch(alphabet.blank(shape), (0,) * len(shape)) for _ in alphabet.kinds[:_BASES]]
    for kind, base in enumerate(bases):  # One cell in the way, with room to go round it.
        base.layers[0].flat[1] = kind
    bases += (alphabet.random_sketch(random, shape) for _ in range(_BASES))
    numbers, cells_left = {state: number for number, state in enumerate(machine.states)}, _CELLS_OF_FORKS

    automaton = Automaton.of(machine, subject.fitted.rule)

    @cache
    def corridor(lost: Hashable, kept: Hashable, kind: int) -> Walk | None:
        if automaton.dominates(np.array([numbers[kept]]), np.array([numbers[lost]])):
            return None  # Looking for one would go through every pair of states.
        return next(telling_walks(machine, machine, [(numbers[lost], numbers[kept], kind)], clock), None)

    for base in bases:
        clock.tick()
        grid = subject.grid(base)
        walker, kept = walker_for(grid, subject.source), dict[Hashable, Visit]()
        for visit in itertools.islice(settled(walker.first(base.start), walker.steps), _VISITS_OF_BASE):
            if (
                visit.node[0] == entrance
                and (rival := kept.setdefault(mark(visit.node), visit)).cost < visit.cost
            ):
                if corridor.cache_info().misses > _MOST_CORRIDORS or cells_left < 0:
                    return
                if walk := corridor(visit.node[1], rival.node[1], grid.kinds.item(entrance)):
                    for sketch in itertools.islice(laid_out(walk, alphabet, (base, entrance)), 1):
                        cells_left -= sketch.size
                        yield sketch

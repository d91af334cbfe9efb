"""examine: what each part of a rule's state is for, and the simplest search that is right for it."""

from __future__ import annotations

import math
from collections.abc import Hashable, Iterable, Sequence
from numbers import Real

import numpy as np

from gridgraph.formulation.alphabets import alphabet_for
from gridgraph.formulation.examination import BFS, DIJKSTRA, ZERO_ONE_BFS, Examination, Part
from gridgraph.formulation.examples.shortcuts import Finder, Shortcut, forgetting, forks
from gridgraph.formulation.examples.survey import Survey
from gridgraph.formulation.proofs.automata import Automaton
from gridgraph.formulation.proofs.parts import (
    NEEDED,
    UNKNOWN,
    UNUSED,
    Slot,
    proved_verdict,
    rivals,
    slots_of,
    title_of,
)
from gridgraph.formulation.reports import Example
from gridgraph.formulation.sizes import checked_shape
from gridgraph.formulation.slips import slips_in
from gridgraph.formulation.smallest import Smallest
from gridgraph.formulation.subject import Subject, checked_seed, costs_differ, shapes_of
from gridgraph.grid import Grid
from gridgraph.mapmaking.alphabet import Sketch
from gridgraph.mapmaking.clock import Clock
from gridgraph.prepared import Rules
from gridgraph.rule import Cost

_USUAL_SHAPE = (1000, 1000)
# The nodes that the search for one example may visit. It gets more if a verdict depends on it.
_WORK_TO_ILLUSTRATE, _WORK_TO_DECIDE = 15_000, 40_000


def examine(
    rule: Rules,
    like: Grid | None = None,
    seconds: float = 10,
    seed: int = 0,
    shape: tuple[int, ...] | None = None,
) -> Examination:
    """What each part of the state is for, the smallest equal rule, and the simplest search that is right.

    The maps have the symbols, walls, masks and numbers of `like`. Without it they have open cells, walls and
    the symbols that the rule declares. Sizes are for `shape`, or else that of `like`, or else 1000 x 1000.
    The search for examples stops after `seconds`, or at Ctrl-C, with what it has.

    >>> import gridgraph as gg
    >>> report = gg.examine(gg.BreakWalls(1))
    >>> report.states, report.search, report.parts[0].verdict
    ((0, 1), 'BFS', 'less is better')
    >>> report.parts[0].example.costs  # The right cost, and that of a search that visits each cell once.
    (6, None)
    """
    clock, seed = Clock(seconds, "Examining"), checked_seed(seed)
    subject = Subject(rule, alphabet_for([rule], like))
    shape = checked_shape(shape if shape is not None else _USUAL_SHAPE if like is None else like.shape)
    examiner = _Examiner(subject, shapes_of(like), clock, seed)
    states, firsts = examiner.states, examiner.first_alike.tolist()
    classes: dict[int, list[Hashable]] = {}
    for state, first in zip(states, firsts, strict=True):
        classes.setdefault(first, []).append(state)

    slots = slots_of(states) if states else []
    verdicts = [examiner.proved_verdict(slot) for slot in slots]
    search, simpler = _simplest_search(examiner.costs)
    examiner.examples_left = sum(verdict != UNUSED for verdict in verdicts) + (simpler is not None)
    return Examination(
        subject=subject,
        states=states,
        classes=tuple(map(tuple, classes.values())),
        smallest=Smallest(subject.rule, states, firsts) if len(classes) < len(states) else subject.rule,
        search=search,
        search_example=examiner.example_against(simpler) if simpler else None,
        parts={
            slot.name: examiner.part(slot, verdict, is_alone=len(slots) == 1)
            for slot, verdict in zip(slots, verdicts, strict=True)
        },
        slips=tuple(slips_in(subject, examiner.survey)),
        shape=shape,
        surveyed=examiner.survey.maps if examiner.survey else None,
        stopped="interrupted" if clock.interrupted else "out of time" if clock.ran_out else None,
    )


class _Examiner:
    """It proves what it can, and shares the time between the examples that it looks for."""

    def __init__(self, subject: Subject, shapes: list[tuple[int, ...]], clock: Clock, seed: int) -> None:
        self.subject, self.shapes, self.clock, self.seed = subject, shapes, clock, seed
        self.examples_left = 0
        self.survey: Survey | None = None
        self.automaton: Automaton | None = None
        if (machine := subject.machine) is not None:
            self.automaton = Automaton.of(machine, subject.fitted.rule)
            self.states, self.first_alike = machine.states, self.automaton.classes()
            self.costs = [machine.costs[index] for index in np.unique(machine.cost_index[machine.allowed])]
        else:
            self.survey = Survey(subject)
            with clock.running(share=0.3):
                self.survey.run(shapes, clock, seed)
            self.states = subject.steps.states if subject.steps else tuple(self.survey.states)
            self.first_alike, self.costs = np.arange(len(self.states)), sorted(self.survey.costs)

    def proved_verdict(self, slot: Slot) -> str:
        return proved_verdict(slot, self.automaton, self.first_alike) if self.automaton else UNKNOWN

    def part(self, slot: Slot, verdict: str, is_alone: bool) -> Part:
        values = tuple(dict.fromkeys(map(slot.value_of, self.states)))
        if all(isinstance(value, Real) for value in values):
            values = tuple(sorted(values))  # type: ignore[type-var]
        has_rivals = bool(rivals(slot, self.states))
        if verdict == UNUSED or not has_rivals:
            self.examples_left -= verdict != UNUSED
            return Part(slot.name, verdict, values, has_rivals)
        shortcut = forgetting(slot, "one visit a cell" if is_alone else f"forgetting {title_of(slot.name)}")
        machine = self.subject.steps
        hints = forks(self.subject, machine, shortcut.mark, self.clock, self.seed) if machine else ()
        finder = self._found(shortcut, hints, _WORK_TO_DECIDE if verdict == UNKNOWN else _WORK_TO_ILLUSTRATE)
        example = finder.example()
        verdict = NEEDED if example and verdict == UNKNOWN else verdict
        with_ties = None if example else finder.example_with_ties()
        return Part(slot.name, verdict, values, has_rivals, example, with_ties, finder.hunt.tried, is_alone)

    def example_against(self, shortcut: Shortcut) -> Example | None:
        return self._found(shortcut, (), _WORK_TO_DECIDE).example()

    def _found(self, shortcut: Shortcut, hints: Iterable[Sketch], work: int) -> Finder:
        finder = Finder(self.subject, shortcut, self.clock, self.seed)
        with self.clock.running(share=1 / self.examples_left):
            finder.search(hints, work, self.shapes)
        self.examples_left -= 1
        return finder


def _simplest_search(costs: Sequence[Cost]) -> tuple[str, Shortcut | None]:
    """The search for moves of these costs, which are rising, and the next simpler one."""
    paid = [cost for cost in costs if 0 < cost < math.inf]
    has_free_moves = bool(paid) and costs[0] == 0
    counting_moves = Shortcut(BFS, length=lambda cost: 1)
    counting_paid_moves = Shortcut(ZERO_ONE_BFS, length=lambda cost: cost > 0)
    if paid and costs_differ(float(paid[0]), float(paid[-1])):
        return DIJKSTRA, counting_paid_moves if has_free_moves else counting_moves
    return (ZERO_ONE_BFS, counting_moves) if has_free_moves else (BFS, None)

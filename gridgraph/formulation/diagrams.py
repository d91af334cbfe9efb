"""plot_rule: a rule's state machine, with what is proved of it, as a diagram."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING

import numpy as np

from gridgraph._util.arrays import Ints
from gridgraph._util.words import count, rounded
from gridgraph.draw.machine_layout import Box, Diagram
from gridgraph.draw.names import state_titles
from gridgraph.draw.plot.diagram import diagram_section
from gridgraph.draw.plot.placing import Link, reachable
from gridgraph.draw.plot.sections import Section, stacked, text_section
from gridgraph.draw.transitions import ANY, Transition, Transitions, caveats
from gridgraph.errors import InputError
from gridgraph.formulation.alphabets import alphabet_for
from gridgraph.formulation.proofs.automata import Automaton
from gridgraph.formulation.proofs.parts import LESS, MORE, ordered_pairs, proved_verdict, slots_of
from gridgraph.formulation.reports import name_of
from gridgraph.formulation.subject import Subject
from gridgraph.grid import Grid
from gridgraph.prepared import Rules, as_source
from gridgraph.rule import defines

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_MOST_BOXES, _MOST_BOXES_OF_A_PART = 16, 10
_ARROWS_PER_BOX, _SPARE_ARROWS = 2, 8  # A denser diagram cannot be read.
_MOST_LINES = 4  # Of titles in a box, and of ways to take an arrow.
_GLUE = "\N{NO-BREAK SPACE}"


def plot_rule(rule: Rules, like: Grid | None = None) -> Figure:
    """Draw a rule's state machine: a box for each class of states that behave alike, and the moves between.

    A wedge runs from a state to one that it is proved to be at least as good as. `like` is as for `examine`.
    Of a machine too large to read, only the first states are drawn, and the picture says so.
    """
    if defines(as_source(rule).rule, "successors"):
        raise _no_machine(rule, "has successors")
    if (subject := Subject(rule, alphabet_for([rule], like))).steps is None:
        raise _no_machine(rule, "has another table on each map")
    return stacked(machine_sections(subject))


def _no_machine(rule: Rules, reason: str) -> InputError:
    return InputError(
        f"{type(rule).__name__} {reason}, so it has no state machine to draw; "
        "plot_state_graph draws the states that it reaches on one map"
    )


def machine_sections(subject: Subject) -> Iterator[Section]:
    outline = Outline(subject)
    yield text_section(name_of(subject.rule), points=12)
    yield text_section(" ".join(outline.notes()), points=9)
    yield diagram_section(outline.diagram())


class Outline:
    """What is drawn of a machine. A class goes by the number of its first state."""

    def __init__(self, subject: Subject) -> None:
        assert subject.steps is not None
        self.subject, self.machine = subject, subject.steps
        self.automaton = Automaton.of(self.machine, subject.fitted.rule) if subject.machine else None
        self.classes = self.automaton.classes() if self.automaton else np.arange(len(self.machine.states))
        self.transitions = Transitions(self.machine, self.classes, last=" or ")
        self.leaving = cache(lambda state: list(self.transitions.leaving(state)))
        self.firsts: list[int] = np.unique(self.classes).tolist()
        self.shown = self._readable()
        drawn = [each for state in self.shown for each in self.leaving(state)]
        # What all the moves have in common is said once, and not on each arrow.
        self.costs, self.theres = {each.cost for each in drawn}, set(map(_there, drawn))

    def notes(self) -> Iterator[str]:
        states, classes = len(self.classes), len(self.firsts)
        in_classes = f" in {classes:,} class{'es' if classes > 1 else ''}" if classes < states else ""
        yield f"{count(states, 'state')}{in_classes}, on maps of {self.subject.alphabet}."
        is_whole = len(self.shown) == classes
        if not is_whole:
            first = "the first is" if len(self.shown) == 1 else f"the first {len(self.shown)} are"
            yield f"Only {first} drawn."
        common = [there for there in self.theres if there and len(self.theres) == 1]
        said = [f"is {there}" for there in common]
        said += [f"costs {rounded(cost)}" for cost in self.costs if len(self.costs) == 1]
        if said:
            yield f"Every move{'' if is_whole else ' from them'} {' and '.join(said)}."
        yield from caveats(self.machine, self.subject.fitted.has_weight)
        if self.automaton is None and states > 1:
            yield "Its table does not say all it does, so no classes or order are drawn."

    def diagram(self) -> Diagram:
        members = [np.flatnonzero(self.classes == state) for state in self.shown]
        named = [self.machine.states[state] for each in members for state in each[:_MOST_LINES]]
        titles = iter(state_titles(self.subject.rule, named))
        boxes = []
        for state, alike in zip(self.shown, members, strict=True):
            own = [next(titles) or "the only state" for _ in alike[:_MOST_LINES]]
            boxes.append(
                Box(
                    titles=_first_lines(own, len(alike)),
                    starts_on=self._starts_on(state),
                    loops=self._ways(state, state),
                    is_accepting=bool(self.machine.accepting[state]),
                    leads_off=any(each.onward not in self.shown for each in self.leaving(state)),
                )
            )
        arrows = {
            (tail, head): self._ways(self.shown[tail], self.shown[head])
            for tail, head in self._links(self.shown)
        }
        return Diagram(boxes, arrows, self._order())

    def _readable(self) -> list[int]:
        """All the classes, or else as many of the first as can be read."""
        shown = self.firsts if len(self.firsts) <= _MOST_BOXES else self.firsts[:_MOST_BOXES_OF_A_PART]
        while len(self._links(shown)) > _ARROWS_PER_BOX * len(shown) + _SPARE_ARROWS:
            shown = shown[:-1]
        return shown

    def _links(self, shown: list[int]) -> list[Link]:
        """The arrows between these classes, by their places in the list."""
        links = {
            (tail, shown.index(each.onward))
            for tail, state in enumerate(shown)
            for each in self.leaving(state)
            if each.onward in shown and each.onward != state
        }
        return sorted(links)

    def _starts_on(self, state: int) -> str | None:
        is_open = ~np.array(self.machine.legend.walls)
        starts = is_open & (self.classes[self.machine.first_states] == state)
        if not starts.any():
            return None
        return "" if starts[self.subject.floor] else self.transitions.cells(starts, among=is_open)

    def _ways(self, state: int, onward: int) -> list[str]:
        ways = [self._in_words(each) for each in self.leaving(state) if each.onward == onward]
        return _first_lines(ways, len(ways))

    def _in_words(self, way: Transition) -> str:
        words = [
            "" if way.moves == ANY else way.moves,
            "" if way.here == ANY else f"from {way.here}",
            "" if len(self.theres) == 1 else _there(way),
        ]
        phrase = " ".join(filter(None, words)) or "any move"
        return phrase if len(self.costs) == 1 else f"{phrase}, cost{_GLUE}{rounded(way.cost)}"

    def _order(self) -> list[Link]:
        """The proved order of the boxes, less the pairs that follow from others: a Hasse diagram."""
        boxes = {state: box for box, state in enumerate(self.shown)}
        pairs = [
            (boxes[better], boxes[worse])
            for ordered in self._ordered_states()
            for better, worse in self.classes[ordered].T.tolist()
            if better != worse and better in boxes and worse in boxes
        ]
        beats = reachable(len(boxes), pairs)
        return [(better, worse) for better, worse in np.argwhere(beats & ~(beats @ beats)).tolist()]

    def _ordered_states(self) -> Iterator[Ints]:
        """For each ordered part, a row of better states above a row of worse."""
        if self.automaton is None:
            return
        for slot in slots_of(self.machine.states):
            if (verdict := proved_verdict(slot, self.automaton, self.classes)) in (LESS, MORE):
                lower, higher = ordered_pairs(slot, self.machine.states)
                yield np.array((lower, higher) if verdict == LESS else (higher, lower))


def _there(way: Transition) -> str:
    return "" if way.there == ANY else f"{way.relation} {way.there}"


def _first_lines(lines: list[str], total: int) -> list[str]:
    if total <= _MOST_LINES:
        return lines
    return [*lines[: _MOST_LINES - 1], f"and {total - _MOST_LINES + 1:,} more"]

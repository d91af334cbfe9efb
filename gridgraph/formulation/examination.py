"""Examination: the report of `examine`, and its words."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from typing import Any

from gridgraph._util.words import count, format_bytes, format_shape
from gridgraph.draw.names import state_titles
from gridgraph.draw.plot.sections import Section, text_section
from gridgraph.errors import InputError
from gridgraph.formulation.diagrams import machine_sections
from gridgraph.formulation.proofs.parts import LESS, MORE, NEEDED, UNKNOWN, UNUSED, are_sets, title_of
from gridgraph.formulation.reports import Block, Example, Report, Table, name_of, sections_of
from gridgraph.formulation.sizes import Size, checked_shape
from gridgraph.formulation.subject import Subject
from gridgraph.rule import Rule

BFS, ZERO_ONE_BFS, DIJKSTRA = "BFS", "0-1 BFS", "Dijkstra"

_MOST_CLASSES_LISTED, _MOST_STATES_LISTED = 5, 8
_WIDTH_OF_LIST = 56
_WHY = {
    BFS: "every move costs the same",
    ZERO_ONE_BFS: "a move is free or has the one price",
    DIJKSTRA: "moves have different prices",
}


@dataclass(frozen=True, repr=False)
class Part(Report):
    """What one part of the state is for. Each is judged with all the others left as they are."""

    name: str | int
    verdict: str  # "unused", "less is better", "more is better", "needed" or "unknown".
    values: tuple[Hashable, ...]
    varies_alone: bool  # Do two states differ in nothing else?
    example: Example | None = None  # A search that forgets it fails here, however it breaks ties.
    example_with_ties: Example | None = None  # Without that: one that fails only if ties go against it.
    tried: int = 0  # Maps.
    is_whole_state: bool = False

    def blocks(self) -> Iterator[Block]:
        yield f"{title_of(self.name, capital=True)}: {self.verdict}. {self.meaning()}"
        if example := self.example or self.example_with_ties:
            yield example

    def to_json(self) -> dict[str, Any]:
        examples = {"example": self.example, "example_with_ties": self.example_with_ties}
        found = {key: example and example.to_json() for key, example in examples.items()}
        return {"name": self.name, "verdict": self.verdict, "values": len(self.values), **found}

    def meaning(self) -> str:
        if self.verdict == UNUSED:
            if self.varies_alone:
                return "States that differ only in it behave alike, so it can be left out."
            reason = "The other parts determine it" if len(self.values) > 1 else "It never changes"
            return f"{reason}, so it need not be in the visited set."
        if self.verdict == NEEDED:
            return "Without it in the visited set, a search fails on this map, however it breaks ties."
        if self.verdict == UNKNOWN and len(self.values) == 1:
            return "It never changed on the maps that were tried."
        if self.verdict == UNKNOWN:
            return f"Nothing is proved of it, so keep it. {self._evidence()}"
        more, highest = ("more", "highest") if self.verdict == MORE else ("less", "lowest")
        key = "each cell" if self.is_whole_state else "each cell and each value of the other parts"
        trick = f"keep its {highest} value so far for {key}, and queue the cell again when that improves"
        if are_sets(self.values):
            trick = f"keep the sets seen for {key}, and queue the cell again unless one is as good"
        return (
            f"With {more} of it, a traveller can do all that another can, at no higher cost. So it need not "
            f"be in the visited set. Instead, {trick}. {self._as_budget()}{self._evidence()}"
        )

    def _as_budget(self) -> str:
        amounts = [value for value in self.values if isinstance(value, int)]
        is_flag = any(isinstance(amount, bool) for amount in amounts)
        if is_flag or len(amounts) < len(self.values):
            return ""
        change = "takes from" if self.verdict == MORE else "adds to"
        return (
            f"If it is only a budget, write gg.AtMost({max(amounts) - min(amounts):d}, rule, spending=f), "
            f"where rule leaves it out and f is what a move {change} it; add refilling=g if a move restores "
            "it in full. "
        )

    def _evidence(self) -> str:
        if self.example:
            return "To forget it altogether is wrong:"
        if self.example_with_ties:
            return "A search that forgets it can fail, if ties go against it:"
        if not self.varies_alone:
            return "No two states that were reached differ in it alone."
        if not self.tried:
            return "There was no time to try a search that forgets it."
        return f"A search that forgets it was right on {count(self.tried, 'map')}, which proves nothing."


@dataclass(frozen=True, repr=False)
class Examination(Report):
    """The report of `examine`. It holds for maps of the symbols that it names."""

    subject: Subject
    states: tuple[Hashable, ...]  # All that can be reached; for `successors`, those that were.
    classes: tuple[tuple[Hashable, ...], ...]  # The groups of states that are proved to behave alike.
    smallest: Rule  # It has one state for each class, and gives the same costs.
    search: str  # "BFS", "0-1 BFS" or "Dijkstra".
    search_example: Example | None  # The next simpler search fails here.
    parts: dict[str | int, Part]
    slips: tuple[str, ...]
    shape: tuple[int, ...]  # For the sizes that are printed.
    surveyed: int | None  # If nothing can be proved, the number of maps on which the rule was watched.
    stopped: str | None  # "interrupted" or "out of time", if the search for examples was cut short.

    def size(self, shape: tuple[int, ...] | None = None, smallest: bool = False) -> Size:
        """The states, nodes, edges and bytes of the state graph on a map of this shape."""
        if (machine := self.subject.steps) is None:
            raise InputError("the size of this rule's graph depends on the map; see gg.state_graph")
        numbers = {state: number for number, members in enumerate(self.classes) for state in members}
        classes = [numbers[state] for state in self.states] if smallest else range(len(self.states))
        return Size.of(machine, classes, self.shape if shape is None else checked_shape(shape))

    def blocks(self) -> Iterator[Block]:
        yield self.summary()
        if len(self.states) > 1:
            rows = [(str(name), part.verdict, self.values_of(part)) for name, part in self.parts.items()]
            yield Table(("part", "verdict", "values"), rows, left=3)
            for part in self.parts.values():
                yield from part.blocks()
            yield from self._cautions()
        yield from self._classes()
        yield from self._search()
        yield from self._sizes()
        yield from self.remarks()

    def sections(self) -> Iterator[Section]:
        """The machine, if there is one, and then each verdict with its example."""
        if self.subject.steps is None:
            yield text_section(self.summary())
        else:
            yield from machine_sections(self.subject)
        for part in self.parts.values() if len(self.states) > 1 else ():
            yield from part.sections()
        yield from sections_of([*self._search(), *self.remarks()])

    def to_json(self) -> dict[str, Any]:
        titles = self._titles()
        has_size = self.subject.steps is not None
        return {
            "rule": name_of(self.subject.rule),
            "maps": str(self.subject.alphabet),
            "has_proofs": self.surveyed is None,
            "states": list(titles.values()),
            "classes": [[titles[state] for state in members] for members in self.classes],
            "parts": [part.to_json() for part in self.parts.values()],
            "search": self.search,
            "search_example": self.search_example and self.search_example.to_json(),
            "shape": self.shape,
            "size": self.size()._asdict() if has_size else None,
            "smallest_size": self.size(smallest=True)._asdict() if has_size else None,
            "slips": self.slips,
            "stopped": self.stopped,
        }

    def _titles(self) -> dict[Hashable, str]:
        titles = state_titles(self.subject.rule, self.states)
        return {state: title or "no state" for state, title in zip(self.states, titles, strict=True)}

    def values_of(self, part: Part) -> str:
        """The rule has words for a whole state, but not for a piece of one."""
        shown = part.values[:_MOST_STATES_LISTED]
        titles = state_titles(self.subject.rule if part.values == self.states else Rule(), shown)
        return _some([title.removeprefix("state ") or "None" for title in titles], len(part.values))

    def summary(self) -> str:
        name, states = name_of(self.subject.rule), count(len(self.states), "state")
        maps = f"maps of {self.subject.alphabet}"
        if self.subject.steps is None:
            cause = "with successors" if self.subject.has_successors else "whose table depends on the map"
            return (
                f"{name} reached {states} on {count(self.surveyed or 0, 'random map')} of "
                f"{self.subject.alphabet}. A rule {cause} gets examples, and no proofs."
            )
        summary = f"{name} has {states} on {maps}."
        if len(self.states) == 1:
            return f"{summary} So the visited set needs only the cell."
        if self.surveyed is not None:
            return f"{summary} Its table does not say all that it does, so it gets examples, and no proofs."
        if len(self.classes) == len(self.states):
            return f"{summary} No two behave alike."
        return f"{summary} Some behave alike, and {len(self.classes):,} would do."

    def _cautions(self) -> Iterator[str]:
        """Where to follow the advice on each part, word for word, would give wrong costs."""
        verdicts = [part.verdict for part in self.parts.values() if len(part.values) > 1]
        if sum(verdict in (UNUSED, LESS, MORE) for verdict in verdicts) > 1:
            yield "Each part is judged with the others in the visited set. Take out one, then examine again."
        if self.search != BFS and {LESS, MORE}.intersection(verdicts):
            yield (
                "Since moves differ in cost, compare and keep a best value when a node leaves the queue, "
                "and not when it joins: a dearer node may join first."
            )

    def _classes(self) -> Iterator[Block]:
        merged = [members for members in self.classes if len(members) > 1]
        if not merged:
            return
        titles, rows = self._titles(), []
        for members in merged[:_MOST_CLASSES_LISTED]:
            rows.append([_some([titles[state] for state in members[:_MOST_STATES_LISTED]], len(members))])
        if len(merged) > len(rows):
            rows.append([f"and {len(merged) - len(rows):,} more classes"])
        yield Table(["states that behave alike, and are one in .smallest"], rows)

    def why_that_search(self) -> str:
        seen = "" if self.surveyed is None else ", on the maps that were tried"
        verdict = f"Search: {self.search}, since {_WHY[self.search]}{seen}."
        if self.search_example:
            return f"{verdict} {self.search_example.names[1]} is wrong here:"
        if self.search == BFS:
            return verdict
        return f"{verdict} No map was found on which a simpler search must fail."

    def _search(self) -> Iterator[Block]:
        yield self.why_that_search()
        if self.search_example:
            yield self.search_example

    def remarks(self) -> Iterator[str]:
        yield from (f"Is this a slip? {slip}" for slip in self.slips)
        if self.stopped:
            yield f"The search for examples was cut short ({self.stopped}). Each verdict above still holds."

    def _sizes(self) -> Iterator[Block]:
        if self.subject.steps is None:
            return
        sizes = {"as written": self.size()}
        if len(self.classes) < len(self.states):
            sizes["smallest"] = self.size(smallest=True)
        rows = [
            (label, *(f"{number:,}" for number in size[:3]), *map(format_bytes, size[3:]))
            for label, size in sizes.items()
        ]
        header = f"on {format_shape(self.shape)}", "states", "nodes", "most edges", "in scipy", "in networkx"
        yield Table(header, rows)


def _some(titles: list[str], total: int) -> str:
    """As many as fit in a line of a table."""
    while len(titles) > 1 and len("; ".join(titles)) > _WIDTH_OF_LIST:
        titles = titles[:-1]
    return "; ".join(titles) + (f"; and {total - len(titles):,} more" if total > len(titles) else "")

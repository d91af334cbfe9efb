"""Draft: a machine that is tabulated no faster than searches pay for it.

A table makes every search faster, but it can cost far more than the search that is wanted. So this is the ski
rental problem. A search goes without, asks `step` only what it needs, and pays its work in here. The closure
goes on while that covers the size which the table is known to have, and the search gives way once it is done.
Work is counted in table entries, and never in seconds, so that a program does the same on every run.
"""

from __future__ import annotations

import math
import threading
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

from gridgraph.errors import GridGraphError, LimitError, RuleError
from gridgraph.grid import Grid
from gridgraph.grid.marks import marks_in
from gridgraph.machines.draft.closure import Closure, with_or_without_here
from gridgraph.machines.draft.subsets import over_subsets, without_errands
from gridgraph.machines.machine import Machine, require_small_table
from gridgraph.machines.transcript import Transcript
from gridgraph.move import moves_on
from gridgraph.rule import Rule, Split, passings_in, rules_in

FREE_ENTRIES = 2**10  # A table of this size is always made. It takes a few milliseconds.
FREE_IF_ASKED_AGAIN = 2**16  # A built-in rule keeps its table, and a second call is seldom the last.
_ENTRIES_PER_SEARCH = 64  # What it takes to set a search up without one.
# A search is expected to cover its grid in some states, and pays beforehand: an entry for each of the first
# cells, and less for the rest, since a short search of a huge grid would gain nothing by it.
_FIRST_CELLS, _CELLS_PER_ENTRY = 2**15, 8
_NODES_PER_ENTRY, _QUESTIONS_PER_ENTRY = 64, 4  # What a search without a table does in the time of one entry.
_CACHED_NODES, _LATER_NODES_PER_ENTRY = 2**21, 8  # A larger search spends its time waiting for memory.
_WORTH_SCOUTING = 2**17  # What it takes to find out early that a table is past the limits.
_ENTRIES_PER_STATE = 8  # What a state costs beside its own entries.
_ENTRIES_PER_COPY, _COPIED_PER_ENTRY = 2, 32  # To copy a state for a set of places, and to copy its entries.

_ADVICE = "if the rule's states never end, bound what it counts"
_WITHOUT_A_TABLE = "distance, shortest_path, distance_field, their batches and cross_validate need no table"


def allowance_for(grid: Grid, searches: int) -> float:
    """What so many searches pay before they begin."""
    cells = grid.codes.size
    return searches * (_ENTRIES_PER_SEARCH + min(cells, _FIRST_CELLS) + cells / _CELLS_PER_ENTRY)


def work_of(nodes: int, questions: int) -> float:
    """What a search pays for expanding so many nodes, and calling `step` so many times."""
    later = max(nodes - _CACHED_NODES, 0)
    return (
        (nodes - later) / _NODES_PER_ENTRY + later / _LATER_NODES_PER_ENTRY + questions / _QUESTIONS_PER_ENTRY
    )


class Draft:
    """`transcript` asks what is left of the rule without its `budget` and its `errands`."""

    machine: Machine | None = None  # Once it is finished.
    refusal: GridGraphError | None = None  # Why it never will be.

    def __init__(
        self, rule: Rule, split: Split | None, grid: Grid, shared: Callable[[Transcript], Transcript]
    ) -> None:
        """`shared` can give an equal transcript, which already has some answers."""
        rest = split.rest if split else rule
        moves, passings = moves_on(rule.moves, grid.shape), passings_in(rule, grid.legend)
        asked, metered, self.errands = without_errands(rest, split, grid)
        self.transcript = shared(Transcript(asked, type(rule).__name__, moves, passings, metered))
        self.legend, self.budget = grid.legend, split.budget if split else None
        advice = next((part._advice for part in rules_in(rest) if part._advice), _ADVICE)
        self._advice = f"{advice}; {_WITHOUT_A_TABLE}"
        self._paid: float = FREE_ENTRIES
        self._fewest_states = 1
        self._progress: tuple[Closure, Iterator[Any]] | None = None
        self._lock = threading.RLock()
        marks = marks_in(grid.legend)
        self._sets = 2 ** len(marks or ())
        unseen = [move for move in moves if move.looks_away and not move.stays]
        if unseen and marks is not None:
            cause = f"step cannot tell where {unseen[0]} lands, since it looks away"
            if self.errands is None or asked._places_to_visit(grid) is not None:
                raise RuleError(
                    f"{cause}; make Visit the outermost rule, as in Visit(places, AtMost(k, rule))"
                )
            self.refusal = RuleError(f"{cause}; {_WITHOUT_A_TABLE}")

    def pay(self, entries: float, states: int = 1) -> Machine | None:
        """Add some work, and give the machine if that finishes it. A search has met so many `states`."""
        with self._lock:  # Otherwise the threads of a batch would each ask the rule.
            if self.machine is None and self.refusal is None:
                self._paid, self._fewest_states = self._paid + entries, max(self._fewest_states, states)
                try:
                    self.machine = with_or_without_here(self.transcript, self._go_on)
                except LimitError as refusal:
                    self.refusal = refusal.with_traceback(None)
            return self.machine

    def expect_more_calls(self) -> None:
        self._paid = max(self._paid, FREE_IF_ASKED_AGAIN)

    def finished(self) -> Machine:
        """The machine at any price, or the reason why there is none."""
        if machine := self.pay(math.inf):
            return machine
        assert self.refusal is not None
        raise type(self.refusal)(*self.refusal.args)

    def has_one_state(self) -> bool:
        """Finish the machine unless the rule turns out to have a second state or a budget."""
        while self.budget is None and self.refusal is None and not self.pay(self._paid):
            if self._progress and len(self._progress[0].states) > 1:
                return False
        return self.budget is None and self.machine is not None and len(self.machine.states) == 1

    def _go_on(self) -> Machine | None:
        if self._progress is None:
            closure = Closure(self.transcript, self.legend, self._advice)
            require_small_table(self._sets, closure.entries_per_state, len(closure.cells), self._advice)
            self._progress = closure, closure.visits()
        (closure, visits), self._progress = self._progress, None  # An error or a Ctrl-C would end `visits`.
        closure.may_scout = self._paid >= _WORTH_SCOUTING
        while self._least_cost(closure) <= self._paid:
            if next(visits, None) is None:
                machine = closure.machine()
                if self.errands:
                    machine = over_subsets(machine, self.errands, self._advice)
                return replace(machine, budget=self.budget) if self.budget else machine
        self._progress = closure, visits
        return None

    def _least_cost(self, closure: Closure) -> float:
        entries = closure.entries_per_state
        copying = self._sets * (_ENTRIES_PER_COPY + entries / _COPIED_PER_ENTRY) if self.errands else 0
        return max(len(closure.states), self._fewest_states) * (_ENTRIES_PER_STATE + entries + copying)

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_lock": None, "_progress": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _lock=threading.RLock())

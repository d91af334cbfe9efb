"""Find every state that a rule can reach on some kinds of cell, and lay its answers out as a Machine."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from itertools import chain
from typing import TypeVar

import numpy as np

from gridgraph._util.arrays import AnyArray
from gridgraph.errors import LimitError, brief
from gridgraph.grid.kinds import Legend
from gridgraph.machines.machine import NOT_ALLOWED, Machine, require_small_table
from gridgraph.machines.transcript import HereWasRead, Transcript, blank_cell
from gridgraph.rule import Cell, Cost, Outcome

_LONGEST_STATE = 1000  # Characters of repr.
_FIRST_SCOUT = 2**15  # Table entries.
_Answer = TypeVar("_Answer")


def with_or_without_here(transcript: Transcript, question: Callable[[], _Answer]) -> _Answer:
    """Ask as if the rule ignored the cell left, and again in full if it turns out not to."""
    try:
        return question()
    except HereWasRead:
        transcript.reads_here = True
        return question()


class Closure:
    """A breadth-first search over the (state, kind) pairs that a traveller could be in."""

    may_scout = True

    def __init__(self, transcript: Transcript, legend: Legend, advice: str) -> None:
        self.transcript, self.legend, self.advice = transcript, legend, advice
        self.moves, self.cells, self.reads_here = transcript.moves, legend.cells(), transcript.reads_here
        can_look_outside = any(move.looks_away for move in self.moves)
        self.theres = (*self.cells, legend.outside()) if can_look_outside else self.cells
        self.states: list[Hashable] = [transcript.initial]
        self.state_numbers = {transcript.initial: 0}
        # Each distinct outcome is known by a number, and 0 is "not allowed".
        self.outcome_numbers: dict[Outcome, int] = {None: 0}
        self.outcomes: list[tuple[int, Cost]] = [(NOT_ALLOWED, 0)]
        self.charges: list[tuple[int, ...]] = [(0, False)]  # For each outcome, (amount spent, refills).
        self.rows: dict[tuple[int, int], list[int]] = {}  # By (state, here): an outcome for [move, there].
        self.first_states = np.zeros(len(self.cells), np.int64)
        self.is_real = False
        self.entries_per_state = (
            (len(self.cells) if self.reads_here else 1) * len(self.moves) * len(self.theres)
        )
        # The (here, place in its row) that have led to a new state.
        self._finders: set[tuple[int, int]] = set()
        self._next_scout, self._finders_scouted = _FIRST_SCOUT, 0
        self._require_room(1, transcript.initial)

    def visits(self) -> Iterator[tuple[Hashable, Cell | None]]:
        """Search on, and give each state with its cell, or with None if the rule ignores the cell left."""
        starts = {kind: cell for kind, cell in enumerate(self.cells) if not cell.wall}
        first = {kind: self.transcript.initial_at(cell) for kind, cell in starts.items()}
        # The usual start is followed up first, so that the order of the states depends on no other.
        usual = [kind for kind in starts if first[kind] == self.states[0]]
        yield from self._follow([(0, kind) for kind in usual] if self.reads_here else [(0, 0)])
        if len(usual) < len(starts):
            numbers = {kind: self._state_number(state) for kind, state in first.items()}
            self.first_states[list(numbers)] = list(numbers.values())
            yield from self._follow([(numbers[kind], kind if self.reads_here else 0) for kind in starts])

    def machine(self) -> Machine:
        """Once `visits` has ended."""
        shape = (
            len(self.states),
            len(self.cells) if self.reads_here else 1,
            len(self.moves),
            len(self.theres),
        )
        numbers: AnyArray = np.zeros((*shape[:2], shape[2] * shape[3]), np.int32)
        if self.rows:
            numbers[tuple(zip(*self.rows, strict=True))] = list(self.rows.values())
        next_states, costs = zip(*self.outcomes, strict=True)
        amounts, refills = zip(*self.charges, strict=True)
        costs = tuple(map(float, costs)) if self.is_real else costs
        ranks = {cost: rank for rank, cost in enumerate(sorted(set(costs[1:])))}
        return Machine(
            states=tuple(self.states),
            moves=self.moves,
            legend=self.legend,
            costs=tuple(ranks),
            next_state=np.array(next_states, np.int32)[numbers.reshape(shape)],
            cost_index=np.array([NOT_ALLOWED, *map(ranks.get, costs[1:])], np.int32)[numbers.reshape(shape)],
            accepting=np.array(list(map(self.transcript.accepts, self.states))),
            first_states=self.first_states,
            spends=np.array(amounts, np.int32)[numbers.reshape(shape)],
            refills=np.array(refills, np.bool_)[numbers.reshape(shape)],
            passed=self.transcript.passed if any(self.transcript.passed) else (),
        )

    def _follow(self, pairs: list[tuple[int, int]]) -> Iterator[tuple[Hashable, Cell | None]]:
        pending = [pair for pair in dict.fromkeys(pairs) if pair not in self.rows]
        seen = {*self.rows, *pending}
        for state, here in pending:
            row = self.rows[state, here] = self._row(self.states[state], here)
            yield self.states[state], self.cells[here] if self.reads_here else None
            size = len(self.states) * self.entries_per_state
            if self.may_scout and size >= self._next_scout and len(self._finders) > self._finders_scouted:
                self._next_scout, self._finders_scouted = 4 * size, len(self._finders)
                self._scout(list(pending))
            for number, kind in sorted(self._arrivals(row, here)):
                if (pair := (self.outcomes[number][0], kind)) not in seen:
                    seen.add(pair)
                    pending.append(pair)

    def _arrivals(self, row: list[int], here: int) -> set[tuple[int, int]]:
        """(outcome, the kind landed on) for the moves that are allowed."""
        if not self.reads_here:
            return {(number, 0) for number in row if number}
        arrivals: set[tuple[int, int]] = set()
        for slot, number in enumerate(row):
            if number:
                arrivals.update((number, kind) for kind in self._landings(here, slot))
        return arrivals

    def _landings(self, here: int, slot: int) -> Sequence[int]:
        """The kinds on which the move at this place in a row can land, as far as they are told apart."""
        move, there = self.moves[slot // len(self.theres)], slot % len(self.theres)
        if not self.reads_here:
            return (0,)
        if not move.looks_away:
            return (there,)
        return (here,) if move.stays else range(len(self.cells))

    def _scout(self, pairs: list[tuple[int, int]]) -> None:
        """Refuse a table that is too large without filling it: ask only what has found states before."""
        questions, (blank, _), step = defaultdict(list), blank_cell(), self.transcript.step
        for here, slot in sorted(self._finders):
            move, there = divmod(slot, len(self.theres))
            entered = self.theres[there].after_passing(self.transcript.passed[move])
            question = self.moves[move], self.cells[here] if self.reads_here else blank, entered
            questions[here].append((slot, question, self._landings(here, slot)))
        pending = [(self.states[state], here) for state, here in pairs]
        seen, states = set(pending), set(self.states)
        for state, here in pending:
            for slot, question, landings in questions[here]:
                try:
                    if (outcome := step(state, *question)) is None:
                        continue
                    is_new = outcome[0] not in states
                except Exception:
                    return  # The closure reports it, when it comes to the same place.
                if is_new:
                    states.add(outcome[0])
                    try:
                        self._require_room(len(states), outcome[0])
                    except LimitError as error:
                        raise self._blamed(error, state, here, slot, outcome) from None
                for kind in landings:
                    if (pair := (outcome[0], kind)) not in seen:
                        seen.add(pair)
                        pending.append(pair)

    def _row(self, state: Hashable, here: int) -> list[int]:
        cell = self.cells[here] if self.reads_here else None
        columns = [self.transcript.outcomes(state, cell, there) for there in self.theres]
        row = list(chain.from_iterable(zip(*columns, strict=True)))
        for outcome in dict.fromkeys(row):
            if outcome is None:
                continue
            self.is_real |= isinstance(outcome[1], float)
            if outcome not in self.outcome_numbers:
                if outcome[0] not in self.state_numbers:
                    self._finders.add((here, row.index(outcome)))
                try:
                    self.outcomes.append((self._state_number(outcome[0]), outcome[1]))
                except LimitError as error:
                    raise self._blamed(error, state, here, row.index(outcome), outcome) from None
                self.outcome_numbers[outcome] = len(self.outcomes) - 1
                self.charges.append(outcome[2:] or (0, False))
        return list(map(self.outcome_numbers.__getitem__, row))

    def _state_number(self, state: Hashable) -> int:
        number = self.state_numbers.setdefault(state, len(self.states))
        if number == len(self.states):
            self.states.append(state)
            self._require_room(len(self.states), state)
        return number

    def _require_room(self, states: int, newest: Hashable) -> None:
        require_small_table(states, self.entries_per_state, len(self.cells), self.advice)
        if states % 256 == 0 and len(repr(newest)) > _LONGEST_STATE:
            raise LimitError("the states keep growing; remember only what later moves depend on")

    def _blamed(
        self, error: LimitError, state: Hashable, here: int, slot: int, outcome: Outcome
    ) -> LimitError:
        """The error, with the question that led to it."""
        move, there = divmod(slot, len(self.theres))
        any_open = next((kind for kind in self.cells if not kind.wall), self.cells[0])
        left = self.cells[here] if self.reads_here else any_open
        question = self.transcript.describe(state, self.moves[move], left, self.theres[there])
        return LimitError(f"{question} returned {brief(outcome)}: {error}")

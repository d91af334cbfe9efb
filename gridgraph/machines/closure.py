"""Find every state that a rule can reach on some kinds of cell, and lay its answers out as a Machine."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator
from itertools import chain
from typing import TypeVar

import numpy as np

from gridgraph._util.arrays import AnyArray
from gridgraph.errors import LimitError, brief
from gridgraph.grid.kinds import Legend
from gridgraph.machines.machine import NOT_ALLOWED, Machine, require_small_table
from gridgraph.machines.transcript import HereWasRead, Transcript
from gridgraph.rule import Cell, Cost, Outcome

_LONGEST_STATE = 1000  # Characters of repr.
_Answer = TypeVar("_Answer")


def tabulate(transcript: Transcript, legend: Legend, advice: str) -> Machine:
    """The rule's machine. `advice` is what to say if it has too many states."""
    return with_or_without_here(transcript, lambda: Closure(transcript, legend, advice).machine())


def with_or_without_here(transcript: Transcript, question: Callable[[], _Answer]) -> _Answer:
    """Ask as if the rule ignored the cell left, and again in full if it turns out not to."""
    try:
        return question()
    except HereWasRead:
        transcript.reads_here = True
        return question()


class Closure:
    """A breadth-first search over the (state, kind) pairs that a traveller could be in."""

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
        self._require_small_table()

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
        for _ in self.visits():
            pass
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
            for number, kind in sorted(self._arrivals(row, here)):
                if (pair := (self.outcomes[number][0], kind)) not in seen:
                    seen.add(pair)
                    pending.append(pair)

    def _arrivals(self, row: list[int], here: int) -> set[tuple[int, int]]:
        """(outcome, the kind landed on) for the moves that are allowed."""
        if not self.reads_here:
            return {(number, 0) for number in row if number}
        arrivals = set()
        for slot, number in enumerate(row):
            move, there = self.moves[slot // len(self.theres)], slot % len(self.theres)
            if number and not move.looks_away:
                arrivals.add((number, there))
            elif number:
                arrivals.update((number, kind) for kind in ([here] if move.stays else range(len(self.cells))))
        return arrivals

    def _row(self, state: Hashable, here: int) -> list[int]:
        cell = self.cells[here] if self.reads_here else None
        columns = [self.transcript.outcomes(state, cell, there) for there in self.theres]
        row = list(chain.from_iterable(zip(*columns, strict=True)))
        for outcome in dict.fromkeys(row):
            if outcome is None:
                continue
            self.is_real |= isinstance(outcome[1], float)
            if outcome not in self.outcome_numbers:
                try:
                    self.outcomes.append((self._state_number(outcome[0]), outcome[1]))
                except LimitError as error:
                    move, there = divmod(row.index(outcome), len(self.theres))
                    any_open = next((kind for kind in self.cells if not kind.wall), self.cells[0])
                    left = any_open if cell is None else cell
                    question = self.transcript.describe(state, self.moves[move], left, self.theres[there])
                    raise LimitError(f"{question} returned {brief(outcome)}: {error}") from None
                self.outcome_numbers[outcome] = len(self.outcomes) - 1
                self.charges.append(outcome[2:] or (0, False))
        return list(map(self.outcome_numbers.__getitem__, row))

    def _state_number(self, state: Hashable) -> int:
        number = self.state_numbers.setdefault(state, len(self.states))
        if number == len(self.states):
            self.states.append(state)
            self._require_small_table()
            if number % 256 == 0 and len(repr(state)) > _LONGEST_STATE:
                raise LimitError("the states keep growing; remember only what later moves depend on")
        return number

    def _require_small_table(self) -> None:
        entries = (len(self.cells) if self.reads_here else 1) * len(self.moves) * len(self.theres)
        require_small_table(len(self.states), entries, len(self.cells), self.advice)

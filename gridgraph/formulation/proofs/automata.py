"""What can be proved about one machine: which states behave alike, and which are at least as good as others.

A letter is one thing that can be asked of a state: a kind of cell left, a move, and a kind of cell entered.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable
from typing import NamedTuple

import numpy as np

from gridgraph._util.arrays import Bools, Ints
from gridgraph.errors import GridGraphError
from gridgraph.machines.machine import NOT_ALLOWED, Machine
from gridgraph.machines.transcript import Transcript
from gridgraph.move import Move
from gridgraph.rule import Rule, passings_in


class Automaton(NamedTuple):
    """A machine with one axis for its letters. Letters that every state treats alike are merged."""

    states: tuple[Hashable, ...]
    next_state: Ints  # [state, letter], or NOT_ALLOWED.
    cost_rank: Ints  # [state, letter]: a higher rank is a higher cost.
    accepting: Bools
    is_known: Bools  # [state]: does it have an answer for every letter? If not, nothing is proved about it.

    @classmethod
    def of(cls, machine: Machine, rule: Rule) -> Automaton:
        """`machine` is that of `rule`, with any budget in its states."""
        next_state, states = machine.next_state.astype(np.int64), len(machine.states)
        cost_rank = machine.cost_index.astype(np.int64)
        is_known = np.ones(states, np.bool_)
        if machine.reads_here:
            _fill_in_impossible_rows(machine, rule, next_state, cost_rank, is_known)
        columns = np.concatenate((next_state.reshape(states, -1), cost_rank.reshape(states, -1)))
        letters = list({column.tobytes(): letter for letter, column in enumerate(columns.T)}.values())
        return cls(
            machine.states, columns[:states, letters], columns[states:, letters], machine.accepting, is_known
        )

    def classes(self) -> Ints:
        """For each state, the first of those that behave alike. This is partition refinement.

        It parts the states that differ at once, and then splits a class whose members lead to different ones.
        A round looks only at the states that lead to one which has just changed class.
        """
        unique_mark = np.where(self.is_known, -1, np.arange(len(self.states)))
        first = _first_alike(np.column_stack((self.accepting, unique_mark, self.cost_rank)))
        classes, sizes = [*first.tolist(), NOT_ALLOWED], np.bincount(first).tolist()
        rows, leading_to = self.next_state.tolist(), _leading_to(self.next_state)
        changed = set(range(len(self.states)))
        while changed:
            splits: dict[int, dict[Hashable, list[int]]] = defaultdict(lambda: defaultdict(list))
            for state in {tail for head in changed for tail in leading_to[head]}:
                splits[classes[state]][tuple(map(classes.__getitem__, rows[state]))].append(state)
            changed = set()
            for old, by_row in splits.items():
                groups = sorted(by_row.values(), key=len)
                if sum(map(len, groups)) == sizes[old]:  # Otherwise the members that were not looked at stay.
                    groups.pop()
                for group in groups:
                    for state in group:
                        classes[state] = len(sizes)
                    sizes[old] -= len(group)
                    sizes.append(len(group))
                    changed.update(group)
        return _first_alike(np.array(classes[:-1])[:, None])

    def dominates(self, better: Ints, worse: Ints) -> bool:
        """Can each state of `better` copy whatever its partner does, at no higher cost, and end where it can?

        That is a simulation. Each letter leads a pair to another pair, of which the same must hold.
        """
        count, seen = len(self.states), set[int]()
        while len(better):
            if not (self.is_known[better] & self.is_known[worse]).all():
                return False
            can_move = self.next_state[worse] != NOT_ALLOWED
            cannot_follow = (self.next_state[better] == NOT_ALLOWED) | (
                self.cost_rank[better] > self.cost_rank[worse]
            )
            if (can_move & cannot_follow).any() or (self.accepting[worse] & ~self.accepting[better]).any():
                return False
            seen.update((better * count + worse).tolist())
            onward = set((self.next_state[better] * count + self.next_state[worse])[can_move].tolist()) - seen
            better, worse = np.divmod(np.fromiter(onward, np.int64, len(onward)), count)
            better, worse = better[better != worse], worse[better != worse]
        return True


def can_be_accepted(machine: Machine) -> Bools:
    """For each state, does some walk lead from it to one in which a route may end?"""
    leading_to = _leading_to(machine.next_state)
    live, pending = machine.accepting.copy(), np.flatnonzero(machine.accepting).tolist()
    for head in pending:
        for tail in leading_to[head]:
            if not live[tail]:
                live[tail] = True
                pending.append(tail)
    return live


def _leading_to(next_state: Ints) -> list[list[int]]:
    """For each state, those with a move to it."""
    count, allowed = len(next_state), next_state != NOT_ALLOWED
    arcs = np.unique(allowed.nonzero()[0] * count + next_state[allowed])
    leading_to: list[list[int]] = [[] for _ in range(count)]
    for tail, head in zip(*(ends.tolist() for ends in np.divmod(arcs, count)), strict=True):
        leading_to[head].append(tail)
    return leading_to


def _first_alike(rows: Ints) -> Ints:
    """For each row, the index of the first that equals it."""
    firsts: dict[bytes, int] = {}
    return np.array([firsts.setdefault(row.tobytes(), index) for index, row in enumerate(rows)], np.int64)


def _fill_in_impossible_rows(
    machine: Machine, rule: Rule, next_state: Ints, cost_rank: Ints, is_known: Bools
) -> None:
    """A machine has no row for a state on a kind of cell where no traveller could be in it. So ask the rule.

    Those rows never change an answer, but without them two states could not be seen to behave alike.
    """
    passings = passings_in(rule, machine.legend)
    listed = zip(machine.moves, machine.passed or [frozenset()] * len(machine.moves), strict=True)
    moves: list[Move] = [move for move, passed in listed if not passed]
    transcript = Transcript(rule, type(rule).__name__, moves, passings)
    theres = (*machine.cells, machine.legend.outside())[: next_state.shape[3]]
    numbers = {state: number for number, state in enumerate(machine.states)}
    ranks = {cost: rank for rank, cost in enumerate(machine.costs)}
    for state, here in np.argwhere(~machine.possible & machine.possible.any(axis=0)).tolist():
        try:
            for kind, there in enumerate(theres):
                outcomes = transcript.outcomes(machine.states[state], machine.cells[here], there)
                for move, outcome in enumerate(outcomes):
                    if outcome is not None:
                        next_state[state, here, move, kind] = numbers[outcome[0]]
                        cost_rank[state, here, move, kind] = ranks[outcome[1]]
        except (GridGraphError, KeyError):  # It failed, or named a state or a cost that never occurs.
            is_known[state] = False

"""Scope: where a search for reached states begins, and how far it may go."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from typing import NamedTuple

import numpy as np

from gridgraph._util import limits
from gridgraph._util.arrays import Bools, Ints
from gridgraph.grid import Grid
from gridgraph.grid.marks import marks_in
from gridgraph.machines.transcript import first_state, initial_state, is_accepted
from gridgraph.rule import Cost, Rule, defines


class Scope(NamedTuple):
    grid: Grid
    rule: Rule
    starts: Ints
    limit: Cost | None = None
    max_states: int | None = None

    @property
    def name(self) -> str:
        return type(self.rule).__name__

    @property
    def most_states(self) -> int:
        if self.max_states is None:
            return max(limits.DEFAULT_MAX_STATES, self.grid.codes.size)
        return min(self.max_states, limits.MAX_REACHED_STATES)

    def first_states(self, starts: Ints) -> list[Hashable]:
        """The state of a traveller who starts on each of these cells."""
        if not defines(self.rule, "initial_at") and marks_in(self.grid.legend) is None:
            return [initial_state(self.rule, self.name)] * len(starts)
        cells, kinds = self.grid.legend.cells(), self.grid.kinds.reshape(-1)[starts].tolist()
        states = {kind: first_state(self.rule, self.name, cells[kind]) for kind in dict.fromkeys(kinds)}
        return list(map(states.__getitem__, kinds))

    def accepting(self, states: Sequence[Hashable]) -> Bools:
        """May a route end in each of these states?"""
        return np.array([is_accepted(self.rule, self.name, state) for state in states], np.bool_)

"""Smallest: a rule with one state for each class of another's."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from typing import Any

from gridgraph.formulation.proofs.automata import Automaton
from gridgraph.grid import Grid
from gridgraph.machines.tabulate import Tabulator
from gridgraph.machines.transforms import in_layers
from gridgraph.move import Move
from gridgraph.rule import Cell, Outcome, Rule, may_end_in
from gridgraph.rules.opened import Wrapper


class Smallest(Wrapper):
    """`rule`, with each state replaced by the first of those that behave alike.

    Which do can depend on a map's symbols, so that is worked out again for each grid.
    """

    def __init__(self, rule: Rule, states: Sequence[Hashable], classes: Sequence[int]) -> None:
        self.rule = rule
        self._first_alike = {state: states[first] for state, first in zip(states, classes, strict=True)}

    @property
    def initial(self) -> Hashable:  # type: ignore[override]
        return self.rule.initial

    def initial_at(self, here: Cell) -> Hashable:
        return self._merged(self.rule.initial_at(here))

    def step(self, state: Any, move: Move, here: Cell, there: Cell) -> Outcome:
        outcome = self.rule.step(state, move, here, there)
        return outcome and (self._merged(outcome[0]), outcome[1])

    def accepts(self, state: Any) -> bool:
        return may_end_in(self.rule, state)

    def _merged(self, state: Hashable) -> Hashable:
        return self._first_alike.get(state, state)

    def _on(self, grid: Grid, fit_part: Callable[[Rule], Rule] | None = None) -> Rule:
        if fit_part:  # Opening the walls can tell states apart that were alike.
            return self.rule._on(grid, fit_part)
        rule, machine, *_ = Tabulator.of(self.rule).on(grid)
        assert machine is not None
        layered = machine.derived(in_layers)
        return Smallest(rule, layered.states, Automaton.of(layered, rule).classes().tolist())

    def __repr__(self) -> str:
        return f"examine({self.rule!r}).smallest"

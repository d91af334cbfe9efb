"""From a rule to its machine, and when a machine may be used again.

Nobody can tell what a user's `step` depends on, so each call tabulates such a rule afresh, once. A
built-in rule depends only on its settings, so its machines are kept under those.
"""

from __future__ import annotations

import copy
import math
import threading
from collections.abc import Hashable
from dataclasses import fields, is_dataclass
from functools import partial
from numbers import Number
from operator import attrgetter
from typing import Any, NamedTuple

from gridgraph._util.memo import keep
from gridgraph.errors import RuleError
from gridgraph.grid import Grid
from gridgraph.grid.kinds import Legend
from gridgraph.grid.symbols import Symbols
from gridgraph.machines.amounts import with_amounts
from gridgraph.machines.draft import Draft
from gridgraph.machines.machine import Machine
from gridgraph.machines.slips import require_no_idle_moves, require_no_slips
from gridgraph.machines.transcript import Transcript
from gridgraph.move import Move, Portal, are_default, moves_on
from gridgraph.rule import Rule, defines, rules_in

_PLAIN_VALUES = frozenset((type(None), bool, int, float, str, frozenset, Move))
_IDENTITY = attrgetter("_identity")

# Rules are made anew for each call, so these two cannot be kept on them.
_built_in_tabulators: dict[Hashable, Tabulator] = {}  # By the rule's settings.
_equal_machines: dict[Hashable, Machine] = {}  # By all that they hold.


class Fitted(NamedTuple):
    """A rule as it applies to the grids of one legend."""

    rule: Rule
    machine: Machine | None  # A rule with `successors` has none.
    has_weight: bool
    special_symbols: frozenset[str]
    draft: Draft | None = None  # In place of the machine, until that is finished.

    def after_paying(self, entries: float) -> Fitted:
        """With its machine, if this much work finishes that. Endless work must, or is refused."""
        if self.draft is None:
            return self
        machine = self.draft.finished() if entries == math.inf else self.draft.pay(entries)
        return self._replace(machine=shared_machine(machine), draft=None) if machine else self


class Tabulator:
    """One rule, and what it has been found to be on each legend so far."""

    is_lasting = False  # Will it give the same answers in a later call?

    def __init__(self, rule: Rule, own_budget: bool = False) -> None:
        """With `own_budget`, the budget kept apart is the rule's own, and not the largest within it."""
        for part in rules_in(rule):
            require_no_slips(part)
        self.rule, self._own_budget = rule, own_budget
        self._fitted: dict[tuple[Legend, int], Fitted] = {}
        self._transcripts: dict[int, Transcript] = {}
        self._lock = threading.RLock()

    @classmethod
    def of(cls, rule: Rule, own_budget: bool = False) -> Tabulator:
        """The tabulator to use in one call."""
        try:
            key = _settings(rule), own_budget
        except _NotBuiltInError:
            return cls(rule, own_budget)
        if (tabulator := _built_in_tabulators.get(key)) is None:
            # The copy keeps the settings that it is filed under, whatever becomes of the user's object.
            tabulator = keep(_built_in_tabulators, key, cls(copy.deepcopy(rule), own_budget))
            tabulator.is_lasting = True
        return tabulator

    def on(self, grid: Grid, allowance: float = math.inf) -> Fitted:
        """A machine that costs more than `allowance` is left as a draft."""
        grid = with_amounts(grid, self.rule)
        key = grid.legend, len(grid.shape)
        if (fitted := self._fitted.get(key)) and fitted.draft is None:
            return fitted
        if fitted and fitted.draft and self.is_lasting:
            fitted.draft.expect_more_calls()
        with self._lock:  # Otherwise the threads of a batch would each ask the rule.
            fitted = (self._fitted.get(key) or self._fit(grid)).after_paying(allowance)
            # A user's `weight` or `successors` can treat walls differently on two grids with one legend,
            # and a rule that is made from theirs is fitted to how they do.
            reads_grid = fitted.has_weight or not (fitted.machine or fitted.draft)
            if reads_grid and self.rule._parts() and not self.is_lasting:
                return fitted
            return keep(self._fitted, key, fitted)

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_lock"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _lock=threading.RLock())

    def _fit(self, grid: Grid) -> Fitted:
        require_fit(self.rule, grid)
        rule = self.rule._on(grid)
        has_weight, has_successors = defines(rule, "weight"), defines(rule, "successors")
        if has_weight and has_successors:
            raise RuleError(
                f"{type(rule).__name__} has both weight and successors; add the weight in successors"
            )
        for part in rules_in(rule):
            if has_successors and not part._parts():
                require_no_idle_moves(part, grid)
        draft = None if has_successors else self._draft(rule, grid)
        portals = [move for move in moves_on(rule.moves, grid.shape) if isinstance(move, Portal)]
        symbols = [part._special_symbols() for part in rules_in(rule)] + [move.symbols for move in portals]
        return Fitted(rule, None, has_weight, frozenset().union(*symbols), draft)

    def _draft(self, rule: Rule, grid: Grid) -> Draft:
        split = rule._own_budget() if self._own_budget else rule._split_budget()
        # If fitting changed nothing, the answers for other legends hold here too.
        transcripts = self._transcripts if rule is self.rule else {}
        return Draft(rule, split, grid, partial(transcripts.setdefault, len(grid.shape)))


def require_fit(rule: Rule, grid: Grid) -> None:
    """Refuse a grid on which a rule's settings make no sense."""
    for part in rules_in(rule):
        part._require_fit(grid.legend)
    for move in moves_on(rule.moves, grid.shape):
        if isinstance(move, Portal):
            move.require_unambiguous(grid.legend.symbols)


def shared_machine(machine: Machine) -> Machine:
    """An equal machine from an earlier call, if there is one. It has the kernels' plans already."""
    arrays = *machine.entries.values(), machine.accepting, machine.first_states
    numbers = machine.next_state.shape, *(array.tobytes() for array in arrays), machine.costs, machine.whole
    labels = _exact_key(machine.states), _exact_key(machine.moves)  # Routes and `weight` are given these.
    key = *numbers, *labels, machine.legend, machine.budget, machine.passed
    return _equal_machines.get(key) or keep(_equal_machines, key, machine)


def _exact_key(value: Any) -> Any:
    """A key that is equal for two values only if one can stand in for the other, as 1 cannot for True."""
    its_type = type(value)
    if its_type in (Move, Portal) or isinstance(value, str | bytes | Number):
        return its_type, value
    if isinstance(value, tuple):
        return its_type, *map(_exact_key, value)
    if isinstance(value, frozenset):
        return its_type, frozenset(map(_exact_key, value))
    if is_dataclass(value) and not isinstance(value, Move | type):
        return its_type, *(_exact_key(getattr(value, field.name)) for field in fields(value))
    return id(value)  # The machine that is kept holds the value, so no other can take its id.


class _NotBuiltInError(Exception):
    pass


def _settings(value: Any) -> Any:
    """A key that is equal for two built-in rules only if they behave alike."""
    its_type = type(value)
    if its_type in _PLAIN_VALUES:
        return its_type, value  # 1 and 1.0 are equal, but give a whole and a real answer.
    if its_type.__module__.startswith("gridgraph.rules."):
        key: list[Any] = [its_type]
        for name, setting in value.__dict__.items():
            key += name, setting if type(setting) is int else _settings(setting)
        return tuple(key)
    if its_type is tuple and set(map(type, value)) == {Move}:  # Hashing each Move would take longer.
        return Move, *map(_IDENTITY, value)
    if its_type in (tuple, list, dict):
        return tuple(map(_settings, value.items() if its_type is dict else value))
    if are_default(value):
        return its_type
    if its_type is Symbols:
        return value, value.spellings
    if its_type is Portal:
        return value, value.spelling
    raise _NotBuiltInError

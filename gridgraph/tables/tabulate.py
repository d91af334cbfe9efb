"""From a rule to its tables, and when a table may be used again.

Nobody can tell what a user's `step` depends on, so each call tabulates such a rule afresh, once. A
built-in rule depends only on its settings, so its tables are kept under those.
"""

from __future__ import annotations

import copy
from collections.abc import Hashable
from dataclasses import replace
from operator import attrgetter
from typing import Any, TypeVar

from gridgraph._util.lazy import lazy
from gridgraph.errors import InputError, InputTypeError, RuleError, brief
from gridgraph.grid import Grid
from gridgraph.grid.kinds import Legend
from gridgraph.grid.symbols import Symbols
from gridgraph.move import Move, Portal, are_default, moves_on
from gridgraph.rule import Rule, defines, refuse_as_rule, rules_in
from gridgraph.tables.budgets import with_budget_in_states
from gridgraph.tables.closure import tabulate
from gridgraph.tables.slips import require_no_slips
from gridgraph.tables.table import Table
from gridgraph.tables.transcript import Transcript

_Kept = TypeVar("_Kept")

_MOST_KEPT = 64  # Built-in rules, and tables for each rule.
_PLAIN_VALUES = frozenset((type(None), bool, int, float, str, frozenset, Move))
_IDENTITY = attrgetter("_identity")
_built_ins: dict[Hashable, Tabulators] = {}


def transition_table(grid: Grid, rule: Rule | Table) -> Table:
    """The rule's table for the symbols of this grid.

    It can be passed in place of the rule, on any grid that has no other symbols, so that many calls
    tabulate only once.

    >>> import gridgraph as gg
    >>> table = gg.transition_table(gg.Grid(["01"]), gg.BreakWalls(2))
    >>> table.states, table.costs
    ((0, 1, 2), (1,))
    >>> gg.distance(gg.Grid(["0110"]), table)
    3
    """
    return tabulator_for(grid, rule).full_table


class Tabulators:
    """One rule, and a Tabulator for each legend and number of axes that has been asked for."""

    def __init__(self, rule: Rule, own_budget: bool = False) -> None:
        for part in rules_in(rule):
            require_no_slips(part)
        self.rule, self.own_budget = rule, own_budget
        self.transcripts: dict[int, Transcript] = {}  # By the number of axes.
        self._made: dict[tuple[Legend, int], Tabulator] = {}

    def on(self, grid: Grid) -> Tabulator:
        key = grid.legend, len(grid.shape)
        return self._made.get(key) or _keep(self._made, key, Tabulator(self, grid))


class Tabulator:
    """A rule as it applies to the grids of one legend, and its tables."""

    def __init__(self, source: Tabulators, grid: Grid) -> None:
        self.source, self.legend, self.name = source, grid.legend, type(source.rule).__name__
        self.moves = moves_on(source.rule.moves, grid.shape)  # In the rule's own order. A table sorts them.
        portals = [move for move in self.moves if isinstance(move, Portal)]
        for part in rules_in(source.rule):
            part._require_fit(grid.legend)
        for portal in portals:
            portal.require_unambiguous(grid.legend.symbols)
        rule = self.rule = source.rule._on(grid)
        self.has_weight, self.has_successors = defines(rule, "weight"), defines(rule, "successors")
        self.budget = None
        if not self.has_successors:
            self.budget = rule._own_budget() if source.own_budget else rule._split_budget()
        elif self.has_weight:
            raise RuleError(f"{self.name} has both weight and successors; add the weight in successors")
        counted = sorted({name for part in rules_in(rule) for name in part._counted_masks()})
        self.transcript = Transcript(
            self.budget.rest if self.budget else rule, self.name, self.moves, counted
        )
        if rule is source.rule:  # Then no answer depends on the legend.
            self.transcript = source.transcripts.setdefault(len(grid.shape), self.transcript)
        self.special_symbols = frozenset().union(
            *(part._special_symbols() for part in rules_in(rule)), *(move.symbols for move in portals)
        )

    @lazy
    def table(self) -> Table:
        """The table with the rule's budget, if it has one, left out of the states."""
        if self.has_successors:
            raise RuleError(f"this needs a table of moves, and {self.name} has successors; write step")
        advice = next(
            (part._advice for part in rules_in(self.transcript.rule) if part._advice),
            "if the rule's states never end, bound what it counts, or write successors",
        )
        table = replace(tabulate(self.transcript, self.legend, advice), source=self)
        return table.with_budget(self.budget) if self.budget else table

    @lazy
    def full_table(self) -> Table:
        """The table with every one of the rule's states."""
        return with_budget_in_states(self.table) if self.budget else self.table


Rules = Rule | Table | Tabulators | Tabulator  # What can be passed as a rule.


def tabulator_for(grid: Grid, rule: Rules) -> Tabulator:
    """The tabulator to use in one call. This refuses the usual slips in a call's first two arguments."""
    if not isinstance(grid, Grid):
        raise InputTypeError(f"expected a Grid, not {type(grid).__name__}; build one with gg.Grid(...)")
    if isinstance(rule, Table):
        _require_known_kinds(grid.legend, rule)
    return as_tabulator(rule).on(grid)


def as_tabulator(rule: Rules, own_budget: bool = False) -> Tabulators:
    """With `own_budget`, the budget kept apart is the rule's own, and not the largest within it."""
    if not isinstance(rule, Rule):
        tabulator = rule.source if isinstance(rule, Table) else rule
        if isinstance(tabulator, Tabulator | Tabulators):
            return tabulator.source if isinstance(tabulator, Tabulator) else tabulator
        refuse_as_rule(rule)
    try:
        key = _settings(rule), own_budget
    except _NotBuiltInError:
        return Tabulators(rule, own_budget)
    # The copy keeps the settings that it is filed under, whatever becomes of the user's object.
    return _built_ins.get(key) or _keep(_built_ins, key, Tabulators(copy.deepcopy(rule), own_budget))


def _require_known_kinds(legend: Legend, table: Table) -> None:
    if legend == table.legend:
        return
    if unknown := set(legend.cells()).difference(table.cells):
        cell = next(iter(unknown))
        if cell.symbol not in {known.symbol for known in table.cells}:
            difference = f"the symbol {brief(cell.symbol)}"
        else:
            difference = f"{brief(cell.symbol)} with other walls or masks"
        raise InputError(
            f"the table was made for another grid's symbols, and this one has {difference}; "
            "pass the rule, or make the table from a grid that has every kind of cell"
        )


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


def _keep(kept: dict[Any, _Kept], key: Hashable, value: _Kept) -> _Kept:
    if len(kept) >= _MOST_KEPT:
        kept.clear()
    kept[key] = value
    return value

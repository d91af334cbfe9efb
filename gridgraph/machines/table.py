"""Table: a machine as a user holds it, to look at or to pass in place of its rule."""

from __future__ import annotations

import copy
import gc
from collections.abc import Hashable
from dataclasses import dataclass, fields
from types import MethodType
from typing import TypeVar

import numpy as np

from gridgraph.errors import InputError, brief
from gridgraph.grid import Grid
from gridgraph.grid.kinds import Legend
from gridgraph.machines.amounts import with_amounts
from gridgraph.machines.machine import Machine
from gridgraph.machines.slips import own_members
from gridgraph.machines.tabulate import Fitted, require_fit
from gridgraph.machines.transforms import for_kinds, in_layers
from gridgraph.move import moves_on
from gridgraph.rule import Rule, rules_in

_Value = TypeVar("_Value")


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Table(Machine):
    """Its states count any budget. Nothing that happens to the rule afterwards changes it."""

    fitted: Fitted  # The machine with its budget kept apart, and a copy of the rule, for its `weight`.
    axes: int  # Of the grid that it was made for.

    is_lasting = True

    @classmethod
    def of(cls, fitted: Fitted, grid: Grid) -> Table:
        assert fitted.machine is not None
        layered = fitted.machine.derived(in_layers)
        arrays = {field.name: getattr(layered, field.name) for field in fields(Machine)}
        return cls(**arrays, fitted=fitted._replace(rule=snapshot(fitted.rule)), axes=len(grid.shape))

    @property
    def rule(self) -> Rule:
        return self.fitted.rule

    def on(self, grid: Grid, allowance: float = 0) -> Fitted:
        """For any grid that has no other kinds of cell. It is finished, and so needs no allowance."""
        if len(grid.shape) > self.axes and not set(self.moves) >= set(moves_on(self.rule.moves, grid.shape)):
            raise InputError("the table was made for a flat grid; pass the rule, or make it from a 3-D one")
        grid = with_amounts(grid, self.rule)
        if grid.legend == self.legend:
            return self.fitted
        assert self.fitted.machine is not None
        machine = self.fitted.machine.derived(_for_legend, grid.legend)
        require_fit(self.rule, grid)
        return self.fitted._replace(machine=machine)

    def __repr__(self) -> str:
        from gridgraph.draw.digests import table_digest

        return table_digest(self).text()

    def _repr_html_(self) -> str:
        from gridgraph.draw.digests import table_digest

        return table_digest(self).html()


def snapshot(rule: Rule) -> Rule:
    """A copy that keeps the attributes which the rule and its class have now."""
    frozen = _copied(rule)
    for part, original in zip(rules_in(frozen), rules_in(rule), strict=True):
        if part is original:  # The copy is shallow, and the user's own rule must be left alone.
            continue
        for name, value in own_members(type(part)).items():
            is_code = callable(value) or hasattr(value, "__get__")
            if not (is_code or name.startswith("_") or name in vars(part)):
                vars(part)[name] = _copied(value)
    return frozen


def _copied(value: _Value) -> _Value:
    """A deep copy of the rules and the unhashable values in it, such as lists, arrays and dataclasses.

    Other objects are shared, since a copy would break `self.mode is FAST` and `FARES[self.vehicle]`.
    """
    shared, holders, seen = {}, list[object]([value]), {id(value)}
    for item in holders:
        if isinstance(item, Hashable) and not isinstance(item, Rule | MethodType) and type(item) is not tuple:
            shared[id(item)] = item
            continue
        parts = {id(part): part for part in gc.get_referents(item) if id(part) not in seen}
        seen.update(parts)
        holders += parts.values()
    try:
        return copy.deepcopy(value, memo=shared)
    except Exception:  # It holds something that cannot be copied, such as a view of a dict's keys.
        return copy.copy(value) if isinstance(value, Rule) else value


def _for_legend(machine: Machine, legend: Legend) -> Machine:
    kind_of = {cell: kind for kind, cell in enumerate(machine.cells)}
    for cell in legend.cells():
        if cell not in kind_of:
            symbol = brief(str(cell.symbol))
            is_known = cell.symbol in machine.legend.symbols
            raise InputError(
                "the table was made for another grid's symbols, and this one has "
                f"{f'{symbol} with other walls, masks or amounts' if is_known else f'the symbol {symbol}'}; "
                "pass the rule, or make the table from a grid that has every kind of cell"
            )
    return for_kinds(machine, legend, np.array([kind_of[cell] for cell in legend.cells()]))

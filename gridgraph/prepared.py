"""Prepared: a grid and a machine, with all that depends on both and on no start or goal."""

from __future__ import annotations

import math
from operator import mul
from typing import NamedTuple

import numpy as np

from gridgraph._util.arrays import AnyArray, Ints
from gridgraph._util.lazy import lazy
from gridgraph._util.memo import Derives
from gridgraph.errors import InputError, InputTypeError, RuleError
from gridgraph.grid import Grid
from gridgraph.grid.marks import with_marks, without_marks
from gridgraph.grid.symbols import GOAL, START
from gridgraph.machines.amounts import with_amounts
from gridgraph.machines.draft import Draft, allowance_for
from gridgraph.machines.machine import Footprint, Machine
from gridgraph.machines.passes import on_finer_kinds
from gridgraph.machines.simplify import simplified
from gridgraph.machines.table import Table
from gridgraph.machines.tabulate import Fitted, Tabulator
from gridgraph.machines.transforms import in_layers
from gridgraph.machines.weights import Weights
from gridgraph.machines.weights.weigh import weigh
from gridgraph.move import FOUR, SIX
from gridgraph.route import Route
from gridgraph.rule import Cost, Rule, refuse_as_rule

Rules = Rule | Table | Tabulator  # What can be passed as a rule.

_FEW_LAYERS = 32  # Up to this budget, a layer for each amount is worth keeping even if it cannot run out.
_FEW_KINDS = 8  # Up to this many, comparing the grid with each is faster than counting all.
_MOST_KEPT, _MOST_BYTES_KEPT = 8, 2**29  # By one grid.


class Prepared(Derives):
    """The machine and the weights alone decide every answer. `rule` is there to be named and certified."""

    def __init__(self, grid: Grid, rule: Rule, machine: Machine, weights: Weights | None = None) -> None:
        self.grid, self.rule, self.machine, self.weights = grid, rule, machine, weights
        # Is every cost a whole number, so that the answer is an exact int?
        self.whole = machine.whole and (weights is None or weights.whole)
        # Could a move cost nothing? A cheapest route could then wander, unless moves are counted too.
        self.has_free_moves = machine.costs[:1] == (0,) and (weights is None or weights.has_zero)
        # Is it a 2-D grid that does not wrap, with no portals and no weights?
        self.is_flat = weights is None and grid.wrap == (False, False) and machine.has_flat_moves

    def under(self, machine: Machine) -> Prepared:
        """The same grid and weights, with another form of the machine."""
        return self if machine is self.machine else Prepared(self.grid, self.rule, machine, self.weights)

    @lazy
    def simplest(self) -> Simplest | None:
        """The simplest grid and machine that give the same answers, if these are not."""
        grid = self.grid
        if grid.shape[:-2] == (1,) and not grid.wrap[0]:
            grid = grid._only_level()
        machine, unit = self.machine.derived(simplified, len(grid.shape) == 3, self.weights is not None)
        if grid is self.grid and machine is self.machine:
            return None
        return Simplest(Prepared(grid, self.rule, machine, self.weights), unit)

    @lazy
    def budget(self) -> int:
        """How much of the machine's budget can be of use, or 0 if it has none."""
        k = self.machine.budget.k if self.machine.budget else 0
        return k if k <= _FEW_LAYERS else min(k, self._most_useful_budget)

    @lazy
    def needs_layers(self) -> bool:
        """Must the states of an explicit graph count the budget? Not if it is large and cannot run out."""
        budget = self.machine.budget
        return budget is not None and (budget.k <= _FEW_LAYERS or budget.k < self._most_useful_budget)

    @property
    def explicit(self) -> Machine:
        """The machine for a search that keeps no count beside its states."""
        return self.machine.derived(in_layers) if self.needs_layers else self.machine

    def with_every_state(self) -> Prepared:
        """With each of the rule's states, even those that no route needs."""
        return self.derived(_in_layers) if self.machine.budget else self

    def route(self, cost: Cost, path: Ints, moves: AnyArray | None = None) -> Route:
        """The Route along these positions. `moves` index the machine's, if the offsets do not tell them."""
        return Route(self.grid, cost, path, (), None, self.machine.moves, moves, self.machine)

    @lazy
    def _most_useful_budget(self) -> int:
        """An amount that no best route needs to exceed."""
        grid, machine = self.grid, self.machine
        if self.weights is None and machine.derived(_goes_straight, len(grid.shape)):
            return (sum(grid.shape) - len(grid.shape)) * max(machine.most_spent_on.values(), default=1)
        # A best route is never on one node twice.
        if len(most := machine.most_spent_on) <= _FEW_KINDS:
            cells = [int(np.count_nonzero(grid.kinds == kind)) for kind in most]
        else:
            cells = np.bincount(grid.kinds.reshape(-1), minlength=len(machine.cells))[list(most)].tolist()
        return sum(map(mul, cells, most.values())) * len(machine.states)


class Simplest(NamedTuple):
    prepared: Prepared
    unit: Cost  # Its costs are in multiples of this.


class Drafted(NamedTuple):
    """A rule with `step` on one grid, while its machine is only a draft."""

    grid: Grid
    marked: Grid  # With a kind of cell for each place to visit.
    source: Table | Tabulator
    fitted: Fitted

    @property
    def draft(self) -> Draft:
        assert self.fitted.draft is not None
        return self.fitted.draft

    def finished(self) -> Prepared:
        return _prepared(self.grid, self.marked, self.source, self.fitted.after_paying(math.inf))


def prepare(grid: Grid, rule: Rules) -> Prepared | Rule:
    """The Prepared for a call's first two arguments. A rule with `successors` has none, and is returned."""
    prepared = prepare_for(grid, rule, searches=None)
    assert not isinstance(prepared, Drafted)
    return prepared


def prepare_for(grid: Grid, rule: Rules, searches: int | None) -> Prepared | Rule | Drafted:
    """As `prepare`, but with no whole table if that could cost more than so many searches."""
    require_grid(grid)
    source = as_source(rule)
    if kept := grid._prepared.get(source):  # From an earlier call with this table or built-in rule.
        return kept  # type: ignore[no-any-return]
    marked = marked_for(grid, source.rule)
    fitted = source.on(marked, math.inf if searches is None else allowance_for(grid, searches))
    _require_plain_markers(grid, fitted)
    if fitted.draft:
        return Drafted(grid, marked, source, fitted)
    return _prepared(grid, marked, source, fitted) if fitted.machine else fitted.rule


def _prepared(grid: Grid, marked: Grid, source: Table | Tabulator, fitted: Fitted) -> Prepared:
    machine = fitted.machine
    assert machine is not None
    own_grid = marked._twin() if source.is_lasting else marked  # What a grid keeps must not refer back to it.
    if marked.legend.numbers and machine.legend != marked.legend:
        own_grid = with_amounts(marked, fitted.rule)
    if machine.passed:  # Some move can spend the budget on a cell that it passes over.
        own_grid, machine = on_finer_kinds(own_grid, machine)
    weights = weigh(own_grid, fitted.rule, machine) if fitted.has_weight else None
    prepared = Prepared(own_grid, fitted.rule, machine, weights)
    if source.is_lasting:
        _keep_on(grid, source, prepared)
    return prepared


def marked_for(grid: Grid, rule: Rule) -> Grid:
    """The grid, with a kind of cell for each place that the rule must visit."""
    places = rule._places_to_visit(grid)
    return without_marks(grid) if places is None else with_marks(grid, places)


def require_grid(grid: object) -> None:
    if not isinstance(grid, Grid):
        raise InputTypeError(f"expected a Grid, not {type(grid).__name__}; build one with gg.Grid(...)")


def as_source(rule: Rules) -> Table | Tabulator:
    """What gives a rule's machine for a grid. Calls that share it ask the rule nothing twice."""
    if isinstance(rule, Rule):
        return Tabulator.of(rule)
    if not isinstance(rule, Table | Tabulator):
        refuse_as_rule(rule)
    return rule


def transition_table(grid: Grid, rule: Rules) -> Table:
    """The rule's machine for the symbols of this grid, frozen with its `weight` as that is now.

    It can be passed in place of the rule, on any grid that has no other symbols. Many calls then
    tabulate only once, and each grid works out its weights only once.

    >>> import gridgraph as gg
    >>> table = gg.transition_table(gg.Grid(["01"]), gg.BreakWalls(2))
    >>> table.states, table.costs
    ((0, 1, 2), (1,))
    >>> gg.distance(gg.Grid(["0110"]), table)
    3
    """
    require_grid(grid)
    source = as_source(rule)
    fitted = source.on(marked_for(grid, source.rule))
    if fitted.machine is None:
        raise RuleError(f"a table needs step, and {type(fitted.rule).__name__} has successors")
    table = Table.of(fitted, grid)
    if fitted.has_weight:
        prepare(grid, table)  # The grid keeps the weights, whatever becomes of the globals that they read.
    return table


def _keep_on(grid: Grid, source: Table | Tabulator, prepared: Prepared) -> None:
    """Let the grid keep it for later calls, and forget the oldest while it has too much.

    Tables and built-in rules are counted apart, so that a sweep over k does not cost a table its weights.
    """
    if _own_bytes(prepared) > _MOST_BYTES_KEPT:
        return
    kept = grid._prepared
    kept[source] = prepared
    if len(kept) > _MOST_KEPT:
        alike = [key for key in kept.copy() if type(key) is type(source)]
        for oldest in alike[:-_MOST_KEPT]:
            kept.pop(oldest, None)
    if prepared.weights:
        total = 0
        for key, each in reversed(kept.copy().items()):
            total += _own_bytes(each)
            if total > _MOST_BYTES_KEPT and each.weights:
                kept.pop(key, None)


def _own_bytes(prepared: Prepared) -> int:
    return prepared.weights.own_bytes if prepared.weights else 0


def _require_plain_markers(grid: Grid, fitted: Fitted) -> None:
    for marker, role in ((START, "start"), (GOAL, "goal")):
        if marker in fitted.special_symbols and grid.markers and marker in grid.symbols:
            raise InputError(
                f"{marker} could mark the {role}, or be one of the keys, doors or portals of "
                f"{type(fitted.rule).__name__}; rename that in the rule, or read the map with markers=False "
                f"(--no-markers) and give {role}="
            )


def _in_layers(prepared: Prepared) -> Prepared:
    return prepared.under(prepared.machine.derived(in_layers))


def _goes_straight(machine: Machine, axes: int) -> bool:
    """Is a straight route always a best one? It is if every side step is always allowed, at the only cost."""
    always = machine.allowed[..., : len(machine.cells)].all(axis=(0, 1, 3))
    free = {footprint for footprint, is_free in zip(machine.footprints, always, strict=True) if is_free}
    side_steps = map(Footprint.of, SIX if axes == 3 else FOUR)
    return len(machine.states) == len(machine.costs) == 1 and free.issuperset(side_steps)

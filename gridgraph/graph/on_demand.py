"""A rule with `step`, as the search for reached states takes it when there is no whole table."""

from __future__ import annotations

import copy
import math
from collections.abc import Callable, Hashable, Sequence
from typing import Any, NoReturn

import numpy as np

from gridgraph._core.sources.rows import Rows, WrongNumberType
from gridgraph._core.sources.source import Source
from gridgraph._core.sources.stepped import Stepped, Tracer
from gridgraph._core.tables.space import Space
from gridgraph._util import limits
from gridgraph._util.arrays import AnyArray, Ints
from gridgraph._util.lazy import lazy
from gridgraph.errors import LimitError
from gridgraph.graph.layout import space_of
from gridgraph.graph.scope import Scope
from gridgraph.graph.watcher import Watcher
from gridgraph.grid import Grid, Position
from gridgraph.grid.marks import mark_on
from gridgraph.grid.places import cell_at, position_of
from gridgraph.machines.amounts import with_amounts
from gridgraph.machines.machine import NOT_ALLOWED, Machine
from gridgraph.machines.passes import finer_kinds
from gridgraph.machines.tabulate import shared_machine
from gridgraph.machines.transcript import HereWasRead, Metered, blank_cell
from gridgraph.machines.weights.weigh import refuse_weight, weigh
from gridgraph.move import Move, Portal
from gridgraph.prepared import Drafted, Prepared
from gridgraph.rule import Cell, Cost, Outcome, Rule


class Ground:
    """What all the searches of a draft on one grid share."""

    def __init__(self, drafted: Drafted) -> None:
        self.drafted, self.draft, self.rule = drafted, drafted.draft, drafted.fitted.rule
        self.grid, transcript = with_amounts(drafted.marked, self.rule), self.draft.transcript
        self.moves, cells = transcript.moves, self.grid.legend.cells()
        self.letters: Ints | None = None  # [move, kind]: the transcript's move, if it lists some twice.
        if any(transcript.passed):
            self.grid, coarse, self.letters = self.grid.derived(finer_kinds, self.moves, transcript.passed)
            self.moves = tuple(self.moves[letter] for letter in self.letters[:, 0])
            cells = tuple(cells[kind] for kind in coarse)
        self.cells = (*cells, self.grid.legend.outside())
        self.lengths = np.array([move.length for move in self.moves])
        self.has_lengths = len(set(self.lengths.tolist())) > 1  # Could they break a tie?

    def stand_in(self, is_exact: bool = False, is_real: bool = False) -> OnDemand:
        return OnDemand(self, is_exact, is_real)

    @lazy
    def outline(self) -> Prepared:
        """With a machine that has only the shapes of the moves, and the kinds that are portals."""
        kinds = self.cells[:-1]
        is_portal = [
            [isinstance(move, Portal) and cell.symbol in move.symbols for cell in kinds]
            for move in self.moves
        ]
        entries = np.where([[is_portal]], 0, NOT_ALLOWED).astype(np.int32)
        machine = Machine(
            states=(None,),
            moves=self.moves,
            legend=self.grid.legend,
            costs=(0,),
            next_state=entries,
            cost_index=entries,
            accepting=np.ones(1, np.bool_),
            first_states=np.zeros(len(kinds), np.int64),
            spends=np.zeros_like(entries),
            refills=np.zeros_like(entries, np.bool_),
        )
        machine = shared_machine(machine)
        weights = (
            weigh(self.grid, self.rule, machine, keeps_bad=True) if self.drafted.fitted.has_weight else None
        )
        return Prepared(self.grid, self.rule, machine, weights)

    @lazy
    def tabulated(self) -> Prepared | None:
        """With the whole table, at any price, unless that is past the limits."""
        return self.drafted.finished() if self.draft.pay(math.inf) else None


class OnDemand(Rule):
    """It stands in for the rule in one query. Its states are the rule's, and `rows` knows them by parts."""

    def __init__(self, ground: Ground, is_exact: bool, is_real: bool) -> None:
        self.ground, self.moves, self.cells = ground, ground.moves, ground.cells
        self._budget, self._errands = ground.draft.budget, ground.draft.errands
        self._transcript = transcript = ground.draft.transcript
        self._bit_of = self._errands.bits if self._errands else {}
        self._layers: dict[Hashable, int] = {}  # Of the states that have been spelled out.
        self._make_source: Callable[[object, OnDemand], Source] = Stepped

        # What the kernel reads. It calls `outcome` for whatever `step` fails on.
        asks_in_full = ground.letters is not None
        step = _ask_in_full if asks_in_full else transcript.step
        self.asking = step, transcript.checked, Metered, (Exception, HereWasRead)
        self.blank, self.reads_here = blank_cell(), transcript.reads_here or asks_in_full
        self.reads_move = transcript.tells_moves_apart or any(move.looks_away for move in self.moves)
        self.k = self._budget.k if self._budget else 0
        self.bits = np.array(list(map(self._bit, self.cells[:-1])), np.int64)
        weights = ground.outline.weights
        self.rows = Rows(self, is_exact, is_real or not (weights is None or weights.whole))

    def scope(self, starts: Ints, limit: Cost | None, max_states: int | None) -> Scope:
        return _Scope(self.ground.grid, self, starts, limit, max_states)

    def searched_by(self, make_source: Callable[[object, OnDemand], Source]) -> OnDemand:
        """With the same rows, and another source than one that offers every move."""
        other = copy.copy(self)
        other._make_source = make_source
        return other

    @property
    def has_free_moves(self) -> bool:
        """Could a move that has been asked about cost nothing?"""
        weights = self.ground.outline.weights
        return self.rows.has_zero and (weights is None or weights.has_zero)

    def initial_at(self, here: Cell) -> Hashable:
        return self.states_of([self.rows.first_layer(self._transcript.initial_at(here), self._bit(here))])[0]

    def accepts(self, state: Any) -> bool:
        return self.accepts_layer(self._layers[state])

    def _source(self, grid: Grid, watcher: object) -> Source:
        return self._make_source(watcher, self)

    def _moves_along(self, nodes: Sequence[tuple[Position, Any]]) -> tuple[Sequence[Move], AnyArray]:
        cells = [cell_at(self.ground.grid.shape, position) for position, _ in nodes]
        tracer = Tracer(Watcher(type(self.ground.rule).__name__, 0), self)
        layers = [self._layers[state] for _, state in nodes]
        return self.moves, tracer.moves_along(cells, layers, self.ground.lengths)

    def _bit(self, cell: Cell) -> int:
        return self._bit_of.get(mark_on(cell) or (), 0) if self._errands else 0

    # The kernel calls the rest.

    def space(self) -> Space:
        return space_of(self.ground.outline, self.ground.outline.machine)

    def outcome(self, state: Hashable, here: int, move: int, there: int) -> Outcome:
        letters = self.ground.letters
        # `there` can be past the edge, where any kind's letter will do.
        letter = move if letters is None else letters.item(move, there % letters.shape[1])
        return self._transcript.outcome(state, letter, self.cells[here], self.cells[there])

    def accepts_layer(self, layer: int) -> bool:
        state, visited, _ = self.rows.parts_of(layer)
        is_done = self._errands is None or visited.bit_count() >= self._errands.needed
        return is_done and self._transcript.accepts(state)

    def layer_of(self, state: Hashable) -> int:
        return self._layers[state]

    def states_of(self, layers: Sequence[int]) -> list[Hashable]:
        states = {}
        for layer in dict.fromkeys(layers):
            state, visited, spent = self.rows.parts_of(layer)
            if self._errands:
                state = self._errands.visited(visited), state
            states[layer] = self._budget.state(spent, state) if self._budget else state
            self._layers[states[layer]] = layer
        return list(map(states.__getitem__, layers))

    def totals_of(self, keys: AnyArray) -> AnyArray:
        totals = keys.view(np.int64 if self.rows.is_exact else np.float64)
        if self.rows.is_real:
            return totals
        if not self.rows.is_exact and totals.max(initial=0) > limits.MAX_FLOAT_COST:
            raise WrongNumberType
        if self.rows.is_exact and totals.max(initial=0) > limits.MAX_NATIVE_COST:
            raise LimitError(
                f"a cost is past the limit of {limits.MAX_NATIVE_COST:,} for a search with no table; "
                "use smaller costs"
            )
        return totals.astype(np.int64)

    def refuse_weight(self, weight: float, move: int, cell: int) -> NoReturn:
        grid, weight = self.ground.grid, math.nan if weight == -math.inf else weight
        refuse_weight(grid, self.ground.rule, weight, self.moves[move], position_of(grid.shape, cell))


class _Scope(Scope):
    """Its messages name the user's rule."""

    @property
    def name(self) -> str:
        assert isinstance(self.rule, OnDemand)
        return type(self.rule.ground.rule).__name__


def _ask_in_full(*question: object) -> NoReturn:
    """In place of `step`, where the cells alone do not say what a move passes over."""
    raise HereWasRead

"""Call a rule's `step` for every state it can reach, check what comes back, and build its Table."""

from __future__ import annotations

from collections.abc import Hashable
from typing import Any, NoReturn

import numpy as np

from gridgraph._util import limits
from gridgraph._util.arrays import AnyArray
from gridgraph.errors import GridGraphError, InputTypeError, LimitError, RuleError, brief
from gridgraph.grid import Grid
from gridgraph.rule import WAIT, Cell, Cost, Move, Rule, as_moves, checked_cost
from gridgraph.tables.fingerprint import fingerprint
from gridgraph.tables.table import NOT_ALLOWED, Table

_CACHE_SIZE = 64
_LONGEST_STATE = 1000  # Characters of repr.
_cache: dict[Hashable, Table] = {}


def transition_table(grid: Grid, rule: Rule) -> Table:
    """The rule's table for the symbols of this grid. It is reused while nothing the rule reads has changed.

    >>> import gridgraph as gg
    >>> table = gg.transition_table(gg.Grid(["01"]), gg.BreakWalls(2))
    >>> table.states, table.costs
    ((0, 1, 2), (1,))
    """
    require_grid_and_rule(grid, rule)
    identity = fingerprint(rule)
    key = (identity, grid.symbols, grid.wall_symbols)
    table = None if identity is None else _cache.get(key)
    if table is None:
        table = _tabulate(grid, rule)
        if identity is not None and fingerprint(rule) == identity:
            if len(_cache) >= _CACHE_SIZE:
                _cache.clear()
            _cache[key] = table
    return table


def require_grid_and_rule(grid: object, rule: object) -> None:
    """Refuse the usual slips in the first two arguments of a public call."""
    if not isinstance(grid, Grid):
        raise InputTypeError(f"expected a Grid, not {type(grid).__name__}; build one with gg.Grid(...)")
    if not isinstance(rule, Rule):
        require_rule(rule)


def require_rule(rule: object) -> None:
    """Refuse anything but an instance of Rule."""
    if isinstance(rule, type) and issubclass(rule, Rule):
        raise InputTypeError(f"expected a rule, not its class; write {rule.__name__}(...)")
    if not isinstance(rule, Rule):
        raise InputTypeError(f"expected a Rule such as gg.BreakWalls(1), not {brief(rule)}")


def _tabulate(grid: Grid, rule: Rule) -> Table:
    # Most rules ignore the cell they leave. Trying that first saves a factor of the number of symbols.
    try:
        return _Tabulation(grid, rule, _Unread()).table()
    except _HereWasRead:
        return _Tabulation(grid, rule, None).table()


class _HereWasRead(BaseException):
    """Not an Exception, so that a rule's own `except Exception` lets it through."""


class _Unread:
    """Stands in for `here`, and objects to any use."""

    def __init__(self) -> None:
        object.__setattr__(self, "uses", [])

    def _object(self, *_: object) -> NoReturn:
        _uses(self).append(True)
        raise _HereWasRead

    __getattribute__ = __eq__ = __hash__ = __repr__ = _object


def _uses(unread: _Unread) -> list[bool]:
    uses: list[bool] = object.__getattribute__(unread, "uses")
    return uses


class _Tabulation:
    """A breadth-first closure over the (state, symbol) pairs that a traveller could be in."""

    def __init__(self, grid: Grid, rule: Rule, unread: _Unread | None) -> None:
        self.rule = rule
        self.name = type(rule).__name__
        self.moves = tuple(sorted(as_moves(rule.moves), key=tuple))
        self.cells = tuple(Cell(symbol, symbol in grid.wall_symbols) for symbol in grid.symbols)
        self.unread = unread
        self.heres: list[Any] = [Cell(c.symbol, c.wall) for c in self.cells] if unread is None else [unread]
        self.states: list[Hashable] = [rule.initial]
        try:
            self.state_numbers = {rule.initial: 0}
        except TypeError:
            raise RuleError(
                f"{self.name}.initial must be hashable, and {brief(rule.initial)} is not"
            ) from None
        # Each distinct result is checked once, and then known by its number.
        self.outcome_numbers: dict[Any, int] = {None: 0}
        self.outcomes: list[tuple[int, Cost]] = [(NOT_ALLOWED, 0)]
        self.row_size = len(self.moves) * len(self.cells)
        self._require_small_table()

    def table(self) -> Table:
        blind = self.unread is not None
        pending = [(0, 0)] if blind else [(0, code) for code, cell in enumerate(self.cells) if not cell.wall]
        seen = set(pending)
        rows = []
        for state, here in pending:
            rows.append(row := self._row(self.states[state], self.heres[here]))
            arrivals = {
                (number, 0 if blind else slot % len(self.cells)) for slot, number in enumerate(row) if number
            }
            for number, there in sorted(arrivals):
                if (pair := (self.outcomes[number][0], there)) not in seen:
                    seen.add(pair)
                    pending.append(pair)

        numbers: AnyArray = np.zeros((len(self.states), len(self.heres), self.row_size), np.int32)
        if pending:
            numbers[tuple(zip(*pending, strict=True))] = rows
        numbers = numbers.reshape(*numbers.shape[:2], len(self.moves), len(self.cells))
        next_states, costs = zip(*self.outcomes, strict=True)
        if any(isinstance(cost, float) for cost in costs):
            costs = tuple(map(float, costs))
        places = {cost: place for place, cost in enumerate(sorted(set(costs[1:])))}
        return Table(
            states=tuple(self.states),
            moves=self.moves,
            cells=self.cells,
            costs=tuple(places),
            next_state=np.array(next_states, np.int32)[numbers],
            cost_index=np.array([NOT_ALLOWED, *map(places.get, costs[1:])], np.int32)[numbers],
            accepting=np.array([self._accepts(state) for state in self.states]),
        )

    def _row(self, state: Hashable, here: Any) -> list[int]:
        step, numbers, row = self.rule.step, self.outcome_numbers, []
        for move in self.moves:
            stays = self.unread is None and move == WAIT
            for there in self.cells:
                try:
                    outcome = None if stays and there != here else step(state, move, here, there)
                except Exception as error:
                    kind = "" if isinstance(error, GridGraphError) else f"{type(error).__name__}: "
                    raise self._error(
                        RuleError, f"failed: {kind}{error}", state, move, here, there
                    ) from error
                try:
                    row.append(numbers[outcome])
                except (KeyError, TypeError):
                    try:
                        row.append(self._admit(outcome))
                    except GridGraphError as error:
                        problem = f"returned {brief(outcome)}: {error}"
                        raise self._error(type(error), problem, state, move, here, there) from None
        if self.unread is not None and _uses(self.unread):
            raise _HereWasRead
        return row

    def _admit(self, outcome: object) -> int:
        if not isinstance(outcome, tuple) or len(outcome) != 2:
            raise RuleError("it must return (next state, cost), or None if the move is not allowed")
        state, cost = outcome[0], checked_cost(outcome[1])
        try:
            number = self.state_numbers.setdefault(state, len(self.states))
        except TypeError:
            raise RuleError("a state must be hashable, so use a tuple or a frozenset") from None
        if number == len(self.states):
            self.states.append(state)
            self._require_small_table()
            if number % 256 == 0 and len(repr(state)) > _LONGEST_STATE:
                raise LimitError("the states keep growing; remember only what later moves depend on")
        self.outcome_numbers[outcome] = len(self.outcomes)
        self.outcomes.append((number, cost))
        return len(self.outcomes) - 1

    def _require_small_table(self) -> None:
        advice = (
            "lower k" if hasattr(self.rule, "k") else "if the rule's states never end, bound what it counts"
        )
        limits.require_at_most(len(self.states), limits.MAX_STATES, "states", advice)
        entries = len(self.states) * len(self.heres) * self.row_size
        what = "table entries (states x moves x symbols, and x symbols again if `here` is read)"
        advice = advice if len(self.states) > len(self.cells) else "group the map's symbols into fewer"
        limits.require_at_most(entries, limits.MAX_TABLE_ENTRIES, what, advice)

    def _accepts(self, state: Hashable) -> bool:
        try:
            return bool(self.rule.accepts(state))
        except Exception as error:
            raise RuleError(
                f"{self.name}.accepts({brief(state)}) failed: {type(error).__name__}: {error}"
            ) from error

    def _error(
        self, kind: type[GridGraphError], problem: str, state: Hashable, move: Move, here: Any, there: Cell
    ) -> BaseException:
        if self.unread is not None:
            if kind is RuleError:
                return _HereWasRead()  # Fail again with a real cell, to name it and to rule out the stand-in.
            here = next((cell for cell in self.cells if not cell.wall), there)
        symbols = f"from {brief(here.symbol)} to {brief(there.symbol)}"
        return kind(f"{self.name}.step, in state {brief(state)} with {move} {symbols}, {problem}")

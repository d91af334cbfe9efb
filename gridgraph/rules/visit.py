"""The rule that goes to every one of some places."""

from __future__ import annotations

import copy
from collections.abc import Callable, Hashable, Iterator, Sequence
from typing import Any, Self

import numpy as np

from gridgraph._util import limits
from gridgraph._util.arrays import Ints
from gridgraph.errors import InputError, RuleError, brief
from gridgraph.grid import Grid, Position
from gridgraph.grid.kinds import Legend
from gridgraph.grid.marks import mark_on, marks_in
from gridgraph.grid.places import Places, Region, are_symbols, as_cells, positions_of, start_cells
from gridgraph.grid.symbols import parse_symbols
from gridgraph.move import Move
from gridgraph.rule import (
    Cell,
    Cost,
    Errands,
    Outcome,
    Rule,
    Split,
    behaves_as,
    checked_outcome,
    defines,
    may_end_in,
    require_rule,
)
from gridgraph.rules.budget import checked_budget
from gridgraph.rules.opened import Wrapper
from gridgraph.rules.titles import joined, titles_under

Visited = frozenset[Position]


class Visit(Wrapper):
    """`rule`, having been on every one of these places, in any order, or on `at_least` so many of them.

    `places` is given as a start or a goal is, or is the name of a mask. Each cell is one place, and the start
    counts. The state is (the set of positions visited, the state of `rule`).

    >>> import gridgraph as gg
    >>> grid = gg.Grid(["*.S...*"], wall="#")
    >>> gg.distance(grid, Visit("*", gg.BreakWalls(0)), goal=gg.ANYWHERE)
    8
    >>> gg.shortest_path(grid, Visit("*", gg.BreakWalls(0), at_least=1), goal=gg.ANYWHERE).states[-1]
    (frozenset({(0, 0)}), 0)
    """

    _advice = "each place doubles the states"
    _positions: Visited | None = None  # Known once the rule is fitted to a grid.

    def __init__(self, places: Places, rule: Rule, *, at_least: int | None = None) -> None:
        require_rule(rule)
        self.places, self.rule = places, rule
        self.at_least = None if at_least is None else checked_budget(at_least, "at_least")

    @property
    def initial(self) -> Hashable:  # type: ignore[override]
        return frozenset(), self.rule.initial

    def initial_at(self, here: Cell) -> Hashable:
        return self._after(frozenset(), mark_on(here)), self.rule.initial_at(here)

    def step(self, state: tuple[Visited, Any], move: Move, here: Cell, there: Cell) -> Outcome:
        if (outcome := self.rule.step(state[1], move, here, there)) is None:
            return None
        next_state, cost = checked_outcome(outcome)
        return (state[0] if move.stays else self._after(state[0], mark_on(there)), next_state), cost

    def weight(self, move: Move, here: Any, there: Any) -> Any:
        return self.rule.weight(move, here, there) if defines(self.rule, "weight") else 0

    def successors(
        self, grid: Grid, here: Position, state: tuple[Visited, Any], cost: Cost
    ) -> Iterator[tuple[Any, ...]]:
        visited, positions = state[0], self._fitted_positions()
        for item in self.rule.successors(grid, here, state[1], cost):
            try:
                there, next_state, total = item
                is_place = tuple(there) in positions
            except (TypeError, ValueError):
                yield item  # The search says what is wrong with it.
                continue
            yield there, (visited | {tuple(map(int, there))} if is_place else visited, next_state), total

    def accepts(self, state: tuple[Visited, Any]) -> bool:
        return len(state[0]) >= self._needed() and may_end_in(self.rule, state[1])

    def state_marks(self, state: tuple[Visited, Any]) -> dict[str, Visited] | None:
        return {"visited": state[0]} if behaves_as(self, Visit) else None

    def _states_of_parts(self, state: Any) -> Sequence[Any]:
        return (state[1],) if behaves_as(self, Visit) else ()

    def _after(self, visited: Visited, position: Any) -> Visited:
        return visited | {position} if position and position in self._fitted_positions() else visited

    def _needed(self) -> int:
        return len(self._fitted_positions()) if self.at_least is None else self.at_least

    def _fitted_positions(self) -> Visited:
        if self._positions is None:
            raise RuleError("Visit knows its places only on a grid; put it around your rule, not inside")
        return self._positions

    def _places_to_visit(self, grid: Grid) -> Visited:
        return self._own_places(grid).union(self.rule._places_to_visit(grid) or ())

    def _own_places(self, grid: Grid) -> Visited:
        cells = np.unique(_cells_of(grid, self.places))
        limits.require_at_most(
            len(cells),
            limits.MAX_PLACES,
            "places to visit",
            "each cell is one place, and each doubles the work, so name fewer",
        )
        return frozenset(map(tuple, positions_of(grid.shape, cells).tolist()))

    def _on(self, grid: Grid, fit_part: Callable[[Rule], Rule] | None = None) -> Self:
        fitted = self._around(self.rule._on(grid, fit_part))
        fitted._positions = self._own_places(grid)
        return fitted

    def _split_errands(self, grid: Grid) -> Errands | None:
        if not behaves_as(self, Visit) or defines(self.rule, "successors"):
            return None
        fitted = copy.copy(self)
        fitted._positions = self._own_places(grid)
        return Errands(sorted(fitted._positions), fitted._needed(), self.rule, fitted._around)

    def _split_budget(self) -> Split | None:
        inner = self.rule._split_budget() if behaves_as(self, Visit) else None
        return inner and Split(inner.budget.within(1), inner.meter, self._around(inner.rest))

    def _state_titles(self, states: Sequence[Any]) -> list[str] | None:
        if not behaves_as(self, Visit):
            return None
        places = [f"visited {' '.join(map(str, sorted(visited))) or 'none'}" for visited, _ in states]
        return joined(places, titles_under(self.rule, [inner for _, inner in states]))

    def _require_fit(self, legend: Legend) -> None:
        if (marks := marks_in(legend)) is None:
            raise RuleError(
                "the states of Visit are the places of one map, so it cannot be put to every map; "
                "ask about the rule inside it"
            )
        if self._positions is not None and not self._positions <= marks:
            raise InputError("the table was made for a grid with other places to visit; pass the rule")

    def __repr__(self) -> str:
        at_least = "" if self.at_least is None else f", at_least={self.at_least}"
        return f"Visit({brief(self.places)}, {self.rule!r}{at_least})"


def _cells_of(grid: Grid, places: Any) -> Ints:
    """As for an end, except that every symbol must be on the map: a route would skip a missing one."""
    if isinstance(places, Region):
        return start_cells(grid, places)
    if isinstance(places, str) and places in grid.data:
        if places in grid.symbols:
            raise InputError(
                f"{places!r} is both a symbol and a name in the data; write [{places!r}] for the symbol, "
                f"or grid.data[{places!r}] for the mask"
            )
        if grid.data[places].dtype != np.bool_:
            raise InputError(f"the places {places!r} name numbers, and a mask is a bool array")
        return np.flatnonzero(grid.data[places])
    cells = as_cells(grid, places, "the set of places")
    for symbol in sorted(parse_symbols(places)) if are_symbols(places) else ():
        if parse_symbols(symbol, [symbol]).isdisjoint(grid.symbols):  # 1.0 also stands for 1.
            as_cells(grid, [symbol], "a place")  # This refuses it.
    return cells

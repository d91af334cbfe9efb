"""Opened: a rule that keeps out of walls, let into them so that a budget can count them."""

from __future__ import annotations

import copy
from collections.abc import Callable, Hashable, Iterator, Sequence
from typing import Any, Self

from gridgraph.errors import RuleError
from gridgraph.grid import Grid, Position
from gridgraph.machines.weights.cell_arrays import OpenCells
from gridgraph.move import Move
from gridgraph.rule import Cell, Cost, Outcome, Rule, defines, may_end_in
from gridgraph.rules.titles import titles_under
from gridgraph.rules.wall_terms import WallTerms, goes_by_symbols, wall_terms
from gridgraph.rules.what_if import require_same_landings, successors_of, with_own_walls, without_walls


class Wrapper(Rule):
    """A rule around another, whose moves it has."""

    rule: Rule

    @property
    def moves(self) -> Sequence[Move]:  # type: ignore[override]
        return self.rule.moves

    def _parts(self) -> tuple[Rule, ...]:
        return (self.rule,)

    def _around(self, rule: Rule) -> Self:
        """A copy of this one, around another rule."""
        other = copy.copy(self)
        other.rule = rule
        return other


def opened_if_shut_out(grid: Grid, rule: Rule) -> Rule:
    """A rule that can enter walls by itself keeps its own terms."""
    if wall_terms(rule, grid) is not WallTerms.KEEPS_OUT:
        return rule
    if goes_by_symbols(rule, grid) and wall_terms(Opened(rule), grid) is WallTerms.KEEPS_OUT:
        raise RuleError(
            f"{type(rule).__name__} keeps out of walls by their symbol, so AtMost cannot open them; "
            "test there.wall in its place"
        )
    return Opened(rule)


class Opened(Wrapper):
    """`rule`, which sees the wall that is being entered or left as open. Other walls stay walls."""

    def __init__(self, rule: Rule) -> None:
        self.rule = rule

    @property
    def initial(self) -> Hashable:  # type: ignore[override]
        return self.rule.initial

    def initial_at(self, here: Cell) -> Hashable:
        return self.rule.initial_at(here)

    def step(self, state: Any, move: Move, here: Cell, there: Cell) -> Outcome:
        if move.looks_away:
            return self.rule.step(state, move, here.opened(), there)
        entered = there.opened()
        return self.rule.step(state, move, entered if here is there else here.opened(), entered)

    def weight(self, move: Move, here: Any, there: Any) -> Any:
        if not defines(self.rule, "weight"):
            return 0
        return self.rule.weight(move, OpenCells(here), there if move.looks_away else OpenCells(there))

    def successors(self, grid: Grid, here: Position, state: Any, cost: Cost) -> Iterator[tuple[Any, ...]]:
        walled, walls, rule = with_own_walls(grid), grid.walls, self.rule
        own = walled.successors(rule, here, state, cost)
        if any(there != here and walls[there] for there, _, _ in own):
            raise RuleError(
                f"{type(rule).__name__} enters a wall here and keeps out of others, so AtMost cannot tell "
                "whether to open them; keep the count in the rule's own state"
            )
        unwalled = successors_of(rule, without_walls(grid), here, state, cost)
        require_same_landings(rule, own, unwalled, "a wall blocks")
        yield from own
        for wall in dict.fromkeys(there for there, _, _ in unwalled if there != here and walls[there]):
            yield from (
                move for move in walled.successors(rule, here, state, cost, [wall]) if move[0] == wall
            )

    def accepts(self, state: Any) -> bool:
        return may_end_in(self.rule, state)

    def _on(self, grid: Grid, fit_part: Callable[[Rule], Rule] | None = None) -> Rule:
        return self.rule._on(grid, fit_part)

    def _state_titles(self, states: Sequence[Any]) -> list[str] | None:
        return titles_under(self.rule, states)

    def _states_of_parts(self, state: Any) -> Sequence[Any]:
        return (state,)

    def __repr__(self) -> str:
        return repr(self.rule)

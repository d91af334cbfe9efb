"""Ask a rule's `successors` what they would do if the walls were different.

A move by `successors` does not say which cells it needs. Comparing the answers on two grids shows that.
"""

import math
import threading
from collections.abc import Hashable, Iterable
from typing import Any

from gridgraph._util.arrays import Bools
from gridgraph.errors import RuleError
from gridgraph.grid import Grid, Position
from gridgraph.rule import Cost, Rule

Successor = tuple[Position, Hashable, Cost]


class Malformed(Exception):
    """The rule yielded something that is no move. It is passed on, for the search to say what is wrong."""


def successors_of(rule: Rule, grid: Grid, here: Position, state: Any, cost: Cost) -> list[Successor]:
    """The moves that the rule allows."""
    allowed = []
    for item in rule.successors(grid, here, state, cost):
        try:
            there, next_state, total = item
            there = tuple(there)
            grid.symbol(*there)
            hash(next_state)
            is_allowed = bool(total != math.inf)
        except (TypeError, ValueError):
            raise Malformed(item) from None
        if is_allowed:
            allowed.append((there, next_state, total))
    return allowed


class WhatIf(Grid):
    """A grid whose walls can be opened for the length of one question."""

    def __init__(self, grid: Grid, walls: Bools) -> None:
        self._set(grid.codes, grid.symbols, (), grid.markers, None, grid.data, grid.wrap)
        vars(self)["_wall_mask"] = walls.copy()

    def successors(
        self, rule: Rule, here: Position, state: Any, cost: Cost, opening: Iterable[Position] = ()
    ) -> list[Successor]:
        """The moves from `here`, when that cell and those of `opening` are no walls."""
        opened = [position for position in (here, *opening) if self.walls[position]]
        try:
            for position in opened:
                self.walls[position] = False
            return successors_of(rule, self, here, state, cost)
        finally:
            for position in opened:
                self.walls[position] = True


def with_own_walls(grid: Grid) -> WhatIf:
    return grid if isinstance(grid, WhatIf) else with_mask_as_walls(grid, "wall")


def with_mask_as_walls(grid: Grid, name: str) -> WhatIf:
    """Each thread gets its own, since a question changes it."""
    return grid.derived(_with_mask_as_walls, name, threading.get_ident())


def without_walls(grid: Grid) -> Grid:
    return grid.derived(_without_walls)


def _with_mask_as_walls(grid: Grid, name: str, thread: int) -> WhatIf:
    return WhatIf(grid, grid.walls | grid.named_mask(name))


def _without_walls(grid: Grid) -> Grid:
    return Grid(grid, wall="")


def require_same_landings(rule: Rule, closed: list[Successor], opened: list[Successor], what: str) -> None:
    """Refuse a rule that lands somewhere only because of the counted cells, as a slide stops at a wall."""
    if only_closed := {there for there, _, _ in closed}.difference(there for there, _, _ in opened):
        raise RuleError(
            f"{type(rule).__name__} moves to {min(only_closed)} only while {what} the way, so AtMost cannot "
            "tell what a move should spend; keep the count in the rule's own state"
        )

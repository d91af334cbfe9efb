"""Rules that enter walls."""

from collections.abc import Sequence
from types import EllipsisType
from typing import Any

import numpy as np

from gridgraph.grid import Grid
from gridgraph.grid.symbols import SymbolSet, parse_symbols
from gridgraph.rule import FOUR, WAIT, Cell, Move, Outcome, Rule, as_moves
from gridgraph.rules.budget import Budgeted


class WallRule(Rule):
    """The options that BreakWalls and FewestWalls share.

    With `moves=EIGHT` a diagonal may squeeze between walls. With `moves=OCTILE` it needs both side
    cells open, and a wall that was broken earlier still counts as a wall. `unbreakable` names the
    symbols that can never be entered.
    """

    unbreakable: frozenset[str] = frozenset()

    def __init__(self, *, moves: Sequence[Move] | None = None, unbreakable: SymbolSet = "") -> None:
        if moves is not None:
            self.moves = moves
        if symbols := parse_symbols(unbreakable) or parse_symbols(type(self).unbreakable):
            self.unbreakable = symbols

    def __setattr__(self, name: str, value: Any) -> None:
        checks: dict[str, Any] = {"moves": as_moves, "unbreakable": parse_symbols}
        super().__setattr__(name, checks[name](value) if name in checks else value)


class BreakWalls(WallRule, Budgeted):
    """The fewest steps, entering at most `k` walls. The state is the number entered so far.

    >>> import gridgraph as gg
    >>> grid = gg.Grid(["010", "010", "000"])
    >>> [gg.distance(grid, BreakWalls(k), goal=(0, 2)) for k in (0, 1)]
    [6, 2]
    """

    initial = 0

    def __init__(
        self, k: int | EllipsisType = ..., *, moves: Sequence[Move] | None = None, unbreakable: SymbolSet = ""
    ) -> None:
        Budgeted.__init__(self, k)
        WallRule.__init__(self, moves=moves, unbreakable=unbreakable)

    def step(self, state: int, move: Move, here: Cell, there: Cell) -> Outcome:
        broken = state + (there.wall and move != WAIT)
        if broken > self.k or there.symbol in self.unbreakable:
            return None
        return broken, 1


class FewestWalls(WallRule):
    """The fewest walls entered, however long the route. Its route is the shortest such route.

    >>> import gridgraph as gg
    >>> gg.distance(gg.Grid(["011", "111", "110"]), FewestWalls())
    3
    """

    def step(self, state: None, move: Move, here: Cell, there: Cell) -> Outcome:
        if there.symbol in self.unbreakable:
            return None
        return state, int(there.wall and move != WAIT)


class DayAndNight(Budgeted):
    """BreakWalls where a wall can be entered only by day. The first action is by day, and each
    action flips day and night. At night, a move into a wall costs 2, because it begins with a wait;
    no other wait ever helps. The state is (walls entered, is it day).

    >>> import gridgraph as gg
    >>> gg.distance(gg.Grid(["0010"]), DayAndNight(1))
    4
    """

    initial = (0, True)

    def step(self, state: tuple[int, bool], move: Move, here: Cell, there: Cell) -> Outcome:
        broken, day = state
        if not there.wall:
            return (broken, not day), 1
        return ((broken + 1, False), 1 if day else 2) if broken < self.k else None


class AnyWalls(WallRule):
    """BreakWalls with a budget that cannot run out, so that one state is enough."""

    initial = 0

    def step(self, state: int, move: Move, here: Cell, there: Cell) -> Outcome:
        return None if there.symbol in self.unbreakable else (state, 1)


def behaves_as(rule: Rule, kind: type[Rule]) -> bool:
    """Is this a `kind` that has not been given another `step`, `accepts` or `initial`?"""
    return (
        getattr(rule.step, "__func__", None) is kind.step
        and getattr(rule.accepts, "__func__", None) is Rule.accepts
        and rule.initial is kind.initial
    )


def has_solid(grid: Grid, rule: WallRule) -> bool:
    """Is there a cell that can never be entered?"""
    return not rule.unbreakable.isdisjoint(grid.symbols)


def most_useful_breaks(grid: Grid, rule: WallRule) -> int:
    """A number of walls that no shortest route on this grid needs to exceed."""
    side_steps = rule.moves == FOUR or all(move in rule.moves for move in FOUR)
    if side_steps and not has_solid(grid, rule):
        return sum(grid.shape) - 2  # No route has more steps than one that ignores the walls.
    return int(np.count_nonzero(grid.walls))

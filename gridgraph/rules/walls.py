"""Rules that enter walls."""

from collections.abc import Sequence
from types import EllipsisType
from typing import Any

from gridgraph.grid.kinds import Legend
from gridgraph.grid.symbols import SymbolSet, parse_symbols
from gridgraph.move import Move, as_moves
from gridgraph.rule import Budget, Cell, Outcome, Rule, Split, behaves_as
from gridgraph.rules.budget import Budgeted
from gridgraph.rules.titles import joined

_CHECKS: dict[str, Any] = {"moves": as_moves, "unbreakable": parse_symbols}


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
        if symbols := parse_symbols(unbreakable) or type(self).unbreakable:
            self.unbreakable = symbols

    def __setattr__(self, name: str, value: Any) -> None:
        super().__setattr__(name, _CHECKS[name](value) if name in _CHECKS else value)

    def _require_fit(self, legend: Legend) -> None:
        parse_symbols(self.unbreakable).require_unambiguous(legend.symbols, as_walls=True)

    def _symbols(self) -> list[str]:
        return sorted({*parse_symbols(self.unbreakable), *super()._symbols()})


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
        broken = state + (there.wall and not move.stays)
        if broken > self.k or there.symbol in self.unbreakable:
            return None
        return broken, 1

    def _own_budget(self) -> Split | None:
        if not behaves_as(self, BreakWalls):
            return None
        rest = AnyWalls(moves=self.moves, unbreakable=self.unbreakable)
        return Split(Budget(self.k, is_whole_state=True), self._meter(), rest)

    def _only_breaks_walls(self) -> bool:
        return behaves_as(self, BreakWalls) and not self.unbreakable

    def _state_titles(self, states: Sequence[Any]) -> list[str] | None:
        return self._spent_titles(states) if behaves_as(self, BreakWalls) else None


class FewestWalls(WallRule):
    """The fewest walls entered, however long the route. Its route is the shortest such route.

    >>> import gridgraph as gg
    >>> gg.distance(gg.Grid(["011", "111", "110"]), FewestWalls())
    3
    """

    def step(self, state: None, move: Move, here: Cell, there: Cell) -> Outcome:
        if there.symbol in self.unbreakable:
            return None
        return state, int(there.wall and not move.stays)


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
        return self._step_within_k(DaysAndNights(), *state, move, here, there)

    def _own_budget(self) -> Split | None:
        rest = DaysAndNights(moves=self.moves)
        return Split(Budget(self.k), self._meter(), rest) if behaves_as(self, DayAndNight) else None

    def _state_titles(self, states: Sequence[Any]) -> list[str] | None:
        if not behaves_as(self, DayAndNight):
            return None
        times = ["day" if is_day else "night" for _, is_day in states]
        return joined(self._spent_titles(broken for broken, _ in states), times)


class AnyWalls(WallRule):
    """BreakWalls with no limit, and so with nothing to count."""

    initial = 0

    def step(self, state: int, move: Move, here: Cell, there: Cell) -> Outcome:
        return None if there.symbol in self.unbreakable else (state, 1)


class DaysAndNights(WallRule):
    """DayAndNight with no limit. The state is whether it is day."""

    initial = True

    def step(self, is_day: bool, move: Move, here: Cell, there: Cell) -> Outcome:
        return (False, 1 if is_day else 2) if there.wall else (not is_day, 1)

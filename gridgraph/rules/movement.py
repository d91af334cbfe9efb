"""Rules that keep out of walls, and differ in how they move and what that costs."""

import math
from collections.abc import Mapping, Sequence
from types import EllipsisType
from typing import Any

from gridgraph._util.words import count
from gridgraph.errors import InputError, RuleError, brief
from gridgraph.grid.kinds import Legend
from gridgraph.grid.symbols import symbol_of
from gridgraph.meter import Meter
from gridgraph.move import FOUR, KNIGHT, OCTILE, WAIT, Move, Portal, as_moves
from gridgraph.rule import Budget, Cell, Cost, Outcome, Rule, Split, behaves_as, checked_cost
from gridgraph.rules.budget import Budgeted
from gridgraph.rules.titles import move_title


class Octile(Rule):
    """Eight neighbours. A diagonal costs the square root of 2 and needs both side cells open.

    >>> import gridgraph as gg
    >>> round(gg.distance(gg.Grid(["000", "000"]), Octile()), 3)
    2.414
    """

    moves = OCTILE

    def step(self, state: None, move: Move, here: Cell, there: Cell) -> Outcome:
        return None if there.wall else (state, move.length)


class TurnCosts(Rule):
    """Each move costs `move`, and `turn` more for each right angle turned. The state is the heading,
    as the last Move. The first move turns from `heading`, or is no turn without one. A move that does not
    cross the level, such as a wait or a portal, keeps the heading.

    >>> import gridgraph as gg
    >>> gg.distance(gg.Grid(["000", "000", "000"]), TurnCosts(move=100, turn=500))
    900
    """

    def __init__(
        self,
        move: Cost = 1,
        turn: Cost = 1,
        *,
        heading: Move | tuple[int, int] | None = None,
        moves: Sequence[Move] | None = None,
    ) -> None:
        self.move, self.turn = _option_cost(move, "move"), _option_cost(turn, "turn")
        if moves is not None:
            self.moves = as_moves(moves)
        if heading is not None:
            try:
                [facing] = as_moves([heading])
            except RuleError:
                facing = WAIT
            if not (facing.dr or facing.dc):
                raise InputError(f"heading is a direction such as (0, 1), not {brief(heading)}")
            self.initial = next((own for own in self.moves if [*own] == [*facing] and not own.dz), facing)

    def step(self, state: Move | None, move: Move, here: Cell, there: Cell) -> Outcome:
        if there.wall:
            return None
        if not (move.dr or move.dc):
            return state, self.move
        return move, self.move + self.turn * (0 if state is None else _right_angles(state, move))

    def _state_titles(self, states: Sequence[Any]) -> list[str] | None:
        if not all(isinstance(state, Move | None) for state in states):
            return None
        return ["no heading" if move is None else f"heading {move_title(move)}" for move in states]


def _right_angles(before: Move, after: Move) -> Cost:
    across, along = before.dr * after.dc - before.dc * after.dr, before.dr * after.dr + before.dc * after.dc
    angles = abs(math.atan2(across, along)) / (math.pi / 2)
    return angles if across and along else round(angles)


class LimitedJumps(Budgeted):
    """Side steps, and at most `k` jumps, each costing 1. A jump passes over walls and cannot land on
    one. The state is the number of jumps made.

    >>> import gridgraph as gg
    >>> gg.distance(gg.Grid(["011", "110"]), LimitedJumps(1))
    1
    """

    initial = 0

    def __init__(self, k: int | EllipsisType = ..., jumps: Sequence[Move] = KNIGHT) -> None:
        super().__init__(k)
        self.moves = FOUR + as_moves(jumps)

    def step(self, state: int, move: Move, here: Cell, there: Cell) -> Outcome:
        outcome = self._step_within_k(AnyJumps(self.moves), state, 0, move, here, there)
        return outcome and (outcome[0][0], outcome[1])

    def _meter(self) -> Meter:
        return Meter(spending=_is_jump, unit="jump")

    def _own_budget(self) -> Split | None:
        budget = Budget(self.k, is_whole_state=True)
        return Split(budget, self._meter(), AnyJumps(self.moves)) if behaves_as(self, LimitedJumps) else None

    def _state_titles(self, states: Sequence[Any]) -> list[str] | None:
        if not behaves_as(self, LimitedJumps):
            return None
        return [count(jumps, "jump") if self.k else "" for jumps in states]


class AnyJumps(Rule):
    """LimitedJumps with no limit, and so with nothing to count."""

    initial = 0

    def __init__(self, moves: Sequence[Move]) -> None:
        self.moves = moves

    def step(self, state: int, move: Move, here: Cell, there: Cell) -> Outcome:
        return None if there.wall else (state, 1)


def _is_jump(state: int, move: Move, here: Cell, there: Cell) -> bool:
    return abs(move.dr) + abs(move.dc) > 1 or move.dz != 0 or isinstance(move, Portal)


class Terrain(Rule):
    """Entering a cell costs `costs[symbol]`. Without `costs`, the symbol is the cost. A wall cannot be
    entered unless `costs` gives it a price.

    >>> import gridgraph as gg
    >>> gg.distance(gg.Grid([".~.", "..."], wall=""), Terrain({".": 1, "~": 9}), goal=(0, 2))
    4
    >>> gg.distance(gg.Grid([[1, 3], [2, 5]], wall=""), Terrain())
    7
    """

    def __init__(
        self,
        costs: Mapping[str, Cost] | Mapping[int, Cost] | None = None,
        *,
        moves: Sequence[Move] | None = None,
    ) -> None:
        if costs is not None and not isinstance(costs, Mapping):
            raise InputError(f"costs must map each symbol to its cost, not be {brief(costs)}")
        self.costs: dict[str, Cost] | None = None
        if costs is not None:
            self.costs = {symbol_of(key): _option_cost(cost, brief(key)) for key, cost in costs.items()}
            if len(self.costs) < len(costs):
                raise InputError(f"two of the keys {brief(list(costs))} are the same symbol")
        if moves is not None:
            self.moves = moves

    def step(self, state: None, move: Move, here: Cell, there: Cell) -> Outcome:
        if there.wall and there.symbol not in (self.costs or ()):
            return None
        try:
            return state, int(there.symbol) if self.costs is None else self.costs[there.symbol]
        except (KeyError, ValueError):
            raise RuleError(
                "that symbol has no cost; give it one in costs, or make it a wall. "
                "A wall needs a cost too, if a budget lets it be broken"
            ) from None

    def _symbols(self) -> list[str]:
        return list(dict.fromkeys([*(self.costs or ()), *super()._symbols()]))

    def _require_fit(self, legend: Legend) -> None:
        open_symbols = {symbol for symbol, wall in zip(legend.symbols, legend.walls, strict=True) if not wall}
        if self.costs is None and legend.numbers and open_symbols == {"0"}:
            raise InputError(
                "Terrain reads its costs from the symbols, which are all 0 here; for the numbers in the "
                f'grid\'s data, use Raster({legend.numbers[0]!r}, charge="entered")'
            )


def _option_cost(cost: object, name: str) -> Cost:
    try:
        return checked_cost(cost)
    except RuleError as error:
        raise InputError(f"{name} cannot cost {brief(cost)}: {error}") from None

"""Rules made from other rules."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import partial
from itertools import permutations
from typing import Any

import numpy as np

from gridgraph.errors import InputError, RuleError, brief
from gridgraph.grid import Grid, Position
from gridgraph.grid.kinds import Legend
from gridgraph.move import Move, as_moves
from gridgraph.rule import (
    Budget,
    Cell,
    Cost,
    Outcome,
    Rule,
    behaves_as,
    checked_outcome,
    defines,
    require_rule,
)
from gridgraph.rules.budget import Budgeted


class Entering(Rule):
    """`rule`, allowed into the cells of a mask. It is AtMost with no limit, and so with nothing to count."""

    def __init__(self, rule: Rule, entering: str) -> None:
        require_rule(rule)
        if not isinstance(entering, str):
            raise InputError(
                f'entering is "wall" or the name of a mask in the grid\'s data, not {brief(entering)}'
            )
        self.rule, self.entering = rule, entering

    @property
    def moves(self) -> Sequence[Move]:  # type: ignore[override]
        return self.rule.moves

    @property
    def initial(self) -> Hashable:  # type: ignore[override]
        return self.rule.initial

    def initial_at(self, here: Cell) -> Hashable:
        return self.rule.initial_at(here)

    def step(self, state: Any, move: Move, here: Cell, there: Cell) -> Outcome:
        if self.entering == "wall":
            same = here is there
            there = there if move.looks_away else there.opened()
            here = there if same and not move.looks_away else here.opened()
        return self.rule.step(state, move, here, there)

    def weight(self, move: Move, here: Any, there: Any) -> Any:
        if self.entering == "wall":
            here = _Opened(here)
            there = there if move.looks_away else _Opened(there)
        return self.rule.weight(move, here, there) if defines(self.rule, "weight") else 0

    def accepts(self, state: Any) -> bool:
        return self.rule.accepts(state)

    def _parts(self) -> tuple[Rule, ...]:
        return (self.rule,)

    def _require_fit(self, legend: Legend) -> None:
        masks = [name for name, _ in legend.masks]
        if self.entering in legend.numbers:
            raise InputError(f"entering={self.entering!r} names numbers, and a mask is a bool array")
        if self.entering not in ("wall", *masks):
            raise InputError(
                f"the grid has no mask {brief(self.entering)} to count; it has "
                f"{', '.join(['wall', *masks])}, and Grid(..., data={{name: mask}}) gives it others"
            )
        for move in as_moves(self.moves):
            if move.looks_away and not move.stays:
                raise RuleError(f"AtMost cannot count what {move} enters, since it looks at another cell")


class _Opened:
    """The cells that `weight` is given, with none of them a wall."""

    def __init__(self, cells: Any) -> None:
        self._cells = cells

    def __getattr__(self, name: str) -> Any:
        return self._cells.wall & False if name == "wall" else getattr(self._cells, name)


class AtMost(Entering, Budgeted):
    """`rule`, entering at most `k` cells of a mask. The state is (cells entered, the state of `rule`).

    With `entering="wall"`, `rule` sees the wall that is being entered or left as open, and its
    `successors` see a grid with no walls. A move that stays in place enters nothing.

    >>> import gridgraph as gg
    >>> gg.distance(gg.Grid(["010", "010", "010"]), AtMost(1, gg.TurnCosts(move=1, turn=10)))
    14
    """

    def __init__(self, k: int, rule: Rule, entering: str = "wall") -> None:
        Budgeted.__init__(self, k)
        Entering.__init__(self, rule, entering)

    @property
    def initial(self) -> Hashable:  # type: ignore[override]
        return 0, self.rule.initial

    def initial_at(self, here: Cell) -> Hashable:
        return 0, self.rule.initial_at(here)

    def step(self, state: tuple[int, Any], move: Move, here: Cell, there: Cell) -> Outcome:
        entered = state[0] + (not move.stays and getattr(there, self.entering))
        outcome = None if entered > self.k else super().step(state[1], move, here, there)
        if outcome is None:
            return None
        next_state, cost = checked_outcome(outcome)
        return (entered, next_state), cost

    def successors(
        self, grid: Grid, here: Position, state: tuple[int, Any], cost: Cost
    ) -> Iterator[tuple[Any, ...]]:
        counted = grid.named_mask(self.entering)
        seen = grid.opened if self.entering == "wall" else grid
        for item in self.rule.successors(seen, here, state[1], cost):
            try:
                there, next_state, total = item
                entered = state[0] + (counted.item(*there) and tuple(there) != here)
            except (IndexError, OverflowError, TypeError, ValueError):
                yield item  # The search will say what is wrong with it.
            else:
                # A negative position is wrong too, though NumPy has read it as counting from the end.
                if entered <= self.k or min(there) < 0:
                    yield there, (entered, next_state), total

    def accepts(self, state: tuple[int, Any]) -> bool:
        return self.rule.accepts(state[1])

    def _split_budget(self) -> Budget | None:
        if not behaves_as(self, AtMost):
            return None
        inner = self.rule._split_budget()
        # Only one budget can be kept apart, so it should be the larger. But if both count walls, the inner
        # rule sees none, and so its budget is never spent.
        if inner and inner.k > self.k and not inner.entering == self.entering == "wall":
            return inner._replace(
                rest=AtMost(self.k, inner.rest, self.entering), state=partial(_in_place, 1, inner.state)
            )
        return self._own_budget() if self.k else None

    def _own_budget(self) -> Budget:
        return Budget(self.k, self.entering, Entering(self.rule, self.entering), _pair)

    def __repr__(self) -> str:
        return f"AtMost({self.k}, {self.rule!r}, entering={self.entering!r})"


class Combined(Rule):
    """What `combine` returns."""

    def __init__(self, *rules: Rule) -> None:
        if not rules:
            raise InputError("combine takes one rule or more")
        for rule in rules:
            require_rule(rule)
            if defines(rule, "successors"):
                raise RuleError(
                    f"combine pairs up moves, and {type(rule).__name__} has successors instead; "
                    "write one rule whose successors do both"
                )
        self.rules = rules
        self._require_same_moves()

    @property
    def moves(self) -> Sequence[Move]:  # type: ignore[override]
        self._require_same_moves()  # A part's moves can be changed at any time.
        return self.rules[0].moves

    @property
    def initial(self) -> Hashable:  # type: ignore[override]
        return tuple(rule.initial for rule in self.rules)

    def initial_at(self, here: Cell) -> Hashable:
        return tuple(rule.initial_at(here) for rule in self.rules)

    def step(self, state: tuple[Any, ...], move: Move, here: Cell, there: Cell) -> Outcome:
        next_states: list[Any] = []
        total: Cost = 0
        for rule, own_state in zip(self.rules, state, strict=True):
            if (outcome := rule.step(own_state, move, here, there)) is None:
                return None
            next_state, cost = checked_outcome(outcome)
            next_states.append(next_state)
            total += cost
        return tuple(next_states), total

    def weight(self, move: Move, here: Any, there: Any) -> Any:
        weights = (rule.weight(move, here, there) for rule in self.rules if defines(rule, "weight"))
        return sum(weights, np.int64(0))  # A sum of narrower numbers could wrap round.

    def accepts(self, state: tuple[Any, ...]) -> bool:
        return all(rule.accepts(own_state) for rule, own_state in zip(self.rules, state, strict=True))

    def _parts(self) -> tuple[Rule, ...]:
        return self.rules

    def _split_budget(self) -> Budget | None:
        budgets = [
            (budget, index) for index, rule in enumerate(self.rules) if (budget := rule._split_budget())
        ]
        if not budgets:
            return None
        budget, index = max(budgets, key=lambda pair: pair[0].k)
        rest = Combined(*self.rules[:index], budget.rest, *self.rules[index + 1 :])
        return budget._replace(rest=rest, state=partial(_in_place, index, budget.state))

    def _require_same_moves(self) -> None:
        for rule, other in permutations(self.rules, 2):
            if missing := set(as_moves(rule.moves)).difference(as_moves(other.moves)):
                move = next(iter(missing))
                raise RuleError(
                    f"the rules of combine must have the same moves, and {type(rule).__name__} has {move} "
                    f"where {type(other).__name__} does not; give both the same moves="
                )

    def __repr__(self) -> str:
        return f"combine({', '.join(map(repr, self.rules))})"


def combine(*rules: Rule) -> Rule:
    """A rule that allows a move if all of these do. Their costs add up, and its state is a tuple of theirs.

    >>> import gridgraph as gg
    >>> grid = gg.Grid.from_costs([[1, 1, 9], [1, 1, 1]])
    >>> gg.distance(grid, combine(gg.Raster(charge="entered"), gg.TurnCosts(move=0, turn=5)))
    8
    """
    return Combined(*rules)


def _pair(entered: int, state: Hashable) -> Hashable:
    return entered, state


def _in_place(index: int, whole_state: Callable[[int, Any], Hashable], count: int, state: Any) -> Hashable:
    """A tuple of states, with the count put back into one of them."""
    return (*state[:index], whole_state(count, state[index]), *state[index + 1 :])

"""Rules made from other rules."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import partial
from itertools import permutations
from typing import Any, Self

import numpy as np

from gridgraph.errors import InputError, RuleError, brief
from gridgraph.grid import Grid, Position
from gridgraph.grid.kinds import Legend
from gridgraph.meter import Meter, OfMove
from gridgraph.move import SIX, Move, are_default, as_moves, moves_on
from gridgraph.rule import (
    Budget,
    Cell,
    Cost,
    Outcome,
    Rule,
    Split,
    behaves_as,
    checked_outcome,
    defines,
    may_end_in,
    require_rule,
)
from gridgraph.rules.budget import Budgeted
from gridgraph.rules.metered_successors import metered_successors
from gridgraph.rules.opened import Opened, Wrapper, opened_if_shut_out
from gridgraph.rules.titles import joined, titles_under
from gridgraph.rules.wall_terms import WallTerms, require_no_stop_at, wall_terms
from gridgraph.rules.what_if import Malformed


class AtMost(Wrapper, Budgeted):
    """`rule`, spending at most `k`. The state is (spent, the state of `rule`). Say what is counted:

    - `entering`: the cells of a mask, or the sum of whole numbers in the grid's data. It defaults to "wall".
    - `crossing`: the times that a route goes from outside a mask to inside.
    - `spending`: a function of the arguments of `step`, which gives a whole amount or a bool.

    Once a move is paid for, the budget is whole again if the function `refilling` is true of it.
    A move that needs a cell of a mask to be clear spends one too, and one that stays in place does not.
    A budget on "wall" opens the walls for a rule that cannot enter them by itself.

    >>> import gridgraph as gg
    >>> gg.distance(gg.Grid(["010", "010", "010"]), AtMost(1, gg.TurnCosts(move=1, turn=10)))
    14
    >>> gg.distance(gg.Grid(["01110"]), AtMost(1, gg.BreakWalls(0), crossing="wall"))
    4
    """

    crossing: str | None = None
    spending: OfMove | None = None
    refilling: OfMove | None = None
    _numbers: tuple[str, ...] = ()  # The names of the numbers on the grid that it is fitted to.
    _is_fitted = False  # Have the walls been opened for `rule`, if it needs that? See `_on`.

    def __init__(
        self,
        k: int,
        rule: Rule,
        entering: str | None = None,
        *,
        crossing: str | None = None,
        spending: OfMove | None = None,
        refilling: OfMove | None = None,
    ) -> None:
        Budgeted.__init__(self, k)
        require_rule(rule)
        self.rule = rule
        self.entering = Meter.checked(entering, crossing, spending, refilling).entering
        self.crossing, self.spending, self.refilling = crossing, spending, refilling

    @property
    def initial(self) -> Hashable:  # type: ignore[override]
        return 0, self.rule.initial

    def initial_at(self, here: Cell) -> Hashable:
        return 0, self.rule.initial_at(here)

    def step(self, state: tuple[int, Any], move: Move, here: Cell, there: Cell) -> Outcome:
        return self._step_within_k(self._inner(), *state, move, here, there)

    def weight(self, move: Move, here: Any, there: Any) -> Any:
        return self._inner().weight(move, here, there) if defines(self.rule, "weight") else 0

    def successors(
        self, grid: Grid, here: Position, state: tuple[int, Any], cost: Cost
    ) -> Iterator[tuple[Any, ...]]:
        meter = self._meter().with_numbers(grid.legend.numbers)
        try:
            moves = metered_successors(self._inner(grid), meter, grid, here, state[1], cost)
            for there, next_state, total, amount, refills in moves:
                if (spent := state[0] + amount) <= self.k:
                    yield there, (0 if refills else spent, next_state), total
        except Malformed as malformed:
            yield malformed.args[0]

    def accepts(self, state: tuple[int, Any]) -> bool:
        return may_end_in(self.rule, state[1])

    def _inner(self, grid: Grid | None = None) -> Rule:
        """The library asks only a fitted copy, but a user's rule may call these methods on any."""
        inner: Rule = self.rule if self._is_fitted else self._on(grid or _ONE_WALL).rule
        return inner

    def _on(self, grid: Grid, fit_part: Callable[[Rule], Rule] | None = None) -> Any:
        if self._meter().name == "wall":
            fitted = self._around(self.rule._on(grid, partial(opened_if_shut_out, grid)))
            # With no budget it cannot enter walls itself, so a budget around it opens them.
            return Opened(fitted) if fit_part and self.k == 0 else fitted
        fitted = self._around(self.rule._on(grid, fit_part))
        fitted._numbers = grid.legend.numbers
        if passing := fitted._meter().passing:
            require_no_stop_at(passing.mask, fitted.rule, grid)
        return fitted

    def _around(self, rule: Rule) -> Self:
        other = super()._around(rule)
        other._is_fitted = True
        return other

    def _meter(self) -> Meter:
        return Meter(self.entering, self.crossing, self.spending, self.refilling).with_numbers(self._numbers)

    def _split_budget(self) -> Split | None:
        if not behaves_as(self, AtMost):
            return None
        inner = self.rule._split_budget()
        if inner and inner.budget.k > self.k:  # Only one can be kept apart, so it should be the larger.
            return Split(inner.budget.within(1), inner.meter, self._around(inner.rest))
        return self._own_budget() if self.k else None

    def _own_budget(self) -> Split | None:
        return Split(Budget(self.k), self._meter(), self.rule) if behaves_as(self, AtMost) else None

    def _state_titles(self, states: Sequence[Any]) -> list[str] | None:
        if not behaves_as(self, AtMost):
            return None
        counts = self._spent_titles(spent for spent, _ in states)
        return joined(counts, titles_under(self.rule, [inner for _, inner in states]))

    def _states_of_parts(self, state: Any) -> Sequence[Any]:
        return (state[1],) if behaves_as(self, AtMost) else ()

    def _require_fit(self, legend: Legend) -> None:
        if (name := self._meter().name) is None:
            return
        if self.crossing in legend.numbers:
            raise InputError(f"crossing={name!r} names numbers, and a mask is a bool array")
        if name not in (names := dict.fromkeys(["wall", *dict(legend.masks), *legend.numbers])):
            raise InputError(
                f"the grid has no mask {brief(name)} to count; it has "
                f"{', '.join(names)}, and Grid(..., data={{name: mask}}) gives it others"
            )
        for move in as_moves(self.moves):
            if move.looks_away and (move.clear or not move.stays):
                raise RuleError(f"AtMost cannot count what {move} enters, since it looks at another cell")

    def __repr__(self) -> str:
        given = self._meter().arguments.items()
        counted = (f"{kind}={getattr(value, '__name__', repr(value))}" for kind, value in given)
        return f"AtMost({self.k}, {self.rule!r}, {', '.join(counted)})"


_ONE_WALL = Grid(["01"])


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
        return next((rule.moves for rule in self.rules if not are_default(rule.moves)), Rule.moves)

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
        return all(may_end_in(rule, own_state) for rule, own_state in zip(self.rules, state, strict=True))

    def _parts(self) -> tuple[Rule, ...]:
        return self.rules

    def _on(self, grid: Grid, fit_part: Callable[[Rule], Rule] | None = None) -> Rule:
        self._require_same_moves(grid.shape)
        fitted = Combined(*(rule._on(grid, fit_part) for rule in self.rules))
        if fit_part is None:
            fitted._require_agreement_on_walls(grid)
        return fitted

    def _split_budget(self) -> Split | None:
        splits = {index: split for index, rule in enumerate(self.rules) if (split := rule._split_budget())}
        if not splits:
            return None
        index = max(splits, key=lambda index: splits[index].budget.k)
        budget, meter, rest = splits[index]
        return Split(
            budget.within(index), meter, Combined(*self.rules[:index], rest, *self.rules[index + 1 :])
        )

    def _state_titles(self, states: Sequence[Any]) -> list[str]:
        return joined(*map(titles_under, self.rules, zip(*states, strict=True)))

    def _states_of_parts(self, state: Any) -> Sequence[Any]:
        return tuple(state)

    def _require_agreement_on_walls(self, grid: Grid) -> None:
        """A part's budget or price for walls would be idle beside a part that keeps out of them."""
        rule_with = {wall_terms(rule, grid): rule for rule in self.rules if not _allows_no_walls(rule)}
        if WallTerms.HANDLES in rule_with and WallTerms.KEEPS_OUT in rule_with:
            entering, refusing = rule_with[WallTerms.HANDLES], rule_with[WallTerms.KEEPS_OUT]
            raise RuleError(
                f"in combine, {type(entering).__name__} could never enter a wall, because "
                f"{type(refusing).__name__} keeps out of them; to let a rule through k walls, write "
                f"AtMost(k, {refusing!r}), or put AtMost around the whole combine"
            )

    def _require_same_moves(self, shape: tuple[int, ...] | None = None) -> None:
        if shape is None:  # Until the grid is known, a part that sets no moves can go with FOUR or SIX.
            has_six = any(set(as_moves(rule.moves)) == set(SIX) for rule in self.rules)
            shape = (1,) * (3 if has_six else 2)
        for rule, other in permutations(self.rules, 2):
            if missing := set(moves_on(rule.moves, shape)).difference(moves_on(other.moves, shape)):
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


def _allows_no_walls(rule: Rule) -> bool:
    """A budget of 0 walls says that none is to be entered, and so is no slip."""
    quota = rule._quota()
    return quota is not None and (quota.k, quota.noun) == (0, "wall")

"""Rules made from other rules."""

from __future__ import annotations

import copy
from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import partial
from itertools import permutations
from typing import Any, Self

import numpy as np

from gridgraph._util.words import counted_noun
from gridgraph.errors import InputError, RuleError, brief
from gridgraph.grid import Grid, Position
from gridgraph.grid.kinds import Legend
from gridgraph.move import SIX, Move, are_default, as_moves, moves_on
from gridgraph.rule import (
    Budget,
    Cell,
    Cost,
    Outcome,
    Quota,
    Rule,
    Split,
    behaves_as,
    checked_outcome,
    defines,
    may_end_in,
    require_rule,
    spends,
)
from gridgraph.rules.budget import Budgeted
from gridgraph.rules.opened import Opened, Wrapper, opened_if_shut_out
from gridgraph.rules.titles import joined, titles_under
from gridgraph.rules.wall_terms import WallTerms, require_no_stop_at, wall_terms
from gridgraph.rules.what_if import Malformed, require_same_landings, successors_of, with_mask_as_walls


class AtMost(Wrapper, Budgeted):
    """`rule`, with at most `k` moves into the cells of a mask. The state is (spent, the state of `rule`).

    A move that needs a cell of the mask to be clear spends one too, and one that stays in place does not.
    With `entering="wall"`, a rule that cannot enter walls sees the one being entered or left as open.

    >>> import gridgraph as gg
    >>> gg.distance(gg.Grid(["010", "010", "010"]), AtMost(1, gg.TurnCosts(move=1, turn=10)))
    14
    """

    _is_fitted = False  # Have the walls been opened for `rule`, if it needs that? See `_on`.

    def __init__(self, k: int, rule: Rule, entering: str = "wall") -> None:
        Budgeted.__init__(self, k)
        require_rule(rule)
        if not isinstance(entering, str):
            raise InputError(
                f'entering is "wall" or the name of a mask in the grid\'s data, not {brief(entering)}'
            )
        self.rule, self.entering = rule, entering

    @property
    def initial(self) -> Hashable:  # type: ignore[override]
        return 0, self.rule.initial

    def initial_at(self, here: Cell) -> Hashable:
        return 0, self.rule.initial_at(here)

    def step(self, state: tuple[int, Any], move: Move, here: Cell, there: Cell) -> Outcome:
        spent = state[0] + spends(self.entering, move, there)
        outcome = None if spent > self.k else self._inner().step(state[1], move, here, there)
        if outcome is None:
            return None
        next_state, cost = checked_outcome(outcome)
        return (spent, next_state), cost

    def weight(self, move: Move, here: Any, there: Any) -> Any:
        return self._inner().weight(move, here, there) if defines(self.rule, "weight") else 0

    def successors(
        self, grid: Grid, here: Position, state: tuple[int, Any], cost: Cost
    ) -> Iterator[tuple[Any, ...]]:
        inner, counted = self._inner(grid), grid.named_mask(self.entering)
        try:
            moves = needing_no_mask = successors_of(inner, grid, here, state[1], cost)
            if self.entering != "wall":
                closed = with_mask_as_walls(grid, self.entering)
                needing_no_mask = closed.successors(inner, here, state[1], cost)
                require_same_landings(self.rule, needing_no_mask, moves, f"{self.entering} blocks")
        except Malformed as malformed:
            yield malformed.args[0]
            return
        free = {(there, next_state) for there, next_state, _ in needing_no_mask}
        for there, next_state, total in moves:
            enters = there != here and counted.item(there)
            spent = state[0] + (enters or (there, next_state) not in free)
            if spent <= self.k:
                yield there, (spent, next_state), total

    def accepts(self, state: tuple[int, Any]) -> bool:
        return may_end_in(self.rule, state[1])

    def _inner(self, grid: Grid | None = None) -> Rule:
        """The library asks only a fitted copy, but a user's rule may call these methods on any."""
        inner: Rule = self.rule if self._is_fitted else self._on(grid or _ONE_WALL).rule
        return inner

    def _on(self, grid: Grid, fit_part: Callable[[Rule], Rule] | None = None) -> Any:
        if self.entering != "wall":
            fitted = self._around(self.rule._on(grid, fit_part))
            require_no_stop_at(self.entering, fitted.rule, grid)
            return fitted
        fitted = self._around(self.rule._on(grid, partial(opened_if_shut_out, grid)))
        # With no budget it cannot enter walls itself, so a budget around it opens them.
        return Opened(fitted) if fit_part and self.k == 0 else fitted

    def _around(self, fitted: Rule) -> Self:
        other = copy.copy(self)
        other.rule, other._is_fitted = fitted, True
        return other

    def _counted_masks(self) -> tuple[str, ...]:
        return () if self.entering == "wall" else (self.entering,)

    def _split_budget(self) -> Split | None:
        if not behaves_as(self, AtMost):
            return None
        inner = self.rule._split_budget()
        if inner and inner.budget.k > self.k:  # Only one can be kept apart, so it should be the larger.
            return Split(inner.budget.within(1), self._around(inner.rest))
        return self._own_budget() if self.k else None

    def _own_budget(self) -> Split | None:
        return Split(Budget(self.k, self.entering), self.rule) if behaves_as(self, AtMost) else None

    def _quota(self) -> Quota:
        return Quota(self.k, counted_noun(self.entering), self.with_k)

    def _state_titles(self, states: Sequence[Any]) -> list[str] | None:
        if not behaves_as(self, AtMost):
            return None
        counts = self._spent_titles((spent for spent, _ in states), self.entering)
        return joined(counts, titles_under(self.rule, [inner for _, inner in states]))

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
            if move.looks_away and (move.clear or not move.stays):
                raise RuleError(f"AtMost cannot count what {move} enters, since it looks at another cell")

    def __repr__(self) -> str:
        return f"AtMost({self.k}, {self.rule!r}, entering={self.entering!r})"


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
        budget, rest = splits[index]
        return Split(budget.within(index), Combined(*self.rules[:index], rest, *self.rules[index + 1 :]))

    def _state_titles(self, states: Sequence[Any]) -> list[str]:
        return joined(*map(titles_under, self.rules, zip(*states, strict=True)))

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

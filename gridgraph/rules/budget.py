"""The base of the rules that may do something at most k times."""

import copy
from collections.abc import Iterable
from numbers import Integral
from types import EllipsisType
from typing import Any, Self

from gridgraph.errors import InputError, brief
from gridgraph.meter import WALLS, Meter
from gridgraph.move import Move, as_moves
from gridgraph.rule import Cell, Cost, Quota, Rule, Split, checked_outcome


class Budgeted(Rule):
    """A rule with a budget `k`, which defaults to its class's, and is checked whenever it is set."""

    k: int = 1
    _advice = "lower k"

    def __init__(self, k: int | EllipsisType = ...) -> None:
        self.k = type(self).k if k is ... else k

    def with_k(self, k: int) -> Self:
        """A copy with another budget."""
        other = copy.copy(self)
        other.k = k
        return other

    def _meter(self) -> Meter:
        return WALLS

    def _step_within_k(
        self, rule: Rule, spent: int, state: Any, move: Move, here: Cell, there: Cell
    ) -> tuple[tuple[int, Any], Cost] | None:
        """A step of `rule`, if it can be paid for. The next state is (spent, the state of `rule`)."""
        meter = self._meter()
        # `rule` need have no answer for a cell that is past the budget, nor `spending` for a refused move.
        if meter.spending is None and (spent := spent + meter.amount(state, move, here, there)) > self.k:
            return None
        if (outcome := rule.step(state, move, here, there)) is None:
            return None
        if meter.spending is not None and (spent := spent + meter.amount(state, move, here, there)) > self.k:
            return None
        next_state, cost = checked_outcome(outcome)
        return (0 if meter.refills(state, move, here, there) else spent, next_state), cost

    def _split_budget(self) -> Split | None:
        counts_landings = all(move.stays or not move.looks_away for move in as_moves(self.moves))
        return self._own_budget() if self.k and (counts_landings or self._meter().spending) else None

    def _quota(self) -> Quota:
        return Quota(self.k, self._meter().noun, self.with_k)

    def _spent_titles(self, amounts: Iterable[int]) -> list[str]:
        """With no budget there is nothing to count."""
        return [self._meter().title(amount) if self.k else "" for amount in amounts]

    def __setattr__(self, name: str, value: object) -> None:
        super().__setattr__(name, checked_budget(value) if name == "k" else value)


def checked_budget(k: object, name: str = "k") -> int:
    """`k` as an int, if it is a whole number and not negative."""
    if isinstance(k, bool) or not isinstance(k, int | Integral):
        raise InputError(f"{name} must be a whole number, not {brief(k)}")
    if (budget := int(k)) < 0:
        raise InputError(f"{name} must not be negative, and it is {budget}")
    return budget

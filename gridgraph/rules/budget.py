"""The base of the rules that may do something at most k times."""

import copy
from collections.abc import Iterable
from numbers import Integral
from types import EllipsisType
from typing import Self

from gridgraph._util.words import count_entered
from gridgraph.errors import InputError, brief
from gridgraph.rule import Quota, Rule


class Budgeted(Rule):
    """A rule with a budget `k`, which defaults to its class's, and is checked whenever it is set."""

    k: int = 1
    _advice = "lower k"
    _noun = "wall"  # What k counts.

    def __init__(self, k: int | EllipsisType = ...) -> None:
        self.k = type(self).k if k is ... else k

    def with_k(self, k: int) -> Self:
        """A copy with another budget."""
        other = copy.copy(self)
        other.k = k
        return other

    def _quota(self) -> Quota:
        return Quota(self.k, self._noun, self.with_k)

    def _spent_titles(self, amounts: Iterable[int], entering: str = "wall") -> list[str]:
        """With no budget there is nothing to count."""
        return [count_entered(amount, entering) if self.k else "" for amount in amounts]

    def __setattr__(self, name: str, value: object) -> None:
        super().__setattr__(name, checked_budget(value) if name == "k" else value)


def checked_budget(k: object, name: str = "k") -> int:
    """`k` as an int, if it is a whole number and not negative."""
    if isinstance(k, bool) or not isinstance(k, int | Integral):
        raise InputError(f"{name} must be a whole number, not {brief(k)}")
    if (budget := int(k)) < 0:
        raise InputError(f"{name} must not be negative, and it is {budget}")
    return budget

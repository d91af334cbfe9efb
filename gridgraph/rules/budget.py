"""The base of the rules that may do something at most k times."""

import operator

from gridgraph.errors import InputError, brief
from gridgraph.rule import Rule


class Budgeted(Rule):
    """A rule with a budget `k`, which is checked whenever it is set."""

    k: int

    def __setattr__(self, name: str, value: object) -> None:
        super().__setattr__(name, checked_budget(value) if name == "k" else value)


def checked_budget(k: object) -> int:
    """`k` as an int, if it is a whole number and not negative."""
    if isinstance(k, bool) or not hasattr(k, "__index__"):
        raise InputError(f"k must be a whole number, not {brief(k)}")
    if (budget := operator.index(k)) < 0:
        raise InputError(f"k must not be negative, and it is {budget}")
    return budget

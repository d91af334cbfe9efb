"""What the kernel asks when a rule's Python methods give it something unusual, and how that is reported."""

from __future__ import annotations

import math
from collections.abc import Hashable
from numbers import Real
from typing import Any, NoReturn, cast

from gridgraph.errors import GridGraphError, RuleError
from gridgraph.grid import Position
from gridgraph.grid.places import as_position
from gridgraph.machines.transcript import is_accepted
from gridgraph.rule import Cost, Rule, checked_cost


class Checks:
    def __init__(self, rule: Rule, name: str, shape: tuple[int, ...]) -> None:
        self._rule, self._name, self._shape = rule, name, shape
        self.refusal: Exception | None = None  # An error whose message needs nothing added.

    def accepts(self, state: Hashable) -> bool:
        try:
            return is_accepted(self._rule, self._name, state)
        except RuleError as error:
            self.refusal = error
            raise

    def position(self, there: object) -> Position:
        return as_position(there, self._shape, "the position")

    def plain_number(self, total: object) -> Cost:
        return math.inf if total == math.inf else checked_cost(total)

    def refuse_none(self) -> NoReturn:
        raise RuleError("it returned None, and must yield (position, state, total cost) for each move")

    def problem_with(self, item: Any, cost: Cost) -> str | None:
        """What is wrong with something that `successors` yielded at this cost."""
        if not (isinstance(item, tuple | list) and len(item) == 3):
            return "it must yield (position, state, total cost)"
        there, state, total = item
        try:
            self.position(there)
            if isinstance(total, Real) and cost > cast(float, total):
                return "the total may not fall; yield the cost so far plus what the move adds"
            checked_cost(total)
            hash(state)
        except GridGraphError as error:
            return str(error)
        except TypeError:
            return "a state must be hashable, so use a tuple or a frozenset"
        return None

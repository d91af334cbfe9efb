"""One run of the kernel that calls a rule's `successors`, with its errors and its limits."""

from __future__ import annotations

import math
import time
from collections.abc import Callable, Hashable, Iterable, Sequence
from numbers import Real
from typing import Any, NamedTuple, NoReturn, cast

import numpy as np

from gridgraph._core.reach.dijkstra import Dijkstra
from gridgraph._util import interrupts, limits
from gridgraph._util.arrays import Bools, Ints
from gridgraph.errors import GridGraphError, LimitError, OutOfMemoryError, RuleError, brief, describe_failure
from gridgraph.grid import Grid, Position
from gridgraph.grid.marks import marks_in
from gridgraph.grid.places import as_position
from gridgraph.machines.transcript import first_state, initial_state, is_accepted
from gridgraph.rule import Cost, Rule, checked_cost, defines

Successors = Callable[[Grid, Position, Any, Cost], Iterable[Any]]

_SECONDS_PER_MEMORY_CHECK = 0.05
_IF_ENDLESS = "if the rule's states never end, bound what it counts, or give a limit= on the cost"


class Scope(NamedTuple):
    """Where a search begins, and how far it may go."""

    grid: Grid
    rule: Rule
    starts: Ints
    limit: Cost | None = None
    max_states: int | None = None

    @property
    def name(self) -> str:
        return type(self.rule).__name__

    @property
    def most_states(self) -> int:
        if self.max_states is None:
            return max(limits.DEFAULT_MAX_STATES, self.grid.codes.size)
        return min(self.max_states, limits.MAX_REACHED_STATES)

    def first_states(self, starts: Ints) -> list[Hashable]:
        """The state of a traveller who starts on each of these cells."""
        if not defines(self.rule, "initial_at") and marks_in(self.grid.legend) is None:
            return [initial_state(self.rule, self.name)] * len(starts)
        cells, kinds = self.grid.legend.cells(), self.grid.kinds.reshape(-1)[starts].tolist()
        states = {kind: first_state(self.rule, self.name, cells[kind]) for kind in dict.fromkeys(kinds)}
        return list(map(states.__getitem__, kinds))

    def accepting(self, states: Sequence[Hashable]) -> Bools:
        """May a route end in each of these states?"""
        return np.array([is_accepted(self.rule, self.name, state) for state in states], np.bool_)


class SuccessorsSearch:
    """`goals` are flat cells. `successors` stands in for the rule's, and each start costs `first_cost`."""

    def __init__(
        self,
        scope: Scope,
        goals: Ints,
        successors: Successors | None = None,
        first_cost: Cost = 0,
        keep_edges: bool = False,
    ) -> None:
        grid = scope.grid
        self._driver = _Driver(scope)
        is_goal = np.zeros(grid.codes.size, np.uint8)
        is_goal[goals] = 1
        seen = grid.derived(Grid._for_successors)
        self.kernel = Dijkstra(
            self._driver, successors or scope.rule.successors, seen, is_goal, self._driver.most, keep_edges
        )
        self._real_limit = math.inf
        if scope.limit is not None:
            self.stop_past(scope.limit)
        for cell, state in zip(scope.starts.tolist(), scope.first_states(scope.starts), strict=True):
            self.kernel.add_start(cell, state, first_cost)

    def stop_past(self, limit: Cost) -> None:
        """Whatever costs more counts as unreached. A real total may be past it by a rounding error."""
        self._real_limit = float(min(limit, limits.MAX_MOVE_COST))
        # How long a route can be is known only afterwards, so the kernel allows for the longest.
        self.kernel.stop_past(math.floor(limit), self._real_limit * (1 + limits.rounding(math.inf)))

    def settled(self) -> Ints:
        """The nodes that are known to be within the limit, their cells and their states, as three rows."""
        found: Ints = self.kernel.settled()
        if self._real_limit == math.inf:
            return found
        return found[:, np.array(self.kernel.totals, np.float64)[found[0]] <= self._cutoff]

    @property
    def _cutoff(self) -> float:
        return self._real_limit * (1 + limits.rounding(moves=len(self.kernel.totals)))

    def next_goal(self) -> int | None:
        """The next cheapest node on a goal in an accepted state. Without one, all has been reached."""
        try:
            node = self.kernel.next_goal()
        except MemoryError:
            raise OutOfMemoryError(
                f"the search is running out of memory, after {len(self.kernel.totals):,} states of "
                f"{self._driver.name}; make each state smaller, or {_IF_ENDLESS}"
            ) from None
        except Exception as error:
            if error is self._driver.refusal:
                raise
            raise RuleError(self._describe(error)) from error
        return None if node < 0 or self.kernel.totals[node] > self._cutoff else node

    def _describe(self, error: Exception) -> str:
        kernel, item = self.kernel, self.kernel.yielded
        (here, state), cost = kernel.place(kernel.current), kernel.totals[kernel.current]
        call = f"{self._driver.name}.successors, at {here} in state {brief(state)} with cost {brief(cost)},"
        if item is not self._driver and (problem := self._problem_with(item, cost)):
            return f"{call} yielded {brief(item)}: {problem}"
        return f"{call} failed: {describe_failure(error)}"

    def _problem_with(self, item: Any, cost: Cost) -> str | None:
        if not (isinstance(item, tuple | list) and len(item) == 3):
            return "it must yield (position, state, total cost)"
        there, state, total = item
        try:
            self._driver.position(there)
            if isinstance(total, Real) and cost > cast(float, total):
                return "the total may not fall; yield the cost so far plus what the move adds"
            checked_cost(total)
            hash(state)
        except GridGraphError as error:
            return str(error)
        except TypeError:
            return "a state must be hashable, so use a tuple or a frozenset"
        return None


class _Driver:
    """The kernel's callbacks, for errors, limits and odd values.

    They are not methods of the search, because it and the kernel would then keep each other alive.
    """

    def __init__(self, scope: Scope) -> None:
        self.name, self._rule, self._shape = scope.name, scope.rule, scope.grid.shape
        self.most = scope.most_states
        self.refusal: Exception | None = None  # An error whose message needs nothing added.
        self._next_check = time.monotonic() + _SECONDS_PER_MEMORY_CHECK
        self._least_used = math.inf

    def accepts(self, state: Hashable) -> bool:
        try:
            return is_accepted(self._rule, self.name, state)
        except RuleError as error:
            self.refusal = error
            raise

    def position(self, there: object) -> Position:
        return as_position(there, self._shape, "the position")

    def plain_number(self, total: object) -> Cost:
        return math.inf if total == math.inf else checked_cost(total)

    def refuse_none(self) -> NoReturn:
        raise RuleError("it returned None, and must yield (position, state, total cost) for each move")

    def refuse_size(self) -> NoReturn:
        self.refusal = LimitError(
            f"the search has reached {self.most:,} states of {self.name} and is not done; {_IF_ENDLESS}; "
            "otherwise raise max_states= (--max-states)"
        )
        raise self.refusal

    def watch(self) -> None:
        """Hear Ctrl-C, and stop at two thirds of the memory that there was, since tables grow in leaps."""
        interrupts.check()
        if time.monotonic() >= self._next_check:
            used = limits.used_memory()
            self._least_used = min(self._least_used, used)
            grown = used - self._least_used
            if grown > limits.UNCHECKED_BYTES and limits.available_memory() < grown / 2:
                raise MemoryError
            self._next_check = time.monotonic() + _SECONDS_PER_MEMORY_CHECK

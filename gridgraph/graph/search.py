"""One run of the search that makes its nodes as it reaches them, whichever way the rule is called."""

from __future__ import annotations

import math
import warnings
from collections.abc import Callable, Hashable, Iterable
from typing import Any, NamedTuple, NoReturn

import numpy as np

from gridgraph._core.reach.dijkstra import Dijkstra
from gridgraph._core.sources.called import Called
from gridgraph._core.sources.compiled import Compiled, Failure
from gridgraph._core.sources.source import Source
from gridgraph._util import limits
from gridgraph._util.arrays import AnyArray, Ints
from gridgraph.errors import OutOfMemoryError, RuleError, brief, describe_failure
from gridgraph.graph.calling import Checks
from gridgraph.graph.scope import Scope
from gridgraph.graph.watcher import IF_ENDLESS, TooManyStatesError, Watcher
from gridgraph.grid import Grid, Position
from gridgraph.grid.axes import sides_and_wraps
from gridgraph.grid.places import position_of
from gridgraph.rule import Cost, Rule, rules_in

Successors = Callable[[Grid, Position, Any, Cost], Iterable[Any]]


class Settled(NamedTuple):
    """The nodes whose least cost is known, and within the limit."""

    numbers: Ints
    cells: AnyArray
    layers: AnyArray
    costs: AnyArray


class SuccessorsSearch:
    """`goals` are flat cells. Nodes and states are known by their numbers, and a state's is its layer.

    `successors` stands in for the rule's. Each start costs `first_cost`, and may be given its state.
    """

    def __init__(
        self,
        scope: Scope,
        goals: Ints,
        successors: Successors | None = None,
        first_cost: Cost = 0,
        *,
        first_states: list[Hashable] | None = None,
        by_length: bool = False,
    ) -> None:
        self.scope, self._goals = scope, goals
        first_states = first_states or scope.first_states(scope.starts)
        self._watcher = Watcher(scope.name, scope.most_states)
        self._checks = Checks(scope.rule, scope.name, scope.grid.shape)
        self.source = source = self._source(successors, first_states, first_cost)
        is_goal = np.zeros(scope.grid.codes.size, np.uint8)
        is_goal[goals] = 1
        self.kernel = Dijkstra(source, is_goal, self._watcher.most_states)
        if by_length:
            self.kernel.break_ties_by_length(*sides_and_wraps(scope.grid))
        self._limit: Cost | None = None
        if scope.limit is not None:
            self.stop_past(scope.limit)
        key = source.key_of(first_cost)
        for cell, state in zip(scope.starts.tolist(), first_states, strict=True):
            self.kernel.add_start(cell, source.layer_of(state), key)

    def _source(self, successors: Successors | None, states: list[Hashable], first_cost: Cost) -> Source:
        grid, rule = self.scope.grid, self.scope.rule
        if successors is None and states:
            if rule._is_compiled:
                from gridgraph.jit import program_for

                compiled = Compiled(self._watcher, program_for(rule, grid, states, first_cost))
                compiled.will_read([grid.walls, *grid.data.values()])
                return compiled
            if source := rule._source(grid, self._watcher):
                return source
        if rule._parts():
            _warn_if_compiled_in_vain(rule)
        elif not rule._is_compiled:
            self._watcher.hint = ", in Python; try gg.compiled(rule) or --compile"
        seen = grid.derived(Grid._for_successors)
        return Called(self._watcher, self._checks, successors or rule.successors, seen)

    def stop_past(self, limit: Cost) -> None:
        """Whatever costs more counts as unreached. A real total may be past it by a rounding error."""
        self._limit = limit
        # How long a route can be is known only afterwards, so the kernel allows for the longest.
        self.source.stop_past(math.floor(limit), self._real_cutoff(limit, moves=math.inf))

    def next_goal(self) -> int | None:
        """The next cheapest node on a goal in an accepted state. Without one, all has been reached."""
        try:
            node = self.kernel.next_goal()
        except MemoryError:
            raise OutOfMemoryError(
                f"the search is running out of memory, after {self.kernel.node_count:,} states of "
                f"{self.scope.name}; make each state smaller, or {IF_ENDLESS}"
            ) from None
        except Failure:
            self._explain_in_python()
        except Exception as error:
            is_clear = error is self._checks.refusal or isinstance(error, TooManyStatesError)
            if is_clear or not isinstance(self.source, Called):
                raise
            raise RuleError(self._describe(error, self.source.yielded)) from error
        finally:
            self._watcher.hide_progress()
        return node if node >= 0 and self._is_within_limit(self.cost(node)) else None

    def cost(self, node: int) -> Cost:
        return self.source.total_of(self.kernel.node(node)["key"])

    def state(self, node: int) -> Any:
        return self.source.states_of([self.kernel.node(node)["layer"]])[0]

    def path_to(self, node: int) -> tuple[Ints, list[Hashable]]:
        """The flat cells and the states from a start."""
        cells, layers = self.kernel.path_to(node)
        return cells, self.source.states_of(layers.tolist())

    def settled(self) -> Settled:
        """For a search that has run to its end."""
        nodes = self.kernel.all_nodes()
        found = Settled(
            np.arange(len(nodes)), nodes["cell"], nodes["layer"], self.source.totals_of(nodes["key"])
        )
        if self._limit is None:
            return found
        is_within = self._is_within_limit(found.costs)
        return Settled(*(column[is_within] for column in found))

    def _is_within_limit(self, costs: Any) -> Any:
        """For a cost, or for each of an array."""
        if self._limit is None:
            return True
        if np.asarray(costs).dtype.kind == "f":
            return costs <= self._real_cutoff(self._limit, moves=self.kernel.node_count)
        return costs <= math.floor(self._limit)

    @staticmethod
    def _real_cutoff(limit: Cost, moves: float) -> float:
        return float(min(limit, limits.MAX_MOVE_COST)) * (1 + limits.rounding(moves))

    def _last_call(self) -> str:
        node = self.kernel.current
        here = position_of(self.scope.grid.shape, self.kernel.node(node)["cell"])
        return f"at {here} in state {brief(self.state(node))} with cost {brief(self.cost(node))}"

    def _describe(self, error: Exception, item: object) -> str:
        call = f"{self.scope.name}.successors, {self._last_call()},"
        cost = self.cost(self.kernel.current)
        if item is not self._checks and (problem := self._checks.problem_with(item, cost)):
            return f"{call} yielded {brief(item)}: {problem}"
        return f"{call} failed: {describe_failure(error)}"

    def _explain_in_python(self) -> NoReturn:
        """Machine code has failed. If the rule is at fault, its Python methods fail too, and say why."""
        node, scope = self.kernel.current, self.scope
        there = scope._replace(starts=np.array([self.kernel.node(node)["cell"]]), max_states=None)
        again = SuccessorsSearch(
            there, self._goals, scope.rule.successors, self.cost(node), first_states=[self.state(node)]
        )
        again.kernel.most_moves = 1
        while again.next_goal() is not None:
            pass
        raise RuleError(
            f"the compiled {scope.name}, {self._last_call()}, met what 64-bit numbers cannot do as Python "
            "does, such as an overflow or a division by zero; avoid that, or do not compile the rule"
        ) from None


def _warn_if_compiled_in_vain(rule: Rule) -> None:
    for part in rules_in(rule):
        if part._is_compiled:
            warnings.warn(
                f"{type(rule).__name__} calls the Python methods of {type(part).__name__}, so compiling that "
                "gains nothing; for native speed, keep the count or the places in its own state",
                stacklevel=1,
            )

"""The native engine: reduce a query to its simplest equal, and put it to the chooser's kernels in turn."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from gridgraph._util.arrays import AnyArray, Floats
from gridgraph.engines.base import Curve, Engine, InexactError, without_impossible
from gridgraph.engines.native.choose import KERNELS, kernels_for
from gridgraph.engines.native.kernel import Kernel, Question, TooSlow
from gridgraph.engines.query import MachineQuery, Query
from gridgraph.route import Route
from gridgraph.rule import Cost


class NativeEngine(Engine[MachineQuery]):
    """With `forced`, only that kernel is asked. Cross-validation, `compare` and the tests do that."""

    def __init__(self, query: MachineQuery, forced: type[Kernel] | None = None) -> None:
        self.query, self.forced = query, forced
        self.simplest = query
        self.unit: Cost = 1  # The costs of the simplest query are in multiples of this.
        if simplest := query.prepared.simplest:
            self.unit, limit = simplest.unit, query.limit
            if query.cutoff is not None and simplest.prepared.whole:
                limit = query.cutoff // self.unit
            self.simplest = query.on(simplest.prepared, limit)

    def takes(self, question: Question) -> bool:
        return self.forced is None or self.forced.takes(self.simplest, question)

    def distance(self) -> Cost | None:
        cost: Cost | None = self._first_answer("distance")
        return None if cost is None else cost * self.unit

    def route(self) -> Route | None:
        return self._as_asked(self._first_answer("route"))

    def any_route(self) -> Route | None:
        return self._as_asked(self._first_answer("any_route"))

    def field(self) -> Floats:
        return self._in_costs(self._first_answer("field")).reshape(self.query.grid.shape)

    def state_fields(self) -> Floats:
        return self._for_each_state("state_fields")

    def cost_to_go(self) -> Floats:
        return without_impossible(self.query, self._for_each_state("cost_to_go"))

    def curve(self) -> Curve | None:
        if (points := self._first_answer("curve")) is None:
            return None
        return [(spent, cost * self.unit) for spent, cost in points]

    def distances(self, stack: AnyArray | None = None) -> Floats | None:
        if stack is None:
            costs = self._first_answer("pairs")
        else:
            costs = self._first_answer("stack", stack.reshape(-1, *stack.shape[-2:]))
        return None if costs is None else self._in_costs(costs)

    def _for_each_state(self, question: Question) -> Floats:
        """The budget is written into the states first. Fewer moves would find those in another order."""
        query = self.query
        engine = NativeEngine(query.with_every_state(), self.forced) if query.prepared.needs_layers else self
        fields = engine._in_costs(engine._first_answer(question))
        self.kernel = engine.kernel
        return fields.reshape(-1, *query.grid.shape)

    def _first_answer(self, question: Question, *arguments: Any) -> Any:
        """Call each kernel's method of this name until one finishes. For a curve or a batch, none may."""
        query, is_forced = self.simplest, self.forced is not None
        kernels: Iterable[type[Kernel]] = [self.forced] if self.forced else kernels_for(query, question)
        inexact = None
        for kernel in kernels:
            try:
                answer = getattr(kernel(query, _ask_chooser, is_forced), question)(*arguments)
            except TooSlow:
                continue
            except InexactError as refusal:  # A later kernel may add whole costs exactly.
                inexact = refusal.args
                continue
            self.kernel = kernel.name
            return answer
        if inexact and question not in ("curve", "pairs", "stack"):
            raise InexactError(*inexact)
        return None

    def _in_costs(self, values: Floats) -> Floats:
        return values if self.unit == 1 else np.multiply(values, self.unit, out=values)

    def _as_asked(self, route: Route | None) -> Route | None:
        """A route of the simplest query, on the grid and the machine that were asked about."""
        if route is None or self.simplest is self.query:
            return route
        grid, path = self.query.grid, route.path
        if len(grid.shape) > path.shape[1]:
            path = np.column_stack((np.zeros(len(path), np.int64), path))
        cost = route.cost * self.unit
        return replace(route, grid=grid, cost=cost, path=path, _machine=self.query.prepared.machine)


def forced_kernels(query: Query, question: Question) -> Iterator[tuple[str, NativeEngine]]:
    """The name of each kernel that can answer, and the engine with that one forced on."""
    if isinstance(query, MachineQuery):  # A rule with `successors` has only one search.
        for kernel in KERNELS:
            if (engine := NativeEngine(query, kernel)).takes(question):
                yield kernel.name, engine


def _ask_chooser(query: MachineQuery, question: Question) -> Any:
    """How a kernel gets the answer to a question of its own, such as a route under a toll."""
    return getattr(NativeEngine(query), question)()

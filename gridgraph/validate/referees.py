"""Referees: each holds the costs that the certificate checks, and compares every engine's results to them."""

from __future__ import annotations

import math
from collections.abc import Hashable, Iterator

import numpy as np

from gridgraph._util import limits
from gridgraph._util.arrays import Floats, first_position
from gridgraph._util.words import count
from gridgraph.engines import engine_for
from gridgraph.engines.base import Engine
from gridgraph.engines.explicit import ExplicitEngine
from gridgraph.engines.native.engine import NativeEngine
from gridgraph.engines.native.kernel import Question
from gridgraph.engines.query import MachineQuery, Query, SuccessorsQuery
from gridgraph.route import Route
from gridgraph.rule import Cost
from gridgraph.validate.certificate import field_fault, route_fault
from gridgraph.validate.reached import Audit


class Referee:
    """What the referees share, which is how they judge a route."""

    def __init__(self, query: Query) -> None:
        self.query = query
        self.cost_tolerance = 0 if query.whole else limits.REAL_TOLERANCE
        # Real costs that are equal but for rounding can tie on one engine and not on another.
        self.counts_steps = query.has_free_moves and query.whole
        self.first_route: Route | None = None
        self.replayed: set[tuple[Route, tuple[Hashable, ...]]] = set()

    def certificate_faults(self) -> Iterator[str]:
        raise NotImplementedError

    def engine_faults(self, engine: Engine[Query], answer: Cost | None) -> Iterator[str]:
        raise NotImplementedError

    def caveats(self) -> tuple[str, ...]:
        """What the certificate had to take on trust."""
        return ()

    def _replay_fault(self, route: Route) -> str | None:
        raise NotImplementedError

    def _tolerance_for(self, costs: Floats) -> float:
        """Even whole costs are rounded once they are too large for float64."""
        largest = costs.max(where=costs != np.inf, initial=0)
        return self.cost_tolerance if largest <= limits.MAX_FLOAT_COST else limits.REAL_TOLERANCE

    def _route_faults(self, route: Route | None, answer: Cost | None) -> Iterator[str]:
        if route is None or answer is None:
            if (route is None) != (answer is None):
                yield f"its answer is {answer}, and its route is {route}"
            return
        first = self.first_route = self.first_route or route
        for cost, source in ((answer, "its answer"), (first.cost, "the native route")):
            if abs(route.cost - cost) > self.cost_tolerance * cost:
                yield f"its route costs {route.cost}, and {source} {cost}"
        if self.counts_steps and route.steps != first.steps:
            yield f"its route takes {route.steps} steps, and the native route of that cost {first.steps}"
        if (route, route.moves) not in self.replayed:
            self.replayed.add((route, route.moves))
            if fault := self._replay_fault(route):
                yield f"its route does not replay: {fault}"


class MachineReferee(Referee):
    """Holds the native engine's field of each state, which the certificate checks and all must match."""

    def __init__(self, query: MachineQuery) -> None:
        super().__init__(query)
        self.states = query.states
        # A budget that cannot run out is not in the states, so the fields are those of the rest of the rule.
        split = query.prepared.explicit.budget and query.rule._split_budget()
        self.rule = split.rest if split else query.rule
        self.fields = engine_for("native", query).state_fields()
        accepted = [bool(self.rule.accepts(state)) for state in self.states]
        self.field = self.fields[accepted].min(axis=0, initial=np.inf)
        self.best = float(self.field.reshape(-1)[query.goals].min(initial=np.inf))
        self.field_tolerance = self._tolerance_for(self.fields)

    def certificate_faults(self) -> Iterator[str]:
        query, fields = self.query, dict(zip(self.states, self.fields, strict=True))
        fault = field_fault(query.grid, self.rule, query.starts, fields, query.cutoff, self.field_tolerance)
        if fault:
            yield f"certificate: {fault}"

    def engine_faults(self, engine: Engine[Query], answer: Cost | None) -> Iterator[str]:
        def takes(question: Question) -> bool:
            return not isinstance(engine, NativeEngine) or engine.takes(question)

        if not close(math.inf if answer is None else float(answer), self.best, self.field_tolerance):
            yield f"its answer is {answer}, and the certified field has {self.best:.15g} at the goal"
        if isinstance(engine, ExplicitEngine):
            yield from self._difference(engine.state_fields(), self.fields, self.states)
        elif takes("field"):  # Most kernels keep no field for each state.
            yield from self._difference(engine.field()[None], self.field[None], ("best",))
        if takes("route"):
            yield from self._route_faults(engine.route(), answer)

    def _difference(self, found: Floats, expected: Floats, states: tuple[Hashable, ...]) -> Iterator[str]:
        differs = ~close(found, expected, self.field_tolerance)
        if differs.any():
            # The nearest difference is the cause, and the others follow from it.
            nearest = np.where(differs, np.fmin(found, expected), np.inf)
            layer, *position = node = first_position(differs & (nearest == nearest.min()))
            yield (
                f"its field first differs at {(*position, states[layer])}, "
                f"with {found[node]:.15g} where the certified field has {expected[node]:.15g}"
            )

    def _replay_fault(self, route: Route) -> str | None:
        query = self.query
        return route_fault(query.grid, query.rule, query.starts, query.goals, route, self.cost_tolerance)


class SuccessorsReferee(Referee):
    """Holds the native search's cost of each node that costs no more than the answer."""

    def __init__(self, query: SuccessorsQuery) -> None:
        super().__init__(query)
        self.within, self.graph = query.within, query.graph
        self.audit = Audit(query.grid, query.rule, query.starts, query.goals)
        nodes = ((node[:-1], node[-1]) for node in self.graph.named_nodes())
        self.costs = dict(zip(nodes, self.graph.costs.tolist(), strict=True))
        self.best = self.audit.best(self.costs)
        self.bound = query.limit if self.best is None else self.best
        # Under AtMost the native search drops wasteful nodes, by which a route that waits could be shorter.
        self.counts_steps = self.counts_steps and not query.rule._parts()

    def certificate_faults(self) -> Iterator[str]:
        if fault := self.audit.cost_fault(self.costs, math.inf if self.bound is None else self.bound):
            yield f"certificate: {fault}"
        limit, highest = self.query.limit, max(self.costs.values(), default=0)
        if limit is not None and highest > limit and highest / (1 + limits.rounding(math.inf)) > limit:
            yield f"certificate: a cost of {highest} is past the limit of {limit}"

    def engine_faults(self, engine: Engine[Query], answer: Cost | None) -> Iterator[str]:
        graph, best = self.graph, self.best
        if answer != best and (
            answer is None or best is None or abs(answer - best) > self.cost_tolerance * best
        ):
            yield f"its answer is {answer}, and the certified costs have {best} at the goal"
        expected = graph.costs.astype(np.float64)
        tolerance = self._tolerance_for(expected)
        if isinstance(engine, ExplicitEngine):
            found = engine.node_costs()
            wrong = np.flatnonzero(~close(found, expected, tolerance))
            if len(wrong):
                node = wrong[expected[wrong].argmin()]
                yield f"it has {graph.locate(node)} at {found[node]:.15g}, and not {expected[node]:.15g}"
        else:
            field = engine_for("native", self.within(self.bound)).field()
            if (differs := ~close(field, graph.least_by_cell(expected), tolerance)).any():
                yield f"its field differs from the certified costs at {first_position(differs)}"
        yield from self._route_faults(engine.route(), answer)

    def caveats(self) -> tuple[str, ...]:
        if self.audit.tried_all:
            return ()
        tried = count(self.audit.later_tries, "later arrival")
        return (f"That arriving later never helps was tested on {tried}, and is otherwise assumed",)

    def _replay_fault(self, route: Route) -> str | None:
        query = self.query
        if self.audit.has_step:
            return route_fault(query.grid, query.rule, query.starts, query.goals, route, self.cost_tolerance)
        return self.audit.route_fault(route, self.cost_tolerance)


def close(found: Floats | float, expected: Floats | float, tolerance: float) -> np.ndarray:
    close = np.isclose(found, expected, rtol=tolerance, atol=0) if tolerance else np.equal(found, expected)
    return np.asarray(close)

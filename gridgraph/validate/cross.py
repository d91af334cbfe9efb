"""Cross-validation: put one question to every engine and kernel, and check them against the rule."""

from __future__ import annotations

import math
import time
from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from gridgraph._util import limits
from gridgraph._util.arrays import Floats, first_position
from gridgraph._util.columns import text_table
from gridgraph._util.words import count, format_cost, format_shape
from gridgraph.engines import engine_for
from gridgraph.engines.base import Engine, Kernel, Question
from gridgraph.engines.explicit import ExplicitEngine
from gridgraph.engines.native.choose import forced_kernels
from gridgraph.engines.query import Query
from gridgraph.errors import LimitError
from gridgraph.grid import Grid
from gridgraph.grid.places import Places
from gridgraph.route import Route
from gridgraph.rule import Cost
from gridgraph.tables.tabulate import Rules
from gridgraph.validate.certificate import field_fault, route_fault

_HEADER = ("engine", "answer", "ms")
NETWORKX_SIZE = 600_000  # Nodes and possible edges that networkx finishes in a few seconds.
_BYTES_PER_NODE = 100  # Two engines' fields, and the certificate's tight edges.


class EngineRun(NamedTuple):
    """What one engine or kernel answered, or why it was left out."""

    name: str
    answer: Cost | None = None
    seconds: float = 0  # For the answer alone, with any graph that it needed.
    left_out: str | None = None


@dataclass(frozen=True)
class Validation:
    """The report of `cross_validate`. It prints as a table."""

    rule: str
    shape: tuple[int, ...]  # The grid's, and then the number of states.
    runs: tuple[EngineRun, ...]
    faults: tuple[str, ...]  # Each says who is wrong, or who differs, and at which node first.

    @property
    def ok(self) -> bool:
        return not self.faults

    @property
    def answer(self) -> Cost | None:
        """The native engine's answer. It is proven only if the report is `ok`."""
        return self.runs[0].answer

    def __bool__(self) -> bool:
        return self.ok

    def __str__(self) -> str:
        return "\n".join([self._title(), text_table(_HEADER, self._rows()), *self._notes()])

    __repr__ = __str__

    def _repr_html_(self) -> str:
        from gridgraph.draw.html import report

        return report(self._title(), _HEADER, self._rows(), self._notes())

    def _title(self) -> str:
        return f"{self.rule} on {format_shape(self.shape[:-1])} cells x {count(self.shape[-1], 'state')}"

    def _rows(self) -> list[tuple[str, ...]]:
        ran = (run for run in self.runs if not run.left_out)
        return [(run.name, format_cost(run.answer), f"{run.seconds * 1000:.2f}") for run in ran]

    def _notes(self) -> list[str]:
        left_out = [f"{run.name.strip()} was left out: {run.left_out}" for run in self.runs if run.left_out]
        return left_out + self._verdict()

    def _verdict(self) -> list[str]:
        if self.ok:
            return ["OK: the distance fields agree, the routes replay and the certificate holds"]
        return [f"FAILED: {fault}" for fault in self.faults]


def cross_validate(
    grid: Grid,
    rule: Rules,
    start: Places | None = None,
    goal: Places | None = None,
    *,
    limit: Cost | None = None,
    insist: bool = False,
) -> Validation:
    """Solve on every engine and kernel, and check all that they return.

    Whole distance fields are compared, each route is replayed against the rule, and the certificate
    proves the distances optimal. networkx is left out of a large graph unless you `insist`.

    >>> import gridgraph as gg
    >>> report = gg.cross_validate(gg.Grid(["010", "010", "000"]), gg.BreakWalls(1))
    >>> report.ok, report.answer
    (True, 4)
    """
    query = Query(grid, rule, start, goal, limit)
    graph = query.graph
    limits.require_memory(_BYTES_PER_NODE * graph.node_count, "cross-validation")
    referee = _Referee(query)
    runs, faults = [], list(referee.certificate_faults())

    engines = {"native": engine_for("native", query)}
    engines |= {f"  {kernel.name} kernel": kernel for kernel in forced_kernels(query, "distance")}
    engines["scipy"] = engine_for("scipy", query)
    if insist or graph.node_count + graph.edge_bound <= NETWORKX_SIZE:
        engines["networkx"] = engine_for("networkx", query)

    for name, engine in engines.items():
        try:
            began = time.perf_counter()
            answer = engine.distance()
            seconds = time.perf_counter() - began
            faults += [f"{name.strip()}: {fault}" for fault in referee.engine_faults(engine, answer)]
        except LimitError as refusal:
            if name == "native":
                raise
            runs.append(EngineRun(name, left_out=str(refusal)))
        else:
            runs.append(EngineRun(name, answer, seconds))
    if "networkx" not in engines:
        reason = f"{graph.node_count:,} nodes would take too long (insist=True or --insist runs it)"
        runs.append(EngineRun("networkx", left_out=reason))
    return Validation(repr(query.rule), graph.shape, tuple(runs), tuple(faults))


class _Referee:
    """Holds the native engine's field of each state, which the certificate checks and all must match."""

    def __init__(self, query: Query) -> None:
        self.query, self.states = query, query.table.states
        # A budget that cannot run out is not in the states, so the fields are those of the rest of the rule.
        self.rule = query.table.budget.rest if query.table.budget else query.rule
        self.fields = engine_for("native", query).state_fields()
        accepted = [bool(self.rule.accepts(state)) for state in self.states]
        self.field = self.fields[accepted].min(axis=0, initial=np.inf)
        self.best = float(self.field.reshape(-1)[query.goals].min(initial=np.inf))
        self.cost_tolerance = 0 if query.whole else limits.REAL_TOLERANCE
        largest = self.fields.max(where=self.fields != np.inf, initial=0)
        self.field_tolerance = (
            self.cost_tolerance if largest <= limits.MAX_FLOAT_COST else limits.REAL_TOLERANCE
        )
        self.first_route: Route | None = None
        self.replayed: set[tuple[Route, tuple[Hashable, ...]]] = set()

    def certificate_faults(self) -> Iterator[str]:
        query, fields = self.query, dict(zip(self.states, self.fields, strict=True))
        if fault := field_fault(
            query.grid, self.rule, query.starts, fields, query.cutoff, self.field_tolerance
        ):
            yield f"certificate: {fault}"

    def engine_faults(self, engine: Engine, answer: Cost | None) -> Iterator[str]:
        def takes(question: Question) -> bool:
            return not isinstance(engine, Kernel) or engine.takes(self.query, question)

        if not _close(math.inf if answer is None else float(answer), self.best, self.field_tolerance):
            yield f"its answer is {answer}, and the certified field has {self.best:.15g} at the goal"
        if isinstance(engine, ExplicitEngine):
            yield from self._difference(engine.state_fields(), self.fields, self.states)
        elif takes("field"):  # Most kernels keep no field for each state.
            yield from self._difference(engine.field()[None], self.field[None], ("best",))
        if takes("route"):
            yield from self._route_faults(engine.route(), answer)

    def _difference(self, found: Floats, expected: Floats, states: tuple[Hashable, ...]) -> Iterator[str]:
        differs = ~_close(found, expected, self.field_tolerance)
        if differs.any():
            # The nearest difference is the cause, and the others follow from it.
            nearest = np.where(differs, np.fmin(found, expected), np.inf)
            layer, *position = node = first_position(differs & (nearest == nearest.min()))
            yield (
                f"its field first differs at {(*position, states[layer])}, "
                f"with {found[node]:.15g} where the certified field has {expected[node]:.15g}"
            )

    def _route_faults(self, route: Route | None, answer: Cost | None) -> Iterator[str]:
        query = self.query
        if route is None or answer is None:
            if (route is None) != (answer is None):
                yield f"its answer is {answer}, and its route is {route}"
            return
        first = self.first_route = self.first_route or route
        for cost, source in ((answer, "its answer"), (first.cost, "the native route")):
            if abs(route.cost - cost) > self.cost_tolerance * cost:
                yield f"its route costs {route.cost}, and {source} {cost}"
        # Real costs that are equal but for rounding can tie on one engine and not on another.
        if query.has_free_moves and query.whole and route.steps != first.steps:
            yield f"its route takes {route.steps} steps, and the native route of that cost {first.steps}"
        if (route, route.moves) not in self.replayed:
            self.replayed.add((route, route.moves))
            if fault := route_fault(
                query.grid, query.rule, query.starts, query.goals, route, self.cost_tolerance
            ):
                yield f"its route does not replay: {fault}"


def _close(found: Floats | float, expected: Floats | float, tolerance: float) -> np.ndarray:
    return np.asarray(
        np.isclose(found, expected, rtol=tolerance, atol=0) if tolerance else np.equal(found, expected)
    )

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
from gridgraph._util.words import count, format_cost
from gridgraph.engines import engine_for
from gridgraph.engines.base import Engine
from gridgraph.engines.native.choose import dedicated_kernels
from gridgraph.engines.native.general import GeneralEngine
from gridgraph.engines.query import Query
from gridgraph.errors import LimitError
from gridgraph.graph.product import StateGraph
from gridgraph.grid import Grid
from gridgraph.grid.places import Places
from gridgraph.route import Route
from gridgraph.rule import Cost, Rule
from gridgraph.validate.certificate import field_fault, route_fault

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
    shape: tuple[int, ...]  # Rows, columns and states.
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
        lines = [self._title()]
        name_width = max(len(run.name) for run in self.runs)
        answers = [format_cost(run.answer) for run in self.runs]
        answer_width = max(len(format_cost(run.answer)) for run in self.runs if not run.left_out)
        for run, answer in zip(self.runs, answers, strict=True):
            result = f"{answer:>{answer_width}}  {run.seconds * 1000:9.2f} ms"
            lines.append(
                f"  {run.name:<{name_width}}  {f'left out: {run.left_out}' if run.left_out else result}"
            )
        return "\n".join([*lines, *self._verdict()])

    __repr__ = __str__

    def _repr_html_(self) -> str:
        from gridgraph.draw.html import report

        ran = [run for run in self.runs if not run.left_out]
        rows = [(run.name, format_cost(run.answer), f"{run.seconds * 1000:.2f}") for run in ran]
        left_out = [f"{run.name} was left out: {run.left_out}" for run in self.runs if run.left_out]
        return report(self._title(), ("engine", "answer", "ms"), rows, [*left_out, *self._verdict()])

    def _title(self) -> str:
        rows, cols, states = self.shape
        return f"{self.rule} on {rows} x {cols} cells x {count(states, 'state')}"

    def _verdict(self) -> list[str]:
        if self.ok:
            return ["OK: the distance fields agree, the routes replay and the certificate holds"]
        return [f"FAILED: {fault}" for fault in self.faults]


def cross_validate(
    grid: Grid,
    rule: Rule,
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
    graph = StateGraph(grid, query.table)
    limits.require_memory(_BYTES_PER_NODE * graph.node_count, "cross-validation")
    referee = _Referee(query)
    runs, faults = [], list(referee.certificate_faults())

    kernels = dedicated_kernels(query)
    engines = {"native": engine_for("native", query)}
    if kernels:
        engines |= {
            f"  {name} kernel": kernel
            for name, kernel in {**kernels, "general": GeneralEngine(query)}.items()
        }
    engines["scipy"] = engine_for("scipy", query)
    size = graph.node_count + graph.edge_bound
    if insist or size <= NETWORKX_SIZE:
        engines["networkx"] = engine_for("networkx", query)

    for name, engine in engines.items():
        began = time.perf_counter()
        try:
            answer = engine.distance()
        except LimitError as refusal:
            if name == "native":
                raise
            runs.append(EngineRun(name, left_out=str(refusal)))
            continue
        runs.append(EngineRun(name, answer, time.perf_counter() - began))
        faults += [f"{name.strip()}: {fault}" for fault in referee.engine_faults(engine, answer)]
    if "networkx" not in engines:
        reason = f"{graph.node_count:,} nodes would take too long (insist=True or --insist runs it)"
        runs.append(EngineRun("networkx", left_out=reason))
    return Validation(repr(rule), graph.shape, tuple(runs), tuple(faults))


class _Referee:
    """Holds the general kernel's fields, which the certificate checks and every engine must match."""

    def __init__(self, query: Query) -> None:
        self.query = query
        self.states = query.table.states
        self.fields = GeneralEngine(query).state_fields()
        accepted = [bool(query.searched_rule.accepts(state)) for state in self.states]
        self.field = self.fields[accepted].min(axis=0, initial=np.inf)
        self.best = float(self.field[tuple(query.goals.T)].min())
        self.cost_tolerance = 0 if query.table.whole else limits.REAL_TOLERANCE
        largest = self.fields.max(where=self.fields != np.inf, initial=0)
        self.field_tolerance = (
            self.cost_tolerance if largest <= limits.MAX_FLOAT_COST else limits.REAL_TOLERANCE
        )
        self.first_route: Route | None = None
        self.replayed: set[Route] = set()

    def certificate_faults(self) -> Iterator[str]:
        query, fields = self.query, dict(zip(self.states, self.fields, strict=True))
        if fault := field_fault(
            query.grid, query.searched_rule, query.starts, fields, query.cutoff, self.field_tolerance
        ):
            yield f"certificate: {fault}"

    def engine_faults(self, engine: Engine, answer: Cost | None) -> Iterator[str]:
        if not _close(math.inf if answer is None else float(answer), self.best, self.field_tolerance):
            yield f"its answer is {answer}, and the general kernel's field has {self.best:.15g} at the goal"
        if type(engine).state_fields is not GeneralEngine.state_fields:
            yield from self._difference(engine.state_fields(), self.fields, self.states)
        else:
            yield from self._difference(engine.field()[None], self.field[None], ("best",))
        yield from self._route_faults(engine.route(), answer)

    def _difference(self, found: Floats, expected: Floats, states: tuple[Hashable, ...]) -> Iterator[str]:
        differs = ~_close(found, expected, self.field_tolerance)
        if differs.any():
            # The nearest difference is the cause, and the others follow from it.
            nearest = np.where(differs, np.fmin(found, expected), np.inf)
            layer, row, col = node = first_position(differs & (nearest == nearest.min()))
            yield (
                f"its field first differs at {(row, col, states[layer])}, "
                f"with {found[node]:.15g} where the general kernel has {expected[node]:.15g}"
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
        if query.for_route()[0] is not query.table and route.steps != first.steps:
            yield f"its route takes {route.steps} steps, and the native route of that cost {first.steps}"
        if route not in self.replayed:
            self.replayed.add(route)
            if fault := route_fault(
                query.grid, query.rule, query.starts, query.goals, route, self.cost_tolerance
            ):
                yield f"its route does not replay: {fault}"


def _close(found: Floats | float, expected: Floats | float, tolerance: float) -> np.ndarray:
    return np.asarray(
        np.isclose(found, expected, rtol=tolerance, atol=0) if tolerance else np.equal(found, expected)
    )

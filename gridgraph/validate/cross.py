"""Cross-validation: put one question to every engine and kernel, and check them against the rule."""

from __future__ import annotations

import time
from dataclasses import dataclass
from typing import NamedTuple

from gridgraph._util import limits
from gridgraph._util.columns import text_table
from gridgraph._util.words import count, format_cost, format_shape
from gridgraph.engines import engine_for
from gridgraph.engines.native.engine import forced_kernels
from gridgraph.engines.on_demand import OnDemandEngine
from gridgraph.engines.query import OnDemandQuery, Query, SuccessorsQuery, TourQuery
from gridgraph.engines.tours import quickest_query
from gridgraph.errors import LimitError
from gridgraph.grid import Grid
from gridgraph.grid.places import Places
from gridgraph.prepared import Rules
from gridgraph.rule import Cost
from gridgraph.validate.reached import Audit
from gridgraph.validate.referees import MachineReferee, Referee, SuccessorsReferee
from gridgraph.validate.tours import TourReferee

_HEADER = ("engine", "answer", "ms")
NETWORKX_SIZE = 600_000  # Nodes and possible edges that networkx finishes in a few seconds.
_BYTES_PER_NODE = 100  # Two engines' fields, and the certificate's tight edges.
_BYTES_PER_REACHED_NODE = 1500  # The certificate keeps them, and its later arrivals, as Python objects.


class EngineRun(NamedTuple):
    """What one engine or kernel answered, or why it was left out."""

    name: str
    answer: Cost | None = None
    seconds: float = 0  # For the answer alone, with any graph that it needed.
    left_out: str | None = None
    chosen: bool = False  # Is it the kernel that the native engine used?


@dataclass(frozen=True)
class Validation:
    """The report of `cross_validate`. It prints as a table."""

    rule: str
    shape: tuple[int, ...]  # The grid's, and then the number of states.
    runs: tuple[EngineRun, ...]
    faults: tuple[str, ...]  # Each says who is wrong, or who differs, and at which node first.
    caveats: tuple[str, ...] = ()  # What the certificate had to take on trust.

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
        return [
            (f"{name} (chosen)" if chosen else name, format_cost(answer), f"{seconds * 1000:.2f}")
            for name, answer, seconds, left_out, chosen in self.runs
            if not left_out
        ]

    def _notes(self) -> list[str]:
        left_out = [f"{run.name.strip()} was left out: {run.left_out}" for run in self.runs if run.left_out]
        return [*left_out, *(self.caveats if self.ok else ()), *self._verdict()]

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
    max_states: int | None = None,
) -> Validation:
    """Solve on every engine and kernel, and check all that they return.

    Whole distance fields are compared, each route is replayed against the rule, and the certificate
    proves the distances optimal. networkx is left out of a large graph unless you `insist`.

    >>> import gridgraph as gg
    >>> report = gg.cross_validate(gg.Grid(["010", "010", "000"]), gg.BreakWalls(1))
    >>> report.ok, report.answer
    (True, 4)
    """
    query = quickest_query(grid, rule, start, goal, limit, max_states=max_states)
    on_demand = query if isinstance(query, OnDemandQuery) else None
    query = on_demand.with_table() if on_demand else query
    searched = query.leg if isinstance(query, TourQuery) else query
    by_successors = isinstance(searched, SuccessorsQuery)
    if by_successors and (fault := Audit(grid, query.rule, query.starts, query.goals).repeat_fault()):
        unsolved = EngineRun("native", left_out="such a rule has no answer")
        return Validation(repr(query.rule), (*grid.shape, 1), (unsolved,), (f"certificate: {fault}",))
    graph = searched.graph
    size = _BYTES_PER_REACHED_NODE if by_successors else _BYTES_PER_NODE
    limits.require_memory(size * graph.node_count, "cross-validation")
    referee = _referee_for(query)
    runs, faults = [], list(referee.certificate_faults())

    engines = {"native": engine_for("native", query)}
    engines |= {f"  {name} kernel": forced for name, forced in forced_kernels(query, "distance")}
    if on_demand and on_demand is not query:  # `distance` begins that way, whether or not it ends so.
        engines["  on demand"] = OnDemandEngine(on_demand, gives_way=False)
    engines["scipy"] = engine_for("scipy", query)
    searches = len(query.places) + 1 if isinstance(query, TourQuery) else 1
    if insist or searches * (graph.node_count + graph.edge_bound) <= NETWORKX_SIZE:
        engines["networkx"] = engine_for("networkx", query)

    chosen = None
    for name, engine in engines.items():
        try:
            began = time.perf_counter()
            answer = engine.distance()
            seconds, chosen = time.perf_counter() - began, chosen or engine.kernel
            faults += [f"{name.strip()}: {fault}" for fault in referee.engine_faults(engine, answer)]
        except LimitError as refusal:
            if name == "native":
                raise
            runs.append(EngineRun(name, left_out=str(refusal)))
        else:
            runs.append(EngineRun(name, answer, seconds, chosen=name.strip() == f"{chosen} kernel"))
    if "networkx" not in engines:
        reason = (
            f"{searches * graph.node_count:,} nodes would take too long (insist=True or --insist runs it)"
        )
        runs.append(EngineRun("networkx", left_out=reason))
    return Validation(repr(query.rule), graph.shape, tuple(runs), tuple(faults), referee.caveats())


def _referee_for(query: Query) -> Referee:
    if isinstance(query, TourQuery):
        return TourReferee(query)
    return SuccessorsReferee(query) if isinstance(query, SuccessorsQuery) else MachineReferee(query)

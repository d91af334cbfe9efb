"""Put one question to every textbook approach and engine, and tabulate what each of them took."""

from __future__ import annotations

import math
import textwrap
import time
from dataclasses import dataclass
from functools import cache
from numbers import Real
from typing import NamedTuple

import numpy as np

from gridgraph._util import limits
from gridgraph._util.columns import text_table
from gridgraph._util.progress import progress_bar
from gridgraph._util.words import format_cost, format_shape
from gridgraph.comparison.approaches import LARGEST_ESTIMATE, Approach, approaches
from gridgraph.comparison.textbook import Result
from gridgraph.draw import html
from gridgraph.engines import engine_for
from gridgraph.engines.query import SuccessorsQuery, query_for
from gridgraph.errors import InputError, LimitError, brief, printable
from gridgraph.graph.base import Graph
from gridgraph.grid import Grid
from gridgraph.grid.places import Places
from gridgraph.prepared import Rules
from gridgraph.rule import Cost

MAX_WORK = 5_000_000  # States that a textbook solver expands in a few seconds.

_HEADER = ("approach", "answer", "nodes", "edges", "work", "peak queue", "ms")
_MOST_EDGES_COUNTED = 50_000_000
_REPEATS, _REPEAT_BELOW_SECONDS = 3, 0.1  # One short run is mostly noise.


class Measurement(NamedTuple):
    """One row of a comparison. A count that does not apply, or is not known, is None."""

    name: str
    status: str  # "finished"; "skipped" before it began; or "stopped" at `max_work`.
    answer: Cost | None = None
    nodes: int | None = None
    edges: int | None = None
    work: float | None = None  # States expanded. For a skipped approach, an estimate.
    peak_queue: int | None = None
    seconds: float | None = None
    refusal: str | None = None  # The limit that an engine ran into.
    chosen: bool = False  # Is it the kernel that the native engine used?


@dataclass(frozen=True)
class Comparison:
    """The report of `compare`. It prints as a table, and `report[name]` is one of its trials."""

    title: str
    trials: tuple[Measurement, ...]  # The native engine is last.

    @property
    def answer(self) -> Cost | None:
        """The native engine's answer."""
        return self.trials[-1].answer

    @property
    def dissenters(self) -> tuple[str, ...]:
        """The approaches that finished with another answer."""
        finished = (trial for trial in self.trials if trial.status == "finished")
        return tuple(trial.name for trial in finished if not _same(trial.answer, self.answer))

    @property
    def ok(self) -> bool:
        return not self.dissenters

    def __bool__(self) -> bool:
        return self.ok

    def __getitem__(self, name: str) -> Measurement:
        trials = {trial.name: trial for trial in self.trials}
        if name not in trials:
            raise InputError(f"{brief(name)} is not one of the approaches: {', '.join(trials)}")
        return trials[name]

    def to_text(self, width: int | None = None) -> str:
        """The table, in at most `width` columns."""
        title, *notes = (
            textwrap.fill(line, width) if width else line for line in (self.title, *self._notes())
        )
        return "\n".join([title, text_table(_HEADER, list(map(_cells, self.trials)), width), *notes])

    def _notes(self) -> list[str]:
        notes = [f"{trial.name}: {trial.refusal}" for trial in self.trials if trial.refusal]
        unfinished = [trial for trial in self.trials if trial.status != "finished"]
        if any(not trial.refusal for trial in unfinished):
            notes.append("To allow more work, raise --max-work (max_work= in Python).")
        if self.dissenters:
            return [*notes, f"FAILED: the native engine's answer differs from: {', '.join(self.dissenters)}"]
        finished = len(self.trials) - len(unfinished)
        return [*notes, f"OK: all {finished} that finished agree" if finished > 1 else "Only one finished."]

    def __repr__(self) -> str:
        return self.to_text()

    def _repr_html_(self) -> str:
        return html.report(self.title, _HEADER, list(map(_cells, self.trials)), self._notes())


def compare(
    grid: Grid,
    rule: Rules,
    start: Places | None = None,
    goal: Places | None = None,
    *,
    max_work: float = MAX_WORK,
    max_states: int | None = None,
    progress: bool = False,
) -> Comparison:
    """Run every textbook approach and engine that applies, and report each one's answer, work and time.

    An approach that could take longer than expanding `max_work` states in Python is skipped.

    >>> import gridgraph as gg
    >>> report = gg.compare(gg.Grid(["010", "010", "000"]), gg.BreakWalls(1))
    >>> report.ok, report.answer, report["BFS over layers"].nodes
    (True, 4, 18)
    """
    if not (isinstance(max_work, Real) and max_work >= 0):
        raise InputError(f"max_work must be a number that is not negative, not {brief(max_work)}")
    query = query_for(grid, rule, start, goal, max_states=max_states)
    native = engine_for("native", query)
    native.distance()  # A bad question is refused here, before any long work.

    @cache
    def reachable_nodes() -> int:
        if isinstance(query, SuccessorsQuery):
            return query.graph.node_count
        return int(np.count_nonzero(np.isfinite(engine_for("native", query).state_fields())))

    entrants, trials = list(approaches(query, max_work)), []
    with progress_bar("Comparing", len(entrants), progress) as advance:
        for approach in entrants:
            trial = _measure(approach, max_work)
            if approach.exhaustive and trial.status == "finished":
                trial = trial._replace(work=reachable_nodes())
            trial = trial._replace(chosen=trial.name == f"{native.kernel} kernel")
            trials.append(trial._replace(nodes=_nodes(approach.graph), edges=_edges(approach.graph)))
            advance(1)
    return Comparison(printable(f"{query.rule!r} on {format_shape(grid.shape)} cells"), tuple(trials))


def _measure(approach: Approach, max_work: float) -> Measurement:
    if approach.estimate * approach.pace > max_work:
        return Measurement(approach.name, "skipped", work=approach.estimate)
    seconds = math.inf
    try:
        for _ in range(_REPEATS):
            run = approach.prepare()
            began = time.perf_counter()
            result = run()
            seconds = min(seconds, time.perf_counter() - began)
            if seconds > _REPEAT_BELOW_SECONDS:
                break
    except LimitError as refusal:
        return Measurement(approach.name, "skipped", work=approach.estimate or None, refusal=str(refusal))
    if not isinstance(result, Result):
        return Measurement(approach.name, "finished", result, seconds=seconds)
    status = "finished" if result.finished else "stopped"
    return Measurement(
        approach.name,
        status,
        result.cost,
        work=result.expanded,
        peak_queue=result.peak_queue,
        seconds=seconds,
    )


def _nodes(graph: Graph | None) -> int | None:
    return None if graph is None else graph.node_count


def _edges(graph: Graph | None) -> int | None:
    return None if graph is None or graph.edge_bound > _MOST_EDGES_COUNTED else graph.edge_count


def _same(first: Cost | None, second: Cost | None) -> bool:
    if isinstance(first, float) and isinstance(second, float):
        return math.isclose(first, second, rel_tol=limits.REAL_TOLERANCE)
    return first == second


def _cells(trial: Measurement) -> list[str]:
    answer = format_cost(trial.answer) if trial.status == "finished" else trial.status
    counts = trial.nodes, trial.edges, trial.work, trial.peak_queue
    nodes, edges, work, peak = ("" if number is None else f"{number:,}" for number in counts)
    if trial.status == "skipped" and trial.work:
        work = f"{'>' if trial.work >= LARGEST_ESTIMATE else '~'}{trial.work:.1e}"
    ms = None if trial.seconds is None else trial.seconds * 1000
    return [
        trial.name + " (chosen)" * trial.chosen,
        answer,
        nodes,
        edges,
        work,
        peak,
        "" if ms is None else f"{ms:,.2f}",
    ]

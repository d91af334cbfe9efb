"""The figures beside the picture: the ties, whether the engines agree, and the work of a search."""

from __future__ import annotations

import math
from decimal import Decimal

import numpy as np

import gridgraph as gg
from gridgraph.errors import LimitError
from gridgraph.explorer.answers.formulation import MAX_EDGES, Formulation
from gridgraph.explorer.wire import Message

_MOST_NODES_VALIDATED = 100_000  # Unless the user insists.
_MOST_TEXTBOOK_WORK = 300_000


def ties(asked: Formulation) -> Message:
    best = gg.best_routes(*asked.question, max_states=asked.most_states)
    if best is None:
        return {"count": "0", "cells": None}
    if best.count == math.inf:
        written = "Endlessly many"
    else:
        written = f"{best.count:,}" if best.count < 10**12 else f"{Decimal(best.count):.3e}"
    return {"count": written, "cells": best.cells.astype(np.uint8)}


def agreement(asked: Formulation, insist: bool = False) -> Message:
    if not insist and _is_large(asked):
        return {"ran": False}
    report = gg.cross_validate(*asked.question, max_states=asked.most_states)
    engines = [
        run.name for run in report.runs if not run.left_out and run.name in ("native", "scipy", "networkx")
    ]
    return {"ran": True, "ok": report.ok, "engines": engines, "report": str(report)}


def _is_large(asked: Formulation) -> bool:
    try:
        return asked.graph.node_count > _MOST_NODES_VALIDATED
    except LimitError:
        return True


def size(asked: Formulation) -> Message:
    """The graph's size, and the work of a search that stops at the goal: in all, and on each cell."""
    graph, work = asked.graph, np.zeros(asked.board.grid.codes.size, np.int32)
    for field in asked.fields.values():
        work += field <= asked.horizon
    return {
        "states": len(graph.states),
        "nodes": graph.node_count,
        "edges": graph.edge_count if graph.edge_bound <= MAX_EDGES else None,
        "settled": int(work.sum()),
        "mostOnCell": int(work.max()),
        "work": work,
    }


def approaches(asked: Formulation) -> Message:
    """The textbook approaches and the engines, without the native engine's separate kernels."""
    report = gg.compare(*asked.question, max_work=_MOST_TEXTBOOK_WORK, max_states=asked.most_states)
    rows = [
        {
            "name": trial.name,
            "work": trial.work if trial.status == "finished" else None,
            "ms": trial.seconds * 1000 if trial.status == "finished" and trial.seconds else None,
        }
        for trial in report.trials
        if not trial.name.endswith("kernel")
    ]
    return {"rows": rows}

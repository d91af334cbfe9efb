"""What the page can ask about a formulation. Each answer is the library's, in a form to draw."""

from __future__ import annotations

import math
from collections.abc import Callable
from decimal import Decimal
from itertools import groupby, islice
from typing import Any

import numpy as np

import gridgraph as gg
from gridgraph._util.arrays import AnyArray, Ints
from gridgraph._util.words import count, rounded
from gridgraph.draw import trail
from gridgraph.draw.names import state_titles
from gridgraph.errors import LimitError
from gridgraph.explorer.curve import curve
from gridgraph.explorer.formulation import MAX_EDGES, Formulation
from gridgraph.explorer.savings import savings
from gridgraph.explorer.wire import Message
from gridgraph.graph.base import Exit
from gridgraph.grid.places import cell_at, position_of
from gridgraph.meter import Meter

_MOST_LAYERS, _MOST_NODES_SENT = 12, 4_000_000  # On one page of layers.
_MOST_NAMED = 24  # States of a route or a cell, and edges of a node.
_MOST_WAVES = 100_000
_MOST_NODES_VALIDATED = 100_000  # Unless the user insists.
_MOST_TEXTBOOK_WORK = 300_000


def route(asked: Formulation) -> Message:
    """A leg is a run of cells in one state. It is given as its length, and its index in `states`.

    `jumps` has a flag for each move, and `wraps` has the (dr, dc) of each move that crosses an edge.
    """
    if (found := asked.route) is None:
        return {"found": False}
    shape = found.grid.shape
    cells = _flat(shape, found.path)
    numbers = {state: number for number, state in enumerate(asked.route_states)}
    legs = np.array([(len(list(run)), numbers[state]) for state, run in groupby(found.states)], np.int32)
    entered = {"wall": found.broken, **found.entered}
    return {
        "found": True,
        "cost": _text(found.cost),
        "counts": [
            count(found.steps, "step"),
            *(Meter(name).title(len(cells)) for name, cells in entered.items() if len(cells)),
        ],
        "cells": cells,
        "broken": _flat(shape, found.broken),
        "jumps": trail.jumps(found).view(np.uint8),
        "wraps": {move: found.offsets[move, -2:].tolist() for move in trail.wrapping_moves(found).tolist()},
        "revisits": bool(np.bincount(cells).max() > 1),
        "legLengths": legs[:, 0],
        "legStates": legs[:, 1],
        "states": state_titles(asked.rule, asked.route_states[:_MOST_NAMED]),
        "stateCount": len(numbers),
    }


def layers(asked: Formulation, page: int = 0) -> Message:
    """One page of the states that are reached. If there are more, the route's come first."""
    fields = asked.fields
    size = max(1, min(_MOST_LAYERS, _MOST_NODES_SENT // asked.board.grid.codes.size))
    states = list(fields if len(fields) <= size else dict.fromkeys([*asked.route_states, *fields]))
    pages = max(1, math.ceil(len(states) / size))
    page = min(max(page, 0), pages - 1)
    highest = float(_narrow(max((each[each < math.inf].max() for each in fields.values()), default=0)))
    on_route = {state: number for number, state in enumerate(asked.route_states)}
    return {
        "count": len(states),
        "page": page,
        "pages": pages,
        "highest": highest,
        "layers": [
            {
                "index": asked.layers[state],
                "title": asked.titles[state],
                "costs": _compact(fields[state], highest),
                "routeState": on_route.get(state),
            }
            for state in states[page * size : (page + 1) * size]
        ],
    }


def search(asked: Formulation) -> Message:
    """The waves in which a search settles nodes, cheapest first: the cost of each, and the count so far."""
    settled = [_narrow(field[field <= asked.horizon]) for field in asked.fields.values()]
    costs, counts = np.unique(np.concatenate([_narrow([]), *settled]), return_counts=True)
    kept = np.linspace(0, len(costs) - 1, min(len(costs), _MOST_WAVES)).round().astype(np.intp)
    return {"costs": costs[kept], "settled": counts.cumsum()[kept].astype(np.int32)}


def inspect(asked: Formulation, cell: int) -> Message:
    """A cell's cost in each state in which it is reached, cheapest first, and the edges that leave it."""
    grid = asked.board.grid
    position = position_of(grid.shape, cell)
    costs = {state: field[cell] for state, field in asked.fields.items() if field[cell] < math.inf}
    states = sorted(costs, key=costs.__getitem__)[:_MOST_NAMED]
    notes = [f"And {count(len(costs) - len(states), 'more state')}."] * (len(costs) > len(states))
    nodes: list[Message] = [
        {"layer": asked.layers[state], "title": asked.titles[state], "cost": _text(costs[state]), "edges": []}
        for state in states
    ]
    try:
        for node, state in zip(nodes, states, strict=True):
            edges = [_edge(asked, each) for each in islice(asked.exits(position, state), _MOST_NAMED + 1)]
            node.update(edges=edges[:_MOST_NAMED], hasMore=len(edges) > _MOST_NAMED)
    except LimitError as refusal:
        notes.append(f"No edges are shown: {refusal}.")
    numbers = [f"{name} {_text(array[position])}" for name, array in asked.board.numbers.items()]
    return {"cell": cell, "numbers": numbers, "nodes": nodes, "notes": notes}


def _edge(asked: Formulation, move: Exit) -> Message:
    *position, state = asked.graph.locate(move.head)
    cell = cell_at(asked.board.grid.shape, tuple(position))
    return {
        "cell": cell,
        "layer": asked.layers[state],
        "title": asked.titles[state],
        "weight": _text(move.cost),
    }


def ties(asked: Formulation) -> Message:
    best = gg.best_routes(*asked.question, max_states=asked.most_states)
    if best is None:
        return {"count": "0", "cells": None}
    if best.count == math.inf:
        written = "endless"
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


QUESTIONS: dict[str, Callable[..., Message]] = {
    answer.__name__: answer
    for answer in (route, layers, search, inspect, ties, curve, agreement, savings, size, approaches)
}


def _text(cost: Any) -> str:
    return rounded(cost if isinstance(cost, int) else float(cost), ",")


def _flat(shape: tuple[int, ...], positions: Ints) -> AnyArray:
    return np.asarray(np.ravel_multi_index(tuple(positions.T), shape), np.int32)


def _narrow(costs: Any) -> AnyArray:
    """As float32, which is enough to draw. A huge cost stays finite, since inf means unreached."""
    with np.errstate(over="ignore"):
        narrow: AnyArray = np.array(costs, np.float32)
    narrow[np.isinf(narrow) & np.isfinite(costs)] = np.finfo(np.float32).max
    return narrow


def _compact(costs: AnyArray, highest: float) -> AnyArray:
    """In two bytes each, if that loses nothing. The page takes any value past `highest` as unreached."""
    unreached = np.iinfo(np.uint16).max
    if highest < unreached:
        capped = np.minimum(costs, unreached)
        if np.array_equal(whole := capped.astype(np.uint16), capped):
            return np.asarray(whole)
    return _narrow(costs)

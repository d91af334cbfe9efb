"""The least cost of every node, as layers and as the waves of a search."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from gridgraph._util.arrays import AnyArray
from gridgraph.explorer.answers.formulation import Formulation
from gridgraph.explorer.answers.marks import marks_along
from gridgraph.explorer.wire import Message

_MOST_LAYERS, _MOST_NODES_SENT = 12, 4_000_000  # On one page of layers.
_MOST_WAVES = 100_000


def layers(asked: Formulation, page: int | None = None) -> Message:
    """One page of the states that are reached, in their own order. The usual one has the start."""
    fields, states = asked.fields, list(asked.fields)
    size = max(1, min(_MOST_LAYERS, _MOST_NODES_SENT // asked.board.grid.codes.size))
    pages = max(1, math.ceil(len(states) / size))
    pages_of_route = [asked.layers[state] // size for state in asked.route_states]
    page = next(iter(pages_of_route), 0) if page is None else min(max(page, 0), pages - 1)
    shown = states[page * size : (page + 1) * size]
    marks = marks_along(asked.rule, [*asked.route_states, *shown], asked.board.grid)
    highest = float(_narrow(max((each[each < math.inf].max() for each in fields.values()), default=0)))
    on_route = {state: number for number, state in enumerate(asked.route_states)}
    return {
        "count": len(states),
        "page": page,
        "pages": pages,
        "pagesOfRouteStates": np.array(pages_of_route, np.int32),
        "isCut": asked.limit is not None,
        "highest": highest,
        "layers": [
            {
                "index": asked.layers[state],
                "title": asked.titles[state],
                "costs": _compact(fields[state], highest),
                "routeState": on_route.get(state),
                "marks": marks[state],
            }
            for state in shown
        ],
    }


def search(asked: Formulation) -> Message:
    """The waves in which a search settles nodes, cheapest first: the cost of each, and the count so far."""
    settled = [_narrow(field[field <= asked.horizon]) for field in asked.fields.values()]
    costs, counts = np.unique(np.concatenate([_narrow([]), *settled]), return_counts=True)
    kept = np.linspace(0, len(costs) - 1, min(len(costs), _MOST_WAVES)).round().astype(np.intp)
    return {"costs": costs[kept], "settled": counts.cumsum()[kept].astype(np.int32)}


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

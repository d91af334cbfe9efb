"""One cell: its cost in each state, and its edges."""

from __future__ import annotations

import math
from itertools import islice

from gridgraph._util.words import count
from gridgraph.errors import LimitError
from gridgraph.explorer.answers.formulation import Formulation, cost_text
from gridgraph.explorer.wire import Message
from gridgraph.graph.base import Exit
from gridgraph.grid.places import cell_at, position_of

_MOST_STATES, _MOST_EDGES = 200, 24


def inspect(asked: Formulation, cell: int) -> Message:
    """A cell's cost in each state in which it is reached, cheapest first, and the edges that leave it."""
    grid = asked.board.grid
    position = position_of(grid.shape, cell)
    costs = {state: field[cell] for state, field in asked.fields.items() if field[cell] < math.inf}
    states = sorted(costs, key=costs.__getitem__)[:_MOST_STATES]
    notes = [f"And {count(len(costs) - len(states), 'more state')}."] * (len(costs) > len(states))
    nodes: list[Message] = [
        {
            "layer": asked.layers[state],
            "title": asked.titles[state],
            "cost": cost_text(costs[state]),
            "edges": [],
        }
        for state in states
    ]
    try:
        for node, state in zip(nodes, states, strict=True):
            edges = [_edge(asked, each) for each in islice(asked.exits(position, state), _MOST_EDGES + 1)]
            node.update(edges=edges[:_MOST_EDGES], hasMore=len(edges) > _MOST_EDGES)
    except LimitError as refusal:
        notes.append(f"No edges are shown: {refusal}.")
    numbers = [f"{name} {cost_text(grid.data[name][position].item())}" for name in grid.legend.numbers]
    return {"cell": cell, "numbers": numbers, "nodes": nodes, "notes": notes}


def _edge(asked: Formulation, move: Exit) -> Message:
    *position, state = asked.graph.locate(move.head)
    cell = cell_at(asked.board.grid.shape, tuple(position))
    return {
        "cell": cell,
        "layer": asked.layers[state],
        "title": asked.titles[state],
        "weight": cost_text(move.cost),
    }

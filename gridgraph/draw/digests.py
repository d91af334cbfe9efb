"""A state graph and a transition table, as short tables for the terminal and for notebooks."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from gridgraph._util.arrays import AnyArray, Ints
from gridgraph._util.columns import text_table
from gridgraph._util.words import count, one_line, rounded
from gridgraph.draw import html
from gridgraph.draw.names import state_titles
from gridgraph.draw.transitions import Transitions, caveats, listed
from gridgraph.errors import brief
from gridgraph.machines.table import Table

if TYPE_CHECKING:
    from gridgraph.graph.base import Graph

_MOST_ROWS = 24
_MOST_COUNTED = 1_000_000  # Nodes or edges. Looking at a larger graph must not compile it.


class Digest(NamedTuple):
    """A table with a line above it and notes below."""

    title: str
    columns: dict[str, list[str]]
    left: int  # So many columns hold words, and the rest numbers.
    notes: list[str]

    def text(self) -> str:
        return "\n".join(
            (self.title, text_table(list(self.columns), self._rows(), left=self.left), *self.notes)
        )

    def html(self) -> str:
        return html.report(self.title, list(self.columns), self._rows(), self.notes, self.left)

    def _rows(self) -> list[Sequence[str]]:
        return list(zip(*self.columns.values(), strict=True))


def graph_digest(graph: Graph) -> Digest:
    """A row for each layer."""
    title, states = f"{type(graph).__name__}: {graph.summary()}", graph.states[:_MOST_ROWS]
    words = {"state": list(map(_code, states))}
    if any(meanings := state_titles(graph.rule, states)):
        words["meaning"] = meanings
    notes = [f"... and {count(len(graph.states) - len(states), 'more state')}."] * (
        len(graph.states) > len(states)
    )
    if graph.node_count > _MOST_COUNTED or graph.edge_bound > _MOST_COUNTED:
        return Digest(
            title, words, len(words), [*notes, "It is too large to count its edges here; see .edge_count."]
        )

    matrix, layers = graph.to_scipy().tocoo(), graph.node_layers()
    tails, heads, linked = layers[matrix.row], layers[matrix.col], layers[np.union1d(matrix.row, matrix.col)]
    shown = range(len(states))
    exits = [heads[(tails == layer) & (heads != layer)] for layer in shown]
    if any(map(len, exits)):
        words["leads to"] = [_destinations(graph, np.unique(onward)) for onward in exits]
    numbers = {
        "nodes with edges": [f"{np.sum(linked == layer):,}" for layer in shown],
        "edges within": [f"{np.sum((tails == layer) & (heads == layer)):,}" for layer in shown],
        "edges out": [f"{len(onward):,}" for onward in exits],
        "weights": [_span(matrix.data[tails == layer]) for layer in shown],
    }
    return Digest(f"{title}, {count(matrix.nnz, 'edge')}", words | numbers, len(words), notes)


def _code(state: Hashable) -> str:
    return one_line(brief(state))


def _destinations(graph: Graph, layers: Ints) -> str:
    names = ["portals" if layer < 0 else _code(graph.states[layer]) for layer in layers]
    return ", ".join(names) if len(", ".join(names)) <= 24 else count(len(names), "layer")


def _span(weights: AnyArray) -> str:
    ends = (weights.min(), weights.max()) if len(weights) else ()
    return " to ".join(dict.fromkeys(rounded(float(end)) for end in ends))


def table_digest(table: Table) -> Digest:
    """A row for each outcome of each state, with the moves and the cells that give it."""
    sizes = (
        count(len(table.states), "state"),
        count(len(table.moves), "move"),
        count(len(table.cells), "kind"),
    )
    titles = [title or "no state" for title in state_titles(table.rule, table.states)]
    rows = list(islice(_transition_rows(table, titles), _MOST_ROWS + 1))
    header = "state", "from", "move", "into", "next state", "cost"
    columns = {name: [row[at] for row in rows[:_MOST_ROWS]] for at, name in enumerate(header)}
    if table.next_state.shape[1] == 1:
        del columns["from"]
    if len(table.states) == 1:
        del columns["state"], columns["next state"]
    notes = [
        "... and more; see .next_state and .cost_index."
        if rows[_MOST_ROWS:]
        else "No other move is allowed.",
        *caveats(table, table.fitted.has_weight),
    ]
    if not table.accepting.all():
        ends = [titles[state] for state in np.flatnonzero(table.accepting)]
        notes.append(f"A route may end only in: {listed(ends, '; ') or 'no state'}.")
    return Digest(f"Table: {', '.join(sizes)} of cell", columns, len(columns) - 1, notes)


def _transition_rows(table: Table, titles: list[str]) -> Iterator[tuple[str, ...]]:
    transitions = Transitions(table)
    for state, title in enumerate(titles):
        for here, moves, _, there, onward, cost in transitions.leaving(state):
            yield title, here, moves, there, "the same" if onward == state else titles[onward], rounded(cost)

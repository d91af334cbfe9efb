"""Fault: what is wrong with a graph, and the phrases that its advice is made of."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from gridgraph._util.words import rounded
from gridgraph.checker.graphs.built import named
from gridgraph.grid import Position
from gridgraph.rule import Cost

_MOST_NAMED = 4


class Fault(NamedTuple):
    mistake: str | None
    advice: str
    edge: tuple[Any, ...] | None = None  # Its nodes. A missing edge's head is None.
    ends: tuple[Position, Position] | None = None  # The cells of its tail and its head.
    path: Sequence[Position] = ()  # The graph's route, if the fault is on that and not on a right one.


def doubt_about_state(tail: Any, states: str, stop: int) -> str:
    """Past the first move, only the route says which state a node has."""
    if not states or stop < 2:
        return ""
    return f" If {named(tail)} is not meant to have that state, an earlier edge leads to the wrong node."


def the_edge(nodes: Sequence[Any]) -> str:
    return f"The {'edge' if len(nodes) == 2 else 'edges'} {named(*nodes)}"


def cost_in_words(cost: Cost) -> str:
    return rounded(cost, digits=12)


def any_of(words: list[str]) -> str:
    words = list(dict.fromkeys(words))
    more = len(words) - _MOST_NAMED
    return " or ".join(words[:_MOST_NAMED]) + (f" or {more:,} more" if more > 0 else "")

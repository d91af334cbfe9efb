"""The interface of an engine."""

from typing import Generic, TypeVar

import numpy as np

from gridgraph._util import limits
from gridgraph._util.arrays import AnyArray, Floats
from gridgraph.engines.query import MachineQuery, Query
from gridgraph.errors import LimitError
from gridgraph.route import Route
from gridgraph.rule import Cost

Curve = list[tuple[int, Cost]]
_Query = TypeVar("_Query", bound=Query, covariant=True)


class InexactError(LimitError):
    """A whole cost has grown too large for a search that adds in float64."""


class Engine(Generic[_Query]):
    """Answers one query. Whatever lies past the query's limit counts as unreached."""

    kernel: str | None = None  # The one that gave the last answer, if the engine chooses among kernels.

    def __init__(self, query: _Query) -> None:
        self.query = query

    def distance(self) -> Cost | None:
        """The least cost from a start to a goal, in a state that the rule accepts."""
        raise NotImplementedError

    def route(self) -> Route | None:
        """A route of that cost. If moves can be free, it has the fewest moves of any such route."""
        raise NotImplementedError

    def field(self) -> Floats:
        """For each cell, the least cost from a start over the accepted states."""
        raise NotImplementedError

    def state_fields(self) -> Floats:
        """For each state of the query's graph and each cell, the least cost from a start."""
        raise NotImplementedError

    def cost_to_go(self) -> Floats:
        """For each of those states and each cell, the least cost onward to a goal."""
        raise NotImplementedError

    def curve(self) -> Curve | None:
        """(budget, cost) for each budget at which the cost falls, or None if no one search gives that."""
        raise NotImplementedError

    def distances(self, stack: AnyArray | None = None) -> Floats | None:
        """The distance from each start to its own goal, or None if it must be asked for one at a time.

        With the kinds of a `stack` of grids, each pair is on its own grid, and one pair can serve them all.
        """
        return None


def exact_cost(query: Query, cost: float) -> Cost:
    """An answer that was added up in float64, as an int if every cost is whole."""
    if not query.whole:
        return cost
    if cost > limits.MAX_FLOAT_COST:
        has_weights = isinstance(query, MachineQuery) and query.prepared.weights
        others = "the networkx engine" if has_weights else "the native or the networkx engine"
        raise InexactError(
            f"the cost is past {limits.MAX_FLOAT_COST:,}, where float64 is no longer exact; use {others}"
        )
    return int(cost)


def without_impossible(query: MachineQuery, costs_to_go: Floats) -> Floats:
    """Clear the goal nodes that no traveller could be on. No edge leads from any other such node."""
    goals = np.unravel_index(query.goals, query.grid.shape)
    states, which = np.nonzero(~query.prepared.explicit.possible[:, query.grid.kinds[goals]])
    costs_to_go[(states, *(axis[which] for axis in goals))] = np.inf
    return costs_to_go

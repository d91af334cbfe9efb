"""The interface of an engine."""

from abc import ABC, abstractmethod

import numpy as np

from gridgraph._util.arrays import AnyArray, Floats, Ints
from gridgraph.engines.query import Query
from gridgraph.route import Route
from gridgraph.rule import Cost


class Engine(ABC):
    """Answers one query. Whatever lies past the query's limit counts as unreached."""

    def __init__(self, query: Query) -> None:
        self.query = query

    @abstractmethod
    def distance(self) -> Cost | None:
        """The least cost from a start to a goal, in a state that the rule accepts."""

    @abstractmethod
    def route(self) -> Route | None:
        """A route of that cost."""

    @abstractmethod
    def field(self) -> Floats:
        """[row, col]: the least cost from a start, over the accepted states."""

    @abstractmethod
    def state_fields(self) -> Floats:
        """[state, row, col]: the least cost from a start."""

    @abstractmethod
    def cost_to_go(self) -> Floats:
        """[state, row, col]: the least cost onward to a goal."""

    def _route(self, path: Ints, layers: AnyArray, cost_indices: AnyArray) -> Route:
        """The Route along `path`, whose moves have these entries of the query's table."""
        query, costs = self.query, self.query.table.costs
        if query.table.whole:
            cost: Cost = sum(
                costs[index] * uses for index, uses in enumerate(np.bincount(cost_indices).tolist())
            )
        else:
            cost = float(np.array(costs)[cost_indices].sum())
        if query.searched_rule is not query.rule:
            return Route(query.grid, cost, path)
        return Route(query.grid, cost, path, query.table.states, layers)

    def _goal_layers(self) -> Ints:
        return np.flatnonzero(self.query.table.accepting)

    def _without_impossible(self, fields: Floats) -> Floats:
        """Clear the cost to go of goal nodes that no traveller could be on."""
        rows, cols = self.query.goals.T
        possible = self.query.table.possible[:, self.query.grid.codes[rows, cols]]
        fields[:, rows, cols] = np.where(possible, fields[:, rows, cols], np.inf)
        return fields

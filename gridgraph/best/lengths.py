"""Of the cheapest routes, the shortest on the map.

If a diagonal costs what a side step does, a cheapest route can bow far out of the straight way. So ties
go to the least length, after the fewest moves if moves can be free.
"""

from __future__ import annotations

import math
from dataclasses import replace
from functools import lru_cache

import numpy as np

from gridgraph._util import limits
from gridgraph._util.lazy import lazy
from gridgraph.engines.query import Query
from gridgraph.route import Route
from gridgraph.rule import Cost
from gridgraph.tables.table import NOT_ALLOWED, Table


def length_of(route: Route) -> float:
    """The distance that a route covers on the map. A portal counts as 1."""
    return float(np.sqrt(np.square(route.offsets).sum(axis=1)).sum() + route.takes_portal.sum())


def lengths_can_tie(query: Query) -> bool:
    """Could moves of different lengths cost the same? Not if there is one length, or moves pay by length."""
    has_one_length, charges_by_length = _traits(query.rest_table.essence)
    if has_one_length:
        return False
    if query.has_free_moves or not charges_by_length:
        return True
    weights = query.weights
    return weights is not None and any(term.share != move.length / 2 for move, term in weights.terms.items())


@lru_cache(maxsize=64)
def _traits(table: Table) -> tuple[bool, bool]:
    """Do the moves that can be made have one length? And does the table charge by length?"""
    is_made = (table.next_state != NOT_ALLOWED).any(axis=(0, 1, 3))
    lengths = {move.length for move, made in zip(table.moves, is_made, strict=True) if made}
    return len(lengths) <= 1, _charges_by_length(table)


def _charges_by_length(table: Table) -> bool:
    """In each state and between each two kinds of cell, do all moves cost the same for a unit of length?"""
    lengths = np.array([move.length for move in table.moves])
    if not lengths.all():
        return False
    rates = np.array([*table.costs, np.nan], np.float64)[table.cost_index] / lengths[:, None]
    return not (np.fmax.reduce(rates, axis=2) > np.fmin.reduce(rates, axis=2) * (1 + limits.ROUNDING)).any()


class TolledQuery(Query):
    """A query in which each move also pays a toll: `per_move`, and `per_length` times its length."""

    def __init__(self, plain: Query, per_move: float, per_length: float, limit: Cost) -> None:
        super().__init__(plain.grid, plain.tabulator, limit=limit)
        self._plain, self._tolls = plain, (per_move, per_length)
        self.starts, self.goals, self.weights = plain.starts, plain.goals, plain.weights
        self.budget, self.has_layers = plain.budget, plain.has_layers
        self.rest_table = _with_tolls(plain.rest_table, *self._tolls)

    @lazy
    def table(self) -> Table:
        return _with_tolls(self._plain.table, *self._tolls)


@lru_cache(maxsize=16)
def _with_tolls(table: Table, per_move: float, per_length: float) -> Table:
    tolls = per_move + per_length * np.array([move.length for move in table.moves])
    allowed = table.next_state != NOT_ALLOWED
    totals = np.array([*table.costs, math.nan], np.float64)[table.cost_index] + tolls[:, None]
    cost_index = np.full(allowed.shape, NOT_ALLOWED, np.int32)
    costs, cost_index[allowed] = np.unique(totals[allowed], return_inverse=True)
    return replace(table, costs=tuple(costs.tolist()), cost_index=cost_index)

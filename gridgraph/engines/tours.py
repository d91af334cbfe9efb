"""How to search for a route that must visit some places, without a table of every set of them.

If the rest of the rule has no state, a best route goes from place to place by cheapest legs. A field from
each place gives those, and Held-Karp their order. A leg may pass other places: that only visits them early.
With a state, the sets are states like any other, and are tabulated whole or on demand.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import pairwise

import numpy as np

from gridgraph._util import limits
from gridgraph._util.arrays import AnyArray, Floats, Ints, unreached_field
from gridgraph._util.lazy import lazy
from gridgraph.engines import engine_for
from gridgraph.engines.base import Engine, InexactError
from gridgraph.engines.held_karp import HeldKarp
from gridgraph.engines.query import NOWHERE, MachineQuery, OnDemandQuery, Query, TourQuery, query_for
from gridgraph.graph.scope import Scope
from gridgraph.grid import Grid
from gridgraph.grid.places import Places
from gridgraph.machines.tabulate import Tabulator
from gridgraph.prepared import Rules, marked_for
from gridgraph.route import Route
from gridgraph.rule import Cost, Rule

_MAX_FLOAT32_COST = 2**24
_MOVE_OVER_LENGTH = 2.0**20  # What a move counts for in a tie, beside a unit of length.


def quickest_query(
    grid: Grid,
    rule: Rules,
    start: Places | None = None,
    goal: Places | None = None,
    limit: Cost | None = None,
    max_states: int | None = None,
    searches: int = 1,
) -> Query:
    """As `query_for`, for a caller that wants a distance, a route or a field, and so not every state."""
    given = rule.rule if isinstance(rule, Tabulator) else rule
    errands = given._split_errands(grid) if isinstance(given, Rule) and isinstance(grid, Grid) else None
    if errands:
        leg = query_for(grid, errands.rest, start, goal, limit, max_states, searches)
        if isinstance(leg, OnDemandQuery) and leg.ground.draft.has_one_state():
            leg = leg.with_table()
        if (
            isinstance(leg, MachineQuery)
            and len(leg.prepared.machine.states) == 1
            and not leg.prepared.machine.budget
        ):
            whole = errands.around(leg.rule)
            return TourQuery(Scope(marked_for(grid, whole), whole, leg.starts, leg.limit), leg, errands)
    return query_for(grid, rule, start, goal, limit, max_states, searches)


class TourEngine(Engine[TourQuery]):
    """Finds the legs on the engine of this name.

    A stop is the index of a place. One past the last stands for the starts or the goals.
    """

    def __init__(self, query: TourQuery, name: str) -> None:
        super().__init__(query)
        self.name, self.needed, self.ends = name, query.errands.needed, len(query.places)
        self._direct = engine_for(name, query.leg)

    def distance(self) -> Cost | None:
        if self.needed == 0:
            return self._direct.distance()
        best = self._best(self._legs)
        return None if best is None else self._within_limit(best[0])

    def route(self) -> Route | None:
        return self.route_by(lambda leg: engine_for(self.name, leg).route())

    def route_by(
        self, find: Callable[[MachineQuery], Route | None], length: Callable[[Route], float] | None = None
    ) -> Route | None:
        """A best route, whose legs `find` gives. Ties go to the fewest free moves, and the least `length`."""
        best = self._best(self._legs) if self.needed else (self._direct.distance(), [])
        if best is None or best[0] is None or (cost := self._within_limit(best[0])) is None:
            return None
        order, counts_moves = best[1], self.query.leg.has_free_moves
        if order and (counts_moves or length) and self._legs.dtype != object:
            # NumPy orders complex numbers by their real parts, and then by their imaginary ones.
            ranked = self._legs.astype(np.complex128)
            for stops in np.argwhere(np.isfinite(self._legs)).tolist():
                if leg := find(self._between(*stops)):
                    tie = counts_moves * leg.steps * _MOVE_OVER_LENGTH + (length(leg) if length else 0)
                    ranked.imag[tuple(stops)] = tie
            _, order = self._best(ranked) or best
        legs = [find(self._between(*stops)) for stops in pairwise([self.ends, *order, self.ends])]
        return self._joined(cost, [leg for leg in legs if leg])

    def field(self) -> Floats:
        if self.needed == 0:
            return self._direct.field()
        field = unreached_field(self.query.grid.shape)
        if self.needed <= self.ends:
            for place, cost in enumerate(self._orders(self._legs).ending_at().tolist()):
                if cost < math.inf:
                    np.minimum(field, self._field_from(place) + float(cost), out=field)
        if (cutoff := self.query.leg.cutoff) is not None:
            field[field > min(cutoff, limits.MAX_TOTAL)] = np.inf
        return field

    @lazy
    def _legs(self) -> AnyArray:
        """[stop, stop]: each leg's cost, in the narrowest type that keeps whole sums exact."""
        if not self.query.whole:
            return self._table(self._row_by_field, np.float64)
        with suppress(InexactError):
            legs = self._table(self._row_by_field, np.float64)
            most = legs.max(initial=0, where=np.isfinite(legs)) * len(legs)
            if most <= limits.MAX_FLOAT_COST:
                return legs.astype(np.float32) if most <= _MAX_FLOAT32_COST else legs
        return self._table(self._exact_row, object)

    def _table(self, row_from: Callable[[int], AnyArray | list[Cost]], dtype: type) -> AnyArray:
        legs: AnyArray = np.full((self.ends + 1,) * 2, np.inf, dtype)
        legs[-1] = row_from(self.ends)
        for place in np.flatnonzero(legs[-1, :-1] < np.inf).tolist():
            legs[place] = row_from(place)
        return legs

    def _row_by_field(self, stop: int) -> Floats:
        field = self._field_from(stop).reshape(-1)
        return np.append(field[self.query.places], field[self.query.goals].min(initial=np.inf))

    def _exact_row(self, stop: int) -> list[Cost]:
        legs = (self._between(stop, to) for to in range(self.ends + 1))
        costs = (engine_for(self.name, leg).distance() for leg in legs)
        return [math.inf if cost is None else cost for cost in costs]

    def _field_from(self, stop: int) -> Floats:
        leg = self._between(stop, self.ends)
        return engine_for(self.name, leg.between(leg.starts, NOWHERE.cells)).field()

    def _between(self, stop: int, to: int) -> MachineQuery:
        query = self.query
        starts = query.starts if stop == self.ends else query.places[stop : stop + 1]
        return query.leg.between(starts, query.goals if to == self.ends else query.places[to : to + 1])

    def _orders(self, legs: AnyArray) -> HeldKarp:
        return HeldKarp(legs[-1, :-1], legs[:-1, :-1], self.needed)

    def _best(self, legs: AnyArray) -> tuple[Cost, list[int]] | None:
        """The least cost from the starts to the goals, and the places in order."""
        if np.count_nonzero((legs[-1, :-1] + legs[:-1, -1]).real < np.inf) < self.needed:
            return None
        orders = self._orders(legs)
        totals = orders.ending_at() + legs[:-1, -1]
        last = int(totals.argmin())
        cost = totals.item(last).real
        return (cost, orders.order(last)) if cost < math.inf else None

    def _within_limit(self, cost: Cost) -> Cost | None:
        cutoff = self.query.leg.cutoff
        if cutoff is not None and cost > cutoff:
            return None
        return int(cost) if self.query.whole else cost

    def _joined(self, cost: Cost, legs: list[Route]) -> Route:
        machine = self.query.leg.prepared.machine
        path = np.concatenate([legs[0].path[:1], *(leg.path[1:] for leg in legs)])
        moves = np.concatenate([leg._indices_among(machine.moves) for leg in legs])
        sets, layers = np.unique(list(self._visits(path)), return_inverse=True)
        states = [(self.query.errands.visited(bits), machine.states[0]) for bits in sets.tolist()]
        return Route(legs[0].grid, cost, path, states, layers, machine.moves, moves)

    def _visits(self, path: Ints) -> Iterator[int]:
        """For each position of a path, the places visited so far, as bits."""
        bits, visited = self.query.errands.bits, 0
        for position in path.tolist():
            visited |= bits.get(tuple(position), 0)
            yield visited

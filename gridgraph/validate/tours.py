"""The referee of a route that is found by legs.

The field from the starts, and that from each place, are certified against the rule inside. The best order is
then worked out again from those, with no code of the engine's.
"""

from __future__ import annotations

import math
import operator
from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate

import numpy as np

from gridgraph._util import interrupts
from gridgraph._util.arrays import Floats, first_position
from gridgraph.engines.base import Engine
from gridgraph.engines.query import Query, TourQuery
from gridgraph.route import Route
from gridgraph.rule import Cost
from gridgraph.validate.certificate import route_fault
from gridgraph.validate.referees import MachineReferee, Referee, close


class TourReferee(Referee):
    """Holds the field of the whole rule, which follows from the certified legs."""

    def __init__(self, query: TourQuery) -> None:
        super().__init__(query)
        self.leg, self.errands, places = query.leg, query.errands, query.places
        self.counts_steps = self.leg.has_free_moves and query.whole
        first = MachineReferee(self.leg)
        self.faults, self.field = list(first.certificate_faults()), first.field
        if self.errands.needed:
            arrivals, onward = first.field.reshape(-1)[places], {}
            legs = np.full((len(places),) * 2, np.inf)
            for place in np.flatnonzero(arrivals < np.inf).tolist():
                referee = MachineReferee(self.leg.between(places[place : place + 1], query.goals))
                self.faults += referee.certificate_faults()
                onward[place], legs[place] = referee.field, referee.field.reshape(-1)[places]
            self.field = np.full(query.grid.shape, np.inf)
            costs = _costs_by_last_place(arrivals, legs, self.errands.needed)
            for place, field in onward.items():
                np.minimum(self.field, costs[place] + field, out=self.field)
            if self.leg.cutoff is not None:
                self.field[self.field > min(self.leg.cutoff, 1e308)] = np.inf
        self.best = float(self.field.reshape(-1)[query.goals].min(initial=np.inf))
        self.field_tolerance = self._tolerance_for(self.field)
        self.counts_steps &= self.field_tolerance == 0  # Past float64, ties between orders are not broken.

    def certificate_faults(self) -> Iterator[str]:
        return iter(self.faults)

    def engine_faults(self, engine: Engine[Query], answer: Cost | None) -> Iterator[str]:
        if not close(math.inf if answer is None else float(answer), self.best, self.field_tolerance):
            yield f"its answer is {answer}, and the certified legs give {self.best:.15g}"
        if (differs := ~close(engine.field(), self.field, self.field_tolerance)).any():
            yield f"its field differs from what the certified legs give at {first_position(differs)}"
        yield from self._route_faults(engine.route(), answer)

    def _replay_fault(self, route: Route) -> str | None:
        leg, places = self.leg, frozenset(self.errands.places)
        claimed, inner = zip(*route.states, strict=True)
        visited = tuple(accumulate((places & {tuple(at)} for at in route.path.tolist()), operator.or_))
        if visited != claimed:
            return "its states are not the places that it has been on"
        if len(visited[-1]) < self.errands.needed:
            return f"it visits {len(visited[-1])} places, and not {self.errands.needed}"
        alone = replace(route, _state_list=inner, _layers=np.arange(len(inner)))
        return route_fault(leg.grid, leg.rule, leg.starts, leg.goals, alone, self.cost_tolerance)


def _costs_by_last_place(first: Floats, legs: Floats, count: int) -> Floats:
    """For each place, the least cost of visiting `count` different ones and that one last."""
    bits = 1 << np.arange(len(first))
    sets, costs = bits, np.where(np.eye(len(first), dtype=np.bool_), first, np.inf)  # [set, last place]
    for _ in range(min(count - 1, len(first))):
        larger = np.flatnonzero(np.bincount((sets[:, None] | bits)[sets[:, None] & bits == 0]))
        onward = np.full((len(larger), len(first)), np.inf)
        for place, bit in enumerate(bits):
            interrupts.check()
            lacks = sets & bit == 0
            onward[larger.searchsorted(sets[lacks] | bit), place] = (costs[lacks] + legs[:, place]).min(
                axis=1
            )
        sets, costs = larger, onward
    least: Floats = costs.min(axis=0, initial=np.inf)
    return least

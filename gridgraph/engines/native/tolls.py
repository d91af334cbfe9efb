"""Bounds for a budget, found by charging a toll in its place (Lagrangian relaxation).

Let each unit that is spent cost a toll, and drop the budget. That problem has only the rest of the
states, so it is cheap. A route within the budget pays at most `toll * budget` in tolls, so

    its cost >= the least tolled cost - toll * budget

With the toll at which the cheapest route spends about the whole budget, that bound is close to the answer.
It holds from every node on, so the label and frontier kernels can drop nearly all of their labels.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from gridgraph._util.arrays import Floats
from gridgraph.engines.native.buckets import cost_ahead
from gridgraph.engines.native.kernel import Ask
from gridgraph.engines.query import MachineQuery
from gridgraph.machines.transforms import with_toll
from gridgraph.prepared import Prepared
from gridgraph.route import Route
from gridgraph.rule import Cost

_MOST_PROBES = 24
_PROBES_BEFORE_DOUBT = 3
_MOST_SLACK = 2**19  # Tolls.
_FRACTIONS = 16  # With whole costs, a toll is a whole number of sixteenths, so that sums stay exact.
_FEW_TOLLS = 1.5  # Stop once no other toll could raise the bound by more than this many tolls.


class TolledRoute(NamedTuple):
    """A cheapest route under one toll. Its cost leaves the tolls out."""

    toll: float
    cost: Cost
    spent: int
    route: Route | None = None


class Tolls:
    """The search for a good toll, by trying a few."""

    def __init__(self, query: MachineQuery, ask: Ask, budget: int, first_toll: float = 0) -> None:
        self.query, self.ask, self.budget = query, ask, budget
        self.within: TolledRoute | None = None  # The last probe that kept to the budget,
        self.over: TolledRoute | None = None  # and the last that did not.
        self.toll: float = 0  # The one that has given the highest bound,
        self.bound = -math.inf  # and that bound.
        self.has_route = self._try_tolls(first_toll)  # If not, nothing keeps to the budget and the limit.

    @property
    def is_solved(self) -> bool:
        """Is `within` known to be the cheapest? It is if it pays no toll, or pays for the whole budget."""
        return self.within is not None and (self.within.toll == 0 or self.within.spent == self.budget)

    @property
    def most(self) -> Cost:
        """No answer is dearer than this."""
        cutoff = self.query.cutoff
        return min(self.within.cost if self.within else math.inf, math.inf if cutoff is None else cutoff)

    def ceilings(self) -> Iterator[float]:
        """Costs that rise from just above the bound to `most`, each twice as far above as the last."""
        slack = self.toll / 2
        while 0 < slack < _MOST_SLACK * self.toll and self.bound + 1.5 * slack < self.most:
            yield self.bound + slack
            slack *= 2
        yield self.most

    def cost_ahead(self, most: float) -> Floats:
        """For each node, the least tolled cost on to a goal, or inf if that is past `most`."""
        prepared = self.query.prepared
        return cost_ahead(
            prepared, prepared.machine.derived(with_toll, float(self.toll)), self.query.goals, most
        )

    def _try_tolls(self, toll: float | None) -> bool:
        for probes in range(_MOST_PROBES):
            is_in_doubt = probes == _PROBES_BEFORE_DOUBT and self.within is None
            if is_in_doubt and not self._can_keep_to_budget():
                return False
            if toll is None:
                break
            if (probe := self._probe(toll)) is None:
                return False
            if probe.spent > self.budget:
                self.over = probe
            else:
                self.within = probe
            self.bound, self.toll = max((self.bound, self.toll), (self._bound(probe, toll), toll))
            toll = None if self.is_solved else self._next_toll()
        return True

    def _can_keep_to_budget(self) -> bool:
        return self.ask(least_spending(self.query), "distance") is not None

    def _bound(self, probe: TolledRoute, toll: float) -> float:
        return probe.cost + toll * (probe.spent - self.budget)

    def _next_toll(self) -> float | None:
        """A guess at the toll that makes a route spend the budget, or None if one would gain too little."""
        over, within, wanted = self.over, self.within, self.budget + 1
        assert over is not None
        if within is None and over.toll == 0:
            return self._rounded(max(over.cost, 1) / math.sqrt(over.spent * wanted) / 4)
        if within is None:
            return self._rounded(over.toll * min(max((over.spent + 1) / wanted, 2), 16))
        # At this toll the two routes tie. No bound can be higher than what they give there.
        tie = (within.cost - over.cost) / (over.spent - within.spent)
        if self._bound(over, tie) - self.bound <= _FEW_TOLLS * tie:
            return None
        # What a route spends falls about as a power of the toll, which often gives a better guess.
        guess = within.toll * min(((within.spent + 1) / wanted) ** 0.6, 0.7) if over.toll == 0 else tie
        toll = self._rounded(max(guess, tie))
        return toll if over.toll < toll < within.toll else None

    def _rounded(self, toll: float) -> float:
        """A toll with few binary digits adds no rounding of its own."""
        if self.query.whole:
            return max(round(toll * _FRACTIONS), 1) / _FRACTIONS
        mantissa, exponent = math.frexp(toll)
        return math.ldexp(round(mantissa * 64) / 64, exponent)

    def _probe(self, toll: float) -> TolledRoute | None:
        query, prepared, machine = self.query, self.query.prepared, self.query.prepared.machine
        scale = _FRACTIONS if query.whole and not prepared.weights else 1
        limit = None if query.cutoff is None else (min(query.cutoff, 1e300) + toll * self.budget) * scale
        tolled = machine.derived(with_toll, round(toll * scale) if scale > 1 else float(toll), scale)
        route: Route | None = self.ask(query.on(prepared.under(tolled), limit), "any_route")
        if route is None:
            return None
        spent = route.spent(machine)
        cost = route.cost / scale - toll * spent
        untolled = replace(route, cost=round(cost) if query.whole else cost, _machine=machine)
        return TolledRoute(toll, untolled.cost, spent, untolled)


def least_spending(query: MachineQuery) -> MachineQuery:
    """The query whose distance is the least that any route within the budget spends, whatever it costs."""
    prepared, weights = query.prepared, query.prepared.weights
    if weights:
        # With a share of 0, a finite weight adds nothing, and any other still forbids its move.
        terms = {move: term._replace(share=0) for move, term in weights.terms.items()}
        weights = weights._replace(terms=terms, whole=True)
    counting = prepared.machine.derived(with_toll, 1, 0)
    return query.on(Prepared(prepared.grid, prepared.rule, counting, weights), prepared.budget)

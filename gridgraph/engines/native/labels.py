"""The adapter of the label kernel, which takes any machine, and keeps a budget apart from the states."""

from __future__ import annotations

import math

import numpy as np

from gridgraph._core.tables.labels import EXHAUSTED, FOUND, PAUSED, LabelSearch
from gridgraph._util import limits
from gridgraph._util.arrays import Floats, Ints, unreached_field
from gridgraph.engines.base import exact_cost
from gridgraph.engines.native import thresholds
from gridgraph.engines.native.buckets import goal_arguments, least_accepted, real_limit, require_room
from gridgraph.engines.native.kernel import Kernel, Question
from gridgraph.engines.native.plans.heuristic import find_heuristic
from gridgraph.engines.native.tolls import Tolls
from gridgraph.engines.query import MachineQuery
from gridgraph.errors import LimitError
from gridgraph.graph.layout import space_of
from gridgraph.grid.places import positions_of
from gridgraph.machines.machine import Machine
from gridgraph.machines.transforms import without_budget
from gridgraph.route import Route
from gridgraph.rule import Cost

_TO_THE_END = 2**62
_DEAREST_TO_TOLL = 2**24  # Tolled costs must stay exact in float64.


class LabelKernel(Kernel):
    name = "label"

    @classmethod
    def takes(cls, query: MachineQuery, question: Question) -> bool:
        return question not in ("curve", "pairs", "stack")

    def distance(self) -> Cost | None:
        found = self._reach_goal(tracing=False)
        return found.cost if isinstance(found, Route) else found

    def route(self) -> Route | None:
        found = self._reach_goal(tracing=True)
        return found if isinstance(found, Route) else None

    def field(self) -> Floats:
        prepared, machine = self.prepared, self.prepared.machine
        if (
            prepared.needs_layers
            and not self.forced
            and (rate := machine.derived(_most_spent_per_cost)) < math.inf
        ):
            # If the dearest of the best routes could not spend the budget, they are best within it too.
            unlimited = self.query.on(prepared.under(machine.derived(without_budget)), self.query.limit)
            field: Floats = self.ask(unlimited, "field")
            if _loosened(rate * field.max(where=field < math.inf, initial=0)) <= prepared.budget:
                return field
        return least_accepted(machine, self._fill(machine, self._start_nodes(machine)))

    @property
    def _is_real(self) -> bool:
        return self.prepared.weights is not None or not self.query.whole

    def _cost(self, search: LabelSearch) -> Cost:
        if not self._is_real:
            return search.cost
        return exact_cost(self.query, np.int64(search.cost).view(np.float64).item())  # It is a float's bits.

    def _reach_goal(self, tracing: bool) -> Route | Cost | None:
        """The best route, or if not `tracing` perhaps only its cost. Most searches end at the first try."""
        machine, search = self.prepared.machine, self._aimed(tracing)
        self._begin(search)
        nodes = self.query.grid.codes.size * len(machine.states)
        is_small = max(*machine.costs, machine.spends.max(), 0) <= _DEAREST_TO_TOLL
        can_toll = self.prepared.needs_layers and is_small and not machine.has_refills
        first_labels = thresholds.FIRST_LABELS + nodes // thresholds.NODES_PER_FIRST_LABEL
        outcome = search.run(first_labels if can_toll else _TO_THE_END)
        if outcome == PAUSED:
            del search
            return self._by_tolls(tracing)
        return self._found(search, outcome, tracing)

    def _by_tolls(self, tracing: bool) -> Route | Cost | None:
        """Search only where a route could cost less than a ceiling, and raise that until one is found."""
        query, tolls = self.query, Tolls(self.query, self.ask, self.prepared.budget)
        if not tolls.has_route:
            return None
        known = tolls.within.route if tolls.within else None
        must_count_moves = tracing and query.has_free_moves
        if must_count_moves or not tolls.is_solved:
            paid = tolls.toll * self.prepared.budget
            ahead = tolls.cost_ahead(_loosened(tolls.most + paid))
            for ceiling in tolls.ceilings():
                search = self._aimed(tracing, _loosened(ceiling))
                search.prune(ahead, tolls.toll, _loosened(ceiling + paid))
                self._begin(search)
                if search.run(_TO_THE_END) == FOUND:
                    return self._found(search, FOUND, tracing)
                del search
            return None
        return known if known and known.cost <= tolls.most else None

    def _found(self, search: LabelSearch, outcome: int, tracing: bool) -> Route | Cost | None:
        if outcome == EXHAUSTED:
            self._require_no_overflow(search)
            return None
        cost = self._cost(search)
        if not tracing:
            return cost
        nodes, moves = search.trace()
        return self._route_through(cost, nodes // len(self.prepared.machine.states), moves)

    def _aimed(self, tracing: bool, ceiling: float = math.inf) -> LabelSearch:
        query, machine = self.query, self.prepared.machine
        search = self._new_search(machine, tracing, ceiling)
        search.aim_at(*goal_arguments(query.grid, query.goals), machine.accepting.view(np.uint8))
        if tracing and query.has_free_moves:
            search.count_moves(0 if query.whole else limits.ROUNDING_BITS)
        # Weights only add to the costs, so the heuristic holds. Across a wrap or a portal it would not.
        is_flat = query.grid.wrap == (False, False) and not machine.has_portals
        if is_flat and len(query.goals) and (heuristic := machine.derived(find_heuristic)):
            goals = positions_of(query.grid.shape, query.goals)
            box = (*goals.min(axis=0).tolist(), *goals.max(axis=0).tolist())
            search.steer(box, tuple(heuristic.slopes.tolist()), heuristic.potential.astype(np.float64))
        return search

    def _begin(self, search: LabelSearch) -> None:
        if len(self.query.goals):
            search.begin(self._start_nodes(self.prepared.machine))

    def _fill(self, machine: Machine, origins: Ints) -> Floats:
        search = self._new_search(machine, tracing=False)
        costs = unreached_field((self.query.grid.codes.size * len(machine.states),))
        search.fill(costs)
        search.begin(origins)
        search.run(_TO_THE_END)
        self._require_no_overflow(search)
        return self._by_state(costs)

    def _new_search(self, machine: Machine, tracing: bool, ceiling: float = math.inf) -> LabelSearch:
        query = self.query
        cutoff = min(ceiling, math.inf if query.cutoff is None else query.cutoff)
        require_room(query.grid, machine, bytes_per_node=16)
        budget = self.prepared.budget if machine.budget and self.prepared.needs_layers else 0
        limits.require_at_most(budget, limits.MAX_SPENT, "units of budget", "count in larger units")
        if machine.budget and not self.prepared.needs_layers:
            machine = machine.derived(without_budget)
        space = space_of(self.prepared, machine, "real" if self._is_real else "whole")
        if self._is_real:
            limit = np.float64(real_limit(cutoff)).view(np.int64).item()
        else:
            limit = int(min(limits.MAX_NATIVE_COST, cutoff))
        return LabelSearch(space, budget, limit, self._is_real, tracing)

    def _require_no_overflow(self, search: LabelSearch) -> None:
        cutoff = self.query.cutoff
        if search.cut_short and not self._is_real and (cutoff is None or cutoff > limits.MAX_NATIVE_COST):
            raise LimitError(
                f"a cost is past the native engine's limit of {limits.MAX_NATIVE_COST:,}; "
                'use smaller costs, or engine="networkx", whose whole costs have no limit'
            )


def _most_spent_per_cost(machine: Machine) -> float:
    spends = machine.spends > 0
    with np.errstate(divide="ignore"):
        rates = machine.spends[spends] / np.array(machine.costs, np.float64)[machine.cost_index[spends]]
    return float(rates.max(initial=0))


def _loosened(bound: float) -> float:
    """A bound with room for rounding. Too much room costs only time."""
    return bound * (1 + limits.REAL_TOLERANCE)

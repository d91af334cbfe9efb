"""The adapter of the bucket kernel, which takes weights, portals and any shape of grid."""

import math

import numpy as np

from gridgraph._core.tables.buckets import BucketSearch
from gridgraph._util import limits
from gridgraph._util.arrays import Bytes, Floats, Ints, sparse_zeros
from gridgraph._util.progress import late_progress
from gridgraph.engines.base import Curve, exact_cost
from gridgraph.engines.native import thresholds
from gridgraph.engines.native.kernel import Kernel, Question, TooSlow
from gridgraph.engines.query import MachineQuery
from gridgraph.errors import LimitError
from gridgraph.graph.layout import space_of
from gridgraph.grid import Grid
from gridgraph.machines.machine import Machine
from gridgraph.machines.rounding import NEGLIGIBLE, cheapest_move
from gridgraph.machines.transforms import backward, without_budget
from gridgraph.prepared import Prepared
from gridgraph.route import Route
from gridgraph.rule import Cost

_SAMPLE = 512
_HIGHEST_REAL = 1e308


class BucketKernel(Kernel):
    name = "bucket"

    @classmethod
    def takes(cls, query: MachineQuery, question: Question) -> bool:
        if question == "route":
            return not query.has_free_moves
        if question == "curve":
            return not query.prepared.machine.has_refills
        return question not in ("pairs", "stack")

    def distance(self) -> Cost | None:
        search = self._reach_goal(tracing=False)
        return None if search.end < 0 else exact_cost(self.query, search.cost)

    def route(self) -> Route | None:
        search, machine = self._reach_goal(tracing=True), self.prepared.explicit
        if search.end < 0:
            return None
        cost, nodes = exact_cost(self.query, search.cost), search.trace()
        moves = space_of(self.prepared, machine).moves_between(nodes[:-1], nodes[1:])
        return self._route_through(cost, nodes // len(machine.states), moves)

    def field(self) -> Floats:
        return least_accepted(self.prepared.explicit, self.state_fields())

    def curve(self) -> Curve:
        query, machine, points = self.query, self.prepared.machine, Curve()
        ahead = cost_ahead(self.prepared, machine.derived(without_budget), query.goals, query.cutoff)
        origins = self._start_nodes(machine)
        if (least := ahead[origins].min(initial=math.inf)) == math.inf:
            return points
        search, limit = bucket_search(self.prepared, machine, query.cutoff, False), real_limit(query.cutoff)
        search.aim_at(*goal_arguments(query.grid, query.goals), machine.accepting.view(np.uint8))
        search.spend_by_layers(self.prepared.budget, ahead)
        with late_progress("Amounts tried") as advance:
            while True:
                self._run(search, origins)
                if search.cost <= limit:
                    points.append((search.spent, exact_cost(query, search.cost)))
                    limit = highest_that_beats(search.cost, self.prepared)
                if limit < least or not search.next_layer(limit):
                    return points
                origins = origins[:0]
                advance()

    def _reach_goal(self, tracing: bool) -> BucketSearch:
        query, machine = self.query, self.prepared.explicit
        search = bucket_search(self.prepared, machine, query.cutoff, tracing, _ends_are_near(query))
        if len(query.goals):
            search.aim_at(*goal_arguments(query.grid, query.goals), machine.accepting.view(np.uint8))
            self._run(search, self._start_nodes(machine))
        return search

    def _fill(self, machine: Machine, origins: Ints) -> Floats:
        search = bucket_search(self.prepared, machine, self.query.cutoff, tracing=False)
        self._run(search, origins)
        return self._by_state(search.costs())

    def _run(self, search: BucketSearch, origins: Ints) -> None:
        if not search.run(origins, not self.forced):
            raise TooSlow


def bucket_search(
    prepared: Prepared, machine: Machine, cutoff: Cost | None, tracing: bool, is_short: bool = False
) -> BucketSearch:
    """A search that is ready to run."""
    require_room(prepared.grid, machine, bytes_per_node=12 if tracing else 8)
    width = prepared.derived(_first_width, machine.costs)
    zeros = sparse_zeros if is_short else np.zeros
    return BucketSearch(space_of(prepared, machine), width, real_limit(cutoff), tracing, zeros)


def cost_ahead(prepared: Prepared, machine: Machine, goals: Ints, most: Cost | None) -> Floats:
    """For each node of a machine with no budget, the least cost on to a goal; inf if past `most`."""
    try:
        search = bucket_search(prepared, machine.derived(backward), most, tracing=False)
    except LimitError:  # The machine is too large to reverse. The costs serve as a bound, and 0 is one too.
        return np.zeros(prepared.grid.codes.size * len(machine.states))
    search.run(machine.goal_nodes(goals), False)
    return search.costs()


def highest_that_beats(cost: float, prepared: Prepared) -> float:
    """Costs that differ only by rounding are one point of a curve, unless that could hide a move."""
    if prepared.whole:
        return cost - 1
    ignored = min(cost * limits.ROUNDING, prepared.derived(_negligible_cost))
    return math.nextafter(cost - ignored, -math.inf)


def _negligible_cost(prepared: Prepared) -> float:
    return NEGLIGIBLE * cheapest_move(prepared.machine, prepared.weights)


def _ends_are_near(query: MachineQuery) -> bool:
    if not query.is_one_pair:
        return False
    cols = query.grid.shape[-1]
    return math.dist(divmod(query.starts.item(), cols), divmod(query.goals.item(), cols)) <= thresholds.NEAR


def least_accepted(machine: Machine, fields: Floats) -> Floats:
    """For each cell, the least of the accepted states' fields."""
    if machine.accepting.tolist() == [True]:
        return np.asarray(fields[0])
    least: Floats = fields[machine.accepting].min(axis=0, initial=np.inf)
    return least


def goal_arguments(grid: Grid, goals: Ints) -> tuple[int, Bytes | None]:
    """The only goal, or else -1 and a mask of them. One number is faster to test."""
    if len(goals) == 1:
        return goals.item(), None
    mask = np.zeros(grid.codes.size, np.uint8)
    mask[goals] = 1
    return -1, mask


def require_room(grid: Grid, machine: Machine, bytes_per_node: float) -> None:
    nodes = grid.codes.size * len(machine.states)
    limits.require_room_to_search(nodes, bytes_per_node * nodes)


def real_limit(cutoff: Cost | None) -> float:
    return _HIGHEST_REAL if cutoff is None else float(min(cutoff, _HIGHEST_REAL))


def _first_width(prepared: Prepared, machine_costs: tuple[Cost, ...]) -> float:
    """About the cost of a cheap move. The kernel adjusts it."""
    costs = np.array(machine_costs, np.float64)
    if prepared.weights:
        values = prepared.weights.values.reshape(-1)
        stride = len(values) // _SAMPLE | 1  # An odd one is less likely to keep to one column.
        costs = np.append(costs, values[::stride])
    costs = np.sort(costs[(costs > 1e-300) & (costs < np.inf)])
    return float(costs[len(costs) // 10]) if len(costs) else 1.0

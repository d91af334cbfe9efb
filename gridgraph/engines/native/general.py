"""The adapter of the general kernel, which takes any machine on a flat grid."""

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from gridgraph._core.flat.board import Board
from gridgraph._core.flat.general import GeneralSearch
from gridgraph._util.arrays import AnyArray, Floats, Ints, unreached_field
from gridgraph.engines.base import exact_cost
from gridgraph.engines.native import thresholds
from gridgraph.engines.native.kernel import Kernel, Question, TooSlow
from gridgraph.engines.native.nearest import Attempt, can_rank_ends, nearest_first
from gridgraph.engines.native.plans.general import Plan, can_plan, plan_for
from gridgraph.engines.query import MachineQuery
from gridgraph.grid.places import positions_of
from gridgraph.grid.windows import Window, entire_grid, has_windows, windows_around
from gridgraph.machines.machine import Machine
from gridgraph.machines.transforms import backward, counting_moves, in_layers
from gridgraph.route import Route
from gridgraph.rule import Cost


class _Found(NamedTuple):
    cost: Cost  # With real costs it carries the heuristic's rounding errors.
    search: GeneralSearch


class GeneralKernel(Kernel):
    """A* while that helps, and else Dijkstra's search. It tries a window around the ends first."""

    name = "general"

    @classmethod
    def takes(cls, query: MachineQuery, question: Question) -> bool:
        prepared = query.prepared
        if not prepared.is_flat or question == "curve" or query.grid.kinds.itemsize > 1:
            return False
        if question == "route" and query.has_free_moves and not query.whole:
            return False
        if question in ("distance", "route", "any_route") and 0 in (len(query.starts), len(query.goals)):
            return False
        machine = prepared.explicit.derived(backward) if question == "cost_to_go" else prepared.machine
        return machine.derived(can_plan)

    def distance(self) -> Cost | None:
        whole = self.query.whole
        found = self._reach_goal(self.prepared.explicit, self.query.cutoff, tracing=not whole)
        if found is None:
            return None
        return found.cost if whole else found.search.trace()[0]

    def route(self) -> Route | None:
        query, machine = self.query, self.prepared.explicit
        if not query.has_free_moves:
            return self.any_route()
        # To find the fewest moves, each adds 1 to costs that are scaled past the length of any route.
        scale = 1 << (query.grid.codes.size * len(machine.states)).bit_length()
        cutoff = None if query.cutoff is None else (query.cutoff + 1) * scale - 1
        found = self._reach_goal(machine.derived(counting_moves, scale), cutoff, tracing=True)
        return found and self._traced(found._replace(cost=found.cost // scale))

    def any_route(self) -> Route | None:
        found = self._reach_goal(self.prepared.explicit, self.query.cutoff, tracing=True)
        return found and self._traced(found)

    def field(self) -> Floats:
        machine = self.prepared.explicit
        best: Floats = self._fill(machine, self._start_nodes(machine), by_state=False)[0]
        return best

    def pairs(self) -> Floats:
        return self._each_pair(self.query.grid.kinds[None], len(self.query.starts))

    def stack(self, kinds: AnyArray) -> Floats:
        return self._each_pair(kinds, len(kinds))

    def _each_pair(self, kinds: AnyArray, count: int) -> Floats:
        query, machine, shape = self.query, self.prepared.machine.derived(in_layers), kinds.shape[1:]
        plan = machine.derived(plan_for, False, _is_worth_pruning(machine, count * kinds[0].size))
        starts, goals = (np.broadcast_to(cells, count)[:, None] for cells in (query.starts, query.goals))
        costs, search = np.empty(count), GeneralSearch(plan, Board(plan, shape, entire_grid(shape)))
        search.keys(kinds, starts, goals, _just_above(query.cutoff), costs)
        exact_cost(query, costs.max(initial=0, where=costs < np.inf))
        return costs

    def _traced(self, found: _Found) -> Route:
        added_up, path, moves = found.search.trace()
        return self.prepared.route(found.cost if self.query.whole else added_up, path, moves)

    def _reach_goal(self, machine: Machine, cutoff: Cost | None, tracing: bool) -> _Found | None:
        query, limit = self.query, math.inf if cutoff is None else cutoff
        pruned = _is_worth_pruning(machine, query.grid.codes.size)
        aimed = machine.derived(plan_for, True, pruned) if can_rank_ends(query) else None
        if aimed and (heuristic := aimed.heuristic):
            try:
                return nearest_first(
                    query,
                    heuristic.in_any_state,
                    lambda start, goal, most: self._aim(machine, aimed, start, goal, most, tracing),
                    limit,
                    may_give_up=True,
                )
            except TooSlow:
                pass
        plan = machine.derived(plan_for, False, pruned)
        return self._found(self._search(plan, query.starts, query.goals, limit, tracing), 0)

    def _aim(
        self, machine: Machine, plan: Plan, start: int, goal: int, most: Cost, tracing: bool
    ) -> Attempt[_Found | None]:
        """A* between one pair. The kernel's keys are reduced costs, so they leave out the start's `least`."""
        query, grid, heuristic = self.query, self.query.grid, plan.heuristic
        assert heuristic is not None
        cols, state = grid.shape[1], machine.first_states.item(grid.kinds.item(start))
        least = heuristic.least(start // cols - goal // cols, start % cols - goal % cols, state)
        patience = _patience(machine, least, heuristic.potential.item(state))
        ends = (query.starts, query.goals) if query.is_one_pair else np.array(((start,), (goal,)))
        search = self._search(plan, ends[0], ends[1], min(most - least, patience), tracing)
        found = self._found(search, least)
        if found is None and search.cut_short and patience < most - least:
            raise TooSlow
        share = (search.work + thresholds.GENERAL_SETUP) / grid.codes.size
        return Attempt(found and found.cost, share + 1 / thresholds.CELLS_PER_GENERAL_SETUP, found)

    def _found(self, search: GeneralSearch, least: Cost) -> _Found | None:
        return None if search.key == math.inf else _Found(least + exact_cost(self.query, search.key), search)

    def _search(self, plan: Plan, starts: Ints, goals: Ints, most: Cost, tracing: bool) -> GeneralSearch:
        grid = self.query.grid
        for window in self._windows(starts, goals):
            search = GeneralSearch(plan, Board(plan, grid.shape, window), tracing)
            search.reach_goal(grid.kinds, starts, goals, _just_above(most))
            if not search.left_window:
                break
        return search

    def _windows(self, starts: Ints, goals: Ints) -> Iterable[Window]:
        shape = self.query.grid.shape
        if not has_windows(shape):
            return [entire_grid(shape)]
        if len(starts) == len(goals) == 1:
            return windows_around(shape, divmod(starts.item(), shape[1]), divmod(goals.item(), shape[1]))
        places = positions_of(shape, starts)
        return windows_around(shape, places.min(axis=0).tolist(), places.max(axis=0).tolist())

    def _fill(self, machine: Machine, origins: Ints, by_state: bool = True) -> Floats:
        """Search from some nodes, for a field of each state or for one of the accepted states' best."""
        grid, cutoff = self.query.grid, self.query.cutoff
        plan = machine.derived(plan_for, False, not by_state and _is_worth_pruning(machine, grid.codes.size))
        search = GeneralSearch(plan, Board(plan, grid.shape, entire_grid(grid.shape)))
        fields = unreached_field((len(machine.states) if by_state else 1, *grid.shape))
        cells, states = np.divmod(origins, len(machine.states))
        search.fill(grid.kinds, cells, states, _just_above(cutoff), fields, by_state)
        return fields


def _patience(machine: Machine, least: Cost, potential: Cost) -> Cost:
    """The key at which to stop aiming. A search with no heuristic is quicker in corridors."""
    detour = least + potential + thresholds.SHORT_DETOUR * machine.costs[0]
    return potential + detour * (1 if len(machine.costs) == 1 else thresholds.PATIENCE_WITH_MANY_COSTS)


def _is_worth_pruning(machine: Machine, cells: int) -> bool:
    """Is the search large beside the work of finding out which states are dominated?"""
    states = len(machine.states)
    most_work = max(thresholds.SLIGHT_DOMINANCE_WORK, cells * states // thresholds.NODES_PER_DOMINANCE_WORK)
    return 1 < states <= thresholds.MOST_STATES and states * machine.next_state.size <= most_work


def _just_above(most: Cost | None) -> float:
    """The kernel's limit, which is the least key that is of no use."""
    return math.inf if most is None or most > 1e308 else math.nextafter(most, math.inf)

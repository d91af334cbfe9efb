"""The adapter of the general kernel, which takes any table on a flat grid."""

from functools import lru_cache

import numpy as np

from gridgraph._core.support import GOAL
from gridgraph._core.tables.general import GeneralSearch
from gridgraph._util import limits
from gridgraph._util.arrays import Floats, Ints, unreached_field
from gridgraph.engines.base import GaveUp, Kernel, Question
from gridgraph.engines.native.board import Board, board_size, make_board
from gridgraph.engines.native.dominance import MOST_STATES, work_to_find
from gridgraph.engines.native.plan import Plan, plan_for
from gridgraph.engines.query import Query
from gridgraph.errors import LimitError
from gridgraph.graph.product import goal_nodes, start_nodes
from gridgraph.grid.places import positions_of
from gridgraph.grid.windows import Window, entire_grid, windows_around
from gridgraph.route import Route
from gridgraph.rule import Cost
from gridgraph.tables.table import Table

# Past these budgets, labels are faster than a layer for each amount. Tolls help them only toward a goal.
_MOST_LAYERS, _MOST_LAYERS_IN_FIELD = 6, 16
_MOST_COSTS = 32  # Past this many distinct costs, most moves would go through the kernel's heap.


class GeneralKernel(Kernel):
    """Searches a window around the ends first, and the whole grid only if the search leaves that."""

    name = "general"

    @classmethod
    def takes(cls, query: Query, question: Question) -> bool:
        if not query.is_plain or question == "curve":
            return False
        if question == "route" and query.has_free_moves and not query.whole:
            return False
        return question not in ("distance", "route") or len(query.starts) * len(query.goals) > 0

    @classmethod
    def suits(cls, query: Query, question: Question) -> bool:
        if query.has_layers and not query.every_state:
            most_layers = _MOST_LAYERS_IN_FIELD if question == "field" else _MOST_LAYERS
            return query.budget <= most_layers and _fits_table(query)
        return len(query.rest_table.costs) <= _MOST_COSTS

    def distance(self) -> Cost | None:
        table, cutoff = self.query.table, self.query.cutoff
        if not table.whole:
            # Keys carry the bound's rounding errors. Adding up the route's costs does not.
            route = self.any_route()
            return None if route is None else route.cost
        search, _, plan = self._reach_goal(table, cutoff, tracing=False)
        return None if search.end < 0 else search.cost - int(_first_credit(plan))

    def route(self) -> Route | None:
        table, cutoff = self.query.table, self.query.cutoff
        if not self.query.has_free_moves:
            return self.any_route()
        # Scaling the costs past the length of any route, and adding 1, makes the shortest the cheapest.
        scale = 1 << (self.query.grid.codes.size * len(table.states)).bit_length()
        try:
            return self._trace(
                _counting_moves(table, scale), None if cutoff is None else (cutoff + 1) * scale - 1
            )
        except LimitError:
            if self.alone:
                raise
            raise GaveUp from None

    def any_route(self) -> Route | None:
        """A cheapest route, which may wander on free moves."""
        return self._trace(self.query.table, self.query.cutoff)

    def field(self) -> Floats:
        query, table = self.query, self.query.table
        origins, layers = start_nodes(query.grid, table, query.starts), np.where(table.accepting, 0, -1)
        best: Floats = self._fill(table, origins, layers)[0]
        return best

    def state_fields(self) -> Floats:
        query, table = self.query, self.query.table
        return self._fill(table, start_nodes(query.grid, table, query.starts), np.arange(len(table.states)))

    def cost_to_go(self) -> Floats:
        table = self.query.table
        fields = self._fill(table.reversed, goal_nodes(table, self.query.goals), np.arange(len(table.states)))
        return self._without_impossible(fields)

    def _trace(self, searched: Table, cutoff: Cost | None) -> Route | None:
        """The cheapest route under `searched`, which is the query's table or that with other costs."""
        search, board, plan = self._reach_goal(searched, cutoff, tracing=True)
        if search.end < 0:
            return None
        table = self.query.table
        arcs = np.unravel_index(search.trace()[::-1], plan.arcs.shape[:4])
        states, _, moves, _ = arcs
        cells = np.zeros(len(moves) + 1, np.int64)
        np.cumsum(board.footprints[:, 0][moves], out=cells[1:])
        path = board.positions(cells + (search.end - cells[-1]))
        if table.whole:
            uses = np.bincount(table.cost_index[arcs]).tolist()
            cost: Cost = sum(cost * count for cost, count in zip(table.costs, uses, strict=False))
        else:
            cost = float(np.array(table.costs)[table.cost_index[arcs]].sum())
        layers = np.append(states, search.end_state)
        return Route(self.query.grid, cost, path, table.states, layers, table.moves, moves, table.budget)

    def _reach_goal(
        self, table: Table, cutoff: Cost | None, tracing: bool
    ) -> tuple[GeneralSearch, Board, Plan]:
        grid = self.query.grid
        starts, goals = (positions_of(grid.shape, ends) for ends in (self.query.starts, self.query.goals))
        states = table.first_states[grid.kinds.reshape(-1)[self.query.starts]]
        # The keys below take every start to have the credit of the initial state.
        plan = plan_for(table, len(goals) == 1 and not states.any(), self._worth_pruning(table))
        keys = plan.bound.at(starts - goals).view(np.int64) if plan.bound else np.zeros(len(starts), np.int64)
        ends = np.concatenate((starts, goals)) if len(goals) == 1 else starts
        corners = ends.tolist() if len(ends) == 2 else [ends.min(axis=0).tolist(), ends.max(axis=0).tolist()]
        for window in windows_around(grid.shape, *corners):
            board = self._board(table, window, bytes_per_node=5 if tracing else 1)
            goal_cells = board.indices(goals if len(goals) == 1 else window.select(goals))
            board.cells.ravel()[goal_cells] |= GOAL
            search = GeneralSearch(board, plan, tracing)
            aim = int(goal_cells[0]) if plan.bound else 0
            search.run(board.indices(starts), states, keys, aim, _key_limit(plan, cutoff))
            if not search.left_window:
                break
        if search.end < 0:
            _require_no_overflow(search, plan, cutoff)
        return search, board, plan

    def _worth_pruning(self, table: Table) -> bool:
        """Is the search large beside the work of finding out which states are needless?"""
        return work_to_find(table) * 4 < self.query.grid.codes.size * len(table.states)

    def _fill(self, table: Table, origins: Ints, layers: Ints) -> Floats:
        """Search from some nodes. Each state's costs go to its layer of the result, unless that is -1."""
        grid, cutoff, plan = self.query.grid, self.query.cutoff, plan_for(table)
        depth = max(int(layers.max()), 0) + 1
        board = self._board(table, entire_grid(grid.shape), bytes_per_node=1 + 8 * depth / len(layers))
        fields = unreached_field((depth, *grid.shape))
        search = GeneralSearch(board, plan, False)
        search.fill(fields, layers)
        cells, states = np.divmod(origins, len(table.states))
        places = board.indices(positions_of(grid.shape, cells))
        search.run(places, states, np.zeros(len(origins), np.int64), 0, _key_limit(plan, cutoff))
        _require_no_overflow(search, plan, cutoff)
        return fields

    def _board(self, table: Table, window: Window, bytes_per_node: float) -> Board:
        cells = board_size(table.footprints, window)
        nodes = cells * len(table.states)
        limits.require_room_to_search(nodes, 6 * cells + bytes_per_node * nodes)
        return make_board(self.query.grid, table.footprints, window)


def _fits_table(query: Query) -> bool:
    table, layers = query.rest_table, query.budget + 1
    return (
        layers * len(table.states) <= MOST_STATES
        and layers * table.next_state.size <= limits.MAX_TABLE_ENTRIES
    )


@lru_cache(maxsize=16)
def _counting_moves(table: Table, scale: int) -> Table:
    return table.with_costs(tuple(cost * scale + 1 for cost in table.costs))


def _first_credit(plan: Plan) -> Cost:
    """How far every key lies above the cost that it stands for."""
    credit: Cost = plan.bound.credit.item(0) if plan.bound else 0
    return credit


def _key_limit(plan: Plan, cutoff: Cost | None) -> int:
    limit = np.inf if cutoff is None else cutoff + _first_credit(plan)
    return int(np.float64(limit).view(np.int64) if plan.real else min(limit, limits.MAX_NATIVE_COST))


def _require_no_overflow(search: GeneralSearch, plan: Plan, cutoff: Cost | None) -> None:
    if search.cut_short and not plan.real and (cutoff is None or cutoff > limits.MAX_NATIVE_COST):
        raise past_native_limit()


def past_native_limit() -> LimitError:
    return LimitError(
        f"a cost is past the native engine's limit of {limits.MAX_NATIVE_COST:,}; "
        'use smaller costs, or engine="networkx", whose whole costs have no limit'
    )

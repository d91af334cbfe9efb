"""Run any rule on the general kernel."""

import math

import numpy as np

from gridgraph._core.support import GOAL
from gridgraph._core.tables.general import Search
from gridgraph._util import limits
from gridgraph._util.arrays import Floats, Ints
from gridgraph.engines.base import Engine
from gridgraph.engines.native.dominance import work_to_find
from gridgraph.engines.native.plan import Plan, plan_for
from gridgraph.errors import LimitError
from gridgraph.graph.board import Board, board_size, lay_out
from gridgraph.grid.windows import Window, whole, windows_around
from gridgraph.route import Route
from gridgraph.rule import Cost
from gridgraph.tables.table import Table

_INITIAL_LAYER = np.zeros(1, np.int64)
_CELLS_PER_FILL = 2**22


class GeneralEngine(Engine):
    """Searches a window around the ends first, and the whole grid only if the search leaves that."""

    def distance(self) -> Cost | None:
        table = self.query.table
        if not table.whole:
            # Keys carry the bound's rounding errors. Adding up the route's costs does not.
            route = self.route()
            return None if route is None else route.cost
        search, _, plan = self._reach_goal(table, self.query.cutoff, tracing=False)
        return None if search.end < 0 else search.cost - int(_first_credit(plan))

    def route(self) -> Route | None:
        table, cutoff = self.query.for_route()
        search, board, plan = self._reach_goal(table, cutoff, tracing=True)
        if search.end < 0:
            return None
        arcs = np.unravel_index(search.trace()[::-1], plan.arcs.shape[:4])
        cells = np.zeros(len(arcs[0]) + 1, np.int64)
        np.cumsum(board.footprints[:, 0][arcs[2]], out=cells[1:])
        path = board.positions(cells + (search.end - cells[-1]))
        return self._route(path, np.append(_INITIAL_LAYER, table.next_state[arcs]), table.cost_index[arcs])

    def field(self) -> Floats:
        layers = np.where(self.query.table.accepting, 0, -1)
        best: Floats = self._fill(self.query.table, self.query.starts, _INITIAL_LAYER, layers)[0]
        return best

    def state_fields(self) -> Floats:
        table = self.query.table
        return self._fill(table, self.query.starts, _INITIAL_LAYER, np.arange(len(table.states)))

    def cost_to_go(self) -> Floats:
        table = self.query.table.reversed
        fields = self._fill(table, self.query.goals, self._goal_layers(), np.arange(len(table.states)))
        return self._without_impossible(fields)

    def _reach_goal(self, table: Table, cutoff: Cost | None, tracing: bool) -> tuple[Search, Board, Plan]:
        grid, starts, goals = self.query.grid, self.query.starts, self.query.goals
        plan = plan_for(table, len(goals) == 1, self._worth_pruning(table))
        keys = plan.bound.at(starts - goals).view(np.int64) if plan.bound else np.zeros(len(starts), np.int64)
        ends = np.concatenate((starts, goals)) if len(goals) == 1 else starts
        corners = ends.tolist() if len(ends) == 2 else [ends.min(axis=0).tolist(), ends.max(axis=0).tolist()]
        for window in windows_around(grid.shape, *corners):
            board = self._board(table, window, bytes_per_node=5 if tracing else 1)
            goal_cells = board.indices(goals if len(goals) == 1 else window.select(goals))
            board.cells.ravel()[goal_cells] |= GOAL
            search = Search(board, plan, tracing)
            aim = int(goal_cells[0]) if plan.bound else 0
            search.run(board.indices(starts), _INITIAL_LAYER, keys, aim, _key_limit(plan, cutoff))
            if not search.left_window:
                break
        if search.end < 0:
            _require_no_overflow(search, plan, cutoff)
        return search, board, plan

    def _worth_pruning(self, table: Table) -> bool:
        """Is the search large beside the work of finding out which states are needless?"""
        return work_to_find(table) * 4 < self.query.grid.codes.size * len(table.states)

    def _fill(self, table: Table, origins: Ints, states: Ints, layers: Ints) -> Floats:
        grid, cutoff, plan = self.query.grid, self.query.cutoff, plan_for(table)
        depth = max(int(layers.max()), 0) + 1
        board = self._board(table, whole(grid.shape), bytes_per_node=1 + 8 * depth / len(layers))
        fields = unreached_field((depth, *grid.shape))
        search = Search(board, plan, False)
        search.fill(fields, layers)
        search.run(
            board.indices(origins), states, np.zeros(len(origins), np.int64), 0, _key_limit(plan, cutoff)
        )
        _require_no_overflow(search, plan, cutoff)
        return fields

    def _board(self, table: Table, window: Window, bytes_per_node: float) -> Board:
        cells = board_size(table.moves, window)
        nodes = cells * len(table.states)
        limits.require_at_most(
            nodes, limits.MAX_SEARCH_NODES, "nodes (cells x states)", "use fewer of either"
        )
        limits.require_memory(int(6 * cells + bytes_per_node * nodes), "the search")
        return lay_out(self.query.grid, table.moves, window)


def unreached_field(shape: tuple[int, ...]) -> Floats:
    """A field of inf. It is filled in pieces, between which Ctrl-C is heard."""
    limits.require_memory(8 * math.prod(shape), "the distance field")
    field = np.empty(shape)
    for first in range(0, field.size, _CELLS_PER_FILL):
        field.reshape(-1)[first : first + _CELLS_PER_FILL] = np.inf
    return field


def _first_credit(plan: Plan) -> Cost:
    """How far every key lies above the cost that it stands for."""
    credit: Cost = plan.bound.credit.item(0) if plan.bound else 0
    return credit


def _key_limit(plan: Plan, cutoff: Cost | None) -> int:
    limit = np.inf if cutoff is None else cutoff + _first_credit(plan)
    return int(np.float64(limit).view(np.int64) if plan.real else min(limit, limits.MAX_NATIVE_COST))


def _require_no_overflow(search: Search, plan: Plan, cutoff: Cost | None) -> None:
    if search.cut_short and not plan.real and (cutoff is None or cutoff > limits.MAX_NATIVE_COST):
        raise LimitError(
            f"a cost is past the native engine's limit of {limits.MAX_NATIVE_COST:,}; "
            'use smaller costs, or engine="networkx", whose whole costs have no limit'
        )

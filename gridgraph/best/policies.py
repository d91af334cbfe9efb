"""policy: a best move from every cell, in every state."""

from __future__ import annotations

from collections.abc import Hashable

import numpy as np

from gridgraph._util import limits
from gridgraph._util.arrays import AnyArray, frozen
from gridgraph.best.tight import Rounding, costs_to_go, space_of, tight_network
from gridgraph.engines.query import Query
from gridgraph.errors import InputError, RuleError, brief
from gridgraph.grid import Grid, Position
from gridgraph.grid.places import Places, as_position, cell_at, position_of
from gridgraph.rule import Cost
from gridgraph.tables.tabulate import Rules

NO_MOVE = -1
_NODES_AT_ONCE = 2**20


def policy(grid: Grid, rule: Rules, goal: Places | None = None, *, limit: Cost | None = None) -> Policy:
    """For each state, the index in `rule.moves` of a best move from every cell.

    It is -1 at a goal in an accepted state, and wherever `cost_to_go` is inf. Following it gives a
    cheapest route with the fewest moves, so it reaches the goal even where moves are free.

    >>> import gridgraph as gg
    >>> best = gg.policy(gg.Grid(["001", "100"]), gg.BreakWalls(0))
    >>> best[0].tolist(), gg.FOUR[2], gg.FOUR[3]
    ([[2, 3, -1], [-1, 2, -1]], Move(0, 1), Move(1, 0))
    >>> best.after((0, 1), 0)
    ((1, 1), 0)
    """
    query = Query(grid, rule, None, goal, limit, every_state=True)
    if query.tabulator.has_successors:
        raise RuleError(
            f"a policy gives an index in rule.moves, and {query.tabulator.name} has successors in place of "
            "moves; call shortest_path from where the traveller is, or write step"
        )
    rounding = Rounding(share=0 if query.whole else limits.ROUNDING)
    network = tight_network(query, costs_to_go(query), np.empty(0, np.int64), rounding)
    next_nodes = network.ways_to_target()[1][: network.first_hub].copy()
    del network
    by_state = _moves_to(query, next_nodes).reshape(*grid.shape, -1)
    found = Policy(zip(query.table.states, frozen(np.moveaxis(by_state, -1, 0).copy()), strict=True))
    found._states, found._next_nodes = query.table.states, next_nodes.reshape(by_state.shape)
    return found


class Policy(dict[Hashable, AnyArray]):
    """A dict from each state to an array of indices in `rule.moves`.

    The index of a Portal does not say where to come out. `after` does.
    """

    _states: tuple[Hashable, ...]
    _next_nodes: AnyArray  # [*position, state]

    def after(self, position: Position, state: Hashable) -> tuple[Position, Hashable] | None:
        """The position and the state that the best move leads to, or None where the policy is -1."""
        shape = self._next_nodes.shape[:-1]
        cell = cell_at(shape, as_position(position, shape, "the position"))
        if state not in self._states:
            raise InputError(f"{brief(state)} is not one of the rule's states {brief(self._states)}")
        node = self._next_nodes.item(cell * len(self._states) + self._states.index(state))
        next_cell, next_state = divmod(node, len(self._states))
        return None if node < 0 else (position_of(shape, next_cell), self._states[next_state])


def _moves_to(query: Query, next_nodes: AnyArray) -> AnyArray:
    """For each node, the index in the rule's own moves of the one that leads to its next node."""
    own_index = np.array([query.tabulator.moves.index(move) for move in query.table.moves], np.int16)
    space, moves = space_of(query), np.full(len(next_nodes), NO_MOVE, np.int16)
    for first in range(0, len(moves), _NODES_AT_ONCE):
        tails = first + np.flatnonzero(next_nodes[first : first + _NODES_AT_ONCE] >= 0)
        moves[tails] = own_index[space.moves_between(tails, next_nodes[tails].astype(np.int64))]
    return moves

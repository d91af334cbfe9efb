"""policy: a best move from every cell, in every state."""

from __future__ import annotations

from collections.abc import Hashable, ItemsView, Iterable, Iterator, KeysView
from copy import copy
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from gridgraph._core.ties.walks import transpose
from gridgraph._util import limits
from gridgraph._util.arrays import AnyArray, Bools, frozen
from gridgraph.best.edges import edge_moves
from gridgraph.best.lengths import lengths_can_tie
from gridgraph.best.network import Network
from gridgraph.best.tight import Rounding, costs_to_go, preferred, tight_network
from gridgraph.engines.query import NOWHERE, MachineQuery, query_for
from gridgraph.errors import InputError, LimitError, brief
from gridgraph.grid import Grid, Position
from gridgraph.grid.places import Places, as_position, cell_at, position_of
from gridgraph.machines.transforms import without_budget
from gridgraph.move import moves_on
from gridgraph.prepared import Rules
from gridgraph.rule import Budget, Cost

NO_MOVE = -1


def policy(grid: Grid, rule: Rules, goal: Places | None = None, *, limit: Cost | None = None) -> Policy:
    """For each state, the index in `rule.moves` of a best move from every cell.

    It is -1 at a goal in an accepted state, and wherever `cost_to_go` is inf. Following it gives a
    cheapest route. Of those, it has the fewest moves if moves can be free, so it never circles, and then
    the least length on the map.

    >>> import gridgraph as gg
    >>> best = gg.policy(gg.Grid(["001", "100"]), gg.BreakWalls(0))
    >>> best[0].tolist(), gg.FOUR[2], gg.FOUR[3]
    ([[2, 3, -1], [-1, 2, -1]], Move(0, 1), Move(1, 0))
    >>> best.after((0, 1), 0)
    ((1, 1), 0)
    """
    query = query_for(grid, rule, NOWHERE, goal, limit).needing_machine(
        "so no list of moves for a policy to index; "
        "call shortest_path from where the traveller is, or write step"
    )
    machine = query.prepared.machine
    try:
        return Policy(_best_moves(query.with_every_state()))
    except LimitError:
        if (budget := machine.budget) is None or machine.spends_one is None:
            raise
        # A layer for each amount spent is too much. One serves them all, as long as plenty is left.
        best = _best_moves(query.on(query.prepared.under(machine.derived(without_budget)), query.limit))
        spends = _spends(query, best)
        if 2 * (needed := _most_spent(best, spends)) > budget.k:
            raise
        return _AmplePolicy(best, budget, spends, budget.k - needed)


class _BestMoves(NamedTuple):
    states: tuple[Hashable, ...]
    moves: AnyArray  # [state, *position]
    next_nodes: AnyArray  # [node], or -1.


class Policy(dict[Hashable, AnyArray]):
    """A dict from each state to an array of indices in `rule.moves`.

    The index of a Portal does not say where to come out. `after` does.
    """

    def __init__(self, best: _BestMoves, keys: Iterable[Hashable] | None = None) -> None:
        super().__init__(zip(best.states if keys is None else keys, best.moves, strict=True))
        self._best = best

    def after(self, position: Position, state: Hashable) -> tuple[Position, Hashable] | None:
        """The position and the state that the best move leads to, or None where the policy is -1."""
        layers, shape = len(self._best.states), self._best.moves.shape[1:]
        if (layer := self._layer_of(state)) is None:
            raise InputError(f"{brief(state)} is not one of the rule's states {brief(tuple(self))}")
        node = cell_at(shape, as_position(position, shape, "the position")) * layers + layer
        next_cell, next_layer = divmod(self._best.next_nodes.item(node), layers)
        return None if next_cell < 0 else (position_of(shape, next_cell), self._next(state, node, next_layer))

    def _layer_of(self, state: Hashable) -> int | None:
        return self._best.states.index(state) if state in self._best.states else None

    def _next(self, state: Hashable, node: int, next_layer: int) -> Hashable:
        return self._best.states[next_layer]


class _NotCoveredError(LimitError, KeyError):
    """A state has too little of the budget left for the policy to hold."""

    __str__ = Exception.__str__  # That of KeyError would put the message in quotes.


class _AmplePolicy(Policy):
    """For a budget that the best moves never use up.

    It has every state with enough left, which can be too many to go through. So iterating gives only
    those with nothing spent, whose arrays the others share.
    """

    def __init__(self, best: _BestMoves, budget: Budget, spends: Bools, most_spent: int) -> None:
        super().__init__(best, [budget.state(0, rest) for rest in best.states])
        self._budget, self._spends, self._most_spent = budget, spends, most_spent

    def __missing__(self, state: Hashable) -> AnyArray:
        if (layer := self._layer_of(state)) is None:
            raise KeyError(state)
        return self[self._budget.state(0, self._best.states[layer])]

    def __contains__(self, state: object) -> bool:
        try:
            return self._layer_of(state) is not None
        except _NotCoveredError:
            return False

    def get(self, state: Hashable, default: Any = None) -> Any:
        return self[state] if state in self else default  # noqa: SIM401 (this is that method)

    def keys(self) -> Any:
        return KeysView(self)

    def items(self) -> Any:
        return ItemsView(self)

    def copy(self) -> _AmplePolicy:
        return copy(self)

    def _layer_of(self, state: object) -> int | None:
        return next((layer for _, layer in self._readings(state)), None)

    def _next(self, state: Hashable, node: int, next_layer: int) -> Hashable:
        spent, _ = next(self._readings(state))
        return self._budget.state(spent + self._spends.item(node), self._best.states[next_layer])

    def _readings(self, state: object) -> Iterator[tuple[int, int]]:
        """The amount spent and the layer that make this state, if any do."""
        for spent, (layer, rest) in product(_counts_in(state), enumerate(self._best.states)):
            if 0 <= spent <= self._budget.k and self._budget.state(spent, rest) == state:
                if spent > self._most_spent:
                    raise _NotCoveredError(
                        f"with so large a k, the policy covers only up to {self._most_spent:,} spent; "
                        f"for the rest, ask for the policy of k = {self._budget.k - spent:,}"
                    )
                yield spent, layer


def _counts_in(state: object) -> list[int]:
    """The whole numbers in a state, at any depth of tuples."""
    if isinstance(state, tuple):
        return [count for part in state for count in _counts_in(part)]
    return [int(state)] if isinstance(state, int | np.integer) else []


def _best_moves(query: MachineQuery) -> _BestMoves:
    rounding = Rounding(share=0 if query.whole else limits.ROUNDING)
    network = tight_network(query, costs_to_go(query), np.empty(0, np.int64), rounding)
    if lengths_can_tie(query.prepared):
        network = preferred(query, network)
    next_nodes = network.ways_to_target()[1][: network.first_hub].copy()
    del network
    by_state = np.moveaxis(_moves_to(query, next_nodes).reshape(*query.grid.shape, -1), -1, 0)
    return _BestMoves(query.prepared.explicit.states, frozen(by_state.copy()), next_nodes)


def _spends(query: MachineQuery, best: _BestMoves) -> Bools:
    """For each node, does its move spend the budget?"""
    machine = query.prepared.machine
    assert machine.spends_one is not None
    by_own_move = machine.spends_one[
        list(map(machine.moves.index, moves_on(query.rule.moves, query.grid.shape)))
    ]
    entered = query.grid.kinds.reshape(-1)[best.next_nodes // len(best.states)]
    spends: Bools = by_own_move[np.moveaxis(best.moves, 0, -1).ravel(), entered] & (best.next_nodes >= 0)
    return spends


def _most_spent(best: _BestMoves, spends: Bools) -> int:
    """The most that following the best moves spends, from any node."""
    has_move, nowhere = best.next_nodes >= 0, np.empty(0, np.int64)
    # Turned round, a walk enters each node that makes a move.
    edges = transpose(np.append(0, has_move.cumsum()), best.next_nodes[has_move])
    return Network(*edges, len(spends), nowhere, nowhere).most_entered(spends)


def _moves_to(query: MachineQuery, next_nodes: AnyArray) -> AnyArray:
    """For each node, the index in the rule's own moves of the one that leads to its next node."""
    own_moves = moves_on(query.rule.moves, query.grid.shape)
    own_index = np.array(list(map(own_moves.index, query.prepared.machine.moves)), np.int16)
    moves, has_move = np.full(len(next_nodes), NO_MOVE, np.int16), next_nodes >= 0
    moves[has_move] = own_index[edge_moves(query, np.flatnonzero(has_move), next_nodes[has_move])]
    return moves

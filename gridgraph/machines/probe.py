"""A first look at what a rule's `successors` do. Their states may never end, so it is only a short search."""

from collections.abc import Hashable
from contextlib import suppress
from itertools import islice

import numpy as np

from gridgraph._util.arrays import Ints
from gridgraph.grid import Grid, Position
from gridgraph.grid.places import position_of
from gridgraph.rule import Cost, Rule

_MOST_STARTS, _MOST_NODES = 16, 256


def first_moves(rule: Rule, grid: Grid, cells: Ints) -> list[tuple[Position, Position]]:
    """The (from, to) of the moves that are made in a short search from some of these flat cells."""
    kinds, moves = grid.legend.cells(), []
    with suppress(Exception):  # The search in earnest reports any failure, if it comes to the same place.
        costs: dict[tuple[Position, Hashable], Cost] = {
            (position_of(grid.shape, cell), rule.initial_at(kinds[grid.kinds.item(cell)])): 0
            for cell in cells[:: len(cells) // _MOST_STARTS + 1].tolist()
        }
        pending = list(costs)
        for node in islice(pending, _MOST_NODES):
            for there, state, total in rule.successors(grid, *node, costs[node]):
                if total < np.inf and grid.symbol(*there):
                    moves.append((node[0], tuple(there)))
                    if (arrival := (tuple(there), state)) not in costs:
                        costs[arrival] = total
                        pending.append(arrival)
    return moves

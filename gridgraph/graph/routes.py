"""The Route through nodes that a search reached, which know their cells and states but not their moves."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Sequence

import numpy as np

from gridgraph._util.arrays import Ints
from gridgraph.graph.scope import Scope
from gridgraph.grid import Grid
from gridgraph.grid.axes import shortest_shift, sides_and_wraps, with_level
from gridgraph.grid.places import positions_of
from gridgraph.move import WAIT, Move, Offset, moves_on
from gridgraph.route import Route
from gridgraph.rule import Cost


def route_through(scope: Scope, cost: Cost, cells: Ints, states: Sequence[Hashable]) -> Route:
    """The Route through these flat cells, with a state for each."""
    path, visited = positions_of(scope.grid.shape, cells), tuple(states)
    if known := scope.rule._moves_along(list(zip(map(tuple, path.tolist()), visited, strict=True))):
        return Route(scope.grid, cost, path, visited, np.arange(len(path)), *known)
    offsets = zip(*(path[1:] - path[:-1]).T.tolist(), strict=True)
    numbers: dict[Offset, int] = {}
    indices = np.array([numbers.setdefault(offset, len(numbers)) for offset in offsets], np.int64)
    moves = _moves_by(numbers, scope.grid, moves_on(scope.rule.moves, scope.grid.shape))
    return Route(scope.grid, cost, path, visited, np.arange(len(path)), moves, indices)


def _moves_by(offsets: Iterable[Offset], grid: Grid, own: Sequence[Move]) -> tuple[Move, ...]:
    """For each offset, the first of the rule's own moves that gives it, or a new one, the short way round."""

    def shortest(offset: Offset) -> Offset:
        offset = with_level(offset)
        if not any(grid.wrap):
            return offset
        axes = zip(offset, *sides_and_wraps(grid), strict=True)
        return tuple(shortest_shift(shift, side, wraps) if wraps else shift for shift, side, wraps in axes)

    # A portal has no offset, and a move that goes right round the grid is no way to stay in place.
    known = {shortest((move.dz, move.dr, move.dc)): move for move in reversed(own) if not move.stays}
    known[0, 0, 0] = next((move for move in own if move.stays), WAIT)
    return tuple(known.get((dz, dr, dc)) or Move(dr, dc, dz=dz) for dz, dr, dc in map(shortest, offsets))

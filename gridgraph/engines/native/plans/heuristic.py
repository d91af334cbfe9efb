"""A consistent heuristic for A*, taken from any rule's machine.

Of the rows and the columns left to the goal, it is `long * the more + short * the fewer`, less a potential
of the state. No move lowers it by more than the move costs, so no reduced cost is negative. For side steps
it is the Manhattan distance, and for Octile the octile one. A state with a jump left has a potential of
what that jump can save.
"""

from typing import NamedTuple

import numpy as np

from gridgraph._util.arrays import AnyArray, Ints
from gridgraph.machines.machine import Machine
from gridgraph.move import Move
from gridgraph.rule import Cost

_LONGEST_REACH = 3  # The number of zones grows with the cube of this.
_DEAREST_COST = 2**31  # Keeps the heuristic of the largest grid within 64 bits.
_MOST_POTENTIAL_ROUNDS = 256


class Heuristic(NamedTuple):
    slopes: AnyArray  # (long, short)
    potential: AnyArray  # [state]: the most that the moves still to come can undercut the slopes.

    def in_any_state(self, rows: Ints, cols: Ints) -> AnyArray:
        """Its value for cells that are so many rows and columns from the goal."""
        long, short = self.slopes
        least: AnyArray = long * np.maximum(rows, cols) + short * np.minimum(rows, cols)
        least -= self.potential.max()
        return least

    def least(self, rows: int, cols: int, state: int) -> Cost:
        """Its value for one node."""
        (long, short), rows, cols = self.slopes.tolist(), abs(rows), abs(cols)
        least: Cost = long * max(rows, cols) + short * min(rows, cols) - self.potential.item(state)
        return least


def find_heuristic(machine: Machine) -> Heuristic | None:
    """The machine's heuristic, or None if it would not help. It does not hold across a wrap or a portal."""
    if not machine.costs or reach_of(machine.moves) > _LONGEST_REACH or machine.costs[-1] > _DEAREST_COST:
        return None
    costs = np.array(machine.costs)
    allowed = machine.allowed
    state, _, move, _ = allowed.nonzero()
    next_state, cost = machine.next_state[allowed], costs[machine.cost_index[allowed]]
    length = _long_and_short(np.array([tuple(move) for move in machine.moves]))[move]
    # Slopes from the single steps alone are steeper. They hold if the longer moves are few, as jumps are.
    for counted in (length[:, 0] == 1, length[:, 0] > 0):
        slopes = _slopes(length[counted], cost[counted])
        saving = length @ slopes - cost
        saving[counted & (saving > 0)] = 0  # The slopes allow for those moves, so that is only rounding.
        potential = _potential(len(machine.states), state, next_state, saving)
        if slopes[0] > 0 and potential is not None:
            return Heuristic(slopes, potential)
    return None


def reach_of(moves: tuple[Move, ...]) -> int:
    """The most rows or columns that one move covers."""
    return max(max(abs(move.dr), abs(move.dc)) for move in moves)


def zone_changes(moves: tuple[Move, ...]) -> Ints:
    """[zone, move]: how a move changes the longer and the shorter distance to the goal.

    That depends only on a cell's zone: its row and column offsets from the goal and their skew, which is
    the difference of their sizes, each clamped. The kernel numbers zones the same way.
    """
    reach = reach_of(moves)
    span = np.arange(-4 * reach, 4 * reach + 1)
    offsets = np.stack(np.meshgrid(span, span), axis=-1).reshape(-1, 2)
    skew = abs(offsets[:, 0]) - abs(offsets[:, 1])
    shape = (2 * reach + 1, 2 * reach + 1, 4 * reach + 1)
    zones = np.ravel_multi_index((*(offsets + reach).T, skew + 2 * reach), shape, mode="clip")
    moved = offsets[:, None] + np.array([tuple(move) for move in moves])
    changes = np.zeros((np.prod(shape), len(moves), 2), np.int64)
    changes[zones] = _long_and_short(moved) - _long_and_short(offsets)[:, None]
    return changes


def _long_and_short(offsets: Ints) -> Ints:
    return np.sort(abs(offsets), axis=-1)[..., ::-1]


def _slopes(length: Ints, cost: AnyArray) -> AnyArray:
    """The steepest (long, short) that no move undercuts. Whole costs get whole slopes."""
    if len(cost) == 0:
        return np.zeros(2, cost.dtype)
    divide = np.floor_divide if cost.dtype.kind == "i" else np.divide
    long = divide(cost, length[:, 0]).min()
    slanted = length[:, 1] > 0
    short = divide(cost[slanted] - long * length[slanted, 0], length[slanted, 1]).min(initial=long)
    return np.array([long, max(short, 0)], cost.dtype)


def _potential(states: int, state: Ints, next_state: AnyArray, saving: AnyArray) -> AnyArray | None:
    """The most that can be saved from each state on, by Bellman-Ford. It is None if that has no end."""
    potential = np.zeros(states, saving.dtype)
    for _ in range(min(states, _MOST_POTENTIAL_ROUNDS) + 1):
        onward = saving + potential[next_state]
        improves = onward > potential[state]
        if not improves.any():
            return potential
        np.maximum.at(potential, state[improves], onward[improves])
    return None

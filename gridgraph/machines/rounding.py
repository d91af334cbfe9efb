"""How much of a real cost can be put down to rounding."""

import math

import numpy as np

from gridgraph._util import limits
from gridgraph._util.arrays import Ints
from gridgraph.machines.machine import Machine
from gridgraph.machines.weights import Weights
from gridgraph.rule import Cost

NEGLIGIBLE = 2.0**-10  # Rounding that is less than this share of the cheapest move can hide no move.


def margin_of(cost: Cost, moves: int) -> float:
    """How far apart rounding can put the costs of two routes that tie, if they have about so many moves."""
    return cost * (limits.ROUNDING + 4 * limits.rounding(moves))


def highest_within(limit: Cost, machine: Machine, weights: Weights | None, nodes: int) -> float:
    """The highest sum of real costs that could be `limit` but for rounding, on a route among `nodes`."""
    limit = float(min(limit, limits.MAX_TOTAL))
    most_moves = nodes if weights else min(nodes, limit / cheapest_move(machine, None))
    allowance = limit * limits.rounding(most_moves)
    if adds_up_exactly(limit, machine, weights):
        allowance = min(allowance, max(_grain(machine, weights) / 4, limit * limits.rounding(0)))
    return limit + allowance


def adds_up_exactly(total: Cost, machine: Machine, weights: Weights | None) -> bool:
    """Is every sum up to `total` free of rounding, as sums of halves are up to 2**52?"""
    return total < _grain(machine, weights) * limits.MAX_FLOAT_COST


def cheapest_move(machine: Machine, weights: Weights | None, cells: Ints | slice = slice(None)) -> float:
    """The least positive cost in the machine, or weight on these flat cells. It is inf if there is none."""
    least = next(filter(None, machine.costs), math.inf)
    if weights is None:
        return least
    values = weights.values[cells].astype(np.float64, copy=False)
    return float(values.min(initial=float(least), where=values > 0))


def _grain(machine: Machine, weights: Weights | None) -> float:
    """A power of two of which every move's cost is a multiple, or 0 if none is known."""
    return min(machine.derived(_grain_of_costs), math.inf if weights is None else int(weights.whole))


def _grain_of_costs(machine: Machine) -> float:
    ratios = (cost.as_integer_ratio() for cost in machine.costs if cost)
    # `above & -above` is the highest power of two that divides it.
    return min(((above & -above) / below for above, below in ratios), default=math.inf)

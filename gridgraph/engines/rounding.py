"""How much of a real cost can be put down to rounding."""

import math
from functools import lru_cache

import numpy as np

from gridgraph._util import limits
from gridgraph._util.arrays import Ints
from gridgraph.rule import Cost
from gridgraph.tables.table import Table
from gridgraph.tables.weights import Weights

NEGLIGIBLE = 2.0**-10  # Rounding that is less than this share of the cheapest move can hide no move.


def highest_within(limit: Cost, table: Table, weights: Weights | None, nodes: int) -> float:
    """The highest sum of real costs that could be `limit` but for rounding, on a route among `nodes`."""
    limit = float(min(limit, limits.MAX_TOTAL))
    most_moves = nodes if weights else min(nodes, limit / cheapest_move(table, None))
    allowance = limit * limits.rounding(most_moves)
    if weights is None or weights.whole:
        # Multiples of a power of two, such as halves, add up exactly however long the route is.
        grain = min(_grain(table.costs), 1 if weights else math.inf)
        if limit < grain * limits.MAX_FLOAT_COST:
            allowance = min(allowance, max(grain / 4, limit * limits.rounding(0)))
    return limit + allowance


def cheapest_move(table: Table, weights: Weights | None, cells: Ints | slice = slice(None)) -> float:
    """The least positive cost in the table, or weight on these flat cells. It is inf if there is none."""
    least = next((cost for cost in table.costs if cost), math.inf)
    if weights is None:
        return least
    values = weights.values[cells].astype(np.float64, copy=False)
    return float(values.min(initial=float(least), where=values > 0))


@lru_cache(maxsize=16)
def _grain(costs: tuple[Cost, ...]) -> float:
    """The largest power of two of which every cost is a multiple."""
    ratios = (cost.as_integer_ratio() for cost in costs if cost)
    return min(((above & -above) / below for above, below in ratios), default=math.inf)

"""Several starts and goals, for a search that aims from one start at one goal.

The pairs are tried nearest first, each under the best cost so far, and most are never tried at all.
"""

import math
import sys
from collections.abc import Callable
from typing import Generic, NamedTuple, TypeVar

import numpy as np

from gridgraph._util.arrays import AnyArray, Ints
from gridgraph.engines.native import thresholds
from gridgraph.engines.native.kernel import TooSlow
from gridgraph.engines.query import MachineQuery
from gridgraph.rule import Cost

Found = TypeVar("Found")
LeastCost = Callable[[Ints, Ints], AnyArray]  # A heuristic, from the rows and columns left to cover.


class Attempt(NamedTuple, Generic[Found]):
    """What the search between one pair gives."""

    cost: Cost | None
    share: float  # Its work, as a share of what one search from all the ends at once would take.
    found: Found


def can_rank_ends(query: MachineQuery) -> bool:
    """Are there both a start and a goal, and is going through them quick beside a search of the grid?"""
    most = thresholds.FEW_ENDS + query.grid.codes.size // thresholds.CELLS_PER_RANKED_END
    starts, goals = len(query.starts), len(query.goals)
    return starts > 0 and goals > 0 and starts + goals <= most


def nearest_first(
    query: MachineQuery,
    heuristic: LeastCost,
    search: Callable[[int, int, Cost], Attempt[Found]],
    limit: Cost,
    may_give_up: bool,
) -> Found | None:
    """What the best search found, or None. It gives up once the pairs that are left would take too long.

    `search` takes a start, a goal and the highest cost of interest.
    """
    if query.is_one_pair:
        cost, _, found = search(query.starts.item(), query.goals.item(), limit)
        return None if cost is None else found
    starts, goals, cols = query.starts, query.goals, query.grid.shape[1]
    best, work, limit = None, 0.0, min(limit, sys.float_info.max)
    tried: set[tuple[int, int]] = set()

    def try_pair(start: int, goal: int, most: Cost) -> None:
        nonlocal best, work, limit
        if (start, goal) not in tried:
            tried.add((start, goal))
            cost, share, found = search(start, goal, most)
            work += share
            if cost is not None:  # From now on, only a lower cost is of interest.
                best, limit = found, (cost - 1 if query.whole else math.nextafter(cost, -1))

    most_pairs = thresholds.FEW_ENDS + query.grid.codes.size // thresholds.CELLS_PER_RANKED_PAIR
    if len(starts) * len(goals) > most_pairs:
        # A nearly straight route between one likely pair rules out most of the ends. No other would.
        from_starts = _least_to_any(heuristic, starts, goals, cols)
        start = starts[from_starts.argmin()][None]
        to_goals = _least_to_any(heuristic, goals, start, cols)
        straight = to_goals.min().item() * thresholds.NEARLY_STRAIGHT + thresholds.SLIGHT_DETOUR
        hoped = min(straight, limit) if may_give_up else limit
        try_pair(start.item(), goals.item(to_goals.argmin()), hoped)
        if limit > hoped:
            raise TooSlow
        starts = starts[from_starts <= limit]
        if len(starts) == 0:
            return best
        goals = goals[_least_to_any(heuristic, goals, starts, cols) <= limit]
        if may_give_up and len(starts) * len(goals) > most_pairs:
            raise TooSlow

    rows_apart = abs(starts[:, None] // cols - goals // cols)
    cols_apart = abs(starts[:, None] % cols - goals % cols)
    least = heuristic(rows_apart, cols_apart).reshape(-1).astype(float)
    while left := np.count_nonzero(least <= limit):
        # Give up if the work done, or that to be expected, is more than one search from all the ends.
        if may_give_up and tried and max(work, work / len(tried) * left) > 1:
            raise TooSlow
        pair = int(least.argmin())
        least[pair] = math.inf
        try_pair(starts.item(pair // len(goals)), goals.item(pair % len(goals)), limit)
    return best


def _least_to_any(heuristic: LeastCost, cells: Ints, others: Ints, cols: int) -> AnyArray:
    """For each cell, the heuristic to the box around the others."""
    coordinates = (divmod(ends.astype(np.int32), cols) for ends in (cells, others))  # 32 bits divide faster.
    rows_apart, cols_apart = (
        abs(own - own.clip(other.min(), other.max())) for own, other in zip(*coordinates, strict=True)
    )
    return heuristic(rows_apart, cols_apart)

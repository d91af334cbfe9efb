"""What taking away each wall would save, under the rule as it is."""

from __future__ import annotations

import math
import time

import numpy as np

import gridgraph as gg
from gridgraph._util import limits
from gridgraph._util.arrays import AnyArray, Floats, Ints
from gridgraph.explorer.answers.formulation import Formulation, require_room_for_fields
from gridgraph.explorer.wire import Message

SECONDS_TO_TRY = 3.0


def savings(asked: Formulation) -> Message:
    """`values` has each wall's saving, or if there is no route now, the cost of the one that it would open.

    It is NaN on the other cells. `best` has the walls that tie for the best value.
    """
    walls = np.flatnonzero(asked.board.grid.walls)
    rule = _with_one_more_wall(asked.rule)
    priced, costs = (walls, _all_at_once(asked, rule)[walls]) if rule else _one_by_one(asked)
    now = asked.route.cost if asked.route else math.inf
    rounding = 2 * limits.rounding(asked.route.steps) if asked.route and isinstance(now, float) else 0
    helps = costs < now * (1 - rounding)
    exact = now - costs[helps] if asked.route else costs[helps]
    # The range must be rounded as the values are, since the page draws none that is outside it.
    useful = exact.clip(max=np.finfo(np.float32).max).astype(np.float32)
    values = np.full(asked.board.grid.codes.size, np.nan, np.float32)
    values[priced[helps]] = useful
    best = useful.max(initial=0) if asked.route else useful.min(initial=math.inf)
    return {
        "values": values,
        "best": np.flatnonzero(values == best).astype(np.int32),
        "lowest": float(useful.min()) if len(useful) else 0,
        "highest": float(useful.max(initial=0)),
        "useful": len(useful),
        "priced": len(priced),
        "walls": len(walls),
    }


def _with_one_more_wall(rule: gg.Rule) -> gg.Rule | None:
    """None unless taking a wall away is the same as being allowed to break that one too."""
    is_same = rule._only_breaks_walls() and tuple(rule.moves) in (gg.FOUR, gg.EIGHT, gg.SIX, gg.KNIGHT)
    quota = rule._quota() if is_same else None
    return quota.with_k(quota.k + 1) if quota else None


def _all_at_once(asked: Formulation, rule: gg.Rule) -> Floats:
    """The cheapest way through each cell under that rule: the cost to it, and the cost on."""
    grid, _, start, goal = asked.question
    require_room_for_fields(gg.state_graph(grid, rule))
    to_cell, onward = gg.state_fields(grid, rule, start), gg.cost_to_go(grid, rule, goal)
    through = np.full(grid.shape, math.inf)
    for state in to_cell:
        np.minimum(through, to_cell[state] + onward[state], out=through)
    return through.reshape(-1)


def _with_costs_under_walls(grid: gg.Grid) -> dict[str, AnyArray]:
    """The grid's data. A raster's wall that has no cost gets the lowest, as when page/map.js erases it."""
    data = dict(grid.data)
    if "cost" in data:
        is_known = np.isfinite(data["cost"])
        lowest = data["cost"][is_known].min() if is_known.any() else 1
        data["cost"] = np.where(grid.walls & ~is_known, lowest, data["cost"])
    return data


def _one_by_one(asked: Formulation) -> tuple[Ints, Floats]:
    """Some walls, and the cost without each. Those near the route come first, in case time runs out."""
    from scipy.ndimage import distance_transform_cdt

    grid, _, start, goal = asked.question
    away = np.ones(grid.shape, np.bool_)
    away[tuple((asked.route.path if asked.route else np.concatenate(asked.board.ends)).T)] = False
    walls = np.flatnonzero(grid.walls)
    walls = walls[np.asarray(distance_transform_cdt(away)).reshape(-1)[walls].argsort(kind="stable")]
    symbols, data = asked.board.symbols_to_edit(), _with_costs_under_walls(grid)
    costs, deadline = [], time.monotonic() + SECONDS_TO_TRY
    for wall in walls.tolist():
        cells, mask = symbols.copy(), grid.walls.copy()
        cells.flat[wall], mask.flat[wall] = asked.board.ground, False
        without = gg.Grid(cells, mask, markers=grid.markers, data=data, wrap=grid.wrap)
        cost = gg.distance(without, asked.rule, start, goal, max_states=asked.most_states)
        costs.append(math.inf if cost is None else cost)
        if time.monotonic() > deadline:
            break
    return walls[: len(costs)], np.array(costs, np.float64)

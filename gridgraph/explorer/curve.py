"""The trade-off curve of a formulation, with the choice of rule that leads to each point."""

from __future__ import annotations

import math
from collections.abc import Sequence

import gridgraph as gg
from gridgraph._util.words import count, counted_noun, rounded
from gridgraph.errors import InputError, brief
from gridgraph.explorer.formulation import Formulation
from gridgraph.explorer.menu import built_in_rule
from gridgraph.explorer.wire import Message
from gridgraph.rule import Cost, Quota, defines

_SMALL_MAP = 40_000  # On so few cells, the whole curve is quick to find.
_USUAL_MOST = 16  # Otherwise it stops at this budget, or at k.

_Points = Sequence[tuple[int, Cost]]


def curve(asked: Formulation) -> Message:
    """The budget that varies is the one on top of the rule, or else the rule's own, or else a new one."""
    grid, rule, choice = asked.board.grid, asked.rule, asked.choice
    k = (choice["budget"] or choice["settings"]).get("k")
    if k is None and choice["name"] == "FewestWalls":  # It is where the curve of BreakWalls begins.
        choice = _with_k(choice | {"name": "BreakWalls"}, 0)
        rule = built_in_rule("BreakWalls", choice["settings"], grid.shape)
    sets_own_k = "k" in choice["settings"] and not choice["budget"]
    own, quota = (rule._own_budget(), rule._quota()) if sets_own_k or choice["budget"] else (None, None)
    is_quick = grid.codes.size <= _SMALL_MAP and not defines(rule, "successors")
    most = None if is_quick else max(_USUAL_MOST, k or 0)
    # A raster's walls have no cost, so its masks are of more interest.
    entering = grid.legend.masks[0][0] if grid.legend.numbers and grid.legend.masks else "wall"
    if own:
        rule, entering = own.rest, own.budget.entering
    if quota and not own:
        noun, most, points = quota.noun, _USUAL_MOST, _search_each_k(asked, quota)
    else:
        noun, points = counted_noun(entering), _tradeoff(asked, rule, entering, most)
    listed = [
        {
            "k": at,
            "cost": float(cost),
            "text": rounded(cost, ","),
            "label": count(at, noun),
            "choice": _with_k(choice, at)
            if sets_own_k
            else choice | {"budget": {"k": at, "entering": entering}},
        }
        for at, cost in points
    ]
    return {"noun": f"{noun}s", "k": k, "most": most, "points": listed}


def _search_each_k(asked: Formulation, quota: Quota) -> _Points:
    """For what `tradeoff` cannot count, such as jumps."""
    points: list[tuple[int, Cost]] = []
    for k in range(_USUAL_MOST + 1):
        cost = gg.distance(
            asked.board.grid, quota.with_k(k), *asked.board.places, max_states=asked.most_states
        )
        if cost is not None and cost < (points[-1][1] if points else math.inf):
            points.append((k, cost))
    return points


def _tradeoff(asked: Formulation, rule: gg.Rule, entering: str, most: int | None) -> _Points:
    grid = asked.board.grid
    if entering == "wall" and type(rule) is gg.Terrain and rule.costs is not None:
        for symbol in set(grid.wall_symbols).difference(rule.costs):
            raise InputError(f"To see what walls would buy, give {brief(symbol)} a cost.")
    return gg.tradeoff(
        grid, *asked.board.places, rule=rule, entering=entering, most=most, max_states=asked.most_states
    )


def _with_k(choice: Message, k: int) -> Message:
    return choice | {"settings": choice["settings"] | {"k": k}}

"""The trade-off curve of a formulation, with the choice of rule that leads to each point."""

from __future__ import annotations

from collections.abc import Sequence

import gridgraph as gg
from gridgraph._util.words import count, rounded
from gridgraph.errors import InputError, brief
from gridgraph.explorer.formulation import Formulation
from gridgraph.explorer.menu import built_in_rule
from gridgraph.explorer.wire import Message
from gridgraph.meter import Meter
from gridgraph.rule import Cost, defines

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
    own = rule._own_budget() if sets_own_k or choice["budget"] else None
    is_quick = grid.codes.size <= _SMALL_MAP and not defines(rule, "successors")
    most = None if is_quick else max(_USUAL_MOST, k or 0)
    # A raster's walls have no cost, so its masks are of more interest.
    entering = grid.legend.masks[0][0] if grid.legend.numbers and grid.legend.masks else "wall"
    rule, meter = (own.rest, own.meter) if own else (rule, Meter(entering))
    meter = meter.with_numbers(grid.legend.numbers)
    noun, points = meter.noun, _tradeoff(asked, rule, meter, most)
    listed = [
        {
            "k": at,
            "cost": float(cost),
            "text": rounded(cost, ","),
            "label": count(at, noun),
            "choice": _with_k(choice, at)
            if sets_own_k
            else choice | {"budget": {"k": at, "entering": meter.entering}},
        }
        for at, cost in points
    ]
    return {"noun": f"{noun}s", "k": k, "most": most, "points": listed}


def _tradeoff(asked: Formulation, rule: gg.Rule, meter: Meter, most: int | None) -> _Points:
    grid = asked.board.grid
    if meter.entering == "wall" and type(rule) is gg.Terrain and rule.costs is not None:
        for symbol in set(grid.wall_symbols).difference(rule.costs):
            raise InputError(f"To see what walls would buy, give {brief(symbol)} a cost.")
    return gg.tradeoff(
        grid, *asked.board.places, rule=rule, most=most, max_states=asked.most_states, **meter.arguments
    )


def _with_k(choice: Message, k: int) -> Message:
    return choice | {"settings": choice["settings"] | {"k": k}}

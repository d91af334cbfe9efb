"""The trade-off curve of a formulation, with the choice of rule that leads to each point."""

from __future__ import annotations

import gridgraph as gg
from gridgraph._util.words import count, rounded
from gridgraph.explorer.answers.formulation import Formulation
from gridgraph.explorer.menu.budgets import budget_of, meter_of, require_countable
from gridgraph.explorer.menu.entries import ENTRIES, built_in_rule
from gridgraph.explorer.wire import Message
from gridgraph.meter import Meter
from gridgraph.rule import defines

_SMALL_MAP = 40_000  # On so few cells, the whole curve is quick to find.
_USUAL_MOST = 16  # Otherwise it stops at this budget, or at k.


def curve(asked: Formulation) -> Message:
    """The budget that varies is the one on top of the rule, or else the rule's own, or else a new one.

    `otherRule` names the rule whose curve it is, if that is not the one chosen.
    """
    grid, rule, start, goal = asked.question
    choice, other_rule = asked.choice, None
    k = (choice["budget"] or choice["settings"]).get("k")
    if k is None and choice["name"] == "FewestWalls":  # Its answer is where the curve of BreakWalls begins.
        choice, other_rule = _with_k(choice | {"name": "BreakWalls"}, 0), ENTRIES["BreakWalls"].label
        rule = built_in_rule("BreakWalls", choice["settings"], grid.shape)

    if (choice["budget"] or "k" in choice["settings"]) and (own := rule._own_budget()):
        rule, meter = own.rest, meter_of(choice["budget"]) if choice["budget"] else own.meter
    else:
        # A raster's walls have no cost, so its masks are of more interest.
        meter = Meter(grid.legend.masks[0][0] if grid.legend.numbers and grid.legend.masks else "wall")
        choice = choice | {"budget": budget_of(0, meter)}
    meter = meter.with_numbers(grid.legend.numbers)
    require_countable(rule, meter, grid)

    is_quick = grid.codes.size <= _SMALL_MAP and not defines(rule, "successors")
    most = None if is_quick else max(_USUAL_MOST, k or 0)
    points = gg.tradeoff(
        grid, start, goal, rule=rule, most=most, max_states=asked.most_states, **meter.arguments
    )
    listed = [
        {
            "k": at,
            "cost": float(cost),
            "text": rounded(cost, ","),
            "label": count(at, meter.noun),
            "choice": _with_k(choice, at),
        }
        for at, cost in points
    ]
    return {"noun": f"{meter.noun}s", "k": k, "most": most, "points": listed, "otherRule": other_rule}


def _with_k(choice: Message, k: int) -> Message:
    holder = "budget" if choice["budget"] else "settings"
    return choice | {holder: choice[holder] | {"k": k}}

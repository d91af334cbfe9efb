"""The trade-off curve of a formulation, with the choice of rule that leads to each point."""

from __future__ import annotations

import gridgraph as gg
from gridgraph._util.words import count, rounded
from gridgraph.explorer.answers.formulation import Formulation
from gridgraph.explorer.menu.budgets import budget_to_try, meter_of, require_countable, with_k
from gridgraph.explorer.menu.entries import ENTRIES, breaking_walls, built_in_rule
from gridgraph.explorer.wire import Message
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
    if breaking := breaking_walls(choice):
        choice, other_rule = breaking, ENTRIES["BreakWalls"].label
        rule = built_in_rule("BreakWalls", choice["settings"], grid.shape)

    if (choice["budget"] or "k" in choice["settings"]) and (own := rule._own_budget()):
        rule, meter = own.rest, meter_of(choice["budget"]) if choice["budget"] else own.meter
    else:
        choice = choice | {"budget": budget_to_try(rule, grid)}
        meter = meter_of(choice["budget"])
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
            "choice": with_k(choice, at),
        }
        for at, cost in points
    ]
    return {"noun": f"{meter.noun}s", "k": k, "most": most, "points": listed, "otherRule": other_rule}

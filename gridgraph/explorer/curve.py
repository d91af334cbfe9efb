"""The trade-off curve of a formulation, with the choice of rule that leads to each point."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

import gridgraph as gg
from gridgraph._util.words import count, counted_noun, rounded
from gridgraph.errors import InputError, brief
from gridgraph.explorer.formulation import Formulation
from gridgraph.explorer.menu import with_k
from gridgraph.explorer.wire import Message
from gridgraph.move import are_default
from gridgraph.rule import Cost, defines

_SMALL_MAP = 40_000  # On so few cells, the whole curve is quick to find.
_USUAL_MOST = 16  # Otherwise it stops at this budget, or at k.


class _Curve(NamedTuple):
    noun: str  # What the budget counts.
    most: int | None
    points: Sequence[tuple[int, Cost]]
    choices: list[Message]


def curve(asked: Formulation) -> Message:
    """The budget that varies is the one on top of the rule, or else the rule's own, or else a new one."""
    settings, budget = asked.choice["settings"], asked.choice["budget"]
    k = budget["k"] if budget else settings.get("k")
    is_quick = asked.board.grid.codes.size <= _SMALL_MAP and not defines(asked.rule, "successors")
    most = None if is_quick else max(_USUAL_MOST, k or 0)
    if type(asked.rule) in (gg.BreakWalls, gg.FewestWalls):
        found = _over_walls(asked, most)
    elif "k" in settings and not budget:
        found = _over_own_budget(asked)
    else:
        found = _over_at_most(asked, most)
    points = [
        {
            "k": at,
            "cost": float(cost),
            "text": rounded(cost, ","),
            "label": count(at, found.noun),
            "choice": choice,
        }
        for (at, cost), choice in zip(found.points, found.choices, strict=True)
    ]
    return {"noun": f"{found.noun}s", "k": k, "most": found.most, "points": points}


def _over_walls(asked: Formulation, most: int | None) -> _Curve:
    grid, rule, choice = asked.board.grid, asked.rule, asked.choice
    assert isinstance(rule, gg.BreakWalls | gg.FewestWalls)
    if are_default(rule.moves):  # Without a rule, tradeoff is fastest.
        points = gg.tradeoff(grid, *asked.board.places, unbreakable=rule.unbreakable, most=most)
    else:
        walk = gg.BreakWalls(0, moves=rule.moves, unbreakable=rule.unbreakable)
        points = gg.tradeoff(grid, *asked.board.places, rule=walk, most=most)
    if choice["name"] == "FewestWalls":
        choice = choice | {"name": "BreakWalls"}
    elif "k" not in choice["settings"]:  # A rule from a file has no settings, but AtMost can limit it.
        return _Curve("wall", most, points, [_with_budget(choice, k, "wall") for k, _ in points])
    return _Curve("wall", most, points, [_with_own_k(choice, k) for k, _ in points])


def _over_own_budget(asked: Formulation) -> _Curve:
    """A budget that `tradeoff` does not know, such as jumps, takes a search for each k."""
    points: list[tuple[int, Cost]] = []
    for k in range(_USUAL_MOST + 1):
        rule = with_k(asked.rule, k)
        cost = gg.distance(asked.board.grid, rule, *asked.board.places, max_states=asked.most_states)
        if cost is not None and cost < (points[-1][1] if points else math.inf):
            points.append((k, cost))
    noun = "jump" if isinstance(asked.rule, gg.LimitedJumps) else "wall"
    return _Curve(noun, _USUAL_MOST, points, [_with_own_k(asked.choice, k) for k, _ in points])


def _over_at_most(asked: Formulation, most: int | None) -> _Curve:
    grid, rule = asked.board.grid, asked.rule
    if asked.choice["budget"] and isinstance(rule, gg.AtMost):
        entering, rule = rule.entering, rule.rule
    else:  # A raster's walls have no cost, so its masks are of more interest.
        entering = grid.legend.masks[0][0] if grid.legend.numbers and grid.legend.masks else "wall"
    if entering == "wall" and type(rule) is gg.Terrain and rule.costs is not None:
        for symbol in set(grid.wall_symbols).difference(rule.costs):
            raise InputError(f"To see what walls would buy, give {brief(symbol)} a cost.")
    points = gg.tradeoff(
        grid, *asked.board.places, rule=rule, entering=entering, most=most, max_states=asked.most_states
    )
    choices = [_with_budget(asked.choice, k, entering) for k, _ in points]
    return _Curve(counted_noun(entering), most, points, choices)


def _with_own_k(choice: Message, k: int) -> Message:
    return choice | {"settings": choice["settings"] | {"k": k}}


def _with_budget(choice: Message, k: int, entering: str) -> Message:
    return choice | {"budget": {"k": k, "entering": entering}}

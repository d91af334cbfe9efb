"""The budgets that the page can put on top of a rule.

One is {"k": 2, "counts": "crossing", "of": "river", "refills": "F"}. It counts `entering` or `crossing` a
mask, `entering` numbers, the cells of a `symbol`, `moves` or `turns`. It is whole again on `refills`.
"""

from __future__ import annotations

from functools import partial
from typing import Any

from gridgraph.errors import InputError, brief
from gridgraph.explorer.wire import Message
from gridgraph.grid import Grid
from gridgraph.grid.symbols import parse_symbols
from gridgraph.meter import Meter, OfMove
from gridgraph.move import Move
from gridgraph.rule import Cell, Rule
from gridgraph.rules import AtMost, Terrain

WALL_BUDGET = {"k": 0, "counts": "entering", "of": "wall", "refills": ""}
_COUNTS = "entering", "crossing", "symbol", "moves", "turns"


def every_move(state: Any, move: Move, here: Cell, there: Cell) -> bool:
    return True


def every_turn(heading: Any, move: Move, here: Cell, there: Cell) -> bool:
    return heading is not None and bool(move.dr or move.dc) and move != heading


def enters(symbols: list[str], state: Any, move: Move, here: Cell, there: Cell) -> bool:
    return not move.stays and there.symbol in symbols


FUNCTIONS = every_move, every_turn, enters  # A saved script gets the source of those that it uses.


def is_budget(value: object) -> bool:
    """AtMost itself checks k."""
    if not isinstance(value, dict) or value.keys() != WALL_BUDGET.keys():
        return False
    return value["counts"] in _COUNTS and isinstance(value["of"], str) and isinstance(value["refills"], str)


def with_k(choice: Message, k: int) -> Message:
    """It sets the budget on top of the rule, or else the rule's own, or else a new one of walls."""
    if not choice["budget"] and "k" in choice["settings"]:
        return choice | {"settings": choice["settings"] | {"k": k}}
    return choice | {"budget": (choice["budget"] or WALL_BUDGET) | {"k": k}}


def budget_to_try(rule: Rule, grid: Grid) -> Message:
    """Walls, unless they have no cost. Then a raster's mask or the dearest terrain is of more interest."""
    costs = rule.costs if type(rule) is Terrain else None
    if costs and not set(grid.wall_symbols).intersection(costs):
        dearest = max(grid.symbols, key=lambda symbol: costs.get(symbol, -1))
        return WALL_BUDGET | {"counts": "symbol", "of": dearest}
    if grid.legend.numbers and grid.legend.masks:
        return WALL_BUDGET | {"of": grid.legend.masks[0][0]}
    return WALL_BUDGET


def budget_of(k: int, meter: Meter) -> Message | None:
    """The budget for a meter, unless that has a function of the user's."""
    if meter.spending or meter.refilling:
        return None
    return {"k": k, "counts": "crossing" if meter.crossing else "entering", "of": meter.name, "refills": ""}


def meter_of(budget: Message) -> Meter:
    counts, name = budget["counts"], budget["of"]
    refills = sorted(parse_symbols(budget["refills"]))
    refilling = partial(enters, refills) if refills else None
    if counts in ("entering", "crossing"):
        return Meter(**{counts: name}, refilling=refilling)
    spending: dict[str, tuple[OfMove, str]] = {
        "moves": (every_move, "move"),
        "turns": (every_turn, "turn"),
        "symbol": (partial(enters, [name]), f"{name} cell"),
    }
    function, unit = spending[counts]
    return Meter(spending=function, refilling=refilling, unit=unit)


def limited(rule: Rule, budget: Message | None, grid: Grid) -> Rule:
    if not budget:
        return rule
    meter = meter_of(budget)
    require_countable(rule, meter, grid)
    return AtMost(budget["k"], rule, **meter.arguments)


def require_countable(rule: Rule, meter: Meter, grid: Grid) -> None:
    if meter.name == "wall" and type(rule) is Terrain and rule.costs is not None:
        for symbol in set(grid.wall_symbols).difference(rule.costs):
            raise InputError(f"Terrain enters only walls that have a cost. Give {brief(symbol)} one.")

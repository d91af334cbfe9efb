"""The problem that a bare rule stands for: a map, corner to corner, and its cost or None."""

import string
from collections import Counter
from typing import Any

from gridgraph.errors import GridGraphError, InputError
from gridgraph.grid import Grid, Position
from gridgraph.move import as_moves
from gridgraph.problems import Case, Problem
from gridgraph.rule import Rule, rules_in
from gridgraph.rules import KeysAndDoors, Raster, Terrain, Visit
from gridgraph.solve import state_fields

_SIDES, _FLOORS = (1, 60), (1, 4)
_PROBE = ".??.", "?#??", ".?.#"  # Each ? is the symbol in question.
_MOST_PROBED = 2000  # A rule with successors may have states without end.


def problem_of_rule(rule: Rule) -> Problem:
    """The maps hold 0, 1 and any symbols that the rule names or notices, in levels if a move climbs."""
    parts, named = list(rules_in(rule)), rule._symbols()
    if any(isinstance(part, Visit) for part in parts):
        raise InputError(
            "Visit cannot be checked alone, because its places belong to one map and the checker makes many; "
            "check the rule inside it, or give gg.check a Problem whose answer= uses Visit, with the places' "
            "symbol in extras= and counts="
        )
    if any(isinstance(part, Raster) for part in parts):
        return Problem(repr(rule), rule, values=(0, 9), wall="0", sides=_SIDES, no_route="None")
    floor, wall = ".#" if any(isinstance(part, KeysAndDoors) for part in parts) else "01"
    if terrain := next((part for part in parts if isinstance(part, Terrain)), None):
        priced = list(terrain.costs or "123456789")
        if any(len(symbol) != 1 for symbol in priced):
            raise InputError("only terrain whose symbols are one character each can be checked")
        floor, wall, named = priced[0], "", priced
    if wall and any(not type(part).__module__.startswith("gridgraph.") for part in parts):
        named = list(dict.fromkeys([*named, *_symbols_noticed(rule, floor, wall)]))
    extras = [symbol for symbol in named if _can_be_written(symbol) and symbol not in (floor, wall)]
    has_levels = any(move.dz for move in as_moves(rule.moves))
    fields: dict[str, Any] = {"input": "L H W; rows", "floors": _FLOORS} if has_levels else {}
    if _unbreakable(rule):
        fields["fault"] = _walled_end
    return _RuleProblem(
        repr(rule),
        rule,
        floor=floor,
        wall=wall,
        extras="".join(extras),
        sides=_SIDES,
        no_route="None",
        **fields,
    )


class _RuleProblem(Problem):
    """What the rule calls unbreakable is a wall too, as it is on its users' maps."""

    def case(
        self, cells: Any, k: int | None = None, start: Position | None = None, goal: Position | None = None
    ) -> Case:
        assert isinstance(self.rule, Rule)
        walls = {*self.wall, *_unbreakable(self.rule).intersection(self.extras)}
        return Case(Grid(cells, sorted(walls), markers=False), k, start, goal)


def _symbols_noticed(rule: Rule, floor: str, wall: str) -> list[str]:
    """The symbols that a user's rule treats unlike the floor, and unlike most others, on a small map."""

    def behaviour(symbol: str) -> str | None:
        rows = [row.translate(str.maketrans(".#?", floor + wall + symbol)) for row in _PROBE]
        try:
            fields = state_fields(Grid(rows, [wall], markers=False), rule, (0, 0), max_states=_MOST_PROBED)
        except GridGraphError:
            return None
        return repr([(state, field.tolist()) for state, field in fields.items()])

    if (of_floor := behaviour(floor)) is None:
        return []
    found = {symbol: behaviour(symbol) for symbol in filter(_can_be_written, string.printable)}
    [(usual, _)] = Counter(found.values()).most_common(1)
    return [symbol for symbol, seen in found.items() if seen not in (of_floor, usual, None)]


def _unbreakable(rule: Rule) -> set[str]:
    return {symbol for part in rules_in(rule) for symbol in getattr(part, "unbreakable", ())}


def _walled_end(case: Case) -> str | None:
    return "a corner is a wall" if case.grid.walls.flat[[0, -1]].any() else None


def _can_be_written(symbol: str) -> bool:
    """Can it stand in a judge's rows?"""
    return len(symbol) == 1 and "!" <= symbol <= "~" and symbol not in '"\\'

"""The problem that a bare rule stands for: a map, corner to corner, and its cost or None."""

from typing import Any

from gridgraph.errors import InputError
from gridgraph.grid import Grid, Position
from gridgraph.move import as_moves
from gridgraph.problems import Case, Problem
from gridgraph.rule import Rule, rules_in
from gridgraph.rules import KeysAndDoors, Raster, Terrain

_SIDES, _FLOORS = (1, 60), (1, 4)


def problem_of_rule(rule: Rule) -> Problem:
    """The maps are 0 and 1 and any symbols that the rule names. They have levels if its moves do."""
    parts, named = list(rules_in(rule)), rule._symbols()
    if any(isinstance(part, Raster) for part in parts):
        return Problem(repr(rule), rule, values=(0, 9), wall="0", sides=_SIDES, no_route="None")
    floor, wall = ".#" if any(isinstance(part, KeysAndDoors) for part in parts) else "01"
    if terrain := next((part for part in parts if isinstance(part, Terrain)), None):
        priced = list(terrain.costs or "123456789")
        if any(len(symbol) != 1 for symbol in priced):
            raise InputError("only terrain whose symbols are one character each can be checked")
        floor, wall, named = priced[0], "", priced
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


def _unbreakable(rule: Rule) -> set[str]:
    return {symbol for part in rules_in(rule) for symbol in getattr(part, "unbreakable", ())}


def _walled_end(case: Case) -> str | None:
    return "a corner is a wall" if case.grid.walls.flat[[0, -1]].any() else None


def _can_be_written(symbol: str) -> bool:
    """Can it stand in a judge's rows?"""
    return len(symbol) == 1 and "!" <= symbol <= "~" and symbol not in '"\\'

"""The problem that a bare rule stands for: a map, corner to corner, and its cost or None."""

from gridgraph.errors import InputError
from gridgraph.problems import Problem
from gridgraph.rule import Rule
from gridgraph.rules import KeysAndDoors, Terrain


def problem_of_rule(rule: Rule) -> Problem:
    """The maps are 0 and 1, unless the rule is a built-in one that names other symbols."""
    floor, wall, extras = "0", "1", ""
    if isinstance(rule, KeysAndDoors):
        floor, wall, extras = ".", "#", rule.keys + rule.doors
    elif isinstance(rule, Terrain):
        symbols = list(rule.costs or "123456789")
        if any(len(symbol) != 1 for symbol in symbols):
            raise InputError("only terrain whose symbols are one character each can be checked")
        floor, wall, extras = symbols[0], "", "".join(symbols[1:])
    return Problem(repr(rule), rule, floor=floor, wall=wall, extras=extras, sides=(1, 60), no_route="None")

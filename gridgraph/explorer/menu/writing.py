"""A rule as the Python that makes it again."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from gridgraph import rules
from gridgraph.grid.places import Region
from gridgraph.move import FOUR, MOVE_SETS, Move, are_default, as_moves
from gridgraph.rule import Rule
from gridgraph.rules.composed import Combined


def is_built_in(rule: Rule) -> bool:
    return type(rule) in (Combined, getattr(rules, type(rule).__name__, None))


def arguments_of(rule: Rule) -> dict[str, Any]:
    """The arguments with which to make a built-in rule again."""
    read: dict[str, Callable[[Any], Any]] = {
        "heading": lambda rule: rule.initial,
        "jumps": lambda rule: as_moves(rule.moves)[len(FOUR) :],
        "moves": lambda rule: as_moves(rule.moves),
        "unbreakable": lambda rule: sorted(rule.unbreakable),
    }
    names = inspect.signature(type(rule)).parameters
    return {name: read[name](rule) if name in read else getattr(rule, name) for name in names}


def written(value: Any, package: str = "") -> str:
    """Python for a rule or an argument, with `package` before our names. A user's go as they are.

    >>> written(rules.AtMost(2, rules.TurnCosts(turn=5)), "gg.")
    "gg.AtMost(k=2, rule=gg.TurnCosts(move=1, turn=5), entering='wall')"
    """
    write = partial(written, package=package)
    if isinstance(value, Combined):
        return f"{package}combine({', '.join(map(write, value.rules))})"
    if isinstance(value, Rule):
        arguments = (f"{name}={write(each)}" for name, each in _given_arguments(value).items())
        return f"{package * is_built_in(value)}{type(value).__name__}({', '.join(arguments)})"
    if isinstance(value, tuple) and value and isinstance(value[0], Move):
        named = (package + name for name, moves in MOVE_SETS.items() if moves == value)
        return next(named, f"[{', '.join(map(write, value))}]")
    if isinstance(value, partial):
        return f"partial({', '.join(map(write, (value.func, *value.args)))})"
    if isinstance(value, np.ndarray):
        return repr(value.tolist())
    if inspect.isfunction(value):
        return value.__name__
    return package * isinstance(value, Move | Region) + repr(value)


def _given_arguments(rule: Rule) -> dict[str, Any]:
    if not is_built_in(rule):
        names = inspect.signature(type(rule)).parameters
        return {name: vars(rule)[name] for name in names if name in vars(rule)}
    return {
        name: value
        for name, value in arguments_of(rule).items()
        if value is not None
        and not (name == "moves" and are_default(value))
        and (name != "unbreakable" or value)
    }

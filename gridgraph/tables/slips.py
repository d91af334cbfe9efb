"""Slips in how a rule is written, which would leave a part of it without effect."""

import re
from collections.abc import Iterator
from functools import lru_cache
from types import CodeType, FunctionType
from typing import Any

from gridgraph.errors import RuleError
from gridgraph.move import FOUR, MOVE_SETS, SIX, WAIT, as_moves
from gridgraph.rule import Rule, defines

# The members that have a default, and so are not missed when they are misspelt.
_MISSPELLINGS = {
    "accepts": r"(is_|can_)?accept(s|ed|ing|able)?(_state)?",
    "successors": r"(get_)?succ?ess?ors?",
    "weight": r"weights?",
    "step": r"steps?",
    "initial_at": r"initial_?at",
    "initial": r"initi?al(_?state)?",
    "moves": r"moves?",
}


def require_no_slips(rule: Rule) -> None:
    """Refuse a misspelt member, and `moves` that nothing would make."""
    rule_class: type = type(rule)
    name = rule_class.__name__
    for written, meant in _misspelt_members(rule_class):
        if meant not in vars(rule):
            raise RuleError(f"{name} has {written}, which nothing uses; rename it to {meant}")
    if not rule._parts() and defines(rule, "successors") and _has_idle_moves(rule):
        raise RuleError(
            f"{name} sets moves, but its successors alone say where a move goes; "
            "loop over self.moves in successors, or delete moves"
        )


@lru_cache(maxsize=256)
def _misspelt_members(rule_class: type) -> list[tuple[str, str]]:
    """(written, meant) pairs. A member that the class's own code uses is a helper, and no slip."""
    members = _own_members(rule_class)
    used = {name for name, _ in _names_used(rule_class)}
    return [
        (written, meant)
        for meant, pattern in _MISSPELLINGS.items()
        for written, value in members.items()
        if meant not in members
        and written not in used
        and not any(hasattr(base, written) for base in rule_class.__mro__ if _is_built_in(base))
        and callable(value) == callable(getattr(Rule, meant))
        and re.fullmatch(pattern, written, re.IGNORECASE)
    ]


def _has_idle_moves(rule: Rule) -> bool:
    """Beside `successors`, moves serve only if the rule reads them, or to give a route's moves names."""
    if "moves" not in vars(rule) and "moves" not in _own_members(type(rule)):
        return False
    moves = as_moves(rule.moves)
    if set(moves) - {WAIT} in (set(FOUR), set(SIX)) or any(move.name for move in moves):
        return False
    return not any(name == "moves" or value is rule.moves for name, value in _names_used(type(rule)))


def _own_members(rule_class: type) -> dict[str, Any]:
    """What the user's classes define, and not the library's."""
    own_classes = [base for base in reversed(rule_class.__mro__[:-1]) if not _is_built_in(base)]
    return {name: value for base in own_classes for name, value in vars(base).items()}


def _is_built_in(rule_class: type) -> bool:
    return rule_class.__module__.startswith("gridgraph.")


def _names_used(rule_class: type) -> Iterator[tuple[str, object]]:
    """Each global or attribute that the class's methods name, with the global or set of moves so named."""
    for member in _own_members(rule_class).values():
        function = getattr(member, "__func__", getattr(member, "fget", member))
        if isinstance(function, FunctionType):
            for name in _names_in(function.__code__):
                yield name, function.__globals__.get(name, MOVE_SETS.get(name))


def _names_in(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names_in(constant)

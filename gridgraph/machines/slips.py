"""Slips in how a rule is written, which would leave a part of it without effect."""

import re
from collections.abc import Iterator
from functools import lru_cache
from inspect import unwrap
from operator import sub
from types import CodeType, FunctionType
from typing import Any

import numpy as np

from gridgraph.errors import RuleError
from gridgraph.grid import Grid
from gridgraph.grid.axes import with_level
from gridgraph.machines.probe import first_moves
from gridgraph.machines.weights.cell_arrays import shifted
from gridgraph.move import EVERY_AXIS, Offset, as_moves, moves_on
from gridgraph.rule import Rule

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
    """Refuse a misspelt member."""
    rule_class: type = type(rule)
    for written, meant in _misspelt_members(rule_class):
        if meant not in vars(rule):
            raise RuleError(f"{rule_class.__name__} has {written}, which nothing uses; rename it to {meant}")


def require_no_idle_moves(rule: Rule, grid: Grid) -> None:
    """Refuse `successors` that never read the rule's `moves`, and are seen to take side steps instead."""
    if "moves" not in vars(rule) | own_members(type(rule)) or "moves" in _names_used(type(rule)):
        return
    listed = {(move.dz, move.dr, move.dc) for move in as_moves(rule.moves) if not move.stays}
    side_steps = {(move.dz, move.dr, move.dc) for move in moves_on(EVERY_AXIS, grid.shape)}
    has_others = any(_fits(grid, offset) for offset in listed - side_steps)
    if listed >= side_steps and not has_others:
        return
    seen = first_moves(rule, grid, np.flatnonzero(~grid.walls))
    made = {with_level(tuple(map(sub, there, here))) for here, there in seen if there != here}
    if made and made <= side_steps and (has_others or made - listed):
        raise RuleError(
            f"{type(rule).__name__} sets moves, but its successors alone say where a move goes; "
            "loop over self.moves in successors, or delete moves"
        )


def _fits(grid: Grid, offset: Offset) -> bool:
    """Could a move lead from one open cell to another?"""
    has_room = len(grid.shape) == 3 or not offset[0]
    return has_room and not (grid.walls | shifted(grid, grid.walls, offset, outside=True)).all()


@lru_cache(maxsize=256)
def _misspelt_members(rule_class: type) -> list[tuple[str, str]]:
    """(written, meant) pairs. A member that the class's own code uses is a helper, and no slip."""
    members = own_members(rule_class)
    used = _names_used(rule_class)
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


def own_members(rule_class: type) -> dict[str, Any]:
    """What the user's classes define, and not the library's."""
    own_classes = [base for base in reversed(rule_class.__mro__[:-1]) if not _is_built_in(base)]
    return {name: value for base in own_classes for name, value in vars(base).items()}


def _is_built_in(rule_class: type) -> bool:
    return rule_class.__module__.startswith("gridgraph.")


def _names_used(rule_class: type) -> set[str]:
    """Each global or attribute that the class's methods name."""
    methods = (getattr(member, "fget", member) for member in own_members(rule_class).values())
    functions = (unwrap(method) for method in methods if hasattr(method, "__get__"))
    codes = (function.__code__ for function in functions if isinstance(function, FunctionType))
    return {name for code in codes for name in _names_in(code)}


def _names_in(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names_in(constant)

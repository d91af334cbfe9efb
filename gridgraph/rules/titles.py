"""States and moves in words: what the rules' own titles are made of, and titles for any other state."""

import dataclasses
from collections.abc import Sequence
from enum import Enum
from numbers import Number
from typing import Any

import numpy as np

from gridgraph._util.words import one_line, rounded
from gridgraph.move import Move
from gridgraph.rule import Rule, told_of_state

_LONGEST_NAME = 40


def titles_under(rule: Rule, states: Sequence[Any]) -> list[str]:
    """What the rule calls these states, or else their values spelled out."""
    names = [told_of_state(rule, "state_name", state) for state in states]
    usual = rule._state_titles(states) or _own_titles(states)
    return [
        title if name is None else _shortened(str(name)) for name, title in zip(names, usual, strict=True)
    ]


def joined(*columns: list[str]) -> list[str]:
    """The titles of whole states, from a column of titles for each of their parts."""
    return [", ".join(filter(None, parts)) for parts in zip(*columns, strict=True)]


def move_title(move: Move) -> str:
    """A move's name, or else its direction.

    >>> [move_title(move) for move in (Move(1, -1), Move(0, 0), Move(0, 0, dz=1), Move(2, 1))]
    ['down-left', 'wait', 'next level', '(2, 1)']
    """
    if move.name:
        return _shortened(move.name)
    if move.stays:
        return "wait"
    if abs(move.dz) == move.length == 1:
        return "next level" if move.dz > 0 else "previous level"
    if max(abs(move.dr), abs(move.dc)) > 1 or move.dz:
        return str((move.dz, *move) if move.dz else tuple(move))
    words = ("up", "", "down")[move.dr + 1], ("left", "", "right")[move.dc + 1]
    return "-".join(filter(None, words))


def _own_titles(states: Sequence[Any]) -> list[str]:
    """A rule that remembers nothing has no states to name."""
    remembers = any(state is not None for state in states)
    return [_shortened(_own_title(state)) if remembers else "" for state in states]


def _own_title(state: Any) -> str:
    """A bare value, such as 3, is introduced as a state. One that says what it is needs no introduction."""
    if isinstance(state, str | tuple | frozenset) and not state:
        return "empty state"
    is_plain = isinstance(state, Number | np.bool_ | str | bytes | Move) and not isinstance(state, Enum)
    has_words = not is_plain and (field_names(state) or _describes_itself(state))
    return _spelled(state) if has_words else f"state {_spelled(state)}"


def _spelled(value: Any) -> str:
    """Like repr, without its quotes, class names and rounding noise."""
    if isinstance(value, Move):
        return move_title(value)
    if isinstance(value, Enum) and value.name:
        return value.name
    if isinstance(value, float):
        return rounded(value)
    if isinstance(value, str):
        return value if value.strip() else f'"{value}"'
    if _describes_itself(value):
        return str(value)
    if fields := field_names(value):
        return ", ".join(f"{name}={_spelled(getattr(value, name))}" for name in fields)
    if isinstance(value, tuple):
        return f"({', '.join(map(_spelled, value))})"
    if isinstance(value, frozenset):
        return f"{{{', '.join(sorted(map(_spelled, value)))}}}"
    return repr(value)


def _describes_itself(value: object) -> bool:
    return type(value).__str__ is not object.__str__


def field_names(value: Any) -> Sequence[str]:
    """Those of a dataclass or a named tuple."""
    if dataclasses.is_dataclass(value):
        return [field.name for field in dataclasses.fields(value)]
    return getattr(value, "_fields", ()) if isinstance(value, tuple) else ()


def _shortened(text: str) -> str:
    line = one_line(text)
    return line if len(line) <= _LONGEST_NAME else line[: _LONGEST_NAME - 1] + "…"

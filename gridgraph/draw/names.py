"""States and moves, in words."""

import dataclasses
from collections import Counter
from collections.abc import Hashable, Sequence
from enum import Enum
from numbers import Number
from typing import Any

import numpy as np

from gridgraph._util.words import count, count_entered, rounded
from gridgraph.errors import printable
from gridgraph.move import Move
from gridgraph.rule import Rule, behaves_as
from gridgraph.rules import AtMost, BreakWalls, DayAndNight, KeysAndDoors, LimitedJumps, TurnCosts
from gridgraph.rules.composed import Combined
from gridgraph.rules.opened import Opened

_LONGEST_NAME = 40


def state_titles(rule: Rule, states: Sequence[Hashable]) -> list[str]:
    """What to call each state. The only state of a rule that remembers nothing has an empty title.

    A state of your own is called by its fields if it is a named tuple or a dataclass, and by its
    `__str__` if it has one. Different states never share a title.

    >>> import gridgraph as gg
    >>> state_titles(gg.AtMost(1, gg.TurnCosts(), "river"), [(0, None), (1, gg.Move(-1, 1))])
    ['0 river cells entered, no heading', '1 river cell entered, heading up-right']
    >>> state_titles(gg.Rule(), [frozenset(), frozenset("ba"), (2, gg.Move(0, 1))])
    ['empty state', 'state {a, b}', 'state (2, right)']
    """
    distinct = list(dict.fromkeys(states))
    titles, uses = {}, Counter[str]()
    for state, title in zip(distinct, _titles(rule, distinct), strict=True):
        uses[title] += 1
        titles[state] = title if uses[title] == 1 else f"{title} #{uses[title]}".lstrip()
    return [titles[state] for state in states]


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


def _titles(rule: Rule, states: Sequence[Any]) -> list[str]:
    if isinstance(rule, Opened):
        return _titles(rule.rule, states)
    if isinstance(rule, AtMost) and behaves_as(rule, AtMost):
        counts = [_spent(entered, rule.k, rule.entering) for entered, _ in states]
        return _joined(counts, _titles(rule.rule, [inner for _, inner in states]))
    if isinstance(rule, Combined):
        return _joined(
            *(_titles(part, [state[at] for state in states]) for at, part in enumerate(rule.rules))
        )
    if isinstance(rule, BreakWalls) and behaves_as(rule, BreakWalls):
        return [_spent(broken, rule.k) for broken in states]
    if isinstance(rule, DayAndNight) and behaves_as(rule, DayAndNight):
        times = ["day" if is_day else "night" for _, is_day in states]
        return _joined([_spent(broken, rule.k) for broken, _ in states], times)
    if isinstance(rule, LimitedJumps) and behaves_as(rule, LimitedJumps):
        return [count(jumps, "jump") if rule.k else "" for jumps in states]
    if isinstance(rule, KeysAndDoors) and all(_are_keys(state, rule.keys) for state in states):
        return [f"holding {printable(keys)}" if keys else "no keys" for keys in states]
    if isinstance(rule, TurnCosts) and all(isinstance(state, Move | None) for state in states):
        return ["no heading" if move is None else f"heading {move_title(move)}" for move in states]
    if all(state is None for state in states):
        return [""] * len(states)
    return [_shortened(_own_title(state)) for state in states]


def _spent(entered: int, k: int, entering: str = "wall") -> str:
    """With no budget there is nothing to count."""
    return count_entered(entered, entering) if k else ""


def _are_keys(state: object, keys: str) -> bool:
    return isinstance(state, str) and set(state) <= set(keys)


def _joined(*columns: list[str]) -> list[str]:
    return [", ".join(filter(None, parts)) for parts in zip(*columns, strict=True)]


def _own_title(state: Any) -> str:
    """A bare value, such as 3, is introduced as a state. One that says what it is needs no introduction."""
    if isinstance(state, str | tuple | frozenset) and not state:
        return "empty state"
    is_plain = isinstance(state, Number | np.bool_ | str | bytes | Move) and not isinstance(state, Enum)
    has_words = not is_plain and (_fields(state) or _describes_itself(state))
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
    if fields := _fields(value):
        return ", ".join(f"{name}={_spelled(getattr(value, name))}" for name in fields)
    if isinstance(value, tuple):
        return f"({', '.join(map(_spelled, value))})"
    if isinstance(value, frozenset):
        return f"{{{', '.join(sorted(map(_spelled, value)))}}}"
    return repr(value)


def _describes_itself(value: object) -> bool:
    return type(value).__str__ is not object.__str__


def _fields(value: Any) -> Sequence[str]:
    if dataclasses.is_dataclass(value):
        return [field.name for field in dataclasses.fields(value)]
    return getattr(value, "_fields", ()) if isinstance(value, tuple) else ()


def _shortened(text: str) -> str:
    line = printable(text).replace("\n", " ")
    return line if len(line) <= _LONGEST_NAME else line[: _LONGEST_NAME - 1] + "…"

"""The states of the built-in rules, in words."""

from collections.abc import Hashable, Sequence
from typing import Any

from gridgraph._util.words import count, count_entered, state_names
from gridgraph.move import Move
from gridgraph.rule import Rule, behaves_as
from gridgraph.rules import AtMost, BreakWalls, DayAndNight, KeysAndDoors, LimitedJumps, TurnCosts
from gridgraph.rules.composed import Combined

_LONGEST_NAME = 22


def state_titles(rule: Rule, states: Sequence[Hashable]) -> list[str]:
    """What to call each state. The only state of a rule that remembers nothing has an empty title.

    >>> import gridgraph as gg
    >>> state_titles(gg.AtMost(1, gg.TurnCosts(), "river"), [(0, None), (1, gg.Move(-1, 1))])
    ['0 river cells entered, no heading', '1 river cell entered, heading up-right']
    """
    each: Sequence[Any] = states
    if isinstance(rule, AtMost) and behaves_as(rule, AtMost):
        counts = [count_entered(entered, rule.entering) for entered, _ in each]
        return _joined(counts, state_titles(rule.rule, [inner for _, inner in each]))
    if isinstance(rule, Combined):
        return _joined(
            *(state_titles(part, [state[at] for state in each]) for at, part in enumerate(rule.rules))
        )
    if isinstance(rule, BreakWalls) and behaves_as(rule, BreakWalls):
        return [count_entered(broken, "wall") if rule.k else "" for broken in each]
    if behaves_as(rule, DayAndNight):
        return [f"{count_entered(broken, 'wall')}, {'day' if day else 'night'}" for broken, day in each]
    if behaves_as(rule, LimitedJumps):
        return [count(jumps, "jump") for jumps in each]
    if behaves_as(rule, KeysAndDoors):
        return [f"holding {keys}" if keys else "no keys" for keys in each]
    if isinstance(rule, TurnCosts) and all(isinstance(state, Move | None) for state in each):
        return list(map(_heading, each))
    if all(state is None for state in each):
        return [""] * len(each)
    names = (name or repr(name) for name in state_names(states))
    return [
        f"state {name if len(name) <= _LONGEST_NAME else name[: _LONGEST_NAME - 1] + '…'}" for name in names
    ]


def _joined(*columns: list[str]) -> list[str]:
    return [", ".join(filter(None, parts)) for parts in zip(*columns, strict=True)]


def _heading(move: Move | None) -> str:
    if move is None:
        return "no heading"
    if max(abs(move.dr), abs(move.dc)) > 1 or move.dz:
        return f"heading {(move.dz, *move) if move.dz else tuple(move)}"
    words = ("up", "", "down")[move.dr + 1], ("left", "", "right")[move.dc + 1]
    return f"heading {'-'.join(filter(None, words))}"

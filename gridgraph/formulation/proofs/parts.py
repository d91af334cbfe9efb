"""The parts of a state, and what a machine proves about each."""

from __future__ import annotations

import dataclasses
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from itertools import pairwise
from numbers import Real
from operator import attrgetter, itemgetter
from typing import Any, NamedTuple

import numpy as np

from gridgraph._util.arrays import Ints
from gridgraph.formulation.proofs.automata import Automaton
from gridgraph.move import Move

UNUSED, LESS, MORE, NEEDED, UNKNOWN = "unused", "less is better", "more is better", "needed", "unknown"

_MOST_PARTS = 32  # A longer tuple is a list of things, such as the moves so far, and counts as one part.
_MOST_SETS_COMPARED = 2048


class Slot(NamedTuple):
    """Where a state holds one of its parts."""

    name: str | int
    value_of: Callable[[Any], Hashable]
    rest_of: Callable[[Any], Hashable]  # All the other parts.


def title_of(name: str | int, capital: bool = False) -> str:
    """A part goes by its name, or as "part 0" if it has only an index."""
    return name if isinstance(name, str) else f"{'Part' if capital else 'part'} {name}"


def slots_of(states: Sequence[Any]) -> list[Slot]:
    """The fields of a NamedTuple or a dataclass, or the items of a tuple. Any other state is part 0."""
    first, getters = states[0], dict[str | int, Callable[[Any], Hashable]]()
    if all(isinstance(state, tuple) and len(state) == len(first) <= _MOST_PARTS for state in states):
        names = next((state._fields for state in states if hasattr(state, "_fields")), range(len(first)))
        getters = {name: itemgetter(index) for index, name in enumerate(names)}
    elif dataclasses.is_dataclass(first) and not isinstance(first, Move) and len(set(map(type, states))) == 1:
        getters = {field.name: attrgetter(field.name) for field in dataclasses.fields(first) if field.compare}
    if not getters:
        return [Slot(0, lambda state: state, lambda state: None)]
    return [Slot(name, getter, _all_but(getter, list(getters.values()))) for name, getter in getters.items()]


def _all_but(left_out: object, getters: list[Callable[[Any], Hashable]]) -> Callable[[Any], Hashable]:
    others = [getter for getter in getters if getter is not left_out]
    return lambda state: tuple([getter(state) for getter in others])


def rivals(slot: Slot, states: Sequence[Hashable]) -> list[list[int]]:
    """The groups of two or more states that differ in nothing but this part."""
    groups: dict[Hashable, list[int]] = defaultdict(list)
    for number, state in enumerate(states):
        groups[slot.rest_of(state)].append(number)
    return [group for group in groups.values() if len(group) > 1]


def proved_verdict(slot: Slot, automaton: Automaton, classes: Ints) -> str:
    """UNUSED, LESS or MORE if that can be proved, and otherwise UNKNOWN."""
    if all(len(set(classes[group].tolist())) == 1 for group in rivals(slot, automaton.states)):
        return UNUSED
    lower, higher = ordered_pairs(slot, automaton.states)
    if len(lower) and automaton.dominates(lower, higher):
        return LESS
    return MORE if len(lower) and automaton.dominates(higher, lower) else UNKNOWN


def ordered_pairs(slot: Slot, states: Sequence[Hashable]) -> tuple[Ints, Ints]:
    """States that differ only in this part, as (those with less, those with more).

    Being at least as good is transitive, so a pair is left out if another state lies between them.
    """
    values = list(map(slot.value_of, states))
    pairs: list[tuple[int, int]] = []
    if all(isinstance(value, Real | np.bool_) and value == value for value in values):
        for group in rivals(slot, states):
            pairs += pairwise(sorted(group, key=values.__getitem__))  # type: ignore[arg-type]
    elif are_sets(values):
        sets: list[frozenset[Any]] = list(map(frozenset, values))  # type: ignore[arg-type]
        for group in rivals(slot, states):
            if len(group) > _MOST_SETS_COMPARED:
                return np.empty(0, np.int64), np.empty(0, np.int64)
            pairs += ((group[less], group[more]) for less, more in _covers([sets[at] for at in group]))
    lower, higher = np.array(pairs, np.int64).reshape(-1, 2).T
    return lower, higher


def are_sets(values: Sequence[object]) -> bool:
    """A string of distinct characters in order is a set too, as the keys of KeysAndDoors are."""
    return all(isinstance(value, frozenset) for value in values) or (
        "" in values and all(isinstance(value, str) and list(value) == sorted(set(value)) for value in values)
    )


def _covers(sets: list[frozenset[Any]]) -> Iterator[list[int]]:
    """The pairs of indices whose first set lies within the second, with no third between them."""
    members = list(frozenset().union(*sets))
    holds = np.array([[member in each for member in members] for each in sets], np.float32)
    is_within = (holds @ (1 - holds).T == 0) & ~np.eye(len(sets), dtype=np.bool_)
    has_between = is_within.astype(np.float32) @ is_within.astype(np.float32) > 0
    yield from np.argwhere(is_within & ~has_between).tolist()

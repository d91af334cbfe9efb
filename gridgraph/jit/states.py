"""How a rule's states are laid out in 64-bit words, so that equal states have equal words.

A pattern is None, the possible types of a number, or a tuple's class and the patterns of its items. States of
several shapes, such as None and a pair, have a pattern each, and the first word says which.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from typing import Any

import numpy as np

from gridgraph._util.arrays import Ints
from gridgraph.errors import RuleError, brief
from gridgraph.jit import arithmetic, operations
from gridgraph.jit.calls import require_plain
from gridgraph.jit.emitter import Emitter
from gridgraph.jit.inputs import NUMBER_TYPES, WHOLE_TYPES, bits
from gridgraph.jit.values import REAL, WORD, Infinite, Number, Outside, Refusal, Register, Tuple, Types, Value

Pattern = Any

_ALLOWED = "a state must be None, a bool, a number, or a tuple of those with a fixed shape"
_ADVICE = {
    "string": "; keep ord(symbol)",
    "move": "; keep (move.dr, move.dc)",
    "set": "; keep bits in an int",
}
_MOST_SHAPES = 16


class OtherLength(Refusal):
    """A tuple in the state has grown or shrunk."""


class Layout:
    """The patterns of all the states that have been seen. `admit` widens them."""

    def __init__(self) -> None:
        self.patterns: list[Pattern] = []

    @property
    def is_tagged(self) -> bool:
        return len(self.patterns) > 1

    @property
    def words(self) -> int:
        return self.is_tagged + max(len(list(_fields(pattern))) for pattern in self.patterns)

    def admit(self, pattern: Pattern) -> int:
        """The index of the pattern that now covers this one."""
        for tag, known in enumerate(self.patterns):
            if _has_same_shape(known, pattern):
                self.patterns[tag] = _joined(known, pattern)
                return tag
        if len(self.patterns) == _MOST_SHAPES:
            raise Refusal(f"its states have too many shapes; {_ALLOWED}")
        self.patterns.append(pattern)
        return len(self.patterns) - 1

    def encode(self, state: Hashable) -> list[int]:
        pattern = pattern_of(state)
        tag = next(tag for tag, known in enumerate(self.patterns) if _has_same_shape(known, pattern))
        words = [tag] * self.is_tagged
        for types, value in zip(_fields(self.patterns[tag]), _numbers(state), strict=True):
            is_whole = types <= WHOLE_TYPES
            if not (-(2**63) <= int(value) < 2**63 if is_whole else _is_exact_float(value)):
                raise RuleError(f"compiled code cannot hold the state {brief(state)} in 64-bit numbers")
            words.append(int(value) if is_whole else bits(float(value) + 0.0))
        return words + [0] * (self.words - len(words))

    def decode(self, rows: Ints) -> list[Any]:
        if not self.is_tagged:
            return _decoded(self.patterns[0], iter(rows.T), len(rows))
        states: list[Any] = [None] * len(rows)
        for tag, pattern in enumerate(self.patterns):
            (chosen,) = np.nonzero(rows[:, 0] == tag)
            found = _decoded(pattern, iter(rows[chosen, 1:].T), len(chosen))
            for index, state in zip(chosen.tolist(), found, strict=True):
                states[index] = state
        return states

    def load(self, code: Emitter, pointer: Register, tag: int) -> Value:
        places = iter(range(self.is_tagged, self.words))

        def loaded(pattern: Pattern) -> Value:
            if pattern is None:
                return code.literal(None)
            if isinstance(pattern, tuple):
                return Tuple(tuple(map(loaded, pattern[1])), pattern[0])
            word = code.builder.load(code.at(pointer, next(places)))
            return Number(pattern, word if pattern <= WHOLE_TYPES else code.builder.bitcast(word, REAL))

        return loaded(self.patterns[tag])

    def words_for(self, code: Emitter, state: Value) -> list[Register]:
        """Admit a state that the rule yields, and give its words."""
        numbers: list[Number] = []
        tag = self.admit(_pattern_of_value(code, state, numbers))
        words = [WORD(tag)] * self.is_tagged
        for types, number in zip(_fields(self.patterns[tag]), numbers, strict=True):
            words.append(number.register if types <= WHOLE_TYPES else real_word(code, number))
        return words + [WORD(0)] * (self.words - len(words))


def real_word(code: Emitter, number: Number) -> Register:
    """The bits of a number as a float. NaN fails, and adding zero drops the sign of -0.0."""
    real = arithmetic.as_real(code, number, exactly=True)
    code.require(code.builder.fcmp_ordered("ord", real, real))
    return code.builder.bitcast(code.builder.fadd(real, REAL(0)), WORD)


def pattern_of(state: object) -> Pattern:
    if state is None:
        return None
    if isinstance(state, tuple):
        require_plain(type(state))
        return type(state), tuple(map(pattern_of, state))
    if type(state) not in NUMBER_TYPES:
        advice = _ADVICE["set"] if isinstance(state, frozenset) else ""
        raise Refusal(f"its first state has {brief(state)}, and {_ALLOWED}{advice}")
    return frozenset({type(state)})


def _pattern_of_value(code: Emitter, value: Value, numbers: list[Number]) -> Pattern:
    kind = code.kind(value)
    if kind == "none":
        return None
    if isinstance(value, Number):
        numbers.append(value)
        return value.types
    if isinstance(value, Tuple | Outside) and (kind == "tuple" or operations.is_tuple(value)):
        cls = value.cls if isinstance(value, Tuple) else code.common(type, value)
        if cls is not None:
            require_plain(cls)
            parts = operations.known_items(code, value)
            return cls, tuple(_pattern_of_value(code, part, numbers) for part in parts)
    raise Refusal(f"{_ALLOWED}, not {operations.describe(code, value)}{_ADVICE.get(kind or '', '')}")


def _has_same_shape(one: Pattern, other: Pattern) -> bool:
    if not (isinstance(one, tuple) and isinstance(other, tuple)):
        return type(one) is type(other)
    if len(one[1]) != len(other[1]):
        raise OtherLength(
            f"a tuple in its state has {len(one[1])} items and then {len(other[1])}; {_ALLOWED}"
        )
    if one[0] is not other[0]:  # Python would take them for one state, and keep whichever came first.
        raise Refusal(f"its state is a {one[0].__name__} and then a {other[0].__name__}; keep to one class")
    return all(map(_has_same_shape, one[1], other[1]))


def _joined(one: Pattern, other: Pattern) -> Pattern:
    if isinstance(one, tuple):
        return one[0], tuple(map(_joined, one[1], other[1]))
    return one and one | other


def _fields(pattern: Pattern) -> Iterator[Types]:
    if isinstance(pattern, tuple):
        for part in pattern[1]:
            yield from _fields(part)
    elif pattern is not None:
        yield pattern


def _numbers(state: Any) -> Sequence[Any]:
    if isinstance(state, tuple):
        return [number for part in state for number in _numbers(part)]
    return [] if state is None else [state]


def _is_exact_float(value: Any) -> bool:
    return bool(abs(int(value)) <= 2**53 if type(value) in WHOLE_TYPES else value == value)


def _decoded(pattern: Pattern, columns: Iterator[Ints], count: int) -> list[Any]:
    if pattern is None:
        return [None] * count
    if isinstance(pattern, tuple):
        cls, parts = pattern[0], [_decoded(part, columns, count) for part in pattern[1]]
        rows = list(zip(*parts, strict=True)) if parts else [()] * count
        return rows if cls is tuple else [tuple.__new__(cls, row) for row in rows]
    column = next(columns)
    values: list[Any] = (column if pattern <= WHOLE_TYPES else column.view(np.float64)).tolist()
    if len(pattern) == 1 and not pattern <= {int, float, Infinite}:  # A bool, or one of NumPy's numbers.
        return list(map(*pattern, values))
    if pattern == {bool, np.bool_}:
        return list(map(bool, values))
    return values

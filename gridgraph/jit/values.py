"""What a variable holds while a rule is translated.

A value's structure is known when compiling. Its leaves are LLVM registers, known only in the search.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from types import CodeType
from typing import TYPE_CHECKING, Any

import numpy as np
from llvmlite import ir

if TYPE_CHECKING:
    from gridgraph.jit.bytecode import Routine
    from gridgraph.jit.inputs import Source

Register = Any  # llvmlite has no type annotations.
Types = frozenset[type]

WORD, REAL = ir.IntType(64), ir.DoubleType()
BOOL, INT, FLOAT = (frozenset[type]({kind}) for kind in (bool, int, float))
_PYTHONS_OWN: dict[type, type] = {np.int64: int, np.float64: float}


class Refusal(Exception):
    """This cannot be compiled. `where` is the code and the line, if not those being translated."""

    def __init__(self, reason: str, where: tuple[CodeType, int] | None = None) -> None:
        self.reason, self.where = reason, where


class Fails(Exception):
    """Python would raise here. That is no reason to refuse, since the search may never come this way."""


class NeedsConstant(Exception):
    """The statement must be translated once for each of these values of a register."""

    def __init__(self, register: Register, candidates: range) -> None:
        self.register, self.candidates = register, candidates


class Infinite(float):
    """The type of math.inf. As a total it forbids a move, so it does not make the other totals real."""


class Value:
    pass


@dataclass(eq=False)
class Number(Value):
    """Its register is a double if any of its possible `types` is real, and otherwise an int64."""

    types: Types
    register: Register

    @property
    def is_real(self) -> bool:
        return bool(self.register.type == REAL)

    @property
    def constant(self) -> Any:
        """Its value, if that is known already."""
        return self.register.constant if isinstance(self.register, ir.Constant) else None


@dataclass(eq=False)
class Tuple(Value):
    """`cls` is tuple or a NamedTuple, or else set, slice, range or Neighbours, whose parts these are."""

    items: tuple[Value, ...]
    cls: type = tuple


class Neighbours:
    """The `cls` of what `grid.neighbours` gives. Each item is a position, and whether it is on the grid."""


@dataclass(eq=False)
class Outside(Value):
    """A Python object that exists before the search, or with an `index`, one of a column of them."""

    source: Source
    index: Register = None


@dataclass(eq=False)
class Row(Value):
    """An array with its first few indices given."""

    array: Outside
    indices: tuple[Number, ...]


@dataclass(eq=False)
class Method(Value):
    """A function, or the name of one that `calls.py` knows, with its first argument."""

    function: Value | str
    owner: Value


@dataclass(eq=False)
class Closure(Value):
    """A comprehension, a lambda or an inner function."""

    routine: Routine
    parent: Frame
    defaults: tuple[Value, ...]


class Mutable(Value):
    """A value whose identity matters, since a change is seen through every name for it."""


@dataclass(eq=False)
class List(Mutable):
    items: tuple[Value, ...]


@dataclass(eq=False)
class Cursor(Mutable):
    """An iterator over a Tuple or a List. Its position is part of its structure, which unrolls the loop."""

    sequence: Tuple | List
    position: int = 0


@dataclass(eq=False)
class Frame(Mutable):
    """A call in progress, or a generator. `home` is the function whose globals it reads."""

    routine: Routine
    home: Outside
    parent: Frame | None
    arguments: tuple[Value, ...]
    label: int
    index: int = 0
    variables: dict[str, Value] = field(default_factory=dict)
    is_done: bool = False

    @property
    def statement(self) -> Any:
        return self.routine.blocks[self.label][self.index]


@dataclass(eq=False)
class Stack(Mutable):
    """The calls in progress. `written` is the list, if any, whose items went straight to the search."""

    frames: list[Frame]
    written: List | None = None
    may_write_list: bool = False


@dataclass(eq=False)
class Call:
    """What an operation gives if a Python function is to be inlined in its place."""

    function: Callable[..., Any]
    arguments: tuple[Value, ...]


def whole(value: int) -> Number:
    return Number(INT, WORD(value))


class Outline:
    """A value taken apart: its registers, its numbers, and a key for the rest. Dead variables are dropped.

    The key does not tell int from np.int64, or float from np.float64, since one register serves for both.
    """

    def __init__(self, value: Value) -> None:
        self.registers: list[Register] = []
        self.numbers: list[Number] = []
        self._seen: dict[int, int] = {}
        self.key = self._key_of(value)

    def _key_of(self, value: Any) -> Any:
        if isinstance(value, Number):
            self.numbers.append(value)
            self.registers.append(value.register)
            return frozenset([_PYTHONS_OWN.get(cls, cls) for cls in value.types])
        if isinstance(value, tuple | list):
            return tuple(map(self._key_of, value))
        if isinstance(value, dict):
            return tuple(value), tuple(map(self._key_of, value.values()))
        if isinstance(value, ir.Value):
            self.registers.append(value)
            return WORD
        if not isinstance(value, Value):
            return value
        if isinstance(value, Mutable):
            if id(value) in self._seen:
                return self._seen[id(value)]
            self._seen[id(value)] = len(self._seen)
        if isinstance(value, Frame):
            live = value.routine.live[value.label, value.index]
            value.variables = {name: value.variables[name] for name in sorted(live & value.variables.keys())}
        return type(value), *map(self._key_of, vars(value).values())


def copied(value: Any, replace: Callable[[Register], Register], seen: dict[int, Any]) -> Any:
    """A deep copy with other registers. They are replaced in the order that an Outline lists them."""
    if isinstance(value, Number):
        return Number(value.types, replace(value.register))
    if isinstance(value, ir.Value):
        return replace(value)
    if isinstance(value, tuple | list):
        return type(value)([copied(item, replace, seen) for item in value])
    if isinstance(value, dict):
        return {name: copied(item, replace, seen) for name, item in value.items()}
    if not isinstance(value, Value):
        return value
    if id(value) in seen:
        return seen[id(value)]
    twin = object.__new__(type(value))
    if isinstance(value, Mutable):
        seen[id(value)] = twin
    vars(twin).update(copied(vars(value), replace, seen))
    return twin

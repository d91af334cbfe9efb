"""What compiled code reads from outside: the grid, attributes, globals, and whatever follows from those.

Python works all of that out before each search, by replaying a list of steps. Machine code depends only on
the facts that were asked for, such as a type, and is used again whenever they hold.

A column has a value for each symbol, or for each item of a list. So `symbol.lower() in self.keys` is worked
out once for each of the grid's symbols, and the search only looks it up.
"""

from __future__ import annotations

import struct
from collections.abc import Callable, Hashable, ItemsView, Iterator, KeysView, ValuesView
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import repeat
from types import BuiltinFunctionType, FunctionType, MappingProxyType, MethodType, NoneType
from typing import Any, NamedTuple

import numpy as np

from gridgraph._util.arrays import Ints
from gridgraph.grid import Grid
from gridgraph.jit.values import Infinite
from gridgraph.move import Move

FAILED = object()  # The value of a step that raised.
WHOLE_TYPES = frozenset(
    {bool, int, np.bool_, np.int8, np.int16, np.int32, np.int64, np.uint8, np.uint16, np.uint32}
)
NUMBER_TYPES = WHOLE_TYPES | {float, np.float64, Infinite}
_KINDS: list[tuple[Any, str]] = [
    (NoneType, "none"),
    (MethodType, "method"),
    (type | np.ufunc | BuiltinFunctionType, "callable"),
    (Grid, "grid"),
    (str, "string"),
    (tuple, "tuple"),
    (Move, "move"),
    (list | range, "list"),
    (dict | MappingProxyType, "dict"),
    (set | frozenset | KeysView | ValuesView | ItemsView, "set"),
    (Iterator, "iterator"),
]
_CONTAINERS = ("string", "tuple", "move", "list", "dict", "set")
_TRUSTED_MODULES = ("builtins", "collections", "enum", "gridgraph")
_OPERATORS = [
    f"__{name}__"
    for names in (
        ("getitem", "contains", "iter", "reversed", "len", "bool", "hash", "getattribute"),
        ("eq", "ne", "lt", "le", "gt", "ge", "add", "radd", "iadd", "mul", "rmul", "imul"),
    )
    for name in names
]


@dataclass(frozen=True, eq=False)
class Source:
    """The result of one step, by its place in the list."""

    place: int
    is_column: bool = False
    is_constant: bool = False


class Form(NamedTuple):
    """What machine code must know of a value, or of all in a column. `detail` depends on the kind."""

    kind: str
    detail: Any = None


class Inputs:
    """The steps that one compilation needs. `values` has their results for the search that began it."""

    def __init__(self, rule: object, grid: Grid) -> None:
        self.rule, self.grid = Source(0), Source(1)
        self.values: list[Any] = [rule, grid]
        self._constants: list[Any] = [None, None]  # Each other place has None.
        self._steps: list[tuple[int, Callable[..., Any], list[int]]] = []
        self._facts: dict[int, Hashable] = {}
        self._slots: list[int] = []
        self._known: dict[Hashable, Source] = {}

    def constant(self, value: object) -> Source:
        key: Any = (type(value), value) if isinstance(value, str | int) else id(value)
        if key not in self._known:
            self._known[key] = self._add(Source(len(self.values), is_constant=True), value)
        return self._known[key]

    def step(self, function: Callable[..., Any], *sources: Source, is_column: bool = False) -> Source:
        """Call a function on these values. It gets a column as a list."""
        return self._step((function, sources), function, sources, is_column)

    def each(self, function: Callable[..., Any], *sources: Source) -> Source:
        """Call a function on these values, or on each row if any of them is a column."""
        are_columns = [source.is_column for source in sources]
        if not any(are_columns):
            return self.step(function, *sources)
        return self._step((map, function, sources), partial(_tabulate, function, are_columns), sources, True)

    def fact(self, source: Source) -> Any:
        """A value on which the machine code depends."""
        self._facts[source.place] = self.values[source.place]
        return self.values[source.place]

    def form(self, source: Source) -> Form:
        if source.is_constant:
            return form_of(self.values[source.place])
        form = self.fact(self.step(_form_of_column if source.is_column else form_of, source))
        return Form("failed") if form is FAILED else form

    def slot(self, source: Source) -> int:
        """Where the context will have this int64."""
        if source.place not in self._slots:
            self._slots.append(source.place)
        return self._slots.index(source.place)

    def replay(self, rule: object, grid: Grid) -> list[Any] | None:
        """The values for another search, unless a fact is different there."""
        values = [rule, grid, *self._constants[2:]]
        for place, function, arguments in self._steps:
            values[place] = _attempt(function, *map(values.__getitem__, arguments))
            if place in self._facts and values[place] != self._facts[place]:
                return None
        return values

    def context(self, values: list[Any]) -> Ints:
        """What the machine code is passed. It points into `values`, which must outlive it."""
        return np.array([values[place] for place in self._slots], np.int64)

    def _step(
        self, key: Hashable, function: Callable[..., Any], sources: tuple[Source, ...], is_column: bool
    ) -> Source:
        if key not in self._known:
            places = [source.place for source in sources]
            self._steps.append((len(self.values), function, places))
            value = _attempt(function, *[self.values[place] for place in places])
            self._known[key] = self._add(Source(len(self.values), is_column), value)
        return self._known[key]

    def _add(self, source: Source, value: object) -> Source:
        self.values.append(value)
        self._constants.append(value if source.is_constant else None)
        return source


def _attempt(function: Callable[..., Any], *arguments: Any) -> Any:
    for argument in arguments:
        if argument is FAILED:
            return FAILED
    try:
        return function(*arguments)
    except Exception:  # It matters only if the search comes to it, and Python then raises it again.
        return FAILED


def _tabulate(function: Callable[..., Any], are_columns: list[bool], *values: Any) -> list[Any]:
    columns = [value if is_one else repeat(value) for value, is_one in zip(values, are_columns, strict=True)]
    return list(map(partial(_attempt, function), *columns))


def form_of(value: Any) -> Form:
    cls: Any = type(value)
    if cls is np.ndarray:
        return Form("array", (value.dtype, value.ndim))
    if cls is FunctionType:
        return Form("function", (value.__code__, value.__code__.co_filename))
    if cls is int and not -(2**63) <= value < 2**63:
        return Form("failed")
    if cls is float and value == np.inf:
        cls = Infinite
    return _form_of_class(cls)


@lru_cache(maxsize=256)
def _form_of_class(cls: type) -> Form:
    if cls in NUMBER_TYPES:
        return Form("number", frozenset({cls}))
    kind = next((kind for classes, kind in _KINDS if issubclass(cls, classes)), "object")
    return Form("object" if kind in _CONTAINERS and _has_own_operator(cls) else kind)


def _has_own_operator(cls: type) -> bool:
    """Does a user's subclass define an operator? Compiled code would apply the built-in one in its place."""
    users = [base for base in cls.__mro__ if base.__module__.partition(".")[0] not in _TRUSTED_MODULES]
    return any(name in vars(base) for base in users for name in _OPERATORS)


def _form_of_column(column: list[Any]) -> Form:
    classes = set(map(type, column))
    if classes & {np.ndarray, FunctionType, object}:
        forms = {form_of(value) for value in column if value is not FAILED} - {Form("failed")}
    else:
        if float in classes and all(value == np.inf for value in column if type(value) is float):
            classes = classes - {float} | {Infinite}
        forms = set(map(_form_of_class, classes))
    if forms and all(form.kind == "number" for form in forms):
        return Form("number", frozenset().union(*(form.detail for form in forms)))
    return Form("mixed") if len(forms) > 1 else next(iter(forms), Form("failed"))


# The rest are steps that lay values out for machine code.


def failures(column: list[Any], are_reals: bool) -> Ints:
    """Which rows raised, or have an int that 64 bits cannot hold, or among reals, that a float cannot."""
    most = 2**53 if are_reals else 2**63 - 1
    rows = (
        value is FAILED or (type(value) in (int, np.int64) and not -most <= value <= most) for value in column
    )
    return np.fromiter(rows, np.int64, len(column))


def packed(column: list[Any], failed: Ints, are_reals: bool) -> np.ndarray[Any, Any]:
    if failed.any():
        column = [0 if has_failed else value for value, has_failed in zip(column, failed, strict=True)]
    return np.array(column, np.float64 if are_reals else np.int64)


def address(array: np.ndarray[Any, Any]) -> int:
    return array.ctypes.data


def bits(real: float) -> int:
    return int(struct.unpack("q", struct.pack("d", real))[0])

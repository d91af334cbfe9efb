"""The built-in functions and methods that compiled code may call."""

from __future__ import annotations

import inspect
import math
import operator
import sys
from collections.abc import Callable
from functools import partial
from types import FunctionType
from typing import Any

import numpy as np

from gridgraph.jit import arithmetic, arrays, library, operations
from gridgraph.jit.emitter import Emitter
from gridgraph.jit.operations import Result, describe, known_items, number
from gridgraph.jit.values import (
    FLOAT,
    INT,
    Call,
    Cursor,
    Fails,
    Frame,
    List,
    Number,
    Outside,
    Refusal,
    Tuple,
    Value,
    whole,
)

Keywords = dict[str, Value]

INLINED: dict[Any, Callable[..., Any]] = {
    **{
        built_in: getattr(library, f"{built_in.__name__}_")
        for built_in in (all, any, divmod, enumerate, list, map, max, min, pow, sorted, sum, zip)
    },
    **{getattr(math, name): getattr(library, name) for name in ("gcd", "isfinite", "isinf", "isnan")},
}
# Python works these out before the search, if their arguments are all from outside.
_PURE = {ord, chr, str, int, float, sum, min, max, sorted, tuple, set, frozenset, dict, super, isinstance}
_PURE_METHODS = {
    "string": {name for name in dir(str) if name[0] != "_"},
    "tuple": {"index", "count"},
    "list": {"index", "count"},
    "dict": {"get", "keys", "values", "items"},
    "set": {"isdisjoint", "issubset", "issuperset", "union", "intersection", "difference"},
    "array": {"min", "max", "sum", "any", "all"},
}


def call_built_in(code: Emitter, function: Any, arguments: tuple[Value, ...], keywords: Keywords) -> Result:
    if isinstance(function, type) and issubclass(function, tuple) and hasattr(function, "_fields"):
        return _named_tuple(code, function, arguments, keywords)
    if function in _NATIVE and not keywords:
        native = _NATIVE[function]
        try:
            inspect.signature(native).bind(code, *arguments)
        except TypeError:
            raise Refusal(f"{function.__name__}() is not supported with these arguments") from None
        return native(code, *arguments)
    if function in (ord, chr, str, set, frozenset, isinstance):
        raise Refusal(f"{function.__name__}() works only on symbols, constants and the rule's attributes")
    raise Refusal(
        f"it cannot call {getattr(function, '__name__', 'that')}; it can call functions that are written in "
        "Python, and the built-ins that docs/compiled.md lists"
    )


def shortcut(code: Emitter, function: Any, arguments: tuple[Value, ...]) -> Value | None:
    """A built-in's result, where there is a quicker way to it than its usual definition."""
    numbers = [argument for argument in arguments if isinstance(argument, Number)]
    if function in (min, max) and len(numbers) == len(arguments) == 2:
        return arithmetic.extreme(code, ">" if function is max else "<", *numbers)
    if function in _PURE and any(isinstance(argument, Outside) for argument in arguments):
        return code.derive(function, *arguments)
    return None


def call_method(
    code: Emitter, owner: Value, name: str, arguments: tuple[Value, ...], keywords: Keywords
) -> Result:
    kind = code.kind(owner)
    if isinstance(owner, Tuple) and name == "_replace" and hasattr(owner.cls, "_fields") and not arguments:
        fields = dict(zip(owner.cls._fields, owner.items, strict=True))
        return _named_tuple(code, owner.cls, (), fields | keywords)
    if keywords:
        raise Refusal(f"{name}() is not supported with keywords")
    if isinstance(owner, Outside) and kind == "grid":
        if name == "symbol":
            return arrays.symbol(code, owner, arguments)
        if len(arguments) != 1:
            raise Fails
        return arrays.neighbours(code, owner, known_items(code, arguments[0]))
    if name in _PURE_METHODS.get(kind or "", ()) and (
        found := code.derive(_call_method, owner, code.literal(name), *arguments)
    ):
        return found
    is_sequence = kind in ("tuple", "list") or isinstance(owner, List) or operations.is_tuple(owner)
    if is_sequence and name in ("index", "count") and len(arguments) == 1:
        return Call(getattr(library, name), (owner, *arguments))
    if kind == "dict" and name == "get":
        return Call(library.get, (owner, *arguments))
    if isinstance(owner, List) and name == "extend":
        return Call(library.extend, (owner, *arguments))
    if isinstance(owner, List) and name == "append" and len(arguments) == 1:
        owner.items += arguments
        return code.literal(None)
    if isinstance(owner, Number) and name in ("bit_count", "bit_length") and not arguments:
        return arithmetic.count_bits(code, name, owner)
    raise Refusal(f"it cannot call {name}() on {describe(code, owner)}")


def require_plain(cls: type) -> None:
    """Refuse a tuple whose class changes how it is made, compared or read."""
    for base in cls.__mro__[: cls.__mro__.index(tuple)]:
        allowed = {"__repr__", "__str__", "__getnewargs__", "__replace__", "__annotate_func__"}
        fields = getattr(base, "_fields", ())
        if "_fields" in vars(base):  # NamedTuple itself wrote these.
            allowed, fields = allowed | {"__new__"}, ()
        for name, member in vars(base).items():
            is_special = name[:2] == "__" and isinstance(member, FunctionType | staticmethod)
            if name in fields or (is_special and name not in allowed):
                raise Refusal(f"{cls.__name__} has its own {name}; use a plain NamedTuple")


def _named_tuple(code: Emitter, cls: Any, arguments: tuple[Value, ...], keywords: Keywords) -> Tuple:
    require_plain(cls)
    given = dict(zip(cls._fields, arguments, strict=False))
    if len(given) < len(arguments) or not keywords.keys() <= set(cls._fields) - given.keys():
        raise Fails
    defaults = code.apply(getattr, Outside(code.inputs.constant(cls)), "_field_defaults")
    given |= keywords
    fields = [given.get(name) or code.apply(operator.getitem, defaults, name) for name in cls._fields]
    return Tuple(tuple(fields), cls)


def _call_method(owner: object, name: str, *arguments: object) -> Any:
    return getattr(owner, name)(*arguments)


def _range(code: Emitter, first: Value, second: Value | None = None, step: Value | None = None) -> Tuple:
    ends = (first, second, step or whole(1)) if second else (whole(0), first, whole(1))
    return Tuple(tuple(Number(INT, arrays.as_index(end, operations.INDICES).register) for end in ends), range)


def _tuple(code: Emitter, iterable: Value) -> Result:
    found = operations.items(code, iterable)
    return Call(library.tuple_, (iterable,)) if found is None else Tuple(found)


def _next(code: Emitter, iterator: Value, *default: Value) -> Result:
    if not isinstance(iterator, Cursor | Frame):
        raise Fails
    return Call(library.next_, (iterator, *default))


def _summand(code: Emitter, value: Value) -> Value:
    if sys.version_info >= (3, 12) and isinstance(value, Number) and float in value.types:
        raise Refusal("sum() rounds floats in a way of its own; add them with +")
    return value


def _reversed(code: Emitter, sequence: Value) -> Call:
    if code.kind(sequence) in ("dict", "object", "mixed"):
        raise Refusal(f"it cannot reverse {describe(code, sequence)}; make that a tuple")
    return Call(library.reversed_, (sequence,))


def _rounded(function: Callable[[Any], int], rounding: str, code: Emitter, value: Value) -> Number:
    arithmetic.result_types(function, number(code, value))  # Not all of NumPy's numbers can be rounded.
    return arithmetic.to_int(code, rounding, number(code, value))


def _real_function(name: str, code: Emitter, value: Value) -> Number:
    return arithmetic.real_function(code, name, number(code, value))


def _operator(op: Callable[..., Any], code: Emitter, left: Value, right: Value) -> Result:
    return operations.binary(code, op, left, right)


def _float(code: Emitter, value: Value) -> Number:
    return Number(FLOAT, arithmetic.as_real(code, number(code, value)))


def _numpy(function: Any, code: Emitter, value: Value) -> Number:
    """One of NumPy's conversions or functions of a number, which give NumPy's own types."""
    given = number(code, value)
    types = arithmetic.result_types(function, given)
    if function is np.int64:
        return Number(types, arithmetic.to_int(code, "trunc", given).register)
    if function is np.abs:
        return Number(types, arithmetic.unary(code, abs, given).register)
    real = Number(FLOAT, arithmetic.as_real(code, given))
    if function is np.float64:
        return Number(types, real.register)
    if function is np.sqrt:
        return Number(types, arithmetic.real_function(code, "sqrt", real).register)
    if function is np.isnan:
        return Number(types, arithmetic.binary(code, operator.ne, real, real).register)
    size, infinity = arithmetic.unary(code, abs, real), number(code, code.literal(math.inf))
    op = operator.eq if function is np.isinf else operator.lt
    return Number(types, arithmetic.binary(code, op, size, infinity).register)


_NATIVE: dict[Any, Callable[..., Result]] = {
    abs: lambda code, value: operations.unary(code, abs, value),
    bool: operations.truth,
    float: _float,
    int: partial(_rounded, int, "trunc"),
    iter: operations.iterator,
    len: operations.length,
    next: _next,
    range: _range,
    reversed: _reversed,
    round: partial(_rounded, round, "rint"),
    slice: lambda code, *ends: Tuple(ends, slice),
    tuple: _tuple,
    library.summand: _summand,
    **{
        getattr(math, name): partial(_rounded, getattr(math, name), name)
        for name in ("floor", "ceil", "trunc")
    },
    **{getattr(math, name): partial(_real_function, name) for name in ("sqrt", "exp", "log", "sin", "cos")},
    **{op: partial(_operator, op) for op in (*arithmetic.COMPARISONS, operator.add, operator.sub)},
    **{function: partial(_numpy, function) for function in (np.int64, np.float64, np.abs, np.sqrt)},
    **{function: partial(_numpy, function) for function in (np.isnan, np.isinf, np.isfinite)},
}

"""A snapshot of everything that a rule's methods can read, so that its table is reused but never stale.

The snapshot follows attributes, classes, globals and closures, through plain values only. On meeting
anything that could change unseen, it gives up, and the rule is tabulated on every call.
"""

import sys
from collections.abc import Hashable, Iterator
from functools import lru_cache
from types import BuiltinFunctionType, CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

from gridgraph.rule import EIGHT, FOUR, KNIGHT, OCTILE, Cell, Move, Rule

_ATOMS = frozenset({type(None), bool, int, float, str, bytes, range, Move, Cell})
_CONSTANT_MODULES = frozenset({"builtins", "math", "operator", "_operator", "string", "gridgraph"})
_UNTRACKED_BUILTINS = frozenset({"open", "input", "eval", "exec", "globals", "__import__"})
_MOVE_SETS = {id(moves): index for index, moves in enumerate((FOUR, EIGHT, OCTILE, KNIGHT))}
_CLASS_TRIVIA = frozenset(
    {"__module__", "__doc__", "__dict__", "__weakref__", "__annotations__", "__annotate_func__"}
    | {"__dataclass_fields__", "__dataclass_params__", "__init__", "__repr__", "__eq__", "__hash__"}
    | {"__setattr__", "__delattr__", "__replace__", "__slotnames__"}
)
_MOST_VALUES = 5000


class _Untrackable(Exception):
    pass


def fingerprint(rule: Rule) -> Hashable | None:
    """A value that is equal only for rules that must behave alike, or None if that cannot be told."""
    snapshot: list[Any] = []
    try:
        _record(rule, snapshot, set())
    except (_Untrackable, RecursionError, ValueError):  # ValueError: a closure's variable is unset.
        return None
    return tuple(snapshot)


def _record(value: Any, snapshot: list[Any], seen: set[int]) -> None:
    kind = type(value)
    if kind in _ATOMS:
        snapshot += kind, value
    elif id(value) in _MOVE_SETS:
        snapshot += Move, _MOVE_SETS[id(value)]
    elif len(snapshot) > _MOST_VALUES:
        raise _Untrackable
    else:
        snapshot.append(kind)
        for part in _parts(value, snapshot, seen):
            _record(part, snapshot, seen)
        snapshot.append(...)


def _parts(value: Any, snapshot: list[Any], seen: set[int]) -> Any:
    """What `value` holds or refers to. Its own identity, where that matters, goes on the snapshot."""
    kind = type(value)
    if kind in (tuple, list, set, frozenset):
        return value
    if kind is dict:
        return (*value, *value.values())
    if isinstance(value, Rule) and not isinstance(value, dict | list | set):
        snapshot.append(tuple(vars(value)))
        return (kind, *vars(value).values())
    if kind is FunctionType or kind is type:
        snapshot.append(value)
        if id(value) in seen:
            return ()
        seen.add(id(value))
        return _function_parts(value, snapshot) if kind is FunctionType else _class_parts(value, snapshot)
    if kind in (staticmethod, classmethod):
        return (value.__func__,)
    if kind is property:
        return (value.fget,)
    if kind is np.ndarray and value.dtype != object and value.size <= _MOST_VALUES:
        return (value.dtype.str, value.shape, value.tobytes())
    module = value.__self__ if kind is BuiltinFunctionType else value
    if type(module) is ModuleType and module.__name__ in _CONSTANT_MODULES:
        snapshot.append(value)
        return ()
    raise _Untrackable


def _class_parts(kind: type, snapshot: list[Any]) -> Iterator[Any]:
    if kind.__module__ == "builtins":
        return
    members = vars(kind)
    if kind.__module__.startswith("gridgraph."):
        # This package's rules read only their own attributes.
        snapshot.extend([member for member in members.values() if callable(member)])
        yield from (members.get("moves"), members.get("initial"))
    else:
        names = [name for name in members if name not in _CLASS_TRIVIA]
        snapshot.append(tuple(names))
        yield from map(members.get, names)
    yield from kind.__bases__


def _function_parts(function: FunctionType, snapshot: list[Any]) -> Iterator[Any]:
    snapshot.append(function.__code__)
    yield from (function.__defaults__, function.__kwdefaults__, vars(function) or None)
    for variable in function.__closure__ or ():
        yield variable.cell_contents
    for name in _names(function.__code__):
        if name in function.__globals__:
            snapshot.append(name)
            yield function.__globals__[name]
        elif name in _UNTRACKED_BUILTINS or (name in sys.modules and name not in _CONSTANT_MODULES):
            raise _Untrackable  # The second is an import inside the function.


@lru_cache(maxsize=256)
def _names(code: CodeType) -> tuple[str, ...]:
    inner = [name for constant in code.co_consts if type(constant) is CodeType for name in _names(constant)]
    return (*code.co_names, *inner)

"""Python's operators on every kind of value: truth, comparison, indexing, iteration and attributes."""

from __future__ import annotations

import operator
from functools import reduce
from itertools import chain
from types import FunctionType, NoneType
from typing import Any

import numpy as np

from gridgraph.grid import Grid
from gridgraph.jit import arithmetic, arrays, library
from gridgraph.jit.arithmetic import COMPARISONS, Operator
from gridgraph.jit.emitter import Emitter
from gridgraph.jit.inputs import FAILED, NUMBER_TYPES, WHOLE_TYPES
from gridgraph.jit.values import (
    BOOL,
    INT,
    WORD,
    Call,
    Cursor,
    Fails,
    Frame,
    List,
    Method,
    NeedsConstant,
    Neighbours,
    Number,
    Outside,
    Refusal,
    Row,
    Tuple,
    Value,
    whole,
)
from gridgraph.move import FOUR, Move

Result = Value | Call

MOST_UNROLLED = 8  # A loop over a longer tuple from outside, or a longer range, stays a loop.
_SEQUENCES = ("tuple", "move", "list", "string")
INDICES = WHOLE_TYPES - {np.bool_}  # What can index a tuple or a list.


def is_tuple(value: Value) -> bool:
    return isinstance(value, Tuple) and issubclass(value.cls, tuple)


def _is_list(value: Value) -> bool:
    return isinstance(value, List) or (isinstance(value, Tuple) and value.cls is Neighbours)


def describe(code: Emitter, value: Value) -> str:
    """What a value is, for a message."""
    if isinstance(value, Outside):
        cls = code.common(type, value)
        return "None" if cls is NoneType else "values of mixed types" if cls is None else f"a {cls.__name__}"
    if isinstance(value, Tuple):
        return "a list of neighbours" if value.cls is Neighbours else f"a {value.cls.__name__}"
    names = {Number: "a number", List: "a list", Row: "an array", Cursor: "an iterator", Frame: "a generator"}
    return names.get(type(value), "a function")


def number(code: Emitter, value: Value) -> Number:
    if isinstance(value, Outside) and code.kind(value) in ("none", "mixed"):
        value = code.apply(_only_number, value)
    if not isinstance(value, Number):
        raise Refusal(f"it needs a bool, an int or a float here, not {describe(code, value)}")
    return value


def items(code: Emitter, value: Value, size: int | None = None) -> tuple[Value, ...] | None:
    """The items of a sequence, if their number is known. Given a size, it fails on any other."""
    if code.kind(value) == "none":
        raise Fails
    if isinstance(value, List) or (isinstance(value, Tuple) and is_tuple(value)):
        if size not in (None, len(value.items)):
            raise Fails
        return value.items
    if isinstance(value, Row) or code.kind(value) in (*_SEQUENCES, "array", "mixed"):
        if size is not None:
            found: Any = length(code, value) if isinstance(value, Row) else _outside_length(code, value)
            code.require(code.builder.icmp_signed("==", found.register, WORD(size)))
        elif isinstance(value, Outside):
            size = code.common(arrays.length_of, value)
        if size is not None:
            return tuple(_as_value(item(code, value, whole(index))) for index in range(size))
    return None


def truth(code: Emitter, value: Value) -> Result:
    if isinstance(value, Number):
        if value.constant is not None:
            return code.literal(bool(value.constant))
        return code.flag(arithmetic.is_true(code, value))
    if isinstance(value, Outside):
        return code.literal(False) if code.kind(value) == "none" else _as_value(code.apply(bool, value))
    if isinstance(value, List) or (isinstance(value, Tuple) and is_tuple(value)):
        return code.literal(bool(value.items))
    if isinstance(value, Tuple):
        return Call(library.has_items, (value,))
    raise Refusal(f"it cannot test {describe(code, value)} for truth")


def unary(code: Emitter, op: Operator, value: Value) -> Result:
    if op is not operator.not_:
        return arithmetic.unary(code, op, number(code, value))
    is_true = truth(code, value)
    return _negated(code, is_true) if isinstance(is_true, Number) else Call(library.is_false, (value,))


def binary(code: Emitter, op: Operator, left: Value, right: Value) -> Result:
    if op in (operator.is_, operator.is_not):
        same = _identical(code, left, right)
        return same if op is operator.is_ else _negated(code, same)
    if op is operator.contains:
        return _contains(code, left, right)
    if isinstance(left, Number) and isinstance(right, Number):
        return arithmetic.binary(code, op, left, right)
    is_outside = isinstance(left, Outside) or isinstance(right, Outside)
    has_none = "none" in (code.kind(left), code.kind(right))
    if is_outside and not has_none and (found := code.derive(op, left, right)):
        return found
    if op in (operator.eq, operator.ne):
        equal = _equal(code, left, right)
        return equal if op is operator.eq else _negated(code, equal)
    are_tuples = [is_tuple(side) or code.kind(side) == "tuple" for side in (left, right)]
    if all(are_tuples) and op in COMPARISONS:
        return Call(library.compare, (left, right, code.literal(op)))
    if op is operator.add and all(are_tuples):
        return Tuple((*known_items(code, left), *known_items(code, right)))
    if op is operator.add and _is_list(left) and _is_list(right):
        return Call(library.extended, (List(()), left, right))
    if op is operator.mul and (are_tuples[0] or isinstance(left, List)):
        repeated = known_items(code, left) * _constant(arrays.as_index(right), range(MOST_UNROLLED + 1))
        return List(repeated) if isinstance(left, List) else Tuple(repeated)
    return arithmetic.binary(code, op, number(code, left), number(code, right))


def in_place(code: Emitter, op: Operator, left: Value, right: Value) -> Result:
    if isinstance(left, List) and op is operator.add:
        return Call(library.extended, (left, right))
    if isinstance(left, Number) or is_tuple(left) or code.kind(left) in ("tuple", "string", "none"):
        return binary(code, op, left, right)
    raise Refusal(f"it cannot change {describe(code, left)}; keep what changes in the state")


def known_items(code: Emitter, value: Value) -> tuple[Value, ...]:
    found = items(code, value)
    if found is None:
        raise Refusal(f"it cannot tell how many items are in {describe(code, value)}; make that a tuple")
    return found


def item(code: Emitter, container: Value, key: Value) -> Result:
    """`container[key]`."""
    kind = code.kind(container)
    if code.kind(key) == "none" and kind != "dict":
        raise Fails
    if isinstance(container, Row) or kind == "array":
        array: Any = container.array if isinstance(container, Row) else container
        given = container.indices if isinstance(container, Row) else ()
        indices = known_items(code, key) if is_tuple(key) or code.kind(key) == "tuple" else (key,)
        return arrays.element(code, array, (*given, *indices))
    if isinstance(container, Outside):
        if found := code.derive(operator.getitem, container, key):
            return found
        if kind == "dict":
            if code.common(_has_default, container) is not False:
                raise Refusal("a defaultdict or a Counter needs .get(key, default) here")
            if keys := _ordered_keys(code, container, key):
                return Call(library.value_among, (keys, code.apply(_values_by_key, container), key))
            return Call(library.value_of, (container, key))
        if kind in _SEQUENCES and isinstance(key, Number):
            return arrays.entry(code, container, arrays.as_index(key, INDICES))
        if kind == "none":
            raise Fails
    if isinstance(container, Tuple) and container.cls is Neighbours and isinstance(key, Number):
        return Call(library.item_of, (container, key))
    if isinstance(container, Tuple) and container.cls is range:
        return Call(library.range_item, (*container.items, arrays.as_index(key)))
    parts = None if kind in ("list", "string", "move", "mixed") else items(code, container)
    if parts is None:
        raise Refusal(f"it cannot index {describe(code, container)} with {describe(code, key)}")
    if isinstance(key, Tuple) and key.cls is slice:
        reach = range(-len(parts), len(parts) + 1)
        ends = [
            None if code.kind(end) == "none" else _constant(arrays.as_index(end), reach) for end in key.items
        ]
        if ends[2:] == [0]:
            raise Fails
        return List(parts[slice(*ends)]) if isinstance(container, List) else Tuple(parts[slice(*ends)])
    return parts[_place(key, len(parts))]


def set_item(code: Emitter, container: Value, key: Value, value: Value) -> None:
    if not isinstance(container, List):
        raise Refusal(f"it cannot change {describe(code, container)}; keep what changes in the state")
    parts = list(container.items)
    parts[_place(key, len(parts))] = value
    container.items = tuple(parts)


def length(code: Emitter, value: Value) -> Result:
    if isinstance(value, Outside):
        is_fixed = code.kind(value) == "tuple" and _is_short(code, value)
        return whole(code.common(len, value)) if is_fixed else _as_value(code.apply(len, value))
    if isinstance(value, Row):
        return arrays.row_length(code, value)
    if isinstance(value, Tuple) and value.cls is range:
        return Call(library.range_length, value.items)
    if isinstance(value, Tuple) and value.cls is Neighbours:
        return Call(library.length, (value,))
    return whole(len(known_items(code, value)))


def iterator(code: Emitter, value: Value) -> Result:
    if isinstance(value, Cursor | Frame):
        return value
    if isinstance(value, List) or (isinstance(value, Tuple) and is_tuple(value)):
        return Cursor(value)
    if isinstance(value, Tuple) and value.cls is Neighbours:
        return Call(library.each_present, (Tuple(value.items),))
    if isinstance(value, Tuple) and value.cls is range:
        start, stop, step = ends = [number(code, end).constant for end in value.items]
        if None in ends or step == 0 or range(start, stop, step)[MOST_UNROLLED:]:
            return Call(library.each_in_range, value.items)
        return Cursor(Tuple(tuple(map(whole, range(start, stop, step)))))
    if isinstance(value, Row):
        return Call(library.each_item, (value, arrays.row_length(code, value)))
    if isinstance(value, Outside):
        if code.kind(value) in ("dict", "set"):
            value = code.apply(list, value)
        if _is_short(code, value):
            return Cursor(Tuple(known_items(code, value)))
        if code.kind(value) in (*_SEQUENCES, "array"):
            return Call(library.each_item, (value, _outside_length(code, value)))
    if code.kind(value) == "none":
        raise Fails
    raise Refusal(f"it cannot loop over {describe(code, value)}")


def attribute(code: Emitter, owner: Value, name: str) -> Result:
    if isinstance(owner, Outside):
        if code.kind(owner) == "grid" and name in ("symbol", "neighbours") and owner.index is None:
            inherited = code.inputs.step(_is_inherited, owner.source, code.inputs.constant(name))
            if code.inputs.fact(inherited):
                return Method(name, owner)
        if code.kind(owner) in ("string", "tuple", "list", "dict", "set", "array"):
            is_method = code.inputs.each(_is_built_in_method, owner.source, code.inputs.constant(name))
            if code.common(bool, Outside(is_method, owner.index)):
                return Method(name, owner)
        return _as_value(code.apply(getattr, owner, name))
    if isinstance(owner, Tuple) and name in (fields := getattr(owner.cls, "_fields", ())):
        return owner.items[list(fields).index(name)]
    if isinstance(owner, Tuple) and is_tuple(owner) and not _is_tuples_own(owner.cls, name):
        member = code.apply(getattr, Outside(code.inputs.constant(owner.cls)), name)
        if isinstance(member, Outside) and code.common(type, member) is property:
            return Call(_call_with, (code.apply(getattr, member, "fget"), owner))
        is_plain = any(isinstance(vars(cls).get(name), FunctionType) for cls in owner.cls.__mro__)
        return Method(member, owner) if is_plain else _as_value(member)
    return Method(name, owner)


def _is_tuples_own(cls: type, name: str) -> bool:
    """Is this a member that every tuple or NamedTuple has, which the class has not replaced?"""
    base = next((base for base in cls.__mro__ if name in vars(base)), None)
    return base is tuple or (name == "_replace" and base is not None and "_fields" in vars(base))


def _call_with(function: Any, argument: Any) -> Any:
    return function(argument)


def _as_value(result: Result) -> Value:
    assert isinstance(result, Value)
    return result


def _constant(value: Number, candidates: range) -> int:
    if value.constant is None:
        raise NeedsConstant(value.register, candidates)
    return int(value.constant)


def _place(key: Value, size: int) -> int:
    place = _constant(arrays.as_index(key, INDICES), range(-size, size))
    if not -size <= place < size:
        raise Fails
    return place


def _outside_length(code: Emitter, value: Any) -> Number:
    return Number(INT, code.apply(arrays.length_of, value).register)


def _is_short(code: Emitter, value: Value) -> bool:
    return isinstance(value, Outside) and code.common(_short_length, value) is not None


def _short_length(value: Any) -> int | None:
    """The length of a short tuple is part of its type. A loop over the eight moves is left as a loop."""
    if not isinstance(value, tuple | Move):
        return None
    size, is_flat = arrays.length_of(value), set(map(type, value)) <= NUMBER_TYPES
    return size if size <= (MOST_UNROLLED if is_flat else len(FOUR)) else None


def _negated(code: Emitter, flag: Number) -> Number:
    if flag.constant is not None:
        return Number(flag.types, WORD(1 - flag.constant))
    return Number(flag.types, code.builder.xor(flag.register, WORD(1)))


def _identical(code: Emitter, left: Value, right: Value) -> Number:
    if isinstance(left, Outside) and isinstance(right, Outside):
        kinds = [code.kind(left), code.kind(right)]
        if left.source.is_constant and right.source.is_constant:
            return Number(BOOL, WORD(int(left.source is right.source)))
        if "none" in kinds and "mixed" not in kinds:
            return Number(BOOL, WORD(int(kinds[0] == kinds[1])))
        if found := code.derive(operator.is_, left, right):
            return number(code, found)
    elif any(code.kind(side) in ("none", "function") for side in (left, right)):
        return Number(BOOL, WORD(0))
    elif isinstance(left, Number) and isinstance(right, Number) and left.types == right.types == BOOL:
        return arithmetic.binary(code, operator.eq, left, right)
    raise Refusal("`is` can only test for None here; write ==")


def _equal(code: Emitter, left: Value, right: Value) -> Number:
    """As items of tuples are compared. NaN fails, since it would equal itself only if it were one object."""
    kinds = code.kind(left), code.kind(right)
    if isinstance(left, Number) and isinstance(right, Number):
        if left.is_real and right.is_real:
            code.require(code.builder.fcmp_ordered("ord", left.register, right.register))
        return Number(BOOL, arithmetic.binary(code, operator.eq, left, right).register)
    if "array" in kinds or isinstance(left, Row) or isinstance(right, Row):
        raise Refusal("it cannot compare whole arrays; compare their items")
    if "none" in kinds:
        return _identical(code, left, right)
    if isinstance(left, Outside) and isinstance(right, Outside):
        if found := code.derive(operator.eq, left, right):
            return number(code, found)
        if set(kinds) <= {"string", "move"}:
            return _same_rank(code, left, right)
    if is_tuple(right) and not is_tuple(left):
        return _equal(code, right, left)
    if (is_tuple(left) or kinds[0] == "tuple") and (is_tuple(right) or kinds[1] in ("tuple", "move")):
        ones, others = known_items(code, left), known_items(code, right)
        if len(ones) != len(others):
            return Number(BOOL, WORD(0))
        flags = [_equal(code, one, other).register for one, other in zip(ones, others, strict=True)]
        if isinstance(right, Outside) and kinds[1] == "move":
            flags.append(code.apply(_is_only_a_pair, right).register)
        return Number(BOOL, reduce(code.builder.and_, flags, WORD(1)))
    if is_tuple(left) and isinstance(right, Number) and right.types <= {bool, int, float}:
        return Number(BOOL, WORD(0))
    raise Refusal(f"it cannot compare {describe(code, left)} with {describe(code, right)}")


def _same_rank(code: Emitter, left: Outside, right: Outside) -> Number:
    """Compare entries of two columns, by where each first appears in the left one."""
    one, other = (
        code.read(Outside(code.inputs.step(_ranks, left.source, side.source, is_column=True), side.index))
        for side in (left, right)
    )
    return arithmetic.binary(code, operator.eq, number(code, one), number(code, other))


def _contains(code: Emitter, container: Value, wanted: Value) -> Result:
    kind = code.kind(container)
    if (kind or isinstance(wanted, Outside)) and (found := code.derive(operator.contains, container, wanted)):
        return found
    if isinstance(container, Tuple) and container.cls is range:
        return Call(library.is_in_range, (number(code, wanted), *container.items))
    if isinstance(container, Tuple) and container.cls is set:
        container = Tuple(container.items)
    if kind in ("string", "array", "mixed") or isinstance(container, Row):
        raise Refusal(f"it cannot look for {describe(code, wanted)} in {describe(code, container)}")
    if isinstance(container, Outside) and (keys := _ordered_keys(code, container, wanted)):
        return Call(library.is_among, (keys, wanted))
    return Call(library.contains, (container, wanted))


def _ordered_keys(code: Emitter, container: Outside, key: Value) -> Value | None:
    """The keys of a dict or a set as a sorted list, if all are ints, or tuples of ints, as this one is."""
    parts = key.items if isinstance(key, Tuple) and is_tuple(key) else (key,)
    if code.kind(container) in ("dict", "set") and all(isinstance(part, Number) for part in parts):
        keys = code.apply(_sorted_keys, container, len(parts) if is_tuple(key) else None)
        return keys if code.kind(keys) == "list" else None
    return None


def _sorted_keys(container: Any, size: int | None) -> list[Any] | None:
    if size is not None and not all(type(key) is tuple and len(key) == size for key in container):
        return None
    numbers = container if size is None else chain.from_iterable(container)
    return sorted(container) if set(map(type, numbers)) <= WHOLE_TYPES else None


def _values_by_key(mapping: Any) -> list[Any]:
    return [mapping[key] for key in sorted(mapping)]


def _has_default(mapping: Any) -> bool:
    return hasattr(mapping, "__missing__")


def _only_number(value: Any) -> Any:
    return value if type(value) in NUMBER_TYPES else FAILED


def _is_only_a_pair(move: Any) -> bool:
    return bool(move == tuple(move))


def _ranks(known: list[Any], column: list[Any]) -> list[int]:
    ranks = {value: rank for rank, value in enumerate(known)}
    return [ranks.get(value, -1) for value in column]


def _is_inherited(grid: Grid, name: str) -> bool:
    """Is the method the library's own, and not that of a user's subclass?"""
    return next(cls for cls in type(grid).__mro__ if name in vars(cls)).__module__.startswith("gridgraph.")


def _is_built_in_method(owner: object, name: str) -> bool:
    return type(getattr(owner, name, None)) is type(len)

"""Write one LLVM function: its guards, its constants, and its reads of the context."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir

from gridgraph.jit import inputs
from gridgraph.jit.inputs import NUMBER_TYPES, WHOLE_TYPES, Form, Inputs, Source
from gridgraph.jit.values import (
    BOOL,
    REAL,
    WORD,
    Fails,
    Infinite,
    Number,
    Outside,
    Refusal,
    Register,
    Tuple,
    Value,
)

FAILED, NO_ROOM, INTERRUPTED = -1, -2, -3
POINTER, POLL = ir.PointerType(WORD), ir.PointerType(ir.FunctionType(ir.IntType(32), ()))
_TURNS_PER_POLL = 2**20


class Emitter:
    """The function takes the context first and `poll` last, and returns an int64."""

    def __init__(self, module: Any, name: str, parameters: list[Any], given: Inputs) -> None:
        self.inputs = given
        self.function = ir.Function(module, ir.FunctionType(WORD, [POINTER, *parameters, POLL]), name)
        self.function.attributes.add("nounwind")
        for argument in self.function.args:
            if argument.type == POINTER:
                argument.add_attribute("noalias")
        self.builder = ir.IRBuilder(self.function.append_basic_block())
        self._turns = self.counter()
        self._exits: dict[int, Any] = {}

    def counter(self) -> Register:
        counter = self.builder.alloca(WORD)
        self.builder.store(WORD(0), counter)
        return counter

    def exit(self, status: int = FAILED) -> Any:
        if status not in self._exits:
            self._exits[status] = self.function.append_basic_block()
            ir.IRBuilder(self._exits[status]).ret(WORD(status))
        return self._exits[status]

    def require(self, condition: Register, status: int = FAILED) -> None:
        """Return the status unless the condition holds."""
        onward = self.function.append_basic_block()
        self.builder.cbranch(condition, onward, self.exit(status)).set_weights([2000, 1])
        self.builder.position_at_end(onward)

    def count_turn(self) -> None:
        """Poll now and then, so that an endless loop hears Ctrl-C."""
        builder = self.builder
        turns = builder.add(builder.load(self._turns), WORD(1))
        builder.store(turns, self._turns)
        is_due = builder.icmp_unsigned("==", builder.urem(turns, WORD(_TURNS_PER_POLL)), WORD(0))
        with builder.if_then(is_due, likely=False):
            heard = builder.call(self.function.args[-1], ())
            self.require(builder.icmp_signed("==", heard, heard.type(0)), INTERRUPTED)

    def intrinsic(self, name: str, *reals: Register) -> Register:
        signature = ir.FunctionType(REAL, [REAL] * len(reals))
        return self.builder.call(self.function.module.declare_intrinsic(name, [REAL], signature), reals)

    def at(self, pointer: Register, index: int | Register) -> Register:
        return self.builder.gep(pointer, [WORD(index) if isinstance(index, int) else index])

    def flag(self, condition: Register) -> Number:
        return Number(BOOL, self.builder.zext(condition, WORD))

    def literal(self, value: Any) -> Value:
        """A constant of the code."""
        cls = type(value)
        if cls is tuple:
            return Tuple(tuple(map(self.literal, value)))
        if cls not in NUMBER_TYPES:
            return Outside(self.inputs.constant(value))
        if cls not in WHOLE_TYPES:
            return Number(frozenset({Infinite if value == math.inf else cls}), REAL(float(value)))
        if not -(2**63) <= value < 2**63:
            raise Refusal(f"{value} does not fit in 64 bits")
        return Number(frozenset({cls}), WORD(int(value)))

    def form(self, value: Outside) -> Form:
        return self.inputs.form(value.source)

    def kind(self, value: Value) -> str | None:
        return self.form(value).kind if isinstance(value, Outside) else None

    def common(self, function: Callable[[Any], Any], value: Outside) -> Any:
        """A fact about an object. For a column it is None unless all rows agree."""
        if value.source.is_constant:
            return function(self.inputs.values[value.source.place])
        source = self.inputs.each(function, value.source)
        found = self.inputs.fact(self.inputs.step(_the_only, source) if source.is_column else source)
        return None if found is inputs.FAILED else found

    def as_outside(self, value: Value) -> Outside | None:
        """The same value as an object, if Python can know it before the search."""
        if isinstance(value, Number) and value.constant is not None and len(value.types) == 1:
            (cls,) = value.types
            return Outside(self.inputs.constant((float if cls is Infinite else cls)(value.constant)))
        if isinstance(value, Tuple) and value.cls in _BUILDERS:
            return self.lookup(_BUILDERS[value.cls], *value.items)
        return value if isinstance(value, Outside) else None

    def lookup(self, function: Callable[..., Any], *arguments: Value) -> Outside | None:
        """A pure function's result, if Python can work it out before the search. Nothing is loaded yet."""
        known = [outside for argument in arguments if (outside := self.as_outside(argument))]
        indices = {id(outside.index): outside.index for outside in known if outside.index is not None}
        if len(known) < len(arguments) or len(indices) > 1:
            return None
        source = self.inputs.each(function, *(outside.source for outside in known))
        return Outside(source, next(iter(indices.values()), None))

    def derive(self, function: Callable[..., Any], *arguments: Value) -> Value | None:
        found = self.lookup(function, *arguments)
        return found and self.read(found)

    def apply(self, function: Callable[..., Any], value: Outside, *constants: object) -> Any:
        """A pure function of one object, which can always be derived."""
        sources = map(self.inputs.constant, constants)
        return self.read(Outside(self.inputs.each(function, value.source, *sources), value.index))

    def read(self, value: Outside) -> Value:
        """Fail where Python did in working the value out, and load it if it is a number."""
        given, source, (kind, types) = self.inputs, value.source, self.form(value)
        if kind == "failed":
            raise Fails
        if kind == "iterator":
            raise Refusal("an iterator from outside would be used up; keep its items in a tuple")
        is_real = kind == "number" and not types <= WHOLE_TYPES
        if source.is_column:
            failed = given.step(inputs.failures, source, given.constant(is_real))
            if given.fact(given.step(np.ndarray.any, failed)):
                self.require(self.builder.icmp_signed("==", self._entry(failed, value.index), WORD(0)))
        if kind != "number":
            return value
        if source.is_column:
            word = self._entry(
                given.step(inputs.packed, source, failed, given.constant(is_real)), value.index
            )
        else:
            word = self.word(given.step(inputs.bits, source) if is_real else source)
        return Number(types, self.builder.bitcast(word, REAL) if is_real else word)

    def word(self, source: Source) -> Register:
        return self.builder.load(self.at(self.function.args[0], self.inputs.slot(source)))

    def size(self, function: Callable[..., int], value: Outside, *constants: object) -> Register:
        """Like `apply`, for a function that always gives an int, such as a side or an address."""
        if value.source.is_column:
            return self.apply(function, value, *constants).register
        return self.word(self.inputs.step(function, value.source, *map(self.inputs.constant, constants)))

    def sides(self, grid: Outside) -> list[Register]:
        """A grid's shape. Knowing that each side has 32 bits, LLVM can drop most checks for overflow."""
        sides = (self.size(side_of, grid, axis) for axis in range(self.common(_axes, grid)))
        return [self.builder.and_(side, WORD(2**32 - 1)) for side in sides]

    def _entry(self, array: Source, index: Register) -> Register:
        first = self.builder.inttoptr(self.word(self.inputs.step(inputs.address, array)), POINTER)
        return self.builder.load(self.at(first, index))


_BUILDERS: dict[type, Callable[..., Any]] = {
    tuple: lambda *items: items,
    set: lambda *items: frozenset(items),
    slice: slice,
}


def side_of(box: Any, axis: int) -> int:
    """Of a grid or an array."""
    return int(box.shape[axis])


def _axes(grid: Any) -> int:
    return len(grid.shape)


def _the_only(column: list[Any]) -> Any:
    distinct = set(column) - {inputs.FAILED}
    return distinct.pop() if len(distinct) == 1 else None

"""Read arrays, lists and the grid, with every index checked."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import accumulate
from typing import Any

import numpy as np
from llvmlite import ir

from gridgraph.grid import Grid
from gridgraph.grid.kinds import for_rules
from gridgraph.jit.emitter import Emitter, side_of
from gridgraph.jit.inputs import FAILED, NUMBER_TYPES, WHOLE_TYPES, address
from gridgraph.jit.values import (
    INT,
    REAL,
    WORD,
    Fails,
    Neighbours,
    Number,
    Outside,
    Refusal,
    Register,
    Row,
    Tuple,
    Value,
)

_INDEX_TYPES = WHOLE_TYPES - {bool, np.bool_}


def as_index(value: Value, allowed: frozenset[type] = _INDEX_TYPES) -> Number:
    if not (isinstance(value, Number) and value.types <= allowed):
        raise Refusal("an index or a coordinate must be a whole number, and no slice, bool or float")
    return value


def element(code: Emitter, array: Outside, indices: Sequence[Value]) -> Value:
    """`array[indices]`, which is a Row if there are too few."""
    builder, (dtype, axes) = code.builder, code.form(array).detail
    if not (dtype.type in NUMBER_TYPES and dtype.isnative):
        raise Refusal(f"an array of {dtype} is not supported; convert it with astype(int) or astype(float)")
    numbers = tuple(map(as_index, indices))
    if len(numbers) > axes:
        raise Fails
    grid = Outside(code.inputs.grid)
    is_like_grid = array.index is None and code.inputs.fact(
        code.inputs.step(_is_like_grid, array.source, grid.source)
    )
    sides = code.sides(grid) if is_like_grid else _per_axis(code, array, side_of)
    inside = [_wrapped(code, number.register, side) for number, side in zip(numbers, sides, strict=False)]
    if len(numbers) < axes:
        return Row(array, numbers)
    if is_like_grid:
        offset = builder.mul(_flat(code, inside, sides), WORD(dtype.itemsize))
    else:
        offset = WORD(0)
        for index, stride in zip(inside, _per_axis(code, array, _stride_of), strict=True):
            offset = builder.add(offset, builder.mul(index, stride))
    stored = REAL if dtype.kind == "f" else ir.IntType(8 * dtype.itemsize)
    first = builder.inttoptr(code.size(address, array), ir.PointerType(ir.IntType(8)))
    value = builder.load(builder.bitcast(code.at(first, offset), ir.PointerType(stored)), align=1)
    if dtype.kind == "b":  # A bool array can hold any byte.
        value = builder.icmp_unsigned("!=", value, stored(0))
    if dtype.kind != "f":
        value = (builder.sext if dtype.kind == "i" else builder.zext)(value, WORD)
    return Number(frozenset({dtype.type}), value)


def row_length(code: Emitter, row: Row) -> Number:
    return Number(INT, _per_axis(code, row.array, side_of)[len(row.indices)])


def entry(code: Emitter, sequence: Outside, index: Number) -> Value:
    """An item of a tuple, list or string. For a column of those, all their items make one longer column."""
    given, source = code.inputs, sequence.source
    if source.is_column:
        lists = given.each(list, source)
        items = given.step(_joined, lists, is_column=True)
        first: Any = code.read(Outside(given.step(_offsets, lists, is_column=True), sequence.index))
        offset = first.register
    else:
        items = given.step(list, source, is_column=True)
        offset = WORD(0)
    length = code.apply(length_of, sequence).register
    return code.read(Outside(items, code.builder.add(offset, _wrapped(code, index.register, length))))


def length_of(sequence: Any) -> int:
    """A Move has two items, but no `len`."""
    return len(sequence if hasattr(sequence, "__len__") else tuple(sequence))


def symbol(code: Emitter, grid: Outside, position: Sequence[Value]) -> Value:
    flat_cell(code, grid, position)
    index: Any = element(code, code.apply(getattr, grid, "codes"), position)
    return Outside(code.inputs.step(_symbols, grid.source, is_column=True), index.register)


def neighbours(code: Emitter, grid: Outside, position: Sequence[Value]) -> Tuple:
    """Every cell that may be a neighbour, in reading order, with whether it is one."""
    builder = code.builder
    flat_cell(code, grid, position)
    here = [Number(INT, part.register) for part in map(as_index, position)]

    def neighbour(axis: int, moved: Register, sign: str, end: Register) -> Tuple:
        there = Tuple((*here[:axis], Number(INT, moved), *here[axis + 1 :]))
        return Tuple((there, code.flag(builder.icmp_signed(sign, here[axis].register, end))))

    lower: list[Value] = []
    higher: list[Value] = []
    for axis, (side, wraps) in enumerate(zip(code.sides(grid), code.common(_wraps, grid), strict=True)):
        at, first, last = here[axis].register, WORD(0), builder.sub(side, WORD(1))
        if wraps:
            lower.append(neighbour(axis, first, "==", last))
            higher.insert(0, neighbour(axis, last, "==", first))
        lower.append(neighbour(axis, builder.sub(at, WORD(1)), "!=", first))
        higher.insert(0, neighbour(axis, builder.add(at, WORD(1)), "!=", last))
    return Tuple((*lower, *higher), Neighbours)


def flat_cell(code: Emitter, grid: Outside, position: Sequence[Value]) -> Register:
    """It fails unless the position is on the grid."""
    sides = code.sides(grid)
    if len(position) != len(sides):
        raise Fails
    indices = [as_index(part).register for part in position]
    for index, side in zip(indices, sides, strict=True):
        code.require(code.builder.icmp_unsigned("<", index, side))
    return _flat(code, indices, sides)


def position_of(code: Emitter, grid: Outside, cell: Register) -> Tuple:
    """Dividing is quicker in 32 bits."""
    builder, half = code.builder, ir.IntType(32)
    rest, parts = builder.trunc(cell, half), []
    for side in reversed(code.sides(grid)[1:]):
        divisor = builder.trunc(side, half)
        parts.append(builder.urem(rest, divisor))
        rest = builder.udiv(rest, divisor)
    position = tuple(Number(INT, builder.zext(part, WORD)) for part in (rest, *reversed(parts)))
    flat_cell(code, grid, position)  # This tells LLVM that it is inside, which spares later checks.
    return Tuple(position)


def _flat(code: Emitter, indices: list[Register], sides: list[Register]) -> Register:
    cell = indices[0]
    for index, side in zip(indices[1:], sides[1:], strict=True):
        cell = code.builder.add(code.builder.mul(cell, side), index)
    return cell


def _wrapped(code: Emitter, index: Register, length: Register) -> Register:
    """A negative index counts from the end."""
    builder = code.builder
    index = builder.select(builder.icmp_signed("<", index, WORD(0)), builder.add(index, length), index)
    code.require(builder.icmp_unsigned("<", index, length))
    return index


def _per_axis(code: Emitter, array: Outside, measure: Callable[[Any, int], int]) -> list[Register]:
    return [code.size(measure, array, axis) for axis in range(code.form(array).detail[1])]


def _stride_of(array: np.ndarray[Any, Any], axis: int) -> int:
    return array.strides[axis]


def _is_like_grid(array: np.ndarray[Any, Any], grid: Grid) -> bool:
    return array.shape == grid.shape and array.flags.c_contiguous


def _symbols(grid: Grid) -> list[str]:
    return list(map(for_rules, grid.symbols))


def _wraps(grid: Grid) -> tuple[bool, ...]:
    """On a side of one or two cells, the way round leads nowhere new."""
    return tuple([wraps and side > 2 for wraps, side in zip(grid.wrap, grid.shape, strict=True)])


def _joined(lists: list[Any]) -> list[Any]:
    return [item for items in lists if items is not FAILED for item in items]


def _offsets(lists: list[Any]) -> list[int]:
    return list(accumulate((0 if items is FAILED else len(items) for items in lists), initial=0))[:-1]

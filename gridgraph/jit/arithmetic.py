"""Operations on numbers. Each gives what Python or NumPy gives, or fails where 64 bits cannot."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable
from itertools import product
from types import NoneType
from typing import Any

import numpy as np
from llvmlite import ir

from gridgraph.jit.emitter import Emitter
from gridgraph.jit.inputs import NUMBER_TYPES, WHOLE_TYPES
from gridgraph.jit.values import FLOAT, INT, REAL, WORD, Infinite, Number, Refusal, Register, Types

Operator = Callable[..., Any]

COMPARISONS: dict[Operator, str] = {
    operator.lt: "<",
    operator.le: "<=",
    operator.eq: "==",
    operator.ne: "!=",
    operator.ge: ">=",
    operator.gt: ">",
}
_CHECKED = {operator.add: "sadd", operator.sub: "ssub", operator.mul: "smul"}
_BITWISE = {operator.and_: "and_", operator.or_: "or_", operator.xor: "xor"}
_REAL = {operator.add: "fadd", operator.sub: "fsub", operator.mul: "fmul", operator.truediv: "fdiv"}
_EXACT = 2**53  # A float holds every whole number up to this.


def binary(code: Emitter, op: Operator, left: Number, right: Number) -> Number:
    types = result_types(op, left, right)
    if left.constant is not None and right.constant is not None and left.types == right.types == INT:
        folded = op(left.constant, right.constant) if op in _CHECKED or op in COMPARISONS else None
        if folded is not None and abs(folded) < 2**63:
            return Number(types, WORD(int(folded)))
    if op in COMPARISONS:
        return Number(types, code.builder.zext(_compare(code, COMPARISONS[op], left, right), WORD))
    if not types <= WHOLE_TYPES:
        return Number(types, _real_operation(code, op, left, right, types))
    if np.bool_ in types and op not in _BITWISE:
        raise Refusal("NumPy adds and multiplies its bools as `or` and `and`; put int() around one of them")
    result = _whole_operation(code, op, left.register, right.register)
    return _within_range(code, types, result, left.register, right.register)


def unary(code: Emitter, op: Operator, number: Number) -> Number:
    """One of -x, +x, ~x and abs(x)."""
    if op is operator.invert and bool in number.types:  # Python warns against it from 3.12 on.
        raise Refusal("~ negates a NumPy bool, but makes -1 or -2 of a Python bool; write `not`")
    builder, types, value = code.builder, result_types(op, number), number.register
    if number.constant is not None and number.types == INT and abs(number.constant) < 2**62:
        return Number(INT, WORD(op(number.constant)))
    if op is operator.pos:
        return Number(types, value)
    if number.is_real:
        return Number(
            types, builder.fneg(value) if op is operator.neg else code.intrinsic("llvm.fabs", value)
        )
    if op is operator.invert:
        if np.bool_ in types and len(types) > 1:
            raise Refusal("~ negates a NumPy bool but not an int, and this may be either; write `not`")
        return _within_range(code, types, builder.xor(value, WORD(1 if np.bool_ in types else -1)))
    negated = _whole_operation(code, operator.sub, WORD(0), value)
    if op is abs:
        negated = builder.select(builder.icmp_signed("<", value, WORD(0)), negated, value)
    return _within_range(code, types, negated)


def extreme(code: Emitter, sign: str, first: Number, second: Number) -> Number | None:
    """The min or max of two ints or two floats. A branch would often be mispredicted."""
    types = first.types | second.types
    if not (types <= {int, np.int64} or types <= {float, np.float64}):
        return None
    is_second = _compare(code, sign, second, first)
    return Number(types, code.builder.select(is_second, second.register, first.register))


def result_types(op: Operator, *operands: Number) -> Types:
    """The types that a result may have, as found by trying the operation."""
    found: set[type] = set()
    for types in product(*(operand.types for operand in operands)):
        samples = [(1.0, np.float64(1)) if cls is Infinite else (cls(1),) for cls in types]
        try:
            results = {type(op(*numbers)) for numbers in product(*samples)}
        except TypeError:
            results = {NoneType}
        if not results <= NUMBER_TYPES:
            names = " and ".join(_name_of(type(numbers[0])) for numbers in samples)
            raise Refusal(f"`{op.__name__}` does not work on {names}; convert with int() or float()")
        found |= {Infinite} if op is operator.add and Infinite in types else results
    return frozenset(found)


def is_true(code: Emitter, number: Number) -> Register:
    if number.is_real:
        return code.builder.fcmp_unordered("!=", number.register, REAL(0))
    return code.builder.icmp_signed("!=", number.register, WORD(0))


def as_real(code: Emitter, number: Number, exactly: bool = False) -> Register:
    if number.is_real:
        return number.register
    if exactly:
        code.require(_is_between(code, -_EXACT, number.register, _EXACT))
    return code.builder.sitofp(number.register, REAL)


def to_int(code: Emitter, rounding: str, number: Number) -> Number:
    """`rounding` is trunc, floor, ceil or rint."""
    if not number.is_real:
        if rounding in ("floor", "ceil") and np.int64 in number.types:  # NumPy's go by way of a float.
            as_real(code, number, exactly=True)
        return Number(INT, number.register)
    rounded = code.intrinsic(f"llvm.{rounding}", number.register)
    code.require(_is_smaller(code, rounded, 2.0**63))
    return Number(INT, code.builder.fptosi(rounded, WORD))


def real_function(code: Emitter, name: str, number: Number) -> Number:
    """A function of the math module. Like that, it fails outside its domain."""
    result = _call_libm(code, name, as_real(code, number))
    code.require(_is_smaller(code, result, math.inf))
    return Number(FLOAT, result)


def count_bits(code: Emitter, method: str, number: Number) -> Number:
    """`bit_count` or `bit_length`."""
    if not number.types <= {int, bool}:
        raise Refusal(f"{method} needs a Python int; put int() around the number")
    builder, size = code.builder, unary(code, abs, number).register
    if method == "bit_count":
        return Number(INT, builder.ctpop(size))
    return Number(INT, builder.sub(WORD(64), builder.ctlz(size, ir.IntType(1)(0))))


def _name_of(cls: type) -> str:
    return f"np.{cls.__name__}" if issubclass(cls, np.generic) else cls.__name__


def _compare(code: Emitter, sign: str, left: Number, right: Number) -> Register:
    builder = code.builder
    if not (left.is_real or right.is_real):
        return builder.icmp_signed(sign, left.register, right.register)
    first, second = as_real(code, left), as_real(code, right)
    if left.is_real != right.is_real:  # Rounding keeps the order, unless it makes the two equal.
        is_exact = _is_between(code, -_EXACT, (right if left.is_real else left).register, _EXACT)
        code.require(builder.or_(is_exact, builder.fcmp_unordered("!=", first, second)))
    return (builder.fcmp_unordered if sign == "!=" else builder.fcmp_ordered)(sign, first, second)


def _whole_operation(code: Emitter, op: Operator, left: Register, right: Register) -> Register:
    builder = code.builder
    if op in _BITWISE:
        return getattr(builder, _BITWISE[op])(left, right)
    if op in _CHECKED:
        pair = getattr(builder, f"{_CHECKED[op]}_with_overflow")(left, right)
        code.require(builder.not_(builder.extract_value(pair, 1)))
        return builder.extract_value(pair, 0)
    if op is operator.pow:
        return _whole_power(code, left, right)
    if op in (operator.lshift, operator.rshift):
        code.require(builder.icmp_signed(">=", right, WORD(0)))
        places = builder.select(builder.icmp_signed("<", right, WORD(64)), right, WORD(63))
        if op is operator.rshift:
            return builder.ashr(left, places)
        shifted = builder.shl(left, places)
        code.require(builder.icmp_signed("==", builder.ashr(shifted, places), left))
        code.require(builder.icmp_signed("==", places, right))
        return shifted
    code.require(builder.icmp_signed("!=", right, WORD(0)))
    code.require(builder.icmp_signed("!=", left, WORD(-(2**63))))
    # The processor rounds towards zero, and Python rounds down.
    rest = builder.srem(left, right)
    signs_differ = builder.icmp_signed("<", builder.xor(rest, right), WORD(0))
    is_over = builder.and_(signs_differ, builder.icmp_signed("!=", rest, WORD(0)))
    if op is operator.mod:
        return builder.select(is_over, builder.add(rest, right), rest)
    return builder.sub(builder.sdiv(left, right), builder.zext(is_over, WORD))


def _whole_power(code: Emitter, base: Register, exponent: Register) -> Register:
    """Exponentiation by squaring. A negative exponent fails, since its result would be of another type."""
    builder = code.builder
    code.require(builder.icmp_signed(">=", exponent, WORD(0)))
    before, loop, after = builder.block, builder.append_basic_block(), builder.append_basic_block()
    builder.branch(loop)
    builder.position_at_end(loop)
    result, square, rest = phis = [builder.phi(WORD) for _ in range(3)]
    factor = builder.select(builder.trunc(rest, ir.IntType(1)), square, WORD(1))
    next_result, next_rest = _whole_operation(code, operator.mul, result, factor), builder.lshr(rest, WORD(1))
    goes_on = builder.icmp_signed("!=", next_rest, WORD(0))
    next_square = _whole_operation(code, operator.mul, square, builder.select(goes_on, square, WORD(1)))
    firsts, nexts = (WORD(1), base, exponent), (next_result, next_square, next_rest)
    for phi, first, following in zip(phis, firsts, nexts, strict=True):
        phi.add_incoming(first, before)
        phi.add_incoming(following, builder.block)
    builder.cbranch(goes_on, loop, after)
    builder.position_at_end(after)
    return next_result


def _real_operation(code: Emitter, op: Operator, left: Number, right: Number, types: Types) -> Register:
    builder = code.builder
    if types & (WHOLE_TYPES - {int, np.int64}):
        raise Refusal("this may be a float or a narrow NumPy number; convert it with int() or float()")
    may_be_whole = bool(left.types & WHOLE_TYPES and right.types & WHOLE_TYPES)
    first, second = as_real(code, left, may_be_whole), as_real(code, right, may_be_whole)
    if op in (operator.truediv, operator.floordiv, operator.mod):
        code.require(builder.fcmp_unordered("!=", second, REAL(0)))
    if op in _REAL:
        result = getattr(builder, _REAL[op])(first, second)
    elif op is operator.pow:
        result = _call_libm(code, "pow", first, second)
        code.require(_is_smaller(code, result, math.inf))
    else:
        result = _real_divmod(code, first, second)[op is operator.mod]
    if types & WHOLE_TYPES:
        # If both are ints, Python's result is exact. An operand past 2**53 can only be a float.
        may_be_ints = builder.and_(*(_is_smaller(code, real, _EXACT + 2) for real in (first, second)))
        code.require(builder.or_(_is_smaller(code, result, _EXACT), builder.not_(may_be_ints)))
    if types == {Infinite}:
        code.require(builder.fcmp_ordered("==", result, REAL(math.inf)))
    return result


def _real_divmod(code: Emitter, left: Register, right: Register) -> tuple[Register, Register]:
    """The steps that both Python and NumPy take, so that the rounding is the same."""
    builder = code.builder
    code.require(_is_smaller(code, left, math.inf))
    rest = _call_libm(code, "fmod", left, right)
    signs_differ = builder.xor(*(builder.fcmp_ordered("<", real, REAL(0)) for real in (rest, right)))
    is_over = builder.and_(signs_differ, builder.fcmp_ordered("!=", rest, REAL(0)))
    quotient = builder.fsub(builder.fdiv(builder.fsub(left, rest), right), builder.uitofp(is_over, REAL))
    floor = code.intrinsic("llvm.floor", quotient)
    is_nearer_next = builder.fcmp_ordered(">", builder.fsub(quotient, floor), REAL(0.5))
    return (
        builder.fadd(floor, builder.uitofp(is_nearer_next, REAL)),
        builder.select(is_over, builder.fadd(rest, right), rest),
    )


def _call_libm(code: Emitter, name: str, *reals: Register) -> Register:
    """Call the function that Python calls. LLVM may not put in its place one that rounds otherwise."""
    if name == "sqrt":
        return code.intrinsic("llvm.sqrt", *reals)
    module = code.function.module
    if name not in module.globals:
        ir.Function(module, ir.FunctionType(REAL, [REAL] * len(reals)), name).attributes.add("nobuiltin")
    return code.builder.call(module.globals[name], reals)


def _within_range(code: Emitter, types: Types, result: Register, *operands: Register) -> Number:
    """Fail where one of NumPy's narrow types would wrap round."""
    for cls in types - {bool, np.bool_, int, np.int64}:
        limits = np.iinfo(cls)
        for register in (result, *operands):
            code.require(_is_between(code, limits.min, register, limits.max))
    return Number(types, result)


def _is_between(code: Emitter, least: int, word: Register, most: int) -> Register:
    return code.builder.icmp_unsigned("<=", code.builder.sub(word, WORD(least)), WORD(most - least))


def _is_smaller(code: Emitter, real: Register, size: float) -> Register:
    """It is false for NaN."""
    return code.builder.fcmp_ordered("<", code.intrinsic("llvm.fabs", real), REAL(float(size)))

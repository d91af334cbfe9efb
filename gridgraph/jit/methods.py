"""A rule's two methods as the C functions that the search calls.

    int64 successors(int64 *context, int64 cell, int64 cost, int64 *state, int64 *out, int64 room, poll)
    int64 accepts(int64 *context, int64 *state, poll)

Each move is written to `out` as its cell, its total and the words of its state. The result is the number of
moves, or whether the state is accepted, or else one of the negative statuses in `emitter.py`.
"""

from __future__ import annotations

import linecache
import math
import operator
import sysconfig
from collections.abc import Callable, Iterable
from pathlib import Path
from types import CodeType
from typing import Any

from llvmlite import ir

from gridgraph._util import limits
from gridgraph.errors import NotCompilableError, printable
from gridgraph.jit import arithmetic, arrays, operations
from gridgraph.jit.calls import Keywords
from gridgraph.jit.emitter import NO_ROOM, POINTER, Emitter
from gridgraph.jit.inputs import WHOLE_TYPES, Inputs
from gridgraph.jit.states import Layout, OtherLength, Pattern, real_word
from gridgraph.jit.translator import TooLarge, Translator, Work
from gridgraph.jit.values import (
    REAL,
    WORD,
    Call,
    Fails,
    Frame,
    Infinite,
    List,
    Number,
    Outside,
    Refusal,
    Register,
    Tuple,
    Types,
    Value,
)

_LIBRARIES = (str(Path(__file__).parent), sysconfig.get_path("stdlib"), sysconfig.get_path("purelib"))


# These two are compiled, and the functions that they call are hooks.


def _write_moves(rule: Any, grid: Any, here: Any, state: Any, cost: Any) -> None:
    for move in _unwritten(rule.successors(grid, here, state, cost)):
        _write(move)
    _finish()


def _answer(rule: Any, state: Any) -> None:
    answer = rule.accepts(state)
    if answer is None:
        raise ValueError
    _give(bool(answer))


def _unwritten(moves: Any) -> Any: ...
def _write(move: Any) -> None: ...
def _finish() -> None: ...
def _give(answer: bool) -> None: ...


def translate(inputs: Inputs, patterns: Iterable[Pattern], cost_type: type) -> tuple[Any, Layout, bool]:
    """The LLVM module, the layout of the states, and whether the totals are whole.

    What a rule yields comes back as its arguments, so it is translated until those types stop widening.
    """
    layout, cost_types, may_write_list = Layout(), frozenset({cost_type}), True
    work = Work()
    for pattern in patterns:
        layout.admit(pattern)
    while True:
        module, before = ir.Module(), list(layout.patterns)
        successors = _Successors(module, inputs, layout, work, cost_types)
        try:
            successors.translate(may_write_list)
        except Refusal as refusal:
            if isinstance(refusal, TooLarge) or not successors.has_written_list:
                raise successors.located(refusal) from None
            layout.patterns, may_write_list = before, False
            continue
        if (layout.patterns, successors.total_types) == (before, cost_types):
            break
        cost_types = successors.total_types
    accepts = _Accepts(module, inputs, layout, work)
    try:
        accepts.translate()
    except Refusal as refusal:
        raise accepts.located(refusal) from None
    return module, layout, float not in cost_types


def refusal_error(rule: object, refusal: Refusal) -> NotCompilableError:
    message = f"{type(rule).__name__} cannot be compiled: {refusal.reason}"
    if refusal.where:
        code, line = refusal.where
        message += f"\n  {code.co_filename}, line {line}, in {code.co_name}"
        if text := linecache.getline(code.co_filename, line).strip():
            message += f"\n    {text}"
    return NotCompilableError(printable(message))


class _Method(Translator):
    def __init__(self, code: Emitter, layout: Layout, work: Work) -> None:
        super().__init__(code, work)
        self.layout, self.rule = layout, Outside(code.inputs.rule)

    def for_each_shape(self, pointer: Register, translate: Callable[[Value], None]) -> None:
        builder = self.code.builder
        tag = builder.load(pointer) if self.layout.is_tagged else WORD(0)
        switch = builder.switch(tag, self.code.exit())
        for tag in range(len(self.layout.patterns)):
            builder.position_at_end(builder.append_basic_block())
            switch.add_case(WORD(tag), builder.block)
            translate(self.layout.load(self.code, pointer, tag))

    def located(self, refusal: Refusal) -> Refusal:
        """Blame the user's innermost line, or else the one that has just yielded or returned."""
        if refusal.where is None or not _is_users(refusal.where[0]):
            lines = [_line_of(frame) for frame in self.stack.frames if not frame.home.source.is_constant]
            users = [line for line in lines if _is_users(line[0])]
            if users and (refusal.where or lines[-1] != users[-1]):
                refusal.reason = f"it calls a library's function, and in that {refusal.reason}"
            refusal.where = users[-1] if users else lines[0] if lines else refusal.where or self.last_left
        return refusal


class _Accepts(_Method):
    def __init__(self, module: Any, inputs: Inputs, layout: Layout, work: Work) -> None:
        super().__init__(Emitter(module, "accepts", [POINTER], inputs), layout, work)
        self.hooks = {_give: self._give}

    def translate(self) -> None:
        pointer = self.code.function.args[1]
        self.for_each_shape(pointer, lambda state: self.run(_answer, (self.rule, state), False))

    def _give(self, answer: Number) -> Value:
        self.code.builder.ret(answer.register)
        return answer


class _Successors(_Method):
    def __init__(self, module: Any, inputs: Inputs, layout: Layout, work: Work, cost_types: Types) -> None:
        code = Emitter(module, "successors", [WORD, WORD, POINTER, POINTER, WORD], inputs)
        super().__init__(code, layout, work)
        self.hooks = {_unwritten: self._unwritten, _write: self._write, _finish: self._finish}
        self.total_types, self.has_written_list = cost_types, False
        _, self._cell, cost, self._state, self._out, self._room, _ = code.function.args
        self._cost = Number(cost_types, code.builder.bitcast(cost, REAL) if float in cost_types else cost)
        self._grid, self._count = Outside(inputs.grid), code.counter()

    def translate(self, may_write_list: bool) -> None:
        first = self.rule, self._grid, arrays.position_of(self.code, self._grid, self._cell)
        self.for_each_shape(
            self._state, lambda state: self.run(_write_moves, (*first, state, self._cost), may_write_list)
        )

    def call_method(
        self, owner: Value, name: str, arguments: tuple[Value, ...], keywords: Keywords
    ) -> Value | Call:
        """Guess that the first list to get a move will be returned, and write its moves at once.

        It can then be of any length. If the guess is wrong, a refusal has the rule translated without it.
        """
        stack = self.stack
        if isinstance(owner, List) and name == "append" and len(arguments) == 1:
            if stack.may_write_list and _looks_like_move(arguments[0]):
                stack.written, stack.may_write_list, self.has_written_list = owner, False, True
            if owner is stack.written:
                moves, owner.items = (*owner.items, *arguments), ()
                if not all(map(_looks_like_move, moves)):
                    raise Refusal("it is no list of moves")
                try:
                    for move in moves:
                        self._write(move)
                except Fails:
                    raise Refusal("it is no list of moves") from None
                return self.code.literal(None)
        if owner is stack.written and name != "extend":
            raise Refusal("a list of moves is read again")
        return super().call_method(owner, name, arguments, keywords)

    def _unwritten(self, moves: Value) -> Value:
        if self.stack.written not in (None, moves):
            raise Refusal("a list of moves is not returned")
        self.stack.written, self.stack.may_write_list = None, False
        return moves

    def _write(self, move: Value) -> Value:
        code, builder = self.code, self.code.builder
        there, state, given = self._parts(move, 3, "it must yield (position, state, total cost)")
        position = self._parts(there, len(code.sides(self._grid)), "a position must be a tuple of numbers")
        cell, total = arrays.flat_cell(code, self._grid, position), operations.number(code, given)
        if total.types == {Infinite}:
            return code.literal(None)
        self.total_types |= {int if cls in WHOLE_TYPES else float for cls in total.types - {Infinite}}
        code.require(arithmetic.is_true(code, arithmetic.binary(code, operator.ge, total, self._cost)))
        try:
            words = self.layout.words_for(code, state)
        except OtherLength:
            if self.has_split_on_value:  # Most likely it is a slice at an index that never occurs.
                raise Fails from None
            raise
        if not total.is_real:
            self._store([cell, self._total_word(total), *words])
            return code.literal(None)
        with builder.if_then(builder.fcmp_ordered("!=", total.register, REAL(math.inf)), likely=True):
            code.require(builder.fcmp_ordered("<=", total.register, REAL(float(limits.MAX_MOVE_COST))))
            self._store([cell, self._total_word(total), *words])
        return code.literal(None)

    def _total_word(self, total: Number) -> Register:
        if float in self.total_types:
            return real_word(self.code, total)
        return arithmetic.to_int(self.code, "trunc", total).register

    def _parts(self, value: Value, size: int, demand: str) -> tuple[Value, ...]:
        parts = operations.items(self.code, value, size)
        if parts is None:
            raise Refusal(f"{demand}, not {operations.describe(self.code, value)}")
        return parts

    def _store(self, words: list[Register]) -> None:
        code, builder = self.code, self.code.builder
        count = builder.load(self._count)
        code.require(builder.icmp_signed("<", count, self._room), NO_ROOM)
        first = code.at(self._out, builder.mul(count, WORD(len(words))))
        for place, word in enumerate(words):
            builder.store(word, code.at(first, place))
        builder.store(builder.add(count, WORD(1)), self._count)

    def _finish(self) -> Value:
        self.code.builder.ret(self.code.builder.load(self._count))
        return self.code.literal(None)


def _looks_like_move(value: Value) -> bool:
    """A position that is a list does not count, since it could change before the moves are returned."""
    if not (isinstance(value, Tuple) and len(value.items) == 3):
        return False
    return not isinstance(value.items[0], Number | List)


def _is_users(code: CodeType) -> bool:
    return not code.co_filename.startswith(_LIBRARIES)


def _line_of(frame: Frame) -> tuple[CodeType, int]:
    return frame.routine.code, frame.statement.loc.line

"""Translate Python to LLVM by basic block versioning (Chevalier-Boisvert and Feeley, 2015).

It interprets a function on values whose structure is known and whose numbers are registers. Where paths join,
a block is translated once for each structure that reaches it. So a variable can be an int on one path and
None or a float on another, and none is ever converted. Calls and generators are inlined, and nothing is
allocated.
"""

from __future__ import annotations

import builtins
from collections.abc import Callable, Hashable
from types import CodeType, FunctionType
from typing import Any, NamedTuple

from llvmlite.ir import IRBuilder
from numba.core import ir

from gridgraph.jit import calls, library, operations
from gridgraph.jit.bytecode import GlobalName, Routine, routine_of
from gridgraph.jit.calls import Keywords
from gridgraph.jit.emitter import Emitter
from gridgraph.jit.values import (
    WORD,
    Call,
    Closure,
    Cursor,
    Fails,
    Frame,
    List,
    Method,
    NeedsConstant,
    Number,
    Outline,
    Outside,
    Refusal,
    Register,
    Stack,
    Tuple,
    Types,
    Value,
    copied,
)

_MOST_WORK = 65_000  # About two seconds, with the time that LLVM takes.


class TooLarge(Refusal):
    """Compiling would take too long."""


class Work:
    """Counts statements and the registers at joins, over all the attempts to translate one rule."""

    def __init__(self) -> None:
        self.done = 0

    def add(self, amount: int) -> None:
        self.done += amount
        if self.done > _MOST_WORK:
            raise TooLarge(
                "its loops nest too deeply, or a list or a tuple grows without a small bound; "
                "yield moves one at a time, and make tables in __init__"
            )


class _Version(NamedTuple):
    block: Any
    phis: list[Register]
    types: list[Types]  # That each number may have.


class Translator:
    """Translates calls into one LLVM function. A subclass gives the functions in `hooks` their meaning."""

    def __init__(self, code: Emitter, work: Work) -> None:
        self.code, self._work = code, work
        self.stack = Stack([])
        self.hooks: dict[Any, Callable[..., Value]] = {}
        self.has_split_on_value = False
        self.last_left: tuple[CodeType, int] | None = None  # The line of the rule's last yield or return.
        self._versions: dict[Hashable, _Version] = {}
        # Each path that is yet to be followed: its block, its stack, whether it joins others, and its depth.
        self._pending: list[tuple[Any, Stack, bool, int]] = []
        self._ancestors: list[Any] = []  # The versions that lead to the present path.

    def run(self, function: Callable[..., Any], arguments: tuple[Value, ...], may_write_list: bool) -> None:
        """Translate a call, from the present block on. The hooks must end every path."""
        self.stack = Stack([], may_write_list=may_write_list)
        self._call(self.code.literal(function), arguments, {})
        self._pending.append((self.code.builder.block, self.stack, False, 0))
        while self._pending:  # Depth first, so that each cycle is closed by an edge to an ancestor.
            block, self.stack, joins, depth = self._pending.pop()
            del self._ancestors[depth:]
            self.code.builder.position_at_end(block)
            if not joins or self._join():
                self._follow()

    # Paths.

    def _follow(self) -> None:
        builder = self.code.builder
        try:
            while not builder.block.is_terminated and not self._execute(self.stack.frames[-1]):
                pass
        except Fails:
            builder.branch(self.code.exit())
        except NeedsConstant as need:
            self.has_split_on_value = True
            switch = builder.switch(need.register, self.code.exit())
            for candidate in need.candidates:
                switch.add_case(WORD(candidate), self._fork(False, {id(need.register): WORD(candidate)}))

    def _fork(self, joins: bool, known: dict[int, Register], label: int | None = None) -> Any:
        """A block that is to go on from here with a stack of its own, in which these registers are known."""
        stack = copied(self.stack, lambda register: known.get(id(register), register), {})
        if label is not None:
            stack.frames[-1].label, stack.frames[-1].index = label, 0
        block = self.code.function.append_basic_block()
        self._pending.append((block, stack, joins, len(self._ancestors)))
        return block

    def _pause(self) -> bool:
        """End this path where others may join it."""
        self._pending.append((self.code.builder.block, self.stack, True, len(self._ancestors)))
        return True

    def _join(self) -> bool:
        """Jump to the version for this stack's structure. Is it new, and so yet to be translated?"""
        builder, outline = self.code.builder, Outline(self.stack)
        self._work.add(len(outline.registers))
        known, types = self._versions.get(outline.key), [number.types for number in outline.numbers]
        if known:
            types = list(map(frozenset.union, types, known.types))
        version = known if known and known.types == types else self._new_version(outline, types)
        if version.block in self._ancestors:
            self.code.count_turn()
        for phi, register in zip(version.phis, outline.registers, strict=True):
            phi.add_incoming(register, builder.block)
        builder.branch(version.block)
        if version is known:
            return False
        phis = iter(version.phis)
        self.stack = copied(self.stack, lambda _: next(phis), {})
        for number, possible in zip(Outline(self.stack).numbers, types, strict=True):
            number.types = possible
        self._ancestors.append(version.block)
        builder.position_at_end(version.block)
        return True

    def _new_version(self, outline: Outline, types: list[Types]) -> _Version:
        builder = IRBuilder(self.code.function.append_basic_block())
        phis = [builder.phi(register.type) for register in outline.registers]
        self._versions[outline.key] = _Version(builder.block, phis, types)
        return self._versions[outline.key]

    # Statements.

    def _execute(self, frame: Frame) -> bool:
        """Translate one statement. Has the path ended?"""
        code, statement = self.code, frame.statement
        self._work.add(1)
        if isinstance(frame.routine.blocks[frame.label][-1], ir.Raise | ir.StaticRaise):
            raise Fails
        if isinstance(statement, ir.Assign):
            self._settle(self._evaluate(frame, statement.value))
        elif isinstance(statement, ir.Jump):
            return self._go_to(frame, statement.target)
        elif isinstance(statement, ir.Branch):
            condition = operations.number(code, self._read(statement.cond))
            if condition.constant is not None:
                return self._go_to(frame, statement.truebr if condition.constant else statement.falsebr)
            labels = statement.falsebr, statement.truebr
            otherwise, then = (self._fork(label in frame.routine.joins, {}, label) for label in labels)
            code.builder.cbranch(code.builder.icmp_signed("!=", condition.register, WORD(0)), then, otherwise)
        elif isinstance(statement, ir.Return):
            return self._return(frame, self._read(statement.value))
        elif isinstance(statement, ir.SetItem):
            container, key, value = map(self._use, (statement.target, statement.index, statement.value))
            operations.set_item(code, container, key, value)
            frame.index += 1
        elif isinstance(statement, ir.SetAttr):
            raise Refusal("it cannot change an attribute; keep what changes in the state")
        else:
            raise Refusal("this statement is not supported")
        return False

    def _go_to(self, frame: Frame, label: int) -> bool:
        frame.label, frame.index = label, 0
        return label in frame.routine.joins and self._pause()

    def _return(self, frame: Frame, value: Value) -> bool:
        self._leave(frame.statement)
        frame.is_done = True
        if frame.routine.is_generator:
            self._settle(Tuple((value, self.code.literal(False))))
            return False
        self._settle(value)
        is_constant = isinstance(value, Number) and value.constant is not None
        return len(frame.routine.blocks) > 1 and not is_constant and self._pause()

    def _settle(self, result: Value | Call | None) -> None:
        """Finish the present assignment. With None, another frame has taken over, and will finish it."""
        if isinstance(result, Call):
            self._settle(self._call(self.code.literal(result.function), result.arguments, {}))
        elif result is not None:
            frame = self.stack.frames[-1]
            frame.variables[frame.statement.target.name] = result
            frame.index += 1

    def _read(self, variable: Any) -> Value:
        value = self.stack.frames[-1].variables.get(variable.name)
        if value is None:
            raise Fails
        return value

    def _use(self, variable: Any) -> Value:
        """Read a variable in order to look inside it."""
        value = self._read(variable)
        if value is self.stack.written:
            raise Refusal("a list of moves is read again")
        return value

    # Expressions.

    def _evaluate(self, frame: Frame, node: Any) -> Value | Call | None:
        code = self.code
        if isinstance(node, ir.Var):
            return self._read(node)
        if isinstance(node, ir.Arg):
            value = frame.arguments[int(node.index)]
            if node.index == len(frame.arguments) - 1:  # Only super() needs one again.
                frame.arguments = frame.arguments[:1] if "__class__" in frame.routine.code.co_freevars else ()
            return value
        if isinstance(node, ir.Global) and isinstance(node.value, GlobalName):
            return self._outer(_global, frame.home, node.value.name)
        if isinstance(node, ir.Const | ir.Global):
            return code.literal(node.value)
        if isinstance(node, ir.FreeVar):
            return self._free_variable(frame, node.name)
        if isinstance(node, ir.Yield):
            item, statement = self._read(node.value), frame.statement
            self._settle(code.literal(None))
            self._leave(statement)
            return Tuple((item, code.literal(True)))
        return self._operate(frame, node)

    def _operate(self, frame: Frame, node: Any) -> Value | Call | None:
        code, use = self.code, self._use
        match node.op:
            case "cast":
                return self._read(node.value)
            case "binop":
                return operations.binary(code, node.fn, use(node.lhs), use(node.rhs))
            case "inplace_binop":
                return operations.in_place(code, node.immutable_fn, self._read(node.lhs), use(node.rhs))
            case "unary":
                return operations.unary(code, node.fn, use(node.value))
            case "getattr":
                return operations.attribute(code, self._read(node.value), node.attr)
            case "getitem":
                return operations.item(code, use(node.value), use(node.index))
            case "static_getitem":
                return operations.item(code, use(node.value), code.literal(node.index))
            case "build_tuple" | "build_set":
                return Tuple(tuple(map(use, node.items)), tuple if node.op == "build_tuple" else set)
            case "build_list":
                return List(tuple(map(use, node.items)))
            case "list_to_tuple":
                return Tuple(operations.known_items(code, use(node.value)))
            case "build_map":
                if found := code.derive(_dictionary, *(use(part) for pair in node.items for part in pair)):
                    return found
                raise Refusal("a dict can hold only constants here; make it in __init__, or use `if`")
            case "exhaust_iter":
                items = operations.items(code, use(node.value), node.count)
                size = code.literal(node.count)
                return Call(library.unpacked, (use(node.value), size)) if items is None else Tuple(items)
            case "getiter":
                return operations.iterator(code, use(node.value))
            case "iternext":
                return self._advance(use(node.value))
            case "pair_first" | "pair_second":
                return operations.known_items(code, use(node.value))[0 if node.op == "pair_first" else 1]
            case "make_function":
                defaults = node.defaults or ()
                if isinstance(defaults, ir.Var):
                    defaults = operations.known_items(code, use(defaults))
                else:
                    defaults = tuple(map(use, defaults))
                return Closure(routine_of(node.code, node.code.co_filename), frame, defaults)
            case "call" if node.varkwarg is None:
                rest = operations.known_items(code, use(node.vararg)) if node.vararg else ()
                keywords = {name: self._read(variable) for name, variable in node.kws}
                return self._call(use(node.func), (*map(self._read, node.args), *rest), keywords)
            case "undef" | "null":  # Python 3.12 saves a comprehension's variable, which may have no value.
                return code.literal(None)
        raise Refusal("this expression is not supported")

    def _advance(self, iterator: Value) -> Value | None:
        """The next item, and whether there was one."""
        code = self.code
        if isinstance(iterator, Frame) and not iterator.is_done:
            self._enter(iterator)
            return None
        if isinstance(iterator, Cursor):
            if iterator.sequence is self.stack.written:
                raise Refusal("a list of moves is read again")
            if iterator.position < len(iterator.sequence.items):
                iterator.position += 1
                return Tuple((iterator.sequence.items[iterator.position - 1], code.literal(True)))
            iterator.sequence = Tuple(())
        return Tuple((code.literal(None), code.literal(False)))

    def _free_variable(self, frame: Frame, name: str) -> Value:
        while frame.parent is not None:
            frame = frame.parent
            if name in frame.routine.code.co_cellvars:
                if name not in frame.variables:
                    raise Fails
                return frame.variables[name]
        return self._outer(_closed_over, frame.home, name)

    def _outer(self, read: Callable[[Any, str], Any], function: Outside, name: str) -> Value:
        """A global or a default. Those of the library's own functions never change."""
        if function.source.is_constant:
            return self.code.literal(read(self.code.inputs.values[function.source.place], name))
        value: Value = self.code.apply(read, function, name)
        return value

    # Calls.

    def _call(self, function: Value, arguments: tuple[Value, ...], keywords: Keywords) -> Value | Call | None:
        code, kind = self.code, self.code.kind(function)
        if isinstance(function, Method):
            if isinstance(function.function, str):
                return self.call_method(function.owner, function.function, arguments, keywords)
            return self._call(function.function, (function.owner, *arguments), keywords)
        if isinstance(function, Closure):
            return self._inline(function.routine, function, arguments, keywords)
        if not isinstance(function, Outside) or kind not in ("method", "function", "callable"):
            raise Refusal(f"it cannot call {operations.describe(code, function)}, which is no plain function")
        if kind == "method":
            inner, owner = (code.apply(getattr, function, name) for name in ("__func__", "__self__"))
            return self._call(inner, (owner, *arguments), keywords)
        known = code.common(_itself, function) if kind == "callable" or function.source.is_constant else None
        if known in self.hooks:
            return self.hooks[known](*arguments)
        if kind == "function" and known is not library.summand:
            return self._inline(routine_of(*code.form(function).detail), function, arguments, keywords)
        if any(argument is self.stack.written for argument in arguments):
            raise Refusal("a list of moves is read again")
        if known is super and not arguments:
            frame = self.stack.frames[-1]
            arguments = self._free_variable(frame, "__class__"), frame.arguments[0]
        if not keywords and (found := calls.shortcut(code, known, arguments)):
            return found
        if known in calls.INLINED:
            return self._call(code.literal(calls.INLINED[known]), arguments, keywords)
        return calls.call_built_in(code, known, arguments, keywords)

    def call_method(
        self, owner: Value, name: str, arguments: tuple[Value, ...], keywords: Keywords
    ) -> Value | Call:
        return calls.call_method(self.code, owner, name, arguments, keywords)

    def _inline(
        self, routine: Routine, function: Closure | Outside, arguments: tuple[Value, ...], keywords: Keywords
    ) -> Frame | None:
        """Enter a function, or give its generator."""
        try:
            given = routine.signature.bind_partial(*arguments, **keywords).arguments
        except TypeError:
            if isinstance(function, Outside) and function.source.is_constant:
                raise Refusal(f"{routine.code.co_name.strip('_')}() cannot take these arguments") from None
            raise Fails from None
        values: list[Value] = []
        for name, parameter in routine.signature.parameters.items():
            if parameter.kind is parameter.VAR_KEYWORD:
                raise Refusal(f"it cannot call {routine.code.co_name}, which takes **{name}")
            if parameter.kind is parameter.VAR_POSITIONAL:
                values.append(Tuple(given.get(name, ())))
            else:
                values.append(given.get(name) or self._default(function, name))
        if isinstance(function, Closure):
            frame = Frame(routine, function.parent.home, function.parent, tuple(values), routine.entry)
        else:
            frame = Frame(routine, function, None, tuple(values), routine.entry)
        if routine.is_generator:
            return frame
        self._enter(frame)
        return None

    def _default(self, function: Closure | Outside, name: str) -> Value:
        if isinstance(function, Outside):
            return self._outer(_default_of, function, name)
        code = function.routine.code
        defaults = dict(
            zip(code.co_varnames[: code.co_argcount][::-1], function.defaults[::-1], strict=False)
        )
        if name not in defaults:
            raise Fails
        return defaults[name]

    def _enter(self, frame: Frame) -> None:
        if any(other is frame for other in self.stack.frames):
            raise Fails
        if not frame.home.source.is_constant and any(
            other.routine is frame.routine for other in self.stack.frames
        ):
            raise Refusal(f"{frame.routine.code.co_name} calls itself; write that as a loop")
        self.stack.frames.append(frame)

    def _leave(self, statement: Any) -> None:
        frame = self.stack.frames.pop()
        if not frame.home.source.is_constant:
            self.last_left = frame.routine.code, statement.loc.line


def _itself(value: object) -> object:
    return value


def _dictionary(*parts: Any) -> dict[Any, Any]:
    return dict(zip(parts[::2], parts[1::2], strict=True))


def _global(function: FunctionType, name: str) -> Any:
    names = function.__globals__
    return names[name] if name in names else getattr(builtins, name)


def _closed_over(function: Any, name: str) -> Any:
    return function.__closure__[function.__code__.co_freevars.index(name)].cell_contents


def _default_of(function: Any, name: str) -> Any:
    code = function.__code__
    positional = code.co_varnames[: code.co_argcount]
    if name not in positional:
        return function.__kwdefaults__[name]
    return function.__defaults__[positional.index(name) - len(positional)]

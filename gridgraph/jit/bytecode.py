"""A function's bytecode as basic blocks of Numba's IR, which is much the same in every version of Python."""

from __future__ import annotations

import dis
import inspect
from collections import Counter
from functools import lru_cache
from types import CellType, CodeType, FunctionType
from typing import Any, NamedTuple

from numba.core import analysis, bytecode, interpreter, ir
from numba.core.unsafe import eh

from gridgraph.jit.values import Refusal

_REFUSED = {
    "GET_YIELD_FROM_ITER": "`yield from` is not supported; write `for move in ...: yield move`",
    "PUSH_EXC_INFO": "`try` and `with` are not supported; test with `if`",
    "UNPACK_EX": "a starred name cannot be assigned to; take a slice",
    "MATCH_SEQUENCE": "`match` can only compare with plain values",
    "MATCH_CLASS": "`match` can only compare with plain values",
    "STORE_GLOBAL": "it cannot change a global; keep what changes in the state",
    "IMPORT_NAME": "it cannot import; move that to the top of the file",
}
_HANDLING = (eh.mark_try_block, eh.end_try_block, eh.exception_check)


class GlobalName(NamedTuple):
    """Stands for a global in the IR. Its value is read anew for each search."""

    name: str


class _Reader(interpreter.Interpreter):  # type: ignore[misc]
    """Numba's reader, without the rewrites that only its own typing needs."""

    def _remove_unused_temporaries(self) -> None:
        """Numba's version loses the value of an assignment expression that is passed to a call."""

    def post_process(self, peepholes: object, function: Any) -> Any:
        for block in function.blocks.values():
            for statement in block.find_insts(ir.Assign):
                if isinstance(statement.value, ir.Expr) and statement.value.op == "list_to_tuple":
                    items = block.scope.get_exact(statement.value.info[0])
                    statement.value = ir.Expr("list_to_tuple", statement.loc, value=items)
                # From Python 3.12 a comprehension has a handler that tidies up. An error here ends the call.
                if isinstance(statement.value, ir.Global) and statement.value.value in _HANDLING:
                    statement.value.value = _never_caught
        return function


class Routine:
    """The blocks of one function, by label, and which variables are live before each statement."""

    def __init__(self, code: CodeType) -> None:
        _require_supported(code)
        names = {name: GlobalName(name) for name in code.co_names}
        function = FunctionType(code, names, closure=tuple(CellType(None) for _ in code.co_freevars))
        try:
            identity = bytecode.FunctionIdentity.from_function(function)
            blocks = _Reader(identity).interpret(bytecode.ByteCode(identity)).blocks
        except Exception as error:  # It raises errors of many classes.
            where = code, code.co_firstlineno
            raise Refusal("this function has syntax that Numba cannot read", where) from error
        self.code, self.signature = code, inspect.signature(function)
        self.is_generator = bool(code.co_flags & inspect.CO_GENERATOR)
        self.blocks: dict[int, list[Any]] = {label: block.body for label, block in blocks.items()}
        self.entry = min(blocks)
        entries = Counter(label for body in self.blocks.values() for label in body[-1].get_targets())
        self.joins = {label for label, count in entries.items() if count > 1}
        self.live = _liveness(blocks, set(code.co_cellvars))


@lru_cache(maxsize=512)
def routine_of(code: CodeType, filename: str) -> Routine:
    """The name of the file is part of the key, because equal code can be in two files."""
    return Routine(code)


def _never_caught() -> bool:
    return False


def _require_supported(code: CodeType) -> None:
    line = code.co_firstlineno
    for instruction in dis.get_instructions(code):
        line = (instruction.positions and instruction.positions.lineno) or line
        if instruction.opname in _REFUSED:
            raise Refusal(_REFUSED[instruction.opname], (code, line))
        if instruction.opname == "STORE_DEREF" and instruction.argval in code.co_freevars:
            raise Refusal("it cannot assign to a variable of an outer function", (code, line))


def _liveness(blocks: dict[int, Any], captured: set[str]) -> dict[tuple[int, int], frozenset[str]]:
    """A variable that an inner function captures counts as always live."""
    graph, uses = analysis.compute_cfg_from_blocks(blocks), analysis.compute_use_defs(blocks)
    on_entry = analysis.compute_live_map(graph, blocks, uses.usemap, uses.defmap)
    before = {}
    for label, block in blocks.items():
        live = set().union(*(on_entry[target] for target in block.terminator.get_targets()))
        for index, statement in reversed(list(enumerate(block.body))):
            read = statement.list_vars()
            if isinstance(statement, ir.Assign):
                live.discard(statement.target.name)
                read.remove(statement.target)
            live.update(variable.name for variable in read)
            before[label, index] = frozenset(live | captured)
    return before

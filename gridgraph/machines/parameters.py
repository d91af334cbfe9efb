"""Does a function ignore an argument? Only its code can tell, since `move is WAIT` would trip no wire."""

import dis
from collections.abc import Callable
from functools import lru_cache
from inspect import CO_VARARGS
from types import CodeType, FunctionType, MethodType
from typing import Any

_INTROSPECTION = frozenset(("locals", "vars", "eval", "exec", "f_locals", "_getframe", "currentframe"))


def may_read(function: Callable[..., Any], position: int) -> bool:
    """Could it depend on the argument that a caller gives at this position?"""
    if isinstance(function, MethodType):
        return may_read(function.__func__, position + 1)
    return not isinstance(function, FunctionType) or _may_read(function.__code__, position)


@lru_cache(maxsize=256)
def _may_read(code: CodeType, position: int) -> bool:
    if position < code.co_argcount:
        name = code.co_varnames[position]
    elif code.co_flags & CO_VARARGS:
        name = code.co_varnames[code.co_argcount + code.co_kwonlyargcount]
    else:
        return True
    if name in code.co_cellvars or not _INTROSPECTION.isdisjoint(code.co_names):
        return True
    operands = (each.argval for each in dis.get_instructions(code) if "FAST" in each.opname)
    return any(name in (operand if isinstance(operand, tuple) else (operand,)) for operand in operands)

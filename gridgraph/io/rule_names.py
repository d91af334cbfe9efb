"""A built-in rule from its name or its call, as --rule takes it."""

import ast
import re
from typing import Any

from gridgraph import rules
from gridgraph.errors import GridGraphError, InputError, brief
from gridgraph.move import MOVE_SETS, WAIT, Move, Portal

_MAKERS = {name: getattr(rules, name) for name in rules.__all__} | {"Move": Move, "Portal": Portal}
_MOVES = MOVE_SETS | {"WAIT": WAIT}


def is_built_in(reference: str) -> bool:
    """Is it a name or a call, and not FILE.py:NAME? A file's name can have brackets, as in rules(1).py."""
    return bool(re.fullmatch(r"\s*\w+\s*(\(.*)?", reference, re.DOTALL)) and not re.search(
        r":\w+$", reference
    )


def parse_built_in(text: str) -> Any:
    """The value of a built-in name or call. It runs no code of the user's, and reads no file."""
    try:
        return _value_of(ast.parse(text.strip(), mode="eval").body)
    except GridGraphError:
        raise
    except (SyntaxError, TypeError, ValueError, OverflowError, RecursionError) as error:
        reason = error.msg if isinstance(error, SyntaxError) else str(error).replace(".__init__", "")
        raise InputError(f"cannot make the rule {brief(text)}: {reason}") from None


def _value_of(node: ast.expr) -> Any:
    """Only the built-in names and Python's literals have a value, so no code of the user's is run."""
    match node:
        case ast.Name(name) if name in _MOVES:
            return _MOVES[name]
        case ast.Name(name):
            return _made(name, [], {})
        case ast.Call(ast.Name(name), arguments, keywords):
            settings = {str(keyword.arg): _value_of(keyword.value) for keyword in keywords}
            return _made(name, [_value_of(argument) for argument in arguments], settings)
        case ast.Tuple(items) | ast.List(items):
            values: list[Any] = []
            for item in items:
                if isinstance(item, ast.Starred):
                    values += _value_of(item.value)
                else:
                    values.append(_value_of(item))
            return tuple(values)
    try:
        return ast.literal_eval(node)
    except ValueError:
        raise ValueError(f"{ast.unparse(node)} is not a literal, or a name such as EIGHT") from None


def _made(name: str, arguments: list[Any], settings: dict[str, Any]) -> Any:
    if name not in _MAKERS:
        raise InputError(
            f"{brief(name)} is not a built-in rule, which are {', '.join(rules.__all__)}; "
            "put a string in quotes, and name your own rule as FILE.py:NAME"
        )
    return _MAKERS[name](*arguments, **settings)

"""Load a user's rule, or any other object, from FILE.py:NAME, and a built-in rule from its name."""

import ast
import re
import sys
import traceback
from contextlib import redirect_stdout
from pathlib import Path
from types import ModuleType
from typing import Any

from gridgraph import rules
from gridgraph.errors import GridGraphError, InputError, RuleError, brief, file_error
from gridgraph.move import MOVE_SETS, WAIT, Move, Portal
from gridgraph.rule import Rule

_MAKERS = {name: getattr(rules, name) for name in rules.__all__} | {"Move": Move, "Portal": Portal}
_MODULE_PREFIX = "gridgraph_user_"
_MOVES = MOVE_SETS | {"WAIT": WAIT}


def is_built_in(reference: str) -> bool:
    """Is it a name or a call, and not FILE.py:NAME? A file's name can have brackets, as in rules(1).py."""
    return bool(re.fullmatch(r"\s*\w+\s*(\(.*)?", reference, re.DOTALL)) and not re.search(
        r":\w+$", reference
    )


def load_rule(reference: str) -> Rule:
    """The rule that FILE.py:NAME names, which is an instance or a class that takes no arguments, or else a
    built-in.

    >>> load_rule("AtMost(2, TurnCosts(turn=5))")
    AtMost(2, TurnCosts(move=1, turn=5), entering='wall')
    """
    rule = parse_built_in(reference) if is_built_in(reference) else load_object(reference)
    if isinstance(rule, type) and issubclass(rule, Rule):
        try:
            rule = rule()
        except Exception as error:
            raise RuleError(
                f"{rule.__name__}() failed: {error}; make an instance in the file, and name that"
            ) from error
    if not isinstance(rule, Rule):
        raise RuleError(f"{reference} is {brief(rule)}, not a gg.Rule")
    return rule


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


def load_object(reference: str) -> Any:
    """Run FILE.py, with its folder on the import path, and return its NAME."""
    file, _, name = reference.rpartition(":")
    if not file or not name.isidentifier():
        raise InputError(f"expected FILE.py:NAME, not {brief(reference)}")
    try:
        source = Path(file).read_bytes()
    except OSError as error:
        raise file_error("read", file, error) from None
    module = ModuleType(_MODULE_PREFIX + Path(file).stem)
    module.__file__ = file
    sys.modules[module.__name__] = module  # Dataclasses and pickle look their module up.
    sys.path.append(str(Path(file).resolve().parent))
    try:
        with redirect_stdout(sys.stderr):  # Standard output is for the command's answer.
            exec(compile(source, file, "exec"), vars(module))
    except (Exception, SystemExit) as error:
        lines = [
            frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == file
        ]
        where = f"{file}, line {lines[-1]}" if lines else file
        raise InputError(f"{where}: {type(error).__name__}: {error}") from error
    if name not in vars(module):
        own = [
            key
            for key, value in vars(module).items()
            if getattr(value, "__module__", None) == module.__name__
        ]
        raise InputError(f"{file} defines no {name}" + (f"; it has {', '.join(own)}" if own else ""))
    return vars(module)[name]


def loaded_modules() -> list[ModuleType]:
    """Those that `load_object` has made."""
    return [module for name, module in sys.modules.copy().items() if name.startswith(_MODULE_PREFIX)]

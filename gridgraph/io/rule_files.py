"""Load a user's rule, or any other object, from FILE.py:NAME."""

import sys
import traceback
from contextlib import redirect_stdout
from pathlib import Path
from types import ModuleType
from typing import Any

from gridgraph.errors import InputError, RuleError, brief, file_error
from gridgraph.io.rule_names import is_built_in, parse_built_in
from gridgraph.rule import Rule

_MODULE_PREFIX = "gridgraph_user_"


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

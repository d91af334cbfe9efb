"""A script: call the `class Solution` or `def solution` of the file it is given, as a judge would.

Each line of standard input is one argument in JSON. It imports nothing of gridgraph, to start quickly.
"""

import json
import os
import sys
from types import FunctionType
from typing import Any

# Such judges let a solution use these without importing them. `pow` stays the built-in.
_MODULES = ("typing", "collections", "heapq", "bisect", "itertools", "functools", "math", "copy", "string")


def _load(path: str) -> dict[str, Any]:
    names: dict[str, Any] = {"__name__": "solution", "__file__": path, "sys": sys}
    for module in _MODULES:
        exec(f"import {module}; from {module} import *", names)
    del names["pow"]
    sys.modules["solution"] = sys.modules[__name__]  # Dataclasses look their module up.
    sys.path.insert(0, os.path.dirname(path))
    with open(path, "rb") as file:
        exec(compile(file.read(), path, "exec"), names)
    return names


def _entry_point(names: dict[str, Any], arguments: int) -> Any:
    """Of a class's methods, the first public one that takes the arguments and that no other calls."""
    if "Solution" not in names:
        return names.get("solution") or names["answer"]
    methods = {
        name: method.__code__
        for name, method in vars(names["Solution"]).items()
        if isinstance(method, FunctionType) and not name.startswith("_")
    }
    if not methods:
        sys.exit("class Solution has no public method")

    def unfitness(name: str) -> tuple[bool, bool]:
        called = any(name in code.co_names for other, code in methods.items() if other != name)
        return methods[name].co_argcount != arguments + 1, called

    return getattr(names["Solution"](), min(methods, key=unfitness))


def main() -> None:
    arguments = [json.loads(line) for line in sys.stdin]
    answer_stream, sys.stdout = sys.stdout, sys.stderr  # Only the returned value is judged.
    sys.setrecursionlimit(550_000)
    answer = _entry_point(_load(sys.argv[1]), len(arguments))(*arguments)
    print(int(answer) if isinstance(answer, float) and answer.is_integer() else answer, file=answer_stream)


if __name__ == "__main__":
    main()

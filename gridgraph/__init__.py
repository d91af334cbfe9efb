"""Shortest paths on grids where the traveller carries state: walls broken, a heading, keys.

>>> import gridgraph as gg
>>> gg.distance(gg.Grid.from_text("010\\n010\\n000"), gg.BreakWalls(1), goal=(0, 2))
2
"""

import re
from importlib import import_module
from pathlib import Path
from types import FunctionType
from typing import Any

import gridgraph._core  # noqa: F401 (a missing build is reported here, and not in the middle of a call)
from gridgraph._util.memory import guarded

# Type checkers read the public names from __init__.pyi, and so does this. Each loads on first use,
# which keeps the command line's start short.
_MODULE_OF = {
    name: module
    for module, name in re.findall(
        r"from (\S+) import (\w+) as", Path(__file__).with_suffix(".pyi").read_text(encoding="utf-8")
    )
}

__all__ = sorted(_MODULE_OF)


def __getattr__(name: str) -> Any:
    if name not in _MODULE_OF:
        raise AttributeError(f"module 'gridgraph' has no attribute {name!r}")
    value = getattr(import_module(_MODULE_OF[name]), name)
    if isinstance(value, FunctionType):
        value = guarded(value)
        value.__module__ = __name__  # This is where pickle will find it.
    return globals().setdefault(name, value)


def __dir__() -> list[str]:
    return __all__

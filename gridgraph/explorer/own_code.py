"""Finding the user's own line among the frames of a stack."""

from __future__ import annotations

import linecache
import os
import site
import sysconfig
from collections.abc import Iterable
from pathlib import Path
from types import FrameType

_LIBRARIES = tuple(
    os.path.join(folder, "")
    for folder in (
        str(Path(__file__).parents[1]),
        sysconfig.get_path("stdlib"),
        site.getusersitepackages(),
        *site.getsitepackages(),
    )
)
# The kernels' frames have the paths from which they were built, and the import system's have none.
_NOT_FILES = ("gridgraph/_core/", "gridgraph\\_core\\", "<frozen ", "<stringsource>")
_LONGEST_LINE = 80


def is_users_file(file: str) -> bool:
    return not file.startswith(_LIBRARIES + _NOT_FILES) and not file.endswith((".pyx", ".pxd"))


def users_line(innermost_first: Iterable[tuple[FrameType, int]]) -> str | None:
    """The first that is the user's, as "mine.py, line 4, in Mine.step: return 1 / 0"."""
    for frame, number in innermost_first:
        code = frame.f_code
        if is_users_file(file := code.co_filename):
            linecache.checkcache(file)
            name = Path(file).name if os.path.isfile(file) else "your cell"
            function = "" if code.co_name == "<module>" else f", in {code.co_qualname}"
            text = linecache.getline(file, number).strip()[:_LONGEST_LINE]
            return f"{name}, line {number}{function}" + (f": {text}" if text else "")
    return None

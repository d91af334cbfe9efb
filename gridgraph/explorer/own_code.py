"""Finding the user's own line among the frames of a stack."""

from __future__ import annotations

import linecache
import os
import site
import sysconfig
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from types import FrameType

# The kernels' frames have the paths from which they were built, and the import system's have none.
_NOT_FILES = ("gridgraph/_core/", "gridgraph\\_core\\", "<frozen ", "<stringsource>")
_LONGEST_LINE = 80


def is_users_file(file: str) -> bool:
    if file.startswith(_NOT_FILES) or file.endswith((".pyx", ".pxd")):
        return False
    return not os.path.normcase(file).startswith(_library_folders())


@cache
def _library_folders() -> tuple[str, ...]:
    """Each as it is named and as it really is, since Python may be installed behind a link."""
    folders = [
        str(Path(__file__).parents[1]),
        sysconfig.get_path("stdlib"),
        site.getusersitepackages(),
        # Windows also lists the environment's own folder, where a user's files may be.
        *(folder for folder in site.getsitepackages() if folder not in site.PREFIXES),
    ]
    spellings = [*folders, *map(os.path.realpath, folders)]
    return tuple(os.path.join(os.path.normcase(folder), "") for folder in spellings)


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

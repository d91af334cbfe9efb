"""Build baselines.cpp and call its functions."""

import ctypes
import os
import subprocess
import tempfile
from collections.abc import Callable
from functools import cache
from pathlib import Path

from benchmarks.maps import Case


class _Map(ctypes.Structure):
    _fields_ = (("cells", ctypes.c_void_p), ("sizes_and_ends", ctypes.c_int * 6))


@cache
def _library() -> ctypes.CDLL:
    with tempfile.TemporaryDirectory() as folder:
        built, source = Path(folder) / "baselines.so", Path(__file__).with_name("baselines.cpp")
        compiler = os.environ.get("CXX", "g++")
        subprocess.run([compiler, "-O2", "-std=c++17", "-shared", "-fPIC", source, "-o", built], check=True)
        return ctypes.CDLL(str(built))


def cpp(name: str, first: int = 0, second: int = 0) -> Callable[[Case], Callable[[], int | None]]:
    """The solver that calls a function of baselines.cpp with these two arguments after the map."""

    def prepare(case: Case) -> Callable[[], int | None]:
        function = getattr(_library(), name)
        argument = ctypes.byref(_Map(case.cells.ctypes.data, (*case.cells.shape, *case.start, *case.goal)))
        return lambda: answer if (answer := function(argument, first, second)) >= 0 else None

    return prepare

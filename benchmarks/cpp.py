"""Build the C++ baselines and call their functions."""

import ctypes
import os
import subprocess
import tempfile
from collections.abc import Callable
from functools import cache
from pathlib import Path

import numpy as np

from benchmarks.maps import Case, corner_to_corner
from gridgraph._util.arrays import AnyArray, Bytes, Floats, Ints


class _Map(ctypes.Structure):
    _fields_ = (("cells", ctypes.c_void_p), ("sizes_and_ends", ctypes.c_int * 6))


@cache
def _library() -> ctypes.CDLL:
    with tempfile.TemporaryDirectory() as folder:
        built, sources = Path(folder) / "baselines.so", sorted(Path(__file__).parent.glob("*.cpp"))
        compiler = os.environ.get("CXX", "g++")
        subprocess.run([compiler, "-O2", "-std=c++17", "-shared", "-fPIC", *sources, "-o", built], check=True)
        return ctypes.CDLL(str(built))


def cpp(name: str, first: int = 0, second: int = 0) -> Callable[[Case], Callable[[], float | None]]:
    """The solver that calls a function of baselines.cpp with these two arguments after the map."""

    def prepare(case: Case) -> Callable[[], float | None]:
        function = getattr(_library(), name)
        function.restype, argument = ctypes.c_double, ctypes.byref(_map_of(case))
        return lambda: answer if (answer := function(argument, first, second)) >= 0 else None

    return prepare


def over_states(name: str, case: Case, *arguments: int | AnyArray) -> Callable[[], float | None]:
    """The call of a function of states.cpp, with these whole numbers and arrays after the map."""
    function, grid = getattr(_library(), name), ctypes.byref(_map_of(case))
    function.restype = ctypes.c_double
    passed = [value.ctypes if isinstance(value, np.ndarray) else int(value) for value in arguments]
    return lambda: answer if (answer := function(grid, *passed)) >= 0 else None


def nodes_expanded() -> int:
    """The nodes that the last search of states.cpp expanded."""
    return ctypes.c_int64.in_dll(_library(), "expanded").value


def each_grid(name: str, stack: Bytes) -> Callable[[], Floats]:
    """A function of baselines.cpp, looped over a stack in C++, from corner to corner."""
    answers, first = np.empty(len(stack)), _map_of(corner_to_corner("", stack[0]))
    library = _library()

    def solve() -> Floats:
        library.each_grid(getattr(library, name), first, len(stack), ctypes.c_void_p(answers.ctypes.data))
        return np.where(answers < 0, np.inf, answers)

    return solve


def jump_point_search(walls: Bytes, ends: Ints) -> Callable[[], Floats]:
    """The length of a route for each row of (start row, start col, goal row, goal col)."""
    lengths, ends = np.empty(len(ends)), np.ascontiguousarray(ends, np.int32)
    library = _library()

    def solve() -> Floats:
        cells, pairs, found = (ctypes.c_void_p(array.ctypes.data) for array in (walls, ends, lengths))
        library.jump_point_search(cells, *walls.shape, pairs, len(ends), found)
        return lengths

    return solve


def _map_of(case: Case) -> _Map:
    return _Map(case.cells.ctypes.data, (*case.cells.shape, *case.start, *case.goal))

"""Each kind of large state against C++ over the same states, and uncompiled against plain Python."""

import subprocess
import sys
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from statistics import geometric_mean
from typing import NamedTuple

import numpy as np

import gridgraph as gg
from benchmarks import cpp, models
from benchmarks.models import Race, Row, race_row
from benchmarks.states import plain, tasks
from benchmarks.states.tasks import Task
from benchmarks.timing import figure

HEADER = (*models.HEADER, "fewest nodes")
_TARGET = "1x / 0.3x"
_PYTHON_SHARE = 20  # An uncompiled rule gets one node in so many.
_DRAWS = 200


class Kind(NamedTuple):
    title: str
    make: Callable[[str, int, np.random.Generator], Task]
    baseline: str  # Its name in states.cpp, and for `successors` in plain.py.
    container: str
    families: tuple[str, ...] = ("noise", "caves", "rooms")


SUCCESSORS = (
    Kind("Opening times", tasks.opening_times, "opening_times", "heap"),
    Kind("The worst step", tasks.worst_step, "worst_step", "heap"),
    Kind("The box", tasks.box, "box", "deque", ("noise", "caves")),
    Kind("The fire", tasks.fire, "fire", "queue"),
    Kind("A second piece", tasks.second_piece, "second_piece", "queue", ("noise", "caves")),
    Kind("A set as bits", tasks.set_as_bits, "set_as_bits", "queue", ("noise", "pillars")),
    Kind("A counter with refills", tasks.refills, "refills", "queue"),
    Kind("Real costs and a heading", tasks.real_costs, "real_costs", "heap"),
)
STEPS = (
    Kind(
        "Twenty keys behind doors", tasks.keys_behind_doors, "keys_behind_doors", "queue", ("noise", "caves")
    ),
    Kind("Up to a million walls, each dearer", tasks.dearer_walls, "dearer_walls", "heap", ("noise", "maze")),
    Kind("Every set of keys", tasks.every_set, "set_as_bits", "queue", ("noise", "pillars")),
)

_FIRST_CALL = """
import time, numpy as np, gridgraph as gg
from benchmarks.states import tasks
task = tasks.{name}("noise", 2000, np.random.default_rng({seed}))
task.solve(task.rule)
began = time.perf_counter()
task.solve(gg.compiled(task.rule))
print(time.perf_counter() - began)
"""


def draw(kind: Kind, family: str, nodes: int, seed: int) -> tuple[Task, int]:
    """The first task that has a route and on which the C++ expands so many nodes, and how many it does."""
    random = np.random.default_rng(seed)
    for _ in range(_DRAWS):
        task = kind.make(family, nodes, random)
        if in_cpp(kind, task)() is not None and cpp.nodes_expanded() >= nodes:
            return task, cpp.nodes_expanded()
    raise SystemExit(f"{kind.title}: none of {_DRAWS} maps of {family} has a search of {nodes:,} nodes")


def in_cpp(kind: Kind, task: Task) -> Callable[[], float | None]:
    return cpp.over_states(kind.baseline, task.case, *task.arguments)


def _compiled(kind: Kind, task: Task) -> Race:
    ours = partial(task.solve, gg.compiled(task.rule))
    ours()  # Compiling is timed apart.
    return task.case.name, ours, in_cpp(kind, task)


def _tabulated(kind: Kind, task: Task) -> Race:
    return task.case.name, partial(task.solve, task.rule), in_cpp(kind, task)


def _uncompiled(kind: Kind, task: Task) -> Race:
    theirs = partial(plain.solve, kind.baseline, task.case, *task.arguments)
    return task.case.name, partial(task.solve, task.rule), theirs


def _compiling(seed: int) -> Row:
    seconds = {}
    for kind in SUCCESSORS:
        program = _FIRST_CALL.format(name=kind.make.__name__, seed=seed)
        printed = subprocess.check_output([sys.executable, "-c", program], cwd=Path(__file__).parents[2])
        seconds[kind.title] = float(printed)
    worst = max(seconds, key=seconds.__getitem__)
    mean, slowest = geometric_mean(seconds.values()), f"{figure(seconds[worst])} s ({worst})"
    job = "Compiling one in a new process, with Numba's import"
    return job, "", figure(mean * 1000), f"{figure(mean)} s", slowest, "3 s", ""


def rows(nodes: int, seed: int, match: str) -> Iterator[Row]:
    for form, kinds, race, language, size, target in (
        ("`compiled`", SUCCESSORS, _compiled, "C++", nodes, _TARGET),
        ("`step`", STEPS, _tabulated, "C++", nodes, _TARGET),
        ("in Python", SUCCESSORS, _uncompiled, "Python", nodes // _PYTHON_SHARE, ""),
    ):
        for kind in kinds:
            if match in (job := f"{kind.title}, {form}"):
                drawn = [draw(kind, family, size, seed) for family in kind.families]
                races = (race(kind, task) for task, _ in drawn)
                fewest = min(expanded for _, expanded in drawn)
                yield *race_row(job, f"{language}, {kind.container}", target, races), f"{fewest:,}"
    if match in "Compiling":
        yield _compiling(seed)

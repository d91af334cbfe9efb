"""How time grows with the number of cells and with k, beside the tuned C++."""

from typing import NamedTuple

import numpy as np

import gridgraph as gg
from benchmarks.contests import distance
from benchmarks.cpp import cpp
from benchmarks.maps import Case, corner_to_corner, unshut
from benchmarks.timing import best_time, require_agreement
from gridgraph.families import make_map

MAPS = {"20% noise": ("noise", 0.2), "38% noise": ("noise", 0.38), "serpentine": ("serpentine", None)}
BUDGETS = (0, 1, 3, 10, 30, 100, 150, 300, 1000)


class Growth(NamedTuple):
    variable: str
    values: tuple[int, ...]
    seconds: dict[str, np.ndarray]  # Map: [value] -> ours, and the tuned C++'s.


def with_cells(side: int) -> Growth:
    sides = (side // 10, 3 * side // 10, side, 3 * side, 10 * side)
    seconds = {name: np.array([_both(_case(name, size), 1) for size in sides]) for name in MAPS}
    return Growth("cells, with k = 1", tuple(size * size for size in sides), seconds)


def with_budget(side: int) -> Growth:
    seconds = {name: np.array([_both(_case(name, side), k) for k in BUDGETS]) for name in MAPS}
    return Growth(f"k, on {side} x {side}", BUDGETS, seconds)


def _case(name: str, side: int) -> Case:
    family, density = MAPS[name]
    cells = make_map(family, (side, side), density=density)
    return corner_to_corner(name, unshut(cells) if family == "noise" else cells)


def _both(case: Case, k: int) -> tuple[float, float]:
    ours, theirs = (best_time(solver(case)) for solver in (distance(gg.BreakWalls(k)), cpp("tuned_walls", k)))
    require_agreement(ours.answer, theirs.answer, f"k = {k} on {case.name}")
    return ours.seconds, theirs.seconds


def draw_chart(growths: list[Growth], path: str) -> None:
    """One panel for each variable."""
    from matplotlib.figure import Figure

    chart = Figure(figsize=(10, 4), layout="constrained")
    panels = chart.subplots(1, len(growths), sharey=True)
    for panel, growth in zip(panels, growths, strict=True):
        for (name, seconds), colour in zip(
            growth.seconds.items(), ("#0072B2", "#D55E00", "#009E73"), strict=True
        ):
            panel.plot(growth.values, seconds[:, 0] * 1000, "o-", color=colour, label=f"{name}, gridgraph")
            panel.plot(growth.values, seconds[:, 1] * 1000, "x:", color=colour, label=f"{name}, tuned C++")
        panel.set_xscale("symlog", linthresh=1, linscale=0.4)
        panel.set(
            xlabel=growth.variable,
            yscale="log",
            xlim=(growth.values[0] * 0.7 - 0.15, growth.values[-1] * 1.4),
        )
        panel.yaxis.set_major_formatter("{x:,g}")
        panel.grid(alpha=0.25)
        panel.spines[["top", "right"]].set_visible(False)
    panels[0].set_ylabel("milliseconds for distance, corner to corner")
    chart.legend(*panels[0].get_legend_handles_labels(), loc="outside upper center", ncols=3, frameon=False)
    chart.savefig(path, dpi=100)

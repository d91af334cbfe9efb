"""The trade-off curve: the least cost against how many walls, or other cells, may be entered."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from gridgraph._util.arrays import Floats
from gridgraph._util.words import rounded
from gridgraph.draw import sketch
from gridgraph.draw.plot.canvas import LITERAL, axes_or_new
from gridgraph.errors import InputError, brief, printable
from gridgraph.meter import WALLS

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MOST_LABELS, _MOST_DOTS = 14, 80
_LOG_SCALE_RATIO = 20  # On a maze the first walls save so much that the rest would look flat.


def plot_tradeoff(points: Sequence[tuple[int, float]], *, ax: Axes | None = None) -> Axes:
    """Draw the (count, cost) points of `tradeoff`. The line is level where one more buys nothing."""
    counts, costs = _columns(points)
    ax = axes_or_new(ax, (6, 3.8))
    from matplotlib.ticker import LogLocator, MaxNLocator, NullFormatter

    dots = "o" if len(counts) <= _MOST_DOTS else ""
    ax.plot(counts, costs, marker=dots, markersize=5, drawstyle="steps-post", color=sketch.ROUTE_COLOR)
    labelled = range(len(counts)) if len(counts) <= _MOST_LABELS else (0, -1)
    digits = _digits_to_tell_apart(costs[list(labelled)])
    for index in labelled:
        place = counts[index], costs[index]
        ax.annotate(
            rounded(costs[index], ",", digits), place, xytext=(4, 5), textcoords="offset points", fontsize=9
        )
    count_title, cost_title = _titles(points)
    ax.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1, steps=[1, 2, 5, 10]))
    if costs.max() > _LOG_SCALE_RATIO * costs.min() > 0:
        ax.set(yscale="log", ylabel=f"{cost_title} (log scale)")
        ax.yaxis.set(major_locator=LogLocator(subs=(1, 2, 5)), minor_formatter=NullFormatter())
    else:
        whole = bool(np.all(costs % 1 == 0))
        ax.set(ylabel=cost_title)
        ax.yaxis.set_major_locator(MaxNLocator(6, integer=whole, min_n_ticks=1, steps=[1, 2, 5, 10]))
    ax.yaxis.set_major_formatter(lambda cost, _: rounded(cost, ",", 12))
    ax.set_xlabel(count_title, **LITERAL)
    ax.margins(0.08, 0.1)
    ax.spines[["top", "right"]].set_visible(False)
    ax.grid(axis="y", color="#e6e6e6")
    return ax


def _columns(points: Sequence[tuple[int, float]]) -> Floats:
    refusal = InputError(f"expected the (count, cost) points of gg.tradeoff, not {brief(points)}")
    try:
        table = np.array([(count, cost) for count, cost in points], np.float64)
    except (TypeError, ValueError, OverflowError):
        raise refusal from None
    if len(table) == 0:
        raise InputError("the curve has no points to draw: no budget gives a route")
    if table.ndim != 2 or not np.isfinite(table).all():
        raise refusal
    return table.T


def _digits_to_tell_apart(costs: Floats) -> int:
    for digits in range(4, 12):
        if len({rounded(cost, digits=digits) for cost in costs}) == len(set(costs)):
            return digits
    return 12


def _titles(points: Sequence[tuple[int, float]]) -> tuple[str, str]:
    """The titles of the two axes. The points of `tradeoff` say what they count, and plain pairs do not."""
    first = points[0] if isinstance(points, Sequence) else None
    meter, in_steps = getattr(first, "meter", WALLS), getattr(first, "in_steps", True)
    counted = f"{meter.noun}s that may be {meter.verb}{' between refills' if meter.refilling else ''}"
    return printable(counted), "fewest steps" if in_steps else "least cost"

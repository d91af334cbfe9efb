"""The trade-off curve: steps against walls broken."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from gridgraph._util.arrays import Ints
from gridgraph.draw import sketch
from gridgraph.draw.plot.canvas import axes_or_new
from gridgraph.errors import InputError, brief

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MOST_LABELS, _MOST_DOTS = 14, 80
_LOG_SCALE_RATIO = 20  # On a maze the first walls save so much that the rest would look flat.


def plot_tradeoff(points: Sequence[tuple[int, int]], *, ax: Axes | None = None) -> Axes:
    """Draw the (walls, steps) points of `tradeoff`. The line is level where a wall more buys nothing."""
    walls, steps = _columns(points)
    ax = axes_or_new(ax, (6, 3.8))
    from matplotlib.ticker import LogLocator, MaxNLocator, NullFormatter

    dots = "o" if len(walls) <= _MOST_DOTS else ""
    ax.plot(walls, steps, marker=dots, markersize=5, drawstyle="steps-post", color=sketch.ROUTE_COLOR)
    labelled = range(len(walls)) if len(walls) <= _MOST_LABELS else (0, -1)
    for index in labelled:
        place = walls[index], steps[index]
        ax.annotate(f"{steps[index]:,}", place, xytext=(4, 5), textcoords="offset points", fontsize=9)
    ax.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1, steps=[1, 2, 5, 10]))
    if steps.max() > _LOG_SCALE_RATIO * steps.min() > 0:
        ax.set(yscale="log", ylabel="fewest steps (log scale)")
        ax.yaxis.set(major_locator=LogLocator(subs=(1, 2, 5)), minor_formatter=NullFormatter())
    else:
        ax.set(ylabel="fewest steps")
        ax.yaxis.set_major_locator(MaxNLocator(6, integer=True, min_n_ticks=1, steps=[1, 2, 5, 10]))
    ax.yaxis.set_major_formatter("{x:,.0f}")
    ax.set_xlabel("walls that may be broken")
    ax.margins(0.08, 0.1)
    ax.spines[["top", "right"]].set_visible(False)
    ax.grid(axis="y", color="#e6e6e6")
    return ax


def _columns(points: Sequence[tuple[int, int]]) -> Ints:
    try:
        table = np.array([(walls, steps) for walls, steps in points], np.int64)
    except (TypeError, ValueError):
        raise InputError(f"expected the (walls, steps) points of gg.tradeoff, not {brief(points)}") from None
    if len(table) == 0:
        raise InputError("the curve has no points to draw: no budget of walls gives a route")
    return table.T

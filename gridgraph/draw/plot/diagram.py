"""Draw the layout of a state machine."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from gridgraph.draw import sketch, trail
from gridgraph.draw.machine_layout import LABEL_POINTS, LOOP, TITLE_POINTS, Diagram, Font, Layout
from gridgraph.draw.plot import cells, placing
from gridgraph.draw.plot.canvas import LITERAL, legend_below, legible, text_inches
from gridgraph.draw.plot.sections import KEY_ROW_INCHES, KEY_WIDTH, Section, axes_at
from gridgraph.draw.themes import STATE_COLORS
from gridgraph.draw.trail import Mark

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import SubFigure

_ORDER_COLOR, _CLASS_COLOR, _FRAME_COLOR = "#009e7338", "#dcebf7", "#7b8089"
_ARROW_COLORS = (*STATE_COLORS, sketch.BROKEN_COLOR)


def diagram_section(diagram: Diagram) -> Section:
    drawing = _Drawing(diagram, Font(text_inches, legible))
    width, height = drawing.inches
    return Section(max(width, KEY_WIDTH), height + 3 * KEY_ROW_INCHES, drawing.draw)


class _Drawing(Layout):
    def draw(self, figure: SubFigure) -> None:
        ax = axes_at(figure, 0, 0, *self.inches)
        ax.set(xlim=self.corners[:, 0], ylim=self.corners[::-1, 1])
        ax.set_axis_off()
        self._draw_marks(ax)
        for index in range(len(self.diagram.boxes)):
            self._draw_box(ax, index)
        for better, worse in self.diagram.order:
            ax.fill(*self.wedge(better, worse).T, color=_ORDER_COLOR, linewidth=0, zorder=2.8)
        distinct = list(dict.fromkeys(self.labels))
        for curve, is_two_way, label in zip(self.curves, self.are_two_way, self.labels, strict=True):
            heads = "<|-|>" if is_two_way else "-|>"
            _draw_arrow(ax, curve, heads, label, _ARROW_COLORS[distinct.index(label) % len(_ARROW_COLORS)])
        self._add_key(ax)

    def _draw_marks(self, ax: Axes) -> None:
        """Those of a map's start and goal, on the top corners of the boxes."""
        boxes, centres, halves = self.diagram.boxes, self.centres, self.sizes / 2
        starts = (centres - halves)[[box.starts_on is not None for box in boxes]]
        ends = (centres + halves * (1, -1))[[box.is_accepting for box in boxes]]
        marks = Mark(trail.START, "start", starts[:, ::-1]), Mark(trail.GOAL, "may end", ends[:, ::-1])
        cells.draw_marks(ax, marks, cell=13)

    def _draw_box(self, ax: Axes, index: int) -> None:
        from matplotlib.patches import FancyBboxPatch

        box, (x, y), (width, height) = self.diagram.boxes[index], self.centres[index], self.sizes[index]
        frame = FancyBboxPatch(
            (x - width / 2, y - height / 2), width, height, "round,pad=0,rounding_size=0.07"
        )
        frame.set(
            facecolor=_CLASS_COLOR if len(box.titles) > 1 else sketch.OPEN_COLOR,
            edgecolor=sketch.INK_COLOR if box.is_accepting else _FRAME_COLOR,
            linewidth=1.3 if box.is_accepting else 0.8,
            linestyle="--" if box.leads_off else "-",
            zorder=3,
        )
        ax.add_patch(frame)
        divider = x, y + self.dividers[index]
        _write(ax, divider, self.titles[index], size=TITLE_POINTS, va="bottom", color=sketch.INK_COLOR)
        _write(ax, np.add(divider, (0, 0.03)), self.notes[index], va="top", color=sketch.WALL_COLOR)

    def _add_key(self, ax: Axes) -> None:
        boxes = self.diagram.boxes
        if any(box.loops for box in boxes):
            ax.plot([], [], " ", marker=f"${LOOP}$", color=sketch.WALL_COLOR, mew=0, label="keeps the state")
        if self.diagram.order:
            ax.plot([], [], ">", color=_ORDER_COLOR, mew=0, label="the wide end is at least as good")
        if any(len(box.titles) > 1 for box in boxes):
            ax.plot([], [], "s", color=_CLASS_COLOR, mec=_FRAME_COLOR, label="states that behave alike")
        if any(box.leads_off for box in boxes):
            ax.plot([], [], "--", color=sketch.INK_COLOR, label="leads to states not drawn")
        legend_below([ax])


def _write(ax: Axes, at: Any, text: str, size: float = LABEL_POINTS, **style: Any) -> None:
    ax.text(at[0], at[1], text, size=size, zorder=3.5, ha="center", in_layout=False, **style, **LITERAL)


def _draw_arrow(ax: Axes, curve: placing.Curve, heads: str, label: str, color: str) -> None:
    from matplotlib.patches import FancyArrowPatch, Rectangle
    from matplotlib.path import Path

    style = f"{heads},head_length=7,head_width=2.8"
    size = np.add(text_inches(label, LABEL_POINTS), (0.08, 0))
    ax.add_patch(FancyArrowPatch(path=Path(curve.points), arrowstyle=style, color=color, lw=1.1, zorder=2))
    # The plate that hides the line lies under any wedge, and the words lie over it.
    ax.add_patch(Rectangle(tuple(curve.label_at - size / 2), *size, color="white", alpha=0.9, zorder=2.5))
    _write(ax, curve.label_at, label, va="center", color=color)

"""A state machine as boxes and labelled arrows. It is drawn in inches, so each box fits its text."""

from __future__ import annotations

import textwrap
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from gridgraph._util.arrays import Floats
from gridgraph.draw import sketch, trail
from gridgraph.draw.plot import cells, placing
from gridgraph.draw.plot.canvas import LITERAL, legend_below, legible, text_inches
from gridgraph.draw.plot.placing import Link
from gridgraph.draw.plot.sections import KEY_ROW_INCHES, KEY_WIDTH, Section, axes_at
from gridgraph.draw.themes import STATE_COLORS
from gridgraph.draw.trail import Mark

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import SubFigure

LOOP = "\N{CLOCKWISE OPEN CIRCLE ARROW}"
_TITLE_POINTS, _LABEL_POINTS = 10, 8.5
_LABEL_LETTERS, _NOTE_LETTERS = 18, 36  # In a line.
_PADDING = np.array([0.3, 0.22])
_ROOM_BESIDE_LABEL = np.array([0.7, 0.65])
_ORDER_COLOR, _CLASS_COLOR, _FRAME_COLOR = "#009e7338", "#dcebf7", "#7b8089"
_ARROW_COLORS = (*STATE_COLORS, sketch.BROKEN_COLOR)
_WEDGE_WIDTH = 0.42


class Box(NamedTuple):
    """A state, or several that behave alike."""

    titles: list[str]
    starts_on: str | None  # The cells on which a traveller starts in it. It is empty for the usual start.
    loops: list[str]  # What leaves the state as it is.
    is_accepting: bool
    leads_off: bool  # To a state that is not drawn.


class Diagram(NamedTuple):
    boxes: list[Box]
    arrows: dict[Link, list[str]]  # Each with the ways to take it.
    order: list[Link]  # The first of each is at least as good as the second.


def diagram_section(diagram: Diagram) -> Section:
    drawing = _Drawing(diagram)
    width, height = drawing.inches
    return Section(max(width, KEY_WIDTH), height + 3 * KEY_ROW_INCHES, drawing.draw)


class _Drawing:
    def __init__(self, diagram: Diagram) -> None:
        self.diagram, boxes, arrows = diagram, diagram.boxes, diagram.arrows
        # Two arrows that are alike but for their direction are drawn as one, with two heads.
        is_two_way = {link: arrows.get(link[::-1]) == ways for link, ways in arrows.items()}
        links = [link for link in arrows if link[0] < link[1] or not is_two_way[link]]
        self.heads = ["<|-|>" if is_two_way[link] else "-|>" for link in links]
        self.titles = ["\n".join(legible(title, 48) for title in box.titles) for box in boxes]
        self.notes = [_wrapped(_notes(box), _NOTE_LETTERS) for box in boxes]
        self.labels = [_label(arrows[link]) for link in links]
        titles, notes = _sizes(self.titles, _TITLE_POINTS), _sizes(self.notes, _LABEL_POINTS)
        self.sizes = _PADDING + np.column_stack((np.maximum(titles, notes)[:, 0], (titles + notes)[:, 1]))
        self.dividers = _PADDING[1] / 2 + titles[:, 1] - self.sizes[:, 1] / 2
        label_sizes = _sizes(self.labels, _LABEL_POINTS)
        pitch = self.sizes.max(axis=0) + label_sizes.max(axis=0, initial=0) + _ROOM_BESIDE_LABEL
        self.centres = placing.places(len(boxes), list(arrows), diagram.order) * pitch
        self.curves = placing.curves(self.centres, self.sizes, links, label_sizes)
        rims = [self.centres - self.sizes / 2, self.centres + self.sizes / 2]
        for curve, size in zip(self.curves, label_sizes, strict=True):
            rims += [curve.points, curve.label_at + np.outer((-0.5, 0.5), size)]
        points = np.concatenate(rims)
        self.corners = np.array([points.min(axis=0) - 0.15, points.max(axis=0) + 0.15])
        self.inches = self.corners[1] - self.corners[0]

    def draw(self, figure: SubFigure) -> None:
        ax = axes_at(figure, 0, 0, *self.inches)
        ax.set(xlim=self.corners[:, 0], ylim=self.corners[::-1, 1])
        ax.set_axis_off()
        self._draw_marks(ax)
        for index in range(len(self.diagram.boxes)):
            self._draw_box(ax, index)
        for better, worse in self.diagram.order:
            self._draw_wedge(ax, better, worse)
        distinct = list(dict.fromkeys(self.labels))
        for curve, heads, label in zip(self.curves, self.heads, self.labels, strict=True):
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
        _write(ax, divider, self.titles[index], size=_TITLE_POINTS, va="bottom", color=sketch.INK_COLOR)
        _write(ax, np.add(divider, (0, 0.03)), self.notes[index], va="top", color=sketch.WALL_COLOR)

    def _draw_wedge(self, ax: Axes, better: int, worse: int) -> None:
        """Like the sign >, it is wide at the better state."""
        points = placing.clear_arc(self.centres, self.sizes, (better, worse))
        along = np.gradient(points, axis=0)
        across = along[:, ::-1] * (1, -1) / np.hypot(*along.T)[:, None]
        halves = across * np.linspace(_WEDGE_WIDTH / 2, 0.01, len(points))[:, None]
        outline = np.concatenate((points + halves, (points - halves)[::-1]))
        ax.fill(*outline.T, color=_ORDER_COLOR, linewidth=0, zorder=2.8)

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


def _notes(box: Box) -> list[str]:
    start = [f"start on {box.starts_on}"] if box.starts_on else []
    return start + [f"{LOOP} {way}" for way in box.loops]


def _label(ways: list[str]) -> str:
    """Several ways get longer lines, so that it is plain where each ends."""
    *others, last = ways
    return _wrapped([*(f"{way};" for way in others), last], _NOTE_LETTERS if others else _LABEL_LETTERS)


def _wrapped(phrases: Sequence[str], letters: int) -> str:
    return "\n".join(
        legible(line.replace("\N{NO-BREAK SPACE}", " "), 4 * letters)
        for phrase in phrases
        for line in textwrap.wrap(phrase, letters, max_lines=4, placeholder=" …", break_on_hyphens=False)
    )


def _sizes(texts: Sequence[str], points: float) -> Floats:
    return np.array([text_inches(text, points) for text in texts]).reshape(-1, 2)


def _write(ax: Axes, at: Any, text: str, size: float = _LABEL_POINTS, **style: Any) -> None:
    ax.text(at[0], at[1], text, size=size, zorder=3.5, ha="center", in_layout=False, **style, **LITERAL)


def _draw_arrow(ax: Axes, curve: placing.Curve, heads: str, label: str, color: str) -> None:
    from matplotlib.patches import FancyArrowPatch, Rectangle
    from matplotlib.path import Path

    style = f"{heads},head_length=7,head_width=2.8"
    size = np.add(text_inches(label, _LABEL_POINTS), (0.08, 0))
    ax.add_patch(FancyArrowPatch(path=Path(curve.points), arrowstyle=style, color=color, lw=1.1, zorder=2))
    # The plate that hides the line lies under any wedge, and the words lie over it.
    ax.add_patch(Rectangle(tuple(curve.label_at - size / 2), *size, color="white", alpha=0.9, zorder=2.5))
    _write(ax, curve.label_at, label, va="center", color=color)

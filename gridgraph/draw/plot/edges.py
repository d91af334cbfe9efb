"""The edges of a small state graph, as lines with their arrowheads and weights."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from gridgraph._util.arrays import AnyArray, Floats
from gridgraph.draw import sketch, trail
from gridgraph.draw.plot.canvas import short_number
from gridgraph.draw.plot.sheets import Sheets
from gridgraph.move import Move

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MOVE_COLOR, _CHANGE_COLOR = "#7b8089", "#cc79a7"
# The first crossing is most often a broken wall, so the second sheet has that colour.
SHEET_COLORS = (
    "#009e73", sketch.BROKEN_COLOR, "#b8509a", "#c48a00", "#3fa0d8", "#6a51c4", "#7a4a21", sketch.INK_COLOR,
)  # fmt: skip

_FEW_LINES = 100  # Past this many, the commonest weight is said once instead of being written on each.
_MOST_LABELS = 1500
_CLEARANCE = 0.11
_LANE, _STUB = 0.2, 0.42  # In cells: the gap between lines side by side, and the length of one going nowhere.


class Style(NamedTuple):
    label: str
    color: str


class Line(NamedTuple):
    """An edge, or two that go opposite ways at one cost. One that wraps is two lines, each a stub."""

    source: tuple[float, float]
    target: tuple[float, float]
    style: Style
    weight: float
    has_head: bool


class Edges:
    """On sheets that lie side by side, an edge stays on the sheet that it leaves, in the other's colour."""

    def __init__(self, sheets: Sheets, moves: Sequence[Move], titles: Sequence[str]) -> None:
        self.sheets, self.titles, self.offsets = sheets, titles, set(map(tuple, moves))
        styles = {edge: self._style(*edge[:2]) for edge in sheets.edges}
        self.lines: list[Line] = []
        for tail, head, weight in sheets.edges:
            style = styles[tail, head, weight]
            is_two_way = styles.get((head, tail, weight)) == style
            if tail < head or not is_two_way:
                *stub, last = (Line(*ends, style, weight, False) for ends in self._stretches(tail, head))
                self.lines += [*stub, last._replace(has_head=not is_two_way)]
        self.labelled, self.note = _choose_labels(self.lines)

    def _style(self, tail: int, head: int) -> Style:
        sheets = self.sheets
        onto, cell = sheets.sheet_of[head], sheets.cell_of[head]
        if sheets.are_color_coded and onto != sheets.sheet_of[tail]:
            return Style(f"to {self.titles[onto]}", SHEET_COLORS[onto])
        breaks = sheets.grid.walls.flat[cell] and cell != sheets.cell_of[tail]
        if breaks and not sheets.are_color_coded:
            return Style("breaking a wall", sketch.BROKEN_COLOR)
        if sheets.layer_of[head] != sheets.layer_of[tail]:
            return Style("change of state", _CHANGE_COLOR)
        return Style("move", _MOVE_COLOR)

    def _stretches(self, tail: int, head: int) -> list[tuple[tuple[float, float], tuple[float, float]]]:
        """From point to point, or if the edge wraps, from each point to the edge of its sheet."""
        sheets, sides = self.sheets, np.array((self.sheets.rows, self.sheets.cols))
        positions = sheets.position_of[[tail, head]].astype(np.float64)
        on = sheets.sheet_of[[tail, head if sheets.are_stacked else tail]]
        shift = positions[1] - positions[0]
        wraps = (2 * abs(shift) > sides) & sheets.grid.wrap[-2:] & (tuple(shift) not in self.offsets)
        points = sheets.project(positions, on)
        if not wraps.any():
            return [(tuple(points[0]), tuple(points[1]))]
        offset = shift - wraps * np.sign(shift) * sides
        rims = sheets.project(trail.to_edge(positions, np.array([offset, -offset]), tuple(sides)), on)
        return [(tuple(points[0]), tuple(rims[0])), (tuple(rims[1]), tuple(points[1]))]

    def draw(self, ax: Axes, cell: float) -> None:
        from matplotlib.collections import LineCollection, PolyCollection

        if not self.lines:
            return
        sources, targets = _kept_apart(self.lines)
        colors = np.array([line.style.color for line in self.lines])
        has_head = np.array([line.has_head for line in self.lines])
        width = np.clip(cell / 36, 0.7, 1.2)
        # An arrow keeps clear of both its nodes, so that arrows that meet do not read as one line.
        clearance = _CLEARANCE * _unit(targets - sources) * has_head[:, None]
        tips = targets - clearance
        segments = list(np.stack((sources + clearance / 2, tips - clearance / 2), axis=1))
        ax.add_collection(LineCollection(segments, colors=list(colors), linewidths=width, zorder=1))
        heads = _arrowheads(sources[has_head], tips[has_head], min(0.22, 7 / cell))
        ax.add_collection(PolyCollection(list(heads), facecolors=colors[has_head], linewidths=0, zorder=2))
        for label, color in sorted({line.style for line in self.lines}):
            ax.plot([], [], color=color, label=label)
        for index in self.labelled:
            _write_weight(ax, self.lines[index], sources[index], targets[index], cell)


def _choose_labels(lines: Sequence[Line]) -> tuple[list[int], str]:
    """The lines on which to write the weight, and a note about the others."""
    weights = Counter(line.weight for line in lines)
    if not weights:
        return [], ""
    [(usual, uses)] = weights.most_common(1)
    if len(lines) <= _FEW_LINES or (3 * uses < len(lines) <= _MOST_LABELS):
        return list(range(len(lines))), "numbers are the edges' weights"
    if uses == len(lines):
        return [], f"every edge drawn weighs {short_number(usual)}"
    if len(lines) - uses > _MOST_LABELS:
        span = f"from {short_number(min(weights))} to {short_number(max(weights))}"
        return [], f"weights {span}, too many to write"
    unusual = [index for index, line in enumerate(lines) if line.weight != usual]
    return unusual, f"an edge with no number weighs {short_number(usual)}"


def _kept_apart(lines: Sequence[Line]) -> tuple[Floats, Floats]:
    """The lines' two ends. Those between the same two points get a lane each, and those that end where
    they begin, as a change of state on the spot does, fan out from that point."""
    sources, targets = (np.array([line[end] for line in lines]) for end in (0, 1))
    bundles = defaultdict(list)
    for index, line in enumerate(lines):
        bundles[tuple(sorted(line[:2]))].append(index)
    for (one, other), members in bundles.items():
        ranks = np.arange(len(members))
        if one == other:
            angles = np.pi / 4 + ranks * np.pi / 2 + ranks // 4 * np.pi / 8
            targets[members] += _STUB * np.column_stack((np.cos(angles), np.sin(angles)))
        elif len(members) > 1:
            across = _turned(_unit(np.subtract(other, one)))
            lanes = np.outer(ranks - ranks.mean(), across) * min(_LANE, 2 * _LANE / len(members))
            sources[members] += lanes
            targets[members] += lanes
    return sources, targets


def _arrowheads(sources: Floats, tips: Floats, length: float) -> AnyArray:
    along = _unit(tips - sources) * length
    return np.stack(
        (tips, tips - along + 0.33 * _turned(along), tips - along - 0.33 * _turned(along)), axis=1
    )


def _write_weight(ax: Axes, line: Line, source: Floats, target: Floats, cell: float) -> None:
    """Nearer the source, where the middle would be close to an arrowhead or to a diagonal that crosses."""
    width, height = abs(target - source)
    share = 0.34 if line.has_head or np.isclose(width, height) else 0.5
    if line.source == line.target:  # Its stub is too short to write on.
        share = 1.1
    x, y = source + share * (target - source)
    plate = {"boxstyle": "round,pad=0.08", "facecolor": "white", "linewidth": 0, "alpha": 0.9}
    color = sketch.INK_COLOR if line.style.color == _MOVE_COLOR else line.style.color
    text = ax.text(x, y, short_number(line.weight), ha="center", va="center_baseline", bbox=plate)
    text.set(color=color, size=np.clip(cell / 6, 6.5, 8.5), in_layout=False, zorder=3.8)


def _unit(vectors: AnyArray) -> Floats:
    units: Floats = vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)
    return units


def _turned(vectors: Floats) -> Floats:
    """By a right angle."""
    return vectors[..., ::-1] * (1, -1)

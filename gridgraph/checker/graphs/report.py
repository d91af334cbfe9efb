"""GraphReport: a CheckReport that also names and draws the edge at fault."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from gridgraph.checker.graphs.built import named
from gridgraph.checker.graphs.fault import Fault
from gridgraph.checker.report import CheckReport
from gridgraph.checker.trial import Trial
from gridgraph.draw import html
from gridgraph.draw.trail import levels_to_show
from gridgraph.grid.axes import with_level
from gridgraph.route import Route

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_EDGE_COLOR = "#cc2e8f"
_RING = 0.46  # The radius, in cells, of the mark on an edge that stays on its cell or changes level.
_BOW = 0.55  # How far an edge's control point is from its middle, so that it stands clear of the route.


@dataclass(frozen=True, repr=False)
class GraphReport(CheckReport):
    """`expected` and `actual` are the rule's least cost and the graph's distance."""

    fault: Fault | None = None

    @property
    def edge(self) -> tuple[Any, ...] | None:
        """The (tail, head) at fault, or the nodes of a few edges that make one move. No head is None."""
        return self.fault and self.fault.edge

    @property
    def edge_cells(self) -> tuple[tuple[int, ...], tuple[int, ...]] | None:
        """The cells of its tail and its head."""
        return self.fault and self.fault.ends

    def to_json(self) -> dict[str, Any]:
        edge = self.edge and [None if node is None else named(node) for node in self.edge]
        return super().to_json() | ({} if self.ok else {"edge": edge, "edge_cells": self.edge_cells})

    def plot(self) -> "Axes":
        """Draw the failing map with the edge, and the route that shows it to be wrong."""
        from matplotlib.patches import Circle, PathPatch
        from matplotlib.path import Path

        from gridgraph.draw.plot.canvas import legend_below
        from gridgraph.draw.plot.maps import plot_route

        if (route := self._route()) is None:
            return super().plot()
        first = plot_route(route, title=self._caption())
        panels = first.figure.axes[: len(self._levels(route))]
        line: dict[str, Any] = {
            "color": _EDGE_COLOR,
            "linewidth": 2.5,
            "linestyle": "--" if self._is_missing else "-",
        }
        for ax, level in zip(panels, self._levels(route), strict=True):
            rings, curve, tip = self._outline(level)
            patches: list[Any] = [Circle(centre, _RING) for centre in rings]
            patches += [PathPatch(Path(curve, [Path.MOVETO, Path.CURVE3, Path.CURVE3]))] if curve else []
            for patch in patches:
                ax.add_artist(patch).set(fill=False, zorder=7, clip_on=False, in_layout=False, **line)
            if tip:
                ax.fill(*zip(*tip, strict=True), color=_EDGE_COLOR, zorder=7, clip_on=False)
        first.plot([], [], label=str(self.mistake).replace("-", " "), **line)
        for legend in first.figure.legends[:]:
            legend.remove()
        legend_below(panels)
        return first

    def _repr_html_(self) -> str:
        figure = ""
        if route := self._route():
            *panels, rest = html.map_figure(self._caption(), route.grid, route).split("</svg>")
            overlays = map(self._svg, self._levels(route))
            figure = "".join(
                f"{panel}{overlay}</svg>" for panel, overlay in zip(panels, overlays, strict=True)
            )
            figure += rest
        text = html.paragraph(self.render()).replace(
            "<p>", '<p style="white-space:pre-wrap;font-family:monospace">'
        )
        return f"<div>{figure}{text}</div>"

    def _failure(self, trial: Trial, color: bool) -> list[str]:
        parts = super()._failure(trial, color)
        if not self.edge_cells:
            return parts
        (tail, head), grid = self.edge_cells, trial.case.grid
        symbols = trial.case.values.astype(str) if self.problem.values else grid.to_array()
        marked, width = symbols.astype(object), max(map(len, symbols.flat))
        for cell in np.ndindex(grid.shape):
            left, right = "[]" if cell == head else "()" if cell == tail else "  "
            marked[cell] = f"{left}{symbols[cell]:>{width}}{right}"
        levels = [
            "\n".join("".join(row).rstrip() for row in rows) for rows in marked.reshape(-1, *grid.shape[-2:])
        ]
        what = "target" if self.edge is None else "edge"
        where = "is on [ ]" if tail == head else "goes from ( ) to [ ]"
        heading = f"The {'missing' if self._is_missing else 'faulty'} {what} {where}"
        return [*parts, f"{heading}:\n" + "\n\n".join(levels)]

    @property
    def _is_missing(self) -> bool:
        return str(self.mistake).startswith("missing")

    def _route(self) -> Route | None:
        """The route on which the fault lies."""
        if not (self.trial and self.fault and self.fault.ends):
            return None
        if self.fault.path:
            return Route(self.trial.case.grid, 0, np.array(self.fault.path))
        return self.problem.route(self.trial.case)

    def _caption(self) -> str:
        whose = "The graph's route" if self.fault and self.fault.path else "A right route"
        expected, actual = (
            cost.replace("None", "no route") for cost in (self.expected or "", self.actual or "")
        )
        return f"{whose}: expected {expected}, got {actual}"

    def _levels(self, route: Route) -> list[int]:
        return levels_to_show(route.grid, [route.path])

    def _outline(self, level: int) -> tuple[list[Any], list[Any], list[Any]]:
        """The edge on one level, as (x, y): the centres of rings, a quadratic curve, and its arrowhead."""
        assert self.edge_cells
        ends = [with_level(cell) for cell in self.edge_cells]
        points = [np.array([col, row], float) for floor, row, col in ends if floor == level]
        if len(points) < 2 or ends[0] == ends[1]:
            return [tuple(point) for point in points[:1]], [], []
        tail, head = points
        along = (head - tail) / np.hypot(*(head - tail))
        aside = np.array([along[1], -along[0]])
        tail, head, control = tail + 0.22 * aside, head + 0.22 * aside, (tail + head) / 2 + _BOW * aside
        back = 0.22 * (control - head) / np.hypot(*(control - head))
        wing = 0.45 * np.array([back[1], -back[0]])
        return [], [tail, control, head + back / 2], [head, head + back + wing, head + back - wing]

    def _svg(self, level: int) -> str:
        def at(point: Any) -> str:
            return f"{point[0] + 0.5:.2f} {point[1] + 0.5:.2f}"

        rings, curve, tip = self._outline(level)
        dashes = ' stroke-dasharray=".18 .1"' * self._is_missing
        line = f'fill="none" stroke="{_EDGE_COLOR}" stroke-width=".09"{dashes}'
        shapes = [f'<circle cx="{x + 0.5}" cy="{y + 0.5}" r="{_RING}" {line}/>' for x, y in rings]
        if curve:
            shapes.append(f'<path d="M{at(curve[0])}Q{at(curve[1])} {at(curve[2])}" {line}/>')
            shapes.append(f'<path d="M{"L".join(map(at, tip))}z" fill="{_EDGE_COLOR}"/>')
        return f'<g class="edge">{"".join(shapes)}</g>'

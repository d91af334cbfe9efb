"""Where a small state graph's nodes go on the page: on a sheet for each layer, and in 3-D for each level."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from gridgraph._util.arrays import Floats
from gridgraph.graph.base import Graph

# More edges than this from sheet to sheet would hide the sheets.
_MOST_LINES_BETWEEN_SHEETS = 24
# A stacked sheet lies as on a table: a row further back is higher up and further right.
_SLANT, _ROW_HEIGHT = 0.45, 0.62
_GAP = 0.9
_PAGE_RATIO = 1.3


class Sheets:
    """A graph's nodes and edges, with their places on the page. Lengths are in cells.

    With few edges between them, the sheets are stacked in perspective. Otherwise they lie side by side.
    """

    def __init__(self, graph: Graph) -> None:
        self.graph, self.grid = graph, graph.grid
        self.levels, self.rows, self.cols = (1, *self.grid.shape)[-3:]
        self.count = len(graph.states) * self.levels

        # For each node.
        places = graph.places(np.arange(graph.cell_node_count))
        self.cell_of, self.layer_of = np.divmod(places, len(graph.states))
        level, row, col = np.unravel_index(self.cell_of, (self.levels, self.rows, self.cols))
        self.position_of, self.sheet_of = np.column_stack((row, col)), self.layer_of * self.levels + level

        # The (tail, head, weight) to draw. A loop has no length, and a portal's ends are marked instead.
        self.edges: list[tuple[int, int, float]] = []
        portal_ends: set[int] = set()
        for tail in range(len(places)):
            for head, cost, takes_portal in graph.exits(tail):
                if takes_portal:
                    portal_ends.update((tail, head))
                elif head != tail:
                    self.edges.append((tail, head, float(cost)))
        self.portal_ends = sorted(portal_ends)

        crossing = sum(self.sheet_of[tail] != self.sheet_of[head] for tail, head, _ in self.edges)
        self.are_stacked = bool(0 < crossing <= _MOST_LINES_BETWEEN_SHEETS)
        self.are_color_coded = self.count > 1 and not self.are_stacked
        self._slant, self._row_height = (_SLANT, _ROW_HEIGHT) if self.are_stacked else (0.0, 1.0)
        self._step = self.cols + _GAP / 2, self.rows * self._row_height + _GAP
        self._across = 1 if self.are_stacked else min(range(1, self.count + 1), key=self._page_needed)
        self.width = self._across * self._step[0] + self._slant * self.rows
        self.height = math.ceil(self.count / self._across) * self._step[1]
        self.points = self.project(self.position_of, self.sheet_of)

    def _page_needed(self, across: int) -> float:
        return max(across * self._step[0] / _PAGE_RATIO, math.ceil(self.count / across) * self._step[1])

    def project(self, positions: Any, sheets: Any) -> Floats:
        """The (x, y) at which to draw (row, col) positions on these sheets."""
        row, col = np.transpose(positions)
        down, across = np.divmod(sheets, self._across)
        x = col - self._slant * row + self._step[0] * across
        return np.stack((x, -self._row_height * row - self._step[1] * down), axis=-1)

    def outline(self, sheet: int) -> Floats:
        """A sheet's corners, clockwise from its first cell."""
        corners = np.array([(0, 0), (0, self.cols), (self.rows, self.cols), (self.rows, 0)])
        return self.project(corners - 0.5, sheet)

"""What every drawing of a route shares: its marks, its line, and the levels on which it shows."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple, TypeVar

import numpy as np

from gridgraph._util import limits
from gridgraph._util.arrays import AnyArray, Bools, Floats, Ints
from gridgraph.draw.shading import masks_of
from gridgraph.errors import InputError, brief
from gridgraph.grid import Grid
from gridgraph.meter import Meter
from gridgraph.prepared import as_source
from gridgraph.route import Route
from gridgraph.rule import Cost, Rule, defines

MOST_PANELS = 12
START, GOAL, BROKEN = "start", "goal", "broken wall"
ENTERED = ("first mask", "second mask", "third mask", "fourth mask")  # Each has a marker of its own.
PORTAL, CLIMB = "portal", "change of level"

_ARROW_LENGTH, _ARROW_SPACING, _MOST_ARROWS = 10, 64, 40
_NONE = np.empty(0, np.int64)
_Item = TypeVar("_Item")


class Mark(NamedTuple):
    """A symbol on some positions."""

    kind: str
    label: str
    positions: AnyArray


class Trail:
    """A route, ready to be drawn whole or a part at a time. A part is a bool for each cell of the path."""

    def __init__(self, route: Route) -> None:
        self.route, self.path, grid = route, route.path, route.grid
        self.levels = levels_at(self.path)
        teleports = np.flatnonzero(route.takes_portal)
        self.breaks = np.union1d(wrapping_moves(route), teleports)  # Drawn as two stubs, or not at all.
        climbs = np.setdiff1d(np.diff(self.levels).nonzero(), teleports) if len(grid.shape) == 3 else _NONE
        broken = route.enters(grid.walls)
        entered = [
            (kind, f"{Meter(name).noun} entered", np.flatnonzero(route.enters(grid.data[name]) & ~broken))
            for kind, (name, _) in zip(ENTERED, masks_of(grid), strict=False)
        ]
        self._places = [  # Each with the indices in the path that it is on.
            (CLIMB, CLIMB, _either_end(climbs)),
            (PORTAL, PORTAL, _either_end(teleports)),
            *entered,
            (BROKEN, BROKEN, np.flatnonzero(broken)),
            (GOAL, GOAL, np.array([route.steps])),
            (START, START, np.array([0])),
        ]

    def marks(self, part: Bools | None = None) -> list[Mark]:
        """A later one covers an earlier one."""
        marks = (
            Mark(kind, label, self.path[indices if part is None else indices[part[indices]]])
            for kind, label, indices in self._places
        )
        return [mark for mark in marks if len(mark.positions)]

    def line(self, part: Bools | None = None) -> Floats:
        """The (row, col) points of the moves that leave the part's cells. A row of NaN is a gap.

        A move across a wrapping edge is two stubs that end at the edges, and a portal has no line.
        """
        points = self.path[:, -2:].astype(np.float64)
        if part is not None:
            points[~(part | np.append(False, part[:-1]))] = np.nan
        if len(self.breaks) == 0:
            return points
        tails, heads = points[self.breaks], points[self.breaks + 1]
        offsets, sides = self.route.offsets[self.breaks, -2:], self.route.grid.shape[-2:]
        stubs = to_edge(tails, offsets, sides), np.full_like(tails, np.nan), to_edge(heads, -offsets, sides)
        return np.insert(points, (self.breaks + 1).repeat(3), np.hstack(stubs).reshape(-1, 2), axis=0)


def wrapping_moves(route: Route) -> Ints:
    """The indices of the moves that go off one side of a level, and come back at the other."""
    lands_elsewhere = (route.offsets[:, -2:] != np.diff(route.path[:, -2:], axis=0)).any(axis=1)
    return np.flatnonzero(lands_elsewhere & ~route.takes_portal)


def jumps(route: Route) -> Bools:
    """For each move, does it take a portal, change level or pass over a cell?"""
    reach = (0, 1, 1)[-route.path.shape[1] :]
    return route.takes_portal | (abs(route.offsets) > reach).any(axis=1)


def limit_for(rule: Rule, route: Route | None) -> Cost | None:
    """The states of successors may never end, and a route says where a drawing of them can stop."""
    return route.cost if isinstance(route, Route) and defines(as_source(rule).rule, "successors") else None


def _either_end(moves: Ints) -> Ints:
    return np.union1d(moves, moves + 1) if len(moves) else moves


def to_edge(points: AnyArray, offsets: AnyArray, sides: tuple[int, ...]) -> Floats:
    """How far each offset gets from its point before it meets an edge of the map."""
    room = np.where(offsets > 0, np.array(sides) - 0.5 - points, points + 0.5)
    with np.errstate(divide="ignore"):
        shares = (room / abs(offsets)).min(axis=1, initial=1, keepdims=True)
    reached: Floats = points + shares * offsets
    return reached


def arrows(line: Floats, cell: float, along: float = 0.5) -> tuple[Floats, Floats]:
    """Where to put arrows on a line whose cells are `cell` points or pixels wide, and the way each points.

    Each is so far `along` its move. Where cells are tiny, it follows the trend of the moves that it covers.
    """
    reach = int(_ARROW_LENGTH / 2 / cell)
    gaps = np.append(0, np.isnan(line[:, 0]).cumsum())
    moves = np.arange(reach, len(line) - 1 - reach)
    moves = moves[gaps[moves - reach] == gaps[moves + reach + 2]]
    moves = moves[(line[moves - reach] != line[moves + reach + 1]).any(axis=1)]
    stride = max(math.ceil(_ARROW_SPACING / cell), math.ceil(len(moves) / _MOST_ARROWS))
    moves = moves[min(stride, len(moves)) // 2 :: stride]
    # A route that doubles back could put two on one spot.
    moves = moves[np.unique(line[moves] + line[moves + 1], axis=0, return_index=True)[1]]
    centres = line[moves] + along * (line[moves + 1] - line[moves])
    headings = line[moves + reach + 1] - line[moves - reach]
    return centres, headings / np.hypot(*headings.T)[:, None]


def marks_of_ends(starts: AnyArray, goals: AnyArray) -> list[Mark]:
    return [Mark(GOAL, GOAL, goals), Mark(START, START, starts)]


def levels_at(positions: Ints) -> Ints:
    """The level of each position. A flat grid is level 0."""
    return positions[:, 0] if positions.shape[1] == 3 else np.zeros(len(positions), np.int64)


def on_level(marks: Sequence[Mark], level: int) -> list[Mark]:
    """Those marks that are on a level, at (row, col) positions."""
    found = []
    for kind, label, positions in marks:
        flat = positions[positions[:, 0] == level, 1:] if positions.shape[1] == 3 else positions
        found += [Mark(kind, label, flat)] * bool(len(flat))
    return found


def level_count(grid: Grid) -> int:
    return (1, *grid.shape)[-3]


def levels_to_show(grid: Grid, places: Sequence[Ints], most: int = MOST_PANELS) -> list[int]:
    """Every level, or if there are too many, some of those that hold these positions."""
    every = range(level_count(grid))
    if len(every) <= most:
        return list(every)
    visited = dict.fromkeys(level for positions in places for level in levels_at(positions).tolist())
    return sorted(spread(list(visited) or every, most))


def checked_levels(grid: Grid, asked: object) -> list[int]:
    """The levels that a user has chosen."""
    every = range(level_count(grid))
    levels = list(asked) if isinstance(asked, Sequence | np.ndarray) and np.ndim(asked) == 1 else []
    if not levels or not all(isinstance(level, int | np.integer) and level in every for level in levels):
        raise InputError(f"levels must list some of the levels from 0 to {every[-1]}, not {brief(asked)}")
    limits.require_at_most(len(levels), 4 * MOST_PANELS, "panels", "choose fewer levels")
    return list(dict.fromkeys(map(int, levels)))


def spread(items: Sequence[_Item], most: int) -> list[_Item]:
    """At most so many items, evenly spaced from the first to the last."""
    return [
        items[index] for index in np.linspace(0, len(items) - 1, min(most, len(items))).round().astype(int)
    ]


def with_note(title: str, note: str) -> str:
    """Either may be empty."""
    return f"{title} ({note})" if title and note else title or note


def levels_note(grid: Grid, shown: Sequence[int]) -> str:
    """What to say if some levels are left out."""
    return f"{len(shown)} of {level_count(grid):,} levels" if len(shown) < level_count(grid) else ""

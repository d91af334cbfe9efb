"""What every drawing of a route shares: its marks, its line, and the levels on which it shows."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple, TypeVar

import numpy as np

from gridgraph._util import limits
from gridgraph._util.arrays import AnyArray, Bools, Floats, Ints
from gridgraph._util.words import counted_noun
from gridgraph.draw.shading import masks_of
from gridgraph.errors import InputError, brief
from gridgraph.grid import Grid
from gridgraph.route import Route
from gridgraph.rule import Portal

MOST_PANELS = 12
START, GOAL, BROKEN, ENTERED = "start", "goal", "broken wall", "entered"
PORTAL, CLIMB = "portal", "change of level"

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
        shifts = np.diff(self.path[:, -2:], axis=0)
        self.offsets, self.teleports = _as_travelled(route, shifts)
        self.breaks = np.flatnonzero(self.teleports | (self.offsets != shifts).any(axis=1))
        self._places = [
            (CLIMB, CLIMB, _either_end((np.diff(self.levels) != 0) & ~self.teleports)),
            (PORTAL, PORTAL, _either_end(self.teleports)),
            *(
                (ENTERED, f"{counted_noun(name)} entered", route._enters(grid.data[name]))
                for name, _ in masks_of(grid)
            ),
            (BROKEN, BROKEN, route._enters(grid.walls)),
            (GOAL, GOAL, np.arange(len(self.path)) == route.steps),
            (START, START, np.arange(len(self.path)) == 0),
        ]

    def marks(self, part: Bools | bool = True) -> list[Mark]:
        """A later one covers an earlier one."""
        marks = (Mark(kind, label, self.path[places & part]) for kind, label, places in self._places)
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
        offsets, sides = self.offsets[self.breaks], self.route.grid.shape[-2:]
        stubs = to_edge(tails, offsets, sides), np.full_like(tails, np.nan), to_edge(heads, -offsets, sides)
        return np.insert(points, (self.breaks + 1).repeat(3), np.hstack(stubs).reshape(-1, 2), axis=0)


def _as_travelled(route: Route, shifts: Ints) -> tuple[Ints, Bools]:
    """Each move's (dr, dc) as the traveller sees it, which is (0, 0) for a portal, and which are portals."""
    if route._move_indices is None:  # The moves are then plain offsets on a grid that does not wrap.
        return shifts, np.zeros(len(shifts), np.bool_)
    moves, indices = route._move_list, route._move_indices
    is_portal = np.array([isinstance(move, Portal) for move in moves], np.bool_)
    return np.array([tuple(move) for move in moves]).reshape(-1, 2)[indices], is_portal[indices]


def _either_end(moves: Bools) -> Bools:
    return np.asarray(np.append(moves, False) | np.append(False, moves))


def to_edge(points: AnyArray, offsets: AnyArray, sides: tuple[int, ...]) -> Floats:
    """How far each offset gets from its point before it meets an edge of the map."""
    room = np.where(offsets > 0, np.array(sides) - 0.5 - points, points + 0.5)
    with np.errstate(divide="ignore"):
        shares = (room / abs(offsets)).min(axis=1, initial=1, keepdims=True)
    reached: Floats = points + shares * offsets
    return reached


def marks_of_ends(starts: AnyArray, goals: AnyArray) -> list[Mark]:
    return [Mark(GOAL, GOAL, goals), Mark(START, START, starts)]


def levels_at(positions: Ints) -> Ints:
    """The level of each position. A flat grid is level 0."""
    return positions[:, 0] if positions.shape[1] == 3 else np.zeros(len(positions), np.int64)


def on_level(marks: Sequence[Mark], level: int) -> list[Mark]:
    """Those marks that are on a level, at (row, col) positions."""
    parts = (
        mark._replace(positions=mark.positions[levels_at(mark.positions) == level, -2:]) for mark in marks
    )
    return [mark for mark in parts if len(mark.positions)]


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


def levels_note(grid: Grid, shown: Sequence[int]) -> str:
    """What to say if some levels are left out."""
    return f"{len(shown)} of {level_count(grid):,} levels" if len(shown) < level_count(grid) else ""

"""Baekjoon Online Judge."""

from functools import cache
from math import inf
from typing import Any

import numpy as np

from gridgraph._util.arrays import Bools, Floats
from gridgraph.grid import Grid, Position
from gridgraph.move import EIGHT, SIX, WAIT, Move
from gridgraph.problems.case import Case
from gridgraph.problems.catalogue.common import KEYS, WALK, explain_escape, marked_map, safe_exits, same_ends
from gridgraph.problems.problem import Problem
from gridgraph.rule import Cell, Cost, Outcome, Rule
from gridgraph.rules import (
    BreakWalls,
    DayAndNight,
    FewestWalls,
    KeysAndDoors,
    LimitedJumps,
    Raster,
    TurnCosts,
)
from gridgraph.solve import distance, distance_field, shortest_path

_CELLS_ENTERED = Raster(charge="entered")
_FEWEST_DOORS = FewestWalls(unbreakable="*")
_MOMENTS_IN_A_ROW = 5


class Sword(Rule):
    """Walls are open once the sword, a 2, has been picked up."""

    initial = False

    def step(self, armed: bool, move: Move, here: Cell, there: Cell) -> Outcome:
        return None if there.wall and not armed else (armed or there.symbol == "2", 1)


class Beam(Rule):
    """Light goes straight on, unless a mirror on a ! turns it. The cost is the number of mirrors."""

    def step(self, heading: Any, move: Move, here: Cell, there: Cell) -> Outcome:
        if there.wall:
            return None
        if heading in (None, move):
            return move, 0
        return (move, 1) if here.symbol == "!" and heading != (-move.dr, -move.dc) else None


def _time_allowed(case: Case) -> int | None:
    return case.k


def _escaped(minutes: Cost) -> str:
    return f"Escaped in {minutes} minute(s)."


def _outrun_fire(case: Case) -> Cost | None:
    return distance(case.grid, WALK, "J", safe_exits(case.grid, "J", "F"))


def _explain_fire(case: Case) -> str:
    return f"{explain_escape(case.grid, 'J', 'F')}\nThe step off the map counts as a move too."


def _least_sum(case: Case) -> Cost | None:
    """The first cell counts too, though no move enters it."""
    entered = distance(case.grid, _CELLS_ENTERED)
    return None if entered is None else int(case.values[0, 0]) + entered


def _prison(case: Case) -> tuple[Grid, list[Any], Floats]:
    """The map with the outside around it, where the three parties start, and the doors to meet on each cell.

    Both prisoners and the outside meet at one cell, where a door is opened once and not three times.
    """
    cells = np.full(np.add(case.grid.shape, 2), ord("."), np.uint8)
    cells[1:-1, 1:-1] = case.cells
    grid = Grid(cells.view("S1"), wall="*#")
    starts = [(0, 0), *np.argwhere(grid.mask("$"))]
    doors = sum(distance_field(grid, _FEWEST_DOORS, start) for start in starts)
    return grid, starts, doors - 2 * grid.mask("#")


def _free_prisoners(case: Case) -> int | None:
    _, _, doors = _prison(case)
    return int(fewest) if (fewest := doors.min()) < inf else None


def _explain_prisoners(case: Case) -> str:
    grid, starts, doors = _prison(case)
    meeting = np.argwhere(doors == doors.min())[0]
    routes = (shortest_path(grid, _FEWEST_DOORS, start, meeting) for start in starts)
    opened = np.concatenate([route.broken for route in routes if route is not None]) - 1
    return f"{marked_map(case, opened, 'X')}\nX is a door to open. No fewer let both prisoners out."


@cache
def _dodging() -> Rule:
    """Each level is a moment, and a cell must be clear both before and after the walls fall."""
    return BreakWalls(0, moves=[Move(dr, dc, dz=1, clear=((0, dr, dc),)) for dr, dc in (*EIGHT, WAIT)])


def _moments(case: Case) -> tuple[Grid, Rule, Position, Position]:
    """The search through time. By its last moment every wall has fallen, and there has been time to cross."""
    walls, (rows, cols) = case.grid.walls, case.grid.shape
    moments = np.zeros((rows + max(rows, cols), rows, cols), np.bool_)
    for time in range(rows):
        moments[time, time:] = walls[: rows - time]
    return Grid(moments), _dodging(), (0, rows - 1, 0), (len(moments) - 1, 0, cols - 1)


def _dodge_falling_walls(case: Case) -> int | None:
    return None if distance(*_moments(case)) is None else 1


def _explain_dodging(case: Case) -> str:
    """The map at each second, until nobody is left or no wall is."""
    grid, rule, start, goal = _moments(case)
    if (route := shortest_path(grid, rule, start, goal)) is None:
        present: Bools = distance_field(grid, rule, start) < inf
        last = present.any(axis=(1, 2)).argmin()
        key = f"o is every cell that can be reached alive. At second {last} there is none."
    else:
        present = np.zeros(grid.shape, np.bool_)
        present[tuple(route.path.T)] = True
        last = grid.walls.any(axis=(1, 2)).argmin()
        key = f"o is one way to stay alive. At second {last} no wall is left."
    pictures = np.where(grid.walls, "#", np.where(present, "o", "."))[: last + 1]
    frames = [[f"second {time}", *map("".join, picture)] for time, picture in enumerate(pictures)]
    strips = (frames[first : first + _MOMENTS_IN_A_ROW] for first in range(0, len(frames), _MOMENTS_IN_A_ROW))
    blocks = ("\n".join(map("   ".join, zip(*strip, strict=True))) for strip in strips)
    return "\n\n".join([*blocks, key])


# fmt: off
PROBLEMS = (
    Problem(
        "boj-2206", BreakWalls(1), summary="fewest cells, breaking at most one wall",
        sides=(1, 1000), prints="cells", megabytes=192,
    ),
    Problem(
        "boj-14442", BreakWalls, summary="fewest cells, breaking at most K walls",
        input="H W K; rows", sides=(1, 1000), k=(1, 10), prints="cells", megabytes=512,
    ),
    Problem(
        "boj-16933", DayAndNight, summary="fewest cells and waits, breaking K walls by day",
        input="H W K; rows", sides=(1, 1000), k=(1, 10), prints="cells", megabytes=512,
    ),
    Problem(
        "boj-2665", FewestWalls(), summary="fewest walls on a square map; 0 is a wall",
        input="N; rows", floor="1", wall="0", sides=(1, 50), no_route=None, seconds=1, megabytes=128,
    ),
    Problem(
        "boj-1261", FewestWalls(), summary="fewest walls; the width comes first",
        input="W H; rows", sides=(1, 100), no_route=None, seconds=1, megabytes=128,
    ),
    Problem(
        "boj-2178", BreakWalls(0), summary="fewest cells in a plain maze; 0 is a wall",
        floor="1", wall="0", sides=(2, 100), prints="cells", no_route=None, seconds=1, megabytes=192,
    ),
    Problem(
        "boj-1600", LimitedJumps, summary="fewest moves, with at most K knight's jumps",
        input="K; W H; spaced rows", sides=(1, 200), k=(0, 30),
    ),
    Problem(
        "boj-1194", KeysAndDoors(), summary="fewest moves to any exit, with keys and doors",
        floor=".", wall="#", start="0", goal="1", several_goals=True, extras=KEYS + KEYS.upper(),
        sides=(1, 50), megabytes=128,
    ),
    Problem(
        "boj-6087", TurnCosts(move=0, turn=1), summary="fewest mirrors that join two points",
        input="W H; rows", floor=".", wall="*", start="C", goal="C",
        sides=(1, 100), no_route=None, seconds=1, megabytes=128,
    ),
    Problem(
        "boj-14923", BreakWalls(1), summary="fewest moves between two cells, breaking one wall",
        input="H W; R1 C1; R2 C2; spaced rows", origin=1, sides=(2, 1000), fault=same_ends,
        seconds=1, megabytes=512,
    ),
    Problem(
        "boj-17836", Sword(), summary="fewest moves, up to K; a sword opens every wall",
        input="H W K; spaced rows", extras="2", counts={"2": 1}, sides=(3, 100), k=(1, 10_000),
        open_cells=[(0, 0), (-1, -1)], limit=_time_allowed, no_route="Fail", seconds=1,
    ),
    Problem(
        "boj-2151", Beam(), summary="fewest mirrors, where only a ! can hold one",
        input="N; rows", floor=".", wall="*", extras="!", start="#", goal="#", sides=(2, 50),
        no_route=None, megabytes=128,
    ),
    Problem(
        "boj-6593", BreakWalls(0, moves=SIX), summary="fewest moves through several floors",
        input="L H W; rows; blank", cases=(1, None), until="0 0 0", floor=".", wall="#", start="S", goal="E",
        sides=(1, 30), prints=_escaped, no_route="Trapped!", seconds=1, megabytes=128,
    ),
    Problem(
        "boj-4485", _CELLS_ENTERED, answer=_least_sum, summary="least sum of cells, with both ends",
        input="N; spaced rows", cases=(1, None), until="0", values=(0, 9), sides=(2, 125),
        label="Problem {}: ", no_route=None, seconds=1,
    ),
    Problem(
        "boj-4179", answer=_outrun_fire, summary="fewest moves off the map, ahead of a fire",
        floor=".", wall="#", start="J", extras="F", sides=(1, 1000), prints="cells", no_route="IMPOSSIBLE",
        seconds=1, open_corners=False, explain=_explain_fire,
    ),
    Problem(
        "boj-9376", answer=_free_prisoners, summary="fewest doors that let two prisoners out",
        input="T; H W; rows", cases=(1, 100), floor=".", wall="*", extras="#$", counts={"$": 2},
        sides=(2, 100), no_route=None, seconds=1, open_corners=False, explain=_explain_prisoners,
    ),
    Problem(
        "boj-16954", answer=_dodge_falling_walls, summary="1 if the falling walls can be dodged",
        input="rows", floor=".", wall="#", open_cells=[(-1, 0)], sides=(8, 8), no_route="0", megabytes=512,
        open_corners=False, explain=_explain_dodging,
    ),
)
# fmt: on

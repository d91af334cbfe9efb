"""LeetCode."""

from bisect import bisect_left
from collections.abc import Iterator
from math import inf

import numpy as np

from gridgraph._util.arrays import Bools, Ints
from gridgraph.grid import Grid, Position
from gridgraph.move import EIGHT, WAIT, Move
from gridgraph.problems.case import Case
from gridgraph.problems.catalogue.common import KEYS, WALK, marked_map, number_table, steps_from
from gridgraph.problems.problem import Problem
from gridgraph.rule import Cell, Cost, Outcome, Rule
from gridgraph.rules import BreakWalls, FewestWalls, KeysAndDoors, Terrain
from gridgraph.solve import distance, distance_field, shortest_path

_ARROWS = {"1": (0, 1), "2": (0, -1), "3": (1, 0), "4": (-1, 0)}


class Arrows(Rule):
    """Following a cell's arrow is free, and any other move costs 1."""

    def step(self, state: None, move: Move, here: Cell, there: Cell) -> Outcome:
        return state, int(move != _ARROWS[here.symbol])


class Waiting(Rule):
    """A cell's number is the earliest time at which a move into it may begin."""

    def __init__(self, opens: list[list[int]]) -> None:
        self._opens = opens  # Lists are much quicker than an array to read one number at a time.

    def successors(self, grid: Grid, here: Position, state: None, cost: Cost) -> Iterator[tuple[object, ...]]:
        for there in grid.neighbours(here):
            time = self._opens[there[0]][there[1]]
            yield there, state, (time if time > cost else cost) + 1


class Snake(Rule):
    """A snake of two cells, placed by its tail. The grid's masks say where each pose fits, and a turn."""

    moves, initial = (Move(0, 1), Move(1, 0), WAIT), "flat"

    def step(self, pose: str, move: Move, here: Cell, there: Cell) -> Outcome:
        if move.stays:
            return ("upright" if pose == "flat" else "flat", 1) if there.square else None
        return (pose, 1) if getattr(there, pose) else None

    def accepts(self, pose: str) -> bool:
        return pose == "flat"


class _AnyPose(Snake):
    def accepts(self, pose: str) -> bool:
        return True


def _collect_every_key(case: Case) -> Rule:
    return KeysAndDoors(collect="".join(key for key in KEYS if key in case.grid.symbols))


def _unpaired_keys(case: Case) -> str | None:
    cells = case.cells
    letters = np.sort(cells[cells >= ord("A")]).tobytes().decode()
    keys = KEYS[: len(letters) // 2]
    return None if letters == keys.upper() + keys else "the keys are a, b, ... once each, with one door each"


def _wait_for_rooms(case: Case) -> Rule:
    return Waiting(case.values.tolist())


def _health_to_spend(case: Case) -> int:
    """The first cell costs health too, and one point must be left."""
    return (case.k or 0) - int(case.grid.symbol(0, 0)) - 1


def _true(cost: Cost) -> bool:
    return True


def _steps_to_a_zero(case: Case) -> Ints | None:
    return steps_from(case.grid, "0").astype(np.int64) if "0" in case.grid.symbols else None


def _minutes_to_rot(case: Case) -> int | None:
    minutes = steps_from(case.grid, "2")[~case.grid.walls].max(initial=0)
    return int(minutes) if minutes < inf else None


def _explain_rotting(case: Case) -> str:
    minutes = number_table(steps_from(case.grid, "2"), case.grid.walls)
    return f"The minute at which each cell becomes a 2, with # for a 0 and - for never:\n{minutes}"


def _lowest_water(case: Case) -> int:
    heights = case.values

    def can_swim(level: int) -> bool:
        return distance(Grid(heights > level), WALK) is not None

    return bisect_left(range(heights.max()), True, heights[0, 0], key=can_swim)


def _explain_water(case: Case) -> str:
    level = _lowest_water(case)
    route = shortest_path(Grid(case.values > level), WALK)
    assert route is not None
    passed = " ".join(map(str, case.values[tuple(route.path.T)]))
    return f"One route has the cells {passed}. None stays below {level}."


def _snake_question(case: Case) -> tuple[Grid, Rule, Position, Position]:
    free = np.pad(~case.grid.walls, (0, 1))
    own, right, below, across = free[:-1, :-1], free[:-1, 1:], free[1:, :-1], free[1:, 1:]
    fits = {"flat": own & right, "upright": own & below, "square": own & right & below & across}
    return Grid(~own, data=fits), Snake(), (0, 0), (len(own) - 1, len(own) - 2)


def _slither(case: Case) -> Cost | None:
    return distance(*_snake_question(case))


def _explain_snake(case: Case) -> str:
    grid, rule, start, goal = _snake_question(case)
    if (route := shortest_path(grid, rule, start, goal)) is None:
        tails = np.argwhere(distance_field(grid, _AnyPose(), start) < inf)
        key = "o is each cell that the tail can reach. The snake never lies on the last two cells."
        return f"{marked_map(case, tails, 'o')}\n{key}"
    moves = ("turn" if move.stays else "down" if move.dr else "right" for move in route.moves)
    return f"A shortest way is: {', '.join(moves) or 'to stay'}."


def _split_off_island(land: Bools, where: float = 0) -> tuple[Bools, Bools]:
    """One island, and the rest of the land. It is that of the first cell, or `where` of the way through."""
    if not len(cells := np.argwhere(land)):
        return land, land
    island = distance_field(Grid(~land), WALK, cells[int(where * len(cells))]) < inf
    return island, land & ~island


def _shortest_bridge(case: Case) -> Cost | None:
    return distance(case.grid, FewestWalls(), *_split_off_island(~case.grid.walls))


def _explain_bridge(case: Case) -> str:
    route = shortest_path(case.grid, FewestWalls(), *_split_off_island(~case.grid.walls))
    assert route is not None
    return f"{marked_map(case, route.broken, 'X')}\nX is a shortest bridge."


def _not_two_islands(case: Case) -> str | None:
    _, rest = _split_off_island(~case.grid.walls)
    second, more = _split_off_island(rest)
    return None if second.any() and not more.any() else "the 1s make exactly two islands"


def _keep_two_islands(case: Case) -> Bools:
    land = ~case.grid.walls
    first, rest = _split_off_island(land)
    if not rest.any():  # A channel along the other diagonal parts two corners.
        land[0, 0] = land[-1, -1] = True
        first, rest = _split_off_island(land & ~np.eye(len(land), dtype=np.bool_)[::-1])
    return first | _split_off_island(rest, 0.5)[0]


# fmt: off
PROBLEMS = (
    Problem(
        "leetcode-1293", BreakWalls, summary="fewest moves, breaking at most K walls",
        input="json numbers; K", sides=(1, 40), k=(1, None), function="shortestPath",
    ),
    Problem(
        "leetcode-2290", FewestWalls(), summary="fewest walls, on up to 100,000 cells",
        input="json numbers", sides=(1, 100_000), cells=(2, 100_000), no_route=None, seconds=4,
        function="minimumObstacles",
    ),
    Problem(
        "leetcode-864", _collect_every_key, summary="fewest moves to collect every key",
        input="json strings", floor=".", wall="#", start="@", goal=KEYS, several_goals=True,
        extras=KEYS + KEYS.upper(), sides=(1, 30), fault=_unpaired_keys, function="shortestPathAllKeys",
    ),
    Problem(
        "leetcode-1091", BreakWalls(0, moves=EIGHT), summary="fewest cells, with eight neighbours",
        input="json numbers", sides=(1, 100), square=True, open_corners=False, prints="cells",
        function="shortestPathBinaryMatrix",
    ),
    Problem(
        "leetcode-1368", Arrows(), summary="fewest arrows to turn", function="minCost",
        input="json numbers", floor="1", wall="", extras="234", sides=(1, 100), no_route=None,
    ),
    Problem(
        "leetcode-3286", Terrain(), summary="true if a route meets fewer than K 1s", function="findSafeWalk",
        input="json numbers; K", wall="", extras="1", sides=(1, 50), cells=(2, 2500), k=(1, "H+W"),
        limit=_health_to_spend, prints=_true, no_route=False,
    ),
    Problem(
        "leetcode-3341", _wait_for_rooms, summary="earliest arrival, where cells open late",
        input="json numbers", values=(0, 10**9), sides=(2, 50), no_route=None, function="minTimeToReach",
    ),
    Problem(
        "leetcode-778", answer=_lowest_water, summary="the least that a route's highest cell can be",
        input="json numbers", values=(0, None), distinct=True, sides=(1, 50), square=True, no_route=None,
        function="swimInWater", explain=_explain_water,
    ),
    Problem(
        "leetcode-542", answer=_steps_to_a_zero, summary="each cell's distance to a 0",
        input="json numbers", floor="1", wall="", extras="0", counts={"0": (1, None)},
        sides=(1, 10_000), cells=(1, 10_000), no_route=None, function="updateMatrix",
    ),
    Problem(
        "leetcode-994", answer=_minutes_to_rot, summary="the time for the 2s to spread to every 1",
        input="json numbers", floor="1", wall="0", extras="2", sides=(1, 10), function="orangesRotting",
        open_corners=False, explain=_explain_rotting,
    ),
    Problem(
        "leetcode-934", answer=_shortest_bridge, summary="fewest 0s that join two islands",
        input="json numbers", floor="1", wall="0", sides=(2, 100), square=True, no_route=None,
        fault=_not_two_islands, repair=_keep_two_islands, function="shortestBridge", open_corners=False,
        explain=_explain_bridge,
    ),
    Problem(
        "leetcode-1210", answer=_slither, summary="fewest moves of a snake of two cells",
        input="json numbers", open_cells=[(0, 0), (0, 1)], sides=(2, 100), square=True,
        function="minimumMoves", open_corners=False, explain=_explain_snake,
    ),
)
# fmt: on

"""What the problems of several judges share."""

import numpy as np

from gridgraph._util.arrays import Bools, Floats, Ints
from gridgraph._util.words import count, describe_position
from gridgraph.grid import Grid
from gridgraph.grid.places import BORDER
from gridgraph.problems.case import Case
from gridgraph.rules import BreakWalls
from gridgraph.solve import distance_field, shortest_path

WALK = BreakWalls(0)
KEYS = "abcdef"


def same_ends(case: Case) -> str | None:
    return "the start and the goal are different cells" if case.start == case.goal else None


def steps_from(grid: Grid, symbol: str) -> Floats:
    """The steps to each cell from the nearest with this symbol, of which there may be none."""
    return distance_field(grid, WALK, grid.mask(symbol))


def safe_exits(grid: Grid, runner: str, danger: str) -> Bools:
    """The cells of the border that the runner reaches first. Such a runner was first all the way there."""
    return np.less(steps_from(grid, runner), steps_from(grid, danger)) & BORDER.mask(grid)


def number_table(numbers: Floats, walls: Bools) -> str:
    """Whole numbers in the shape of their map, with # for a wall and - for infinity."""
    words = np.where(walls, "#", np.where(np.isinf(numbers), "-", np.char.mod("%.0f", numbers)))
    width = max(map(len, words.flat))
    return "\n".join(" ".join(word.rjust(width) for word in row) for row in words.tolist())


def marked_map(case: Case, positions: Ints, mark: str) -> str:
    cells = case.cells
    cells[tuple(positions.T)] = ord(mark)
    return "\n".join(row.tobytes().decode() for row in cells)


def explain_escape(grid: Grid, runner: str, danger: str) -> str:
    """When each of the two could be on each cell, and which way out that leaves."""
    tables = [
        f"The moves that {symbol} needs to each cell:\n{number_table(steps_from(grid, symbol), grid.walls)}"
        for symbol in (runner, danger)
        if symbol in grid.symbols
    ]
    route = shortest_path(grid, WALK, runner, safe_exits(grid, runner, danger))
    if route is None:
        return "\n".join([*tables, f"{runner} is first on no cell of the border."])
    place = describe_position(tuple(route.path[-1].tolist()))
    first = (
        f"{runner} is first on the border at {place} (counting from 0), after {count(route.steps, 'move')}."
    )
    return "\n".join([*tables, first])

"""The CSES Problem Set. Both problems want a route in letters, and many routes are right."""

import numpy as np

from gridgraph._util.arrays import Bools, Ints
from gridgraph.errors import InputError
from gridgraph.grid import Grid
from gridgraph.grid.places import BORDER
from gridgraph.problems.case import Case
from gridgraph.problems.catalogue.common import WALK, explain_escape, safe_exits, steps_from
from gridgraph.problems.problem import Problem
from gridgraph.route import Route
from gridgraph.solve import distance, shortest_path

_LETTERS = {(0, -1): "L", (0, 1): "R", (-1, 0): "U", (1, 0): "D"}


def _spelled(route: Route | None) -> str | None:
    if route is None:
        return None
    return f"YES\n{route.steps}\n{''.join(_LETTERS[move.dr, move.dc] for move in route.moves)}"


def _walked(grid: Grid, output: str) -> tuple[Ints, Ints]:
    """The rows and columns that an output's route visits from A. It must be well formed and meet no wall."""
    words = output.split()
    letters = "".join(words[2:])
    _require(words != ["NO"], "there is a route")
    _require(
        words[:1] == ["YES"] and set(letters) <= set("LRUD"), "it is not YES, a length and letters of LRUD"
    )
    _require(words[1:2] == [str(len(letters))], f"the length is not {len(letters)}, the number of letters")
    offsets = np.zeros((128, 2), np.int64)
    offsets[list(map(ord, _LETTERS.values()))] = list(_LETTERS)
    moves = offsets[np.frombuffer(letters.encode(), np.uint8)]
    path = np.concatenate([np.argwhere(grid.mask("A")), moves]).cumsum(axis=0)
    inside = path.clip(0, np.subtract(grid.shape, 1))
    rows, cols = inside.T
    _require_never((path != inside).any(axis=1) | grid.walls[rows, cols], "enters a wall or leaves the map")
    return rows, cols


def _require(condition: object, objection: str) -> None:
    if not condition:
        raise InputError(objection)


def _require_never(happens: Bools, what: str) -> None:
    _require(not happens.any(), f"move {happens.argmax()} {what}")


def _cross_labyrinth(case: Case) -> str | None:
    return _spelled(shortest_path(case.grid, WALK, "A", "B"))


def _crosses_labyrinth(case: Case, output: str) -> bool:
    if (fewest := distance(case.grid, WALK, "A", "B")) is None:
        return output.split() == ["NO"]
    rows, cols = _walked(case.grid, output)
    _require(case.grid.mask("B")[rows[-1], cols[-1]], "the route does not end on B")
    _require(len(rows) - 1 == fewest, "the route is not a shortest one")
    return True


def _escape_monsters(case: Case) -> str | None:
    return _spelled(shortest_path(case.grid, WALK, "A", safe_exits(case.grid, "A", "M")))


def _explain_monsters(case: Case) -> str:
    return explain_escape(case.grid, "A", "M")


def _escapes_monsters(case: Case, output: str) -> bool:
    """The route need not be shortest."""
    if output.split() == ["NO"] and not safe_exits(case.grid, "A", "M").any():
        return True
    rows, cols = _walked(case.grid, output)
    _require_never(steps_from(case.grid, "M")[rows, cols] <= np.arange(len(rows)), "can meet a monster")
    _require(BORDER.mask(case.grid)[rows[-1], cols[-1]], "the route does not end on the border")
    _require(len(rows) - 1 <= case.size, "the route has more moves than the map has cells")
    return True


# fmt: off
PROBLEMS = (
    Problem(
        "cses-labyrinth", WALK, answer=_cross_labyrinth, accept=_crosses_labyrinth,
        summary="any shortest route, in letters",
        floor=".", wall="#", start="A", goal="B", sides=(1, 1000), no_route="NO", seconds=1, megabytes=512,
    ),
    Problem(
        "cses-monsters", answer=_escape_monsters, accept=_escapes_monsters, explain=_explain_monsters,
        summary="any route to the border, ahead of the monsters",
        floor=".", wall="#", start="A", extras="M", sides=(1, 1000), no_route="NO", seconds=1, megabytes=512,
        open_corners=False,
    ),
)
# fmt: on

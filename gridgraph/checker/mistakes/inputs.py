"""Mistakes in reading the input. Each model solves the case that the solver sees in its place."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from gridgraph.checker.inputs.maker import Maker
from gridgraph.checker.mistakes.graph import TrialGraph
from gridgraph.checker.mistakes.mistake import EITHER, Mistake, Unsure, each
from gridgraph.errors import GridGraphError
from gridgraph.grid import Position
from gridgraph.problems import Case, Problem
from gridgraph.problems.validity import unmarked_ends

_INNER_END_PROBES = 24
_MOST_SINGLE_SYMBOLS = 4  # More than that are likely to be costs, which nobody overlooks one at a time.


def of_reading(problem: Problem) -> Iterator[Mistake]:
    if problem.wall_code is not None and not problem.values:
        yield Mistake(
            "walls-swapped",
            f"Walls and open cells are swapped. Here {problem.wall} is a wall, and {problem.floor} is open.",
            [_walls_swapped],
        )
    yield from _of_ends(problem)
    yield from _of_symbols(problem)


def _of_ends(problem: Problem) -> Iterator[Mistake]:
    for end, mark in ("start", problem.start), ("goal", problem.goal):
        if not mark and (problem.values or problem.extras or not problem.open_corners):
            yield Mistake(
                f"{end}-not-checked",
                f"The solver never looks at what the {end} cell holds, and that changes the answer.",
                each(_end_as_floor, end=[end], other_is_checked=EITHER),
            )
    if problem.origin is not None:
        yield Mistake(
            "wrong-origin",
            f"The coordinates in the input count from {problem.origin}, and the solver's are off by one.",
            each(_ends_shifted, by=[1 if problem.origin else -1]),
            _with_inner_ends,
        )
        yield Mistake(
            "coordinates-swapped",
            f"The row and column of an end are swapped. The input is {problem.input!r}.",
            [_ends_transposed],
            _with_inner_ends,
        )


def _of_symbols(problem: Problem) -> Iterator[Mistake]:
    """Letters, such as keys or portals, are taken a whole alphabet at a time."""
    others = "".join(symbol for symbol in problem.extras if symbol not in problem.start + problem.goal)
    letters = ["".join(filter(is_cased, others)) for is_cased in (str.islower, str.isupper)]
    singles = list(others) if len(others) <= _MOST_SINGLE_SYMBOLS else []
    plain = [code for code in (problem.floor_code, problem.wall_code) if code is not None]
    for symbols in dict.fromkeys(filter(None, singles + letters)):
        named = symbols if len(symbols) == 1 else f"{symbols[0]}-{symbols[-1]}"
        for code, kind in zip(plain, ("open cell", "wall"), strict=False):
            yield Mistake(
                f"symbol-ignored({named})",
                f"The answers are those of a map on which each {named} is an ordinary {kind}. "
                "Check what such a cell does, and every test that depends on it.",
                each(_replaced, symbols=[symbols], code=[code], kept=[slice(0)]),
            )
    for symbol in singles + [problem.goal] * (problem.several_goals and len(problem.goal) == 1):
        if problem.count_bounds.get(symbol, (0, None))[1] != 1:
            yield Mistake(
                f"only-one({symbol})",
                f"Only one {symbol} is used, but a map may have several.",
                each(_replaced, symbols=[symbol], code=plain, kept=[slice(1), slice(-1, None)]),
            )


def solved(graph: TrialGraph, case: Case) -> Any:
    """The answer for a case that may be outside the problem, where its functions need not work."""
    try:
        return graph.problem.solve(case)
    except GridGraphError:
        return Unsure.ANYTHING


def _walls_swapped(graph: TrialGraph) -> Any:
    """Hardly any solver asks whether it starts on a wall."""
    problem, cells = graph.problem, graph.case.cells
    walls, floors = cells == problem.wall_code, cells == problem.floor_code
    cells[walls], cells[floors] = problem.floor_code, problem.wall_code
    if problem.open_corners and (start := unmarked_ends(problem, graph.case).get("start")):
        cells[start] = problem.floor_code
    return solved(graph, problem.redrawn(graph.case, cells))


def _end_as_floor(graph: TrialGraph, end: str, other_is_checked: bool) -> Any:
    """A solver that looks at the other end sees this one too, when they are the same cell."""
    cells, ends = graph.case.cells, unmarked_ends(graph.problem, graph.case)
    if not (other_is_checked and ends.get("start") == ends.get("goal")):
        cells[ends[end]] = graph.problem.floor_code
    return solved(graph, graph.problem.redrawn(graph.case, cells))


def _ends_shifted(graph: TrialGraph, by: int) -> Any:
    case = graph.case
    return _between(graph, *(end and tuple(at + by for at in end) for end in (case.start, case.goal)))


def _ends_transposed(graph: TrialGraph) -> Any:
    case = graph.case
    return _between(graph, *(end and (*end[:-2], end[-1], end[-2]) for end in (case.start, case.goal)))


def _between(graph: TrialGraph, start: Position | None, goal: Position | None) -> Any:
    """What a solver does with an end that is off the map, or a start in a wall, is anyone's guess."""
    case = graph.case._replace(start=start, goal=goal)
    return Unsure.ANYTHING if graph.problem.map_fault(case) else solved(graph, case)


def _with_inner_ends(maker: Maker) -> Iterator[Case]:
    """Square maps whose ends are still on open cells when they are misread."""
    for _ in range(_INNER_END_PROBES):
        case = maker.furnish(maker.walls("noise", maker.fit(9, 9), 0.6))
        cells, side = case.cells, min(case.grid.shape[-2:])
        start, goal = (
            end and (*end[:-2], *(maker.between(min(1, side - 1), side - 2) for _ in "rc"))
            for end in (case.start, case.goal)
        )
        for *_, row, col in filter(None, (start, goal)):
            near = np.clip([[row - 1, row, row + 1], [col - 1, col, col + 1]], 0, side - 1)
            cells[..., near[0], near[1]] = cells[..., col, row] = maker.problem.floor_code
        yield maker.problem.redrawn(case._replace(start=start, goal=goal), cells)


def _replaced(graph: TrialGraph, symbols: str, code: int, kept: slice) -> Any:
    """The cells with these symbols become `code`, apart from those that are `kept`, in reading order."""
    cells = graph.case.cells
    cells.flat[np.delete(np.flatnonzero(graph.case.grid.mask(list(symbols))), kept)] = code
    problem, case = graph.problem, graph.problem.redrawn(graph.case, cells)
    # A rule takes any symbols, but an answer function may count on those that the problem promises.
    return solved(graph, case) if problem.is_answered_by_rule or problem.allows(case) else Unsure.ANYTHING

"""Why a case is not one that its problem allows. Each function gives the reason, or None."""

import math
import operator

import numpy as np

from gridgraph._util.arrays import first_position
from gridgraph._util.words import describe_position, format_shape
from gridgraph.errors import brief
from gridgraph.grid import Position
from gridgraph.problems.case import Case
from gridgraph.problems.declaration import Declaration, OpenBounds


def k_range(problem: Declaration, shape: tuple[int, ...]) -> range:
    if problem.k is None:
        return range(0)
    low, high = problem.k
    if high is None or isinstance(high, str):
        high = sum(shape[-2:]) if high else math.prod(shape)
    return range(low, high + 1)


def value_range(problem: Declaration, shape: tuple[int, ...]) -> range:
    if problem.values is None:
        return range(0)
    low, high = problem.values
    return range(low, low + math.prod(shape) if high is None else high + 1)


def limit_fault(problem: Declaration, shape: tuple[int, ...], k: int | None) -> str | None:
    (rows, cols), the_map = shape[-2:], f"the map is {format_shape(shape)}"
    if len(shape) != problem.layout.dimensions:
        return f"{the_map}, and it has {problem.layout.dimensions} dimensions"
    if min(rows, cols) < problem.sides[0] or max(rows, cols) > problem.sides[1]:
        return f"{the_map}, and a side is {problem.sides[0]} to {problem.sides[1]}"
    if problem.floors and not problem.floors[0] <= shape[0] <= problem.floors[1]:
        return f"{the_map}, and it has {problem.floors[0]} to {problem.floors[1]} floors"
    if problem.cells and not problem.cells[0] <= math.prod(shape) <= problem.cells[1]:
        return f"{the_map}, and it has {problem.cells[0]} to {problem.cells[1]:,} cells"
    if problem.square and rows != cols:
        return f"{the_map}, and it must be square"
    if k is not None and k not in (allowed := k_range(problem, shape)):
        return f"K is {k}, and it is {allowed.start} to {allowed.stop - 1}"
    return None


def declared_fault(problem: Declaration, case: Case) -> str | None:
    """What the fields rule out, apart from the limits and the problem's own `fault`."""
    of_cells = _value_fault if problem.values else _symbol_fault
    return of_cells(problem, case) or _end_fault(problem, case) or _count_fault(problem, case)


def unmarked_ends(problem: Declaration, case: Case) -> dict[str, Position]:
    """The "start" and the "goal", where no symbol marks them: as the input gives them, or the corners."""
    shape, ends = case.grid.shape, {}
    if not problem.start:
        ends["start"] = case.start or (0,) * len(shape)
    if not problem.goal:
        ends["goal"] = case.goal or tuple(side - 1 for side in shape)
    return ends


def _symbol_fault(problem: Declaration, case: Case) -> str | None:
    if not (strays := set(case.grid.symbols).difference(problem.alphabet)):
        return None
    at = first_position(case.grid.mask(strays))
    return f"{_cell(at)} is {brief(case.grid.symbol(*at))}, and the symbols are {' '.join(problem.alphabet)}"


def _value_fault(problem: Declaration, case: Case) -> str | None:
    values, allowed = case.values, value_range(problem, case.grid.shape)
    if (strays := (values < allowed.start) | (values >= allowed.stop)).any():
        at = first_position(strays)
        return f"{_cell(at)} is {values[at]}, and the values are {allowed.start} to {allowed.stop - 1}"
    if problem.distinct:
        ordered = np.sort(values, axis=None)
        if len(repeated := ordered[1:][ordered[1:] == ordered[:-1]]):
            return f"{repeated[0]} occurs twice, and the values are distinct"
    return None


def _end_fault(problem: Declaration, case: Case) -> str | None:
    grid, unmarked = case.grid, unmarked_ends(problem, case)
    for end, symbols, given in ("start", problem.start, case.start), ("goal", problem.goal, case.goal):
        if symbols:
            needed = 2 if problem.start == problem.goal else 1
            bounds = needed, None if end == "goal" and problem.several_goals else needed
            if fault := _miscount(case, symbols, bounds):
                return fault
            continue
        if problem.layout.gives(end) != (given is not None):
            return f"it needs {'' if given is None else 'no '}coordinates for the {end}"
        at, name = unmarked[end], {"start": "the top-left cell", "goal": "the bottom-right cell"}[end]
        if given:
            name = f"the {end}, {tuple(part + problem.layout.origin for part in at)},"
        if len(at) != len(grid.shape) or min(at) < 0 or any(map(operator.ge, at, grid.shape)):
            return f"{name} is off the {format_shape(grid.shape)} map, which counts from {problem.origin}"
        if problem.open_corners and grid.legend.walls[grid.kinds[at]]:
            floor = f" ({problem.floor})" if problem.floor else ""
            return f"{name} is a wall ({problem.wall}), and it must be open{floor}"
    for cell in problem.open_cells:
        fits = all(-side <= at < side for at, side in zip(cell, grid.shape, strict=True))
        if fits and grid.symbols[grid.codes[cell]] != problem.floor:
            return f"{_cell(tuple(map(operator.mod, cell, grid.shape)))} must be open ({problem.floor})"
    return None


def _count_fault(problem: Declaration, case: Case) -> str | None:
    faults = (_miscount(case, symbol, bounds) for symbol, bounds in problem.count_bounds.items())
    return next(filter(None, faults), None)


def _miscount(case: Case, symbols: str, bounds: OpenBounds) -> str | None:
    (low, high), found = bounds, np.count_nonzero(case.grid.mask(list(symbols)))
    if found >= low and (high is None or found <= high):
        return None
    closed = low if low == high else f"{low} to {high}"
    wanted = f"at least {low}" if high is None else closed
    return f"it needs {wanted} of {symbols!r}, and has {found}"


def _cell(position: Position) -> str:
    return f"{describe_position(position)} (counting from 0)"

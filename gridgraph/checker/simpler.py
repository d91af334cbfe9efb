"""Passes: each offers simpler versions of a case, the boldest first. They need not be valid."""

import itertools
import math
from collections.abc import Callable, Iterable, Iterator

import numpy as np

from gridgraph._util.arrays import AnyArray, Ints
from gridgraph.checker.inputs.mend import mended
from gridgraph.checker.trial import SMALL_CELLS
from gridgraph.mapmaking import shrinking
from gridgraph.mapmaking.shrinking import Arrange
from gridgraph.problems import Case, Problem
from gridgraph.rules import FewestWalls, KeysAndDoors
from gridgraph.solve import shortest_path

Pass = Callable[[Problem, Case], Iterator[Case]]


def complexity(problem: Problem, case: Case) -> tuple[float, ...]:
    """What "simpler" means: fewer cells, then fewer that are not floor, then plainer ones, then a lower K."""
    cells = case.cells
    filled = cells[cells != problem.floor_code]
    ornate = filled - problem.floor_code if problem.values else filled != problem.wall_code
    return case.size, filled.size, float(ornate.sum(dtype=float)), case.k or 0


def tidied(problem: Problem, case: Case) -> Case:
    """The case within what its new shape allows: K in range, and a map that obeys the problem's fields."""
    budgets = problem.k_range(case.grid.shape)
    k = case.k if case.k is None else max(min(case.k, budgets.stop - 1), budgets.start)
    return mended(problem, case._replace(k=k))


def _rearranged(problem: Problem, case: Case, ways: Iterable[Arrange]) -> Iterator[Case]:
    """The case arranged in each of these ways, if the problem allows the shape that is left."""
    places = np.arange(case.size).reshape(case.grid.shape)
    return (problem.rearranged(case, way) for way in ways if not problem.limit_fault(way(places).shape))


def _drop_lines(problem: Problem, case: Case) -> Iterator[Case]:
    return _rearranged(problem, case, shrinking.dropping_blocks(case.grid.shape, problem.square))


def _lower_k(problem: Problem, case: Case) -> Iterator[Case]:
    """The lowest K, then halfway down to it, and so on up to one less."""
    if case.k is not None and problem.k is not None:
        gap = case.k - problem.k[0]
        for halvings in range(gap.bit_length()):
            yield case._replace(k=case.k - (gap >> halvings))


def _drop_keys(problem: Problem, case: Case) -> Iterator[Case]:
    """Remove a key, and turn its doors into floor or into wall.

    Some problems want the keys to be a, b, ... with no gap, so the last key and door take over its letters.
    """
    if problem.rule is None or not isinstance(rule := problem.rule_for(case), KeysAndDoors):
        return
    pairs = [pair for pair in zip(rule.keys, rule.doors, strict=True) if pair[0] in case.grid.symbols]
    for (key, door), door_becomes in itertools.product(pairs, problem.floor + problem.wall):
        renamed = dict(zip(pairs[-1], (key, door), strict=True)) | {key: problem.floor, door: door_becomes}
        table = bytes.maketrans("".join(renamed).encode(), "".join(renamed.values()).encode())
        yield problem.redrawn(case, np.frombuffer(table, np.uint8)[case.cells])


def _clear_cells(problem: Problem, case: Case) -> Iterator[Case]:
    """Turn a block of the walls and other symbols into floor. A symbol that must occur is spared."""
    cells = case.cells
    bounds = problem.count_bounds.items()
    fixed = [symbol for symbol, (low, _) in bounds if np.count_nonzero(cells == ord(symbol)) == low]
    spared = problem.start + problem.goal * (not problem.several_goals) + "".join(fixed)
    clearable = ~np.isin(cells, [problem.floor_code, *spared.encode()])
    for cleared in shrinking.clearing(cells, clearable, problem.floor_code):
        yield problem.redrawn(case, cleared)


def _lower_numbers(problem: Problem, case: Case) -> Iterator[Case]:
    """Make all the numbers smaller at once, and keep their order."""
    if problem.values:
        cells, lowest = case.cells, problem.floor_code
        closed_up = (_closed_up(problem, cells, widest_gap) for widest_gap in (1, 4, 16, 256))
        for lowered in (*closed_up, lowest + (cells - lowest) // 2):
            yield problem.redrawn(case, np.where(cells == problem.wall_code, cells, lowered))


def _closed_up(problem: Problem, cells: AnyArray, widest_gap: int) -> Ints:
    """The numbers in the same order, with no wider gap from one to the next."""
    numbers, ranks = np.unique(cells, return_inverse=True)
    gaps = np.minimum(np.diff(numbers, prepend=numbers[0]), widest_gap)
    closed_up: Ints = problem.value_range(cells.shape).start + gaps.cumsum()[ranks].reshape(cells.shape)
    return closed_up


def _straighten(problem: Problem, case: Case) -> Iterator[Case]:
    """Keep only the cells of a route, in one line. That escapes a map from which no line can be dropped.

    The route is a right one, or the one through the fewest walls. Its runs of floor can be cut short too.
    """
    if (question := problem.question(case)) is None:
        return
    for route in filter(None, (problem.route(case), shortest_path(case.grid, FewestWalls(), *question))):
        visited = np.ravel_multi_index(tuple(route.path.T), case.grid.shape)
        line = case.cells.take(list(dict.fromkeys(visited.tolist())))
        matters = line != problem.floor_code
        matters[[0, -1]] = True
        for kept in matters, matters | np.roll(matters, 1), slice(None):
            for straight in _laid_out(problem, case, line[kept]):
                yield straight
                if case.k is not None:  # K may have been a limit on the length.
                    yield straight._replace(k=case.k - (len(line) - len(line[kept])))


def _laid_out(problem: Problem, case: Case, line: AnyArray) -> Iterator[Case]:
    """A line of cells from corner to corner of the thinnest map that holds it, with walls on the rest."""
    shortest, longest = problem.sides
    rows = max(shortest, math.ceil((len(line) + 1) / 2) if problem.square else len(line) + 1 - longest)
    cols = rows if problem.square else max(shortest, len(line) + 1 - rows)
    if rows * cols > case.size:
        return
    padded = np.insert(line, 1, np.full(rows + cols - 1 - len(line), problem.floor_code))
    cells = np.full((rows, cols), problem.wall_code if problem.wall else line.max(), line.dtype)
    cells[0], cells[:, -1] = padded[:cols], padded[cols - 1 :]
    for turned in cells, cells.T:
        laid = turned if len(case.grid.shape) == 2 else turned[None]
        start, goal = (0,) * laid.ndim, tuple(side - 1 for side in laid.shape)
        yield problem.redrawn(case._replace(start=case.start and start, goal=case.goal and goal), laid)


def _drop_lines_and_k(problem: Problem, case: Case) -> Iterator[Case]:
    """Drop lines, and lower K by as much as the shortest way across, for a failure that needs all of K."""
    if case.k:
        for smaller in _drop_lines(problem, case):
            yield smaller._replace(k=case.k - (sum(case.grid.shape) - sum(smaller.grid.shape)))


def _merge_lines(problem: Problem, case: Case) -> Iterator[Case]:
    """Drop a line, and move its ends, keys and other symbols to a neighbour."""
    if problem.values:
        return
    special = ~case.grid.mask(list(problem.floor + problem.wall))
    for axis, length in enumerate(case.grid.shape):
        for line in range(length):
            if not (kept := special.take(line, axis)).any():
                continue
            for neighbour in {line - 1, line + 1}.intersection(range(length)):
                cells = case.cells
                lines = np.moveaxis(cells, axis, 0)  # A view, which is indexed by line first.
                lines[neighbour, kept] = lines[line, kept]
                without = shrinking.without_lines({axis: line})
                yield from _rearranged(problem, problem.redrawn(case, cells), [without])


def _drop_row_and_column(problem: Problem, case: Case) -> Iterator[Case]:
    """Drop any row together with any column. That is a run for each cell, so only on a small map."""
    if case.size <= (SMALL_CELLS if problem.square else SMALL_CELLS // 8):
        yield from _rearranged(problem, case, shrinking.dropping_row_and_column(case.grid.shape))


def _drop_slants(problem: Problem, case: Case) -> Iterator[Case]:
    if case.size <= SMALL_CELLS and not problem.square:
        yield from _rearranged(problem, case, shrinking.dropping_slants(case.grid.shape))


def _lower_each_cell(problem: Problem, case: Case) -> Iterator[Case]:
    """Lower one number, or turn one special symbol into a wall."""
    cells, floor = case.cells, problem.floor_code
    for spot in np.flatnonzero(cells != floor) if case.size <= SMALL_CELLS else ():
        now = cells.item(spot)
        lower_numbers = floor + 1, (floor + now) // 2, now - max((now - floor) // 8, 1)
        for lower in lower_numbers if problem.values else problem.wall.encode():
            changed = cells.copy()
            changed.flat[spot] = lower
            yield problem.redrawn(case, changed)


CHEAP_PASSES: tuple[Pass, ...] = (
    _drop_lines,
    _straighten,
    _lower_k,
    _drop_keys,
    _clear_cells,
    _lower_numbers,
)
COSTLY_PASSES: tuple[Pass, ...] = (
    _drop_lines_and_k,
    _merge_lines,
    _drop_row_and_column,
    _drop_slants,
    _lower_each_cell,
)

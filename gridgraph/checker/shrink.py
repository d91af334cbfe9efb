"""Shrink a failing input by the grid's structure. Each candidate is smaller, so it always ends."""

import itertools
from collections.abc import Callable, Iterator
from contextlib import closing

import numpy as np

from gridgraph._util.arrays import Bytes
from gridgraph.checker.judge import Judge, Judged
from gridgraph.checker.trial import SMALL_CELLS, Trial, make_trial
from gridgraph.checker.verdicts import EXHAUSTED
from gridgraph.problems import Case, Problem
from gridgraph.rules import KeysAndDoors

Candidate = tuple[Bytes, int | None]  # Cells and K.
Pass = Callable[[Problem, Case], Iterator[Candidate]]


class Shrinker:
    """Tries passes, each of which offers smaller versions of the failing input, until none of them fails.

    `best` is the smallest failure so far. A hasty judge cuts some runs short, and `best_in_full` is the
    smallest failure among the runs that had the full limits.
    """

    def __init__(self, judge: Judge, failure: Judged, on_run: Callable[[], None]) -> None:
        self.judge, self.best, self.on_run = judge, failure, on_run
        self.best_in_full = failure
        self.verdicts = EXHAUSTED if judge.hasty else (failure.verdict,)
        self.passed: set[int] = set()  # Hashes of inputs, which can be a megabyte each.

    def shrink(self, deadline: Callable[[Judged], float]) -> bool:
        """True if it ended because no candidate fails, and False if the time ran out."""
        index = fruitless_passes = 0
        while fruitless_passes < len(_PASSES):
            improved = self._try(_PASSES[index], deadline(self.best))
            if improved is None:
                return False
            if improved:
                fruitless_passes = 0
                if _PASSES[index] in _COSTLY_PASSES:  # A cheap pass that works is simply tried again.
                    index = 0
            else:
                fruitless_passes += 1
                index = (index + 1) % len(_PASSES)
        return True

    def _try(self, make: Pass, deadline: float) -> bool | None:
        """Does one of a pass's candidates fail? The first becomes `best`. None means that time ran out."""
        unjudged, all_offered = 0, False

        def trials() -> Iterator[Trial]:
            nonlocal unjudged, all_offered
            for trial in self._trials(make):
                unjudged += 1
                yield trial
            all_offered = True

        with closing(self.judge.run_all(trials(), deadline)) as results:
            for result in results:
                self.on_run()
                unjudged -= 1
                if result.verdict in self.verdicts:
                    self.best = result
                    if not self.judge.hurries(result.trial):
                        self.best_in_full = result
                    return True
                self.passed.add(hash(result.trial.input))
        return False if all_offered and not unjudged else None

    def _trials(self, make: Pass) -> Iterator[Trial]:
        """The candidates of a pass that are valid inputs, and that the solver has not already passed."""
        problem, offered = self.judge.problem, set()
        for cells, k in make(problem, self.best.trial.case):
            if not cells.size or problem.limit_fault(cells.shape):
                continue
            k = None if k is None else min(k, problem.k_range(cells.shape).stop - 1)
            case = problem.case(_with_open_corners(problem, cells).view("S1"), k)
            key = hash(problem.write(case))
            if key not in self.passed and key not in offered and (trial := make_trial(problem, case)):
                offered.add(key)
                yield trial


def _with_open_corners(problem: Problem, cells: Bytes) -> Bytes:
    """Dropping a line can bring a wall to a corner that the problem promises is open."""
    for corner, marker in ((0, problem.start), (-1, problem.goal)):
        if problem.open_corners and not marker and chr(cells[corner, corner]) == problem.wall:
            cells[corner, corner] = ord(problem.floor)
    return cells


def _blocks(length: int) -> Iterator[slice]:
    """Halves, then quarters, and so on down to single items."""
    size = length
    while size:
        size = (size + 1) // 2
        yield from (slice(start, start + size) for start in range(0, length, size))
        if size == 1:
            return


def _drop_lines(problem: Problem, case: Case) -> Iterator[Candidate]:
    """Drop a block of rows or of columns, or on a square map one of each."""
    cells = case.cells
    for rows, cols in itertools.zip_longest(*map(_blocks, cells.shape)):
        if problem.square:
            yield np.delete(np.delete(cells, rows, 0), cols, 1), case.k
            continue
        for axis, block in enumerate((rows, cols)):
            if block is not None:
                yield np.delete(cells, block, axis), case.k


def _lower_k(problem: Problem, case: Case) -> Iterator[Candidate]:
    """The lowest K, then halfway down to it, and so on up to one less."""
    if case.k is not None and problem.k is not None:
        gap = case.k - problem.k[0]
        for halvings in range(gap.bit_length()):
            yield case.cells, case.k - (gap >> halvings)


def _clear_cells(problem: Problem, case: Case) -> Iterator[Candidate]:
    """Turn a block of the walls and other symbols into floor."""
    filled = np.flatnonzero(~case.grid.mask(list(problem.floor + problem.start)))
    for block in _blocks(len(filled)):
        cells = case.cells
        cells.flat[filled[block]] = ord(problem.floor)
        yield cells, case.k


def _drop_keys(problem: Problem, case: Case) -> Iterator[Candidate]:
    """Remove a key, and turn its doors into floor or into wall.

    Some problems want the keys to be a, b, ... with no gap, so the last key and door take over its letters.
    """
    if not isinstance(rule := problem.rule_for(case), KeysAndDoors):
        return
    pairs = [pair for pair in zip(rule.keys, rule.doors, strict=True) if pair[0] in case.grid.symbols]
    for (key, door), door_becomes in itertools.product(pairs, problem.floor + problem.wall):
        renamed = dict(zip(pairs[-1], (key, door), strict=True)) | {key: problem.floor, door: door_becomes}
        table = bytes.maketrans("".join(renamed).encode(), "".join(renamed.values()).encode())
        yield np.frombuffer(table, np.uint8)[case.cells], case.k


def _merge_lines(problem: Problem, case: Case) -> Iterator[Candidate]:
    """Drop a row or column and lower K with it. Or drop it, and move its ends and keys to a neighbour."""
    special = ~case.grid.mask(list(problem.floor + problem.wall))
    for axis, length in enumerate(case.grid.shape):
        for line in range(length):
            if case.k:
                yield np.delete(case.cells, line, axis), case.k - 1
            kept = special.take(line, axis)
            if not kept.any():
                continue
            for neighbour in {line - 1, line + 1}.intersection(range(length)):
                cells = case.cells
                lines = cells.swapaxes(0, axis)  # A view, in which the lines are rows.
                lines[neighbour, kept] = lines[line, kept]
                yield np.delete(cells, line, axis), case.k


def _drop_row_and_column(problem: Problem, case: Case) -> Iterator[Candidate]:
    """Drop any row together with any column. That is a run for each cell, so only on a small map."""
    rows, cols = case.grid.shape
    if case.size <= (SMALL_CELLS if problem.square else SMALL_CELLS // 8):
        for row, col in itertools.product(range(rows), range(cols)):
            yield np.delete(np.delete(case.cells, row, 0), col, 1), case.k


_CHEAP_PASSES: tuple[Pass, ...] = (_drop_lines, _lower_k, _drop_keys, _clear_cells)
_COSTLY_PASSES: tuple[Pass, ...] = (_merge_lines, _drop_row_and_column)
_PASSES = _CHEAP_PASSES + _COSTLY_PASSES

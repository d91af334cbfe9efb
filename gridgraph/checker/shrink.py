"""Shrink a failing input by the grid's structure. Each candidate is smaller, so it always ends."""

import itertools
from collections.abc import Callable, Iterator
from contextlib import closing

import numpy as np

from gridgraph._util.arrays import Bytes
from gridgraph.checker.judge import Judge, Result
from gridgraph.checker.trial import SMALL, Trial, make_trial
from gridgraph.checker.verdicts import EXHAUSTED
from gridgraph.problems import Case, Problem
from gridgraph.rules import KeysAndDoors

Candidate = tuple[Bytes, int | None]  # Cells and K.
Pass = Callable[[Problem, Case], Iterator[Candidate]]


class Shrinker:
    """`best` is the smallest failure so far, and `surest` the smallest that met the full limits."""

    def __init__(self, judge: Judge, failure: Result, on_run: Callable[[], None]) -> None:
        self.judge, self.best, self.on_run = judge, failure, on_run
        self.surest = failure
        self.verdicts = EXHAUSTED if judge.hasty else (failure.verdict,)
        self.passed: set[int] = set()  # Hashes of inputs, which can be a megabyte each.

    def shrink(self, deadline: Callable[[Result], float]) -> bool:
        """True if it ended because no candidate fails, and False if the time ran out."""
        index = fruitless = 0
        while fruitless < len(_PASSES):
            improved = self._try(_PASSES[index], deadline(self.best))
            if improved is None:
                return False
            fruitless = 0 if improved else fruitless + 1
            # A pass that works is tried again, but the later ones are costly, and give way at once.
            index = (index if index < _CHEAP else 0) if improved else (index + 1) % len(_PASSES)
        return True

    def _try(self, make: Pass, deadline: float) -> bool | None:
        unjudged = 1

        def trials() -> Iterator[Trial]:
            nonlocal unjudged
            for trial in self._trials(make):
                unjudged += 1
                yield trial
            unjudged -= 1

        with closing(self.judge.run_all(trials(), deadline)) as results:
            for result in results:
                self.on_run()
                unjudged -= 1
                if result.verdict in self.verdicts:
                    self.best = result
                    if not self.judge.hurries(result.trial):
                        self.surest = result
                    return True
                self.passed.add(hash(result.trial.input))
        return None if unjudged else False

    def _trials(self, make: Pass) -> Iterator[Trial]:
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
    for corner, marker in ((0, problem.start), (-1, problem.goal)):
        if problem.open_corners and not marker and chr(cells[corner, corner]) == problem.wall:
            cells[corner, corner] = ord(problem.floor)
    return cells


def _blocks(length: int) -> Iterator[slice]:
    """Halves, then quarters, and so on down to single items."""
    size = length
    while size > 1 or size == length:
        size = (size + 1) // 2
        yield from (slice(start, start + size) for start in range(0, length, size or 1))
        if length <= 1:
            return


def _drop_lines(problem: Problem, case: Case) -> Iterator[Candidate]:
    cells = case.cells
    for rows, cols in itertools.zip_longest(*map(_blocks, cells.shape)):
        if problem.square:
            yield np.delete(np.delete(cells, rows, 0), cols, 1), case.k
            continue
        for axis, block in enumerate((rows, cols)):
            if block is not None:
                yield np.delete(cells, block, axis), case.k


def _lower_k(problem: Problem, case: Case) -> Iterator[Candidate]:
    if case.k is not None and problem.k is not None:
        gap = case.k - problem.k[0]
        for halvings in range(gap.bit_length()):
            yield case.cells, case.k - (gap >> halvings)


def _clear_cells(problem: Problem, case: Case) -> Iterator[Candidate]:
    filled = np.flatnonzero(~case.grid.mask(list(problem.floor + problem.start)))
    for block in _blocks(len(filled)):
        cells = case.cells
        cells.flat[filled[block]] = ord(problem.floor)
        if len(filled):
            yield cells, case.k


def _drop_keys(problem: Problem, case: Case) -> Iterator[Candidate]:
    """Clear a key with its doors, or make those walls. The last pair takes its letters, to leave no gap."""
    if not isinstance(rule := problem.rule_for(case), KeysAndDoors):
        return
    pairs = [pair for pair in zip(rule.keys, rule.doors, strict=True) if pair[0] in case.grid.symbols]
    for (key, door), door_becomes in itertools.product(pairs, problem.floor + problem.wall):
        renamed = dict(zip(pairs[-1], (key, door), strict=True)) | {key: problem.floor, door: door_becomes}
        table = bytes.maketrans("".join(renamed).encode(), "".join(renamed.values()).encode())
        yield np.frombuffer(table, np.uint8)[case.cells], case.k


def _merge_lines(problem: Problem, case: Case) -> Iterator[Candidate]:
    """Drop a line but hand its ends and keys to a neighbour. Or drop it and lower K."""
    special = ~case.grid.mask(list(problem.floor + problem.wall))
    for axis, length in enumerate(case.grid.shape):
        for line in range(length):
            if case.k:
                yield np.delete(case.cells, line, axis), case.k - 1
            kept = special.take(line, axis)
            for neighbour in {line - 1, line + 1}.intersection(range(length)) if kept.any() else ():
                cells = case.cells
                lines = cells.swapaxes(0, axis)
                lines[neighbour, kept] = lines[line, kept]
                yield np.delete(cells, line, axis), case.k


def _drop_row_and_column(problem: Problem, case: Case) -> Iterator[Candidate]:
    rows, cols = case.grid.shape
    if case.size <= (SMALL if problem.square else SMALL // 8):
        for row, col in itertools.product(range(rows), range(cols)):
            yield np.delete(np.delete(case.cells, row, 0), col, 1), case.k


_PASSES: tuple[Pass, ...] = (
    _drop_lines,
    _lower_k,
    _drop_keys,
    _clear_cells,
    _merge_lines,
    _drop_row_and_column,
)
_CHEAP = 4

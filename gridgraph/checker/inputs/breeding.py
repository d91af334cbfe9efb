"""Breed cases by small changes, steered by nothing but their answers. That works for any problem."""

import sys
from collections import Counter
from collections.abc import Iterator

import numpy as np

from gridgraph.checker.inputs.maker import Maker, magnitude
from gridgraph.checker.inputs.mend import fixed_cells
from gridgraph.problems import Case

_LITTER = 6  # Changed cases to choose each one from.
_MOST_CELLS = 200  # Otherwise the way to a new answer would always be a larger map.
_MOST_CELLS_ON_EDGE = 100  # It takes a search for each cell.


def with_detours(maker: Maker, case: Case, steps: int) -> Case:
    """Keep each small change that makes the route no cheaper, which breeds detours."""
    best = _hardness(maker, case) or 0
    for _ in range(steps):
        changed = maker.mutate(case)
        if changed.size == case.size and (hardness := _hardness(maker, changed) or -1) >= best:
            case, best = changed, hardness
    return case


def varied_cases(maker: Maker) -> Iterator[Case]:
    """Cases with every answer about equally often, and many that one cell parts from another answer.

    Random maps mostly get the dullest answer: the runner starts on the border, or no door is in the way.
    """
    latest: dict[float | None, Case] = {}  # By answer.
    times: Counter[float | None] = Counter()
    if maker.problem.no_route is None:
        times[None] = sys.maxsize  # A case without the promised route is of no use.
    while True:
        newcomer = maker.random_case(3, maker.pick((6, 8, 12)))
        if not maker.problem.is_quick(newcomer):  # Even `allows` may have to solve a case.
            yield newcomer
            continue
        parent = maker.pick(list(latest.values())) if latest and maker.chance(0.8) else newcomer
        crowded = maker.furnish(maker.random_walls(maker.shape(4, 12)), scatter=True, share=0.8)
        litter = [newcomer, crowded]
        for _ in range(_LITTER):
            child = maker.mutate(parent)
            if child.size <= max(_MOST_CELLS, parent.size) and maker.problem.allows(child):
                litter.append(child)
                parent = child if maker.chance(0.3) else parent
        answer, case = min(
            ((_hardness(maker, case), case) for case in litter), key=lambda pair: times[pair[0]]
        )
        latest[answer] = case
        times[answer] += 1
        yield case
        if case.size <= _MOST_CELLS_ON_EDGE and maker.chance(0.3):
            # Of the litter, one that has just lost its route is the likeliest to fool a lax solver.
            lost = [case for case in litter if _hardness(maker, case) is None]
            yield _on_edge(maker, lost[-1] if lost and maker.chance(0.5) else case, opens=maker.chance(0.7))


def _on_edge(maker: Maker, case: Case, opens: bool) -> Case:
    """Remove each wall that makes no difference to the answer, or else add each that makes none.

    A solver that allows too much then finds a better route, and one that allows too little finds none.
    """
    old, new = (maker.wall, maker.floor) if opens else (maker.floor, maker.wall)
    cells, answer = case.cells, _hardness(maker, case)
    for spot in maker.random.permutation(np.flatnonzero((cells == old) & ~fixed_cells(maker.problem, case))):
        if not maker.problem.is_quick(case):
            break
        cells.flat[spot] = new
        changed = maker.problem.redrawn(case, cells)
        if maker.problem.allows(changed) and _hardness(maker, changed) == answer:
            case = changed
        else:
            cells.flat[spot] = old
    return case


def _hardness(maker: Maker, case: Case) -> float | None:
    return magnitude(maker.cost(case))

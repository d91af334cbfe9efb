"""When a budget is too small for any route, what it would take."""

from typing import Any

import numpy as np

from gridgraph.cli.options import Job
from gridgraph.errors import LimitError
from gridgraph.move import Move
from gridgraph.rule import Cell, Outcome, Rule, behaves_as, defines
from gridgraph.rules.composed import AtMost, Entering
from gridgraph.rules.walls import BreakWalls, FewestWalls
from gridgraph.solve import distance


class _CountingEntries(Entering):
    """The same moves as `rule` allows, at a cost of 1 for each cell of the mask that is entered."""

    def step(self, state: Any, move: Move, here: Cell, there: Cell) -> Outcome:
        outcome = super().step(state, move, here, there)
        return outcome and (outcome[0], int(not move.stays and getattr(there, self.entering)))

    def weight(self, move: Move, here: Any, there: Any) -> Any:
        return np.where(super().weight(move, here, there) < np.inf, 0, np.inf)


def budget_needed(job: Job) -> tuple[int, str] | None:
    """The smallest budget that has a route, and the mask that it counts, if the rule's is smaller."""
    rule = job.rule
    counting: Rule
    if isinstance(rule, BreakWalls) and behaves_as(rule, BreakWalls):
        counting, entering = FewestWalls(moves=rule.moves, unbreakable=rule.unbreakable), "wall"
    elif isinstance(rule, AtMost) and behaves_as(rule, AtMost) and not defines(rule, "successors"):
        counting, entering = _CountingEntries(rule.rule, rule.entering), rule.entering
    else:
        return None
    try:
        needed = distance(job.grid, counting, job.start, job.goal)
    except LimitError:  # The answer stands without a hint.
        return None
    return (int(needed), entering) if needed is not None and needed > rule.k else None

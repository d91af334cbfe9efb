"""Trial: a valid input with its right answer."""

import math
from typing import NamedTuple

from gridgraph._util.limits import REAL_TOLERANCE
from gridgraph.problems import Case, Problem
from gridgraph.rule import Cost

SMALL_CELLS = 400  # Up to this many cells, any solver is quick, and so are the models of mistakes.
_DECIMALS_TOLERANCE = 1e-6  # A solver may print a real cost to six decimals.


class Trial(NamedTuple):
    """One case as the solver gets it (`input`), and the output that it should give (`expected`)."""

    case: Case
    input: str
    cost: Cost | None
    expected: str

    def accepts(self, output: str) -> bool:
        """Is this the expected output, apart from white space and the rounding of a real cost?"""
        if output.split() == self.expected.split():
            return True
        if not isinstance(self.cost, float):
            return False
        try:
            actual, expected = float(output), float(self.expected)
        except ValueError:
            return False
        return math.isclose(actual, expected, rel_tol=REAL_TOLERANCE, abs_tol=_DECIMALS_TOLERANCE)


def make_trial(problem: Problem, case: Case) -> Trial | None:
    """The trial of a case, or None if the problem does not allow that case."""
    if problem.limit_fault(case.grid.shape, case.k) or problem.map_fault(case):
        return None
    cost = problem.cost(case)
    expected = problem.output(cost)
    return None if expected is None else Trial(case, problem.write(case), cost, expected)

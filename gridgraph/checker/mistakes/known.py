"""The known mistakes that can be made on a problem."""

from functools import lru_cache

from gridgraph.checker.mistakes import answers, budgets, inputs, marks, moves, routes
from gridgraph.checker.mistakes.mistake import Mistake
from gridgraph.checker.mistakes.traits import traits_of
from gridgraph.problems import Problem


@lru_cache(maxsize=1)  # A check asks twice, for its own copy of the problem.
def known_mistakes(problem: Problem) -> list[Mistake]:
    """If two explain a solver, the first is named. So the plainest come first, and the vaguest last."""
    traits = traits_of(problem)
    mistakes = [*answers.of_counting(problem, traits), *budgets.of_limits(problem, traits)]
    if traits:
        mistakes += [
            *moves.of_moves(traits),
            *budgets.of_spending(problem, traits),
            *routes.of_costs(traits),
            *marks.of_forgetting(traits),
            *routes.of_searching(traits),
        ]
    return [*mistakes, *inputs.of_reading(problem), *answers.of_no_route(problem)]

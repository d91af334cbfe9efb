"""When a budget is too small for any route, what it would take."""

from gridgraph.cli.options import Job
from gridgraph.curve import least_budget
from gridgraph.errors import LimitError
from gridgraph.rule import behaves_as, defines
from gridgraph.rules import AtMost, BreakWalls, FewestWalls
from gridgraph.solve import distance


def budget_needed(job: Job) -> tuple[int, str] | None:
    """The smallest budget that has a route, and the mask that it counts, if the rule's is smaller."""
    rule = job.rule
    try:
        if isinstance(rule, BreakWalls) and behaves_as(rule, BreakWalls):
            counting, entering = FewestWalls(moves=rule.moves, unbreakable=rule.unbreakable), "wall"
            needed = distance(job.grid, counting, job.start, job.goal)
        elif isinstance(rule, AtMost) and behaves_as(rule, AtMost) and not defines(rule, "successors"):
            entering = rule.entering
            needed = least_budget(job.grid, rule.rule, entering, job.start, job.goal)
        else:
            return None
    except LimitError:  # The answer stands without a hint.
        return None
    return (int(needed), entering) if needed is not None and needed > rule.k else None

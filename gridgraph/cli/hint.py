"""When a budget is too small for any route, what it would take."""

from gridgraph.cli.options import Job
from gridgraph.curve import least_budget
from gridgraph.errors import LimitError, RuleError


def budget_needed(job: Job) -> tuple[int, str] | None:
    """The smallest budget that has a route, and the mask that it counts, if the rule's is smaller."""
    if (own := job.rule._own_budget()) is None:
        return None
    try:
        needed = least_budget(job.grid, own.rest, own.budget.entering, job.start, job.goal)
    except (LimitError, RuleError):  # The answer stands without a hint, as it must with successors.
        return None
    return (int(needed), own.budget.entering) if needed is not None and needed > own.budget.k else None

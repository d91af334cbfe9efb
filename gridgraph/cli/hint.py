"""When a budget is too small for any route, what it would take."""

from gridgraph.cli.options import Job
from gridgraph.engines.native.tolls import least_spent
from gridgraph.engines.query import query_for
from gridgraph.errors import LimitError
from gridgraph.rule import behaves_as, defines
from gridgraph.rules import AtMost, BreakWalls, FewestWalls
from gridgraph.solve import distance
from gridgraph.tables.tabulate import as_tabulator


def budget_needed(job: Job) -> tuple[int, str] | None:
    """The smallest budget that has a route, and the mask that it counts, if the rule's is smaller."""
    rule = job.rule
    try:
        if isinstance(rule, BreakWalls) and behaves_as(rule, BreakWalls):
            counting, entering = FewestWalls(moves=rule.moves, unbreakable=rule.unbreakable), "wall"
            needed = distance(job.grid, counting, job.start, job.goal)
        elif isinstance(rule, AtMost) and behaves_as(rule, AtMost) and not defines(rule, "successors"):
            unlimited = as_tabulator(AtMost(2**62, rule.rule, rule.entering), own_budget=True)
            needed, entering = least_spent(query_for(job.grid, unlimited, job.start, job.goal)), rule.entering
        else:
            return None
    except LimitError:  # The answer stands without a hint.
        return None
    return (int(needed), entering) if needed is not None and needed > rule.k else None

"""The native engine: choose the kernel that suits the rule."""

from gridgraph.engines.base import Engine
from gridgraph.engines.native.break_walls import BreakWallsEngine
from gridgraph.engines.native.fewest_walls import FewestWallsEngine
from gridgraph.engines.native.general import GeneralEngine
from gridgraph.engines.native.terrain import has_kernel
from gridgraph.engines.query import Query
from gridgraph.rules.walls import BreakWalls, FewestWalls


def native_engine(query: Query) -> Engine:
    """A dedicated engine for the two wall rules with four neighbours, else the general one."""
    rule = query.rule
    if has_kernel(rule, BreakWalls, query.grid):
        return BreakWallsEngine(query, rule)
    if has_kernel(rule, FewestWalls, query.grid):
        return FewestWallsEngine(query, rule)
    return GeneralEngine(query)


def dedicated_kernels(query: Query) -> dict[str, Engine]:
    """Each dedicated kernel that could take this query, forced on, for cross-validation."""
    rule, kernels = query.rule, dict[str, Engine]()
    one_pair = len(query.starts) == len(query.goals) == 1
    if has_kernel(rule, BreakWalls, query.grid):
        if one_pair:
            kernels["detour"] = BreakWallsEngine(query, rule, only="detour")
        if (frontier := BreakWallsEngine(query, rule, only="frontier")).has_frontier:
            kernels["frontier"] = frontier
    elif has_kernel(rule, FewestWalls, query.grid) and one_pair:
        kernels["flood"] = FewestWallsEngine(query, rule)
    return kernels

"""The approaches that `compare` runs: which apply to a question, and how much work each could take."""

import math
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from gridgraph.comparison import textbook
from gridgraph.engines import engine_for
from gridgraph.engines.native.engine import forced_kernels
from gridgraph.engines.query import MachineQuery, Query
from gridgraph.graph.base import Graph
from gridgraph.grid.places import position_of
from gridgraph.move import FOUR, Move
from gridgraph.rule import Cell, Cost, Outcome, Rule, behaves_as
from gridgraph.rules.walls import BreakWalls, FewestWalls, WallRule
from gridgraph.solve import distance, distance_field, state_graph

Prepare = Callable[[], Callable[[], textbook.Result | Cost | None]]  # Only the call that it returns is timed.

LARGEST_ESTIMATE = 1e300

# Roughly how long a library takes for each node and edge, where a textbook solver takes 1 for a state.
_LIBRARY_PACE = {"scipy": 0.1, "networkx": 4.0}


class Approach(NamedTuple):
    """One way to answer a question."""

    name: str
    prepare: Prepare
    graph: Graph | None  # The graph that it searches, if it keeps to one.
    estimate: float = 0  # Of its work.
    pace: float = 1  # The time for a unit of that work.
    exhaustive: bool = False  # Does it expand each reachable node exactly once?


def approaches(query: Query, max_work: float) -> Iterator[Approach]:
    """The textbook approaches that fit the question, and then the engines."""
    graph = query.graph
    if isinstance(query, MachineQuery) and _is_textbook_question(query):
        if isinstance(query.rule, BreakWalls):
            yield from _for_budget(query, query.rule)
        else:
            yield from _for_fewest_walls(query, graph, max_work)
    for name, pace in _LIBRARY_PACE.items():
        size = graph.node_count + graph.edge_bound
        yield Approach(name, partial(_on_engine, name, query), graph, size, pace, exhaustive=True)
    for name, forced in forced_kernels(query, "distance"):
        yield Approach(f"{name} kernel", partial(getattr, forced, "distance"), graph)
    yield Approach("native", partial(_on_engine, "native", query), graph)


def _on_engine(name: str, query: Query) -> Callable[[], Cost | None]:
    return engine_for(name, query).distance


def _is_textbook_question(query: MachineQuery) -> bool:
    rule = query.rule
    return (
        isinstance(rule, WallRule)
        and (behaves_as(rule, BreakWalls) or behaves_as(rule, FewestWalls))
        and query.prepared.is_flat
        and set(query.prepared.machine.moves) == set(FOUR)
        and rule.unbreakable.isdisjoint(query.grid.symbols)
        and query.is_one_pair
    )


def _for_budget(query: MachineQuery, rule: BreakWalls) -> Iterator[Approach]:
    grid, solver = query.grid, partial(_solver, query)
    k, wall_count = min(query.prepared.budget, sum(grid.shape) - 2), int(np.count_nonzero(grid.walls))
    yield Approach(
        "BFS per wall" if rule.k == 1 else "BFS per wall set",
        solver(textbook.bfs_per_wall, k=rule.k),
        state_graph(grid, BreakWalls(0)),
        _work_on_subsets(query, wall_count, [min(rule.k, wall_count)]),
    )
    if rule.k == 1:
        graph = state_graph(grid, _OneWallThick())
        yield Approach("two phases", solver(textbook.two_phases), graph, 2 * grid.codes.size)
    layers = state_graph(grid, BreakWalls(k)) if query.prepared.needs_layers or not k else None
    yield Approach(
        "BFS over layers", solver(textbook.bfs_over_layers, k=k), layers, grid.codes.size * (k + 1)
    )


def _for_fewest_walls(query: Query, graph: Graph, max_work: float) -> Iterator[Approach]:
    grid, solver = query.grid, partial(_solver, query)
    fewest = int(distance(grid, query.rule, *_ends(query)) or 0)
    yield Approach(
        "wall subsets",
        solver(textbook.wall_subsets),
        state_graph(grid, BreakWalls(0)),
        _work_on_subsets(query, int(np.count_nonzero(grid.walls)), list(range(fewest + 1))),
    )
    yield Approach("plain queue", solver(textbook.plain_queue, max_work=max_work), graph, grid.codes.size)
    yield Approach("0-1 BFS", solver(textbook.zero_one_bfs), graph, grid.codes.size)


def _ends(query: Query) -> tuple[Any, Any]:
    return position_of(query.grid.shape, query.starts.item()), position_of(
        query.grid.shape, query.goals.item()
    )


def _solver(query: Query, solve: Callable[..., textbook.Result], **options: float) -> Prepare:
    """The walls become lists only if the solver is really run, and before its clock starts."""
    return lambda: partial(solve, query.grid.walls.tolist(), *_ends(query), **options)


def _work_on_subsets(query: Query, wall_count: int, sizes: list[int]) -> float:
    """A search for each set of walls of these sizes, over every cell that so many walls could open up."""
    opened = distance_field(query.grid, FewestWalls(), _ends(query)[0], limit=max(sizes))
    ceiling = math.log(LARGEST_ESTIMATE)
    searches = sum(math.exp(min(_log_choose(wall_count, size), ceiling)) for size in sizes)
    open_cells = np.count_nonzero(np.isfinite(opened) & ~query.grid.walls)
    work = round(searches, 0) * (int(open_cells) + max(sizes))
    return min(max(work, opened.size), LARGEST_ESTIMATE)  # Listing the walls visits every cell.


def _log_choose(total: int, chosen: int) -> float:
    return math.lgamma(total + 1) - math.lgamma(chosen + 1) - math.lgamma(total - chosen + 1)


class _OneWallThick(Rule):
    """The moves that two phases can make between them, on their single layer of cells."""

    def step(self, state: None, move: Move, here: Cell, there: Cell) -> Outcome:
        return None if here.wall and there.wall else (state, 1)

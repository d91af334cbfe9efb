"""The questions that can be asked of a grid and a rule.

A `transition_table` can stand in for its rule. They share their keywords:

- `start`, `goal`: a position, a list of them, a bool mask, a symbol, ANYWHERE or BORDER. With several,
  the best pair counts. They default to the map's S and G, or to its corners if it marks neither.
  The same symbol, or BORDER, for both means from the first of its two places to the second.
- `limit`: the search stops at this cost, and whatever costs more is unreached.
- `engine`: "native", "scipy" or "networkx".
- `max_states`: how many (cell, state) pairs a search with no whole table may reach before it gives up.
"""

from collections.abc import Hashable

from gridgraph._util.arrays import Floats, frozen
from gridgraph.best.choice import chosen_route, with_budget_note
from gridgraph.engines import engine_for
from gridgraph.engines.query import NOWHERE, query_for
from gridgraph.engines.tours import quickest_query
from gridgraph.errors import InputError
from gridgraph.graph.base import Graph
from gridgraph.grid import Grid
from gridgraph.grid.places import Places
from gridgraph.prepared import Rules, as_source
from gridgraph.route import Route
from gridgraph.rule import Cost, defines


def distance(
    grid: Grid,
    rule: Rules,
    start: Places | None = None,
    goal: Places | None = None,
    *,
    limit: Cost | None = None,
    engine: str = "native",
    max_states: int | None = None,
) -> Cost | None:
    """The cost of a cheapest route, or None if there is none. Whole costs give an exact int.

    >>> import gridgraph as gg
    >>> grid = gg.Grid(["0110"])
    >>> gg.distance(grid, gg.BreakWalls(2)), gg.distance(grid, gg.BreakWalls(1))
    (3, None)
    """
    return engine_for(engine, quickest_query(grid, rule, start, goal, limit, max_states)).distance()


def shortest_path(
    grid: Grid,
    rule: Rules,
    start: Places | None = None,
    goal: Places | None = None,
    *,
    limit: Cost | None = None,
    engine: str = "native",
    max_states: int | None = None,
) -> Route | None:
    """A cheapest route, or None if there is none.

    >>> import gridgraph as gg
    >>> gg.shortest_path(gg.Grid(["01", "00"]), gg.FewestWalls()).path.tolist()
    [[0, 0], [1, 0], [1, 1]]
    """
    query = quickest_query(grid, rule, start, goal, limit, max_states)
    route = chosen_route(engine, query)
    return route and with_budget_note(route, query.rule)


def distance_field(
    grid: Grid,
    rule: Rules,
    start: Places | None = None,
    *,
    limit: Cost | None = None,
    engine: str = "native",
    max_states: int | None = None,
) -> Floats:
    """The least cost to every cell over the accepted states, as float64 (rows, cols); inf where unreached.

    >>> import gridgraph as gg
    >>> gg.distance_field(gg.Grid(["0110"]), gg.BreakWalls(1))
    array([[ 0.,  1., inf, inf]])
    """
    return frozen(engine_for(engine, quickest_query(grid, rule, start, NOWHERE, limit, max_states)).field())


def state_fields(
    grid: Grid,
    rule: Rules,
    start: Places | None = None,
    *,
    limit: Cost | None = None,
    engine: str = "native",
    max_states: int | None = None,
) -> dict[Hashable, Floats]:
    """For each state, the least cost to be on every cell in that state; inf where unreached.

    >>> import gridgraph as gg
    >>> gg.state_fields(gg.Grid(["010"]), gg.BreakWalls(1))
    {0: array([[ 0., inf, inf]]), 1: array([[2., 1., 2.]])}
    """
    query = query_for(grid, rule, start, NOWHERE, limit, max_states).with_every_state()
    fields = frozen(engine_for(engine, query).state_fields())
    return dict(zip(query.states, fields, strict=True))


def state_graph(
    grid: Grid,
    rule: Rules,
    start: Places | None = None,
    *,
    limit: Cost | None = None,
    max_states: int | None = None,
) -> Graph:
    """The graph whose nodes are (row, col, state) and whose edges are the moves that the rule allows.

    With `successors`, it has what is reached from `start` within `limit`. Otherwise it has every node.

    >>> import gridgraph as gg
    >>> graph = gg.state_graph(gg.Grid(["010"]), gg.BreakWalls(1))
    >>> graph
    StateGraph: 1 x 3 cells x 2 states = 6 nodes, 4 edges
    state  meaning         leads to  nodes with edges  edges within  edges out  weights
    0      0 walls broken  1                        2             0          2        1
    1      1 wall broken                            3             2          0        1
    >>> graph.node(0, 1, 1), graph.locate(3)
    (3, (0, 1, 1))
    >>> list(graph.to_networkx().successors((0, 0, 0)))
    [(0, 1, 1)]
    """
    if not defines(as_source(rule).rule, "successors"):
        if limit is not None:
            raise InputError(
                "limit is for a rule with successors, since any other's graph has every node; "
                "for the nodes within a cost, use state_fields(grid, rule, start, limit=...)"
            )
        start = NOWHERE if start is None else start  # It serves any start, but a wrong one is still refused.
    return query_for(grid, rule, start, NOWHERE, limit, max_states).with_every_state().graph


def cost_to_go(
    grid: Grid, rule: Rules, goal: Places | None = None, *, limit: Cost | None = None, engine: str = "native"
) -> dict[Hashable, Floats]:
    """For each state, the least cost from every cell onward to the goal: a grid world's value function.

    It is inf where the goal is out of reach, and where no traveller could be in that state.

    >>> import gridgraph as gg
    >>> gg.cost_to_go(gg.Grid(["010"]), gg.BreakWalls(1))
    {0: array([[ 2., inf,  0.]]), 1: array([[inf,  1.,  0.]])}
    """
    query = query_for(grid, rule, NOWHERE, goal, limit).with_every_state()
    query = query.needing_machine(
        "so the cost onward can depend on the cost so far; write step, or use distance from each start"
    )
    return dict(zip(query.states, frozen(engine_for(engine, query).cost_to_go()), strict=True))

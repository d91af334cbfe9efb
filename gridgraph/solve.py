"""The questions that can be asked of a grid and a rule.

A `transition_table` can stand in for its rule. They share their keywords:

- `start`, `goal`: a position, a list of them, a bool mask, a symbol, ANYWHERE or BORDER. With several,
  the best pair counts. They default to the map's S and G, or to its corners if it marks neither.
- `limit`: the search stops at this cost, and whatever costs more is unreached.
- `engine`: "native", "scipy" or "networkx".
"""

from collections.abc import Hashable

from gridgraph._util.arrays import Floats, frozen
from gridgraph.engines import engine_for
from gridgraph.engines.query import Query
from gridgraph.grid import Grid
from gridgraph.grid.places import Places
from gridgraph.route import Route
from gridgraph.rule import Cost
from gridgraph.tables.tabulate import Rules


def distance(
    grid: Grid,
    rule: Rules,
    start: Places | None = None,
    goal: Places | None = None,
    *,
    limit: Cost | None = None,
    engine: str = "native",
) -> Cost | None:
    """The cost of a cheapest route, or None if there is none. Whole costs give an exact int.

    >>> import gridgraph as gg
    >>> grid = gg.Grid(["0110"])
    >>> gg.distance(grid, gg.BreakWalls(2)), gg.distance(grid, gg.BreakWalls(1))
    (3, None)
    """
    return engine_for(engine, Query(grid, rule, start, goal, limit)).distance()


def shortest_path(
    grid: Grid,
    rule: Rules,
    start: Places | None = None,
    goal: Places | None = None,
    *,
    limit: Cost | None = None,
    engine: str = "native",
) -> Route | None:
    """A cheapest route, or None if there is none.

    >>> import gridgraph as gg
    >>> gg.shortest_path(gg.Grid(["01", "00"]), gg.FewestWalls()).path.tolist()
    [[0, 0], [1, 0], [1, 1]]
    """
    return engine_for(engine, Query(grid, rule, start, goal, limit)).route()


def distance_field(
    grid: Grid, rule: Rules, start: Places | None = None, *, limit: Cost | None = None, engine: str = "native"
) -> Floats:
    """The least cost to every cell over the accepted states, as float64 (rows, cols); inf where unreached.

    >>> import gridgraph as gg
    >>> gg.distance_field(gg.Grid(["0110"]), gg.BreakWalls(1))
    array([[ 0.,  1., inf, inf]])
    """
    return frozen(engine_for(engine, Query(grid, rule, start, None, limit)).field())


def state_fields(
    grid: Grid, rule: Rules, start: Places | None = None, *, limit: Cost | None = None, engine: str = "native"
) -> dict[Hashable, Floats]:
    """For each state, the least cost to be on every cell in that state; inf where unreached.

    >>> import gridgraph as gg
    >>> gg.state_fields(gg.Grid(["010"]), gg.BreakWalls(1))
    {0: array([[ 0., inf, inf]]), 1: array([[2., 1., 2.]])}
    """
    query = Query(grid, rule, start, None, limit, every_state=True)
    return dict(zip(query.table.states, frozen(engine_for(engine, query).state_fields()), strict=True))


def cost_to_go(
    grid: Grid, rule: Rules, goal: Places | None = None, *, limit: Cost | None = None, engine: str = "native"
) -> dict[Hashable, Floats]:
    """For each state, the least cost from every cell onward to the goal: a grid world's value function.

    It is inf where the goal is out of reach, and where no traveller could be in that state.

    >>> import gridgraph as gg
    >>> gg.cost_to_go(gg.Grid(["010"]), gg.BreakWalls(1))
    {0: array([[ 2., inf,  0.]]), 1: array([[inf,  1.,  0.]])}
    """
    query = Query(grid, rule, None, goal, limit, every_state=True)
    return dict(zip(query.table.states, frozen(engine_for(engine, query).cost_to_go()), strict=True))

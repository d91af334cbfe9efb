"""follow: replay a user's own route under a rule."""

from collections.abc import Hashable, Iterable
from itertools import pairwise
from typing import Any

from gridgraph.draw.names import state_titles
from gridgraph.errors import InputError, InputTypeError, brief
from gridgraph.graph.walkers import Node, Walker, walker_for
from gridgraph.grid import Grid, Position
from gridgraph.grid.places import as_positions, start_cells
from gridgraph.prepared import Rules
from gridgraph.route import Route
from gridgraph.rule import Cost

_MOST_STATES_NAMED = 4

# For each state that is possible at one position of the path: the least cost, and the state before.
_Layer = dict[Hashable, tuple[Cost, Hashable]]


class RefusedRouteError(InputError):
    """A rule does not allow a route. `index` is that of the first position which cannot be reached.

    If the moves are allowed but the route may not end as it does, that is the length of the path.
    """

    index = 0


def follow(grid: Grid, rule: Rules, path: Iterable[Any] | Route) -> Route:
    """The cheapest Route over exactly these positions. The error names the first move that the rule refuses.

    Write a position twice for a move that stays in place.

    >>> import gridgraph as gg
    >>> grid = gg.Grid(["0110"])
    >>> gg.follow(grid, gg.BreakWalls(2), [(0, 0), (0, 1), (0, 2), (0, 3)]).states
    (0, 1, 2, 2)
    >>> gg.follow(grid, gg.BreakWalls(1), [(0, 0), (0, 1), (0, 2), (0, 3)])
    Traceback (most recent call last):
    gridgraph.formulation.following.RefusedRouteError: BreakWalls refuses move 2, from (0, 1) to (0, 2), ...
    """
    route, refusal = follow_while_allowed(grid, rule, path)
    if refusal:
        raise refusal
    return route


def follow_while_allowed(
    grid: Grid, rule: Rules, path: Iterable[Any] | Route
) -> tuple[Route, RefusedRouteError | None]:
    """The cheapest Route over as many of the positions as the rule allows, and what it refuses then."""
    walker = walker_for(grid, rule, may_skip_table=True)
    positions = _checked_path(grid, path)
    layers: list[_Layer] = [{walker.first(positions[0])[1]: (0, None)}]
    for here, there in pairwise(positions):
        layer: _Layer = {}
        for state, (cost, _) in layers[-1].items():
            for (_, next_state), total in walker.steps((here, state), cost, to=there):
                if next_state not in layer or total < layer[next_state][0]:
                    layer[next_state] = total, state
        if not layer:
            reasons = dict.fromkeys(walker.obstacle((here, state), there) for state in layers[-1])
            problem = f"move {len(layers)}, from {here} to {there}{_in_states(walker, layers[-1])}"
            refusal = _refusal(walker, f"{problem}: {', or '.join(reasons)}", len(layers))
            return _cheapest(walker, positions, layers, layers[-1]), refusal
        layers.append(layer)

    if accepted := [state for state in layers[-1] if walker.accepts(state)]:
        return _cheapest(walker, positions, layers, accepted), None
    problem = f"to end at {positions[-1]}{_in_states(walker, layers[-1])}, though it allows every move"
    return _cheapest(walker, positions, layers, layers[-1]), _refusal(walker, problem, len(layers))


def _cheapest(
    walker: Walker, positions: list[Position], layers: list[_Layer], ends: Iterable[Hashable]
) -> Route:
    """The Route back from the cheapest of these states in the last layer."""
    state = min(ends, key=lambda state: layers[-1][state][0])
    cost, nodes = layers[-1][state][0], list[Node]()
    for index in reversed(range(len(layers))):
        nodes.append((positions[index], state))
        state = layers[index][state][1]
    return walker.route(cost, nodes[::-1])


def _checked_path(grid: Grid, path: Any) -> list[Position]:
    if isinstance(path, str) or not isinstance(path, Route | Iterable):
        raise InputTypeError(f"a path is a list of positions, such as [(0, 0), (0, 1)], not {brief(path)}")
    listed = path.path if isinstance(path, Route) else list(path)
    if len(listed) == 0:
        raise InputError("the path is empty; it must hold at least its start")
    positions = list(map(tuple, as_positions(listed, grid.shape, "a position of the path").tolist()))
    start_cells(grid, positions[0])  # This refuses a start in a wall.
    return positions


def _in_states(walker: Walker, layer: _Layer) -> str:
    titles = list(filter(None, state_titles(walker.rule, list(layer))))
    if len(titles) > _MOST_STATES_NAMED:
        return f", in each of the {len(titles):,} states that it could be in"
    return f", with {' or '.join(titles)}" if titles else ""


def _refusal(walker: Walker, problem: str, index: int) -> RefusedRouteError:
    error = RefusedRouteError(f"{type(walker.rule).__name__} refuses {problem}")
    error.index = index
    return error

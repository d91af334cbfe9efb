"""The distance field with one panel for each layer."""

from __future__ import annotations

import copy
import math
from collections.abc import Hashable, Sequence
from typing import TYPE_CHECKING

from gridgraph._util import limits
from gridgraph._util.arrays import Floats
from gridgraph._util.words import count, state_names
from gridgraph.draw.plot import maps
from gridgraph.draw.plot.canvas import legible, require_matplotlib
from gridgraph.draw.plot.panels import Layers, Panels
from gridgraph.engines.query import Query
from gridgraph.errors import InputError, brief
from gridgraph.grid import Grid
from gridgraph.grid.places import Places
from gridgraph.route import Route
from gridgraph.rule import Cost, Rule, behaves_as
from gridgraph.rules.walls import BreakWalls
from gridgraph.solve import state_fields

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MOST_PANELS = 12


def plot_layers(
    grid: Grid,
    rule: Rule,
    start: Places | None = None,
    *,
    route: Route | None = None,
    states: Sequence[Hashable] | None = None,
    figure: Figure | None = None,
) -> Figure:
    """Draw the least cost to each cell, with one panel for each state, and a route's part in each panel.

    Of more than 12 layers, the first 12 to be reached are shown, or of those that the route passes
    through. `states` chooses others.
    """
    panels = Panels(layers_to_show(grid, rule, start, states=states, route=route), figure)
    panels.reveal(math.inf)
    if route is None:
        panels.number_cells()
    else:
        panels.draw_route(route)
    return panels.figure


def layer_titles(rule: Rule, states: Sequence[Hashable]) -> list[str]:
    """What to call each state's layer."""
    if behaves_as(rule, BreakWalls):
        return [f"{count(state, 'wall')} broken" for state in states if isinstance(state, int)]
    if tuple(states) == (None,):
        return ["one layer"]
    return [f"state {legible(name or repr(name), 22)}" for name in state_names(states)]


def layers_to_show(
    grid: Grid,
    rule: Rule,
    start: Places | None,
    goal: Places | None = None,
    *,
    states: Sequence[Hashable] | None,
    route: Route | None,
    limit: Cost | None = None,
) -> Layers:
    """The fields of the `states` asked for, or else of as many layers as a page can hold."""
    require_matplotlib()
    maps.require_route_on(grid, route)
    total = 0
    if (
        states is None
        and isinstance(rule, BreakWalls)
        and behaves_as(rule, BreakWalls)
        and rule.k >= MOST_PANELS
    ):
        # No layer depends on a higher one, so those that will not be shown need not be searched.
        total, rule = rule.k + 1, copy.copy(rule)
        rule.k = MOST_PANELS - 1 if route is None else min(len(route.broken), MOST_PANELS - 1)
    fields = state_fields(grid, rule, start, limit=limit)
    shown = _first_states(fields, route) if states is None else _checked_states(states, list(fields))
    query = Query(grid, rule, start, goal, every_state=True)
    return Layers(
        query, {state: fields[state] for state in shown}, layer_titles(rule, shown), total or len(fields)
    )


def _first_states(fields: dict[Hashable, Floats], route: Route | None) -> list[Hashable]:
    if len(fields) <= MOST_PANELS:
        return list(fields)
    on_route = [state for state in dict.fromkeys(route.states if route else ()) if state in fields]
    first_costs = {state: float(field.min()) for state, field in fields.items()}
    return (on_route or sorted(fields, key=first_costs.__getitem__))[:MOST_PANELS]


def _checked_states(asked: Sequence[Hashable], known: list[Hashable]) -> list[Hashable]:
    if not isinstance(asked, Sequence) or not asked or any(state not in known for state in asked):
        raise InputError(f"states must list some of the rule's states {brief(known)}, not {brief(asked)}")
    limits.require_at_most(len(asked), 4 * MOST_PANELS, "panels", "choose fewer states")
    return list(dict.fromkeys(known[known.index(state)] for state in asked))

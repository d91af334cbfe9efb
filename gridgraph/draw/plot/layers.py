"""The distance field with one panel for each layer."""

from __future__ import annotations

import math
from collections.abc import Callable, Hashable, Sequence
from functools import reduce
from operator import itemgetter
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from gridgraph._util import limits
from gridgraph._util.arrays import Floats
from gridgraph.draw import sketch, trail
from gridgraph.draw.names import state_titles
from gridgraph.draw.plot import maps
from gridgraph.draw.plot.canvas import require_matplotlib
from gridgraph.draw.plot.panels import Layers, Panel, Panels
from gridgraph.draw.trail import MOST_PANELS
from gridgraph.engines.query import NOWHERE, Query, query_for
from gridgraph.errors import InputError, brief
from gridgraph.grid import Grid
from gridgraph.grid.places import Places
from gridgraph.prepared import Rules, as_source
from gridgraph.route import Route
from gridgraph.rule import Cost, Rule
from gridgraph.solve import state_fields

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Slot = tuple[Hashable, int]  # A layer and a level.

# A route through more layers than are shown is followed to its end only where that is quick.
_MOST_LAYERS_FOLLOWED, _MOST_NODES_FOLLOWED = 500, 1_000_000


def plot_layers(
    grid: Grid,
    rule: Rule,
    start: Places | None = None,
    *,
    route: Route | None = None,
    states: Sequence[Hashable] | None = None,
    levels: Sequence[int] | None = None,
    figure: Figure | None = None,
) -> Figure:
    """Draw the least cost to each cell, with one panel for each state, and a route's part in each panel.

    A 3-D grid has a panel for each state and level. Of more than 12, some that the route passes through are
    shown, or else the first to be reached. `states` and `levels` choose others. An `AtMost` with more
    than 12 states gets a panel for each count.
    """
    limit = trail.limit_for(rule, route)
    layers = layers_to_show(grid, rule, start, states=states, levels=levels, route=route, limit=limit)
    panels = Panels(layers, figure)
    panels.reveal(math.inf)
    if route is None:
        panels.number_cells()
    else:
        panels.draw_route(route)
    return panels.figure


def layers_to_show(
    grid: Grid,
    rule: Rule,
    start: Places | None,
    goal: Places | None = NOWHERE,
    *,
    states: Sequence[Hashable] | None,
    levels: Sequence[int] | None,
    route: Route | None,
    limit: Cost | None = None,
) -> Layers:
    """The fields of the `states` asked for, or else of as many layers as a page can hold."""
    require_matplotlib()
    maps.require_route_on(grid, route)
    source = as_source(rule)  # The searches share its machine.
    query = query_for(grid, source, start, goal)
    chosen_levels = None if levels is None else trail.checked_levels(grid, levels)
    found = _search(query, source, start, states, route, limit)
    layers = list(found.fields) if states is None else _checked_states(states, list(found.fields))
    slots = [(layer, level) for layer in layers for level in chosen_levels or range(trail.level_count(grid))]
    most = max(MOST_PANELS, 0 if states is None else len(layers), len(chosen_levels or ()))
    panels = [
        Panel(
            layer,
            level,
            sketch.level_of(found.fields[layer], level),
            panel_title(found.titles[layer], level if len(grid.shape) == 3 else None),
            layer in found.accepted,
        )
        for layer, level in _some_of(slots, found, route, most)
    ]
    return Layers(query, panels, found.total * trail.level_count(grid), found.layer_of)


class _SearchedLayers(NamedTuple):
    """The layers that were searched. A layer is a state, or all of an AtMost's states with one count."""

    fields: dict[Hashable, Floats]
    titles: dict[Hashable, str]
    accepted: set[Hashable]
    layer_of: Callable[[Any], Hashable]
    total: int  # With those that were not searched.


def _search(
    query: Query, source: Rules, start: Places | None, states: object, route: Route | None, limit: Cost | None
) -> _SearchedLayers:
    rule, own, quota = query.rule, query.rule._own_budget(), query.rule._quota()
    searched, k = source, None
    if own and quota and (k := _lower_budget(query.grid, quota.k, states, route)) is not None:
        searched = quota.with_k(k)
    fields: dict[Any, Floats] = state_fields(query.grid, searched, start, limit=limit)
    accepted = set(filter(rule.accepts, fields))
    if own and not own.budget.is_whole_state:  # Each state is (count, the rest).
        fields = {state: fields[state] for state in sorted(fields, key=itemgetter(0))}
        if states is None and (k is not None or len(fields) > MOST_PANELS):
            by_count, accepted = _least_by_count(fields), {spent for spent, _ in accepted}
            titles = {spent: own.meter.title(spent) for spent in by_count}
            return _SearchedLayers(by_count, titles, accepted, itemgetter(0), own.budget.k + 1)
    titles = dict(zip(fields, state_titles(rule, list(fields)), strict=True))
    total = len(fields) * (own.budget.k + 1) // (k + 1) if own and k is not None else len(fields)
    return _SearchedLayers(fields, titles, accepted, lambda state: state, total)


def panel_title(state_title: str, level: int | None) -> str:
    """A state's title, with the level if the grid has any."""
    parts = [state_title] if state_title else []
    if level is not None:
        parts.append(f"level {level}")
    return ", ".join(parts) or "one layer"


def _lower_budget(grid: Grid, k: int, states: object, route: Route | None) -> int | None:
    """No layer depends on a higher one, so those that will not be shown need not be searched."""
    if k < MOST_PANELS:
        return None
    wanted = states if isinstance(states, Sequence) else route.states[-1:] if route else ()
    counts = [state[0] if isinstance(state, tuple) and state else state for state in wanted]
    highest = max((int(spent) for spent in counts if isinstance(spent, int | np.integer)), default=None)
    affordable = max(min(_MOST_NODES_FOLLOWED // grid.codes.size, _MOST_LAYERS_FOLLOWED), MOST_PANELS - 1)
    if highest is None or (states is None and highest > affordable):
        highest = MOST_PANELS - 1
    return max(highest, 0) if highest < k else None


def _least_by_count(fields: dict[Any, Floats]) -> dict[Any, Floats]:
    groups: dict[int, list[Floats]] = {}
    for (entered, _), field in fields.items():
        groups.setdefault(entered, []).append(field)
    return {entered: reduce(np.minimum, groups[entered]) for entered in groups}


def _some_of(slots: list[Slot], found: _SearchedLayers, route: Route | None, most: int) -> list[Slot]:
    """Those along the route, or else the first to be reached."""
    if len(slots) <= most:
        return slots
    if route is not None:
        visits = zip(map(found.layer_of, route.states), trail.levels_at(route.path).tolist(), strict=True)
        if on_route := list(filter(set(slots).__contains__, dict.fromkeys(visits))):
            return trail.spread(on_route, most)
    return sorted(slots, key=lambda slot: sketch.level_of(found.fields[slot[0]], slot[1]).min())[:most]


def _checked_states(asked: Sequence[Hashable], known: list[Hashable]) -> list[Hashable]:
    if not isinstance(asked, Sequence) or not asked or any(state not in known for state in asked):
        raise InputError(f"states must list some of the rule's states {brief(known)}, not {brief(asked)}")
    limits.require_at_most(len(asked), 4 * MOST_PANELS, "panels", "choose fewer states")
    return list(dict.fromkeys(known[known.index(state)] for state in asked))

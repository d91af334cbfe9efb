"""Line up the costs along a walk through the graph with those of the rule."""

import itertools
import math
from typing import NamedTuple

from gridgraph.checker.graphs.replay import Reached, Stops, Walk, is_same


class Mismatch(NamedTuple):
    """The indices of a walk's nodes between which its cost goes wrong, and the stop at which that shows."""

    first: int
    last: int
    stop: int


def first_mismatch(walk: Walk, stops: Stops) -> Mismatch | None:
    """A graph may have paid for a move when it arrives on a cell, or only when it leaves. Either will do."""
    finish, found = len(walk.nodes) - 1, []
    for on_arrival in (False,) if walk.pays_on_cells else (True, False):
        marks = [0, *(walk.arrivals if on_arrival else walk.departures), finish]
        for stop, reached in enumerate(itertools.takewhile(bool, stops)):
            costs = (each.cost for each in reached if each.is_arrival or not on_arrival)
            if not any(is_same(cost, walk.costs[marks[stop + 1]]) for cost in costs):
                found.append(Mismatch(marks[stop], marks[stop + 1], stop))
                break
        else:
            return None
    by_arrival, by_departure = found[0], found[-1]
    if by_departure.stop < by_arrival.stop:
        # That move was paid for on arrival, so only what follows is in doubt.
        return by_arrival._replace(first=walk.arrivals[by_departure.stop])
    return by_departure._replace(first=by_arrival.first)


def span_of(walk: Walk, stop: int) -> tuple[int, int]:
    """The indices of the nodes between which a walk makes its move to a stop."""
    marks = walk.departures if walk.pays_on_cells else walk.arrivals
    return marks[stop - 1], marks[stop]


def reached_on_time(walk: Walk, stops: Stops, stop: int) -> list[Reached]:
    """What the rule can have reached by the cost at which the walk sets out for a stop."""
    highest = max(walk.costs[walk.departures[stop - 1]], stops[stop - 1][0].cost) if stop else -math.inf
    return [each for each in stops[stop - 1] if each.cost <= highest or is_same(each.cost, highest)]

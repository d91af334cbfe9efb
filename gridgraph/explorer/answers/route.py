"""A route as the page draws it, and as it follows it a step at a time."""

from __future__ import annotations

from itertools import groupby, pairwise

import numpy as np

import gridgraph as gg
from gridgraph._util.arrays import AnyArray, Ints
from gridgraph._util.words import count
from gridgraph.draw import trail
from gridgraph.draw.names import state_titles
from gridgraph.explorer.answers.formulation import Formulation, cost_text
from gridgraph.explorer.wire import Message
from gridgraph.meter import Meter
from gridgraph.route import Route
from gridgraph.rules.titles import move_title

_MOST_NAMED = 6  # States in the legend, which has a colour for each.
_MOST_STEPS_WITH_LANES = 20_000
_STEPS_ON_A_PAGE = 200  # As in page/questions.js.


def route(asked: Formulation) -> Message:
    if asked.route is None:
        return {"found": False}
    first, last = (asked.route_marks[asked.route.states[end]] for end in (0, -1))
    return drawing_of(asked.route, asked.rule) | {"firstMarks": first, "lastMarks": last}


def drawing_of(found: Route, rule: gg.Rule) -> Message:
    """A leg is a run of cells in one state. It is given as its length, and the number of its state.

    States are numbered as the route meets them. `jumps` has a flag for each move, and `wraps` has the
    (dr, dc) of each move that crosses an edge.
    """
    shape = found.grid.shape
    cells = _flat(shape, found.path)
    numbers = {state: number for number, state in enumerate(dict.fromkeys(found.states))}
    legs = np.array([(len(list(run)), numbers[state]) for state, run in groupby(found.states)], np.int32)
    is_climb = ~np.diff(found.path[:, -2:], axis=0).any(axis=1)  # It has no line, dotted or not.
    entered = {"wall": found.broken, **found.entered}
    return {
        "found": True,
        "cost": cost_text(found.cost),
        "counts": [
            count(found.steps, "step"),
            *(Meter(name).title(len(cells)) for name, cells in entered.items() if len(cells)),
        ],
        "cells": cells,
        "broken": _flat(shape, found.broken),
        "jumps": (trail.jumps(found) & ~is_climb).view(np.uint8),
        "changesLevel": bool(np.diff(trail.levels_at(found.path)).any()),
        "wraps": {move: found.offsets[move, -2:].tolist() for move in trail.wrapping_moves(found).tolist()},
        "lanes": _lanes(found, cells),
        "legLengths": legs[:, 0],
        "legStates": legs[:, 1],
        "states": state_titles(rule, list(numbers)[:_MOST_NAMED]),
        "stateCount": len(numbers),
    }


def _lanes(found: Route, cells: AnyArray) -> AnyArray | None:
    """A lane for each move, so that a second pass between two cells does not hide the first.

    A straight run keeps to one lane, the first that is free all along it.
    """
    if found.steps > _MOST_STEPS_WITH_LANES or len(np.unique(cells)) == len(cells):
        return None
    edges = [frozenset(pair) for pair in pairwise(cells.tolist())]
    offsets = found.offsets.tolist()
    moving = (index for index, edge in enumerate(edges) if len(edge) == 2)
    lanes, taken = np.zeros(found.steps, np.int32), dict[frozenset[int], set[int]]()
    for _, indices in groupby(moving, key=offsets.__getitem__):
        run = list(indices)
        in_use = set[int]().union(*(taken.get(edges[index], ()) for index in run))
        lanes[run] = lane = min(set(range(len(in_use) + 1)) - in_use)
        for index in run:
            taken.setdefault(edges[index], set()).add(lane)
    return lanes


def steps(asked: Formulation, page: int) -> Message:
    """For each of some steps of the route: the move just made, the state, the cost so far and the marks."""
    if (found := asked.route) is None:
        return {"first": 0, "steps": []}
    indices = range(found.steps + 1)[page * _STEPS_ON_A_PAGE : (page + 1) * _STEPS_ON_A_PAGE]
    states = [found.states[index] for index in indices]
    listed = [
        {
            "move": move_title(found.moves[index - 1]) if index else "start",
            "state": asked.route_titles[state],
            "cost": cost_text(asked.cost_so_far(index)),
            "marks": asked.route_marks[state],
        }
        for index, state in zip(indices, states, strict=True)
    ]
    return {"first": indices.start, "steps": listed}


def _flat(shape: tuple[int, ...], positions: Ints) -> AnyArray:
    return np.asarray(np.ravel_multi_index(tuple(positions.T), shape), np.int32)

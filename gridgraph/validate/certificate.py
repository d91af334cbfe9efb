"""Check an engine's answer against the rule itself, with no code of the engines.

A field of distances is the true one exactly when the starts are at 0, no move improves any distance, and
every reached node can be reached from a start along moves that are tight. The last test cannot be "has
a tight move into it", because a ring of free moves could then vouch for itself.
"""

from __future__ import annotations

import math
from collections.abc import Hashable, Iterator, Mapping
from typing import Any

import numpy as np

from gridgraph._util import limits
from gridgraph._util.arrays import AnyArray, Floats, Ints
from gridgraph.grid import Grid
from gridgraph.move import Move, Portal
from gridgraph.route import Route
from gridgraph.rule import Cost, Rule
from gridgraph.validate.literal import OFF_GRID, LiteralRule

_BYTES_PER_PAIR = 100


def field_fault(
    grid: Grid,
    rule: Rule,
    starts: Ints,
    fields: Mapping[Hashable, Floats],
    cutoff: Cost | None = None,
    tolerance: float = 0,
) -> str | None:
    """Why `fields` are not the least costs from the cells `starts`, or None if they provably are."""
    literal, states = LiteralRule(grid, rule), list(fields)
    first_node = {state: layer * grid.codes.size for layer, state in enumerate(states)}
    distance = np.concatenate([field.ravel() for field in fields.values()])

    def name(node: int) -> tuple[Any, ...]:
        layer, *position = map(int, np.unravel_index(node, (len(states), *grid.shape)))
        return *position, states[layer]

    def describe(node: int) -> str:
        return f"{name(node)} at distance {distance[node]:.15g}"

    roots = starts.copy()
    for number in np.unique(literal.numbers[starts]):
        alike = literal.numbers[starts] == number
        if (initial := literal.initial_at(starts[alike][0])) not in fields:
            return f"there is no field for the initial state {initial!r}"
        roots[alike] += first_node[initial]
    if len(wrong_roots := roots[distance[roots] != 0]):
        return f"the start {name(wrong_roots[0])} is not at distance 0"

    tails, heads = [], []
    for state, sources, next_state, targets, cost in _moves_made(literal, fields):
        tail = first_node[state] + sources
        offer = distance[tail] + cost
        within = offer <= (1e308 if cutoff is None else min(cutoff, 1e308))
        if next_state not in first_node:
            if within.any():
                return f"{describe(tail[within][0])} leads to the state {next_state!r}, which has no field"
            continue
        tail, head, offer = tail[within], first_node[next_state] + targets[within], offer[within]
        slack = offer - distance[head]
        if (improves := slack < -tolerance * offer).any():
            index = improves.argmax()
            return f"{describe(head[index])} can be had for {offer[index]:.15g} from {describe(tail[index])}"
        tight = slack <= tolerance * offer
        tails.append(tail[tight])
        heads.append(head[tight])

    unfounded = (distance != math.inf) & ~_reachable(len(distance), roots, tails, heads)
    if unfounded.any():
        return f"no route from a start gives {describe(int(unfounded.argmax()))}"
    return None


def route_fault(
    grid: Grid, rule: Rule, starts: Ints, goals: Ints, route: Route, tolerance: float = 0
) -> str | None:
    """Why `route` is not a walk that the rule allows from a start to a goal at its cost, or None if it is."""
    literal, path, states = LiteralRule(grid, rule), route.path, route.states
    if ((path < 0) | (path >= grid.shape)).any():
        return "it leaves the grid"
    if not len(states) == len(route.moves) + 1 == len(path):
        return f"it has {len(path)} cells, {len(states)} states and {len(route.moves)} moves"

    def name(index: int) -> tuple[Any, ...]:
        return *path[index].tolist(), states[index]

    cells = np.ravel_multi_index(tuple(path.T), grid.shape)
    if cells[0] not in starts or states[0] != literal.initial_at(cells[0]):
        return f"it begins at {name(0)}, which is not a start"
    if cells[-1] not in goals or not rule.accepts(states[-1]):
        return f"it ends at {name(-1)}, which is not an accepted goal"

    costs = _replay(literal, cells, states, route.moves)
    if None in costs:
        index = costs.index(None)
        return f"the rule has no move from {name(index)} to {name(index + 1)} by {route.moves[index]}"
    total = sum(costs)
    if abs(total - route.cost) > tolerance * total:
        return f"its moves cost {total}, not {route.cost}"
    leaves_cell = np.array([not move.stays for move in route.moves], bool)
    entered = path[1:][grid.walls.ravel()[cells[1:]] & leaves_cell]
    if not np.array_equal(entered, route.broken):
        return f"it enters {len(entered)} walls, which are not the {len(route.broken)} that it reports"
    return None


def _replay(
    literal: LiteralRule, cells: Ints, states: tuple[Hashable, ...], moves: tuple[Move, ...]
) -> list[Any]:
    """Each step's cost, as a Python number that cannot overflow, or None if it is not allowed."""
    alike: dict[tuple[Move, Hashable, Hashable], list[int]] = {}
    for index, key in enumerate(zip(moves, states, states[1:], strict=False)):
        alike.setdefault(key, []).append(index)
    costs: list[Any] = [None] * len(moves)
    for (move, state, next_state), listed in alike.items():
        steps = np.array(listed)
        steps = steps[literal.joins(move, cells[steps], cells[steps + 1]) & (move in literal.moves)]
        for group, arrived_in, cost, weights in literal.outcomes(move, state, cells[steps], cells[steps + 1]):
            cost = cost.item() if isinstance(cost, np.generic) else cost
            for step, weight in zip(steps[group].tolist(), weights.tolist(), strict=True):
                if arrived_in == next_state and 0 <= weight < math.inf:
                    costs[step] = cost + (int(weight) if weight == int(weight) else weight)
    return costs


def _moves_made(
    literal: LiteralRule, fields: Mapping[Hashable, Floats]
) -> Iterator[tuple[Hashable, Ints, Hashable, Ints, AnyArray]]:
    """Every allowed move out of a reached node, in groups: (state, cells, next state, next cells, costs)."""
    for state, field in fields.items():
        reached = np.flatnonzero(field != math.inf)
        for move in literal.moves:
            if isinstance(move, Portal):
                tails, heads = _portal_pairs(literal, move, reached, field.ravel())
            else:
                heads = literal.landings(move, reached)
                tails, heads = reached[heads != OFF_GRID], heads[heads != OFF_GRID]
            for group, next_state, cost, weights in literal.outcomes(move, state, tails, heads):
                yield state, tails[group], next_state, heads[group], float(cost) + weights


def _portal_pairs(literal: LiteralRule, portal: Portal, reached: Ints, distance: Floats) -> tuple[Ints, Ints]:
    """The pairs of cells that matter. Of cells that are alike, only the nearest can make the best offer.

    The nearest makes it to every other cell, and the next nearest to that one. Whichever of several tied
    cells is reached first reaches the others, so those are all kept.
    """
    grid, tails, heads = literal.grid, [reached[:0]], [reached[:0]]
    for number in np.unique(literal.numbers[reached]):
        if (symbol := literal.cells[number].symbol) not in portal.symbols:
            continue
        members = np.flatnonzero(grid.codes == grid.symbols.index(symbol))
        alike = reached[literal.numbers[reached] == number]
        is_nearest = distance[alike] <= distance[alike].min() * (1 + limits.REAL_TOLERANCE)
        for sources, targets in ((alike[is_nearest], members), (alike[~is_nearest], alike[is_nearest])):
            limits.require_memory(_BYTES_PER_PAIR * len(sources) * len(targets), "certifying the portals")
            tails.append(sources.repeat(len(targets)))
            heads.append(np.tile(targets, len(sources)))
    tail, head = np.concatenate(tails), np.concatenate(heads)
    return tail[tail != head], head[tail != head]


def _reachable(nodes: int, roots: Ints, tails: list[Ints], heads: list[Ints]) -> AnyArray:
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import breadth_first_order

    # One extra node leads to every root.
    tail, head = np.concatenate([np.full(len(roots), nodes), *tails]), np.concatenate([roots, *heads])
    edges = coo_array(
        (np.ones(len(tail)), (tail.astype(np.int32), head.astype(np.int32))), shape=(nodes + 1,) * 2
    )
    reached = np.zeros(nodes + 1, np.bool_)
    reached[breadth_first_order(edges.tocsr(), nodes, return_predecessors=False)] = True
    return reached[:nodes]

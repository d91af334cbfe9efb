"""Check an engine's answer against the rule itself.

Nothing here uses the table, the compiler or the core: it calls `rule.step` and shifts arrays. A field
of distances is the true one exactly when the starts are at 0, no move improves any distance, and every
reached node can be reached from a start along moves that are tight. The last test cannot be "has a
tight move into it", because a ring of free moves could then vouch for itself.
"""

from __future__ import annotations

import math
from collections.abc import Hashable, Iterator, Mapping
from itertools import pairwise
from typing import Any

import numpy as np

from gridgraph._util.arrays import AnyArray, Floats, Ints
from gridgraph.grid import Grid
from gridgraph.route import Route
from gridgraph.rule import Cell, Cost, Move, Rule


def field_fault(
    grid: Grid,
    rule: Rule,
    starts: Ints,
    fields: Mapping[Hashable, Floats],
    cutoff: Cost | None = None,
    tolerance: float = 0,
) -> str | None:
    """Why `fields` are not the least costs from `starts`, or None if they provably are."""
    if rule.initial not in fields:
        return f"there is no field for the initial state {rule.initial!r}"
    for row, col in starts[fields[rule.initial][tuple(starts.T)] != 0].tolist():
        return f"the start {(row, col, rule.initial)} is not at distance 0"
    first_node = {state: layer * grid.codes.size for layer, state in enumerate(fields)}
    distance = np.concatenate([field.ravel() for field in fields.values()])
    states = list(fields)

    def describe(node: int) -> str:
        layer, cell = divmod(int(node), grid.codes.size)
        return f"{(*divmod(cell, grid.shape[1]), states[layer])} at distance {distance[node]:.15g}"

    tails, heads = [], []
    for state, sources, next_state, targets, cost in _moves_made(grid, rule, fields):
        tail = first_node[state] + sources
        offer = distance[tail] + float(cost)
        within = offer <= (math.inf if cutoff is None else min(cutoff, 1e308))
        if next_state not in first_node:
            if within.any():
                return f"{describe(tail[within][0])} leads to the state {next_state!r}, which has no field"
            continue
        head = first_node[next_state] + targets
        slack = offer - distance[head]
        for index in np.flatnonzero(within & (slack < -tolerance * offer))[:1]:
            return f"{describe(head[index])} can be had for {offer[index]:.15g} from {describe(tail[index])}"
        tight = within & (slack <= tolerance * offer)
        tails.append(tail[tight])
        heads.append(head[tight])

    roots = first_node[rule.initial] + starts @ (grid.shape[1], 1)
    unfounded = (distance != math.inf) & ~_reachable(len(distance), roots, tails, heads)
    for node in np.flatnonzero(unfounded)[:1]:
        return f"no route from a start gives {describe(node)}"
    return None


def route_fault(
    grid: Grid, rule: Rule, starts: Ints, goals: Ints, route: Route, tolerance: float = 0
) -> str | None:
    """Why `route` is not a walk that the rule allows from a start to a goal at its cost, or None if it is."""
    path, states = [tuple(position) for position in route.path.tolist()], route.states
    if len(states) != len(path):
        return f"it has {len(path)} cells and {len(states)} states"
    if not all(_on_grid(grid, row, col) for row, col in path):
        return "it leaves the grid"
    if not (starts == path[0]).all(axis=1).any() or states[0] != rule.initial:
        return f"it begins at {(*path[0], states[0])}, which is not a start"
    if not (goals == path[-1]).all(axis=1).any() or not rule.accepts(states[-1]):
        return f"it ends at {(*path[-1], states[-1])}, which is not an accepted goal"

    moves_by_offset: dict[tuple[int, int], list[Move]] = {}
    for move in _moves(rule):
        moves_by_offset.setdefault((move.dr, move.dc), []).append(move)
    kinds = _cells(grid)
    cells = [kinds[code] for code in grid.codes[tuple(route.path.T)].tolist()]
    total: Cost = 0
    for index, ((row, col), (next_row, next_col)) in enumerate(pairwise(path)):
        outcomes = [
            rule.step(states[index], move, cells[index], cells[index + 1])
            for move in moves_by_offset.get((next_row - row, next_col - col), ())
            if not any(
                _on_grid(grid, row + dr, col + dc) and grid.walls[row + dr, col + dc] for dr, dc in move.clear
            )
        ]
        costs = [
            outcome[1] for outcome in outcomes if outcome is not None and outcome[0] == states[index + 1]
        ]
        if not costs:
            tail, head = (row, col, states[index]), (next_row, next_col, states[index + 1])
            return f"the rule has no move from {tail} to {head}"
        total += _plain(min(costs))
    if abs(total - route.cost) > tolerance * total:
        return f"its moves cost {total}, not {route.cost}"
    entered = [
        list(now)
        for (before, now), cell in zip(pairwise(path), cells[1:], strict=True)
        if cell.wall and now != before
    ]
    if entered != route.broken.tolist():
        return f"it enters {len(entered)} walls, which are not the {len(route.broken)} that it reports"
    return None


def _moves_made(
    grid: Grid, rule: Rule, fields: Mapping[Hashable, Floats]
) -> Iterator[tuple[Hashable, Ints, Hashable, Ints, Cost]]:
    """Every allowed move out of a reached node, in groups of (state, cells, next state, next cells, cost)."""
    kinds, codes = _cells(grid), grid.codes.ravel()
    for move in _moves(rule):
        possible = _shifted(np.ones(grid.shape, np.bool_), move.dr, move.dc)
        for dr, dc in move.clear:
            possible &= ~_shifted(grid.walls, dr, dc)
        for state, field in fields.items():
            sources = np.flatnonzero(possible & (field != math.inf))
            if len(sources) == 0:
                continue
            targets = sources + (move.dr * grid.shape[1] + move.dc)
            pairs = (codes[sources].astype(np.uint32) * len(kinds) + codes[targets]).astype(
                np.min_scalar_type(len(kinds) ** 2)
            )
            order = pairs.argsort(kind="stable")
            for group in np.split(order, np.flatnonzero(np.diff(pairs[order])) + 1):
                here, there = divmod(int(pairs[group[0]]), len(kinds))
                if (outcome := rule.step(state, move, kinds[here], kinds[there])) is not None:
                    yield state, sources[group], outcome[0], targets[group], outcome[1]


def _shifted(mask: AnyArray, dr: int, dc: int) -> AnyArray:
    """[row, col]: mask[row + dr, col + dc], or False where that is off the grid."""
    rows, cols = mask.shape
    shifted = np.zeros_like(mask)
    if abs(dr) < rows and abs(dc) < cols:
        source = mask[max(dr, 0) : rows + min(dr, 0), max(dc, 0) : cols + min(dc, 0)]
        shifted[max(-dr, 0) : rows + min(-dr, 0), max(-dc, 0) : cols + min(-dc, 0)] = source
    return shifted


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


def _moves(rule: Rule) -> list[Move]:
    return [move if isinstance(move, Move) else Move(*move) for move in rule.moves]


def _cells(grid: Grid) -> list[Cell]:
    return [Cell(symbol, symbol in grid.wall_symbols) for symbol in grid.symbols]


def _on_grid(grid: Grid, row: int, col: int) -> bool:
    return 0 <= row < grid.shape[0] and 0 <= col < grid.shape[1]


def _plain(cost: Any) -> Any:
    """A NumPy number as a Python one, which cannot overflow."""
    return cost.item() if isinstance(cost, np.generic) else cost

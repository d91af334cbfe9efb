"""Of the cheapest routes, the shortest on the map.

If a diagonal costs what a side step does, a cheapest route can bow far out of the straight way. So ties
go to the least length, after the fewest moves if moves can be free.
"""

from __future__ import annotations

import numpy as np

from gridgraph._util import limits
from gridgraph.machines.machine import Machine
from gridgraph.prepared import Prepared
from gridgraph.route import Route


def length_of(route: Route) -> float:
    """The distance that a route covers on the map. A portal counts as 1."""
    return float(np.sqrt(np.square(route.offsets).sum(axis=1)).sum() + route.takes_portal.sum())


def lengths_can_tie(prepared: Prepared) -> bool:
    """Could moves of different lengths cost the same? Not if there is one length, or moves pay by length."""
    has_one_length, charges_by_length = prepared.machine.derived(_traits)
    if has_one_length:
        return False
    if prepared.has_free_moves or not charges_by_length:
        return True
    weights = prepared.weights
    return weights is not None and any(term.share != move.length / 2 for move, term in weights.terms.items())


def _traits(machine: Machine) -> tuple[bool, bool]:
    """Do the moves that can be made have one length? And does the machine charge by length?"""
    is_made = machine.allowed.any(axis=(0, 1, 3))
    lengths = {move.length for move, made in zip(machine.moves, is_made, strict=True) if made}
    return len(lengths) <= 1, _charges_by_length(machine)


def _charges_by_length(machine: Machine) -> bool:
    """In each state and between each two kinds of cell, do all moves cost the same for a unit of length?"""
    lengths = np.array([move.length for move in machine.moves])
    if not lengths.all():
        return False
    rates = np.array([*machine.costs, np.nan], np.float64)[machine.cost_index] / lengths[:, None]
    return not (np.fmax.reduce(rates, axis=2) > np.fmin.reduce(rates, axis=2) * (1 + limits.ROUNDING)).any()

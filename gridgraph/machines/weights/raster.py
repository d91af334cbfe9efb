"""A short cut to the weights of a Raster: the grid's own costs serve for every move."""

from __future__ import annotations

import math

import numpy as np

from gridgraph._util import limits
from gridgraph.grid import Grid
from gridgraph.grid.data import Summary, largest_finite
from gridgraph.machines.machine import Machine
from gridgraph.machines.weights import Term, Weights, require_in_range
from gridgraph.rule import Rule, behaves_as, defines
from gridgraph.rules.raster import Raster


def only_raster(rule: Rule) -> Raster | None:
    """The Raster that all of a rule's weight comes from, if there is one."""
    if isinstance(rule, Raster):
        return rule if behaves_as(rule, Raster) else None
    weighing = [part for part in rule._parts() if defines(part, "weight")]
    is_built_in = type(rule).__module__.startswith("gridgraph.rules.")
    return only_raster(weighing[0]) if is_built_in and len(weighing) == 1 else None


def raster_weights(grid: Grid, raster: Raster, machine: Machine) -> Weights | None:
    """The weights with no copy of the costs, or None if they need the checks of the general way."""
    if any(
        move.looks_away or move.stays or (move.is_long and raster.charge == "mean") for move in machine.moves
    ):
        return None
    costs, summary = grid.data[raster.name], grid.derived(_summary, raster.name)
    if summary.has_negative and machine.possible[:, np.unique(grid.kinds[costs < 0])].any():
        return None
    if summary.largest > limits.MAX_FLOAT_COST:  # Such a value on a wall, to stand for no data, does no harm.
        enterable = machine.possible[:, grid.kinds].any(axis=0)
        require_in_range(largest_finite(costs[enterable]), f"data[{raster.name!r}]")
    terms = {
        move: Term(0, 0, 1, move.length / 2) if raster.charge == "mean" else Term(0, 1, 1)
        for move in machine.moves
    }
    whole = summary.whole
    if raster.charge == "mean":
        halves_are_whole = summary.same_parity or all(move.length % 2 == 0 for move in machine.moves)
        whole = whole and halves_are_whole and all(math.fmod(move.length, 1) == 0 for move in machine.moves)
    return Weights(costs.reshape(-1, 1), terms, whole, summary.has_zero)


def _summary(grid: Grid, name: str) -> Summary:
    return Summary.of(grid.data[name])

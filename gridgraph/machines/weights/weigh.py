"""Call a rule's `weight` once for each move, and check what it returns."""

from __future__ import annotations

from typing import Any, NoReturn

import numpy as np

from gridgraph._util import limits
from gridgraph._util.arrays import Bools, Floats, first_position
from gridgraph.errors import RuleError, brief, describe_failure
from gridgraph.grid import Grid
from gridgraph.grid.data import are_whole, largest_finite
from gridgraph.machines.machine import Footprint, Machine
from gridgraph.machines.weights import Term, Weights, require_in_range
from gridgraph.machines.weights.cell_arrays import CellArrays, ends_of, shifted
from gridgraph.machines.weights.raster import only_raster, raster_weights
from gridgraph.move import Move, Portal
from gridgraph.rule import Rule

_USE_NUMPY = "use np.where in place of if, np.maximum for max, and np for math"


def weigh(grid: Grid, rule: Rule, machine: Machine, keeps_bad: bool = False) -> Weights:
    """The weights of a rule that has `weight`. Its machine tells which moves are allowed at all.

    With `keeps_bad`, a search must refuse the negative weights that it meets, and NaN is given as -inf.
    """
    raster = only_raster(rule)
    if raster and (weights := raster_weights(grid, raster, machine)):
        return weights
    moves = list(dict.fromkeys(machine.moves))
    limits.require_memory(
        8 * (2 * len(moves) + 2) * grid.codes.size, "the weights", "use fewer moves or cells"
    )
    values = np.empty((len(moves), *grid.shape))
    whole, has_zero = True, False
    for move, by_cell in zip(moves, values, strict=True):
        tails, here, there = ends_of(grid, move)
        _fill_margins(by_cell, tails)
        if by_cell[tails].size:
            is_integer = _evaluate(rule, move, here, there, by_cell[tails])
            given = np.where(np.isnan(by_cell), -np.inf, by_cell) if keeps_bad else by_cell
            has_zero |= _least_allowed(grid, rule, None if keeps_bad else machine, move, by_cell) == 0
            whole = whole and (is_integer or are_whole(by_cell))
            if keeps_bad:
                by_cell[...] = given
    terms = {move: _own_term(move, column) for column, move in enumerate(moves)}
    return Weights(values.reshape(len(moves), -1).T.copy(), terms, whole, has_zero)


def _own_term(move: Move, column: int) -> Term:
    """The term that reads just one value: on the cell left, or for a portal on the cell entered."""
    is_entered = isinstance(move, Portal)
    return Term(column, is_entered, is_entered)


def _fill_margins(by_cell: Floats, inside: tuple[slice, ...]) -> None:
    """Forbid a move from the cells that are not `inside`, since it would leave the grid."""
    for axis, part in enumerate(inside):
        along_axis = by_cell.swapaxes(0, axis)
        first, end, _ = part.indices(len(along_axis))
        along_axis[:first] = along_axis[end:] = np.inf


def _evaluate(rule: Rule, move: Move, here: Any, there: CellArrays, into: Floats) -> bool:
    """Write one move's weights, and return whether they came as integers."""
    asked = f"{type(rule).__name__}.weight, with {move},"
    try:
        with np.errstate(all="ignore"):  # Walls often hold NaN. Any that matters is refused later.
            result = rule.weight(move, here, there)
    except Exception as error:
        failure = describe_failure(error, AttributeError)
        if "truth value" in str(error) or "Python scalars" in str(error):
            failure += f"; its arguments hold arrays, so {_USE_NUMPY}"
        raise RuleError(f"{asked} failed: {failure}") from error
    weight = np.asarray(result)
    if weight.dtype.kind not in "biuf":
        raise RuleError(f"{asked} returned {brief(result)}, not numbers")
    if weight.shape not in ((), into.shape):
        raise RuleError(f"{asked} returned the shape {weight.shape}, and its arguments have {into.shape}")
    require_in_range(largest_finite(weight), asked)
    np.add(weight, 0.0, out=into)  # Adding zero drops the sign of -0.0.
    if np.any(hidden := getattr(result, "mask", False)):
        into[hidden] = np.nan
    return weight.dtype.kind != "f"


def _least_allowed(grid: Grid, rule: Rule, machine: Machine | None, move: Move, by_cell: Floats) -> float:
    """The least weight of a move. A bad one is refused if the move is allowed, and else made infinite."""
    least = float(by_cell.min())
    if least >= 0:  # NaN fails this test too.
        return least
    bad = ~(by_cell >= 0)
    if machine and (refused := bad & _where_allowed(grid, machine, move)).any():
        where = first_position(refused)
        refuse_weight(grid, rule, by_cell[where], move, where)
    by_cell[bad] = np.inf
    return float(by_cell.min())


def refuse_weight(grid: Grid, rule: Rule, weight: float, move: Move, where: tuple[int, ...]) -> NoReturn:
    raise RuleError(
        f"{type(rule).__name__}.weight is {weight} for {move} "
        f"{'into' if isinstance(move, Portal) else 'from'} {where}, and a move cannot have a negative "
        f"or NaN weight; inf forbids a move{_advice_on_gaps(grid)}"
    )


def _advice_on_gaps(grid: Grid) -> str:
    for name in grid.legend.numbers:
        if (np.isnan(grid.data[name]) & ~grid.walls).any():
            return (
                f". Some open cells have no number in data[{name!r}]; to keep out of them, "
                f"use Grid(grid, grid.walls | np.isnan(grid.data[{name!r}]))"
            )
    return ""


def _where_allowed(grid: Grid, machine: Machine, move: Move) -> Bools:
    """The cells from which some state may make a move, or for a portal those that it may enter."""
    index, footprint = machine.moves.index(move), Footprint.of(move)
    by_state = machine.allowed[:, :, index] & machine.possible[:, :, None]
    by_kinds = by_state.any(axis=0)
    if isinstance(move, Portal):
        entered: Bools = by_kinds.any(axis=0)[grid.kinds]
        return entered
    outside = by_kinds.shape[1] - 1  # Where no move looks past the edge, this is never used.
    theres = shifted(grid, grid.kinds.astype(np.uint16), footprint.there, outside)
    allowed: Bools = by_kinds[grid.kinds, theres]
    for shift in footprint.clear:
        allowed &= ~shifted(grid, grid.walls, shift, False)
    return allowed

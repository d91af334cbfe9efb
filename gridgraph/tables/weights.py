"""Weights: what a rule's `weight` adds to each move from each cell, worked out once with NumPy."""

from __future__ import annotations

import math
from typing import Any, NamedTuple

import numpy as np

from gridgraph._util import limits
from gridgraph._util.arrays import AnyArray, Bools, Floats, first_position
from gridgraph.errors import GridGraphError, LimitError, RuleError, brief
from gridgraph.grid import Grid
from gridgraph.grid.data import are_whole, largest_finite
from gridgraph.grid.kinds import COORDINATES
from gridgraph.move import Move, Portal
from gridgraph.rule import Cost, Rule, behaves_as, defines
from gridgraph.rules.raster import Raster
from gridgraph.tables.table import NOT_ALLOWED, Footprint, Shift, Table

_USE_NUMPY = (
    "; its arguments hold arrays, so use np.where in place of if, np.maximum for max, and np for math"
)


class Term(NamedTuple):
    """A move's weight is a share of the sum of two values in one layer. Each is on one of its two cells."""

    layer: int
    first_is_entered: int  # 1 for the cell entered, and 0 for the cell left.
    second_is_entered: int
    share: float = 0.5


class Weights(NamedTuple):
    """A raster's moves all read one layer, which is the grid's own array. For any other rule, each move has
    a layer with its whole weight. A value that is infinite or NaN forbids the move.
    """

    values: AnyArray  # [flat cell, layer], as float64 or int64. A search reads a cell's layers together.
    terms: dict[Move, Term]
    whole: bool  # Is every weight a whole number?
    has_zero: bool  # Could a weight be 0?


def weigh(grid: Grid, rule: Rule, table: Table) -> Weights:
    """The weights of a rule that has `weight`. Its table tells which moves are allowed at all."""
    raster = _only_raster(rule)
    if raster and (weights := _raster_weights(grid, raster, table)):
        return weights
    moves = list(dict.fromkeys(table.moves))
    limits.require_memory(
        8 * (2 * len(moves) + 2) * grid.codes.size, "the weights", "use fewer moves or cells"
    )
    values = np.empty((len(moves), *grid.shape))
    whole, has_zero = True, False
    for move, layer in zip(moves, values, strict=True):
        tails, here, there = _ends_of(grid, move)
        _fill_margins(layer, tails)
        if layer[tails].size:
            is_integer = _evaluate(rule, move, here, there, layer[tails])
            has_zero |= _least_allowed(grid, rule, table, move, layer) == 0
            whole = whole and (is_integer or are_whole(layer))
    terms = {move: Term(layer, *[isinstance(move, Portal)] * 2) for layer, move in enumerate(moves)}
    return Weights(values.reshape(len(moves), -1).T.copy(), terms, whole, has_zero)


class Cells:
    """What `weight` sees of many cells: an array for each coordinate, `wall` and each name in data."""

    def __init__(self, grid: Grid, indices: list[range | AnyArray]) -> None:
        """`indices` has the coordinates along each axis. They may lie past the edge."""
        self._grid, self._indices = grid, indices

    def __getattr__(self, name: str) -> AnyArray:
        grid, coordinates = self._grid, COORDINATES[-len(self._grid.shape) :]
        if name in coordinates:
            axes = np.ix_(*map(np.asarray, self._indices))
            value = np.broadcast_to(axes[coordinates.index(name)], tuple(map(len, self._indices)))
        elif name == "wall":
            value = self._take(grid.walls, outside=True)
        elif name in grid.data:
            value = self._take(grid.data[name], outside=False if grid.data[name].dtype == bool else np.nan)
        else:
            raise AttributeError(
                f"the grid has no data {name!r}; weight sees {', '.join((*coordinates, 'wall', *grid.data))}"
            )
        setattr(self, name, value)
        return value

    def _take(self, array: AnyArray, outside: float) -> AnyArray:
        for axis, (indices, side) in enumerate(zip(self._indices, self._grid.shape, strict=True)):
            before = (slice(None),) * axis
            if isinstance(indices, range) and indices.start >= 0 and indices.stop <= side:
                array = array[(*before, slice(indices.start, indices.stop))]
                continue
            array, is_outside = (
                array.take(indices, axis, mode="clip"),
                np.clip(indices, 0, side - 1) != indices,
            )
            if is_outside.any():
                array = array.astype(np.result_type(array, outside))
                array[(*before, is_outside)] = outside
        return array


class _AnyOtherCell:
    """Stands in for the cell that a portal leaves. A weight for each pair of its cells would be too many."""

    def __getattr__(self, name: str) -> Any:
        raise RuleError(f"the weight of a Portal can depend on the cell entered, but not on here.{name}")


def _ends_of(grid: Grid, move: Move) -> tuple[tuple[slice, ...], Any, Cells]:
    """The part of the grid from which a move stays on it, and the `here` and `there` of that part."""
    if isinstance(move, Portal):
        return (slice(None),) * len(grid.shape), _AnyOtherCell(), Cells(grid, list(map(range, grid.shape)))
    footprint, axes = Footprint.of(move), len(grid.shape)
    tails: list[range] = []
    looked_at: list[range | AnyArray] = []
    for side, wraps, moved, looked in zip(
        grid.shape, grid.wrap, footprint.landing[-axes:], footprint.there[-axes:], strict=True
    ):
        if wraps:
            tails.append(range(side))
            looked_at.append((np.arange(side) + looked % side) % side if looked % side else range(side))
        else:
            moved, looked = (max(-side, min(shift, side)) for shift in (moved, looked))
            tails.append(range(max(-moved, 0), side - max(moved, 0)))
            looked_at.append(range(tails[-1].start + looked, tails[-1].stop + looked))
    return (
        tuple(slice(part.start, part.stop) for part in tails),
        Cells(grid, [*tails]),
        Cells(grid, looked_at),
    )


def _fill_margins(layer: Floats, inside: tuple[slice, ...]) -> None:
    for axis, part in enumerate(inside):
        for margin in (
            slice(part.start or 0),
            slice(layer.shape[axis] if part.stop is None else part.stop, None),
        ):
            layer[(*(slice(None),) * axis, margin)] = np.inf


def _evaluate(rule: Rule, move: Move, here: Any, there: Cells, into: Floats) -> bool:
    """Write one move's weights, and return whether they came as integers."""
    asked = f"{type(rule).__name__}.weight, with {move},"
    try:
        with np.errstate(all="ignore"):  # Walls often hold NaN. Any that matters is refused later.
            result = rule.weight(move, here, there)
    except Exception as error:
        kind = "" if isinstance(error, GridGraphError | AttributeError) else f"{type(error).__name__}: "
        wanted_one_value = "truth value" in str(error) or "Python scalars" in str(error)
        hint = _USE_NUMPY if wanted_one_value else ""
        raise RuleError(f"{asked} failed: {kind}{error}{hint}") from error
    weight = np.asarray(result)
    if weight.dtype.kind not in "biuf":
        raise RuleError(f"{asked} returned {brief(result)}, not numbers")
    if weight.shape not in ((), into.shape):
        raise RuleError(f"{asked} returned the shape {weight.shape}, and its arguments have {into.shape}")
    _require_in_range(largest_finite(weight), asked)
    np.add(weight, 0.0, out=into)  # Adding zero drops the sign of -0.0.
    if np.any(hidden := getattr(result, "mask", False)):
        into[hidden] = np.nan
    return weight.dtype.kind != "f"


def _require_in_range(largest: Cost, source: str) -> None:
    """Weights are added up in float64, which must neither round a whole number nor overflow."""
    most = limits.MAX_FLOAT_COST if isinstance(largest, int) else limits.MAX_MOVE_COST
    if largest > most:
        raise LimitError(
            f"{source} has {largest:,}, which is past the limit of {most:,} for a weight; "
            "scale the weights down, or use inf for a move that is not allowed"
        )


def _least_allowed(grid: Grid, rule: Rule, table: Table, move: Move, layer: Floats) -> float:
    """The least weight of a move. A bad one is refused if the move is allowed, and else made infinite."""
    least = float(layer.min())
    if least >= 0:  # NaN fails this test too.
        return least
    bad = ~(layer >= 0)
    if (refused := bad & _where_allowed(grid, table, move)).any():
        where = first_position(refused)
        raise RuleError(
            f"{type(rule).__name__}.weight is {layer[where]} for {move} "
            f"{'into' if isinstance(move, Portal) else 'from'} {where}, and a move cannot have a negative "
            "or NaN weight; inf forbids a move"
        )
    layer[bad] = np.inf
    return float(layer.min())


def _where_allowed(grid: Grid, table: Table, move: Move) -> Bools:
    """The cells from which some state may make a move, or for a portal those that it may enter."""
    index, footprint = table.moves.index(move), Footprint.of(move)
    by_state = (table.next_state[:, :, index] != NOT_ALLOWED) & table.possible[:, :, None]
    by_kinds = by_state.any(axis=0)
    if isinstance(move, Portal):
        entered: Bools = by_kinds.any(axis=0)[grid.kinds]
        return entered
    outside = by_kinds.shape[1] - 1  # Where no move looks past the edge, this is never used.
    allowed: Bools = by_kinds[
        grid.kinds, _shifted(grid, grid.kinds.astype(np.uint16), footprint.there, outside)
    ]
    for shift in footprint.clear:
        allowed &= ~_shifted(grid, grid.walls, shift, False)
    return allowed


def _shifted(grid: Grid, array: AnyArray, shift: Shift, outside: int) -> AnyArray:
    indices = [
        (np.arange(side) + by % side) % side if wraps else np.arange(side) + max(-side, min(by, side))
        for side, wraps, by in zip(grid.shape, grid.wrap, shift[-len(grid.shape) :], strict=True)
    ]
    return Cells(grid, [*indices])._take(array, outside)


def _only_raster(rule: Rule) -> Raster | None:
    """The Raster that all of a rule's weight comes from, if there is one."""
    if isinstance(rule, Raster):
        return rule if behaves_as(rule, Raster) else None
    weighing = [part for part in rule._parts() if defines(part, "weight")]
    is_built_in = type(rule).__module__.startswith("gridgraph.rules.")
    return _only_raster(weighing[0]) if is_built_in and len(weighing) == 1 else None


def _raster_weights(grid: Grid, raster: Raster, table: Table) -> Weights | None:
    """The weights with no copy of the costs, or None if they need the checks of the general way."""
    if any(move.looks_away or move.stays for move in table.moves):
        return None
    costs, summary = grid.data[raster.name], grid.summarise(raster.name)
    if summary.has_negative and table.possible[:, np.unique(grid.kinds[costs < 0])].any():
        return None
    if summary.largest > limits.MAX_FLOAT_COST:  # Such a value on a wall, to stand for no data, does no harm.
        enterable = table.possible[:, grid.kinds].any(axis=0)
        _require_in_range(largest_finite(costs[enterable]), f"data[{raster.name!r}]")
    terms = {
        move: Term(0, 0, 1, move.length / 2) if raster.charge == "mean" else Term(0, 1, 1)
        for move in table.moves
    }
    whole = summary.whole
    if raster.charge == "mean":
        halves_are_whole = summary.same_parity or all(move.length % 2 == 0 for move in table.moves)
        whole = whole and halves_are_whole and all(math.fmod(move.length, 1) == 0 for move in table.moves)
    return Weights(costs.reshape(-1, 1), terms, whole, summary.has_zero)

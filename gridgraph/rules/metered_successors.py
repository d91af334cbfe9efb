"""What each move of a rule with `successors` spends. Such a move names only where it lands."""

from collections.abc import Hashable, Iterator
from operator import sub
from typing import Any

from gridgraph.grid import Grid, Position
from gridgraph.grid.axes import shortest_shift, with_level
from gridgraph.grid.kinds import masks_in
from gridgraph.machines.amounts import amounts_of
from gridgraph.meter import Meter, Passing
from gridgraph.move import Move, as_moves
from gridgraph.rule import Cell, Cost, Rule
from gridgraph.rules.what_if import require_same_landings, successors_of, with_mask_as_walls


def metered_successors(
    rule: Rule, meter: Meter, grid: Grid, here: Position, state: Any, cost: Cost
) -> Iterator[tuple[Position, Hashable, Cost, int, bool]]:
    """The rule's successors, each with the amount that it spends and whether it refills."""
    moves = needing_no_mask = successors_of(rule, grid, here, state, cost)
    name, passing = meter.name, meter.passing
    if passing and name != "wall":  # What it could not do if the mask were walls passes over the mask.
        needing_no_mask = with_mask_as_walls(grid, passing.mask).successors(rule, here, state, cost)
        require_same_landings(rule, needing_no_mask, moves, f"{name} blocks")
    free = {(there, next_state) for there, next_state, _ in needing_no_mask}
    if name is not None:
        values = grid.derived(amounts_of, name) if meter.unit else grid.named_mask(name)
    for there, next_state, total in moves:
        if meter.spending or meter.refilling:
            asked = state, _move(rule, grid, here, there), _cell(grid, here), _cell(grid, there)
        if name is None:
            amount = meter.amount(*asked)
        else:
            passes, was_inside = (there, next_state) not in free, False
            if passing and passing.by_squeezing:
                passes, was_inside = passes or _squeezes(passing, grid, here, there), bool(values[here])
            amount = meter.for_entering(there != here and values.item(there), passes, was_inside)
        yield there, next_state, total, amount, meter.refilling is not None and meter.refills(*asked)


def _offset(grid: Grid, here: Position, there: Position) -> tuple[int, ...]:
    return with_level(tuple(map(shortest_shift, map(sub, there, here), grid.shape, grid.wrap)))


def _move(rule: Rule, grid: Grid, here: Position, there: Position) -> Move:
    """The rule's own move of that offset, if it lists one."""
    dz, dr, dc = offset = _offset(grid, here, there)
    listed = (move for move in as_moves(rule.moves) if (move.dz, move.dr, move.dc) == offset)
    return next(listed, None) or Move(dr, dc, dz=dz)


def _cell(grid: Grid, position: Position) -> Cell:
    """Not from the legend, since a budget around this one opens walls for the length of a question."""
    masks = tuple((name, mask.item(position)) for name, mask in masks_in(grid.data).items())
    return Cell(grid.symbol(*position), grid.walls.item(position), masks, grid.legend.numbers)


def _squeezes(passing: Passing, grid: Grid, here: Position, there: Position) -> bool:
    dz, dr, dc = _offset(grid, here, there)
    mask = grid.named_mask(passing.mask)

    def is_inside(offset: tuple[int, ...]) -> bool:
        beside = zip(here, offset[-len(here) :], grid.shape, strict=True)
        return bool(mask[tuple((at + by) % side for at, by, side in beside)])

    return any(all(map(is_inside, way)) for way in passing.ways(Move(dr, dc, dz=dz)))

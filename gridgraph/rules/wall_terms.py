"""How a rule treats walls when it is left to itself. It is found out by asking the rule."""

from collections.abc import Hashable, Iterator
from contextlib import suppress
from dataclasses import replace
from enum import Enum, auto

import numpy as np

from gridgraph.errors import GridGraphError, LimitError, RuleError
from gridgraph.grid import Grid
from gridgraph.machines.draft.closure import Closure, with_or_without_here
from gridgraph.machines.probe import first_moves
from gridgraph.machines.transcript import Transcript
from gridgraph.machines.weights.cell_arrays import OpenCells, ends_of
from gridgraph.move import moves_on
from gridgraph.rule import Cell, Rule, defines


class WallTerms(Enum):
    KEEPS_OUT = auto()
    IGNORES = auto()  # It enters them as it would any other cell.
    HANDLES = auto()  # It enters them on terms of its own, such as a price or a count.


def wall_terms(rule: Rule, grid: Grid) -> WallTerms:
    """For the kinds of cell on this grid. A rule that fails on a wall cannot enter one."""
    if not any(grid.legend.walls) or rule._keeps_out_of_walls(grid.legend):
        return WallTerms.KEEPS_OUT
    if defines(rule, "successors"):
        return _terms_of_successors(rule, grid)
    transcript, terms = _transcript(rule, grid), WallTerms.KEEPS_OUT
    with suppress(GridGraphError):
        terms = with_or_without_here(transcript, lambda: _terms_of_step(transcript, grid))
    if terms is WallTerms.KEEPS_OUT or not defines(rule, "weight"):
        return terms
    by_weight = _terms_of_weight(rule, grid)
    return terms if by_weight is WallTerms.IGNORES else by_weight


def goes_by_symbols(rule: Rule, grid: Grid) -> bool:
    """Would a rule with `step` alone enter an open cell even if that were a wall?"""
    if not any(grid.legend.walls) or defines(rule, "successors") or defines(rule, "weight"):
        return False
    floor = next((cell for cell in grid.legend.cells() if not cell.wall), None)
    with suppress(GridGraphError):
        transcript = _transcript(rule, grid)
        if floor is not None:
            outcomes = transcript.outcomes(transcript.initial, floor, replace(floor, wall=True))
            return any(
                outcome
                for outcome, move in zip(outcomes, transcript.moves, strict=True)
                if not move.looks_away
            )
    return False


def require_no_stop_at(mask: str, rule: Rule, grid: Grid) -> None:
    """Refuse a move that a mask's cells would allow only as walls. No budget could then stand for walls."""
    if defines(rule, "successors") or not any(move.looks_away for move in moves_on(rule.moves, grid.shape)):
        return
    transcript = _transcript(rule, grid)
    counted = [cell for cell in grid.legend.cells() if getattr(cell, mask)]
    for state, here in _visits(transcript, grid):
        for cell in counted:
            as_it_is, as_wall = (
                transcript.outcomes(state, here, seen) for seen in (cell, replace(cell, wall=True))
            )
            for move, own, walled in zip(transcript.moves, as_it_is, as_wall, strict=True):
                if move.looks_away and walled and not own:
                    raise RuleError(
                        f"{transcript.name} makes {move} only if it sees a wall, so AtMost cannot tell "
                        f"whether it may stop at {mask}; keep the count in the rule's own state"
                    )


def _transcript(rule: Rule, grid: Grid) -> Transcript:
    return Transcript(rule, type(rule).__name__, moves_on(rule.moves, grid.shape))


def _visits(transcript: Transcript, grid: Grid) -> Iterator[tuple[Hashable, Cell | None]]:
    """A rule that is too large for a table is judged by the states that are seen before that is known."""
    with suppress(LimitError):
        yield from Closure(transcript, grid.legend, advice="").visits()


def _terms_of_step(transcript: Transcript, grid: Grid) -> WallTerms:
    walls = [(cell, cell.opened()) for cell in grid.legend.cells() if cell.wall]
    lands_there = [not (move.stays or move.looks_away) for move in transcript.moves]
    enters = differs = False
    for state, here in _visits(transcript, grid):
        for wall, opened in walls:
            outcomes = transcript.outcomes(state, here, wall)
            enters |= any(outcome and lands for outcome, lands in zip(outcomes, lands_there, strict=True))
            differs = differs or outcomes != transcript.outcomes(state, here, opened)
        if enters and differs:
            return WallTerms.HANDLES
    return WallTerms.IGNORES if enters else WallTerms.KEEPS_OUT


def _terms_of_weight(rule: Rule, grid: Grid) -> WallTerms:
    terms = WallTerms.KEEPS_OUT
    for move in moves_on(rule.moves, grid.shape):
        tails, here, there = ends_of(grid, move)
        if grid.walls[tails].size and not (move.stays or move.looks_away):
            with suppress(Exception), np.errstate(all="ignore"):  # Weighing in earnest reports any failure.
                weights = rule.weight(move, here, there)
                enters = np.isfinite(weights) & there.wall
                if (enters & (weights != rule.weight(move, here, OpenCells(there)))).any():
                    return WallTerms.HANDLES
                terms = WallTerms.IGNORES if enters.any() else terms
    return terms


def _terms_of_successors(rule: Rule, grid: Grid) -> WallTerms:
    walls = grid.walls.reshape(-1)
    edges = np.flatnonzero(walls[1:] != walls[:-1])
    beside_walls = edges + walls[edges]
    enters = any(grid.walls[there] for _, there in first_moves(rule, grid, beside_walls))
    return WallTerms.HANDLES if enters else WallTerms.KEEPS_OUT

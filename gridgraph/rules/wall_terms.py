"""How a rule treats walls when it is left to itself. It is found out by asking the rule."""

from collections.abc import Hashable
from contextlib import suppress
from enum import Enum, auto
from itertools import islice

import numpy as np

from gridgraph.errors import GridGraphError
from gridgraph.grid import Grid, Position
from gridgraph.grid.places import position_of
from gridgraph.move import moves_on
from gridgraph.rule import Cost, Rule, defines
from gridgraph.tables.cell_arrays import ends_of
from gridgraph.tables.closure import Closure, with_or_without_here
from gridgraph.tables.transcript import Transcript

_PROBED_STARTS, _PROBED_NODES = 16, 512


class WallTerms(Enum):
    KEEPS_OUT = auto()
    IGNORES = auto()  # It enters them as it would any other cell.
    HANDLES = auto()  # It enters them on terms of its own, such as a price or a count.


def wall_terms(rule: Rule, grid: Grid) -> WallTerms:
    """For the kinds of cell on this grid. A rule that fails on a wall cannot enter one."""
    if not any(grid.legend.walls):
        return WallTerms.KEEPS_OUT
    if defines(rule, "successors"):
        return WallTerms.HANDLES if _successors_enter_wall(rule, grid) else WallTerms.KEEPS_OUT
    transcript = Transcript(rule, type(rule).__name__, moves_on(rule.moves, grid.shape))
    with suppress(GridGraphError):
        terms = with_or_without_here(transcript, lambda: _terms_of_step(transcript, grid))
        if terms is WallTerms.KEEPS_OUT or not defines(rule, "weight") or _weight_enters_wall(rule, grid):
            return terms
    return WallTerms.KEEPS_OUT


def _terms_of_step(transcript: Transcript, grid: Grid) -> WallTerms:
    walls = [(cell, cell.opened()) for cell in grid.legend.cells() if cell.wall]
    lands_there = [not (move.stays or move.looks_away) for move in transcript.moves]
    enters = differs = False
    for state, here in Closure(transcript, grid.legend, advice="").visits():
        for wall, opened in walls:
            outcomes = transcript.outcomes(state, here, wall)
            enters |= any(outcome and lands for outcome, lands in zip(outcomes, lands_there, strict=True))
            differs = differs or outcomes != transcript.outcomes(state, here, opened)
        if enters and differs:
            return WallTerms.HANDLES
    return WallTerms.IGNORES if enters else WallTerms.KEEPS_OUT


def _weight_enters_wall(rule: Rule, grid: Grid) -> bool:
    for move in moves_on(rule.moves, grid.shape):
        tails, here, there = ends_of(grid, move)
        if grid.walls[tails].size and not (move.stays or move.looks_away):
            with suppress(Exception), np.errstate(all="ignore"):  # Weighing in earnest reports any failure.
                if (np.isfinite(rule.weight(move, here, there)) & there.wall).any():
                    return True
    return False


def _successors_enter_wall(rule: Rule, grid: Grid) -> bool:
    """Their states may never end, so this is a short search from some cells that are beside a wall."""
    walls, cells = grid.walls.reshape(-1), grid.legend.cells()
    edges = np.flatnonzero(walls[1:] != walls[:-1])
    beside_walls = (edges + walls[edges])[:: len(edges) // _PROBED_STARTS + 1].tolist()
    with suppress(Exception):  # The search in earnest reports any failure, if it comes to the same place.
        costs: dict[tuple[Position, Hashable], Cost] = {
            (position_of(grid.shape, cell), rule.initial_at(cells[grid.kinds.item(cell)])): 0
            for cell in beside_walls
        }
        pending = list(costs)
        for node in islice(pending, _PROBED_NODES):
            for there, state, total in rule.successors(grid, *node, costs[node]):
                if total < np.inf and (arrival := (tuple(there), state)) not in costs:
                    if grid.walls[arrival[0]]:
                        return True
                    costs[arrival] = total
                    pending.append(arrival)
    return False

"""Moves that pass over a counted mask, in the cells that they need clear or squeeze between.

A machine looks a move up by two cells, and so cannot see the others. It lists such a move once for each set
of masks that it could pass over. On a grid, the cells are split into finer kinds by what each move into them
passes over, and each of those kinds takes the entries that apply to it.
"""

from operator import sub

import numpy as np

from gridgraph._util.arrays import Bools, Ints
from gridgraph.grid import Grid
from gridgraph.grid.axes import with_level
from gridgraph.grid.kinds import split_by_masks
from gridgraph.machines.machine import Machine
from gridgraph.machines.transforms import for_kinds
from gridgraph.machines.weights.cell_arrays import shifted
from gridgraph.meter import Passing
from gridgraph.move import Move


def on_finer_kinds(grid: Grid, machine: Machine) -> tuple[Grid, Machine]:
    """An equal grid with finer kinds, and the machine for those, which has each move once."""
    finer, coarse, letters = grid.derived(finer_kinds, machine.moves, machine.passed)
    return finer, for_kinds(machine, finer.legend, coarse, letters)


def finer_kinds(
    grid: Grid, moves: tuple[Move, ...], passed: tuple[frozenset[Passing], ...]
) -> tuple[Grid, Ints, Ints]:
    """The grid, the kind that each of its kinds was split from, and the entry for each [move, kind]."""
    names = sorted(frozenset().union(*passed))
    passing = {(move, name): _passes(grid, move, name) for move in moves for name in names if name.ways(move)}
    kinds, rows = split_by_masks(grid.kinds, len(grid.legend.symbols), passing)
    coarse, does_pass = rows[:, 0], dict(zip(passing, rows.T[1:], strict=True))
    letters: list[Ints] = []
    for letter, (move, masks) in enumerate(zip(moves, passed, strict=True)):
        if masks:
            applies = np.all(
                [does_pass[move, name] == (name in masks) for name in names if name.ways(move)], axis=0
            )
            letters[-1][applies] = letter
        else:  # A move's first letter passes over nothing.
            letters.append(np.full(len(coarse), letter))
    return grid._with_kinds(kinds, grid.legend.of_kinds(coarse.tolist())), coarse, np.array(letters)


def _passes(grid: Grid, move: Move, passing: Passing) -> Bools:
    """The cells on which a move lands after passing over a mask."""
    mask, landing = grid.named_mask(passing.mask), (move.dz, move.dr, move.dc)
    passes = np.zeros(grid.shape, np.bool_)
    for way in passing.ways(move):
        from_landing = [tuple(map(sub, with_level(offset), landing)) for offset in way]
        if len(grid.shape) == 3 or not any(shift[0] for shift in from_landing):
            passes |= np.all([shifted(grid, mask, shift, outside=False) for shift in from_landing], axis=0)
    return passes if move.stays else passes & ~mask  # Entering the mask spends one in any case.

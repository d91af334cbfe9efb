"""Moves that pass over a counted mask, in the cells that they need clear.

A table looks a move up by two cells, and so cannot see the others. It lists such a move once for each set of
masks that it could pass over. On a grid, the cells are split into finer kinds by what each move into them
passes over, and each of those kinds takes the entries that apply to it.
"""

from dataclasses import replace
from operator import sub
from typing import NamedTuple

import numpy as np

from gridgraph._util.arrays import Bools, Ints
from gridgraph.grid import Grid
from gridgraph.grid.axes import with_level
from gridgraph.grid.kinds import Legend, split_by_masks
from gridgraph.move import Move
from gridgraph.tables.cell_arrays import shifted
from gridgraph.tables.table import Table, require_small_table


class FinerKinds(NamedTuple):
    grid: Grid
    coarse: Ints  # [kind]: the kind that it was split from.
    letters: Ints  # [move, kind]: the table's move that applies on landing there.

    def table_from(self, table: Table) -> Table:
        """The table for the finer kinds, with each move once."""
        heres = self.coarse if table.next_state.shape[1] > 1 else np.zeros(1, np.int64)
        theres, letters = self.coarse, self.letters
        plain = np.flatnonzero([not passed for passed in table.passed])
        if table.next_state.shape[3] > len(table.cells):  # The last kind is what lies past the edge.
            theres, letters = np.append(theres, len(table.cells)), np.column_stack((letters, plain))
        require_small_table(len(table.states), len(heres) * letters.size, len(theres), "use fewer states")
        entries = (slice(None), heres[:, None, None], letters, theres)
        return replace(
            table,
            moves=tuple(table.moves[letter] for letter in plain),
            legend=self.grid.legend,
            next_state=np.ascontiguousarray(table.next_state[entries]),
            cost_index=np.ascontiguousarray(table.cost_index[entries]),
            first_states=table.first_states[self.coarse],
            budget=table.budget and table.budget._replace(spends=table.spends[letters, theres]),
            passed=(),
        )


def finer_kinds(grid: Grid, moves: tuple[Move, ...], passed: tuple[frozenset[str], ...]) -> FinerKinds:
    """For a table with these moves, which pass over these masks."""
    names = sorted(frozenset().union(*passed))
    passing = {(move, name): _passes(grid, move, name) for move in moves if move.clear for name in names}
    kinds, rows = split_by_masks(grid.kinds, len(grid.legend.symbols), passing)
    coarse, does_pass = rows[:, 0], dict(zip(passing, rows.T[1:], strict=True))
    letters: list[Ints] = []
    for letter, (move, masks) in enumerate(zip(moves, passed, strict=True)):
        if masks:
            applies = np.all([does_pass[move, name] == (name in masks) for name in names], axis=0)
            letters[-1][applies] = letter
        else:  # A move's first letter passes over nothing.
            letters.append(np.full(len(coarse), letter))
    return FinerKinds(grid.with_kinds(kinds, _of_kinds(grid.legend, coarse)), coarse, np.array(letters))


def _passes(grid: Grid, move: Move, name: str) -> Bools:
    """The cells on which a move lands after passing over a mask."""
    mask, landing = grid.data[name], (move.dz, move.dr, move.dc)
    passes = np.zeros(grid.shape, np.bool_)
    for offset in move.clear:
        from_landing = tuple(map(sub, with_level(offset), landing))
        if len(grid.shape) == 3 or not from_landing[0]:
            passes |= shifted(grid, mask, from_landing, outside=False)
    return passes if move.stays else passes & ~mask  # Entering the mask spends one in any case.


def _of_kinds(legend: Legend, kinds: Ints) -> Legend:
    def chosen(values: tuple[str, ...] | tuple[bool, ...]) -> tuple:  # type: ignore[type-arg]
        return tuple(values[kind] for kind in kinds)

    masks = tuple((name, chosen(values)) for name, values in legend.masks)
    return Legend(chosen(legend.symbols), chosen(legend.walls), masks, legend.numbers)

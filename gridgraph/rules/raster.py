"""The rule that reads each cell's cost from an array."""

from collections.abc import Sequence
from functools import reduce
from typing import Any

import numpy as np

from gridgraph.errors import InputError, brief
from gridgraph.grid.kinds import Legend
from gridgraph.move import EVERY_AXIS, Move, Portal, as_moves
from gridgraph.rule import Rule

_CHARGES = ("mean", "entered")


class Raster(Rule):
    """A move costs its length times the mean of its two cells in the grid's `data[name]`. A longer
    move, such as a knight's of SIXTEEN, counts the cells that it needs clear in that mean too.

    With `charge="entered"` it costs the cell entered, whatever its length. Walls block, and a NaN or
    infinite cell is never entered.

    >>> import gridgraph as gg
    >>> grid = gg.Grid.from_costs([[1, 9], [3, 1]])
    >>> gg.distance(grid, Raster()), gg.distance(grid, Raster(charge="entered"))
    (4, 4)
    """

    def __init__(self, name: str = "cost", moves: Sequence[Move] = EVERY_AXIS, charge: str = "mean") -> None:
        self.name, self.moves, self.charge = name, as_moves(moves), charge
        self._require_settings()

    def weight(self, move: Move, here: Any, there: Any) -> Any:
        entered = getattr(there, self.name)
        if self.charge == "entered":
            return np.where(np.isfinite(entered), entered, np.inf)
        passed = map(here._beside, move.clear) if move.is_long else ()
        costs = [entered, *(getattr(cells, self.name) for cells in (here, *passed))]
        mean, least = reduce(np.add, costs) / len(costs), reduce(np.minimum, costs)
        # A negative cell is passed on as it is, to be refused, where the mean could hide it.
        return np.where(np.isfinite(mean), np.where(least < 0, least, move.length * mean), np.inf)

    def _require_settings(self) -> None:
        if self.charge not in _CHARGES:
            raise InputError(f'charge is "mean" or "entered", not {brief(self.charge)}')
        if not isinstance(self.name, str):
            raise InputError(
                f"name is that of an array in the grid's data, not {brief(self.name)}; "
                "the costs themselves go in Grid.from_costs"
            )
        for move in self.moves if self.charge == "mean" else ():
            if isinstance(move, Portal):
                raise InputError('a Portal can pay only for the cell that it enters; use charge="entered"')
            if move.is_long and not move.clear:
                raise InputError(
                    f"{move} would jump over walls and dear cells for the mean of its two ends; for "
                    "knight's moves that pay for what they cross use moves=SIXTEEN, and for a real jump "
                    'use charge="entered"'
                )

    def _require_fit(self, legend: Legend) -> None:
        self._require_settings()
        if self.name not in legend.numbers:
            has = f"it has {', '.join(legend.numbers)}" if legend.numbers else "build it with Grid.from_costs"
            raise InputError(f"Raster needs numbers in the grid's data[{brief(self.name)}]; {has}")

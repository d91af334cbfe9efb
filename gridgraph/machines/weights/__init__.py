"""Weights: what a rule's `weight` adds to each move from each cell, worked out once with NumPy."""

from __future__ import annotations

from typing import NamedTuple

from gridgraph._util import limits
from gridgraph._util.arrays import AnyArray
from gridgraph.errors import LimitError
from gridgraph.move import Move
from gridgraph.rule import Cost


class Term(NamedTuple):
    """Where to find a move's weight. It is `share` times the sum of two values in one column.

    For the mean of the cell left and the cell entered, that is Term(column, 0, 1, share=0.5).
    """

    column: int
    first_is_entered: int  # 1 for the cell entered, and 0 for the cell left.
    second_is_entered: int
    share: float = 0.5


class Weights(NamedTuple):
    """A raster has one column, which is the grid's own array. Any other rule has a column for each move.

    A value that is infinite or NaN forbids the move.
    """

    values: AnyArray  # [flat cell, column], as float64 or int64. A search reads a cell's columns together.
    terms: dict[Move, Term]
    whole: bool  # Is every weight a whole number?
    has_zero: bool  # Could a weight be 0?

    @property
    def own_bytes(self) -> int:
        """The memory that they take beside the grid's."""
        return self.values.nbytes if self.values.flags.owndata else 0


def require_in_range(largest: Cost, source: str) -> None:
    """Weights are added up in float64, which must neither round a whole number nor overflow."""
    most = limits.MAX_FLOAT_COST if isinstance(largest, int) else limits.MAX_MOVE_COST
    if largest > most:
        raise LimitError(
            f"{source} has {largest:,}, which is past the limit of {most:,} for a weight; "
            "scale the weights down, or use inf for a move that is not allowed"
        )

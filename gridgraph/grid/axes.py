"""A flat grid as a 3-D one with a single level, so that one piece of code serves both."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from gridgraph.grid import Grid


def with_level(offset: tuple[int, ...]) -> tuple[int, ...]:
    """(dr, dc) as (0, dr, dc). An offset that has its level already stays as it is."""
    return (0, *offset)[-3:]


def sides_and_wraps(grid: Grid) -> tuple[tuple[int, ...], tuple[bool, ...]]:
    """For the levels, the rows and the columns: how many there are, and whether they wrap."""
    return (1, *grid.shape)[-3:], (False, *grid.wrap)[-3:]


def shortest_shift(shift: int, side: int, wraps: bool) -> int:
    """The shortest shift along an axis that lands in the same place, or that likewise leaves the grid.

    >>> shortest_shift(9, 10, wraps=True), shortest_shift(99, 10, wraps=False)
    (-1, 10)
    """
    return (shift + side // 2) % side - side // 2 if wraps else max(-side, min(shift, side))

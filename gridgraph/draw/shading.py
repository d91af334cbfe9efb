"""A grid's data in a drawing: numbers as shades of the ground, and masks in colours over it."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from gridgraph._util.arrays import AnyArray, Bools, Floats
from gridgraph.draw import sketch
from gridgraph.errors import InputError, brief
from gridgraph.grid import Grid
from gridgraph.grid.data import checked_data
from gridgraph.grid.kinds import masks_in

Shade = bool | str | AnyArray  # What a user may give as shade=.

# From sand to earth. It darkens steadily, and keeps clear of the colours of routes, walls and masks.
RAMP = ("#fbf7ea", "#ecd9a4", "#d3a961", "#a9733c", "#74462a")
MASK_COLORS = ("#56b4e9", "#cc79a7", "#5fc9a8", "#8f7fd6")
ENTERED_COLORS = (sketch.BROKEN_COLOR, "#7d1f5c", "#00543d", "#3b2a8c")  # Of a route's marks on each mask.
MASK_OPACITY = 0.8

_MOST_SAMPLES = 100_000  # The range of a larger raster is found from a sample.
_OUTLIER_RATIO = 3
_LARGEST = 1e300  # A range with larger ends could overflow.


class Shading(NamedTuple):
    """Numbers for each cell, and the two that get the lightest and the darkest shade."""

    name: str
    values: AnyArray
    low: float
    high: float
    is_clipped: bool  # Are some numbers higher still?

    def depths(self, level: int, block: tuple[int, int]) -> Floats:
        """From 0 to 1 for each block of cells, by its first cell."""
        values = sketch.level_of(self.values, level)[:: block[0], :: block[1]].clip(self.low, self.high)
        depths: Floats = np.nan_to_num(values - self.low) / (self.high - self.low or 1)
        return depths


def shading_of(grid: Grid, shade: Shade = True) -> Shading | None:
    """`shade` names numbers in the grid's data, or is an array of them, or False for none.

    True stands for "cost", or else for the first numbers that the data has.
    """
    names = [name for name, array in grid.data.items() if array.dtype != np.bool_]
    if shade is False or shade is None or (shade is True and not names):
        return None
    if shade is True:
        shade = "cost" if "cost" in names else names[0]
    if not isinstance(shade, str):
        name, values = "", checked_data({"shade": shade}, grid.shape)["shade"].astype(np.float64)
    elif shade in names:
        name, values = shade, grid.data[shade]
    else:
        raise InputError(f"shade={brief(shade)} is not among the numbers in the grid's data, {brief(names)}")
    return Shading(name, values, *_range(values, grid.walls))


def _range(values: AnyArray, walls: Bools) -> tuple[float, float, bool]:
    """That of the open cells, less a few outliers such as a barrier of 9999, which would bleach the rest."""
    shown = (values > -_LARGEST) & (values < _LARGEST) & ~walls
    if not shown.any():
        return 0, 0, False
    numbers = values[shown]
    low, high = float(numbers.min()), float(numbers.max())
    usual = float(np.quantile(numbers[:: len(numbers) // _MOST_SAMPLES + 1], 0.98, method="higher"))
    is_clipped = high - low > _OUTLIER_RATIO * (usual - low) > 0
    return low, usual if is_clipped else high, is_clipped


def ramp_colors(depths: Any) -> Floats:
    """The RGB shade, from 0 to 255, for each depth from 0 to 1."""
    stops, channels = np.linspace(0, 1, len(RAMP)), np.array(list(map(sketch.rgb, RAMP))).T
    return np.stack([np.interp(depths, stops, channel) for channel in channels], axis=-1)


def masks_of(grid: Grid) -> list[tuple[str, str]]:
    """The name and colour of each mask to draw: the first few that have any cells."""
    names = (name for name, mask in masks_in(grid.data).items() if mask.any())
    return list(zip(names, MASK_COLORS, strict=False))


def mask_strengths(grid: Grid, name: str, level: int, block: tuple[int, int]) -> Floats:
    """How strongly a mask shows in each block. It is more than its share, or a thin river would fade away."""
    return np.sqrt(sketch.wall_shares(sketch.level_of(grid.data[name], level), block))

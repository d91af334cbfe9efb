"""Tell a maze's ink from its paper, and cut away the margin with whatever is written there."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from gridgraph._util.arrays import AnyArray, Bools
from gridgraph.errors import InputError
from gridgraph.io.images import brightness, darker_than

# Shares of the way from the paper to the strongest ink.
_INK = 0.4  # Under a half, since smoothing can share a line of one pixel equally between two.
_FAINT = 0.2

_LARGE = 0.4  # Of the height of the highest stroke, or the width of the widest.


class Drawing(NamedTuple):
    """The part of a picture that the maze fills."""

    ink: Bools
    faint: Bools  # The ink, and whatever else is too strong to be paper.
    strength: AnyArray  # 0 for the paper, and 1 for the strongest ink.
    colours: AnyArray  # By [row, col, channel], with 0 to 1 as the picture's range.
    corner: tuple[int, int]  # Its top left pixel in the picture.


def is_mostly_dark(pixels: AnyArray) -> bool:
    """Is the paper likely to be the dark part?"""
    greys = brightness(pixels)
    return bool(greys.mean() < greys.min() / 2 + greys.max() / 2)


def find_drawings(pixels: AnyArray, threshold: float | None, light_walls: bool) -> Iterator[Drawing]:
    """The large strokes with all that they enclose, and then all the ink, in case the walls are dashes."""
    strength = _strength(pixels, light_walls)
    if threshold is None:
        ink, faint = strength >= _INK, strength >= _FAINT
    else:
        ink = faint = darker_than(threshold, pixels) ^ light_walls
    if ink.all() or not ink.any():
        return
    for box, outsiders in _boxes(ink):
        colours = np.atleast_3d(pixels[box] / np.float32(pixels.max()) if threshold is None else 1 * ink[box])
        corner = box[0].start, box[1].start
        yield Drawing(ink[box] & ~outsiders, faint[box] & ~outsiders, strength[box], colours, corner)


def _strength(pixels: AnyArray, light_walls: bool) -> AnyArray:
    greys = brightness(pixels, paper=0 if light_walls else 255).astype(np.float32)
    if not np.isfinite(greys).all():
        raise InputError("the picture has pixels that are not numbers; save the maze as a PNG")
    shades = greys if light_walls else -greys
    weakest, strongest = shades.min(), shades.max()
    if weakest == strongest:
        return np.zeros_like(shades)
    paper = np.median(shades[shades <= (weakest + strongest) / 2])
    strength: AnyArray = (shades - paper) / (strongest - paper)
    return strength


def _boxes(ink: Bools) -> Iterator[tuple[tuple[slice, slice], Bools]]:
    """Boxes around the large strokes and around all, each with the ink that reaches in from outside.

    Two openings cut the outer wall in two. Each side has a long stretch in one of the pieces, and letters and
    arrows are much smaller.
    """
    from scipy import ndimage

    strokes, _ = ndimage.label(ink, np.ones((3, 3)))
    boxes = np.array([(r.start, c.start, r.stop, c.stop) for r, c in ndimage.find_objects(strokes)])
    starts, stops = boxes[:, :2], boxes[:, 2:]
    sizes = stops - starts
    is_large = (sizes >= _LARGE * sizes.max(axis=0)).any(axis=1)
    for chosen in (is_large, np.ones_like(is_large)):
        first, last = starts[chosen].min(axis=0).tolist(), stops[chosen].max(axis=0).tolist()
        is_outside = ((starts < first) | (stops > last)).any(axis=1)
        box = slice(first[0], last[0]), slice(first[1], last[1])
        yield box, np.append(False, is_outside)[strokes[box]]
        if not is_outside.any():
            break

"""What a flat pattern of walls lacks: other symbols, numbers, floors and a frame.

`share` asks for an extreme. With 0 the pattern stays bare, and with 1 it is as full as it can be. With None
a style is chosen at random.
"""

import itertools

import numpy as np
from numpy.random import Generator

from gridgraph._util.arrays import Bools, Bytes, Ints
from gridgraph.grid import Grid
from gridgraph.move import SIX
from gridgraph.problems import Problem
from gridgraph.rules import BreakWalls
from gridgraph.solve import distance_field

_FORMS, _GRADES = ("slope", "snake", "ramp", "bowl"), ("gentle", "steep", "terraces")
RELIEFS = tuple(
    f"{form} {direction} {grade}"
    for grade, form, direction in itertools.product(_GRADES, _FORMS, ("rising", "falling"))
)


def scatter_extras(
    problem: Problem, cells: Bytes, spots: Ints, share: float | None, random: Generator
) -> None:
    """Put the problem's other symbols on some of `spots`, which are in a random order.

    Nothing says whether a symbol is common, as terrain is, or rare, as a fire is. So each case has a style.
    """
    ends = problem.start + problem.goal
    extras = random.permutation([ord(symbol) for symbol in problem.extras if symbol not in ends])
    if not len(extras):
        return
    if random.random() < 0.2:  # They crowd into one corner, far from most cells.
        spots = np.sort(spots)[:: random.choice((1, -1))]
    style = random.random()
    if share is not None:
        symbols = random.choice(extras[:1] if share == 1 else extras, int(share * len(spots)))
    elif style < 0.2:  # An even mixture.
        symbols = random.choice([problem.floor_code, *extras], len(spots))
    elif style < 0.35:  # One of each.
        symbols = extras
    elif style < 0.7:  # A few of a few.
        symbols = np.repeat(extras[:4], random.integers(4, size=len(extras[:4])))
    else:
        some = extras[: random.integers(len(extras)) + 1]
        symbols = random.choice(some, round(random.choice((0.03, 0.1, 0.3, 0.6, 0.9)) * len(spots)))
    cells.flat[spots[: len(symbols)]] = symbols[: len(spots)]
    if share is None and not problem.wall and random.random() < 0.5:
        # Without walls, the last symbol drew the pattern. Any other can as well.
        terrain = np.array([problem.floor_code, *extras], np.uint8)
        renamed = np.arange(256, dtype=np.uint8)
        renamed[terrain] = random.permutation(terrain)
        cells[...] = renamed[cells]


def numbers_for(walls: Bools, low: int, high: int, share: float | None, random: Generator) -> Ints:
    """A map of numbers. Most are high where the pattern has walls, and some are a relief."""
    if share in (0, 1):
        numbers = np.where(walls | bool(share), high, low)
    else:
        # Numbers of the size of a route's length matter most where a cell's number is a time.
        spans = (high - low, high - low, 1, 9, sum(walls.shape), 2 * sum(walls.shape), walls.size)
        span = min(high - low, spans[random.integers(len(spans))])
        numbers = random.integers(span + 1, size=walls.shape)
        if (style := random.random()) < 0.15:
            numbers = walls * span
        elif style < 0.35:
            numbers = relief(random.choice(RELIEFS), walls, 0, span)
        elif style < 0.7:
            numbers = np.where(walls, span - numbers // 2, numbers // random.choice((2, 4)))
        for corner in (0, -1):  # A pattern leaves them open, and solvers often treat them apart.
            if random.random() < 0.5:
                numbers.flat[corner] = random.integers(span + 1)
        numbers += high - span if random.random() < 0.1 else low
    return numbers


def relief(style: str, walls: Bools, low: int, high: int) -> Ints:
    """Numbers that change smoothly, in one of the `RELIEFS`, such as "snake falling steep".

    A gentle one changes by 1 a cell, and starts again when it runs out of numbers. A steep one spans
    them all once, and so has plateaus if they are few. One in terraces has five plateaus.
    """
    form, direction, grade = style.split()
    places = np.indices(walls.shape)
    if form == "slope":
        heights = places.sum(axis=0)
    elif form == "bowl":
        heights = sum(abs(place - side // 2) for place, side in zip(places, walls.shape, strict=True))
    elif form == "snake":  # Through every cell, row by row.
        heights = np.arange(walls.size).reshape(walls.shape)
        heights[..., 1::2, :] = heights[..., 1::2, ::-1].copy()
    else:  # Along the pattern's corridors, whose walls are higher still.
        steps = distance_field(Grid(walls), BreakWalls(0, moves=SIX), ~walls & (places.sum(axis=0) == 0))
        heights = np.nan_to_num(steps, posinf=steps[steps < np.inf].max(initial=0) + 1).astype(np.int64)
    top = max(int(heights.max()), 1)
    if direction == "falling":
        heights = top - heights
    if grade == "terraces":
        heights, top = heights * 5 // (top + 1), 4
    whole, part = divmod(high - low, top)  # Kept apart, since their product may not fit in 64 bits.
    rise = heights % (high - low + 1) if grade == "gentle" else heights * whole + heights * part // top
    numbers: Ints = low + rise
    return numbers


def stacked(walls: Bools, floors: int, random: Generator) -> Bools:
    """Several floors from the pattern of one."""
    stack = np.repeat(walls[None], floors, axis=0)
    if (style := random.random()) < 0.4:  # Every other floor is solid, with one hole at alternate corners.
        stack[1:-1:2] = True
        stack[1:-1:4, -1, -1] = stack[3:-1:4, 0, 0] = False
    elif style < 0.8:  # The walls are shuffled, so a route must climb and descend to get past them.
        stack = random.permutation(stack.ravel()).reshape(stack.shape)
        stack |= random.random(stack.shape) < random.choice((0, 0.2, 0.4)) * walls.any()
    return stack


def framed(walls: Bools, more_gaps: int, random: Generator) -> Bools:
    """The pattern inside a wall with a gap at its end, so that the border is far from most cells."""
    for axis in (0, 1):
        # Make room by dropping lines that repeat the one before, which cuts no corridor. Else the last go.
        repeats = np.flatnonzero(~np.diff(walls, axis=axis).any(axis=1 - axis)) + 1
        walls = np.delete(walls, repeats[-2:] if len(repeats) >= 2 else [-2, -1], axis)
    inside = np.flatnonzero(~walls[-1])
    walls = np.pad(walls, 1, constant_values=True)
    walls[-1, inside[-1:] + 1] = False
    for _ in range(more_gaps):
        side = (walls[0], walls[-1], walls[:, 0], walls[:, -1])[random.integers(4)]
        side[random.integers(len(side))] = False
    return walls

"""Inputs at a problem's limits: the longest routes, the largest answers and the heaviest searches."""

import itertools
from collections.abc import Iterator

from gridgraph._util.arrays import Bools
from gridgraph.checker.inputs.maker import Maker
from gridgraph.checker.inputs.patterns import WINDING, random_walls, thickened, with_barriers
from gridgraph.families import FAMILIES, Shape
from gridgraph.problems import Case

_MOST = 2**31  # Stands for the highest side or K.
_LARGEST_SIDE, _LONGEST_STRIP = 2000, 200_000  # For a problem whose own limits are higher.
# A queue that re-adds on improvement is right, but on a longer zigzag strip its time is quadratic.
_LONGEST_ZIGZAG = 2000
_MIDDLE_SIDE = 330  # Room for a route past 65,535 cells, at a ninth of the cost of 1000 x 1000.
_QUICK_CELLS = 40_000  # Up to here a map can be tuned with many searches.


def extreme_cases(maker: Maker) -> Iterator[Case]:
    """The few that every check must try, the cheapest first."""
    for narrow, turn in itertools.product((1, 2, 3), (1, -1)):
        shape = maker.fit(*(narrow, _LONGEST_STRIP if narrow < 3 else _LONGEST_ZIGZAG)[::turn])
        yield _case(maker, maker.walls("empty" if narrow < 3 else "zigzag", shape), k=0)
        yield _case(maker, maker.walls("solid", shape)) if narrow == 1 else _barred(maker, "empty", shape)
    middle, full = maker.fit(_MIDDLE_SIDE, _MIDDLE_SIDE), maker.fit(_LARGEST_SIDE, _LARGEST_SIDE)
    yield _case(maker, maker.walls("noise", maker.fit(120, 120)))
    for shape in ((40, 150), (150, 40), (150, 150)):
        yield from _tuned(maker, maker.fit(*shape))
    yield _case(maker, maker.walls("zigzag", middle), k=0)
    yield _case(maker, maker.walls("sealed", middle))
    for family in ("solid", "zigzag", "serpentine-vertical", "empty"):
        yield _case(maker, maker.walls(family, full), k=_MOST if family == "solid" else 0)
    yield _case(maker, _goal_walled_in(maker, full))


def large_cases(maker: Maker) -> Iterator[Case]:
    """Every family at full size, and then random maps near each limit."""
    full = maker.fit(_LARGEST_SIDE, _LARGEST_SIDE)
    yield _case(maker, thickened(maker, "serpentine", full, 1 + _budget(maker, full, 0)), k=0)
    yield _case(maker, maker.walls("sealed", full))
    yield _barred(maker, "noise", full)
    yield _case(maker, maker.walls("solid", full), k=sum(full) - 4)
    yield _case(maker, maker.walls("noise", full, 0.38), k=None)
    yield _case(maker, thickened(maker, "maze", full, 2), k=0)
    families = itertools.cycle(FAMILIES)
    for _ in range(max(len(FAMILIES), 4 * _QUICK_CELLS * len(FAMILIES) // (full[0] * full[1]))):
        yield _case(
            maker, maker.walls(next(families), _near_limit(maker, full)), maker.pick((0, None, _MOST))
        )
        yield from _tuned(
            maker, _near_limit(maker, full if full[0] * full[1] <= _QUICK_CELLS else (200, 200))
        )


def _near_limit(maker: Maker, shape: Shape) -> Shape:
    rows, cols = (maker.pick((side, side, side - 1, maker.between(side // 8, side))) for side in shape)
    return maker.fit(rows, cols)


def _tuned(maker: Maker, shape: Shape) -> Iterator[Case]:
    walls = maker.walls(maker.pick(WINDING), shape) if maker.chance(0.3) else random_walls(maker, shape)
    case = maker.furnish(walls, maker.pick((None, _MOST)), scatter=maker.chance(0.5))
    yield from maker.brink(case) if maker.chance(0.5) else maker.tight(maker.passable(case))


def _case(maker: Maker, walls: Bools, k: int | None = _MOST) -> Case:
    case = maker.furnish(walls, k)
    return maker.passable(case) if maker.problem.no_route is None else case


def _budget(maker: Maker, shape: Shape, wanted: int) -> int:
    k = maker.budget(shape, wanted)
    return min(getattr(maker.rule, "k", 0) if k is None else k, sum(shape) // 2)


def _barred(maker: Maker, family: str, shape: Shape) -> Case:
    """It takes the whole of the highest budget."""
    budget = _budget(maker, shape, _MOST)
    walls = maker.walls(family, shape, 0.05 if family == "noise" else None)
    return _case(maker, with_barriers(maker, walls, budget), budget)


def _goal_walled_in(maker: Maker, shape: Shape) -> Bools:
    """A search fills nearly every layer, and has to keep one break for the last step."""
    walls = maker.walls("noise", shape, 0.1)
    walls[:4, :4] = walls[-5:, -5:] = False
    walls[-2:, -2:] = _budget(maker, shape, _MOST) > 0
    return walls

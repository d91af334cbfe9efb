"""Inputs at a problem's limits: the longest routes, the largest answers and the heaviest searches."""

import itertools
import math
from collections.abc import Iterator

from gridgraph._util.arrays import Bools
from gridgraph.checker.inputs.climbing import answer_size, best_designs, has_layers, search_size
from gridgraph.checker.inputs.climbing.designs import Design
from gridgraph.checker.inputs.maker import HIGHEST_K, QUICK_CELLS, Maker
from gridgraph.families import FAMILIES, Shape
from gridgraph.mapmaking.patterns import WINDING, h_tree
from gridgraph.problems import Case

_LARGEST_SIDE, _LONGEST_STRIP = 2000, 200_000  # For a problem whose own limits are higher.
# A solver that queues a cell again whenever its cost improves is right, but takes quadratic time on a zigzag
# strip. On a longer one it would be failed unfairly.
_LONGEST_ZIGZAG = 2000
_MIDDLE_SIDE = 330  # Room for a route past 65,535 cells, at a ninth of the cost of 1000 x 1000.
_QUICK_SIDE = math.isqrt(QUICK_CELLS)
_MOST_3D_CELLS = _LARGEST_SIDE**2
_THICKEST_BREAK = 3  # Thicker walls would leave few corridors.
_CLIMB_FOR_ANSWER, _CLIMB_FOR_WORK = 200, 40  # Calls of the problem's solver, on small maps.
# Families, and the share of their open cells that get other symbols or high numbers.
_FILLED = (("empty", 1), ("zigzag", 1), ("noise", 0.5), ("serpentine", 0.001))


def extreme_cases(maker: Maker) -> Iterator[Case]:
    """The few that every check must try, the cheapest first."""
    for width, length in (1, _LONGEST_STRIP), (2, _LONGEST_STRIP), (3, _LONGEST_ZIGZAG):
        for shape in maker.fit(width, length), maker.fit(length, width):
            yield _case(maker, maker.walls("empty" if width < 3 else "zigzag", shape), k=1)
            yield _case(maker, maker.walls("solid", shape)) if width == 1 else _barred(maker, "empty", shape)
    middle, full = maker.fit(_MIDDLE_SIDE, _MIDDLE_SIDE), maker.fit(_LARGEST_SIDE, _LARGEST_SIDE)
    yield _case(maker, maker.walls("noise", maker.fit(120, 120)))
    for shape in ((40, 150), (150, 40), (150, 150)):
        yield from _tuned(maker, maker.fit(*shape))
    yield _case(maker, maker.walls("zigzag", middle), k=1)
    yield _case(maker, maker.walls("sealed", middle))
    yield from _climbed(maker, middle, full)
    for family in ("solid", "serpentine-vertical", "empty"):
        yield _case(maker, maker.walls(family, full), k=HIGHEST_K if family == "solid" else 1)
    yield from _wide_frontiers(maker, full)
    if maker.problem.extras or maker.problem.values:
        for family, share in _FILLED:
            yield _case(maker, maker.walls(family, middle), share=share)
        yield maker.furnish(maker.walls("empty", full), HIGHEST_K, scatter=True, share=2.5 / math.prod(full))


def _climbed(maker: Maker, middle: Shape, full: Shape) -> Iterator[Case]:
    """The largest answers and the heaviest search that climbing finds."""
    calls = min(_CLIMB_FOR_ANSWER, math.prod(full) // 2)  # A small map has few designs.
    best, second, *_ = best_designs(maker, answer_size, full, calls)
    chosen = [(second, middle), (best, full)]
    if maker.problem.values:  # Whatever its answer, a slope has the most routes that only rise, or only fall.
        slope = Design("empty", maker.floor, maker.wall, maker.wall)
        chosen += [(slope._replace(relief=f"slope {way} steep"), middle) for way in ("rising", "falling")]
    if has_layers(maker):
        heaviest = best_designs(maker, search_size, full, min(_CLIMB_FOR_WORK, calls))[0]
        chosen.append((heaviest._replace(k=HIGHEST_K), full))
    for design, shape in chosen:
        case = maker.valid(design.drawn(maker, shape, _MOST_3D_CELLS // math.prod(shape)))
        yield case if maker.problem.no_route is not None else maker.passable(case)


def _wide_frontiers(maker: Maker, shape: Shape) -> Iterator[Case]:
    """Maps that overflow a queue of fixed size. Their walls are too thick for the lowest K to break."""
    thickness = 1 + min(_budget(maker, shape, 0), _THICKEST_BREAK)
    for top, left in itertools.product((True, False), repeat=2):
        yield _case(maker, h_tree(shape, thickness, top, left), k=0)


def large_cases(maker: Maker) -> Iterator[Case]:
    """Every family at full size, and then random maps near each limit."""
    full = maker.fit(_LARGEST_SIDE, _LARGEST_SIDE)
    yield _case(maker, maker.thickened("serpentine", full, 1 + _budget(maker, full, 0)), k=0)
    yield _case(maker, maker.walls("sealed", full))
    yield _barred(maker, "noise", full)
    yield _case(maker, maker.walls("solid", full), k=sum(full) - 4)
    yield _case(maker, maker.walls("noise", full, 0.38), k=None)
    yield _case(maker, maker.thickened("maze", full, 2), k=0)
    cells = full[0] * full[1]
    tunable = full if cells <= QUICK_CELLS else (_QUICK_SIDE, _QUICK_SIDE)
    # Each family once, and more often the smaller the problem's maps are.
    rounds = max(len(FAMILIES), 4 * QUICK_CELLS * len(FAMILIES) // cells)
    for family in itertools.islice(itertools.cycle(FAMILIES), rounds):
        walls = maker.walls(family, _near_limit(maker, full))
        yield _case(maker, walls, maker.pick((0, None, HIGHEST_K)), share=None)
        yield from _tuned(maker, _near_limit(maker, tunable))


def _near_limit(maker: Maker, shape: Shape) -> Shape:
    rows, cols = (maker.pick((side, side, side - 1, maker.between(side // 8, side))) for side in shape)
    return maker.fit(rows, cols)


def _tuned(maker: Maker, shape: Shape) -> Iterator[Case]:
    """Random cases in which one more wall, or one less break, changes the answer."""
    walls = maker.walls(maker.pick(WINDING), shape) if maker.chance(0.3) else maker.random_walls(shape)
    case = maker.furnish(walls, maker.pick((None, HIGHEST_K)), scatter=maker.chance(0.5))
    yield from (
        maker.around_last_route(case) if maker.chance(0.5) else maker.with_least_k(maker.passable(case))
    )


def _case(maker: Maker, walls: Bools, k: int | None = HIGHEST_K, share: float | None = 0) -> Case:
    """A case with as many floors as can be. Other symbols would spoil its pattern, so it has few."""
    for tried in share, 1, None:  # But a route may need them, as light needs mirrors.
        case = maker.furnish(walls, k, share=tried, floors=_MOST_3D_CELLS // walls.size)
        if maker.problem.no_route is not None:
            break
        if maker.cost(case := maker.passable(case)) is not None:
            break
    return case


def _budget(maker: Maker, shape: Shape, wanted: int) -> int:
    """How many walls may be broken when K is as near to `wanted` as it can be, up to what the map can use."""
    k = None if maker.k_is_limit else maker.budget(shape, wanted)
    return min(getattr(maker.rule, "k", 0) if k is None else k, sum(shape) // 2)


def _barred(maker: Maker, family: str, shape: Shape) -> Case:
    """A case with so many barriers that its route needs the whole of the highest budget."""
    budget = _budget(maker, shape, HIGHEST_K)
    walls = maker.walls(family, shape, 0.05 if family == "noise" else None)
    return _case(maker, maker.with_barriers(walls, budget), budget)

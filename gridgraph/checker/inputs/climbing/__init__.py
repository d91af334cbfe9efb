"""Hill climbing over designs, for the largest answer or the heaviest search that a problem allows.

Designs are scored on a small map with the problem's own solver. The best are ranked again on a larger one,
which tells an answer that grows with the area from one that grows with the side.
"""

import itertools
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from gridgraph.checker.inputs.climbing.designs import TEXTURES, Design
from gridgraph.checker.inputs.fillings import RELIEFS
from gridgraph.checker.inputs.maker import HIGHEST_K, Maker, magnitude
from gridgraph.families import FAMILIES, Shape
from gridgraph.problems import Case
from gridgraph.rule import defines
from gridgraph.solve import state_fields

Score = Callable[[Maker, Case], float]

_SMALL_SIDE, _LARGER_SIDE, _SMALL_FLOORS = 20, 80, 5
_PERIOD = 12  # Sides that differ by a multiple of this cut most patterns at the same place.
_FINALISTS = 6
_MOST_LAYERS = 12  # A higher K adds work in the same way, and is slow to count.
_POINTS = tuple(itertools.product((0, 0.5, 1), repeat=2))


def answer_size(maker: Maker, case: Case) -> float:
    size = magnitude(maker.cost(case))
    return -1 if size is None else size


def search_size(maker: Maker, case: Case) -> float:
    """How many (cell, state) pairs Dijkstra's search settles. It is -1 where they cannot be counted."""
    problem = maker.problem
    if problem.map_fault(case) or not (question := problem.question(case)):
        return -1
    if not maker.k_is_limit:
        case = case._replace(k=maker.budget(case.grid.shape, min(case.k or 0, _MOST_LAYERS)))
    if (cost := problem.cost(case)) is None and problem.no_route is None:
        return -1
    fields = state_fields(case.grid, problem.source_for(case), question[0], limit=cost)
    return sum(int(np.isfinite(field).sum()) for field in fields.values())


def has_layers(maker: Maker) -> bool:
    """Can `search_size` tell maps apart? With one state, no map is heavier than an open one."""
    problem = maker.problem
    if problem.rule is None or defines(maker.rule, "successors"):
        return False
    sample = maker.furnish(maker.walls("noise", maker.fit(8, 8)), k=2)
    return problem.allows(sample) and 1 < len(problem.table_for(sample).states) <= 100


def best_designs(maker: Maker, score: Score, full: Shape, calls: int) -> list[Design]:
    """The best design of each of a few families, the best first. About `calls` maps are scored."""
    small, larger = (_like(maker, full, side) for side in (_SMALL_SIDE, _LARGER_SIDE))
    scores: dict[Design, float] = {}

    def try_out(design: Design) -> None:
        if design not in scores:
            scores[design] = score(maker, design.drawn(maker, small, _SMALL_FLOORS))

    def leaders() -> list[Design]:
        by_family: dict[str, Design] = {}
        for design in sorted(scores, key=scores.__getitem__, reverse=True):
            by_family.setdefault(design.family, design)
        return list(by_family.values())[:_FINALISTS]

    choices = _choices(maker)
    for design in itertools.islice(_first_designs(maker, choices), max(calls // 2, _FINALISTS)):
        try_out(design)
    for _ in range(calls - len(scores)):
        parent = leaders()[min(maker.pick((0, 0, 0, 1, 1, 2, 3)), len(leaders()) - 1)]
        fields = [maker.pick(list(choices)) for _ in range(maker.pick((1, 1, 2, 3)))]
        try_out(parent._replace(**{field: maker.pick(choices[field]) for field in fields}))
    return sorted(
        leaders(), key=lambda design: -score(maker, maker.valid(design.drawn(maker, larger, _SMALL_FLOORS)))
    )


def _like(maker: Maker, full: Shape, least: int) -> Shape:
    """A shape with sides of about `least`, on which a pattern ends as it does on the full one."""
    rows, cols = (min(side, least + (side - least) % _PERIOD) for side in full)
    return maker.fit(rows, cols)


def _choices(maker: Maker) -> dict[str, Sequence[Any]]:
    """What each field of a design may be, for the fields that matter to this problem."""
    problem = maker.problem
    others = [ord(symbol) for symbol in problem.extras if symbol not in problem.start + problem.goal]
    common = [code for code in others if problem.count_bounds.get(chr(code), (0, None))[1] is None]
    cells = list(dict.fromkeys([maker.floor, maker.wall, *common[:4], *common[-2:]]))
    if problem.values:
        cells.append(maker.open_values(maker.fit(HIGHEST_K, HIGHEST_K))[1])
    rare = [((code, point),) for code in others[:4] for point in _POINTS]
    choices: dict[str, Sequence[Any]] = {
        "family": list(FAMILIES),
        "passage": [cell for cell in cells if cell != problem.wall_code],
        "barrier": cells,
        "accent": cells,
        "texture": TEXTURES,
        "thickness": (1, 2, 3, 4),
        "width": (1, 2, 3),
        "relief": (None, *RELIEFS) if problem.values else (),
        "start": _POINTS if maker.movable[0] else (),
        "goal": _POINTS if maker.movable[1] else (),
        "rare": [(), *rare, *(maker.pick(rare) + maker.pick(rare) for _ in rare)],
        "framed": (False, True) if problem.rule is None else (),
        "k": (0, 1, HIGHEST_K) if problem.k else (),
        "seed": range(1000) if problem.floors else (),
    }
    return {field: values for field, values in choices.items() if len(values) > 1}


def _first_designs(maker: Maker, choices: dict[str, Sequence[Any]]) -> Iterator[Design]:
    """Where the climb starts. Some changes pay only together, as thick walls and stepping stones do."""
    plain = Design("zigzag", maker.floor, maker.wall, maker.wall, framed=maker.may_escape)
    plain = plain._replace(k=HIGHEST_K if maker.k_is_limit else 1, seed=maker.between(0, 999))
    for family in dict.fromkeys(["zigzag", "serpentine", *FAMILIES]):
        yield plain._replace(family=family)
    for role in "passage", "barrier":
        for cell in choices.get(role, ()):
            yield plain._replace(family="serpentine")._replace(**{role: cell})
    for style, family in itertools.product(choices.get("relief", ()), ("empty", "serpentine")):
        yield plain._replace(family=family, relief=style)
    for texture, thickness in itertools.product(("0", "01/11", "01/10", "011/111/111"), (1, 2, 3, 5)):
        yield plain._replace(family="serpentine", texture=texture, thickness=thickness)
    for width, family in itertools.product((2, 3), ("serpentine", "zigzag")):
        yield plain._replace(family=family, width=width, thickness=width)
    while True:
        fields = [field for field in choices if maker.chance(0.5)]
        yield plain._replace(**{field: maker.pick(choices[field]) for field in fields})

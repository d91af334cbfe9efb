"""Each puzzle's model against plain Python, from the text of a real-sized input to its answer."""

from collections.abc import Callable, Iterator
from functools import partial
from inspect import getsource, isfunction
from statistics import geometric_mean
from timeit import timeit
from types import ModuleType
from typing import Any, NamedTuple

import numpy as np

from benchmarks.puzzles import harder, inputs, models, plain
from benchmarks.puzzles.harder import inputs as harder_inputs
from benchmarks.puzzles.harder import models as harder_models
from benchmarks.puzzles.harder import plain as harder_plain
from benchmarks.timing import best_time, figure

SIDES = {
    "aoc_2016_24": 181,
    "aoc_2018_22": 750,
    "aoc_2019_18": 81,
    "aoc_2019_20": 115,
    "aoc_2021_15": 100,
    "aoc_2022_12": 140,
    "aoc_2023_17": 141,
    "aoc_2023_21": 131,
    "aoc_2024_16": 141,
    "aoc_2024_18": 71,
    "aoc_2024_20": 141,
    "leetcode_542": 100,
    "leetcode_778": 50,
    "leetcode_934": 100,
    "leetcode_994": 10,
    "leetcode_1210": 100,
    "leetcode_1368": 100,
    "leetcode_3286": 50,
    "leetcode_3341": 50,
    "boj_4179": 1000,
    "boj_4485": 125,
    "boj_6593": 30,
    "boj_2151": 50,
    "boj_9376": 99,
    "boj_16954": 8,
    "boj_17836": 100,
    "boj_14923": 1000,
    "atcoder_abc176_d": 1000,
    "atcoder_abc184_e": 2000,
    "atcoder_abc213_e": 500,
    "cses_labyrinth": 1000,
    "cses_monsters": 1000,
}
HEADER = ("problem", "side", "ms", "plain Python's ms", "ratio", "worst input", "compiling, ms")
_INPUTS_EACH = 3
_LONG_SECONDS = 3  # A problem gets no more inputs after plain Python has taken this long on one.
_SMALL_SIDE = 7


class Puzzle(NamedTuple):
    side: int
    make_input: Callable[[np.random.Generator, int], str]
    model: Callable[..., Any]
    plain: Callable[..., Any]

    @property
    def compiles(self) -> bool:
        return isfunction(self.model) and "gg.compiled(" in getsource(self.model)


def _gather(sides: dict[str, int], *modules: ModuleType) -> dict[str, Puzzle]:
    return {
        name: Puzzle(side, *(getattr(module, name) for module in modules)) for name, side in sides.items()
    }


WELL_KNOWN = _gather(SIDES, inputs, models, plain)
HARDER = _gather(harder.SIDES, harder_inputs, harder_models, harder_plain)


def comparable(answer: Any) -> Any:
    """An answer without the letters of its route, since any shortest route is right."""
    return answer.split("\n")[:2] if isinstance(answer, str) and answer.startswith("YES") else answer


def rows(puzzles: dict[str, Puzzle], seed: int, match: str) -> Iterator[list[str]]:
    """A model that compiles its rule does so first, on a small input, and that time is given apart."""
    for name, puzzle in puzzles.items():
        if match not in name:
            continue
        draw, times = np.random.default_rng(seed), []
        small = puzzle.make_input(np.random.default_rng(seed), _SMALL_SIDE)
        first_ms = 1000 * timeit(partial(puzzle.model, small), number=1) if puzzle.compiles else None
        for _ in range(_INPUTS_EACH):
            text = puzzle.make_input(draw, puzzle.side)
            ours, theirs = (best_time(partial(solve, text)) for solve in (puzzle.model, puzzle.plain))
            if comparable(ours.answer) != comparable(theirs.answer):
                raise SystemExit(f"{name}: gridgraph says {ours.answer} and plain Python {theirs.answer}")
            times.append((ours.seconds * 1000, theirs.seconds * 1000))
            if theirs.seconds > _LONG_SECONDS:
                break
        ours_ms, theirs_ms = map(geometric_mean, zip(*times, strict=True))
        ratio, compiling = f"{figure(theirs_ms / ours_ms)}x", figure(first_ms) if first_ms else ""
        worst = f"{figure(min(theirs / ours for ours, theirs in times))}x"
        yield [name, str(puzzle.side), figure(ours_ms), figure(theirs_ms), ratio, worst, compiling]

"""Each model of models.py against plain Python, from the text of a real-sized input to its answer."""

from collections.abc import Iterator
from functools import partial
from statistics import geometric_mean
from typing import Any

import numpy as np

from benchmarks.puzzles import inputs, models, plain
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
_INPUTS_EACH = 3


def comparable(answer: Any) -> Any:
    """An answer without the letters of its route, since any shortest route is right."""
    return answer.split("\n")[:2] if isinstance(answer, str) and answer.startswith("YES") else answer


def rows(seed: int, match: str) -> Iterator[list[str]]:
    """For each problem: its side, each side's milliseconds, and the ratio."""
    for name, side in SIDES.items():
        if match not in name:
            continue
        draw, times = np.random.default_rng(seed), []
        for _ in range(_INPUTS_EACH):
            text = getattr(inputs, name)(draw, side)
            ours, theirs = (best_time(partial(getattr(module, name), text)) for module in (models, plain))
            if comparable(ours.answer) != comparable(theirs.answer):
                raise SystemExit(f"{name}: gridgraph says {ours.answer} and plain Python {theirs.answer}")
            times.append((ours.seconds * 1000, theirs.seconds * 1000))
        ours_ms, theirs_ms = map(geometric_mean, zip(*times, strict=True))
        yield [name, str(side), figure(ours_ms), figure(theirs_ms), f"{figure(theirs_ms / ours_ms)}x"]

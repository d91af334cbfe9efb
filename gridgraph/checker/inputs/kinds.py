"""The inputs of a check, kind by kind. Each is valid for the problem, and follows from the seed."""

import itertools
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from gridgraph.checker.inputs.breeding import varied_cases, with_detours
from gridgraph.checker.inputs.extremes import extreme_cases, large_cases
from gridgraph.checker.inputs.hunt import separating_cases
from gridgraph.checker.inputs.maker import HIGHEST_K, Maker
from gridgraph.checker.trial import SMALL_CELLS, Trial, make_trial
from gridgraph.families import FAMILIES
from gridgraph.mapmaking.patterns import THICKENABLE
from gridgraph.problems import Case, Problem

_PATIENCE = 300  # After this many repeated or invalid cases in a row, a kind has nothing more to give.
_MOST_CASES, _UNSTATED_CASES = 200, 20  # In one input; and if the problem sets no limit.
_RECENT_CASES = 12  # An input's earlier cases are some of these, and once in so many it is as full as can be.
_PLAIN_SHARE, _MOST_DROPPED = 0.3, 8  # Of all cases; and in a row.
_COST_OF_DROPPING = 0.6  # As a part of one input of the quota, because the case took time to make.
_TINY_BITS = 9  # A tiny map of more cells than this repeats its pattern of walls.


class InputKind(NamedTuple):
    """One way to make inputs, and how many of them a check tries."""

    name: str
    cases: Callable[[Maker], Iterator[Case]]
    number: int
    scales: bool  # Is that number multiplied by the effort, which is higher for a quicker language?
    share: float | None  # The part of the time budget by which it must end. None always runs in full.
    least: int = 1  # So many run however small the budget is, because a pass must rest on something.
    selective: bool = False  # Are cases dropped so that most need what is special about the problem?

    def quota(self, effort: int) -> int:
        return self.number * (effort if self.scales else 1)

    def trials(self, problem: Problem, seed: int, effort: int, seen: set[int]) -> Iterator[Trial]:
        """`seen` holds the hashes of earlier inputs, and gains those of these."""
        misses, left = 0, float(self.quota(effort))
        maker, made = Maker(problem, [seed, *self.name.encode()]), list[Case]()
        selection = _Selection(maker)
        for case in self.cases(maker):
            if self.selective and selection.drops(case):
                left -= _COST_OF_DROPPING
                continue
            misses += 1
            if (trial := make_trial(problem, case)) and hash(trial.input) not in seen:
                seen.add(hash(trial.input))
                misses, left = 0, left - 1
                if problem.cases:
                    made.append(case)
                    trial = make_trial(problem, *_earlier_cases(maker, made), case) or trial
                yield trial
            if left <= 0 or misses > _PATIENCE:
                return


class _Selection:
    """Keeps plain cases a minority. A long run of them is only thinned, since there may be no others."""

    def __init__(self, maker: Maker) -> None:
        self.maker = maker
        self.plain = self.special = self.dropped = 0

    def drops(self, case: Case) -> bool:
        if not (self.maker.problem.is_quick(case) and self.maker.problem.allows(case)):
            return False
        if not self.maker.is_plain(case):
            self.special, self.dropped = self.special + 1, 0
            return False
        is_hopeless = not self.special and self.plain >= _MOST_DROPPED
        has_enough = self.plain > _PLAIN_SHARE * (self.plain + self.special)
        if has_enough and not is_hopeless and self.dropped < _MOST_DROPPED:
            self.dropped += 1
            return True
        self.plain, self.dropped = self.plain + 1, 0
        return False


def _earlier_cases(maker: Maker, made: list[Case]) -> list[Case]:
    """Cases to put before the last one made, to catch whatever a solver forgets to reset."""
    most = min((maker.problem.cases or (1, 1))[1] or _UNSTATED_CASES, _MOST_CASES) - 1
    recent = made[-_RECENT_CASES:]
    if len(made) % _RECENT_CASES == 0 and all(case.size <= SMALL_CELLS for case in recent):
        return [maker.pick(recent) for _ in range(most)]
    return [maker.pick(recent) for _ in range(min(maker.pick((0, 0, 1, 1, 2)), most))]


def tiny_cases(maker: Maker) -> Iterator[Case]:
    """Each of the smallest shapes empty and solid, and then every map of those shapes."""
    sides = itertools.product(range(1, 5), repeat=2)
    shapes = sorted({maker.fit(*pair) for pair in sides}, key=lambda shape: (shape[0] * shape[1], shape))
    for shape, solid in itertools.product(shapes[:9], (False, True)):
        yield maker.furnish(np.full(shape, solid), k=0)
    for shape in shapes[:3]:
        yield maker.furnish(np.zeros(shape, np.bool_), k=HIGHEST_K)
    for shape in shapes:
        patterns = 2 ** min(shape[0] * shape[1], _TINY_BITS)
        for pattern in maker.random.permutation(patterns).tolist():
            bits = (pattern >> np.arange(_TINY_BITS)) & 1
            yield maker.furnish(np.resize(bits == 1, shape), scatter=True)


def _shaped_cases(maker: Maker) -> Iterator[Case]:
    """Named shapes, routes that must double back, and exactly K and K + 1 obstacles."""
    while True:
        for family in FAMILIES:
            case = maker.furnish(maker.walls(family, maker.shape(3, 15)), scatter=maker.chance(0.3))
            yield from maker.with_least_k(maker.passable(case) if maker.problem.no_route is None else case)
        for family in THICKENABLE:
            walls = maker.thickened(family, maker.shape(7, 24), maker.between(2, 4))
            yield from maker.with_least_k(maker.furnish(maker.with_barriers(walls, maker.between(0, 2))))
        for k in (None, HIGHEST_K):
            yield from _barrier_courses(maker, k)
        for _ in range(4):
            yield from maker.with_least_k(maker.furnish(maker.carved_walk(maker.shape(4, 12)), k=HIGHEST_K))
            yield with_detours(maker, maker.passable(maker.random_case(4, 9)), steps=60)


def _barrier_courses(maker: Maker, wanted: int | None) -> Iterator[Case]:
    """Maps just long enough to hold as many barriers as the budget allows, and one more."""
    k = maker.budget(maker.fit(40, 40), wanted)
    budget = min(getattr(maker.rule, "k", 1) if k is None else k, 70)
    shape = maker.fit(*maker.either_way(maker.between(3, 6) + budget, 2 * budget + 5))
    for count in (budget, budget + 1):
        walls = maker.with_barriers(maker.walls("empty", shape), count)
        yield maker.furnish(walls, None if k is None else budget)


def _random_cases(maker: Maker) -> Iterator[Case]:
    varied = varied_cases(maker)
    for low, high in itertools.cycle([(2, 6), (3, 8), (4, 10), (3, 8), (5, 12), (8, 20), (4, 10), (12, 45)]):
        yield maker.random_case(low, high)
        if not maker.knows_the_rule:
            yield next(varied)
            if high >= 20:
                yield maker.passable(maker.furnish(maker.cluttered_corridor(maker.shape(14, 24))))


def sample_trials(problem: Problem) -> list[Trial]:
    """A few small inputs that differ only in their cells, with as many different answers as can be found."""
    maker = Maker(problem, 0)
    shape = maker.fit(4, 5)
    by_answer: dict[str, list[Trial]] = {}
    for _ in range(30):
        for case in maker.around_last_route(maker.furnish(maker.random_walls(shape), k=0)):
            if trial := make_trial(problem, case):
                by_answer.setdefault(trial.expected, []).append(trial)
    by_turns = itertools.chain.from_iterable(itertools.zip_longest(*by_answer.values()))
    return list(filter(None, by_turns))[:8]


KINDS = (
    InputKind("tiny", tiny_cases, 28, scales=True, share=0.12, least=16),
    InputKind("separating", separating_cases, 64, scales=True, share=0.3, least=56),
    InputKind("shaped", _shaped_cases, 56, scales=True, share=0.42, least=16, selective=True),
    InputKind("random", _random_cases, 240, scales=True, share=0.6, least=24, selective=True),
    InputKind("extreme", extreme_cases, 40, scales=False, share=None),
    InputKind("large", large_cases, 24, scales=True, share=1),
)

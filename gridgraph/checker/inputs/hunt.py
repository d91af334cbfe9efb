"""Look for inputs on which a mistake shows. A model runs far faster than a solver can be started."""

import itertools
from collections.abc import Callable, Iterator, Sequence

from gridgraph.checker.inputs.maker import Maker
from gridgraph.checker.inputs.witnesses import witnesses
from gridgraph.checker.mistakes.graph import TrialGraph
from gridgraph.checker.mistakes.known import known_mistakes
from gridgraph.checker.mistakes.mistake import Model, exposes
from gridgraph.checker.trial import Trial, make_trial
from gridgraph.problems import Case

_MOST_CELLS = 150  # The models are plain Python, and slow on more.
_TRIES_PER_MODEL, _MOST_TRIES = 40, 240  # For one mistake.


def separating_cases(maker: Maker) -> Iterator[Case]:
    """Cases that tell a right solver from a known mistake: the stored ones, and then new ones."""
    examples = [case for case in witnesses(maker) if make_trial(maker.problem, case)]
    yield from examples
    # A mistake with many models depends on the order of a search, and is the least likely to show by luck.
    subtle_first = sorted((mistake.models for mistake in known_mistakes(maker.problem)), key=len)[::-1]
    hunts = [
        hunt(maker, exposing(maker, models), examples, min(_TRIES_PER_MODEL * len(models), _MOST_TRIES))
        for models in subtle_first
        if models
    ]
    for finds in itertools.zip_longest(*hunts):
        yield from (trial.case for trial in finds if trial)


def hunt(
    maker: Maker, is_wanted: Callable[[TrialGraph], bool], near: Sequence[Case], tries: int
) -> Iterator[Trial]:
    """New trials that are wanted. Many tries mutate a case of `near`, and after a find, most do."""
    found, seen = list(near), set(map(maker.problem.write, near))
    for _ in range(tries):
        mutates = found and maker.chance(0.7 if len(found) > len(near) else 0.4)
        case = maker.mutate(maker.pick(found)) if mutates else maker.random_case(1, maker.pick((4, 6, 8)))
        is_affordable = case.size <= _MOST_CELLS and maker.problem.is_quick(case)
        if not is_affordable or (text := maker.problem.write(case)) in seen:
            continue
        seen.add(text)
        if (trial := make_trial(maker.problem, case)) and is_wanted(TrialGraph(trial)):
            found.append(case)
            yield trial


def exposing(maker: Maker, models: Sequence[Model]) -> Callable[[TrialGraph], bool]:
    """A test for `hunt`: does a model, picked afresh each time, get the trial wrong?"""
    return lambda graph: exposes(maker.pick(models), graph)

"""Look for inputs on which a mistake shows. A model runs far faster than a solver can be started."""

from collections.abc import Iterator, Sequence

from gridgraph.checker.inputs.maker import Maker
from gridgraph.checker.inputs.patterns import random_case
from gridgraph.checker.mistakes.known import Model, predict
from gridgraph.checker.mistakes.searches import TrialGraph
from gridgraph.checker.trial import Trial, make_trial
from gridgraph.problems import Case

_MOST_CELLS = 150  # The models are plain Python, and slow on more.


def hunt(maker: Maker, models: Sequence[Model], examples: Sequence[Case], tries: int) -> Iterator[Trial]:
    """New trials that one of the models gets wrong. Most tries mutate an example or an earlier find."""
    found, seen = list(examples), set(map(maker.problem.write, examples))
    for _ in range(tries):
        near = found and maker.chance(0.7)
        case = maker.mutate(maker.pick(found)) if near else random_case(maker, 1, maker.pick((4, 6, 8)))
        trial = make_trial(maker.problem, case) if case.size <= _MOST_CELLS else None
        if trial is None or trial.input in seen:
            continue
        seen.add(trial.input)
        if predict(maker.pick(models), TrialGraph(maker.problem, trial)) != trial.expected:
            found.append(case)
            yield trial

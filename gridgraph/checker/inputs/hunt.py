"""Search in-process for inputs on which a mistake shows, so that a solver's runs go to those."""

from collections.abc import Iterator, Sequence

from gridgraph.checker.inputs.maker import Maker
from gridgraph.checker.inputs.patterns import random_case
from gridgraph.checker.mistakes.known import Model
from gridgraph.checker.mistakes.searches import Walk
from gridgraph.checker.trial import Trial, make_trial
from gridgraph.checker.verdicts import Verdict
from gridgraph.problems import Case

_LARGEST = 150  # Cells. The models are plain Python.


def predict(model: Model, walk: Walk) -> str | Verdict | None:
    """What a solver with this mistake would print, or how it would fail."""
    prediction = model(walk)
    return prediction if isinstance(prediction, Verdict) else walk.problem.output(prediction)


def hunt(maker: Maker, models: Sequence[Model], leads: Sequence[Case], tries: int) -> Iterator[Trial]:
    """New trials that fool one of the models. Those near an earlier find or a lead are the likeliest."""
    found, seen = list(leads), set(map(maker.problem.write, leads))
    for _ in range(tries):
        near = found and maker.chance(0.7)
        case = maker.mutate(maker.pick(found)) if near else random_case(maker, 1, maker.pick((4, 6, 8)))
        trial = make_trial(maker.problem, case) if case.size <= _LARGEST else None
        if trial is None or trial.input in seen:
            continue
        seen.add(trial.input)
        if predict(maker.pick(models), Walk(maker.problem, trial)) != trial.expected:
            found.append(case)
            yield trial

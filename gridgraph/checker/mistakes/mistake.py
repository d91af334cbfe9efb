"""Mistake: a name, advice, and models. A model gives what a solver with that mistake would find."""

import itertools
from collections.abc import Callable, Iterable, Sequence
from enum import Enum, auto
from functools import partial
from typing import Any, NamedTuple

from gridgraph.checker.inputs.maker import Maker
from gridgraph.checker.mistakes.graph import TrialGraph
from gridgraph.checker.verdicts import Verdict
from gridgraph.formulation.examples.searches import TooMuchWorkError
from gridgraph.problems import Case

EITHER = (False, True)


class Unsure(Enum):
    """A prediction that is not one exact output."""

    ANYTHING = auto()
    WRONG_ANSWER = auto()
    SAME_FAILURE = auto()  # Whatever this solver does when it finds no route, which is not what it should.


class AnyOf(frozenset[Any]):
    """The results of a model that leaves its ties open."""


class Diagnosis(NamedTuple):
    name: str
    advice: str  # With the grounds for it.


# It gives what `Problem.solve` would, such as a cost or None, or else a Verdict, an Unsure or an AnyOf.
Model = Callable[[TrialGraph], Any]


class Mistake(NamedTuple):
    """A mistake has one model for each way of making it, such as each order of the moves."""

    name: str
    advice: str
    models: Sequence[Model]
    probes: Callable[[Maker], Iterable[Case]] = lambda maker: ()  # Where random maps would not show it.


def each(model: Callable[..., Any], **options: Sequence[Any]) -> list[Model]:
    """The model with every combination of these options."""
    choices = itertools.product(*options.values())
    return [partial(model, **dict(zip(options, choice, strict=True))) for choice in choices]


def predict(model: Model, graph: TrialGraph) -> set[str | Verdict | Unsure]:
    """What a solver with this mistake may print, or how it may fail. The trial has one distinct case."""
    try:
        found = model(graph)
    except TooMuchWorkError:
        return {Unsure.ANYTHING}
    return {_as_outcome(one, graph) for one in (found if isinstance(found, AnyOf) else [found])}


def _as_outcome(found: Any, graph: TrialGraph) -> str | Verdict | Unsure:
    if isinstance(found, Verdict | Unsure):
        return found
    outputs = [graph.problem.output(found, number) for number in range(1, len(graph.trial.cases) + 1)]
    return Unsure.SAME_FAILURE if None in outputs else "\n".join(map(str, outputs))


def exposes(model: Model, graph: TrialGraph) -> bool:
    """Is a solver with this mistake sure to fail on this trial?"""
    return predict(model, graph).isdisjoint((graph.trial.expected, Unsure.ANYTHING))


def is_number(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)

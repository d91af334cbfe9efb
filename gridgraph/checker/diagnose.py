"""Name a mistake, but only one whose model gives the solver's own outputs."""

import itertools
from collections.abc import Iterable, Sequence
from contextlib import closing
from typing import NamedTuple

from gridgraph.checker.inputs.hunt import hunt, predict
from gridgraph.checker.inputs.kinds import tiny_cases
from gridgraph.checker.inputs.maker import Maker
from gridgraph.checker.inputs.patterns import random_case
from gridgraph.checker.inputs.witnesses import witnesses
from gridgraph.checker.judge import Judge, Result
from gridgraph.checker.mistakes.known import Mistake, Model, has_every_order, known_mistakes
from gridgraph.checker.mistakes.searches import Walk
from gridgraph.checker.trial import SMALL, Trial, make_trial
from gridgraph.checker.verdicts import EXHAUSTED, Verdict

_HUNTED, _TINY, _RANDOM = 8, 8, 16  # Probes of each kind.
_TRIES = 250


class Diagnosis(NamedTuple):
    name: str
    advice: str
    evidence: int  # The number of inputs on which the model and the solver agreed.

    @property
    def grounds(self) -> str:
        return f"(A model of this mistake matched the solver on all {self.evidence} inputs compared.)"


def diagnose(judge: Judge, failures: Sequence[Result], seed: int, deadline: float) -> Diagnosis | None:
    """The first failure is the shrunk one. There is no diagnosis unless every probe ran by the deadline."""
    failures = [failure for failure in failures if failure.trial.case.size <= SMALL]
    if not failures or failures[0].verdict == Verdict.OUTPUT_LIMIT:
        return None
    maker = Maker(judge.problem, seed)
    suspects = known_mistakes(judge.problem, maker.rule)
    for failure in failures:
        suspects = _consistent(suspects, judge, failure, failures[0])
    chatty = all(map(_has_extra_output, failures))
    if not suspects and not chatty:
        return None
    probes = _probes(maker, suspects, failures)
    results = []
    with closing(judge.in_haste().run_all(probes, deadline)) as runs:
        for result in runs:
            results.append(result)
            suspects = _consistent(suspects, judge, result, failures[0])
            chatty = chatty and (result.verdict == Verdict.PASSED or _has_extra_output(result))
            if not suspects and not chatty:
                return None
    if len(results) < len(probes):
        return None
    evidence = len({result.trial.input for result in (*failures, *results)})
    if chatty:
        advice = "The right answer is there, but so is other output. Print debugging to standard error."
        return Diagnosis("extra-output", advice, evidence)
    return Diagnosis(suspects[0].name, suspects[0].advice, evidence)


def _has_extra_output(result: Result) -> bool:
    words = result.run.output.split()
    around = len(words) > 1 and (result.trial.accepts(words[-1]) or result.trial.accepts(words[0]))
    return around and result.verdict == Verdict.WRONG_ANSWER


def _observed(result: Result) -> str | Verdict:
    if result.verdict in (Verdict.PASSED, Verdict.WRONG_ANSWER):
        return result.run.output.strip()
    return Verdict.TIME_LIMIT if result.verdict in EXHAUSTED else result.verdict


def _consistent(suspects: list[Mistake], judge: Judge, result: Result, first: Result) -> list[Mistake]:
    """The suspects that are left, each with the models that predicted this result."""
    walk, observed = Walk(judge.problem, result.trial), _observed(result)
    matching: set[str | Verdict | None] = {observed}
    # A problem that promises a route has no output for finding none, so the solver's own will do.
    if result.verdict != Verdict.PASSED and observed in ("-1", _observed(first)):
        matching.add(None)
    narrowed = (
        suspect._replace(models=[model for model in suspect.models if predict(model, walk) in matching])
        for suspect in suspects
    )
    return [suspect for suspect in narrowed if suspect.models]


def _probes(maker: Maker, suspects: list[Mistake], failures: Sequence[Result]) -> list[Trial]:
    """Inputs that each suspect gets wrong, which test it hardest, and others that it may get right."""
    problem, leads = maker.problem, [failure.trial.case for failure in failures]
    hunts = (hunt(maker, suspect.models, leads, _TRIES) for suspect in suspects)
    hunted = [trial for found in hunts for trial in itertools.islice(found, _HUNTED)]
    others = (
        *itertools.islice(tiny_cases(maker), _TINY),
        *(maker.mutate(leads[0]) for _ in range(_HUNTED)),
        *(random_case(maker, 2, 8) for _ in range(_RANDOM)),
        *witnesses(maker),
    )
    probes = {
        trial.input: trial
        for trial in (*hunted, *filter(None, (make_trial(problem, case) for case in others)))
    }
    if has_every_order(maker.rule):
        return list(probes.values())
    # The solver's order of moves may be among none of the models, so only what they agree on is fair.
    return [
        trial
        for trial in probes.values()
        if all(_agree(suspect.models, Walk(problem, trial)) for suspect in suspects)
    ]


def _agree(models: Iterable[Model], walk: Walk) -> bool:
    return len({predict(model, walk) for model in models}) == 1

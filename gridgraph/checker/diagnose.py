"""Name a mistake, but only one whose model gives the solver's own outputs.

The suspects are the known mistakes with a model that explains the shrunk failure. The solver then runs on
further inputs, the probes, which clear most of them. The best that is left gets probes of its own, chosen
to prove it wrong, and is named if it explains those too. One output that its model cannot give clears it.
"""

import itertools
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from functools import cache, partial
from typing import Any

from gridgraph.checker.inputs.hunt import exposing, hunt
from gridgraph.checker.inputs.kinds import tiny_cases
from gridgraph.checker.inputs.maker import Maker
from gridgraph.checker.inputs.witnesses import witnesses
from gridgraph.checker.judge import Judge, Judged
from gridgraph.checker.mistakes import symptoms
from gridgraph.checker.mistakes.graph import TrialGraph
from gridgraph.checker.mistakes.known import known_mistakes
from gridgraph.checker.mistakes.mistake import Diagnosis, Mistake, Model, Unsure, exposes, predict
from gridgraph.checker.trial import SMALL_CELLS, Trial, valid_trials
from gridgraph.checker.verdicts import EXHAUSTED, Verdict

_PROBES_PER_HUNT, _TINY_PROBES, _MUTATED_PROBES, _RANDOM_PROBES = 8, 8, 8, 16
_TRIES_PER_HUNT = 400
_UNRELATED_PROBES, _UNRELATED_TRIES = 24, 150
_FEWEST_OTHER_OUTCOMES = 2
_MOST_CELLS = 10_000  # Of a failure that models are tried on.
_CELLS_TIMES_MODELS = 1_000_000  # A mistake with many models is too slow to try on a larger map.
_FEWEST_FAILURES = 3  # A model may foretell fewer by luck.


@dataclass(frozen=True)
class _Match:
    mistake: Mistake = field(compare=False)
    model: Model
    second: Model | None = None  # That of another mistake, for the inputs on which the first does no harm.

    def __call__(self, graph: TrialGraph) -> Any:
        """A match is itself a model."""
        return (self.second if self.second and not exposes(self.model, graph) else self.model)(graph)


def diagnose(
    judge: Judge,
    failures: Sequence[Judged],
    seed: int,
    seconds: float,
    avoid: Callable[[Trial], bool] = lambda trial: False,
) -> Diagnosis | None:
    """The shrunk failure comes first. `avoid` is true of inputs that another bug accounts for.

    It raises TimeoutError if the solver's runs take over `seconds`.
    """
    shrunk, fewest_cases = failures[0], judge.problem.cases[0] if judge.problem.cases else 1
    if shrunk.verdict == Verdict.OUTPUT_LIMIT:
        return None
    if len(shrunk.trial.cases) > fewest_cases:
        return symptoms.not_reset(judge, shrunk)
    if plain := (
        symptoms.in_output(failures)
        or symptoms.endless(judge, shrunk, seed)
        or symptoms.ignores_input(judge, shrunk, seed)
    ):
        return plain
    judge = judge.in_haste()
    usable = [one for one in failures if one.trial.size <= _MOST_CELLS and len(set(one.trial.cases)) == 1]
    modelled = _Inquiry(judge, usable, seed, seconds, avoid).diagnosis() if usable else None
    return modelled or symptoms.sides_confused(judge, shrunk, seed)


class _Observation:
    """What the solver did on one trial, in the terms in which a model predicts it."""

    def __init__(self, result: Judged, first: Judged) -> None:
        self.trial, self.verdict, self.outcome = result.trial, result.verdict, _outcome(result)
        self.graph, self.failed = TrialGraph(self.trial), self.verdict != Verdict.PASSED
        self.is_usual_failure = self.failed and self.outcome in (_outcome(first), "-1")
        self.fits = cache(self._fits)

    def _fits(self, model: Model) -> bool | None:
        """None if the model cannot say."""
        predictions = predict(model, self.graph)
        return None if Unsure.ANYTHING in predictions else any(map(self._is_as_predicted, predictions))

    def _is_as_predicted(self, prediction: str | Unsure) -> bool:
        if isinstance(prediction, Unsure):
            is_wrong = self.verdict == Verdict.WRONG_ANSWER
            return is_wrong if prediction == Unsure.WRONG_ANSWER else self.is_usual_failure
        if not self.failed:  # Its output may be another of several right ones.
            return prediction == self.trial.expected
        return self.trial.same(prediction, self.outcome)


def _outcome(result: Judged) -> str:
    """What the solver printed, or how it failed."""
    if result.verdict in (Verdict.PASSED, Verdict.WRONG_ANSWER):
        return result.run.output.strip()
    return Verdict.TIME_LIMIT if result.verdict in EXHAUSTED else result.verdict


class _Inquiry:
    """Runs probes, and compares the suspects with all that the solver has done."""

    def __init__(
        self,
        judge: Judge,
        failures: Sequence[Judged],
        seed: int,
        seconds: float,
        avoid: Callable[[Trial], bool],
    ) -> None:
        self.avoid = avoid
        self.judge, self.seconds_left, self.maker = judge, seconds, Maker(judge.problem, seed)
        self.first, *others = failures
        small = [one for one in others if one.trial != self.first.trial and one.trial.size <= SMALL_CELLS]
        self.seen = [_Observation(one, self.first) for one in (self.first, *small)]
        self.shrunk = self.seen[0].graph
        self.suspects = [
            (mistake, models)
            for mistake in known_mistakes(judge.problem)
            if len(mistake.models) * self.first.trial.size <= _CELLS_TIMES_MODELS
            and (models := [model for model in mistake.models if self.seen[0].fits(model) is not False])
        ]

    def diagnosis(self) -> Diagnosis | None:
        # Inputs that a suspect gets wrong test it hardest, and usually spare the solver the rest.
        self._run(
            trial for _, models in self.suspects for trial in self._hunted(exposing(self.maker, models))
        )
        if not self._matches():
            return None
        self._run(self._assorted_probes())
        challenged: set[_Match] = set()
        while matches := [match for match in self._matches() if self._is_telling(match)]:
            best, *rivals = matches
            if best in challenged:
                return self._named(best)
            challenged.add(best)
            tests = [partial(exposes, best), *(partial(_differ, best, rival) for rival in rivals)]
            self._run(itertools.chain(*map(self._hunted, tests), self._unrelated_failures(best)))
        return None

    def _named(self, match: _Match) -> Diagnosis | None:
        foretold = sum(exposes(match.model, one.graph) for one in self.seen if one.failed)
        # There may be only one input so small, and each run that is out of time is dear.
        needs_only_one = self.first.trial.is_degenerate or self.first.verdict in EXHAUSTED
        if foretold < (1 if needs_only_one else _FEWEST_FAILURES):
            return None
        fitted = sum(bool(one.fits(match.model)) for one in self.seen)
        rest = ", and a second mistake explains its other failures" if match.second else ""
        grounds = f"A model of this mistake matched the solver on {fitted} inputs{rest}."
        return Diagnosis(match.mistake.name, f"{match.mistake.advice} ({grounds})")

    def _matches(self) -> list[_Match]:
        """The suspects with one model for all that was seen.

        A mistake that shows when the start is the goal may hide a second, so then two models may share the
        failures. Elsewhere two wrong models too often add up to a bug that neither has.
        """
        alone = [
            _Match(mistake, model)
            for mistake, models in self.suspects
            for model in itertools.islice(filter(self._fits_all, models), 1)
        ]
        if alone or not self.first.trial.is_degenerate:
            return alone
        return [
            match for suspect in self.suspects for match in itertools.islice(self._with_a_second(*suspect), 1)
        ]

    def _with_a_second(self, mistake: Mistake, models: list[Model]) -> Iterator[_Match]:
        """The first mistake must foretell the shrunk failure, and miss only where it foretells none."""
        others = [other for other in known_mistakes(self.judge.problem) if other is not mistake]
        for model in models:
            missed = [one for one in self.seen if one.fits(model) is False]
            if not exposes(model, self.shrunk) or any(exposes(model, one.graph) for one in missed):
                continue
            for second in (second for other in others for second in other.models):
                if all(one.fits(second) for one in missed) and self._fits_all(
                    match := _Match(mistake, model, second)
                ):
                    yield match

    def _fits_all(self, model: Model) -> bool:
        if miss := next((one for one in self.seen if one.fits(model) is False), None):
            self.seen.remove(miss)  # It is likely to clear the next model too.
            self.seen.insert(0, miss)
        return miss is None

    def _is_telling(self, match: _Match) -> bool:
        """Does it foretell a failure, and other outcomes too? A solver that always crashes fits many."""
        fitted = [one for one in self.seen if one.fits(match.model)]
        others = [one for one in fitted if one.outcome != _outcome(self.first) and not one.is_usual_failure]
        return any(one.failed for one in fitted) and len(others) >= _FEWEST_OTHER_OUTCOMES

    def _assorted_probes(self) -> Iterator[Trial]:
        """Inputs that a suspect may well get right, and its own."""
        maker = self.maker
        others = (
            *(case for match in self._matches() for case in match.mistake.probes(maker)),
            *itertools.islice(tiny_cases(maker), _TINY_PROBES),
            *(maker.mutate(self.first.trial.case) for _ in range(_MUTATED_PROBES)),
            *(maker.random_case(2, 8) for _ in range(_RANDOM_PROBES)),
            *witnesses(maker),
        )
        yield from valid_trials(maker.problem, (case for case in others if case.size <= SMALL_CELLS))

    def _hunted(self, is_wanted: Callable[[TrialGraph], bool]) -> Iterator[Trial]:
        near = [one.trial.case for one in self.seen if one.failed and one.trial.size <= SMALL_CELLS]
        return itertools.islice(hunt(self.maker, is_wanted, near, _TRIES_PER_HUNT), _PROBES_PER_HUNT)

    def _unrelated_failures(self, match: _Match) -> Iterator[Trial]:
        """A hunt stays near known failures, where a milder bug and a grosser one give the same outputs."""
        cases = (self.maker.random_case(4, 10) for _ in range(_UNRELATED_TRIES))
        trials = valid_trials(self.maker.problem, (case for case in cases if case.size <= SMALL_CELLS))
        return itertools.islice((one for one in trials if exposes(match, TrialGraph(one))), _UNRELATED_PROBES)

    def _run(self, probes: Iterable[Trial]) -> None:
        known = {one.trial.input for one in self.seen}
        new = {trial.input: trial for trial in probes if trial.input not in known and not self.avoid(trial)}
        deadline = time.monotonic() + self.seconds_left
        with closing(self.judge.run_all(new.values(), deadline)) as results:
            observed = [_Observation(result, self.first) for result in results]
        self.seconds_left = deadline - time.monotonic()
        if len(observed) < len(new):
            raise TimeoutError
        # Failures go first, since they clear a wrong model soonest.
        self.seen = sorted(self.seen + observed, key=lambda one: not one.failed)


def _differ(one: _Match, other: _Match, graph: TrialGraph) -> bool:
    first, second = predict(one, graph), predict(other, graph)
    return first.isdisjoint(second) and Unsure.ANYTHING not in first | second

"""distinguish: a map on which two rules differ, or a proof that there is none."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from gridgraph._util.words import count
from gridgraph.errors import InputError, LimitError, NotCompilableError, RuleError
from gridgraph.formulation.alphabets import alphabet_for
from gridgraph.formulation.examples.corridors import laid_out, telling_walks
from gridgraph.formulation.proofs.simulation import agree_everywhere
from gridgraph.formulation.reports import Example, Report, name_of
from gridgraph.formulation.subject import Subject, checked_seed, costs_differ, shapes_of
from gridgraph.grid import Grid, Position
from gridgraph.mapmaking.alphabet import Sketch
from gridgraph.mapmaking.clock import Clock
from gridgraph.mapmaking.hunt import Hunt
from gridgraph.prepared import Rules
from gridgraph.route import Route
from gridgraph.rule import Cost

DIFFERENT, SAME, NOT_FOUND = "different", "same", "no difference found"

_MOST_WALKS = 100
_SMALLER_IN_ORDER, _SMALLER_AT_RANDOM = 3000, 500  # Maps to try once the first has been shrunk.
_MOST_GOALS = 4


def distinguish(
    a: Rules, b: Rules, like: Grid | None = None, seconds: float = 10, seed: int = 0
) -> Difference:
    """The smallest map on which two rules give different costs, or a proof that they agree on every map.

    The maps have the symbols, walls, masks and numbers of `like`. Without it they have open cells, walls and
    the symbols that the rules declare. The search stops after `seconds`, or at Ctrl-C, with what it has.

    >>> import gridgraph as gg
    >>> found = gg.distinguish(gg.BreakWalls(1), gg.BreakWalls(2))
    >>> found.verdict, found.grid.to_text(), found.costs
    ('different', '.##', (None, 2))
    >>> gg.distinguish(gg.BreakWalls(3), gg.AtMost(3, gg.TurnCosts(turn=0))).verdict
    'same'
    """
    clock = Clock(seconds, "Looking for a difference")
    alphabet = alphabet_for((a, b), like)
    pair = _Pair(Subject(a, alphabet, needs_machine=False), Subject(b, alphabet, needs_machine=False))
    hunt, is_proved = Hunt(alphabet, pair.differing_goal, clock, checked_seed(seed)), False
    with clock.running(share=0.5):
        first, second = (subject.machine for subject in pair.subjects)
        is_proved = bool(first and second and agree_everywhere(first, second, len(alphabet.wrap) == 3, clock))
    proof_was_cut_short = clock.ran_out or clock.interrupted
    if not is_proved:
        with clock.running():
            if hunt.find(pair.corridors(clock), shapes_of(like)):
                hunt.shrink()
                hunt.try_smaller(_SMALLER_IN_ORDER, _SMALLER_AT_RANDOM)
    if pair.failures and pair.failures == hunt.tried:
        raise pair.first_failure
    example = hunt.best and pair.example(hunt.best, hunt.best.goal)
    if is_proved:
        verdict, account = SAME, _account_of_proof(pair)
    elif example:
        verdict, account = DIFFERENT, _account_of_example(pair, hunt)
    else:
        verdict, account = NOT_FOUND, _account_of_trials(pair, hunt, proof_was_cut_short)
    if clock.interrupted:
        account += " It was interrupted."
    return Difference(verdict, example, pair.names, account, hunt.tried, clock.interrupted)


@dataclass(frozen=True, repr=False)
class Difference(Report):
    """The report of `distinguish`. Unless the verdict is "different", the map and its routes are None."""

    verdict: str  # "different", "same" or "no difference found".
    example: Example | None
    names: tuple[str, str]
    account: str  # What the verdict rests on.
    tried: int  # Maps.
    interrupted: bool

    @property
    def grid(self) -> Grid | None:
        return self.example.grid if self.example else None

    @property
    def start(self) -> Position | None:
        return self.example.start if self.example else None

    @property
    def goal(self) -> Position | None:
        return self.example.goal if self.example else None

    @property
    def costs(self) -> tuple[Cost | None, Cost | None] | None:
        return self.example.costs if self.example else None

    @property
    def routes(self) -> tuple[Route | None, Route | None] | None:
        return self.example.routes if self.example else None

    def blocks(self) -> Iterable[str | Example]:
        heading = f"{self.verdict.capitalize()}: {self.names[0]} and {self.names[1]}."
        return (heading, self.example, self.account) if self.example else (heading, self.account)

    def to_json(self) -> dict[str, Any]:
        return {
            "verdict": self.verdict,
            "names": self.names,
            "account": self.account,
            "tried": self.tried,
            "interrupted": self.interrupted,
            **(self.example.to_json() if self.example else {}),
        }


class _Pair:
    """Two rules, tried on the same maps."""

    def __init__(self, first: Subject, second: Subject) -> None:
        self.subjects, self.alphabet = (first, second), first.alphabet
        self.names = _names(first, second)
        self.failures = 0  # Maps on which `successors` raised, as they may if they need a certain size.
        self.first_failure: Exception = InputError()
        self.skipped = 0  # Maps that were too much for a search, or lacked the places to visit.
        self.saw_every_cost = True  # Not if a search through endless states had to stop.

    @property
    def was_thorough(self) -> bool:
        """Were the costs of every goal compared, on every map that was tried?"""
        return self.saw_every_cost and not (self.failures or self.skipped)

    def differing_goal(self, sketch: Sketch) -> Position | None:
        try:
            fields, limits = zip(
                *(subject.field(subject.grid(sketch), sketch.start) for subject in self.subjects), strict=True
            )
            nearer = np.minimum(*fields)
            self.saw_every_cost &= bool((nearer <= min(limits)).all())
            differs = costs_differ(*fields) & (nearer <= min(limits))
            goals = np.argwhere(differs)[nearer[differs].argsort(kind="stable")[:_MOST_GOALS]]
            return next((goal for goal in map(tuple, goals.tolist()) if self.example(sketch, goal)), None)
        except LimitError:
            self.skipped += 1
            return None
        except NotCompilableError:
            raise
        except RuleError as error:
            if not any(subject.has_successors for subject in self.subjects):
                raise
            self.first_failure = self.first_failure if self.failures else error
            self.failures += 1
            return None

    def example(self, sketch: Sketch, goal: Position | None) -> Example | None:
        """The answers as a user would get them, if they differ."""
        assert goal is not None
        grid = self.alphabet.grid(sketch)
        first, second = (subject.route(grid, sketch.start, goal) for subject in self.subjects)
        if not costs_differ(*(float(route.cost) if route else math.inf for route in (first, second))):
            return None
        costs = first.cost if first else None, second.cost if second else None
        return Example(grid, sketch.start, goal, costs, (first, second), self.names)

    def corridors(self, clock: Clock) -> Iterator[Sketch]:
        """Those of each rule in turn. A rule's `step` gives them even if it has a `weight`."""
        first, second = (subject.steps for subject in self.subjects)
        if first is None or second is None:
            return
        starts = [kind for kind, cell in enumerate(first.cells) if not cell.wall]
        searches = [
            telling_walks(
                one, other, [(one.first_states[at], other.first_states[at], at) for at in starts], clock
            )
            for one, other in ((first, second), (second, first))
        ]
        in_turn = itertools.chain.from_iterable(itertools.zip_longest(*searches))
        for walk in itertools.islice(filter(None, in_turn), _MOST_WALKS):
            yield from laid_out(walk, self.alphabet)


def _names(first: Subject, second: Subject) -> tuple[str, str]:
    a, b = name_of(first.rule), name_of(second.rule)
    return (a, b) if a != b else (f"the first {a}", f"the second {b}")


def _account_of_proof(pair: _Pair) -> str:
    return (
        f"This is proved for every {len(pair.alphabet.wrap)}-D map of {pair.alphabet}: "
        "each rule can copy any walk of the other at no higher cost."
    )


def _account_of_example(pair: _Pair, hunt: Hunt) -> str:
    if hunt.is_smallest and pair.was_thorough:
        return "They agree on every map with fewer cells."
    return f"This is the smallest of {count(hunt.tried, 'map')} tried on which they were seen to differ."


def _account_of_trials(pair: _Pair, hunt: Hunt, proof_was_cut_short: bool) -> str:
    if (compared := hunt.tried - pair.failures - pair.skipped) == 0:
        return "No map was compared in the time, so this says nothing of them. Allow more seconds."
    maps = f"{count(compared, 'map')} of {pair.alphabet}, with up to {count(hunt.largest, 'cell')}"
    if hunt.tried_all_up_to and pair.was_thorough:
        maps += f", which include all of up to {count(hunt.tried_all_up_to, 'cell')}"
    goals = "every goal" if pair.saw_every_cost else "the nearer goals, since the states seem never to end"
    failed = f" On {pair.failures:,} others a rule failed: {pair.first_failure}." if pair.failures else ""
    if not all(subject.machine for subject in pair.subjects):
        reason = "a proof needs two small tables of step alone"
    elif proof_was_cut_short:
        reason = "the search for one was cut short"
    else:
        reason = "no way was found for each to copy the other's walks"
    return f"They agree on {maps}, at {goals}.{failed} That is evidence and no proof: {reason}."

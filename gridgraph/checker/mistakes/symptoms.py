"""Mistakes that need no model, because they show plainly in what the solver does."""

import itertools
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing

from gridgraph._util.words import count
from gridgraph.checker.inputs.kinds import sample_trials, tiny_cases
from gridgraph.checker.inputs.maker import Maker
from gridgraph.checker.judge import Judge, Judged
from gridgraph.checker.mistakes.mistake import Diagnosis
from gridgraph.checker.run.program import Program
from gridgraph.checker.trial import SMALL_CELLS, valid_trials
from gridgraph.checker.verdicts import EXHAUSTED, Verdict
from gridgraph.problems import Case

_WORD = re.compile(r"[a-z]+|-?\d+(?:\.\d+)?")
_WHOLE = re.compile(r"-?\d{1,20}")
_LOWEST_INFINITY = 50
_SHAPE_PROBES, _LEAST_FAILING_SHARE = 40, 0.25
_TOO_DEEP = re.compile(r"RecursionError|StackOverflowError|Maximum call stack size|overflowed its stack")
_NO_FILE = re.compile(r"FileNotFound|NoSuchFile|ENOENT|No such file")
_FEW_CELLS = 12  # Even a search of every route ends at once on so few.
_AMPLE_SECONDS = 0.25  # Under a lower limit, a solver may only be slow to start.
_PLAIN_PROBES = 12


def endless(judge: Judge, failure: Judged, seed: int) -> Diagnosis | None:
    """A solver that passes a limit on a few cells is not merely slow."""
    trial, verdict = failure.trial, failure.verdict
    is_too_deep = verdict == Verdict.CRASH and _TOO_DEEP.search(failure.run.errors)
    if is_too_deep and trial.size > _FEW_CELLS:
        return Diagnosis(
            "deep-recursion",
            "The recursion goes deeper than the language allows. Check that each state is marked before the "
            "call, or search with a queue instead.",
        )
    if trial.size > _FEW_CELLS or not (is_too_deep or verdict in EXHAUSTED):
        return None
    # With the same K, since a solver may make its tables as large as K says.
    others = valid_trials(
        judge.problem, (case._replace(k=trial.case.k) for case in _plain_cases(judge, seed))
    )
    with_routes = [one for one in others if one.size <= _FEW_CELLS and one.cost is not None]
    # A run that never ends costs a whole time limit, so the first is the last.
    with closing(judge.in_haste().run_all(with_routes)) as results:
        ended = list(itertools.takewhile(lambda one: one.verdict not in (verdict, *EXHAUSTED), results))
    had_ample_time = verdict == Verdict.TIME_LIMIT and judge.limits(trial).seconds >= _AMPLE_SECONDS
    if not (ended or is_too_deep or had_ample_time):
        return None  # It may pass the limit before it searches at all.
    loop = f"It {'recurses' if is_too_deep else 'loops'} for ever on a map of {count(trial.size, 'cell')}"
    hint = "Check that every state is marked when it is queued, and that each loop can end."
    if not (ended or is_too_deep):
        loop += ", unless what it does before searching is itself too slow"
    if trial.cost is None and len(ended) == len(with_routes) > 1:
        return Diagnosis("endless-without-route", f"{loop} with no route, but ends if there is one. {hint}")
    return Diagnosis("endless", f"{loop}. {hint}")


def ignores_input(judge: Judge, failure: Judged, seed: int) -> Diagnosis | None:
    """Does it print the same on every input, although their answers differ?"""
    run, solver = failure.run, judge.solver
    misses_a_file = run.verdict == Verdict.CRASH and _NO_FILE.search(run.errors)
    if run.verdict != Verdict.WRONG_ANSWER and not misses_a_file:
        return None
    trials = [*sample_trials(judge.problem), *valid_trials(judge.problem, _plain_cases(judge, seed))]
    with closing(judge.in_haste().run_all(trials)) as results:
        if len({one.expected for one in trials}) < 2 or any(one.run.output != run.output for one in results):
            return None
    if isinstance(solver, Program) and not solver.function and not solver.reads_input():
        advice = "It never read its input. Read standard input, and remove any freopen or open of a file."
        return Diagnosis("input-unread", advice)
    advice = (
        f"It printed the same on all of {len(trials)} inputs, whose answers differ. Check that the map is "
        "read as the problem writes it, that the search leaves the start, and that its result is printed."
    )
    return None if misses_a_file else Diagnosis("constant-output", advice)


def in_output(failures: Sequence[Judged]) -> Diagnosis | None:
    """What the outputs show by themselves. The first failure is the shrunk one."""
    trial, output = failures[0].trial, failures[0].run.output
    if failures[0].verdict == Verdict.CRASH and trial.accepts(output):
        return Diagnosis(
            "bad-exit",
            "The output is right, but the program must also end with exit status 0. Look at what runs after "
            "the answer is printed. In C and C++, main must be an int function that returns 0.",
        )
    if any(failure.verdict != Verdict.WRONG_ANSWER for failure in failures):
        return None
    if _words(output) == _words(trial.expected):
        advice = "The answer is right apart from capitals, spaces or punctuation, which a judge compares too."
        return Diagnosis("spelling", advice)
    *lines, last = output.strip().split("\n")
    if last.isalpha() and trial.passes_accept("\n".join([*lines, last[::-1]])):
        advice = "The route is right if it is read backwards. Reverse it after tracing it from the goal."
        return Diagnosis("route-backwards", advice)
    wrong = list(map(_wrong_numbers, failures))
    return _in_numbers([pair for pairs in wrong for pair in pairs]) if all(wrong) else None


def _in_numbers(pairs: list[tuple[int, int]]) -> Diagnosis | None:
    """Each pair is a right number, and what the solver printed for it."""
    for bits in (32, 16, 8):
        half = 2 ** (bits - 1)
        if all(
            printed in (right % (2 * half), (right + half) % (2 * half) - half) for right, printed in pairs
        ):
            advice = f"The answer has wrapped round in an integer of {bits} bits. Use a wider type."
            return Diagnosis("overflow", advice)
    rights, printed = map(set, zip(*pairs, strict=True))
    if len(printed) == 1 < len(rights) and _LOWEST_INFINITY <= (cap := printed.pop()) < min(rights):
        advice = f"Higher answers come out as {cap}. If that stands for infinity, use a larger value."
        return Diagnosis("low-infinity", advice)
    return None


def not_reset(judge: Judge, failure: Judged) -> Diagnosis | None:
    """Running out of time on many cases is no sign of it, since their times add up."""
    if failure.verdict in EXHAUSTED or any(_failing(judge, failure.trial.cases)):
        return None
    return Diagnosis(
        "not-reset",
        "The solver is right on each of these cases alone. Reset the marks, the queue and the answer for "
        "every case, and check the loop that reads, numbers and prints the cases.",
    )


def sides_confused(judge: Judge, failure: Judged, seed: int) -> Diagnosis | None:
    """Reading past the end of a row gives anything, but never on a square map."""
    rows, cols = failure.trial.case.grid.shape[-2:]
    if rows == cols or failure.trial.size > SMALL_CELLS or failure.verdict in EXHAUSTED:
        return None
    maker = Maker(judge.problem, seed)

    def failing(differences: Sequence[int]) -> list[bool]:
        sides = (maker.between(3, 6) for _ in range(_SHAPE_PROBES))
        shapes = [maker.fit(*maker.either_way(side, side + maker.pick(differences))) for side in sides]
        return _failing(judge, (maker.passable(maker.furnish(maker.random_walls(shape))) for shape in shapes))

    oblongs = failing((2, 4))  # Their routes have the parity of a square's, so that cannot be the cause.
    if sum(oblongs) < _LEAST_FAILING_SHARE * _SHAPE_PROBES:
        return None
    if any(squares := failing([0])) or len(squares) < _SHAPE_PROBES / 2:
        return None
    return Diagnosis(
        "sides-swapped",
        "Width and height are swapped somewhere, in reading the input or in a test for the edge. "
        f"(The solver was right on {len(squares)} square maps, and failed on {sum(oblongs)} others.)",
    )


def _plain_cases(judge: Judge, seed: int) -> Iterator[Case]:
    """Small cases of several shapes, most of them with a route."""
    maker = Maker(judge.problem, seed)
    yield from itertools.islice(tiny_cases(maker), _PLAIN_PROBES)
    yield from (maker.passable(maker.random_case(2, side)) for side in (3, 7) * _PLAIN_PROBES)


def _failing(judge: Judge, cases: Iterable[Case]) -> list[bool]:
    """For each of the valid cases, does the solver fail on it alone?"""
    return [result.verdict != Verdict.PASSED for result in judge.run_all(valid_trials(judge.problem, cases))]


def _words(output: str) -> list[str]:
    """Its bare words and numbers."""
    return _WORD.findall(output.lower())


def _wrong_numbers(failure: Judged) -> list[tuple[int, int]]:
    """Each right number that the solver missed, with its own. There are none if more than numbers differ."""
    rights, printed = _words(failure.trial.expected), _words(failure.run.output)
    wrong = [pair for pair in zip(rights, printed, strict=False) if pair[0] != pair[1]]
    if len(rights) != len(printed) or not all(_WHOLE.fullmatch(word) for pair in wrong for word in pair):
        return []
    pairs = [(int(right), int(word)) for right, word in wrong]
    return pairs if all(right >= 0 for right, _ in pairs) else []  # A -1 for no route is no count.

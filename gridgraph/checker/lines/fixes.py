"""Search the single edits of a solver for one that makes it pass."""

import difflib
import itertools
import time
from collections.abc import Callable, Generator, Sequence
from contextlib import closing, suppress
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from gridgraph._util import pool
from gridgraph._util.limits import usable_cores
from gridgraph.checker.judge import Judge, Judged
from gridgraph.checker.lines.bench import Bench, edited, is_compiled
from gridgraph.checker.lines.crashes import adds_faults
from gridgraph.checker.lines.edits import Edit, Rank, edits_of
from gridgraph.checker.lines.listing import Listing, Pointer
from gridgraph.checker.lines.safety import may_harm_files
from gridgraph.checker.lines.schemata import site_of
from gridgraph.checker.run.functions import Function, can_limit_functions
from gridgraph.checker.run.languages import CannotJudge, CompileError
from gridgraph.checker.run.languages.syntax import Syntax
from gridgraph.checker.run.system import HAS_POSIX
from gridgraph.checker.trial import Trial
from gridgraph.checker.verdicts import EXHAUSTED, Verdict

_LEAST_LARGE_CELLS, _MOST_BENCH_CELLS = 80, 10_000
_COMPILED_BATCH, _BATCH = 400, 60  # Edits for one bench.
_MOST_ALONE_FIRST = 3
_MOST_WORKERS = 4


class Hurdles(NamedTuple):
    """What an edit must get right before it is worth a fresh check."""

    failures: Sequence[Judged]
    wrong: Sequence[Judged]  # Some of `small`, as is `right`, by how the solver does without an edit.
    right: Sequence[Trial]
    small: Sequence[Trial]


def find_fix(
    judge: Judge, listing: Listing, hurdles: Hurdles, deadline: float, passes: Callable[[Judge], bool]
) -> Pointer | None:
    is_function = isinstance(judge.solver, Function)
    if is_function and not (HAS_POSIX and can_limit_functions()):
        return None  # Many an edit loops for ever.
    syntax = Syntax(listing.code, listing.language)
    if may_harm_files(syntax, has_own_folder=not is_function):
        return None
    with closing(_candidates(judge, syntax, hurdles, deadline)) as candidates:
        for edit in candidates:
            code = edit.applied(syntax.code)
            with suppress(CompileError, CannotJudge), edited(judge, code) as other:
                if (
                    all(_is_cured(other, failure) for failure in hurdles.failures)
                    and not adds_faults(judge, listing, code, hurdles.small[::3])
                    and passes(other)
                ):
                    return _described(listing, edit) if _fails_unedited(judge, listing, hurdles) else None
            if time.monotonic() > deadline:
                break
    return None


def _fails_unedited(judge: Judge, listing: Listing, hurdles: Hurdles) -> bool:
    """If not, any harmless edit would pass. The fault may be in a wrapper, or the file saved anew."""
    with edited(judge, listing.code) as same:
        return not all(_is_cured(same, failure) for failure in hurdles.failures)


def _is_cured(judge: Judge, failure: Judged) -> bool:
    """A solver that only just passed a limit may keep within it by chance, so it must do so with ease."""
    seconds, megabytes = judge.limits(failure.trial)
    if failure.verdict in EXHAUSTED:
        judge = replace(judge, seconds=seconds / 2, megabytes=megabytes / 2)
    return judge.run_alone(failure.trial).verdict == Verdict.PASSED


def _candidates(
    judge: Judge, syntax: Syntax, hurdles: Hurdles, deadline: float
) -> Generator[Edit, None, None]:
    """The edits that are right on the small inputs, the likeliest first."""
    wrong = [each for each in (*hurdles.failures, *hurdles.wrong) if each.trial.size <= _MOST_BENCH_CELLS]
    quick = [each.trial for each in wrong if each.verdict not in EXHAUSTED]
    ended = [*quick, *hurdles.right[-2:]]  # These refute an edit sooner than a wait for the time limit does.
    ordered = *ended, *(each.trial for each in wrong), *hurdles.small
    trials = list({trial.input: trial for trial in ordered}.values())
    if not trials:
        return
    edits = edits_of(syntax)
    batches = _batches(judge, syntax, edits) if wrong else []
    if all(each.trial.size > _LEAST_LARGE_CELLS for each in wrong):
        batches[:0] = _batches(judge, syntax, [edit for edit in edits if edit.rank == Rank.SIZE])
    easy = min(hurdles.right or quick, key=lambda trial: trial.size, default=None)

    def survivors(batch: list[Edit]) -> list[Edit]:
        return Bench(judge, syntax, list(trials), easy, deadline).survivors(batch)

    due = itertools.takewhile(lambda _: time.monotonic() < deadline, batches)
    if not judge.solver.parallel:
        yield from itertools.chain.from_iterable(map(survivors, due))
        return
    workers = min(judge.cores or usable_cores(), _MOST_WORKERS)
    tasks = (pool.Task(partial(survivors, batch), workers + 1) for batch in due)
    with closing(pool.on_threads(tasks, workers, deadline + 1)) as results, suppress(TimeoutError):
        yield from itertools.chain.from_iterable(results)


def _batches(judge: Judge, syntax: Syntax, edits: list[Edit]) -> list[list[Edit]]:
    """Edits that each need a build of their own go last, but for a few likely ones."""
    size, together, alone = _COMPILED_BATCH if is_compiled(judge) else _BATCH, list[Edit](), list[Edit]()
    for edit in edits:
        (alone if is_compiled(judge) and not site_of(syntax, edit) else together).append(edit)
    early = sum(edit.rank == Rank.LIKELY for edit in alone[:_MOST_ALONE_FIRST])
    batches = [[edit] for edit in alone]
    batches[early:early] = [together[start : start + size] for start in range(0, len(together), size)]
    return batches


def _described(listing: Listing, edit: Edit) -> Pointer:
    """It claims only what was seen. The same slip can often be made good in more than one place."""
    first = listing.first_line
    if edit.move:
        row, side, anchor = edit.move
        how = f"if line {first + row} goes {side} the statement on line {first + anchor}, at the same depth"
        text = (
            f"It passes a fresh check {how}:\n{listing.shown(first + row)}\n{listing.shown(first + anchor)}"
        )
        return Pointer((first + row,), text, is_fix=True)
    old, new = listing.code.split("\n"), edit.applied(listing.code.encode()).split("\n")
    numbers, shown = list[int](), list[str]()
    for kind, start, end, new_start, new_end in difflib.SequenceMatcher(None, old, new, False).get_opcodes():
        if kind != "equal":
            numbers += range(first + start, first + end)
            shown += map(listing.shown, range(first + start, first + end))
            kept = [line.strip() for line in new[new_start:new_end] if line.strip() not in ("", ";", "pass")]
            shown += [f"{'to':>6} | {line}" for line in kept]
    where = f"line {numbers[0]}" if len(numbers) == 1 else f"lines {', '.join(map(str, numbers))}"
    how = f"with this change to {where}" if len(shown) > len(numbers) else f"without {where}"
    return Pointer(tuple(numbers), "\n".join([f"It passes a fresh check {how}:", *shown]), is_fix=True)

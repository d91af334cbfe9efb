"""The line at which a solver crashed, or did what C and C++ leave undefined."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import NamedTuple

from gridgraph.checker.judge import Judge, Judged
from gridgraph.checker.lines.listing import Listing, Pointer
from gridgraph.checker.run.languages import CompileError
from gridgraph.checker.run.program import Program
from gridgraph.checker.trial import Trial
from gridgraph.checker.verdicts import EXHAUSTED, Limits, Verdict

_SANITIZER_OPTIONS = {
    "ASAN_OPTIONS": "detect_leaks=0:handle_abort=1",
    "UBSAN_OPTIONS": "halt_on_error=1:print_stacktrace=1",
}
_FINDING = re.compile(r"runtime error: (.+)|(Assertion .+ failed)|AddressSanitizer: ([\w-]+)")
_PLAIN_FINDINGS = {
    r"empty\(\)": "an element is taken from an empty container",
    r"size\(\)|buffer-(over|under)flow|insufficient space": "an index is out of range",
    r"use-after": "memory is used after it was freed",
    r"stack-overflow": "the stack overflows",
    r"^SEGV|^BUS": "memory is used that is not the program's",
    r"^ABRT": "the program aborts",
}
_SANITIZED_MEGABYTES = 2048
_CONTROLS = 30  # Inputs that tell a fault which matters from one that is always there.


class _Fault(NamedTuple):
    line: int
    what: str


def crash_site(listing: Listing, failure: Judged) -> Pointer | None:
    if failure.verdict == Verdict.CRASH and (number := _innermost_line(listing, failure.run.errors)):
        return Pointer((number,), f"It crashed at line {number}:\n{listing.shown(number)}", is_fix=False)
    return None


def _innermost_line(listing: Listing, errors: str) -> int | None:
    """Of the solver's own frames. Python prints it last, and the other languages first."""
    name = re.escape(listing.path.name)
    frames = re.findall(rf'File "(?:.*[\\/])?{name}", line (\d+)', errors)[::-1]
    # A place after a square bracket is no frame, but what Rust's dbg! prints.
    numbers = map(int, frames or re.findall(rf"(?<![\w.\[]){name}:(\d+)", errors))
    return next(filter(listing.has, numbers), None)


def sanitizer_site(judge: Judge, listing: Listing, failure: Judged, right: Sequence[Trial]) -> Pointer | None:
    """Many a solver reads past an array and comes to no harm.

    So unless it crashed, nothing is blamed if there are also faults on the inputs that it gets `right`.
    """
    with _sanitized(judge, listing) as fault_on:
        if not (fault := fault_on(failure.trial, 1 if failure.verdict in EXHAUSTED else 10)):
            return None
        if failure.verdict != Verdict.CRASH and any(fault_on(trial, 1) for trial in right[:_CONTROLS]):
            return None
    text = f"On this input, the sanitizers stop at line {fault.line}: {fault.what}."
    return Pointer((fault.line,), f"{text}\n{listing.shown(fault.line)}", is_fix=False)


def adds_faults(judge: Judge, listing: Listing, code: str, trials: Sequence[Trial]) -> bool:
    """An edit that drops a test of the bounds may pass by luck, with whatever lies beyond an array."""
    with _sanitized(judge, listing._replace(code=code)) as fault_on:
        faulted = [trial for trial in trials if fault_on(trial, 1)]
    if not faulted:
        return False
    with _sanitized(judge, listing) as fault_on:
        return not all(fault_on(trial, 1) for trial in faulted)


@contextmanager
def _sanitized(judge: Judge, listing: Listing) -> Iterator[Callable[[Trial, float], _Fault | None]]:
    """A function that gives the first fault on a trial within some seconds, if there are sanitizers."""
    solver = judge.solver
    if not (isinstance(solver, Program) and (source := solver.source) and source.sanitizer_flags):
        yield lambda *_: None
        return
    environment = {**(solver.runner.environment or {}), **_SANITIZER_OPTIONS}

    def fault_on(trial: Trial, seconds: float) -> _Fault | None:
        errors = program.run(trial, Limits(seconds, _SANITIZED_MEGABYTES)).errors
        if not (found := _FINDING.search(errors)):
            return None
        report, what = errors[errors.rfind("\n", 0, found.start()) + 1 :], found[found.lastindex or 0]
        what = next((plain for pattern, plain in _PLAIN_FINDINGS.items() if re.search(pattern, what)), what)
        line = _innermost_line(listing, source.as_written(report))
        return _Fault(line, what) if line else None

    with replace(solver, runner=solver.runner._replace(environment=environment)).copied() as program:
        try:
            program.rebuild(listing.code, source.sanitizer_flags)
        except CompileError:  # Their libraries are not installed.
            yield lambda *_: None
        else:
            yield fault_on

"""Time a call, check that two answers agree, and print tables."""

import math
import time
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple


class Timing(NamedTuple):
    seconds: float
    answer: Any


def best_time(call: Callable[[], Any], budget: float = 0.1) -> Timing:
    """The fastest run within `budget` seconds. There are at least three, unless they take over a second."""
    times: list[float] = []
    total = 0.0
    while total < budget or (len(times) < 3 and total < 1):
        began = time.perf_counter()
        answer = call()
        times.append(time.perf_counter() - began)
        total += times[-1]
    return Timing(min(times), answer)


def require_agreement(ours: Any, theirs: Any, where: str) -> None:
    """Stop if two answers differ. None and inf both mean no route."""
    first, second = (math.inf if answer is None else answer for answer in (ours, theirs))
    if not (first == second or (isinstance(first, float) and math.isclose(first, second, rel_tol=1e-6))):
        raise SystemExit(f"{where}: gridgraph says {ours} and the baseline {theirs}")


def figure(number: float) -> str:
    """Two significant digits, or the whole number."""
    return f"{number:,.0f}" if number >= 10 else f"{number:#.2g}".rstrip(".")


def print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """A Markdown table, a row at a time."""
    print(f"\n{title}\n\n| {' | '.join(header)} |\n|{'---|' * len(header)}")
    for row in rows:
        print(f"| {' | '.join(row)} |", flush=True)

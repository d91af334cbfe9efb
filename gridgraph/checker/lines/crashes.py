"""The line at which a solver crashed."""

import re

from gridgraph.checker.judge import Judged
from gridgraph.checker.lines.listing import Listing, Pointer
from gridgraph.checker.verdicts import Verdict


def crash_site(listing: Listing, failure: Judged) -> Pointer | None:
    """The innermost of the solver's own frames. Python prints that last, and the other languages first."""
    if failure.verdict != Verdict.CRASH:
        return None
    name, errors = re.escape(listing.path.name), failure.run.errors
    frames = re.findall(rf'File "(?:.*/)?{name}", line (\d+)', errors)[::-1]
    for number in map(int, frames or re.findall(rf"(?<![\w.]){name}:(\d+)", errors)):
        if line := listing.line(number):
            return Pointer((number,), f"It crashed at line {number}:\n  {number} | {line}", is_fix=False)
    return None

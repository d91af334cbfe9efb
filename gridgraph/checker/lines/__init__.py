"""Point at the line of a solver's source that is behind a failure."""

from collections.abc import Callable, Sequence

from gridgraph.checker.judge import Judge, Judged
from gridgraph.checker.lines.crashes import crash_site
from gridgraph.checker.lines.listing import Pointer, listing_of

__all__ = ["Pointer", "point_at"]


def point_at(
    judge: Judge, failures: Sequence[Judged], seed: int, seconds: float, passes: Callable[[Judge], bool]
) -> Pointer | None:
    """The place of a crash. `failures` has the shrunk one first."""
    listing = listing_of(judge.solver)
    return listing and crash_site(listing, failures[0])

"""Watchdog: says when a running solver, be it a program or a function, has passed a limit."""

import time

from gridgraph.checker.verdicts import MEGABYTE, Limits, Run, Verdict

TICK = 0.02  # Seconds between looks at a solver's time and memory.
OUTPUT_BYTES = 32 * MEGABYTE  # On standard output.

# A solver that waits for ever uses no CPU time, so it needs another test. It has stalled if it does next to
# no work for a little longer than its time limit. Being looked at costs a function about 1% of a core.
_GRACE_SECONDS = 1
_LEAST_WORK_SECONDS, _LEAST_WORK_SHARE = 0.05, 0.02


class Watchdog:
    """Make one as a run starts, and show it the run's usage every TICK."""

    def __init__(self, limits: Limits) -> None:
        self.limits = limits
        self.patience = limits.seconds + _GRACE_SECONDS
        self.least_work = max(_LEAST_WORK_SECONDS, _LEAST_WORK_SHARE * self.patience)
        self.last_worked_at, self.cpu_seconds_then = time.monotonic(), 0.0

    def breach(self, cpu_seconds: float, resident_bytes: float) -> Run | None:
        """How the run ends if this usage is past a limit, and None if it may go on."""
        if resident_bytes > self.limits.megabytes * MEGABYTE:
            return out_of_memory(self.limits)
        now = time.monotonic()
        if cpu_seconds >= self.cpu_seconds_then + self.least_work:
            self.last_worked_at, self.cpu_seconds_then = now, cpu_seconds
        if cpu_seconds > self.limits.seconds or now - self.last_worked_at > self.patience:
            return Run(Verdict.TIME_LIMIT, detail=f"it ran for more than {self.limits.seconds:.3g} s")
        return None


def out_of_memory(limits: Limits) -> Run:
    return Run(Verdict.MEMORY_LIMIT, detail=f"it needed more than {limits.megabytes:,.0f} MB")


def too_much_output() -> Run:
    return Run(Verdict.OUTPUT_LIMIT, detail=f"it printed more than {OUTPUT_BYTES // MEGABYTE} MB")

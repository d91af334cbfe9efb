"""Check a solver: generate inputs, run it, shrink a failure, and name the mistake."""

from gridgraph.checker.check import check
from gridgraph.checker.report import CheckReport
from gridgraph.checker.verdicts import Verdict

__all__ = ["CheckReport", "Verdict", "check"]

"""Check a solver: generate inputs, run it, shrink a failure, and name the mistake."""

from gridgraph.stress.checker import check
from gridgraph.stress.report import CheckReport
from gridgraph.stress.verdicts import Verdict

__all__ = ["CheckReport", "Verdict", "check"]

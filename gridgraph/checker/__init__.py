"""Check a solver: find an input on which it fails, shrink that input, and name the mistake.

check.py tells the whole story, and is the place to start:

1. inputs/ makes cases, and trial.py pairs each with its right answer.
2. run/ runs the solver on a trial, and judge.py gives the run its verdict.
3. shrink.py makes a failing trial as small as it can.
4. diagnose.py compares the solver with the models in mistakes/.
5. report.py says what was found.
"""

from gridgraph.checker.check import check
from gridgraph.checker.report import CheckReport
from gridgraph.checker.verdicts import Verdict

__all__ = ["CheckReport", "Verdict", "check"]

"""Check a solver: find an input on which it fails, shrink that input, and name the mistake.

investigation/ tells the whole story, and is the place to start:

1. inputs/ makes cases, and trial.py pairs each with its right answer.
2. search.py tries them in turn: run/ runs the solver, and judge.py gives the run its verdict.
3. If none fails, evidence.py says whether they were enough for a pass.
4. If the solver prints more than its answer, extra_output.py finds the answer, for a second search.
5. shrink.py makes a failing trial as small as it can, with the passes of simpler.py.
6. diagnose.py compares the solver with the models in mistakes/.
7. lines/ looks for the line of the source at fault.
8. If the failure is degenerate or has no cause, the steps are repeated without it.
9. report.py says what was found.

graphs/ runs the same steps on a graph that a user builds, and blames an edge in place of step 6.
classroom/ runs them on many solvers at once.
reference/ makes a problem of a user's own slow program.
"""

from gridgraph.checker.check import check
from gridgraph.checker.classroom import check_many
from gridgraph.checker.classroom.table import CheckReports
from gridgraph.checker.graphs.check import check_graph
from gridgraph.checker.reference import against
from gridgraph.checker.report import CheckReport
from gridgraph.checker.verdicts import Verdict

__all__ = ["CheckReport", "CheckReports", "Verdict", "against", "check", "check_graph", "check_many"]

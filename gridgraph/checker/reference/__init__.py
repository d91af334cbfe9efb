"""A problem whose answers come from the reference: a user's own program, which is slow but right.

problem.py is the place to start. program.py runs the reference, and pace.py bounds the time that it takes.
"""

from gridgraph.checker.reference.problem import PATIENCE, REFUSED_FIELDS, against

__all__ = ["PATIENCE", "REFUSED_FIELDS", "against"]

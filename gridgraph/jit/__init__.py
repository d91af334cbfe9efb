"""Compile a rule's `successors` and `accepts` to machine code.

Numba reads their bytecode, `translator.py` specialises that to the types of all that they read, and Numba's
llvmlite compiles the result. Numba's own typing is not used, since it wraps round on overflow and rounds an
int that meets a float. Here an operation gives exactly what Python gives, or else it fails or is refused.
"""

from __future__ import annotations

import copy
from collections.abc import Hashable, Sequence
from typing import TYPE_CHECKING, TypeVar

from gridgraph.errors import RuleError, missing_extra
from gridgraph.rule import Cost, Rule, defines, require_rule

if TYPE_CHECKING:
    from gridgraph.grid import Grid
    from gridgraph.jit.program import Program

AnyRule = TypeVar("AnyRule", bound=Rule)

# `bytecode.py` uses Numba's internals, and a change to those could give a wrong answer. Before you raise
# this limit, here and in pyproject.toml, run all of tests/compiling with the new release.
_OLDEST_NUMBA, _NEWEST_NUMBA = (0, 61), (0, 68)


def compiled(rule: AnyRule) -> AnyRule:
    """A copy of the rule whose `successors` and `accepts` run as machine code. It needs the extra `jit`.

    The first search compiles them, and refuses any line that cannot be compiled. A rule with `step` or
    `weight` already runs at native speed, and is returned as it is.
    """
    require_rule(rule)
    _require_numba()
    if not defines(rule, "successors"):
        return rule
    if rule._parts():
        raise RuleError(
            f"{type(rule).__name__} around a rule with successors cannot be compiled; "
            "keep what it adds in that rule's own state, and compile that rule"
        )
    twin = copy.copy(rule)
    vars(twin)["_is_compiled"] = True  # A frozen dataclass would refuse an assignment.
    return twin


def program_for(rule: Rule, grid: Grid, first_states: Sequence[Hashable], first_cost: Cost) -> Program:
    """The rule's machine code, with the data that it reads in a search of this grid."""
    _require_numba()  # The rule may have been unpickled on another machine.
    from gridgraph.jit import program

    return program.program_for(rule, grid, first_states, first_cost)


def _require_numba() -> None:
    try:
        import numba
    except ImportError:
        raise missing_extra("compiling a rule needs Numba", "jit") from None
    if not _OLDEST_NUMBA <= numba.version_info.short <= _NEWEST_NUMBA:
        raise missing_extra(f"compiling a rule does not work with Numba {numba.__version__}", "jit")

"""check: open a solver, whatever form it has, and investigate it."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from numbers import Integral, Real

from gridgraph.checker.bare_rule import problem_of_rule
from gridgraph.checker.investigation import BUDGET, Investigation
from gridgraph.checker.judge import Judge
from gridgraph.checker.report import CheckReport, clipped
from gridgraph.checker.run.functions import Function, function_solver
from gridgraph.checker.run.languages import CannotJudge, CompileError
from gridgraph.checker.run.program import Program
from gridgraph.checker.run.solvers import Solver, open_program, small_trials
from gridgraph.checker.search import Inputs
from gridgraph.checker.verdicts import Verdict
from gridgraph.errors import InputError, InputTypeError, brief
from gridgraph.problems import Problem, find_problem
from gridgraph.rule import Rule

AnySolver = Callable[..., object] | str | os.PathLike[str] | Sequence[str]


def check(
    solver: AnySolver,
    problem: str | Problem | Rule,
    *,
    seed: int = 0,
    budget: float = BUDGET,
    time_limit: float | None = None,
    memory_limit: float | None = None,
    takes: str | None = None,
    find_lines: bool = True,
    progress: bool = False,
) -> CheckReport:
    """Test a solver on many inputs, and report the smallest on which it fails.

    `solver` is a function, the path of a source file, or a command as a list. `problem` is an id, a
    Problem, or a bare rule. `budget` is the seconds for searching, for shrinking, and for finding the line,
    unless `find_lines` is false. The limits, in seconds and megabytes for one run, replace the defaults.
    `takes` names the form in which a function takes its input. docs/checking.md has the details.

    >>> def ignores_walls(text):
    ...     rows, cols = map(int, text.split()[:2])
    ...     return rows + cols - 1
    >>> report = check(ignores_walls, "boj-2206")
    >>> report.ok, report.input, report.expected, report.actual, report.mistake
    (False, '1 4\\n0110\\n', '-1', '4', 'never-recorded')
    """
    settings = Settings(seed, budget, time_limit, memory_limit, find_lines, progress)
    return check_with(settings, solver, as_problem(problem), takes)


@dataclass(frozen=True)
class Settings:
    seed: int
    budget: float
    time_limit: float | None = None
    memory_limit: float | None = None
    find_lines: bool = True
    progress: bool = False
    # For one check among many:
    ready_inputs: Inputs | None = None
    cores: int | None = None

    def __post_init__(self) -> None:
        if not isinstance(self.seed, Integral) or self.seed < 0:
            raise InputError(f"the seed is a whole number from 0, not {brief(self.seed)}")
        _require_positive("budget", self.budget)
        for name, limit in ("time limit", self.time_limit), ("memory limit", self.memory_limit):
            if limit is not None:
                _require_positive(name, limit)


def as_problem(problem: str | Problem | Rule) -> Problem:
    return problem_of_rule(problem) if isinstance(problem, Rule) else find_problem(problem)


def check_with(
    settings: Settings, solver: AnySolver, problem: Problem, takes: str | None = None
) -> CheckReport:
    file = os.fspath(solver) if isinstance(solver, str | os.PathLike) else None
    report = CheckReport(problem, Verdict.PASSED, int(settings.seed), file=file)
    problem = problem.keeping_tables()
    try:
        with _opened(solver, problem, takes) as opened:
            report = replace(report, takes=opened.takes if isinstance(opened, Function) else None)
            report = replace(report, entry=opened.function if isinstance(opened, Program) else None)
            judge = Judge(opened, problem, settings.time_limit, settings.memory_limit, cores=settings.cores)
            found = Investigation(
                judge,
                report,
                settings.budget,
                settings.progress,
                finds_lines=settings.find_lines,
                ready_inputs=settings.ready_inputs,
            ).run()
            if found.trial and isinstance(opened, Program):
                opened.require_fair_failure()
            return found
    except CompileError as error:
        return replace(report, verdict=Verdict.COMPILE_ERROR, stderr=clipped(str(error)))
    except CannotJudge as error:
        return replace(report, verdict=Verdict.INCONCLUSIVE, obstacle=str(error))


def _require_positive(name: str, value: float) -> None:
    if not (isinstance(value, Real) and 0 < value < 1e9):
        raise InputError(f"the {name} is a number above 0 and below 1e9, not {brief(value)}")


@contextmanager
def _opened(solver: AnySolver, problem: Problem, takes: str | None) -> Iterator[Solver]:
    if callable(solver):
        yield function_solver(solver, problem, takes, small_trials(problem))
        return
    words = solver if isinstance(solver, list | tuple) else [solver]
    if not all(isinstance(word, str | os.PathLike) for word in words):
        raise InputTypeError(f"a solver is a function, a source file or a list of words, not {brief(solver)}")
    if takes is not None:
        raise InputError("takes= is for a function; a program reads standard input")
    with open_program(solver, problem) as program:
        yield program

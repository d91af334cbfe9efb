"""Trial: a valid input with its right answer."""

import math
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from gridgraph._util.limits import REAL_TOLERANCE
from gridgraph.errors import InputError, brief, describe_failure
from gridgraph.problems import Case, Problem

SMALL_CELLS = 400  # Up to this many cells, any solver is quick, and so are the models of mistakes.
_DECIMALS_TOLERANCE = 1e-6  # A solver may print a real cost to six decimals.
_JSON_WORD = re.compile(r"[\[\],]|[^\s\[\],]+")
_REAL = re.compile(r"-?\d+(\.\d+)?e[-+]\d+|-?\d+\.\d+")  # As Python prints one.


@dataclass(frozen=True)
class Trial:
    """A case as the solver gets it (`input`), and an output that it may give (`expected`)."""

    problem: Problem = field(repr=False)
    case: Case
    input: str
    cost: Any  # What `Problem.solve` gives for the case: its cost, unless the problem has answer=.
    expected: str
    earlier: tuple[Case, ...] = ()  # The cases before it in the same input. `expected` has their outputs too.

    @property
    def cases(self) -> tuple[Case, ...]:
        return *self.earlier, self.case

    @property
    def size(self) -> int:
        """The cells of all its cases."""
        return sum(case.size for case in self.cases)

    @property
    def is_degenerate(self) -> bool:
        """Is there nothing to search, since a case has one cell or starts on its goal?"""
        return any(case.size == 1 or self._starts_on_goal(case) for case in self.cases)

    def _starts_on_goal(self, case: Case) -> bool:
        start, goal = self.problem.question(case) or (case.start, case.goal)
        return start is not None and start == goal

    def accepts(self, output: str) -> bool:
        """Is this a right output? The problem's accept= may allow others than the expected one."""
        return (self.expected_is_right and self.same(self.expected, output)) or self.passes_accept(output)

    @property
    def expected_is_right(self) -> bool:
        """With accept= and no answer=, `expected` is only the rule's cost, which may be part of an output."""
        return not (self.problem.accept and self.problem.is_answered_by_rule)

    def objection(self, output: str) -> str:
        """Why an output is wrong, if accept= says so by raising ValueError."""
        if self.problem.accept and not self.earlier and not self.problem.label:
            try:
                self.problem.accept(self.case, output.strip())
            except ValueError as error:
                return str(error)
            except LookupError:
                pass
        return ""

    def same(self, ours: str, output: str) -> bool:
        """Do two outputs agree, apart from white space and the rounding of real numbers?"""
        if ours.split() == output.split():
            return True
        if self.problem.layout.is_json:  # The judge wants a value, so a program may print Python's True.
            output = re.sub(r"\b(True|False)\b", lambda word: word[0].lower(), output)
            wanted, words = _JSON_WORD.findall(ours), _JSON_WORD.findall(output)
        else:
            wanted, words = ours.split(), output.split()
        return len(wanted) == len(words) and all(map(_same_word, wanted, words))

    def passes_accept(self, output: str) -> bool:
        """With several cases, is there a way to share out the lines so that accept= takes each one's?"""
        if self.problem.accept is None:
            return False
        if not self.earlier:
            return self._accepts_for(self.case, 1, output)
        lines, firsts = output.strip().splitlines(), {0}
        longest = self.expected.count("\n") + 1 - len(self.earlier)
        for number, case in enumerate(self.cases, 1):
            firsts = {
                end
                for first in firsts
                for end in range(first + 1, min(first + longest + case.size, len(lines)) + 1)
                if self._accepts_for(case, number, "\n".join(lines[first:end]))
            }
        return len(lines) in firsts

    def _accepts_for(self, case: Case, number: int, output: str) -> bool:
        label, accept = self.problem.label.replace("{}", str(number)).strip(), self.problem.accept
        if accept is None or not (output := output.strip()).startswith(label):
            return False
        try:
            return bool(accept(case, output.removeprefix(label).lstrip()))
        except (ValueError, LookupError):  # It could not parse the output.
            return False
        except Exception as error:
            failure = f"failed on the output {brief(output)}: {describe_failure(error)}"
            raise InputError(f"accept= of {self.problem.name} {failure}") from error


def _same_word(wanted: str, word: str) -> bool:
    if wanted == word or not _REAL.fullmatch(wanted):
        return wanted == word
    try:
        return math.isclose(float(word), float(wanted), rel_tol=REAL_TOLERANCE, abs_tol=_DECIMALS_TOLERANCE)
    except ValueError:
        return False


def valid_trials(problem: Problem, cases: Iterable[Case]) -> Iterator[Trial]:
    """A trial for each of the cases that the problem allows."""
    return filter(None, (make_trial(problem, case) for case in cases))


def make_trial(problem: Problem, *cases: Case) -> Trial | None:
    """The trial of a case, or of several in one input. It is None if the problem does not allow them.

    A case is repeated if the problem wants more of them in an input.
    """
    if problem.cases:
        cases = cases[:1] * (problem.cases[0] - len(cases)) + cases
    outputs = []
    for number, case in enumerate(cases, 1):
        if not problem.allows(case):
            return None
        cost = problem.solve(case)
        if (output := problem.output(cost, number)) is None:
            return None
        outputs.append(output)
    return Trial(problem, cases[-1], problem.write(*cases), cost, "\n".join(outputs), cases[:-1])

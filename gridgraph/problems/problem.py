"""Problem: reads, writes and answers the inputs that a declaration describes."""

from __future__ import annotations

import copy
import pickle
import re
from collections.abc import Callable
from typing import Any

import numpy as np

from gridgraph._util.arrays import AnyArray, Ints
from gridgraph._util.words import count
from gridgraph.errors import InputError, InputTypeError, LimitError, brief, describe_failure
from gridgraph.grid import Grid, Position
from gridgraph.grid.places import position_of, positions_of
from gridgraph.machines.machine import Machine
from gridgraph.machines.tabulate import Tabulator
from gridgraph.machines.transforms import in_layers
from gridgraph.problems import validity
from gridgraph.problems.case import VALUES, Case
from gridgraph.problems.declaration import Declaration
from gridgraph.problems.reader import Reader
from gridgraph.route import Route
from gridgraph.rule import Cost, Rule
from gridgraph.solve import distance, shortest_path

_MOST_TABULATORS = 256


class Problem(Declaration):
    """A judge problem. docs/problems.md describes each field.

    A case goes through three steps: `solve` finds its cost, `result` is the plain value that a function
    would return for that cost, and `output` is the text that a program would print.

    >>> import gridgraph as gg
    >>> problem = Problem("tunnel", gg.BreakWalls, input="H W K; rows", k=(0, 5), prints="cells")
    >>> problem.answer("1 4 2\\n0110\\n"), problem.answer("1 4 1\\n0110\\n")
    ('4', '-1')
    >>> case = problem.read("1 4 2\\n0110\\n")
    >>> problem.arguments(case), problem.solve(case), problem.result(3), problem.output(3)
    ([[[0, 1, 1, 0]], 2], 3, 4, '4')
    """

    answer_function: Callable[[Case], Any] | None  # What was given as answer=, which is also a method's name.
    _tabulators: dict[object, Tabulator] | None = None

    def __post_init__(self) -> None:
        if isinstance(original := getattr(self.answer, "__self__", None), Problem):
            vars(self)["answer"] = original.answer_function  # dataclasses.replace passed on the method.
        super().__post_init__()
        vars(self)["answer_function"] = vars(self).pop("answer")
        if isinstance(self.rule, type):
            self._rule_of_class(self.rule, self.k and self.k[0])

    def __repr__(self) -> str:
        return f"<Problem {self.name}>"

    # Making and changing cases. None of these validates what it makes.

    def case(
        self, cells: Any, k: int | None = None, start: Position | None = None, goal: Position | None = None
    ) -> Case:
        """A case from anything that `Grid` takes. The ends count from 0."""
        if not self.values:
            return Case(Grid(cells, list(self.wall), markers=False), k, start, goal)
        values = np.asarray(cells)
        if values.dtype.kind not in "iu":
            raise InputTypeError(f"the cells of {self.name} are whole numbers, not {brief(cells)}")
        allowed = self.value_range(values.shape)
        if self.numbers_are_symbols and values.size:  # A value out of range is left for map_fault to name.
            symbols, walls = values.clip(allowed[0], allowed[-1]), [self.wall] if self.wall else []
        else:
            is_wall = values == int(self.wall) if self.wall else np.zeros(values.shape, np.bool_)
            symbols, walls = np.where(is_wall, b"#", b"."), ["#"]
        return Case(Grid(symbols, walls, markers=False, data={VALUES: values}), k, start, goal)

    def redrawn(self, case: Case, cells: AnyArray) -> Case:
        """The case with another map, which is given as `Case.cells` gives it. K and the ends stay."""
        return self.case(cells if self.values else cells.view("S1"), case.k, case.start, case.goal)

    def rearranged(self, case: Case, arrange: Callable[[Ints], Ints]) -> Case:
        """The case with its cells moved, dropped or repeated, as `arrange` does to any array of its shape.

        An end that is given by coordinates follows its cell, or if that is dropped, the nearest one.

        >>> problem = Problem("p", answer=len, input="H W; R1 C1; rows", origin=0)
        >>> problem.write(problem.rearranged(problem.read("1 3\\n0 2\\n010"), np.transpose))
        '3 1\\n2 0\\n0\\n1\\n0\\n'
        """
        sources = arrange(np.arange(case.size).reshape(case.grid.shape))

        def followed(end: Position | None) -> Position | None:
            if end is None:
                return None
            gaps = abs(positions_of(case.grid.shape, sources.ravel()) - end).sum(axis=1)
            return position_of(sources.shape, int(gaps.argmin()))

        moved = case._replace(start=followed(case.start), goal=followed(case.goal))
        return self.redrawn(moved, case.cells.take(sources))

    def repaired(self, case: Case) -> Case:
        """The case with the map that `repair` gives for it."""
        if self.repair is None:
            return case
        return self.case(self._ask("repair", self.repair, case), case.k, case.start, case.goal)

    @property
    def floor_code(self) -> int:
        """The plainest open cell, as it is in `Case.cells`. On a map of numbers it is the lowest."""
        return self.values[0] + (self.wall == str(self.values[0])) if self.values else ord(self.floor)

    @property
    def wall_code(self) -> int | None:
        """A wall as it is in `Case.cells`, if the problem has walls."""
        return (int if self.values else ord)(self.wall) if self.wall else None

    # The judge's input.

    def read(self, text: str, *, limits: bool = True) -> Case:
        """The valid case in a judge's input. `limits=False` allows any size and any K."""
        first, *others = self.read_all(text, limits=limits)
        if others:
            raise InputError(f"this input has {count(1 + len(others), 'case')}; read_all gives them all")
        return first

    def read_all(self, text: str, *, limits: bool = True) -> list[Case]:
        """The valid cases in a judge's input, of which most problems have one."""
        if not isinstance(text, str):
            raise InputTypeError(f"expected the judge's input as a string, not {type(text).__name__}")
        try:
            reader = Reader(self.layout, text, has_values=bool(self.values))
            parts = list(reader.several_cases()) if self.cases else [reader.only_case()]
            if not parts:
                raise InputError("there is no case")
        except InputError as error:
            raise InputError(f"{error}; the input of {self.name} is {self.input!r}") from None
        cases = [self.case(*part) for part in parts]
        for number, case in enumerate(cases, 1):
            if limits and (fault := self.limit_fault(case.grid.shape, case.k)):
                raise self._outside_limits(self._in_case(number) + fault)
            if fault := self.map_fault(case):
                raise InputError(f"not an input of {self.name}: {self._in_case(number)}{fault}")
        fewest, most = self.cases or (1, 1)
        if limits and not fewest <= len(cases) <= (most or len(cases)):
            bounds = f"{fewest} to {most}" if most else f"{fewest} or more"
            raise self._outside_limits(f"it has {count(len(cases), 'case')}, and may have {bounds}")
        return cases

    def write(self, *cases: Case) -> str:
        """The judge's input for a case, or for several if the problem has `cases`."""
        if len(cases) != 1 and not self.cases:
            raise InputError(f"an input of {self.name} has one case, not {len(cases)}")
        return self.layout.write(cases)

    def arguments(self, case: Case) -> list[Any]:
        """What a function is called with, as plain lists, strings and ints.

        For a JSON input, that is its lines in order. Otherwise it is the map, and then K and the coordinates
        as the input has them. The map is lists of ints if it can be, and else a list of strings.
        """
        return self.layout.arguments(case)

    def _in_case(self, number: int) -> str:
        return f"in case {number}, " if self.cases else ""

    def _outside_limits(self, fault: str) -> LimitError:
        advice = "--ignore-limits or limits=False allows that"
        return LimitError(f"outside the limits of {self.name}: {fault}; {advice}")

    # The judge's output.

    def answer(self, text: str, *, limits: bool = True) -> str:  # type: ignore[override]
        """The judge's output for the judge's input, without the last line end."""
        outputs = []
        for number, case in enumerate(self.read_all(text, limits=limits), 1):
            if (output := self.output(self.solve(case), number)) is None:
                fault = f"{self._in_case(number)}it promises a route, and this map has none"
                raise InputError(f"not an input of {self.name}: {fault}")
            outputs.append(output)
        return "\n".join(outputs)

    @property
    def is_answered_by_rule(self) -> bool:
        """Does the output follow from the rule's cost? If not, a rule only shows the way, if there is one."""
        return self.answer_function is None

    def solve(self, case: Case) -> Any:
        """What answer= gives for a case, or else the cost of a cheapest route. None stands for no route."""
        if self.answer_function is None:
            return self.cost(case)
        return _plain(self._ask("answer", self.answer_function, case))

    def result(self, solved: Any) -> Any:
        """The plain value that a function returns, for what `solve` gave: an int, bool, string or list.

        It is None for a missing route that the problem rules out.
        """
        if solved is None:
            is_number = isinstance(self.no_route, str) and re.fullmatch(r"0|-?[1-9][0-9]*", self.no_route)
            return int(str(self.no_route)) if is_number else self.no_route
        if callable(self.prints):
            return _plain(self.prints(solved))
        return solved + 1 if self.prints == "cells" else solved

    def output(self, solved: Any, number: int = 1) -> str | None:
        """What is printed for what `solve` gave, in the case of this number. It is None where `result` is."""
        result = self.result(solved)
        return None if result is None else self.spell(result, number)

    def spell(self, result: Any, number: int = 1) -> str:
        """A function's result as the judge prints it: as JSON if the input is, or else in lines and words.

        >>> Problem("p", answer=len).spell([[0, 1], [2, 3]]), Problem("p", answer=len).spell(True)
        ('0 1\\n2 3', 'True')
        >>> Problem("p", answer=len, input="json numbers").spell([[0, 1], [True]])
        '[[0,1],[true]]'
        """
        result = _plain(result)
        if self.layout.is_json and isinstance(result, bool | list):
            import json

            text = json.dumps(result, separators=(",", ":"), default=str)
        else:
            text = _in_lines(result)
        return self.label.replace("{}", str(number)) + text

    def reason(self, case: Case) -> str:
        """What explain= says of a case's answer. Without that field, it is empty."""
        return str(self._ask("explain", self.explain, case)) if self.explain else ""

    # How far the answers can be relied on. These differ where a user's program gives them.

    def is_quick(self, case: Case) -> bool:
        """Is there time to solve many cases like this one, in search of a single good input?"""
        return True

    def doubt_about_pass(self) -> str | None:
        """Why a solver that got every input right has not passed."""
        return None

    def doubt_about_answer(self, *cases: Case) -> str | None:
        """Why the answer to this input is not sure enough to blame a solver."""
        return None

    # The rule. Without one, `rule_for` and `table_for` refuse, and there is no question, cost or route.

    def rule_for(self, case: Case) -> Rule:
        if self.rule is None:
            raise InputError(f"{self.name} has no rule; its answer is a function's")
        if isinstance(self.rule, Rule):
            return self.rule
        if isinstance(self.rule, type):
            return self._rule_of_class(self.rule, case.k)
        return self.rule(case)

    def _rule_of_class(self, kind: Any, k: int | None) -> Rule:
        arguments = () if k is None or kind.__init__ is object.__init__ else (k,)
        try:
            rule: Rule = kind(*arguments)
        except TypeError as error:
            given = "is called with K" if arguments else "is called with nothing, as the input has no K"
            raise InputTypeError(f"{kind.__name__} {given}, which fails: {error}; give a rule") from error
        return rule

    def keeping_tables(self) -> Problem:
        """A copy that tabulates each of its rules once, for one job that solves thousands of cases.

        The problem itself tabulates on every call, so that it follows any change to a user's rule.
        """
        keeping = copy.copy(self)
        vars(keeping)["_tabulators"] = {}
        return keeping

    def table_for(self, case: Case) -> Machine:
        """The machine of a case's rule and symbols, with every state. The rule has no `successors`."""
        machine = self.source_for(case).on(case.grid).machine
        assert machine is not None
        return machine.derived(in_layers)

    def source_for(self, case: Case) -> Tabulator:
        """What to pass to a solver in place of `rule_for(case)`."""
        rule = self.rule_for(case)
        if self._tabulators is None:
            return Tabulator.of(rule)
        key: object = None if rule is self.rule else case.k
        if not isinstance(self.rule, Rule | type):  # A function may make its rule from any part of the case.
            try:
                key = case.k, type(rule), pickle.dumps(rule.__getstate__())
            except (pickle.PicklingError, TypeError, AttributeError):
                return Tabulator.of(rule)
        if key not in self._tabulators:
            if len(self._tabulators) >= _MOST_TABULATORS:
                self._tabulators.clear()
            self._tabulators[key] = Tabulator.of(rule)
        return self._tabulators[key]

    def ends(self, case: Case) -> tuple[Position, list[Position]]:
        """The start and the goals. Where they share a symbol, the first in reading order is the start."""
        unmarked = validity.unmarked_ends(self, case)
        start = _positions(case.grid, self.start)[0] if self.start else unmarked["start"]
        if not self.goal:
            return start, [unmarked["goal"]]
        goals = _positions(case.grid, self.goal)
        return start, goals[1:] if self.goal == self.start else goals

    def question(self, case: Case) -> tuple[Position, Position | list[Position]] | None:
        """The start and goal to put to the rule. It is None without a rule, or if the start is a wall."""
        if self.rule is None:
            return None
        start, goals = self.ends(case)
        if case.grid.symbol(*start) in case.grid.wall_symbols:
            return None
        return start, goals[0] if len(goals) == 1 else goals

    def limit_for(self, case: Case) -> Cost | None:
        """The most that a route may cost."""
        limit: Cost | None = self._ask("limit", self.limit, case) if callable(self.limit) else self.limit
        return limit

    def cost(self, case: Case, rule: Rule | None = None) -> Cost | None:
        """The cost of a cheapest route within the limit, under the problem's rule unless another is given."""
        question, limit = self.question(case), self.limit_for(case)
        if question is None or (limit or 0) < 0:
            return None
        return distance(case.grid, rule or self.source_for(case), *question, limit=limit)

    def route(self, case: Case) -> Route | None:
        question, limit = self.question(case), self.limit_for(case)
        if question is None or (limit or 0) < 0:
            return None
        return shortest_path(case.grid, self.rule_for(case), *question, limit=limit)

    # Which cases are valid.

    def k_range(self, shape: tuple[int, ...]) -> range:
        """The values that K may take on a map of this shape."""
        return validity.k_range(self, shape)

    def value_range(self, shape: tuple[int, ...]) -> range:
        """The numbers that a cell may hold on a map of this shape. It is empty for a map of symbols."""
        return validity.value_range(self, shape)

    def limit_fault(self, shape: tuple[int, ...], k: int | None = None) -> str | None:
        """Which limit a shape or a K is outside, if any."""
        return validity.limit_fault(self, shape, k)

    def map_fault(self, case: Case) -> str | None:
        """What is wrong with a case's cells and ends, if anything."""
        fault = validity.declared_fault(self, case)
        return fault or (self.fault and self._ask("fault", self.fault, case)) or None

    def allows(self, case: Case) -> bool:
        """Is a case within the limits and without a fault? It may still lack a route that is promised."""
        return not (self.limit_fault(case.grid.shape, case.k) or self.map_fault(case))

    def _ask(self, field: str, function: Callable[[Case], Any], case: Case) -> Any:
        """Call one of the declaration's functions. If it fails, the message has the input."""
        try:
            return function(case)
        except MemoryError:
            raise
        except Exception as error:
            raise InputError(
                f"{field}= of {self.name} failed on the input {brief(self.write(case))}: "
                f"{describe_failure(error)}. If that input is not allowed, rule it out with counts=, "
                "open_corners= or fault="
            ) from error


def _positions(grid: Grid, symbols: str) -> list[Position]:
    return list(map(tuple, positions_of(grid.shape, np.flatnonzero(grid.mask(list(symbols)))).tolist()))


def _plain(value: Any) -> Any:
    """A value with lists in place of arrays and tuples, and Python's numbers in place of NumPy's."""
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    return list(map(_plain, value)) if isinstance(value, list | tuple) else value


def _in_lines(value: Any) -> str:
    if not isinstance(value, list):
        return str(value)
    return ("\n" if value and isinstance(value[0], list) else " ").join(map(_in_lines, value))

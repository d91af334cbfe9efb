"""Find a source file's entry point: its main code, or the function that the judge would call."""

from collections.abc import Sequence
from contextlib import suppress

from gridgraph.checker.run.languages.source import Built, Call, CannotJudge, CompileError, Source
from gridgraph.checker.run.process import Runner
from gridgraph.checker.run.program import Program
from gridgraph.checker.trial import Trial
from gridgraph.problems import Problem


class EntryFinder:
    def __init__(self, source: Source, problem: Problem, runner: Runner, samples: Sequence[Trial]) -> None:
        self.source, self.problem, self.runner, self.samples = source, problem, runner, samples
        self.name = source.spelled(problem.function)

    def find(self) -> Program:
        takes_functions = self.problem.layout.is_json and not self.problem.cases
        try:
            return self._function_or_program() if takes_functions else self._program()
        except CompileError as error:
            self.source.require_libraries(str(error))
            self.source.require_readable(str(error))
            self.source.require_working_compiler()
            self.source.require_judges_compiler(str(error))
            raise

    def _program(self) -> Program:
        if built := self.source.program():
            return self._solver(built)
        raise CannotJudge(
            f"The file has no main. A solver of {self.problem.name} is a whole program, which reads standard "
            "input and prints its answer."
        )

    def _function_or_program(self) -> Program:
        """The judge calls a function, but a program that reads the arguments itself is welcome too.

        A main that reads nothing is a test that its author left in.
        """
        if self.source.has_main and "main" not in self.source.words:
            return self._function()
        try:
            program = self._program()
        except CannotJudge:
            return self._function()
        except CompileError:  # It may rely on what the judge puts before a function.
            with suppress(CannotJudge):
                return self._function()
            raise
        if not program.reads_input() or program.is_always_silent():
            try:
                return self._function()
            except CannotJudge:
                if "Solution" not in self.source.words and program.always_crashes():
                    return program  # It fails before it gets to its input.
                raise
        with suppress(CannotJudge, CompileError):
            return self._better_function(program) or program
        return program

    def _better_function(self, program: Program) -> Program | None:
        """A main may read some format of its author's own, which the judge would never notice."""
        if program.always_crashes():
            function = self._function()
            return function if function.function == self.name or function.score() else None
        if self.name not in self.source.words or (score := program.score()) == len(self.samples):
            return None
        function = self._function()
        return function if function.function == self.name and function.score() > score else None

    def _function(self) -> Program:
        call = Call(self.name, self.problem.arguments(self.samples[0].case))
        found = {name: self._solver(built, name) for name, built in self.source.functions(call).items()}
        for name in self.name, "solution":
            if name in found:
                return found[name]
        if not found:
            raise CannotJudge(
                f"No entry point was found. The judge calls `{self.name}`, a function or a public method of "
                f"`Solution`, with {_described(call)}, and takes what it returns. A whole program must read "
                "those from standard input, as JSON, and print the answer."
            )
        # A helper that happens to take as many arguments gets no sample right.
        likely = list(found) if len(found) == 1 else [name for name in found if found[name].score()]
        if len(likely) != 1:
            names = ", ".join(f"`{name}`" for name in likely or found)
            raise CannotJudge(
                f"The entry point could be any of {names}. Name it `{self.name}`, as the judge does."
            )
        return found[likely[0]]

    def _solver(self, built: Built, function: str | None = None) -> Program:
        return Program(built, self.runner, self.problem, self.samples, self.source, function)


def _described(call: Call) -> str:
    kinds: dict[type, str] = {list: "a list", str: "a string"}
    return " and ".join(kinds.get(type(argument), "a number") for argument in call.arguments)

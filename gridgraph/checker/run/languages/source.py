"""Source: a solver's file, and what each language makes of it."""

import json
import os
import re
import shutil
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import ClassVar, NamedTuple

from gridgraph._util.lazy import lazy
from gridgraph.checker.run.allowance import Allowance
from gridgraph.checker.run.drivers import MARK
from gridgraph.checker.run.process import Runner
from gridgraph.checker.run.system import HAS_POSIX
from gridgraph.checker.run.workspace import DRIVERS, Workspace
from gridgraph.checker.verdicts import Limits, Run, Verdict
from gridgraph.errors import NotInstalledError
from gridgraph.io.files import read_bytes

PROGRAM, FUNCTION = "./program.exe", "./function.exe"  # Windows needs the suffix, and the others do not mind.
HEAP = "{heap}"  # In a built command, this stands for the megabytes that the run's heap may take.
LONGEST_COMPLAINT = 1500  # Of a compiler's, in the reason for an inconclusive verdict.

_STANDARD_INPUT = re.compile(r"""(["'`])(?:\.{0,2}/)dev/stdin\1""")
_UNREADABLE = "\N{REPLACEMENT CHARACTER}"
_COMPILER_LIMITS = Limits(seconds=120, megabytes=4096)


class CompileError(Exception):
    """Its text is what the compiler said."""


class CannotJudge(Exception):
    """No verdict would be fair, because the fault may be ours. Its text says why, and what to do."""


class Recipe(NamedTuple):
    """How to build other code in the way that worked for the solver, in a copy of its folder."""

    copy: str  # The file that holds the code.
    steps: Sequence[Sequence[str | Path]] = ()
    ending: str = ""  # What we add to the code.


class Built(NamedTuple):
    """A solver that is ready to run, in its folder."""

    command: Sequence[str]
    host: Sequence[str] = ()  # The command of a process that serves many inputs, if the language needs one.
    recipe: Recipe | None = None
    sets_own_stack: bool = False  # To a judge's depth, whatever the system would give it.


class Call(NamedTuple):
    """How the judge calls a function."""

    name: str
    arguments: list[object]

    @property
    def text(self) -> str:
        """What a driver reads."""
        return "".join(json.dumps(value, separators=(",", ":")) + "\n" for value in self.arguments)


class Source(ABC):
    """Each language has a subclass. It builds a UTF-8 copy of the file, in the workspace."""

    language: ClassVar[str]
    suffixes: ClassVar[tuple[str, ...]]
    allowance: ClassVar[Allowance]
    has_main: ClassVar[bool] = True  # Does a whole program start at a function of that name?
    # How the compiler or the interpreter reports a library or a feature that it lacks. One group names it.
    missing_library: ClassVar[re.Pattern[str]]
    quick_flags: ClassVar[tuple[str, ...]] = ()  # They make a build quicker, and its program slower.
    sanitizer_flags: ClassVar[tuple[str, ...]] = ()

    def __init__(self, path: Path, workspace: Workspace) -> None:
        content = read_bytes(path)
        # A judge gets pasted text, so neither a byte-order mark nor a comment in an old code page matters.
        self.code = content.decode(json.detect_encoding(content), errors="replace")
        self.path, self.folder = path.resolve(), workspace.folder.resolve()
        self._runner = Runner(workspace, self.folder, os.environ | {"LANGUAGE": "en"})

    @abstractmethod
    def program(self) -> Built | None:
        """The file as a whole program, or None if it has no `main`."""

    @abstractmethod
    def functions(self, call: Call) -> dict[str, Built]:
        """The functions and methods that might be the one to call, by name."""

    def spelled(self, name: str) -> str:
        """The judge's name for a function in this language."""
        return name

    def portable(self, code: str) -> str:
        """The code without what only the judge's machine would take. Its lines keep their numbers."""
        return code

    def doubt(self) -> str | None:
        """Why a failure here need not be one on a judge, if that is so of any failure."""
        if not HAS_POSIX and "dev/stdin" in self.portable(self.code):
            return "It opens /dev/stdin, which this system lacks. Read standard input itself."
        return None

    def compiler_probe(self) -> Sequence[str]:
        """A command that succeeds wherever the language's compiler works, if it has one."""
        return ()

    def require_working_compiler(self) -> None:
        """macOS has stubs for compilers that are not installed, and Rust on Windows may lack a linker."""
        if (probe := self.compiler_probe()) and (run := self.run_tool(*probe)).verdict != Verdict.PASSED:
            raise CannotJudge(
                f"This machine's {self.language} compiler fails whatever the file is. Install it in full."
                f"\n\n{(run.errors + run.output or run.detail)[:LONGEST_COMPLAINT]}"
            )

    def require_judges_compiler(self, complaint: str) -> None:  # noqa: B027
        """Refuse to judge a compile error, if a judge's compiler might not give it."""

    @lazy
    def words(self) -> list[str]:
        """Every word that could be a name. Only a compiler can say which are, and of what."""
        return list(dict.fromkeys(re.findall(r"\b[A-Za-z]\w*", self.code, re.ASCII)))

    def require_libraries(self, errors: str) -> None:
        if (missing := self.missing_library.search(errors)) and missing.lastindex:
            raise CannotJudge(
                f"The solver needs {missing[missing.lastindex]}, which a judge may have, but this machine "
                "lacks. Install it, or another version of the language, or do without it."
            )

    def require_readable(self, complaint: str) -> None:
        if _UNREADABLE in self.code and _UNREADABLE in complaint:
            raise CannotJudge("The file is not UTF-8, and the compiler tripped on that. Save it as UTF-8.")

    def tool(self, *names: str) -> str:
        for name in names:
            if found := shutil.which(name):
                return str(Path(found).absolute())
        raise NotInstalledError(
            f"a {self.language} solver needs {' or '.join(names)}, which is not on the PATH"
        )

    def write(self, name: str, text: str) -> str:
        (self.folder / name).write_bytes(text.encode())
        return name

    def run_tool(self, *command: str | Path, text: str = "") -> Run:
        return self._runner.run(list(map(str, command)), text, _COMPILER_LIMITS)

    def rebuild(self, recipe: Recipe, code: str, folder: Path, flags: Sequence[str] = ()) -> None:
        """Build `code` in a copy of our folder. A CompileError has all that the compiler said."""
        (folder / recipe.copy).write_bytes((self.portable(code) + recipe.ending).encode())
        for step in recipe.steps:
            runner = self._runner._replace(folder=folder, merges_errors=True)
            run = runner.run([*map(str, step), *flags], "", _COMPILER_LIMITS)
            if run.verdict != Verdict.PASSED:
                raise CompileError(run.output)

    def compile(self, copy: str, attempts: Iterable[Sequence[str | Path]]) -> Sequence[str | Path]:
        """The first command that compiles `copy`, as judges offer several dialects."""
        complaints = []
        for command in attempts:
            run = self.run_tool(*command)
            if run.verdict == Verdict.PASSED:
                return command
            complaints.append(run.errors + run.output or run.detail)
        # The attempt with the least to say about the file is the nearest to what its author meant.
        nearest = min(complaints, key=lambda complaint: (copy not in complaint, complaint.count("error")))
        raise CompileError(self.as_written(nearest))

    def as_written(self, errors: str) -> str:
        """Error output that names the user's file in place of our copy, and leaves out our drivers."""
        copy = rf"(?:file://)?(?:{re.escape(str(self.folder))}[\\/])?\bsolver\.(?:c|cpp|rs|java|cjs|mjs)\b"
        ours = rf"^(?: +at .*{re.escape(str(DRIVERS))}|In file included from caller\.c).*\n"
        return re.sub(copy, lambda _: self.path.name, re.sub(ours, "", errors, flags=re.MULTILINE))

    def names_from(self, command: Sequence[str], call: Call) -> list[str]:
        """The functions that a driver lists. If the file crashes as it loads, calling it will show that."""
        limits = Limits(seconds=10, megabytes=2048)
        run = self._runner.run(command, call.text, limits)
        return run.output.split(MARK)[1::2] if run.verdict == Verdict.PASSED else [call.name]


def with_standard_input(code: str) -> str:
    """Where there is no /dev/stdin, Python and Node can open descriptor 0 in its place."""
    return code if HAS_POSIX else _STANDARD_INPUT.sub("0", code)

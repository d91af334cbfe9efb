"""Turn a source file into a command, compiling it once."""

import re
import shutil
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from gridgraph.checker.run.allowance import INTERPRETED, NATIVE, VIRTUAL_MACHINE, Allowance
from gridgraph.checker.run.process import run_process
from gridgraph.checker.verdicts import Limits, Verdict
from gridgraph.errors import InputError, NotInstalledError, brief
from gridgraph.io.files import read_bytes
from gridgraph.problems import Problem

HEAP = "{heap}"  # In a built command, this stands for the megabytes that the run's heap may take.

_COMPILER_LIMITS = Limits(seconds=120, megabytes=4096)
_JUDGE_FLAGS = ("-O2", "-w", "-DONLINE_JUDGE", "-o", "solver")
_JAVA_MAIN = b"([Ljava/lang/String;)V"  # How a class file spells the signature of `main`.
_JAVA_CLASS = re.compile(rb"^\s*public\s+(?:(?:final|abstract)\s+)*class\s+(\w+)", re.MULTILINE)
_FUNCTION_STYLE = re.compile(rb"^(class\s+Solution\b|def\s+(solution|answer)\s*\()", re.MULTILINE)
_READS_INPUT = re.compile(rb"^[^#\n]*(\bstdin\b|\binput\s*\(|\bopen\(0)", re.MULTILINE)
_ELF_MAGIC = b"\x7fELF"  # How a compiled Linux program begins.
_DRIVER = Path(__file__).with_name("function_driver.py")


class CompileError(Exception):
    """Its text is what the compiler said."""


class SourceFile(NamedTuple):
    """A solver's source, and what each language needs to build it."""

    path: Path
    code: bytes
    folder: Path  # A temporary one, for whatever is built.
    problem: Problem

    def compile(self, *command: str) -> None:
        run = run_process(command, "", _COMPILER_LIMITS, self.folder)
        if run.verdict != Verdict.PASSED:
            raise CompileError(run.errors + run.output or run.detail)

    def copy(self, name: str) -> str:
        (self.folder / name).write_bytes(self.code)
        return str(self.folder / name)


class Language(NamedTuple):
    suffixes: tuple[str, ...]
    build: Callable[[SourceFile], list[str]]
    allowance: Allowance


def build(path: Path, folder: Path, problem: Problem) -> tuple[list[str], Allowance]:
    """The command that runs a source file, and the allowance of its language."""
    code = read_bytes(path)
    for language in LANGUAGES:
        if path.suffix.lower() in language.suffixes:
            return language.build(SourceFile(path.resolve(), code, folder, problem)), language.allowance
    suffixes = " ".join(suffix for language in LANGUAGES for suffix in language.suffixes)
    raise InputError(
        f"{brief(path.name)} is not a source file ({suffixes}); "
        "for anything else give the command, as in: gridgraph check PROBLEM -- ./solver"
    )


def allowance_of(command: Sequence[str]) -> Allowance:
    """The allowance for a command that the user gave. An unknown language gets the most generous."""
    if Path(command[0]).name in ("java", "node"):
        return VIRTUAL_MACHINE
    if len(command) == 1 and (program := shutil.which(command[0])):
        with suppress(OSError), open(program, "rb") as file:
            if file.read(4) == _ELF_MAGIC:
                return NATIVE
    return INTERPRETED


def _tool(language: str, *names: str) -> str:
    for name in names:
        if found := shutil.which(name):
            return str(Path(found).absolute())
    raise NotInstalledError(f"a {language} solver needs {' or '.join(names)}, which is not on the PATH")


def _c(source: SourceFile) -> list[str]:
    source.compile(_tool("C", "gcc", "clang"), *_JUDGE_FLAGS, "-x", "c", str(source.path), "-lm")
    return [str(source.folder / "solver")]


def _cpp(source: SourceFile) -> list[str]:
    command = _tool("C++", "g++", "clang++"), *_JUDGE_FLAGS, "-x", "c++", str(source.path)
    try:
        source.compile(*command, "-std=gnu++17")
    except CompileError:  # Neither standard accepts all that the other does.
        source.compile(*command, "-std=gnu++20")
    return [str(source.folder / "solver")]


def _rust(source: SourceFile) -> list[str]:
    flags = "-O", "--edition=2021", "-Awarnings", "--crate-name=solver", "-o", "solver"
    source.compile(_tool("Rust", "rustc"), *flags, str(source.path))
    return [str(source.folder / "solver")]


def _java(source: SourceFile) -> list[str]:
    """The file must be named for its public class, and the class to run is the one with a main."""
    public = _JAVA_CLASS.search(source.code)
    copy = source.copy(f"{public[1].decode() if public else 'Main'}.java")
    source.compile(_tool("Java", "javac"), "-encoding", "UTF-8", "-nowarn", "-d", ".", copy)
    classes = sorted(source.folder.rglob("*.class"), key=lambda file: (file.stem != Path(copy).stem, file))
    mains = [file for file in classes if _JAVA_MAIN in file.read_bytes()]
    if not mains:
        raise CompileError("no class has a `public static void main(String[] args)` that reads the input")
    main = ".".join(mains[0].relative_to(source.folder).with_suffix("").parts)
    flags = f"-Xmx{HEAP}m", "-Xss512m", "-XX:+UseSerialGC", "-XX:-UsePerfData", "-DONLINE_JUDGE=1"
    return [_tool("Java", "java"), *flags, "-cp", str(source.folder), main]


def _javascript(source: SourceFile) -> list[str]:
    # A copy is out of reach of any package.json that would change how the file is read.
    node, copy = _tool("JavaScript", "node"), source.copy("solver" + source.path.suffix.lower())
    source.compile(node, "--check", copy)
    return [node, "--stack-size=250000", f"--max-old-space-size={HEAP}", copy]


def _python(source: SourceFile) -> list[str]:
    try:
        compile(source.code, source.path.name, "exec", dont_inherit=True)
    except (SyntaxError, ValueError, RecursionError) as error:
        raise CompileError(f"{type(error).__name__}: {error}") from None
    as_function = _FUNCTION_STYLE.search(source.code) and not _READS_INPUT.search(source.code)
    driver = ["-P", str(_DRIVER)] if as_function and source.problem.layout.is_json else []
    return [sys.executable, "-B", *driver, str(source.path)]


LANGUAGES = (
    Language((".c",), _c, NATIVE),
    Language((".cpp", ".cc", ".cxx"), _cpp, NATIVE),
    Language((".rs",), _rust, NATIVE),
    Language((".java",), _java, VIRTUAL_MACHINE),
    Language((".js", ".cjs", ".mjs"), _javascript, VIRTUAL_MACHINE),
    Language((".py",), _python, INTERPRETED),
)

"""Build a source file as a judge would, whatever this machine is. Each language has a module."""

from pathlib import Path

from gridgraph.checker.run.languages.c import C, Cpp
from gridgraph.checker.run.languages.java import Java
from gridgraph.checker.run.languages.javascript import JavaScript
from gridgraph.checker.run.languages.python import Python
from gridgraph.checker.run.languages.rust import Rust
from gridgraph.checker.run.languages.source import CannotJudge, CompileError, Source
from gridgraph.checker.run.workspace import Workspace
from gridgraph.errors import InputError, brief

__all__ = ["SUFFIXES", "CannotJudge", "CompileError", "open_source"]

LANGUAGES: tuple[type[Source], ...] = (C, Cpp, Rust, Java, JavaScript, Python)
SUFFIXES = tuple(suffix for language in LANGUAGES for suffix in language.suffixes)


def open_source(path: Path, workspace: Workspace) -> Source:
    for language in LANGUAGES:
        if path.suffix.lower() in language.suffixes:
            return language(path, workspace)
    raise InputError(
        f"{brief(path.name)} is not a source file ({' '.join(SUFFIXES)}); "
        "for anything else give the command, as in: gridgraph check PROBLEM -- ./solver"
    )

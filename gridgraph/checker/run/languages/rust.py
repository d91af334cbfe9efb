"""Rust."""

import re
from collections.abc import Sequence
from pathlib import Path

from gridgraph._util.lazy import lazy
from gridgraph.checker.run.allowance import NATIVE
from gridgraph.checker.run.languages.source import (
    FUNCTION,
    PROGRAM,
    Built,
    Call,
    CompileError,
    Recipe,
    Source,
)
from gridgraph.checker.run.workspace import DRIVERS
from gridgraph.checker.verdicts import Verdict

_CRATES = DRIVERS / "rust"
_COPY = "solver.rs"
_EDITIONS = ("2021", "2024", "2018", "2015")
_NO_MAIN = "error[E0601]:"
_NOT_NAMES = ("self", "Self", "super", "crate")  # Any other keyword can be written as r#word.
# LeetCode declares Solution. A name that comes from `*` gives way to one that the file declares itself.
_PRELUDE = "\npub mod gridgraph;\nuse self::gridgraph::prelude::*;\n"


class Rust(Source):
    language = "Rust"
    suffixes = (".rs",)
    allowance = NATIVE
    quick_flags = ("-Copt-level=0", "-Cdebug-assertions=off")
    missing_library = re.compile(
        r"(?:unlinked crate|missing crate|undeclared crate or module|can't find crate for) `(\w+)`"
        r"|unresolved imports? `(proconio\S+)`"
    )

    def spelled(self, name: str) -> str:
        return re.sub("(?<=[a-z0-9])(?=[A-Z])", "_", name).lower()

    def compiler_probe(self) -> Sequence[str]:
        return self.tool("rustc"), self.write("empty.rs", "fn main() {}")

    def program(self) -> Built | None:
        try:
            edition = self._compile(self.code, "-o", PROGRAM)
        except CompileError as error:
            if re.findall(r"^error(?!: aborting)\S*", str(error), re.MULTILINE) == [_NO_MAIN]:
                return None
            raise
        step = self._rustc(self.code, edition, "-o", PROGRAM)
        return Built([PROGRAM], recipe=Recipe(_COPY, [step]))

    def functions(self, call: Call) -> dict[str, Built]:
        """The file becomes a library, where a main of its own does no harm."""
        self.write("gridgraph.rs", (_CRATES / "call.rs").read_text("utf-8"))
        code = self.code + _PRELUDE
        edition = self._compile(code, "--crate-type=lib", "--emit=metadata")
        paths = [f"Solution::r#{word}" for word in self.words if word not in _NOT_NAMES]
        paths += [f"r#{word}" for word in self.words if word in (call.name, "solution")]
        callable_paths = self._that_compile(code, edition, paths, len(call.arguments))
        names = {path.rpartition("#")[2]: path for path in reversed(callable_paths)}
        if not names:
            return {}
        arms = "".join(f'"{name}" => {_calling(path, len(call.arguments))}, ' for name, path in names.items())
        entry = f"pub fn gridgraph_call(name: &str) {{ match name {{ {arms}_ => () }} }}"
        library = self._rustc(code + entry, edition, "--crate-type=lib", "-o", "libsolver.rlib")
        self.compile(_COPY, [library])
        main = self.write(
            "main.rs", "fn main() { solver::gridgraph_call(&std::env::args().nth(1).unwrap()) }"
        )
        flags = "--edition=2021", "--extern=solver=libsolver.rlib", "-L.", "-o", FUNCTION
        link = self.compile(main, [(self.tool("rustc"), *flags, main)])
        recipe = Recipe(_COPY, [library, link], _PRELUDE + entry)
        return {name: Built([FUNCTION, name], recipe=recipe) for name in names}

    def _that_compile(self, code: str, edition: str, paths: list[str], count: int) -> list[str]:
        """The paths that can be called. Each gets a line, and the compiler rejects the others' lines."""
        first_line = code.count("\n") + 1
        while paths:
            probes = (
                f"fn gridgraph_{index}() {{ {_calling(path, count)} }}" for index, path in enumerate(paths)
            )
            flags = "--crate-type=lib", "--emit=metadata", "--error-format=short"
            run = self.run_tool(*self._rustc(code + "\n".join(probes), edition, *flags))
            if run.verdict == Verdict.PASSED:
                break
            lines = re.findall(rf"^{_COPY}:(\d+):\d+: error", run.errors, re.MULTILINE)
            rejected = {int(line) - first_line for line in lines}.intersection(range(len(paths)))
            paths = [path for index, path in enumerate(paths) if rejected and index not in rejected]
        return paths

    def _compile(self, code: str, *flags: str) -> str:
        """The edition in which the code compiled."""
        attempts = [self._rustc(code, edition, *flags) for edition in _EDITIONS]
        return _EDITIONS[attempts.index(list(self.compile(_COPY, attempts)))]

    def _rustc(self, code: str, edition: str, *flags: str) -> list[str | Path]:
        common = "-Copt-level=3", "--cap-lints=allow", "--crate-name=solver", f"--edition={edition}"
        return [self.tool("rustc"), *common, *self._libraries, *flags, self.write(_COPY, code)]

    @lazy
    def _libraries(self) -> list[str]:
        """Nearly every program for AtCoder reads its input with the crate proconio. We have a stand-in."""
        if "proconio" not in self.words:
            return []
        rustc = self.tool("rustc"), "--edition=2021", "--cap-lints=allow", "-L."
        self.compile("fastout.rs", [(*rustc, "--crate-type=proc-macro", _CRATES / "fastout.rs")])
        flags = "-O", "--crate-type=lib", "--extern=fastout"
        self.compile("proconio.rs", [(*rustc, *flags, _CRATES / "proconio.rs")])
        return ["-L.", "--extern=proconio"]


def _calling(path: str, count: int) -> str:
    """Code that calls a function. The compiler infers what to read from the types of its parameters."""
    arguments = ", ".join(["gridgraph::argument()"] * count)
    return f"gridgraph::print({path}({arguments}))"

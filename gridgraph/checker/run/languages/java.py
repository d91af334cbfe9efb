"""Java. drivers/java/Build.java compiles the file, and finds its entry points by reflection."""

import re
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import unquote_plus

from gridgraph.checker.run.allowance import VIRTUAL_MACHINE
from gridgraph.checker.run.languages.source import HEAP, Built, Call, CompileError, Recipe, Source
from gridgraph.checker.run.workspace import DRIVERS
from gridgraph.checker.verdicts import Verdict

_COPY = "solver.java"
_QUICK_START = ("-XX:+UseSerialGC", "-XX:-UsePerfData", "-XX:TieredStopAtLevel=1")
_LIKE_A_JUDGE = (
    "-Xss512m",
    "-DONLINE_JUDGE=1",
    "-Dfile.encoding=UTF-8",
    "-Duser.language=en",
    "-Dline.separator=\n",
)


class Java(Source):
    language = "Java"
    suffixes = (".java",)
    allowance = VIRTUAL_MACHINE
    missing_library = re.compile(
        r"error: package ((?:com|org|javafx|javax)\.\S+) does not exist"
        r"|error: (.+) (?:is|are) a preview feature"
        # Java 21 added these.
        r"|symbol: +method ((?:get|add|remove)(?:First|Last)|reversed)\(.*\n.* of type (?:Array)?List\b"
    )

    def compiler_probe(self) -> Sequence[str]:
        return self.tool("javac"), "-version"

    def program(self) -> Built | None:
        mains = self._build("program.zip")
        return self._launch("program.zip", mains[0]) if mains else None

    def functions(self, call: Call) -> dict[str, Built]:
        entries = self._build("function.zip", call.name, sample=call.text)
        # The first of each name is the best.
        return {
            unquote_plus(entry.split("/")[1]): self._launch("function.zip", entry, call.name)
            for entry in entries[::-1]
        }

    @property
    def _java(self) -> str:
        """The compiler's own, since the one on the PATH may be older, or have no compiler."""
        return self.tool(str(Path(self.tool("javac")).resolve().with_stem("java")), "java")

    @property
    def _builder(self) -> tuple[str, ...]:
        return self._java, *_QUICK_START, *_LIKE_A_JUDGE, "-cp", ".", "gridgraph.Build", _COPY

    def _build(self, *arguments: str, sample: str = "") -> list[str]:
        """Entry points, the likeliest first. They are URL-encoded, since a command line may be ASCII only."""
        if not (self.folder / "gridgraph").exists():
            flags = *(f"-J{flag}" for flag in _QUICK_START), "-nowarn", "-proc:none", "-d", "."
            self.compile("Build.java", [(self.tool("javac"), *flags, *(DRIVERS / "java").glob("*.java"))])
        self.write(_COPY, self.code)
        run = self.run_tool(*self._builder, *arguments, text=sample)
        if run.verdict != Verdict.PASSED:
            raise CompileError(self.as_written(run.errors) or run.detail)
        return re.findall(r"^entry (\S+)$", run.output, re.MULTILINE)

    def _launch(self, classes: str, entry: str, *name: str) -> Built:
        flags = f"-Xmx{HEAP}m", "-XX:+UseSerialGC", "-XX:-UsePerfData", *_LIKE_A_JUDGE
        command = [self._java, *flags, "-cp", ".", "gridgraph.Launch", classes, entry]
        return Built(command, command, Recipe(_COPY, [(*self._builder, classes, *name)]), sets_own_stack=True)

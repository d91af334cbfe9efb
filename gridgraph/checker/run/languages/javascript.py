"""JavaScript, on Node."""

import os
import re
from contextlib import suppress

from gridgraph._util.lazy import lazy
from gridgraph.checker.run.allowance import VIRTUAL_MACHINE
from gridgraph.checker.run.languages.source import (
    HEAP,
    Built,
    Call,
    CompileError,
    Recipe,
    Source,
    with_standard_input,
)
from gridgraph.checker.run.workspace import DRIVERS

_FLAGS = ("--stack-size=250000", "--experimental-vm-modules", "--no-warnings")
_PLATFORM = re.compile(
    r"""(?P<string>"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*')|(?<![\w$.])process\.platform\b(?!\s*=[^=])"""
)
_LINE_END = re.compile(
    r"""(?:\brequire\(["'](?:node:)?os["']\)|(?<![\w$.])os)\.EOL\b"""
)  # Our input's is a line feed.
_LAUNCH = str(DRIVERS / "node" / "launch.cjs")


class JavaScript(Source):
    language = "JavaScript"
    suffixes = (".js", ".cjs", ".mjs")
    allowance = VIRTUAL_MACHINE
    has_main = False
    missing_library = re.compile(r"^Error.*: Cannot find (?:module|package) '(.+?)'", re.MULTILINE)

    def portable(self, code: str) -> str:
        """Many a solver reads a file of its author's unless it is on Linux, which stands for the judge."""
        code = _PLATFORM.sub(lambda found: found["string"] or '"linux"', code)
        return with_standard_input(_LINE_END.sub(lambda _: r'"\n"', code) if os.linesep != "\n" else code)

    def program(self) -> Built:
        host = [*self._node, _LAUNCH, self._copy, "main", ""]
        return Built([*self._node, self._copy], host, Recipe(self._copy))

    def functions(self, call: Call) -> dict[str, Built]:
        listing = [self.tool("node"), *_FLAGS, _LAUNCH, self._copy, "list", call.name]
        commands = {
            name: [*self._node, _LAUNCH, self._copy, "call", name] for name in self.names_from(listing, call)
        }
        return {name: Built(command, command, Recipe(self._copy)) for name, command in commands.items()}

    @property
    def _node(self) -> list[str]:
        return [self.tool("node"), *_FLAGS, f"--max-old-space-size={HEAP}"]

    @lazy
    def _copy(self) -> str:
        """Its suffix says whether it parses as a script or as a module, whatever any package.json says."""
        if (packages := self.path.with_name("node_modules")).is_dir():
            (self.folder.parent / packages.name).unlink(missing_ok=True)
            with suppress(OSError):  # Windows may not allow links. A package is then reported as missing.
                (self.folder.parent / packages.name).symlink_to(packages)
        names = ["solver.mjs"] if self.path.suffix.lower() == ".mjs" else ["solver.cjs", "solver.mjs"]
        errors = []
        for name in names:
            try:
                self.compile(
                    name, [(self.tool("node"), "--check", self.write(name, self.portable(self.code)))]
                )
                return name
            except CompileError as error:
                errors.append(error)
        raise errors[-1 if "ES module" in str(errors[0]) else 0]

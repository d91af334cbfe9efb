"""C and C++."""

import re
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import ClassVar

from gridgraph._util.lazy import lazy
from gridgraph.checker.run.allowance import NATIVE
from gridgraph.checker.run.languages.c_signatures import c_offers
from gridgraph.checker.run.languages.source import (
    FUNCTION,
    LONGEST_COMPLAINT,
    PROGRAM,
    Built,
    Call,
    CannotJudge,
    Recipe,
    Source,
)
from gridgraph.checker.run.system import has_deep_stack
from gridgraph.checker.run.workspace import DRIVERS
from gridgraph.checker.verdicts import Verdict

_HEADERS = DRIVERS / "cpp"
# Judges run on x86, where `char` is signed and a multiplication is not fused with an addition.
_JUDGE_FLAGS = ("-O2", "-w", "-DONLINE_JUDGE", "-fsigned-char", "-ffp-contract=off")
_LIBRARIES = ("-lm", "-pthread")
# gcc 14 and clang 16 made errors of these, which judges' compilers only warn about.
_OLD_C = ("implicit-int", "implicit-function-declaration", "int-conversion", "incompatible-pointer-types")
_LENIENT_C = (*(f"-Wno-{name}" for name in _OLD_C), "-Wno-return-mismatch", "-Wno-return-type", "-fcommon")
# For 512 MB, the most that macOS allows. On Windows, gcc's linker takes the first and Microsoft's the second.
# Without -static, a program there may load another gcc's libraries from the PATH, such as Git's, and crash.
_STACK_FLAGS = {
    "darwin": ("-Wl,-stack_size,0x20000000",),
    "win32": ("-Wl,--stack,536870912 -static", "-Wl,/STACK:536870912"),
}
_LONG = re.compile(r"\blong\b|\b\d+[uU]?[lL]\b")  # The type, or a number of it, as in 1L << 40.
_NOT_PLAIN_LONG = re.compile(r"\blong\s+(?:long|double)\b|//.*|/\*[\s\S]*?\*/")
# These name instructions that the judge's processor has, and ours may lack. They change only the speed.
_TARGET = re.compile(
    r"^[ \t]*#[ \t]*pragma[ \t]+GCC[ \t]+target\b.*"
    r'|_Pragma\("GCC target(?:\\.|[^"\n])*"\)'
    r'|\b(?:gnu::)?target[ \t]*\("[^"\n]*"\)(?=[ \t]*(?:\)\)|\]\]))',
    re.MULTILINE,
)
_KEYWORDS = """
    alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t char16_t char32_t
    class co_await co_return co_yield compl concept const const_cast consteval constexpr constinit continue
    decltype default defined delete do double dynamic_cast else enum explicit export extern false float for
    friend goto if inline int long mutable namespace new noexcept not not_eq nullptr operator or or_eq
    private protected public register reinterpret_cast requires return short signed sizeof static
    static_assert static_cast struct switch template this thread_local throw true try typedef typeid
    typename typeof union unsigned using virtual void volatile wchar_t while xor xor_eq
"""


class _CFamily(Source):
    allowance = NATIVE
    missing_library = re.compile(
        r"fatal error: (?:(\S+): No such file|'(\S+)' file not found)"
        r"|error: .*\b(atcoder)(?:::|\W*$)"  # We have only its names.
        r"|error: .*\b(UT_hash_handle)\b"  # LeetCode includes uthash.
        r"|error: .*\n.*\((this auto)|error: .(\w+). is not a member of .std::ranges"  # Parts of C++23.
        r"|error: .*\b(_mm\d*_\w+|__m\d+\w*|__builtin_ia32_\w+|__float128)",  # Only x86 has these.
        re.MULTILINE,
    )
    quick_flags = ("-O0",)
    sanitizer_flags = ("-O0", "-g", "-fsanitize=address,undefined", "-D_GLIBCXX_ASSERTIONS")
    compilers: ClassVar[tuple[str, ...]]
    dialects: ClassVar[tuple[tuple[str, ...], ...]]  # Flags to try in turn.

    @property
    def _copy(self) -> str:
        return f"solver{self.suffixes[0]}"

    def portable(self, code: str) -> str:
        return _TARGET.sub("", code)

    def program(self) -> Built | None:
        step = self.compile(self._copy, self._attempts(self.dialects, "-c", self._copy, "-o", "solver.o"))
        link = self.tool(*self.compilers), "solver.o", "-o", PROGRAM, *_LIBRARIES, *self._stack_flags
        if self.run_tool(*link).verdict == Verdict.PASSED:
            return self._built([PROGRAM], step, link)
        # If it links once we add a main, then that is all that it lacked.
        self.compile(self._copy, [(*link, self._empty_main())])
        return None

    def doubt(self) -> str | None:
        uses_long = _LONG.search(_NOT_PLAIN_LONG.sub("", self.code))
        if uses_long and self._macros.get("__SIZEOF_LONG__") == "4":
            return (
                "It uses `long`, which has 32 bits on this system and 64 on a judge. Write `long long` or "
                "`int`, and check again."
            )
        return super().doubt()

    def compiler_probe(self) -> Sequence[str]:
        return self.tool(*self.compilers), self._empty_main(), *_LIBRARIES

    def require_judges_compiler(self, complaint: str) -> None:
        if "__clang__" in self._macros:
            raise CannotJudge(
                "The file does not compile here, but the compiler is clang, and a judge's gcc accepts more. "
                f"Mend what it names, or put GNU's compiler first on the PATH, as `{self.compilers[0]}`."
                f"\n\n{complaint[:LONGEST_COMPLAINT]}"
            )

    @lazy
    def _macros(self) -> dict[str, str]:
        """Those that the compiler defines. On macOS, gcc and g++ are other names for clang."""
        run = self.run_tool(self.tool(*self.compilers), "-dM", "-E", self._empty_main())
        return dict(re.findall(r"^#define (\w+) (.*)", run.output, re.MULTILINE))

    @lazy
    def _stack_flags(self) -> tuple[str, ...]:
        """Where a program cannot inherit a deep stack, the linker may be able to give it one."""
        for flags in () if has_deep_stack() else _STACK_FLAGS.get(sys.platform, ()):
            if self.run_tool(*self.compiler_probe(), *flags.split()).verdict == Verdict.PASSED:
                return tuple(flags.split())
        return ()

    def _empty_main(self) -> str:
        return self.write(f"main{self.suffixes[0]}", "int main() { return 0; }")

    def _built(self, command: list[str], *steps: Sequence[str | Path]) -> Built:
        return Built(command, recipe=Recipe(self._copy, steps), sets_own_stack=bool(self._stack_flags))

    def _offered(self, call: Call, lines: list[str], dialects: Sequence[Sequence[str]]) -> dict[str, Built]:
        """Build a program that calls the solution, and ask it which functions it can call."""
        caller = self.write(f"caller{self.suffixes[0]}", "\n".join(lines))
        step = self.compile(
            self._copy, self._attempts(dialects, caller, "-o", FUNCTION, "-lm", *self._stack_flags)
        )
        names = self.names_from([FUNCTION], call)
        return {name: self._built([FUNCTION, name], step) for name in names}

    def _attempts(self, dialects: Sequence[Sequence[str]], *words: str) -> Iterator[list[str]]:
        # What is in include/ stands in for headers that this machine may lack, so it is searched last.
        folders = f"-iquote{self.path.parent}", f"-I{_HEADERS}", f"-idirafter{_HEADERS / 'include'}"
        # Code that uses those instructions itself does need its targets.
        for code in dict.fromkeys([self.portable(self.code), self.code]):
            self.write(self._copy, code)
            for flags in dialects:
                yield [self.tool(*self.compilers), *_JUDGE_FLAGS, *folders, *flags, *words]


class C(_CFamily):
    language = "C"
    suffixes = (".c",)
    compilers = ("gcc", "clang")
    # C23 has `bool` built in, and so rejects a program that defines its own.
    dialects = (("-std=gnu11", *_LENIENT_C), ("-std=gnu2x", "-include", "stdbool.h", *_LENIENT_C))

    def functions(self, call: Call) -> dict[str, Built]:
        """A pointer does not say what it points to, so only the judges' own signatures will do."""
        if call.name not in self.words:
            return {}
        lines = ['#include "call.h"', f'#include "{self._copy}"', "void gridgraph_offer_all(void) {"]
        return self._offered(call, [*lines, *c_offers(call), "}"], self.dialects)


class Cpp(_CFamily):
    language = "C++"
    suffixes = (".cpp", ".cc", ".cxx", ".c++")
    compilers = ("g++", "clang++")
    # No standard accepts all that another does: from C++17 on, a global `visit` or `size` clashes with std's.
    standards = (("-std=gnu++17",), ("-std=gnu++2a",), ("-std=gnu++14",), ("-std=gnu++2b",))
    # Which headers bring in which others differs between libraries, so a program may rely on the judge's.
    dialects = (*standards, ("-std=gnu++17", "-include", "bits/stdc++.h"))

    def functions(self, call: Call) -> dict[str, Built]:
        # Programmers compiles a file as it is. LeetCode includes everything first.
        with_prelude = [(*flags, "-include", str(_HEADERS / "prelude.hpp")) for flags in self.standards]
        dialects = [self.standards[0], *with_prelude, *self.standards[1:]]
        others = sorted(set(self.words).difference(_KEYWORDS.split()))
        for methods in [[call.name], others] if call.name in self.words else [others]:
            if found := self._offered(call, self._caller(call, methods), dialects):
                return found
        return {}

    def _caller(self, call: Call, methods: list[str]) -> list[str]:
        """A program that offers each name to call.hpp, where the compiler keeps those that can be called."""
        kinds = ", ".join("List" if isinstance(value, list) else "Scalar" for value in call.arguments)
        return [
            '#include "call.hpp"',
            f'#include "{self._copy}"',
            *(f"#undef {name}" for name in methods),
            "class Solution;",
            f"namespace gridgraph {{ using Kinds = Arguments<{kinds}>; }}",
            "void gridgraph_offer_all() {",
            *(f"    GRIDGRAPH_OFFER_METHOD({name});" for name in methods),
            f"    GRIDGRAPH_OFFER_FUNCTION({call.name});",
            *(["    GRIDGRAPH_OFFER_FUNCTION(solution);"] if call.name != "solution" else []),
            "}",
        ]

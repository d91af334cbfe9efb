"""Where this system differs from a judge's, a right solver is never failed."""

import json
import os
import shutil
import subprocess
import sys

import psutil
import pytest

import gridgraph as gg
from gridgraph.checker.investigation import Investigation
from gridgraph.checker.lines.safety import may_harm_files
from gridgraph.checker.run.languages import c
from gridgraph.checker.run.languages.syntax import Syntax
from gridgraph.checker.run.process import Runner
from gridgraph.checker.run.workspace import open_workspace
from gridgraph.checker.verdicts import Limits

pytestmark = pytest.mark.slow

# The answer needs only the size of the map, which keeps each solver short.
OPEN = gg.Problem("open", gg.BreakWalls(0), sides=(2, 9), answer=lambda case: sum(case.grid.shape) - 1)
CPP = """#include <bits/stdc++.h>
using namespace std;
{}
{} main() {{ int n, m; cin >> n >> m; {} cout << n + m - 1; }}"""
SOLVERS = {
    "a.c": '#include <stdio.h>\nint main() { int n, m; scanf("%d %d", &n, &m);'
    'printf("%d\\r\\n", n + m - 1); }',
    "a.cpp": CPP.format("", "int", ""),
    "a.py": "n, m = map(int, open('/dev/stdin').readline().split())\nprint(n + m - 1)",
    "a.js": "const file = process.platform === 'linux' ? '/dev/stdin' : 'input.txt';\n"
    "const [n, m] = require('fs').readFileSync(file, 'utf8').split(/\\s/).map(Number);\n"
    "console.log(n + m - 1);",
    "Main.java": "public class Main { public static void main(String[] words) {\n"
    "var in = new java.util.Scanner(System.in);\nint n = in.nextInt(), m = in.nextInt();\n"
    "System.out.println(n + m - 1); } }",
    "a.rs": "fn main() { let mut line = String::new(); std::io::stdin().read_line(&mut line).unwrap();\n"
    "let sides: Vec<i32> = line.split_whitespace().map(|word| word.parse().unwrap()).collect();\n"
    'let (n, m) = (sides[0], sides[1]);\nprintln!("{}", n + m - 1); }',
}


@pytest.fixture
def check(tmp_path):
    def check(name, code, **options):
        (tmp_path / name).write_text(code)
        return gg.check(tmp_path / name, OPEN, **{"budget": 2, "find_lines": False} | options)

    return check


@pytest.mark.parametrize("name", SOLVERS)
def test_each_language_is_run_and_judged(name, check):
    right = check(name, SOLVERS[name])
    assert right.trial is None and right.obstacle is None and sum(right.tried.values()) > 0
    assert check(name, SOLVERS[name].replace("n + m - 1", "n + m")).verdict == "wrong answer"


@pytest.mark.parametrize("name", ["a.py", "a.cpp"])
def test_the_line_is_found(name, check):
    assert check(name, SOLVERS[name].replace("m - 1", "m + 1"), budget=20, find_lines=True).pointer.is_fix


@pytest.mark.parametrize(
    ("code", "verdict"),
    [
        ("while True: pass", "time limit"),
        ("import time; time.sleep(99)", "time limit"),
        ("hoard = [bytearray(b'x') * 2**20 for _ in range(2000)]; input()", "memory limit"),
        ("while True: print('x' * 9999)", "output limit"),
        ("raise SystemExit(3)", "crash"),
    ],
)
def test_each_limit_holds_for_the_program_and_for_one_that_it_starts(code, verdict, tmp_path):
    child = f"[sys.executable, '-c', {code!r}, {str(tmp_path)!r}]"
    parent = f"import subprocess, sys; sys.exit(subprocess.call({child}))"
    with open_workspace() as workspace:
        for program in code, parent:
            run = Runner(workspace, None).run([sys.executable, "-c", program], "", Limits(1, 200))
            assert run.verdict == verdict
    left = [
        each for each in psutil.process_iter(["cmdline"]) if str(tmp_path) in (each.info["cmdline"] or ())
    ]
    assert psutil.wait_procs(left, timeout=10)[1] == []


DEEP = CPP.format(
    "int dive(int left) { volatile char pad[200]; pad[0] = 0; return left ? dive(left - 1) + pad[0] : 0; }",
    "int",
    "n += dive(200000);",
)


@pytest.mark.posix
def test_a_deep_recursion_is_inconclusive_only_where_the_stack_cannot_be_raised(tmp_path, check):
    assert check("a.cpp", DEEP).trial is None
    command = f'ulimit -s 8176 && exec "{sys.executable}" -m gridgraph check boj-2178 a.cpp --json --no-lines'
    result = subprocess.run(["sh", "-c", command], cwd=tmp_path, capture_output=True, text=True)
    report = json.loads(result.stdout)
    if sys.platform != "darwin":  # There the linker gives it a stack of its own.
        assert report["verdict"] == "inconclusive" and "less stack" in report["obstacle"]


@pytest.mark.parametrize(("flag", "verdict"), [("-Wl,--no-such-option", "inconclusive"), ("-lm", "crash")])
def test_a_crash_counts_if_the_linker_takes_the_flag_for_a_deep_stack(flag, verdict, check, monkeypatch):
    for module in "languages.c", "program":
        monkeypatch.setattr(f"gridgraph.checker.run.{module}.has_deep_stack", lambda: False)
    monkeypatch.setattr(c, "_STACK_FLAGS", {sys.platform: (flag,)})
    assert check("a.cpp", CPP.format("", "int", "*(volatile int *)8 = 1;")).verdict == verdict


@pytest.mark.parametrize(
    ("returns", "body"),
    [
        ("int", "n = __gcd(n, 0);"),
        ("int", "long long wide = n; int narrow[] = {wide};"),
        ("int", "int seen[n][n] = {0};"),
        ("", ""),
        ("int", "this is no C++;"),
    ],
)
def test_what_clang_refuses_is_no_compile_error(returns, body, check, monkeypatch):
    if not shutil.which("clang++"):
        (pytest.fail if os.environ.get("GRIDGRAPH_REQUIRE_BROWSER") else pytest.skip)("there is no clang")
    monkeypatch.setattr(c.Cpp, "compilers", ("clang++",))
    report = check("a.cpp", CPP.format("", returns, body))
    assert report.trial is None and report.verdict != "compile error"
    assert not report.obstacle or ("clang" in report.obstacle and "error:" in report.obstacle)


@pytest.mark.parametrize(
    ("declaration", "verdict"),
    [("long big;", "inconclusive"), ("long long big; // A long time.\n", "wrong answer")],
)
def test_a_failure_with_a_short_long_is_inconclusive(declaration, verdict, check, monkeypatch):
    monkeypatch.setattr(c.Cpp, "_macros", {"__SIZEOF_LONG__": "4"})
    assert check("a.cpp", CPP.format("", "int", f"{declaration} n++;")).verdict == verdict


@pytest.mark.posix
@pytest.mark.parametrize(
    ("name", "tool"), [("a.c", "gcc"), ("a.cpp", "g++"), ("a.rs", "rustc"), ("Main.java", "javac")]
)
def test_a_compiler_that_is_only_a_stub_gives_no_compile_error(name, tool, check, tmp_path, monkeypatch):
    (tmp_path / tool).write_text("#!/bin/sh\necho No developer tools were found. >&2\nexit 1\n")
    (tmp_path / tool).chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
    report = check(name, SOLVERS[name])
    assert report.verdict == "inconclusive" and "No developer tools" in report.obstacle


def test_python_prints_any_letter_whatever_the_locale(check, monkeypatch):
    for name, value in {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}.items():
        monkeypatch.setenv(name, value)
    assert (
        check("a.py", "print('\\uac00', file=open(2, 'w', closefd=False))\n" + SOLVERS["a.py"]).trial is None
    )


def test_a_string_that_names_the_platform_is_left_alone(check):
    report = check("a.js", 'console.error("process.platform is", process.platform);\n' + SOLVERS["a.js"])
    assert report.trial is None and sum(report.tried.values()) > 0


@pytest.mark.parametrize("refusal", ["size not valid: 268435456 bytes", "not allowed to raise maximum limit"])
def test_python_that_is_refused_a_deep_stack_is_inconclusive(refusal, check, monkeypatch):
    monkeypatch.setattr("gridgraph.checker.run.program.has_deep_stack", lambda: False)
    assert "less stack" in check("a.py", f"raise ValueError({refusal!r})").obstacle


@pytest.mark.parametrize("path", [r"C:\notes.txt", "d:/notes.txt", r"..\notes.txt", r"\\server\notes.txt"])
def test_a_solver_that_names_a_windows_path_outside_its_folder_is_not_edited(path):
    for literal in repr(path), f"r'{path}'":
        assert may_harm_files(Syntax(f"open({literal}, 'w')", "Python"), has_own_folder=True)
    assert not may_harm_files(Syntax("open('notes.txt', 'w')", "Python"), has_own_folder=True)


def test_node_has_the_judges_line_end_on_windows(check, monkeypatch):
    monkeypatch.setattr(os, "linesep", "\r\n")
    code = "const os = { EOL: '\\r\\n' };\n" + SOLVERS["a.js"].replace(
        "split(/\\s/)", "split(os.EOL)[0].split(' ')"
    )
    assert check("a.js", code).trial is None


def test_a_wrong_answer_stands_when_a_smaller_map_overflows_a_shallow_stack(check, monkeypatch, tmp_path):
    """Once the checker has found its failure, it crashes on every input."""
    real = Investigation._explain

    def explain(self, report, found, *others):
        (tmp_path / "found").touch()
        return real(self, report, found, *others)

    monkeypatch.setattr(Investigation, "_explain", explain)
    monkeypatch.setattr("gridgraph.checker.run.program.has_deep_stack", lambda: False)
    crash = f'if (ifstream("{(tmp_path / "found").as_posix()}")) *(volatile int *)8 = 1;'
    report = check("a.cpp", CPP.format("", "int", f"{crash} n += n > 4;"))
    assert report.verdict == "wrong answer" and report.input


def test_a_failure_that_may_come_from_having_no_dev_stdin_is_inconclusive(check, monkeypatch):
    monkeypatch.setattr("gridgraph.checker.run.languages.source.HAS_POSIX", False)
    report = check("a.cpp", CPP.format("", "int", 'fopen("/dev/stdin", "r"); n++;'))
    assert report.verdict == "inconclusive" and "/dev/stdin" in report.obstacle

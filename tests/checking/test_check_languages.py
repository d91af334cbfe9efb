"""Source files are built and run as a judge would, however they are written."""

import dataclasses
import json
import os
import random
import re
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager

import psutil
import pytest
from solvers import styles
from solvers.styles import WALLS, WALLS_AND_K

import gridgraph as gg
from gridgraph.checker.judge import Judge
from gridgraph.checker.run.process import Runner
from gridgraph.checker.run.solvers import open_program
from gridgraph.checker.run.workspace import DRIVERS

TOOLS = {"c": "gcc", "cpp": "g++", "java": "javac", "js": "node", "mjs": "node", "rs": "rustc"}
# Starting compilers is slow, so a plain run has only these files.
QUICK = (
    *("signed_char.c", "programmers.cpp", "leetcode.js"),
    *("readline_and_exit.js", "exit_code.py", "prelude.py", "renamed.py", "never_called.py"),
)


def each(files):
    return [pytest.param(name, marks=() if name in QUICK else pytest.mark.slow) for name in files]


@pytest.fixture
def save(tmp_path):
    def save(name, code):
        if (tool := TOOLS.get(name.split(".")[1])) and not shutil.which(tool):
            pytest.skip(f"{tool} is not installed")
        (tmp_path / name).write_bytes(code if isinstance(code, bytes) else code.encode())
        return tmp_path / name

    return save


@pytest.fixture
def starts(monkeypatch):
    """The command of each process that is started."""
    commands, start = [], Runner.start

    @contextmanager
    def counted(self, command, *others):
        commands.append(command)
        with start(self, command, *others) as process:
            yield process

    monkeypatch.setattr(Runner, "start", counted)
    return commands


def assert_right(path, problem, starts):
    """Right in a fresh process, and then on every sample in one process if the language has a host."""
    with open_program(path, problem) as program:
        assert len({trial.expected for trial in program.samples}) > 1
        judge, first = Judge(program, problem, seconds=30), program.samples[0]
        fresh = program._fresh_run(first, judge.limits(first))
        assert (fresh.verdict, fresh.output.strip()) == ("passed", first.expected), fresh.errors
        starts.clear()
        for trial in program.samples:
            assert (result := judge.run_alone(trial)).verdict == "passed", result.run
        has_host = hasattr(os, "fork") and path.suffix not in (".c", ".cpp", ".rs")
        assert len(starts) == (1 if has_host else len(program.samples))


@pytest.mark.parametrize("name", each(styles.PROGRAMS))
def test_a_whole_program(name, save, starts):
    assert_right(save(name, styles.PROGRAMS[name]), WALLS, starts)


@pytest.mark.parametrize("name", each(styles.FUNCTIONS))
def test_a_function(name, save, starts):
    assert_right(save(name, styles.FUNCTIONS[name]), WALLS_AND_K, starts)


@pytest.mark.parametrize("name", each(styles.TEXT_MAPS))
def test_a_map_of_text_is_given_as_the_type_that_is_declared(name, save, starts):
    problem = styles.CHARACTERS if name.startswith("strings") else styles.STRING_ROWS
    assert_right(save(name, styles.TEXT_MAPS[name]), problem, starts)


@pytest.mark.parametrize("name", each(styles.RETURNING_LISTS))
def test_a_function_may_return_lists(name, save, starts):
    assert_right(save(name, styles.RETURNING_LISTS[name]), styles.LISTS, starts)


_JAVA_COUNT = styles.PROGRAMS["korean_name.java"].replace("System.out.println(walls);", "END")
_JS_COUNT = styles.PROGRAMS["relative_stdin.js"]

# Each is wrong only when it starts afresh, or in a way that a host could overlook.
HIDDEN_FAILURES = {
    "needs_an_earlier_run.js": (
        "globalThis.ran ??= 0;\nif (!ran++) console.log(0);\n" + _JS_COUNT,
        "wrong answer",
    ),
    "exit_code.js": (_JS_COUNT + "process.exitCode = 1;", "crash"),
    "late_error.js": (_JS_COUNT + "setTimeout(() => Promise.reject(new Error()), 1);", "crash"),
    "late_output.js": (_JS_COUNT + "setTimeout(() => console.log(0), 30);", "wrong answer"),
    "exit_code.py": (styles.PROGRAMS["shared_modules.py"] + "\nexit(1)", "crash"),
    "exit_code.java": (_JAVA_COUNT.replace("END", "System.out.println(walls); System.exit(1);"), "crash"),
    "flushed_too_late.java": (
        _JAVA_COUNT.replace(
            "END",
            'System.out.print(" 0"); try (java.io.PrintWriter out = new java.io.PrintWriter(System.out)) '
            "{ out.print(walls); System.exit(0); }",
        ),
        "wrong answer",
    ),
}


@pytest.mark.parametrize("name", each(HIDDEN_FAILURES))
def test_a_host_hides_no_failure(name, save):
    code, verdict = HIDDEN_FAILURES[name]
    with open_program(save(name, code), WALLS) as program:
        judge = Judge(program, WALLS, seconds=30)
        assert {judge.run_alone(trial).verdict for trial in program.samples[:3]} == {verdict}


def test_the_stand_in_queues_give_items_in_order(save):
    code = """
        const { Deque, MinPriorityQueue, MaxPriorityQueue, PriorityQueue } = require(process.argv[2]);
        const drained = (queue) => { for (const item of ITEMS) queue.enqueue(item); return [...queue]; };
        const deque = new Deque();
        ITEMS.forEach((item) => (item % 2 ? deque.pushFront(item) : deque.pushBack(item)));
        console.log(JSON.stringify([
            drained(new MinPriorityQueue()),
            drained(new MaxPriorityQueue((item) => -item)),
            drained(new MinPriorityQueue({ priority: (item) => item })).map((entry) => entry.element),
            drained(new PriorityQueue({ compare: (a, b) => (a < b ? -1 : 1) })),
            [deque.popFront(), ...deque.toArray().slice(0, -1), deque.popBack()],
        ]));"""
    items = random.Random(0).choices(range(50), k=200)
    path = save("queues.js", code.replace("ITEMS", str(items)))
    *heaps, deque = json.loads(subprocess.check_output(["node", path, DRIVERS / "node" / "queues.cjs"]))
    assert heaps == [sorted(items)] * 4
    assert deque == [item for item in items if item % 2][::-1] + [item for item in items if item % 2 == 0]


@pytest.mark.slow
@pytest.mark.posix
def test_what_fails_only_in_a_host_passes_and_is_hosted_ever_less(save, starts):
    with open_program(save("release.js", "process.release.name;" + _JS_COUNT), WALLS) as program:
        judge = Judge(program, WALLS, seconds=30)
        assert all(judge.run_alone(trial).verdict == "passed" for trial in program.samples)
    assert 0 < sum("main" in command for command in starts) <= len(program.samples) / 2


OBSTACLES = {
    "never_called.py": (WALLS, "def main(): print(0)", "printed nothing"),
    "no_main.c": (WALLS, "int solve() { return 0; }", "no main"),
    "no_main.java": (WALLS, "class Solution { int solution(String[] rows) { return 0; } }", "no main"),
    "no_main.rs": (WALLS, "fn solve() {}", "no main"),
    "other_arguments.py": (WALLS_AND_K, "def total(grid): return 0", "`countWalls`"),
    "other_arguments.js": (WALLS_AND_K, "const total = (grid) => 0; console.log(total());", "`countWalls`"),
    "other_arguments.rs": (WALLS_AND_K, "impl Solution { fn count_walls() {} }", "`count_walls`"),
    "private.cpp": (WALLS_AND_K, "class Solution { int countWalls(std::string, int); };", "public"),
    "two_entries.py": (
        WALLS_AND_K,
        "def first(grid, k): return sum(map(sum, grid)) + 100 * k\n"
        "def second(a, k): return sum(map(sum, a)) + 100 * k",
        "`first`, `second`",
    ),
    "old_code_page.java": (WALLS, "class Main { int 벽; }".encode("cp949"), "Save it as UTF-8"),
    "python_2.py": (WALLS, "for row in xrange(3): pass", "needs xrange"),
    "library.py": (WALLS, "import no_such_library", "needs no_such_library"),
    "library.js": (WALLS, "require('no-such-library')", "needs no-such-library"),
    "library.c": (WALLS, "#include <no/such.h>", "needs no/such.h"),
    "library.rs": (WALLS, "use itertools::Itertools;\nfn main() {}", "needs itertools"),
    "library.cpp": (WALLS, "#include <atcoder/all>\nint main() { atcoder::dsu sets(3); }", "needs atcoder"),
}


@pytest.mark.parametrize("name", each(OBSTACLES))
def test_there_is_no_verdict_where_the_fault_may_be_ours(name, save):
    problem, code, advice = OBSTACLES[name]
    report = gg.check(save(name, code), problem)
    assert report.verdict == "inconclusive" and advice in report.obstacle and not report
    assert "obstacle" in report.to_json() and report.obstacle.split()[-1] in str(report)


BROKEN_FUNCTIONS = {
    "typo.cpp": "class Solution {\npublic: int countWalls(vector<vector<int>>& g, int k) { return tpyo; } };",
    "typo.java": "class Solution {\nint countWalls(List<int[]> g, int k) { return tpyo; } }",
    "typo.rs": "impl Solution {\nfn count_walls(g: Vec<Vec<i32>>, k: i32) -> i32 { tpyo } }",
    "typo.js": "function countWalls(grid, k) {\nreturn tpyo; }",
    "typo.py": "def countWalls(grid, k):\n    return tpyo",
}


@pytest.mark.parametrize("name", each(BROKEN_FUNCTIONS))
def test_an_error_in_a_function_names_its_own_file_and_line(name, save):
    report = gg.check(save(name, BROKEN_FUNCTIONS[name]), WALLS_AND_K, budget=0.1)
    assert report.verdict == ("crash" if name.endswith(("js", "py")) else "compile error")
    assert "tpyo" in report.stderr and re.search(rf'{name}(:|", line )2\b', report.stderr)
    assert not re.search(r"launch\.|vector. has not|symbol: +class List|`Solution` in", report.stderr)


NEWER_FEATURES = {
    "sequenced.java": styles.FUNCTIONS["leetcode.java"]
    .replace("calls++", "zero.getFirst()")
    .replace("static int calls;", "List<Integer> zero = List.of(0);"),
    "deducing_this.cpp": styles.PROGRAMS["signed_char.c"].replace("return", "[](this auto&&) {}(); return"),
}


@pytest.mark.parametrize("name", each(NEWER_FEATURES))
def test_a_compiler_that_is_older_than_the_judges_is_not_held_against_a_solver(name, save):
    problem = WALLS if name.endswith("cpp") else WALLS_AND_K
    report = gg.check(save(name, NEWER_FEATURES[name]), problem, budget=0.1)
    assert report.verdict in ("passed", "inconclusive")


def test_a_number_or_none_will_do_for_a_bool(save, starts):
    problem = dataclasses.replace(styles.LISTS, answer=lambda case: bool(case.grid.walls.sum() % 2))
    assert_right(
        save("odd.py", "def solution(grid): return sum(map(sum, grid)) % 2 or None"), problem, starts
    )


@pytest.mark.slow
def test_a_right_helper_does_not_excuse_a_wrong_entry_point(save):
    code = styles.FUNCTIONS["own_tests.py"] + "def countWalls(grid, k): return solution(grid, k) + 1"
    report = gg.check(save("both.py", code), WALLS_AND_K, budget=0.1)
    assert (report.verdict, report.entry) == ("wrong answer", "countWalls")


@pytest.mark.slow
def test_a_killed_checker_leaves_no_process_or_file(save, tmp_path):
    (scratch := tmp_path / "scratch").mkdir()
    pids = tmp_path / "pids"
    pids.mkdir()
    path = save("endless.py", f"import os\nopen({str(pids)!r} + f'/{{os.getpid()}}', 'w')\nwhile True: pass")
    command = [sys.executable, "-m", "gridgraph", "check", "boj-2206", path, "--time-limit", "60"]
    with subprocess.Popen(command, env=os.environ | {"TMPDIR": str(scratch)}) as checker:
        while not list(pids.iterdir()) and checker.poll() is None:
            time.sleep(0.02)
        family = psutil.Process(checker.pid).children(recursive=True)
        checker.kill()
    for _ in range(1000):
        if not list(scratch.iterdir()) and not any(map(_is_alive, family)):
            return
        time.sleep(0.02)
    pytest.fail(f"left: {list(scratch.iterdir())}, {list(filter(_is_alive, family))}")


def _is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


@pytest.mark.parametrize(
    ("name", "problem"),
    [
        ("signed_char.c", "boj-2178"),
        ("library_names.py", "leetcode-1091"),
        *((f"{name}.py", "leetcode-1293") for name in ("helper_first", "unused_helper", "docstring")),
    ],
)
@pytest.mark.slow
def test_the_shared_solvers_pass(name, problem, shared):
    assert gg.check(shared / "data" / "solvers" / name, problem, budget=0.5)

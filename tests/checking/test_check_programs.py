"""Real programs: each known mistake is caught, shrunk and named, and right ones pass."""

import re
import shutil
import subprocess

import numpy as np
import pytest
from effort import slow
from solvers import EXHAUSTING, FOLDER, RIGHT, SURPRISING, WRONG
from solvers.first_failure import first_failure_only  # noqa: F401

import gridgraph as gg

pytestmark = pytest.mark.usefixtures("first_failure_only")
COMPILERS = {".c": "gcc", ".cpp": "g++", ".java": "javac", ".js": "node", ".rs": "rustc"}


def check(path, problem, **options):
    if path.suffix in COMPILERS and not shutil.which(COMPILERS[path.suffix]):
        pytest.skip(f"{COMPILERS[path.suffix]} is not installed")
    return gg.check(path, problem, find_lines=False, **options)


SLOW_TO_NAME = {
    "goal-on-neighbours",
    "tie-between-layers",
    "area-as-infinity",
    "memoised-descent",
    "no-heading",
    "right-and-down",
    "shortcut-inside",
    "shortcut-too-soon",
    "first-visit",
    "shared-visited",
    "jumps-first",
    "night-ignored",
    "one-counter",
}
# A plain run tries each of the other mistakes on one problem.
QUICK = {name: program for name, program in WRONG if name not in SLOW_TO_NAME}


@pytest.mark.parametrize(
    ("mistake", "program"),
    [
        pytest.param(
            name, p, id=f"{name}-{p.problem}", marks=() if QUICK.get(name) is p else pytest.mark.slow
        )
        for name, p in WRONG
    ],
)
def test_a_wrong_answer_is_found_shrunk_and_named(mistake, program, tmp_path):
    report = check(program.write(tmp_path), program.problem, budget=100)
    assert (report.verdict, report.mistake, report.minimal) == ("wrong answer", mistake, True)
    assert report.expected == report.problem.answer(report.input) != report.actual
    assert report.trial.case.size <= 49


@pytest.mark.parametrize("mistake", EXHAUSTING)
@pytest.mark.slow
def test_a_search_that_is_too_slow_or_large_is_caught(mistake, tmp_path):
    program = EXHAUSTING[mistake]
    budget = 100 if mistake == "waiting-unchecked" else 0.5
    report = check(program.write(tmp_path), program.problem, budget=budget, time_limit=0.3)
    assert report.verdict in ("time limit", "memory limit")
    # Whether marking on pop is named depends on how far shrinking gets in so short a time.
    names = {
        "waiting-unchecked": ["endless-without-route"],
        "keeps-re-adding": ["endless"],
        "marked-on-pop": ["queued-again", None],
    }
    assert report.mistake in names.get(mistake, [None])


@pytest.mark.slow
def test_nothing_can_be_removed_from_a_shrunk_map(tmp_path):
    program = WRONG[1][1]
    report = check(program.write(tmp_path), program.problem, seed=5, budget=100)
    subprocess.run(["g++", "-w", "-std=gnu++17", program.file], cwd=tmp_path, check=True)
    problem, (grid, k, *_) = report.problem, report.trial.case
    walls = grid.walls.astype(int)
    smaller = [np.delete(walls, line, axis) for axis in (0, 1) for line in range(walls.shape[axis])]
    smaller += [
        walls * (np.arange(walls.size) != cell).reshape(walls.shape) for cell in np.flatnonzero(walls)
    ]
    for cells in smaller:
        if not cells[0, 0] and not cells[-1, -1]:
            text = problem.write(problem.case(cells, k))
            printed = subprocess.run(tmp_path / "a.out", input=text, capture_output=True, text=True).stdout
            assert printed.strip() == problem.answer(text)


@pytest.mark.parametrize(
    ("problem", "edit"),
    [
        ("boj-2206", ("int dist", "unsigned short dist")),
        ("boj-1600", ("LAYERS = 31", "LAYERS = 30")),
        ("leetcode-864", ("cell <= 'F'", "cell < 'F'")),
    ],
)
@pytest.mark.slow
def test_a_bug_that_is_not_listed_is_found_and_not_misnamed(problem, edit, tmp_path):
    report = check(RIGHT[problem].edited(edit).write(tmp_path), problem, budget=5)
    assert not report and report.mistake in (None, "overflow" if "short" in edit[1] else None)


@pytest.mark.parametrize("name", SURPRISING)
@pytest.mark.slow
def test_what_only_looks_wrong_passes(name, tmp_path):
    assert check(SURPRISING[name].write(tmp_path), SURPRISING[name].problem, budget=1)


@pytest.mark.parametrize("file", ["maze.c", *map(slow, ["Maze.java", "maze.js", "maze.rs", "maze.py"])])
def test_each_language_passes(file):
    before = set(FOLDER.iterdir())
    assert check(FOLDER / file, "boj-2178", budget=0.5)
    assert set(FOLDER.iterdir()) == before


@pytest.mark.parametrize("suffix", [".c", slow(".cpp"), slow(".java"), ".js", ".rs", ".py"])
def test_a_compile_error_shows_what_the_compiler_said(suffix, tmp_path):
    (path := tmp_path / f"my solver; $x{suffix}").write_text("this is ( not a program")
    report = check(path, "boj-2206")
    assert report.verdict == "compile error" and "error" in report.stderr.lower()


def test_a_missing_compiler_is_named(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(gg.GridGraphError, match="rustc"):
        gg.check(FOLDER / "maze.rs", "boj-2178")


@pytest.mark.parametrize(
    "code",
    [
        "class Solution:\n"
        "    def helper(self, board): return len(board) * inf\n"
        "    def cheapest(self, board: List[List[int]]) -> int:\n"
        "        print('debugging', deque(), heapq, self.helper(board))\n"
        "        return 200 * len(board) + 300\n",
        "def solution(board):\n    return 200.0 * len(board) + 300\n",
        "import json\ndef solution(board): return 200 * len(board) + 300\n"
        "print(solution(json.loads(input())))",
    ],
)
def test_function_style_files_are_called_as_a_judge_would(code, tmp_path):
    (path := tmp_path / "solution.py").write_text(code)
    report = check(path, "programmers-67259")
    assert (report.verdict, report.actual, report.expected) == ("wrong answer", "900", "1400")


SEED_PROGRAMS = {
    ".cpp": r"^#include <iostream>.*?^int main.*?^}",
    ".py": r"^import sys$.*?^print\(ans\)",
    ".java": r"^import java\.util.*^}",
}


@pytest.mark.parametrize("index", range(5))
@pytest.mark.slow
def test_the_shared_programs_pass_under_the_default_limits(index, shared, tmp_path):
    programs = [
        (code, suffix, "boj-2665" if "2665" in text else "boj-2206")
        for text in (file.read_text() for file in sorted((shared / "seeds").iterdir()))
        for suffix, pattern in SEED_PROGRAMS.items()
        for code in re.findall(pattern, text, re.DOTALL | re.MULTILINE)
    ]
    code, suffix, problem = programs[index]
    (path := tmp_path / f"solver{suffix}").write_text(code + "\n")
    assert check(path, problem, budget=1)

"""A second bug behind a first, what a passing solver prints, and a whole class at once."""

import json
import os
import subprocess
import sys

import pytest

import gridgraph as gg
from gridgraph.checker import classroom
from gridgraph.errors import InputError

WALK = gg.Problem("walk", gg.BreakWalls(0), sides=(1, 7))
RIGHT = """
h, w = map(int, input().split())
rows = [input() for _ in range(h)]
queue, steps = [(0, 0)], {(0, 0): 0}
for r, c in queue:
    for y, x in (r + 1, c), (r, c + 1), (r - 1, c), (r, c - 1):
        if 0 <= y < h and 0 <= x < w and rows[y][x] == "0" and (y, x) not in steps:
            steps[y, x] = steps[r, c] + 1
            queue.append((y, x))
print(steps.get((h - 1, w - 1), -1))
"""


def right(grid):
    cost = gg.distance(grid, gg.BreakWalls(0))
    return -1 if cost is None else cost


def downhill(grid):
    cost = gg.distance(grid, gg.BreakWalls(0, moves=[(0, 1), (1, 0)]))
    return -1 if cost is None else cost


def check(solver, **options):
    return gg.check(solver, WALK, takes="grid", find_lines=False, **options)


def test_a_degenerate_failure_does_not_hide_a_named_one():
    report = check(lambda grid: 9 if grid.shape == (1, 1) else downhill(grid))
    (degenerate,) = report.also
    assert (report.mistake, degenerate.input, degenerate.mistake) == ("right-and-down", "1 1\n0\n", None)
    assert str(report).count("Input:") == 2
    assert [one["input"] for one in report.to_json()["also"]] == [degenerate.input]


@pytest.mark.slow
def test_a_failure_with_no_cause_does_not_hide_another_verdict():
    def solver(grid):
        cost = right(grid)
        if grid.shape == (6, 6):
            raise KeyError
        return cost + 40 if grid.shape == (2, 3) and cost > 0 else cost

    report = check(solver)
    assert [one.verdict for one in (report, *report.also)] == ["wrong answer", "crash"]


@pytest.mark.parametrize("solver", [downhill, lambda grid: 1 // 0, lambda grid: right(grid) * 7 + 3])
def test_one_bug_is_reported_once(solver):
    report = check(solver)
    assert (report.ok, report.also) == (False, ())


@pytest.mark.parametrize("lines", [0, 25])
def test_a_pass_says_how_much_was_printed(lines):
    report = check(lambda grid: print("x\n" * lines, end="") or right(grid), budget=0.2)
    assert (report.ok, "printed 25 lines" in str(report)) == (True, lines > 0)


@pytest.fixture
def handed_in(tmp_path):
    files = {
        "a/solution.py": RIGHT,
        "b/solution.py": RIGHT.replace(", (r - 1, c), (r, c - 1)", ""),
        "c.py": "print(",
        "d\x1b[2J.docx": "",
        "e.py": "import os; os.kill(os.getppid(), 9)",
        ".hidden.py": "",
        "__MACOSX/a.py": "",
    }
    for name, text in files.items():
        (tmp_path / "class" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "class" / name).write_text(text)
    os.mkfifo(tmp_path / "class" / "f.py")
    return tmp_path / "class"


@pytest.mark.slow
@pytest.mark.posix
def test_each_file_gets_its_own_row_and_the_inputs_are_made_once(handed_in, monkeypatch):
    jobs, real = [], classroom.in_own_process
    monkeypatch.setattr(
        classroom, "in_own_process", lambda job, problem: jobs.append(job) or real(job, problem)
    )
    reports = gg.check_many([handed_in, handed_in / "missing.py"], WALK, budget=3, find_lines=False)
    assert [(os.path.relpath(one.file, handed_in), one.verdict, one.mistake) for one in reports] == [
        ("a/solution.py", "passed", None),
        ("b/solution.py", "wrong answer", "right-and-down"),
        ("c.py", "compile error", None),
        ("d\x1b[2J.docx", "inconclusive", None),
        ("e.py", "inconclusive", None),
        ("f.py", "inconclusive", None),
        ("missing.py", "inconclusive", None),
    ]
    kinds = [job.args[0] for job in jobs if job.func.__name__ == "make"]
    assert len(kinds) == len(set(kinds)) > 1
    assert not reports and str(reports).replace("\n", "").isprintable()
    assert reports[1].problem is WALK and WALK.answer(reports[1].input) == reports[1].expected


@pytest.mark.slow
@pytest.mark.posix
def test_a_folder_is_checked_on_a_problem_from_the_users_file(handed_in, tmp_path):
    (tmp_path / "mine.py").write_text(
        "import gridgraph as gg\n"
        "class Walk(gg.Rule):\n"
        "    def step(self, state, move, here, there):\n"
        "        return None if there.wall else (state, 1)\n"
        "WALK = gg.Problem('mine', Walk(), sides=(1, 7))\n"
    )
    words = ["check", f"{tmp_path / 'mine.py'}:WALK", handed_in / "a", "--json", "--budget", "1"]
    printed = subprocess.check_output([sys.executable, "-m", "gridgraph", *words])
    assert [(one["ok"], one["file"]) for one in json.loads(printed)] == [
        (True, str(handed_in / "a/solution.py"))
    ]


def test_an_empty_folder_is_refused(tmp_path):
    with pytest.raises(InputError, match="no file to check"):
        gg.check_many(tmp_path, WALK)


def test_a_later_doubt_does_not_lose_the_first_failure():
    def answer(case):
        if case.size > 900:
            raise KeyError
        return case.size

    problem = gg.Problem("area", answer=answer, sides=(1, 40))
    report = gg.check(
        lambda grid: grid.walls.size if grid.walls.size > 1 else 0, problem, takes="grid", find_lines=False
    )
    assert (report.verdict, report.input) == ("wrong answer", "1 1\n0\n")

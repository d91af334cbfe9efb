"""check --against, the command for a folder, and the reasons that stand in for a route."""

import dataclasses
import gc
import itertools
import json
import pickle
import random
import re
import shutil

import psutil
import pytest
from click.testing import CliRunner

import gridgraph as gg
from gridgraph.checker import against
from gridgraph.checker.inputs.kinds import KINDS, sample_trials
from gridgraph.checker.reference.pace import Pace
from gridgraph.cli import main
from gridgraph.errors import InputError
from gridgraph.problems import PROBLEMS
from gridgraph.problems.declaration import Declaration

# The fewest moves from corner to corner, through at most K walls. BEFORE and AFTER are places for a fault.
SEARCH = """
def search():
    h, w, k = map(int, input().split())
    rows = [input() for _ in range(h)]
    BEFORE
    level, seen, moves = {(0, 0, 0)}, set(), 0
    while level:
        if any((r, c) == (h - 1, w - 1) for r, c, _ in level):
            return moves + AFTER
        seen |= level
        near = ((r + i, c + j, n) for r, c, n in level for i, j in ((0, 1), (1, 0), (0, -1), (-1, 0)))
        paid = {(r, c, n + int(rows[r][c])) for r, c, n in near if 0 <= r < h and 0 <= c < w}
        level, moves = {node for node in paid if node[2] <= k} - seen, moves + 1
    return -1
"""
FIELDS = {"input": "H W K; rows", "sides": (1, 8), "k": (0, 2)}
OPTIONS = ["--input", "H W K; rows", "--sides", "1..8", "--k", "0..2"]
# Each prints 1 more than the sum of the first two numbers.
ADDERS = {
    "a.c": '#include <stdio.h>\nint main(){int h,w;scanf("%d %d",&h,&w);printf("%d\\n",h+w+1);return 0;}',
    "a.cpp": "#include <iostream>\nint main(){int h,w;std::cin>>h>>w;std::cout<<h+w+1;}",
    "a.js": "const [h,w]=require('fs').readFileSync(0,'utf8').split(/\\s+/);console.log(+h+ +w+1);",
    "a.java": "public class Main{public static void main(String[] a){var s=new java.util.Scanner(System.in);"
    "System.out.println(s.nextInt()+s.nextInt()+1);}}",
    "a.rs": "fn main(){let mut s=String::new();std::io::stdin().read_line(&mut s).unwrap();"
    'println!("{}",s.split_whitespace().map(|x|x.parse::<i32>().unwrap()).sum::<i32>()+1);}',
}
TOOLS = {"a.c": "gcc", "a.cpp": "g++", "a.js": "node", "a.java": "javac", "a.rs": "rustc"}


@pytest.fixture(autouse=True)
def _in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def _untuned(monkeypatch):
    """As with a slow reference, an input costs about one run."""
    monkeypatch.setattr(Pace, "is_quick", lambda pace, size: False)


def written(name, text):
    with open(name, "w") as file:
        file.write(text)
    return name


def searcher(name, before="pass", after="0", main="print(search())"):
    return written(name, SEARCH.replace("BEFORE", before).replace("AFTER", after) + main)


def right(grid, k):
    cost = gg.distance(grid, gg.BreakWalls(k))
    return -1 if cost is None else cost


def run(*arguments):
    return CliRunner().invoke(main, ["check", *arguments])


@pytest.mark.slow
@pytest.mark.usefixtures("_untuned")
def test_a_right_solver_passes():
    assert gg.check(right, against(searcher("slow.py"), **FIELDS), budget=0.1, takes="grid")


@pytest.mark.slow
@pytest.mark.parametrize("name", ADDERS)
def test_the_reference_can_be_in_any_language(name):
    if not shutil.which(TOOLS[name]):
        pytest.skip(f"{TOOLS[name]} is not installed")
    problem = against(written(name, ADDERS[name]))
    assert [problem.answer(text) for text in ("1 2\n00\n", "2 3\n000\n010\n")] == ["4", "6"]


def test_the_reference_can_be_a_function_as_on_leetcode():
    source = "class Solution:\n    def many(self, grid, k):\n        return sum(map(sum, grid)) > k\n"
    problem = against(written("slow.py", source), input="json numbers; K", k=(0, 3))
    assert [problem.solve(problem.read(f"[[0,1,0]]\n{k}")) for k in (0, 1)] == [True, False]


@pytest.mark.parametrize(
    ("fault", "words"),
    [
        ("assert (h, w) != (1, 2), 'oops'", ["crashed", "Input:\n1 2 0\n00", "AssertionError: oops"]),
        ("if w == 2: exit()", ["printed nothing", "Input:\n1 2 0\n00"]),
        ("exit()", ["printed nothing", "Input:\n"]),
        ("while w == 2: pass", ["timed out", "Input:\n1 2 0\n00"]),
        ("def", ["does not compile", "SyntaxError"]),
        ("import no_such_library", ["The reference needs no_such_library"]),
    ],
    ids=["crash", "silent once", "silent", "endless", "syntax", "library"],
)
@pytest.mark.slow
def test_a_reference_that_fails_is_the_only_one_blamed(fault, words):
    report = gg.check(right, against(searcher("slow.py", fault), patience=0.3, **FIELDS), takes="grid")
    assert (report.verdict, report.mistake, report.trial) == ("inconclusive", None, None)
    assert report.obstacle.startswith("The reference slow.py")
    assert [word for word in words if word not in report.obstacle] == []
    assert report.obstacle.partition("\n\n")[2] in report.render()


def test_a_reference_that_does_not_compile_is_no_compile_error_of_the_solver():
    result = run(searcher("fast.py"), "--against", written("slow.py", "def"), *OPTIONS)
    assert result.exit_code == 1
    assert result.stdout.startswith(
        "INCONCLUSIVE on the problem of slow.py\n\nThe reference slow.py does not"
    )


@pytest.mark.slow
@pytest.mark.usefixtures("_untuned")
def test_a_reference_that_is_too_slow_for_large_maps_still_judges_small_ones():
    problem = against(searcher("slow.py", "while h * w > 40: pass"), patience=0.3, **FIELDS)
    report = gg.check(right, problem, budget=0.1, takes="grid")
    assert report.verdict == "inconclusive" and "timed out" in report.obstacle
    assert int(re.search(r"--sides 1\.\.(\d+)", report.obstacle)[1]) ** 2 <= 40
    assert pickle.loads(pickle.dumps(problem)).doubt_about_pass() == report.obstacle
    report = gg.check(lambda grid, k: right(grid, k + 1), problem, budget=0.1, takes="grid")
    assert (report.verdict, report.input) == ("wrong answer", "1 3 0\n010\n")


@pytest.mark.slow
def test_a_reference_that_is_too_slow_for_the_smallest_map_is_named():
    problem = against(written("slow.py", "while True: pass"), patience=0.1, sides=(20, 30))
    assert gg.check(len, problem).obstacle.startswith("The reference slow.py timed out")


def test_what_a_copy_gives_up_is_known_to_the_original():
    pace = Pace(5)
    pickle.loads(pickle.dumps(pace)).give_up(50, "too slow")
    pace.give_up(200, "far too slow")
    assert (pace.most_cells, pace.overrun) == (50, "too slow")


def test_slow_sizes_stop_being_tuned_and_long_runs_are_bounded():
    pace = Pace(5)
    for _ in range(5000):
        pace.note(10, 0.005)
    for _ in range(20):
        pace.note(100, 0.1)
    assert (pace.is_quick(10), pace.is_quick(100), pace.has_time_for(4)) == (True, False, True)
    for _ in range(13):
        pace.note(900, 4)
    assert (pace.has_time_for(4), pace.has_time_for(0.1)) == (False, True)


@pytest.mark.slow
def test_without_time_to_tune_an_input_costs_about_one_answer():
    class Slow(gg.Problem):
        def is_quick(self, case):
            return False

        def allows(self, case):
            """As with a reference, which has to be run to see whether it ends in time."""
            return super().allows(case) and bool(self.answer_function(case))

    asked = set()
    problem = Slow("slow", answer=lambda case: asked.add(problem.write(case)) or case.size, **FIELDS)
    made = sum(1 for kind in KINDS for _ in kind.trials(problem, 0, 1, set()))
    assert made > 100 and len(asked) <= 1.2 * made


@pytest.mark.slow
def test_the_time_to_tune_may_run_out_at_any_moment():
    chance = random.Random(0)

    class Fickle(gg.Problem):
        def is_quick(self, case):
            return chance.random() < 0.7

    problem = Fickle("fickle", answer=lambda case: right(case.grid, case.k), **FIELDS)
    trials = [trial for kind in KINDS for trial in kind.trials(problem, 0, 1, set())]
    assert len(trials) > 100 and all(trial.expected == problem.answer(trial.input) for trial in trials)


@pytest.mark.slow
@pytest.mark.usefixtures("_untuned")
def test_cases_that_the_reference_numbers_need_a_label_and_blame_nobody_without_it():
    cases = "for n in range(int(input())): print(f'Case {n + 1}:', search())"
    fields = FIELDS | {"input": "T; H W K; rows", "cases": (1, 3)}
    solver, reference = searcher("fast.py", main=cases), searcher("slow.py", main=cases)
    report = gg.check(solver, against(reference, **fields), budget=0.1, find_lines=False)
    assert report.verdict == "inconclusive" and "--label" in report.obstacle
    labelled = against(reference, label="Case {}: ", **fields)
    assert labelled.answer("2\n1 3 0\n010\n1 3 1\n010\n") == "Case 1: -1\nCase 2: 2"


def test_an_unsteady_reference_is_doubted():
    problem = against(written("slow.py", "import os\nprint(os.getpid())"))
    assert "two different outputs" in problem.doubt_about_answer(problem.read("1 1\n0\n"))


def test_a_copy_runs_by_itself_and_no_process_outlives_its_problem():
    before = set(psutil.Process().children())
    problem = against(searcher("slow.py"), no_route=None, **FIELDS)
    assert problem.answer("1 3 1\n010\n") == "2"
    problem = pickle.loads(pickle.dumps(problem))
    with pytest.raises(InputError, match="promises a route"):
        problem.answer("1 3 0\n010\n")
    assert set(psutil.Process().children()) > before
    del problem
    gc.collect()
    assert set(psutil.Process().children()) <= before


@pytest.mark.parametrize(
    ("options", "fields"),
    [
        ("--sides 2..30 --cells 4..50 --square", {"sides": (2, 30), "cells": (4, 50), "square": True}),
        ("--input K;N;rows --k 1..H+W --seconds 0.5", {"k": (1, "H+W"), "seconds": 0.5}),
        ("--input K;N;rows --k 0..H*W --no-route NO", {"k": (0, None), "no_route": "NO"}),
        ("--extras =F --counts ==1 --counts F=0..", {"counts": {"=": 1, "F": (0, None)}}),
        ("--open-cells -1,0 --no-open-corners", {"open_cells": [(-1, 0)], "open_corners": False}),
        ("--wall= --route-promised", {"wall": "", "no_route": None, "open_corners": True}),
        ("--input T;N;rows --cases 1.. --values 0..9", {"cases": (1, None), "values": (0, 9)}),
    ],
)
def test_options_become_fields(options, fields, monkeypatch):
    problems = []

    def check(solver, problem, **settings):
        problems.append(problem)
        return gg.checker.CheckReport(problem, gg.checker.Verdict.PASSED, 0)

    monkeypatch.setattr("gridgraph.cli.check.check", check)
    assert run(written("a.py", ""), "--against", written("b.py", ""), *options.split()).exit_code == 0
    assert {name: getattr(problems[0], name) for name in fields} == fields


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--sides 30", "LOW..30 or 30..30"),
        ("--sides 1-30", "such as 1..30"),
        ("--sides 1..", "such as 1..30"),
        ("--sides 9..2", "as in 2..9"),
        ("--sides 0..5", "from 1, not 0..5"),
        ("--k 0..5", "--k needs a K"),
        ("--input K;N;rows", "such as --k 0..5"),
        ("--input T;N;rows", "such as --cases 1..10"),
        ("--counts S", "such as S=1"),
        ("--counts 1=1 --counts 1=2", "twice"),
        ("--open-cells 3", "such as 0,1"),
        ("--open-cells 3,3", "(3, 3) is none"),
        ("--origin one", "--origin"),
        ("--prints cells", "prints the answer"),
        ("--fault f.py:f", "Python code"),
        ("--route-promised --no-route NO", "leave out --no-route"),
        ("--against missing.py", "cannot read"),
        ("--against notes.txt", "the reference 'notes.txt' is not a source file"),
        ("--against a.py", "the same file"),
    ],
)
def test_a_slip_in_the_options_is_named(arguments, message):
    written("notes.txt", "")
    result = run(written("a.py", ""), "--against", written("b.py", ""), *arguments.split())
    assert result.exit_code == 2 and message in result.stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("boj-2206 a.py --against a.py", "not both"),
        ("boj-2206 a.py --sides 1..9", "--sides describes a problem for --against"),
        ("a.py", "or a solver and --against"),
        ("boj-2206 . --save bad.in", "for one solver"),
        ("boj-2206 a.py a.py --save bad.in", "for one solver"),
    ],
)
def test_what_does_not_go_together_is_refused(arguments, message):
    written("a.py", "")
    result = run(*arguments.split())
    assert result.exit_code == 2 and message in result.stderr


def test_the_help_has_every_field_that_is_data():
    help = run("--help").stdout
    names = (field.name for field in dataclasses.fields(Declaration))
    absent = {name for name in names if f"--{name.replace('_', '-')} " not in help}
    assert absent == {"rule", "fault", "repair", "limit", "answer", "accept", "explain", "prints"}


@pytest.mark.slow
def test_a_failure_in_a_folder_of_one_file_is_shrunk_and_named_in_a_list(tmp_path):
    (tmp_path / "class").mkdir()
    searcher("class/kim.py", after="1")
    options = *OPTIONS, "--sides", "1..3", "--budget", "0.1", "--no-lines", "--json"
    result = run("class", "--against", searcher("slow.py"), *options)
    [report] = json.loads(result.stdout)
    assert (result.exit_code, report["file"], report["mistake"]) == (1, "class/kim.py", "one-too-high")
    assert report["minimal"] and int(report["actual"]) == int(report["expected"]) + 1


@pytest.mark.slow
def test_a_failure_on_a_problem_with_no_rule_shows_why():
    report = gg.check(lambda text: 1, "boj-16954", takes="text")
    assert report.expected == "0"
    assert f"Why:\n{report.problem.reason(report.trial.case)}" in report.render()
    assert "o is every cell that can be reached alive" in report.render()


# From a reason, the answer that it shows.
SHOWN = {
    "boj-4179": lambda reason: (found := re.search(r"after (\d+) move", reason)) and int(found[1]),
    "boj-9376": lambda reason: reason.count("X") - 1,
    "boj-16954": lambda reason: 1 if "stay alive" in reason else None,
    "leetcode-778": lambda reason: max(map(int, re.findall(r"\d+", reason.partition(".")[0]))),
    "leetcode-994": lambda reason: (
        None
        if "-" in (table := reason.partition("\n")[2])
        else max(map(int, table.replace("#", "0").split()))
    ),
    "leetcode-934": lambda reason: reason.count("X") - 1,
    "leetcode-1210": lambda reason: len(re.findall("right|down|turn", reason)) if "way" in reason else None,
}


@pytest.mark.parametrize("name", SHOWN)
def test_a_reason_shows_the_answer(name):
    problem = PROBLEMS[name]
    for trial in (*sample_trials(problem), *itertools.islice(KINDS[0].trials(problem, 0, 1, set()), 8)):
        assert SHOWN[name](problem.reason(trial.case)) == trial.cost, trial.input


def test_every_problem_with_no_rule_has_a_reason_unless_its_output_is_one():
    bare = [name for name, problem in PROBLEMS.items() if problem.rule is None and not problem.explain]
    assert bare == ["leetcode-542"]

import json
import pickle
import subprocess
import sys

import pytest
from click.testing import CliRunner

import gridgraph as gg
from gridgraph.checker.inputs.kinds import sample_trials
from gridgraph.cli import main
from gridgraph.problems import PROBLEMS, Problem, find_problem

EXAMPLES = {
    "boj-2206": ("2 4\n0110\n0100\n", "5"),
    "boj-14442": ("1 5 3\n01110\n", "5"),
    "boj-16933": ("1 5 3\n01110\n", "7"),
    "boj-2665": ("3\n100\n000\n011\n", "2"),
    "boj-1261": ("4 1\n0110\n", "2"),
    "boj-2178": ("2 3\n110\n011\n", "4"),
    "boj-1600": ("1\n4 2\n0 1 1 1\n1 1 0 0\n", "2"),
    "boj-1194": ("1 5\nb0.B1\n", "5"),
    "boj-6087": ("3 2\nC*C\n...\n", "2"),
    "leetcode-1293": ("[[0,1,1,0]]\n1\n", "-1"),
    "leetcode-2290": ("[[0],[1],[0]]\n", "1"),
    "leetcode-864": ('["bAa@B"]\n', "3"),
    "leetcode-1091": ("[[0,1,1],[1,0,1],[1,1,0]]\n", "3"),
    "programmers-67259": ("[[0,0,1],[1,0,1],[1,0,0]]\n", "1400"),
    "atcoder-arc005c": ("1 6\ng#.##s\n", "NO"),
    "foobar-bunnies": ("[[0,1],[1,0]]\n", "3"),
}
PASTES = {
    "plain": lambda text: text,
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "bom": lambda text: "\ufeff" + text,
    "blanks": lambda text: "\n" + text.replace("\n", " \t\n\n"),
    "indented": lambda text: "  " + text.replace("\n", "\n  "),
    "no line end": str.rstrip,
}


def answer(*arguments, text=""):
    return CliRunner().invoke(main, ["answer", *arguments], input=text.encode())


@pytest.mark.parametrize("name", PROBLEMS)
def test_the_answer_is_exact_however_the_input_was_pasted(name):
    text, expected = EXAMPLES[name]
    for paste in PASTES.values():
        result = answer(name, text=paste(text))
        assert (result.exit_code, result.output) == (0, expected + "\n")
    assert PROBLEMS[name].write(PROBLEMS[name].read(text)) == text


def test_the_shared_cases(shared):
    cases = list(map(json.loads, (shared / "data/cases.jsonl").read_text().splitlines()))
    assert {case["problem"] for case in cases} == set(PROBLEMS)
    for case in cases:
        for paste in PASTES.values():
            assert PROBLEMS[case["problem"]].answer(paste(case["input"])) == case["answer"], case


def test_arguments_as_a_statement_shows_them():
    assert PROBLEMS["leetcode-1293"].answer("grid = [[0,1,1,0]], k = 2") == "3"
    assert PROBLEMS["leetcode-1293"].answer("[[0, 1],\n [1, 0]]\n1") == "2"
    assert PROBLEMS["leetcode-2290"].answer("grid = [[0,1,1,0]]") == "2"


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("boj-2206", "", "empty"),
        ("boj-2206", "2 2\n", "map is missing"),
        ("boj-2206", "01\n00\n", "line 1 should hold H W"),
        ("boj-2206", "1 2 1\n00\n", "line 1 should hold H W"),
        ("boj-2206", "3 2\n01\n00\n", "H is 3"),
        ("boj-2206", "999999999 999999999\n0\n", "H is 999999999"),
        ("boj-2206", "3 2\n01\n0\n00\n", "line 3"),
        ("boj-2206", "2 2\n02\n00\n", "row 0, column 1"),
        ("boj-2206", "1 3\n0é0\n", "row 0, column 1"),
        ("boj-2206", "1 2\n10\n", "top-left cell is a wall"),
        ("boj-2206", "1 1001\n" + "0" * 1001, "--ignore-limits"),
        ("boj-14442", "1 1 11\n0\n", "K is 11"),
        ("boj-1261", "1 3\n010\n", "'W H; rows'"),
        ("boj-1600", "1\n", "ends before"),
        ("boj-2178", "2 2\n10\n01\n", "promises a route"),
        ("boj-6087", "3 1\nCCC\n", "needs 2 of 'C'"),
        ("boj-1194", "1 2\n0.\n", "at least 1 of '1'"),
        ("leetcode-1293", "[[0,0]]\n", "should hold K"),
        ("leetcode-1293", "[[0,0]]\n3\n", "K is 3"),
        ("leetcode-1091", "[[0,0]]\n", "square"),
        ("leetcode-2290", "[[0]]\n", "cells"),
        ("leetcode-2290", "1 2\n00\n", "JSON"),
        ("leetcode-2290", "[[0,10,0]]\n", "'10'"),
        ("leetcode-864", '["@bB"]', "keys"),
        ("2206", "", "did you mean boj-2206"),
    ],
)
def test_invalid_input_gets_a_message(name, text, message):
    result = answer(name, text=text)
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr


def test_limits_can_be_ignored():
    assert answer("boj-14442", "--ignore-limits", text=f"1 13 11\n0{'1' * 11}0").output == "13\n"


def test_the_list_names_every_problem():
    lines = CliRunner().invoke(main, ["problems"]).output.splitlines()
    assert [line.split()[0] for line in lines[1:]] == list(EXAMPLES)


def test_a_problem_of_ones_own(tmp_path):
    (tmp_path / "own.py").write_text(
        "import gridgraph as gg\n"
        "hills = gg.Problem('hills', gg.Terrain(), input='N; spaced rows', floor='1', wall='', extras='23')\n"
    )
    assert answer(f"{tmp_path}/own.py:hills", text="2\n1 3\n2 1\n").output == "3\n"
    assert "not a gg.Problem" in answer(f"{tmp_path}/own.py:gg").stderr


@pytest.mark.parametrize(
    "fields",
    [
        {"input": "H W"},
        {"input": "H H; rows"},
        {"input": "H W K; rows"},
        {"k": (0, 3)},
        {"sides": (5, 2)},
        {"sides": 10},
        {"floor": "1"},
        {"wall": 1},
        {"extras": "é"},
        {"prints": "steps"},
        {"input": "json numbers", "wall": "#"},
    ],
)
def test_a_bad_declaration_is_refused(fields):
    with pytest.raises(gg.GridGraphError):
        Problem("mine", gg.BreakWalls(1), **fields)


def test_only_a_name_or_a_problem_is_found():
    with pytest.raises(gg.GridGraphError):
        find_problem(2206)


def test_answering_imports_nothing_heavy():
    script = (
        "import sys; from gridgraph.cli import main; main(['answer', 'boj-2206'], standalone_mode=False);"
        "print(*{'scipy', 'networkx', 'rich', 'psutil', 'gridgraph.checker'} & set(sys.modules))"
    )
    run = subprocess.run([sys.executable, "-c", script], input="1 1\n0\n", capture_output=True, text=True)
    assert run.stdout.split() == ["1"]


@pytest.mark.parametrize("name", PROBLEMS)
def test_every_problem_pickles(name):
    trials = sample_trials(PROBLEMS[name])  # This also fills in whatever the problem caches.
    problem = pickle.loads(pickle.dumps(PROBLEMS[name]))
    assert trials and [problem.answer(trial.input) for trial in trials] == [
        trial.expected for trial in trials
    ]

"""Solvers that misbehave, Python functions, and the command line."""

import json
import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest
from click.testing import CliRunner
from effort import a_quarter, slow
from naive_judges import solve

import gridgraph as gg
from gridgraph.cli import main
from gridgraph.problems import PROBLEMS

BUNNIES = "foobar-bunnies"


def python(code):
    return [sys.executable, "-S", "-c", code]


def is_running(pid):
    try:
        psutil.Process(pid).wait(0.3)
        return False
    except psutil.NoSuchProcess:
        return False
    except psutil.TimeoutExpired:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE


MISBEHAVIOURS = [
    slow("while True: pass", "time limit"),
    pytest.param("import time; time.sleep(1000)", "time limit", marks=[pytest.mark.slow, pytest.mark.posix]),
    ("x = []\nwhile True: x.append(b'x' * 2**20)", "memory limit"),
    ("raise MemoryError", "memory limit"),
    ("while True: print('x' * 10**5)", "output limit"),
    ("raise SystemExit(3)", "crash"),
    ("1 / 0", "crash"),
    ("print(7)", "wrong answer"),
]


@pytest.mark.parametrize(("code", "verdict"), MISBEHAVIOURS)
@pytest.mark.parametrize("as_function", [False, True])
def test_each_verdict(code, verdict, as_function):
    solver, takes = (lambda text: exec(code), "text") if as_function else (python(code), None)
    limits = {"time_limit": 0.2 if verdict == "time limit" else 5, "memory_limit": 100}
    report = gg.check(solver, "boj-2206", budget=0.3, takes=takes, **limits)
    assert (report.verdict, report.input) == (verdict, "1 1\n0\n")
    assert len(str(report)) < 5000


@pytest.mark.posix
def test_a_signal_is_named():
    assert "Segmentation" in gg.check(python("import os; os.kill(os.getpid(), 11)"), BUNNIES).detail


def test_control_characters_and_a_flood_of_errors_stay_harmless():
    code = (
        r"import os; os.write(1, b'\x1b[2J\xff\x07'); [os.write(2, b'\x1b[31m\n' * 9999) for _ in range(99)]"
    )
    text = str(gg.check(python(code), "boj-2206"))
    assert r"\x1b[2J" in text and text.replace("\n", "").isprintable() and len(text) < 2000


@pytest.mark.parametrize("ending", ["print(0)", "time.sleep(1000)"])
@pytest.mark.slow
@pytest.mark.posix
def test_no_process_or_file_outlives_a_check(ending, tmp_path, monkeypatch):
    (scratch := tmp_path / "scratch").mkdir()
    monkeypatch.setattr("tempfile.tempdir", str(scratch))
    (tmp_path / "forks.py").write_text(
        "import os, time\nopen('litter', 'w')\n"
        "if not (child := os.fork()): time.sleep(1000)\n"
        f"print(child, file=open({str(tmp_path / 'pids')!r}, 'a'))\n" + ending
    )
    assert not gg.check(tmp_path / "forks.py", "boj-2206", time_limit=0.2, budget=0.3)
    assert not any(is_running(int(pid)) for pid in (tmp_path / "pids").read_text().split())
    assert not list(scratch.iterdir())


@pytest.mark.slow
def test_a_single_slow_run_is_not_held_against_a_solver(tmp_path):
    code = (
        f"import os\ntry: os.mkdir({str(tmp_path / 'once')!r})\nexcept OSError: print(3)\nelse:\n while 1: 0"
    )
    report = gg.check(python(code), BUNNIES, time_limit=0.3, budget=100)
    assert (report.verdict, report.actual) == ("wrong answer", "3")


@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGQUIT"])
@pytest.mark.slow
@pytest.mark.posix
def test_an_interrupt_prints_the_best_failure_so_far(name, tmp_path):
    """The solver is wrong from 3 x 3 up. Once it has been wrong, it hangs on anything with a side of 2."""
    number = getattr(signal, name)
    failed, hung = tmp_path / "failed", tmp_path / "hung"
    tests = os.path.dirname(os.path.dirname(__file__))
    (tmp_path / "solver.py").write_text(
        f"import os, sys, time\nsys.path.append({tests!r})\nimport naive_judges\n"
        "text = sys.stdin.read()\n"
        f"if text.count(',') == 19: print(naive_judges.solve({BUNNIES!r}, text))  # The first look at it.\n"
        f"elif text.count('[') > 3 and text.count(',') > 7: open({str(failed)!r}, 'w'); print(0)\n"
        f"elif os.path.exists({str(failed)!r}) and text.count(',') == 5:\n"
        f"    open({str(hung)!r} + str(os.getpid()), 'w'); time.sleep(1000)\n"
        f"else: print(naive_judges.solve({BUNNIES!r}, text))\n"
    )
    command = [sys.executable, "-m", "gridgraph", "check", BUNNIES, tmp_path / "solver.py", "--json"]
    options = ["--time-limit", "500", "--budget", "500"]

    def heed_interrupts():
        signal.signal(number, signal.SIG_DFL)

    with subprocess.Popen(
        [*command, *options], stdout=subprocess.PIPE, preexec_fn=heed_interrupts
    ) as process:
        while not list(tmp_path.glob("hung*")) and process.poll() is None:
            time.sleep(0.02)
        process.send_signal(number)
        report = json.loads(process.stdout.read())
    assert (process.returncode, report["actual"], report["interrupted"]) == (1, "0", True)
    assert not any(is_running(int(file.name[4:])) for file in tmp_path.glob("hung*"))


def by_library(cells, k=1):
    cost = gg.distance(gg.Grid(cells), gg.BreakWalls(k))
    return -1 if cost is None else cost


FUNCTIONS = {
    "text": lambda data: PROBLEMS["leetcode-1293"].answer(data),
    "lists": lambda grid, k: by_library([[cell + 0 for cell in row] for row in grid], k),
    "strings": lambda rows, k: by_library([row.strip() for row in rows], k),
    "grid": lambda grid, k: by_library(grid.walls, k),
    "array": lambda cells, k: by_library(cells.astype(bool), k),
    "stdin": lambda: print(PROBLEMS["leetcode-1293"].answer(sys.stdin.read())),
}


@pytest.mark.parametrize("form", a_quarter(FUNCTIONS))
def test_a_function_gets_its_input_in_the_form_it_takes(form):
    report = gg.check(FUNCTIONS[form], "leetcode-1293", budget=0.2)
    assert report and report.takes == form and "no proof" in str(report)


def test_a_function_that_misreads_the_text_without_failing_still_gets_its_map():
    report = gg.check(lambda cells: len(cells) + len(cells[0]) - 1, "boj-2206")
    assert (report.input, report.mistake) == ("1 4\n0110\n", "never-recorded")


class Tolls(gg.Rule):
    def step(self, state, move, here, there):
        return None if there.wall and here.wall else (state, 2.5 if there.wall else 1)


@pytest.mark.parametrize(
    "rule",
    [Tolls(), gg.Octile(), gg.KeysAndDoors("xy"), gg.Terrain(), gg.BreakWalls(3), gg.TurnCosts()],
    ids=repr,
)
@pytest.mark.slow
def test_a_bare_rule(rule):
    assert gg.check(lambda grid: gg.distance(grid, rule, engine="scipy"), rule, budget=0.3)
    report = gg.check(lambda grid: gg.distance(grid, rule, limit=5), rule, find_lines=False)
    assert report.actual == "None" and float(report.expected) > 5


class Uphill(gg.Rule):
    def weight(self, move, here, there):
        return 1 + there.row


class Tiring(gg.Rule):
    def successors(self, grid, here, state, cost):
        for there in grid.neighbours(here):
            if not grid.walls[there]:
                yield there, state, cost + 1 + cost // 4


class Peering(gg.Rule):
    moves = (*gg.FOUR, gg.Move(0, 1, look=(1, 0)), gg.Move(0, 2, look=(0, 1)))

    def step(self, state, move, here, there):
        return None if there.wall else (state, 1)


JUMPER = gg.BreakWalls(0, moves=(*gg.FOUR, gg.Portal("a")))


@pytest.mark.parametrize("rule", [Uphill(), Tiring(), gg.AtMost(1, Tiring()), Peering(), JUMPER], ids=repr)
@pytest.mark.slow
def test_a_rule_that_is_more_than_a_table_of_offsets(rule):
    problem = gg.Problem("wide", rule, extras="a", sides=(1, 8))
    assert gg.check(problem.answer, problem, budget=0.3, takes="text")
    report = gg.check(lambda text: min(int(problem.answer(text)), 5), problem, takes="text", find_lines=False)
    assert report.actual == "5" and int(report.expected) > 5 and report.mistake is None


@pytest.mark.slow
def test_a_solver_that_forgets_the_portals_is_told_so():
    problem = gg.Problem("portals", JUMPER, extras="a", sides=(1, 8))
    report = gg.check(gg.Problem("walk", gg.BreakWalls(0), extras="a").answer, problem, takes="text")
    assert report.input.count("a") == 2 and report.mistake == "symbol-ignored(a)"


def test_a_problem_of_ones_own_off_the_main_thread():
    problem = gg.Problem(
        "hops", gg.LimitedJumps, input="K; json strings", floor=".", wall="x", start="A", k=(0, 2)
    )
    with ThreadPoolExecutor() as pool:
        report = pool.submit(gg.check, lambda text: min(int(problem.answer(text)), 1), problem).result()
    assert (report.expected, report.actual, report.trial.case.size) == ("2", "1", 3)


def test_nobody_is_blamed_when_our_own_answer_is_wrong(monkeypatch):
    monkeypatch.setattr("gridgraph.problems.problem.distance", lambda *_, **__: 41)
    with pytest.raises(gg.GridGraphError, match="not blamed"):
        gg.check(lambda text: solve("boj-2206", text), "boj-2206", takes="text")


@pytest.mark.slow
def test_a_look_alike_gets_no_diagnosis():
    """It shares its smallest failure with a known mistake, and nothing else."""
    report = gg.check(
        lambda text: 4 if text == "1 4\n0110\n" else solve("boj-2206", text), "boj-2206", find_lines=False
    )
    assert (report.input, report.diagnosis) == ("1 4\n0110\n", None)


def test_the_command_line_reports_and_saves(tmp_path):
    arguments = ["check", "boj-2206", "--save", str(tmp_path / "bad.in"), "--", *python("print(1)")]
    result = CliRunner().invoke(main, arguments)
    assert result.exit_code == 1
    assert "Input:\n1 2\n00\n\nExpected: 2\nActual:   1\n\nA right route:\nS G" in result.output
    assert (tmp_path / "bad.in").read_text() == "1 2\n00\n"
    assert CliRunner().invoke(main, arguments).exit_code == 2


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["missing.cpp"], "cannot read"),
        ([sys.executable], "not a source file"),
        (["python", "x.py"], "put -- before"),
        (["--", "python x.py"], "no shell"),
        (["--time-limit", "nan", __file__], "time limit"),
        (["--seed", "-1", __file__], "seed"),
    ],
)
def test_bad_usage_gets_a_message(arguments, message):
    result = CliRunner().invoke(main, ["check", "boj-2206", *arguments])
    assert result.exit_code == 2 and message in result.stderr


@pytest.mark.parametrize(
    ("solver", "takes"), [(3, None), ([], None), (lambda a, b, c: 0, None), (len, "rows")]
)
def test_a_bad_solver_is_refused(solver, takes):
    with pytest.raises(gg.GridGraphError):
        gg.check(solver, "boj-2206", takes=takes)


class Priced(gg.Rule):
    """Each move costs PRICE + k. It counts the calls of its `step`."""

    PRICE = 1
    calls = 0

    def __init__(self, k=0):
        self.k = k

    def step(self, state, move, here, there):
        Priced.calls += 1
        return state, Priced.PRICE + self.k


@pytest.mark.parametrize("rule", [Priced(), Priced, lambda case: Priced(case.grid.shape[0] % 2)])
@pytest.mark.slow
def test_a_users_rule_is_tabulated_once_in_a_check_and_afresh_in_the_next(rule, monkeypatch):
    problem = gg.Problem("priced", rule, input="H W K; rows", k=(0, 2), sides=(1, 6))
    for price in (1, 4):
        monkeypatch.setattr(Priced, "PRICE", price)
        monkeypatch.setattr(Priced, "calls", 0)

        def solver(grid, k, price=price):
            return (sum(grid.shape) - 2) * (price + problem.rule_for(problem.case(grid.walls, k)).k)

        report = gg.check(solver, problem, takes="grid", budget=100, find_lines=False)
        assert report and Priced.calls < sum(report.tried.values())

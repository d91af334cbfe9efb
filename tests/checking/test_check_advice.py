"""What a check tells the user: no thin pass, the bug behind a trace, a small input, and the mistake."""

import json
import sys
from dataclasses import replace
from functools import partial

import numpy as np
import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st
from solvers import habits, slips
from solvers.first_failure import first_failure_only  # noqa: F401
from solvers.habits import HABITS, problem_of

import gridgraph as gg
from gridgraph.checker.diagnose import diagnose
from gridgraph.checker.inputs.kinds import KINDS
from gridgraph.checker.inputs.maker import Maker
from gridgraph.checker.judge import Judge
from gridgraph.checker.mistakes.graph import TrialGraph, offsets_of
from gridgraph.checker.mistakes.known import known_mistakes
from gridgraph.checker.mistakes.mistake import exposes
from gridgraph.checker.mistakes.searches import relax
from gridgraph.checker.report import first_difference
from gridgraph.checker.run.functions import function_solver
from gridgraph.checker.shrink import Shrinker
from gridgraph.checker.simpler import CHEAP_PASSES, COSTLY_PASSES, tidied
from gridgraph.checker.trial import make_trial
from gridgraph.cli import main
from gridgraph.problems import PROBLEMS

pytestmark = pytest.mark.usefixtures("first_failure_only")
slow = pytest.mark.slow
SMALL = gg.Problem("small", gg.BreakWalls(1), sides=(1, 9))


def check(solver, problem, **options):
    """With a budget that a loaded machine cannot use up."""
    return gg.check(solver, problem, **{"takes": "text", "budget": 500, "find_lines": False} | options)


def with_habit(solver, habit):
    takes = "lists" if solver is habits.breaking else "text"
    return check(partial(solver, habit=habit), problem_of(solver), takes=takes)


QUICK_HABITS = {"limit-too-low", "wrong-origin", "not-reset", "one-floor", "spelling", "route-backwards"}


@pytest.mark.parametrize(
    ("solver", "habit"),
    [
        pytest.param(solver, habit, marks=() if habit in QUICK_HABITS else slow)
        for solver in HABITS
        for habit in HABITS[solver]
    ],
)
def test_a_mistake_is_named_on_every_shape_of_problem(solver, habit):
    if habit == "queued-again":  # Each of its failures takes as long as the limit.
        report = check(partial(solver, habit=habit), problem_of(solver), time_limit=0.3, budget=40)
    else:
        report = with_habit(solver, habit)
        assert report.minimal and report.trial.size <= 36
    assert report.mistake == habit
    assert report.expected == report.problem.answer(report.input) and report.input.rstrip() in str(report)


class Lantern(gg.Rule):
    """A dark cell, d, can be entered only after a lamp, L."""

    initial = False

    def step(self, lit, move, here, there):
        return None if there.wall or (there.symbol == "d" and not lit) else (lit or there.symbol == "L", 1)


@slow
def test_a_mistake_is_named_in_a_users_own_problem():
    def one_mark(text):
        rows = text.split()[2:]
        queue, seen = [(0, 0, False, 0)], {(0, 0)}
        for r, c, lit, steps in queue:
            if (r, c) == (len(rows) - 1, len(rows[0]) - 1):
                return steps
            for y, x in habits.around(rows, r, c):
                if (y, x) not in seen and rows[y][x] != "1" and (lit or rows[y][x] != "d"):
                    seen.add((y, x))
                    queue.append((y, x, lit or rows[y][x] == "L", steps + 1))
        return -1

    assert check(one_mark, gg.Problem("cellar", Lantern(), extras="Ld")).mistake == "shared-visited"


def diagnosis_of(solver, problem, text, **options):
    """The name for the solver's failure on this input, with no search for it."""
    problem = PROBLEMS.get(problem, problem).keeping_tables()
    judge = Judge(function_solver(solver, problem, "text", []), problem, seconds=0.3)
    failure = judge.run_alone(trial_of(problem, text))
    assert failure.verdict != "passed"
    diagnosis = diagnose(judge, [failure], 0, 100, **options)
    return diagnosis and diagnosis.name


@pytest.mark.parametrize(
    "name", [pytest.param(name, marks=() if name == "both left out" else slow) for name in slips.NAMED]
)
def test_a_slip_is_named_whatever_its_style(name):
    slip = slips.NAMED[name]
    assert diagnosis_of(slip.solver(), slip.problem, slip.fails_on) == slip.name


@slow
@pytest.mark.parametrize("name", slips.UNLISTED)
def test_a_slip_that_no_model_has_is_not_named(name):
    slip = slips.UNLISTED[name]
    assert diagnosis_of(slip.solver(), slip.problem, slip.fails_on) is None


@slow
def test_each_of_two_bugs_is_named_on_its_own_failure():
    slip = slips.TWO_BUGS
    name = partial(diagnosis_of, slip.solver(), slip.problem)
    assert name("1 1 1\n0\n") == "goal-on-neighbours"
    assert name("2 4 1\n0101\n0010\n", avoid=lambda trial: trial.size == 1) == "shared-visited"


def test_an_endless_loop_is_named_after_one_more_run_that_never_ends():
    runs = []

    def spin(text):
        runs.append(text)
        while True:
            pass

    assert diagnosis_of(spin, SMALL, "1 3\n000\n") == "endless" and len(runs) == 2


@pytest.mark.parametrize(("side", "mistake"), [(2, "endless"), (9, "deep-recursion")])
def test_recursion_that_goes_too_deep_is_named(side, mistake):
    def descend(text):
        return descend(text)

    assert diagnosis_of(descend, SMALL, f"{side} {side}\n" + f"{'0' * side}\n" * side) == mistake


def test_tables_that_are_too_large_for_a_high_k_are_no_endless_loop():
    def greedy(text):
        if int(text.split()[2]) > 5:
            raise MemoryError
        return PROBLEMS["boj-14442"].answer(text)

    assert diagnosis_of(greedy, "boj-14442", "1 1 6\n0\n") is None


@pytest.mark.parametrize(
    ("code", "mistake"),
    [
        ("print(0)", "input-unread"),
        pytest.param("print(open('no such maze.txt').read())", "input-unread", marks=slow),
        pytest.param("input(); print(0)", "constant-output", marks=slow),
        pytest.param("1 / 0; input()", None, marks=slow),
    ],
)
def test_a_program_that_never_reads_is_told_so(code, mistake):
    assert gg.check([sys.executable, "-S", "-c", code], SMALL).mistake == mistake


LONG = gg.Problem("long", gg.BreakWalls(0), sides=(1, 300), cells=(1, 400), no_route=None)


@pytest.mark.parametrize(
    ("change", "mistake"),
    [
        pytest.param(lambda steps: (steps + 128) % 256 - 128, "overflow", marks=slow),
        pytest.param(lambda steps: min(steps, 99), "low-infinity", marks=slow),
        pytest.param(lambda steps: 3 if steps == 7 else steps, None, marks=slow),
    ],
)
def test_a_symptom_in_the_numbers(change, mistake):
    report = check(lambda text: change(int(LONG.answer(text))), LONG, budget=20)
    assert (report.verdict, report.mistake) == ("wrong answer", mistake)


@pytest.mark.parametrize(("outcome", "mistake"), [(lambda: 1 / 0, None), (lambda: -1, "constant-output")])
def test_a_solver_that_always_does_the_same_is_matched_with_no_model(outcome, mistake):
    """Nearly every map of this problem defeats a solver that lacks a move, or swaps the walls."""
    assert diagnosis_of(lambda text: outcome(), "boj-2178", "2 2\n11\n11\n") == mistake


def test_a_right_output_with_a_bad_exit_status_is_explained():
    report = gg.check([sys.executable, "-S", "-c", "print(0); raise SystemExit(2)"], SMALL)
    assert (report.verdict, report.mistake) == ("crash", "bad-exit")


@slow
def test_swapped_sides_are_named_even_if_they_give_garbage():
    def garbage(text):
        rows, cols = text.split()[:2]
        return SMALL.answer(text) if rows == cols else len(text) * 7919

    assert check(garbage, SMALL).mistake == "sides-swapped"


@settings(max_examples=40, deadline=None)
@given(st.sampled_from([name for name in PROBLEMS if PROBLEMS[name].rule]), st.integers(0, 10**6))
def test_the_models_walk_the_true_graph(name, seed):
    problem = PROBLEMS[name]
    if trial := make_trial(problem, Maker(problem, seed).random_case(1, 5)):
        graph = TrialGraph(trial)
        assert graph.within_limit(
            relax(graph, offsets_of(graph.rule, graph.case.grid.shape))
        ) == problem.cost(trial.case)


@slow
@pytest.mark.parametrize(
    ("name", "mistakes"),
    [
        ("boj-2206", ("shared-visited", "one-counter", "memoised-descent", "depth-first")),
        ("leetcode-1293", ("shared-visited", "shortcut-inside", "memoised-descent", "state-as-flag")),
        ("boj-1600", ("shared-visited", "jumps-first")),
        ("programmers-67259", ("no-heading",)),
    ],
)
def test_the_smallest_budget_exposes_a_mistake_from_either_end_in_any_order(name, mistakes):
    problem, seen = PROBLEMS[name].keeping_tables(), set()
    graphs = [
        TrialGraph(trial)
        for kind in KINDS[:4]
        for _, trial in zip(range(kind.least), kind.trials(problem, 0, 1, seen), strict=False)
    ]
    hidden = [
        (mistake.name, model)
        for mistake in known_mistakes(problem)
        for model in mistake.models * (mistake.name in mistakes)
        if not any(exposes(model, graph) for graph in graphs)
    ]
    assert not hidden


# Thin evidence.


@pytest.mark.parametrize(
    ("fields", "gap"),
    [
        pytest.param(
            {"fault": lambda case: "too large" if case.size > 12 else None}, "over 12 cells", marks=slow
        ),
        pytest.param(
            {"input": "H W K; rows", "k": (0, 9), "fault": lambda case: "high" if case.k > 1 else None},
            "K was never above 1",
            marks=slow,
        ),
        pytest.param({"prints": lambda cost: "yes", "no_route": "yes"}, "had the same answer", marks=slow),
    ],
)
def test_a_starved_search_is_not_a_pass(fields, gap):
    problem = gg.Problem("starved", gg.BreakWalls(1), sides=(1, 9), **fields)
    report = check(problem.answer, problem, budget=0.01)
    assert not report and report.verdict == "inconclusive"
    assert gap in report.to_json()["gap"] and "too little for a pass" in " ".join(str(report).split())


@pytest.mark.slow
def test_a_problem_with_few_inputs_can_pass():
    problem = gg.Problem("tiny", gg.BreakWalls(1), sides=(2, 2))
    assert check(problem.answer, problem, budget=0.01)


@slow
def test_the_smallest_budget_still_tries_the_stored_maps():
    solver = partial(habits.breaking, habit="shortcut-inside")
    assert check(solver, "leetcode-1293", takes="lists", budget=1e-6).verdict == "wrong answer"


# Extra output.

TRACES = {
    "before": lambda answer: f"visit 0 0\n12\n{answer}",
    "after": lambda answer: f"{answer}\nvisited 12\n3",
    "around": lambda answer: f"start here\n{answer}\nall done",
    "a label": lambda answer: f"The answer is {answer}",
}


@pytest.mark.parametrize(
    "trace", [pytest.param(name, marks=slow if name != "before" else ()) for name in TRACES]
)
def test_the_bug_behind_a_trace_is_pursued(trace):
    generous = gg.Problem("generous", gg.BreakWalls(2), sides=(1, 9))
    report = check(lambda text: TRACES[trace](generous.answer(text)), SMALL)
    assert (report.mistake, report.expected, report.actual) == ("budget-too-high", "-1", "3")
    assert report.to_json()["extra_output"] == TRACES[trace](0) and "prints more than" in str(report)


@pytest.mark.parametrize(
    "trace", [pytest.param(name, marks=slow if name != "around" else ()) for name in TRACES]
)
def test_a_trace_alone_is_still_a_wrong_answer(trace):
    report = check(lambda text: TRACES[trace](SMALL.answer(text)), SMALL, budget=0.01)
    assert (report.verdict, report.mistake, report.input) == ("wrong answer", "extra-output", "1 1\n0\n")


@slow
def test_a_trace_between_the_cases_is_overlooked():
    def traced(text):
        return habits.cave(text, "start-not-checked").replace("Problem", "solving\nProblem")

    report = check(traced, "boj-4485")
    assert report.extra_output and report.mistake == "start-not-checked"


def test_a_longer_wrong_answer_is_no_trace():
    report = check(lambda text: "YES\n1\nR", "cses-labyrinth")
    assert report.extra_output is None and report.mistake != "extra-output"


# Judging.


def trial_of(problem, text):
    return make_trial(problem, *problem.read_all(text))


@pytest.mark.parametrize(
    ("name", "text", "right", "wrong"),
    [
        ("cses-labyrinth", "2 2\nA.\n.B\n", ["YES 2 RD", "YES\n2\nDR\n"], ["NO", "YES 2 RR", "YES x", ""]),
        ("leetcode-542", "[[0,1]]", ["[[0, 1]]", "[[0,1]]\n"], ["[0,1]", "[[0],[1]]", "0 1"]),
        ("leetcode-3286", "[[0,0]]\n1", ["true", "True"], ["1", "false", "TRUE"]),
        ("boj-4485", "2\n1 2\n3 4\n0\n", ["Problem 1:  7"], ["Problem 1:7", "7", "Problem 1: 7.0"]),
    ],
)
def test_which_outputs_are_right(name, text, right, wrong):
    trial = trial_of(PROBLEMS[name], text)
    assert all(map(trial.accepts, right)) and not any(map(trial.accepts, wrong))


def test_real_numbers_have_a_tolerance_in_every_case():
    problem = gg.Problem("real", gg.Octile(), input="T; H W; rows", cases=(1, 3), label="#{} ")
    trial = trial_of(problem, "2\n2 2\n00\n00\n1 2\n00\n")
    assert trial.accepts("#1 1.414214\n#2 1") and not trial.accepts("#1 1.414\n#2 1")


def any_wall(case, output):
    row, col = map(int, output.split())
    return case.grid.walls[row, col]


def walls_problem(accept):
    def first_wall(case):
        return "{}\n{}".format(*np.argwhere(case.grid.walls)[0])

    fields = {"input": "T; H W; rows", "cases": (1, 3), "label": "Case {}: ", "counts": {"1": (1, None)}}
    return gg.Problem("any wall", answer=first_wall, accept=accept, **fields)


def test_accept_judges_each_of_several_cases():
    trial = trial_of(walls_problem(any_wall), "2\n1 3\n011\n2 1\n1\n1\n")
    assert trial.accepts("Case 1: 0 2\nCase 2: 1\n0\n")
    for output in (
        "Case 1: 0 0\nCase 2: 1 0",
        "Case 1: 0 2",
        "Case 1: 0 2\nCase 1: 1 0",
        "Case 1: 0 9\nCase 2: x",
    ):
        assert not trial.accepts(output)


@pytest.mark.parametrize(
    ("accept", "message"),
    [(lambda case, output: False, "not blamed"), (lambda case, output: 1 / 0, "accept=")],
)
def test_nobody_is_blamed_for_a_broken_accept(accept, message):
    with pytest.raises(gg.GridGraphError, match=message):
        check(lambda text: "Case 1: 0 5", walls_problem(accept))


def test_a_long_wrong_answer_says_where_it_first_differs():
    trial = trial_of(PROBLEMS["leetcode-542"], json.dumps([[0] * 9] * 3))
    wrong = json.dumps([[0] * 9, [0, 0, 7, *[0] * 6], [1] * 9])
    assert first_difference(trial, wrong) == "They first differ at value 3 of row 2: expected 0, got 7."


@slow
def test_the_report_tells_what_the_marks_hide():
    def only_the_goal_checked(grid):
        grid[0][0] *= len(grid) == 1
        return PROBLEMS["leetcode-1091"].answer(json.dumps(grid))

    report = check(only_the_goal_checked, "leetcode-1091", takes="lists")
    assert report.mistake == "start-not-checked" and "and the start is a wall" in str(report)


# Shrinking.


@pytest.mark.parametrize("sides", [(1, 40), pytest.param((1, 12), marks=slow)])
def test_a_failure_that_spends_all_of_a_large_k_becomes_one_line_of_walls(sides):
    problem = gg.Problem("tunnel", gg.BreakWalls, input="H W K; rows", k=(0, 30), sides=sides)

    def one_short(text):
        case = problem.read(text)
        return problem.output(problem.cost(case._replace(k=min(case.k, 13))))

    stripes = np.add.outer(range(sides[1]), range(sides[1]))
    walls = (stripes % 2 == 1) & (stripes < 28) if sides[1] > 20 else (stripes > 0) & (stripes < 15)
    judge = Judge(function_solver(one_short, problem, "text", []), problem)
    failure = judge.run_alone(make_trial(problem, problem.case(walls.astype(int), 14)))
    shrinker = Shrinker(judge, failure, lambda: None)
    assert failure.verdict == "wrong answer" and shrinker.shrink(lambda best: np.inf)
    case = shrinker.best.trial.case
    assert case.k == 14 and sum(case.grid.shape) == 17 and min(case.grid.shape) == max(1, 17 - sides[1])


@settings(max_examples=30, deadline=None)
@given(st.sampled_from(list(PROBLEMS)), st.integers(0, 10**6))
def test_every_pass_gives_cases_that_can_be_written_and_read(name, seed):
    problem = PROBLEMS[name]
    case = Maker(problem, seed).random_case(2, 4)
    for simplify in (*CHEAP_PASSES, *COSTLY_PASSES) if make_trial(problem, case) else ():
        for _, candidate in zip(range(6), simplify(problem, case), strict=False):
            if problem.limit_fault(candidate.grid.shape):
                continue
            if trial := make_trial(problem, tidied(problem, candidate)):
                assert trial.case.size <= case.size and problem.answer(trial.input) == trial.expected


# Pictures.


@pytest.mark.parametrize(
    "name",
    ["boj-2206", *(pytest.param(name, marks=slow) for name in ("boj-6593", "boj-4179", "leetcode-778"))],
)
def test_the_command_line_draws_the_failing_map(name, tmp_path):
    pytest.importorskip("matplotlib")
    picture = tmp_path / "failure.svg"
    options = ["--json", "--picture", str(picture), "--", sys.executable, "-S", "-c", "print('$x^')"]
    result = CliRunner().invoke(main, ["check", name, *options])
    assert result.exit_code == 1 and json.loads(result.stdout)["actual"] == "$x^"
    assert "got $x^" in picture.read_text().replace("\\$", "$")


def test_a_report_with_no_failure_has_no_picture():
    with pytest.raises(gg.GridGraphError, match="no failing map"):
        gg.CheckReport(SMALL, "passed", 0).plot()


def test_a_file_in_place_of_a_problem_gets_the_form_that_works():
    result = CliRunner().invoke(main, ["check", "lever.py", "sol.py"])
    assert result.exit_code == 2 and "FILE.py:NAME" in result.stderr


@slow
@pytest.mark.parametrize(("find_lines", "words"), [(False, "found none"), (True, "found neither")])
def test_a_report_says_what_it_looked_for_in_vain(find_lines, words, tmp_path):
    source = tmp_path / "odd.py"
    source.write_text("import sys, zlib\nprint(zlib.crc32(sys.stdin.buffer.read()))\n")
    report = gg.check(source, SMALL, budget=500, find_lines=find_lines)
    assert not report.is_explained and f"{words}. Step through" in " ".join(str(report).split())
    for other in ({"diagnosis": "A slip."}, {"sought": ()}):
        assert "looked for" not in str(replace(report, **other))

import re

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sample_rules import Flat, Tolls, maps

import gridgraph as gg
from gridgraph.comparison import textbook
from gridgraph.families import make_map

MAZE = gg.Grid(make_map("maze", (15, 15)))
ENGINES = ["scipy", "networkx", "native"]


def names(report):
    return [trial.name for trial in report.trials if not trial.name.endswith("kernel")]


@pytest.mark.parametrize(
    ("rule", "textbook_names"),
    [
        (gg.BreakWalls(1), ["BFS per wall", "two phases", "BFS over layers"]),
        (gg.BreakWalls(0), ["BFS per wall set", "BFS over layers"]),
        (gg.BreakWalls(10**12), ["BFS per wall set", "BFS over layers"]),
        (gg.FewestWalls(), ["wall subsets", "plain queue", "0-1 BFS"]),
        (gg.BreakWalls(1, moves=gg.EIGHT), []),
        (gg.FewestWalls(unbreakable="1"), []),
        (gg.Octile(), []),
        (Tolls(), []),
        (type("Odd", (gg.BreakWalls,), {"accepts": lambda self, state: state == 1})(1), []),
    ],
)
def test_whatever_applies_runs_and_agrees(rule, textbook_names):
    report = gg.compare(MAZE, rule)
    assert names(report) == textbook_names + ENGINES
    assert report["general kernel"].answer == report["label kernel"].answer == report.answer
    assert {trial.status for trial in report.trials} == {"finished"}
    assert report.ok
    assert report.answer == gg.distance(MAZE, rule)


def test_several_goals_leave_only_the_engines():
    assert names(gg.compare(MAZE, gg.BreakWalls(1), goal=[(0, 4), (4, 0)])) == ENGINES


@settings(max_examples=40)
@given(maps(side=4), st.sampled_from([gg.FewestWalls(), *map(gg.BreakWalls, range(3))]))
def test_all_agree_and_no_estimate_is_below_the_real_work(case, rule):
    cells, start, goal = case
    run, skipped = (gg.compare(gg.Grid(cells), rule, start, goal, max_work=most) for most in (1e9, 0))
    assert run.ok
    for done, estimate in zip(run.trials, skipped.trials, strict=True):
        if done.work is not None and done.name != "plain queue":
            assert estimate.status == "skipped"
            assert estimate.work >= done.work


def test_nodes_and_edges_are_those_of_the_graph_searched():
    report = gg.compare(gg.Grid(["0110"]), gg.BreakWalls(1))
    sizes = {trial.name: (trial.nodes, trial.edges) for trial in report.trials}
    assert sizes["BFS per wall"] == (4, 0)
    assert sizes["two phases"] == (4, 4)
    assert sizes["BFS over layers"] == sizes["native"] == (8, 4)
    assert report["scipy"].work == 3


def test_long_work_is_skipped_or_stopped_and_says_so():
    grid = gg.Grid(make_map("maze", (61, 61)))
    budget = gg.compare(grid, gg.BreakWalls(1), max_work=10_000)
    assert (budget["BFS per wall"].status, budget["BFS over layers"].status) == ("skipped", "finished")
    assert re.search(r"BFS per wall +skipped .* ~3\.\de\+06", str(budget))
    fewest = gg.compare(grid, gg.FewestWalls(), max_work=10_000)
    assert (fewest["plain queue"].status, fewest["plain queue"].work) == ("stopped", 10_000)
    assert budget.ok and fewest.ok


def test_an_astronomical_estimate_does_not_overflow():
    cells = np.ones((150, 150), bool)
    cells[0, 0] = False
    assert ">1.0e+300" in str(gg.compare(gg.Grid(cells), gg.FewestWalls(), max_work=10))


def test_an_engine_that_refuses_is_reported_and_the_others_still_run():
    report = gg.compare(gg.Grid(["000"]), Flat(2**55))
    assert (report["scipy"].status, report["networkx"].answer) == ("skipped", 2**56)
    assert "float64" in str(report)


@pytest.mark.parametrize("wrong", [None, 1])
def test_a_wrong_approach_is_named(monkeypatch, wrong):
    monkeypatch.setattr(textbook, "two_phases", lambda *question: textbook.Result(wrong, 1, 1))
    report = gg.compare(MAZE, gg.BreakWalls(1))
    assert not report
    assert report.dissenters == ("two phases",)
    assert "FAILED" in str(report) and "FAILED" in report._repr_html_()


@pytest.mark.parametrize("width", [20, 40, 60, 80])
def test_the_table_fits_the_window_and_loses_nothing(width):
    report = gg.compare(MAZE, gg.BreakWalls(1))
    text = report.to_text(width)
    assert max(map(len, text.splitlines())) <= width
    assert f"{report['BFS per wall'].work:,}" in text


@pytest.mark.parametrize(
    "options", [{"max_work": -1}, {"max_work": "9"}, {"max_work": np.nan}, {"goal": (99, 0)}]
)
def test_bad_arguments_are_refused(options):
    with pytest.raises(gg.GridGraphError):
        gg.compare(MAZE, gg.BreakWalls(1), **options)


def test_all_agree_on_the_published_8_by_8_example(shared):
    texts = "\n".join(path.read_text() for path in (shared / "seeds").iterdir())
    grid = gg.Grid.from_text(re.search(r"(?m)(^[01]{8}\s+){8}", texts)[0], wall="0")
    report = gg.compare(grid, gg.FewestWalls())
    assert {trial.answer for trial in report.trials} == {2}

"""Problems of one's own: each field does what it says, nonsense is refused, and inputs can be made."""

import dataclasses
import itertools
import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import gridgraph as gg
from gridgraph.checker.inputs.kinds import KINDS
from gridgraph.checker.inputs.maker import Maker
from gridgraph.checker.inputs.mend import mended
from gridgraph.mapmaking.patterns import h_tree
from gridgraph.problems import PROBLEMS
from gridgraph.problems.catalogue.baekjoon import Sword

WALK = gg.BreakWalls(0)
KIND = {kind.name: kind for kind in KINDS}


def test_a_limit_and_a_count():
    fields = {"input": "H W K; spaced rows", "k": (1, 10_000), "extras": "2", "counts": {"2": 1}}
    for rule in Sword(), Sword:
        sword = gg.Problem("sword", rule, **fields, limit=lambda case: case.k)
        assert [sword.answer(f"1 4 {k}\n0 2 1 0\n") for k in (2, 3)] == ["-1", "3"]
        assert sword.route(sword.read("1 4 2\n0 2 1 0\n")) is None
    assert gg.Problem("near", WALK, limit=1).answer("1 3\n000") == "-1"


@pytest.mark.parametrize("origin", [0, 1])
def test_coordinates(origin):
    tunnel = gg.Problem("tunnel", gg.BreakWalls(1), input="H W; C1 R1; R2 C2; rows", origin=origin)
    text = "2 4\n{} {}\n{} {}\n0010\n0110\n".format(*np.add((3, 0, 1, 0), origin))
    assert tunnel.ends(tunnel.read(text)) == ((0, 3), [(1, 0)]) and tunnel.answer(text) == "4"


def test_an_answer_function_needs_no_open_corner():
    fire = gg.Problem("fire", answer=lambda case: case.grid.walls.sum() or None, floor=".", wall="#")
    assert [fire.answer(f"1 2\n{row}") for row in ("##", "..")] == ["2", "-1"]
    assert dataclasses.replace(fire, no_route="none").answer("1 1\n.") == "none"
    assert fire.route(fire.read("1 1\n.")) is None


def test_with_a_rule_and_no_answer_accept_alone_decides():
    spelled = PROBLEMS["cses-labyrinth"]
    maze = dataclasses.replace(spelled, answer=None, sides=(1, 8))
    assert gg.check(spelled.answer, maze, takes="text", budget=0.1)
    assert not gg.check(maze.answer, maze, takes="text")  # It prints only the cost.
    report = gg.check(lambda text: spelled.answer(text).replace("L", "R"), maze, takes="text")
    assert report.detail == "move 1 enters a wall or leaves the map" and "The rule gives:\n1" in str(report)


@pytest.mark.parametrize(("open_corners", "walls_seen"), [(None, False), (False, True)])
def test_the_corners_of_an_answer_function_are_walls_only_if_that_is_declared(open_corners, walls_seen):
    problem = gg.Problem("mine", answer=lambda case: len(case.rows), open_corners=open_corners)
    trials = [
        trial for kind in KINDS[:4] for trial in itertools.islice(kind.trials(problem, 0, 1, set()), 40)
    ]
    assert any(trial.case.grid.walls.flat[[0, -1]].any() for trial in trials) == walls_seen


@pytest.mark.parametrize("field", ["answer", "fault", "limit"])
def test_a_failing_function_is_named_with_its_input(field):
    with pytest.raises(gg.GridGraphError, match=rf"{field}= of mine .*'1 1\\n0\\n'.*ZeroDivisionError"):
        gg.Problem("mine", WALK, **{field: lambda case: 1 / 0}).answer("1 1\n0\n")


@pytest.mark.parametrize(
    ("rule", "values"),
    [
        (gg.Terrain(), (0, 500)),
        (gg.Raster(charge="entered"), (0, 500)),
        (gg.Raster(charge="entered"), (0, 10**12)),
    ],
)
def test_cells_of_several_digits(rule, values):
    hills = gg.Problem("hills", rule, input="H W; spaced rows", values=values, wall="0")
    assert hills.answer("2 2\n7 120\n450 33\n") == "153"
    assert hills.answer("2 2\n7 0\n450 33\n") == "483"
    assert hills.answer("2 1\n10\n200\n") == "200"
    assert hills.answer("1 3\n1 0 1\n") == "-1"


@pytest.mark.parametrize(
    ("fields", "text"),
    [
        ({"input": "T; H W; rows"}, "2\n1 2\n00\n1 3\n010\n"),
        ({"until": "0 0"}, "1 2\n00\n1 3\n010\n0 0\n"),
        ({}, "1 2\n00\n1 3\n010\n"),
        ({"input": "json numbers"}, "[[0,0]]\n[[0,1,0]]\n"),
    ],
)
def test_several_cases(fields, text):
    problem = gg.Problem("many", WALK, cases=(1, 2), label="Case #{}: ", **fields)
    assert problem.answer(text) == "Case #1: 1\nCase #2: -1"
    cases = problem.read_all(text)
    assert problem.write(*cases) == text
    with pytest.raises(gg.GridGraphError, match="read_all"):
        problem.read(text)
    with pytest.raises(gg.GridGraphError, match="3 cases"):
        problem.answer(problem.write(*cases, cases[0]))


@pytest.mark.parametrize(
    ("fields", "text", "arguments"),
    [
        ({"input": "K; H W; rows", "k": (0, 9)}, "5\n1 2\n00\n", [[[0, 0]], 5]),
        ({"input": "H W; R1 C1; rows", "origin": 1, "floor": "."}, "1 2\n1 2\n..\n", [[".."], 1, 2]),
        ({"input": "L H W; rows", "floor": "."}, "2 1 1\n.\n.\n", [[["."], ["."]]]),
        ({"input": "W; H; json strings"}, '2\n1\n["00"]\n', [2, 1, ["00"]]),
        (
            {"input": "json characters; [R1,C1]", "origin": 0, "floor": "."},
            'maze = [[".","."]], entrance = [0,1]',
            [[[".", "."]], [0, 1]],
        ),
    ],
)
def test_a_functions_arguments(fields, text, arguments):
    problem = gg.Problem("mine", WALK, **fields)
    assert problem.arguments(problem.read(text)) == arguments


COORDINATES = "H W; R1 C1; R2 C2; rows"
NONSENSE = [
    *(
        {"input": text}
        for text in ("H W", "H H; rows", "H W K; rows", "N M; rows", "N W; rows", "H, W; rows")
    ),
    *(
        {"input": text}
        for text in (5, "rows; rows", "H W;; rows", "H W T; rows", "T; H W; rows", COORDINATES)
    ),
    *({"input": "H W; R1; rows", "origin": 0}, {"input": "L H W; R1 C1; rows", "origin": 0}, {"origin": 1}),
    *({"input": COORDINATES, "origin": 2}, {"input": COORDINATES, "origin": 1, "start": "S"}),
    *({"input": "L; json numbers"}, {"floors": (1, 3)}, {"input": "L H W; rows", "floors": (0, 3)}),
    *({"k": (0, 3)}, *({"input": "K; rows", "k": k} for k in ((3, 1), (-1, 3), (1, "H"), (20_000, None)))),
    *({"sides": (5, 2)}, {"sides": 10}, {"sides": (1, None)}, {"cells": (20_000, 30_000)}),
    *({"cells": (5, 8), "square": True}, {"sides": (3, 9), "cells": (1, 8)}, {"square": "yes"}),
    *({"floor": "1"}, {"floor": "10"}, {"wall": 1}, {"extras": "é"}, {"extras": "1"}, {"extras": ["2"]}),
    *({"start": "1"}, {"goal": "0"}, {"several_goals": True}, {"input": "json numbers", "wall": "#"}),
    *(
        {"counts": counts}
        for counts in ({"2": 1}, {1: 1}, {"1": -1}, {"1": 1.5}, {"1": (3, 2)}, {"1": 10**6}, [])
    ),
    *({"start": "S", "counts": {"S": 2}}, {"goal": "G", "counts": {"G": 0}}),
    *({"open_cells": cells} for cells in ((0, 0), [(0, 1)], [(0,)], "corner")),
    *({"values": (0, 99)}, {"values": (9, 0)}, {"values": (0, 9), "extras": "2"}, {"distinct": True}),
    *({"values": (0, 9), "wall": "5"}, {"values": (0, 9), "distinct": True}),
    *({"input": "spaced rows", "values": (0, 10**6)}, {"input": "spaced rows", "values": (0, 10**20)}),
    *({"until": "0 0"}, {"label": "Case {}"}, {"cases": (0, 5)}, {"cases": (1, 5), "input": "rows"}),
    *({"cases": (1, 5), "input": "T; N; rows", "until": "0"}, {"cases": (1, 5), "until": " "}),
    *({"limit": limit} for limit in (-1, "K", math.nan, lambda: 1)),
    *({"limit": 5, "answer": len}, {"answer": 5}, {"accept": lambda output: True}, {"fault": "odd"}),
    *({"repair": len}, {"prints": "steps"}, {"prints": lambda: 1}, {"no_route": [-1]}, {"summary": None}),
    *({"seconds": 0}, {"seconds": "2"}, {"megabytes": -1}, {"name": ""}, {"name": 7}),
    *({"rule": rule} for rule in (None, "BreakWalls", int, gg.AtMost, lambda: WALK)),
]


@pytest.mark.parametrize("fields", NONSENSE, ids=range(len(NONSENSE)))
def test_nonsense_is_refused_where_it_is_declared(fields):
    with pytest.raises(gg.GridGraphError):
        gg.Problem(**{"name": "mine", "rule": WALK, **fields})


@st.composite
def declarations(draw):
    """Any mixture of a form of map, kind of cell, kind of end, number of floors and number of cases."""
    form = draw(st.sampled_from(["rows", "spaced rows; blank", "json numbers", "json strings"]))
    has_floors = "rows" in form and draw(st.booleans())
    lines, fields = ["L H W" if has_floors else draw(st.sampled_from(["W H", "N"])), form], {"sides": (2, 9)}
    if draw(st.booleans()):
        lines.insert(1, "L1 R1 C1 L2 R2 C2" if has_floors else "R1 C1; R2 C2")
        fields["origin"] = draw(st.integers(0, 1))
    if draw(st.booleans()):
        lines, fields["cases"] = ["T", *lines], (draw(st.integers(1, 2)), 4)
    cells = [{}, {"extras": "23", "counts": {"2": 1, "1": (0, 5)}}, {"values": (0, 9), "wall": "9"}]
    if form in ("spaced rows; blank", "json numbers"):
        cells += [{"values": (-5, 10**9)}, {"values": (1, None), "distinct": True}]
    fields |= draw(st.sampled_from(cells))
    return gg.Problem("mine", answer=lambda case: case.cells.sum(), input="; ".join(lines), **fields)


@settings(max_examples=40)
@given(declarations(), st.integers(0, 1000))
def test_whatever_is_declared_is_made_written_and_read_back(problem, seed):
    maker = Maker(problem, seed)
    case = maker.random_case(3, 6)
    assert problem.allows(case) and mended(problem, case) == case
    for changed in case, mended(problem, maker.mutate(case)):
        if problem.allows(changed):
            cases = [changed, case] if problem.cases else [changed]
            assert problem.read_all(problem.write(*cases)) == cases


def symbols(case, symbol):
    return int(case.grid.mask(symbol).sum())


def is_walled_in(case):
    return case.grid.walls[gg.BORDER.mask(case.grid)].all()


def is_connected(case):
    return (gg.distance_field(case.grid, WALK)[~case.grid.walls] < math.inf).all()


# Conditions that large random maps never meet. The generator is told only yes or no.
CONDITIONS = {
    "one sword": ({"extras": "2"}, lambda case: symbols(case, "2") == 1),
    "one of each": ({"extras": "234"}, lambda case: [symbols(case, each) for each in "234"] == [1, 1, 1]),
    "walled in": ({"start": "S", "goal": "G"}, is_walled_in),
    "walled in with a sword": (
        {"start": "S", "goal": "G", "extras": "2"},
        lambda case: is_walled_in(case) and symbols(case, "2") == 1,
    ),
    "open border": ({}, lambda case: not case.grid.walls[gg.BORDER.mask(case.grid)].any()),
    "connected": ({}, is_connected),
    "odd sides": ({}, lambda case: case.grid.shape[0] % 2 == case.grid.shape[1] % 2 == 1),
    "wide": ({}, lambda case: case.grid.shape[0] < case.grid.shape[1]),
    "few walls": ({}, lambda case: symbols(case, "1") <= case.size // 10),
    "a low K": ({"input": "H W K; rows", "k": (0, 10**6)}, lambda case: case.k <= min(case.grid.shape)),
}


@pytest.mark.parametrize("name", CONDITIONS)
def test_maps_are_repaired_until_large_ones_are_valid(name):
    fields, holds = CONDITIONS[name]
    problem = gg.Problem(
        name, WALK, sides=(1, 40), fault=lambda case: None if holds(case) else "no", **fields
    )
    trials = list(itertools.islice(KIND["large"].trials(problem.keeping_tables(), 0, 1, set()), 8))
    assert all(holds(problem.read(trial.input)) for trial in trials)
    large = [trial.case for trial in trials if trial.case.size >= 38 * 38]
    assert len(large) >= 4
    assert max(symbols(case, "1") for case in large) > 100  # They are no mere empty maps.


def test_a_fault_that_allows_nothing_ends_the_search():
    problem = gg.Problem("never", WALK, sides=(1, 9), fault=lambda case: "no")
    assert list(KIND["extreme"].trials(problem, 0, 1, set())) == []


@pytest.mark.parametrize("corner", list(itertools.product([False, True], repeat=2)))
@pytest.mark.parametrize(("side", "thickness", "ends"), [(1000, 2, 128**2), (100, 1, 16**2), (30, 4, 2**2)])
def test_every_end_of_the_tree_is_reached_at_once(side, thickness, ends, corner):
    steps = gg.distance_field(gg.Grid(h_tree((side, side), thickness, *corner)), WALK)
    assert np.bincount(steps[steps < math.inf].astype(int)).max() >= ends
    assert steps[-1, -1] < math.inf


@pytest.mark.slow
@pytest.mark.parametrize("name", ["boj-4179", "boj-9376", "leetcode-934", "atcoder-abc213-e"])
def test_the_dullest_answer_does_not_take_over(name):
    trials = KIND["random"].trials(PROBLEMS[name].keeping_tables(), 0, 1, set())
    answers = [trial.cost for trial in itertools.islice(trials, 120)]
    assert max(map(answers.count, answers)) < 0.65 * len(answers) and len(set(answers)) >= 6

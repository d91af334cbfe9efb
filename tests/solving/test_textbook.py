"""The textbook solvers share no code with the engines, so each side checks the other."""

import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sample_rules import maps

import gridgraph as gg
from gridgraph.comparison import textbook
from gridgraph.families import FAMILIES, make_map


def question(cells, start=(0, 0), goal=None):
    return cells.astype(bool).tolist(), start, goal or (cells.shape[0] - 1, cells.shape[1] - 1)


def test_all_six_match_the_native_engine_on_every_3_by_3_map():
    for rest in itertools.product((0, 1), repeat=8):
        cells = np.array((0, *rest)).reshape(3, 3)
        for goal in ((2, 2), (0, 2), (1, 1), (0, 0)):
            asked = question(cells, goal=goal)
            for rule, solvers in (
                (gg.BreakWalls(1), (textbook.bfs_per_wall, textbook.two_phases, textbook.bfs_over_layers)),
                (gg.FewestWalls(), (textbook.wall_subsets, textbook.plain_queue, textbook.zero_one_bfs)),
            ):
                expected = gg.distance(gg.Grid(cells), rule, goal=goal)
                assert [solver(*asked).cost for solver in solvers] == [expected] * 3


@given(maps(side=5), st.integers(0, 3))
def test_removing_walls_and_layers_agree_with_native_for_any_budget(case, k):
    cells, start, goal = case
    expected = gg.distance(gg.Grid(cells), gg.BreakWalls(k), start, goal)
    assert textbook.bfs_per_wall(*question(*case), k).cost == expected
    assert textbook.bfs_over_layers(*question(*case), k).cost == expected


@given(maps(side=12))
def test_the_searches_agree_with_native_within_their_bounds_on_work(case):
    cells, start, goal = case
    grid, asked = gg.Grid(cells), question(*case)
    phases, deque = textbook.two_phases(*asked), textbook.zero_one_bfs(*asked)
    assert phases.cost == gg.distance(grid, gg.BreakWalls(1), start, goal)
    assert deque.cost == textbook.plain_queue(*asked).cost == gg.distance(grid, gg.FewestWalls(), start, goal)
    assert phases.expanded <= 2 * cells.size
    assert deque.expanded <= cells.size


@pytest.mark.parametrize("family", FAMILIES)
def test_native_matches_the_textbook_on_maps_wider_than_a_word(family):
    cells = make_map(family, (41, 70), seed=3)
    grid, asked = gg.Grid(cells), question(cells)
    for k in (0, 1, 4):
        assert gg.distance(grid, gg.BreakWalls(k)) == textbook.bfs_over_layers(*asked, k).cost
    assert gg.distance(grid, gg.BreakWalls(1)) == textbook.two_phases(*asked).cost
    assert gg.distance(grid, gg.FewestWalls()) == textbook.zero_one_bfs(*asked).cost


@pytest.mark.parametrize("solver", [name for name in textbook.__all__ if name != "Result"])
def test_counts_from_the_middle_of_a_corridor(solver):
    result = getattr(textbook, solver)([[False] * 5], (0, 2), (0, 4))
    # The deque follows free moves depth first, and so goes straight to the goal.
    assert (result.expanded, result.peak_queue) == (3 if solver == "zero_one_bfs" else 5, 2)


def test_work_grows_as_the_docs_say():
    small, large = (question(make_map("serpentine", (side, side))) for side in (13, 25))
    cells = 25**2 / 13**2

    def growth(solver):
        return solver(*large).expanded / solver(*small).expanded

    assert growth(textbook.bfs_per_wall) > 0.8 * cells**2
    assert growth(textbook.plain_queue) > 1.3 * cells
    for linear in (textbook.two_phases, textbook.bfs_over_layers, textbook.zero_one_bfs):
        assert growth(linear) < 1.2 * cells


def test_the_plain_queue_stops_when_told_and_gives_no_answer():
    result = textbook.plain_queue(*question(make_map("maze", (15, 15))), max_work=50)
    assert (result.cost, result.expanded, result.finished) == (None, 50, False)


@pytest.mark.parametrize(("family", "layers_win"), [("maze", True), ("noise", False), ("rooms", False)])
def test_layers_beat_two_phases_only_on_some_maps(family, layers_win):
    asked = question(make_map(family, (49, 49)))
    assert (textbook.bfs_over_layers(*asked).expanded < textbook.two_phases(*asked).expanded) == layers_win

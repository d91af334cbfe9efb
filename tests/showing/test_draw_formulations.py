"""Pictures of a rule's machine, and how the reports of examine and distinguish show."""

import json
import re
from itertools import combinations
from xml.etree import ElementTree

import matplotlib.pyplot as plt
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from matplotlib.patches import FancyBboxPatch
from matplotlib.text import Text

import gridgraph as gg
from gridgraph.formulation.alphabets import alphabet_for
from gridgraph.formulation.diagrams import Outline
from gridgraph.formulation.reports import Example
from gridgraph.formulation.subject import Subject

pytestmark = pytest.mark.usefixtures("command_folder")


class Tabled(gg.Rule):
    """`outcomes[state][move][is it a wall]` is None, or the next state and the cost."""

    initial, moves = 0, (gg.Move(0, 1, name="walk"), gg.Move(1, 0, name="drop"))

    def __init__(self, outcomes):
        self.outcomes = outcomes

    def step(self, state, move, here, there):
        return self.outcomes[state][self.moves.index(move)][there.wall]

    def __repr__(self):
        return "Tabled"


class Turtle(gg.Rule):
    """It turns on the spot, and may paint only while it stands on `p` or faces a wall."""

    initial = 0
    moves = gg.Move(0, 1, name="go"), gg.Move(0, 0, name="paint"), gg.Move(0, 0, name="kick", look=(0, 1))

    def step(self, painted, move, here, there):
        if move.name == "go":
            return None if there.wall else (painted, 1)
        return (1, 2) if (here.symbol == "p" if move.name == "paint" else there.wall) else None

    def accepts(self, painted):
        return painted == 1


class Roaming(gg.Rule):
    def successors(self, grid, here, state, cost):
        return [(there, state, cost + 1) for there in grid.neighbours(here) if not grid.walls[there]]


def diagram_of(rule, like=None):
    return Outline(Subject(rule, alphabet_for([rule], like))).diagram()


def order_of(rule):
    boxes, _, order = diagram_of(rule)
    return {(boxes[better].titles[0], boxes[worse].titles[0]) for better, worse in order}


def words_in(figure):
    return " ".join(" ".join(text.get_text() for text in figure.findobj(Text)).split())


def example_on(grid, rules, start, goal):
    routes = tuple(gg.shortest_path(grid, rule, start, goal) for rule in rules)
    return Example(
        grid, start, goal, tuple(route and route.cost for route in routes), routes, ("one", "other")
    )


def corridor(walls, upright=False):
    cells = np.array([[0] + [1] * walls])
    rules = gg.BreakWalls(walls - 1), gg.BreakWalls(walls)
    return example_on(
        gg.Grid(cells.T if upright else cells), rules, (0, 0), (walls, 0) if upright else (0, walls)
    )


def test_the_order_points_from_the_better_state_and_skips_what_follows():
    assert order_of(gg.BreakWalls(2)) == {
        ("0 walls broken", "1 wall broken"),
        ("1 wall broken", "2 walls broken"),
    }
    assert order_of(gg.KeysAndDoors("ab")) == {
        ("holding ab", "holding a"),
        ("holding ab", "holding b"),
        ("holding a", "no keys"),
        ("holding b", "no keys"),
    }
    assert order_of(gg.TurnCosts()) == set()


def test_a_box_holds_the_states_that_behave_alike():
    merged = [sorted(box.titles) for box in diagram_of(gg.DayAndNight(1)).boxes if len(box.titles) > 1]
    assert merged == [["1 wall broken, day", "1 wall broken, night"]]


def test_the_starts_and_the_accepting_states_are_marked():
    boxes = diagram_of(gg.KeysAndDoors("ab", collect="b")).boxes
    assert {box.titles[0]: (box.starts_on, box.is_accepting) for box in boxes} == {
        "no keys": ("", False),
        "holding a": ("'a'", False),
        "holding b": ("'b'", True),
        "holding ab": (None, True),
    }


def test_labels_say_how_a_move_concerns_its_cell():
    like = gg.Grid([".p#"], wall="#")
    ways = [way.replace("\N{NO-BREAK SPACE}", " ") for way in diagram_of(Turtle(), like).arrows[0, 1]]
    assert ways == ["kick facing '#' (wall) or past the edge, cost 2", "paint on 'p', cost 2"]
    table = repr(gg.transition_table(like, Turtle()))
    assert len(re.findall(r"any +paint +'p'", table)) == 2


def test_a_table_names_an_accepting_state_that_is_none():
    class Stops(gg.Rule):
        def step(self, state, move, here, there):
            return None if there.wall else (None if state else "sliding", 1)

        def accepts(self, state):
            return state is None

    assert "may end only in: state None." in repr(gg.transition_table(gg.Grid(["01"]), Stops()))


def test_a_family_of_moves_has_one_name():
    diagram = diagram_of(gg.LimitedJumps(1))
    assert (diagram.arrows, diagram.boxes[0].loops) == ({(0, 1): ["long move"]}, ["side step"])


def tables(states):
    def some(part, size):
        return st.tuples(*[part] * size)

    return some(
        some(some(st.none() | st.tuples(st.integers(0, states - 1), st.integers(1, 2)), 2), 2), states
    )


@settings(max_examples=60)
@given(st.integers(1, 4).flatmap(tables))
def test_the_labels_read_back_as_the_rule(outcomes):
    rule = Tabled(outcomes)
    outline = Outline(Subject(rule, alphabet_for([rule], None)))
    boxes, arrows, _ = outline.diagram()
    box_of = {int(title.split()[1]): index for index, box in enumerate(boxes) for title in box.titles}
    said = set()
    for (tail, head), ways in (arrows | {(at, at): box.loops for at, box in enumerate(boxes)}).items():
        for way in ways:
            words = f"{way} {''.join(re.findall('Every move.*', ' '.join(outline.notes())))}"
            moves = [at for at, name in enumerate(("walk", "drop")) if name in words] or [0, 1]
            walls = [at for at, symbol in enumerate(("'.'", "'#'")) if symbol in words] or [0, 1]
            cost = int(re.search(r"costs?\s(\d)", words)[1])
            said |= {(tail, move, wall, head, cost) for move in moves for wall in walls}
    assert said == {
        (box, move, wall, box_of[outcome[0]], outcome[1])
        for state, box in box_of.items()
        for move, wall in np.ndindex(2, 2)
        if (outcome := outcomes[state][move][wall])
    }


@pytest.mark.parametrize(
    "rule",
    [
        gg.Octile(),
        gg.BreakWalls(5),
        gg.TurnCosts(),
        gg.DayAndNight(2),
        gg.KeysAndDoors("abc"),
        gg.TurnCosts(moves=gg.EIGHT),
    ],
    ids=lambda rule: repr(rule)[:30],
)
def test_no_text_covers_another_or_leaves_the_page(rule):
    figure = gg.plot_rule(rule)
    figure.draw_without_rendering()
    (ax,) = figure.axes
    texts = [text.get_window_extent() for text in ax.texts if text.get_text()]
    frames = [patch.get_window_extent() for patch in ax.patches if isinstance(patch, FancyBboxPatch)]
    assert len(texts) > len(frames) > 0
    assert not any(one.overlaps(other) for one, other in (*combinations(texts, 2), *combinations(frames, 2)))
    for text in texts:
        assert all(frame.count_contains(text.corners()) in (0, 4) for frame in frames)
    assert all(
        figure.bbox.count_contains(each.corners()) == 4
        for each in [*texts, ax.get_legend().get_window_extent()]
    )


@pytest.mark.parametrize("k", [40, 20_000])
def test_a_large_machine_shows_its_first_states_and_says_so(k):
    words = words_in(gg.plot_rule(gg.BreakWalls(k)))
    assert f"{k + 1:,} states" in words and "Only the first 10 are drawn" in words and "not drawn" in words
    assert "9 walls broken" in words and "10 walls broken" not in words
    assert "at least as good" in words and "no classes or order" not in words


def test_a_weight_is_not_left_unsaid():
    like = gg.Grid.from_costs([[1, 2]])
    words = words_in(gg.plot_rule(gg.combine(gg.Raster(), gg.TurnCosts()), like))
    assert "also costs its weight" in words and "no classes or order" in words


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((Roaming(),), "has successors"),
        ((gg.AtMost(1, Roaming()),), "has successors"),
        ((Turtle(),), "pass like="),
        ((gg.Octile(), ["01"]), "like is a Grid"),
        ((gg.Grid(["01"]),), "expected a Rule"),
    ],
)
def test_what_has_no_machine_is_refused_before_a_figure_is_made(arguments, message):
    plt.close("all")
    with pytest.raises(gg.GridGraphError, match=message):
        gg.plot_rule(*arguments)
    assert plt.get_fignums() == []


def test_users_text_stays_text():
    bad = r"$\no{$<b>"

    class Hostile(gg.Rule):
        initial, moves = bad, (gg.Move(0, 1, name=bad), gg.WAIT)

        def step(self, state, move, here, there):
            return (bad + "\x1b" * there.wall, 1) if state == bad else None

        def __repr__(self):
            return bad

    grid = gg.Grid([[bad, "#"]], wall="#")
    example = example_on(grid, (Hostile(), gg.BreakWalls(0)), (0, 0), (0, 1))
    for figure in gg.plot_rule(Hostile(), grid), example.plot():
        gg.save_picture(figure, "out.png", dpi=30)  # Mathtext would raise.
        assert "no{$<b>" in words_in(figure) and "\x1b" not in words_in(figure)
    assert "<b>" not in example._repr_html_()


def test_both_panels_mark_the_ends_and_only_one_has_a_route():
    figure = gg.distinguish(gg.BreakWalls(1), gg.BreakWalls(2)).plot()
    drawn = {
        ax.get_title(): {line.get_label(): line.get_xydata().tolist() for line in ax.lines}
        for ax in figure.axes
    }
    without, with_route = drawn.pop("BreakWalls(k=1): no route"), drawn.pop("BreakWalls(k=2): cost 2")
    assert without == {"start": [[0, 0]], "goal": [[2, 0]]} and not drawn
    assert without.items() < with_route.items() and with_route["route"] == [[0, 0], [2, 0]]
    sizes = {line.get_label(): line.get_markersize() for line in figure.axes[1].lines}
    assert sizes["goal"] > sizes["broken wall"]


def test_every_medium_shows_the_symbols_the_data_and_the_ends():
    data = {"height": [[41, 42.5, 43]], "wet": [[False, True, False]]}
    grid = gg.Grid([".Q."], wall="Q", data=data)
    example = example_on(grid, (gg.BreakWalls(0), gg.BreakWalls(1)), (0, 0), (0, 2))
    page = ElementTree.fromstring(example._repr_html_())
    for words in str(example), words_in(example.plot()), " ".join(page.itertext()):
        assert {"Q", "height", "41", "42.5", "wet"} <= set(words.split())
    panels = list(page.iter("{http://www.w3.org/2000/svg}svg"))
    assert [len(panel.findall("{*}circle")) for panel in panels] == [0, 0, 0, 1, 1]


def test_an_examination_has_its_machine_and_its_examples():
    words = words_in(gg.examine(gg.BreakWalls(1)).plot())
    assert all(each in words for each in ("1 wall broken", "less is better", "one visit a cell: no route"))
    assert "no proofs" in words_in(gg.examine(Roaming(), seconds=0.2).plot())


def test_a_verdict_with_no_map_is_drawn_in_words():
    figure = gg.distinguish(gg.BreakWalls(1), gg.AtMost(1, gg.TurnCosts(turn=0))).plot()
    assert not figure.axes and words_in(figure).startswith("Same: ")


@pytest.mark.parametrize("upright", [False, True])
@pytest.mark.parametrize(("walls", "width"), [(18, 20), (70, 45), (150, 100)])
def test_a_long_corridor_keeps_every_cell(walls, width, upright):
    text = corridor(walls, upright).to_text(width)
    assert text.count("X") == walls - 1 and max(map(len, text.splitlines())) <= width


def test_a_map_that_is_scaled_down_says_so():
    example = corridor(1500)
    assert "one character is 1 x 16 cells" in str(example)
    assert "one square is 6 x 6 cells" in example._repr_html_()


def test_costs_that_differ_never_read_alike():
    rules = gg.Terrain({".": 1.0000001}), gg.Terrain({".": 1.0000002})
    one, other = example_on(gg.Grid([".."]), rules, (0, 0), (0, 1)).captions()
    assert (one, other) == ("one: cost 1.0000001", "other: cost 1.0000002")


def test_json_has_all_of_the_map_and_no_bare_infinity():
    grid = gg.Grid(["..."], data={"opens": [[0, np.inf, 1]]}, wrap=(False, True))
    example = example_on(grid, (gg.BreakWalls(0), gg.Octile()), (0, 0), (0, 2))
    stored = json.loads(json.dumps(example.to_json(), allow_nan=False))
    assert (stored["data"], stored["wrap"]) == ({"opens": [[0, "inf", 1]]}, [False, True])
    assert "cells that wrap" in str(example)

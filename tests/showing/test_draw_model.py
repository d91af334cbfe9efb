"""Data, levels, wrapping, portals, budgets and successors, in pictures, notebooks and the terminal."""

import re
from xml.etree import ElementTree

import matplotlib.pyplot as plt
import numpy as np
import pytest
from effort import a_quarter
from hypothesis import given
from hypothesis import strategies as st
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from sample_rules import Flat, noise
from test_draw_pictures import marked
from test_draw_text import painted
from wide_cases import CASES, COSTS, GATES, LAND, RING, RIVER, THROUGH_GATES, TOWER, Odometer

import gridgraph as gg
from gridgraph.draw import sketch
from gridgraph.draw.names import state_titles
from gridgraph.draw.shading import MASK_COLORS, shading_of
from gridgraph.draw.terminal import draw_map
from gridgraph.draw.trail import Trail

pytestmark = [pytest.mark.filterwarnings("error"), pytest.mark.usefixtures("command_folder")]


def titles(figure):
    return [ax.get_title().replace("\n", " ") for ax in figure.axes if ax.images]


def stretches(points):
    """The line's parts between gaps, as lists of (row, col)."""
    parts = np.split(points, np.flatnonzero(np.isnan(points[:, 0])))
    return [kept.tolist() for part in parts if len(kept := part[~np.isnan(part[:, 0])])]


@pytest.mark.parametrize("name", a_quarter(CASES))
def test_every_drawing_shows_the_start_and_the_goal(name):
    grid, rule = CASES[name]
    route = gg.shortest_path(grid, rule)
    figures = [
        gg.plot_route(route).figure,
        gg.plot_layers(grid, rule, route=route),
        gg.plot_state_graph(grid, rule, route=route).figure,
    ]
    for figure in figures:
        figure.draw_without_rendering()
    for figure in *figures, gg.animate_search(grid, rule, "search.gif", frames=2):
        assert all(any(marked(ax, end) for ax in figure.axes) for end in ("start", "goal"))
    assert {"S", "G"} <= set(draw_map(grid, route))
    page = ElementTree.fromstring(route._repr_html_())
    assert len(page.findall(".//{*}svg")) == (1, *grid.shape)[-3]
    assert len(page.findall(".//{*}circle")) == 1


def test_a_raster_is_shaded_under_its_masks_with_a_bar_and_a_key():
    route = gg.shortest_path(LAND, gg.AtMost(2, gg.Raster(), "river"), engine="scipy")
    ax, bar = gg.plot_route(route).figure.axes
    pixels = ax.images[0].get_array().astype(int)
    dry = ~RIVER & ~LAND.walls
    assert (np.diff(pixels[dry].sum(axis=1)[COSTS[dry].argsort()]) <= 0).all()
    assert len(np.unique(pixels[dry], axis=0)) == len(set(COSTS[dry]))
    assert np.array_equal(pixels[..., 2] - pixels[..., 0] > 50, RIVER)
    assert (bar.get_ylabel(), bar.get_ylim()) == ("cost", (1, 9))
    entered = [cell for cell in route.path.tolist() if RIVER[tuple(cell)]]
    assert marked(ax, "river cell entered") == route.entered["river"].tolist() == entered
    assert "river" in [text.get_text() for text in ax.get_legend().get_texts()]
    assert np.array_equal(painted(LAND._repr_html_(), MASK_COLORS[0], LAND.shape), RIVER)
    assert draw_map(LAND, legend=True).splitlines() == [
        ". ~ . .",
        "= ~ # =",
        ". ~ ~ ,",
        "# wall   ~ river   .,-= cost from 1 to 9",
    ]
    assert draw_map(LAND, route).count("@") == len(entered)


def test_each_mask_has_a_marker_of_its_own():
    names = ["fog", "ice", "mud", "river"]
    grid = gg.Grid(["......"], data={name: [np.arange(6) == col] for col, name in enumerate(names, 1)})
    route = gg.shortest_path(grid, gg.Octile())
    markers = {line.get_marker() for line in gg.plot_route(route).lines if "entered" in line.get_label()}
    outlines = re.findall(r'd="M[1-4]\.5 0\.5([^"]*)"', route._repr_html_())
    assert len(markers) == len(set(outlines)) == len(set(draw_map(grid, route).split()[1:-1])) == 4


def test_shade_chooses_the_numbers():
    grid = gg.Grid(["..", ".."], data={"height": [[1, 2], [3, 4]], "wind": [[-5, 0], [0, 5]]})
    for shade, limits in (True, [(1, 4)]), ("wind", [(-5, 5)]), (np.eye(2), [(0, 1)]), (False, []):
        assert [bar.get_ylim() for bar in gg.plot_map(grid, shade=shade).figure.axes[1:]] == limits


def test_a_few_outliers_do_not_bleach_a_raster():
    costs = np.arange(400.0).reshape(20, 20)
    costs[3, :2] = 1e9
    assert 350 < shading_of(gg.Grid.from_costs(costs)).high < 400
    assert "or more" in draw_map(gg.Grid.from_costs(costs), legend=True)


@pytest.mark.parametrize(
    "values", [[[2, 2]], [[np.nan, np.inf]], [[-np.inf, 1]], [[0, 2**62]], [[-1e308, 1e308]]]
)
def test_any_numbers_can_be_shaded(values):
    grid = gg.Grid([".."], data={"odd": values})
    assert "odd" in draw_map(grid, legend=True) and "odd" in grid._repr_html_()
    assert gg.plot_map(grid).figure.axes[1].get_ylabel() == "odd"


def test_walls_are_drawn_by_the_mask_and_not_by_the_symbols():
    grid = CASES["a wall mask"][0]
    assert draw_map(grid, width=3) == "5#7\n75#"
    assert np.array_equal(painted(grid._repr_html_(), sketch.WALL_COLOR, grid.shape), grid.walls)
    pixels = gg.plot_map(grid).images[0].get_array()
    assert np.array_equal((pixels == sketch.rgb(sketch.WALL_COLOR)).all(axis=2), grid.walls)


def test_a_wrap_is_two_stubs_a_portal_has_no_line_and_a_jump_keeps_its_own():
    def drawn(grid, moves):
        route = gg.shortest_path(grid, gg.BreakWalls(0, moves=moves))
        [line] = (line for line in gg.plot_route(route).lines if line.get_label() == "route")
        parts = stretches(line.get_xydata()[:, ::-1])
        assert len(ElementTree.fromstring(route._repr_html_()).findall(".//{*}polyline")) == len(parts)
        return parts

    assert drawn(RING, gg.FOUR) == [[[0, 0], [0, -0.5]], [[0, 6.5], [0, 6]]]
    assert [[part[0], part[-1]] for part in drawn(GATES, THROUGH_GATES)] == [
        [[0, 0], [0, 1]],
        [[0, 5], [1, 5]],
    ]
    assert drawn(gg.Grid(["S##", "##G"]), gg.KNIGHT) == [[[0, 0], [1, 2]]]
    assert drawn(RING, [gg.Move(0, 6)]) == [[[0, 0], [0, 6]]]


@given(
    st.integers(1, 6), st.integers(1, 6), st.sampled_from([gg.FOUR, gg.EIGHT, gg.KNIGHT]), st.integers(0, 999)
)
def test_a_line_on_a_wrapping_map_stays_on_it_and_is_never_longer_than_its_move(rows, cols, moves, seed):
    grid = gg.Grid(noise((rows, cols), 0.4, seed), wrap=True)
    if route := gg.shortest_path(grid, gg.FewestWalls(moves=moves), goal=(seed % rows, seed % cols)):
        line = Trail(route).line()
        assert not ((line < -0.5) | (line > (rows - 0.5, cols - 0.5))).any()
        assert not (np.hypot(*np.diff(line, axis=0).T) > max(move.length for move in moves) + 1e-9).any()


def test_the_state_graph_has_no_edge_across_the_map():
    for grid, moves in (RING, gg.FOUR), (GATES, THROUGH_GATES):
        ax = gg.plot_state_graph(grid, gg.BreakWalls(0, moves=moves))
        [edges] = (drawn for drawn in ax.collections if isinstance(drawn, LineCollection))
        assert np.hypot(*np.diff(edges.get_segments(), axis=1)[:, 0].T).max() < 1.01
    assert len(marked(ax, "portal")) == 4


def test_each_level_has_a_panel_with_its_own_walls_and_part_of_the_route():
    route = gg.shortest_path(TOWER, gg.BreakWalls(0, moves=gg.SIX))
    figure = gg.plot_route(route).figure
    assert titles(figure) == ["level 0", "level 1"]
    for ax, walls in zip(figure.axes, TOWER.walls, strict=True):
        assert np.array_equal(ax.images[0].get_array()[..., 0] < 100, walls)
    assert [marked(ax, "goal") for ax in figure.axes] == [[], [[1, 2]]]
    assert marked(figure.axes[1], "route")[-2:] == [[0, 2], [1, 2]]
    assert draw_map(TOWER, route).splitlines() == ["level 0   level 1", "S # .     ^ * *", ". # .     # # G"]
    assert gg.plot_route(route, levels=[1], ax=Figure().add_subplot()).get_title().endswith("(level 1)")


def test_of_many_levels_those_with_the_ends_are_among_those_shown():
    grid, rule = gg.Grid(np.zeros((90, 3, 3), bool)), gg.BreakWalls(0, moves=gg.SIX)
    route = gg.shortest_path(grid, rule, (20, 0, 0), (70, 2, 2))
    for figure in gg.plot_route(route).figure, gg.plot_layers(grid, rule, (20, 0, 0), route=route):
        assert titles(figure)[::11] == ["level 20", "level 70"] and "12 of 90" in figure.get_suptitle()
    assert "12 of 90 levels" in route._repr_html_()
    assert titles(gg.plot_layers(grid, rule, levels=[5, 88])) == ["level 5", "level 88"]


@given(st.tuples(*[st.integers(1, 20)] * 3), st.integers(8, 60), st.integers(2, 40))
def test_any_levels_fit_any_window(shape, width, height):
    route = gg.shortest_path(gg.Grid(np.zeros(shape, bool)), gg.FewestWalls(moves=gg.SIX))
    lines = draw_map(route.grid, route, width=width, height=height).split("\n")
    assert len(lines) <= height and max(map(len, lines)) <= width and "S" in "".join(lines)


def test_a_huge_budget_has_a_panel_for_each_count_on_the_route():
    grid = gg.Grid(["0" + "1" * 30 + "0"])
    rule = gg.AtMost(10**9, gg.TurnCosts())
    figure = gg.plot_layers(grid, rule, route=gg.shortest_path(grid, rule))
    assert titles(figure)[::11] == ["0 walls broken", "30 walls broken"] and rule.k == 10**9
    figure = gg.plot_layers(grid, rule, states=[(20, gg.Move(0, 1))])
    assert titles(figure) == ["20 walls broken, heading right"]


def test_a_panel_for_a_count_shows_the_least_cost_in_any_inner_state():
    rule = gg.AtMost(3, gg.TurnCosts(), "river")
    fields = gg.state_fields(LAND, rule)
    for entered, ax in enumerate(gg.plot_layers(LAND, rule).axes[:4]):
        least = np.min([field for state, field in fields.items() if state[0] == entered], axis=0)
        written = {text.get_position()[::-1]: float(text.get_text()) for text in ax.texts}
        assert written == {cell: cost for cell, cost in np.ndenumerate(least) if cost < np.inf}


def test_endless_states_are_drawn_as_far_as_the_route():
    grid = gg.Grid(["000"])
    route = gg.shortest_path(grid, Odometer(), (0, 2), (0, 0))
    assert titles(gg.plot_layers(grid, Odometer(), (0, 2), route=route)) == ["state 0", "state 1", "state 2"]
    assert marked(gg.plot_state_graph(grid, Odometer(), route=route), "goal")


def test_states_and_routes_in_words():
    rule = gg.combine(gg.KeysAndDoors(), gg.DayAndNight(), gg.Raster(), Flat(1))
    assert state_titles(rule, [("ab", (1, False), None, 7)]) == ["holding ab, 1 wall broken, night, state 7"]
    route = gg.shortest_path(gg.Grid(["000", "000"]), gg.Octile())
    assert route.summary() == "cost 2.41421: 2 steps, 3 cells"
    assert repr(route) == "<Route: cost 2.41421, 2 steps from (0, 0) to (1, 2)>"


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: gg.plot_map(LAND, shade="river"), "not among the numbers in the grid's data, ['cost']"),
        (lambda: gg.plot_map(LAND, shade=np.eye(2)), "the grid's shape"),
        (lambda: gg.plot_map(TOWER, ax=Figure().add_subplot()), "levels=[n]"),
        (lambda: gg.plot_map(TOWER, levels=[2]), "from 0 to 1"),
        (lambda: gg.plot_layers(TOWER, gg.Octile(), levels=0), "from 0 to 1"),
        (lambda: gg.plot_layers(LAND, gg.AtMost(99, gg.Raster()), states=[(100, None)]), "states must list"),
        (lambda: gg.plot_state_graph(LAND, gg.AtMost(10**9, gg.Raster())), "plot_layers"),
        (lambda: gg.plot_state_graph(LAND, Odometer()), "too large to draw"),
    ],
)
def test_refusals(call, message):
    with pytest.raises(gg.GridGraphError, match=re.escape(message)):
        call()
    assert plt.get_fignums() == []

"""The matplotlib pictures: what they show is checked against the answers, and each is really rendered."""

import base64
import io
import sys

import matplotlib.pyplot as plt
import numpy as np
import pytest
from matplotlib.figure import Figure
from PIL import Image, ImageSequence
from sample_rules import noise

import gridgraph as gg
from gridgraph.draw import sketch
from gridgraph.draw.sketch import rgb
from gridgraph.meter import Meter

pytestmark = pytest.mark.filterwarnings("error")

GRID = gg.Grid(["0100", "0111", "0010"])
RULE = gg.BreakWalls(1)
ROUTE = gg.shortest_path(GRID, RULE)


@pytest.fixture(autouse=True)
def no_windows():
    plt.switch_backend("agg")
    plt.close("all")
    yield
    plt.close("all")


def marked(ax, label):
    """The (row, col) points of the lines with this label."""
    points = [line.get_xydata()[:, ::-1] for line in ax.lines if line.get_label() == label]
    return [point for part in points for point in part.tolist() if not np.isnan(point[0])]


def test_the_route_and_its_marks_are_where_they_belong():
    ax = Figure().add_subplot()
    assert gg.plot_route(ROUTE, ax=ax) is ax
    assert plt.get_fignums() == []
    assert marked(ax, "route") == [[0, 0], [2, 0], [2, 3]]
    assert [marked(ax, role) for role in ("start", "broken wall", "goal")] == [[[0, 0]], [[2, 2]], [[2, 3]]]
    assert np.array_equal((ax.images[0].get_array() == rgb(sketch.WALL_COLOR)).all(axis=2), GRID.walls)


def test_each_panel_shows_its_layers_costs():
    figure = Figure(figsize=(8, 4))
    assert gg.plot_layers(GRID, RULE, figure=figure) is figure
    assert [ax.get_title() for ax in figure.axes[:2]] == ["0 walls broken", "1 wall broken"]
    for ax, field in zip(figure.axes, gg.state_fields(GRID, RULE).values(), strict=False):
        written = {text.get_position()[::-1]: float(text.get_text()) for text in ax.texts}
        assert written == {cell: cost for cell, cost in np.ndenumerate(field) if cost < np.inf}


def test_a_route_changes_panel_at_the_wall():
    before, after, _ = gg.plot_layers(GRID, RULE, route=ROUTE).axes
    assert marked(before, "route") == [[0, 0], [2, 0], [2, 2]]
    assert marked(after, "route") == [[2, 2], [2, 3]]


def test_of_many_layers_some_are_shown_and_the_picture_says_so():
    grid, rule = gg.Grid(noise((6, 6), 0.5, 0)), gg.BreakWalls(40)
    assert gg.plot_layers(grid, rule).get_suptitle() == "12 of 41 layers"
    huge = gg.BreakWalls(10**12)
    figure = gg.plot_layers(GRID, huge, route=ROUTE)
    assert figure.get_suptitle().endswith("(2 of 1,000,000,000,001 layers)") and huge.k == 10**12
    assert gg.plot_layers(grid, gg.DayAndNight(19)).get_suptitle() == "12 of 20 layers"
    assert gg.plot_layers(grid, rule, states=[7]).axes[0].get_title() == "7 walls broken"


@pytest.mark.parametrize("shape", [(3, 30), (300, 300)])
@pytest.mark.parametrize("backward", [False, True])
def test_arrows_lie_on_the_route_and_point_along_it(shape, backward):
    ends = [(0, 0), (shape[0] - 1, shape[1] - 1)][:: -1 if backward else 1]
    route = gg.shortest_path(gg.Grid(np.zeros(shape, bool)), RULE, *ends)
    arrows = [line for line in gg.plot_route(route).lines if line.get_label() == "_arrows"]
    middles = ((route.path[1:] + route.path[:-1]) / 2).tolist()
    assert 3 <= len(marked(arrows[0].axes, "_arrows")) <= 40
    assert all(point in middles for point in marked(arrows[0].axes, "_arrows"))
    for arrow in arrows:
        marker = arrow._marker
        right, up = marker.get_transform().transform(marker.get_path().vertices[0])  # Its tip.
        assert (right - up < 0) == backward
    assert 'class="arrows"' in route._repr_html_()


def test_a_notebook_shows_a_figure_once_and_plays_the_search(monkeypatch):
    still, animation, kept = (
        gg.plot_layers(GRID, RULE),
        gg.animate_search(GRID, RULE),
        gg.plot_map(GRID).figure,
    )
    assert kept._repr_mimebundle_() == {}
    monkeypatch.setattr(plt, "get_backend", lambda: "module://matplotlib_inline.backend_inline")
    assert still._repr_mimebundle_(include=None, exclude=None) == {}
    encoded = animation._repr_mimebundle_()["text/html"].split("base64,")[1].split('"')[0]
    assert Image.open(io.BytesIO(base64.b64decode(encoded))).n_frames == 7
    assert plt.get_fignums() == [kept.number]


@pytest.mark.parametrize("points", [[(0, 0)], [(2, 9), (5, 4)], [(k, 90_000 // (k + 1)) for k in range(200)]])
def test_the_curve_holds_its_points(tmp_path, points):
    ax = gg.plot_tradeoff(points)
    assert np.array_equal(ax.lines[0].get_xydata(), points)
    gg.save_picture(ax, tmp_path / "curve.svg")


@pytest.mark.parametrize(
    "costs", [(2.9, 1.9), (0.004, 0.001), (9000.5, 0.25), (1000.25, 1000.125), (3e30, 2e30)]
)
def test_the_curve_keeps_real_costs(costs):
    ax = gg.plot_tradeoff(list(enumerate(costs)))
    ax.figure.canvas.draw()
    assert tuple(ax.lines[0].get_ydata()) == costs
    for labels, values, within in (ax.texts, costs, 5e-4), (ax.get_yticklabels(), ax.get_yticks(), 1e-9):
        written = [float(label.get_text().replace(",", "")) for label in labels]
        assert written == pytest.approx(list(values), rel=within)
        assert len(set(written)) == len(written)


def test_the_curve_is_titled_by_what_its_points_count():
    class Point(tuple):
        meter, in_steps = Meter("$\\river$"), False

    plain, named = gg.plot_tradeoff([(0, 3)]), gg.plot_tradeoff([Point((0, 2.5))])
    named.figure.canvas.draw()
    assert (plain.get_xlabel(), plain.get_ylabel()) == ("walls that may be broken", "fewest steps")
    assert (named.get_xlabel(), named.get_ylabel()) == ("$\\river$ cells that may be entered", "least cost")


@pytest.mark.parametrize("shape", [(1, 1), (1, 9), (9, 1), (2, 3000), (1100, 1030)])
def test_any_shape_renders_with_its_route_visible(tmp_path, shape):
    grid, rule = gg.Grid(noise(shape, 0.3, 1)), gg.FewestWalls()
    route = gg.shortest_path(grid, rule)
    pictures = [gg.plot_route(route), gg.plot_layers(grid, rule, route=route)]
    if max(shape) < 10:
        pictures.append(gg.plot_state_graph(grid, rule, route=route))
    for picture in pictures:
        gg.save_picture(picture, tmp_path / "out.png", dpi=70)
        with Image.open(tmp_path / "out.png") as image:
            assert 50 < min(image.size) <= max(image.size) < 1000
            assert (np.asarray(image)[..., :3] == rgb(sketch.START_COLOR)).all(axis=2).any()


def test_a_users_text_is_never_markup_or_a_missing_glyph(tmp_path):
    class Awkward(gg.Rule):
        initial = r"$\frac{$"

        def step(self, state, move, here, there):
            return ("한\n\x1b<" + "x" * 99 if there.wall else state), 1

    grid, rule = gg.Grid([[".", "$^$", "#", "한", "\x07"]], wall="#"), Awkward()
    route = gg.shortest_path(grid, rule)
    for picture in (gg.plot_route(route), gg.plot_layers(grid, rule), gg.plot_state_graph(grid, rule)):
        gg.save_picture(picture, tmp_path / "out.svg")  # Bad mathtext would raise, and a missing glyph warn.
    assert "frac" in (tmp_path / "out.svg").read_text()


@pytest.mark.parametrize(("k", "title"), [(0, "no route"), (1, ROUTE.summary())])
def test_the_gif_has_a_frame_for_each_cost_and_then_the_outcome(tmp_path, k, title):
    figure = gg.animate_search(GRID, gg.BreakWalls(k), tmp_path / "search.gif")
    assert figure.get_suptitle() == title
    with Image.open(tmp_path / "search.gif") as gif:
        frames = [np.asarray(frame.convert("RGB"), int) for frame in ImageSequence.Iterator(gif)]
    colored = [np.count_nonzero(np.ptp(frame, axis=2) > 30) for frame in frames[:-1]]
    assert len(colored) == (6 if k else 4)
    assert colored == sorted(set(colored))


def test_a_long_search_keeps_to_its_frames(tmp_path):
    gg.animate_search(gg.Grid(["0" * 200]), RULE, tmp_path / "search.gif", frames=3)
    with Image.open(tmp_path / "search.gif") as gif:
        assert gif.n_frames == 4


def test_a_failed_save_leaves_the_old_file(tmp_path):
    (path := tmp_path / "old.svg").write_text("precious")
    ax = gg.plot_route(ROUTE)
    ax.set_title(r"$\frac{$")
    with pytest.raises(ValueError, match="frac"):
        gg.save_picture(ax, path)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["precious"]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: gg.plot_route(None), "plot_map"),
        (lambda: gg.plot_map([[0]]), "expected a Grid"),
        (lambda: gg.plot_map(GRID, goal=(9, 9)), "off the"),
        (lambda: gg.plot_layers(GRID, RULE, states=[5]), "states must list"),
        (lambda: gg.plot_layers(gg.Grid(["00"]), RULE, route=ROUTE), "another grid"),
        (lambda: gg.plot_state_graph(gg.Grid(noise((30, 30), 0.2, 0)), RULE), "plot_layers"),
        (lambda: gg.plot_tradeoff([]), "no points"),
        (lambda: gg.plot_tradeoff(GRID), "points of gg.tradeoff"),
        (lambda: gg.animate_search(GRID, RULE, "out.png"), "must end in .gif"),
        (lambda: gg.animate_search(GRID, RULE, "out.gif", frames=1), "frames"),
        (lambda: gg.save_picture(Figure(), "out.jpg"), ".png, .svg or .pdf"),
        (lambda: gg.save_picture(ROUTE, "out.png"), "expected a Figure"),
    ],
)
def test_bad_arguments_are_refused_before_anything_is_made(tmp_path, monkeypatch, call, message):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(gg.GridGraphError, match=message):
        call()
    assert plt.get_fignums() == list(tmp_path.iterdir()) == []


def test_without_matplotlib_every_picture_gives_the_install_command(tmp_path, monkeypatch):
    for module in [name for name in sys.modules if name.split(".")[0] == "matplotlib"]:
        monkeypatch.setitem(sys.modules, module, None)
    for call, *arguments in [
        (gg.plot_map, GRID),
        (gg.plot_route, ROUTE),
        (gg.plot_layers, GRID, RULE),
        (gg.plot_state_graph, GRID, RULE),
        (gg.plot_tradeoff, [(0, 1)]),
        (gg.animate_search, GRID, RULE, tmp_path / "search.gif"),
    ]:
        with pytest.raises(ImportError, match=r'pip install "\.\[plot\]"'):
            call(*arguments)
    monkeypatch.undo()

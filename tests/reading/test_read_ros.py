"""ROS maps: the YAML's settings, metres and cells, and files that must not be followed."""

import base64
import io
import json
import math
import os
import pickle
import zlib

import numpy as np
import pytest
from click.testing import CliRunner
from PIL import Image

import gridgraph as gg
from gridgraph.cli import main

SETTINGS = {
    "image": "room.png",
    "resolution": "5e-2",
    "origin": "[-1, 2, 0]",
    "negate": 0,
    "occupied_thresh": 0.6,
    "free_thresh": 0.196,
}


@pytest.fixture
def saved(tmp_path):
    def save(pixels=((254, 205, 0), (254, 254, 254)), dtype=np.uint8, more="", **changes):
        Image.fromarray(np.array(pixels, dtype)).save(tmp_path / "room.png")
        lines = [f"{key}: {value}\n" for key, value in (SETTINGS | changes).items() if value is not None]
        (path := tmp_path / "room.yaml").write_text("# saved by a robot\n" + "".join(lines) + more)
        return path

    return save


def test_unknown_cells_are_walls_unless_you_say_otherwise(saved):
    room = gg.read_grid(path := saved())
    assert (room.to_text(), sorted(room.wall_symbols)) == (".?#\n...", ["#", "?"])
    assert np.argwhere(room.data["unknown"]).tolist() == [[0, 1]]
    with open(path) as file:
        assert gg.read_grid(file, wall="#") == gg.Grid(room, wall="#")


@pytest.mark.parametrize(
    ("pixels", "changes", "row"),
    [
        ([205, 204, 203, 103, 102], {"free_thresh": 0.2}, "..??#"),
        ([0, 128, 255], {"negate": "true"}, ".?#"),
        ([0, 128, 255], {"mode": "scale"}, "#?."),
        ([0, 50, 100, 101, 255], {"mode": "raw"}, ".?#??"),
        ([0, 30000, 65535], {"dtype": np.uint16}, "#?."),
        ([(255, 255, 255, 255), (255, 255, 255, 9), (0, 255, 0, 255)], {}, ".?#"),
    ],
)
def test_the_settings_decide_what_a_pixel_is(saved, pixels, changes, row):
    assert gg.read_grid(saved([pixels], **changes)).to_text() == row


def test_metres_and_cells(saved):
    room = gg.read_grid(saved())
    assert (room.to_cell(-1, 2), room.to_cell(-0.9, 2.05)) == ((1, 0), (0, 2))
    assert room.to_metres(0, 2) == pytest.approx((-0.875, 2.075))
    turned = gg.read_grid(saved(origin=f"[-1, 2, {math.pi / 2}]"))
    assert turned.to_metres(0, 2) == pytest.approx((-1.075, 2.125))
    for point in [(-1.01, 2), (-0.85, 2), (-1, 2.1), (-1, 1.99), (math.nan, 2), ([-1, 9], [2, 2])]:
        with pytest.raises(gg.GridGraphError, match="outside the map"):
            room.to_cell(*point)


@pytest.mark.parametrize("yaw", [0, 0.3, -2.5])
def test_a_pickled_map_converts_every_cell_there_and_back(saved, yaw):
    room = gg.read_grid(saved(origin=f"[3.5, -7, {yaw}]"))
    copy, cells = pickle.loads(pickle.dumps(room)), np.indices(room.shape)
    assert (copy, copy.resolution) == (room, 0.05)
    assert np.array_equal(copy.to_cell(*room.to_metres(*cells)), cells)


STORED_MAP = """
eNptkE9KAzEUxifTfxa76EJExJ2bcRMRD1ChiwEHh9ILlEw7NIOdJGQy6IBCXdh24O36XOgNvIV38ECambpQ8IMk75Ev70e+ZfNlSZxa0J/r
ZDbXTHGaSKplhtAey+yGKdzi2RN6HhyKPFUFnUyljmmaL0zCtGYFQm+i46kUmdH51Fg7tGonQkfMdpYtBs4zDkmEaxyjF5DADRor5B1ozUyh
4uqRm19gudndN4A8YBiG119W9RY4BqNy2CauQwhB2wA5RSDUroGdyo/48Qo34aOl5uJWyDuBvM27FZfv/6X2wY1+sfjBvySnjqYiZWW5sqc/
eH+t9OZf9Xap+R8nP8Xg87LW2uIVM3yRRAjdkcyS+5Ftq/+Rc4RmypRNdk9LmVIl5nUclkC/ASvDliY=
"""


def test_a_map_that_an_earlier_version_pickled(saved):
    room = pickle.loads(zlib.decompress(base64.b64decode(STORED_MAP)))
    assert room == gg.read_grid(saved())
    assert (room.resolution, room.origin, room.image.name) == (0.05, (3.5, -7, 0.3), "room.png")
    assert room.to_metres(0, 2) == pytest.approx((3.5972530456411005, -6.891409737482912))
    assert room.to_cell(*room.to_metres(0, 2)) == (0, 2)


BOMB = "a0: &a0 [1, 1]\n" + "".join(f"a{n}: &a{n} [*a{n - 1}, *a{n - 1}]\n" for n in range(1, 60))


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"negate": None}, "has no negate"),
        ({"resolution": "0,05"}, "resolution has '0,05'"),
        ({"resolution": 0}, "more than 0"),
        ({"free_thresh": 0.9}, "less than occupied_thresh"),
        ({"origin": "[0, 0]"}, r"\[x, y, yaw\]"),
        ({"origin": "[0, 0"}, "cannot be read at line"),
        ({"origin": "[" * 5000}, "cannot be read"),
        ({"origin": None, "more": BOMB + "origin: [*a59, *a59, *a59]"}, "origin has"),
        ({"mode": "fancy"}, "mode must be"),
        ({"more": "negate: 1"}, "gives negate again"),
        ({"more": "#" * 70_000}, "past the limit"),
        ({"image": "absent.pgm"}, "absent.pgm"),
        ({"image": "room.yaml"}, "not a PGM"),
        ({"image": "."}, "not an ordinary file"),
        ({"image": "!!python/object/apply:os.getcwd []"}, "name of a file"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_bad_settings_are_refused(saved, changes, message):
    with pytest.raises(gg.GridGraphError, match=message):
        gg.read_grid(saved(**changes))


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="no named pipes")
@pytest.mark.posix
def test_a_pipe_is_never_opened(saved, tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with pytest.raises(gg.GridGraphError, match="not an ordinary file"):
        gg.read_grid(saved(image="pipe"))


def test_text_alone_cannot_find_the_image(saved):
    text = saved().read_text()
    with pytest.raises(gg.GridGraphError, match="path"):
        gg.read_grid(io.StringIO(text))
    with pytest.raises(gg.GridGraphError, match="path"):
        gg.Grid.from_text(text, "#")


def test_the_command_solves_it_and_spares_its_image(saved):
    path = saved()
    assert json.loads(CliRunner().invoke(main, ["solve", str(path), "--json"]).stdout)["cost"] == 3
    result = CliRunner().invoke(main, ["solve", str(path), "--picture", str(path.with_suffix(".png"))])
    assert "would be overwritten" in result.stderr


def test_a_published_map(shared):
    assert gg.read_grid(shared / "data/ros/tb3_sandbox.yaml").data["unknown"].sum() == 138_683


def test_a_map_of_a_tiff_keeps_its_place_when_data_is_added(tmp_path):
    Image.fromarray(np.array([[254, 205, 0]], np.uint8)).save(tmp_path / "room.tif")
    (tmp_path / "room.yaml").write_text(
        "image: room.tif\nresolution: 0.5\norigin: [-1, 2, 0]\nnegate: 0\n"
        "occupied_thresh: 0.65\nfree_thresh: 0.196\n"
    )
    room = gg.Grid(gg.read_grid(tmp_path / "room.yaml"), data={"slope": [[1, 2, 3]]})
    for grid in (room, pickle.loads(pickle.dumps(room))):
        assert (grid.to_text(), list(grid.data)) == (".?#", ["unknown", "slope"])
        assert (grid.to_cell(0.4, 2.1), grid.resolution, grid.origin) == ((0, 2), 0.5, (-1, 2, 0))

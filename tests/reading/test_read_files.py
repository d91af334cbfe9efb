"""Paths, streams, binary formats and limits."""

import io
import json
import struct
import sys
import zlib

import fuzz_readers
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

import gridgraph as gg
from gridgraph._util import limits
from gridgraph.io.maps import read_grid, read_text

WALLS = np.random.default_rng(1).random((9, 14)) < 0.4
PIXELS = np.where(WALLS, 0, 255).astype(np.uint8)
MOVING_AI = "type octile\nheight 2\nwidth 4\nmap\n.@TS\nGWOS\n"


def npy(array):
    np.save(file := io.BytesIO(), array)
    return file.getvalue()


def picture(image, kind="PNG", **options):
    image.save(file := io.BytesIO(), kind, **options)
    return file.getvalue()


def read(content, wall=None):
    return read_grid(io.BytesIO(content), wall)


def test_paths_and_open_files(tmp_path):
    path = tmp_path / "my map.png"  # The name decides nothing.
    path.write_bytes(b"\xef\xbb\xbf01\r\n00\r\n")
    with open(path, encoding="utf-8") as text, open(path, "rb") as binary:
        assert [read_grid(source) for source in (path, str(path), text, binary)] == [
            gg.Grid(["01", "00"])
        ] * 4
        assert not binary.closed
    assert read_text(path) == "01\r\n00\r\n"


def test_what_cannot_be_read(tmp_path):
    (closed := io.StringIO()).close()
    for source, kind, message in [
        (tmp_path / "absent", FileNotFoundError, "absent"),
        (tmp_path, OSError, "cannot read"),
        ("a\0b", OSError, "cannot read"),
        (closed, OSError, "closed"),
        ("01\n00", ValueError, "from_text"),
        (0, TypeError, "a path or an open file"),
        (io.BytesIO("01\n00".encode("utf-16")), ValueError, "line 1 is not UTF-8"),
        (io.BytesIO(b"01\n0\xff"), ValueError, "line 2 is not UTF-8"),
        (io.TextIOWrapper(io.BytesIO(npy(WALLS)), "utf-8"), ValueError, "not UTF-8"),
    ]:
        with pytest.raises(gg.GridGraphError, match=message) as caught:
            read_grid(source)
        assert isinstance(caught.value, kind)


def test_a_file_past_the_limit_is_refused_unread(tmp_path):
    with open(tmp_path / "sparse", "wb") as file:
        file.truncate(limits.MAX_FILE_BYTES + 1)
    with pytest.raises(gg.GridGraphError, match="bytes of input is past the limit"):
        read_grid(tmp_path / "sparse")


def test_an_endless_stream_is_refused(monkeypatch):
    class Endless:
        def read(self, size):
            return b"0" * 1000

    monkeypatch.setattr(limits, "MAX_FILE_BYTES", 10_000)
    with pytest.raises(gg.GridGraphError, match="past the limit of 10,000"):
        read_grid(Endless())


@pytest.mark.parametrize(
    "content",
    [b"010\n000", b"0 1 0\n0 0 0", b"[[0,1,0],[0,0,0]]", npy(WALLS), picture(Image.fromarray(PIXELS))],
)
def test_the_limit_on_cells_holds_for_every_format(content, monkeypatch):
    monkeypatch.setattr(limits, "MAX_CELLS", 5)
    with pytest.raises(gg.GridGraphError, match="cells is past the limit of 5"):
        read(content)


def test_text_that_would_not_fit_in_memory(monkeypatch):
    monkeypatch.setattr(limits, "available_memory", lambda: 10**8)
    for content in (b"0\n" * 10**6, b"[" + b"[0]," * 10**6 + b"]"):
        with pytest.raises(MemoryError, match="GB is available"):
            read(content)


@pytest.mark.parametrize("dtype", ["?", "u1", ">i4", "f8", "U1", "S1"])
@pytest.mark.parametrize("order", "CF")
def test_npy(dtype, order):
    assert read(npy(WALLS.astype(int).astype(dtype, order=order))) == gg.Grid(WALLS)


def test_a_pickle_is_never_loaded(tmp_path):
    class Marker:
        def __reduce__(self):
            return (tmp_path / "loaded").touch, ()

    with pytest.raises(gg.GridGraphError, match="pickles are never loaded"):
        read(npy(np.array([[Marker()]])))
    assert not (tmp_path / "loaded").exists()


@pytest.mark.parametrize("content", [npy(WALLS), picture(Image.fromarray(PIXELS))], ids=["npy", "png"])
def test_a_binary_file_cut_short_is_refused(content):
    for end in range(len(content) - 12):  # The last 12 bytes of a PNG only say that it has ended.
        with pytest.raises(gg.GridGraphError):
            read(content[:end], wall="1")


@pytest.mark.parametrize(
    ("mode", "kind"),
    [
        *[(mode, "PNG") for mode in ("1", "L", "P", "RGB", "RGBA", "LA")],
        *[("L", kind) for kind in ("BMP", "GIF", "TIFF", "PPM", "JPEG")],
        ("1", "PPM"),
    ],
)
def test_black_is_a_wall(mode, kind):
    content = picture(Image.fromarray(PIXELS).convert(mode), kind, quality=95 if kind == "JPEG" else None)
    assert read(content) == gg.Grid(WALLS)
    assert np.array_equal(read(content, wall="0").walls, ~WALLS)


def test_sixteen_bit_pixels_are_scaled():
    assert read(picture(Image.fromarray(np.where(WALLS, 900, 65000).astype(np.uint16)))) == gg.Grid(WALLS)


@pytest.mark.parametrize("colour", [(128, 128, 128, 255), (255, 0, 0, 255), (0, 0, 0, 0)])
def test_a_pixel_in_doubt_is_refused(colour):
    image = Image.fromarray(PIXELS).convert("RGBA")
    image.putpixel((5, 2), colour)
    with pytest.raises(gg.GridGraphError, match="row 2, column 5"):
        read(picture(image))


def test_an_image_of_zeros_and_ones_is_not_all_wall():
    with pytest.raises(gg.GridGraphError, match="255"):
        read(picture(Image.fromarray(WALLS.astype(np.uint8))))


def test_an_animation_is_refused():
    frames = [Image.fromarray(PIXELS), Image.fromarray(~PIXELS)]
    with pytest.raises(gg.GridGraphError, match="frames"):
        read(picture(frames[0], "GIF", save_all=True, append_images=frames[1:]))


def test_a_small_image_file_cannot_claim_a_huge_size():
    content = picture(Image.fromarray(PIXELS))
    header = b"IHDR" + struct.pack(">II", 10**5, 10**5) + content[24:29]
    with pytest.raises(gg.GridGraphError, match="limit"):
        read(content[:12] + header + struct.pack(">I", zlib.crc32(header)) + content[33:])


def test_an_image_without_pillow(monkeypatch):
    content = picture(Image.fromarray(PIXELS))
    monkeypatch.setitem(sys.modules, "PIL", None)
    with pytest.raises(ImportError, match=r"\[plot\]"):
        read(content)


def test_a_moving_ai_map():
    grid = gg.Grid.from_text(MOVING_AI)
    assert grid.walls.tolist() == [[False, True, True, False], [False, True, True, False]]
    assert (grid.start, grid.goal) == ((0, 0), (1, 3))
    assert gg.Grid.from_text(MOVING_AI, wall="@O").wall_symbols == ("@", "O")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("height 2", "height 3", "3 rows promised, 2 found"),
        ("width 4", "width 5", "5 columns promised, 4 found"),
        ("height 2\nwidth 4", "height 4\nwidth 2", "4 rows promised"),
        ("map\n", "", "must follow"),
        ("GWOS", "GWO", "line 6 has 3 cells"),
        ("GWOS", "GW0S", "line 6: unknown symbol '0' in cell 3"),
    ],
)
def test_a_damaged_moving_ai_map(old, new, message):
    with pytest.raises(gg.GridGraphError, match=message):
        gg.Grid.from_text(MOVING_AI.replace(old, new))


def test_the_shared_messy_maps(shared):
    for entry in map(json.loads, (shared / "data/messy.jsonl").read_text(encoding="utf-8").splitlines()):
        try:
            cost = gg.distance(read(entry["text"].encode()), gg.BreakWalls(1))
        except gg.GridGraphError:
            cost = "refused"
        assert cost == entry.get("cost_with_one_wall", "refused"), entry["name"]


PIECES = st.sampled_from([bytes([mark]) for mark in b"019 ,;|\t\n\r[](){}\"'#.=xS\\\0"]) | st.binary(
    max_size=3
)
EDITS = st.lists(st.tuples(st.integers(0, 200), st.integers(0, 4), PIECES), max_size=5)


@settings(max_examples=1500)
@given(st.sampled_from([b"", *fuzz_readers.samples()]), EDITS, st.sampled_from(fuzz_readers.WALLS))
def test_the_only_outcomes_are_a_grid_or_our_error(content, edits, wall):
    for at, dropped, piece in edits:
        at %= len(content) + 1
        content = content[:at] + piece + content[at + dropped :]
    fuzz_readers.check(content, wall)

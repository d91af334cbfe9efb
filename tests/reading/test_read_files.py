"""Paths, streams, binary formats and limits."""

import io
import json
import struct
import sys
import zipfile
import zlib

import fuzz_readers
import numpy as np
import pytest
from effort import examples
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from raster_files import tiff

import gridgraph as gg
from gridgraph._util import limits
from gridgraph.io.files import read_text
from gridgraph.io.maps import read_grid

WALLS = np.random.default_rng(1).random((9, 14)) < 0.4
PIXELS = np.where(WALLS, 0, 255).astype(np.uint8)
MOVING_AI = "type octile\nheight 2\nwidth 4\nmap\n.@TS\nGWOS\n"


def npy(array):
    np.save(file := io.BytesIO(), array)
    return file.getvalue()


def picture(image, kind="PNG", **options):
    image.save(file := io.BytesIO(), kind, **options)
    return file.getvalue()


def read(content, wall=None, **options):
    return read_grid(io.BytesIO(content), wall, **options)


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
        (io.BytesIO("01\n00".encode("utf-16")[:-1]), ValueError, "is not UTF-16"),
        (io.BytesIO(b"01\n0\xff"), ValueError, "line 2 is not UTF-8"),
        (io.TextIOWrapper(io.BytesIO(npy(WALLS)), "utf-8"), ValueError, "not UTF-8"),
    ]:
        with pytest.raises(gg.GridGraphError, match=message) as caught:
            read_grid(source)
        assert isinstance(caught.value, kind)


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be", "utf-8"])
def test_a_byte_order_mark_names_the_encoding(encoding):
    assert read("\ufeff■\t□\r\n□\t□\r\n".encode(encoding), "■") == gg.Grid(["■□", "□□"], "■")


@pytest.mark.parametrize(
    ("member", "kind"), [("xl/workbook.xml", "xlsx"), ("a.npy", "npz"), ("a.txt", "ZIP")]
)
def test_an_archive_is_named(member, kind):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr(member, "01")
    with pytest.raises(gg.GridGraphError, match=kind):
        read(file.getvalue(), "1")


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


def test_three_axes_are_a_grid_unless_they_could_be_a_picture():
    levels = np.random.default_rng(3).integers(0, 2, (5, 6, 3))
    assert read(npy(levels)) == read(npy(levels > 0)) == gg.Grid(levels)
    rgb = np.dstack([PIXELS] * 3)
    for array in (rgb, rgb // 255, rgb / 255, np.dstack([rgb, PIXELS]), rgb.transpose(2, 0, 1), levels * 255):
        with pytest.raises(gg.GridGraphError, match="colour picture"):
            read(npy(array), "0")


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


@pytest.mark.parametrize(("dtype", "white"), [("u2", 65535), ("u2", 255), ("i4", 255), ("f4", 255)])
def test_black_and_white_in_wider_pixels(dtype, white):
    assert read(picture(Image.fromarray(np.where(WALLS, 0, white).astype(dtype)), "TIFF")) == gg.Grid(WALLS)


@pytest.mark.parametrize("mode", ["1", "L", "P", "LA", "RGB", "RGBA"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_a_drawing_is_one_map_and_one_mask_as_tiff_and_as_png(mode, orientation):
    image, exif = Image.fromarray(PIXELS), Image.Exif()
    exif[274] = orientation
    png, content = picture(image, exif=exif), picture(image.convert(mode), "TIFF", exif=exif)
    assert read(content) == read(content, threshold=128) == read(png)
    for file in (png, content):
        assert np.array_equal(gg.read_mask(io.BytesIO(file)), read(png).walls)


def test_a_cmyk_tiff_is_read_unless_it_is_stored_turned():
    image = Image.fromarray(PIXELS).convert("CMYK")
    assert read(picture(image, "TIFF")) == gg.Grid(WALLS)
    with pytest.raises(gg.GridGraphError, match="turned"):
        read(picture(image, "TIFF", tiffinfo={274: 3}))


def test_big_tiff_and_comments_in_a_pgm():
    assert read(picture(Image.fromarray(PIXELS), "TIFF", big_tiff=True)) == gg.Grid(WALLS)
    header = b"P5 # one\n#" + b"x" * 500 + b"\n14\n# two\n9 # three\n255\n"
    assert read(header + PIXELS.tobytes()) == gg.Grid(WALLS)


@pytest.mark.parametrize(
    ("dtype", "mode", "kind"),
    [
        ("u1", "L", "PNG"),
        ("u1", "RGB", "PNG"),
        ("u1", "P", "GIF"),
        ("u2", "I;16", "PNG"),
        ("f4", "F", "TIFF"),
    ],
)
@pytest.mark.parametrize("greys", [(0, 1), (0, 200, 255), (3, 255), (0, 254), (10, 50, 90)])
def test_grey_is_never_guessed_and_can_be_named(dtype, mode, kind, greys):
    pixels = np.random.default_rng(2).choice(greys, WALLS.shape)
    content = picture(Image.fromarray(pixels.astype(dtype)).convert(mode), kind)
    if (kind, greys) == ("TIFF", (0, 1)):
        assert read(content) == gg.Grid(pixels)
    else:
        with pytest.raises(gg.GridGraphError, match=r"neither black nor white.*--wall.*--threshold"):
            read(content)
    assert np.array_equal(read(content, greys[:-1]).walls, pixels < greys[-1])
    assert np.array_equal(read(content, str(greys[1])).walls, pixels == greys[1])
    assert read(content, threshold=greys[1]) == gg.Grid(pixels < greys[1])


def test_named_greys_mean_the_same_in_an_image_that_has_no_grey():
    content = picture(Image.fromarray(PIXELS))
    assert np.array_equal(read(content, [0, 205]).walls, WALLS)
    assert np.array_equal(read(content, 255).walls, ~WALLS)
    for wall, message in [([0], "could be the grey value"), ("#", "by grey value")]:
        with pytest.raises(gg.GridGraphError, match=message):
            read(content, wall)


def test_lossless_webp_has_no_noise_to_forgive():
    image = Image.fromarray(np.where(WALLS, 0, 220).astype(np.uint8))
    with pytest.raises(gg.GridGraphError, match="is 220"):
        read(picture(image, "WEBP", lossless=True))


def test_a_threshold_reads_ink_on_paper_or_on_nothing():
    ink, paper, nothing = (20, 30, 140, 255), (240, 220, 150, 255), (0, 0, 0, 0)
    for ground in (paper, nothing):
        image = Image.fromarray(np.where(WALLS[..., None], ink, ground).astype(np.uint8))
        assert read(picture(image), threshold=128) == gg.Grid(WALLS)


@pytest.mark.parametrize("threshold", [0.5, 0, 300, float("nan"), "128"])
def test_a_threshold_that_splits_nothing_is_refused(threshold):
    with pytest.raises(gg.GridGraphError, match="threshold"):
        read(picture(Image.fromarray(PIXELS)), threshold=threshold)


@pytest.mark.parametrize("colour", [(128, 128, 128, 255), (255, 0, 0, 255), (0, 0, 0, 0)])
def test_a_pixel_in_doubt_is_refused(colour):
    image = Image.fromarray(PIXELS).convert("RGBA")
    image.putpixel((5, 2), colour)
    with pytest.raises(gg.GridGraphError, match="row 2, column 5"):
        read(picture(image))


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
    with pytest.raises(ImportError, match=r"\[files\]"):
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


@examples(1500)
@given(st.sampled_from([b"", *fuzz_readers.samples()]), EDITS, st.sampled_from(fuzz_readers.WALLS))
def test_the_only_outcomes_are_a_grid_or_our_error(content, edits, wall):
    for at, dropped, piece in edits:
        at %= len(content) + 1
        content = content[:at] + piece + content[at + dropped :]
    fuzz_readers.check(content, wall)


@pytest.mark.parametrize(("light", "dark"), [(254, 0), (250, 5), (255, 3)])
def test_a_nearly_black_and_white_image_is_never_inverted_or_left_without_walls(light, dark):
    content = picture(Image.fromarray(np.array([[light, dark, light]], np.uint8)))
    for wall in ("0", "1"):
        with pytest.raises(gg.GridGraphError, match=r"not pure black and white.*threshold"):
            read(content, wall)
        assert read(content, wall, threshold=128) == gg.Grid(["010"], wall)
    assert read(content, [dark]).walls.tolist() == [[False, True, False]]


@pytest.mark.parametrize("mode", ["1", "L", "RGB"])
def test_a_black_image_is_all_wall(mode):
    assert read(picture(Image.new(mode, (3, 2)))) == gg.Grid(["111", "111"])


def test_a_white_that_is_lost_in_decoding_is_not_taken_for_black():
    faint = np.array([[[0] * 3, [255] * 3]], np.uint16)
    jpeg = picture(Image.fromarray(np.array([[0, 1]], np.uint8)), "JPEG")
    for content in (tiff(faint.transpose(2, 0, 1), photometric="rgb"), jpeg):
        with pytest.raises(gg.GridGraphError, match="whole image is black"):
            read(content)


@pytest.mark.parametrize(("dtype", "white"), [("u1", 255), ("u2", 65535)])
@pytest.mark.parametrize("compress", ["none", "lzw"])
@pytest.mark.parametrize("order", ["little", "big"])
def test_a_tiff_in_which_white_is_zero(dtype, white, compress, order):
    ink = np.where(WALLS, white, 0).astype(dtype)
    content = tiff(ink, photometric="miniswhite", compress=compress, endianness=order)
    assert read(content) == read(content, threshold=128) == gg.Grid(WALLS)


@pytest.mark.parametrize("kind", ["PNG", "TIFF", "PPM"])
@pytest.mark.parametrize("threshold", [60, 128, 200])
def test_a_threshold_means_the_same_in_8_bits_and_in_16(kind, threshold):
    greys = np.random.default_rng(threshold).integers(20, 256, WALLS.shape)
    greys[0, 0] = 0
    wide = (greys * 257).astype("u2")
    pgm = b"P5 14 9 65535\n" + wide.astype(">u2").tobytes()
    content = pgm if kind == "PPM" else picture(Image.fromarray(wide), kind)
    assert read(content, threshold=threshold) == gg.Grid(greys < threshold)
    assert read(content, threshold=threshold * 257) == gg.Grid(greys < threshold)


def test_a_preview_or_an_overview_is_no_second_frame():
    pixels = PIXELS.repeat(8, 0).repeat(8, 1)
    photo, preview = Image.fromarray(pixels), Image.fromarray(~PIXELS)
    with_preview = picture(photo, "MPO", save_all=True, append_images=[preview])
    assert read(with_preview) == read(tiff(pixels, overviews=[2, 4])) == gg.Grid(pixels == 0)
    with pytest.raises(gg.GridGraphError, match="frames"):
        read(picture(photo.copy(), "TIFF", save_all=True, append_images=[preview.copy()]))

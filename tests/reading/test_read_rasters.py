"""GeoTIFF and ESRI rasters as costs, maps, masks and data, and their place in the world."""

import http.server
import io
import json
import os
import pickle
import shlex
import subprocess
import sys
import threading
from pathlib import Path

import numpy as np
import pytest
import rasterio
from click.testing import CliRunner
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image
from raster_files import UTM, tiff, write
from rasterio import Affine

import gridgraph as gg
from gridgraph.cli import main
from gridgraph.explorer import errands

pytestmark = pytest.mark.filterwarnings(
    "ignore::rasterio.errors.NotGeoreferencedWarning", "ignore:Use `@` matmul:PendingDeprecationWarning"
)

NAN = float("nan")
COSTS = np.array([[1.5, 20.25, 3], [0.125, NAN, 1234.5], [7, 8, 9.75], [2.5, 2.5, 6]])
RIVER = np.array([[0, 1, 0], [0, 1, 1], [0, 0, 1], [0, 0, 0]], "u1")
HEADER = "ncols 3\nnrows 2\nxllcorner 500000\nyllcorner 4100000\ncellsize 30\n"


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def costs_in(content):
    grid = gg.read_costs(io.BytesIO(content.encode() if isinstance(content, str) else content))
    assert_array_equal(grid.walls, ~np.isfinite(grid.data["cost"]))
    return grid.data["cost"]


def solve(line, content=None):
    return CliRunner().invoke(main, ["solve", "--json", *shlex.split(line)], input=content)


def cost(line, content=None):
    result = solve(line, content)
    assert result.exit_code in (0, 1), result.output
    return json.loads(result.stdout)["cost"]


def metadata(band="", dataset=""):
    return f'<PAMDataset>{dataset}<PAMRasterBand band="1">{band}</PAMRasterBand></PAMDataset>'


def as_gdal_reads(path):
    with rasterio.open(path) as dataset:
        values = dataset.read(1, masked=True).astype(float).filled(NAN)
        return values * dataset.scales[0] + dataset.offsets[0]


def random_layout(rng):
    """Cells, which of them have no data, and the options that say so in one of GDAL's ways."""

    def one_of(*choices):
        return choices[rng.integers(len(choices))]

    dtype = np.dtype(one_of("u1", "i1", "u2", "i2", "u4", "i4", "i8", "f4", "f4", "f8"))
    shape, is_real = rng.integers(1, 50, 2), dtype.kind == "f"
    values = rng.uniform(1 if dtype.kind == "u" else -99, 99, shape).astype(dtype)
    missing = rng.random(shape) < 0.2
    missing[:16, :16] |= one_of(False, True)  # A whole tile, which a sparse file leaves out.
    options = {
        "compress": one_of(
            "none", "lzw", "deflate", "zstd", "packbits", "lzma", "lerc" if is_real else "lzw"
        ),
        "sparse_ok": one_of(False, True),
        "bigtiff": one_of("no", "yes"),
        "scale": one_of(1, 1, 0.25),
        "offset": one_of(0, 0, -7.5),
        "overviews": one_of((), [2]) if shape.min() > 4 else (),
        **one_of({}, {"blockysize": 1}, {"tiled": True, "blockxsize": 16, "blockysize": 16}),
        **one_of({}, UTM),
        **one_of({}, {}, {"profile": "baseline"}),  # What is no baseline tag goes to the .aux.xml.
    }
    if options["compress"] in ("lzw", "deflate", "zstd"):
        options |= one_of({"predictor": 3 if is_real else 2}, {"endianness": "big"}, {})
    if one_of(True, False, False):
        return values, missing, options | {"mask": ~missing, "internal": one_of(True, False)}
    largest = float(np.finfo("f4").max)
    no_data = one_of(NAN, -9999, 9999.9, 1e20, largest, -largest, 3.4e38) if is_real else 127
    values[missing] = no_data
    return values, missing, options | {"nodata": no_data}


@pytest.mark.parametrize("seed", range(8))
def test_a_tiff_holds_what_was_written_and_what_gdal_reads_back(seed):
    rng = np.random.default_rng(seed)
    for trial in range(25):
        values, missing, options = random_layout(rng)
        found = gg.read_data(path := write(f"{trial}.tif", values, **options))
        written = np.where(missing, NAN, values.astype(float)) * options["scale"] + options["offset"]
        assert_array_equal(found, as_gdal_reads(path), str(options))
        assert_array_equal(found, written, str(options))


@pytest.mark.parametrize("dtype", ["u1", "i2", "i4", "f4", "f8"])
def test_an_esri_grid_holds_what_gdal_reads_back_however_it_is_laid_out(dtype):
    rng = np.random.default_rng(0)
    for no_data in [255] if dtype[0] != "f" else [NAN, -9999, 9999.9, 1e20, float(np.finfo("f4").min)]:
        values = rng.uniform(0, 99, rng.integers(1, 12, 2)).astype(dtype)
        values[rng.random(values.shape) < 0.3] = no_data
        expected = as_gdal_reads(write("a.asc", values, driver="AAIGrid", nodata=no_data, **UTM))
        lines = Path("a.asc").read_text().splitlines()
        cells = " ".join(lines[6:]).split()
        wrapped = [" ".join(cells[at : at + 5]) for at in range(0, len(cells), 5)]
        for text in ("\n".join(lines), "\t\r\n".join(lines), "\n".join(lines[:6] + wrapped).upper()):
            for encoding in ("utf-8", "utf-8-sig", "utf-16"):
                assert_allclose(costs_in(text.encode(encoding)), expected, rtol=1e-7)


@pytest.mark.parametrize(
    ("text", "first_row"),
    [
        ("0.1 -9999 3000000001", [0.1, NAN, 3000000001]),
        ("NODATA_value null\nnull 1 2", [NAN, 1, 2]),
        ("NODATA_value NA\n1 NA 2", [1, NAN, 2]),
        ("NODATA_value 9999.9\n9999.900390625 9999.9 9999.8", [NAN, NAN, 9999.8]),
        ("NODATA_value 1e20\n1.0000000200408773e+20 1 2", [NAN, 1, 2]),
        ("NODATA_value 3.40282e+38\n3.4028234663852886e+38 1 2", [NAN, 1, 2]),
        ("NODATA_value 99999999\n99999999 99999998 1", [NAN, 99999998, 1]),
        ("inf -nan nan", [np.inf, NAN, NAN]),
        ("1,5 2 3", [1.5, 2, 3]),
    ],
)
def test_the_numbers_of_an_esri_grid(text, first_row):
    assert_array_equal(
        gg.read_costs(io.StringIO(f"{HEADER}{text}\n4 5 6")).data["cost"], [first_row, [4, 5, 6]]
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (HEADER + "1 2 3\n4 5", "promised 2 x 3 cells, and 5 follow"),
        (HEADER + "1 2 3\n4 5 6\n7 8 9", "and 9 follow"),
        (HEADER + "1 2 3\n4 x7 6", "line 7: 'x7' is not a number"),
        (HEADER + "1 2 3\n4 5.5.5 6", "'5.5.5' is not a number"),
        (HEADER + "NODATA_value tree\n1 2 3 4 5 6", "'tree', not a number"),
        ("ncols 2\ncellsize 1\n1 2", "has no nrows"),
    ],
)
def test_a_damaged_esri_grid_is_refused(text, message):
    with pytest.raises(gg.GridGraphError, match=message):
        costs_in(text)


def test_npy():
    np.save(file := io.BytesIO(), COSTS.astype(">f4"))
    assert_array_equal(costs_in(file.getvalue()), COSTS)


def test_every_sign_of_no_data_counts_at_once():
    values = np.array([[2, 4, 6, 8]], "u1")
    write("a.tif", values, mask=values != 2)
    write("a.tif.MSK", 255 * (values != 4).astype("u1"))
    Path("a.tif.aux.xml").write_text(
        metadata("<NoDataValue>6</NoDataValue><Scale>.5</Scale><Offset>1</Offset>")
    )
    with (
        open("a.tif", "rb") as file,
        rasterio.Env(GDAL_PAM_ENABLED="NO", GDAL_DISABLE_READDIR_ON_OPEN="EMPTY_DIR"),
    ):
        assert_array_equal(gg.read_data(file), [[NAN, NAN, NAN, 5]])
    assert_array_equal(costs_in(tiff([values, values - 2], alpha="yes", **UTM)), [[NAN, 4, 6, 8]])


@pytest.mark.parametrize(
    ("sidecar", "content"),
    [("aux.xml", metadata()[:-9].encode()), ("msk", b""), ("msk", b"II*\0"), ("msk", tiff(RIVER.T))],
    ids=["cut metadata", "empty mask", "cut mask", "mask of another size"],
)
def test_a_damaged_sidecar_is_refused(sidecar, content):
    Path(f"a.tif.{sidecar}").write_bytes(content)
    with pytest.raises(gg.GridGraphError, match=f"a.tif.{sidecar}"):
        gg.read_costs(write("a.tif", COSTS))


def test_what_is_no_one_band_of_real_numbers_is_refused():
    page = Image.fromarray(RIVER)
    page.save(pages := io.BytesIO(), "TIFF", save_all=True, append_images=[page])
    for content, message in [
        (tiff([RIVER] * 3), "several bands"),
        (pages.getvalue(), "2 pages"),
        (tiff(RIVER.astype("c8")), "complex"),
    ]:
        with pytest.raises(gg.GridGraphError, match=message):
            costs_in(content)


@pytest.mark.parametrize("added_last", ["nothing", "no-data", "mask"])
def test_a_tiff_cut_short_is_refused_unless_nothing_was_lost(added_last):
    with rasterio.open(write("a.tif", RIVER), "r+") as dataset:
        if added_last == "no-data":
            dataset.nodata, dataset.offsets = 1, [2]
        elif added_last == "mask":
            dataset.write_mask(RIVER == 0)
    content, refused = Path("a.tif").read_bytes(), 0
    for end in range(4, len(content), 3):
        try:
            assert_array_equal(costs_in(content[:end]), as_gdal_reads("a.tif"), f"cut at {end}")
        except gg.GridGraphError:
            refused += 1
    assert refused > len(content) // 4


def test_a_missing_library_names_the_extra(monkeypatch):
    content = tiff(COSTS)
    monkeypatch.setitem(sys.modules, "rasterio", None)
    with pytest.raises(ImportError, match=r"\[files\]"):
        costs_in(content)


@pytest.fixture
def server(monkeypatch):
    """The address of a server on loopback, and the paths that it has been asked for."""
    asked = []

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            self.send_error(404)

        do_HEAD = do_GET

        def log_message(self, *args):
            pass

    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with http.server.HTTPServer(("127.0.0.1", 0), Handler) as running:
        threading.Thread(target=running.serve_forever, args=[0.01], daemon=True).start()
        yield f"http://127.0.0.1:{running.server_port}", asked
        running.shutdown()


def link_to(address):
    """A virtual raster, which GDAL knows by its content under any name."""
    return f"""<VRTDataset rasterXSize="3" rasterYSize="4">
        <Metadata><MDI key="INTERNAL_MASK_FLAGS_1">2</MDI></Metadata>
        <VRTRasterBand dataType="Byte" band="1">
            <SimpleSource><SourceFilename>{address}</SourceFilename></SimpleSource>
        </VRTRasterBand></VRTDataset>"""


def plant(address, where):
    """The name of a raster that leads to an address."""
    if where == "name":
        return address
    write("a.tif", RIVER, tags={"OVERVIEWS": {"OVERVIEW_FILE": address}} if where == "tag" else None)
    overviews = f'<Metadata domain="OVERVIEWS"><MDI key="OVERVIEW_FILE">{address}</MDI></Metadata>'
    if where == "a.tif.aux.xml":
        Path(where).write_text(metadata(dataset=overviews))
    elif where == "a.tif.ovr":
        Path(where).write_text(f"<GDAL_WMTS><GetCapabilitiesUrl>{address}</GetCapabilitiesUrl></GDAL_WMTS>")
    elif where == "tag of the mask":
        write("a.tif.msk", RIVER, tags={"OVERVIEWS": {"OVERVIEW_FILE": address}})
    elif where == "system":
        Path("a.tif.aux.xml").write_text(metadata(dataset=f"<SRS>{address}</SRS>"))
    elif where != "tag":
        Path(where).write_text(link_to(address))
    return "a.tif"


@pytest.mark.parametrize("prefix", ["", "/vsicurl/"])
@pytest.mark.parametrize(
    "where", ["name", "a.tif", "a.tif.msk", "a.tif.ovr", "a.tif.aux.xml", "tag", "tag of the mask", "system"]
)
def test_no_file_or_name_leads_to_the_network(server, where, prefix):
    address, asked = server
    name = plant(f"{prefix}{address}/far.tif", where)
    for read in (gg.read_costs, gg.read_data, gg.read_mask, lambda name: gg.read_grid(name, [1])):
        if where in ("a.tif.ovr", "system"):
            read(name)
        else:
            with pytest.raises(gg.GridGraphError):
                read(name)
    assert asked == []


@pytest.mark.parametrize("where", ["a.tif", "a.tif.msk", "a.tif.aux.xml", "tag"])
def test_gdal_alone_would_follow_those_links(server, where):
    address, asked = server
    script = "import rasterio; file = rasterio.open('a.tif'); file.read(masked=True); file.overviews(1)"
    plant(f"/vsicurl/{address}/far.tif", where)
    subprocess.run([sys.executable, "-c", script], capture_output=True, timeout=60)
    assert asked


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="no named pipes")
@pytest.mark.posix
def test_a_pipe_beside_a_raster_is_never_opened():
    write("a.tif", COSTS)
    for name in ("a.tif.msk", "a.tif.aux.xml", "a.tfw"):
        os.mkfifo(name)
    assert_array_equal(gg.read_data("a.tif"), COSTS)


@pytest.mark.parametrize("seed", range(5))
def test_cells_and_points_agree_with_rasterio_after_pickling(seed):
    rng = np.random.default_rng(seed)
    sides = rng.uniform(38, 40, 2) * rng.choice([-1, 1], 2)
    turn = Affine.rotation(rng.choice([0, 25, -140]))
    transform = Affine.translation(*rng.uniform(0, 1e6, 2)) * turn * Affine.scale(*sides)
    original = gg.read_costs(write("a.tif", COSTS, crs="EPSG:32633", transform=transform))
    land = pickle.loads(pickle.dumps(gg.Grid(original)))
    assert land == original == gg.Grid.from_costs(COSTS)
    rows, cols = np.indices(land.shape).reshape(2, -1)
    assert_allclose(land.to_metres(rows, cols), rasterio.transform.xy(transform, rows, cols), rtol=1e-12)
    points = transform * (cols + rng.uniform(0.01, 0.99, 12), rows + rng.uniform(0.01, 0.99, 12))
    assert_array_equal(land.to_cell(*points), (rows, cols))
    for col, row in [(-0.1, 1), (3.1, 1), (1, -0.1), (1, 4.1), (NAN, 1)]:
        with pytest.raises(gg.GridGraphError, match="outside the map"):
            land.to_cell(*transform * (col, row))
    with pytest.raises(gg.GridGraphError, match="not square"):
        _ = land.resolution


@pytest.mark.parametrize(("driver", "name"), [("GTiff", "a.tif"), ("AAIGrid", "a.asc")])
def test_metres_feet_and_degrees(driver, name):
    degrees = Affine(0.25, 0, 10, 0, -0.25, 50)
    for crs in (None, "EPSG:4326"):
        land = gg.read_costs(write(name, RIVER, driver=driver, crs=crs, transform=degrees))
        assert (land.to_cell(10.6, 49.9), land.to_coordinates(0, 2)) == ((0, 2), (10.625, 49.875))
        with pytest.raises(gg.GridGraphError, match="degrees"):
            land.to_metres(0, 2)
    for crs, unit in [(None, 1), ("EPSG:32633", 1), ("EPSG:2263", 1200 / 3937)]:
        land = gg.read_costs(write(name, RIVER, driver=driver, **UTM | {"crs": crs}))
        assert land.to_cell(500_000, 4_100_000) == (0, 0)
        assert land.to_metres(1, 0) == pytest.approx((500_015 * unit, 4_099_955 * unit))
        assert land.resolution == pytest.approx(30 * unit)


def test_a_plain_tiff_has_no_place_until_a_world_file_gives_it_one():
    assert type(gg.read_costs(write("a.tif", COSTS))) is gg.Grid
    Path("a.tfw").write_text("10\n0\n0\n-10\n1005\n1995\n")
    assert gg.read_costs("a.tif").to_metres(1, 1) == (1015, 1985)


def test_an_esri_header_with_half_a_place_gives_none():
    for header in (HEADER.replace("yllcorner", "yllcenter"), HEADER.replace("cellsize 30", "")):
        assert type(gg.read_costs(io.StringIO(header + "1 2 3 4 5 6"))) is gg.Grid


def test_a_placed_raster_is_a_map_of_its_numbers_with_no_data_as_walls():
    assert gg.read_grid(write("a.tif", RIVER, nbits=1, **UTM)) == gg.Grid(RIVER)
    land = gg.read_grid(io.StringIO(HEADER + "11 -9999 42\n42 42 11"), [11])
    assert (land.to_text(), land.walls.sum()) == ("11 ? 42\n42 42 11", 3)
    assert land.to_cell(500_040, 4_100_050) == (0, 1)
    scan = gg.read_grid(write("a.tif", [255 - 255 * RIVER] * 3, **UTM))
    assert (scan, scan.resolution) == (gg.Grid(RIVER), 30)


@pytest.mark.parametrize("place", [{}, UTM])
@pytest.mark.parametrize(("dtype", "outside"), [("u1", 0), ("u1", 255), ("i2", -9999), ("f4", NAN)])
def test_the_1s_among_no_data_are_the_mask_and_the_walls(place, dtype, outside):
    write("a.tif", np.where(RIVER, 1.0, outside).astype(dtype), nodata=outside, **place)
    assert gg.read_grid("a.tif") == gg.Grid(gg.read_mask("a.tif")) == gg.Grid(RIVER)
    assert_array_equal(gg.read_grid("a.tif", wall="").walls, RIVER == 0)


@pytest.mark.parametrize("no_data", [None, 0, 255])
def test_a_drawing_keeps_its_black_whatever_its_no_data_value(no_data):
    write("a.tif", 255 - 255 * RIVER, nodata=no_data)
    assert gg.read_grid("a.tif") == gg.Grid(gg.read_mask("a.tif")) == gg.Grid(RIVER)


@pytest.mark.parametrize("options", [UTM, UTM | {"nodata": 0}, UTM | {"nodata": 255}, {"nbits": 1}])
def test_numbers_that_look_like_a_drawing_are_refused_with_both_readings(options):
    write("a.tif", RIVER * (1 if "nbits" in options else 255), **options)
    for wall in (None, "0", "1"):
        with pytest.raises(gg.GridGraphError, match="could be a drawing"):
            gg.read_grid("a.tif", wall)
    assert_array_equal(gg.read_grid("a.tif", threshold=128).walls, RIVER == 0)
    assert_array_equal(gg.read_grid("a.tif", "0", threshold=128).walls, RIVER == 1)


@pytest.mark.parametrize("name", ["a.png", "a.tif"])
def test_a_picture_of_0s_is_no_mask(name):
    Image.fromarray(0 * RIVER).save(name)
    with pytest.raises(gg.GridGraphError, match="full or empty"):
        gg.read_mask(name)
    assert not gg.read_mask(write("b.tif", 0 * RIVER, **UTM)).any()


@pytest.mark.parametrize(("driver", "name"), [("GTiff", "a.tif"), ("AAIGrid", "a.asc")])
def test_a_threshold_cuts_a_placed_raster_at_its_real_values(driver, name):
    write(name, np.array([[0, 150, 900, 7]], "u2"), driver=driver, nodata=7, **UTM)
    assert gg.read_grid(name, threshold=200).to_text() == "110?"


def test_cells_far_from_square_are_refused_unless_in_degrees():
    for crs, width, height in [("EPSG:32633", 10, 100), ("EPSG:32633", 45, 30), (None, 1, 3)]:
        write("a.tif", RIVER, crs=crs, transform=Affine(width, 0, 10, 0, -height, 50))
        for read in (gg.read_costs, gg.read_grid):
            with pytest.raises(gg.GridGraphError, match=r"not square.*gdalwarp"):
                read("a.tif")
        assert_array_equal(gg.read_data("a.tif"), RIVER)
    for crs, width, height in [("EPSG:32633", 30, 30.9), ("EPSG:4326", 0.2, 0.1)]:
        write("a.tif", RIVER, crs=crs, transform=Affine(width, 0, 10, 0, -height, 50))
        assert gg.read_grid("a.tif") == gg.Grid(RIVER)


@pytest.mark.parametrize("side", [0.5, 1, 2.5])
def test_a_raster_with_no_system_that_fits_the_globe_has_no_metres(side):
    land = gg.read_costs(io.StringIO(f"ncols 2\nnrows 1\nxllcorner -10\nyllcorner 40\ncellsize {side}\n1 2"))
    with pytest.raises(gg.GridGraphError, match="could be degrees"):
        land.to_metres(0, 0)


def test_a_grid_with_more_data_keeps_its_place():
    land = gg.Grid(gg.read_costs(write("a.tif", COSTS, **UTM)), data={"river": RIVER == 1})
    write("far.tif", RIVER, **UTM | {"crs": "EPSG:32634"})
    for grid in (land, pickle.loads(pickle.dumps(land))):
        assert (grid.to_cell(500_075, 4_099_990), list(grid.data)) == ((0, 2), ["cost", "river"])
        with pytest.raises(gg.GridGraphError, match="zone 34N"):
            gg.read_mask("far.tif", like=grid)


def test_the_explorer_opens_an_esri_grid_as_a_map():
    opened = errands._read((HEADER + "0 1 0\n0 0 0").encode(), "symbols", None, None)
    assert opened.grid == gg.Grid(["010", "000"])


def test_a_budget_of_walls_is_refused_where_they_have_no_cost():
    write("land.tif", COSTS)
    refusal = solve("land.tif --costs -k 1")
    assert refusal.exit_code == 2 and "--entering" in refusal.stderr
    write("ones.tif", np.ones((1, 3)))
    assert cost("--data cost=ones.tif -k 1", "010") == 2


def saved_masks():
    yield write("bit.tif", RIVER, nbits=1)
    yield write("fax.tif", RIVER, nbits=1, compress="ccittfax4", photometric="miniswhite")
    yield write("byte.tif", RIVER)
    yield write("placed.tif", RIVER, nodata=0, **UTM)
    yield write("real.tif", np.where(RIVER, 1, NAN), **UTM)
    yield write("holes.asc", np.where(RIVER, 1, -9.0), driver="AAIGrid", nodata=-9, **UTM)
    for name, pixels in [("ink.png", 255 - 255 * RIVER), ("ink.tif", 255 - 255 * RIVER), ("ones.tif", RIVER)]:
        Image.fromarray(pixels).save(name)
        yield name
    np.save("gaps.npy", np.where(RIVER, 1, NAN))
    Path("drawn.txt").write_text(".#.\n.##\n..#\n...\n")
    Path("table.csv").write_text("0,1,0\n0,1,1\n0,0,1\n0,0,0\n")
    yield from ("gaps.npy", "drawn.txt", "table.csv")


def test_a_mask_is_the_same_in_every_form_and_to_the_command():
    land = gg.read_costs(write("land.tif", np.ones(RIVER.shape, "f4"), **UTM))
    for name in saved_masks():
        assert_array_equal(gg.read_mask(name, like=land), RIVER == 1, name, strict=True)
        assert cost(f"land.tif --costs --mask river={name} --entering river -k 0") == 5
        assert cost(f"land.tif --costs --mask river={name} --entering river -k 0 --goal 0,2") is None


def test_a_mask_of_other_values_is_refused_with_a_remedy_that_it_can_follow():
    Image.fromarray(90 * RIVER).save("grey.png")
    Path("letters.txt").write_text(".R.\n.RR\n..R\n...\n")
    Image.fromarray(RIVER).save("1s.png")
    for name in (
        "grey.png",
        "1s.png",
        "letters.txt",
        write("a.tif", 1.5 * RIVER),
        write("b.tif", 255 * RIVER, **UTM),
    ):
        message = solve(f"--mask river={name}", "000\n" * 4).stderr
        assert name in message
        assert "mask holds" in message or "save the mask" in message
        assert "--wall" not in message and "--threshold" not in message


def test_heights_below_zero_reach_a_rule_in_python_and_by_the_command():
    Path("climb.py").write_text(
        "import gridgraph as gg\n"
        "class Climb(gg.Rule):\n"
        "    def weight(self, move, here, there):\n"
        "        return abs(there.height - here.height)\n"
    )
    heights = np.array([[1, -0.5, 2]])
    np.save("h.npy", heights)
    np.savetxt("h.csv", heights, "%.1f", delimiter=",")
    for name in ("h.npy", "h.csv", write("h.tif", heights), write("h.asc", heights, driver="AAIGrid", **UTM)):
        assert_array_equal(gg.read_data(name), heights)
        assert cost(f"--data height={name} --rule climb.py:Climb", "000") == 1.5 + 2.5
    write("gap.tif", np.array([[1, -9, 1], [1, 2, 1]], "i2"), nodata=-9)
    assert cost("--data height=gap.tif --rule climb.py:Climb --goal 0,2", "000\n000") == 2
    Path("map.txt").write_text("000")
    assert cost("map.txt --data height=- --rule climb.py:Climb", tiff(heights)) == 4
    assert "only one" in solve("--data height=-", "000").stderr


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"values": RIVER.T}, "3 x 4, and it must have the grid's shape"),
        ({"transform": Affine(30, 0, 500_015, 0, -30, 4_100_000)}, r"runs from \(500015, 4100000\)"),
        ({"transform": Affine(33, 0, 500_000, 0, -33, 4_100_000)}, "resample"),
        ({"transform": Affine(30, 0, 500_000, 0, 30, 4_099_880)}, "resample"),
        ({"crs": "EPSG:32634"}, "zone 34N.*zone 33N"),
    ],
)
def test_a_layer_that_lies_elsewhere_is_refused(changes, message):
    land = gg.read_costs(write("land.tif", COSTS, **UTM))
    write("far.tif", **{"values": RIVER} | UTM | changes)
    for read, option in ((gg.read_data, "--data"), (gg.read_mask, "--mask")):
        with pytest.raises(gg.GridGraphError, match=message):
            read("far.tif", like=land)
        assert solve(f"land.tif --costs {option} far=far.tif").exit_code == 2
    on_a_plain_map = solve("--data near=land.tif --data far=far.tif", "000\n" * 4)
    assert on_a_plain_map.stderr.startswith("Error: --data 'far=far.tif'")


@pytest.mark.parametrize("code", ["4326", "32633", "25832", "3035", "27700", "2263", "5070"])
def test_one_system_in_two_spellings_is_one_place(code):
    place = {"crs": f"EPSG:{code}", "transform": Affine(1 / 120, 0, 10, 0, -1 / 120, 50)}
    land = gg.read_costs(write("land.tif", COSTS, **place))
    with_heights = write("b.tif", RIVER, **place | {"crs": f"EPSG:{code}+5703"})
    for name in (write("a.asc", RIVER, driver="AAIGrid", **place), with_heights):
        assert_array_equal(gg.read_data(name, like=land), RIVER)


@pytest.mark.parametrize("name", ["deflate", "lerc", "masked", "pam"])
def test_the_shared_rasters(shared, name):
    folder = shared / "data/rasters"
    assert cost(f"{folder}/{name}.tif --costs --goal 0,2") == 30
    for river in ("river_1bit", "river_byte"):
        assert np.argwhere(gg.read_mask(folder / f"{river}.tif")).tolist() == [[0, 1], [1, 1]]

"""Rasters of costs in .npy, TIFF and ESRI files."""

import io
import sys

import numpy as np
import pytest
import tifffile

import gridgraph as gg

NAN = float("nan")
COSTS = np.array([[1.5, 20.25, 3], [0.125, NAN, 1234.5], [7, 8, 9.75], [2.5, 2.5, 6]])


def costs_in(content):
    grid = gg.read_costs(io.BytesIO(content.encode() if isinstance(content, str) else content))
    assert np.array_equal(grid.walls, ~np.isfinite(grid.data["cost"]))
    return grid.data["cost"]


def test_npy():
    np.save(file := io.BytesIO(), COSTS.astype(">f4"))
    np.testing.assert_array_equal(costs_in(file.getvalue()), COSTS)


def tiff(values, no_data=None, metadata=None, **options):
    tags = [(code, "s", 0, text) for code, text in ((42113, no_data), (42112, metadata)) if text]
    tifffile.imwrite(file := io.BytesIO(), values, extratags=tags, **options)
    return file.getvalue()


@pytest.mark.parametrize("dtype", ["f4", "f8"])
@pytest.mark.parametrize(
    "options",
    [
        {},
        {"bigtiff": True, "byteorder": ">"},
        {"compression": "zlib", "tile": (16, 16)},
        {"compression": "lzw", "predictor": 3},
    ],
    ids=str,
)
def test_tiff(dtype, options):
    np.testing.assert_array_equal(costs_in(tiff(COSTS.astype(dtype), **options)), COSTS)


@pytest.mark.parametrize(
    ("dtype", "value", "text"),
    [
        ("u1", 0, "0"),
        ("i2", -32768, "-32768"),
        ("f4", 9999.9, "9999.8999999999996"),
        ("f4", np.finfo("f4").max, "3.40282e+38"),
        ("f8", NAN, "nan"),
    ],
)
def test_the_no_data_value_is_a_wall(dtype, value, text):
    np.testing.assert_array_equal(costs_in(tiff(np.array([[3, value]], dtype), text)), [[3, NAN]])


def test_a_mask_a_scale_and_overviews():
    scale = '<GDALMetadata><Item name="SCALE" sample="0" role="scale">0.5</Item></GDALMetadata>'
    with tifffile.TiffWriter(file := io.BytesIO()) as writer:
        writer.write(np.array([[3, 4]], "u1"), extratags=[(42112, "s", 0, scale)])
        writer.write(np.array([[True, False]]), subfiletype=4, photometric="mask")
        writer.write(np.array([[3]], "u1"), subfiletype=1)
    np.testing.assert_array_equal(costs_in(file.getvalue()), [[1.5, NAN]])


def test_several_bands_are_refused():
    for content in (tiff(np.ones((5, 6, 3), "u1"), photometric="rgb"), tiff(np.ones((2, 5, 6), "f4"))):
        with pytest.raises(gg.GridGraphError, match="bands or pages"):
            costs_in(content)


def test_a_tiff_cut_short_is_refused():
    content = tiff(COSTS, rowsperstrip=1)
    for end in range(4, len(content)):
        with pytest.raises(gg.GridGraphError):
            costs_in(content[:end])


@pytest.mark.parametrize("module", ["tifffile", "imagecodecs"])
def test_a_missing_library_names_the_extra(module, monkeypatch):
    content = tiff(COSTS, compression="lzw")
    monkeypatch.setitem(sys.modules, module, None)
    with pytest.raises(ImportError, match=r"\[files\]"):
        costs_in(content)


@pytest.mark.parametrize(
    ("text", "costs"),
    [
        (
            "ncols 2\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 30\nNODATA_value 99\n1 99\n2 3",
            [[1, NAN], [2, 3]],
        ),
        ("ncols 2\nnrows 1\nxllcorner 0\nyllcorner 0\ndx 30\ndy 20\nNODATA_value 99\n1 99", [[1, NAN]]),
        ("ncols 2\nnrows 1\nNODATA_value nan\n1 nan", [[1, NAN]]),
        ("ncols 2\nnrows 1\nNODATA_value -3.4028235e+38\n1 -3.4028234663852886e+38", [[1, NAN]]),
    ],
)
def test_esri_grids(text, costs):
    np.testing.assert_array_equal(costs_in(text), costs)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("ncols 2\nnrows 3\n1 2", "promised"),
        ("ncols 2\nnrows 1\nNODATA_value none\n1 2", "'none', not a number"),
    ],
)
def test_a_damaged_esri_grid_is_refused(text, message):
    with pytest.raises(gg.GridGraphError, match=message):
        costs_in(text)

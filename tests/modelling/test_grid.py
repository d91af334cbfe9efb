"""Grid from arrays and lists."""

import copy
import pickle
import tracemalloc

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays, integer_dtypes, unsigned_integer_dtypes

from gridgraph import Grid, GridGraphError

DTYPES = [
    "?",
    "u1",
    "i1",
    ">u2",
    "i4",
    ">i8",
    "u8",
    "f2",
    "f4",
    ">f8",
    "g",
    "U1",
    ">U1",
    "U9",
    "S1",
    "S4",
    "O",
    "T",
]


def read_only(array):
    array = array.copy()
    array.setflags(write=False)
    return array


LAYOUTS = {
    "c": np.copy,
    "fortran": np.asfortranarray,
    "reversed": lambda array: array[::-1, ::-1].copy()[::-1, ::-1],
    "strided": lambda array: array.repeat(2, 0).repeat(3, 1)[::2, ::3],
    "read-only": read_only,
    "masked": np.ma.masked_array,
    "lists": np.ndarray.tolist,
    "rows": list,
    "tuples": lambda array: tuple(map(tuple, array)),
}


def bits(side):
    return np.random.default_rng(side).integers(0, 2, (side, side + 3))


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("side", [3, 60])
def test_any_dtype_in_any_layout(layout, side):
    for dtype in DTYPES:
        grid = Grid(LAYOUTS[layout](bits(side).astype(dtype)))
        assert grid.symbols == ("0", "1"), dtype
        assert np.array_equal(grid.codes, bits(side)), dtype
        assert np.array_equal(grid.walls, bits(side)), dtype
        assert (grid.codes.dtype, grid.codes.flags.c_contiguous) == (np.uint8, True), dtype


@settings(max_examples=300)
@given(arrays(integer_dtypes() | unsigned_integer_dtypes(), st.tuples(st.integers(1, 6), st.integers(1, 6))))
def test_every_number_keeps_its_symbol(array):
    grid = Grid(array.T, wall=array[0, 0])
    assert np.array_equal(grid.to_array(), array.T.astype(str))
    assert np.array_equal(grid.walls, array[0, 0] == array.T)
    assert sorted(grid.symbols) == sorted(set(array.astype(str).flat))
    assert grid.codes.flags.c_contiguous


@settings(max_examples=100)
@given(
    st.lists(
        st.text(st.characters(min_codepoint=1, exclude_characters="\r\n"), min_size=3, max_size=3),
        min_size=1,
        max_size=4,
    )
)
def test_every_character_keeps_its_symbol(rows):
    assert Grid(rows, wall=list(" \t,;")).to_array().tolist() == list(map(list, rows))


@pytest.mark.parametrize("side", [3, 60])
def test_maps_of_one_symbol_and_bools_of_any_byte(side):
    assert Grid(np.zeros((side, side), np.uint8)).symbols == ("0",)
    assert Grid(np.ones((side, side), bool)).walls.all()
    assert Grid(np.broadcast_to(np.uint8(1), (side, side))).symbols == ("1",)
    assert Grid((bits(side) * 255).astype(np.uint8).view(bool)) == Grid(bits(side))
    assert Grid(-bits(side).astype(np.int8), wall=-1).symbols == ("-1", "0")


def test_more_symbols_than_a_byte_holds():
    array = np.arange(600).reshape(20, 30)
    assert np.array_equal(Grid(array, wall=range(300, 600)).walls, array >= 300)


@pytest.mark.parametrize("mode", ["r", "r+"])
def test_a_memory_mapped_array(tmp_path, mode):
    np.save(tmp_path / "map.npy", bits(60).astype(np.uint8))
    assert Grid(np.load(tmp_path / "map.npy", mmap_mode=mode)) == Grid(bits(60))


@pytest.mark.parametrize("dtype", ["?", "u1", "i8", "S1"])
@pytest.mark.parametrize("side", [3, 60])
def test_a_grid_never_changes(dtype, side):
    source = bits(side).astype(dtype)
    grid = Grid(source)
    source[:] = source[0, 0]
    for twin in (grid, pickle.loads(pickle.dumps(grid)), copy.deepcopy(grid), Grid(grid)):
        assert twin == Grid(bits(side))
        assert hash(twin) == hash(grid)
        for array in (twin.codes, twin.walls):
            with pytest.raises(ValueError, match="WRITEABLE"):
                array.setflags(write=True)
    with pytest.raises(AttributeError, match="immutable"):
        grid.shape = (1, 1)


@pytest.mark.parametrize("dtype", ["?", "u1", "i8"])
@pytest.mark.parametrize("order", "CF")
def test_a_map_of_bits_is_copied_once(dtype, order):
    source = bits(500).astype(dtype, order=order)
    tracemalloc.start()
    walls = Grid(source).walls
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 1.5 * walls.size


@pytest.mark.parametrize(
    ("cells", "wall", "expected"),
    [
        (["#X."], "#X", ("#", "X")),
        (["#X."], b"X", ("X",)),
        (["#X."], "", ()),
        ([[0, 1]], 0, ("0",)),
        ([[0, 1]], True, ("1",)),
        ([[0, 1]], np.array(0), ("0",)),
        ([[2, 5, 255]], "255", ("255",)),
        ([[2, 5, 7]], "2,5", ("2", "5")),
        ([[1, 10, 11]], "10,11", ("10", "11")),
        ([[1, 10, 11]], iter([1, 11]), ("1", "11")),
        ([["tree", "t"]], "tree", ("tree",)),
    ],
)
def test_ways_to_name_walls(cells, wall, expected):
    assert Grid(cells, wall).wall_symbols == expected


def test_markers():
    marked, plain = Grid([".G", "S."]), Grid([".G", "S."], markers=False)
    assert (marked.start, marked.goal) == ((1, 0), (0, 1))
    assert (plain.start, plain.goal) == ((0, 0), (1, 1))
    assert marked != plain
    with pytest.raises(GridGraphError, match=r"S at \(0, 0\) and again at \(0, 2\)"):
        _ = Grid(["S.S"]).start


@pytest.mark.parametrize(
    ("cells", "kind", "message"),
    [
        ([], ValueError, "no map"),
        (np.zeros((0, 3)), ValueError, "no map"),
        (np.zeros(3), ValueError, "2 dimensions"),
        (np.zeros((2, 2, 2, 2)), ValueError, "2 dimensions"),
        ([0, 1], ValueError, "row 0 is 0"),
        ([[0, 1], [0]], ValueError, "row 1 has 1 cells, not 2"),
        ([[0, None]], ValueError, r"\(0, 1\) is None"),
        ([[0, [1]]], ValueError, r"\(0, 1\) is \[1\]"),
        ([[0, 10**30]], ValueError, r"\(0, 1\)"),
        ([[0, 0.5]], ValueError, r"\(0, 1\) is 0.5"),
        ([[0, np.nan]], ValueError, r"\(0, 1\) is nan"),
        ([[0, 2.0**63]], ValueError, "64 bits"),
        ([["0", ""]], ValueError, r"\(0, 1\) is empty"),
        (["010", "0O0"], ValueError, "'O' at row 1, column 1"),
        (["..#", ".1."], ValueError, "'1' at row 1, column 1"),
        (np.ma.masked_equal([[0, 1]], 1), ValueError, "masked"),
        (np.full((1, 1), 2**31, np.uint32).view("U1"), ValueError, "not a character"),
        (np.arange(5000).reshape(50, 100), ValueError, "distinct symbols"),
        (np.broadcast_to(0, (10**5, 10**5)), ValueError, "10,000,000,000 cells"),
        (np.zeros((2, 2), complex), TypeError, "complex"),
        ("010", TypeError, "from_text"),
        (None, TypeError, "NoneType"),
    ],
)
def test_what_is_not_a_grid(cells, kind, message):
    with pytest.raises(GridGraphError, match=message) as caught:
        Grid(cells)
    assert isinstance(caught.value, kind)


def test_looking_at_cells():
    grid = Grid([[7, 10], [10, 3]], wall=10)
    assert grid.symbol(0, 1) == "10"
    assert grid.mask([3, 7]).tolist() == [[True, False], [False, True]]
    assert Grid.from_text(grid.to_text(), 10) == grid
    for position in [(-1, 0), (0, 2), (0.5, 0)]:
        with pytest.raises(GridGraphError):
            grid.symbol(*position)


@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_line_ends_on_rows_are_not_cells(end):
    assert Grid([f"#.{end}", f".#{end}", ".."], wall="#") == Grid(["#.", ".#", ".."], wall="#")

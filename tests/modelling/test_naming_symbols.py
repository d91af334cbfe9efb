"""A name means the same on every map and in every option, or is refused with the ways to write it."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import gridgraph as gg


def by_wall(row, name):
    return gg.Grid([row], wall=name).walls[0].tolist()


def by_mask(row, name):
    return gg.Grid([row], wall=[]).mask(name)[0].tolist()


def beside_open_cells(row):
    """Each cell of the row is one step from an open cell above it."""
    return [["-"] * len(row), list(map(str, row))]


def by_unbreakable(row, name):
    grid = gg.Grid(beside_open_cells(row), wall=[])
    return np.isinf(gg.distance_field(grid, gg.FewestWalls(unbreakable=name))[1]).tolist()


def by_tradeoff(row, name):
    grid = gg.Grid(beside_open_cells(row), wall=[])
    return [not gg.tradeoff(grid, goal=(1, col), unbreakable=name) for col in range(len(row))]


def by_batch(row, name):
    grids, goals = [beside_open_cells(row)] * len(row), [(1, col) for col in range(len(row))]
    return np.isinf(gg.distance_many(grids, gg.BreakWalls(0), goals=goals, wall=name)).tolist()


every_option = pytest.mark.parametrize("named", [by_wall, by_mask, by_unbreakable, by_tradeoff, by_batch])


@every_option
@pytest.mark.parametrize(
    ("row", "name", "meant"),
    [
        ([3, -2, 2], "-2", [-2]),
        ([3, -2, 2], -2, [-2]),
        ([0, 4, 7], 0, [0]),
        ([0, 4, 7], np.array([0, 7]), [0, 7]),
        ([2, 23, 3, 24], "23, 24", [23, 24]),
        ([2, 23, 3], "23", [23]),
        ([2, 7, 3], "23,", []),
        ([2, 7, 3], ["23"], []),
        ([2, 7, 3], "2,3", [2, 3]),
        ([2, 7, 3], [2.0, np.uint8(3)], [2, 3]),
        ([".", "@", "T"], "@,T", ["@", "T"]),
        ([".", "@", "T"], "@T", ["@", "T"]),
        (["o", "d", "wood"], "wood", ["wood"]),
        (["o", "d", "w"], "wood", []),
        (["o", "W"], ["w"], []),
    ],
)
def test_a_name_picks_the_same_cells_in_every_option(named, row, name, meant):
    assert named(row, name) == [cell in meant for cell in row]


@every_option
@pytest.mark.parametrize(("row", "name"), [([2, 7, 3], "23"), (["a", "v", "e"], "cave")])
def test_a_name_with_two_readings_is_refused_with_both(named, row, name):
    with pytest.raises(gg.GridGraphError, match=rf"one symbol or several.*\['{name}'\]"):
        named(row, name)


@pytest.mark.parametrize("named", [by_wall, by_unbreakable, by_tradeoff, by_batch])
def test_a_wall_in_the_wrong_case_is_refused(named):
    with pytest.raises(gg.GridGraphError, match="no 'w', but it has 'W'"):
        named(["o", "W"], "w")


@every_option
@given(st.text("123", min_size=2, max_size=3), st.lists(st.sampled_from([1, 2, 3, 12, 21, 33]), min_size=1))
def test_a_number_never_comes_to_mean_its_digits(named, name, row):
    try:
        picked = named(row, name)
    except gg.GridGraphError as refusal:
        assert "one symbol or several" in str(refusal)
        assert int(name) not in row
    else:
        assert picked == [cell == int(name) for cell in row]


@pytest.mark.parametrize("as_batch", [list, np.array])
def test_one_grid_of_a_batch_cannot_read_the_wall_its_own_way(as_batch):
    grids = as_batch([[[0, 0, 20]], [[0, 2, 0]]])
    with pytest.raises(gg.GridGraphError, match="grid 1: '20' could be"):
        gg.distance_many(grids, gg.BreakWalls(0), wall="20")
    assert gg.distance_many(grids, gg.BreakWalls(0), wall=[20]).tolist() == [np.inf, 2]


@pytest.mark.parametrize("as_mask", [np.asarray, np.ndarray.tolist, list, np.asfortranarray])
@pytest.mark.parametrize("shape", [(1, 6), (6, 1), (2, 2), (2, 3, 4)])
def test_a_mask_gives_the_walls_whatever_the_symbols(as_mask, shape):
    cells = np.random.default_rng(1).integers(0, 3, shape)
    for mask in (cells == 2, np.indices(shape).sum(axis=0) % 2 == 1):
        assert np.array_equal(gg.Grid(cells, wall=as_mask(mask)).walls, mask)


@pytest.mark.parametrize(
    ("wall", "message"),
    [
        (np.array([[0, 1, 0]]), "could be a mask or a set of symbols"),
        (np.array([[True, False]]), "must have the grid's shape, 1 x 3"),
        (np.array([False, True, False]), "mask"),
        ([False, True, False], "mask"),
    ],
)
def test_what_is_nearly_a_mask_is_not_taken_for_symbols(wall, message):
    with pytest.raises(gg.GridGraphError, match=message):
        gg.Grid([[1, 8, 1]], wall=wall)


@pytest.mark.parametrize("key", [1, 1.0, True, "1", np.float32(1), np.True_, np.int8(1)])
@pytest.mark.parametrize("dtype", [int, float, bool])
def test_equal_numbers_price_the_same_symbol(key, dtype):
    assert gg.distance(gg.Grid(np.array([[0, 1, 1, 0]], dtype)), gg.Terrain({0: 2, key: 7})) == 16


@pytest.mark.parametrize(
    ("cells", "wall"), [([[".", " #", ". "]], "#"), ([". # ."], "#"), (["2,7,2"], "7"), (["0\t1"], "1")]
)
def test_separators_are_not_silently_taken_for_cells(cells, wall):
    with pytest.raises(gg.GridGraphError, match=r"strip the spaces|Grid\.from_text"):
        gg.Grid(cells, wall=wall)

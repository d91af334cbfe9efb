import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import ndimage

import gridgraph as gg
from gridgraph.families import FAMILIES, make_map

shapes = st.tuples(st.integers(1, 60), st.integers(1, 60))


@given(st.sampled_from(list(FAMILIES)), shapes, st.integers(0, 9))
def test_a_map_has_its_shape_and_open_corners_and_repeats(family, shape, seed):
    walls = make_map(family, shape, seed)
    assert (walls.shape, walls.dtype, walls.flags.c_contiguous) == (shape, np.uint8, True)
    assert walls[0, 0] == walls[-1, -1] == 0 and walls.max() <= 1
    assert np.array_equal(walls, make_map(family, shape, seed))


@given(
    st.sampled_from(
        ["maze", "serpentine", "serpentine-vertical", "zigzag", "rooms", "spiral", "thick-walls"]
    ),
    shapes,
)
def test_corridor_families_are_connected(family, shape):
    assert ndimage.label(make_map(family, shape) == 0)[1] == 1


@given(shapes, st.integers(0, 9))
def test_a_maze_is_a_tree(shape, seed):
    free = make_map("maze", shape, seed) == 0
    assert (free[1:] & free[:-1]).sum() + (free[:, 1:] & free[:, :-1]).sum() == free.sum() - 1


@pytest.mark.parametrize("family", ["noise", "caves"])
@pytest.mark.parametrize("density", [0, 0.38, 1])
def test_density_is_the_share_of_walls(family, density):
    assert make_map(family, (200, 200), density=density).mean() == pytest.approx(density, abs=0.01)


def test_seeds_differ():
    assert not np.array_equal(make_map("maze", (21, 21), 1), make_map("maze", (21, 21), 2))


def test_a_sealed_goal_is_out_of_reach():
    assert gg.distance(gg.Grid(make_map("sealed", (40, 40))), gg.BreakWalls(10)) is None


@pytest.mark.parametrize(
    "arguments",
    [
        ("swamp", (3, 3)),
        ("noise", (0, 3)),
        ("noise", (3,)),
        ("noise", (3, 3), -1),
        ("noise", (3, 3), 0, 1.5),
        ("maze", (3, 3), 0, 0.5),
        ("maze", (10_000, 10_000)),
        ("empty", (10**6, 10**6)),
    ],
)
def test_bad_requests_are_refused(arguments):
    with pytest.raises(gg.GridGraphError):
        make_map(*arguments)

"""Grid.neighbours. A rule's `successors` may call it at every node of a search."""

import cython
from cython.cimports.gridgraph._core.support import SOURCE_DIGEST

DIGEST = SOURCE_DIGEST


def side_by_side(here: tuple, shape: tuple, wrap: tuple):
    """The positions that share a side with `here`, in reading order, or None if that is off the grid."""
    axes: cython.Py_ssize_t = len(shape)
    if len(here) != axes:
        return None
    found: list = []
    crosses_edge: cython.bint = False
    # Reading order is a step back along each axis in turn, and then a step on along each in reverse.
    turn: cython.Py_ssize_t
    for turn in range(2 * axes):
        axis: cython.Py_ssize_t = turn if turn < axes else 2 * axes - 1 - turn
        at: cython.Py_ssize_t = here[axis]
        side: cython.Py_ssize_t = shape[axis]
        if not 0 <= at < side:
            return None
        at += -1 if turn < axes else 1
        if 0 <= at < side:
            found.append(moved(here, axes, axis, at))
        elif wrap[axis] and side > 2:  # On a shorter side, the way round leads to no other cell.
            found.append(moved(here, axes, axis, (at + side) % side))
            crosses_edge = True
    if crosses_edge:
        found.sort()
    return found


@cython.cfunc
@cython.inline
def moved(here: tuple, axes: cython.Py_ssize_t, axis: cython.Py_ssize_t, at: object):
    if axes == 2:
        return (at, here[1]) if axis == 0 else (here[0], at)
    return (at if axis == 0 else here[0], at if axis == 1 else here[1], at if axis == 2 else here[2])

"""Grid.neighbours. A rule's `successors` may call it at every node of a search."""

import cython
from cython.cimports.gridgraph._core.support import SOURCE_DIGEST

DIGEST = SOURCE_DIGEST


@cython.final
@cython.cclass
class Box:
    axes: cython.Py_ssize_t
    sides: cython.Py_ssize_t[3]
    wraps: cython.bint[3]

    def __init__(self, shape, wrap):
        self.axes = len(shape)
        for axis, side in enumerate(shape):
            self.sides[axis] = side
            self.wraps[axis] = wrap[axis] and side > 2  # On a shorter side, the way round leads nowhere new.

    @cython.binding(False)  # These two make it as quick to call as a built-in.
    @cython.always_allow_keywords(False)
    def neighbours(self, position):
        """The positions that share a side with this one, in reading order. ValueError if it is not inside."""
        here: tuple = tuple(position)
        if len(here) != self.axes:
            raise ValueError
        numbers = cython.declare(cython.Py_ssize_t[3])
        axis: cython.Py_ssize_t
        for axis in range(self.axes):
            numbers[axis] = here[axis]
            if not 0 <= numbers[axis] < self.sides[axis]:
                raise ValueError

        found: list = []
        crosses_edge: cython.bint = False
        # Reading order is a step back along each axis in turn, and then a step on along each in reverse.
        turn: cython.Py_ssize_t
        for turn in range(2 * self.axes):
            axis = turn if turn < self.axes else 2 * self.axes - 1 - turn
            at: cython.Py_ssize_t = numbers[axis] + (-1 if turn < self.axes else 1)
            if 0 <= at < self.sides[axis]:
                found.append(self.moved(here, axis, at))
            elif self.wraps[axis]:
                found.append(self.moved(here, axis, (at + self.sides[axis]) % self.sides[axis]))
                crosses_edge = True
        if crosses_edge:
            found.sort()
        return found

    @cython.cfunc
    @cython.inline
    def moved(self, here: tuple, axis: cython.Py_ssize_t, at: object):
        if self.axes == 2:
            return (at, here[1]) if axis == 0 else (here[0], at)
        return (at if axis == 0 else here[0], at if axis == 1 else here[1], at if axis == 2 else here[2])

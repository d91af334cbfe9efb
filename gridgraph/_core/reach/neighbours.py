"""Grid.neighbours and Grid.symbol. A rule's `successors` may call them at every node of a search."""

import cython
from cython.cimports.gridgraph._core.support import SOURCE_DIGEST

from gridgraph._util.words import format_shape
from gridgraph.errors import InputError, brief

DIGEST = SOURCE_DIGEST


@cython.final
@cython.cclass
class Box:
    shape: tuple
    axes: cython.Py_ssize_t
    sides: cython.Py_ssize_t[3]
    wraps: cython.bint[3]
    code_at: object
    symbols: tuple

    def __init__(self, codes, symbols, wrap):
        self.shape, self.axes, self.code_at, self.symbols = codes.shape, codes.ndim, codes.item, symbols
        for axis, side in enumerate(self.shape):
            self.sides[axis] = side
            self.wraps[axis] = wrap[axis] and side > 2  # On a shorter side, the way round leads nowhere new.

    @cython.binding(False)  # This makes it as quick to call as a built-in.
    def symbol(self, *position):
        numbers = cython.declare(cython.Py_ssize_t[3])
        self.read(position, numbers)
        return self.symbols[self.code_at(*position)]

    @cython.binding(False)
    def neighbours(self, here):
        """The positions that share a side with this one, in reading order."""
        numbers = cython.declare(cython.Py_ssize_t[3])
        position: tuple = self.read(here, numbers)
        found: list = []
        crosses_edge: cython.bint = False
        # Reading order is a step back along each axis in turn, and then a step on along each in reverse.
        turn: cython.Py_ssize_t
        for turn in range(2 * self.axes):
            axis: cython.Py_ssize_t = turn if turn < self.axes else 2 * self.axes - 1 - turn
            at: cython.Py_ssize_t = numbers[axis] + (-1 if turn < self.axes else 1)
            if 0 <= at < self.sides[axis]:
                found.append(self.moved(position, axis, at))
            elif self.wraps[axis]:
                found.append(self.moved(position, axis, (at + self.sides[axis]) % self.sides[axis]))
                crosses_edge = True
        if crosses_edge:
            found.sort()
        return found

    @cython.cfunc
    @cython.inline
    def read(self, given, numbers: cython.pointer[cython.Py_ssize_t]) -> tuple:
        """A position as a tuple, with its coordinates in `numbers`, if it is a cell of the grid."""
        axis: cython.Py_ssize_t
        try:
            position: tuple = tuple(given)
            is_inside: cython.bint = len(position) == self.axes
            for axis in range(self.axes if is_inside else 0):
                numbers[axis] = position[axis]
                is_inside &= 0 <= numbers[axis] < self.sides[axis]
            if is_inside:
                return position
        except (OverflowError, TypeError):
            pass
        raise InputError(f"{brief(given)} is not a cell of the {format_shape(self.shape)} grid")

    @cython.cfunc
    @cython.inline
    def moved(self, here: tuple, axis: cython.Py_ssize_t, at: object):
        if self.axes == 2:
            return (at, here[1]) if axis == 0 else (here[0], at)
        return (at if axis == 0 else here[0], at if axis == 1 else here[1], at if axis == 2 else here[2])

"""What a rule's `successors` may call at every node: Grid.neighbours, Grid.symbol, and comparing a symbol."""

from numbers import Real

import cython
import numpy as np
from cython.cimports.cpython.long import PyLong_AsLongLongAndOverflow
from cython.cimports.cpython.number import PyIndex_Check
from cython.cimports.cpython.unicode import PyUnicode_Compare
from cython.cimports.gridgraph._core.support import SOURCE_DIGEST

from gridgraph._util.words import format_shape
from gridgraph.errors import InputError, RuleError, brief

DIGEST = SOURCE_DIGEST

# Up to this many cells, the neighbours are kept once they prove to be asked for again and again.
MOST_CELLS_KEPT = cython.declare(cython.Py_ssize_t, 2**14)


class Numeral(str):
    """A symbol such as "1". It never equals the number 1, so asking whether it does is a slip."""

    __slots__ = ()
    __hash__ = str.__hash__

    def __eq__(self, other):
        return is_same_symbol(self, other)

    def __ne__(self, other):
        return is_same_symbol(self, other) is not True

    def __reduce__(self):
        return str, (str(self),)


@cython.cfunc
def is_same_symbol(numeral, other):
    if isinstance(other, str):
        return PyUnicode_Compare(numeral, other) == 0
    if isinstance(other, Real) and other == int(numeral):
        raise RuleError(
            f'a symbol is a string, so it never equals the number {other}; compare it with "{numeral}"'
        )
    return NotImplemented


@cython.final
@cython.cclass
class Box:
    shape: tuple
    axes: cython.Py_ssize_t
    sides: cython.Py_ssize_t[3]
    wraps: cython.bint[3]
    codes: cython.const[cython.uchar][::1]  # Each takes one byte, or two.
    has_wide_codes: cython.bint
    symbols: tuple
    cells: cython.Py_ssize_t
    calls: cython.Py_ssize_t
    kept: list  # [cell]: its neighbours, or None.

    def __init__(self, codes, symbols, wrap):
        self.shape, self.axes, self.symbols = codes.shape, codes.ndim, symbols
        self.codes, self.has_wide_codes = codes.ravel().view(np.uint8), codes.itemsize == 2
        self.cells = codes.size
        for axis, side in enumerate(self.shape):
            self.sides[axis] = side
            self.wraps[axis] = wrap[axis] and side > 2  # On a shorter side, the way round leads nowhere new.

    @cython.binding(False)  # This makes it as quick to call as a built-in.
    def symbol(self, *position):
        cell: cython.Py_ssize_t = self.cell_at(position)
        if self.has_wide_codes:
            return self.symbols[cython.cast(cython.p_ushort, cython.address(self.codes[0]))[cell]]
        return self.symbols[self.codes[cell]]

    @cython.binding(False)
    @cython.always_allow_keywords(False)
    def neighbours(self, here):
        """The positions that share a side with this one, in reading order."""
        cell: cython.Py_ssize_t = self.cell_at(here)
        if self.kept is None:
            self.calls += 1
            if self.cells <= MOST_CELLS_KEPT and self.calls > 2 * self.cells:
                self.kept = [None] * self.cells
            return self.around(cell)
        if self.kept[cell] is None:
            self.kept[cell] = self.around(cell)
        return list(self.kept[cell])

    @cython.cfunc
    def around(self, cell: cython.Py_ssize_t) -> list:
        if self.axes == 2:
            row: cython.Py_ssize_t = cell // self.sides[1]
            col: cython.Py_ssize_t = cell % self.sides[1]
            if 0 < row < self.sides[0] - 1 and 0 < col < self.sides[1] - 1:  # The usual case.
                same_row: object = row
                same_col: object = col
                return [(row - 1, same_col), (same_row, col - 1), (same_row, col + 1), (row + 1, same_col)]
        numbers = cython.declare(cython.Py_ssize_t[3])
        axis: cython.Py_ssize_t
        for axis in range(self.axes - 1, -1, -1):
            cell, numbers[axis] = cell // self.sides[axis], cell % self.sides[axis]
        position: tuple = tuple([numbers[axis] for axis in range(self.axes)])
        found: list = []
        crosses_edge: cython.bint = False
        # Reading order is a step back along each axis in turn, and then a step on along each in reverse.
        turn: cython.Py_ssize_t
        for turn in range(2 * self.axes):
            axis = turn if turn < self.axes else 2 * self.axes - 1 - turn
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
    def cell_at(self, given) -> cython.Py_ssize_t:
        """The flat index of a position, if it is a cell of the grid."""
        position: tuple = given if type(given) is tuple else tuple(given) if np.iterable(given) else ()
        cell: cython.Py_ssize_t = 0
        axis: cython.Py_ssize_t
        overflow: cython.int = 0
        if len(position) == self.axes:
            for axis in range(self.axes):
                part = position[axis]
                if not PyIndex_Check(part):
                    break
                at: cython.longlong = PyLong_AsLongLongAndOverflow(part, cython.address(overflow))  # Or -1.
                if not 0 <= at < self.sides[axis]:
                    break
                cell = cell * self.sides[axis] + at
            else:
                return cell
        raise InputError(f"{brief(given)} is not a cell of the {format_shape(self.shape)} grid")

    @cython.cfunc
    @cython.inline
    def moved(self, here: tuple, axis: cython.Py_ssize_t, at: object):
        if self.axes == 2:
            return (at, here[1]) if axis == 0 else (here[0], at)
        return (at if axis == 0 else here[0], at if axis == 1 else here[1], at if axis == 2 else here[2])

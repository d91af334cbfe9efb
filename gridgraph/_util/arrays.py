"""The array types that modules hand to one another."""

import math
import mmap
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from gridgraph._util import limits

AnyArray = NDArray[Any]
Bools = NDArray[np.bool_]
Bytes = NDArray[np.uint8]
Floats = NDArray[np.float64]
Ints = NDArray[np.int64]

_CELLS_PER_FILL = 2**22
_HUGE_PAGE = 2**21

_Array = TypeVar("_Array", bound=AnyArray)


def frozen(array: _Array) -> _Array:
    """A view of a private array that cannot be made writable again."""
    if isinstance(array.base, np.ndarray):
        array.base.setflags(write=False)
    array.setflags(write=False)
    return array.view()


def first_position(mask: Bools) -> tuple[int, ...]:
    """The index of the first true element, in reading order."""
    return tuple(int(index) for index in np.unravel_index(mask.argmax(), mask.shape))


def unreached_field(shape: tuple[int, ...]) -> Floats:
    """A field of inf. It is filled in pieces, between which Ctrl-C is heard."""
    limits.require_memory(8 * math.prod(shape), "the distance field")
    field = np.empty(shape)
    for first in range(0, field.size, _CELLS_PER_FILL):
        field.reshape(-1)[first : first + _CELLS_PER_FILL] = np.inf
    return field


def sparse_zeros(count: int, dtype: type) -> AnyArray:
    """Zeros of which few will be touched. NumPy's come in huge pages, each of which is slow to clear."""
    size = count * np.dtype(dtype).itemsize
    if size < _HUGE_PAGE:
        return np.zeros(count, dtype)
    return np.frombuffer(mmap.mmap(-1, size, access=mmap.ACCESS_COPY), dtype)

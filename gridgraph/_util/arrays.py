"""The array types that modules hand to one another."""

from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

AnyArray = NDArray[Any]
Bools = NDArray[np.bool_]
Bytes = NDArray[np.uint8]
Floats = NDArray[np.float64]
Ints = NDArray[np.int64]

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

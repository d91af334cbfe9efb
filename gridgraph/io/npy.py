"""NumPy's .npy files. `numpy.load` would allocate whatever a damaged header asks for."""

import io
import math
import warnings

import numpy as np

from gridgraph._util.arrays import AnyArray
from gridgraph._util.words import format_shape
from gridgraph.errors import InputError, brief
from gridgraph.grid.encoding import require_shape


def is_npy(content: bytes) -> bool:
    return content.startswith(b"\x93NUMPY")


def npy_cells(content: bytes) -> AnyArray:
    """A view of the array in the file."""
    from numpy.lib import format as npy

    file = io.BytesIO(content)
    try:
        with warnings.catch_warnings(action="ignore"):
            read_header = (
                npy.read_array_header_1_0 if npy.read_magic(file) == (1, 0) else npy.read_array_header_2_0
            )
            shape, is_fortran, dtype = read_header(file)
    except Exception as error:  # NumPy lets the errors of Python's own parser through.
        raise InputError(f"the header of the .npy file is damaged: {brief(str(error))}") from None
    if dtype.kind not in "biufSU" or dtype.itemsize == 0:
        raise InputError(
            f"the .npy file holds {brief(str(dtype))} values, not numbers; pickles are never loaded"
        )
    shape = tuple(map(int, shape))
    require_shape(shape)
    promised, found = math.prod(shape) * dtype.itemsize, len(content) - file.tell()
    if promised != found:
        raise InputError(f"the .npy file is damaged: {promised:,} bytes of cells promised, {found:,} found")
    cells = np.frombuffer(content, dtype, offset=file.tell()).reshape(shape, order="F" if is_fortran else "C")
    if cells.ndim == 3 and dtype.kind in "iuf" and _could_be_picture(cells):
        raise InputError(
            f"the .npy file's array of {format_shape(shape)} could be a colour picture or a 3-D grid; save a "
            "picture as PNG or as one channel, and a 3-D grid as bools, or pass numpy.load(path) to Grid, "
            "or to Grid.from_costs if it holds costs"
        )
    return cells


def _could_be_picture(array: AnyArray) -> bool:
    """Has it an axis of colour channels, with a picture's range of values or with channels that agree?"""
    is_bright = array.max() >= 128
    if array.shape[-1] not in (1, 3, 4):
        return len(array) in (3, 4) and is_bright and np.array_equal(array[0], array[1])  # Channels first.
    colours = array[..., :3]
    is_grey = np.mean(colours.min(axis=2) == colours.max(axis=2)) > 0.9 and colours.min() < colours.max()
    return bool(is_bright or is_grey or (array.dtype.kind == "f" and 0 < array.max() <= 1))

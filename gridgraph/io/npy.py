"""NumPy's .npy files. `numpy.load` would allocate whatever a damaged header asks for."""

import io
import math
import warnings

import numpy as np

from gridgraph._util.arrays import AnyArray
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
    return np.frombuffer(content, dtype, offset=file.tell()).reshape(shape, order="F" if is_fortran else "C")
